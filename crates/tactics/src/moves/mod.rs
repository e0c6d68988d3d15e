//! Where to move. Each candidate place is scored, and the model takes the best that he can really get to.

mod candidates;
mod course;
mod foes;
mod score;
mod walls;

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{exits, hiding, movement};
use watchsim_mordheim::{Action, Game, Move, Pace, Place, Reason, Way};
use watchsim_tabletop::{FOURS, FourPlaces, Inches, ModelId, Path, Places, Position, Vec2, Vec4};

use self::candidates::{Candidate, Candidates, Route, SHUFFLE};
pub(crate) use self::course::Course;
use self::score::Score;
pub(crate) use self::score::{Arrival, MOST_PLACES, Scorer};
use crate::curves::{one_if, ones, ramp};
use crate::situation::{FAR, extra_distance};
use crate::task::{Conduct, Leg, Task};
use crate::view::View;

/// How many candidates he may try to get to.
const MOST_TRIED: usize = 6;
/// A move that ends further than this from its candidate is scored again: where inches matter, and where they do not. So
/// is a short one that ends well short of it.
const ASTRAY: [f32; 2] = [0.15, 1.3];
/// Those who do not charge keep this far from an enemy, or they would take up the places that chargers need.
const ELBOW_ROOM: f32 = 1.2;
/// How near those come to a prize who have no task there.
const ESCORT: f32 = 5.0;
/// From centre to centre, two small bases in contact.
const CONTACT: f32 = 1.0;

/// A move, and what the player remembers of it.
pub(crate) struct Decision {
    pub order: Move,
    pub end: Position,
    /// What he would lose by coming out of hiding.
    pub concealment: f32,
    pub counts_on_a_shot: bool,
    /// Whether he could get no further without giving the side away.
    pub is_halted: bool,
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
    let (here, late) =
        (game.position(model), |position| task.mark.map_or(0.0, |mark| mark.costs(&FourPlaces::all_at(position)).x));
    let strayed = weights.charge_detour * (late(target) - late(here)).max(0.0);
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
    let gained = |path: &Path| course.gained_at(path[path.len() - 1]);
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
    };
    let is_up = game.standing().contains(model);
    if is_up && game.engaged().contains(model) && task.place.is_none() && task.conduct != Conduct::Run {
        return order(Action::Stay, "to finish a fallen enemy", here);
    }
    let task = &mut if task.legs.is_empty() && is_up { approach(view, model, task) } else { task.clone() };
    if let Some(top) = granted.is_none().then(|| walls::climb_or_walk(view, model, task)).flatten() {
        path.extend([here, top]);
        return order(Action::Go(Pace::Walk, Way::Climb), "up the wall", top);
    }
    let is_there = |leg: &Leg| leg.to.level == here.level && leg.to.at.distance(here.at) <= task.leeway.max(SHUFFLE);
    if view.now.is_at_ease(model) && task.legs.iter().all(is_there) && task.independence == 1.0 {
        return order(Action::Stay, if view.now.is_unaware { "keeping watch" } else { "keeping quiet" }, here);
    }
    let course = Course::plot(game, model, &task.legs);
    if matches!(task.place, Some(Place::Off(_)))
        && granted.is_none()
        && let Some(pace) = leave(game, model, &course, path)
    {
        return order(Action::Leave(pace), task.reason, here);
    }
    let mut candidates = Candidates::new(view, model, granted);
    let mut scorer = Scorer::new(view, model, here, candidates.longest());
    scorer.look_round(task.independence);
    Search { view, model, task, course: &course, scorer: &scorer, is_granted: granted.is_some() }
        .best(&mut candidates, path)
}

struct Search<'a, 'g> {
    view: View<'a, 'g>,
    model: ModelId,
    task: &'a Task,
    course: &'a Course<'a>,
    scorer: &'a Scorer<'a, 'g>,
    is_granted: bool,
}

impl Search<'_, '_> {
    /// The score of each place, with what being there is worth to the task.
    fn scores(&self, positions: &[Position], arrivals: &[Arrival]) -> [Score; FOURS] {
        let (game, task, base) = (self.view.game, self.task, self.view.game.base(self.model));
        let places = Places::new(positions, base);
        let mut scores = self.scorer.score(&places, positions, arrivals);
        for ((four, score), positions) in places.fours.iter().zip(&mut scores).zip(positions.chunks(4)) {
            let left = self.course.left_from(four);
            let (beyond, within) = ((left - task.leeway).max(Vec4::ZERO), left.min(Vec4::splat(task.leeway)));
            let mut progress = -task.pull * beyond - 0.03 * task.pull.min(1.0) * within;
            if let Some(place) = task.place.filter(|place| !matches!(place, Place::Off(_))) {
                for (lane, _) in positions.iter().enumerate().filter(|(_, at)| place.holds(game.layout(), **at, base)) {
                    progress[lane] = task.prize;
                }
            }
            score.value += progress - task.mark.map_or(Vec4::ZERO, |mark| mark.costs(four));
            for hazard in self.view.now.hazards.iter().filter(|it| it.models.contains(self.model)) {
                for (lane, _) in positions.iter().enumerate().filter(|(_, it)| hazard.catches(it.at, base)) {
                    score.value[lane] -= hazard.harm * self.view.worth(self.model);
                }
            }
            if task.conduct == Conduct::Hide {
                score.value += 3.0 * (score.concealment - score.danger)
                    + 0.1 * ones(score.concealment.cmpgt(Vec4::ZERO))
                    - score.shot;
            }
        }
        scores
    }

