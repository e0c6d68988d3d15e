//! The Movement phase, and walking, running and crawling (rulebook, "Movement").

use watchsim_tabletop::{COMPASS, Inches, ModelId, ModelSet, Mover, Path, Position, Side, Vec2};
use watchsim_warriors::{Stat, State, Trait};

use crate::rules::{charge, climbing, effects, exits, fleeing, hiding, skills, traps, victory};
use crate::special_rule::dispatch;
use crate::{Action, Event, Game, Illegal, Move, MoveKind, Pace, Reason, Way};
use crate::{Moment, Referee, Status};

/// Nobody runs who starts this near to an enemy.
pub const NO_RUNNING_RANGE: Inches = Inches(8.0);

const CRAWL: Inches = Inches(2.0);

#[inline]
pub fn walking_speed(game: &Game, model: ModelId) -> Inches {
    speed(game, model, 1.0)
}

/// How far `model` runs or charges.
#[inline]
pub fn full_speed(game: &Game, model: ModelId) -> Inches {
    speed(game, model, if game.warrior(model).is(Trait::Sprint) { 3.0 } else { 2.0 })
}

/// A move of so many `times` its Movement.
#[inline(always)]
fn speed(game: &Game, model: ModelId, times: f32) -> Inches {
    let speed = if skills::has_unusual_speed(game, model) {
        skills::unusual_speed(game, model, times)
    } else {
        Inches::from(game.stat(model, Stat::M)) * times
    };
    dispatch::speed(game, model, speed)
}

/// Those who cannot leave their combat: the standing by any standing enemy, and the knocked down by one who has
/// nobody else to fight.
#[inline]
pub fn held(game: &Game) -> ModelSet {
    game.engaged.filter(|model| {
        let holders = game.foes(model) & game.standing;
        if game.standing.contains(model) {
            holders.any()
        } else {
            holders.iter().any(|holder| (game.foes(holder) & game.standing).is_empty())
        }
    })
}

/// How far `model` may go at that pace in the Movement phase under way, if it may at all.
#[inline]
pub fn allowance(game: &Game, model: ModelId, pace: Pace) -> Option<Inches> {
    let is_fresh = game.standing.contains(model) && !game.actions.stood_up.contains(model);
    match pace {
        Pace::Walk if is_fresh => Some(walking_speed(game, model)),
        Pace::Walk if game.standing.contains(model) => Some(walking_speed(game, model) / 2.0),
        Pace::Walk => (game.body(model).state == State::KnockedDown).then_some(CRAWL),
        Pace::Run => (is_fresh && may_run(game, model)).then(|| full_speed(game, model)),
        Pace::Special => dispatch::special_pace(game, model).filter(|_| is_fresh).map(|(distance, _)| distance),
    }
}

#[inline]
fn may_run(game: &Game, model: ModelId) -> bool {
    let is_barred = game.has_status(model, Status::MayNotRun)
        || game.warrior(model).is(Trait::MayNotRun)
        || game.actions.may_not_run.contains(model);
    !is_barred && (!has_enemies_near(game, model) || game.has_status(model, Status::MayRunNearEnemies))
}

/// Whether any enemy is near enough to stop `model` from running.
#[inline]
pub(crate) fn has_enemies_near(game: &Game, model: ModelId) -> bool {
    game.crowd.within(game.stand(model), NO_RUNNING_RANGE, game.actions.alert & game.on_table()).any()
}

/// Whether the special rules let `model` take `path`. `pace` is `None` for a move that one of them grants.
#[inline]
pub fn is_allowed(game: &Game, model: ModelId, pace: Option<Pace>, path: &[Position]) -> bool {
    dispatch::check_path(game, model, pace, path).is_ok()
}

/// The points of the compass, those towards the middle of the table's width first, so that neither flank is favoured.
pub fn inward_first(game: &Game, at: Vec2) -> [Vec2; 12] {
    let inward = Vec2::new((game.layout.table().centre().x - at.x).signum(), 1.0);
    COMPASS.map(|way| way * inward)
}

/// The nearest place to `wish`, on its level, where `model` can be set down clear of enemies and `accepts` agrees.
pub fn room_near(game: &Game, model: ModelId, wish: Position, accepts: impl Fn(Position) -> bool) -> Option<Position> {
    const RINGS: [f32; 9] = [0.55, 1.1, 1.65, 2.2, 3.0, 4.0, 5.0, 6.5, 8.0];
    let mover = game.mover(model);
    let ways = inward_first(game, wish.at);
    let around = RINGS.iter().flat_map(|&ring| ways.map(|way| wish.at + way * ring));
    let places = [wish].into_iter().chain(around.map(|at| game.layout.slid(wish, at)));
    places.into_iter().find(|&place| accepts(place) && mover.can_rest(place))
}

/// What `path` costs, if `mover` can take it within `allowed` and stop at its end.
#[inline]
pub(crate) fn check_path(mover: &Mover, path: &[Position], allowed: Inches) -> Result<Inches, Illegal> {
    let cost = mover.measure(path)?;
    if !cost.is_within(allowed) {
        return Err(Illegal::TooFar);
    }
    if mover.can_rest(path[path.len() - 1]) { Ok(cost) } else { Err(Illegal::NoRoom) }
}

/// How far apart the points of a move are at which it is looked at.
pub(crate) const STRIDE: f32 = 0.5;

