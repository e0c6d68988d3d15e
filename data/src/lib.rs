//! The bundled scenarios, warbands, gear, house rules and tactics.
//!
//! Internal to watchsim: its API may change in any release.

use std::sync::Arc;

use include_dir::Dir;
use watchsim_settings::{Fault, Library, Schema, Settings, Source, decode, find_name};

static SHELVES: &[(&str, Dir<'static>)] = include!(concat!(env!("OUT_DIR"), "/shelves.rs"));

/// The files built into the program. Each folder of this package is a shelf.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bundled;

/// The names and bytes of a shelf's TOML files.
fn files(shelf: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let files = SHELVES.iter().filter(move |(name, _)| *name == shelf).flat_map(|(_, folder)| folder.files());
    files.filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents())))
}

impl Library for Bundled {
    fn open(&self, shelf: &str, name: &str, _relative_to: Option<&Source>) -> Result<Source, Fault> {
        let name = find_name(self, shelf, name)?;
        let (_, bytes) = files(shelf).find(|(held, _)| *held == name).expect("a name that is found is on its shelf");
        Ok(Source { name: format!("{shelf}/{name}.toml"), text: decode(bytes)?, bundled: true })
    }

    fn names(&self, shelf: &str) -> Vec<String> {
        let mut names: Vec<String> = files(shelf).map(|(name, _)| name.to_owned()).collect();
        names.sort();
        names
    }
}

/// A bundled scenario with `KEY=VALUE` settings, for tests and benchmarks. Panics with the faults, if any.
#[track_caller]
pub fn settings(schema: impl Into<Arc<Schema>>, scenario: &str, sets: &[&str]) -> Settings {
    match Settings::of(schema, Bundled, scenario, sets) {
        Ok(settings) => settings,
        Err(faults) => panic!("{faults}"),
    }
}
