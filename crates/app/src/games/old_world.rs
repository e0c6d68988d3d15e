//! Joins Warhammer: The Old World to the lab.

use std::collections::BTreeMap;

use watchsim_lab::{
    BySide, Contest, Ending, Event, Game, Mark, Pairing, Part, Plan, Record, ResultSchema, Side, Warrior,
};
use watchsim_old_world as old_world;
use watchsim_old_world::{NOT_SIMULATED, Scenario, TACTICS_SHELF};
use watchsim_settings::{Faults, Schema, Settings};

use super::old_world_measures::Measures;

pub(super) struct OldWorld;

impl Game for OldWorld {
    fn name(&self) -> &'static str {
        "old-world"
    }

    fn schema(&self) -> Schema {
        old_world::schema()
    }

    fn prepare(&self, settings: &Settings) -> Result<Box<dyn Contest>, Faults> {
        let scenario = Scenario::new(settings)?;
        let armies = &scenario.armies;
        let units = |side: Side| armies[side].unit_names().map(move |name| Warrior { side, name: name.to_owned() });
        let warriors = Side::BOTH.into_iter().flat_map(units).collect();
        let mut result_schema = ResultSchema {
            pairings: vec![Pairing { forces: BySide::from_fn(|side| armies[side].name.clone()), warriors }],
            endings: old_world::Ending::ALL.map(ending).to_vec(),
            layouts: 1,
            tactics: BySide::from_fn(|side| settings.get(&format!("{side}.tactics.base"))),
            notes: notes(&scenario),
            luck: old_world::LUCK_SUMS.to_vec(),
            not_simulated: NOT_SIMULATED.map(str::to_owned).to_vec(),
            ..ResultSchema::default()
        };
        for side in Side::BOTH {
            let army = serde_json::to_value(&armies[side]).expect("an army is plain data");
            result_schema.contents.insert(self.force_key(side), army);
        }
        let measures = Measures::declare(&mut result_schema, settings.get("tower.enabled"));
        Ok(Box::new(Battles { scenario, result_schema, measures }))
    }

    fn force_key(&self, side: Side) -> String {
        format!("{side}.army")
    }

    fn parts(&self, settings: &Settings) -> Vec<Part> {
        let is_fixed = settings.knob("first_turn").is_ok_and(|knob| !knob.is_default());
        let first_turn = is_fixed.then(|| Part::dropping("first_turn", "the first turn", ["first_turn"]));
        first_turn.into_iter().chain(Part::of_switches(settings)).collect()
    }

    fn core_tables(&self) -> &'static [&'static str] {
        &["victory"]
    }

    fn plans(&self, settings: &Settings, side: Side) -> Vec<Plan> {
        let plan = |name: String| Plan { changes: vec![(self.tactics_table(side), name.clone())], name };
        settings.library().names(TACTICS_SHELF).into_iter().map(plan).collect()
    }
}

fn ending(ending: old_world::Ending) -> Ending {
    let words = match ending {
        old_world::Ending::VictoryPoints => "he leads on Victory Points",
        old_world::Ending::CrushingVictory => "he has twice the LOSER's Victory Points",
        old_world::Ending::DrawOnPoints => "neither leads by enough Victory Points",
    };
    Ending { won: words.to_owned(), drawn: words.to_owned(), ..Ending::by_rule(ending.name()) }
}

fn notes(scenario: &Scenario) -> Vec<String> {
    let [attacker, defender] = scenario.armies.0.each_ref().map(|army| army.points());
    let unequal = (attacker != defender)
        .then(|| format!("The armies are unequal: the attacker has {attacker} points and the defender {defender}."));
    let short = Side::BOTH.into_iter().filter(|&side| !scenario.armies[side].meets_minimum()).map(|side| {
        format!("The {side}'s army lacks the General and three units, war machines apart, that the rulebook requires.")
    });
    unequal.into_iter().chain(short).collect()
}

struct Battles {
    scenario: Scenario,
    result_schema: ResultSchema,
    measures: Measures,
}

impl Contest for Battles {
    fn result_schema(&self) -> &ResultSchema {
        &self.result_schema
    }

    fn play(&self, seed: u64, game: u64, record: &mut Record) {
        let outcome = self.scenario.play(seed, game);
        record.winner = outcome.winner;
        record.ending = outcome.ending as usize;
        record.turns = self.scenario.rounds.into();
        record.model_turns = outcome.model_turns.into();
        record.illegal_orders = outcome.refused_orders.into();
        record.luck = outcome.luck;
        let units = |side: Side| outcome.units[side].iter().take(self.scenario.armies[side].unit_names().count());
        for (row, unit) in Side::BOTH.into_iter().flat_map(units).enumerate() {
            record.set_warrior(row, unit.kills.into(), unit.survived);
        }
        self.measures.record(&outcome, record);
    }

    fn replay(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Event)) {
        for entry in self.scenario.replay(seed, game) {
            tell(Event::new(&entry, Some(self.scenario.narrate(&entry))));
        }
    }

    fn marks(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Mark)) {
        let mut places = BTreeMap::new();
        for entry in self.scenario.replay(seed, game) {
            match entry.event {
                old_world::Event::Start { .. } => tell(Mark::Start(&|| Event::new(&entry, None).fields)),
                old_world::Event::Deploy { model, pose }
                | old_world::Event::Casualties { model, pose, .. }
                | old_world::Event::EnterTower { model, pose } => _ = places.insert(model.index(), pose.at),
                old_world::Event::Move { model, path, pose, .. } => {
                    places.insert(model.index(), pose.at);
                    tell(Mark::Walk(model.side(), path.map(|[x, y, _]| [x, y])));
                }
                old_world::Event::OutOfAction { model, .. } => {
                    let [x, y, _] = places[&model.index()];
                    tell(Mark::Fall(model.side(), [x, y]));
                }
                _ => {}
            }
        }
    }
}
