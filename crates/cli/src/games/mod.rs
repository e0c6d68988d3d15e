//! The games, each joined to the lab by an adapter in this folder. A scenario's `game` key chooses one by name.

use watchsim_lab::Game;

pub static GAMES: &[&dyn Game] = &[];
