//! The warband file.

use std::collections::HashMap;
use std::sync::Arc;

use watchsim_settings::{Cached, Fault, Faults, Item, Knob, Node, Place, Section, Settings, Source, Table, printable};
use watchsim_tabletop::MAX_MODELS;

use super::abilities::{Ability, Kind};
use super::effects::Effects;
use super::files::{Files, title_of};
use super::gear::{Gear, GearKind};
use super::list::{Definitions, LIST_KEYS, List};
use super::names::{listed, words};
use super::recruit::Recruit;
use super::stat_line::{self, Line};
use super::unit_type::UnitType;
use super::{alike, legality};
use crate::{HouseRules, Quality, Rank, Spell, Stat, Trait, Traits, Warband};

const ROOT_KEYS: [&str; 6] = ["list", "club", "warrior", "not_simulated", "unread", "import_notes"];

const WARRIOR_KEYS: [&str; 19] = [
    "type",
    "name",
    "count",
    "gear",
    "free_dagger",
    "profile",
    "bonus",
    "experience",
    "hero",
    "leader",
    "rules",
    "skills",
    "mutations",
    "injuries",
    "spells",
    "hates",
    "not_simulated",
    "notes",
    "import_line",
];

/// Reads a warband's file, with the gear and house rules of `settings`.
pub fn load_warband(settings: &Settings, source: &Source) -> Result<Warband, Faults> {
    let key = format!("{}\n{}", source.name, source.text);
    settings.cached(&["rules", "gear"], &key, || read_warband(settings, source, true)).map(|warband| (*warband).clone())
}

/// As [`load_warband`], for models that a scenario adds. They have no leader, and keep to no list's limits.
pub fn load_extras(settings: &Settings, source: &Source) -> Result<Warband, Faults> {
    let key = format!("extras\n{}", source.text);
    settings.cached(&["rules", "gear"], &key, || read_warband(settings, source, false)).map(|extras| (*extras).clone())
}

impl Cached for Warband {
    const CAPACITY: usize = 128;
}

fn read_warband(settings: &Settings, source: &Source, is_whole: bool) -> Result<Warband, Faults> {
    let files = Files::open(settings.library(), source)?;
    let (root, title, mut faults) = (&files.own.1, title_of(&files.own), Faults::new());
    root.allow_only(&[&LIST_KEYS[..], &ROOT_KEYS].concat(), &mut faults);
    let definitions = Definitions::read(settings, &files, &mut faults);
    let list = List::read(&files, &definitions, &mut faults);

    let mut reader = RosterReader {
        rules: HouseRules::read(settings, "rules"),
        names: list.names.iter().cloned().chain([title.clone()]).collect(),
        file: &source.name,
        has_list: root.get("list").is_some(),
        recruits: Vec::new(),
        absent: Vec::new(),
        not_simulated: words(root, "not_simulated", &mut faults),
        list: &list,
        definitions: &definitions,
    };
    for table in root.tables("warrior", &mut faults) {
        reader.enlist(table, &mut faults);
        if reader.recruits.len() > MAX_MODELS {
            let cause = format!("the warband has more than the limit of {MAX_MODELS} models");
            faults.push(table.fault("count", cause, "field fewer"));
            break;
        }
    }
    if reader.recruits.is_empty() && faults.is_empty() {
        faults.push(root.fault("warrior", "the warband has no warriors", "add a `[[warrior]]` table with a `type`"));
    }
    let RosterReader { mut recruits, absent, mut not_simulated, rules, names, .. } = faults.or(reader)?;

    let mut warnings = if is_whole { appoint_leader(&mut recruits, &root.place) } else { Vec::new() };
    warnings.extend(alike::warnings(&files, &definitions, &root.place));
    share_abilities(&mut recruits);
    number_namesakes(&mut recruits);
    let cost =
        recruits.iter().map(|it| it.cost).chain(absent.iter().map(|unit| unit.cost)).fold(0, u32::saturating_add);
    let warriors: Vec<_> = recruits.into_iter().map(Recruit::resolve).collect();
    if is_whole {
        warnings.extend(legality::breaches(&list, &warriors, &absent, cost, &root.place));
    }
    let is_known = |spell: &&Spell| warriors.iter().flat_map(|it| &it.magic).any(|magic| magic.may_know(spell));
    let spells: Vec<Spell> = definitions.abilities.spells.iter().filter(is_known).cloned().collect();
    let mut summons = None;
    for spell in &spells {
        not_simulated.extend(spell.not_simulated.iter().map(|part| format!("{}: {part}", spell.name)));
        match spell.summons.as_ref().map(|unit| list.units.get(unit)) {
            Some(Some(unit)) => {
                let name = format!("Summoned {}", unit.name);
                let innate = [&unit.abilities[..], &list.abilities].concat();
                summons = Some(
                    Recruit { name, innate, warband_names: names.clone(), ..Recruit::new(unit.clone(), &rules) }
                        .resolve(),
                );
            }
            Some(None) => not_simulated.push(spell.name.clone()),
            None => {}
        }
    }
    if root.get("import_notes").is_some() {
        // This text was made from a player's roster, whose lines are not its own.
        warnings.iter_mut().filter(|it| it.place == root.place).for_each(|it| it.place = Place::file(&source.name));
        warnings.splice(0..0, texts(root, "import_notes").into_iter().map(|text| Fault::unplaced(text, "")));
    }
    not_simulated.sort();
    not_simulated.dedup();
    let name = source.stem();
    let hired = warriors.iter().filter(|warrior| warrior.rank == Rank::HiredSword).count();
    let most_models = legality::most_models(&list, &warriors, &absent);
    Ok(Warband {
        most_models: most_models.map_or(MAX_MODELS, |most| (most + hired).saturating_sub(legality::not_hired(&absent))),
        name,
        title,
        list: list.title,
        evil: list.evil,
        warriors,
        spells,
        summons,
        cost,
        not_simulated,
        unread: texts(root, "unread"),
        warnings,
    })
}

