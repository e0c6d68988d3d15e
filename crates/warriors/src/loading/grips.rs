//! The legal ways in which a warrior can fill his hands.

use std::sync::Arc;

use super::abilities::Ability;
use super::effects::{Effects, times_given};
use super::gear::GearKind;
use super::recruit::{Recruit, WeaponNames};
use super::unit_type::UnitType;
use crate::combat::prospects;
use crate::house_rules::TwoWeapons;
use crate::weapon::MOST_EXTRAS;
use crate::{Fighter, Grip, Hands, HouseRules, Parry, Qualities, Quality, Trait, Traits, Warrior, Weapon};

/// More than a warrior within the carrying limits has use for.
const MOST_GRIPS: usize = 8;
const MOST_WEAPONS: usize = 6;

/// With a tail and a pair of claws, more would not fit in [`Hands`].
const MOST_EXTRA_ARMS: u8 = 3;

/// A warrior's arms beyond the usual two, and those that can hold nothing.
#[derive(Clone, Copy)]
pub(super) struct Arms {
    pub extra: u8,
    useless: u8,
}

impl Arms {
    pub(super) fn of(effects: &[&Effects]) -> Self {
        let extra = times_given(effects, Trait::ExtraArm).min(MOST_EXTRA_ARMS);
        Self { extra, useless: times_given(effects, Trait::OneHanded) }
    }

    pub(super) fn free(self) -> u8 {
        (2 + self.extra).saturating_sub(self.useless)
    }

    /// The extra arms that are not needed for his main weapon.
    fn spare(self) -> u8 {
        self.extra.min(self.free().saturating_sub(1))
    }
}

/// Something for a hand other than the main one.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// One of the kit's weapons.
    Weapon(usize),
    /// A shield or a buckler, with its pips of save.
    Guard(Qualities, i8),
    /// An attack that takes up no weapon of the kit: a pair's other half, a pistol, a bare hand.
    Bonus(Weapon),
}

/// All that a warrior has to fight with, his skills worked in.
pub(super) struct Kit {
    traits: Traits,
    arms: Arms,
    /// Never empty: one who has no weapon has his fists.
    weapons: Vec<Weapon>,
    guards: Vec<Held>,
    /// Each pistol, and whether he has a brace of it.
    pistols: Vec<(Weapon, bool)>,
    /// Attacks that he makes whatever he holds.
    natural: Vec<Weapon>,
    /// Attacks that replace all others.
    others: Vec<Weapon>,
}

impl Kit {
    pub(super) fn of(
        recruit: &Recruit,
        abilities: &[&Arc<Ability>],
        traits: Traits,
        arms: Arms,
        names: &mut WeaponNames,
    ) -> Self {
        let mut wield = |name: &str, weapon: Weapon| {
            let mut weapon = names.named(if name.is_empty() { "natural weapon" } else { name }, weapon);
            abilities.iter().flat_map(|ability| &ability.effects.melee).for_each(|change| change.change(&mut weapon));
            weapon
        };
        let needs_both = Qualities::of(&[Quality::TwoHanded, Quality::Pair]);
        let exclusive = recruit.gear.iter().any(|gear| gear.is(Quality::Exclusive));
        let usable = recruit.gear.iter().filter(|gear| {
            let too_big = traits.contains(Trait::OneHanded) && gear.arm.weapon.qualities.intersects(needs_both);
            // A tail holds its blade even beside fighting claws.
            let allowed = !exclusive || gear.is(Quality::Exclusive) || traits.contains(Trait::FightingTail);
            allowed && !too_big && arms.free() > 0 && !gear.is(Quality::Mounted)
        });
        let [mut weapons, mut natural, mut others] = [const { Vec::new() }; 3];
        let (mut guards, mut pistols) = (Vec::new(), Vec::<(Weapon, bool)>::new());
        for gear in usable {
            match gear.kind {
                GearKind::Melee if weapons.len() < MOST_WEAPONS => weapons.push(wield(&gear.name, gear.arm.weapon)),
                GearKind::Shield if guards.len() < 3 => {
                    guards.push(Held::Guard(gear.arm.weapon.qualities, gear.shield))
                }
                GearKind::Missile if gear.is(Quality::Pistol) && !exclusive => {
                    let pistol = wield(&gear.name, gear.arm.weapon);
                    match pistols.iter_mut().find(|(known, _)| *known == pistol) {
                        Some((_, brace)) => *brace = true,
                        None => pistols.push((pistol, false)),
                    }
                }
                _ => {}
            }
        }
        let bare = |qualities: &[Quality]| Weapon { qualities: Qualities::of(qualities), ..Weapon::default() };
        if traits.contains(Trait::SilentDeath) && !exclusive {
            weapons.push(wield("bare hands", bare(&[Quality::Pair])));
        } else if weapons.is_empty() && traits.intersects(Traits::of(&[Trait::NoGear, Trait::NaturalWeapons])) {
            weapons.push(wield("natural weapons", bare(&[])));
        } else if weapons.is_empty() {
            weapons.push(wield(
                "fist",
                Weapon { strength_bonus: -1, armour_piercing: -1, ..bare(&[Quality::SingleAttack]) },
            ));
        }
        if traits.contains(Trait::NoGear) {
            natural.extend((0..arms.extra).map(|_| wield("extra arm", bare(&[]))));
        }
        for ability in abilities {
            natural.extend(ability.effects.extra_attack.map(|attack| wield(&ability.name, attack.weapon)));
            others.extend(ability.effects.other_attack.map(|attack| wield(&ability.name, attack.weapon)));
        }
        natural.sort_by_key(|weapon| weapon.is(Quality::ChargeOnly));
        Self { traits, arms, weapons, guards, pistols, natural, others }
    }

