//! Weapons, armour and equipment, each a table of knobs under `gear`.

use std::sync::Arc;

use watchsim_settings::{Cached, Fault, Faults, Knob, Section, Settings, Unit, choice, knobs};

use super::abilities::{Abilities, Ability, Kind};
use super::effects::{Effects, WeaponChange};
use super::names::{Index, unknown};
use crate::{Numbers, Qualities, Quality, Trait, Traits, Weapon};

choice! {
    pub(crate) enum GearKind {
        /// A close combat weapon.
        Melee = "melee",
        /// Something shot or thrown.
        Missile = "missile",
        /// A suit of armour.
        Armour = "armour",
        /// A shield or a buckler.
        Shield = "shield",
        /// Saves against being stunned.
        Helmet = "helmet",
        /// What a close combat weapon is made of, which changes it and multiplies its price by `cost`.
        Material = "material",
        /// Changes one weapon that is not a gun.
        Poison = "poison",
        /// Anything else that has an effect in battle.
        Equipment = "equipment",
        /// Something with no effect in battle.
        Belonging = "belonging",
        /// Something with an effect in battle that is not simulated.
        Unsimulated = "unsimulated",
    }
}

const WEAPON_KINDS: &[&str] = &["melee", "missile", "material", "poison"];

fn modifier(kinds: &[&str]) -> Knob {
    Knob::rule().unit(Unit::Pips).range(-10.0, 10.0).step(1.0).only_if("kind", kinds)
}

knobs! {
    pub(crate) struct GearKnobs {
        /// What sort of thing it is.
        kind: Option<GearKind> = None => Knob::harness().creates(),
        /// Other names that a roster may give it.
        aliases: Vec<String> = Vec::new() => Knob::harness(),
        /// Its price, where a list gives no other. It changes a warband's cost, never a game.
        cost: u16 = 0 => Knob::harness().unit(Unit::Gold),
        /// How far it shoots.
        range: f32 = 0.0 => Knob::rule().unit(Unit::Inches).range(0.0, 200.0).step(1.0).only_if("kind", &["missile"]),
        /// Its own Strength; with none it has the warrior's.
        strength: Option<u8> = None => Knob::rule().range(1.0, 10.0).step(1.0).only_if("kind", &["melee", "missile"]),
        /// Added to its Strength.
        strength_bonus: i8 = 0 => modifier(WEAPON_KINDS),
        /// Added to its Strength in the first round of a combat.
        first_round_bonus: i8 = 0 => modifier(&["melee", "material"]),
        /// Added to its Strength unless the target is immune to poison.
        venom: i8 = 0 => modifier(WEAPON_KINDS),
        /// Pips taken off the target's armour save, beyond those that Strength takes.
        armour_piercing: i8 = 0 => modifier(WEAPON_KINDS),
        /// Added to rolls to hit.
        to_hit: i8 = 0 => modifier(WEAPON_KINDS),
        /// Added to the warrior's Initiative in close combat.
        initiative: i8 = 0 => modifier(&["melee", "material"]),
        /// Added to injury rolls.
        injury_bonus: i8 = 0 => modifier(WEAPON_KINDS),
        /// Its special rules.
        qualities: Vec<Quality> = Vec::new() =>
            Knob::rule().only_if("kind", &["melee", "missile", "material", "poison", "shield"]),
        /// The save that it gives when worn alone; a helmet's is against being stunned.
        save: Option<u8> = None =>
            Knob::rule().unit(Unit::Roll).range(1.0, 6.0).step(1.0).only_if("kind", &["armour", "shield", "helmet"]),
        /// Whether any Hero may have it, whatever his equipment list. It changes a warning, never a game.
        any_hero: bool = false => Knob::harness(),
        /// The special rules that it gives its bearer.
        grants: Vec<String> = Vec::new() => Knob::rule().unless("kind", &["belonging", "unsimulated"]),
    }
}

/// One item that a warrior can carry.
#[derive(Clone, Debug)]
pub struct Gear {
    pub name: String,
    /// The name of its table, without any material or poison.
    pub(crate) plain_name: String,
    pub(crate) kind: GearKind,
    pub(crate) cost: u32,
    pub(crate) any_hero: bool,
    /// What it is made of, if that is special.
    pub(crate) material: Option<Box<Gear>>,
    pub(crate) poison: Option<Box<Gear>>,
    pub(crate) arm: WeaponChange,
    /// The pips of armour save of a shield.
    pub(crate) shield: i8,
    pub(crate) grants: Vec<Arc<Ability>>,
}

