//! Every name that a warband file may use, for those who write one from a player's roster.

use std::collections::HashMap;

use watchsim_settings::{Faults, Settings, Source, Table};

use super::abilities::Kind;
use super::club;
use super::files::{Files, names_of};
use super::gear::GearKind;
use super::list::{Definitions, List};
use super::names::{Index, gist, unknown};
use super::roster::apply_finishes;
use super::unit_type::UnitType;
use crate::{Profile, Quality, Rank, StatChanges, Traits};

/// One way to write a name.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub gist: String,
    pub name: String,
    /// The key of `[[warrior]]` that it belongs under.
    pub key: &'static str,
}

#[derive(Clone, Debug)]
pub struct UnitEntry {
    pub name: String,
    pub aliases: Vec<String>,
    pub rank: Rank,
    pub cost: u32,
    pub profile: Profile,
    /// The rules that it has from its type and its list.
    pub rules: Vec<String>,
    pub traits: Traits,
    /// What it comes with.
    pub gear: Vec<String>,
    /// What it may buy, unless that is anything.
    pub equipment: Option<Vec<String>>,
    pub casts: bool,
    pub hates: bool,
    pub not_simulated: bool,
}

#[derive(Clone, Debug)]
pub struct ListEntry {
    pub name: String,
    /// Its name, title and aliases.
    pub names: Vec<String>,
    pub units: Vec<UnitEntry>,
    /// The Hired Swords that will serve it, unless all will.
    pub hires: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GearClass {
    Weapon,
    Armour,
    /// A poison or a material, which needs a weapon.
    Finish,
    /// What any Hero may carry.
    Equipment,
    NotSimulated,
}

/// What a roster needs to know of an entry of gear.
#[derive(Clone, Debug)]
pub struct GearEntry {
    pub name: String,
    /// Without any material or poison.
    pub plain_name: String,
    pub class: GearClass,
    pub cost: u32,
    pub count: usize,
    /// Whether one warrior has a use for two.
    pub doubles: bool,
    /// Whether it is itself two, as weeping blades are.
    pub is_pair: bool,
}

pub struct Catalogue {
    definitions: Definitions,
    pub lists: Vec<ListEntry>,
    /// Of gear, abilities and spells.
    pub spellings: Vec<Spelling>,
    /// A club's own words, by their gists, and the names that they stand for.
    club_words: HashMap<String, String>,
}

impl Catalogue {
    /// With what a `club` file defines.
    pub fn read(settings: &Settings, club: Option<&Source>) -> Result<Self, Faults> {
        let (library, mut faults, club) = (settings.library(), Faults::new(), club.map(club::read).transpose()?);
        let open = |text: String| {
            Ok::<_, Faults>(Files { club: club.clone(), ..Files::open(library, &Source::new("", text))? })
        };
        let definitions = Definitions::read(settings, &open(String::new())?, &mut faults);
        let mut lists = Vec::new();
        for name in library.names("lists") {
            let files = open(format!("list = \"{name}\""))?;
            let list = List::read(&files, &definitions, &mut faults);
            let units = list.units.iter().map(|unit| unit_entry(unit, &list)).collect();
            let names = files.lists.last().map(names_of).unwrap_or_default();
            lists.push(ListEntry { name, names, units, hires: list.hires });
        }
        let mut spellings = spellings(&definitions.armoury.0, "gear");
        for kind in Kind::ALL {
            spellings.extend(self::spellings(&definitions.abilities.by_kind[kind as usize], kind.plural()));
        }
        spellings.extend(self::spellings(&definitions.abilities.spells, "spells"));
        let mut catalogue = Self { definitions, lists, spellings, club_words: HashMap::new() };
        if let Some(table) = club.as_ref().and_then(|(_, club)| club.table("spellings", &mut faults)) {
            catalogue.club_words = catalogue.read_club_words(table, &mut faults);
        }
        faults.or(catalogue)
    }

