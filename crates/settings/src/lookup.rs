//! A knob's value, and where it was set.

use crate::layer::{Entry, Layer};
use crate::names::{folded, join, split_last};
use crate::{Declaration, Fault, Faults, Item, KnobType, Library, Node, Origin, Place, Rank, Settings, Source, Value};
use crate::{fold_name, parse, same_name};

impl Settings {
    /// The entry that decides a knob, if any layer sets it.
    pub(crate) fn entry(&self, key: &str) -> Option<(&Layer, &Entry)> {
        let key = folded(key);
        self.all_layers().rev().find_map(|layer| Some((layer, layer.get(&key)?)))
    }

    /// A key as a user may type it, in its proper spelling and with its declaration. The fault has no place.
    pub fn find(&self, key: &str) -> Result<(String, &Declaration), Fault> {
        let (found, knob) = self.schema.find_knob(key)?;
        self.check_tables(key, &[])?;
        let key = found.named.iter().fold(found.key, |key, table| {
            let depth = table.split('.').count();
            let first = self.named_table(table).map_or(table, |(first, _)| first);
            key.splitn(depth + 1, '.').nth(depth).map_or(first.clone(), |rest| join(first, rest))
        });
        Ok((key, &self.schema.declarations()[knob]))
    }

    /// A knob's value; `None` if no such knob is declared.
    pub fn value(&self, key: &str) -> Option<&Value> {
        let (key, knob) = self.schema.resolve(key)?;
        Some(self.entry(&key).map_or(&self.schema.declarations()[knob].default, |(_, entry)| &entry.value))
    }

    /// A knob's value. Panics unless the knob is declared with this type.
    pub fn get<T: KnobType>(&self, key: &str) -> T {
        let value = self.value(key).unwrap_or_else(|| panic!("`{key}` is read but not declared"));
        T::from_value(value).unwrap_or_else(|| panic!("`{key}` is read as another type than it is declared"))
    }

    #[doc(hidden)]
    pub fn field<T: KnobType>(&self, prefix: &str, name: &str) -> T {
        self.get(&join(prefix, name.trim_start_matches("r#")))
    }

    /// Reads and checks a value for `key` as `--set` takes it. The fault has no place.
    pub fn parse(&self, key: &str, text: &str) -> Result<Value, Fault> {
        let (key, declaration) = self.find(key)?;
        parse::value(&key, &Item::Text(parse::unquote(text).to_owned()), &declaration.ty, &declaration.knob)
    }

    /// Which layer gave a knob its value, and where.
    pub fn origin(&self, key: &str) -> Origin {
        match self.schema.resolve(key).and_then(|(key, _)| self.entry(&key)) {
            Some((layer, entry)) => Origin { rank: layer.rank, place: entry.place.clone() },
            None => Origin { rank: Rank::Default, place: Place::Nowhere },
        }
    }

    /// The table or list of a [`Knob::document`](crate::Knob::document), unless it is empty text.
    pub fn document(&self, key: &str) -> Result<Option<Node>, Faults> {
        let Some((_, entry)) = self.entry(key) else { return Ok(None) };
        let name = split_last(key).1;
        match entry.document.clone() {
            Some(Item::Text(text)) if text.is_empty() => Ok(None),
            Some(Item::Text(text)) => Node::of_inline(name, &text, &entry.place).map(Some),
            item => Ok(item.map(|item| Node { key: name.to_owned(), place: entry.place.clone(), item })),
        }
    }

    /// Whether any file or flag sets the knob.
    pub fn is_set(&self, key: &str) -> bool {
        self.origin(key).rank != Rank::Default
    }

    pub(crate) fn shelf_of(&self, key: &str) -> &'static str {
        let knob = self.schema.resolve(key).map(|(_, knob)| &self.schema.declarations()[knob].knob);
        knob.and_then(|knob| knob.shelf).unwrap_or_else(|| panic!("`{key}` is opened but not declared as a file"))
    }

    /// Opens the file that a [`Knob::file`](crate::Knob::file) names, relative to the file that set the knob.
    pub fn open(&self, key: &str) -> Result<Source, Fault> {
        let name = self.value(key).map(Value::to_string).unwrap_or_default();
        let setter = self.schema.resolve(key).and_then(|(key, _)| self.entry(&key));
        let relative_to = setter.and_then(|(layer, _)| layer.source.as_deref());
        self.library.open(self.shelf_of(key), &name, relative_to).map_err(|fault| fault.or_at(&self.place_of(key)))
    }

    /// A game's own complaint about a knob or a table, placed where that was last set.
    pub fn fault(&self, key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault::new(self.place_of(key), cause, remedy)
    }

    /// Where `key` was set. For a table or a default: the last change to the nearest table, or else the scenario.
    fn place_of(&self, key: &str) -> Place {
        if let Some((_, entry)) = self.entry(key) {
            return entry.place.clone();
        }
        if key.is_empty() {
            return Place::file(self.source().map_or(self.name(), |source| &source.name));
        }
        let within = format!("{}.", fold_name(key));
        let place = self.all_layers().rev().find_map(|layer| {
            let header = layer.tables.iter().find(|(table, _)| same_name(table, key)).map(|(_, place)| place);
            header.or_else(|| Some(&layer.entries.iter().find(|it| fold_name(&it.key).starts_with(&within))?.place))
        });
        place.cloned().unwrap_or_else(|| self.place_of(split_last(key).0))
    }
}
