//! Tests of the crate as the referee and the command line use it.

mod bundled;
mod stage;
