//! What the combat rules need from whoever stages the fight, and what they tell it.

use serde::Serialize;
use watchsim_tabletop::{D6, ModelId, ModelSet, Roll, Target};

use crate::{AttackStep, Body, Harm, Hit, HouseRules, Mark, Stat, State, Warrior, WeaponId};

/// A warrior as he is at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Fighter<'w> {
    pub warrior: &'w Warrior,
    pub body: Body,
}

impl<'w> Fighter<'w> {
    #[inline]
    pub fn fresh(warrior: &'w Warrior) -> Self {
        Self { warrior, body: Body::fresh(warrior) }
    }

    #[inline]
    #[must_use]
    pub fn marked(mut self, mark: Mark) -> Self {
        self.body.set(mark, true);
        self
    }

    #[inline]
    #[must_use]
    pub fn gripping(mut self, grip: u8) -> Self {
        self.body.grip = grip;
        self
    }

    #[inline(always)]
    pub fn stat(&self, stat: Stat) -> u8 {
        self.warrior.stat(stat, &self.body)
    }
}

/// Why the combat rules want a stream of dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiceFor {
    /// Who strikes first among equals.
    StrikeOrder,
    /// One model's blows, and all that follows from them.
    Blows,
    /// One shot, and all that follows from it.
    Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SaveKind {
    Armour,
    Dodge,
    Charm,
    StepAside,
    Regeneration,
    /// Against being stunned: a helmet or a thick skull.
    Helmet,
}

/// A row of the critical hit chart. Each doubles the wound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Critical {
    VitalPart,
    /// No armour save.
    ExposedSpot,
    /// No armour save, and +2 to injury rolls.
    MasterStrike,
}

/// One die of a fight, or what came of it. Where a die was re-rolled, `roll` is the one that stood.
/// `needed` and `roll` are `None` for what is automatic. From `Parry` on, `model` is the one on the receiving end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombatEvent {
    Strike {
        model: ModelId,
        target: ModelId,
        weapon: WeaponId,
        needed: Option<Target>,
        roll: Option<D6>,
        hit: bool,
    },
    Shot {
        model: ModelId,
        target: ModelId,
        weapon: WeaponId,
        needed: Option<Target>,
        roll: Option<D6>,
        hit: bool,
    },
    BearHug {
        model: ModelId,
        target: ModelId,
        won: bool,
    },
    /// Bloodgreed has made him frenzied.
    Frenzied {
        model: ModelId,
    },
    Parry {
        model: ModelId,
        needed: Target,
        roll: D6,
        parried: bool,
    },
    Wound {
        model: ModelId,
        strength: u8,
        needed: Option<Target>,
        roll: Option<D6>,
        wounded: bool,
    },
    Critical {
        model: ModelId,
        roll: D6,
        result: Critical,
    },
    Save {
        model: ModelId,
        kind: SaveKind,
        needed: Target,
        roll: D6,
        saved: bool,
    },
    WoundsLost {
        model: ModelId,
        lost: u8,
        left: u8,
    },
    Injury {
        model: ModelId,
        roll: D6,
        bonus: i8,
        result: State,
    },
    Net {
        model: ModelId,
        roll: D6,
        caught: bool,
    },
    KnockedDown {
        model: ModelId,
        by: Option<ModelId>,
    },
    Stunned {
        model: ModelId,
        by: Option<ModelId>,
    },
    OutOfAction {
        model: ModelId,
        by: Option<ModelId>,
    },
}

/// The place where a fight happens: a table, or a duel. The warriors and rules outlive it.
pub trait Arena<'w> {
    type Dice: Roll;

    fn rules(&self) -> &'w HouseRules;

    fn warrior(&self, model: ModelId) -> &'w Warrior;

    fn body(&self, model: ModelId) -> &Body;

    fn body_mut(&mut self, model: ModelId) -> &mut Body;

    /// Those whom `model` is fighting now, standing or not, but never one who is out of action.
    fn opponents(&self, model: ModelId) -> ModelSet;

    /// A stream that has not been given out before.
    fn dice(&mut self, model: ModelId, purpose: DiceFor) -> Self::Dice;

    /// The owner's choice, from two or more `legal` targets, for attack `number` (from 0).
    fn choose_target(&mut self, model: ModelId, legal: ModelSet, number: u8) -> ModelId;

    /// Friends and foes whose bases touch his, for spines and spilt blood.
    #[inline]
    fn touching(&self, model: ModelId) -> ModelSet {
        self.opponents(model)
    }

    /// Follows each hit that was not parried, dodged or charmed away, once it has been resolved.
    #[inline]
    fn after_hit(&mut self, _target: ModelId, _hit: &Hit, _harm: Harm) {}

    /// Follows each change of `model`'s state for the worse. It may deal him further harm.
    #[inline]
    fn after_downed(&mut self, _model: ModelId, _state: State, _by: Option<ModelId>) {}

    #[inline]
    fn see(&mut self, _event: CombatEvent) {}

    /// Follows a roll, before anything has come of it. `harm` gives how much more it does to `target` than such a roll
    /// does on average, in models put out of action.
    #[inline(always)]
    fn note_luck(&mut self, _step: AttackStep, _target: ModelId, _harm: impl FnOnce(&HouseRules) -> f32) {}

    #[inline(always)]
    fn fighter(&self, model: ModelId) -> Fighter<'w> {
        Fighter { warrior: self.warrior(model), body: *self.body(model) }
    }
}
