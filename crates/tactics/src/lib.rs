//! Mordheim's players. They see a game and give orders; the referee does the rest.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! They know no special rule, only the goals that the rules publish. Each turn the standard player reads the table
//! (`situation`), gives each model a task from a written `plan` or from the `goals`, and picks its `moves` by one
//! scoring of positions, whose `weights` are fitted by self-play.

#![warn(unreachable_pub)]

mod abilities;
mod casting;
mod charges;
mod curves;
mod deployment;
mod enemies;
mod expert;
mod forces;
mod goals;
mod handlers;
mod invent;
mod knobs;
mod lineup;
mod lure;
mod melee;
mod moves;
mod naive;
mod odds;
mod plan;
mod reserves;
mod shelter;
mod shots;
mod situation;
mod standard;
mod strategy;
mod task;
mod view;
mod weights;

pub use invent::Inventor;
pub use knobs::{NamedPlan, Skill, Tactics};
pub use lineup::Lineup;
pub use plan::{EXAMPLE_PLAN, Route};
pub use weights::{Weight, Weights};
