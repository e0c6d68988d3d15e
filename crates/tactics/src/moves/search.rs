//! Scores the candidates for a move, and tries the best until the model can really get to one.

use watchsim_mordheim::rules::{hiding, movement};
use watchsim_mordheim::{Action, Move, Pace, Place, Reason, Way};
use watchsim_tabletop::vectors::{Floats, Mask, Select, SimdBase, SimdMask, WIDTH, least, load, ones, set_bits};
use watchsim_tabletop::{Inches, ModelId, Path, Places, Position, vectorised};

use super::candidates::{Candidate, Candidates, Route, SHUFFLE};
use super::score::{Arrivals, Score, Scorer};
use super::{Course, Decision};
use crate::task::{Conduct, Task};
use crate::view::View;

/// How many candidates he may try to get to.
const MOST_TRIED: usize = 6;
/// A move that ends further than this from its candidate is scored again: where inches matter, and where they do not.
/// So is a short one that ends well short of it.
const ASTRAY: [f32; 2] = [0.15, 1.3];

/// `granted` is the distance of a move that a special rule gives in place of his own.
#[inline]
pub(super) fn best_move(
    view: View,
    model: ModelId,
    task: &Task,
    course: &Course,
    granted: Option<Inches>,
    path: &mut Path,
) -> Decision {
    let mut candidates = Candidates::new(view, model, granted);
    let mut scorer = Scorer::new(view, model, course.route[0], candidates.longest());
    scorer.look_round(task.independence);
    candidates.avoid_hazards(course);
    candidates.fill(course, task, &scorer);
    Search { view, model, task, course, scorer: &scorer, is_granted: granted.is_some() }.best(&candidates, path)
}

/// What each of the places, which are within `spread` of the first, is worth to a model who is set up there.
pub(crate) fn values_for_set_up(view: View, model: ModelId, places: &Places, spread: f32) -> [f32; WIDTH] {
    let (mut scorer, mut scores) = (Scorer::new(view, model, places.get(0), spread), Scores::default());
    scorer.look_round(1.0);
    scores.fill(&scorer, places, Arrivals { moved: !0, ran: !0 }, None);
    scores.each.value
}

/// What a place is worth to a task.
#[derive(Clone, Copy)]
struct Progress<'a> {
    task: &'a Task,
    course: &'a Course<'a>,
    /// A bit for each place that is inside `task.place`.
    arrived: u64,
}

#[derive(Default)]
#[repr(C, align(64))]
struct Scores {
    each: Score<[f32; WIDTH]>,
    /// How much of the course is left from each place.
    left: [f32; WIDTH],
}

impl Scores {
    fn fill(&mut self, scorer: &Scorer, list: &Places, arrivals: Arrivals, progress: Option<Progress>) {
        vectorised!(simd => {
            let places = list.vectors(simd);
            let Score { mut value, concealment, shot, danger } = scorer.score(list, &places, arrivals);
            if let Some(Progress { task, course, arrived }) = progress {
                let left = course.left_from(&places);
                let (beyond, within) = ((left - task.leeway).max(0.0), left.min(task.leeway));
                let pulled = -task.pull * beyond - 0.03 * task.pull.min(1.0) * within;
                value += Mask::from_bitmask(simd, arrived).select(places.all(task.prize), pulled);
                if let Some(mark) = &task.mark {
                    value -= mark.costs(&places);
                }
                if task.conduct == Conduct::Hide {
                    value += 3.0 * (concealment - danger) + 0.1 * ones(concealment.simd_gt(0.0)) - shot;
                }
                self.left = left.into();
            }
            self.each = Score {
                value: value.into(),
                concealment: concealment.into(),
                shot: shot.into(),
                danger: danger.into(),
            };
        });
    }

    /// The place among those that have a bit in `among` whose value is the highest, if that is above `bar`.
    fn best(&self, among: u64, bar: f32) -> Option<usize> {
        let (cost, number) = vectorised!(simd => {
            least(Mask::from_bitmask(simd, among).select(-load(simd, &self.each.value), Floats::splat(simd, f32::MAX)))
        });
        (-cost > bar).then_some(number)
    }

