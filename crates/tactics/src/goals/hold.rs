//! Goals that want a few models somewhere: to work, to be counted or to search.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::entry;
use watchsim_mordheim::{Game, Goal, GoalKind, Goals, Place, Reason, Terms, Worth};
use watchsim_tabletop::{Level, ModelId, ModelSet, Position, Side, Vec2};

use super::{Planner, in_models};
use crate::curves::{lead, one_if, ramp};
use crate::shelter::place_aloft;
use crate::situation::{centre_of, pace};
use crate::strategy::Posts;
use crate::task::Task;
use crate::view::Judge;

/// How far inside a place a model means to stop, so that a friend's base does not nudge him out.
const WELL_INSIDE: f32 = 0.6;
/// From this near to a place, a charge reaches whoever works there.
const AT_HAND: f32 = 2.0;
/// How many stand guard over a thing, as one may be shot down.
pub(crate) const GUARDS: usize = 3;

pub(super) fn inside(game: &Game, place: Place, among: ModelSet) -> ModelSet {
    among.filter(|model| place.holds(game.layout(), game.position(model), game.base(model)))
}

fn spot(game: &Game, place: Place, model: ModelId) -> Position {
    let (layout, from) = (game.layout(), game.position(model));
    match place {
        Place::On(floor) => place_aloft(game, model, floor, from.at).unwrap_or(layout.piece(floor).hatch(floor)),
        _ => {
            let rim = place.nearest(layout, from.at, game.base(model)).at;
            game.dry_footing(model, rim + (rim - from.at).normalize_or_zero() * WELL_INSIDE)
        }
    }
}

/// About how many turns `model` needs to get into the place.
fn turns_to(game: &Game, place: Place, model: ModelId) -> f32 {
    let from = game.position(model);
    if place.holds(game.layout(), from, game.base(model)) {
        return 0.0;
    }
    let to = place.nearest(game.layout(), from.at, game.base(model));
    (from.at.distance(to.at) + 1.5 * (from.z - to.z).abs()) / pace(game, model)
}

impl Planner<'_, '_> {
    /// The task of being in a place that is worth so much to one model.
    pub(super) fn task_in(&self, place: Place, model: ModelId, worth: f32, reason: Reason) -> Task {
        let weights = self.judge.weights;
        let task = Task::to(spot(self.game, place, model), weights.errand * worth, reason);
        Task { place: Some(place), prize: weights.holding * worth, independence: 1.0, ..task }
    }

    /// Whether an inch towards such a place is worth more than one towards the enemy.
    pub(super) fn is_worth_a_detour(&self, worth: f32) -> bool {
        let weights = self.judge.weights;
        weights.errand * worth > 0.4 * weights.approach * self.now.eagerness * (1.0 + self.now.impatience)
    }

    /// The free model that gets there soonest. The leader counts as half a turn slower, to keep him with the fighters.
    pub(super) fn soonest(&self, among: ModelSet, turns: impl Fn(ModelId) -> f32) -> Option<ModelId> {
        let leader = self.game.pairing().leader(self.judge.side);
        (self.free & among).max_by(|model| -turns(model) - 0.5 * one_if(Some(model) == leader))
    }
}

/// Those of either side who are in the middle of some work.
pub(crate) fn working(goals: &Goals) -> ModelSet {
    let working = Side::BOTH.into_iter().flat_map(|side| goals.of_side(side)).map(|goal| match goal.kind {
        GoalKind::Hold { terms: Terms::Work { working, .. }, .. } => working,
        _ => ModelSet::EMPTY,
    });
    working.fold(ModelSet::EMPTY, |all, some| all | some)
}

/// Work that is under way is kept up. New work is begun by whoever is furthest from the enemy's shooters, as they
/// must aim at the closest, and by a hero if that makes little difference, as only he earns experience by it.
pub(crate) fn workers(game: &Game, judge: &Judge, able: ModelSet, most: usize) -> ModelSet {
    let (working, enemies) = (working(&Goals::of(game)), game.standing().of(!judge.side));
    let merit = |model: ModelId| {
        let favour = one_if(game.pairing().heroes.contains(model));
        let safety =
            |enemy: ModelId| (judge.combat_value(game, enemy).fire + 0.01) * (game.gap(model, enemy).0 + favour);
        1e4 * one_if(working.contains(model)) + enemies.iter().map(safety).sum::<f32>()
    };
    able.best(most, merit).collect()
}

