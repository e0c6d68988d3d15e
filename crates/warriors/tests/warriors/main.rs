//! Tests of the crate as the referee and the command line use it.

mod abilities;
mod bundled;
mod combat;
mod coverage;
mod duels;
mod files;
mod gear;
mod luck;
mod names_page;
mod odds;
mod repeats;
mod stage;
mod units;
