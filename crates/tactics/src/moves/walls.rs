//! Going up a wall, where that is quicker than the ladder or the ladder is held.

use watchsim_mordheim::Pace;
use watchsim_mordheim::rules::{climbing, movement};
use watchsim_tabletop::{Level, ModelId, Position};
use watchsim_warriors::{Stat, Trait};

use crate::situation::pace;
use crate::task::{Leg, Task};
use crate::view::View;

/// The turns that it takes to fight a way up a ladder.
const HELD_LADDER: f32 = 2.0;

/// Gives the top of the wall if he should climb it now. If he should go to its foot, that becomes his task's way.
pub(super) fn climb_or_walk(view: View, model: ModelId, task: &mut Task) -> Option<Position> {
    let (game, stand) = (view.game, view.game.stand(model));
    let (&[Leg { to: Position { level: Level::Floor(floor), .. }, .. }], Level::Ground) =
        (&task.legs[..], stand.position.level)
    else {
        return None;
    };
    let (mover, step) = (game.dry_mover(model), climbing::wall_step(game, floor, stand.position.at, stand.base));
    let (to_wall, piece) = (stand.position.at.distance(step.lower.at), game.layout().piece(floor));
    if to_wall > 8.0 || step.height() > climbing::climbing_reach(game, model)? || !mover.can_rest(step.upper) {
        return None;
    }
    let is_deft = game.warrior(model).is(Trait::ClimbsWithoutTest);
    let chance = if is_deft { 1.0 } else { f32::from(game.stat(model, Stat::I).clamp(1, 5)) / 6.0 };
    let is_held = game.crowd().on_level(Level::Floor(floor), game.standing().of(!model.side())).any();
    let speed = if view.now.bearing(model).gap < 8.0 {
        movement::walking_speed(game, model).0.max(0.1)
    } else {
        pace(game, model)
    };
    let by_ladder = game.layout().route_cost(stand.position, piece.hatch(floor), mover.gait)?.0 / speed;
    let by_wall = if to_wall < 0.15 { 0.0 } else { (to_wall / speed).ceil() } + 1.0 / chance;
    if by_wall >= by_ladder.ceil() + if is_held { HELD_LADDER } else { 0.0 } || view.now.stealth.is_some() && is_held {
        return None;
    }
    if to_wall < 0.15 {
        return movement::is_allowed(game, model, Some(Pace::Walk), &[stand.position, step.upper])
            .then_some(step.upper);
    }
    if mover.can_rest(step.lower) {
        (task.legs[0].to, task.leeway, task.reason) = (step.lower, 0.0, "to the foot of the wall");
    }
    None
}
