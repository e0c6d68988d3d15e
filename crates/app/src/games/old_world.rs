//! Joins Warhammer: The Old World to the lab.

use watchsim_lab::{
    BySide, Contest, Ending, Event, Game, Measure, MeasureId, Pairing, Part, Plan, Record, ResultSchema, Sheet, Side,
    Warrior,
};
use watchsim_old_world as old_world;
use watchsim_old_world::{Clause, NOT_SIMULATED, Outcome, Scenario, TACTICS_SHELF, Vacancy};
use watchsim_settings::{Faults, Schema, Settings};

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
            endings: old_world::Ending::ALL.map(|ending| Ending::by_rule(ending.name())).to_vec(),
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
        let measures = Measures::declare(&mut result_schema);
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
}

struct Measures {
    points: BySide<MeasureId>,
    margin: MeasureId,
    first_turn: MeasureId,
    holder: MeasureId,
    first_occupier: MeasureId,
    occupied_turn: MeasureId,
    changed_hands: [MeasureId; Vacancy::ALL.len()],
    vacated: [MeasureId; Vacancy::ALL.len()],
    break_turn: BySide<MeasureId>,
    breaks: BySide<MeasureId>,
    clauses: [MeasureId; Clause::ALL.len()],
}

impl Measures {
    fn declare(result_schema: &mut ResultSchema) -> Self {
        const HOLDERS: &[&str] = &["attacker", "defender", "nobody"];
        let points = Sheet { stem: "victory_points", title: "Victory Points", label_columns: &["score"] };
        let changes =
            Sheet { stem: "tower_changes", title: "Changes in the Tower", label_columns: &["change", "cause"] };
        let breaks = Sheet { stem: "breaks", title: "Units that Broke", label_columns: &["side"] };
        let clauses = Sheet { stem: "clauses", title: "The Tower's clauses in play", label_columns: &["clause"] };
        let by_cause = |result_schema: &mut ResultSchema, change: &str| {
            Vacancy::ALL.map(|cause| {
                result_schema.declare(Measure::amount(
                    &format!("{change}_{}", cause.name()),
                    changes,
                    &[change, cause.name()],
                ))
            })
        };
        Self {
            points: BySide::from_fn(|side| {
                result_schema.declare(Measure::amount(&format!("{side}_points"), points, &[side.name()]))
            }),
            margin: result_schema.declare(Measure::amount("margin", points, &["attacker_margin"])),
            first_turn: result_schema.declare(
                Measure::category("first_turn", "first_turns", "Who had the first turn", &HOLDERS[..2])
                    .told_as("the VALUE has the first turn"),
            ),
            holder: result_schema.declare(Measure::category(
                "holder",
                "tower_holders",
                "Who holds the Tower at the end",
                HOLDERS,
            )),
            first_occupier: result_schema.declare(Measure::category(
                "first_occupier",
                "first_occupiers",
                "Who occupied the Tower first",
                HOLDERS,
            )),
            occupied_turn: result_schema.declare(
                Measure::turn("occupied_turn", "occupied_turns", "Turn the Tower was first occupied")
                    .told_as("the Tower is occupied"),
            ),
            changed_hands: by_cause(result_schema, "changed_hands"),
            vacated: by_cause(result_schema, "vacated"),
            break_turn: BySide::from_fn(|side| {
                result_schema.declare(
                    Measure::turn_of_side(side, "break_turn", "break_turns", "Turn a unit first Broke")
                        .told_as(format!("one of the {side}'s units Breaks")),
                )
            }),
            breaks: BySide::from_fn(|side| {
                result_schema.declare(Measure::amount(&format!("{side}_breaks"), breaks, &[side.name()]))
            }),
            clauses: Clause::ALL.map(|clause| {
                result_schema.declare(Measure::amount(&format!("clause_{}", clause.name()), clauses, &[clause.name()]))
            }),
        }
    }

    fn record(&self, outcome: &Outcome, record: &mut Record) {
        let or_nobody = |side: Option<Side>| side.map_or(2, |side| side as i32);
        let points = BySide::from_fn(|side| outcome.points[side].total() as i32);
        record.set(self.margin, points[Side::Attacker] - points[Side::Defender]);
        record.set(self.first_turn, outcome.first_turn as i32);
        record.set(self.holder, or_nobody(outcome.holder));
        record.set(self.first_occupier, or_nobody(outcome.first_occupied.map(|(_, side)| side)));
        if let Some((round, _)) = outcome.first_occupied {
            record.set(self.occupied_turn, round);
        }
        for side in Side::BOTH {
            record.set(self.points[side], points[side]);
            record.set(self.breaks[side], outcome.breaks[side]);
            if let Some(round) = outcome.first_break[side] {
                record.set(self.break_turn[side], round);
            }
        }
        let measures = self.changed_hands.iter().chain(&self.vacated).chain(&self.clauses);
        for (&measure, &count) in
            measures.zip(outcome.changed_hands.iter().chain(&outcome.vacated).chain(&outcome.clauses))
        {
            record.set(measure, count);
        }
    }
}
