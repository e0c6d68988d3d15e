//! The points of a game at which special rules act.

use watchsim_tabletop::{Level, ModelId, ModelSet, Position, Side};
use watchsim_warriors::Harm;

use crate::MoveKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Recovery,
    Movement,
    Shooting,
    Combat,
}

/// Rules act on a moment in the order of their list.
#[derive(Clone, Copy, Debug)]
pub enum Moment<'a> {
    // Set-up.
    /// The terrain is known. The players have not yet seen it.
    TableLaid,
    BeforeDeployment,
    /// Both sides are set up, and it is known who has the first turn.
    GameStart,

    /// Before the first turn of each round.
    RoundStart,
    /// After the second, unless the game is over.
    RoundEnd,
    /// The game is about to end because a side has nobody left on the table.
    WipeOut,
    /// The game is about to be stopped.
    TurnLimit,

    // The active side's turn, in order.
    TurnStart,
    /// The side has passed any Rout test.
    RoutTested,
    /// The last chance to act before spells are kept up and models recover.
    BeforeRecovery,
    /// The Movement phase starts once the player has made its plan.
    PhaseStart(Phase),
    PhaseEnd(Phase),
    /// Not announced if the game is over.
    TurnEnd,

    // Around each model's turn to move.
    /// Its player is about to give its order. `waiting` are those who have yet to move, itself included.
    BeforeOrder {
        model: ModelId,
        waiting: ModelSet,
    },
    /// In place of an order, for a model that is [`Status::MovedByRule`](super::Status::MovedByRule).
    MoveByRule {
        model: ModelId,
    },
    /// It has moved, or stayed where it was.
    AfterOrder {
        model: ModelId,
    },
    /// The same, after the victory check that follows. `path` is what was ordered.
    BeforeNextOrder {
        model: ModelId,
        path: &'a [Position],
    },

    // At any time.
    /// Between phases and after each order, for the active side and then the other: has `Side` won?
    VictoryCheck(Side),
    /// A change of place, whatever caused it.
    Moved {
        model: ModelId,
        kind: MoveKind,
        path: &'a [Position],
    },
    /// Models have come on from off the table.
    Arrived(ModelSet),
    /// A model has left by an exit.
    Left(ModelId),
    /// A model that is [`Status::YetToLook`](super::Status::YetToLook) is about to pick a target.
    Looks(ModelId),
    /// A model is about to reach or engage an enemy.
    Charges(ModelId),
    Shoots(ModelId),
    /// A model is about to be shot at.
    ShotAt(ModelId),
    Casts(ModelId),
    Taunts(ModelId),
    /// A spell has been cast, and is about to act on `touched`.
    SpellTouches {
        caster: ModelId,
        touched: ModelSet,
    },
    Hit {
        model: ModelId,
        by: Option<ModelId>,
        harm: Harm,
    },
    /// A model cannot go on with what it was doing: it is falling, stupid or enthralled.
    Incapacitated(ModelId),
    /// A model has been knocked down, stunned or put out of action, on `level`. It may since have fallen.
    Felled {
        model: ModelId,
        by: Option<ModelId>,
        level: Level,
    },

    /// The game has its result, and the fallen have rolled to survive.
    Aftermath,
}
