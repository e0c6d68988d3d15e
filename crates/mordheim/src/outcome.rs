//! How a game ended.

use serde::Serialize;
use watchsim_tabletop::{ByModel, Luck, ModelSet, Side};

use crate::SpecialRule;
use crate::casualties::Casualties;
use crate::special::States;

/// Each side's third turn is turn 3. Set-up is turn 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Turn(pub u8);

/// What ended a game. A special rule defines its own, and adds them to the [`Registry`](crate::Registry).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// As reports and events give it.
    pub name: &'static str,
    /// How a replay words a win, with `LOSER` for the other side.
    pub won: &'static str,
    pub drawn: &'static str,
}

impl Ending {
    pub const ROUT: Self = Self::new("rout", "the LOSER routs");
    pub const VOLUNTARY_ROUT: Self = Self::new("voluntary_rout", "the LOSER chooses to rout");
    pub const WIPED_OUT: Self =
        Self::new("wiped_out", "the LOSER has nobody left on the table").if_drawn("nobody is left on the table");
    pub const TURN_LIMIT: Self = Self::new("turn_limit", "the turn limit is reached");

    /// `wording` ends a replay's last sentence, and may name the `LOSER`.
    pub const fn new(name: &'static str, wording: &'static str) -> Self {
        Self { name, won: wording, drawn: wording }
    }

    #[must_use]
    pub(crate) const fn if_drawn(self, wording: &'static str) -> Self {
        Self { drawn: wording, ..self }
    }

    pub(crate) fn wording(self, winner: Option<Side>) -> String {
        winner.map_or(self.drawn.to_owned(), |winner| self.won.replace("LOSER", (!winner).name()))
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub winner: Option<Side>,
    pub ending: Ending,
    pub turns: Turn,
    /// Which of the scenario's pairings played, and on which of its layouts, counting from 0.
    pub pairing: usize,
    pub layout: usize,
    /// Those put out of action, and those who fled the table.
    pub out_of_action: ModelSet,
    pub fled: ModelSet,
    /// Those of the first who did not live through it.
    pub dead: ModelSet,
    /// Those who left by an exit.
    pub escaped: ModelSet,
    pub kills: ByModel<u8>,
    /// For each of the scenario's tables of guests or neutrals, those who came into the game.
    pub extras: Vec<ModelSet>,
    pub model_turns: u32,
    /// Orders that the referee refused. A bundled player gives none.
    pub illegal_orders: u32,
    pub luck: Luck,
    pub(crate) casualties: Casualties,
    pub(crate) states: States,
}

impl Outcome {
    /// The state of a special rule as the game ended; see [`Game::state`](crate::Game::state).
    pub fn state<R: SpecialRule>(&self) -> &R::State {
        self.states.get::<R>().expect("the rule is listed, or the scenario has it")
    }
}
