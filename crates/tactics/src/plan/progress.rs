//! Carrying a written plan out: who is in each group, which step each has reached, and the task that follows.

use watchsim_mordheim::rules::{deployment, movement};
use watchsim_mordheim::{Assignment, Game, GoalKind, Goals, Status, Worth};
use watchsim_tabletop::{Edge, MAX_MODELS, ModelId, ModelSet, Position, Side, Vec2, nearest_on_line};

use super::{Action, Group, Pick, Plan, Size, Step};
use crate::curves::one_if;
use crate::goals::{Lane, Race, Tasks, Ways};
use crate::situation::{Situation, pace};
use crate::task::{Conduct, Leg, Legs, Task};
use crate::view::Judge;

/// An inch of a written route outweighs any danger, and any shot.
const OBEDIENCE: f32 = 4.0;
/// How near to its point a group stays.
pub(crate) const NEAR: f32 = 3.0;
/// A point of a route is a gate this far to either side, so that a group need not go in single file.
const GATE: f32 = 2.0;
/// A leg that crosses water this near to a bridge means the bridge.
const BY_A_BRIDGE: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default)]
struct Part {
    group: Option<u8>,
    step: u8,
    /// How many points of the step he has passed.
    passed: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Progress<'l> {
    plan: Option<&'l Plan>,
    parts: [Part; MAX_MODELS],
    members: ModelSet,
}

impl Default for Progress<'_> {
    fn default() -> Self {
        Self { plan: None, parts: [Part::default(); MAX_MODELS], members: ModelSet::EMPTY }
    }
}

/// A plan is written for the edges that the scenario names, and turns with the table if the sides change ends.
pub(super) fn on_this_table(game: &Game, point: Vec2) -> Vec2 {
    if game.facing(Edge::North) == Edge::North { point } else { 2.0 * game.layout().table().centre() - point }
}

/// How many models the side's objective asks for.
pub(crate) fn needed(game: &Game, side: Side) -> Option<usize> {
    Goals::of(game).of_side(side).find_map(|goal| match goal.kind {
        GoalKind::Reach { needed, .. } if goal.worth == Worth::Win(1.0) => Some(needed),
        GoalKind::Hold { terms: watchsim_mordheim::Terms::Work { most, .. }, .. } => Some(most),
        _ => None,
    })
}

fn is_by_a_bridge(game: &Game, at: Vec2) -> bool {
    game.layout().bridges().any(|x| (x - at.x).abs() <= BY_A_BRIDGE)
}

/// Whether the straight way between two points goes through water, and not near a bridge.
pub(super) fn is_swum(game: &Game, from: Vec2, to: Vec2) -> bool {
    let Some(river) = game.layout().river().filter(|_| game.scenario().has_water()) else { return false };
    let crossing = from.lerp(to, ((river.centre().y - from.y) / (to.y - from.y + 1e-6)).clamp(0.0, 1.0));
    river.grown(-0.05).distance_to_line(from, to) == 0.0 && !is_by_a_bridge(game, crossing)
}

/// Whether `model` can get to each of the group's points in the way that they are written.
pub(super) fn can_follow(game: &Game, group: &Group, model: ModelId) -> bool {
    let (layout, gait) = (game.layout(), game.gait(model));
    let zone = deployment::zone(game, model.side());
    let mut from = zone.nearest(group.deploy.map_or(zone.bounds().centre(), |at| on_this_table(game, at)), gait.base);
    let points = group.steps.iter().flat_map(|step| step.points.iter().enumerate());
    points.into_iter().all(|(number, &at)| {
        let to = on_this_table(game, at);
        let is_in_water =
            game.scenario().has_water() && layout.is_in_water(game.mover(model).standing_at(layout.ground(to)));
        let swims = is_in_water && !is_by_a_bridge(game, to) || number > 0 && is_swum(game, from, to);
        let ends = [from, to].map(|at| layout.footing_near(at, gait));
        from = to;
        (gait.swims || !swims) && layout.route_cost(ends[0], ends[1], gait).is_some()
    })
}

impl<'l> Progress<'l> {
    pub(crate) fn begin(game: &Game, judge: &Judge, plan: &'l Plan) -> Self {
        let mut progress = Self { plan: Some(plan), ..Self::default() };
        progress.regroup(game, judge);
        progress
    }

