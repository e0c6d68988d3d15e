//! The rules, in staged games and in whole games of simple players. Nothing here depends on the bundled players.

mod abilities;
mod blocks;
mod casting;
mod charging;
mod club;
mod foresight;
mod goldens;
mod heights;
mod mistakes;
mod morale;
mod moving;
mod objectives;
mod orders;
mod replays;
mod river_watch;
mod rulebook;
mod shooting;
mod spells;
mod swimming;
mod watchtower;
