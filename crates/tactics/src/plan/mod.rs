//! Plans that a designer writes: who goes where, and when.

pub(crate) mod decoy;
mod progress;
mod read;
mod routes;
mod words;
pub(crate) mod write;

use watchsim_settings::{Place, choice};
use watchsim_tabletop::Vec2;

pub(crate) use self::progress::{NEAR, Progress, needed};
pub use self::routes::Route;
use crate::Tactics;

/// The end of a new tactics file: a plan that is explained, and commented out.
pub const EXAMPLE_PLAN: &str = include_str!("example.toml");

choice! {
    /// What a group does in one step.
    pub enum Action {
        /// Goes to `at`, keeps out of sight, and neither shoots nor charges.
        Hide = "hide",
        /// Goes to `at` and stays within 3" of it. Shoots, and charges those who come that near, unless that would give
        /// the side away.
        Hold = "hold",
        /// Keeps between the enemy and `at`.
        Guard = "guard",
        /// Follows `via` at full speed, then makes for the side's objective, and fights only what blocks it.
        Run = "run",
        /// Follows `via`, then fights.
        Attack = "attack",
    }

    /// Whom a group takes first.
    pub enum Pick {
        Fastest = "fastest",
        Toughest = "toughest",
        Shooters = "shooters",
        Fighters = "fighters",
        Cheapest = "cheapest",
    }
}

impl Action {
    /// Whether it is done at one place, and not along a route.
    pub(crate) fn stands(self) -> bool {
        matches!(self, Self::Hide | Self::Hold | Self::Guard)
    }
}

/// How many models a group has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Size {
    Count(usize),
    Share(f32),
    /// As many as the side's objective asks for.
    Needed,
    Rest,
}

/// A step ends at the first of these that holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Until {
    pub alarm: bool,
    pub turn: Option<u8>,
    /// No standing enemy is so near to the next step's first point.
    pub clear: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Action,
    /// `at`, or those of `via`.
    pub points: Vec<Vec2>,
    pub until: Option<Until>,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    pub size: Size,
    pub pick: Option<Pick>,
    pub deploy: Option<Vec2>,
    pub steps: Vec<Step>,
    pub place: Place,
}

impl Step {
    pub(crate) fn new(action: Action, points: Vec<Vec2>) -> Self {
        Self { action, points, until: None, place: Place::Nowhere }
    }
}

impl Group {
    pub(crate) fn new(size: Size, pick: Option<Pick>, steps: Vec<Step>) -> Self {
        Self { name: String::new(), size, pick, deploy: None, steps, place: Place::Nowhere }
    }
}

/// With no groups, it leaves everything to the general player.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// Empty unless it is one of a mix.
    pub name: String,
    pub weight: f32,
    /// The side's, with any changes of the plan's own.
    pub tactics: Tactics,
    /// The knobs of those that a file would have to set, and their values as it would.
    pub knobs: Vec<(String, String)>,
    pub lure_to: Option<Vec2>,
    pub groups: Vec<Group>,
}

/// The plans that a side draws one from for each game. There is at least one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mix(pub Vec<Plan>);

impl Mix {
    /// `lot` is from 0 to 1.
    pub(crate) fn draw(&self, lot: f32) -> &Plan {
        let mut left = lot * self.0.iter().map(|plan| plan.weight).sum::<f32>();
        let mut drawn = self.0.iter().filter(|plan| plan.weight > 0.0);
        let last = drawn.clone().next_back().unwrap_or(&self.0[0]);
        drawn
            .find(|plan| {
                left -= plan.weight;
                left < 0.0
            })
            .unwrap_or(last)
    }
}
