//! Showing on one flank while the guards are lured about. It works on guards whom a rule keeps slow: they follow the
//! side one way, and cannot follow it back. The side sets out once they are scattered, or time runs short.

use watchsim_mordheim::rules::deployment;
use watchsim_tabletop::{Base, Level, Vec2};

use super::{Barrier, Choice, Planner, RandomBiases, are_lured};
use crate::curves::{one_if, ramp};
use crate::situation::{MANS_PACE, fielded};
use crate::strategy::Crossing;
use crate::task::{Conduct, Task};

/// The worth of an inch towards the place of a feint, which nothing else should draw a model from.
const STRICTLY: f32 = 0.3;
/// The share of the game's turns that a side of men may spend on it.
const LONGEST: f32 = 0.3;

/// Where guards may be lured to, across the table, as a share of the way from the bridge away from the side.
const LURED: (f32, f32) = (-0.8, 0.3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Feint {
    /// Where the side shows itself.
    pub show: Vec2,
    /// Where it would meet the guards if it set out to fight.
    pub passage: Vec2,
    /// Where it strands the guards, if it lures them over the barrier and not away from it.
    pub lure_to: Option<Vec2>,
}

/// `way` is the side's best way to run for a goal.
pub(super) fn consider(planner: &Planner, biases: &RandomBiases, way: Option<&Choice>) -> Option<Feint> {
    let (game, judge, now, strategy) = (planner.game, planner.judge, &*planner.now, planner.strategy);
    let (weights, side, table) = (judge.weights, judge.side, game.layout().table());
    let is_open = !strategy.scorns_stealth && strategy.crossing == Crossing::Any && !now.history.has_set_out;
    if !(is_open && now.stealth.is_some() && are_lured(game, !side)) {
        return None;
    }
    let (own_zone, their_zone) = (deployment::zone(game, side), deployment::zone(game, !side));
    let (home, theirs) = (own_zone.bounds().clipped_to(table).centre(), their_zone.bounds().clipped_to(table).centre());
    let aside =
        (theirs - home).normalize_or(Vec2::Y).perp() * table.size() / 2.0 * weights.feint_aside.copysign(biases.hand);
    let barrier = Barrier::guarded_by(game, !side);
    let (show, passage) = match barrier {
        Some(barrier) => (
            barrier.ashore(table.centre().x + aside.x, -weights.feint_inland),
            barrier.ashore(game.layout().bridge_near(home.x).unwrap_or(home.x), weights.feint_passage),
        ),
        None => (own_zone.nearest(home + aside, Base::Small), their_zone.nearest(home, Base::Small)),
    };
    let (own, turn) = (fielded(game, side), f32::from(game.turn().0));
    let longest = LONGEST * f32::from(game.scenario().sequence.turn_limit) * (now.mean_pace(own) / MANS_PACE).min(1.0);
    let is_over = |at: Vec2| barrier.map_or(0.0, |it| ramp(it.to_go(at) / it.width() - 0.5));
    let scouts: f32 = now.enemies.iter().map(|enemy| is_over(enemy.stand.position.at)).sum();
    let wish = weights.feint + weights.feint_variety * biases.feint - weights.feint_fight * now.advantage
        + weights.feint_ready * (readiness(planner, passage) - 0.5)
        - weights.feint_scouted * scouts
        - weights.feint_turn * turn
        - weights.feint_open * way.map_or(0.0, |way| way.promise.max(0.0))
        - 2.0 * (turn + 1.0 - longest).max(0.0);
    // Guards who shoot little are brought to the side, to be fought apart from their friends.
    let apart = (weights.lure_aside + weights.lure_shooting * now.enemy_fire).clamp(LURED.0, LURED.1);
    let lure_to = barrier
        .filter(|_| biases.lure + weights.lure_over > 0.0)
        .map(|barrier| table.grown(-2.0).nearest(barrier.ashore(passage.x - apart * aside.x, -weights.lure_inland)));
    (wish > 0.0).then_some(Feint { show: table.grown(-2.0).nearest(show), passage, lure_to })
}

/// From 0 to 1: the share of the guards' strength that is where it could meet the side at `passage`.
fn readiness(planner: &Planner, passage: Vec2) -> f32 {
    let (weights, mut ready, mut all) = (planner.judge.weights, 0.0, 1e-4);
    for enemy in planner.now.enemies.iter() {
        let (position, strength) =
            (enemy.stand.position, planner.judge.combat_value(planner.game, enemy.id).punch + enemy.fire);
        ready += strength * ramp((weights.feint_range - position.at.distance(passage)) / weights.feint_range + 0.5)
            + weights.feint_aloft * enemy.fire * one_if(position.level != Level::Ground);
        all += strength;
    }
    ready / all
}

pub(super) fn make(planner: &mut Planner, feint: Feint) {
    let game = planner.game;
    for model in planner.free {
        let place = game.dry_footing(model, feint.show);
        let task = Task::to(place, STRICTLY, "to draw the guards that way");
        planner.give(model, Task { leeway: 4.0, independence: 1.0, conduct: Conduct::Hide, ..task });
    }
}
