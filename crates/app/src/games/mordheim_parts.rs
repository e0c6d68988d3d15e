//! The parts of a Mordheim scenario, for `explain`.

use watchsim_lab::{Part, Side, listed_up_to};
use watchsim_settings::{Setting, Settings, Type, Value, is_under, same_name};

/// The kinds of block that act in play, those that best name a group of them first.
const BLOCKS: [&str; 6] = ["victory", "objects", "actions", "models", "events", "awards"];
/// Rules that only count what was won.
const AFTER_THE_GAME: [&str; 3] = ["experience", "loot", "reward"];

pub(super) fn parts(settings: &Settings) -> Vec<Part> {
    let knobs = settings.knobs();
    let is_changed = |key: &&str| knobs.iter().any(|it| it.key == *key && !it.is_default());
    let last_turn: Vec<&str> = ["at_turn_limit", "may_be_wiped_out"].into_iter().filter(is_changed).collect();
    let general = [
        Some(table()),
        Part::if_unequal(settings, "rout", "the difference in Rout tests", &["rout"]),
        Part::if_unequal(settings, "handicaps", "the handicaps", &["extra_models", "extra_gold", "bonus"]),
        (!last_turn.is_empty()).then(|| Part::dropping("ending", "the way that the game ends", last_turn)),
    ];
    general.into_iter().flatten().chain(rules(settings)).chain(blocks(settings, &knobs)).collect()
}

/// Without it the terrain stays, and the sides draw lots for their edges and roll for the first turn.
fn table() -> Part {
    let changes = [("edges_by_lot", "true"), ("deploys_first", "roll-off"), ("first_turn", "roll-off")];
    Part {
        changes: changes.map(|(key, value)| (key.to_owned(), value.to_owned())).to_vec(),
        ..Part::dropping("table", "the table and set-up", Side::BOTH.map(|side| format!("{side}.deploy")))
    }
}

fn rules(settings: &Settings) -> Vec<Part> {
    let rule = |part: &Part| part.name.rsplit('.').next().unwrap_or_default().to_owned();
    let mut parts = Part::of_switches(settings);
    parts.retain(|part| rule(part) != "rout" && !AFTER_THE_GAME.contains(&&*rule(part)));
    // A reserve needs whatever calls it.
    parts.sort_by_key(|part| rule(part) == "reserve");
    // So a beacon is left out by making it one that nobody can light.
    for part in parts.iter_mut().filter(|part| part.name == "beacon") {
        let never = [("first_roll", "12"), ("step", "0"), ("lit_on_turn", "none")];
        part.changes = never.map(|(key, value)| (format!("beacon.{key}"), value.to_owned())).to_vec();
    }
    parts
}

/// Tables of blocks that name each other, or share a flag, are one part.
fn blocks(settings: &Settings, knobs: &[Setting]) -> Vec<Part> {
    let named =
        |kind: &'static str| settings.tables(kind).into_iter().map(move |name| (format!("{kind}.{name}"), name));
    let tables: Vec<(String, String)> = BLOCKS.into_iter().flat_map(named).collect();
    let words: Vec<Vec<&str>> = tables.iter().map(|(table, _)| names_in(knobs, table)).collect();
    let flags: Vec<Vec<&Value>> = tables.iter().map(|(table, _)| flags_in(knobs, table)).collect();
    let names = |one: usize, other: usize| words[one].iter().any(|word| same_name(word, &tables[other].1));
    let are_linked =
        |one, other| names(one, other) || names(other, one) || flags[one].iter().any(|it| flags[other].contains(it));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for table in 0..tables.len() {
        let linked = groups.extract_if(.., |group| group.iter().any(|&other| are_linked(table, other)));
        let mut group: Vec<usize> = linked.flatten().chain([table]).collect();
        group.sort_unstable();
        groups.push(group);
    }
    groups.sort();
    let part = |group: &Vec<usize>| {
        let (first, name) = &tables[group[0]];
        let others = listed_up_to(3, group[1..].iter().map(|&table| format!("`{}`", tables[table].1)));
        let words = if others.is_empty() { format!("`{name}`") } else { format!("`{name}` with {others}") };
        let dropped = group.iter().map(|&table| &tables[table].0);
        (!is_under(first, "awards")).then(|| Part::dropping(first, &words, dropped))
    };
    groups.iter().filter_map(part).collect()
}

/// The words in a table that could be another's name: its values, and the entries of its `results`.
fn names_in<'a>(knobs: &'a [Setting], table: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for knob in knobs.iter().filter(|knob| is_under(&knob.key, table)) {
        words.extend(knob.key.split_once(".results.").and_then(|(_, rest)| rest.split('.').next()));
        let values = if let Value::List(items) = knob.value { items } else { std::slice::from_ref(knob.value) };
        let is_text = matches!(knob.declaration.ty.required(), Type::Text | Type::List(_));
        words.extend(
            values.iter().filter_map(|it| if let Value::Text(text) = it { is_text.then_some(&**text) } else { None }),
        );
    }
    words
}

fn flags_in<'a>(knobs: &[Setting<'a>], table: &str) -> Vec<&'a Value> {
    let own = knobs.iter().filter(|knob| is_under(&knob.key, table) && knob.key.ends_with("flag"));
    own.map(|knob| knob.value).filter(|value| **value != Value::None).collect()
}