impl Gear {
    fn read(
        name: &str,
        settings: &Settings,
        abilities: &Abilities,
        faults: &mut Faults,
    ) -> Option<(Self, Vec<String>)> {
        let key = format!("gear.{name}");
        let knobs = GearKnobs::read(settings, &key);
        let Some(kind) = knobs.kind else {
            // An option can name such a table only if another warband's file defines it.
            if !settings.is_set(&format!("{key}.kind")) && !settings.as_written().has_table(&key) {
                return None;
            }
            let remedy = "check its name, or give a new item a `kind`, such as \"melee\" or \"missile\"";
            faults.push(settings.fault(&key, format!("`{key}` is not an item that exists"), remedy));
            return None;
        };
        if kind == GearKind::Missile && knobs.range == 0.0 {
            faults.push(settings.fault(&key, format!("`{key}` has no range"), "give it a `range` in inches"));
        }
        let place = settings.origin(&format!("{key}.grants")).place;
        let granted: Vec<_> = knobs.grants.into_iter().map(|name| (name, place.clone())).collect();
        let mut grants = abilities.find_all(Kind::Rule, &granted, faults);
        let save = knobs.save.map_or(0, |save| save as i8);
        let worn = |traits: &[Trait], numbers| {
            Ability::unnamed(Effects { traits: Traits::of(traits), numbers, ..Effects::default() })
        };
        let none = Numbers::default();
        match kind {
            GearKind::Armour => grants.push(worn(&[Trait::Armoured, Trait::BodyArmour], Numbers { save, ..none })),
            GearKind::Helmet => grants.push(worn(&[Trait::Armoured], Numbers { helmet: save, ..none })),
            GearKind::Shield => grants.push(worn(&[Trait::Armoured], none)),
            _ => {}
        }
        let weapon = Weapon {
            qualities: knobs.qualities.into_iter().collect(),
            strength: knobs.strength.unwrap_or(0),
            strength_bonus: knobs.strength_bonus,
            first_round_bonus: knobs.first_round_bonus,
            venom: knobs.venom,
            armour_piercing: knobs.armour_piercing,
            to_hit: knobs.to_hit,
            initiative: knobs.initiative,
            injury_bonus: knobs.injury_bonus,
            ..Weapon::default()
        };
        let name = name.replace('_', " ");
        let gear = Self {
            plain_name: name.clone(),
            name,
            kind,
            cost: knobs.cost.into(),
            any_hero: knobs.any_hero,
            material: None,
            poison: None,
            arm: WeaponChange { weapon, range: knobs.range, ..WeaponChange::default() },
            shield: if kind == GearKind::Shield && save > 0 { 7 - save } else { 0 },
            grants,
        };
        Some((gear, knobs.aliases))
    }

    pub(crate) fn is(&self, quality: Quality) -> bool {
        self.arm.weapon.is(quality)
    }

    pub(crate) fn is_weapon(&self) -> bool {
        matches!(self.kind, GearKind::Melee | GearKind::Missile)
    }

    /// Whether it can be made of this material, or coated with this poison.
    pub(crate) fn takes(&self, finish: &Self) -> bool {
        let unfit = Qualities::of(&[Quality::BlackPowder, Quality::Poisoned, Quality::Natural]);
        match finish.kind {
            GearKind::Material => self.kind == GearKind::Melee && self.material.is_none(),
            GearKind::Poison => {
                self.is_weapon() && self.poison.is_none() && !self.arm.weapon.qualities.intersects(unfit)
            }
            _ => false,
        }
    }

    pub(crate) fn finish_with(&mut self, finish: &Self) {
        finish.arm.change(&mut self.arm.weapon);
        self.grants.extend(finish.grants.iter().cloned());
        let boxed = Some(Box::new(finish.clone()));
        if finish.kind == GearKind::Material {
            (self.name, self.material) = (format!("{} {}", finish.name, self.name), boxed);
        } else {
            (self.name, self.poison) = (format!("{} with {}", self.name, finish.name), boxed);
        }
    }
}

/// All the gear that these settings know.
#[derive(Clone, Debug)]
pub struct Armoury(pub(super) Index<Gear>);

/// Why an entry is no gear.
pub(super) enum Miss {
    Unknown(String),
    /// A cause and a remedy.
    Unfit(String, String),
}

/// More of one item than any warrior carries.
const MOST_ALIKE: usize = 9;

impl Cached for Armoury {
    const CAPACITY: usize = 4;
}

