//! Moves that nobody steers, and fights between friends.

use watchsim_tabletop::{COMPASS, Inches, Level, ModelId, ModelSet, Path, Position, Roll, STAND_OFF, Stream, Vec2};
use watchsim_warriors::{Arena, Body, CombatEvent, DiceFor, Harm, Hit, HouseRules, Mark, State, Warrior, fight_combat};

use crate::rules::{charge, hiding, movement, traps};
use crate::special_rule::dispatch;
use crate::{Effect, Game, MoveKind};
use crate::{Purpose, Referee};

/// What stopped a straight move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It went the whole way, or to a river's bank.
    Nothing,
    Model(ModelId),
    Wall,
    /// The edge of a floor.
    Brink,
    TableEdge,
}

const STEP: f32 = 0.25;

pub(crate) fn heading(game: &Game, from: ModelId, to: ModelId) -> Vec2 {
    (game.position(to).at - game.position(from).at).normalize_or(Vec2::X)
}

/// Where a straight move comes to rest, and why.
pub(crate) fn trace(game: &Game, model: ModelId, heading: Vec2, distance: Inches) -> (Position, Stop) {
    trace_among(game, model, heading, distance, game.on_table() - model)
}

/// The same for one who passes his friends, and stops short of an enemy.
pub(crate) fn trace_wander(game: &Game, model: ModelId, heading: Vec2, distance: Inches) -> Position {
    trace_among(game, model, heading, distance, game.on_table() & game.hostile_to(model)).0
}

fn trace_among(game: &Game, model: ModelId, heading: Vec2, distance: Inches, blockers: ModelSet) -> (Position, Stop) {
    let mover = if game.swimming.contains(model) { game.mover(model) } else { game.dry_mover(model) };
    let radius = mover.gait.base.radius();
    let (mut here, mut rest, mut spent) = (mover.start(), mover.start(), Inches::ZERO);
    loop {
        let next = game.layout.slid(here, here.at + heading * STEP);
        let cost = game.layout.step_cost(here, next, mover.gait);
        spent += cost.unwrap_or(Inches(STEP));
        let at_the_bank = || game.layout.river().is_some_and(|river| river.distance(next.at) <= radius);
        let touched = game.crowd.crowding(mover.standing_at(next), STAND_OFF, blockers);
        let ahead = touched.iter().find(|&other| (game.position(other).at - here.at).dot(heading) > 0.0);
        let stop = match (ahead, cost, here.level) {
            _ if !spent.is_within(distance) => Stop::Nothing,
            (Some(other), ..) => Stop::Model(other),
            _ if !game.layout.table().grown(-radius).contains(next.at) => Stop::TableEdge,
            (_, None, Level::Floor(_)) => Stop::Brink,
            (_, _, Level::Ladder(_)) => Stop::Nothing,
            (_, None, _) if at_the_bank() => Stop::Nothing,
            (_, None, _) => Stop::Wall,
            _ => {
                here = next;
                if mover.can_rest(here) {
                    rest = here;
                }
                continue;
            }
        };
        return (rest, stop);
    }
}

pub(crate) fn scatter(referee: &mut Referee, model: ModelId) -> Vec2 {
    COMPASS[referee.dice.for_model(model, Purpose::ABILITY).below(COMPASS.len() as u32) as usize]
}

/// Goes straight on until something is in the way. It stays put if a special rule forbids the path.
pub(crate) fn move_straight(referee: &mut Referee, model: ModelId, heading: Vec2, distance: Inches) -> Stop {
    let (rest, stop) = trace(&referee.game, model, heading, distance);
    if go_straight_to(referee, model, rest, distance) { stop } else { Stop::Nothing }
}

pub(crate) fn wander(referee: &mut Referee, model: ModelId, heading: Vec2, distance: Inches) {
    go_straight_to(referee, model, trace_wander(&referee.game, model, heading, distance), distance);
}

/// Gives whether the model is there, and on its feet.
fn go_straight_to(referee: &mut Referee, model: ModelId, end: Position, allowed: Inches) -> bool {
    let path = [referee.game.position(model), end];
    dispatch::check_path(&referee.game, model, None, &path).is_ok()
        && (path[0] == end || compel(referee, model, &path, allowed))
}