/// The texts under `key`, whole.
fn texts(table: &Table, key: &str) -> Vec<String> {
    let items = table.get(key).map_or(&[][..], Node::items);
    items.iter().filter_map(|it| if let Item::Text(text) = &it.item { Some(text.clone()) } else { None }).collect()
}

/// A roster as it is read.
struct RosterReader<'a> {
    list: &'a List,
    definitions: &'a Definitions,
    rules: HouseRules,
    /// Of the warband and its list.
    names: Arc<[String]>,
    file: &'a str,
    has_list: bool,
    recruits: Vec<Recruit>,
    /// Models that are paid for but not simulated.
    absent: Vec<Arc<UnitType>>,
    not_simulated: Vec<String>,
}

impl RosterReader<'_> {
    fn unit(&self, table: &Table, faults: &mut Faults) -> Option<Arc<UnitType>> {
        let name: String = table.require("type", faults)?;
        let mut fault = match self.list.units.find("type of warrior", &name) {
            Ok(unit) => return Some(unit.clone()),
            Err(fault) => fault.or_at(&table.fault("type", "", "").place),
        };
        if !self.has_list {
            fault.remedy = "name the warband's list at the top of the file, as in `list = \"reikland\"`".to_owned();
        }
        fault.remedy += " (a type of your own needs a `[unit.NAME]` table with a `profile`)";
        faults.push(fault);
        None
    }

    fn enlist(&mut self, table: &Table, faults: &mut Faults) {
        let mut known = WARRIOR_KEYS.to_vec();
        for (stat, node) in Stat::ALL.into_iter().filter_map(|stat| Some((stat, table.get(stat.key())?))) {
            let remedy =
                format!("write `profile = \"{0}4\"` to set it, or `bonus = \"+1 {0}\"` to change it", stat.heading());
            faults.push(node.fault(format!("unknown key `{}`", node.key), remedy));
            known.push(stat.key());
        }
        table.allow_only(&known, faults);
        let count = table.read_as::<u8>("count", Knob::rule().range(1.0, MAX_MODELS as f64), faults).unwrap_or(1);
        let unit = self.unit(table, faults);
        let recruit = self.recruit(unit.clone().unwrap_or_else(|| Arc::new(UnitType::plain(""))), table, faults);
        let Some(unit) = unit else { return };

        self.not_simulated.extend(recruit.not_simulated());
        self.not_simulated.extend(words(table, "not_simulated", faults));
        if unit.not_simulated {
            self.not_simulated.push(unit.name.clone());
            self.absent.extend(std::iter::repeat_n(unit, count.into()));
            return;
        }
        for member in 0..count {
            let last_group = self.recruits.last().map(|last| last.group);
            let starts_group =
                member == 0 || recruit.rank != Rank::Henchman || usize::from(member) % unit.group_size.max(1) == 0;
            let group = last_group.map_or(0, |last| last + u8::from(starts_group));
            self.recruits.push(Recruit { group, ..recruit.clone() });
        }
    }

    fn recruit(&self, unit: Arc<UnitType>, table: &Table, faults: &mut Faults) -> Recruit {
        let mut recruit = Recruit::new(unit.clone(), &self.rules);
        recruit.warband_names = self.names.clone();
        recruit.place = match table.read::<u32>("import_line", faults) {
            Some(0) => Place::file(self.file),
            Some(line) => Place::line(self.file, line as usize),
            None => table.place.clone(),
        };
        recruit.name = printable(&table.read("name", faults).unwrap_or(recruit.name)).into_owned();
        recruit.experience = table.read("experience", faults).unwrap_or(recruit.experience);
        if table.read("hero", faults) == Some(true) && unit.rank == Rank::Henchman {
            recruit.rank = Rank::Hero;
        }
        recruit.leader = table.read("leader", faults).unwrap_or(false);
        if recruit.rank != Rank::HiredSword {
            recruit.innate.extend(self.list.abilities.iter().cloned());
        }
        if recruit.rank == Rank::Hero {
            recruit.innate.extend(self.list.hero_abilities.iter().cloned());
        }
        if let Some(node) = table.get("profile") {
            recruit.stated = stat_line::read(node, Line::Profile, faults);
        }
        let mut own = table.clone();
        own.entries.retain(|node| ["bonus", "hates"].iter().any(|key| watchsim_settings::same_name(key, &node.key)));
        recruit.innate.push(Ability::unnamed(Effects::read(&own, &[], faults)));
        for kind in Kind::ALL {
            recruit.chosen.extend(self.definitions.abilities.find_all(
                kind,
                &listed(table, kind.plural(), faults),
                faults,
            ));
        }
        for (name, place) in listed(table, "spells", faults) {
            let Some(spell) = faults.keep(self.definitions.abilities.spell(&name).map_err(|it| it.or_at(&place)))
            else {
                continue;
            };
            match recruit.spells.iter_mut().find(|known| (known.lore, known.number) == (spell.lore, spell.number)) {
                Some(known) => known.easier_by = (known.easier_by + 1).min(10),
                None => recruit.spells.push(spell),
            }
        }

        if table.get("gear").is_some() {
            recruit.gear = self.definitions.gear(table, faults);
        }
        if let Some(cause) = recruit.too_many_items() {
            faults.push(table.fault("gear", cause, "give him fewer"));
            (recruit.gear, recruit.chosen) = Default::default();
        }
        let has_daggers = unit.equipment.as_ref().is_some_and(|list| list.contains("dagger"));
        let lacks_one = !recruit.gear.iter().any(|gear| gear.is(Quality::Dagger) || gear.is(Quality::Exclusive));
        if table.read("free_dagger", faults).unwrap_or(has_daggers) && lacks_one {
            recruit.gear.extend(self.definitions.armoury.find("dagger"));
        }
        faults.keep(apply_finishes(&mut recruit.gear).map_err(|fault| fault.or_at(&table.fault("gear", "", "").place)));
        recruit.cost = cost(&recruit, has_daggers);
        recruit
    }
}

