//! The rules and the Tower's clauses on staged tables, and whole games with the bundled players.

mod armies;
mod charts;
mod clauses;
mod games;
mod players;
mod rules;
mod stage;