    /// What it costs, or gains, that the move would raise the alarm.
    fn alarm(&self, path: &[Position]) -> f32 {
        let (now, weights) = (self.view.now, self.view.judge.weights);
        let cost = match (now.stealth, self.task.conduct) {
            (None, _) if now.is_unaware => -weights.spotting,
            (None, _) | (_, Conduct::Run) => 0.0,
            (_, Conduct::Hide | Conduct::Hold(_)) => 100.0,
            (Some(stealth), _) => stealth,
        };
        if cost != 0.0 && hiding::gives_away(self.view.game, self.model, path) { cost } else { 0.0 }
    }

    /// Fills `path` with the move to the candidate, or as near as he gets, if he may take it.
    fn walk(&self, candidate: &Candidate, path: &mut Path) -> bool {
        let (mover, start) = (self.course.mover, self.course.route[0]);
        let budget = Inches(candidate.budget);
        let is_found = match candidate.route {
            Route::Course => mover.head_along(&self.course.route, budget, path),
            Route::Straight => mover.head_along(&[start, candidate.place], budget, path),
            Route::Shortest => mover.head_for(candidate.place, budget, path),
        };
        is_found
            && movement::is_allowed(self.view.game, self.model, Some(candidate.pace).filter(|_| !self.is_granted), path)
    }

    fn best(&self, candidates: &mut Candidates, path: &mut Path) -> Decision {
        let (game, here) = (self.view.game, self.course.route[0]);
        candidates.avoid_hazards(self.course);
        candidates.fill(self.course, self.task, self.scorer);
        let (mut positions, mut arrivals) = (ArrayVec::<_, MOST_PLACES>::new(), ArrayVec::<_, MOST_PLACES>::new());
        positions.push(here);
        arrivals.push(if game.moved().contains(self.model) { Arrival::Walks } else { Arrival::Stays });
        for candidate in &candidates.list {
            positions.push(candidate.place);
            arrivals.push(candidate.arrival());
        }
        let scores = self.scores(&positions, &arrivals);
        let at_rest = scores[0].lane(0);
        let (mut most, mut score, mut pace) =
            (at_rest.value + self.task.stillness + self.view.judge.weights.inertia, at_rest, None);
        let (mut trial, mut is_halted) = (Path::new(), false);
        let mut hopes_left: [Vec4; FOURS] = std::array::from_fn(|four| {
            let numbers = Vec4::new(0.0, 1.0, 2.0, 3.0) + 4.0 * four as f32;
            let is_a_move = numbers.cmpgt(Vec4::ZERO) & numbers.cmplt(Vec4::splat(positions.len() as f32));
            Vec4::select(is_a_move, scores[four].value, Vec4::MIN)
        });
        for _ in 0..MOST_TRIED {
            let hopes = hopes_left.iter().copied().reduce(Vec4::max).map_or(f32::MIN, Vec4::max_element);
            if hopes <= most {
                break;
            }
            let having = hopes_left.iter().rev().fold(0, |all, it| all << 4 | it.cmpeq(Vec4::splat(hopes)).bitmask());
            let number = having.trailing_zeros() as usize;
            let candidate = &candidates.list[number - 1];
            let mut its_score = scores[number / 4].lane(number % 4);
            hopes_left[number / 4][number % 4] = f32::MIN;
            if !self.walk(candidate, &mut trial)
                || trial[trial.len() - 1].at.distance(here.at) < SHUFFLE && trial[trial.len() - 1].z == here.z
            {
                continue;
            }
            let is_exact = self.scorer.is_near()
                || self.task.conduct != Conduct::Free
                || its_score.concealment > 0.0
                || its_score.danger < 0.8 * at_rest.danger;
            let (alarm, end) = (self.alarm(&trial), trial[trial.len() - 1]);
            let leeway = ASTRAY[usize::from(!is_exact)].min(0.4 * end.at.distance(here.at));
            is_halted |= alarm > 0.0;
            if its_score.value - alarm > most
                && (end.at.distance(candidate.place.at) > leeway || end.level != candidate.place.level)
            {
                its_score = self.scores(&[end], &[candidate.arrival()])[0].lane(0);
            }
            // Part of a line that grazes a corner can, by rounding, cut it.
            if its_score.value - alarm > most && self.course.mover.measure(&trial).is_ok() {
                (most, score, pace) = (its_score.value - alarm, its_score, Some(candidate.pace));
                path.clone_from(&trial);
            }
        }
        let end = if pace.is_some() { path[path.len() - 1] } else { here };
        let gained = if pace.is_some() { self.course.gained_at(end) } else { 0.0 };
        let gather = self.view.judge.tactics.gather.0;
        let order = Move {
            action: pace.map_or(Action::Stay, |pace| Action::Go(pace, Way::OnFoot)),
            hide: score.concealment > 0.0 || self.task.conduct == Conduct::Hide,
            reason: self.reason(pace.is_some(), gained, score, at_rest),
        };
        let is_ready = is_halted && gained < 2.0 * gather || gained < 0.25 * gather;
        Decision { order, end, concealment: score.concealment, counts_on_a_shot: score.shot > 0.0, is_halted: is_ready }
    }

    fn reason(&self, moves: bool, gained: f32, score: Score<f32>, at_rest: Score<f32>) -> Reason {
        match () {
            () if moves && gained > 1.0 => self.task.reason,
            () if !moves && self.task.stillness > 0.0 => "at his work",
            () if score.shot > score.concealment => {
                if moves {
                    "for a better shot"
                } else {
                    "to shoot"
                }
            }
            () if moves && score.danger - score.concealment < at_rest.danger - at_rest.concealment => {
                if score.concealment > 0.0 { "into hiding" } else { "out of harm's way" }
            }
            () if moves => "to a better place",
            () if self.task.conduct != Conduct::Free => "as planned",
            () if self.view.now.stealth.is_some() => "keeping quiet",
            () if self.view.now.is_unaware => "keeping watch",
            () => "biding his time",
        }
    }
}
