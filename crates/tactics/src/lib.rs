//! Scripted Mordheim players.
//!
//! Internal to watchsim: its API may change in any release.
