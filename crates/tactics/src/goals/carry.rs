//! Goals that want something fetched or taken home.

use watchsim_mordheim::rules::movement;
use watchsim_mordheim::{GoalKind, Worth};
use watchsim_tabletop::{ModelId, ModelSet};

use super::{Planner, in_models};
use crate::curves::ramp;
use crate::situation::pace;
use crate::task::Task;

/// How many make for a thing that takes more than one to carry, or that all but wins the game.
const PORTERS: usize = 3;

/// Whoever has a part of what would win the game takes it home, unless he can pick up more with his next move.
pub(super) fn take_home(planner: &mut Planner) {
    let (game, goals, side) = (planner.game, planner.goals, planner.judge.side);
    let things = || {
        goals.of_side(side).filter_map(|goal| match goal.kind {
            GoalKind::Carry { at, carrier, models, .. } => Some((at, carrier, models)),
            _ => None,
        })
    };
    let has_more_at_hand = |model| {
        things().any(|(at, carrier, models)| {
            carrier.is_none() && models.contains(model) && game.position(model).at.distance(at.at) < pace(game, model)
        })
    };
    let carriers =
        things().filter_map(|(_, carrier, _)| carrier).collect::<ModelSet>().filter(|it| !has_more_at_hand(it));
    for goal in goals.of_side(side).filter(|goal| matches!(goal.worth, Worth::Win(share) if share < 1.0)) {
        let GoalKind::Reach { place, models, .. } = goal.kind else { continue };
        if let Some(model) = (planner.free & carriers).iter().find(|&it| models == it.into()) {
            planner.give(
                model,
                planner.task_in(place, model, in_models(goal.worth, planner.judge.weights), "taking it home"),
            );
        }
    }
}

/// Fetches what is lying loose, helps a friend who carries it, and puts a price on an enemy who does.
pub(super) fn carry(planner: &mut Planner) {
    let (game, judge) = (planner.game, planner.judge);
    for goal in planner.goals.of_side(judge.side) {
        let GoalKind::Carry { at, carrier, models, hands } = goal.kind else { continue };
        let worth = in_models(goal.worth, judge.weights);
        let (to, wanted, reason) = match carrier.filter(|&it| game.on_table().contains(it)) {
            None if carrier.is_some() => continue,
            None => (
                at,
                if hands > 1 || matches!(goal.worth, Worth::Win(share) if share > 0.5) { PORTERS } else { 1 },
                "to pick it up",
            ),
            Some(thief) if thief.side() != judge.side => {
                planner.now.stakes[thief].worth += worth;
                planner.now.prized |= thief;
                continue;
            }
            Some(bearer) => {
                planner.now.stakes[bearer].worth += worth / 2.0;
                let (from, task) = (game.position(bearer), &planner.tasks[bearer.slot()]);
                let next = task
                    .legs
                    .first()
                    .map_or(from.at, |leg| from.at.move_towards(leg.to.at, movement::full_speed(game, bearer).0));
                (game.layout().ground(next), (hands - 1) * PORTERS, "to help to carry it")
            }
        };
        let away = |model: ModelId| game.position(model).at.distance(to.at) / pace(game, model);
        let rival = game.steady().of(!judge.side).iter().map(away).fold(f32::MAX, f32::min);
        for _ in 0..wanted {
            let Some(model) = planner.soonest(models, |it| away(it) + judge.marksmanship(game, it)) else { break };
            let worth = if goal.worth == Worth::Reward { worth * 2.0 * ramp(rival + 1.0 - away(model)) } else { worth };
            if planner.is_worth_a_detour(worth) {
                planner.give(model, Task { independence: 1.0, ..Task::to(to, judge.weights.errand * worth, reason) });
            }
        }
    }
}