    fn fits_one_hand(&self, at: usize) -> bool {
        use Quality::{Difficult, Exclusive, Pair, TwoHanded, Unwieldy};
        !self.weapons[at].qualities.intersects(Qualities::of(&[TwoHanded, Pair, Unwieldy, Difficult, Exclusive]))
    }

    fn spare_weapons(&self, main: usize) -> impl Iterator<Item = usize> {
        (0..self.weapons.len()).filter(move |&other| other != main && self.fits_one_hand(other))
    }

    /// What the other hand may hold beside weapon `main`.
    fn beside(&self, main: usize, rules: &HouseRules) -> Vec<Vec<Held>> {
        let weapon = self.weapons[main];
        if weapon.is(Quality::Pair) {
            let silent = self.traits.contains(Trait::SilentDeath) && weapon.is(Quality::Claws);
            return vec![vec![Held::Bonus(weapon); 1 + usize::from(silent)]];
        }
        if weapon.is(Quality::TwoHanded) || self.traits.contains(Trait::OneHanded) {
            return vec![Vec::new()];
        }
        // A spiked gauntlet is worn, not held, so it goes with any one-handed weapon.
        let seconds =
            self.spare_weapons(main).filter(|&it| self.fits_one_hand(main) || self.weapons[it].is(Quality::Buckler));
        let is_shield = |guard: &&Held| matches!(guard, Held::Guard(_, pips) if *pips > 0);
        let guards = self.guards.iter().filter(|guard| !weapon.is(Quality::Difficult) || is_shield(guard));
        let mut options: Vec<Vec<Held>> = seconds.map(Held::Weapon).chain(guards.copied()).map(|it| vec![it]).collect();
        if options.is_empty() || rules.two_weapon_penalty == TwoWeapons::Both {
            options.push(Vec::new());
        }
        options
    }

    /// The ways to add what an extra arm or a tail can hold.
    fn with_limb(&self, limb: Trait, main: usize, held: Vec<Held>) -> Vec<Vec<Held>> {
        let light = Qualities::of(&[Quality::Dagger, Quality::Sword]);
        let weapons = self
            .spare_weapons(main)
            .filter(|&it| limb == Trait::ExtraArm || self.weapons[it].qualities.intersects(light));
        let spare = weapons.map(Held::Weapon).chain(self.guards.iter().copied()).filter(|item| !held.contains(item));
        let options: Vec<_> =
            spare.filter(|_| self.traits.contains(limb)).map(|item| [&held[..], &[item]].concat()).collect();
        if options.is_empty() { vec![held] } else { options }
    }

