//! A type of warrior, and the equipment lists that he buys from.

use std::collections::HashMap;
use std::sync::Arc;

use watchsim_settings::{Faults, Knob, Table};

use super::abilities::{Ability, Kind};
use super::effects::Effects;
use super::gear::{Armoury, Gear};
use super::list::Definitions;
use super::names::{Index, listed, words};
use super::stat_line::{self, Line};
use crate::{Lore, Profile, Rank, Stat, Trait, Traits};

/// The gear that a unit type may buy, with the prices that differ from the usual.
#[derive(Clone, Debug, Default)]
pub(crate) struct Equipment(HashMap<String, Option<u32>>);

impl Equipment {
    pub(super) fn add(&mut self, table: &Table, armoury: &Armoury, faults: &mut Faults) {
        let mut named =
            listed(table, "items", faults).into_iter().map(|(name, at)| (name, at, None)).collect::<Vec<_>>();
        for node in table.table("prices", faults).map_or(&[][..], |prices| &prices.entries) {
            named.push((node.key.clone(), node.place.clone(), node.read::<u16>(faults).map(u32::from)));
        }
        for (name, place, price) in named {
            if let Some(gear) = faults.keep(armoury.find(&name).map_err(|fault| fault.or_at(&place))) {
                self.0.insert(gear.plain_name, price);
            }
        }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub(crate) fn price(&self, gear: &Gear) -> u32 {
        let plain = self.0.get(&gear.plain_name).copied().flatten().unwrap_or(gear.cost);
        let times = gear.material.as_ref().map_or(1, |material| self.price(material));
        plain.saturating_mul(times).min(u16::MAX.into()) + gear.poison.as_ref().map_or(0, |poison| self.price(poison))
    }
}

/// At most `each` of a unit type for every warrior with one of these traits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    pub each: usize,
    pub per: Traits,
}

#[derive(Clone, Debug)]
pub(crate) struct UnitType {
    pub name: String,
    pub aliases: Vec<String>,
    pub rank: Rank,
    pub cost: u32,
    pub max: Option<usize>,
    pub ratio: Option<Ratio>,
    pub group_size: usize,
    pub experience: u16,
    /// What it adds to a rating before experience, if not the usual.
    pub rating: Option<u32>,
    pub profile: Profile,
    /// `None` if it may carry anything.
    pub equipment: Option<Equipment>,
    /// What it comes with, at no cost, unless the roster says otherwise.
    pub gear: Vec<Gear>,
    /// The items of which it may carry only so many.
    pub most_of: Vec<(String, usize)>,
    /// The lists of skills and mutations that it may choose from.
    pub learns: Vec<String>,
    pub needs_mutation: bool,
    pub abilities: Vec<Arc<Ability>>,
    /// Its lore, and how many spells it starts with.
    pub magic: Option<(Lore, u8)>,
    pub not_simulated: bool,
}

impl UnitType {
    /// An ordinary man with no rules.
    pub(crate) fn plain(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            rank: Rank::Henchman,
            cost: 0,
            max: None,
            ratio: None,
            group_size: 5,
            experience: 0,
            rating: None,
            profile: Profile::HUMAN,
            equipment: None,
            gear: Vec::new(),
            most_of: Vec::new(),
            learns: Vec::new(),
            needs_mutation: false,
            abilities: Vec::new(),
            magic: None,
            not_simulated: false,
        }
    }

    pub(super) fn read(
        name: &str,
        table: &Table,
        lists: &Index<Equipment>,
        definitions: &Definitions,
        faults: &mut Faults,
    ) -> Self {
        const KEYS: [&str; 21] = [
            "aliases",
            "rank",
            "cost",
            "max",
            "max_each",
            "max_per",
            "group_size",
            "experience",
            "rating",
            "profile",
            "equipment",
            "items",
            "prices",
            "gear",
            "most_of",
            "learns",
            "needs_mutation",
            "rules",
            "lore",
            "spells",
            "not_simulated",
        ];
        let mut unit = Self::plain(name);
        unit.abilities = definitions.abilities.find_all(Kind::Rule, &listed(table, "rules", faults), faults);
        unit.abilities.push(Ability::unnamed(Effects::read(table, &KEYS, faults)));
        unit.rank = table.read("rank", faults).unwrap_or(Rank::Henchman);
        unit.cost = table.read::<u16>("cost", faults).unwrap_or(0).into();
        unit.max = table.read::<u8>("max", faults).map(usize::from);
        let per = table.read::<Vec<Trait>>("max_per", faults).map(Traits::from_iter);
        unit.ratio = per.map(|per| Ratio { each: table.read::<u8>("max_each", faults).unwrap_or(1).into(), per });
        unit.group_size = table.read::<u8>("group_size", faults).map_or(unit.group_size, usize::from);
        unit.experience = table.read("experience", faults).unwrap_or(0);
        unit.rating = table.read::<u16>("rating", faults).map(u32::from);
        unit.aliases = words(table, "aliases", faults);
        unit.learns = words(table, "learns", faults);
        unit.needs_mutation = table.read("needs_mutation", faults).unwrap_or(false);
        unit.not_simulated = table.read("not_simulated", faults).unwrap_or(false);
        let spells = table.read_as("spells", Knob::rule().range(1.0, 6.0), faults).unwrap_or(1);
        unit.magic = table.read("lore", faults).map(|lore| (lore, spells));
        unit.gear = definitions.gear(table, faults);
        for node in table.table("most_of", faults).map_or(&[][..], |limits| &limits.entries) {
            let gear = faults.keep(definitions.armoury.find(&node.key).map_err(|fault| fault.or_at(&node.place)));
            unit.most_of.extend(gear.map(|gear| gear.plain_name).zip(node.read::<u8>(faults).map(usize::from)));
        }
        match table.get("profile") {
            Some(node) => {
                let stated = stat_line::read(node, Line::Profile, faults);
                for stat in Stat::ALL {
                    unit.profile[stat] = stated[stat].map_or(unit.profile[stat], |value| value as u8);
                }
            }
            None if unit.not_simulated => {}
            None => faults.push(table.fault(
                "",
                format!("the unit type `{name}` has no profile"),
                "check its name, or add M WS BS S T W I A Ld, as in `profile = \"4 3 3 3 3 1 3 1 7\"`",
            )),
        }
        for (list, place) in listed(table, "equipment", faults) {
            let found = faults.keep(lists.find("equipment list", &list).map_err(|fault| fault.or_at(&place)));
            unit.equipment.get_or_insert_default().0.extend(found.cloned().unwrap_or_default().0);
        }
        if table.get("items").or(table.get("prices")).is_some() {
            unit.equipment.get_or_insert_default().add(table, &definitions.armoury, faults);
        }
        unit
    }
}
