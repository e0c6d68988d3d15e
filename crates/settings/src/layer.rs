//! One file's or one flag's settings, checked against the schema.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{MAX_DEPTH, set_twice};
use crate::names::{excerpt, join};
use crate::{Fault, Faults, Item, Library, Place, Schema, Source, Table, Value, fold_name, parse, same_name};

/// The keys that describe a file and are not knobs.
pub(crate) const HEADER_KEYS: [&str; 5] = ["format", "title", "description", "game", "extends"];
const DEFAULT_GAME: &str = "mordheim";

/// Where a layer lies. A later rank wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Default,
    /// The file that a table's `base` names.
    Base,
    Prelude,
    /// A file that the scenario extends.
    Extended,
    Scenario,
    /// A file that the game folded in, such as a warband with gear of its own.
    Folded,
    Overlay,
    Set,
}

/// What gave a knob its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub rank: Rank,
    pub place: Place,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub key: String,
    pub value: Value,
    pub place: Place,
    /// As written, for a knob that is a document.
    pub document: Option<Item>,
}

pub(crate) struct Layer {
    pub rank: Rank,
    pub source: Option<Arc<Source>>,
    /// In the order written.
    pub entries: Vec<Entry>,
    by_key: FxHashMap<String, usize>,
    /// The named tables, in the order first named.
    pub tables: Vec<(String, Place)>,
    table_keys: FxHashSet<String>,
    /// The tables that are given their creating knob, even if its value is bad.
    created: FxHashSet<String>,
}

impl Layer {
    pub(crate) fn new(rank: Rank, source: Option<Arc<Source>>) -> Self {
        let (by_key, table_keys, created) = Default::default();
        Self { rank, source, entries: Vec::new(), by_key, tables: Vec::new(), table_keys, created }
    }

    pub(crate) fn get(&self, folded_key: &str) -> Option<&Entry> {
        self.by_key.get(folded_key).map(|&index| &self.entries[index])
    }

    pub(crate) fn has_table(&self, folded_key: &str) -> bool {
        self.table_keys.contains(folded_key)
    }

    pub(crate) fn creates(&self, table: &str) -> bool {
        self.created.contains(&fold_name(table))
    }

    /// A copy without the keys and tables that `is_dropped` picks.
    pub(crate) fn without(&self, is_dropped: impl Fn(&str) -> bool) -> Self {
        let entries: Vec<Entry> = self.entries.iter().filter(|entry| !is_dropped(&entry.key)).cloned().collect();
        Self {
            by_key: entries.iter().enumerate().map(|(index, entry)| (fold_name(&entry.key), index)).collect(),
            entries,
            tables: self.tables.iter().filter(|(table, _)| !is_dropped(table)).cloned().collect(),
            table_keys: self.table_keys.iter().filter(|table| !is_dropped(table)).cloned().collect(),
            created: self.created.iter().filter(|table| !is_dropped(table)).cloned().collect(),
            ..Self::new(self.rank, self.source.clone())
        }
    }

    fn name_tables(&mut self, named: Vec<String>, place: &Place) -> Result<(), Fault> {
        for table in named {
            if table.contains('*') {
                let cause = format!("`{}` is not a table's name", excerpt(&table));
                return Err(Fault::unplaced(cause, "name each table, as `*` does not stand for all of them"));
            }
            if self.table_keys.insert(fold_name(&table)) {
                self.tables.push((table, place.clone()));
            }
        }
        Ok(())
    }

    /// Checks and stores one value. A file may set a key only once; of two flags the later wins.
    pub(crate) fn set(&mut self, schema: &Schema, key: &str, item: &Item, place: &Place) -> Result<(), Fault> {
        let (found, knob) = schema.find_knob(key)?;
        let declaration = &schema.declarations()[knob];
        self.created.extend(found.named.last().filter(|_| declaration.knob.creates).map(|table| fold_name(table)));
        self.name_tables(found.named, place)?;
        let value = parse::value(&found.key, item, &declaration.ty, &declaration.knob)?;
        let document = declaration.knob.is_document.then(|| item.clone());
        let folded = fold_name(&found.key);
        if let Some(first) = self.get(&folded).filter(|_| self.rank != Rank::Set) {
            return Err(set_twice(&found.key, place.clone(), &first.place));
        }
        self.by_key.insert(folded, self.entries.len());
        self.entries.push(Entry { key: found.key, value, place: place.clone(), document });
        Ok(())
    }

