//! YAML and JSON: warriors as records, under keys that differ from one builder to the next. Toolheim's YAML heads each
//! with `hero: Name (Type) [20XP]` or `group: Name (4 Type)`.

use watchsim_warriors::Rank;

use crate::field::{Field, rank_named, yes_or_no};
use crate::phrase::{asides, brackets, key, tidy, whole, words};
use crate::roster::{Entry, Item, MOST_ITEMS, Roster};
use crate::status::Status;
use crate::tree::Tree;

/// As many as a sheet has columns.
const MOST_KEYS: usize = 256;
const HEADLINES: [&str; 2] = ["hero", "group"];
/// The keys of a table that stands for one value.
const VALUES: [&str; 4] = ["current", "value", "name", "label"];
const ITEM_NAMES: [&str; 14] = [
    "name",
    "weapon",
    "equipmentname",
    "rule",
    "rulename",
    "skill",
    "skillname",
    "spell",
    "spellname",
    "item",
    "itemname",
    "label",
    "title",
    "id",
];

/// Whether the text has Toolheim's keys.
pub(super) fn is_toolheim(text: &str) -> bool {
    let labels = || text.lines().filter_map(|line| line.split_once(':')).map(|(label, _)| label);
    labels().any(|label| label.starts_with([' ', '-', '\t']) && HEADLINES.contains(&&*key(label)))
        && labels().any(|label| ["heros", "heroes", "henchmen"].contains(&&*key(label)))
}

/// Whether the text has indented keys that give a type, as YAML of any layout would.
pub(super) fn may_be_yaml(text: &str) -> bool {
    let has_type = |line: &str| {
        let mut keys = line.split([',', '{']).filter_map(|part| Some(part.split_once(':')?.0));
        line.starts_with([' ', '-'])
            && keys.any(|label| {
                ["type", "unit", "class", "role", "unittype"].contains(&&*key(label)) && !label.contains('*')
            })
    };
    text.lines().any(has_type)
}

/// What the keys above a record say of it.
#[derive(Clone, Copy, Default)]
struct Context {
    rank: Option<Rank>,
    status: Status,
    section: usize,
}

impl Context {
    fn entry(self, line: usize) -> Entry {
        Entry { line, heading_rank: self.rank, status: self.status, section: self.section, ..Entry::default() }
    }
}

pub(super) fn read(tree: &Tree, roster: &mut Roster) {
    match tree.is_list() {
        true => warriors(tree, Context::default(), roster),
        false => warband(tree, Context::default(), roster),
    }
}

fn is_record(node: &Tree) -> bool {
    let has = |test: fn(Field) -> bool| node.children.iter().any(|child| Field::named(&child.label).is_some_and(test));
    let holds_warriors = node.children.iter().any(|child| {
        child.is_list()
            && child.children.iter().any(|it| {
                it.children.iter().any(|it| matches!(Field::named(&it.label), Some(Field::Stats | Field::Items(_))))
            })
    });
    !holds_warriors
        && (has(|it| matches!(it, Field::Type | Field::Who | Field::Hero))
            || has(|it| it == Field::Name) && has(|it| matches!(it, Field::Items(_) | Field::Stats | Field::Stat(_))))
}

