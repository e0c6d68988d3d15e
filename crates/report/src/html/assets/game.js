// Where everything stands after each step of a game. An event that is not known here changes nothing, unless it
// moves a token.

const STATES = {
  knocked_down: "knocked_down",
  stunned: "stunned",
  out_of_action: "out_of_action",
  escape: "gone",
  fled: "gone",
  removed: "gone",
};

/**
 * A reel's data, with the scene after each step. Scenes share whatever did not change between them. A step's `events`
 * are those that happen in it, and `told` are those that its text tells.
 */
function readGame({ start, steps }) {
  const byId = (things) => new Map((things ?? []).map((thing, place) => [thing.id ?? place, thing]));
  let scene = { models: byId(labelled(start.models ?? [])), tokens: byId(start.tokens), beacon: false, delivered: [] };
  const read = (turn, side, text, events) => {
    scene = { ...scene, models: new Map(scene.models), tokens: new Map(scene.tokens) };
    for (const event of events) apply(scene, event);
    return { turn, side, text, events, told: [], scene };
  };
  // The sides may take turns to set up, but each side's models appear with the line that lists them.
  const all = steps.flatMap(([, , , events], place) => events.map((event) => [event, place]));
  const happenings = steps.map(() => []);
  for (const [event, place] of all) happenings[event.event === "deploy" ? event.step ?? place : place].push(event);
  const game = { start, steps: steps.map(([turn, side, text], place) => read(turn, side, text, happenings[place])) };
  for (const step of game.steps) for (const event of step.events) (game.steps[event.step] ?? step).told.push(event);
  return game;
}

function apply(scene, event) {
  if (event.event === "beacon_lit") scene.beacon = true;
  if (event.event === "token_delivered") scene.delivered = [...scene.delivered, event.player];
  const token = scene.tokens.get(event.token);
  if (event.event === "token_gone" || (event.event === "token_delivered" && !event.at)) {
    scene.tokens.delete(event.token);
  } else if (token && (event.at || scene.models.has(event.model))) {
    scene.tokens.set(event.token, { ...token, at: event.at, bearer: event.at ? undefined : event.model });
  }
  const model = scene.models.get(event.model);
  if (model) scene.models.set(event.model, { ...model, ...changeTo(model, event) });
}

function changeTo(model, event) {
  const { at, facing, width, depth, size } = event;
  const block = facing && at ? { at, facing, width, depth, size, mustered: model.mustered ?? size } : {};
  switch (event.event) {
    case "deploy":
    case "arrive":
      return { at, state: "standing", fate: undefined, ...block };
    case "move":
      return { at: event.path?.at(-1) ?? model.at, fleeing: event.kind === "flee", ...block };
    case "recover":
      return { state: event.state };
    case "hide":
    case "reveal":
      return { hidden: event.event === "hide" };
    default:
      if (Object.hasOwn(STATES, event.event)) return { state: STATES[event.event], fate: event.event };
      if (event.test === "rally" && event.passed) return { fleeing: false };
      return { fleeing: event.fleeing ?? model.fleeing, ...block };
  }
}

const isInPlay = (model) => Boolean(model.at) && model.state !== "out_of_action" && model.state !== "gone";

const inWords = (name) => String(name).replaceAll("_", " ");

const lengthIn = (start, inches) => (start.in_centimetres ? `${Math.round(inches * 2.54)} cm` : `${inches}"`);

function describe(model, start) {
  const height = model.at[2] > 0 && `${lengthIn(start, model.at[2])} up`;
  const state = [model.side, inWords(model.state), model.hidden && "hidden", model.fleeing && "fleeing", height];
  const profile = Object.entries(model.profile ?? {}).map(([name, value]) => `${name.toUpperCase()} ${value}`);
  const name = model.facing ? `${model.name} (${model.size})` : `${model.name} (${model.label})`;
  const lines = [name, state.filter(Boolean).join(", "), profile.join(", "), (model.gear ?? []).join(", ")];
  return lines.filter(Boolean).join("\n");
}

/** How a side stands: "8 of 14 on the table, 2 escaped, 4 out of action". Empty if it has no models. */
function headCount({ models, tokens, delivered }, side) {
  const own = [...models.values()].filter((model) => model.side === side);
  if (!own.length) return "";
  const whose = (fate) => own.filter((model) => model.fate === fate).length;
  const counts = [
    [whose("escape"), "escaped"],
    [whose("fled"), "fled"],
    [whose("removed"), "removed"],
    [whose("out_of_action"), "out of action"],
  ];
  const carried = [...tokens.values()].filter((token) => own.some((it) => it.id === token.bearer && isInPlay(it)));
  const deliveries = delivered.filter((player) => player === side).length;
  // The neutrals are a pool, of which most may never come on.
  const outOf = side === "neutral" ? "" : ` of ${own.length}`;
  const parts = [
    `${own.filter(isInPlay).length}${outOf} on the table`,
    ...counts.map(([count, words]) => count && `${count} ${words}`),
    carried.length && `has ${carried.map(tokenName).join(" and ")}`,
    deliveries && `has delivered ${deliveries}`,
  ];
  return parts.filter(Boolean).join(", ");
}

const tokenName = (token) => inWords(token.name ?? token.kind ?? "token");

/** The dice that a step tells of, each as its roll and what it was for. In a list, each names its model. */
function diceOf({ told, scene }) {
  const dice = told.flatMap((event) => {
    const purpose = inWords(event.test ?? event.event).replace(/ roll$/, "");
    const need = Number.isFinite(event.needed) ? `, needs ${event.needed}` : "";
    const rolls = [
      [event.roll, purpose + need],
      [event.defender_roll, `${purpose}, defender`],
      [event.attacker_roll, `${purpose}, attacker`],
    ];
    return rolls.filter(([roll]) => Number.isFinite(roll)).map(([roll, words]) => ({ roll, words, event }));
  });
  const isList = new Set(dice.map(({ event }) => event.event)).size === 1 && dice.some(({ event }) => "step" in event);
  const whose = ({ model }) => (isList && scene.models.has(model) ? `${scene.models.get(model).label} ` : "");
  return dice.map(({ roll, words, event }) => [roll, whose(event) + words]);
}
