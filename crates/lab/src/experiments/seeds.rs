//! The purposes of the fresh seeds, which must all differ.

pub(super) const TUNE_DICE: u64 = 1;
pub(super) const TUNE_LAYOUTS: u64 = 2;
pub(super) const EXPLOIT_RACE: u64 = 3;
pub(super) const EXPLOIT_CONFIRMATION: u64 = 4;
/// By side.
pub(super) const REPLY_SEARCH: [u64; 2] = [5, 6];
pub(super) const BRACKET_DICE: u64 = 7;
pub(super) const BRACKET_LAYOUTS: u64 = 8;
/// Those from this one up are the pairings'.
pub(super) const FIRST_PAIRING: u64 = 1000;
