//! Batches, tallies, statistics and experiments for any game.
//!
//! Internal to watchsim: its API may change in any release.
