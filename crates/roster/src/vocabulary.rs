//! What the readers ask, before the warband is known, to tell a warrior from his gear.

use std::collections::{HashMap, HashSet};

use watchsim_warriors::{Catalogue, UnitEntry, foe_in, gist};

use crate::matcher::names::{Found, name_words, names_of, nearest};
use crate::phrase::{brackets, counted, key, unpriced, words};
use crate::stats::change;

/// Short and loose names, and the item or type that each is taken for, with a note.
const LOOSE: [(&str, &str); 17] = [
    ("gw", "double-handed weapon"),
    ("hand weapon", "mace"),
    ("warhammer", "hammer"),
    ("xbow", "crossbow"),
    ("xbow pistol", "crossbow pistol"),
    ("la", "light armour"),
    ("lt armour", "light armour"),
    ("light", "light armour"),
    ("ha", "heavy armour"),
    ("hvy armour", "heavy armour"),
    ("heavy", "heavy armour"),
    ("capt", "Captain"),
    ("cpt", "Captain"),
    ("champ", "Champion"),
    ("yb", "Youngblood"),
    ("necro", "Necromancer"),
    ("gobbo", "Goblin Warrior"),
];
/// These say only that he casts, and may have his spells in brackets.
const CASTERS: [&str; 8] =
    ["wizard", "magicuser", "prayuser", "prayers", "priest", "spellcaster", "magic", "prayersofsigmar"];

pub(crate) struct Vocabulary {
    pub catalogue: Catalogue,
    /// By gist: the places of a list that has the type, and of the type in it.
    units: HashMap<String, (usize, usize)>,
    /// By gist: the key of `[[warrior]]` that it belongs under.
    items: HashMap<String, &'static str>,
    loose: HashMap<String, &'static str>,
    /// The words of every list's names.
    races: HashSet<String>,
}

pub(crate) fn is_caster(text: &str) -> bool {
    CASTERS.contains(&&*key(text))
}

impl Vocabulary {
    /// Whether `written` is a type of warrior in the plural.
    pub(crate) fn is_plural_type(&self, written: &str) -> bool {
        self.unit(written).is_some_and(|unit| crate::headline::is_plural(written, unit))
    }

    pub(crate) fn new(catalogue: Catalogue) -> Self {
        let mut units = HashMap::new();
        for (list, entry) in catalogue.lists.iter().enumerate() {
            for (at, unit) in entry.units.iter().enumerate() {
                names_of(unit).for_each(|name| _ = units.entry(gist(name)).or_insert((list, at)));
            }
        }
        let items = catalogue.spellings.iter().rev().map(|known| (known.gist.clone(), known.key)).collect();
        let loose = LOOSE.into_iter().map(|(loose, name)| (key(loose), name)).collect();
        let races = catalogue.lists.iter().flat_map(|list| &list.names).flat_map(|name| name_words(name)).collect();
        Self { catalogue, units, items, loose, races }
    }

