//! How a game ended, and the measures taken of it.

use serde::Serialize;
use watchsim_settings::choice;
use watchsim_tabletop::{ByModel, BySide, ModelSet, Side};

use crate::{Cause, Experience, Score};

/// Each side's third turn is turn 3. Set-up is turn 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Turn(pub u8);

choice! {
    /// What ended a game.
    pub enum Ending {
        Rout = "rout",
        VoluntaryRout = "voluntary_rout",
        Escape = "escape",
        WipedOut = "wiped_out",
        TurnLimit = "turn_limit",
        Captured = "captured",
        Held = "held",
        Breakthrough = "breakthrough",
        LeaderLost = "leader_lost",
        Chest = "chest",
        Occupation = "occupation",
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
    pub spotted: Option<(Turn, Cause)>,
    pub beacon_lit: Option<Turn>,
    /// How often a lighter had to start again.
    pub beacon_interruptions: u32,
    /// Those put out of action, and those who fled the table.
    pub out_of_action: ModelSet,
    pub fled: ModelSet,
    /// Those of the first who did not live through it.
    pub dead: ModelSet,
    pub escaped: ModelSet,
    pub score: Score,
    pub kills: ByModel<u8>,
    pub experience: BySide<Experience>,
    /// Gold crowns, for a side that was paid.
    pub reward: BySide<Option<u32>>,
    pub model_turns: u32,
    /// Orders that the referee refused. A bundled player gives none.
    pub illegal_orders: u32,
}