fn warband(tree: &Tree, context: Context, roster: &mut Roster) {
    for node in tree.children.iter().filter(|node| !node.is_empty()) {
        if roster.is_hopeless() {
            return;
        }
        let (label, status) = (words(&node.label), Status::of_heading(&node.label));
        let is_idle = pattern!(
            r"\b(?:id|uuid|version|schema|format|app|generator|exported|created|updated|modified|date|url|",
            r"link|player|owner|author|",
            r"campaign|cash|gold|gc|crowns|treasure|treasury|shards|wyrdstone|rating|limit|max|alignment|",
            r"objective|achiev\w+|active|",
            r"cost|points|totals?|wins|losses|draws|games|battles|log|history|meta|metadata|system|game|rout)\b",
        );
        match (label.as_str(), Field::named(&node.label)) {
            ("army name" | "warband name" | "title", _) | (_, Some(Field::Name)) if node.children.is_empty() => {
                roster.title = Some(tidy(&node.text));
                roster.clues.push(node.text.clone());
            }
            (_, Some(Field::List | Field::Type)) if node.children.is_empty() => list(node, roster),
            (_, Some(Field::List | Field::Type)) if key(&label) != "warband" && node.get(&ITEM_NAMES).is_some() => {
                node.get(&ITEM_NAMES).into_iter().for_each(|name| list(name, roster))
            }
            ("actual army size" | "size" | "model count", _) if whole(&node.text).is_some() => {
                roster.stated_size = whole(&node.text).map(|size| (node.line, size))
            }
            _ if rank_named(&label).is_some() || label == "leader" && is_record(node) => {
                warriors(node, Context { rank: rank_named(&label), ..context }, roster)
            }
            (_, Some(Field::Items("gear"))) => {}
            _ if !node.children.is_empty() && status.is_none() && roster.vocabulary.exact_unit(&label).is_some() => {
                under_their_type(node, context, roster)
            }
            _ if matches!(status, Some(Status::Stored | Status::Lost | Status::Planned)) => {}
            _ if matches!(status, Some(Status::Dead | Status::Absent)) && whole(&node.text).is_none() => {
                warriors(node, Context { status: status.unwrap_or_default(), section: node.line, ..context }, roster);
            }
            _ if is_idle.is_match(&label) && status != Some(Status::InPlay)
                || is_idle.is_match(&label) && node.children.is_empty() => {}
            _ if node.children.is_empty() || status == Some(Status::Past) => unread(node, roster),
            _ if tree.children.len() == 1 && !node.is_list() && status.is_none() => {
                roster.clues.push(node.label.clone());
                warband(node, context, roster);
            }
            _ if node.is_list() || node.children.iter().all(is_record) => {
                if status == Some(Status::InPlay) || key(&label) == "groups" {
                    warriors(node, context, roster);
                } else if node.children.iter().all(|it| {
                    is_record(it)
                        && it.text_of(&["type", "unit"]).is_some_and(|unit| roster.vocabulary.unit(&unit).is_some())
                }) {
                    roster.note(node.line, format!("took the warriors under `{}` to be in play", tidy(&node.label)));
                    warriors(node, context, roster);
                } else {
                    unread(node, roster);
                }
            }
            _ if status == Some(Status::InPlay) || ["data", "export", "payload", "info"].contains(&&*label) => {
                warband(node, context, roster)
            }
            _ => unread(node, roster),
        }
    }
}

/// A key that is a type holds one record, or several under their names.
fn under_their_type(node: &Tree, context: Context, roster: &mut Roster) {
    let is_one = node.children.iter().any(|child| Field::named(&child.label).is_some() || child.children.is_empty());
    for record in if is_one { std::slice::from_ref(node) } else { &node.children } {
        let name = Some(tidy(&record.label)).filter(|name| !is_one && !name.is_empty());
        let mut entry = Entry { unit: tidy(&node.label), name, ..context.entry(record.line) };
        if record.is_list() {
            add_item(roster, &mut entry, "gear", &Tree { label: String::new(), ..record.clone() });
            roster.add(entry);
        } else {
            warrior(record, entry, roster);
        }
    }
}

fn unread(node: &Tree, roster: &mut Roster) {
    roster.leave_unread(node.line, format!("the key `{}`", tidy(&node.label)));
}

/// `Name (Type)`, or either alone.
fn list(node: &Tree, roster: &mut Roster) {
    let (outside, within) = (brackets(&node.text).0, asides(&node.text).pop());
    let within = within
        .filter(|within| roster.vocabulary.mentions_a_list(within) || !roster.vocabulary.mentions_a_list(&outside));
    if within.is_some() || key(&node.label) == "warband" && !roster.vocabulary.mentions_a_list(&outside) {
        roster.title.get_or_insert(outside.clone());
    }
    roster.lists.push((node.line, within.unwrap_or(outside)));
}

