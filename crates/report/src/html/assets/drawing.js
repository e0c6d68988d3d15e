// Draws a step on the table, in inches. Events measure y from the south edge, and SVG from the top.

const CHARGES = ["charge", "failed_charge", "counter_charge", "intercept", "pursue", "overrun"];
const SHOTS = ["shot", "volley", "cannonball", "grapeshot", "bombard"];
const BLOWS = ["strike", "attacks"];

function shape(parent, name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

const sideOf = (thing) => (["attacker", "defender"].includes(thing?.side) ? thing.side : "plain");

/** Draws step `place` of the game, with the earlier moves of its turn as faint trails. */
function drawStep(layer, { start, steps }, place, glideMilliseconds) {
  const step = steps[place];
  const flip = ([x, y]) => [x, start.table.depth - y];
  layer.replaceChildren();
  drawLights(layer, start, step.scene, flip);

  const trails = shape(layer, "g", { class: "trails" });
  for (let earlier = place - 1; earlier >= 0 && isSameTurn(steps[earlier], step); earlier--) {
    drawDeeds(trails, steps[earlier], flip);
  }
  const acting = new Set(step.events.map((event) => event.model));
  const height = (model) => (isInPlay(model) ? model.at[2] ?? 0 : -1);
  const shown = [...step.scene.models.values()].filter((model) => model.at && model.state !== "gone");
  for (const model of shown.sort((one, other) => height(one) - height(other))) {
    const group = shape(layer, "g", { transform: `translate(${flip(model.at)})`, "data-tip": describe(model) });
    const isHoused = (start.terrain ?? []).some((piece) => piece.x === model.at[0] && piece.y === model.at[1]);
    drawModel(group, model, acting.has(model.id) && step.turn > 0, isHoused);
    const route = step.events.filter((it) => it.event === "move" && it.model === model.id).flatMap((it) => it.path);
    if (route.length > 1 && glideMilliseconds) {
      const frames = route.map(flip).map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
      group.animate(frames, glideMilliseconds);
    }
  }
  for (const token of step.scene.tokens.values()) {
    const bearer = step.scene.models.get(token.bearer);
    const at = bearer ? isInPlay(bearer) && [bearer.at[0] + 0.5, bearer.at[1] + 0.5] : token.at ?? [token.x, token.y];
    if (!Number.isFinite(at[0])) continue;
    const name = inWords(token.name ?? token.kind ?? "token");
    drawToken(shape(layer, "g", { transform: `translate(${flip(at)})`, "data-tip": name }));
  }
  drawDeeds(shape(layer, "g", { class: "deeds" }), step, flip);
}

/** Shows the whole table, or the part around whoever acted last. A close view stays put while he is well inside it. */
function frameBoard(board, { start, steps }, place, isClose) {
  const whole = [start.table.width + 2, start.table.depth + 2];
  const size = whole.map((length) => (isClose ? length * 0.45 : length));
  const actorOf = ({ events, scene }) => events.map((event) => scene.models.get(event.model)?.at).find(Boolean);
  const [x, y] = steps.slice(0, place + 1).map(actorOf).findLast(Boolean) ?? [0, 0];
  const view = board.viewBox.baseVal;
  const corner = [x, start.table.depth - y].map((at, axis) => {
    const now = [view.x, view.y][axis];
    const wanted = Math.abs(at - now - size[axis] / 2) < size[axis] * 0.35 ? now : at - size[axis] / 2;
    return Math.max(-1, Math.min(wanted, whole[axis] - size[axis] - 1));
  });
  board.setAttribute("viewBox", [...corner, ...size].join(" "));
}

const isSameTurn = (one, other) => one.turn === other.turn && (one.side === other.side || one.turn === 0);

function drawToken(group) {
  shape(group, "path", { class: "token", d: "M0 -.5L.5 0L0 .5L-.5 0z" });
}

function drawLights(layer, start, scene, flip) {
  const { width, depth } = start.table;
  const lights = shape(layer, "svg", { class: "lights", width, height: depth });
  const glow = (at, width, depth, reach) => {
    const [x, y] = flip(at);
    const box = { x: x - width / 2 - reach, y: y - depth / 2 - reach, width: width + 2 * reach };
    shape(lights, "rect", { class: "glow", ...box, height: depth + 2 * reach, rx: reach });
  };
  const reach = start.light_radius ?? 1;
  if (start.night) shape(lights, "rect", { class: "night", width, height: depth });
  for (const piece of start.terrain ?? []) {
    if (piece.lit) glow([piece.x, piece.y], piece.width, piece.depth, reach);
    if (piece.beacon && scene.beacon) [0.5, 1.5, 3].forEach((it) => glow([piece.x, piece.y], piece.width, piece.depth, it));
  }
  for (const model of scene.models.values()) {
    if (start.night && model.light && isInPlay(model)) glow(model.at, 0, 0, reach + (model.base ?? 1) / 2);
  }
}

/** Up to two initials, and the models left if it has ever had several: "GC", "H20". */
function tag({ name = "", size, mustered }) {
  const initials = (String(name).match(/\p{Lu}/gu) ?? [String(name).slice(0, 1)]).slice(0, 2).join("");
  return mustered > 1 ? `${initials}${size}` : initials;
}

/** Draws a model, or a block of them, around the origin. A block in a building has no front, and leaves it in view. */
function drawModel(group, model, isActing, isHoused) {
  const marks = [model.hidden && "unseen", model.fleeing && "fleeing", isActing && "acting"].filter(Boolean);
  const state = Object.hasOwn(STATES, model.state) ? model.state : "standing";
  group.setAttribute("class", ["model", sideOf(model), state, ...marks].join(" "));
  if (state === "out_of_action") return shape(group, "path", { d: "M-.35 -.35L.35 .35M-.35 .35L.35 -.35" });
  if (model.facing) {
    const [x, y] = [model.width, model.depth].map((length) => length * (isHoused ? 0.36 : 0.5));
    const turned = shape(group, "g", { transform: `rotate(${(Math.atan2(...model.facing) * 180) / Math.PI})` });
    shape(turned, "rect", { class: "base", x: -x, y: -y, width: 2 * x, height: 2 * y });
    if (!isHoused) shape(turned, "path", { class: "front", d: `M${-x} ${-y}H-.45L0 ${-y - 0.6}L.45 ${-y}H${x}` });
    shape(group, "text", { y: 0.45 }).textContent = tag(model);
    return;
  }
  const r = (model.base ?? 1) / 2;
  if (isActing) shape(group, "circle", { class: "halo", r: r + 0.45 });
  shape(group, "circle", { class: "base", r });
  if (state === "knocked_down") shape(group, "path", { d: `M${-r} 0H${r}` });
  else if (state === "stunned") shape(group, "path", { d: `M${-r} 0H${r}M0 ${-r}V${r}` });
  else if (model.hero) shape(group, "circle", { class: "pip", r: 0.17 });
}

/** Moves along their paths, and a line from each model to its target. */
function drawDeeds(layer, { events, scene }, flip) {
  for (const event of events) {
    const [model, target] = [event.model, event.target].map((id) => scene.models.get(id));
    const line = (kind, points) => drawLine(layer, `${kind} ${sideOf(model)}`, points.map(flip));
    if (event.event === "move") {
      line(CHARGES.includes(event.kind) ? "charge" : "march", event.path ?? []);
    } else if (model?.at && (target?.at || event.path)) {
      const kind = SHOTS.includes(event.event) ? "shot" : BLOWS.includes(event.event) ? "blow" : "aim";
      if (kind === "aim" && events.some((other) => other.event === "move")) continue;
      line(event.hit === false ? `${kind} miss` : kind, [model.at, ...(event.path ?? [event.at ?? target.at])]);
    }
    if (event.at && event.radius) {
      const [cx, cy] = flip(event.at);
      shape(layer, "circle", { class: `blast ${sideOf(model)}`, cx, cy, r: event.radius });
    }
  }
}

function drawLine(layer, classes, points) {
  const [x, y] = points.at(-1) ?? [];
  const from = points.findLast((point) => Math.hypot(point[0] - x, point[1] - y) > 0.05);
  if (!from) return;
  const group = shape(layer, "g", { class: `deed ${classes}` });
  const turn = Math.atan2(y - from[1], x - from[0]);
  // The arrow stops short, at the edge of the base that it points to.
  const short = Math.min(0.9, Math.hypot(x - from[0], y - from[1]));
  const neck = [x - short * Math.cos(turn), y - short * Math.sin(turn)];
  shape(group, "polyline", { points: [...points.slice(0, points.lastIndexOf(from) + 1), neck].join(" ") });
  const transform = `translate(${x} ${y}) rotate(${(turn * 180) / Math.PI})`;
  shape(group, "path", { d: "M-.4 0l-.62 -.34v.68z", transform });
}

/** A key to the marks that this game uses, drawn by the code that draws them on the table. */
function drawSymbols(list, { start, steps }) {
  const models = [...new Set(steps.flatMap((step) => [...step.scene.models.values()]))];
  const events = steps.flatMap((step) => step.events);
  const model = (example) => (group) => drawModel(group, example);
  const state = (name) => [inWords(name), models.some((it) => it.state === name), model({ state: name })];
  const line = (kind) => (group) => drawLine(group, `${kind} plain`, [[-1.2, 0], [1.6, 0]]);
  const block = { facing: [0, 1], width: 2, depth: 0.6 };
  const hasBlocks = models.some((it) => it.facing);
  const light = (group) => shape(group, "circle", { class: "glow", r: 0.7 });
  const symbols = [
    ["hero", models.some((it) => it.hero && !it.width), model({ hero: true })],
    ["unit, pointing to its front, with its initials and models left", hasBlocks, model(block)],
    ...["knocked_down", "stunned", "out_of_action"].map(state),
    ["hidden", models.some((it) => it.hidden), model({ hidden: true })],
    ["fleeing", models.some((it) => it.fleeing), model({ fleeing: true, ...(hasBlocks && block) })],
    ["move", events.some((it) => it.event === "move"), line("march")],
    ["charge", events.some((it) => CHARGES.includes(it.kind)), line("charge")],
    ["shot", events.some((it) => SHOTS.includes(it.event)), line("shot")],
    ["blow", events.some((it) => BLOWS.includes(it.event)), line("blow")],
    [start.night ? "light" : "lit beacon", start.night || steps.at(-1).scene.beacon, light],
    ["token", start.tokens?.length, drawToken],
  ];
  list.replaceChildren();
  for (const [name, , draw] of symbols.filter(([, isUsed]) => isUsed)) {
    const item = list.appendChild(document.createElement("li"));
    draw(shape(shape(item, "svg", { viewBox: "-1.2 -0.8 2.4 1.6" }), "g"));
    item.append(name);
  }
}
