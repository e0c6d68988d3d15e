//! Where models walk, cross and fall, counted on a grid from the events that every game has.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use watchsim_tabletop::Side;

use crate::game::Contest;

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
#[derive(Clone, Debug)]
pub struct HeatMaps {
    pub games: u64,
    /// A `start` event with only the terrain, zones and tokens that were the same in all the games.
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

/// What one game adds to the heat maps.
#[derive(Default)]
pub(super) struct Footprint {
    start: Map<String, Value>,
    table: Place,
    /// How far north the middle of each river is.
    rivers: Vec<f64>,
    /// Each model's side, and its place once it has one.
    models: BTreeMap<u64, (Side, Option<Place>)>,
    marks: Vec<(MapEvent, Side, [u16; 2])>,
}

impl Footprint {
    pub(super) fn of(contest: &dyn Contest, seed: u64, game: u64) -> Self {
        let mut trace = Self::default();
        contest.replay_positions(seed, game, &mut |event| _ = trace.see(event.fields));
        trace
    }

    /// An event with `at` puts its model there, unless it has a `target`: then that is where a shot fell.
    /// `None` if the event lacks what its name promises, or is about no model.
    fn see(&mut self, event: Map<String, Value>) -> Option<()> {
        let name = event.get("event")?.as_str()?;
        if name == "start" {
            return self.begin(event);
        }
        let (side, at) = self.models.get_mut(&event.get("model")?.as_u64()?)?;
        let side = *side;
        match name {
            "out_of_action" => {
                let at = (*at)?;
                self.mark(MapEvent::Fall, side, at);
            }
            "move" => {
                let path: Vec<Place> = event.get("path")?.as_array()?.iter().filter_map(place).collect();
                *at = path.last().copied();
                path.windows(2).for_each(|leg| self.walk(side, leg[0], leg[1]));
            }
            _ if event.contains_key("target") => {}
            _ => *at = place(event.get("at")?),
        }
        Some(())
    }

    fn begin(&mut self, mut start: Map<String, Value>) -> Option<()> {
        let table = start.get("table")?;
        self.table = [table["width"].as_f64()?, table["depth"].as_f64()?];
        let rivers = list(&start, "terrain").iter().filter(|piece| piece["kind"] == "river");
        self.rivers = rivers.filter_map(|river| river["y"].as_f64()).collect();
        let model = |model: &Value| {
            let side = Side::BOTH.into_iter().find(|side| model["side"] == side.name())?;
            Some((model["id"].as_u64()?, (side, None)))
        };
        self.models = list(&start, "models").iter().filter_map(model).collect();
        start.remove("models");
        self.start = start;
        Some(())
    }

    /// Falls are too rare for fine squares. Crossings need them, to tell a bridge from the water beside it.
    fn square(&self, event: MapEvent) -> f64 {
        (self.table[0].max(self.table[1]) / MOST_SQUARES).max(1.0) * if event == MapEvent::Fall { 2.0 } else { 1.0 }
    }

    /// A place off the table counts as the nearest square on it.
    fn square_at(&self, event: MapEvent, at: Place) -> [u16; 2] {
        [0, 1].map(|axis| (at[axis].min(self.table[axis] - 1e-6) / self.square(event)) as u16)
    }

    fn mark(&mut self, event: MapEvent, side: Side, at: Place) {
        self.marks.push((event, side, self.square_at(event, at)));
    }

    fn walk(&mut self, side: Side, from: Place, to: Place) {
        let along = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        let longer = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
        let strides = (2.0 * longer / self.square(MapEvent::Walk)).ceil() as u32;
        let mut last = self.square_at(MapEvent::Walk, from);
        for stride in 1..=strides {
            let square = self.square_at(MapEvent::Walk, along(f64::from(stride) / f64::from(strides)));
            if std::mem::replace(&mut last, square) != square {
                self.marks.push((MapEvent::Walk, side, square));
            }
        }
        if let Some(&middle) = self.rivers.iter().find(|&&middle| (from[1] < middle) != (to[1] < middle)) {
            self.mark(MapEvent::Cross, side, [along((middle - from[1]) / (to[1] - from[1]))[0], middle]);
        }
    }
}

fn place(point: &Value) -> Option<Place> {
    Some([point.get(0)?.as_f64()?, point.get(1)?.as_f64()?])
}

fn list<'a>(start: &'a Map<String, Value>, key: &str) -> &'a [Value] {
    start.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

impl HeatMaps {
    /// `None` if the game has no table.
    pub(super) fn begin(first: &Footprint) -> Option<Self> {
        (!first.start.is_empty()).then(|| Self { games: 0, start: first.start.clone(), layers: Vec::new() })
    }

    pub(super) fn add(&mut self, game: &Footprint) {
        self.games += 1;
        for key in ["terrain", "zones", "tokens"] {
            let fixed = list(&self.start, key).iter().filter(|thing| list(&game.start, key).contains(thing));
            self.start.insert(key.to_owned(), fixed.cloned().collect());
        }
        for &(event, side, square) in &game.marks {
            let place =
                self.layers.binary_search_by_key(&(event, side), |it| (it.event, it.side)).unwrap_or_else(|place| {
                    self.layers
                        .insert(place, Layer { event, side, square: game.square(event), counts: BTreeMap::new() });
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

    /// A model walks 3" north from (4.5, 2.5), over a river at 4", and falls. A wood stands at `wood`.
    fn trace(wood: f64) -> Footprint {
        let terrain = json!([{ "kind": "river", "y": 4.0 }, { "kind": "wood", "y": wood }]);
        let models = json!([{ "id": 7, "side": "defender" }]);
        let mut trace = Footprint::default();
        for event in [
            json!({ "event": "start", "table": { "width": 12, "depth": 12 }, "terrain": terrain, "models": models }),
            json!({ "event": "deploy", "model": 7, "at": [4.5, 2.5, 0] }),
            json!({ "event": "move", "model": 7, "path": [[4.5, 2.5, 0], [4.5, 3.7, 0], [4.5, 5.5, 0]] }),
            json!({ "event": "lob", "model": 7, "target": 1, "at": [0, 0, 0] }),
            json!({ "event": "out_of_action", "model": 7 }),
        ] {
            trace.see(event.as_object().unwrap().clone());
        }
        trace
    }

    fn maps(woods: [f64; 2]) -> HeatMaps {
        let mut maps = HeatMaps::begin(&trace(woods[0])).unwrap();
        woods.into_iter().for_each(|wood| maps.add(&trace(wood)));
        maps
    }

    #[test]
    fn a_model_marks_each_square_that_it_enters_and_where_it_crosses_and_falls() {
        let heat = maps([1.0, 1.0]);
        let layers: Vec<_> =
            heat.layers.iter().map(|it| (it.event, it.square, Vec::from_iter(it.counts.clone()))).collect();
        let walk = vec![([4, 3], 2), ([4, 4], 2), ([4, 5], 2)];
        let (cross, fall) = (vec![([4, 4], 2)], vec![([2, 2], 2)]);
        assert_eq!(layers, [(MapEvent::Walk, 1.0, walk), (MapEvent::Cross, 1.0, cross), (MapEvent::Fall, 2.0, fall)]);
        assert!(heat.layers.iter().all(|layer| layer.side == Side::Defender));
    }

    #[test]
    fn terrain_that_moves_between_games_is_left_off() {
        let heat = maps([1.0, 9.0]);
        assert_eq!(heat.start["terrain"], json!([{ "kind": "river", "y": 4.0 }]));
    }
}
