//! What a contest declares before play: who meets whom, how games end, and what is measured.

use serde_json::{Map, Value};
use watchsim_tabletop::{BySide, Measure, Side};

use crate::question::Question;

/// Everything the lab needs to know to tally and report a contest's games.
///
/// Declare a measure only when the scenario has the rule that it measures.
#[derive(Clone, Debug, Default)]
pub struct ResultSchema {
    /// One when roles are fixed; two when the scenario assigns them game by game.
    pub pairings: Vec<Pairing>,
    pub endings: Vec<Ending>,
    /// The size of the pool from which each game draws its layout.
    pub layouts: u32,
    /// The name of each side's tactics.
    pub tactics: BySide<String>,
    /// Whole sentences for the designer, such as a warning that the roles contradict the scenario's rule.
    pub notes: Vec<String>,
    /// Each item, skill or rule in the inputs that has no effect on play.
    pub not_simulated: Vec<String>,
    /// What the settings only name, such as rosters, for the manifest.  By the key that names it.
    pub contents: Map<String, Value>,
    /// What each of the sums in [`Record::luck`](crate::Record::luck) is of. With none, estimates are raw shares.
    pub luck: Vec<&'static str>,
    /// Filled by [`Self::declare`].
    pub measures: Vec<Measure>,
    /// Filled by the lab.
    pub questions: Vec<Question>,
}

/// One assignment of roles.
#[derive(Clone, Debug, Default)]
pub struct Pairing {
    /// The name of the force on each side.
    pub forces: BySide<String>,
    /// The rows of `warriors.csv`, in the order of [`Record::set_warrior`](crate::Record::set_warrior). May be empty.
    pub warriors: Vec<Warrior>,
}

/// A model or unit whose kills and survival are reported.
#[derive(Clone, Debug)]
pub struct Warrior {
    pub side: Side,
    pub name: String,
}

/// A way in which a game can end.
#[derive(Clone, Debug)]
pub struct Ending {
    pub name: String,
    /// The simulator stopped a game that the scenario's own rules would have let go on.
    pub cut_off: bool,
    /// It is a way to win that the scenario adds to the game's own.
    pub is_objective: bool,
    /// Clauses that say how it ends a game. The first may name the `LOSER`.
    pub won: String,
    pub drawn: String,
}

impl Ending {
    /// An ending that the scenario provides for, a planned last round included.
    pub fn by_rule(name: &str) -> Self {
        let words = name.replace('_', " ");
        Self { name: name.to_owned(), cut_off: false, is_objective: false, won: words.clone(), drawn: words }
    }

    /// The turn limit that keeps a game from running for ever.
    pub fn cut_off(name: &str) -> Self {
        Self { cut_off: true, ..Self::by_rule(name) }
    }

    pub(crate) fn wording(&self, winner: Option<Side>) -> String {
        match winner {
            Some(winner) => format!("The {winner} wins: {}", self.won.replace("LOSER", (!winner).name())),
            None => format!("A draw: {}", self.drawn),
        }
    }
}

/// A measure's place in a [`Record`](crate::Record).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeasureId(pub(crate) usize);

impl ResultSchema {
    pub fn declare(&mut self, measure: Measure) -> MeasureId {
        assert!(self.measures.iter().all(|other| other.name != measure.name), "`{}` is declared twice", measure.name);
        self.measures.push(measure);
        MeasureId(self.measures.len() - 1)
    }
}