fn warriors(node: &Tree, context: Context, roster: &mut Roster) {
    let is_one = !node.is_list() && (node.children.is_empty() || is_record(node));
    for record in if is_one { std::slice::from_ref(node) } else { &node.children }.iter().filter(|it| !it.is_empty()) {
        if roster.is_hopeless() {
            return;
        }
        let (mut entry, status) = (context.entry(record.line), context.status);
        // A record may stand under its warrior's name.
        let record = match &record.children[..] {
            [only] if Field::named(&only.label).is_none() && !only.label.is_empty() => only,
            _ => record,
        };
        let name = Some(&record.label).filter(|label| !is_one && !label.is_empty());
        if record.children.is_empty() || record.is_list() {
            let text = [name.map_or("", String::as_str), &record.text].join(": ");
            if status != Status::InPlay && roster.headline(&text).is_none() {
                roster.mentions.push((record.line, status, text));
                continue;
            }
            roster.identify(&mut entry, &text);
            record.children.iter().for_each(|item| add_item(roster, &mut entry, "gear", item));
            roster.add(entry);
        } else {
            entry.name = name.filter(|_| record.get(&["name"]).is_none()).map(|name| tidy(name));
            warrior(record, entry, roster);
        }
    }
}

fn warrior(record: &Tree, mut entry: Entry, roster: &mut Roster) {
    let is_headline = |field: &Tree| HEADLINES.contains(&&*key(&field.label)) && field.text.contains('(');
    if record.children.len() > MOST_KEYS {
        return roster.refuse(
            record.line,
            format!("a warrior has more than the limit of {MOST_KEYS} keys"),
            "check that it is a roster",
        );
    }
    let fields = record.children.iter().filter(|field| !names_an_equipment_list(field, record));
    let mut fields: Vec<&Tree> = fields.collect();
    if !fields.iter().any(|field| is_headline(field)) {
        fields.sort_by_cached_key(|field| Field::named(&field.label).unwrap_or(Field::Idle).order());
    }
    for field in fields {
        if roster.is_hopeless() {
            return;
        }
        if !is_headline(field) {
            fill(roster, &mut entry, field);
            continue;
        }
        if !entry.unit.is_empty() {
            roster.note(
                field.line,
                format!("took `{}` for another warrior, though it has no `-` before it", tidy(&field.text)),
            );
            let next =
                Entry { line: field.line, heading_rank: entry.heading_rank, status: entry.status, ..Entry::default() };
            roster.add(std::mem::replace(&mut entry, next));
        }
        entry.rank = entry.rank.or(entry.heading_rank);
        roster.identify_by_brackets(&mut entry, &field.text.replace([':', ';', '|'], ",").replace(" - ", " "));
    }
    roster.add(entry);
}

/// Beside `weapons`, an `equipment` such as "SkavenHeroes" is what he may buy, not what he has.
fn names_an_equipment_list(field: &Tree, record: &Tree) -> bool {
    let is_identifier = !field.text.contains([' ', ','])
        && field.text.chars().skip(1).any(char::is_uppercase)
        && field.text.contains(char::is_lowercase);
    is_identifier
        && key(&field.label) == "equipment"
        && record.get(&["weapons"]).is_some_and(|weapons| weapons.text.is_empty())
}

/// A field whose value may be text, a list of names or of records, or a table of characteristics.
fn fill(roster: &mut Roster, entry: &mut Entry, field: &Tree) {
    let line = field.line;
    // A warband's inventory is its store, but a warrior's is what he carries.
    match Field::named(&field.label).or((key(&field.label) == "inventory").then_some(Field::Items("gear"))) {
        _ if field.children.is_empty() => roster.fill(entry, line, &field.label, &field.text),
        Some(Field::Stats) if field.is_list() => {
            let values: Vec<&str> = field.children.iter().map(|stat| stat.text.as_str()).collect();
            roster.fill(entry, line, &field.label, &values.join(" "));
        }
        Some(Field::Stats | Field::Status) if !field.is_list() => {
            field.get(&["current"]).unwrap_or(field).children.iter().for_each(|it| fill(roster, entry, it))
        }
        Some(Field::Items(key)) => add_item(roster, entry, key, &Tree { label: String::new(), ..field.clone() }),
        Some(Field::Count) if field.is_list() && field.children.iter().all(|it| it.children.is_empty()) => {
            roster.fill(entry, line, "count", &field.children.len().to_string());
        }
        Some(Field::Notes | Field::Status) => {
            field.children.iter().for_each(|note| roster.fill(entry, note.line, &field.label, &note.text))
        }
        Some(Field::Idle) => {}
        Some(Field::Price) if field.children.iter().all(|it| whole(&it.text).is_some()) => {}
        Some(_) if field.get(&VALUES).is_some() => {
            roster.fill(entry, line, &field.label, &field.text_of(&VALUES).unwrap_or_default());
        }
        Some(_) | None => unread(field, roster),
    }
}