/// Keeps the side's workers at their work, with a stand-in beside them, and puts a price on the enemy's.
pub(super) fn work(planner: &mut Planner) {
    let (game, judge) = (planner.game, planner.judge);
    for goal in planner.goals.own_first(judge.side) {
        let GoalKind::Hold { place, models, terms: Terms::Work { most, working, turns }, .. } = goal.kind else {
            continue;
        };
        let worth = in_models(goal.worth, judge.weights);
        for worker in working {
            let done = f32::from(turns) * (worth / 2.0).min(1.0);
            planner.now.stakes[worker].interrupted += judge.tactics.harrying * judge.weights.harrying * done;
        }
        if goal.side != judge.side {
            planner.now.prized |= working;
            continue;
        }
        for number in 0..=most {
            let Some(model) =
                planner.soonest(models, |it| turns_to(game, place, it) - 9.0 * one_if(working.contains(it)))
            else {
                break;
            };
            let share = if number < most { 1.0 } else { judge.weights.stand_in };
            let task = planner.task_in(place, model, worth * share, "to the work that the side needs done");
            planner.give(model, Task { stillness: one_if(working.contains(model)) * worth * 0.2, ..task });
        }
        take_posts(planner, place);
    }
}

/// Keeps a few at a place that must never be left, and puts a price on the enemy's guards.
pub(super) fn guard(planner: &mut Planner) {
    let (game, judge) = (planner.game, planner.judge);
    for goal in planner.goals.own_first(judge.side) {
        let GoalKind::Hold { place, models, terms: Terms::Guard, .. } = goal.kind else { continue };
        let (worth, guards) = (in_models(goal.worth, judge.weights), inside(game, place, models & game.standing()));
        if goal.side != judge.side {
            guards.iter().for_each(|guard| {
                planner.now.stakes[guard].interrupted += judge.weights.intruder * worth / guards.len() as f32
            });
            planner.now.prized |= guards;
            continue;
        }
        for number in 1..=GUARDS {
            let Some(model) = planner.soonest(models, |it| turns_to(game, place, it)) else { break };
            planner.give(model, planner.task_in(place, model, worth / number as f32, "to stand guard"));
        }
    }
}

/// Stands in the way of work that would win the enemy the game, and that the side has no use for itself.
pub(super) fn deny(planner: &mut Planner) {
    let (game, judge, goals) = (planner.game, planner.judge, planner.goals);
    let work = |side: Side| {
        goals.of_side(side).filter_map(|goal| match (goal.kind, goal.worth) {
            (GoalKind::Hold { place, terms: Terms::Work { .. }, .. }, Worth::Win(share)) => Some((place, share)),
            _ => None,
        })
    };
    let places = || work(!judge.side).filter(|theirs| work(judge.side).all(|own| own.0 != theirs.0));
    for (place, share) in places().cycle().take(planner.free.len()) {
        let Some(model) = planner.soonest(planner.free, |it| turns_to(game, place, it)) else { return };
        let pull = judge.weights.errand * share * (1.0 - 0.5 * judge.marksmanship(game, model));
        let task = Task::to(spot(game, place, model), pull, "to keep the enemy from his work");
        planner.give(model, Task { leeway: AT_HAND, independence: 1.0, ..task });
    }
}

/// The rest of a garrison keeps to its place or draws back from it, if its plan says so, until its reserve has come.
fn take_posts(planner: &mut Planner, place: Place) {
    let (game, side) = (planner.game, planner.judge.side);
    let Some(enemy) = centre_of(game, game.on_table().of(!side)).filter(|_| game.in_reserve().of(side).any()) else {
        return;
    };
    let keep = place.nearest(game.layout(), enemy, Default::default()).at;
    let (at, reason) = match planner.strategy.posts {
        Posts::Keep => (keep, "holding his post"),
        Posts::Rear => {
            let feet = entry::edges(game, side).into_iter().map(|edge| edge.foot(game.layout().table(), keep));
            let rank = |foot: &Vec2| foot.distance(keep) - 0.5 * foot.distance(enemy);
            (feet.min_by(|one, other| rank(one).total_cmp(&rank(other))).unwrap_or(keep), "falling back on the reserve")
        }
        _ => return,
    };
    for model in planner
        .free
        .filter(|model| planner.strategy.posts == Posts::Rear || game.position(model).level == Level::Ground)
    {
        let post = game.dry_footing(model, at);
        planner.give(model, Task { leeway: 4.0, independence: 1.0, ..Task::to(post, 0.05, reason) });
    }
}