/// Gives whether the model got to the end of `path` on its feet.
pub(crate) fn compel(referee: &mut Referee, model: ModelId, path: &[Position], allowed: Inches) -> bool {
    let cost = referee.game.mover(model).measure(path).map_or(allowed, |cost| cost.min(allowed));
    referee.game.actions.may_not_hide |= model;
    movement::relocate(referee, model, MoveKind::Compelled, path, [cost, allowed], None);
    !traps::is_caught_in_trap(referee, model, path)
}

/// As far towards `other` as `allowed` takes it, with no contact.
pub(crate) fn move_towards(referee: &mut Referee, model: ModelId, other: ModelId, allowed: Inches) -> bool {
    let (mover, mut path) = (referee.game.dry_mover(model), Path::new());
    let goal = referee.game.position(other);
    let goal = if goal.level == Level::Ground { referee.game.layout.footing_near(goal.at, mover.gait) } else { goal };
    !mover.head_for(goal, allowed, &mut path) || compel(referee, model, &path, allowed)
}

/// A charge that is not declared, and so is neither feared nor intercepted. Gives whether it was made.
pub(crate) fn run_into(referee: &mut Referee, model: ModelId, enemy: ModelId, reach: Inches) -> bool {
    let mut path = Path::new();
    let is_open = !referee.game.body(enemy).is(Mark::Elusive) && !referee.game.swimming.contains(model);
    let Some(cost) = charge::charge_route(&referee.game, model, enemy, reach, &mut path).filter(|_| is_open) else {
        return false;
    };
    referee.game.actions.may_not_hide |= model;
    movement::relocate(referee, model, MoveKind::Charge, &path, [cost, reach.max(cost)], None);
    if !traps::is_caught_in_trap(referee, model, &path) {
        charge::reach_target(referee, model, enemy);
    }
    true
}

/// One round between two of a side, fought at once, after which they part. `model` has charged.
pub(crate) fn brawl(referee: &mut Referee, model: ModelId, friend: ModelId) {
    referee.report(model, Effect::TurnsOnAFriend, None);
    let pair = ModelSet::from(model) | friend;
    let before = [model, friend].map(|one| *referee.game.body(one));
    for one in pair - referee.game.engaged {
        hiding::reveal(referee, one);
        referee.game.models[one].body.engage(0);
    }
    let body = &mut referee.game.models[model].body;
    body.set(Mark::Charged, true);
    body.set(Mark::Stupid, false);
    fight_combat(&mut Brawl { referee, pair }, pair);
    // The turn is not over for them, as it is after any other round.
    for (one, before) in [model, friend].into_iter().zip(before) {
        for mark in [Mark::Charged, Mark::WasCharged, Mark::StoodUp, Mark::FirstRound, Mark::FailedFear, Mark::Stupid] {
            referee.game.models[one].body.set(mark, before.is(mark));
        }
    }
    referee.game.forbid_orders(friend);
}

/// The table, with two friends for each other's only opponent.
struct Brawl<'r, 's, 'a> {
    referee: &'r mut Referee<'s, 'a>,
    pair: ModelSet,
}

impl<'s> Arena<'s> for Brawl<'_, 's, '_> {
    type Dice = Stream;

    fn rules(&self) -> &'s HouseRules {
        self.referee.rules()
    }

    fn warrior(&self, model: ModelId) -> &'s Warrior {
        self.referee.warrior(model)
    }

    fn body(&self, model: ModelId) -> &Body {
        self.referee.body(model)
    }

    fn body_mut(&mut self, model: ModelId) -> &mut Body {
        self.referee.body_mut(model)
    }

    fn opponents(&self, model: ModelId) -> ModelSet {
        (self.pair & self.referee.game.on_table()) - model
    }

    fn dice(&mut self, model: ModelId, purpose: DiceFor) -> Stream {
        self.referee.dice(model, purpose)
    }

    fn choose_target(&mut self, _: ModelId, legal: ModelSet, _: u8) -> ModelId {
        legal.first().expect("a choice is offered only among several targets")
    }

    fn after_hit(&mut self, target: ModelId, hit: &Hit, harm: Harm) {
        self.referee.after_hit(target, hit, harm);
    }

    fn after_downed(&mut self, model: ModelId, state: State, by: Option<ModelId>) {
        self.referee.after_downed(model, state, by);
    }

    fn see(&mut self, event: CombatEvent) {
        self.referee.see(event);
    }
}
