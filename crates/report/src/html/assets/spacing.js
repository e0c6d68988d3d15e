// Where to draw things that would hide each other when seen from above.

/** Bases that touch may overlap by this many inches after rounding. */
const SLACK = 0.15;
/** Offsets in order of preference: rings of twelve, each starting from the north-east. */
const ASIDE = [1.1, 1.6, 2.2, 3].flatMap((distance) =>
  [1.5, 4.5, 0.5, 2.5, 3.5, 5.5, 7.5, 10.5, 6.5, 8.5, 9.5, 11.5].map((twelfth) =>
    [Math.cos, Math.sin].map((part) => distance * part((twelfth * Math.PI) / 6)),
  ),
);

/** A place for each `{ at, radius }`: its own, or the nearest free one if an earlier thing is there. */
function spreadOut(things, { width, depth }) {
  const places = new Map();
  const isFree = ([x, y], radius) =>
    [...places].every(([other, at]) => Math.hypot(at[0] - x, at[1] - y) > radius + other.radius - SLACK);
  const isOnTable = ([x, y]) => x >= 0 && y >= 0 && x <= width && y <= depth;
  for (const thing of things) if (isFree(thing.at, thing.radius)) places.set(thing, thing.at);
  for (const thing of things.filter((it) => !places.has(it))) {
    const nearby = ASIDE.map(([x, y]) => [thing.at[0] + x, thing.at[1] + y]);
    places.set(thing, nearby.find((at) => isOnTable(at) && isFree(at, thing.radius + SLACK)) ?? thing.at);
  }
  return things.map((thing) => places.get(thing));
}
