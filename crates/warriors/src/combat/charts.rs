//! The charts of the rulebook, and the roll that a hit needs at each step. No dice are rolled here.

use watchsim_tabletop::{D6, ModelId, Target, surprise};

use crate::house_rules::Criticals;
use crate::{Critical, Fighter, HouseRules, Mark, Qualities, Quality, Stat, State, Trait, Warrior, Weapon};

/// Where a hit comes from, which decides the saves against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Melee,
    Missile,
    Spell,
    Prayer,
    Fall,
    /// A trap, spines, a collision.
    Hazard,
}

/// A hit that has landed and has yet to wound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub qualities: Qualities,
    /// Who gets the credit.
    pub by: Option<ModelId>,
    pub source: Source,
    pub strength: u8,
    pub armour_piercing: i8,
    pub injury_bonus: i8,
    pub critical_bonus: i8,
    /// Any unsaved wound puts the target out of action, as when he is struck while knocked down.
    pub finishes: bool,
}

impl Hit {
    /// A hit from no weapon, which is never critical. Armour is no help against a fall.
    pub fn plain(source: Source, strength: u8, by: Option<ModelId>) -> Self {
        let mut qualities = Qualities::of(&[Quality::NoCriticals]);
        qualities.set(Quality::NoSave, source == Source::Fall);
        let strength = strength.clamp(1, 10);
        Self {
            qualities,
            by,
            source,
            strength,
            armour_piercing: 0,
            injury_bonus: 0,
            critical_bonus: 0,
            finishes: false,
        }
    }

    #[inline]
    #[must_use]
    pub fn with(mut self, quality: Quality) -> Self {
        self.qualities.set(quality, true);
        self
    }

    #[inline(always)]
    pub fn is(&self, quality: Quality) -> bool {
        self.qualities.contains(quality)
    }

    /// The hit that `weapon` deals to `target` in the hands of `wielder`.
    #[inline(always)]
    pub fn from_weapon(weapon: &Weapon, source: Source, wielder: &Fighter, target: &Warrior) -> Self {
        let body = &wielder.body;
        let mut qualities = weapon.qualities;
        let mut strength = i32::from(weapon.strength_bonus) + i32::from(weapon.strength);
        if weapon.strength == 0 {
            strength += i32::from(wielder.stat(Stat::S));
        }
        if source == Source::Melee {
            if weapon.strength == 0 {
                strength += i32::from(body.boost.melee_strength) + i32::from(body.is(Mark::Dived));
            }
            if body.is(Mark::FirstRound) {
                strength += i32::from(weapon.first_round_bonus);
            }
            if body.is(Mark::DoubleWounds) {
                qualities.set(Quality::DoubleWounds, true);
            }
        }
        if target.is(Trait::ImmuneToPoison) {
            qualities.set(Quality::Poisoned, false);
        } else {
            strength += i32::from(weapon.venom);
        }
        Self {
            qualities,
            by: None,
            source,
            strength: strength.clamp(1, 10) as u8,
            armour_piercing: weapon.armour_piercing,
            injury_bonus: weapon.injury_bonus,
            critical_bonus: weapon.critical_bonus,
            finishes: false,
        }
    }

    /// Black Lotus: a 6 to hit wounds without a roll.
    #[inline(always)]
    #[must_use]
    pub(super) fn rolled(mut self, roll: Option<D6>) -> Self {
        if self.is(Quality::Poisoned) && roll == Some(D6::SIX) {
            self.qualities.set(Quality::WoundsAutomatically, true);
        }
        self
    }

    /// The roll to wound `target`, if any would do.
    #[inline(always)]
    pub(super) fn wound_needed(&self, target: &Fighter) -> Option<Target> {
        let warrior = target.warrior;
        let resisted = warrior.is(Trait::Resilient) && self.source == Source::Melee;
        let kindled = warrior.is(Trait::FoulOdour) && self.is(Quality::Fire);
        let strength = (self.strength + u8::from(kindled) - u8::from(resisted)).max(1);
        let mut needed = wound_needed(strength, target.stat(Stat::T));
        if self.qualities.intersects(Qualities::of(&[Quality::Holy, Quality::WoundsOnFour, Quality::Blessed])) {
            if self.is(Quality::Blessed) {
                return None;
            }
            if self.is(Quality::Holy) && warrior.is_unholy() {
                needed = needed.map(|needed| needed.eased_by(1));
            }
            if self.is(Quality::WoundsOnFour) {
                needed = Some(needed.map_or(Target::new(4), |needed| needed.min(Target::new(4))));
            }
        }
        needed
    }

