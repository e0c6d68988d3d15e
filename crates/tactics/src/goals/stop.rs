//! Stopping the enemy's runners, by time to intercept. The guards are shared out across the table in proportion to the
//! runners, and each marks one. He is free to fight for as long as he could still get there in time. Guards who are
//! unaware move too slowly to follow the runners, so they watch every way until those have committed to one.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{deployment, movement};
use watchsim_mordheim::{Game, Reason};
use watchsim_tabletop::vectors::{Floats, Simd, SimdBase, ones};
use watchsim_tabletop::{Base, Level, MAX_MODELS, ModelId, ModelSet, PlaceVectors, Vec2};

use super::lanes::{Lane, Trip, Ways};
use super::reach::HASTE;
use super::{Planner, Race, guarding};
use crate::curves::{lead, one_if, ramp};
use crate::enemies::LADDER;
use crate::situation::{LITTLE_FIRE, Situation};
use crate::strategy::Posts;
use crate::task::Task;
use crate::view::Judge;

/// How far before the edge its guards wait, if told to: a charge from there reaches anyone who is about to leave.
const LAST_DITCH: f32 = 7.0;
/// From a bank to the centre of a base at the water's edge.
const BRINK: f32 = 0.6;
/// A runner who has this many turns to go is no danger yet.
const FAR_OFF: f32 = 4.5;

/// What one guard must be able to do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interception {
    /// The runner's last halt, if he swerves one way or the other.
    halts: [Vec2; 2],
    /// How far from each the guard may be.
    ranges: [f32; 2],
    /// The cost of each inch further.
    weight: f32,
}

impl Interception {
    /// By the inches that a guard at each place would be too late.
    #[inline(always)]
    pub(crate) fn costs<S: Simd>(&self, places: &PlaceVectors<S>) -> Floats<S> {
        let (one, other) = (places.distances(self.halts[0]), places.distances(self.halts[1]));
        let late = (one - self.ranges[0]).max(other - self.ranges[1]) + ones(places.aloft) * (places.z + LADDER);
        self.weight * late.max(0.0)
    }
}

struct Runner {
    model: ModelId,
    trip: Trip,
    turns: f32,
    halts: [Vec2; 2],
    /// The turns that he would take by each.
    times: [f32; 2],
    /// His share of the guards, against the other runners'.
    claim: f32,
}

impl Runner {
    fn of(ways: &Ways, judge: &Judge, model: ModelId, pace: f32, is_held: bool) -> Option<Self> {
        let (game, from) = (ways.game, ways.game.position(model));
        let trip = ways.trip(Lane::Nearest, model, from)?;
        let delay = one_if(!game.steady().contains(model)) + 2.0 * one_if(is_held);
        let start = trip.landing.map_or(from.at, |it| it.0);
        let aside = ways.place.edge().map_or(Vec2::ZERO, |edge| edge.outward().perp());
        let exits = [-1.0, 1.0]
            .map(|hand| ways.exit(model, trip.exit + aside * hand * judge.weights.swerve * start.distance(trip.exit)));
        let times = exits.map(|exit| (trip.cost + start.distance(exit) - start.distance(trip.exit)) / pace + delay);
        let (halts, turns) = (exits.map(|exit| exit.move_towards(start, pace / 2.0)), trip.cost / pace + delay);
        Some(Self { model, trip, turns, halts, times, claim: 1.0 })
    }

    fn mark(&self, game: &Game, judge: &Judge, guard: ModelId, pace: f32, weight: f32) -> Interception {
        let spare = movement::full_speed(game, guard).0 - judge.weights.late_margin;
        let ranges = self.times.map(|turns| pace * (turns - 1.5) + spare);
        Interception { halts: self.halts, ranges, weight }
    }
}

