//! What each side has to fight with, in all.

use watchsim_mordheim::Game;
use watchsim_mordheim::rules::rout;
use watchsim_tabletop::Side;

use crate::curves::{lead, one_if};
use crate::situation::fielded;
use crate::view::Judge;

/// Of those who are [`fielded`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Force {
    models: f32,
    pub punch: f32,
    pub fire: f32,
    /// The fire of those who are not in combat.
    pub free_fire: f32,
    /// The losses that it can take before Rout tests begin, if it takes any.
    pub spare: Option<f32>,
}

impl Force {
    pub(crate) fn of(game: &Game, judge: &Judge, side: Side) -> Self {
        let mut force = Self { spare: rout::losses_to_spare(game, side), ..Self::default() };
        for model in fielded(game, side) {
            let combat_value = judge.combat_value(game, model);
            force.models += 1.0;
            force.punch += combat_value.punch;
            force.fire += combat_value.fire;
            force.free_fire += combat_value.fire * one_if(!game.engaged().contains(model));
        }
        force
    }

    /// The harm that it does in a turn, times the losses that it can stand.
    fn strength(self) -> f32 {
        (self.punch + 1.5 * self.fire) * self.spare.map_or(f32::MAX, |spare| spare.max(0.0) + 1.5).min(self.models)
    }
}

/// From -1 to 1: how much likelier `one` is to break `other` than to be broken.
pub(crate) fn advantage(one: Force, other: Force) -> f32 {
    lead(one.strength(), other.strength(), 0.01)
}
