//! The typed effects from which every skill, special rule, mutation, injury and piece of equipment is made.

use watchsim_settings::{Faults, Knob, KnobType, Table};
use watchsim_tabletop::Inches;

use super::stat_line::{self};
use crate::{Missile, Numbers, Qualities, Quality, StatChanges, Trait, Traits, Weapon};

/// A weapon, or a change to the weapons that it picks out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WeaponChange {
    /// Changes only weapons with one of these, if there are any.
    pub only: Qualities,
    pub except: Qualities,
    pub remove: Qualities,
    pub weapon: Weapon,
    pub range: f32,
    pub shots: u8,
}

pub(super) fn members<F: KnobType, S: FromIterator<F>>(table: &Table, key: &str, faults: &mut Faults) -> S {
    table.read::<Vec<F>>(key, faults).unwrap_or_default().into_iter().collect()
}

pub(super) fn within(low: f64, high: f64) -> Knob {
    Knob::rule().range(low, high)
}

impl WeaponChange {
    fn read(table: &Table, faults: &mut Faults) -> Self {
        let mut weapon = Weapon {
            qualities: members::<Quality, _>(table, "qualities", faults),
            strength: table.read_as("strength", within(1.0, 10.0), faults).unwrap_or(0),
            ..Weapon::default()
        };
        let mut known = vec!["only", "except", "remove", "qualities", "strength", "range", "shots"];
        for (key, number) in modifiers(&mut weapon) {
            *number = table.read_as(key, within(-10.0, 10.0), faults).unwrap_or(0);
            known.push(key);
        }
        table.allow_only(&known, faults);
        Self {
            only: members::<Quality, _>(table, "only", faults),
            except: members::<Quality, _>(table, "except", faults),
            remove: members::<Quality, _>(table, "remove", faults),
            weapon,
            range: table.read_as("range", within(0.0, 200.0), faults).unwrap_or(0.0),
            shots: table.read_as("shots", within(1.0, 3.0), faults).unwrap_or(0),
        }
    }

    pub(crate) fn picks(&self, weapon: &Weapon) -> bool {
        (self.only == Qualities::NONE || weapon.qualities.intersects(self.only))
            && !weapon.qualities.intersects(self.except)
    }

    pub(crate) fn change(&self, weapon: &mut Weapon) {
        if !self.picks(weapon) {
            return;
        }
        weapon.qualities = weapon.qualities.and(self.weapon.qualities).without(self.remove);
        weapon.strength = weapon.strength.max(self.weapon.strength);
        for ((_, number), (_, more)) in modifiers(weapon).into_iter().zip(modifiers(&mut { self.weapon })) {
            *number = number.saturating_add(*more).clamp(-20, 20);
        }
    }

    pub(crate) fn change_missile(&self, missile: &mut Missile) {
        if self.picks(&missile.weapon) {
            missile.range += Inches(self.range);
            missile.shots = missile.shots.max(self.shots);
            self.change(&mut missile.weapon);
        }
    }

    pub(crate) fn missile(&self) -> Missile {
        Missile { weapon: self.weapon, range: Inches(self.range), shots: self.shots.max(1), brace: false }
    }
}

fn modifiers(weapon: &mut Weapon) -> [(&'static str, &mut i8); 8] {
    [
        ("strength_bonus", &mut weapon.strength_bonus),
        ("first_round_bonus", &mut weapon.first_round_bonus),
        ("venom", &mut weapon.venom),
        ("armour_piercing", &mut weapon.armour_piercing),
        ("to_hit", &mut weapon.to_hit),
        ("initiative", &mut weapon.initiative),
        ("injury_bonus", &mut weapon.injury_bonus),
        ("critical_bonus", &mut weapon.critical_bonus),
    ]
}

/// What one ability does to its owner.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    /// It does nothing for a warrior with any of these.
    pub except: Traits,
    pub traits: Traits,
    pub hates: Traits,
    /// The gists of names.
    pub hates_by_name: Vec<String>,
    pub minders: Traits,
    pub bonus: StatChanges,
    pub numbers: Numbers,
    /// Changes to his close combat weapons.
    pub melee: Vec<WeaponChange>,
    /// Changes to his missile weapons.
    pub missile: Vec<WeaponChange>,
    pub extra_attack: Option<WeaponChange>,
    /// One attack that he may make instead of all others.
    pub other_attack: Option<WeaponChange>,
    pub shot: Option<WeaponChange>,
}

impl Effects {
    /// Reads the effects of `table`, whose only other keys may be `others`.
    pub(crate) fn read(table: &Table, others: &[&str], faults: &mut Faults) -> Self {
        const KEYS: [&str; 10] = [
            "except",
            "traits",
            "hates",
            "minders",
            "bonus",
            "melee",
            "missile",
            "extra_attack",
            "other_attack",
            "shot",
        ];
        table.allow_only(&[others, &KEYS, Numbers::KEYS].concat(), faults);
        let mut numbers = Numbers::default();
        for (key, number) in Numbers::KEYS.iter().zip(numbers.fields()) {
            let is_roll = !key.contains("bonus") && !key.contains("evasion") && !key.starts_with("charge");
            let knob = if is_roll { within(1.0, 6.0).unit(watchsim_settings::Unit::Roll) } else { within(-6.0, 48.0) };
            *number = table.read_as(key, knob, faults).unwrap_or(0);
        }
        let bonus = stat_line::bonus(table, faults);
        let mut arms = |key| -> Vec<WeaponChange> {
            table.tables(key, faults).iter().map(|it| WeaponChange::read(it, faults)).collect()
        };
        let (melee, missile) = (arms("melee"), arms("missile"));
        let mut arm = |key| table.table(key, faults).map(|it| WeaponChange::read(it, faults));
        Self {
            extra_attack: arm("extra_attack"),
            other_attack: arm("other_attack"),
            shot: arm("shot"),
            except: members::<Trait, _>(table, "except", faults),
            traits: members::<Trait, _>(table, "traits", faults),
            hates: members::<Trait, _>(table, "hates", faults),
            hates_by_name: Vec::new(),
            minders: members::<Trait, _>(table, "minders", faults),
            bonus,
            numbers,
            melee,
            missile,
        }
    }
}

/// How many of a warrior's abilities give him `wanted`.
pub(super) fn times_given(effects: &[&Effects], wanted: Trait) -> u8 {
    effects.iter().filter(|effects| effects.traits.contains(wanted)).count() as u8
}
