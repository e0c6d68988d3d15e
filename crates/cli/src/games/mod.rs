//! The games, each joined to the lab by an adapter in this folder. A scenario's `game` key chooses one by name.

mod mordheim;
mod old_world;

use watchsim_lab::Game;

pub static GAMES: &[&dyn Game] = &[&mordheim::Mordheim, &old_world::OldWorld];
