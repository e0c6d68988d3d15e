//! What is counted of each Old World battle: the columns of `games.csv`.

use watchsim_lab::{BySide, Measure, MeasureId, Record, ResultSchema, Sheet, Side, Symptom};
use watchsim_old_world::{Casualties, Clause, Outcome, Vacancy};

type Reader = Box<dyn Fn(&Outcome) -> Option<i32> + Send + Sync>;

const POINTS: Sheet = Sheet { stem: "victory_points", title: "Victory Points", label_columns: &["score"] };
const CHANGES: Sheet =
    Sheet { stem: "tower_changes", title: "Changes in the Tower", label_columns: &["change", "cause"] };
const BREAKS: Sheet = Sheet { stem: "breaks", title: "Units that Broke", label_columns: &["side"] };
const CLAUSES: Sheet = Sheet { stem: "clauses", title: "The Tower's clauses in play", label_columns: &["clause"] };
const HOLDERS: &[&str] = &["attacker", "defender", "nobody"];

pub(super) struct Measures(Vec<(MeasureId, Reader)>);

/// Measures in the order of their columns.
#[derive(Default)]
struct List(Vec<(Measure, Reader)>);

impl Measures {
    pub(super) fn declare(result_schema: &mut ResultSchema, has_tower: bool) -> Self {
        let (mut first, mut last) = (List::default(), List::default());
        first.points();
        first.tower(has_tower);
        first.breaks_and_clauses();
        last.casualties();
        last.0.iter_mut().for_each(|(measure, _)| measure.goes_last = true);
        let all = first.0.into_iter().chain(last.0);
        Self(all.map(|(measure, read)| (result_schema.declare(measure), read)).collect())
    }

    pub(super) fn record(&self, outcome: &Outcome, record: &mut Record) {
        for (measure, read) in &self.0 {
            read(outcome).into_iter().for_each(|value| record.set(*measure, value));
        }
    }
}

impl List {
    fn add<T: Into<i32>>(&mut self, measure: Measure, read: impl Fn(&Outcome) -> Option<T> + Send + Sync + 'static) {
        self.0.push((measure, Box::new(move |outcome| read(outcome).map(Into::into))));
    }

    fn points(&mut self) {
        let points = |it: &Outcome| BySide::from_fn(|side| it.points[side].total() as i32);
        for side in Side::BOTH {
            let measure = Measure::amount(&format!("{side}_points"), POINTS, &[side.name()]);
            self.add(measure, move |it| Some(points(it)[side]));
        }
        let margin = Measure::amount("margin", POINTS, &["attacker_margin"]);
        self.add(margin, move |it| Some(points(it)[Side::Attacker] - points(it)[Side::Defender]));
        let first = Measure::category("first_turn", "first_turns", "Who had the first turn", &HOLDERS[..2]);
        self.add(first.told_as("the VALUE has the first turn"), |it| Some(it.first_turn as i32));
    }

    fn tower(&mut self, has_tower: bool) {
        let or_nobody = |side: Option<Side>| Some(side.map_or(2, |side| side as i32));
        let holder = Measure::category("holder", "tower_holders", "Who holds the Tower at the end", HOLDERS);
        self.add(holder, move |it| or_nobody(it.holder));
        let first = Measure::category("first_occupier", "first_occupiers", "Who occupied the Tower first", HOLDERS);
        self.add(first, move |it| or_nobody(it.first_occupied.unzip().1));
        let mut turn = Measure::turn("occupied_turn", "occupied_turns", "Turn the Tower was first occupied")
            .told_as("the Tower is occupied");
        if has_tower {
            turn = turn.dead_if(
                Symptom::Never,
                "Nobody ever occupies the Tower, so its rules do nothing. Raise `tower.capacity`, give an army a \
                 small unit of infantry, or choose tactics that want it.",
            );
        }
        self.add(turn, |it| it.first_occupied.unzip().0);
        type Counts = fn(&Outcome) -> [u16; 3];
        let changes: [(&str, Counts); 2] = [("changed_hands", |it| it.changed_hands), ("vacated", |it| it.vacated)];
        for (change, counts) in changes {
            for cause in Vacancy::ALL {
                let measure = Measure::amount(&format!("{change}_{}", cause.name()), CHANGES, &[change, cause.name()]);
                self.add(measure, move |it| Some(counts(it)[cause as usize]));
            }
        }
    }

    fn breaks_and_clauses(&mut self) {
        for side in Side::BOTH {
            let turn = Measure::turn_of_side(side, "break_turn", "break_turns", "Turn a unit first Broke");
            self.add(turn.told_as(format!("one of the {side}'s units Breaks")), move |it| it.first_break[side]);
        }
        for side in Side::BOTH {
            self.add(Measure::amount(&format!("{side}_breaks"), BREAKS, &[side.name()]), move |it| {
                Some(it.breaks[side])
            });
        }
        for clause in Clause::ALL {
            let measure = Measure::amount(&format!("clause_{}", clause.name()), CLAUSES, &[clause.name()]);
            self.add(measure, move |it| Some(it.clauses[clause as usize]));
        }
    }

    fn casualties(&mut self) {
        self.add(Measure::first_blood_turn(), |it| it.casualties.first_blood.unzip().0);
        self.add(Measure::first_casualty(), |it| Some(it.casualties.first_blood?.1 as i32));
        self.add(Measure::first_melee_turn(), |it| it.casualties.first_melee);
        for side in Side::BOTH {
            self.add(Measure::leader_falls_turn(side), move |it| it.casualties.generals[side]);
        }
        for side in Side::BOTH {
            for (index, cause) in Casualties::CAUSES.into_iter().enumerate() {
                self.add(Measure::out_by(side, cause), move |it| Some(it.casualties.by_cause[side][index]));
            }
        }
        for (index, (name, place)) in Casualties::PLACES.into_iter().enumerate() {
            let measure = Measure::amount(name, Sheet::CASUALTY_PLACES, &[place]);
            self.add(measure, move |it| Some(it.casualties.by_place[index]));
        }
    }
}
