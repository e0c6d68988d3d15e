//! What one battle came to.

use serde::Serialize;
use watchsim_tabletop::{BySide, Luck, Side};

use crate::casualties::Casualties;
use crate::tower::Clause;
use crate::unit::MAX_UNITS;
use crate::victory::{Ending, Points};

/// Why the Tower fell empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Vacancy {
    /// The garrison was slain, broken, run down or driven out in combat.
    Stormed,
    /// It was shot to the last model, or panicked out.
    Shot,
    /// It chose to leave.
    Left,
}

impl Vacancy {
    pub const ALL: [Self; 3] = [Self::Stormed, Self::Shot, Self::Left];

    /// The word used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stormed => "stormed",
            Self::Shot => "shot",
            Self::Left => "left",
        }
    }
}

/// What one unit did in a battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Service {
    /// Enemy models that it slew, ran down or broke with nowhere to run. A war machine is one model.
    pub kills: u16,
    /// Whether any of it is on the table at the end.
    pub survived: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub winner: Option<Side>,
    pub ending: Ending,
    pub points: BySide<Points>,
    pub first_turn: Side,
    /// Who holds the Tower at the end.
    pub holder: Option<Side>,
    /// The round in which the Tower was first occupied, and by whom.
    pub first_occupied: Option<(u8, Side)>,
    /// How often it fell empty, by [`Vacancy`].
    pub vacated: [u16; 3],
    /// How often it passed from one side to the other, by the [`Vacancy`] that let the newcomer in.
    pub changed_hands: [u16; 3],
    /// The round in which each side first had a unit Break from combat.
    pub first_break: BySide<Option<u8>>,
    pub breaks: BySide<u16>,
    /// How often each [`Clause`] came into play.
    pub clauses: [u16; Clause::ALL.len()],
    /// Each side's units, in the order of its army list.
    pub units: BySide<[Service; MAX_UNITS]>,
    /// Models on the table, summed over their own side's turns.
    pub model_turns: u32,
    /// Orders that the referee refused. The bundled players give none.
    pub refused_orders: u16,
    pub casualties: Casualties,
    pub luck: Luck,
}

impl Outcome {
    pub(crate) fn undecided() -> Self {
        Self {
            winner: None,
            ending: Ending::DrawOnPoints,
            points: BySide::default(),
            first_turn: Side::Attacker,
            holder: None,
            first_occupied: None,
            vacated: [0; 3],
            changed_hands: [0; 3],
            first_break: BySide::default(),
            breaks: BySide::default(),
            clauses: [0; Clause::ALL.len()],
            units: BySide::default(),
            model_turns: 0,
            refused_orders: 0,
            casualties: Casualties::default(),
            luck: Luck::default(),
        }
    }
}
