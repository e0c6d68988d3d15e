// Draws a step on the table, in inches. Events measure y from the south edge, and SVG from the top.

const SIDES = ["attacker", "defender", "neutral"];
const CHARGES = ["charge", "failed_charge", "counter_charge", "intercept", "pursue", "overrun"];
const SHOTS = ["shot", "volley", "cannonball", "grapeshot", "bombard"];
const BLOWS = ["strike", "attacks"];

function shape(parent, name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

function write(parent, text, attributes) {
  shape(parent, "text", attributes).textContent = text;
}

const radiusOf = (model) => (model.base ?? 1) / 2;
const isRaised = (model) => !model.facing && model.at?.[2] >= 0.5;
const sideOf = (thing) => (SIDES.includes(thing?.side) ? thing.side : "plain");

/** Draws step `place` of the game, with the earlier moves of its turn as faint trails. */
function drawStep(layer, { start, steps }, place, glideMilliseconds) {
  const step = steps[place];
  const flip = ([x, y]) => [x, start.table.depth - y];
  layer.replaceChildren();
  drawLights(layer, start, step.scene, flip);
  drawZones(shape(layer, "g", { class: "zones" }), start, flip);

  const trails = shape(layer, "g", { class: "trails" });
  for (let earlier = place - 1; earlier >= 0 && isSameTurn(steps[earlier], step); earlier--) {
    drawDeeds(trails, steps[earlier], flip);
  }
  const [stalks, models, tokens] = ["stalks", "models", "tokens"].map((name) => shape(layer, "g", { class: name }));
  drawDeeds(shape(layer, "g", { class: "deeds" }), step, flip);
  const captions = shape(layer, "g", { class: "captions" });
  const places = placesIn(step.scene, start.table);
  const groupFor = (parent, thing, at, tip) => {
    const place = places.get(thing) ?? at;
    if (place[0] !== at[0] || place[1] !== at[1]) {
      const [[x1, y1], [x2, y2]] = [at, place].map(flip);
      shape(stalks, "line", { x1, y1, x2, y2 });
    }
    return shape(parent, "g", { transform: `translate(${flip(place)})`, "data-tip": tip });
  };

  const acting = new Set(step.turn > 0 ? step.told.map((event) => event.model) : []);
  const shown = [...step.scene.models.values()].filter((model) => model.at && model.state !== "gone");
  for (const model of shown.sort(lowestFirst)) {
    const group = groupFor(models, model, model.at, describe(model, start));
    const isHoused = (start.terrain ?? []).some((piece) => piece.x === model.at[0] && piece.y === model.at[1]);
    drawModel(group, model, acting.has(model.id), isHoused);
    if (isRaised(model) && isInPlay(model)) {
      drawHeight(shape(captions, "g", { transform: group.getAttribute("transform") }), model, start);
    }
    const route = step.events.filter((it) => it.event === "move" && it.model === model.id).flatMap((it) => it.path);
    if (route.length > 1 && glideMilliseconds) {
      const frames = route.map(flip).map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
      group.animate(frames, glideMilliseconds);
    }
  }
  for (const token of step.scene.tokens.values()) {
    const [bearer, name] = [step.scene.models.get(token.bearer), tokenName(token)];
    if (bearer && isInPlay(bearer)) {
      const [x, y] = places.get(bearer) ?? bearer.at;
      const shoulder = [x - radiusOf(bearer), y + radiusOf(bearer)];
      drawToken(groupFor(tokens, token, shoulder, `${name}\nwith ${bearer.name}`), 0.4);
    } else if (places.has(token)) {
      const group = groupFor(tokens, token, token.at ?? places.get(token), name);
      drawToken(group);
      write(shape(captions, "g", { transform: group.getAttribute("transform") }), name, { y: 1.4 });
    }
  }
}

const heightOf = (model) => (isInPlay(model) ? model.at[2] ?? 0 : -1);
const lowestFirst = (one, other) => heightOf(one) - heightOf(other);

/** Where to draw each single model in play and each token that lies loose. The lowest keep their own places. */
function placesIn({ models, tokens }, table) {
  const singles = [...models.values()].filter((model) => isInPlay(model) && !model.facing).sort(lowestFirst);
  const loose = [...tokens.values()].filter((token) => !models.has(token.bearer) && (token.at || "x" in token));
  const things = [...singles, ...loose];
  const discs = things.map((thing) => ({ at: thing.at ?? [thing.x, thing.y], radius: radiusOf(thing) }));
  return new Map(spreadOut(discs, table).map((place, index) => [things[index], place]));
}

function drawHeight(group, model, start) {
  const r = radiusOf(model);
  write(group, lengthIn(start, Math.round(model.at[2] * 2) / 2), { class: "height", x: r * 0.7, y: -r * 0.6 });
}

/** Names each zone along its longer side, and tints those in which a side scores. */
function drawZones(layer, start, flip) {
  for (const { at, width, depth, reach, names, scorers } of namedZones(start)) {
    const side = sideOf({ side: scorers.size === 1 && [...scorers][0] });
    const group = shape(layer, "g", { class: side, transform: `translate(${flip(at)})` });
    if (scorers.size) shape(group, "rect", { x: -width / 2, y: -depth / 2, width, height: depth, rx: reach });
    const isUpright = depth > 2 * width;
    const y = Math.min(0.3, 1 - (isUpright ? width : depth) / 2);
    write(group, [...names].join(", "), { y, transform: `rotate(${isUpright ? -90 : 0})` });
  }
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

function drawToken(group, r = 0.55) {
  shape(group, "path", { class: "token", d: `M0 ${-r}L${r} 0L0 ${r}L${-r} 0z` });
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
    if (start.night && model.light && isInPlay(model)) glow(model.at, 0, 0, reach + radiusOf(model));
  }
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
    shape(group, "text", { y: 0.45 }).textContent = blockLabel(model);
    return;
  }
  const r = radiusOf(model);
  if (isActing) shape(group, "circle", { class: "halo", r: r + 0.45 });
  if (isRaised(model)) shape(group, "circle", { class: "shadow", r, cx: 0.2, cy: 0.24 });
  shape(group, "circle", { class: "base", r });
  // The bars reach past the base, where the label does not cover them.
  const bar = r + 0.25;
  if (state === "knocked_down") shape(group, "path", { d: `M${-bar} 0H${bar}` });
  else if (state === "stunned") shape(group, "path", { d: `M${-bar} 0H${bar}M0 ${-bar}V${bar}` });
  if (model.hero) shape(group, "circle", { class: "ring", r });
  if (model.label) write(group, model.label, { class: "label", y: 0.23 });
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
  const raised = (group) => {
    drawModel(group, { at: [0, 0, 3] });
    drawHeight(group, { at: [0, 0, 3] }, start);
  };
  const tokens = start.tokens ?? [];
  const kinds = tokens.length === 1 ? tokens.map(tokenName) : new Set(tokens.map((it) => inWords(it.kind ?? "token")));
  const symbols = [
    ["neutral", models.some((it) => it.side === "neutral"), model({ side: "neutral" })],
    ["hero", models.some((it) => it.hero && !it.width), model({ hero: true })],
    ["unit, pointing to its front, with its initials and models left", hasBlocks, model(block)],
    ...["knocked_down", "stunned", "out_of_action"].map(state),
    ["height above the table", models.some((it) => it.at && isRaised(it)), raised],
    ["hidden", models.some((it) => it.hidden), model({ hidden: true })],
    ["fleeing", models.some((it) => it.fleeing), model({ fleeing: true, ...(hasBlocks && block) })],
    ["move", events.some((it) => it.event === "move"), line("march")],
    ["charge", events.some((it) => CHARGES.includes(it.kind)), line("charge")],
    ["shot", events.some((it) => SHOTS.includes(it.event)), line("shot")],
    ["blow", events.some((it) => BLOWS.includes(it.event)), line("blow")],
    [start.night ? "light" : "lit beacon", start.night || steps.at(-1).scene.beacon, light],
    [[...kinds].join(", "), tokens.length, drawToken],
  ];
  list.replaceChildren();
  for (const [name, , draw] of symbols.filter(([, isUsed]) => isUsed)) {
    const item = list.appendChild(document.createElement("li"));
    draw(shape(shape(item, "svg", { viewBox: "-1.2 -0.8 2.4 1.6" }), "g"));
    item.append(name);
  }
}
