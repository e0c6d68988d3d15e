//! What one model is to do this turn, whether a written plan or a goal asks it.

use arrayvec::ArrayVec;
use watchsim_mordheim::{Place, Reason};
use watchsim_tabletop::{Position, Vec2};

use crate::goals::Interception;

/// The next corners of a way. Later ones do not change this turn's move.
pub(crate) type Legs = ArrayVec<Leg, 3>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub to: Position,
    /// Straight through any water, and not by the cheapest way.
    pub swims: bool,
}

/// What a written plan allows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Conduct {
    /// Whatever scores best.
    #[default]
    Free,
    /// Keeps out of sight, and neither shoots nor charges.
    Hide,
    /// Charges only those who come near to the point, and does not give the side away.
    Hold(Vec2),
    /// Charges those who come near to him, or within twice that of the point, and does not give the side away.
    Guard(Vec2),
    /// Goes at full speed, and fights only what blocks him.
    Run,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Task {
    /// With none, he goes for the enemy.
    pub legs: Legs,
    /// What they lead into.
    pub place: Option<Place>,
    /// The worth of each inch along them.
    pub pull: f32,
    /// So near to their end, he is as good as there.
    pub leeway: f32,
    /// The worth of ending the move in the place.
    pub prize: f32,
    /// The worth of not moving at all.
    pub stillness: f32,
    /// From 0 to 1: how far it frees him from keeping with the others.
    pub independence: f32,
    /// The runner whom he must be able to stop.
    pub mark: Option<Interception>,
    pub conduct: Conduct,
    /// Added to the side's eagerness.
    pub zeal: f32,
    /// Whether he moves before the others.
    pub is_first: bool,
    pub reason: Reason,
}

impl Task {
    pub(crate) fn to(place: Position, pull: f32, reason: Reason) -> Self {
        Self { legs: [Leg { to: place, swims: false }].into_iter().collect(), pull, reason, ..Self::default() }
    }
}