    /// What a short or loose name is taken for.
    pub(crate) fn loosely(&self, text: &str) -> Option<&'static str> {
        let said = key(text);
        if pattern!("^(?:2|two|d)h(?:and(?:ed|er)?)?(?:w|(?:weapon|axe|sword|hammer|mace|club)s?|s)?$").is_match(&said)
            && self.catalogue.gear(text).is_none()
        {
            return Some("double-handed weapon");
        }
        let singular = said.strip_suffix('s').filter(|_| said != "has").unwrap_or(&said);
        let name = self.loose.get(&singular.replace("armor", "armour"));
        name.copied().filter(|_| !self.items.contains_key(&gist(text)) || said == "light")
    }

    /// The count and the name of an item. The number in "Two Weapon Master" is part of its name.
    pub(crate) fn counted<'t>(&self, text: &'t str) -> (Option<usize>, &'t str) {
        let (count, name) = counted(text);
        let is_in_words = text.starts_with(char::is_alphabetic) && text.trim_end().ends_with(name);
        let is_known = || self.is_like_item(name) || self.unit(&brackets(name).0).is_some();
        if count.is_some() && is_in_words && !is_known() { (None, text) } else { (count, name) }
    }

    /// A type of that name in some list. The name may begin with its warband's, as "Skaven Night Runner" does.
    pub(crate) fn exact_unit(&self, text: &str) -> Option<&UnitEntry> {
        let text = self.catalogue.respelled(text);
        let text = self.loosely(text).unwrap_or(text);
        let without_race = || {
            let (first, rest) = text.split_once(' ')?;
            self.exact_unit(rest).filter(|_| name_words(first).first().is_some_and(|word| self.races.contains(word)))
        };
        self.units.get(&gist(text)).map(|&(list, at)| &self.catalogue.lists[list].units[at]).or_else(without_race)
    }

    /// The same, or else a type whose name is a slip of the pen away.
    pub(crate) fn unit(&self, text: &str) -> Option<&UnitEntry> {
        self.exact_unit(text).or_else(|| {
            let mut near = match nearest(text, self.units.iter()) {
                Found::Exact(place) | Found::Near(place) => vec![place],
                Found::Ambiguous(places) => places,
                Found::Unknown => Vec::new(),
            };
            near.sort();
            let &&(list, at) = near.first().filter(|_| !self.is_item(text))?;
            Some(&self.catalogue.lists[list].units[at])
        })
    }

    pub(crate) fn is_list(&self, text: &str) -> bool {
        let wanted = name_words(self.catalogue.respelled(text));
        self.catalogue.lists.iter().flat_map(|list| &list.names).any(|name| name_words(name) == wanted)
    }

    /// Whether it has all the words of some list's name.
    pub(crate) fn mentions_a_list(&self, text: &str) -> bool {
        let has = name_words(&words(self.catalogue.respelled(text)));
        let lists = self.catalogue.lists.iter().filter(|list| list.hires.is_some());
        lists.flat_map(|list| &list.names).any(|name| name_words(name).iter().all(|word| has.contains(word)))
    }

    pub(crate) fn is_spell(&self, text: &str) -> bool {
        self.items.get(&gist(counted(text).1)) == Some(&"spells")
    }

    /// Whether it is gear, an ability, a spell or an advance, with any count, price and brackets.
    pub(crate) fn is_item(&self, text: &str) -> bool {
        let outside = brackets(text).0;
        let name = counted(unpriced(&outside)).1.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
        let name = self.catalogue.respelled(name);
        change(&outside).is_some()
            || self.items.contains_key(&gist(name))
            || self.catalogue.gear(self.loosely(name).unwrap_or(name)).is_some()
            || foe_in(text).is_some()
            || is_caster(name) && self.exact_unit(name).is_none()
    }

    /// The same, or a slip of the pen away, or several items with only small words between them.
    pub(crate) fn is_like_item(&self, text: &str) -> bool {
        let outside = brackets(text).0;
        let name = counted(unpriced(&outside)).1;
        self.is_item(text)
            || self.items_in(name).is_some()
            || !matches!(nearest(name, self.items.iter()), Found::Unknown)
    }

    /// The items of "sword and shield" or "2 axes light armour", if it has nothing else.
    pub(crate) fn items_in(&self, text: &str) -> Option<Vec<String>> {
        const LONGEST: usize = 5;
        let text = text.replace(['/', '&', '+'], " and ");
        let (all, mut at, mut items) = (text.split_whitespace().take(30).collect::<Vec<_>>(), 0, Vec::new());
        while at < all.len() {
            let is_item = |length: &usize| {
                let ends_in_number =
                    *length > 1 && all[at + length - 1].parse::<u8>().is_ok() && at + length < all.len();
                !ends_in_number && self.is_item(&all[at..at + length].join(" "))
            };
            match (1..=LONGEST.min(all.len() - at)).rev().find(is_item) {
                Some(length) => {
                    items.push(all[at..at + length].join(" "));
                    at += length;
                }
                None if ["and", "with", "w", "a", "an", "n", "plus", "each", "all", "both"]
                    .contains(&&*key(all[at])) =>
                {
                    at += 1
                }
                None => return None,
            }
        }
        Some(items).filter(|items| !items.is_empty())
    }
}
