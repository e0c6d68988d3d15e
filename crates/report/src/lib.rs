//! Results as text, CSV, JSON and HTML.
//!
//! Internal to watchsim: its API may change in any release.
