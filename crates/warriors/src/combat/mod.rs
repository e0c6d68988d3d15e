//! Shots, blows and wounds: every die of a fight, and nothing about where it happens.

mod arena;
mod attacks;
mod charts;
mod melee;
mod odds;
mod shooting;
mod stakes;
mod wound;

pub use arena::{Arena, CombatEvent, Critical, DiceFor, Fighter, SaveKind};
pub use charts::{Hit, Source, melee_needed, wound_needed};
pub use melee::{fight_combat, fight_phase, free_hit};
pub(crate) use odds::prospects;
pub use odds::{Odds, best_grip, chance_to_strike_first, hit_odds, melee_odds, shot_odds};
pub use shooting::{Aim, Shot, hit_chance, most_shots, open_fire, shoot, shot_needed};
pub use stakes::{AttackStep, plight};
pub use wound::{Harm, put_down, roll_injury, take_hit};
