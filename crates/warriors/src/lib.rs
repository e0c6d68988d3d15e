//! Mordheim off the table, from warband files to blows and wounds.
//!
//! Internal to watchsim: its API may change in any release.
