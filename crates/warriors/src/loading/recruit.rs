//! A warrior as his roster has him, and how that becomes a [`Warrior`].

use std::sync::Arc;

use arrayvec::ArrayVec;
use watchsim_settings::Place;

use super::abilities::{Ability, Kind};
use super::effects::{Effects, times_given};
use super::gear::{Gear, GearKind};
use super::grips::{self, Arms, Kit};
use super::names::gist;
use super::stat_line::Stated;
use super::unit_type::UnitType;
use crate::{
    HouseRules, KnownSpell, Labels, MOST_MISSILES, Magic, Missile, Numbers, Profile, Qualities, Quality, Rank, Stat,
    StatChanges, Trait, Traits, Warrior, Weapon, WeaponId,
};

/// More gear or abilities than any real warrior has, and few enough that each weapon's name has a number.
const MOST_ITEMS: usize = 60;

#[derive(Clone, Debug)]
pub(crate) struct Recruit {
    pub name: String,
    pub place: Place,
    pub unit: Arc<UnitType>,
    pub rank: Rank,
    pub leader: bool,
    pub group: u8,
    pub experience: u16,
    pub cost: u32,
    /// The characteristics that his roster states, which already count his injuries and mutations.
    pub stated: Stated,
    pub bonus: StatChanges,
    pub gear: Vec<Gear>,
    /// What he has from his type and his list.
    pub innate: Vec<Arc<Ability>>,
    /// What his roster adds.
    pub chosen: Vec<Arc<Ability>>,
    pub spells: Vec<KnownSpell>,
    pub rules: HouseRules,
    /// The names of his warband and its list.
    pub warband_names: Arc<[String]>,
}

/// The names of the weapons that a warrior's grips and missiles refer to.
#[derive(Default)]
pub(super) struct WeaponNames(Vec<String>);

impl WeaponNames {
    pub(super) fn named(&mut self, name: &str, weapon: Weapon) -> Weapon {
        let at = self.0.iter().position(|known| known == name).unwrap_or_else(|| {
            self.0.push(name.to_owned());
            self.0.len() - 1
        });
        Weapon { id: WeaponId(at as u8), ..weapon }
    }
}

impl Recruit {
    /// The error message, if he has more than [`MOST_ITEMS`] items and abilities.
    pub(super) fn too_many_items(&self) -> Option<String> {
        (self.gear.len() + self.chosen.len() > MOST_ITEMS)
            .then(|| format!("the warrior has more than the limit of {MOST_ITEMS} items and abilities"))
    }

    pub(crate) fn new(unit: Arc<UnitType>, rules: &HouseRules) -> Self {
        Self {
            name: unit.name.clone(),
            place: Place::Nowhere,
            rank: unit.rank,
            leader: false,
            group: 0,
            experience: unit.experience,
            cost: unit.cost,
            stated: Stated::default(),
            bonus: StatChanges::default(),
            gear: unit.gear.clone(),
            innate: unit.abilities.clone(),
            chosen: Vec::new(),
            spells: Vec::new(),
            rules: rules.clone(),
            warband_names: Arc::default(),
            unit,
        }
    }

    /// Every ability that he has, each once.
    pub(crate) fn abilities(&self) -> Vec<&Arc<Ability>> {
        let mut all: Vec<&Arc<Ability>> = Vec::new();
        for ability in self.innate.iter().chain(&self.chosen).chain(self.gear.iter().flat_map(|gear| &gear.grants)) {
            let repeats = matches!(ability.kind, Kind::Mutation | Kind::Injury) || ability.name.is_empty();
            if repeats || !all.iter().any(|known| known.name == ability.name && known.kind == ability.kind) {
                all.push(ability);
            }
        }
        all
    }

    /// What he is before any ability that makes exceptions.
    pub(crate) fn nature(&self) -> Traits {
        let unconditional = self.abilities().into_iter().filter(|ability| ability.effects.except == Traits::NONE);
        let mut traits = unconditional.fold(Traits::NONE, |traits, ability| traits.and(ability.effects.traits));
        traits.set(Trait::HiredSword, self.rank == Rank::HiredSword);
        traits
    }

    /// Weapons and Armour: two close combat weapons besides a dagger, and two kinds of missile weapon.
    pub(crate) fn is_overloaded(&self) -> bool {
        let carried = |kind| self.gear.iter().filter(move |gear| gear.kind == kind && !gear.is(Quality::Natural));
        let effects: Vec<&Effects> = self.abilities().into_iter().map(|ability| &ability.effects).collect();
        let spare_limbs =
            usize::from(Arms::of(&effects).extra) + usize::from(self.nature().contains(Trait::FightingTail));
        let dagger = usize::from(carried(GearKind::Melee).any(|gear| gear.is(Quality::Dagger)));
        let melee: usize = carried(GearKind::Melee).map(|gear| 1 + usize::from(gear.is(Quality::Pair))).sum();
        let mut missiles: Vec<&str> = carried(GearKind::Missile).map(|gear| gear.plain_name.as_str()).collect();
        missiles.sort_unstable();
        missiles.dedup();
        melee - dagger > 2 + spare_limbs || missiles.len() > 2
    }

