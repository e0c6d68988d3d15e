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

/** A reel's data, with the scene after each step. Scenes share whatever did not change between them. */
function readGame({ start, steps }) {
  const byId = (things) => new Map((things ?? []).map((thing, place) => [thing.id ?? place, thing]));
  let scene = { models: byId(start.models), tokens: byId(start.tokens), beacon: false };
  const told = ([turn, side, text, events]) => {
    const before = scene;
    scene = { ...scene, models: new Map(scene.models), tokens: new Map(scene.tokens) };
    for (const event of events) apply(scene, event);
    return { turn, side, text, events, before, scene };
  };
  return { start, steps: steps.map(told) };
}

function apply(scene, event) {
  if (event.event === "beacon_lit") scene.beacon = true;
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
      return { at, state: "standing", ...block };
    case "move":
      return { at: event.path?.at(-1) ?? model.at, fleeing: event.kind === "flee", ...block };
    case "recover":
      return { state: event.state };
    case "hide":
    case "reveal":
      return { hidden: event.event === "hide" };
    default:
      if (Object.hasOwn(STATES, event.event)) return { state: STATES[event.event] };
      if (event.test === "rally" && event.passed) return { fleeing: false };
      return { fleeing: event.fleeing ?? model.fleeing, ...block };
  }
}

const isInPlay = (model) => Boolean(model.at) && model.state !== "out_of_action" && model.state !== "gone";

const inWords = (name) => String(name).replaceAll("_", " ");

function describe(model) {
  const height = model.at[2] > 0 && `${model.at[2]}" up`;
  const state = [model.side, inWords(model.state), model.hidden && "hidden", model.fleeing && "fleeing", height];
  const profile = Object.entries(model.profile ?? {}).map(([name, value]) => `${name.toUpperCase()} ${value}`);
  const name = model.facing ? `${model.name} (${model.size})` : model.name;
  const lines = [name, state.filter(Boolean).join(", "), profile.join(", "), (model.gear ?? []).join(", ")];
  return lines.filter(Boolean).join("\n");
}
