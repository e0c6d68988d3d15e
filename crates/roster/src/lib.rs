//! Players' own roster files, read into warband files.
//!
//! Each of the `formats` fills in one neutral `Roster`, and the `matcher` writes that as a warband file. Whatever is in
//! a file is understood, or noted as a guess, or noted as unread.
//!
//! Internal to watchsim: its API may change in any release.

#![warn(unreachable_pub)]

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new(&[$($part),+].concat()).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod description;
mod field;
mod fill;
mod formats;
mod headline;
mod importer;
mod matcher;
mod phrase;
mod roster;
mod stats;
mod status;
mod tree;
mod vocabulary;

pub use formats::{TEMPLATE, is_roster};
pub use importer::{Imported, Importer};