    pub(crate) fn resolve(self) -> Warrior {
        let nature = self.nature();
        let mut abilities = self.abilities();
        abilities.retain(|ability| !nature.intersects(ability.effects.except));
        let effects: Vec<&Effects> = abilities.iter().map(|ability| &ability.effects).collect();
        let gathered = |of: fn(&Effects) -> Traits| effects.iter().fold(Traits::NONE, |all, &more| all.and(of(more)));

        let magic = self.magic();
        let mut traits = gathered(|effects| effects.traits).and(nature).with(Trait::Anyone);
        traits.set(Trait::Leader, self.leader);
        // Animosity is a rule of henchmen, which one who is promoted leaves behind.
        if self.rank != self.unit.rank
            && self.unit.abilities.iter().any(|it| it.effects.traits.contains(Trait::Animosity))
        {
            traits.set(Trait::Animosity, false);
        }
        if let Some(magic) = &magic {
            traits.set(if magic.lore.is_prayers() { Trait::Priest } else { Trait::Wizard }, true);
        }
        let arms = Arms::of(&effects);
        let holds_shield = !traits.contains(Trait::LostArm) && arms.free() > 0;
        let shield = self.gear.iter().map(|gear| gear.shield).max().filter(|_| holds_shield).unwrap_or(0);
        let profile = self.profile(&abilities, traits, shield);
        let mut names = WeaponNames::default();
        let missiles = self.missiles(&abilities, traits, arms, profile, &mut names);
        let grips = grips::all(&Kit::of(&self, &abilities, traits, arms, &mut names), &self.rules);

        let own = self.innate.iter().chain(&self.chosen).filter(|ability| !ability.name.is_empty());
        let labels = Labels {
            name: self.name.clone(),
            unit: self.unit.name.clone(),
            gear: self.gear.iter().map(|gear| gear.name.clone()).collect(),
            abilities: own.map(|ability| ability.name.clone()).collect(),
            weapons: names.0,
        };
        let names_of_his =
            [&self.name, &self.unit.name].into_iter().chain(&self.unit.aliases).chain(&*self.warband_names);
        let rating = self.unit.rating.unwrap_or(if traits.contains(Trait::Large) { 20 } else { 5 });
        let mut warrior = Warrior {
            traits,
            hates: gathered(|effects| effects.hates),
            hates_by_name: effects.iter().flat_map(|effects| effects.hates_by_name.clone()).collect(),
            known_as: names_of_his.map(|name| gist(name)).collect(),
            minders: gathered(|effects| effects.minders),
            profile,
            numbers: effects.iter().fold(Numbers::default(), |all, more| all.plus(more.numbers)),
            shield,
            tentacles: times_given(&effects, Trait::Tentacle),
            rank: self.rank,
            group: self.group,
            experience: self.experience,
            cost: self.cost,
            rating: rating + u32::from(self.experience),
            grips: grips.into(),
            missiles,
            magic: magic.map(Arc::new),
            labels: Arc::new(labels),
            recruit: Arc::new(self),
        };
        grips::rank(&mut warrior);
        warrior
    }

    fn magic(&self) -> Option<Magic> {
        let (lore, starts_with) = self.unit.magic.or(self.spells.first().map(|spell| (spell.lore, 0)))?;
        Some(Magic { lore, rolled: if self.spells.is_empty() { starts_with } else { 0 }, known: self.spells.clone() })
    }

    fn profile(&self, abilities: &[&Arc<Ability>], traits: Traits, shield: i8) -> Profile {
        let (mut profile, mut changes) = (self.unit.profile, self.bonus);
        for stat in Stat::ALL {
            profile[stat] = self.stated[stat].map_or(profile[stat], |value| value as u8);
            let counted = |kind| self.stated[stat].is_some() && matches!(kind, Kind::Mutation | Kind::Injury);
            for ability in abilities.iter().filter(|ability| !counted(ability.kind)) {
                changes[stat] = changes[stat].saturating_add(ability.effects.bonus[stat]);
            }
        }
        let slowed = traits.contains(Trait::HeavyArmour) && shield > 0 && !traits.contains(Trait::Unencumbered);
        changes.m = changes.m.saturating_sub(slowed.into());
        profile.changed(changes)
    }

