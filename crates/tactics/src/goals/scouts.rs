//! An unaware side sends models towards the enemy, as far as the rules let them go, to raise the alarm before he is
//! ready.

use watchsim_mordheim::rules::hiding;
use watchsim_tabletop::{Level, ModelId};

use super::{Barrier, Planner, RandomBiases, are_lured};
use crate::task::Task;

/// One goes, or more if they are lured, since each then makes slow progress.
pub(super) fn send(planner: &mut Planner, biases: &RandomBiases) {
    let (game, judge, weights) = (planner.game, planner.judge, planner.judge.weights);
    if !planner.now.is_unaware {
        return;
    }
    let barrier = Barrier::guarded_by(game, judge.side);
    let (count, pull) = match are_lured(game, judge.side) {
        true => ((weights.scouts + 0.5 + 0.5 * biases.scouts) * planner.free.len() as f32 / 12.0, weights.scouting),
        false => (1.0, weights.lookout),
    };
    for _ in 0..(count as usize).min(planner.free.len() / 2) {
        let merit = |model: ModelId| {
            let at = game.position(model).at;
            let to_go = barrier.zip(game.layout().bridge_near(at.x)).map_or(0.0, |(barrier, x)| {
                at.distance(barrier.ashore(x, -0.1)).copysign(barrier.width() - barrier.to_go(at))
            });
            hiding::spotting_distance(game, model).0
                - 20.0 * judge.combat_value(game, model).fire
                - 4.0 * planner.now.stakes[model].worth
                - weights.scout_nearest * to_go
        };
        let scout = planner.free.filter(|model| game.position(model).level == Level::Ground).max_by(merit);
        let Some((scout, enemy)) = scout.and_then(|it| Some((it, planner.now.bearing(it).enemy?))) else { return };
        planner.give(scout, Task { independence: 1.0, ..Task::to(game.position(enemy), pull, "to look out") });
    }
}