    /// Its score, and how much of the course is left from there.
    #[inline]
    fn of(&self, number: usize) -> (Score<f32>, f32) {
        let Score { value, concealment, shot, danger } = &self.each;
        let score = Score {
            value: value[number],
            concealment: concealment[number],
            shot: shot[number],
            danger: danger[number],
        };
        (score, self.left[number])
    }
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
    fn score(&self, places: &Places, arrivals: Arrivals, scores: &mut Scores) {
        let (game, base) = (self.view.game, self.view.game.base(self.model));
        let arrived = match self.task.place {
            None | Some(Place::Off(_)) => 0,
            Some(place) => places.which(!0, |at| place.holds(game.layout(), at, base)),
        };
        scores.fill(self.scorer, places, arrivals, Some(Progress { task: self.task, course: self.course, arrived }));
        for hazard in self.view.now.hazards.iter().filter(|it| it.models.contains(self.model)) {
            for number in set_bits(places.which(!0, |it| hazard.catches(it.at, base))) {
                scores.each.value[number] -= hazard.harm * self.view.worth(self.model);
            }
        }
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

    /// Fills `path` with the move to the candidate, or as near as he gets, if it is worth making.
    fn walk(&self, candidate: &Candidate, path: &mut Path) -> bool {
        let (mover, start) = (&self.course.mover, self.course.route[0]);
        let budget = Inches(candidate.budget);
        let is_found = match candidate.route {
            Route::Course => mover.head_along(&self.course.route, budget, path),
            Route::Straight => mover.head_along(&[start, candidate.place], budget, path),
            Route::Shortest => mover.head_for(candidate.place, budget, path),
        };
        is_found && path.last().is_some_and(|end| end.at.distance(start.at) >= SHUFFLE || end.z != start.z)
    }

    fn may_take(&self, pace: Pace, path: &[Position]) -> bool {
        // Part of a line that grazes a corner can, by rounding, cut it.
        let (mover, last_step) = (&self.course.mover, &path[path.len() - 2..]);
        mover.layout.step_cost(last_step[0], last_step[1], mover.gait).is_some()
            && movement::is_allowed(self.view.game, self.model, Some(pace).filter(|_| !self.is_granted), path)
    }

    fn best(&self, candidates: &Candidates, path: &mut Path) -> Decision {
        let (game, here, mut scores) = (self.view.game, self.course.route[0], Scores::default());
        self.score(&candidates.places, candidates.arrivals(), &mut scores);
        let (at_rest, _) = scores.of(0);
        let (mut most, mut score, mut pace, mut gained) =
            (at_rest.value + self.task.stillness + self.view.judge.weights.inertia, at_rest, None, 0.0);
        let (mut trial, mut is_halted) = (Path::new(), false);
        let moves = (1 << candidates.places.count()) - 2;
        let mut untried = moves;
        for _ in 0..MOST_TRIED {
            let Some(number) = scores.best(untried, most) else { break };
            untried -= 1 << number;
            let (candidate, (mut its_score, mut left)) = (candidates.get(number), scores.of(number));
            if !self.walk(&candidate, &mut trial) || !self.may_take(candidate.pace, &trial) {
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
                let (arrivals, mut again) =
                    (Arrivals { moved: 1, ran: u64::from(candidate.pace == Pace::Run) }, Scores::default());
                self.score(&Places::new(end, game.base(self.model)), arrivals, &mut again);
                (its_score, left) = again.of(0);
            }
            if its_score.value - alarm > most {
                (most, score, pace) = (its_score.value - alarm, its_score, Some(candidate.pace));
                gained = self.course.length() - left;
                path.clear();
                trial.iter().for_each(|&corner| path.push(corner));
            }
        }
        let end = if pace.is_some() { path[path.len() - 1] } else { here };
        let gather = self.view.judge.tactics.gather.0;
        let order = Move {
            action: pace.map_or(Action::Stay, |pace| Action::Go(pace, Way::OnFoot)),
            hide: score.concealment > 0.0 || self.task.conduct == Conduct::Hide,
            reason: self.reason(pace.is_some(), gained, score, at_rest),
        };
        Decision {
            order,
            end,
            concealment: score.concealment,
            counts_on_a_shot: score.shot > 0.0,
            is_halted: is_halted && gained < 2.0 * gather || gained < 0.25 * gather,
            is_content: untried == moves,
        }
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
