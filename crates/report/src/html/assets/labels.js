// The words on the table: short labels for models, and the names of zones.

const initials = (name) => String(name).match(/\p{Lu}/gu) ?? [...String(name)].slice(0, 1);

/** Gives each model a `label` that no other on its side has: "MC" for Mercenary Captain, "M2" for Marksman 2. */
function labelled(models) {
  const letters = new Map();
  const taken = new Set();
  const claim = (side, choices) => {
    const choice = choices.find((it) => !taken.has(`${side} ${it}`));
    taken.add(`${side} ${choice}`);
    return choice;
  };
  const spares = models.map((_, place) => `#${place + 1}`);
  return models.map((model) => {
    const [, stem, number] = String(model.name ?? "").match(/^(.*?)(?: (\d+))?$/s);
    const [first = "", ...rest] = stem.match(/\p{L}/gu) ?? [];
    if (!number) {
      const seconds = [...initials(stem).slice(1), ...rest, ""];
      return { ...model, label: claim(model.side, [...seconds.map((second) => first + second), ...spares]) };
    }
    const group = `${model.side} ${stem}`;
    const choices = [...initials(stem), ...rest.map((letter) => letter.toUpperCase())];
    if (!letters.has(group)) letters.set(group, claim(model.side, choices) ?? "");
    return { ...model, label: claim(model.side, [letters.get(group) + number, ...spares]) };
  });
}

/** Up to two initials, and the models left if it has ever had several: "GC", "H20". */
function blockLabel({ name = "", size, mustered }) {
  return initials(name).slice(0, 2).join("") + (mustered > 1 ? size : "");
}

/** The named zones and areas. Those with the same outline are one, with all their names. */
function namedZones({ zones = [], terrain = [] }) {
  const outlines = new Map();
  for (const zone of [...zones, ...terrain.filter((piece) => piece.kind === "area")]) {
    const name = zone.name ?? zone.kind;
    if (!name) continue;
    const reach = zone.range ?? zone.radius ?? 0;
    const [width, depth] = [zone.width, zone.depth].map((length) => (length ?? 0) + 2 * reach);
    const at = zone.at ?? [zone.x, zone.y];
    const key = [at, width, depth].join();
    if (!outlines.has(key)) outlines.set(key, { at, width, depth, reach, names: new Set(), scorers: new Set() });
    outlines.get(key).names.add(inWords(name).replace(/, outside$/, " (outside this zone)"));
    if (zone.scorer) outlines.get(key).scorers.add(zone.scorer);
  }
  return [...outlines.values()];
}
