//! Characteristics as players write them: `4 3 3 3 3 1 3 1 7`, `WS4 I4`, `+1 WS` or `{ ws = 4 }`.

use watchsim_settings::Table;
use watchsim_settings::{Fault, Faults, Item, Node};

use super::names::unknown;
use crate::StatChanges;
use crate::{ByStat, Stat};

/// The characteristics that were given.
pub(crate) type Stated = ByStat<Option<i8>>;

/// Whether the numbers are characteristics or changes to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Line {
    Profile,
    Changes,
}

pub(crate) fn read(node: &Node, line: Line, faults: &mut Faults) -> Stated {
    let plain = |node: &Node| match &node.item {
        Item::Number(text) | Item::Text(text) => text.clone(),
        _ => "?".to_owned(),
    };
    let parts: Vec<String> = match &node.item {
        Item::Table(table) => table.entries.iter().map(|stat| format!("{} {}", stat.key, plain(stat))).collect(),
        _ => node.items().iter().map(plain).collect(),
    };
    faults.keep(parse(&parts.join(" "), line).map_err(|fault| fault.or_at(&node.place))).unwrap_or_default()
}

/// The fault has no place.
pub(crate) fn parse(text: &str, line: Line) -> Result<Stated, Fault> {
    let fault = |cause: String, remedy: &str| Fault::unplaced(cause, remedy);
    let example = match line {
        Line::Profile => "write all of M WS BS S T W I A Ld, as in \"4 3 3 3 3 1 3 1 7\", or some, as in \"WS4 I4\"",
        Line::Changes => "write each change with its characteristic, as in \"+1 WS, -1 I\"",
    };
    let tokens = tokens(text);
    let (numbers, names): (Vec<&str>, Vec<&str>) = tokens.iter().partition(|token| !is_word(token));
    let paired = tokens.chunks(2).all(|pair| pair.len() == 2 && is_word(pair[0]) != is_word(pair[1]));
    let stats = if names.is_empty() && numbers.len() == Stat::ALL.len() {
        Stat::ALL.to_vec()
    } else if paired {
        let stat = |name: &&str| {
            let found = Stat::ALL.into_iter().find(|stat| stat.key().eq_ignore_ascii_case(name));
            found.ok_or_else(|| unknown("characteristic", name, Stat::ALL.map(Stat::heading)))
        };
        names.iter().map(stat).collect::<Result<_, _>>()?
    } else {
        return Err(fault("these are not characteristics".to_owned(), example));
    };

    let mut stated = Stated::default();
    for (stat, number) in stats.into_iter().zip(numbers) {
        let heading = stat.heading();
        if line == Line::Profile && number.starts_with('+') {
            return Err(fault(format!("{heading} is given as a change"), "write its new value, or use `bonus`"));
        }
        let (low, high) =
            if line == Line::Profile { (*stat.range().start() as i8, stat.ceiling() as i8) } else { (-10, 10) };
        let Some(value) = number.parse().ok().filter(|value| (low..=high).contains(value)) else {
            return Err(fault(format!("{heading} is not a whole number from {low} to {high}"), example));
        };
        if stated[stat].replace(value).is_some() {
            return Err(fault(format!("{heading} is given twice"), "keep one of the two"));
        }
    }
    Ok(stated)
}

fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

/// Splits at gaps, and between letters and numbers.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut rest in text.split(|letter: char| letter.is_whitespace() || ",;=:|/".contains(letter)) {
        while !rest.is_empty() {
            let end = rest.find(|letter: char| letter.is_alphabetic() != is_word(rest)).unwrap_or(rest.len());
            tokens.push(&rest[..end]);
            rest = &rest[end..];
        }
    }
    tokens
}

/// What a table's `bonus` adds to each characteristic.
pub(super) fn bonus(table: &Table, faults: &mut Faults) -> StatChanges {
    let stated = table.get("bonus").map(|node| read(node, Line::Changes, faults)).unwrap_or_default();
    let mut bonus = StatChanges::default();
    Stat::ALL.into_iter().for_each(|stat| bonus[stat] = stated[stat].unwrap_or(0));
    bonus
}