impl Armoury {
    pub fn read(settings: &Settings) -> Result<Arc<Self>, Faults> {
        settings.cached(&["rules", "gear"], "", || {
            let mut faults = Faults::new();
            let abilities = Abilities::load(settings.library(), &mut faults);
            let armoury = Self::with_abilities(settings, &abilities, &mut faults);
            faults.or(armoury)
        })
    }

    pub(crate) fn with_abilities(settings: &Settings, abilities: &Abilities, faults: &mut Faults) -> Self {
        let mut index = Index::default();
        for name in settings.tables("gear") {
            if let Some((gear, aliases)) = Gear::read(&name, settings, abilities, faults) {
                index.add(&gear.name.clone(), &aliases, gear);
            }
        }
        Self(index)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.names()
    }

    /// One item, such as "long bow", "gromril axe" or "sword with black lotus". The fault has no place.
    pub fn find(&self, name: &str) -> Result<Gear, Fault> {
        self.look_up(name).map_err(|miss| self.fault(miss))
    }

    fn fault(&self, miss: Miss) -> Fault {
        match miss {
            Miss::Unknown(name) => unknown("gear", &name, self.0.names()),
            Miss::Unfit(cause, remedy) => Fault::unplaced(cause, remedy),
        }
    }

    fn look_up(&self, name: &str) -> Result<Gear, Miss> {
        let finish_called =
            |name| self.0.get(name).filter(|it| matches!(it.kind, GearKind::Material | GearKind::Poison));
        if let Some((item, bracketed)) = name.split_once('(').filter(|it| name.len() < 100 && !it.0.trim().is_empty())
            && let Some(finish) = finish_called(bracketed)
        {
            return self.look_up(&format!("{} with {}", item.trim(), finish.name));
        }
        if let Some(gear) = self.0.get(name) {
            return Ok(gear.clone());
        }
        let name = name.trim();
        let splits =
            name.split_once(" with ").into_iter().chain(name.split_once(' ').map(|(first, rest)| (rest, first)));
        for (item, finish) in splits.filter(|_| name.len() < 100) {
            let Some(finish) = finish_called(finish) else { continue };
            let mut gear = self.look_up(item)?;
            if !gear.takes(finish) {
                let cause = format!("`{}` cannot have `{}`", gear.name, finish.name);
                return Err(Miss::Unfit(cause, "put it on another weapon".to_owned()));
            }
            gear.finish_with(finish);
            return Ok(gear);
        }
        Err(Miss::Unknown(name.to_owned()))
    }

    /// An entry of a roster, which may count its items: "two maces", "axe x2", "brace of pistols".
    pub(crate) fn find_counted(&self, entry: &str) -> Result<Vec<Gear>, Fault> {
        self.look_up_counted(entry).map_err(|miss| self.fault(miss))
    }

    /// The same, with no time spent on a suggestion.
    pub(crate) fn counted(&self, entry: &str) -> Option<Vec<Gear>> {
        self.look_up_counted(entry).ok()
    }

    pub(super) fn look_up_counted(&self, entry: &str) -> Result<Vec<Gear>, Miss> {
        let entry = entry.trim().to_lowercase();
        let prefixes = [("brace of ", 2), ("a brace of ", 2), ("pair of ", 2), ("two ", 2), ("three ", 3), ("a ", 1)];
        let worded = prefixes.iter().find_map(|&(words, count)| Some((count, entry.strip_prefix(words)?)));
        let number = |text: &str| text.trim_matches(['x', '×', '(', ')', ' ']).parse().ok();
        let leading =
            entry.split_once(' ').and_then(|(count, name)| Some((number(count)?, name.trim_start_matches("x "))));
        let trailing =
            entry.rsplit_once(' ').and_then(|(name, count)| Some((number(count)?, name.trim_end_matches(" x"))));
        let braced =
            ["(brace)", " brace", "(two)", "(pair)"].iter().find_map(|word| Some((2, entry.strip_suffix(word)?)));
        let is_plain = !entry.contains('(') && self.look_up(&entry).is_ok();
        let (count, name) = worded.or(leading).or(trailing).or(braced).filter(|_| !is_plain).unwrap_or((1, &entry));
        let gear = self.look_up(name)?;
        if !(1..=MOST_ALIKE).contains(&count) {
            let cause = format!("a warrior cannot carry {count} of `{}`", gear.name);
            return Err(Miss::Unfit(cause, format!("give him from 1 to {MOST_ALIKE}")));
        }
        Ok(vec![gear.clone(); if gear.is(Quality::Pair) { count.div_ceil(2) } else { count }])
    }
}