/// A name, a name with its count, a record of one item, or a collection of any of these.
fn add_item(roster: &mut Roster, entry: &mut Entry, key: &'static str, item: &Tree) {
    if entry.items.len() > MOST_ITEMS || roster.is_hopeless() {
        return;
    }
    let inner_key = match Field::named(&item.label) {
        Some(Field::Items(key)) if !item.label.is_empty() => Some(key),
        _ => item.label.is_empty().then_some(key),
    };
    if let Some(name) = item.get(&ITEM_NAMES).filter(|name| {
        name.children.is_empty()
            && (item.children.len() == 1
                || !matches!(Field::named(&name.label), Some(Field::Items(_)))
                || !item.children.iter().all(|it| matches!(Field::named(&it.label), Some(Field::Items(_)))))
    }) {
        return add_record(roster, entry, inner_key.unwrap_or(key), name, item);
    }
    match (inner_key, &item.children[..], yes_or_no(&item.text)) {
        (Some(key), [], _) => roster.add_items(entry, item.line, key, &item.text),
        (Some(key), items, _) => items.iter().for_each(|item| add_item(roster, entry, key, item)),
        (None, [], Some(false)) => {}
        (None, [], _) if crate::stats::stat_named(&item.label).is_some() => {
            let sign = if item.text.starts_with(['+', '-']) { "" } else { "+" };
            roster.add_items(entry, item.line, key, &format!("{sign}{} {}", item.text, item.label));
        }
        (None, [], Some(true)) => {
            entry.items.push(Item { text: tidy(&item.label), count: whole(&item.text), key, line: item.line })
        }
        (None, [], None) => entry.items.push(Item {
            text: tidy(&format!("{} ({})", item.label, item.text)).replace(" ()", ""),
            count: None,
            key,
            line: item.line,
        }),
        (None, _, _)
            if matches!(Status::of_heading(&item.label), Some(Status::Stored | Status::Lost | Status::Planned)) =>
        {
            roster.note(item.line, format!("what `{}` has under `{}` is left out", entry.label(), tidy(&item.label)));
        }
        (None, _, _) => unread(item, roster),
    }
}

/// Builders add the item's own rules, which are taken from the book instead.
fn add_record(roster: &mut Roster, entry: &mut Entry, key: &'static str, name: &Tree, record: &Tree) {
    let (mut count, mut remarks) = (None, Vec::new());
    for field in record.children.iter().filter(|field| !std::ptr::eq(*field, name) && !field.is_empty()) {
        let label = words(&field.label);
        let is_of_the_book = pattern!(
            r"\b(?:id|type|kind|category|slot|list|effect|text|description|range|distance|strength|traits|",
            r"rules?|special|price|cost|value|",
            r"rarity|difficulty|prerequisite|upgrade|save|source|free|roll|number|lore|school|casting)\b",
        );
        match (label.as_str(), yes_or_no(&field.text)) {
            ("quantity" | "qty" | "count" | "amount" | "number", _)
                if key != "spells" && whole(&field.text).is_some() =>
            {
                count = whole(&field.text)
            }
            ("equipped" | "is equipped" | "carried" | "active", Some(is_so))
            | ("in stash" | "stashed" | "stored" | "lost" | "sold", Some(is_so)) => {
                let is_carried = is_so == ["equipped", "is equipped", "carried", "active"].contains(&&*label);
                remarks.extend((!is_carried).then(|| "not carried".to_owned()));
            }
            ("status" | "state" | "location" | "material" | "poison" | "notes" | "note", None)
                if field.children.is_empty() =>
            {
                remarks.push(field.text.clone())
            }
            _ if is_of_the_book.is_match(&label) => {}
            _ => unread(field, roster),
        }
    }
    let text = if remarks.is_empty() { name.text.clone() } else { format!("{} ({})", name.text, remarks.join(", ")) };
    let first = entry.items.len();
    match text.contains(',') && remarks.is_empty() {
        true => entry.items.push(Item { text: tidy(&text), count: None, key, line: name.line }),
        false => roster.add_items(entry, name.line, key, &text),
    }
    entry.items[first..].iter_mut().for_each(|item| item.count = count.or(item.count));
}
