//! Looking ahead: trying plans on copies of the game.

use std::ops::Range;

use watchsim_mordheim::{Game, Player, Reason, play_out};
use watchsim_tabletop::{BySide, Dice, Roll, Side, StreamId};

use crate::commander::Commander;
use crate::{Plan, Skill};

/// Another plan must beat the present one by this many standard errors. Without a margin, luck would pick the plan.
const CONVINCING: f32 = 1.3;

impl Commander<'_> {
    /// Plays each plan out on the same dice, which are the player's own and not the game's. The best of several
    /// flatters itself, so it must beat the present plan again on fresh dice before he changes to it.
    pub(crate) fn look_ahead(&mut self, game: &Game) -> Option<Reason> {
        let seed = u64::from(self.hunches.below(u32::MAX)) << 32 | u64::from(self.hunches.below(u32::MAX));
        let results = |plan: Plan, playouts: Range<u64>| -> Vec<bool> {
            playouts.map(|playout| self.wins_with(game, plan, Dice::for_game(seed, playout))).collect()
        };
        let count = u64::from(self.tactics.playouts);
        let (trial, proof) = (0..count, count..3 * count);
        let present = results(self.plan, trial.clone());
        if present.iter().all(|&won| won) {
            return None;
        }
        let mut plans = Plan::choices(game.scenario(), self.side);
        plans.extend([Plan::Auto, Plan::Advance, Plan::StandAndShoot]);
        plans.sort();
        plans.dedup();
        let others = plans.into_iter().filter(|&plan| plan != self.plan);
        let leads = others.map(|plan| (plan, lead(&results(plan, trial.clone()), &present)));
        let (plan, _) = leads.filter(|&(_, lead)| lead > 0.0).max_by(|one, other| one.1.total_cmp(&other.1))?;
        if lead(&results(plan, proof.clone()), &results(self.plan, proof)) < CONVINCING {
            return None;
        }
        self.change_plan(plan);
        Some(plan.as_reason())
    }

    fn change_plan(&mut self, plan: Plan) {
        self.plan = plan;
        self.aims.reconsider();
    }

    /// A game that reaches the turn limit counts against the attacker.
    fn wins_with(&self, game: &Game, plan: Plan, dice: Dice) -> bool {
        let mut own = Self { skill: Skill::Sound, ..self.clone() };
        if plan != self.plan {
            own.change_plan(plan);
        }
        let mut enemy = Self::new(self.staff, !self.side, self.staff.supposed);
        enemy.join(game, !self.side, dice.stream(StreamId::default()));
        for model in game.on_table().of(!self.side) {
            enemy.posts[model.slot()] = Some(game.position(model));
        }
        let players: [&mut dyn Player; 2] =
            if self.side == Side::Attacker { [&mut own, &mut enemy] } else { [&mut enemy, &mut own] };
        play_out(game, dice, BySide(players)).0.unwrap_or(Side::Defender) == self.side
    }
}

/// By how many standard errors one plan won more of the same playouts than another.
fn lead(one: &[bool], other: &[bool]) -> f32 {
    let count = |pair: (&bool, &bool)| one.iter().zip(other).filter(|&it| it == pair).count() as f32;
    let (ahead, behind) = (count((&true, &false)), count((&false, &true)));
    (ahead - behind) / (ahead + behind).max(1.0).sqrt()
}

impl Plan {
    fn as_reason(self) -> Reason {
        match self {
            Self::Auto => "looking ahead: the usual plan does best",
            Self::Advance => "looking ahead: advancing does best",
            Self::StandAndShoot => "looking ahead: standing and shooting does best",
            Self::Sneak => "looking ahead: sneaking does best",
            Self::Rush => "looking ahead: a rush does best",
            Self::Snipe => "looking ahead: sniping does best",
            Self::HoldTower => "looking ahead: holding the tower does best",
            Self::Sally => "looking ahead: a sally does best",
            Self::FallBack => "looking ahead: falling back does best",
            Self::StormBridge => "looking ahead: the bridge does best",
            Self::SwimFlank => "looking ahead: swimming a flank does best",
            Self::FeintAndSplit => "looking ahead: a feint does best",
            Self::BlockBridge => "looking ahead: blocking the bridge does best",
            Self::LineBank => "looking ahead: lining the bank does best",
            Self::GuardEdge => "looking ahead: guarding the edge does best",
        }
    }
}