/// The points of `path`, no more than `stride` apart, without its start.
pub(crate) fn strides(path: &[Position], stride: f32) -> impl Iterator<Item = Position> {
    path.windows(2).flat_map(move |step| {
        let (from, to) = (step[0], step[1]);
        let count = (from.at.distance(to.at) / stride) as u32 + 1;
        (1..=count).map(move |number| to.shifted_to(from.at.lerp(to.at, number as f32 / count as f32)))
    })
}

pub(crate) fn play_phase(referee: &mut Referee) {
    let side = referee.game.active;
    referee.model_turns += referee.game.on_table().of(side).len() as u32;
    skills::roll_for_abilities(referee);
    referee.game.actions.alert = (referee.game.steady() - referee.game.hidden) & referee.game.enemies_of(side);
    charge::make_charges(referee);
    effects::make_compulsory_moves(referee);
    for model in referee.game.fleeing.of(side) - referee.game.actions.done {
        fleeing::keep_fleeing(referee, model);
    }
    climbing::step_up_from_ladders(referee);
    remaining_moves(referee);
    hiding::seek(referee, referee.game.actions.moved);
}

fn remaining_moves(referee: &mut Referee) {
    let (game, side) = (&referee.game, referee.game.active);
    let stunned = (game.on_table() - game.standing).filter(|model| game.body(model).state == State::Stunned);
    let free = game.on_table().of(side) - game.actions.done - game.fleeing - held(game) - stunned;
    let mut waiting = game.without_status(Status::MayNotMove, free);
    let mut path = Path::new();
    while let (Some(first), false) = (waiting.first(), referee.is_over()) {
        let mut model = referee.players[side].next_to_move(&referee.game, waiting);
        if !waiting.contains(model) {
            referee.refuse(side, None, Illegal::NotOffered);
            model = first;
        }
        path.clear();
        if referee.game.has_status(model, Status::MovedByRule) {
            referee.notify(Moment::MoveByRule { model });
        } else {
            referee.notify(Moment::BeforeOrder { model, waiting });
            let order = referee.players[side].move_model(&referee.game, model, &mut path);
            let order = dispatch::amend_order(&referee.game, model, order, &mut path);
            if let Err(why) = carry_out(referee, model, order, &path) {
                referee.refuse(side, Some(model), why);
            }
        }
        referee.notify(Moment::AfterOrder { model });
        victory::check(referee);
        referee.notify(Moment::BeforeNextOrder { model, path: &path });
        referee.game.actions.done |= model;
        waiting = (waiting - referee.game.actions.done) & referee.game.on_table();
        waiting = referee.game.without_status(Status::MayNotMove, waiting);
    }
}

fn carry_out(referee: &mut Referee, model: ModelId, order: Move, path: &[Position]) -> Result<(), Illegal> {
    let (pace, way) = match order.action {
        Action::Stay => {
            referee.tell(Event::Decision { side: model.side(), model: Some(model), reason: order.reason });
            hiding::hide_or_show(referee, model, order.hide);
            return Ok(());
        }
        Action::Go(pace, way) => (pace, way),
        Action::Leave(pace) => (pace, Way::OnFoot),
    };
    let allowed = allowance(&referee.game, model, pace).ok_or(Illegal::Pace)?;
    dispatch::check_path(&referee.game, model, Some(pace), path)?;
    let kind = match pace {
        Pace::Walk if referee.game.standing.contains(model) => MoveKind::Walk,
        Pace::Walk => MoveKind::Crawl,
        Pace::Run => MoveKind::Run,
        Pace::Special => dispatch::special_pace(&referee.game, model).ok_or(Illegal::Pace)?.1,
    };
    let start = referee.game.position(model);
    let result = match way {
        _ if order.action == Action::Leave(pace) => {
            return exits::leave(referee, model, kind, path, allowed, order.reason);
        }
        Way::OnFoot => {
            let cost = check_path(&referee.game.mover(model), path, allowed)?;
            relocate(referee, model, kind, path, [cost, allowed], Some(order.reason));
            traps::is_caught_in_trap(referee, model, path);
            Ok(())
        }
        Way::Climb => climbing::climb(referee, model, kind, path, allowed, order.reason),
        Way::Jump => climbing::jump(referee, model, kind, path, allowed, order.reason),
    };
    // A climb or jump stands even if the rest of its path is refused, and so does its price.
    if result.is_err() && referee.game.position(model) == start {
        return result;
    }
    if pace == Pace::Run {
        referee.game.actions.may_not_shoot |= model;
        referee.game.actions.may_not_hide |= model;
    }
    if referee.game.on_table().contains(model) {
        hiding::hide_or_show(referee, model, order.hide);
    }
    result
}

/// Every change of place comes through here, whoever or whatever caused it.
#[inline]
pub(crate) fn relocate(
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    path: &[Position],
    [cost, allowed]: [Inches; 2],
    reason: Option<Reason>,
) {
    referee.game.disengage(model);
    referee.game.put(model, path[path.len() - 1]);
    referee.game.actions.moved |= model;
    referee.tell(Event::Move { model, kind, path, cost, allowed, reason });
    referee.notify(Moment::Moved { model, kind, path });
    if referee.game.actions.may_not_hide.contains(model) {
        hiding::reveal(referee, model);
    }
}

/// `model` as `side` may move it. Its enemy cannot send it into deep water, but may move it on if it is there already.
#[inline]
pub fn mover_for<'g>(game: &'g Game, model: ModelId, side: Side) -> Mover<'g> {
    if model.owner() == Some(side) || game.swimming().contains(model) {
        game.mover(model)
    } else {
        game.dry_mover(model)
    }
}
