//! Every concrete knob of a scenario, for experiments, reports and docs.

use std::collections::HashSet;

use crate::names::join;
use crate::{Declaration, Fault, Origin, Settings, Value};

/// One concrete knob of a [`Settings`].
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub key: String,
    pub declaration: &'a Declaration,
    pub value: &'a Value,
    pub origin: Origin,
    pub in_force: bool,
    /// Whether the value differs from the one that the scenario's own files come to.
    pub changed: bool,
}

impl Setting<'_> {
    pub fn is_default(&self) -> bool {
        *self.value == self.declaration.default
    }

    pub fn differs_from(&self, other: &Settings) -> bool {
        other.value(&self.key) != Some(self.value)
    }

    /// Whether this is an optional key of a named table, such as a piece, that the table leaves out.
    pub fn is_omitted(&self) -> bool {
        self.declaration.key.contains('*') && *self.value == Value::None
    }
}

impl Settings {
    /// The concrete keys and their declarations: as declared, but with each named table's keys together.
    pub(crate) fn keys(&self) -> Vec<(String, &Declaration)> {
        let mut keys = Vec::new();
        self.expand(
            "",
            &self.schema.declarations().iter().map(|it| (it.key.as_str(), it)).collect::<Vec<_>>(),
            &mut keys,
        );
        keys
    }

    fn expand<'a>(
        &self,
        prefix: &str,
        patterns: &[(&str, &'a Declaration)],
        keys: &mut Vec<(String, &'a Declaration)>,
    ) {
        let mut expanded = HashSet::new();
        for &(pattern, declaration) in patterns {
            let Some((parent, _)) = pattern.split_once("*.") else {
                keys.push((join(prefix, pattern), declaration));
                continue;
            };
            if expanded.insert(parent) {
                let inside = |&(other, declared): &(_, _)| {
                    Some((str::strip_prefix(other, parent)?.strip_prefix("*.")?, declared))
                };
                let inner: Vec<_> = patterns.iter().filter_map(inside).collect();
                let parent =
                    if parent.is_empty() { prefix.to_owned() } else { join(prefix, parent.trim_end_matches('.')) };
                self.tables(&parent).iter().for_each(|name| self.expand(&join(&parent, name), &inner, keys));
            }
        }
    }

    /// Every concrete knob, in force or not.
    pub fn knobs(&self) -> Vec<Setting<'_>> {
        let own = self.as_written();
        self.keys().into_iter().map(|(key, declaration)| self.setting(key, declaration, &own)).collect()
    }

    /// One concrete knob, by a key as a user may type it. The fault has no place.
    pub fn knob(&self, key: &str) -> Result<Setting<'_>, Fault> {
        let (key, declaration) = self.find(key)?;
        Ok(self.setting(key, declaration, &self.as_written()))
    }

    fn setting<'a>(&'a self, key: String, declaration: &'a Declaration, own: &Self) -> Setting<'a> {
        let value_in = |settings: &'a Self| settings.entry(&key).map_or(&declaration.default, |(_, it)| &it.value);
        let value = value_in(self);
        let changed = value != own.entry(&key).map_or(&declaration.default, |(_, entry)| &entry.value);
        Setting { origin: self.origin(&key), in_force: self.in_force(&key), changed, key, declaration, value }
    }
}
