//! What neutrals do. They move, charge, shoot and fight by the ordinary rules, and never rout.

use watchsim_tabletop::{Base, COMPASS, Inches, Level, ModelId, ModelSet, Path, Position, Roll, Stream};

use super::Models;
use super::knobs::{Acts, Idle};
use crate::game::TurnActions;
use crate::rules::{charge, combat, compulsory_moves, fleeing, hiding, movement, recovery, shooting, traps, victory};
use crate::special::blocks::{Blocks, events, modifiers, state, state_mut};
use crate::{Charge, Event, Game, MoveKind, Pace, Reason, Referee, Status, Way, Zone};

/// Nearer than this to its goal, it is there.
const THERE: f32 = 0.03;

fn acting(blocks: &Blocks, game: &Game, when: Acts) -> ModelSet {
    let tables = blocks.models.iter().zip(&game.pairing.extras).filter(|(it, _)| it.knobs.acts == when);
    tables.fold(ModelSet::EMPTY, |all, (_, &some)| all | some) & ModelSet::NEUTRALS
}

/// Those for whom each side's turn is also their own.
pub(in crate::special::blocks) fn act_in_each_turn(blocks: &Blocks, game: &Game) -> ModelSet {
    acting(blocks, game, Acts::EachTurn)
}

/// A turn of their own, with its own Combat phase.
pub(super) fn take_turn(blocks: &Blocks, referee: &mut Referee, when: Acts) {
    let neutrals = acting(blocks, &referee.game, when);
    if (neutrals & referee.game.on_table()).is_empty() {
        return;
    }
    (referee.game.acting_neutrals, referee.game.actions) = (neutrals, TurnActions::default());
    referee.tell(Event::Turn);
    modifiers::begin_own_turn(referee, neutrals);
    recovery::play_phase(referee);
    events::start_turn(blocks, referee);
    move_and_shoot(blocks, referee, true);
    if !referee.is_over() {
        combat::play_phase(referee);
        victory::check(referee);
        modifiers::end_own_turn(blocks, referee, neutrals);
        events::end_turn(blocks, referee);
    }
    (referee.game.acting_neutrals, referee.game.actions) = (ModelSet::EMPTY, TurnActions::default());
    victory::check(referee);
    victory::end_if_wiped_out(referee);
}

/// For those who act in each side's turn.
pub(super) fn act_in_this_turn(blocks: &Blocks, referee: &mut Referee) {
    let neutrals = acting(blocks, &referee.game, Acts::EachTurn);
    if (neutrals & referee.game.on_table()).is_empty() || referee.is_over() {
        return;
    }
    let own = std::mem::take(&mut referee.game.actions);
    referee.game.acting_neutrals = neutrals;
    recovery::play_phase(referee);
    move_and_shoot(blocks, referee, false);
    (referee.game.acting_neutrals, referee.game.actions) =
        (ModelSet::EMPTY, TurnActions { also_fighting: neutrals, ..own });
}

fn move_and_shoot(blocks: &Blocks, referee: &mut Referee, is_own_turn: bool) {
    let neutrals = referee.game.acting();
    referee.model_turns += (neutrals & referee.game.on_table()).len() as u32;
    for has_charged in [false, true] {
        for (models, &all) in blocks.models.iter().zip(&referee.game.pairing.extras) {
            for model in all & neutrals {
                let game = &mut referee.game;
                game.actions.alert = (game.steady() - game.hidden) & game.hostile_to(model);
                if referee.is_over()
                    || !referee.game.standing.contains(model)
                    || referee.game.actions.done.contains(model)
                {
                    continue;
                } else if !has_charged {
                    try_to_charge(referee, models, model);
                } else if referee.game.fleeing.contains(model) {
                    fleeing::keep_fleeing(referee, model);
                } else if !referee.game.has_status(model, Status::MayNotMove) {
                    idle(referee, models, model);
                }
            }
        }
    }
    state_mut(referee).models.unready -= neutrals;
    hiding::seek(referee, referee.game.actions.moved);
    if is_own_turn {
        events::end_movement(blocks, referee);
    }
    victory::check(referee);
    for model in shooting::able_to_shoot(&referee.game) {
        if !referee.is_over() && referee.game.standing.contains(model) {
            shooting::shoot_at_the_nearest(referee, model);
        }
    }
    victory::check(referee);
}

/// At the nearest model that it can reach. One that stands over a fallen enemy has a fight already.
fn try_to_charge(referee: &mut Referee, models: &Models, model: ModelId) {
    let game = &referee.game;
    if models.knobs.passive || game.engaged.contains(model) || !charge::able_to_charge(game).contains(model) {
        return;
    }
    let full = movement::full_speed(game, model);
    let reach = models.knobs.reach.map_or(full, |reach| reach.min(full));
    let mut near = game.crowd.within(game.stand(model), reach, game.on_table() & game.hostile_to(model));
    while let Some(target) = game.nearest_of(model, near) {
        near -= target;
        if charge::may_charge(game, model, target)
            && charge::charge_route(game, model, target, reach, &mut Path::new()).is_some()
        {
            let reason = "the nearest in reach";
            referee.tell(Event::ChargeDeclared { model, target, reason });
            return charge::resolve(referee, Charge { model, target, way: Way::OnFoot, reason });
        }
    }
}

