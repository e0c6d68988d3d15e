//! A game whose odds are known exactly, for testing the lab and the command line.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! One draw decides the winner. A game lasts D3 turns, whoever wins, and the loser routs in the last.

#![warn(unreachable_pub)]

mod knobs;
mod plans;

use serde_json::json;
use watchsim_lab::{
    BySide, Contest, Ending, Event, Game, Inventor, Measure, MeasureId, Pairing, Plan, Record, ResultSchema, Scenario,
    Sheet, Side, Warrior, schema_of,
};
use watchsim_settings::{Faults, Knob, Memory, Schema, Section, Settings, Table};
use watchsim_tabletop::{Dice, Roll, StreamId, surprise};

use crate::knobs::{Flag, Ford, Roles, Root, Signal, Tactics, Terrain, Throw, Wading};
use crate::plans::{Lanes, mix_of};

pub struct Toy;

/// The scenarios `crossing` and `plain`, which has no ford or signal, and forces worth -10, 0 and +10 points.
/// `waders` is worth 20 points more where there is a ford.
pub fn library() -> Memory {
    let force = |library: Memory, (name, text)| library.with("forces", name, text);
    let forces = [
        ("even", "strength = 0.0"),
        ("strong", "strength = 0.1"),
        ("weak", "strength = -0.1"),
        ("waders", "strength = 0.0\nat_ford = 0.2\nignored = \"stilts\""),
    ];
    let scenarios = Memory::new()
        .with("scenarios", "crossing", "game = \"toy\"\ntitle = \"The Crossing\"\ndescription = \"Wade over.\"")
        .with("scenarios", "plain", "game = \"toy\"\nford.enabled = false\nsignal.enabled = false")
        .with("house-rules", "flood", "ford.depth = 8");
    forces.into_iter().fold(scenarios, force)
}

/// `crossing` with `KEY=VALUE` settings.
pub fn crossing(sets: &[&str]) -> Scenario {
    Scenario::new(&Toy, Settings::of(schema_of(&Toy), library(), "crossing", sets).expect("the settings are sound"))
}

impl Game for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn schema(&self) -> Schema {
        let mut schema = Schema::new();
        Root::declare(&mut schema, "");
        Ford::declare(&mut schema, "ford");
        Signal::declare(&mut schema, "signal");
        Flag::declare(&mut schema, "flag");
        Terrain::declare(&mut schema, "terrain");
        Roles::declare(&mut schema, "roles");
        for side in Side::BOTH {
            schema.knob(side.name(), "force", "Who plays.", "even".to_owned(), Knob::harness().file("forces"));
            Tactics::declare(&mut schema, &self.tactics_table(side));
        }
        schema
    }

    fn prepare(&self, settings: &Settings) -> Result<Box<dyn Contest>, Faults> {
        Ok(Box::new(Bout::new(settings)?))
    }

    fn force_key(&self, side: Side) -> String {
        format!("{side}.force")
    }

    fn fixed_roles_key(&self) -> Option<&'static str> {
        Some("roles.fixed")
    }

    fn layout_seed_key(&self) -> Option<&'static str> {
        Some("terrain.seed")
    }

    fn control_scenario(&self) -> Option<&'static str> {
        Some("plain")
    }

    fn plans(&self, _: &Settings, side: Side) -> Vec<Plan> {
        let plan = |throw: &Throw| Plan {
            name: throw.to_string(),
            changes: vec![(format!("{side}.tactics.throw"), throw.to_string())],
        };
        Throw::ALL.iter().map(plan).collect()
    }

    fn inventor(&self, _: &Settings, side: Side) -> Option<Box<dyn Inventor>> {
        Some(Box::new(Lanes(side)))
    }
}

struct Bout {
    result_schema: ResultSchema,
    root: Root,
    terrain: Terrain,
    /// The name and weight of each part of each side's mix.
    mixes: BySide<Vec<(String, f64)>>,
    /// For each of the attacker's parts and each of the defender's, his chance apart from the forces and the layout.
    chances: Vec<Vec<f64>>,
    /// What the first force has over the second.
    lead: f64,
    stream: StreamId,
    signal: Option<(MeasureId, u8)>,
    rout: BySide<MeasureId>,
    weather: MeasureId,
    loot: MeasureId,
}

