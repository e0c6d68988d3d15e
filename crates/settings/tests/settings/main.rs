//! The knob tree as its users meet it, on a small made-up game.

mod game;

mod faults;
mod in_force;
mod layers;
mod leniency;
mod limits;
mod properties;
mod tables;
mod writing;
