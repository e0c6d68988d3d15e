//! Walking an enemy model, when a rule lets the side move him.

use watchsim_mordheim::rules::{hiding, movement};
use watchsim_mordheim::{Action, Game, Move, Pace, Way};
use watchsim_tabletop::{COMPASS, Inches, Level, ModelId, Path, Vec2};

/// Towards `to` if a plan names a place, and otherwise as far as may be from the points of `way`. Never into water from
/// the bank, and never so that he spots the side.
pub(crate) fn lure(
    game: &Game,
    model: ModelId,
    distance: Inches,
    to: Option<Vec2>,
    way: [Vec2; 2],
    path: &mut Path,
) -> Move {
    let (layout, mover, here) = (game.layout(), movement::mover_for(game, model, !model.side()), game.position(model));
    let rim = layout.table().grown(-mover.gait.base.radius());
    let remoteness = |at: &Vec2| way.iter().map(|point| point.distance(*at)).sum::<f32>();
    let mut steps = COMPASS.map(|turn| rim.nearest(here.at + turn * distance.0)).map(|at| (remoteness(&at), at));
    steps.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
    let least = if here.level == Level::Ground { remoteness(&here.at) + 0.3 } else { f32::MIN };
    let aims = steps.into_iter().filter(|step| step.0 > least && to.is_none()).map(|(_, at)| at).take(4);
    let mut tries =
        to.into_iter().flat_map(|to| [1.0, 0.6, 0.3].map(|share| (to, share))).chain(aims.map(|at| (at, 1.0)));
    let moves = tries.any(|(at, share)| {
        let goal = layout.footing_near(at, mover.gait);
        goal.at.distance(here.at) > 0.3
            && mover.head_for(goal, distance * share, path)
            && mover.measure(path).is_ok()
            && movement::is_allowed(game, model, None, path)
            && !hiding::gives_away(game, model, path)
    });
    let action = if moves { Action::Go(Pace::Walk, Way::OnFoot) } else { Action::Stay };
    Move { action, hide: false, reason: if moves { "lured out of the way" } else { "left where he is" } }
}