    /// Picks the groups, in the order of the file but for the one that takes the rest. They are picked again before
    /// the side sets up, when its reserve and its free weapons are known.
    pub(crate) fn regroup(&mut self, game: &Game, judge: &Judge) {
        let (groups, roster) = (self.groups(), game.pairing().roster(judge.side) - game.absent());
        if groups.is_empty() {
            return;
        }
        (self.parts, self.members) = ([Part::default(); MAX_MODELS], ModelSet::EMPTY);
        let counting = Race::all(&Goals::of(game), judge.side).next().map(|race| race.models);
        let numbered = || (0..).zip(groups);
        for (number, group) in
            numbered().filter(|it| it.1.size != Size::Rest).chain(numbered().filter(|it| it.1.size == Size::Rest))
        {
            let count = match group.size {
                Size::Count(count) => count,
                Size::Share(share) => watchsim_mordheim::share_of(roster.len(), share),
                Size::Needed => needed(game, judge.side).unwrap_or(0),
                Size::Rest => MAX_MODELS,
            };
            let among = (roster - self.members) & counting.filter(|_| group.size == Size::Needed).unwrap_or(roster);
            let able = among.filter(|model| can_follow(game, group, model));
            let merit =
                |model: ModelId| fitness(game, judge, group, model) - 1e4 * one_if(game.in_reserve().contains(model));
            for model in able.best(count, merit) {
                self.parts[model.slot()].group = Some(number);
                self.members |= model;
            }
        }
    }