/// Puts each poison or material that is listed alone on the first weapon that can take it, a dagger last.
pub(super) fn apply_finishes(gear: &mut Vec<Gear>) -> Result<(), Fault> {
    while let Some(at) = gear.iter().position(|item| matches!(item.kind, GearKind::Poison | GearKind::Material)) {
        let finish = gear.remove(at);
        let weapon = gear.iter_mut().filter(|item| item.takes(&finish)).min_by_key(|item| item.is(Quality::Dagger));
        let cause = || format!("he has no weapon that can take `{}`", finish.name);
        weapon.ok_or_else(|| Fault::unplaced(cause(), "give him one, or remove it"))?.finish_with(&finish);
    }
    Ok(())
}

/// His hire, his gear but for the first dagger and what he comes with, and his mutations, each after the first at
/// double.
fn cost(recruit: &Recruit, free_dagger: bool) -> u32 {
    let prices = recruit.unit.equipment.clone().unwrap_or_default();
    let bought = recruit.gear.iter().filter(|_| recruit.rank != Rank::HiredSword);
    let mut free: Vec<&str> = recruit.unit.gear.iter().map(|gear| gear.name.as_str()).collect();
    free.extend(free_dagger.then_some("dagger"));
    let mut is_free = |gear: &Gear| free.iter().position(|name| *name == gear.name).map(|at| free.remove(at)).is_some();
    let gear: u32 = bought.filter(|gear| !is_free(gear)).map(|gear| prices.price(gear)).sum();
    let mutations = recruit.chosen.iter().filter(|ability| ability.kind == Kind::Mutation).map(|ability| ability.cost);
    let dearest = mutations.clone().max().unwrap_or(0);
    recruit.unit.cost + gear + 2 * mutations.sum::<u32>() - dearest
}

