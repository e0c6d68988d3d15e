//! What each of a player's judgements is given to go by.

use arrayvec::ArrayVec;
use watchsim_mordheim::Game;
use watchsim_mordheim::rules::rout;
use watchsim_tabletop::{MAX_MODELS, ModelId, ModelSet, Side};

use crate::odds::{CombatValue, Matchup, OddsBook};
use crate::situation::Situation;
use crate::{Tactics, Weights};

/// What a loss counts for towards a rout. It sets the scale that the weights are fitted on.
const CASUALTY: f32 = 0.7;

/// What does not change during a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Judge<'l> {
    pub side: Side,
    pub tactics: &'l Tactics,
    pub weights: &'l Weights,
    pub book: &'l OddsBook,
}

impl<'l> Judge<'l> {
    #[inline]
    pub(crate) fn combat_value(&self, game: &Game, model: ModelId) -> &'l CombatValue {
        self.book.combat_value(game.kit(model))
    }

    #[inline]
    pub(crate) fn punch(&self, game: &Game, models: ModelSet) -> f32 {
        models.iter().map(|model| self.combat_value(game, model).punch).sum()
    }

    /// What losing him costs, whoever leads; about 1 for an ordinary warrior.
    #[inline]
    pub(crate) fn worth(&self, game: &Game, model: ModelId) -> f32 {
        let combat_value = self.combat_value(game, model);
        CASUALTY * combat_value.casualty
            + self.weights.worth_blows * combat_value.punch
            + self.weights.worth_fire * combat_value.fire
    }

    pub(crate) fn concedes(&self, game: &Game) -> bool {
        let size = game.pairing().roster(self.side).len() as f32;
        self.tactics.concede_at.is_some_and(|share| rout::losses(game, self.side) + 1e-4 >= share * size)
    }

    /// The weapons that `model` takes up as its combat with `foe` begins.
    pub(crate) fn grip(&self, game: &Game, model: ModelId, foe: ModelId) -> u8 {
        let matchup = self.book.matchup(game.kit(model), game.kit(foe));
        let is_charging = game.active() == self.side && !game.is_neutral_turn();
        if is_charging { matchup.grip_charging } else { matchup.grip_charged }
    }

    /// The best shots first, and then the best fighters. Whatever depends on an order uses this and not the roster's.
    pub(crate) fn by_merit(&self, game: &Game, models: ModelSet) -> impl Iterator<Item = ModelId> + use<> {
        let mut models: ArrayVec<(u16, ModelId), MAX_MODELS> =
            models.iter().map(|model| (self.combat_value(game, model).rank, model)).collect();
        models.sort_unstable();
        models.into_iter().map(|(_, model)| model)
    }

    /// From 0, for one who is best used to fight, to 1 for one who is best used to shoot.
    #[inline]
    pub(crate) fn marksmanship(&self, game: &Game, model: ModelId) -> f32 {
        let combat_value = self.combat_value(game, model);
        let (fire, blows) =
            (combat_value.fire, self.tactics.shooter_share * self.weights.shooter_share * combat_value.punch);
        fire * fire / (fire * fire + blows * blows + 1e-6)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a, 'g> {
    pub game: &'a Game<'g>,
    pub judge: &'a Judge<'a>,
    pub now: &'a Situation,
}

impl<'a> View<'a, '_> {
    #[inline]
    pub(crate) fn side(&self) -> Side {
        self.judge.side
    }

    #[inline]
    pub(crate) fn combat_value(&self, model: ModelId) -> &'a CombatValue {
        self.judge.combat_value(self.game, model)
    }

    #[inline]
    pub(crate) fn matchup(&self, model: ModelId, enemy: ModelId) -> &'a Matchup {
        self.judge.book.matchup(self.game.kit(model), self.game.kit(enemy))
    }

    /// What it is worth to either side that `model` be put out of action now.
    #[inline]
    pub(crate) fn worth(&self, model: ModelId) -> f32 {
        self.now.stakes[model].worth
    }

    /// What `model` stands to gain, less what it stands to lose, by charging `enemy` and fighting him alone.
    #[inline]
    pub(crate) fn duel_gain(&self, model: ModelId, enemy: ModelId) -> f32 {
        self.matchup(model, enemy).gain(self.worth(enemy), self.worth(model))
    }

    pub(crate) fn chance_to_finish(&self, model: ModelId, enemy: ModelId) -> f32 {
        let is_stunned = self.game.body(enemy).state == watchsim_warriors::State::Stunned;
        if is_stunned { 1.0 } else { self.matchup(model, enemy).finishing }
    }
}
