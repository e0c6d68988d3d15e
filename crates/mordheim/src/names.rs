//! The names that a designer gives to the tables of a scenario.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use watchsim_settings::{Fault, Faults, Settings, same_name, suggest};

const LONGEST: usize = 40;

/// The same text, kept for as long as the program runs, so that events and endings can be plain data.
pub(crate) fn kept(text: &str) -> &'static str {
    static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text).copied().unwrap_or_else(|| {
        let text = &*text.to_owned().leak();
        kept.insert(text);
        text
    })
}

/// The tables of one kind, such as `events`. Each name is as columns and events spell it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    pub kind: &'static str,
    pub names: Vec<&'static str>,
}

impl Tables {
    pub(crate) fn read(settings: &Settings, kind: &'static str, most: usize, faults: &mut Faults) -> Self {
        let written = settings.tables(kind);
        if let Some(name) = written.get(most) {
            let cause = format!("there are {} tables of `{kind}`, and the limit is {most}", written.len());
            faults.push(settings.fault(&format!("{kind}.{name}"), cause, "remove some"));
        }
        let mut names = Vec::new();
        for name in written.iter().take(most) {
            let plain = name.trim().to_lowercase().replace(['-', ' '], "_");
            let is_word =
                plain.chars().all(|it| it.is_alphanumeric() || it == '_') && plain.starts_with(char::is_alphabetic);
            if is_word && plain.chars().count() <= LONGEST {
                names.push(kept(&plain));
            } else {
                let remedy = format!("start with a letter, and use up to {LONGEST} letters, digits and underscores");
                faults.push(settings.fault(&format!("{kind}.{name}"), "this name cannot head a column", remedy));
            }
        }
        Self { kind, names }
    }

    /// Each table's name and key.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static str, String)> + '_ {
        self.names.iter().map(|&name| (name, format!("{}.{name}", self.kind)))
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| same_name(known, name))
    }

    /// The place of the table that the knob `key` calls `name`.
    pub(crate) fn find(&self, settings: &Settings, key: &str, name: &str) -> Result<usize, Fault> {
        self.position(name).ok_or_else(|| {
            let remedy = if self.names.is_empty() { "add one".to_owned() } else { suggest(name, &self.names) };
            settings.fault(key, format!("there is no `[{}.{name}]`", self.kind), remedy)
        })
    }
}

/// A name as a replay prints it.
pub(crate) fn in_words(name: &str) -> String {
    name.replace('_', " ")
}