impl Bout {
    fn new(settings: &Settings) -> Result<Self, Faults> {
        let (root, ford) = (Root::read(settings, ""), Ford::read(settings, "ford"));
        let (signal, terrain) = (Signal::read(settings, "signal"), Terrain::read(settings, "terrain"));
        let tactics = BySide::from_fn(|side| Tactics::read(settings, &Toy.tactics_table(side)));
        let mut faults = Faults::new();
        if ford.enabled && ford.depth == 10 {
            faults.push(settings.fault("ford.depth", "nobody can cross the ford", "make it shallower"));
        }

        let endings = vec![Ending::by_rule("rout"), Ending::by_rule("truce"), Ending::cut_off("turn_limit")];
        let throws = BySide::from_fn(|side| tactics[side].throw.to_string());
        let (layouts, luck) = (terrain.layouts, vec!["the draw", "the weather"]);
        let mut result_schema = ResultSchema { endings, layouts, tactics: throws, luck, ..ResultSchema::default() };
        let (mut names, mut strengths) = (BySide::<String>::default(), BySide::<f64>::default());
        for side in Side::BOTH {
            let key = Toy.force_key(side);
            let Some(source) = faults.keep(settings.open(&key)) else { continue };
            let Some(file) = faults.keep(Table::parse(&source)) else { continue };
            let at_ford = file.read("at_ford", &mut faults).filter(|_| ford.enabled).unwrap_or(0.0);
            strengths[side] = file.require("strength", &mut faults).unwrap_or(0.0) + at_ford;
            names[side] = source.stem();
            result_schema.not_simulated.extend(file.read("ignored", &mut faults));
            result_schema.contents.insert(key, json!({ "strength": strengths[side] }));
        }
        let assignments = if Roles::read(settings, "roles").fixed { 1 } else { 2 };
        for first in &Side::BOTH[..assignments] {
            let warriors = Side::BOTH.map(|side| Warrior { side, name: "Captain".to_owned() }).to_vec();
            let forces = BySide([names[*first].clone(), names[!*first].clone()]);
            result_schema.pairings.push(Pairing { forces, warriors });
        }

        let loot = Sheet { stem: "rewards", title: "Rewards", label_columns: &["side"] };
        let swagger = (tactics[Side::Attacker].swagger * 100.0 + tactics[Side::Defender].swagger * 10_000.0) as u16;
        let mixes = BySide([mix_of(settings, Side::Attacker)?, mix_of(settings, Side::Defender)?]);
        let row = |(.., own): &(String, f64, Tactics)| {
            mixes[Side::Defender]
                .iter()
                .map(|(.., other)| chance(&root, &ford, &signal, BySide([own, other])))
                .collect()
        };
        faults.or(Self {
            chances: mixes[Side::Attacker].iter().map(row).collect(),
            mixes: BySide::from_fn(|side| {
                mixes[side].iter().map(|(name, weight, _)| (name.clone(), *weight)).collect()
            }),
            lead: strengths[Side::Attacker] - strengths[Side::Defender],
            stream: StreamId { slot: Flag::read(settings, "flag").height, draw: swagger, ..StreamId::default() },
            signal: signal.enabled.then(|| {
                (result_schema.declare(Measure::turn("signal_turn", "signal_turns", "Signal lit")), signal.roll)
            }),
            rout: BySide::from_fn(|side| {
                result_schema.declare(Measure::turn_of_side(side, "rout_turn", "rout_turns", "Turn of the rout"))
            }),
            weather: result_schema.declare(Measure::category("weather", "weather", "Weather", &["dry", "wet"])),
            loot: result_schema.declare(Measure::amount("loot", loot, &["attacker"])),
            result_schema,
            root,
            terrain,
        })
    }

    /// The part of its mix that a side plays.
    fn draw(&self, seed: u64, game: u64, side: Side) -> usize {
        let lots = StreamId { turn: 1, slot: side as u16, ..StreamId::default() };
        let mut left = f64::from(Dice::for_game(seed, game).stream(lots).between(0.0, 1.0));
        let is_drawn = |(_, weight): &(String, f64)| {
            left -= weight;
            left < 0.0
        };
        self.mixes[side].iter().position(is_drawn).unwrap_or(0)
    }
}