/// The leader is whoever the roster names, or else the first of a type that leads, or else the boldest hero.
fn appoint_leader(recruits: &mut [Recruit], place: &Place) -> Vec<Fault> {
    let named = recruits.iter().position(|recruit| recruit.leader);
    let born = recruits.iter().position(|recruit| recruit.nature().contains(Trait::Leader));
    let fitness = |at: &usize| {
        let recruit = &recruits[*at];
        let leadership = recruit.stated.ld.map_or(recruit.unit.profile.ld, |stated| stated as u8);
        let barred = recruit.nature().intersects(Traits::of(&[Trait::NeverLeads, Trait::HiredSword]));
        (!barred, recruit.rank == Rank::Hero, leadership, std::cmp::Reverse(*at))
    };
    let leader = named.or(born).or((0..recruits.len()).max_by_key(fitness)).unwrap_or(0);
    let mut warnings = Vec::new();
    if named.or(born).is_none() {
        let cause = format!("the warband has no leader, so {} leads it", recruits[leader].name);
        warnings.push(Fault::new(place.clone(), cause, "give a hero `leader = true`"));
    }
    for (at, recruit) in recruits.iter_mut().enumerate() {
        if recruit.leader && at != leader {
            warnings.push(Fault::new(recruit.place.clone(), "only the first `leader` leads", "remove this one"));
        }
        recruit.leader = at == leader;
    }
    warnings
}

/// Gives everyone what one warrior's ability or gear does for the whole warband.
pub(super) fn share_abilities(recruits: &mut [Recruit]) {
    let mut shared: Vec<(String, Arc<Ability>)> = Vec::new();
    for ability in recruits.iter().flat_map(Recruit::abilities) {
        if let Some(effects) = ability.warband.as_ref().filter(|_| shared.iter().all(|(name, _)| *name != ability.name))
        {
            shared.push((ability.name.clone(), Ability::unnamed(effects.clone())));
        }
    }
    for recruit in recruits {
        recruit.innate.extend(shared.iter().map(|(_, ability)| ability.clone()));
    }
}

/// Makes names unique: "Warrior 1", "Warrior 2".
fn number_namesakes(recruits: &mut [Recruit]) {
    let names: Vec<String> = recruits.iter().map(|recruit| recruit.name.clone()).collect();
    let mut last_number = HashMap::new();
    for (recruit, name) in recruits.iter_mut().zip(&names) {
        if names.iter().filter(|other| *other == name).count() > 1 {
            let number = last_number.entry(name).or_insert(0);
            while names.contains(&recruit.name) {
                *number += 1;
                recruit.name = format!("{name} {number}");
            }
        }
    }
}
