//! Which knobs are in force, so that no setting silently does nothing.

use crate::document::MAX_DEPTH;
use crate::knob::Condition;
use crate::names::{join, split_last};
use crate::{Fault, Faults, Rank, Settings, Value, same_name};

/// Why a knob does nothing. It is put into words only for a fault.
enum Reason<'a> {
    Absent(String),
    SwitchedOff(String),
    Unmet(String, &'a Value, &'a Condition),
}

impl Reason<'_> {
    /// The cause, and what would make the knob count.
    fn words(&self) -> (String, String) {
        match self {
            Self::Absent(what) => (format!("there is no `{what}`"), "remove it".to_owned()),
            Self::SwitchedOff(key) => (format!("`{key}` is false"), format!("set `{key}` to true, or remove it")),
            Self::Unmet(key, value, condition) => {
                let remedy = match condition.wanted {
                    true => format!("set `{key}` to {}, or remove it", condition.values.join(" or ")),
                    false => format!("change `{key}`, or remove it"),
                };
                (format!("`{key}` is {value}"), remedy)
            }
        }
    }
}

impl Settings {
    /// Whether the knob exists in this scenario and can affect a game.
    pub fn in_force(&self, key: &str) -> bool {
        self.reason(key, 0).is_none()
    }

    /// Why a knob is out of force, placed where it was set; `None` if it is in force.
    pub fn out_of_force(&self, key: &str) -> Option<Fault> {
        let (because, remedy) = self.reason(key, 0)?.words();
        let cause = format!("`{key}` does nothing in `{}`, because {because}", self.name());
        Some(self.fault(key, cause, remedy).only_here())
    }

    /// Every overlay key and set that is out of force. Ask once all of them are applied.
    pub fn idle(&self) -> Faults {
        self.idle_among(|rank| rank >= Rank::Overlay)
    }

    /// As [`Self::idle`], for the overlays and sets added since `earlier`, from which these settings were made.
    pub fn idle_since(&self, earlier: &Self) -> Faults {
        let mut newer = self.layers.iter().filter(|layer| layer.rank >= Rank::Overlay).collect::<Vec<_>>();
        newer.retain(|layer| !earlier.layers.iter().any(|old| std::sync::Arc::ptr_eq(old, layer)));
        newer.iter().flat_map(|layer| &layer.entries).filter_map(|entry| self.out_of_force(&entry.key)).collect()
    }

    /// The keys that the scenario's own file sets and that file itself leaves out of force.
    pub fn warnings(&self) -> Faults {
        self.as_written().idle_among(|rank| rank == Rank::Scenario)
    }

    fn idle_among(&self, includes: impl Fn(Rank) -> bool) -> Faults {
        let entries = self.layers.iter().filter(|layer| includes(layer.rank)).flat_map(|layer| &layer.entries);
        entries.filter_map(|entry| self.out_of_force(&entry.key)).collect()
    }

    fn reason(&self, key: &str, depth: usize) -> Option<Reason<'_>> {
        assert!(depth <= MAX_DEPTH, "the conditions of `{key}` go round in a circle");
        let Some((key, knob)) = self.schema.resolve(key) else { return Some(Reason::Absent(key.to_owned())) };
        let declaration = &self.schema.declarations()[knob];
        for (pattern, table) in tables_above(&declaration.key).zip(tables_above(&key)) {
            if pattern.ends_with('*') && !self.has_table(table) {
                return Some(Reason::Absent(table.to_owned()));
            }
            let switch = self.schema.switched.contains(pattern).then(|| join(table, "enabled"));
            let Some(switch) = switch.filter(|switch| *switch != key) else { continue };
            if let Some(reason) = self.reason(&switch, depth + 1) {
                return Some(reason);
            }
            if self.value(&switch) == Some(&Value::Bool(false)) {
                return Some(Reason::SwitchedOff(switch));
            }
        }
        declaration.knob.conditions.iter().find_map(|condition| self.unmet(split_last(&key).0, condition, depth))
    }

    fn unmet<'a>(&'a self, table: &str, condition: &'a Condition, depth: usize) -> Option<Reason<'a>> {
        let mut reasons = condition.keys_from(table).map(|key| self.unmet_by(key, condition, depth));
        reasons.next()?.filter(|_| reasons.all(|reason| reason.is_some()))
    }

    fn unmet_by<'a>(&'a self, key: String, condition: &'a Condition, depth: usize) -> Option<Reason<'a>> {
        let value = self.value(&key).unwrap_or_else(|| panic!("a condition names `{key}`, which is not declared"));
        if let Some(reason) = self.reason(&key, depth + 1) {
            return condition.wanted.then_some(reason);
        }
        let is_met = condition.values.iter().any(|listed| prints_as(value, listed)) == condition.wanted;
        (!is_met).then_some(Reason::Unmet(key, value, condition))
    }
}

/// The tables that a key lies in, outermost first.
pub(crate) fn tables_above(key: &str) -> impl Iterator<Item = &str> {
    key.match_indices('.').map(|(end, _)| &key[..end])
}

/// Whether the value, or an item of it, is the one that a condition lists.
pub(crate) fn prints_as(value: &Value, listed: &str) -> bool {
    match value {
        Value::Text(text) => same_name(listed, text),
        Value::List(items) if items.iter().any(|item| prints_as(item, listed)) => true,
        _ => same_name(listed, &value.to_string()),
    }
}

impl Condition {
    /// The keys that the condition looks at, for a knob in `table`.
    pub(crate) fn keys_from(&self, table: &str) -> impl Iterator<Item = String> {
        [&self.key].into_iter().chain(&self.other_key).map(move |key| {
            let (mut table, mut key) = (table, key.as_str());
            while let Some(rest) = key.strip_prefix("../") {
                (table, key) = (split_last(table).0, rest);
            }
            key.strip_prefix('/').map_or_else(|| join(table, key), str::to_owned)
        })
    }
}
