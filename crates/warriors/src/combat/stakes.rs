//! Roughly what hangs on each die of a fight, in models put out of action. It weighs luck and decides nothing.

use watchsim_tabletop::{D6, Target};

use crate::{Fighter, Hit, HouseRules, Source, State};

/// A step of an attack at which dice are rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttackStep {
    Shot,
    /// To hit in close combat, and to parry.
    Blow,
    /// To wound, and to save.
    Wound,
    Injury,
}

/// The share of a wound's harm that a critical hit adds.
pub(super) const CRITICAL: f32 = 0.4;

/// How near a model in `state` is to being out of action. The fallen mostly get up again, unless a foe stands over
/// them.
pub fn plight(state: State, in_combat: bool) -> f32 {
    if in_combat { [0.0, 0.4, 0.7, 1.0][state as usize] } else { [0.0, 0.12, 0.3, 1.0][state as usize] }
}

impl Hit {
    /// The harm of leaving `target` in `state`.
    pub(super) fn harm_of_state(&self, state: State, target: &Fighter) -> f32 {
        let in_combat = self.source == Source::Melee;
        plight(state.max(target.body.state), in_combat) - plight(target.body.state, in_combat)
    }

    /// The mean harm of one injury roll.
    pub(super) fn harm_of_injury(&self, target: &Fighter, worst: State) -> f32 {
        let state = |face: D6| self.injury(i32::from(face.face()) + i32::from(self.injury_bonus), target.warrior);
        D6::FACES.into_iter().map(|face| self.harm_of_state(state(face).min(worst), target)).sum::<f32>() / 6.0
    }

    pub(super) fn harm_if_unsaved(&self, target: &Fighter) -> f32 {
        match self.finishes {
            true => self.harm_of_state(State::OutOfAction, target),
            false => self.harm_of_injury(target, State::OutOfAction) / f32::from(target.body.wounds.max(1)),
        }
    }

    pub(super) fn harm_if_it_wounds(&self, target: &Fighter, rules: &HouseRules) -> f32 {
        (1.0 - self.save_needed(target, rules).map_or(0.0, Target::chance)) * self.harm_if_unsaved(target)
    }

    pub(super) fn harm_if_it_lands(&self, target: &Fighter, rules: &HouseRules) -> f32 {
        let wounds = self.wound_needed(target).map_or(0.0, |needed| needed.chance() + CRITICAL / 6.0);
        wounds * self.harm_if_it_wounds(target, rules)
    }
}