/// Places where heads are counted, whichever side wins by it.
pub(super) fn contest(planner: &mut Planner) {
    let (game, judge) = (planner.game, planner.judge);
    let (side, enemies) = (judge.side, game.standing().of(!judge.side));
    let mut alone: ArrayVec<(Place, f32, f32), 16> = ArrayVec::new();
    for goal in planner.goals.own_first(side) {
        let GoalKind::Hold { place, terms, turns_left, .. } = goal.kind else { continue };
        let worth = in_models(goal.worth, judge.weights);
        match terms {
            Terms::Outnumber => outnumber(planner, goal, place, turns_left),
            Terms::Alone if goal.side == side => _ = alone.try_push((place, worth, turns_left.map_or(1.0, f32::from))),
            Terms::Alone | Terms::Guard | Terms::Work { .. } => continue,
        }
        for intruder in inside(game, place, enemies) {
            planner.now.stakes[intruder].worth += judge.weights.intruder * worth.min(2.0);
        }
    }
    // The first model in a place holds or denies it. Each later one counts for less, unless the enemy is near.
    let mut manned = [0.0_f32; 16];
    let rivals: ArrayVec<f32, 16> =
        alone.iter().map(|it| enemies.iter().map(|enemy| ramp(1.0 - turns_to(game, it.0, enemy))).sum()).collect();
    while planner.free.any() && !alone.is_empty() {
        let offers = alone.iter().enumerate().filter_map(|(number, &(place, worth, turns_left))| {
            let model = planner.soonest(planner.free, |model| turns_to(game, place, model))?;
            let turns = turns_to(game, place, model);
            let need = 1.0 / (1.0 + 2.0 * (manned[number] - rivals[number]).max(0.0) + 0.5 * manned[number]);
            let urgency = 0.3 + 2.0 * ramp((2.0 + turns - turns_left) / 2.0);
            let worth = worth * need * urgency * ramp(turns_left - turns + 0.3);
            Some((worth / (1.0 + 0.5 * turns), worth, number, model))
        });
        let Some((_, worth, number, model)) = offers.max_by(|one, other| one.0.total_cmp(&other.0)) else { break };
        if !planner.is_worth_a_detour(worth) {
            break;
        }
        manned[number] += 1.0;
        planner.give(model, planner.task_in(alone[number].0, model, worth, "to hold a place"));
    }
}

fn outnumber(planner: &mut Planner, goal: &Goal, place: Place, turns_left: Option<u8>) {
    let (game, side) = (planner.game, planner.judge.side);
    let arriving = |models: ModelSet, within: f32| {
        models.iter().map(|it| ramp(2.0 * (within - turns_to(game, place, it)))).sum::<f32>()
    };
    let (own, enemies) = (game.standing().of(side), game.standing().of(!side));
    let delay = turns_left.map_or(0.0, |turns| f32::from(turns) - 1.0);
    let share = if goal.side == side {
        // The enemy has a move in which to answer.
        let now = ramp(arriving(own, 1.0) - arriving(enemies, 1.0) - 0.5);
        let later = ramp(3.0 * lead(own.len() as f32, arriving(enemies, 2.0), 1.0) - 0.3);
        (0.5 * now + 0.15 * later) * ramp(1.5 - delay)
    } else {
        0.1 + 0.4 * ramp(arriving(enemies, 1.5 + delay) / 2.0 - 0.5) * ramp(1.5 - delay)
    };
    let worth = share * in_models(goal.worth, planner.judge.weights);
    if planner.is_worth_a_detour(worth) {
        for model in planner.free {
            planner.give(
                model,
                Task { independence: share, ..planner.task_in(place, model, worth, "to be counted at the prize") },
            );
        }
    }
}

/// Sends one model to each place that is worth a visit, the shortest trips first, and up to half of the side in all.
pub(super) fn visit(planner: &mut Planner) {
    let (game, judge) = (planner.game, planner.judge);
    let visits = planner.goals.of_side(judge.side).filter(|goal| goal.worth != Worth::Win(1.0)).filter_map(|goal| {
        let GoalKind::Reach { place, models, .. } = goal.kind else { return None };
        Some((place, models, in_models(goal.worth, judge.weights).max(0.6)))
    });
    let mut visits: ArrayVec<_, 24> = visits.take(24).collect();
    for _ in 0..game.on_table().of(judge.side).len().div_ceil(2) {
        let trips = visits.iter().enumerate().filter_map(|(number, &(place, models, _))| {
            let turns = |model| turns_to(game, place, model) + judge.marksmanship(game, model);
            planner.soonest(models, turns).map(|model| (turns(model), number, model))
        });
        let Some((_, number, model)) = trips.min_by(|one, other| one.0.total_cmp(&other.0)) else { return };
        let (place, models, worth) = visits.swap_remove(number);
        if planner.is_worth_a_detour(worth) {
            let reason = if place.edge().is_some() || models.len() == 1 { "taking it home" } else { "to search" };
            planner.give(model, planner.task_in(place, model, worth, reason));
        }
    }
}