    #[inline(always)]
    pub(super) fn wounds_automatically(&self, target: &Warrior) -> bool {
        self.is(Quality::WoundsAutomatically) || self.is(Quality::Blessed) && target.is_unholy()
    }

    /// Critical Hits: a 6 to wound is one, unless a 6 was needed. Returns the roll that makes this hit critical, and
    /// whether a house rule asks for a second 6 to confirm it.
    #[inline(always)]
    pub(super) fn critical_needed(&self, to_wound: Option<Target>, rules: &HouseRules) -> Option<(Target, bool)> {
        let needed_six = to_wound? >= Target::SIX;
        let face = if self.is(Quality::CriticalOnFive) && !needed_six { Target::new(5) } else { Target::SIX };
        match rules.criticals {
            _ if self.is(Quality::NoCriticals) => None,
            Criticals::Book => (!needed_six).then_some((face, false)),
            Criticals::SecondSix => Some((face, needed_six)),
            Criticals::Confirmed => Some((face, true)),
            Criticals::Never => None,
        }
    }

    /// Armour: the save that `target` has against this hit, if any. A shield counts in close combat only when held.
    #[inline(always)]
    pub(super) fn save_needed(&self, target: &Fighter, rules: &HouseRules) -> Option<Target> {
        if self.is(Quality::NoSave) {
            return None;
        }
        let pips = |save: i8| if save == 0 { 0 } else { 7 - i32::from(save) };
        let (warrior, body) = (target.warrior, &target.body);
        let numbers = &warrior.numbers;
        let carried = match self.source {
            Source::Melee => i32::from(warrior.hands(body).shield),
            Source::Missile => i32::from(warrior.shield) + i32::from(numbers.missile_save_bonus),
            _ => i32::from(warrior.shield),
        };
        let mut armour = (pips(numbers.save) + i32::from(numbers.save_bonus) + carried).max(pips(body.boost.save));
        armour = armour.max(pips(numbers.lone_save));
        if numbers.aura != 0 && self.source != Source::Spell && !self.is(Quality::Magical) {
            armour = armour.max(pips(numbers.aura)).max(pips(body.boost.aura));
        }
        let by_strength = (i32::from(self.strength) + 1 - i32::from(rules.save_modifier_from)).clamp(0, 6);
        let left = armour - by_strength - i32::from(self.armour_piercing);
        (left > 0).then(|| Target::new(7 - left))
    }

    /// Injuries: what a roll, with its bonuses, does to `target` before any helmet.
    #[inline(always)]
    pub(super) fn injury(&self, total: i32, target: &Warrior) -> State {
        let out_from = if target.is(Trait::HardToKill) || target.is(Trait::TrueGrit) { 6 } else { 5 };
        let stunned_from = if self.is(Quality::Stuns) {
            i32::MIN
        } else if self.is(Quality::Concussion) && !target.is(Trait::HardHead) {
            2
        } else if target.is(Trait::TrueGrit) {
            4
        } else {
            3
        };
        if total >= out_from || target.is(Trait::NoInjuryRoll) {
            State::OutOfAction
        } else if total >= stunned_from {
            if target.is(Trait::NoPain) { State::KnockedDown } else { State::Stunned }
        } else if target.is(Trait::JumpUp) {
            State::Standing
        } else {
            State::KnockedDown
        }
    }

    /// The roll with which `target` dodges this hit, or 0.
    #[inline(always)]
    pub(super) fn dodge(&self, target: &Warrior) -> i8 {
        if self.source == Source::Missile { target.numbers.dodge } else { 0 }
    }

