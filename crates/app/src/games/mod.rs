//! The games, each joined to the lab by an adapter in this folder. A scenario's `game` key chooses one by name.

mod mordheim;
mod mordheim_parts;
mod old_world;
mod old_world_measures;

use watchsim_lab::Game;

pub use self::mordheim::Mordheim;

/// Goes up whenever any game could come out differently, or the same command would play or count other games.
/// Manifests, shards and checkpoints store it, so that the games of two engines are never mixed.
pub const ENGINE_REVISION: u32 = 4;

pub static GAMES: &[&dyn Game] = &[&Mordheim { added_rules: &[] }, &old_world::OldWorld];
