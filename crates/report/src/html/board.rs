//! The table from above, drawn from a `start` event. Units are inches, and north is up.

use askama::Template;
use serde_json::{Map, Value};
use watchsim_lab::Units;

use super::chart::Tone;
use super::figure::capital;

/// Ground first and then what stands on it. A kind that is not here is drawn last, as a plain block.
const KINDS: [&str; 10] = ["area", "hill", "marsh", "river", "bridge", "wood", "ruin", "building", "wall", "tower"];

#[derive(Template)]
#[template(path = "board.html")]
pub(super) struct Board {
    pub width: f64,
    pub depth: f64,
    /// Those that its words use.
    pub units: Units,
    pieces: Vec<Patch>,
    zones: Vec<Patch>,
    /// Each from one end to the other.
    doors: Vec<[f64; 4]>,
}

/// A rectangle whose corners may be rounded, as far as to make a circle.
#[derive(Clone)]
struct Patch {
    class: &'static str,
    tip: String,
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    corner: f64,
}

impl Board {
    pub(super) fn of(start: &Map<String, Value>) -> Option<Self> {
        let table = start.get("table")?;
        let (width, depth) = (table["width"].as_f64()?, table["depth"].as_f64()?);
        let list = |key| start.get(key).and_then(Value::as_array).into_iter().flatten();
        let units = Units::of(start);
        let piece = |piece: &Value| {
            let class = KINDS.into_iter().find(|&kind| piece["kind"] == kind).unwrap_or("other");
            let name = piece["name"].as_str().or(piece["kind"].as_str()).unwrap_or("terrain");
            let high = piece["height"].as_f64().filter(|&it| it > 0.0).map(|it| format!(", {} high", units.length(it)));
            Patch::of(piece, depth, class, capital(&name.replace('_', " ")) + &high.unwrap_or_default())
        };
        let mut pieces: Vec<Patch> = list("terrain").filter_map(piece).collect();
        pieces.sort_by_key(|piece| KINDS.iter().position(|&kind| kind == piece.class).unwrap_or(KINDS.len()));
        let zone = |zone: &Value| {
            let side = zone["side"].as_str();
            let name = zone["name"].as_str().or(zone["kind"].as_str()).map(|name| capital(&name.replace('_', " ")));
            let tip = name.or(side.map(|side| format!("Where the {side} sets up"))).unwrap_or("Zone".to_owned());
            Patch::of(zone, depth, Tone::named(side.unwrap_or_default()).0, tip)
        };
        let door = |piece: &Value| {
            let door = &piece["door"];
            let (x, y) = (door["at"][0].as_f64()?, depth - door["at"][1].as_f64()?);
            let half = door["width"].as_f64()? / 2.0;
            let is_level = door["side"] == "north" || door["side"] == "south";
            Some(if is_level { [x - half, y, x + half, y] } else { [x, y - half, x, y + half] }.map(tidy))
        };
        let (zones, doors) = (list("zones").filter_map(zone).collect(), list("terrain").filter_map(door).collect());
        Some(Self { width, depth, units, pieces, zones, doors })
    }

    /// `48" by 48"`.
    pub(super) fn size(&self) -> String {
        format!("{} by {}", self.units.length(self.width), self.units.length(self.depth))
    }

    /// The classes of the terrain that is there, each of which is also its name.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        KINDS.into_iter().filter(|&kind| self.pieces.iter().any(|piece| piece.class == kind))
    }

    pub(crate) fn has_zones(&self) -> bool {
        !self.zones.is_empty()
    }
}

impl Patch {
    /// From a centre (`x` and `y`, or `at`), a size (`width` and `depth`) and a reach beyond it (`range` or `radius`).
    fn of(thing: &Value, table_depth: f64, class: &'static str, tip: String) -> Option<Self> {
        let centre = |key: &str, axis: usize| thing[key].as_f64().or(thing["at"][axis].as_f64());
        let reach = thing["range"].as_f64().or(thing["radius"].as_f64()).unwrap_or(0.0);
        let [width, height] = ["width", "depth"].map(|key| thing[key].as_f64().unwrap_or(0.0) + 2.0 * reach);
        let [left, top] = [centre("x", 0)? - width / 2.0, table_depth - centre("y", 1)? - height / 2.0].map(tidy);
        Some(Self { class, tip, left, top, width: tidy(width), height: tidy(height), corner: reach })
    }
}

/// To a hundredth of an inch.
pub(super) fn tidy(inches: f64) -> f64 {
    (inches * 100.0).round() / 100.0 + 0.0
}