    /// The roll with which `target` steps aside from each wound, or 0.
    #[inline(always)]
    pub(super) fn step_aside(&self, target: &Warrior) -> i8 {
        if self.source == Source::Melee { target.numbers.step_aside } else { 0 }
    }

    /// The roll with which `target` regenerates each wound, or 0.
    #[inline(always)]
    pub(super) fn regeneration(&self, target: &Warrior) -> i8 {
        if self.is(Quality::Fire) { 0 } else { target.numbers.regeneration }
    }
}

/// The roll that turns stunned into knocked down, or 0.
#[inline]
pub(super) fn stun_save(target: &Warrior) -> i8 {
    match (target.is(Trait::ThickSkull), target.numbers.helmet) {
        (true, 0) => 3,
        (true, _) => 2,
        (false, helmet) => helmet,
    }
}

impl Critical {
    #[inline]
    pub(super) fn rolled(total: i32) -> Self {
        match total {
            ..=2 => Self::VitalPart,
            3 | 4 => Self::ExposedSpot,
            5.. => Self::MasterStrike,
        }
    }

    #[inline]
    pub(super) fn allows_save(self) -> bool {
        self == Self::VitalPart
    }

    #[inline]
    pub(super) fn injury_bonus(self) -> i8 {
        if self == Self::MasterStrike { 2 } else { 0 }
    }
}

/// The To Hit chart of close combat.
#[inline(always)]
pub fn melee_needed(weapon_skill: u8, opponents_skill: u8) -> Target {
    Target::new(4 - i32::from(weapon_skill > opponents_skill) + i32::from(opponents_skill > 2 * weapon_skill))
}

/// The Wound chart. `None` where no roll can wound.
#[inline(always)]
pub fn wound_needed(strength: u8, toughness: u8) -> Option<Target> {
    let gap = i32::from(toughness) - i32::from(strength);
    (gap <= 3).then(|| Target::new((4 + gap).clamp(2, 6)))
}

/// A roll that its roller may, or must, make again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attempt {
    pub needed: Target,
    pub reroll_failure: bool,
    pub reroll_success: bool,
}

impl Attempt {
    #[inline(always)]
    pub(super) fn once(needed: Target) -> Self {
        Self { needed, reroll_failure: false, reroll_success: false }
    }

    /// A roll to hit or an armour save, which both Luck of Shemtek and the Sorcerer's Curse touch.
    #[inline(always)]
    pub(crate) fn fated(needed: Target, roller: &Fighter) -> Self {
        let body = &roller.body;
        Self { needed, reroll_failure: body.is(Mark::Fortunate), reroll_success: body.is(Mark::Cursed) }
    }

    #[inline(always)]
    pub(crate) fn or_again(mut self, reroll_failure: bool) -> Self {
        self.reroll_failure |= reroll_failure;
        self
    }

    #[inline(always)]
    pub(super) fn rerolls(self, first: D6) -> bool {
        if self.needed.is_met_by(first) { self.reroll_success } else { self.reroll_failure }
    }

    /// The chance that `face` is the roll that stands.
    pub(super) fn chance_of(self, face: D6) -> f32 {
        let rerolled = D6::FACES.into_iter().filter(|&first| self.rerolls(first)).count() as f32 / 6.0;
        (f32::from(u8::from(!self.rerolls(face))) + rerolled) / 6.0
    }

    pub(super) fn chance(self) -> f32 {
        D6::FACES.into_iter().filter(|&face| self.needed.is_met_by(face)).map(|face| self.chance_of(face)).sum()
    }

    /// Whether it succeeded, less the chance that it would.
    #[inline]
    pub(super) fn surprise(self, succeeded: bool) -> f32 {
        let chance = if self.reroll_failure || self.reroll_success { self.chance() } else { self.needed.chance() };
        surprise(succeeded, chance)
    }

    /// The roll that stands, and whether it succeeds.
    #[inline(always)]
    pub(super) fn roll(self, dice: &mut impl watchsim_tabletop::Roll) -> (D6, bool) {
        let mut roll = dice.d6();
        if (self.reroll_failure || self.reroll_success) && self.rerolls(roll) {
            roll = dice.d6();
        }
        (roll, self.needed.is_met_by(roll))
    }
}
