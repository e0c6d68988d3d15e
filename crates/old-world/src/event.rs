//! What a replay is made of. In its fields a `model` is a whole unit.

use serde::Serialize;
use watchsim_tabletop::{Side, Vec2};

use crate::artillery::Misfire;
use crate::fight::{Nerve, Score};
use crate::orders::Illegal;
use crate::outcome::Vacancy;
use crate::troops::{Part, Profile};
use crate::unit::{UnitId, UnitRef};
use crate::victory::{Ending, Points};

/// `[x, y, z]`, to a hundredth of an inch.
pub(crate) type Point = [f64; 3];

pub(crate) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}

pub(crate) fn point(at: Vec2) -> Point {
    [rounded(at.x), rounded(at.y), 0.0]
}

/// The block that a unit covers, centred on `at`, and how many models are in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pose {
    pub at: Point,
    pub facing: [f64; 2],
    pub width: f64,
    pub depth: f64,
    pub size: u8,
}

impl Pose {
    pub(crate) fn of(unit: UnitRef) -> Self {
        let block = unit.block;
        Self {
            at: point(block.centre),
            facing: block.facing.to_array().map(|part| rounded(10.0 * part) * 1000.0).map(|part| part.round() / 1e4),
            width: rounded(2.0 * block.half.x),
            depth: rounded(2.0 * block.half.y),
            size: unit.models(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gait {
    Walk,
    March,
    Vanguard,
    Reform,
    Charge,
    FailedCharge,
    CounterCharge,
    Flee,
    FallBack,
    GiveGround,
    FollowUp,
    Pursue,
    Overrun,
    LeaveTower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    March,
    Rally,
    Panic,
    Restraint,
}

/// How a unit came to be removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Shot,
    Slain,
    RunDown,
    /// A garrison or a war machine that Broke.
    Broken,
    LeftTheTable,
    Misfire,
}

/// What turned a Break test's result into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Steadied {
    Shieldwall,
    DuckAndCover,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Muster<'s> {
    pub id: UnitId,
    pub side: Side,
    pub name: &'s str,
    pub hero: bool,
    pub animal: bool,
    pub profile: Profile,
    pub gear: &'s [String],
    /// The character who leads it.
    pub leader: Option<&'s str>,
    pub size: u8,
    pub points: u16,
    pub width: f64,
    pub depth: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TableSize {
    pub width: f64,
    pub depth: f64,
}

/// A piece of terrain, centred on `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Piece {
    pub name: &'static str,
    pub kind: &'static str,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub depth: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Event<'s> {
    Start { attacker: &'s str, defender: &'s str, table: TableSize, terrain: [Piece; 1], models: Vec<Muster<'s>> },
    Deploy { model: UnitId, #[serde(flatten)] pose: Pose },
    Turn,
    Move { model: UnitId, kind: Gait, path: [Point; 2], #[serde(flatten)] pose: Pose, reason: Option<&'static str> },
    Refused { model: UnitId, cause: Illegal },
    LeadershipTest { model: UnitId, test: Test, leadership: u8, roll: u8, passed: bool },
    DeclareCharge { model: UnitId, target: UnitId, distance: f64, reason: &'static str },
    React { model: UnitId, reaction: &'static str, reason: &'static str },
    ChargeRoll { model: UnitId, target: UnitId, roll: u8, range: f64, reached: bool },
    Volley { model: UnitId, target: UnitId, weapon: &'s str, shots: u8, needed: u8, hits: u8, reason: &'static str },
    Cannonball { model: UnitId, target: UnitId, path: [Point; 2], struck_tower: bool, reason: &'static str },
    Grapeshot { model: UnitId, target: UnitId, hits: u8, reason: &'static str },
    Bombard {
        model: UnitId, target: UnitId, at: Point, radius: f64, scatter: u8, struck_tower: bool, reason: &'static str,
    },
    Misfire { model: UnitId, result: Misfire },
    Attacks {
        model: UnitId, part: Part, target: UnitId, target_part: Part, weapon: &'s str, initiative: u8, attacks: u8,
        needed: u8, hits: u8, wounds: u16,
    },
    Casualties { model: UnitId, hits: u16, wounds: u16, #[serde(flatten)] pose: Pose },
    CharacterSlain { model: UnitId },
    CombatResult { attacker: Score, defender: Score },
    /// `roll` is null for a Stubborn unit that declined the test.
    BreakTest {
        model: UnitId, leadership: u8, margin: u16, roll: Option<u8>, outnumbered: bool, result: Nerve,
        steadied_by: Option<Steadied>,
    },
    /// A unit that must Give Ground is blocked, and the combat goes on.
    HemmedIn { model: UnitId },
    /// A garrison that would flee stays where it is. It is `fleeing` unless it only had to Fall Back.
    DuckAndCover { model: UnitId, fleeing: bool },
    EnterTower { model: UnitId, #[serde(flatten)] pose: Pose },
    TowerVacated { model: UnitId, cause: Vacancy },
    OutOfAction { model: UnitId, cause: Fate },
    End { winner: &'static str, ending: Ending, attacker: Points, defender: Points },
}

/// An event and when it happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry<'s> {
    /// The round; 0 for set-up.
    pub turn: u8,
    /// Whose turn it is.
    pub side: Side,
    #[serde(flatten)]
    pub event: Event<'s>,
}
