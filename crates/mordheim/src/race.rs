//! A guess at who is ahead, which sees a game as a race in which each side wears the other down to a rout.
//!
//! It weighs luck and decides nothing. Its numbers are those that left the least variance in three bundled pairings.

use watchsim_tabletop::{BySide, Lead, ModelId, Side, two_d6_at_most};
use watchsim_warriors::{Stat, plight};

use crate::Game;
use crate::rules::rout;

/// A warrior's strength is his cost and this many gold crowns. It is also the least that a side has.
const BODY: f32 = 20.0;
/// The share of his strength that a model in reserve counts for.
const IN_RESERVE: f32 = 0.5;
/// The losses that a gold crown of strength inflicts in a turn.
const LOSSES_PER_CROWN: f32 = 0.00125;
/// The variance of a number of losses, over its mean.
const CLUMPING: f32 = 4.0;
/// The Leadership of a side whose leader has gone.
const LEADERLESS: u8 = 7;

#[derive(Clone, Copy)]
pub(crate) struct Race {
    forces: BySide<Force>,
    pub lead: Lead,
    /// The last answer of [`Self::chance_lost_without`].
    last_loss: Option<(ModelId, f32)>,
}

/// What one side has left.
#[derive(Clone, Copy)]
struct Force {
    /// The losses that it can take before Rout tests begin, less what the fallen count for.
    spare: f32,
    /// In gold crowns.
    strength: f32,
    /// The turns that it can be expected to stand after that.
    nerve: f32,
    is_active: bool,
}

impl Race {
    pub(crate) fn of(game: &Game) -> Self {
        let forces = BySide::from_fn(|side| Force::of(game, side));
        Self { forces, lead: lead(forces), last_loss: None }
    }

    /// How much of its chance his side would lose if `model` were put out of action.
    pub(crate) fn chance_lost_without(&mut self, game: &Game, model: ModelId) -> f32 {
        let known = self.last_loss.filter(|it| it.0 == model).map(|it| it.1);
        let loss =
            known.unwrap_or_else(|| self.lead.chance(model.side()) - self.without(game, model).chance(model.side()));
        self.last_loss = Some((model, loss));
        loss
    }

    fn without(&self, game: &Game, model: ModelId) -> Lead {
        let (mut forces, side) = (self.forces, model.side());
        forces[side].spare -= 1.0;
        forces[side].strength = (forces[side].strength - crowns(game, model)).max(BODY);
        if game.pairing().leader(side) == Some(model) {
            forces[side].nerve = nerve(game, side, LEADERLESS);
        }
        lead(forces)
    }
}

fn crowns(game: &Game, model: ModelId) -> f32 {
    BODY + game.warrior(model).cost as f32
}

fn nerve(game: &Game, side: Side, leadership: u8) -> f32 {
    let rule = &game.scenario.sides[side].rout;
    let passes = two_d6_at_most(i32::from(leadership) + i32::from(rule.leadership_bonus)).min(0.85);
    if rule.enabled && !rule.automatic { 0.625 * passes / (1.0 - passes) } else { 0.0 }
}

impl Force {
    fn of(game: &Game, side: Side) -> Self {
        let (on_table, waiting) = (game.on_table().of(side), game.in_reserve().of(side));
        let leader = game.pairing().leader(side).filter(|&it| on_table.contains(it));
        let mut force = Self {
            spare: rout::losses_to_spare(game, side).unwrap_or((on_table | waiting).len() as f32),
            strength: BODY + IN_RESERVE * waiting.iter().map(|model| crowns(game, model)).sum::<f32>(),
            nerve: nerve(game, side, leader.map_or(LEADERLESS, |it| game.stat(it, Stat::Ld))),
            is_active: side == game.active(),
        };
        for model in on_table {
            let plight = plight(game.body(model).state, game.engaged().contains(model));
            force.strength += crowns(game, model) * (1.0 - plight);
            force.spare -= plight;
        }
        force
    }

    /// The mean and the variance of the turns for which it lasts.
    fn lasts(self, enemy: Self) -> (f32, f32) {
        let losses = (self.spare + (self.spare * self.spare + 0.2).sqrt()) / 2.0;
        let per_turn = LOSSES_PER_CROWN * enemy.strength;
        // A side that is well past its threshold may lose its leader, or everyone, before it fails a test.
        let nerve = self.nerve / (1.0 + 30.0 * (losses - self.spare) / self.strength);
        let turns = losses / per_turn + nerve + if self.is_active { 1.0 } else { 0.5 };
        (turns, CLUMPING * losses / (per_turn * per_turn) + nerve * (1.0 + nerve) + 0.5)
    }
}

/// About the logarithm of the ratio of the turns that the two last, over its standard deviation.
fn lead(BySide([attacker, defender]): BySide<Force>) -> Lead {
    let ((own, own_variance), (other, variance)) = (attacker.lasts(defender), defender.lasts(attacker));
    let spread = (own_variance / (own * own) + variance / (other * other)).sqrt();
    Lead(1.3 * (own - other) / (own * other).sqrt() / spread)
}
