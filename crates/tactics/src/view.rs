//! What each of a player's judgements is given to go by.

use arrayvec::ArrayVec;
use watchsim_mordheim::Game;
use watchsim_tabletop::{MAX_MODELS, ModelId, ModelSet, Side};

use crate::odds::{Matchup, Merits, OddsBook};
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
    pub(crate) fn merits(&self, game: &Game, model: ModelId) -> &'l Merits {
        self.book.merits(game.kit(model))
    }

    #[inline]
    pub(crate) fn punch(&self, game: &Game, models: ModelSet) -> f32 {
        models.iter().map(|model| self.merits(game, model).punch).sum()
    }

    #[inline]
    pub(crate) fn fire(&self, game: &Game, models: ModelSet) -> f32 {
        models.iter().map(|model| self.merits(game, model).fire).sum()
    }

    /// What losing him costs, whoever leads; about 1 for an ordinary warrior.
    #[inline]
    pub(crate) fn worth(&self, game: &Game, model: ModelId) -> f32 {
        let merits = self.merits(game, model);
        CASUALTY * merits.casualty + self.weights.worth_blows * merits.punch + self.weights.worth_fire * merits.fire
    }

    /// The best shots first, and then the best fighters. Whatever depends on an order uses this and not the roster's.
    pub(crate) fn by_merit(&self, game: &Game, models: ModelSet) -> impl Iterator<Item = ModelId> + use<> {
        let mut models: ArrayVec<(u16, ModelId), MAX_MODELS> =
            models.iter().map(|model| (self.merits(game, model).rank, model)).collect();
        models.sort_unstable();
        models.into_iter().map(|(_, model)| model)
    }

    /// From 0, for one who is best used to fight, to 1 for one who is best used to shoot.
    #[inline]
    pub(crate) fn marksmanship(&self, game: &Game, model: ModelId) -> f32 {
        let merits = self.merits(game, model);
        let (fire, blows) = (merits.fire, self.tactics.shooter_share * self.weights.shooter_share * merits.punch);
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
    pub(crate) fn merits(&self, model: ModelId) -> &'a Merits {
        self.judge.merits(self.game, model)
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
