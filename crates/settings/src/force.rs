//! Which knobs are in force, so that no setting silently does nothing.

use crate::document::MAX_DEPTH;
use crate::knob::Condition;
use crate::names::{join, split_last};
use crate::{Fault, Faults, Rank, Settings, Value, same_name};

/// Why a knob does nothing, and what would make it count.
struct Reason {
    because: String,
    remedy: String,
}

impl Settings {
    /// Whether the knob exists in this scenario and can affect a game.
    pub fn in_force(&self, key: &str) -> bool {
        self.reason(key, 0).is_none()
    }

    /// Why a knob is out of force, placed where it was set; `None` if it is in force.
    pub fn out_of_force(&self, key: &str) -> Option<Fault> {
        let Reason { because, remedy } = self.reason(key, 0)?;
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

    fn reason(&self, key: &str, depth: usize) -> Option<Reason> {
        assert!(depth <= MAX_DEPTH, "the conditions of `{key}` go round in a circle");
        let absent = |what: &str| Reason { because: format!("there is no `{what}`"), remedy: "remove it".to_owned() };
        let Ok((found, knob)) = self.schema.find_knob(key) else { return Some(absent(key)) };
        if let Some(table) = found.named.iter().find(|table| !self.has_table(table)) {
            return Some(absent(table));
        }
        let key = found.key;
        let switches = key.match_indices('.').map(|(end, _)| join(&key[..end], "enabled"));
        for switch in switches.filter(|switch| *switch != key) {
            if self.schema.declaration(&switch).is_none() {
                continue;
            }
            if let Some(reason) = self.reason(&switch, depth + 1) {
                return Some(reason);
            }
            if self.value(&switch) == Some(&Value::Bool(false)) {
                let remedy = format!("set `{switch}` to true, or remove it");
                return Some(Reason { because: format!("`{switch}` is false"), remedy });
            }
        }
        let conditions = &self.schema.declarations()[knob].knob.conditions;
        conditions.iter().find_map(|condition| self.unmet(split_last(&key).0, condition, depth))
    }

    fn unmet(&self, table: &str, condition: &Condition, depth: usize) -> Option<Reason> {
        let key = condition.key_from(table);
        let value = self.value(&key).unwrap_or_else(|| panic!("a condition names `{key}`, which is not declared"));
        if let Some(reason) = self.reason(&key, depth + 1) {
            return condition.wanted.then_some(reason);
        }
        let is_listed = |value: &Value| condition.values.iter().any(|listed| same_name(listed, &value.to_string()));
        let matches = is_listed(value) || matches!(value, Value::List(items) if items.iter().any(is_listed));
        let remedy = match condition.wanted {
            true => format!("set `{key}` to {}, or remove it", condition.values.join(" or ")),
            false => format!("change `{key}`, or remove it"),
        };
        (matches != condition.wanted).then(|| Reason { because: format!("`{key}` is {value}"), remedy })
    }
}

impl Condition {
    /// The key that the condition looks at, for a knob in `table`.
    pub(crate) fn key_from(&self, mut table: &str) -> String {
        let mut key = self.key.as_str();
        while let Some(rest) = key.strip_prefix("../") {
            (table, key) = (split_last(table).0, rest);
        }
        key.strip_prefix('/').map_or_else(|| join(table, key), str::to_owned)
    }
}
