//! The knob tree, its files and their diagnostics.
//!
//! Internal to watchsim: its API may change in any release.
