//! Names as players write them.

use std::collections::HashMap;

use watchsim_settings::{Fault, Faults, Node, Place, Table, suggest};

/// Each unknown name is compared with all the known ones, which would be slow for more.
const MOST_LISTED: usize = 1000;

/// What is left of a name without its case, spacing, punctuation, plurals and anything in brackets.
///
/// Dropping every `s` makes "Marks Men", "Marksmen" and "Marksman" alike, wherever the words are split.
pub fn gist(name: &str) -> String {
    let name = name.split('(').next().filter(|before| !before.trim().is_empty()).unwrap_or(name);
    by_word(name, singular).replace('s', "")
}

/// Whether two names differ only in case, spacing, punctuation and plurals. `pike` and `spike` do not, nor do `Guard`
/// and `Guard (Elite)`, though each pair has one gist.
pub(super) fn is_respelling(one: &str, other: &str) -> bool {
    let run_together = |name| singular(&by_word(name, str::to_owned));
    by_word(one, singular) == by_word(other, singular) || run_together(one) == run_together(other)
}

/// What `change` makes of each word but "the", in lower case and joined together.
fn by_word(name: &str, change: fn(&str) -> String) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "").replace('&', " and ");
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|&word| word != "the").map(change).collect()
}

fn singular(word: &str) -> String {
    const ENDINGS: [(&str, &str); 10] = [
        ("men", "man"),
        ("ives", "ife"),
        ("lves", "lf"),
        ("oves", "oof"),
        ("ies", "y"),
        ("ie", "y"),
        ("yz", "y"),
        ("ches", "ch"),
        ("ss", "ss"),
        ("s", ""),
    ];
    let changed = ENDINGS.iter().find_map(|(plural, one)| Some(format!("{}{one}", word.strip_suffix(plural)?)));
    changed.unwrap_or_else(|| word.to_owned())
}

/// Things found by name or alias. A later thing of the same name takes an earlier one's place.
#[derive(Clone, Debug)]
pub(crate) struct Index<T> {
    things: Vec<(String, T)>,
    by_gist: HashMap<String, usize>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { things: Vec::new(), by_gist: HashMap::new() }
    }
}

impl<T> Index<T> {
    pub(crate) fn add(&mut self, name: &str, aliases: &[String], thing: T) {
        let at = self.things.len();
        self.things.push((name.to_owned(), thing));
        // The aliases of the thing that it replaces become its own.
        if let Some(old) = self.by_gist.insert(gist(name), at).filter(|&old| gist(&self.things[old].0) == gist(name)) {
            self.by_gist.values_mut().filter(|it| **it == old).for_each(|it| *it = at);
        }
        for alias in aliases {
            self.by_gist.entry(gist(alias)).or_insert(at);
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&T> {
        self.by_gist.get(&gist(name)).map(|&at| &self.things[at].1)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.things.iter().map(|(name, _)| name.as_str())
    }

    /// The gist of each name and alias, in no order, with the name that it stands for.
    pub(crate) fn gists(&self) -> impl Iterator<Item = (&str, &str)> {
        self.by_gist.iter().map(|(gist, &at)| (gist.as_str(), self.things[at].0.as_str()))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.things.iter().map(|(_, thing)| thing)
    }

    /// The thing, or a fault with no place that calls it a `kind`.
    pub(crate) fn find(&self, kind: &str, name: &str) -> Result<&T, Fault> {
        self.get(name).ok_or_else(|| unknown(kind, name, self.names()))
    }
}

pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
    let shown: String = name.chars().take(60).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    Fault::unplaced(format!("unknown {kind} `{shown}`"), suggest(name, known))
}

/// The names under `key`, each with its place: a list of them, or one text with commas.
pub(crate) fn listed(table: &Table, key: &str, faults: &mut Faults) -> Vec<(String, Place)> {
    let mut names = Vec::new();
    for node in table.get(key).map_or(&[][..], Node::items) {
        if matches!(&node.item, watchsim_settings::Item::Text(text) if text.trim().is_empty()) {
            continue;
        }
        let text = node.read::<String>(faults).unwrap_or_default();
        names.extend(split(&text).take(MOST_LISTED + 1).map(|name| (name.to_owned(), node.place.clone())));
        if names.len() > MOST_LISTED {
            faults.push(node.fault(format!("`{key}` has more than the limit of {MOST_LISTED} names"), "list fewer"));
            return Vec::new();
        }
    }
    names
}

/// As [`listed`], without the places.
pub(crate) fn words(table: &Table, key: &str, faults: &mut Faults) -> Vec<String> {
    listed(table, key, faults).into_iter().map(|(name, _)| name).collect()
}

pub(crate) fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';']).map(str::trim).filter(|name| !name.is_empty())
}

/// The named tables under `key`, as in `[skill.dodge]`.
pub(crate) fn named_tables<'t>(table: &'t Table, key: &str, faults: &mut Faults) -> Vec<(&'t str, &'t Table)> {
    let entries = table.table(key, faults).map_or(&[][..], |within| &within.entries);
    entries.iter().filter_map(|node| Some((node.key.as_str(), node.table(faults)?))).collect()
}
