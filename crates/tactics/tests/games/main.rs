//! The bundled players, in whole and staged games.

mod casting;
mod foresight;
mod knobs;
mod moves;
mod objectives;
mod plans;
mod players;
mod properties;
mod smoothness;
mod spellbound;
mod strength;
