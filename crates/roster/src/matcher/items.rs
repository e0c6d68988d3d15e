//! Which item or ability a name stands for, in the hands of one warrior.

use watchsim_warriors::{GearClass, GearEntry, Rank, Spelling, Trait, UnitEntry, gist};

use super::names::{Found, name_words, nearest, slips};
use crate::phrase::key;
use crate::vocabulary::Vocabulary;

#[derive(PartialEq)]
pub(super) struct Known {
    /// The key of `[[warrior]]` that it belongs under.
    pub key: &'static str,
    pub name: String,
    /// Two for a brace.
    pub count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Finder<'w> {
    pub words: &'w Vocabulary,
    /// `None` for a type that the roster defines.
    pub unit: Option<&'w UnitEntry>,
    /// Whether the roster ranks him so.
    pub is_hero: bool,
}

impl From<&Spelling> for Known {
    fn from(spelling: &Spelling) -> Self {
        Self { key: spelling.key, name: spelling.name.clone(), count: 1 }
    }
}

impl From<GearEntry> for Known {
    fn from(gear: GearEntry) -> Self {
        Self { key: "gear", name: gear.name, count: gear.count }
    }
}

impl Finder<'_> {
    /// A number at the end of a name is never a count here.
    pub(super) fn gear(&self, text: &str) -> Option<GearEntry> {
        let text = pattern!(r"(?i)^(?:dual|twin|double) (?:wield(?:ed|ing)? )?(\w+s)$").replace(text, "two $1");
        self.words.catalogue.gear(&text).filter(|_| !text.ends_with(|last: char| last.is_ascii_digit()))
    }

    pub(super) fn is_innate(&self, name: &str) -> bool {
        self.unit.is_some_and(|unit| unit.rules.iter().any(|rule| rule == name))
    }

    /// A name that several kinds share goes to one that he has by birth, or else to the kind of its `heading`. A name
    /// that is only near goes to nothing that he could not have.
    pub(super) fn find(&self, text: &str, heading: &str) -> Found<Known> {
        let text = self.words.catalogue.respelled(text);
        // A spell may come with its number, its difficulty or its range.
        let bare = text.trim_matches(|letter: char| !letter.is_alphabetic() && letter != '!');
        let bare = &*pattern!(r"(?i)^mad+ness\W+").replace(bare, "");
        let all = || self.words.catalogue.spellings.iter();
        let wanted = gist(bare);
        let rank =
            |known: &&Spelling| (!self.is_innate(&known.name), key(&known.name) != key(bare), known.key != heading);
        let loose = self.words.loosely(text).and_then(|name| self.gear(name));
        let exact =
            all().filter(|known| known.gist == wanted && (bare == text || known.key != "gear")).min_by_key(rank);
        match (exact.filter(|known| known.key == heading || loose.is_none()), self.gear(text)) {
            (Some(known), gear) if known.key != "gear" && (gear.is_none() || known.key == heading) => {
                Found::Exact(known.into())
            }
            (_, Some(gear)) => Found::Exact(gear.into()),
            _ if key(text).starts_with("no") && text.get(2..).is_some_and(|rest| rest.starts_with(' ')) => {
                Found::Unknown
            }
            _ => self.near(bare, heading, loose),
        }
    }

    fn near(&self, text: &str, heading: &str, loose: Option<GearEntry>) -> Found<Known> {
        let by_words = || {
            // "Warhammer" is a Sister's Sigmarite one, and "Movement" a Squig's own rule.
            let said = name_words(text);
            let is_his = |known: &&Spelling| {
                self.is_innate(&known.name)
                    || known.key == "gear"
                        && self
                            .unit
                            .is_some_and(|it| it.equipment.as_ref().is_some_and(|list| list.contains(&known.name)))
            };
            let has_all = |known: &&Spelling| !said.is_empty() && name_words(&known.name).ends_with(&said);
            Found::among(self.words.catalogue.spellings.iter().filter(has_all).filter(is_his).map(Known::from))
        };
        let by_slips = || {
            let typed = gist(text);
            let close = self.words.catalogue.spellings.iter().filter(|known| slips(&typed, &known.gist).is_some());
            let close: Vec<&Spelling> = close.filter(|known| self.could_have(known, heading)).collect();
            let first = |name: &str| {
                close.iter().copied().filter(|known| known.name == name).min_by_key(|known| known.key != heading)
            };
            match nearest(text, close.iter().map(|known| (&known.gist, known.name.as_str()))) {
                Found::Exact(name) | Found::Near(name) => Found::among(first(name).map(Known::from)),
                Found::Ambiguous(names) => Found::among(names.into_iter().filter_map(first).map(Known::from)),
                Found::Unknown => Found::Unknown,
            }
        };
        // "Swd" and "Bklr".
        let by_consonants = || {
            let typed = key(text);
            let has_them = |known: &&Spelling| {
                let mut letters = known.name.chars();
                known.name.starts_with(&typed[..1]) && typed.chars().all(|wanted| letters.any(|it| it == wanted))
            };
            let is_short = pattern!("^[bcdfghjklmnpqrstvwxz]{3,5}$").is_match(&typed);
            let gear = self.words.catalogue.spellings.iter().filter(|known| is_short && known.key == "gear");
            let his = gear.filter(|known| !known.name.contains(' ') && self.could_have(known, heading));
            Found::among(his.filter(has_them).map(Known::from))
        };
        by_words()
            .or(|| Found::among(loose.map(Known::from)))
            .or(by_slips)
            .or(by_consonants)
            .or(|| self.in_two_parts(text))
    }

    /// "Groril Axe" and "brace of pistls": a material or a count, and a weapon, of which one has a slip.
    fn in_two_parts(&self, text: &str) -> Found<Known> {
        let Some(parts) =
            pattern!(r"(?i)^((?:a )?(?:brace|pair) of|\S+) (.+)$").captures(text).filter(|_| text.len() < 40)
        else {
            return Found::Unknown;
        };
        let mended =
            |part: &str| match self.near(part, "gear", self.words.loosely(part).and_then(|name| self.gear(name))) {
                Found::Near(Known { key: "gear", name, .. }) => name,
                _ => part.to_owned(),
            };
        let whole = [format!("{} {}", mended(&parts[1]), &parts[2]), format!("{} {}", &parts[1], mended(&parts[2]))];
        Found::among(
            whole.iter().find_map(|text| self.gear(text)).filter(|gear| self.could_carry(gear)).map(Known::from),
        )
    }

    fn is_character(&self) -> bool {
        self.is_hero || self.unit.is_none_or(|unit| unit.rank != Rank::Henchman)
    }

    fn could_have(&self, known: &Spelling, heading: &str) -> bool {
        match known.key {
            "gear" => self.gear(&known.name).is_some_and(|gear| self.could_carry(&gear)),
            "spells" => heading == "spells" || self.unit.is_none_or(|unit| unit.casts),
            "rules" => self.is_innate(&known.name) || self.unit.is_none() || heading != "gear",
            _ => self.is_character(),
        }
    }

    fn could_carry(&self, gear: &GearEntry) -> bool {
        let is_listed = |unit: &UnitEntry| {
            unit.gear.contains(&gear.plain_name)
                || unit.equipment.as_ref().map_or(unit.gear.is_empty(), |list| list.contains(&gear.plain_name))
        };
        match gear.class {
            GearClass::NotSimulated => false,
            _ if self.unit.is_some_and(|unit| unit.traits.contains(Trait::NoGear)) => false,
            GearClass::Armour if self.unit.is_some_and(|unit| unit.traits.contains(Trait::NoArmour)) => false,
            GearClass::Weapon | GearClass::Armour => self.unit.is_none_or(is_listed),
            GearClass::Finish | GearClass::Equipment => self.is_character() || self.unit.is_some_and(is_listed),
        }
    }
}