    fn read_club_words(&self, table: &Table, faults: &mut Faults) -> HashMap<String, String> {
        let units = self.lists.iter().flat_map(|list| &list.units).flat_map(|it| it.aliases.iter().chain([&it.name]));
        let others = self.lists.iter().flat_map(|list| &list.names).chain(self.spellings.iter().map(|it| &it.name));
        let known: Vec<&str> = units.chain(others).map(String::as_str).collect();
        let mut words = HashMap::new();
        for node in &table.entries {
            let Some(name) = node.read::<String>(faults) else { continue };
            let wanted = gist(&name);
            let is_item = self.gear(&name).is_some() || self.definitions.abilities.find(Kind::Rule, &name).is_ok();
            if !is_item && !known.iter().any(|known| gist(known) == wanted) {
                faults.push(unknown("item, rule, type or list", &name, known.iter().copied()).or_at(&node.place));
            }
            words.insert(gist(&node.key), name);
        }
        words
    }

    /// The name that a club's word stands for, or else the text as it is.
    pub fn respelled<'a>(&'a self, text: &'a str) -> &'a str {
        if self.club_words.is_empty() { text } else { self.club_words.get(&gist(text)).map_or(text, String::as_str) }
    }

    /// An entry such as "two axes" or "gromril sword".
    pub fn gear(&self, entry: &str) -> Option<GearEntry> {
        let items = self.definitions.armoury.counted(entry)?;
        let gear = items.first()?;
        let class = match gear.kind {
            GearKind::Melee | GearKind::Missile if !gear.is(Quality::Natural) => GearClass::Weapon,
            GearKind::Armour | GearKind::Shield | GearKind::Helmet if !gear.any_hero => GearClass::Armour,
            GearKind::Poison | GearKind::Material => GearClass::Finish,
            GearKind::Unsimulated => GearClass::NotSimulated,
            _ => GearClass::Equipment,
        };
        Some(GearEntry {
            name: gear.name.clone(),
            plain_name: gear.plain_name.clone(),
            class,
            cost: gear.cost,
            count: items.len(),
            doubles: gear.kind == GearKind::Melee || gear.arm.weapon.makes_a_brace(),
            is_pair: gear.is(Quality::Pair),
        })
    }

    /// What an injury or a mutation does to a profile. A stated characteristic has it counted already.
    pub fn lasting_changes(&self, key: &str, name: &str) -> StatChanges {
        let kind = [Kind::Injury, Kind::Mutation].into_iter().find(|kind| kind.plural() == key);
        let ability = kind.and_then(|kind| self.definitions.abilities.by_kind[kind as usize].get(name));
        ability.map(|ability| ability.effects.bonus).unwrap_or_default()
    }

    /// Whether each poison and material among these items has a weapon to go on.
    pub fn can_finish(&self, items: &[String]) -> bool {
        apply_finishes(&mut items.iter().filter_map(|item| self.definitions.armoury.find(item).ok()).collect()).is_ok()
    }
}

fn unit_entry(unit: &UnitType, list: &List) -> UnitEntry {
    let shared = list.abilities.iter().filter(|_| unit.rank != Rank::HiredSword);
    let abilities = || unit.abilities.iter().chain(shared.clone());
    UnitEntry {
        name: unit.name.clone(),
        aliases: unit.aliases.clone(),
        rank: unit.rank,
        cost: unit.cost,
        profile: unit.profile,
        rules: abilities().map(|ability| ability.name.clone()).collect(),
        traits: abilities().fold(Traits::NONE, |all, ability| all.and(ability.effects.traits)),
        gear: unit.gear.iter().map(|gear| gear.name.clone()).collect(),
        equipment: unit.equipment.as_ref().map(|equipment| equipment.names().cloned().collect()),
        casts: unit.magic.is_some(),
        hates: abilities().any(|ability| ability.effects.hates != Traits::NONE),
        not_simulated: unit.not_simulated,
    }
}

fn spellings<T>(index: &Index<T>, key: &'static str) -> Vec<Spelling> {
    let spelling = |(gist, name): (&str, &str)| Spelling { gist: gist.to_owned(), name: name.to_owned(), key };
    let mut all: Vec<_> = index.gists().map(spelling).collect();
    all.sort_by(|a, b| a.gist.cmp(&b.gist));
    all
}
