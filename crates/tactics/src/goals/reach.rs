//! Running for a place: whether to, by which lane, and who goes.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{deployment, movement};
use watchsim_mordheim::{Game, GoalKind, Turn, Worth};
use watchsim_tabletop::{MAX_MODELS, ModelId, ModelSet, Position, Roll, Stream, Vec2};

use super::guards::Guards;
use super::lanes::{LANES, Lane, Ways};
use super::{Planner, Race, are_lured};
use crate::curves::{inverse_sigmoid, one_if, ramp, sigmoid};
use crate::situation::{fielded, pace};
use crate::strategy::Crossing;
use crate::task::Task;

/// The knobs' defaults, at which the weights were fitted.
pub(super) const HASTE: f32 = 0.5;
const DIRECTNESS: f32 = 5.0;

/// How far short of the goal those stop who cannot count, so as not to block it.
const OUT_OF_THE_WAY: f32 = 5.0;

/// The promise of a run that cannot fail.
const CERTAIN: f32 = 5.0;

/// How far outside every charge a hunted runner must be to set out whatever the odds.
const HEAD_START: f32 = 4.0;

/// How many times more each inch is worth to those who must run, so that they do not stop for a shot.
const URGENCY: f32 = 4.0;

/// How many screen a lone runner, and how far from him.
const SCREEN: usize = 3;
const SCREEN_GAP: f32 = 2.5;

/// A lane other than the chosen one is weighed again once in this many turns.
const LOOKS_EVERY: usize = 4;

/// One game's own bias towards each choice, from -1 to 1, so that the enemy cannot count on any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RandomBiases {
    running: f32,
    lanes: [f32; LANES],
    pub(super) feint: f32,
    /// Which flank it is made on.
    pub(crate) hand: f32,
    pub(crate) decoy: f32,
    pub(super) lure: f32,
    pub(super) scouts: f32,
}

impl RandomBiases {
    pub(crate) fn draw(dice: &mut Stream) -> Self {
        let mut lot = || dice.between(-1.0, 1.0);
        Self {
            running: lot(),
            lanes: std::array::from_fn(|_| lot()),
            feint: lot(),
            hand: lot(),
            lure: lot(),
            scouts: lot(),
            decoy: lot(),
        }
    }

