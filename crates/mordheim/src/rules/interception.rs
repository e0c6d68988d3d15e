//! Intercepting a charge (rulebook, "Movement", as the 2005 Rules Review has it).
//!
//! We let only a standing, steady model intercept, and only one that the charger would pass on its way to the target.
//! The two meet at the point of the charge that is nearest to the interceptor.

use watchsim_tabletop::{Inches, Level, ModelId, ModelSet, Path, Position, nearest_on_line};
use watchsim_warriors::Mark;

use crate::rules::charge::INTERCEPTION_RANGE;
use crate::rules::{charge, leadership, movement, traps};
use crate::{Event, Game, Illegal, MoveKind};
use crate::{Referee, Status};

/// The 2" that it may be from the path, and enough to get round to a free side of the charger.
const STEP_IN: Inches = Inches(3.5);

/// Those who could intercept `model` if it charged `target` along `path`.
#[inline]
pub fn interceptors(game: &Game, model: ModelId, target: ModelId, path: &[Position]) -> ModelSet {
    let Some(side) = game.friend_of(target) else { return ModelSet::EMPTY };
    let free = game.without_status(Status::MayNotIntercept, (game.steady() - game.engaged).of(side) - target);
    in_the_way(game, model, path, free)
}

/// Those of `free` who could step into a charge along `path`.
#[inline]
pub(crate) fn in_the_way(game: &Game, model: ModelId, path: &[Position], free: ModelSet) -> ModelSet {
    let mover = game.mover(model);
    let mut able = ModelSet::EMPTY;
    for (number, step) in path.windows(2).enumerate().filter(|(_, step)| step[0].level == step[1].level) {
        let near = game.crowd.passed_within(mover.standing_at(step[0]), step[1], INTERCEPTION_RANGE, free);
        let along = step[1].at - step[0].at;
        able |= near.filter(|enemy| {
            let enemy = game.position(enemy);
            let is_ahead = number > 0 || (enemy.at - step[0].at).dot(along) > 0.0;
            let is_passed = number + 2 < path.len() || (enemy.at - step[1].at).dot(along) < 0.0;
            enemy.level == step[0].level && is_ahead && is_passed
        });
    }
    able.filter(|enemy| !game.body(enemy).is(Mark::Stupid) && !game.abilities.wild.contains(enemy))
}

/// `path`, cut short where it passes nearest to `interceptor` and the charger's base fits.
fn path_to_meeting(game: &Game, model: ModelId, interceptor: ModelId, path: &[Position]) -> Option<Path> {
    let (enemy, mover) = (game.position(interceptor), game.dry_mover(model));
    let steps =
        path.windows(2).enumerate().filter(|(_, step)| step[0].level == enemy.level && step[1].level == enemy.level);
    let nearest = steps.map(|(number, step)| (number, nearest_on_line(step[0].at, step[1].at, enemy.at)));
    let (number, at) = nearest.min_by(|one, other| one.1.distance(enemy.at).total_cmp(&other.1.distance(enemy.at)))?;
    let from = path[number];
    let places = [0.0, 0.5, 1.0, 1.5].map(|back| game.layout.slid(from, at.move_towards(from.at, back)));
    let place = places.into_iter().find(|&place| mover.can_rest(place) && !matches!(place.level, Level::Ladder(_)))?;
    Some(path[..=number].iter().copied().chain([place]).collect())
}

/// Lets the charged side step in. If it does, this completes the charge and gives true.
pub(crate) fn offer_interception(
    referee: &mut Referee,
    model: ModelId,
    target: ModelId,
    path: &[Position],
    reach: Inches,
) -> bool {
    let able = interceptors(&referee.game, model, target, path);
    let Some(side) = able.first().map(ModelId::side) else { return false };
    let Some(interceptor) = referee.players[side].intercept(&referee.game, model, target, able) else { return false };
    if !able.contains(interceptor) {
        referee.refuse(side, Some(interceptor), Illegal::NotOffered);
        return false;
    }
    let Some(approach) = path_to_meeting(&referee.game, model, interceptor, path) else { return false };
    let Some(cost) = referee.game.dry_mover(model).measure(&approach).ok().filter(|cost| cost.is_within(reach)) else {
        return false;
    };
    // The charger is set down for a moment, to see whether the interceptor can get at it there.
    let mut step_in = Path::new();
    referee.game.put(model, approach[approach.len() - 1]);
    let step_cost = charge::charge_route(&referee.game, interceptor, model, STEP_IN, &mut step_in);
    referee.game.put(model, approach[0]);
    let Some(step_cost) = step_cost.filter(|_| leadership::masters_fear(referee, interceptor, model)) else {
        return false;
    };

    referee.tell(Event::Intercept { model: interceptor, charger: model });
    movement::relocate(referee, model, MoveKind::Charge, &approach, [cost, reach], None);
    if traps::is_caught_in_trap(referee, model, &approach) {
        return true;
    }
    movement::relocate(referee, interceptor, MoveKind::Intercept, &step_in, [step_cost, STEP_IN], None);
    // Nobody else tests for Fear: the charger halts clear of other enemies, and an interceptor is not charging.
    charge::make_contact(referee, model, interceptor);
    leadership::face_charge(referee, model, interceptor);
    charge::engage_the_touching(referee, interceptor);
    true
}
