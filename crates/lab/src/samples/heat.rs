//! Where models walk, cross and fall, counted on a grid.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use watchsim_tabletop::Side;

use crate::game::{Contest, Mark};

/// A table wider than this many inches gets larger squares.
const MOST_SQUARES: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapEvent {
    /// A model entered the square while moving.
    Walk,
    /// A model passed the middle of a river there.
    Cross,
    /// A model was put out of action there.
    Fall,
}

/// Counts over a sample of games.
#[derive(Clone, Debug, Default)]
pub struct HeatMaps {
    pub games: u64,
    /// A `start` event with only the terrain, zones and tokens that were the same in all the games that gave theirs.
    pub start: Map<String, Value>,
    /// Those with anything in them.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub event: MapEvent,
    pub side: Side,
    /// The side of a square, in inches.
    pub square: f64,
    /// By column from the west and row from the south, how many times it happened in all the games.
    pub counts: BTreeMap<[u16; 2], u32>,
}

type Place = [f64; 2];

/// The squares of one scenario's table.
pub(super) struct Grid {
    table: Place,
    /// How far north the middle of each river is.
    rivers: Vec<f64>,
}

/// What one game adds to the heat maps.
#[derive(Default)]
pub(super) struct Footprint {
    pub start: Option<Map<String, Value>>,
    marks: Vec<(MapEvent, Side, [u16; 2])>,
}

impl Grid {
    /// `None` if the `start` event has no table.
    pub(super) fn of(start: &Map<String, Value>) -> Option<Self> {
        let table = start.get("table")?;
        let rivers = list(start, "terrain").iter().filter(|piece| piece["kind"] == "river");
        Some(Self {
            table: [table["width"].as_f64()?, table["depth"].as_f64()?],
            rivers: rivers.filter_map(|river| river["y"].as_f64()).collect(),
        })
    }

    pub(super) fn footprint(&self, contest: &dyn Contest, seed: u64, game: u64, with_start: bool) -> Footprint {
        let mut footprint = Footprint::default();
        contest.marks(seed, game, &mut |mark| self.see(mark, with_start, &mut footprint));
        footprint
    }

    fn see(&self, mark: Mark, with_start: bool, footprint: &mut Footprint) {
        match mark {
            Mark::Start(fields) => footprint.start = with_start.then(fields),
            Mark::Walk(side, [from, to]) => self.walk(side, from, to, footprint),
            Mark::Fall(side, at) => footprint.marks.push((MapEvent::Fall, side, self.square_at(MapEvent::Fall, at))),
        }
    }

    /// Falls are too rare for fine squares. Crossings need them, to tell a bridge from the water beside it.
    fn square(&self, event: MapEvent) -> f64 {
        (self.table[0].max(self.table[1]) / MOST_SQUARES).max(1.0) * if event == MapEvent::Fall { 2.0 } else { 1.0 }
    }

    /// A place off the table counts as the nearest square on it.
    fn square_at(&self, event: MapEvent, at: Place) -> [u16; 2] {
        [0, 1].map(|axis| (at[axis].min(self.table[axis] - 1e-6) / self.square(event)) as u16)
    }

    fn walk(&self, side: Side, from: Place, to: Place, footprint: &mut Footprint) {
        let along = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        let longer = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
        let strides = (2.0 * longer / self.square(MapEvent::Walk)).ceil() as u32;
        let mut last = self.square_at(MapEvent::Walk, from);
        for stride in 1..=strides {
            let square = self.square_at(MapEvent::Walk, along(f64::from(stride) / f64::from(strides)));
            if std::mem::replace(&mut last, square) != square {
                footprint.marks.push((MapEvent::Walk, side, square));
            }
        }
        if let Some(&middle) = self.rivers.iter().find(|&&middle| (from[1] < middle) != (to[1] < middle)) {
            let at = [along((middle - from[1]) / (to[1] - from[1]))[0], middle];
            footprint.marks.push((MapEvent::Cross, side, self.square_at(MapEvent::Cross, at)));
        }
    }
}

fn list<'a>(start: &'a Map<String, Value>, key: &str) -> &'a [Value] {
    start.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Takes from one `start` event the terrain, zones and tokens that another lacks.
pub(super) fn keep_fixed(fixed: &mut Map<String, Value>, other: &Map<String, Value>) {
    for key in ["terrain", "zones", "tokens"] {
        if let Some(Value::Array(things)) = fixed.get_mut(key) {
            things.retain(|thing| list(other, key).contains(thing));
        }
    }
}

impl HeatMaps {
    pub(super) fn add(&mut self, grid: &Grid, game: &Footprint) {
        self.games += 1;
        for &(event, side, square) in &game.marks {
            let place =
                self.layers.binary_search_by_key(&(event, side), |it| (it.event, it.side)).unwrap_or_else(|place| {
                    self.layers
                        .insert(place, Layer { event, side, square: grid.square(event), counts: BTreeMap::new() });
                    place
                });
            *self.layers[place].counts.entry(square).or_default() += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A river at 4", and a wood so far north.
    fn start(wood: f64) -> Map<String, Value> {
        let terrain = json!([{ "kind": "river", "y": 4.0 }, { "kind": "wood", "y": wood }]);
        json!({ "table": { "width": 12, "depth": 12 }, "terrain": terrain }).as_object().unwrap().clone()
    }

    #[test]
    fn a_model_marks_each_square_that_it_enters_and_where_it_crosses_and_falls() {
        let (grid, mut footprint, mut heat) =
            (Grid::of(&start(1.0)).unwrap(), Footprint::default(), HeatMaps::default());
        for mark in [
            Mark::Walk(Side::Defender, [[4.5, 2.5], [4.5, 3.7]]),
            Mark::Walk(Side::Defender, [[4.5, 3.7], [4.5, 5.5]]),
            Mark::Fall(Side::Defender, [4.5, 5.5]),
        ] {
            grid.see(mark, false, &mut footprint);
        }
        heat.add(&grid, &footprint);
        heat.add(&grid, &footprint);
        let layers: Vec<_> =
            heat.layers.iter().map(|it| (it.event, it.square, Vec::from_iter(it.counts.clone()))).collect();
        let walk = vec![([4, 3], 2), ([4, 4], 2), ([4, 5], 2)];
        let (cross, fall) = (vec![([4, 4], 2)], vec![([2, 2], 2)]);
        assert_eq!(layers, [(MapEvent::Walk, 1.0, walk), (MapEvent::Cross, 1.0, cross), (MapEvent::Fall, 2.0, fall)]);
        assert!(heat.layers.iter().all(|layer| layer.side == Side::Defender));
    }

    #[test]
    fn terrain_that_moves_between_games_is_left_off() {
        let (mut fixed, mut footprint) = (start(1.0), Footprint::default());
        Grid::of(&fixed).unwrap().see(Mark::Start(&|| start(9.0)), true, &mut footprint);
        keep_fixed(&mut fixed, &footprint.start.unwrap());
        assert_eq!(fixed["terrain"], json!([{ "kind": "river", "y": 4.0 }]));
    }
}
