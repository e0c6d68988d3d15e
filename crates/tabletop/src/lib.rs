//! Dice, inches, terrain, sight and routes.
//!
//! Internal to watchsim: its API may change in any release.

mod dice;
mod inches;
mod loaded;
mod model;
mod side;

pub use dice::{D6, Dice, Roll, Stream, StreamId, Target};
pub use glam::Vec2;
pub use inches::Inches;
pub use loaded::{EveryRoll, Loaded, exact_chance, exact_mean};
pub use model::{ByModel, MAX_MODELS, Members, ModelId, ModelSet};
pub use side::{BySide, Side};