    fn hands(&self, mut main: Weapon, held: &[Held], rules: &HouseRules) -> Hands {
        let mut hands = Hands::default();
        let mut parrying = vec![main.qualities];
        let is_two_weapons = matches!(held.first(), Some(Held::Weapon(_))) && !main.is(Quality::TwoHanded);
        main.to_hit -= i8::from(is_two_weapons && rules.two_weapon_penalty == TwoWeapons::Both);
        for (place, &item) in held.iter().enumerate() {
            let (weapon, qualities) = match item {
                Held::Weapon(at) => (Some(self.weapons[at]), self.weapons[at].qualities),
                Held::Bonus(weapon) => (Some(weapon), Qualities::NONE),
                Held::Guard(qualities, pips) => {
                    hands.shield = hands.shield.max(if pips > 0 { pips + rules.shield_melee_bonus as i8 } else { 0 });
                    (None, qualities)
                }
            };
            let penalty = i8::from(place == 0 && is_two_weapons && rules.two_weapon_penalty != TwoWeapons::Free);
            hands.extras.extend(weapon.map(|weapon| Weapon { to_hit: weapon.to_hit - penalty, ..weapon }));
            parrying.push(qualities);
        }
        hands.extras.extend(self.natural.iter().copied().take(MOST_EXTRAS - hands.extras.len()));
        let all = parrying.iter().copied().chain(hands.extras.iter().map(|extra| extra.qualities));
        hands.qualities = all.fold(Qualities::NONE, Qualities::and);

        parrying.retain(|it| it.intersects(Qualities::of(&[Quality::Parry, Quality::Buckler])));
        let blades = parrying.iter().filter(|it| it.contains(Quality::Parry)).count();
        let assisted =
            parrying.len() > 1 && hands.qualities.intersects(Qualities::of(&[Quality::Buckler, Quality::DwarfAxe]));
        hands.parry = Parry {
            tries: u8::from(!parrying.is_empty()) + u8::from(blades > 1 && self.traits.contains(Trait::MasterOfBlades)),
            reroll: assisted || hands.qualities.contains(Quality::RerollsParry),
        };
        Hands { main, ..hands }
    }
}

/// Every grip that is worth having, in no order.
pub(super) fn all(kit: &Kit, rules: &HouseRules) -> Vec<Grip> {
    let single = |weapon: Weapon| Weapon { qualities: weapon.qualities.with(Quality::SingleAttack), ..weapon };
    let any_is = |quality| kit.weapons.iter().any(|weapon| weapon.is(quality));
    let mains = (0..kit.weapons.len()).filter(|&at| {
        let weapon = kit.weapons[at];
        let outranked = any_is(Quality::Exclusive) && !weapon.is(Quality::Exclusive);
        let is_for_the_off_hand = weapon.is(Quality::Buckler) && !weapon.is(Quality::Exclusive);
        !outranked && (!is_for_the_off_hand || kit.weapons.iter().all(|other| other.is(Quality::Buckler)))
    });
    let mut grips = Vec::new();
    for main in mains {
        let weapon = kit.weapons[main];
        let mut ways = kit.beside(main, rules);
        for _ in 0..kit.arms.spare() {
            ways = ways.into_iter().flat_map(|held| kit.with_limb(Trait::ExtraArm, main, held)).collect();
        }
        for held in ways.into_iter().flat_map(|held| kit.with_limb(Trait::FightingTail, main, held)) {
            let later = kit.hands(weapon, &held, rules);
            let mut openings = vec![later.clone()];
            for &(pistol, brace) in kit.pistols.iter().take(2).filter(|_| !kit.traits.contains(Trait::OneHanded)) {
                if kit.fits_one_hand(main) {
                    openings.push(kit.hands(weapon, &[Held::Bonus(pistol)], rules));
                }
                if brace {
                    openings.push(kit.hands(single(pistol), &[Held::Bonus(pistol)], rules));
                }
            }
            grips.extend(openings.into_iter().map(|first_round| Grip { first_round, later: later.clone() }));
        }
    }
    for &attack in &kit.others {
        let hands = Hands { main: single(attack), qualities: attack.qualities, ..Hands::default() };
        grips.push(Grip { first_round: hands.clone(), later: hands });
    }
    let mut distinct = Vec::new();
    for grip in grips {
        if !distinct.contains(&grip) && distinct.len() < usize::from(u8::MAX) {
            distinct.push(grip);
        }
    }
    distinct
}

/// Puts a warrior's grips in order of their worth against an ordinary man with two plain weapons, and keeps the best.
pub(super) fn rank(warrior: &mut Warrior) {
    if warrior.grips.len() == 1 {
        return;
    }
    let rules = &warrior.recruit.rules;
    let mut foe = Recruit::new(Arc::new(UnitType::plain("")), rules).resolve();
    let hands = Hands { extras: [Weapon::default()].into_iter().collect(), ..Hands::default() };
    foe.grips = Arc::new([Grip { first_round: hands.clone(), later: hands }]);
    let worth =
        |grip: u8| (prospects(Fighter::fresh(warrior).gripping(grip), Fighter::fresh(&foe), rules) * 1e4) as i32;
    // Of two grips that are as good, the one that leads with the better weapon gains more from extra attacks.
    let leads_with_dagger = |grip: u8| warrior.grips[usize::from(grip)].later.main.is(Quality::Dagger);
    let mut order: Vec<u8> = (0..warrior.grips.len() as u8).collect();
    order.sort_by_cached_key(|&grip| (-worth(grip), leads_with_dagger(grip)));
    warrior.grips = order.iter().take(MOST_GRIPS).map(|&grip| warrior.grips[usize::from(grip)].clone()).collect();
}
