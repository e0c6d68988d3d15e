//! Warhammer: The Old World, for a small battle over a Tower: its rules, its referee and its scripted players.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! The modules at the top are the rules, as pure functions of a battle. `referee` alone changes a battle or rolls
//! dice; `players` read it and give `orders`.

#![warn(unreachable_pub)]

mod army;
mod artillery;
mod battle;
mod block;
mod blow;
mod casualties;
mod charge;
mod event;
mod fight;
mod movement;
mod narrate;
mod orders;
mod outcome;
mod players;
mod referee;
mod scenario;
mod settings;
mod shooting;
mod sight;
#[cfg(test)]
mod tests;
mod tower;
mod troops;
mod unit;
mod victory;

pub use army::Army;
pub use casualties::Casualties;
pub use event::{Entry, Event};
pub use outcome::{Outcome, Service, Vacancy};
pub use referee::LUCK_SUMS;
pub use scenario::{NOT_SIMULATED, Scenario};
pub use settings::{TACTICS_SHELF, schema};
pub use tower::Clause;
pub use victory::Ending;
