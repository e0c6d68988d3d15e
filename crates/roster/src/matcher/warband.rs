//! Which list a roster was chosen from.

use watchsim_warriors::{ListEntry, gist};

use super::names::{Found, find_unit, name_words, nearest};
use super::type_name;
use crate::phrase::words;
use crate::roster::{Entry, Roster};

/// The list of what any warband may hire.
pub(super) const COMMON: &str = "common";
/// The list that those of three cities extend.
const GENERAL: &str = "mercenaries";

/// The list that the file names, or else the one that its warriors belong to; `None` if there is none.
pub(super) fn choose<'a>(roster: &mut Roster<'a>) -> Option<&'a ListEntry> {
    let catalogue = &roster.vocabulary.catalogue;
    let lists: Vec<&ListEntry> = catalogue.lists.iter().filter(|list| list.name != COMMON).collect();
    let (stated, found) = stated(roster, &lists).map_or((None, Found::Unknown), |(typed, found)| (Some(typed), found));
    if let Found::Exact(at) | Found::Near(at) = found
        && lists[at].name == GENERAL
        && let Some(city) = clued(roster, &lists, |at| {
            lists[at].name != GENERAL && lists[at].names.iter().any(|it| it.ends_with("Mercenaries"))
        })
    {
        roster.note(0, format!("going by its other words, took the mercenaries for `{}`", lists[city].name));
        return Some(lists[city]);
    }
    let (found, cause) = match (found, &stated) {
        (Found::Exact(at), _) => return Some(lists[at]),
        (Found::Near(at), Some(typed)) => (Found::Near(at), format!("took the warband `{typed}` for")),
        (Found::Ambiguous(several), _) => (Found::Ambiguous(several), String::new()),
        _ => (inferred(&lists, roster, stated.is_some()), "going by its warriors, took the warband for".to_owned()),
    };
    let name = stated.map_or(String::new(), |typed| format!(" `{typed}`"));
    match found {
        Found::Exact(at) | Found::Near(at) => {
            roster.note(0, format!("{cause} `{}`", lists[at].name));
            return Some(lists[at]);
        }
        Found::Ambiguous(several) => {
            let names: Vec<&str> = several.iter().map(|&at| lists[at].name.as_str()).collect();
            let remedy = format!("say which in the file, as in `Warband: {}`", names[0]);
            roster.refuse(0, format!("the warband{name} could be any of {}", names.join(", ")), remedy);
        }
        Found::Unknown => {
            let cause =
                format!("the warband{name} is of no known list, so it has no rules of its own, and is not evil");
            roster.note(0, cause);
        }
    }
    None
}

/// What the file calls the warband, and the list of that name. Of several names, one that is a list's is meant.
fn stated(roster: &mut Roster, lists: &[&ListEntry]) -> Option<(String, Found<usize>)> {
    let mut said = std::mem::take(&mut roster.lists);
    said.dedup_by(|later, first| later.1 == first.1);
    let catalogue = &roster.vocabulary.catalogue;
    let mut all: Vec<_> = said
        .into_iter()
        .take(20)
        .map(|(line, typed)| (line, named(lists, catalogue.respelled(&typed)), typed))
        .collect();
    all.sort_by_key(|(_, found, _)| match *found {
        Found::Exact(at) | Found::Near(at) if lists[at].name == GENERAL => 2,
        Found::Exact(_) => 0,
        Found::Near(_) => 1,
        _ => 3,
    });
    let mut exact =
        all.iter().filter_map(|(line, found, _)| if let Found::Exact(at) = *found { Some((*line, at)) } else { None });
    if let Some((_, first)) = exact.next()
        && let Some((line, other)) = exact.find(|&(_, at)| at != first && lists[at].name != GENERAL)
    {
        let cause = format!("the file has warbands of both `{}` and `{}`", lists[first].name, lists[other].name);
        roster.refuse(line, cause, "keep one warband to a file");
    }
    all.into_iter().next().map(|(_, found, typed)| (typed, found))
}

/// The first `wanted` list that the title, the lines before the warriors or the file's name mention.
fn clued(roster: &Roster, lists: &[&ListEntry], wanted: impl Fn(usize) -> bool) -> Option<usize> {
    let clues = roster
        .title
        .iter()
        .chain(roster.clues.iter().take(20))
        .chain([&roster.file])
        .map(|clue| name_words(&words(clue)));
    let mut mentioned = clues.flat_map(|clue| {
        let is_mentioned = move |at: &usize| {
            lists[*at].names.iter().any(|name| name_words(name).iter().all(|word| clue.contains(word)))
        };
        let mut found: Vec<usize> = (0..lists.len()).filter(is_mentioned).collect();
        found.sort_by_key(|&at| lists[at].name == GENERAL);
        found
    });
    mentioned.find(|&at| wanted(at))
}

fn named(lists: &[&ListEntry], typed: &str) -> Found<usize> {
    let spelled = || lists.iter().enumerate().flat_map(|(at, list)| list.names.iter().map(move |name| (name, at)));
    let typed_words = name_words(typed);
    nearest(typed, spelled().map(|(name, at)| (gist(name), at)))
        .or(|| {
            // "Mercenaries of Middenheim" has all the words of two lists' names, and the longer name wins.
            let within =
                || spelled().filter(|(name, _)| name_words(name).iter().all(|word| typed_words.contains(word)));
            let is_general = |at: usize| lists[at].name == GENERAL;
            let weight = |(name, at): &(&String, usize)| (!is_general(*at), name_words(name).len());
            let most = within().map(|it| weight(&it)).max();
            Found::among(within().filter(|it| Some(weight(it)) == most).map(|(_, at)| at))
        })
        .or(|| {
            let is_code = |name: &str| typed.len() > 2 && name.starts_with(&typed.to_lowercase());
            Found::among((0..lists.len()).filter(|&at| is_code(&lists[at].name)))
        })
}

/// The lists that know most of the roster's types, narrowed by its other words.
fn inferred(lists: &[&ListEntry], roster: &Roster, is_named: bool) -> Found<usize> {
    let catalogue = &roster.vocabulary.catalogue;
    let fit = |list: &ListEntry, entry: &Entry| match find_unit(list, type_name(roster.vocabulary, &entry.unit), false)
    {
        Found::Exact(_) => 2,
        Found::Near(_) => 1,
        _ => 0,
    };
    let is_common = |entry: &&Entry| catalogue.lists.iter().any(|list| list.name == COMMON && fit(list, entry) == 2);
    let telling: Vec<&Entry> = roster.entries.iter().filter(|entry| !is_common(entry)).collect();
    let scores: Vec<usize> = lists.iter().map(|list| telling.iter().map(|entry| fit(list, entry)).sum()).collect();
    let best = scores.iter().copied().max().unwrap_or(0);
    // A warband that has a name of its own is taken for one of ours only on strong evidence.
    let needed = if is_named { telling.len() * 3 / 2 } else { telling.len() };
    let leaders: Vec<usize> = (0..lists.len()).filter(|&at| scores[at] == best && best >= needed.max(1)).collect();
    clued(roster, lists, |at| leaders.contains(&at)).map_or_else(|| Found::among(leaders.clone()), Found::Near)
}
