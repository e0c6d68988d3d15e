//! The bundled scenarios, warbands, gear, house rules and tactics.
//!
//! Internal to watchsim: its API may change in any release.
