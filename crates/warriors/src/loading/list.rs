//! A warband list: its limits, its types of warrior, and all that they can name.

use std::sync::Arc;

use watchsim_settings::{Faults, Item, Node, Settings, Table, same_name};

use super::abilities::{Abilities, Ability, Kind};
use super::club;
use super::effects::Effects;
use super::files::{Files, names_of, title_of};
use super::gear::{Armoury, Gear};
use super::names::{Index, gist, listed, named_tables, words};
use super::unit_type::{Equipment, UnitType};
use crate::{Rank, Trait};

/// The keys of a list, any of which a warband's own file may have too.
pub(crate) const LIST_KEYS: [&str; 15] = [
    "gold",
    "min_models",
    "max_models",
    "evil",
    "traits",
    "rules",
    "hero_rules",
    "hires",
    "equipment",
    "unit",
    "gear",
    "rule",
    "skill",
    "mutation",
    "injury",
];

/// Everything that a list or a roster can name.
pub(crate) struct Definitions {
    pub armoury: Armoury,
    pub abilities: Abilities,
}

impl Definitions {
    /// With all that `files` define.
    pub(super) fn read(settings: &Settings, files: &Files, faults: &mut Faults) -> Self {
        let (mut settings, mut abilities) = (settings.clone(), Abilities::load(settings.library(), faults));
        for (source, table) in files.all() {
            abilities.add(table, faults);
            if table.get("gear").is_some() {
                settings = faults.keep(settings.with_folded(source, &["gear"])).unwrap_or(settings);
            }
        }
        Self { armoury: Armoury::with_abilities(&settings, &abilities, faults), abilities }
    }

    /// The items under a table's `gear` key.
    pub(super) fn gear(&self, table: &Table, faults: &mut Faults) -> Vec<Gear> {
        let entries = listed(table, "gear", faults).into_iter();
        let found =
            entries.map(|(entry, place)| self.armoury.find_counted(&entry).map_err(|fault| fault.or_at(&place)));
        found.filter_map(|gear| faults.keep(gear)).flatten().collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct List {
    pub title: String,
    pub gold: Option<u32>,
    pub min_models: usize,
    pub max_models: Option<usize>,
    pub evil: bool,
    /// What every warrior but a Hired Sword has.
    pub abilities: Vec<Arc<Ability>>,
    pub hero_abilities: Vec<Arc<Ability>>,
    /// The Hired Swords that it may take; `None` for any.
    pub hires: Option<Vec<String>>,
    pub units: Index<Arc<UnitType>>,
    /// The gists of the types that a club has added.
    pub club_units: Vec<String>,
    /// Every name of the list, and of those that it extends.
    pub names: Vec<String>,
}

impl List {
    pub(super) fn read(files: &Files, definitions: &Definitions, faults: &mut Faults) -> Self {
        let mut table = files.common.1.clone();
        files.all().skip(1).for_each(|(_, file)| overlay(&mut table, file, 0));
        let mut lists = Index::default();
        for (name, items) in named_tables(&table, "equipment", faults) {
            let mut equipment = Equipment::default();
            items.allow_only(&["items", "prices"], faults);
            equipment.add(items, &definitions.armoury, faults);
            lists.add(name, &[], equipment);
        }
        let mut read: Vec<_> = named_tables(&table, "unit", faults)
            .into_iter()
            .map(|(name, unit)| Arc::new(UnitType::read(name, unit, &lists, definitions, faults)))
            .collect();
        // An alias of a list's own type wins over a Hired Sword's.
        read.sort_by_key(|unit| unit.rank == Rank::HiredSword);
        let mut units = Index::default();
        read.iter().for_each(|unit| units.add(&unit.name, &unit.aliases, unit.clone()));

        let traits = table.read::<Vec<Trait>>("traits", faults).unwrap_or_default().into_iter().collect();
        let mut abilities = definitions.abilities.find_all(Kind::Rule, &listed(&table, "rules", faults), faults);
        abilities.push(Ability::unnamed(Effects { traits, ..Effects::default() }));
        Self {
            title: title_of(files.lists.last().unwrap_or(&files.own)),
            club_units: files.club.iter().flat_map(|(_, club)| club::units(club)).collect(),
            names: files.lists.iter().flat_map(names_of).collect(),
            gold: table.read("gold", faults),
            min_models: table.read::<u8>("min_models", faults).map_or(1, usize::from),
            max_models: table.read::<u8>("max_models", faults).map(usize::from),
            evil: table.read("evil", faults).unwrap_or(false),
            abilities,
            hero_abilities: definitions.abilities.find_all(Kind::Rule, &listed(&table, "hero_rules", faults), faults),
            hires: table.get("hires").map(|_| words(&table, "hires", faults)),
            units,
        }
    }
}

/// Lays `over` on `base`. A unit type or equipment list that both name takes the keys of both, except that a list's
/// own Troll Slayer or Halfling Scout, which has a rank and a profile, takes nothing from the Hired Sword of that name.
fn overlay(base: &mut Table, over: &Table, depth: usize) {
    let is_hired = |node: &Node| {
        let Item::Table(unit) = &node.item else { return None };
        unit.get("profile").and(unit.read::<Rank>("rank", &mut Faults::new())).map(|rank| rank == Rank::HiredSword)
    };
    for node in &over.entries {
        let is_named = |known: &&mut Node| match depth {
            1 => gist(&known.key) == gist(&node.key),
            _ => same_name(&known.key, &node.key),
        };
        match (base.entries.iter_mut().find(is_named), &node.item) {
            (Some(known), _) if depth == 1 && is_hired(known) == Some(true) && is_hired(node) == Some(false) => {
                *known = node.clone();
            }
            (Some(Node { item: Item::Table(inner), .. }), Item::Table(more)) if depth < 2 => {
                overlay(inner, more, depth + 1);
            }
            (Some(known), _) => *known = node.clone(),
            (None, _) => base.entries.push(node.clone()),
        }
    }
}