    fn missiles(
        &self,
        abilities: &[&Arc<Ability>],
        traits: Traits,
        arms: Arms,
        profile: Profile,
        names: &mut WeaponNames,
    ) -> ArrayVec<Missile, MOST_MISSILES> {
        const NEEDS_TWO_HANDS: Qualities =
            Qualities::of(&[Quality::Bow, Quality::Crossbow, Quality::Handgun, Quality::Rifle, Quality::Strip]);
        let carried = self.gear.iter().filter(|gear| gear.kind == GearKind::Missile && arms.free() > 0);
        let carried = carried.map(|gear| (&gear.name, gear.arm));
        let natural = abilities.iter().filter_map(|ability| Some((&ability.name, ability.effects.shot?)));
        let melee_has = |quality| self.gear.iter().any(|gear| gear.kind == GearKind::Melee && gear.is(quality));
        let mut missiles = ArrayVec::<Missile, MOST_MISSILES>::new();
        for (name, arm) in carried.chain(natural) {
            let mut missile = arm.missile();
            missile.weapon = names.named(if name.is_empty() { "shot" } else { name }, missile.weapon);
            let unusable = melee_has(Quality::Exclusive)
                || traits.contains(Trait::LostArm) && missile.weapon.qualities.intersects(NEEDS_TWO_HANDS)
                || missile.weapon.is(Quality::Blessed)
                    && traits.intersects(Traits::of(&[Trait::Undead, Trait::Possessed]));
            match missiles.iter().position(|known| known.weapon.id == missile.weapon.id) {
                Some(twin) if !missile.weapon.is(Quality::OncePerGame) => {
                    missiles[twin].brace = missile.weapon.makes_a_brace();
                }
                _ if unusable || missiles.is_full() => {}
                _ => missiles.push(missile),
            }
        }
        for missile in &mut missiles {
            if missile.weapon.is(Quality::RangeByStrength) {
                missile.range = missile.range * f32::from(profile.s);
            }
            if missile.brace {
                missile.weapon.qualities.set(Quality::Pair, true);
            }
            abilities.iter().flat_map(|it| &it.effects.missile).for_each(|change| change.change_missile(missile));
            let rested =
                traits.contains(Trait::GunRest) && missile.weapon.is(Quality::Handgun) && melee_has(Quality::GunRest);
            missile.weapon.qualities.set(Quality::GunRest, rested);
        }
        missiles
    }
}

impl Warrior {
    /// The same warrior with one more weapon, free of cost and of his list; `None` if he can use no such weapon,
    /// has this missile weapon already, or would be over the carrying limits.
    pub fn with_weapon(&self, weapon: &Gear) -> Option<Self> {
        let mut recruit = (*self.recruit).clone();
        let is_missile = weapon.kind == GearKind::Missile;
        let is_useless = self.is(Trait::NoGear)
            || recruit.gear.iter().any(|gear| gear.is(Quality::Exclusive))
            || is_missile && (self.is(Trait::NoMissiles) || self.profile.bs == 0)
            || is_missile && recruit.gear.iter().any(|gear| gear.plain_name == weapon.plain_name);
        recruit.gear.push(weapon.clone());
        (!is_useless && !recruit.is_overloaded()).then(|| recruit.resolve())
    }

    /// The same warrior with lasting changes to his profile.
    #[must_use]
    pub(crate) fn with_changes(&self, changes: StatChanges) -> Self {
        Recruit { bonus: self.recruit.bonus.plus(changes), ..(*self.recruit).clone() }.resolve()
    }

    /// Whether he carries the item whose table under `gear` has this name, or a weapon finished with it.
    pub fn carries(&self, name: &str) -> bool {
        let items =
            self.recruit.gear.iter().flat_map(|gear| [Some(gear), gear.material.as_deref(), gear.poison.as_deref()]);
        items.flatten().any(|gear| watchsim_settings::same_name(&gear.plain_name, name))
    }

    /// A grip in words: "sword and dagger".
    pub fn grip_name(&self, grip: u8) -> String {
        let hands = &self.grips[usize::from(grip)].first_round;
        let weapons = [&hands.main].into_iter().chain(&hands.extras).map(|weapon| self.weapon_name(weapon.id));
        let buckler =
            hands.qualities.contains(Quality::Buckler) && !hands.extras.iter().any(|it| it.is(Quality::Buckler));
        let guards = [(hands.shield > 0, "shield"), (buckler, "buckler")].into_iter().filter(|&(held, _)| held);
        weapons.chain(guards.map(|(_, name)| name)).collect::<Vec<_>>().join(" and ")
    }
}
