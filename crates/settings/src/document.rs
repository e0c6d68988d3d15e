//! A TOML file as a tree that remembers its lines. Every TOML input is read through it.

use std::collections::HashMap;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::names::excerpt;
use crate::{Fault, Faults, Knob, KnobType, Place, Source, fold_name, parse, suggest};

/// The newest version of the file formats.
pub(crate) const FORMAT: u32 = 1;
pub(crate) const MAX_DEPTH: usize = 32;

/// A value as written, before it is given a type.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Bool(bool),
    /// A number's decimal digits.
    Number(String),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

/// A value and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The key as written; for an item of a list, the list's key.
    pub key: String,
    pub place: Place,
    pub item: Item,
}

impl Node {
    /// The value as a `T`, or `None` and a fault.
    pub fn read<T: KnobType>(&self, faults: &mut Faults) -> Option<T> {
        self.read_as(Knob::rule(), faults)
    }

    /// As [`Self::read`], with the unit and range of `knob`.
    pub fn read_as<T: KnobType>(&self, knob: Knob, faults: &mut Faults) -> Option<T> {
        let value = parse::value(&self.key, &self.item, &T::knob_type(), &knob.for_type::<T>());
        T::from_value(&faults.keep(value.map_err(|fault| fault.or_at(&self.place)))?)
    }

    /// The items of a list. Any other value counts as a list of itself.
    pub fn items(&self) -> &[Node] {
        if let Item::List(nodes) = &self.item { nodes } else { std::slice::from_ref(self) }
    }

    /// The value as a table, or `None` and a fault.
    pub fn table(&self, faults: &mut Faults) -> Option<&Table> {
        let Item::Table(table) = &self.item else {
            let key = excerpt(&self.key);
            faults.push(self.fault(format!("`{key}` must be a table"), format!("write `{key} = {{ key = value }}`")));
            return None;
        };
        Some(table)
    }

    pub fn fault(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault::new(self.place.clone(), cause, remedy)
    }
}

/// A table's entries in the file's order. Keys match in any letter case, with `-`, `_` and space alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub place: Place,
    pub entries: Vec<Node>,
    is_root: bool,
}

impl Table {
    /// Reads a file and checks its `format`.
    pub fn parse(source: &Source) -> Result<Self, Faults> {
        let text = source.text.trim_start_matches('\u{feff}').to_owned();
        let lines = Lines::new(&source.name, &text);
        let (root, errors) = DeTable::parse_recoverable(&text);
        let mut faults: Faults = errors
            .iter()
            .map(|error| Fault::new(lines.place(error.span().map_or(0, |span| span.start)), error.message(), ""))
            .collect();
        let mut root = lines.table(root.get_ref(), Place::file(&source.name), 0, &mut faults);
        root.is_root = true;
        root.check_format()?;
        faults.or(root)
    }

