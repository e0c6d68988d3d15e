//! A schema with one knob of each sort, its library, and short ways to load them.

use watchsim_settings::{DiceExpr, Faults, Knob, Memory, Schema, Section, Settings, Source, Unit, choice, knobs};

choice! {
    pub enum Edge { /** The top. */ North = "north", East = "east", SouthWest = "south-west" }
    pub enum Shape { Tower = "tower", Wall = "wall" }
}

knobs! {
    struct Root {
        /// When a game is cut off.
        turn_limit: u8 = 30 => Knob::harness().unit(Unit::Turns).range(1.0, 200.0),
        /// A remark.
        note: String = String::new() => Knob::harness(),
        /// Several remarks.
        tags: Vec<String> = Vec::new() => Knob::harness(),
        /// A number with no range.
        weight: f64 = 1.0 => Knob::harness(),
    }
    struct Beacon {
        /// Whether there is one.
        enabled: bool = false => Knob::rule(),
        /// What the first try needs.
        first_roll: u8 = 6 => Knob::rule().unit(Unit::Roll).range(1.0, 6.0),
        /// How far it is seen.
        spot_range: f64 = 8.0 => Knob::rule().unit(Unit::Inches).range(0.0, 120.0),
        /// How many it calls.
        calls: DiceExpr = DiceExpr::new(1, 6, 0) => Knob::rule(),
    }
    struct Reserve {
        /// Whether there is one.
        enabled: bool = true => Knob::rule(),
        /// How much of the side.
        share: f64 = 0.25 => Knob::rule().unit(Unit::Share),
        /// Where it arrives.
        edges: Vec<Edge> = vec![Edge::North] => Knob::rule(),
        /// When it arrives unbidden.
        turn: Option<u8> = Some(3) => Knob::rule().unless("/beacon.enabled", &["true"]),
        /// Whether it must ford.
        fords: bool = false => Knob::reading().only_if("edges", &["east"]),
    }
    struct Tactics {
        /// How bold.
        nerve: u8 = 1 => Knob::player(),
        /// How long it waits.
        patience: u8 = 1 => Knob::player().only_if("../reserve.enabled", &["true"]),
    }
    struct Piece {
        /// What it is.
        kind: Shape = Shape::Wall => Knob::harness().creates(),
        /// How wide.
        width: f32 = 4.0 => Knob::rule().unit(Unit::Inches),
        /// Where its door is.
        door: Edge = Edge::North => Knob::reading().only_if("kind", &["tower"]),
    }
    struct Gear {
        /// How far it shoots.
        range: u8 = 0 => Knob::rule().unit(Unit::Inches),
    }
}

pub fn schema() -> Schema {
    let mut schema = Schema::new();
    Root::declare(&mut schema, "");
    Beacon::declare(&mut schema, "beacon");
    Reserve::declare(&mut schema, "side.reserve");
    schema.base("side.tactics", "tactics", "plain");
    Tactics::declare(&mut schema, "side.tactics");
    Piece::declare(&mut schema, "pieces.*");
    Gear::declare(&mut schema, "gear.*");
    schema.prelude("gear");
    schema
}

pub fn library() -> Memory {
    let raid = "title = 'Raid'\n[beacon]\nenabled = true\nfirst_roll = 5\n[pieces.tower]\nkind = 'tower'\nwidth = 3";
    Memory::new()
        .with("scenarios", "raid", raid)
        .with("tactics", "plain", "nerve = 2")
        .with("tactics", "bold", "extends = 'plain'\npatience = 7")
        .with("tactics", "rash", "nerve = 9")
        .with("gear", "missiles", "[gear.sling]\nrange = 18\n[gear.bow]\nrange = 24")
}

/// The scenario `mine.toml`.
pub fn file(text: &str) -> Result<Settings, Faults> {
    Settings::load(schema(), library().with("scenarios", "mine", text), "mine")
}

pub fn raid(sets: &[&str]) -> Result<Settings, Faults> {
    Settings::of(schema(), library(), "raid", sets)
}

/// The raid under the overlay `house.toml`.
pub fn overlaid(text: &str) -> Result<Settings, Faults> {
    raid(&[])?.with_overlay_source(Source::new("house.toml", text))
}

pub fn shown(settings: &Settings, key: &str) -> String {
    settings.value(key).expect("the key is declared").to_string()
}

/// Every key and value, for comparing whole settings.
pub fn values(settings: &Settings) -> Vec<String> {
    settings.knobs().iter().map(|knob| format!("{} = {:?}", knob.key, knob.value)).collect()
}

/// Asserts that there is a fault for each of `expected`, in order, whose message holds all of its `|`-separated parts.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T, impl Into<Faults>>, expected: &[&str]) {
    let faults: Faults = result.expect_err("it is refused").into();
    assert_eq!(faults.len(), expected.len(), "{faults}");
    for (fault, parts) in faults.iter().zip(expected) {
        assert!(parts.split('|').all(|part| fault.to_string().contains(part)), "{fault}\nlacks {parts}");
        assert!(!fault.remedy.is_empty(), "{fault}\nhas no remedy");
    }
}
