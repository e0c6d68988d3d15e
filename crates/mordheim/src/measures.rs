//! What is counted of each game: the columns of `games.csv`, and how each is read from an outcome.

use watchsim_tabletop::{Measure, Sheet, Side};

use crate::casualties::Casualties;
use crate::special::for_each_rule;
use crate::{Ending, Outcome, Scenario, SpecialRule, Turn, released};

const CASUALTIES: Sheet = Sheet { stem: "casualties", title: "Casualties", label_columns: &["side", "kind"] };

/// The table for how each side stood with a rule's objective.
pub(crate) const OBJECTIVES: Sheet =
    Sheet { stem: "objectives", title: "Objectives at the end", label_columns: &["side", "kind"] };

type Reader = Box<dyn Fn(&Outcome) -> Option<i32> + Send + Sync>;

/// A reader gives `None` for a game in which the thing never happened, or to which it does not apply.
pub struct Measures(Vec<(Measure, Reader)>);

impl Measures {
    /// Those of the core rules and of the scenario's special rules, in the order of their columns.
    pub fn of(scenario: &Scenario) -> Self {
        let mut measures = Self(Vec::new());
        measures.turn_by_side("rout_turn", "rout_turns", "Turn of the rout", |game, side| {
            let routed = matches!(game.ending, Ending::ROUT | Ending::VOLUNTARY_ROUT) && game.winner == Some(!side);
            routed.then_some(game.turns)
        });
        for side in Side::BOTH {
            measures.count(CASUALTIES, side, "out_of_action", move |game| game.out_of_action.of(side).len() as u32);
            measures.count(CASUALTIES, side, "fled", move |game| game.fled.of(side).len() as u32);
            measures.count(CASUALTIES, side, "dead", move |game| game.dead.of(side).len() as u32);
        }
        Casualties::measures(&mut measures);
        for_each_rule!(scenario.rules, rule => rule.measures(scenario, &mut measures));
        let order = released::column_order();
        measures.0.sort_by_key(|(measure, _)| order(&measure.name));
        measures.0.iter_mut().for_each(|(measure, _)| measure.goes_last = order(&measure.name) == usize::MAX);
        measures
    }

    pub fn declared(&self) -> impl Iterator<Item = &Measure> {
        self.0.iter().map(|(measure, _)| measure)
    }

    /// A value for each of [`Self::declared`].
    pub fn read(&self, game: &Outcome) -> impl Iterator<Item = Option<i32>> {
        self.0.iter().map(|(_, read)| read(game))
    }

    /// Adds any measure.
    pub fn add(&mut self, measure: Measure, read: impl Fn(&Outcome) -> Option<u32> + Send + Sync + 'static) {
        self.0.push((measure, Box::new(move |game| read(game).map(|value| value.try_into().unwrap_or(i32::MAX)))));
    }

    /// Adds the turn of an event that can befall either side.
    pub(crate) fn turn_by_side(
        &mut self,
        name: &str,
        stem: &'static str,
        title: &'static str,
        read: impl Fn(&Outcome, Side) -> Option<Turn> + Copy + Send + Sync + 'static,
    ) {
        for side in Side::BOTH {
            self.add(Measure::turn_of_side(side, name, stem, title), move |game| Some(read(game, side)?.0.into()));
        }
    }

    /// Adds `SIDE_KIND` to a table whose labels are a side and a kind.
    pub fn count(
        &mut self,
        sheet: Sheet,
        side: Side,
        kind: &str,
        read: impl Fn(&Outcome) -> u32 + Send + Sync + 'static,
    ) {
        self.add(Measure::amount(&format!("{side}_{kind}"), sheet, &[side.name(), kind]), move |game| Some(read(game)));
    }
}
