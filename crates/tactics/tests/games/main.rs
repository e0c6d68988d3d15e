//! Whole and staged games, through the referee.

mod moving;
#[allow(dead_code, unused_imports)]
mod stage;
