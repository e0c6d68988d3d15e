//! Where to move: what the model is making for, and whether that needs a search among places.

mod candidates;
mod course;
mod foes;
mod score;
mod search;
mod stay;
mod walls;

use watchsim_mordheim::rules::{exits, movement};
use watchsim_mordheim::{Action, Game, Move, Pace, Place, Way};
use watchsim_tabletop::vectors::WIDTH;
use watchsim_tabletop::{Inches, Level, ModelId, Path, Places, Position, Vec2, vectorised};

use self::candidates::SHUFFLE;
pub(crate) use self::course::Course;
pub(crate) use self::search::values_for_set_up;
pub(crate) use self::stay::Stay;
use crate::curves::{one_if, ramp};
use crate::situation::{FAR, extra_distance};
use crate::task::{Conduct, Leg, Task};
use crate::view::View;

/// Those who do not charge keep this far from an enemy, or they would take up the places that chargers need.
const ELBOW_ROOM: f32 = 1.2;
/// How near those come to a prize who have no task there.
const ESCORT: f32 = 5.0;
/// From centre to centre, two small bases in contact.
const CONTACT: f32 = 1.0;

/// A move, and what the player remembers of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub order: Move,
    pub end: Position,
    /// What he would lose by coming out of hiding.
    pub concealment: f32,
    pub counts_on_a_shot: bool,
    /// Whether he could get no further without giving the side away.
    pub is_halted: bool,
    /// Whether he looked round, and no place scored better than where he is.
    pub is_content: bool,
}

/// The task of one who has no other: to close with the enemy.
fn approach(view: View, model: ModelId, task: &Task) -> Task {
    let (game, now, weights) = (view.game, view.now, view.judge.weights);
    let bearing = now.bearing(model);
    // From afar the fighters all make for one enemy, to arrive together.
    let is_near = |enemy: &ModelId| bearing.gap + extra_distance(game, *enemy) < weights.own_quarry;
    // A neutral is left to come by itself, or to go for the enemy.
    let nearest = bearing.enemy.filter(|&it| !it.is_neutral() || now.quarries.contains(it));
    let mut quarries = [nearest.filter(is_near), now.focus, nearest].into_iter().flatten();
    let Some(quarry) = quarries.find(|&it| game.on_table().contains(it)) else { return task.clone() };
    let (marksmanship, gap) = (view.judge.marksmanship(game, model), game.gap(model, quarry).0);
    let eagerness = (now.eagerness + task.zeal).min(1.0);
    let reserve = marksmanship * (1.0 - weights.approach_shooter).max(0.0) / (1.0 + 0.3 * now.impatience);
    let is_out_of_range = ramp((bearing.gap - 0.8 * view.combat_value(model).aiming.range) / 4.0);
    let pull = weights.approach * eagerness * (1.0 - reserve) * (1.0 + now.impatience)
        + weights.seek * marksmanship * is_out_of_range;
    // While the enemy is far off, the side makes for what it must fight him over.
    if let Some(contest) = now.contest.filter(|_| bearing.gap > FAR && now.impatience == 0.0) {
        let to = game.dry_footing(model, contest.at);
        let legs = [Leg { to, swims: false }].into_iter().collect();
        return Task { legs, pull, leeway: ESCORT, reason: "towards the prize", ..task.clone() };
    }
    // One who is already that near, and has not charged, could not: he needs a better line.
    let close_to =
        view.judge.tactics.close_to.0 * if game.engaged().any() { weights.close_to_engaged } else { weights.close_to };
    let is_in_place = gap < close_to + CONTACT || game.hidden().contains(quarry) && now.impatience > 0.0;
    // A swimmer can do nothing until he is ashore.
    let river = game
        .layout()
        .river()
        .filter(|river| game.swimming().contains(model) && !river.contains(game.position(quarry).at));
    let bank =
        river.map(|river| Vec2::new(game.position(model).at.x, river.grown(0.1).nearest(game.position(quarry).at).y));
    let ashore = bank.map(|at| Leg { to: game.layout().footing_near(at, game.gait(model)), swims: true });
    let legs = ashore.into_iter().chain([Leg { to: game.position(quarry), swims: false }]).collect();
    Task {
        legs,
        pull,
        leeway: CONTACT + if is_in_place { ELBOW_ROOM } else { close_to.max(ELBOW_ROOM) },
        reason: "closing in",
        ..task.clone()
    }
}

/// What charging an enemy at `target` would cost the task.
pub(crate) fn cost_of_leaving(view: View, model: ModelId, task: &Task, target: Position) -> f32 {
    let (game, weights) = (view.game, view.judge.weights);
    let here = game.position(model);
    let later = task.mark.map_or(0.0, |mark| {
        let mut places = Places::new(here, game.base(model));
        places.add(target);
        let late: [f32; WIDTH] = vectorised!(simd => mark.costs(&places.vectors(simd)).into());
        late[1] - late[0]
    });
    let strayed = weights.charge_detour * later.max(0.0);
    let Some(end) = task.legs.first() else { return strayed };
    let is_there = |position| task.place.is_some_and(|place| place.holds(game.layout(), position, game.base(model)));
    let left = |from: Position| {
        one_if(!is_there(from)) * (from.at.distance(end.to.at) + (from.z - end.to.z).abs() - task.leeway).max(0.0)
    };
    let stride = movement::full_speed(game, model).0;
    let beyond = if task.legs.len() > 1 { stride } else { left(here).min(stride) };
    strayed
        + task.stillness
        + task.prize * one_if(left(here) < stride && !is_there(target))
        + task.pull * weights.charge_detour * (left(target) - left(here) + beyond)
}

