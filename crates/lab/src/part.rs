//! The parts among which `explain` shares out a result.

use watchsim_settings::{Setting, Settings, is_under};
use watchsim_tabletop::{BySide, Side};

use crate::game::Change;

/// A part of a scenario, and how `explain` leaves it out.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Its row in `explain.csv`.
    pub name: String,
    /// What a sentence calls it.
    pub words: String,
    /// The keys and tables that go back to their defaults, and the changes that are then made.
    pub dropped: Vec<String>,
    pub changes: Vec<Change>,
}

impl Part {
    pub fn dropping(name: &str, words: &str, dropped: impl IntoIterator<Item = impl ToString>) -> Self {
        let dropped = dropped.into_iter().map(|key| key.to_string()).collect();
        Self { name: name.to_owned(), words: words.to_owned(), dropped, changes: Vec::new() }
    }

    /// One for each rule that is in force by an `enabled` key of its table.
    pub fn of_switches(settings: &Settings) -> Vec<Self> {
        let part = |knob: &Setting| {
            let table = knob.key.strip_suffix(".enabled").filter(|_| knob.in_force && settings.get(&knob.key))?;
            let words = format!("the {} rule", table.replace('.', "'s "));
            let changes = vec![(knob.key.clone(), false.to_string())];
            Some(Self { name: table.to_owned(), words, dropped: Vec::new(), changes })
        };
        settings.knobs().iter().filter_map(part).collect()
    }

    /// The two sides' knobs in these tables of theirs, if they differ in any.
    pub fn if_unequal(settings: &Settings, name: &str, words: &str, tables: &[&str]) -> Option<Self> {
        let keys = BySide::from_fn(|side| tables.iter().map(|table| format!("{side}.{table}")).collect::<Vec<_>>());
        let knobs = settings.knobs();
        let values = |side: Side| {
            let own = knobs.iter().filter(|knob| keys[side].iter().any(|table| is_under(&knob.key, table)));
            own.map(|knob| knob.value).collect::<Vec<_>>()
        };
        (values(Side::Attacker) != values(Side::Defender)).then(|| Self::dropping(name, words, keys.0.concat()))
    }
}
