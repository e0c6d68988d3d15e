//! Whole and staged games, through the referee.

mod bundle;
mod casting;
mod charging;
mod foresight;
mod heights;
mod knobs;
mod morale;
mod moving;
mod objectives;
mod orders;
mod properties;
mod river_watch;
mod rulebook;
mod shooting;
mod special_rules;
mod spellbound;
mod spells;
mod stage;
mod swimming;
mod umpire;
mod watchtower;