/// The line that guards hold against one of the enemy's goals.
pub(crate) struct Line<'a, 'g> {
    ways: Ways<'a, 'g>,
    judge: &'a Judge<'a>,
    posts: Posts,
    /// The way that it runs across the table.
    along: Vec2,
    runners: ArrayVec<Runner, MAX_MODELS>,
    /// Where along it each will come, in order, and his place among the runners.
    order: ArrayVec<(f32, usize), MAX_MODELS>,
    /// The sum of their claims.
    claims: f32,
    /// Where along it they will come, on average.
    middle: f32,
    /// The turns in which enough of them could be there.
    soonest: f32,
    /// From 0 to 1: how much the runners' side outshoots the guards.
    outshot: f32,
    has_swimmers: bool,
}

impl<'a, 'g> Line<'a, 'g> {
    pub(crate) fn against(
        game: &'a Game<'g>,
        judge: &'a Judge<'a>,
        now: &Situation,
        posts: Posts,
        race: &Race,
    ) -> Self {
        let (ways, home) = (Ways::to(game, race.place), deployment::zone(game, !judge.side).bounds().centre());
        let goal = race.place.nearest(game.layout(), home, Base::Small).at;
        let along = race.place.edge().map_or((goal - home).normalize_or(Vec2::Y), |edge| edge.outward()).perp();
        let able = race.models & (game.on_table() - game.fleeing());
        let held = movement::held(game);
        let runner = |model| Runner::of(&ways, judge, model, now.pace(model), held.contains(model));
        let mut runners: ArrayVec<_, _> = able.iter().filter_map(runner).collect();
        // The race is not lost before the last who is needed gets there.
        let mut turns: ArrayVec<f32, MAX_MODELS> = runners.iter().map(|it| it.turns).collect();
        turns.sort_unstable_by_key(|it| it.to_bits());
        let soonest = turns.get(race.needed.saturating_sub(1)).or(turns.last()).copied().unwrap_or(0.0);
        for runner in &mut runners {
            runner.claim = 1.0 / (1.0 + judge.weights.straggler * (runner.turns - soonest).max(0.0));
        }
        let place = |runner: &Runner| runner.trip.landing.map_or(runner.trip.exit, |it| it.0).dot(along);
        let mut order: ArrayVec<_, _> = runners.iter().map(place).zip(0..).collect();
        order.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let claims = runners.iter().map(|it| it.claim).sum::<f32>();
        let middle = runners.iter().map(|it| it.claim * place(it)).sum::<f32>() / claims.max(1e-3);
        let outshot = lead(now.forces[!judge.side].fire, now.forces[judge.side].fire, LITTLE_FIRE).max(0.0);
        let has_swimmers = game.pairing().roster(!judge.side).iter().any(|it| game.gait(it).swims);
        Self { ways, judge, posts, along, runners, order, claims, middle, soonest, outshot, has_swimmers }
    }

    /// The runner of the guard who is `share` of the way along the line.
    fn runner_at(&self, share: f32) -> Option<&Runner> {
        let mut left = share * self.claims;
        let is_reached = |it: &&(f32, usize)| {
            left -= self.runners[it.1].claim;
            left <= 0.0
        };
        self.order.iter().find(is_reached).or(self.order.last()).map(|it| &self.runners[it.1])
    }