    /// Stores the keys of `table`, which lies at `prefix`.
    pub(crate) fn set_all(&mut self, schema: &Schema, prefix: &str, table: &Table, faults: &mut Faults) {
        for node in &table.entries {
            if faults.is_flood() {
                return;
            }
            let key = join(prefix, &node.key);
            let stored = match (&node.item, schema.find(&key)) {
                (Item::Table(inner), Ok(found)) if found.knob.is_none() => {
                    self.name_tables(found.named, &node.place).map(|()| self.set_all(schema, &key, inner, faults))
                }
                (item, _) => self.set(schema, &key, item, &node.place),
            };
            faults.keep(stored.map_err(|fault| fault.or_at(&node.place)));
        }
    }
}

/// A parsed file with its header.
pub(crate) struct File {
    pub source: Arc<Source>,
    pub table: Table,
    pub title: Option<String>,
    pub description: Option<String>,
}

impl File {
    pub(crate) fn parse(source: Source, faults: &mut Faults) -> Option<Self> {
        let table = Table::salvage(&source, faults)?;
        let (title, description) = (table.read("title", faults), table.read("description", faults));
        Some(Self { source: Arc::new(source), table, title, description })
    }

    /// The file and those that it extends, the most basic first.
    pub(crate) fn chain(library: &dyn Library, shelf: &str, source: Source, faults: &mut Faults) -> Vec<Self> {
        let mut chain: Vec<Self> = Vec::new();
        let mut next = Some(source);
        while let Some(file) = next.and_then(|source| Self::parse(source, faults)) {
            let parent = file.table.read::<String>("extends", faults);
            let place = file.table.fault("extends", "", "").place;
            chain.push(file);
            next = parent.and_then(|name| {
                faults.keep(Self::parent(library, shelf, &name, &chain).map_err(|fault| fault.or_at(&place)))
            });
        }
        chain.reverse();
        chain
    }

    fn parent(library: &dyn Library, shelf: &str, name: &str, chain: &[Self]) -> Result<Source, Fault> {
        let parent = library.open(shelf, name, chain.last().map(|file| &*file.source))?;
        if chain.iter().any(|file| *file.source == parent) {
            let names: Vec<&str> = chain.iter().map(|file| file.source.name.as_str()).collect();
            let cause = format!("`extends` goes round in a circle: {} -> {}", names.join(" -> "), parent.name);
            return Err(Fault::unplaced(cause, "remove one `extends`"));
        }
        if chain.len() > MAX_DEPTH {
            let cause = format!("`extends` goes deeper than the limit of {MAX_DEPTH} files");
            return Err(Fault::unplaced(cause, "merge some of the files"));
        }
        Ok(parent)
    }

    /// The file's keys, less its header, as a layer under `prefix`.
    pub(crate) fn layer(&self, schema: &Schema, prefix: &str, rank: Rank, faults: &mut Faults) -> Arc<Layer> {
        let is_header = |key: &str| {
            HEADER_KEYS.iter().any(|header| same_name(header, key)) && schema.declaration(&join(prefix, key)).is_none()
        };
        let mut body = self.table.clone();
        body.entries.retain(|node| !is_header(&node.key));
        let mut layer = Layer::new(rank, Some(self.source.clone()));
        layer.set_all(schema, prefix, &body, faults);
        faults.sort_by_line();
        Arc::new(layer)
    }
}

/// The game that the files name, which must be `expected` if that is known.
pub(crate) fn game_of(files: &[File], expected: Option<&str>, faults: &mut Faults) -> String {
    let mut game = expected.map(str::to_owned);
    for file in files {
        let named = file.table.read::<String>("game", faults).map(|name| fold_name(&name).replace('_', "-"));
        let game = game.get_or_insert_with(|| named.clone().unwrap_or(DEFAULT_GAME.to_owned()));
        if let Some(other) = named.filter(|named| named != game) {
            let cause = format!("this file is for `{}`, but the scenario beneath it is for `{game}`", excerpt(&other));
            faults.push(file.table.fault("game", cause, "use files of one game").only_here());
        }
    }
    game.unwrap_or(DEFAULT_GAME.to_owned())
}

/// The `game` of a scenario, through any `extends`, in lower case with hyphens; "mordheim" if it names none.
pub fn peek_game(library: &dyn Library, scenario: &str) -> Result<String, Faults> {
    let mut faults = Faults::new();
    let chain = File::chain(library, "scenarios", library.open("scenarios", scenario, None)?, &mut faults);
    let game = game_of(&chain, None, &mut faults);
    faults.or(game)
}
