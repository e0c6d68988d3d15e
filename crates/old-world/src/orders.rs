//! What a player may decide, and the reasons for which the referee refuses an order.

use arrayvec::ArrayVec;
use serde::Serialize;
use watchsim_tabletop::{Stream, Vec2};

use crate::battle::Battle;
use crate::block::Face;
use crate::unit::{MAX_UNITS, UnitId, UnitRef, UnitSet};

/// A decision, with a few words on why for the replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Order<T> {
    pub what: T,
    pub why: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manoeuvre {
    /// A formed unit wheels to `heading`, goes `inches` straight on, and may wheel again.
    Advance {
        heading: Vec2,
        inches: f32,
        then_face: Option<Vec2>,
    },
    /// A formed unit steps sideways or backwards, at half speed.
    Sidle {
        towards: Face,
        inches: f32,
    },
    /// A formed unit spends its move turning about its centre.
    Reform {
        facing: Vec2,
    },
    /// Skirmishers, flyers and war machines move in a straight line, in any direction.
    Roam {
        by: Vec2,
    },
    EnterTower,
    LeaveTower {
        wall: Face,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub manoeuvre: Manoeuvre,
    pub march: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reaction {
    Hold,
    StandAndShoot(UnitId),
    CounterCharge(UnitId),
    Flee,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shot {
    Volley,
    /// The gunner picks a point `aim` inches from the gun, on the line to the target's centre.
    Cannonball {
        aim: f32,
    },
    Grapeshot,
    Bombard,
}

/// A unit's choices for a round of combat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stance {
    /// Whether each part takes up its hand weapon rather than its other weapon.
    pub hand_weapon: [bool; 2],
    /// Whether models that touch an enemy character strike at him.
    pub hunts_characters: bool,
}

/// Why an order was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Illegal {
    #[error("the unit cannot do that now")]
    Unable,
    #[error("that is not a target")]
    NotATarget,
    #[error("it is out of range")]
    OutOfRange,
    #[error("the target is out of sight")]
    Unseen,
    #[error("something is in the way")]
    Blocked,
    #[error("the shot could hit friends")]
    EndangersFriends,
    #[error("the Tower's rules forbid it")]
    BarredByTower,
}

/// One side's commander. It sees the battle, which holds no dice, and the referee checks all that it says.
pub(crate) trait Player {
    /// Where the middle of the unit's front edge goes. `dice` is a stream of the player's own, used by no rule.
    fn deploy(&self, battle: &Battle, unit: UnitRef, dice: &mut Stream) -> Vec2;

    fn charge(&self, battle: &Battle, unit: UnitRef) -> Option<Order<UnitId>>;

    fn react(&self, battle: &Battle, unit: UnitRef, chargers: UnitSet) -> Order<Reaction>;

    /// The order in which the active side's units make their Remaining Moves.
    fn order_of_march(&self, battle: &Battle) -> ArrayVec<UnitId, MAX_UNITS>;

    fn manoeuvre(&self, battle: &Battle, unit: UnitRef, may_march: bool) -> Option<Order<Move>>;

    fn shoot(&self, battle: &Battle, unit: UnitRef) -> Option<Order<(UnitId, Shot)>>;

    fn stance(&self, battle: &Battle, unit: UnitRef) -> Stance;

    /// Whether a Stubborn unit that lost by `margin` declines its first Break test.
    fn is_stubborn(&self, battle: &Battle, unit: UnitRef, margin: u16, outnumbered: bool) -> bool;

    /// Whether a winner wants to go after `loser`, or to overrun if it has slain all its foes.
    fn gives_chase(&self, battle: &Battle, unit: UnitRef, loser: Option<UnitRef>) -> bool;

    /// Whether a unit that has just stormed the Tower occupies it, where the reading allows that.
    fn moves_in(&self, battle: &Battle) -> bool;

    /// Which way a unit turns when it may reform for free.
    fn reform(&self, battle: &Battle, unit: UnitRef) -> Vec2;
}
