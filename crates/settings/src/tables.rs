//! Named tables such as `pieces.tower`, and the guard against making one by a slip of the pen.

use std::collections::HashSet;

use crate::layer::Layer;
use crate::names::{excerpt, folded, is_slip_of, join, split_last};
use crate::{Fault, Faults, Place, Rank, Settings, did_you_mean, fold_name, same_name, suggest};

/// No game takes so many tables of one sort, and comparing each name with all the others would be slow.
const MOST_COMPARED: usize = 1000;

impl Settings {
    /// The names of the tables in `prefix`, as first spelled and in the order first named.
    pub fn tables(&self, prefix: &str) -> Vec<String> {
        let (prefix, mut seen) = (fold_name(prefix), HashSet::new());
        let named = self.all_layers().flat_map(|layer| &layer.tables).map(|(table, _)| split_last(table));
        let here = named.filter(|&(parent, name)| fold_name(parent) == prefix && seen.insert(fold_name(name)));
        here.map(|(_, name)| name.to_owned()).collect()
    }

    /// Whether a named table such as `pieces.tower` exists.
    pub fn has_table(&self, table: &str) -> bool {
        let table = folded(table);
        self.all_layers().any(|layer| layer.has_table(&table))
    }

    pub(crate) fn named_table(&self, table: &str) -> Option<&(String, Place)> {
        self.all_layers().flat_map(|layer| &layer.tables).find(|(named, _)| same_name(named, table))
    }

    /// Refuses a key in a named table that neither exists nor is among those `created`.
    pub(crate) fn check_tables(&self, key: &str, created: &[String]) -> Result<(), Fault> {
        let found = self.schema.find(key)?;
        let exists = |table: &str| self.has_table(table) || created.iter().any(|new| same_name(new, table));
        match found.named.iter().find(|table| !exists(table)) {
            Some(table) => Err(self.no_such_table(table, &found.key[table.len()..], "add it in a file")),
            None => Ok(()),
        }
    }

    /// The knob whose setting adds `table`.
    fn creator(&self, table: &str) -> Option<String> {
        self.schema.declarations().iter().filter(|declared| declared.knob.creates).find_map(|declared| {
            let key = join(table, split_last(&declared.key).1);
            (self.schema.declaration(&key) == Some(declared)).then_some(key)
        })
    }

    /// `rest` is what followed the table's name, and `otherwise` how to add a table that has no creating knob.
    fn no_such_table(&self, table: &str, rest: &str, otherwise: &str) -> Fault {
        let (parent, name) = split_last(table);
        let names = self.tables(parent);
        let add = self.creator(table).map_or(otherwise.to_owned(), |key| {
            format!("set `{}` to add it, as a new table must have that key", excerpt(&key))
        });
        let remedy = match did_you_mean(name, &names) {
            Some(near) => format!("did you mean `{}{rest}`? If not, {add}", join(parent, &near)),
            None if names.is_empty() => add,
            None => format!("{}, or {add}", suggest(name, &names)),
        };
        Fault::unplaced(format!("`{}` has no `{}`", self.name(), excerpt(table)), remedy).only_here()
    }

    /// Refuses each table that `layer` would add to these settings without its creating knob, or under a name that
    /// is one slip from another's. A scenario that starts from nothing may leave that knob to its default.
    pub(crate) fn check_new_tables(&self, layer: &Layer, faults: &mut Faults) {
        let stands_alone = layer.rank <= Rank::Scenario && self.layers.iter().all(|it| it.rank == Rank::Prelude);
        let known = || self.all_layers().flat_map(|layer| &layer.tables).take(MOST_COMPARED);
        for (count, (table, place)) in layer.tables.iter().filter(|(table, _)| !self.has_table(table)).enumerate() {
            let (parent, name) = split_last(table);
            let siblings = || known().map(|(other, _)| split_last(other)).filter(|it| same_name(it.0, parent));
            if faults.is_flood() || stands_alone && siblings().next().is_none() {
                continue;
            }
            if !layer.creates(table) && self.creator(table).is_some() {
                faults.push(self.no_such_table(table, "", "").or_at(place));
            } else if count < MOST_COMPARED
                && let Some((_, near)) = siblings().find(|(_, other)| is_slip_of(name, other))
            {
                let cause = format!("`{}` would be a new table", excerpt(table));
                let remedy = format!("did you mean `{}`? If not, give it a less similar name", join(parent, near));
                faults.push(Fault::new(place.clone(), cause, remedy));
            }
        }
        faults.sort_by_line();
    }
}
