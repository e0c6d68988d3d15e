//! The Mordheim referee.
//!
//! Internal to watchsim: its API may change in any release.