    /// Where that guard would like to be.
    pub(crate) fn post(&self, share: f32, is_unaware: bool) -> Vec2 {
        let (game, weights, layout) = (self.ways.game, self.judge.weights, self.ways.game.layout());
        let (runner, table, file) = (self.runner_at(share), layout.table(), 2.0 * share - 1.0);
        let from = runner.map_or_else(
            || deployment::zone(game, !self.judge.side).bounds().centre(),
            |it| game.position(it.model).at,
        );
        let barrier = self.ways.barrier.filter(|barrier| barrier.to_go(from) > 0.0);
        let exit = runner.map_or_else(|| self.ways.place.nearest(layout, from, Base::Small).at, |it| it.trip.exit);
        let inland = match (self.posts, is_unaware) {
            (Posts::Bank, _) => BRINK,
            (_, true) => {
                let middle = weights.watch_inland + weights.watch_outshot * self.outshot;
                middle + (weights.watch_inland_flank - middle) * file.abs()
            }
            (_, false) => weights.post_bank + weights.post_outshot * self.outshot,
        };
        let meeting = match (self.posts, barrier) {
            (Posts::Edge, _) => exit.move_towards(from, LAST_DITCH),
            (Posts::Bridge, Some(barrier)) if runner.is_none_or(|it| !game.swimming().contains(it.model)) => {
                return barrier.ashore(game.layout().bridge_near(from.x).unwrap_or(from.x) + 2.5 * file, 1.5);
            }
            (_, Some(barrier)) => barrier.ashore(exit.x, inland),
            (_, None) => exit.lerp(from, weights.post_depth.min(1.0)),
        };
        let to_middle = if is_unaware || runner.is_none() { 0.0 } else { self.middle - meeting.dot(self.along) };
        let meeting = meeting + self.along * weights.post_mass.min(1.0) * to_middle;
        let has_one_way = barrier.is_some() && !self.has_swimmers;
        let trust = match runner {
            _ if self.ways.place.edge().is_none() => 1.0,
            Some(runner) => self.trust(runner, meeting, file, is_unaware),
            None => 0.0,
        };
        let (flanks, width) = if is_unaware {
            // An enemy who has not yet come is likelier to be waiting for a flank to open.
            (weights.watch_flanks + weights.watch_waiting * f32::from(game.turn().0.min(8)), weights.watch_width)
        } else {
            (weights.post_flanks, weights.post_width)
        };
        let narrowness = 1.0 - self.judge.tactics.spread;
        let outward =
            (file * (1.0 + flanks * (1.0 - file.abs())) * (1.0 - narrowness * narrowness * narrowness) * width)
                .clamp(-1.0, 1.0);
        let in_line = match game.layout().bridge_near(from.x).filter(|_| has_one_way) {
            Some(x) => Vec2::new(x, 0.0).dot(self.along) + 2.5 * file,
            None => table.centre().dot(self.along) + outward * table.size().dot(self.along.abs()) / 2.0,
        };
        meeting + self.along * (1.0 - trust) * (in_line - meeting.dot(self.along))
    }

    /// From 0 to 1: how far a guard leaves his own file for the place where his runner is heading.
    fn trust(&self, runner: &Runner, meeting: Vec2, file: f32, is_unaware: bool) -> f32 {
        let (game, weights, from) = (self.ways.game, self.judge.weights, self.ways.game.position(runner.model).at);
        let barrier = self.ways.barrier.filter(|barrier| barrier.to_go(from) > 0.0);
        // The further a runner has to come, the less it says where he will cross.
        let free_run = barrier.map_or(from.distance(meeting), |it| (it.to_go(from) - it.width()).max(0.0));
        let by = |doubt: f32| 1.0 / (1.0 + doubt * free_run);
        match (barrier, is_unaware) {
            (None, false) => by(weights.post_doubt_open),
            (Some(_), false) => by(weights.post_doubt),
            (None, true) => by(weights.watch_doubt),
            // A runner can go along the bank far faster than such a guard can follow. So only a bridge, which gives no
            // warning, is met beforehand, and never by the outermost guards.
            (Some(barrier), true) => {
                let aside = game.layout().bridge_near(from.x).map_or(f32::MAX, |x| (x - from.x).abs());
                let at_a_bridge =
                    ramp((weights.watch_bridge - aside) / 6.0) * ramp((weights.watch_pickets - file.abs()) / 0.4);
                let is_committed = ramp(barrier.width() - barrier.to_go(from) - weights.watch_wading);
                (at_a_bridge * by(weights.watch_doubt) * weights.watch_trust.min(1.0))
                    .max(is_committed)
                    .max(weights.watch_lean.min(1.0))
            }
        }
    }

    /// Where an unaware guard should go to spot the enemy who is coming over the barrier near him, if one is.
    fn noise(&self, planner: &Planner, guard: ModelId) -> Option<(Vec2, Reason)> {
        let (game, bearing) = (planner.game, planner.now.bearing(guard));
        let prowler = bearing.enemy.filter(|_| bearing.gap < self.judge.weights.watch_range)?;
        let at = game.position(prowler).at;
        match self.ways.barrier.filter(|barrier| barrier.to_go(at) > 0.0) {
            Some(barrier) if barrier.to_go(at) > barrier.width() - self.judge.weights.watch_splash => None,
            Some(barrier) => Some((barrier.ashore(at.x, BRINK), "to look into a splash")),
            None => Some((at, "to look into a noise")),
        }
    }
}