/// The ground that its leash keeps it to.
fn leash(game: &Game, models: &Models, model: ModelId) -> Option<Zone> {
    let (_, home) = state(game).models.homes.iter().find(|it| it.0 == model)?;
    Some(home.grown(models.knobs.leash?.0 + 2.0 * game.base(model).radius()))
}

fn idle(referee: &mut Referee, models: &Models, model: ModelId) {
    let (mut dice, game, knobs) = (referee.dice.for_model(model, models.dice), &referee.game, &models.knobs);
    let (what, here) = (knobs.idle[dice.below(knobs.idle.len() as u32) as usize], game.position(model));
    if game.engaged.contains(model) && !(what == Idle::March && knobs.marches_on) {
        return;
    }
    let walk = movement::allowance(game, model, Pace::Walk).unwrap_or_default();
    let has_a_shot =
        || (0..game.warrior(model).missiles.len()).any(|it| shooting::nearest_shot(game, model, it).is_some());
    let nearest_of = |region: &crate::Region| {
        let points =
            region.sites(game).map(|site| region.place(game, site).nearest(game.layout, here.at, game.base(model)));
        points.min_by(|one, other| one.at.distance(here.at).total_cmp(&other.at.distance(here.at)))
    };
    let (goal, allowed, reason) = match what {
        Idle::Hunt if !has_a_shot() => {
            let prey =
                game.hostile_to(model) & knobs.prey.side().map_or(ModelSet::SIDES, |side| ModelSet::SIDES.of(side));
            let quarry = game
                .nearest_of(model, (game.on_table() - game.hidden) & prey)
                .or(game.nearest_of(model, game.on_table() & prey));
            (quarry.map(|it| game.position(it)), movement::allowance(game, model, Pace::Run).unwrap_or(walk), "hunting")
        }
        Idle::March => (models.march_to.as_ref().and_then(nearest_of), knobs.pace.unwrap_or(walk), "marching"),
        Idle::Wander => return wander(referee, models, model, &mut dice),
        Idle::Hunt | Idle::Stand => (Some(here), walk, "back to its post"),
    };
    let kind = if what == Idle::Hunt && allowed > walk { MoveKind::Run } else { MoveKind::Walk };
    if let Some(goal) = goal {
        go(referee, models, model, goal, (kind, allowed), reason);
    }
}

fn wander(referee: &mut Referee, models: &Models, model: ModelId, dice: &mut Stream) {
    let (game, distance) = (&referee.game, Inches(dice.throw(models.knobs.wander).max(0) as f32));
    let (here, base) = (game.position(model).at, game.base(model));
    let mut havens: Vec<Position> = Vec::new();
    if let Some(region) = &models.prefers {
        let others = region.sites(game).filter(|&site| !region.reach(site, base).holds(here, base));
        havens.extend(
            others
                .map(|site| game.layout.ground(site.zone.nearest(here, base)))
                .filter(|it| it.at.distance(here) <= distance.0),
        );
    }
    let heading = COMPASS[dice.below(COMPASS.len() as u32) as usize];
    match havens.get(dice.below(havens.len() as u32) as usize) {
        Some(&haven) => go(referee, models, model, haven, (MoveKind::Compelled, distance), "to another haunt"),
        None => {
            let end = compulsory_moves::trace_wander(game, model, heading, distance);
            go(referee, models, model, end, (MoveKind::Compelled, distance), "wandering");
        }
    }
}

/// As far towards `goal` as it may, and as its leash lets it.
fn go(
    referee: &mut Referee,
    models: &Models,
    model: ModelId,
    mut goal: Position,
    (kind, allowed): (MoveKind, Inches),
    reason: Reason,
) {
    let (game, mut path) = (&referee.game, Path::new());
    let mover = if game.swimming.contains(model) { game.mover(model) } else { game.dry_mover(model) };
    if let Some(leash) = leash(game, models, model).filter(|it| !it.holds(goal.at, mover.gait.base)) {
        goal = game.layout.ground(leash.nearest(goal.at, Base::Large));
    }
    if goal.level == Level::Ground {
        goal = game.layout.footing_near(goal.at, mover.gait);
    }
    let is_there = goal.level == mover.start().level && goal.at.distance(mover.start().at) < THERE;
    let cost = (!is_there && mover.head_for(goal, allowed, &mut path)).then(|| mover.measure(&path).ok()).flatten();
    let Some(cost) = cost else { return };
    if kind == MoveKind::Run {
        referee.game.actions.may_not_shoot |= model;
    }
    referee.game.actions.may_not_hide |= model;
    let kind = if kind == MoveKind::Walk && !cost.is_within(movement::walking_speed(&referee.game, model)) {
        MoveKind::Compelled
    } else {
        kind
    };
    movement::relocate(referee, model, kind, &path, [cost, allowed], Some(reason));
    traps::is_caught_in_trap(referee, model, &path);
}
