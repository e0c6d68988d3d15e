//! Where a warband breaks its list. It plays all the same.

use std::sync::Arc;

use watchsim_settings::{Fault, Faults, Place};

use super::abilities::Kind;
use super::gear::{Gear, GearKind};
use super::list::List;
use super::names::gist;
use super::unit_type::UnitType;
use crate::{Quality, Rank, Trait, Warrior};

const MOST_HEROES: usize = 6;

/// How many of them count towards the size of a warband.
pub(super) fn not_hired(units: &[Arc<UnitType>]) -> usize {
    units.iter().filter(|unit| unit.rank != Rank::HiredSword).count()
}

pub(super) fn breaches(list: &List, warriors: &[Warrior], absent: &[Arc<UnitType>], cost: u32, file: &Place) -> Faults {
    let mut found = Faults::new();
    let mut breach = |cause: String, remedy: &str| found.push(Fault::new(file.clone(), cause, remedy));
    let models = warriors.iter().filter(|warrior| warrior.rank != Rank::HiredSword).count() + not_hired(absent);
    if let Some(most) = most_models(list, warriors, absent).filter(|&most| models > most) {
        breach(format!("the warband has {models} models, and its list allows {most}"), "drop some");
    }
    if models < list.min_models {
        breach(format!("its list needs {} models, and the warband has {models}", list.min_models), "add some");
    }
    let heroes = warriors.iter().filter(|warrior| warrior.is_hero()).count();
    if heroes > MOST_HEROES {
        breach(format!("the warband has {heroes} heroes, and may have {MOST_HEROES}"), "drop some");
    }
    let is_new = !warriors.iter().any(is_veteran);
    if let Some(gold) = list.gold.filter(|&gold| is_new && cost > gold) {
        let cause = format!("the warband costs {cost} gold crowns, and a new one has {gold}");
        breach(cause, "drop something, or set `gold` to what it may spend");
    }

    for unit in list.units.iter() {
        let of_type = || warriors.iter().filter(|warrior| Arc::ptr_eq(&warrior.recruit.unit, unit));
        let Some(last) = of_type().next_back() else { continue };
        let mut breach = |cause, remedy: &str| found.push(Fault::new(last.recruit.place.clone(), cause, remedy));
        let (count, name) = (of_type().count(), &unit.name);
        if let Some(most) = most_of(unit, warriors).filter(|&most| count > most) {
            breach(format!("the warband has {count} of `{name}`, and may have {most}"), "drop some");
        }
        let will_serve = list.hires.as_ref().is_none_or(|hires| hires.iter().any(|hire| gist(hire) == gist(name)))
            || list.club_units.contains(&gist(name));
        if unit.rank == Rank::HiredSword && !will_serve {
            breach(format!("`{name}` cannot be hired by {}", list.title), "drop him");
        }
    }
    warriors.iter().for_each(|warrior| of_warrior(warrior, is_new, &mut found));
    found
}

/// Hired Swords apart.
pub(super) fn most_models(list: &List, warriors: &[Warrior], absent: &[Arc<UnitType>]) -> Option<usize> {
    let of_absent = absent.iter().flat_map(|unit| &unit.abilities).map(|ability| ability.effects.numbers.size_bonus);
    let room: isize = warriors.iter().map(|warrior| warrior.numbers.size_bonus).chain(of_absent).map(isize::from).sum();
    list.max_models.map(|most| most.saturating_add_signed(room))
}

fn most_of(unit: &UnitType, warriors: &[Warrior]) -> Option<usize> {
    let by_ratio =
        unit.ratio.map(|it| it.each * warriors.iter().filter(|other| other.traits.intersects(it.per)).count());
    unit.max.into_iter().chain(by_ratio).min()
}

pub(super) fn may_have_another(like: &Warrior, warriors: &[Warrior]) -> bool {
    let unit = &like.recruit.unit;
    let count = warriors.iter().filter(|warrior| Arc::ptr_eq(&warrior.recruit.unit, unit)).count();
    most_of(unit, warriors).is_none_or(|most| count < most)
}