pub(super) fn guard(planner: &mut Planner, race: &Race) {
    let (game, judge) = (planner.game, planner.judge);
    let (weights, line, stake) =
        (judge.weights, Line::against(game, judge, planner.now, planner.strategy.posts, race), race.share_to_stop());
    for runner in &line.runners {
        let nearness = (1.0 - runner.turns.max(line.soonest - 1.0) / FAR_OFF).max(0.0);
        let danger = stake * nearness * judge.tactics.haste / HASTE;
        let stakes = &mut planner.now.stakes[runner.model];
        stakes.worth += 0.5 * weights.runner * danger;
        if (game.steady() - game.engaged()).contains(runner.model) {
            stakes.held += 0.5 * weights.runner_held * danger;
            planner.now.prized |= ModelSet::from(runner.model).filter(|_| danger > 0.0);
        }
    }
    post_on(planner, &line, stake);
}

/// Posts guards along a barrier, over which lies nothing that wins the enemy the game.
pub(super) fn post_guards(planner: &mut Planner, way: &Race) {
    if planner.free.any() {
        post_on(planner, &Line::against(planner.game, planner.judge, planner.now, planner.strategy.posts, way), 0.0);
    }
}

fn post_on(planner: &mut Planner, line: &Line, stake: f32) {
    let (game, judge, weights, is_unaware) =
        (planner.game, planner.judge, planner.judge.weights, planner.now.is_unaware);
    let mut guards: ArrayVec<ModelId, MAX_MODELS> = planner.free.iter().collect();
    let place = |guard: &ModelId| game.position(*guard).at.dot(line.along);
    guards.sort_unstable_by(|one, other| place(one).total_cmp(&place(other)));
    let must_cross = guarding(game, planner.goals, judge.side) == 0.0;
    for (number, &guard) in guards.iter().enumerate() {
        let share = (number as f32 + 0.5) / guards.len() as f32;
        let Some(runner) = line.runner_at(share) else { return };
        let footing = |at: Vec2| game.dry_footing(guard, at);
        let is_over = runner.trip.landing.is_none();
        // A barrier is worth holding however many must get over it.
        let holds_barrier = line.ways.barrier.is_some() && (is_unaware || !(is_over || must_cross));
        let stake = if holds_barrier { 1.0 } else { stake };
        if is_unaware {
            let (at, reason) = line.noise(planner, guard).unwrap_or_else(|| (line.post(share, true), "to his post"));
            let is_aloft = one_if(game.position(guard).level != Level::Ground) * judge.marksmanship(game, guard);
            let task =
                Task::to(footing(at), weights.watch * stake * (1.0 - is_aloft * weights.watch_aloft.min(1.0)), reason);
            planner.give(guard, Task { independence: 1.0, ..task });
            continue;
        }
        let urgency = 1.0 + weights.post_urgent * ramp((FAR_OFF - line.soonest) / FAR_OFF);
        let pull = weights.post
            * stake
            * stake
            * urgency
            * (1.0 - weights.post_shooter.min(1.0) * judge.marksmanship(game, guard));
        // A guard who would gain more by going for the enemy does so, for as long as he can still get back.
        let fights =
            weights.approach * planner.now.eagerness * (1.0 + planner.now.impatience) > pull && (is_over || must_cross);
        let reason = if is_over { "to head off a runner" } else { "to meet them at the bank" };
        let task = match fights {
            true => Task::default(),
            false => Task {
                leeway: weights.post_leeway,
                independence: 1.0,
                ..Task::to(footing(line.post(share, false)), pull, reason)
            },
        };
        let mark = runner.mark(game, judge, guard, planner.now.pace(guard), weights.late * stake * stake);
        planner.give(guard, Task { mark: Some(mark), ..task });
    }
}