    fn groups(&self) -> &'l [Group] {
        self.plan.map_or(&[], |plan| &plan.groups)
    }

    fn group_of(&self, model: ModelId) -> Option<&'l Group> {
        Some(&self.groups()[usize::from(self.parts[model.slot()].group?)])
    }

    fn step_of(&self, model: ModelId) -> Option<&'l Step> {
        self.group_of(model)?.steps.get(usize::from(self.parts[model.slot()].step))
    }

    /// Those who are to run for the objective.
    pub(crate) fn runners(&self) -> ModelSet {
        self.members.filter(|model| {
            self.group_of(model).is_some_and(|group| group.steps.iter().any(|step| step.action == Action::Run))
        })
    }

    pub(crate) fn is_written(&self) -> bool {
        self.members.any()
    }

    /// Those whom the plan gives a place to start.
    pub(crate) fn placed(&self) -> ModelSet {
        self.members
            .filter(|model| self.group_of(model).is_some_and(|group| group.deploy.is_some() || !group.steps.is_empty()))
    }

    /// Where the plan has `model` set up or come on: with no `deploy`, as near as may be to his first point.
    pub(crate) fn start(&self, game: &Game, model: ModelId) -> Option<Vec2> {
        let group = self.group_of(model)?;
        Some(on_this_table(game, group.deploy.or_else(|| group.steps.first()?.points.first().copied())?))
    }

    pub(crate) fn lure_to(&self, game: &Game) -> Option<Vec2> {
        Some(on_this_table(game, self.plan?.lure_to?))
    }

    /// The ends of the first route that a group is to run.
    pub(crate) fn passage(&self, game: &Game) -> Option<[Vec2; 2]> {
        let mut steps = self.groups().iter().flat_map(|group| &group.steps);
        let points = &steps.find(|step| step.action == Action::Run && !step.points.is_empty())?.points;
        Some([points[0], points[points.len() - 1]].map(|at| on_this_table(game, at)))
    }

    pub(crate) fn assignment(&self, model: ModelId) -> Option<Assignment<'l>> {
        let (group, step) = (self.group_of(model)?, usize::from(self.parts[model.slot()].step));
        Some(Assignment {
            group: &group.name,
            step: step + 1,
            action: group.steps.get(step).map_or("as the player sees fit", |it| it.action.name()),
        })
    }

    /// Moves each model on to the step that he has reached, and gives him its task. Gives those who now have one.
    pub(crate) fn give_tasks(&mut self, game: &Game, goals: &Goals, now: &Situation, tasks: &mut Tasks) -> ModelSet {
        let present = self.members & game.on_table();
        present.iter().for_each(|model| self.pass_points(game, model));
        loop {
            let done = present.filter(|model| self.is_done(game, model));
            if done.is_empty() {
                break;
            }
            for model in done {
                let part = &mut self.parts[model.slot()];
                (part.step, part.passed) = (part.step + 1, 0);
                self.pass_points(game, model);
            }
        }
        present.filter(|model| self.task(game, goals, now, model).map(|task| tasks[model.slot()] = task).is_some())
    }

    /// The point of the gate at `points[number]` that is nearest to `from`.
    fn gate(game: &Game, points: &[Vec2], number: usize, from: Vec2) -> Vec2 {
        let at = on_this_table(game, points[number]);
        let other = points.get(number + 1).or(number.checked_sub(1).map(|before| &points[before]));
        let across = other.map_or(Vec2::ZERO, |&other| (on_this_table(game, other) - at).normalize_or_zero().perp());
        let is_narrow = game.scenario().has_water() && is_by_a_bridge(game, at);
        if is_narrow { at } else { nearest_on_line(at - across * GATE, at + across * GATE, from) }
    }

    fn pass_points(&mut self, game: &Game, model: ModelId) {
        let Some(step) = self.step_of(model).filter(|step| matches!(step.action, Action::Run | Action::Attack)) else {
            return;
        };
        let (at, passed) = (game.position(model).at, &mut self.parts[model.slot()].passed);
        while let Some(&point) = step.points.get(usize::from(*passed)) {
            let (point, number) = (on_this_table(game, point), usize::from(*passed));
            let gate = game.layout().footing_near(Self::gate(game, &step.points, number, at), game.gait(model)).at;
            let before = number.checked_sub(1).map(|it| on_this_table(game, step.points[it]));
            let next = step.points.get(number + 1).map(|&it| on_this_table(game, it));
            // He may have gone through it in the middle of a move.
            let is_beyond = match (before, next) {
                (_, Some(next)) => {
                    (at - point).dot(next - point) > 0.0 && nearest_on_line(point, next, at).distance(at) < 2.0 * GATE
                        || at.distance(point) < pace(game, model) && (at - next).dot(next - point) > 0.0
                }
                (Some(before), None) => {
                    (at - point).dot(point - before) > 0.0 && at.distance(point) < pace(game, model) + GATE
                }
                (None, None) => false,
            };
            if !is_beyond && at.distance(gate) > if next.is_some() || before.is_some() { 0.7 } else { NEAR } {
                return;
            }
            *passed += 1;
        }
    }

    fn is_done(&self, game: &Game, model: ModelId) -> bool {
        let (part, Some(group)) = (self.parts[model.slot()], self.group_of(model)) else { return false };
        let [step, next, ..] = &group.steps[usize::from(part.step).min(group.steps.len())..] else { return false };
        let Some(until) = step.until else {
            if matches!(step.action, Action::Run | Action::Attack) {
                return usize::from(part.passed) == step.points.len();
            }
            // A group that is to stand somewhere goes on together.
            let free = self.members & (game.steady() - movement::held(game));
            let fellows =
                free.filter(|it| (self.parts[it.slot()].group, self.parts[it.slot()].step) == (part.group, part.step));
            let near = NEAR + 0.3 * fellows.len() as f32 + if step.action == Action::Guard { NEAR } else { 0.0 };
            return fellows.any()
                && fellows.iter().all(|it| game.position(it).at.distance(on_this_table(game, step.points[0])) <= near);
        };
        let is_clear = |range: f32| {
            let point = on_this_table(game, next.points[0]);
            game.standing().of(!model.side()).iter().all(|enemy| game.position(enemy).at.distance(point) > range)
        };
        until.alarm && game.with_status(Status::Unaware, game.on_table()).is_empty()
            || until.turn.is_some_and(|turn| game.turn().0 >= turn)
            || until.clear.is_some_and(is_clear)
    }

    /// `None` if the plan leaves him to the general player.
    fn task(&self, game: &Game, goals: &Goals, now: &Situation, model: ModelId) -> Option<Task> {
        let (step, here) = (self.step_of(model)?, game.position(model));
        let place = |at: Vec2| game.layout().footing_near(at, game.gait(model));
        let obeying = |task: Task, conduct| Task { conduct, independence: 1.0, ..task };
        let stand = |at: Vec2, leeway, conduct, reason| {
            Some(obeying(Task { leeway, ..Task::to(place(at), OBEDIENCE, reason) }, conduct))
        };
        let at = step.points.first().map(|&at| on_this_table(game, at)).unwrap_or_default();
        match step.action {
            Action::Hide => return stand(at, NEAR, Conduct::Hide, "to his hiding place"),
            Action::Hold => return stand(at, NEAR, Conduct::Hold(at), "to the place that he is to hold"),
            Action::Guard => {
                let enemies =
                    now.enemies.iter().filter(|it| game.steady().contains(it.id)).map(|it| it.stand.position.at);
                let enemy = enemies.min_by(|one, other| one.distance(at).total_cmp(&other.distance(at))).unwrap_or(at);
                return stand(
                    at.move_towards(enemy, NEAR.min(at.distance(enemy) / 2.0)),
                    2.0,
                    Conduct::Guard(at),
                    "to stand guard",
                );
            }
            Action::Run | Action::Attack => {}
        }
        let (passed, mut legs, mut from) = (usize::from(self.parts[model.slot()].passed), Legs::new(), here);
        for number in (passed..step.points.len()).take(legs.capacity()) {
            let to = place(Self::gate(game, &step.points, number, from.at));
            let is_written_wet = number > 0
                && is_swum(
                    game,
                    on_this_table(game, step.points[number - 1]),
                    on_this_table(game, step.points[number]),
                );
            legs.push(Leg { to, swims: is_written_wet });
            from = to;
        }
        let is_last = self.group_of(model)?.steps.len() == usize::from(self.parts[model.slot()].step) + 1;
        let mut task = Task { legs, pull: OBEDIENCE, reason: "along his route", ..Task::default() };
        if step.action == Action::Attack {
            return Some(if task.legs.is_empty() {
                Task { zeal: 1.0, ..Task::default() }
            } else {
                obeying(task, Conduct::Run)
            });
        }
        if is_last || task.legs.is_empty() {
            make_for_the_objective(game, goals, model, from, &mut task);
        }
        (!task.legs.is_empty()).then(|| obeying(task, Conduct::Run))
    }
}