    fn check_format(&self) -> Result<(), Fault> {
        let Some(node) = self.get("format") else { return Ok(()) };
        match node.read::<u32>(&mut Faults::new()) {
            Some(1..=FORMAT) => Ok(()),
            None | Some(0) => Err(node.fault("`format` is not a version", format!("write `format = {FORMAT}`"))),
            Some(newer) => Err(node.fault(
                format!("the file is in format {newer}, and this watchsim reads only format {FORMAT}"),
                "upgrade watchsim",
            )),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let key = fold_name(key);
        self.entries.iter().find(|node| fold_name(&node.key) == key)
    }

    /// The value of `key`: `None` if it is absent, `None` and a fault if it is bad.
    pub fn read<T: KnobType>(&self, key: &str, faults: &mut Faults) -> Option<T> {
        self.get(key)?.read(faults)
    }

    /// As [`Self::read`], with the unit and range of `knob`.
    pub fn read_as<T: KnobType>(&self, key: &str, knob: Knob, faults: &mut Faults) -> Option<T> {
        self.get(key)?.read_as(knob, faults)
    }

    /// As [`Self::read`], but an absent key is a fault too.
    pub fn require<T: KnobType>(&self, key: &str, faults: &mut Faults) -> Option<T> {
        if self.get(key).is_none() {
            let remedy = format!("add `{key} =` and {}", parse::describe(&T::knob_type(), &Knob::rule()));
            faults.push(self.fault(key, format!("`{key}` is missing"), remedy));
        }
        self.read(key, faults)
    }

    /// The table under `key`, if there is one.
    pub fn table(&self, key: &str, faults: &mut Faults) -> Option<&Table> {
        self.get(key)?.table(faults)
    }

    /// The tables of `[[key]]`. A lone `[key]` counts as one.
    pub fn tables(&self, key: &str, faults: &mut Faults) -> Vec<&Table> {
        self.get(key).map_or(&[][..], Node::items).iter().filter_map(|node| node.table(faults)).collect()
    }

    /// Adds a fault for each key not in `known`. Any file may have `format`, `title` and `description`.
    pub fn allow_only(&self, known: &[&str], faults: &mut Faults) {
        let anywhere: &[&str] = if self.is_root { &["format", "title", "description"] } else { &[] };
        let known = [known, anywhere].concat();
        let folded: Vec<String> = known.iter().map(|key| fold_name(key)).collect();
        for node in self.entries.iter().filter(|node| !folded.contains(&fold_name(&node.key))) {
            faults.push(node.fault(format!("unknown key `{}`", excerpt(&node.key)), suggest(&node.key, &known)));
        }
    }

    /// A fault at the line of `key`, or of this table if it has no such key.
    pub fn fault(&self, key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault::new(self.get(key).map_or(&self.place, |node| &node.place).clone(), cause, remedy)
    }
}

/// Turns the parser's byte offsets into places.
pub(crate) struct Lines {
    file: Arc<str>,
    ends: Vec<usize>,
}

impl Lines {
    pub fn new(file: &str, text: &str) -> Self {
        Self { file: file.into(), ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn index(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end < offset)
    }

    pub fn place(&self, offset: usize) -> Place {
        Place::Line(self.file.clone(), self.index(offset) + 1)
    }

    fn table(&self, table: &DeTable<'_>, place: Place, depth: usize, faults: &mut Faults) -> Table {
        let mut entries: Vec<Node> = Vec::new();
        let mut seen: HashMap<String, usize> = HashMap::new();
        for (key, value) in table {
            let node = self.node(key.get_ref(), key.span().start, value.get_ref(), depth + 1, faults);
            match seen.get(&fold_name(&node.key)) {
                Some(&first) => merge(&mut entries[first], node, faults),
                None => {
                    seen.insert(fold_name(&node.key), entries.len());
                    entries.push(node);
                }
            }
        }
        Table { place, entries, is_root: false }
    }

    fn node(&self, key: &str, offset: usize, value: &DeValue<'_>, depth: usize, faults: &mut Faults) -> Node {
        let place = self.place(offset);
        let item = match value {
            _ if depth > MAX_DEPTH => {
                let cause = format!("the nesting is deeper than the limit of {MAX_DEPTH}");
                faults.push(Fault::new(place.clone(), cause, "flatten it"));
                Item::List(Vec::new())
            }
            DeValue::Boolean(on) => Item::Bool(*on),
            DeValue::String(text) => Item::Text(text.to_string()),
            DeValue::Datetime(date) => Item::Text(date.to_string()),
            DeValue::Float(number) => Item::Number(number.as_str().to_owned()),
            DeValue::Integer(whole) => Item::Number(
                i128::from_str_radix(whole.as_str(), whole.radix()).map_or(whole.to_string(), |n| n.to_string()),
            ),
            DeValue::Array(items) => Item::List(
                items.iter().map(|item| self.node(key, item.span().start, item.get_ref(), depth + 1, faults)).collect(),
            ),
            DeValue::Table(table) => Item::Table(self.table(table, place.clone(), depth, faults)),
        };
        Node { key: key.to_owned(), place, item }
    }
}

/// Joins two spellings of one key, as in `[Pieces.hut]` and `[pieces.tower]`, or `[[Hero]]` and `[[hero]]`.
fn merge(first: &mut Node, second: Node, faults: &mut Faults) {
    let all_tables = |nodes: &[Node]| nodes.iter().all(|node| matches!(node.item, Item::Table(_)));
    match (&mut first.item, second.item) {
        (Item::Table(first), Item::Table(second)) => {
            for node in second.entries {
                let key = fold_name(&node.key);
                match first.entries.iter_mut().find(|known| fold_name(&known.key) == key) {
                    Some(known) => merge(known, node, faults),
                    None => first.entries.push(node),
                }
            }
        }
        (Item::List(first), Item::List(second)) if all_tables(first) && all_tables(&second) => {
            first.extend(second);
            first.sort_by_key(|node| if let Place::Line(_, line) = node.place { line } else { 0 });
        }
        _ => faults.push(set_twice(&second.key, second.place, &first.place)),
    }
}

pub(crate) fn set_twice(key: &str, again: Place, first: &Place) -> Fault {
    Fault::new(again, format!("`{}` is already set at {first}", excerpt(key)), "keep one of the two")
}