fn chance(root: &Root, ford: &Ford, signal: &Signal, tactics: BySide<&Tactics>) -> f64 {
    let mut chance = root.chance + 0.01 * (root.volley.mean() - 7.0);
    if ford.enabled {
        chance += 0.04 * (5.0 - f64::from(ford.depth)) + if ford.wading == Wading::Knees { 0.1 } else { 0.0 };
    }
    if signal.enabled {
        chance -= 0.03 * f64::from(6 - signal.roll);
    }
    if ford.enabled && ford.depth > 7 && tactics[Side::Attacker].lane == 7 {
        chance += root.gap / if tactics[Side::Defender].lane == 7 { 2.0 } else { 1.0 };
    }
    let best = Tactics::default();
    let skill = |side: Side| {
        let (own, other) = (&tactics[side], &tactics[!side]);
        let slips = [own.daring - best.daring, own.patience - best.patience, own.spacing - best.spacing];
        let outthrows = own.throw as u8 == (other.throw as u8 + 1) % 3;
        f64::from(outthrows) * root.throw_edge - slips.iter().map(|slip| slip * slip / 2.0).sum::<f64>()
    };
    chance + skill(Side::Attacker) - skill(Side::Defender)
}

impl Contest for Bout {
    fn result_schema(&self) -> &ResultSchema {
        &self.result_schema
    }

    /// The weather is wet one time in four. A winning attacker takes D6 loot, and his captain has the only kill.
    fn play(&self, seed: u64, game: u64, record: &mut Record) {
        let mut dice = Dice::for_game(seed, game).stream(self.stream);
        let [luck, stall, truce] = [(); 3].map(|()| f64::from(dice.between(0.0, 1.0)));
        record.pairing = dice.below(self.result_schema.pairings.len() as u32) as usize;
        record.layout = dice.below(self.terrain.layouts);
        record.turns = dice.d3().into();
        record.model_turns = 2 * u64::from(record.turns);
        let is_wet = dice.below(4) == 0;
        record.set(self.weather, is_wet);
        record.luck.add(0, Side::Attacker, 0.5 - luck as f32);
        record.luck.add(1, Side::Attacker, surprise(is_wet, 0.25));

        let sign = |positive| if positive { 1.0 } else { -1.0 };
        let favoured = Dice::for_game(self.terrain.seed, record.layout.into()).stream(StreamId::default()).heads();
        let chance = self.chances[self.draw(seed, game, Side::Attacker)][self.draw(seed, game, Side::Defender)]
            + self.lead * sign(record.pairing == 0)
            + self.terrain.tilt * sign(favoured);
        (record.winner, record.ending) = match luck < chance {
            _ if stall < self.root.stall => (None, 2),
            true => (Some(Side::Attacker), 0),
            false if truce < self.root.truce => (None, 1),
            false => (Some(Side::Defender), 0),
        };
        if let Some(winner) = record.winner {
            record.set(self.rout[!winner], record.turns as i32);
        }
        let attacker_won = record.winner == Some(Side::Attacker);
        if attacker_won {
            record.set(self.loot, dice.d6().face());
        }
        record.set_warrior(0, attacker_won.into(), true);
        record.set_warrior(1, 0, !attacker_won);
        if let Some((measure, needed)) = self.signal
            && let Some(turn) = (1..=record.turns as i32).find(|_| dice.d6().face() >= needed)
        {
            record.set(measure, turn);
        }
    }

    fn drawn_plan(&self, seed: u64, game: u64, side: Side) -> Option<String> {
        Some(self.mixes[side][self.draw(seed, game, side)].0.clone())
    }

    fn replay(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Event)) {
        let mut record = Record::new(&self.result_schema);
        self.play(seed, game, &mut record);
        let (winner, ending) =
            (record.winner.map_or("none", Side::name), &self.result_schema.endings[record.ending].name);
        tell(Event::new(json!({ "turn": 0, "side": "attacker", "event": "start" }), None));
        let end =
            json!({ "turn": record.turns, "side": "attacker", "event": "end", "winner": winner, "ending": ending });
        tell(Event::new(end, Some(format!("Winner: {winner}."))));
    }
}