    fn first_look(&self) -> usize {
        (self.running.abs() * 1000.0) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub race: Race,
    pub lane: Lane,
    pub number: usize,
    /// Those who run.
    pub party: ModelSet,
    /// Above 0 it is likelier to win than a fight is.
    pub promise: f32,
    /// Whether the party sets out.
    pub goes: bool,
    /// Where it is likeliest to be met.
    pub passage: Vec2,
    pub exit: Vec2,
    /// When it was weighed.
    pub turn: Turn,
}

/// Where `model` is or, before it is set up, the nearest that it could start to the lane.
fn start(game: &Game, ways: &Ways, lane: Lane, model: ModelId) -> Position {
    if game.on_table().contains(model) {
        return game.position(model);
    }
    let zone = deployment::zone(game, model.side());
    let aim = match lane {
        Lane::Shortest | Lane::Nearest => ways.exit(model, zone.bounds().centre()),
        Lane::Flanks => ways.flanks().unwrap_or_default()[model.slot() % 2],
        Lane::Bridge(x) => ways.exit(model, Vec2::new(x, 0.0)),
        Lane::Open(aim) => aim,
    };
    game.layout().ground(zone.nearest(aim, game.base(model)))
}

pub(super) fn choose(planner: &Planner, biases: &RandomBiases, last: Option<Choice>) -> Option<Choice> {
    let (game, weights, strategy) = (planner.game, planner.judge.weights, planner.strategy);
    let (mut best, mut guards): (Option<(f32, Choice)>, _) = (None, None);
    let is_new_turn = last.is_none_or(|last| last.turn != game.turn());
    for race in Race::all(planner.goals, planner.judge.side) {
        let ways = Ways::to(game, race.place);
        let has_barrier = ways.barrier.is_some_and(|barrier| {
            race.models
                .iter()
                .any(|model| !game.on_table().contains(model) || barrier.to_go(game.position(model).at) > 0.0)
        });
        for (number, &lane) in ways.lanes().iter().enumerate() {
            let is_wanted = match (strategy.crossing, lane) {
                (Crossing::Lane(wanted), _) => usize::from(wanted) == number,
                _ if !has_barrier => true,
                (Crossing::Any, _) | (Crossing::Bridge, Lane::Bridge(_)) => true,
                (Crossing::Water | Crossing::Feint, Lane::Open(aim)) => (aim - game.layout().table().centre()).x != 0.0,
                _ => false,
            };
            // Guards who can be lured away from one flank only come to the other.
            // An enemy who has yet to set up could punish a side that always parts.
            let is_exposed = game.on_table().of(!planner.judge.side).is_empty() && biases.feint < 0.0;
            let is_wanted = is_wanted
                && !(lane == Lane::Flanks
                    && (is_exposed || race.models.len() == 1 || are_lured(game, !planner.judge.side)));
            let is_kept = last.is_some_and(|last| last.number == number && last.race.place == race.place);
            // Weighing a lane is slow, so each turn a side that has chosen one looks at only a few others.
            let is_due =
                is_new_turn && (number + usize::from(game.turn().0) + biases.first_look()).is_multiple_of(LOOKS_EVERY);
            let is_forced = is_wanted && strategy.crossing != Crossing::Any;
            if !(last.is_none() || is_kept || is_forced || is_due && is_wanted) {
                continue;
            }
            let guards = guards.get_or_insert_with(|| Guards::of(game, planner.now));
            let Some(choice) = weigh(planner, &ways, guards, race, lane, number) else { continue };
            let merit =
                choice.promise + weights.race_variety * biases.lanes[number] + weights.race_keep * one_if(is_kept)
                    - 100.0 * one_if(!is_wanted);
            if best.is_none_or(|(most, _)| merit > most) {
                best = Some((merit, choice));
            }
        }
    }
    let (_, mut choice) = best?;
    let room = choice.party.iter().map(|model| planner.now.bearing(model).slack).fold(f32::MAX, f32::min);
    let room = if game.turn().0 == 0 { 1.0 } else { (room / 16.0).clamp(0.0, 1.0) };
    if must_run(planner, &choice.race) {
        choice.promise = choice.promise.max(1.0);
    }
    choice.promise += strategy.race;
    let wish = choice.promise
        + weights.race_opening * room * planner.now.eagerness
        + weights.race_variety * biases.running
        + weights.race_keep * one_if(last.is_some_and(|last| last.goes));
    choice.goes = wish > 0.0;
    Some(choice)
}

/// The party that has the best chance by one lane: the foremost, and as many more as add to it.
fn weigh(planner: &Planner, ways: &Ways, guards: &mut Guards, race: Race, lane: Lane, number: usize) -> Option<Choice> {
    let (game, judge, now) = (planner.game, planner.judge, &*planner.now);
    let (weights, own) = (judge.weights, fielded(game, judge.side));
    let able = race.models & if game.turn().0 == 0 { own } else { game.steady() - movement::held(game) };
    // The turns that each takes, never negative and so in the order of their bits, and his place among the trips.
    let (mut order, mut trips) = (ArrayVec::<(u32, usize), MAX_MODELS>::new(), ArrayVec::<_, MAX_MODELS>::new());
    for model in able {
        let from = start(game, ways, lane, model);
        let Some(trip) = ways.trip(lane, model, from) else { continue };
        order.push(((trip.cost / now.pace(model)).to_bits(), trips.len()));
        trips.push((model, from.at, trip));
    }
    order.sort_unstable_by_key(|it| it.0);

    guards.reset();
    let models = own.len() as f32;
    let is_unseen = are_lured(game, !judge.side);
    let fire = now.enemy_fire * now.vision.map_or(1.0, |vision| (vision / 30.0).min(1.0));
    let turns_left = f32::from(game.scenario().sequence.turn_limit + 1) - f32::from(game.turn().0.max(1));
    let to_come = 0.5 * game.in_reserve().of(!judge.side).len() as f32;
    let is_flank = matches!(lane, Lane::Open(aim) if ways.flanks().is_some_and(|it| it.contains(&aim)));
    let bias = weights.race + weights.race_flank * one_if(is_flank) - weights.race_fight * now.advantage
        + weights.race_bridge * one_if(matches!(lane, Lane::Bridge(_)))
        + one_if(lane == Lane::Flanks)
            * (weights.race_split
                + weights.race_split_spare * (able.len() as f32 / race.needed.max(1) as f32 - 4.0).min(4.0));
    let (mut best, mut party, mut total_turns): (Option<Choice>, _, _) = (None, ModelSet::EMPTY, 0.0);
    let (mut unnoticed, mut committed) = (one_if(is_unseen), 0.0);
    for (count, &(turns, place)) in (1..).zip(&order) {
        let (turns, (model, at, trip)) = (f32::from_bits(turns), trips[place]);
        let pace = now.pace(model);
        let mut seen_turns = turns;
        if is_unseen {
            // He is noticed as he comes to the guards' line, unless he finds a gap in it. So are all the party then.
            let passage = trip.landing.map_or(at, |it| it.0);
            let noticed = weights.race_noticed.min(1.0);
            unnoticed = unnoticed.min(guards.chance_to_miss([passage, trip.exit], weights.race_notice, noticed));
            seen_turns -= ways.barrier.map_or(0.0, |it| (it.to_go(at) - 0.5 * it.width()).max(0.0)) / pace;
        }
        let last_halt = trip.exit.move_towards(trip.landing.map_or(at, |it| it.0), pace / 2.0);
        // One who is there this turn cannot be stopped.
        let stoppers =
            guards.add_runner(last_halt, seen_turns, ramp(4.0 * (turns - 0.9))) + to_come * ramp(turns - 2.0);
        party |= model;
        committed += one_if(game.swimming().contains(model));
        total_turns += (seen_turns - 1.0).max(0.0);
        if count < race.needed {
            continue;
        }
        let (size, mean_turns) = (count as f32, total_turns / count as f32);
        let stopped = weights.race_guard * stoppers + weights.race_fire * fire * mean_turns;
        let spare = (size - stopped + 0.5 - race.needed as f32) / (stopped.min(size) + 0.01).sqrt();
        let odds = inverse_sigmoid((1.0 - (1.0 - unnoticed) * sigmoid(-weights.race_spare * spare)).min(0.99));
        let is_sure = ramp(4.0 * (1.0 - turns));
        let promise = bias + odds + weights.race_committed * committed / models
            - weights.race_slow * judge.tactics.directness / DIRECTNESS * turns
            + CERTAIN * (is_sure - ramp(4.0 * (turns - turns_left) - 0.5));
        if best.is_none_or(|best| promise >= best.promise) {
            let passage = trip.landing.map_or(at.midpoint(trip.exit), |it| it.0);
            best = Some(Choice {
                race,
                lane,
                number,
                party,
                promise,
                goes: false,
                passage,
                exit: trip.exit,
                turn: game.turn(),
            });
        }
    }
    best
}

/// Those who must carry a thing have nothing better to do with it, nor has a lone runner who is there only to get
/// away, or who has a head start and whose death would lose the game.
fn must_run(planner: &Planner, race: &Race) -> bool {
    let (game, side) = (planner.game, planner.judge.side);
    let carries = |model| {
        planner
            .goals
            .of_side(side)
            .any(|goal| matches!(goal.kind, GoalKind::Carry { carrier, .. } if carrier == Some(model)))
    };
    let is_hunted = |model| {
        planner.goals.of_side(!side).any(|goal| goal.kind == GoalKind::Kill(model) && goal.worth == Worth::Win(1.0))
    };
    let is_bound_to_go = |runner: ModelId| {
        is_hunted(runner) && planner.now.bearing(runner).slack > HEAD_START
            || race.models != fielded(game, side) && game.pairing().leader(side) != Some(runner)
    };
    race.models.iter().all(carries) || race.models.len() == 1 && race.models.iter().all(is_bound_to_go)
}

pub(super) fn run(planner: &mut Planner, choice: &Choice) {
    let (game, judge) = (planner.game, planner.judge);
    if !choice.goes {
        return;
    }
    let (weights, ways) = (judge.weights, Ways::to(game, choice.race.place));
    let resolve = sigmoid(choice.promise);
    let pull = (weights.advance + weights.run * resolve * judge.tactics.haste / HASTE) * (1.0 + planner.now.impatience);
    let pull = if must_run(planner, &choice.race) { URGENCY * pull } else { pull };
    let mut decoys = ModelSet::EMPTY;
    while planner.strategy.crossing == Crossing::Feint && decoys.len() < choice.party.len() / 3 {
        decoys |= (choice.party - decoys)
            .max_by(|model| judge.combat_value(game, model).punch)
            .map_or(choice.party, Into::into);
    }
    // Those who cannot count go along to help, until there is fighting for them to do. Unseen, nobody is left behind.
    let escorts = match planner.now.stealth {
        Some(_) => planner.free,
        None if choice.party.len() <= 2 => ModelSet::EMPTY,
        None => (planner.free - choice.race.models).filter(|model| planner.now.bearing(model).gap > 14.0),
    };
    let (mut middle, mut count) = (Vec2::ZERO, 0.0);
    for model in (choice.party | escorts) & planner.free {
        let bridge = game.layout().bridge_near(choice.passage.x).filter(|_| decoys.contains(model));
        let Some(trip) = ways.trip(bridge.map_or(choice.lane, Lane::Bridge), model, game.position(model)) else {
            continue;
        };
        let (legs, counts) = (ways.legs(model, game.position(model), trip), choice.party.contains(model));
        let may_count = choice.race.models.contains(model);
        middle += game.position(model).at.move_towards(legs[0].to.at, weights.body_advance * planner.now.pace(model));
        count += 1.0;
        let reason = match trip.landing {
            _ if !counts => "escorting the others",
            Some((_, true)) => "to swim across",
            Some((_, false)) => "for the bridge",
            None if choice.race.place.edge().is_some() => "for the edge",
            None => "for the goal",
        };
        let task = Task {
            legs,
            place: Some(choice.race.place).filter(|_| may_count),
            leeway: if may_count { 0.0 } else { OUT_OF_THE_WAY },
            pull: if counts { pull } else { weights.advance },
            prize: weights.win * resolve / choice.race.needed.max(1) as f32,
            independence: if trip.landing.is_some_and(|it| it.1) { 1.0 } else { resolve },
            is_first: choice.race.models.len() == 1,
            reason,
            ..Task::default()
        };
        planner.give(model, task);
    }
    if let Some(runner) =
        choice.race.models.first().filter(|_| choice.race.models.len() == 1 && game.escaped().is_empty())
    {
        screen(planner, runner);
    }
    if 2.0 * count > game.standing().of(judge.side).len() as f32 {
        planner.now.next_centre = middle / count;
    }
    planner.now.stealth = planner.now.stealth.map(|cost| cost * weights.run_stealth);
    for enemy in planner.now.threats {
        planner.now.stakes[enemy].held += weights.blocking * resolve;
    }
}

/// Puts a few friends between a lone runner and whoever could charge him, where they can intercept.
fn screen(planner: &mut Planner, runner: ModelId) {
    let (game, bearing) = (planner.game, *planner.now.bearing(runner));
    let (Some(threat), Some(leg)) = (bearing.threat, planner.tasks[runner.slot()].legs.first()) else { return };
    let halt = game.position(runner).at.move_towards(leg.to.at, pace(game, runner));
    let post = halt.move_towards(game.position(threat).at, SCREEN_GAP);
    let turns = |model| game.position(model).at.distance(post) / pace(game, model);
    for _ in 0..SCREEN {
        let Some(model) = planner.free.filter(|it| turns(it) < 2.0).max_by(|it| -turns(it)) else { return };
        let post = game.dry_footing(model, post);
        let task = Task::to(post, planner.judge.weights.run, "to screen the runner");
        planner.give(model, Task { leeway: 1.0, independence: 1.0, ..task });
    }
}