/// Adds the way from `from` to the side's objective, if it has one that `model` can meet and is not at.
fn make_for_the_objective(game: &Game, goals: &Goals, model: ModelId, from: Position, task: &mut Task) {
    let places = goals.of_side(model.side()).filter_map(|goal| match goal.kind {
        GoalKind::Reach { place, models, .. } | GoalKind::Hold { place, models, .. } if models.contains(model) => {
            Some(place)
        }
        _ => None,
    });
    let away =
        |place: &watchsim_mordheim::Place| place.nearest(game.layout(), from.at, game.base(model)).at.distance(from.at);
    let Some(place) = places.min_by(|one, other| away(one).total_cmp(&away(other))) else { return };
    let ways = Ways::to(game, place);
    if task.legs.is_empty() {
        if place.edge().is_none() && place.holds(game.layout(), from, game.base(model)) {
            return;
        }
        task.reason = "for the objective";
    }
    let legs = ways.trip(Lane::Shortest, model, from).map(|trip| ways.legs(model, from, trip)).unwrap_or_default();
    task.place = Some(place).filter(|_| task.legs.len() < 2);
    task.legs.extend(legs.into_iter().take(task.legs.remaining_capacity()));
}

/// With no `pick`, runners are the fastest, holders the shooters, and any others the fighters.
fn fitness(game: &Game, judge: &Judge, group: &Group, model: ModelId) -> f32 {
    let (warrior, combat_value) = (game.warrior(model), judge.combat_value(game, model));
    let usual = match group.steps.last().map(|step| step.action) {
        Some(Action::Run) => Pick::Fastest,
        Some(Action::Hold) => Pick::Shooters,
        _ => Pick::Fighters,
    };
    let armour = one_if(warrior.is(watchsim_warriors::Trait::BodyArmour));
    let merit = match group.pick.unwrap_or(usual) {
        Pick::Fastest => pace(game, model),
        Pick::Toughest => f32::from(warrior.profile.t * warrior.profile.w) + 0.5 * armour,
        Pick::Shooters => combat_value.fire,
        Pick::Fighters => combat_value.punch,
        Pick::Cheapest => -(warrior.cost as f32),
    };
    // Of equals, the one whom the rest of the side can best spare.
    100.0 * merit - 0.1 * judge.worth(game, model)
}