/// Whether enemies keep `model` from getting far along his way.
pub(crate) fn is_blocked(game: &Game, model: ModelId, task: &Task) -> bool {
    let (course, mut path) = (Course::plot(game, model, &task.legs), Path::new());
    let stride = movement::walking_speed(game, model).0.min(course.length());
    let gained = |path: &Path| {
        let end = Places::new(path[path.len() - 1], game.base(model));
        course.length() - vectorised!(simd => course.left_from(&end.vectors(simd))[0])
    };
    let unhindered = watchsim_tabletop::Mover { blockers: Default::default(), ..course.mover };
    let free = if unhindered.head_along(&course.route, Inches(stride), &mut path) { gained(&path) } else { 0.0 };
    let real = if course.mover.head_along(&course.route, Inches(stride), &mut path) { gained(&path) } else { 0.0 };
    real < 0.5 * free || free < 0.2 * stride
}

/// Steps off the table, if the move runs to that.
pub(crate) fn leave(game: &Game, model: ModelId, course: &Course, path: &mut Path) -> Option<Pace> {
    let (start, speed) = (game.position(model), movement::full_speed(game, model).0);
    let near = exits::open_to(game, model)
        .into_iter()
        .filter(|exit| exit.edge.inset(game.layout().table(), start.at) <= speed);
    let feet = near.map(|exit| Place::Off(exit).nearest(game.layout(), start.at, game.base(model)));
    let foot = feet.min_by(|one, other| one.at.distance(start.at).total_cmp(&other.at.distance(start.at)))?;
    [Pace::Walk, Pace::Run, Pace::Special].into_iter().find(|&pace| {
        let Some(allowed) = movement::allowance(game, model, pace) else { return false };
        let is_enough = |path: &Path| {
            !path.is_full()
                && exits::cost_to_leave(game, model, path).is_ok_and(|cost| cost.is_within(allowed))
                && movement::is_allowed(game, model, Some(pace), path)
        };
        path.clear();
        path.push(start);
        // One who leaves needs no room to stand at the edge.
        is_enough(path)
            || {
                path.push(foot);
                is_enough(path)
            }
            || course.mover.head_for(foot, allowed, path) && is_enough(path)
            || course.mover.head_along(&course.route, allowed, path) && is_enough(path)
    })
}

/// `granted` is the distance of a move that a special rule gives in place of his own.
pub(crate) fn choose(view: View, model: ModelId, task: &Task, granted: Option<Inches>, path: &mut Path) -> Decision {
    let (game, here) = (view.game, view.game.position(model));
    let order = |action, reason, end| Decision {
        order: Move { action, hide: false, reason },
        end,
        concealment: 0.0,
        counts_on_a_shot: false,
        is_halted: false,
        is_content: false,
    };
    let is_up = game.standing().contains(model);
    if is_up && game.engaged().contains(model) && task.place.is_none() && task.conduct != Conduct::Run {
        return order(Action::Stay, "to finish a fallen enemy", here);
    }
    let is_approaching = task.legs.is_empty() && is_up;
    let task = &mut if is_approaching { approach(view, model, task) } else { task.clone() };
    if let Some(top) = granted.is_none().then(|| walls::climb_or_walk(view, model, task)).flatten() {
        path.extend([here, top]);
        return order(Action::Go(Pace::Walk, Way::Climb), "up the wall", top);
    }
    let is_there = |leg: &Leg| leg.to.level == here.level && leg.to.at.distance(here.at) <= task.leeway.max(SHUFFLE);
    if view.now.is_at_ease(model) && task.legs.iter().all(is_there) && task.independence == 1.0 {
        return order(Action::Stay, if view.now.is_unaware { "keeping watch" } else { "keeping quiet" }, here);
    }
    // A route is not worth finding for one whose whole move along it would gain less than it costs to stir.
    let is_waiting = is_approaching
        && !view.now.has_prize
        && task.pull * view.now.pace(model) < view.judge.weights.inertia
        && here.level == Level::Ground
        && !game.swimming().contains(model);
    let course = match task.legs[..] {
        [Leg { to, .. }] if is_waiting && to.at.distance(here.at) > FAR => Course::straight(game, model, to),
        _ => Course::plot(game, model, &task.legs),
    };
    if matches!(task.place, Some(Place::Off(_)))
        && granted.is_none()
        && let Some(pace) = leave(game, model, &course, path)
    {
        return order(Action::Leave(pace), task.reason, here);
    }
    search::best_move(view, model, task, &course, granted, path)
}