fn is_veteran(warrior: &Warrior) -> bool {
    let recruit = &warrior.recruit;
    recruit.experience > recruit.unit.experience
        || recruit.rank != recruit.unit.rank
        || recruit.chosen.iter().any(|ability| matches!(ability.kind, Kind::Skill | Kind::Injury))
}

fn of_warrior(warrior: &Warrior, is_new: bool, found: &mut Faults) {
    let (recruit, unit) = (&warrior.recruit, &warrior.recruit.unit);
    let mut breach = |what: String, remedy: &str| {
        found.push(Fault::new(recruit.place.clone(), format!("`{}` {what}", unit.name), remedy));
    };
    if recruit.is_overloaded() {
        breach("carries more than two close combat or two missile weapons".to_owned(), "drop one");
    }
    for gear in &recruit.gear {
        if let Some(why) = objection(warrior, gear, is_new) {
            breach(format!("may not have `{}`: {why}", gear.name), "remove it");
        }
    }
    for (name, most) in &unit.most_of {
        let count = recruit.gear.iter().filter(|gear| gear.plain_name == *name).count();
        if count > *most {
            breach(format!("has {count} of `{name}`, and may have {most}"), "remove one");
        }
    }
    let arms = recruit.gear.iter().filter(|gear| gear.is_weapon()).count();
    if warrior.is(Trait::Whirling) && (!warrior.is(Trait::Frenzy) || warrior.is(Trait::Armoured) || arms > 1) {
        let what = "needs Mad Cap Mushrooms, and no other weapon or armour, to swing a ball and chain";
        breach(what.to_owned(), "give him just those two");
    }
    for ability in recruit.chosen.iter().filter(|ability| !ability.lists.is_empty()) {
        let is_open = ability.lists.iter().any(|list| unit.learns.iter().any(|own| gist(own) == gist(list)));
        // A promoted henchman picks his own skill lists, and the Mutant skill buys a mutation.
        let is_excused = match ability.kind {
            Kind::Mutation => recruit.chosen.iter().any(|skill| gist(&skill.name) == "mutant"),
            _ => recruit.rank != unit.rank,
        };
        let is_innate = unit.abilities.iter().any(|own| own.name == ability.name);
        if !is_open && !is_excused && !is_innate && unit.equipment.is_some() | warrior.is(Trait::NoGear) {
            breach(format!("may not have the {} `{}`", ability.kind.key(), ability.name), "remove it");
        }
    }
    if unit.needs_mutation && !recruit.chosen.iter().any(|ability| ability.kind == Kind::Mutation) {
        breach("must have a mutation or blessing".to_owned(), "add one under `mutations`");
    }
    if warrior.magic.is_some() && !warrior.can_cast() {
        breach("cannot cast spells in armour, a helmet or a shield".to_owned(), "remove it if he is to cast");
    }
}

/// Why a warrior may not have an item. Only a new warband is held to its list in anything but weapons, though a
/// veteran henchman still may not carry unlisted equipment.
fn objection(warrior: &Warrior, gear: &Gear, is_new: bool) -> Option<&'static str> {
    let unit = &warrior.recruit.unit;
    let is_listed = unit.equipment.as_ref().is_none_or(|list| list.contains(&gear.plain_name))
        || unit.gear.iter().any(|own| own.plain_name == gear.plain_name)
        || gear.any_hero && warrior.is_hero();
    let is_armour = matches!(gear.kind, GearKind::Armour | GearKind::Shield | GearKind::Helmet);
    let is_weapon = gear.is_weapon() && !gear.is(Quality::Natural);
    let is_trained = warrior.is(if gear.kind == GearKind::Melee { Trait::AnyWeapon } else { Trait::AnyMissile });
    if warrior.is(Trait::NoGear) {
        Some("it uses no gear")
    } else if is_armour && warrior.is(Trait::NoArmour) {
        Some("it wears no armour")
    } else if gear.kind == GearKind::Missile && warrior.is(Trait::NoMissiles) {
        Some("it uses no missile weapons")
    } else if !is_listed && (is_new || is_weapon && !is_trained) {
        Some("that is not on its equipment list")
    } else if !is_listed && !is_weapon && !is_armour && warrior.rank == Rank::Henchman {
        Some("only heroes carry equipment")
    } else {
        None
    }
}
