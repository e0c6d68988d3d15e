//! A TOML file as a tree that remembers its lines. Every TOML input is read through it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::fault::FLOOD;
use crate::names::{excerpt, folded, same_name};
use crate::write::one_line;
use crate::{Fault, Faults, Knob, KnobType, Place, Source, fold_name, parse, suggest, syntax};

/// The newest version of the file formats.
pub const FORMAT: u32 = 1;
/// The keys that any file may have.
pub const COMMON_KEYS: [&str; 3] = ["format", "title", "description"];
pub(crate) const MAX_DEPTH: usize = 32;
/// Several times what the largest table of terrain takes. A file full of values would take many seconds to check.
const MAX_VALUES: usize = 30_000;
/// Keys, values, punctuation, spaces and line ends. The parser keeps them all, so they are counted before it starts.
const MAX_TOKENS: usize = 20 * MAX_VALUES;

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

/// One part of a TOML key, in quotes if it needs them.
pub fn quoted_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if is_bare { key.to_owned() } else { one_line(key) }
}

impl Item {
    /// As one line of TOML.
    pub fn inline(&self) -> String {
        match self {
            Self::Bool(on) => on.to_string(),
            Self::Number(digits) => digits.clone(),
            Self::Text(text) => one_line(text),
            Self::List(nodes) => {
                format!("[{}]", nodes.iter().map(|it| it.item.inline()).collect::<Vec<_>>().join(", "))
            }
            Self::Table(table) => {
                let pairs = table.entries.iter().map(|it| format!("{} = {}", quoted_key(&it.key), it.item.inline()));
                format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }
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
    /// Reads one line of TOML, all of which is at `place`.
    pub(crate) fn of_inline(key: &str, text: &str, place: &Place) -> Result<Self, Faults> {
        let at_place = |fault: Fault| Fault { place: place.clone(), ..fault };
        let table = Table::parse(&Source::new("", format!("value = {text}")));
        let table = table.map_err(|faults| faults.into_iter().map(at_place).collect::<Faults>())?;
        let item = table.entries.into_iter().next().map_or(Item::Text(text.to_owned()), |node| node.item);
        let mut node = Self { key: key.to_owned(), place: place.clone(), item };
        node.move_to(place);
        Ok(node)
    }

    fn move_to(&mut self, place: &Place) {
        self.place = place.clone();
        match &mut self.item {
            Item::List(nodes) => nodes.iter_mut().for_each(|node| node.move_to(place)),
            Item::Table(table) => {
                table.place = place.clone();
                table.entries.iter_mut().for_each(|node| node.move_to(place));
            }
            _ => {}
        }
    }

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
    /// Reads a file and checks its `format`. A value or a key may lack its quotes, or have curly ones.
    pub fn parse(source: &Source) -> Result<Self, Faults> {
        let mut faults = Faults::new();
        Self::salvage(source, &mut faults).filter(|_| faults.is_empty()).ok_or(faults)
    }

    /// As [`Self::parse`], but gives what is left of a file with broken lines, so that it can be checked too.
    pub(crate) fn salvage(source: &Source, faults: &mut Faults) -> Option<Self> {
        let text = source.text.trim_start_matches('\u{feff}');
        if toml_parser::Source::new(text).lex().nth(MAX_TOKENS).is_some() {
            let cause = format!("the file has more than the limit of {MAX_TOKENS} words, marks and lines");
            faults.push(Fault::new(Place::file(&source.name), cause, "check that it is the right file"));
            return None;
        }
        let mut root = Self::strict(&source.name, text).or_else(|_| {
            let ((mended, broken), lines) = (syntax::repair(text), Lines::new(&source.name, text));
            faults.extend(broken.into_iter().map(|(offset, fault)| fault.or_at(&lines.place(offset))));
            Self::strict(&source.name, &mended)
        });
        if let Ok(root) = &mut root {
            root.is_root = true;
        }
        let root = faults.keep(root)?;
        faults.keep(root.check_format()).map(|()| root)
    }

    fn strict(file: &str, text: &str) -> Result<Self, Faults> {
        let (lines, mut faults) = (Lines::new(file, text), Faults::new());
        let (root, errors) = DeTable::parse_recoverable(text);
        let place = |error: &toml::de::Error| error.span().map_or(Place::file(file), |span| lines.place(span.start));
        let mut errors: Vec<Fault> =
            errors.iter().take(FLOOD).map(|it| syntax::explain(it.message(), place(it))).collect();
        if !errors.is_empty() {
            // One slip draws several complaints from the parser.
            errors.dedup_by(|later, first| later.place == first.place || later.place.line_number() == 0);
            return Err(errors.into_iter().collect());
        }
        if root.get_ref().values().map(|value| count_values(value.get_ref())).sum::<usize>() > MAX_VALUES {
            let cause = format!("the file has more than the limit of {MAX_VALUES} values and tables");
            return Err(Fault::new(Place::file(file), cause, "check that it is the right file").into());
        }
        let root = lines.table(root.get_ref(), Place::file(file), 0, &mut faults);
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
        let key = folded(key);
        self.entries.iter().find(|node| folded(&node.key) == key)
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
        self.require_as(key, Knob::rule(), faults)
    }

    /// As [`Self::require`], with the unit and range of `knob`.
    pub fn require_as<T: KnobType>(&self, key: &str, knob: Knob, faults: &mut Faults) -> Option<T> {
        if self.get(key).is_none() {
            let remedy = format!("add `{key} =` and {}", parse::describe(&T::knob_type(), &knob));
            faults.push(self.fault(key, format!("`{key}` is missing"), remedy));
        }
        self.read_as(key, knob, faults)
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
        let anywhere: &[&str] = if self.is_root { &COMMON_KEYS } else { &[] };
        let known = [known, anywhere].concat();
        let is_known = |key: &str| known.contains(&key) || known.iter().any(|known| same_name(known, key));
        for node in self.entries.iter().filter(|node| !is_known(&node.key)) {
            faults.push(node.fault(format!("unknown key `{}`", excerpt(&node.key)), suggest(&node.key, &known)));
        }
    }

    /// A fault at the line of `key`, or of this table if it has no such key.
    pub fn fault(&self, key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
        Fault::new(self.get(key).map_or(&self.place, |node| &node.place).clone(), cause, remedy)
    }
}

/// Turns the parser's byte offsets into places.
struct Lines {
    file: Arc<str>,
    ends: Vec<usize>,
}

impl Lines {
    pub(crate) fn new(file: &str, text: &str) -> Self {
        Self { file: file.into(), ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    /// The line that holds `offset`, counted from 0.
    pub(crate) fn index(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end < offset)
    }

    pub(crate) fn place(&self, offset: usize) -> Place {
        Place::Line(self.file.clone(), self.index(offset) + 1)
    }

    fn table(&self, table: &DeTable<'_>, place: Place, depth: usize, faults: &mut Faults) -> Table {
        let node = |(key, value): (&Spanned<Cow<str>>, &Spanned<DeValue>)| {
            self.node(key.get_ref(), key.span().start, value.get_ref(), depth + 1, faults)
        };
        let entries = merged(table.iter().map(node).collect(), faults);
        Table { place, entries, is_root: false }
    }

    fn node(&self, key: &str, offset: usize, value: &DeValue<'_>, depth: usize, faults: &mut Faults) -> Node {
        let place = self.place(offset);
        let item = match value {
            _ if depth > MAX_DEPTH => {
                faults.push(too_deep(place.clone()));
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

fn count_values(value: &DeValue<'_>) -> usize {
    1 + match value {
        DeValue::Array(items) => items.iter().map(|item| count_values(item.get_ref())).sum(),
        DeValue::Table(table) => table.values().map(|item| count_values(item.get_ref())).sum(),
        _ => 0,
    }
}

/// The nodes with one for each key.
fn merged(nodes: Vec<Node>, faults: &mut Faults) -> Vec<Node> {
    let (mut entries, mut seen) = (Vec::new(), HashMap::new());
    for node in nodes {
        let index = *seen.entry(fold_name(&node.key)).or_insert(entries.len());
        match entries.get_mut(index) {
            Some(first) => merge(first, node, faults),
            None => entries.push(node),
        }
    }
    entries
}

/// Joins two spellings of one key, as in `[Pieces.hut]` and `[pieces.tower]`, or `[[Hero]]` and `[[hero]]`.
fn merge(first: &mut Node, second: Node, faults: &mut Faults) {
    let all_tables = |nodes: &[Node]| nodes.iter().all(|node| matches!(node.item, Item::Table(_)));
    match (&mut first.item, second.item) {
        (Item::Table(first), Item::Table(second)) => {
            first.entries.extend(second.entries);
            first.entries = merged(std::mem::take(&mut first.entries), faults);
        }
        (Item::List(first), Item::List(second)) if all_tables(first) && all_tables(&second) => {
            first.extend(second);
            first.sort_by_key(|node| node.place.line_number());
        }
        _ => faults.push(set_twice(&second.key, second.place, &first.place)),
    }
}

pub(crate) fn too_deep(place: Place) -> Fault {
    Fault::new(place, format!("the nesting is deeper than the limit of {MAX_DEPTH}"), "flatten it")
}

pub(crate) fn set_twice(key: &str, again: Place, first: &Place) -> Fault {
    Fault::new(again, format!("`{}` is already set at {first}", excerpt(key)), "keep one of the two")
}
