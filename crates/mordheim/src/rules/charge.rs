//! Charges, failed charges and diving charges (rulebook, "Movement").

use watchsim_tabletop::{Inches, Level, ModelId, ModelSet, Path, Roll, Sight};
use watchsim_warriors::{Mark, State, Trait, put_down};

use crate::rules::climbing::WallStep;
use crate::rules::movement::check_path;
use crate::rules::vision;
use crate::rules::{climbing, fleeing, frenzy, hiding, interception, leadership, movement, traps};
use crate::{Charge, Charges, Event, Game, Illegal, MoveKind, Test, Way};
use crate::{Moment, Purpose, Referee, Status};

/// An enemy that is out of sight may be charged within this, after an Initiative test.
pub const UNSEEN_CHARGE_RANGE: Inches = Inches(4.0);

/// An enemy this near to a charge's path may step into it.
pub(crate) const INTERCEPTION_RANGE: Inches = Inches(2.0);

/// A diving charge must land this near to its target.
const DIVE_RANGE: Inches = Inches(2.0);

/// Bases this close are touching.
pub(crate) const TOUCHING: Inches = Inches(0.03);

/// The most enemies who can get at a model on a ladder.
pub const AT_THE_LADDER: usize = 2;

/// The active side's models that may declare a charge.
#[inline]
pub fn able_to_charge(game: &Game) -> ModelSet {
    let free = (game.steady() & game.acting()) - game.actions.done - game.actions.stood_up;
    game.without_status(Status::MayNotCharge, free) - movement::held(game)
}

/// Whether `model` may declare a charge on `target`, in reach or not.
#[inline]
pub fn may_charge(game: &Game, model: ModelId, target: ModelId) -> bool {
    let is_found = || {
        !game.hidden.contains(target)
            && vision::sees(game, model, target)
            && (climbing::gap_overhead(game, model, target).is_within(UNSEEN_CHARGE_RANGE)
                || game.sight(model, target) != Sight::Blocked)
    };
    ((game.on_table() - game.foes(model)) & game.hostile_to(model)).contains(target)
        && !game.body(target).is(Mark::Elusive)
        && (is_found() || game.has_status(model, Status::NeedsNoSight))
}

/// Fills `path` with the most direct way for `model` to charge `target` on foot, and gives its cost, if that is
/// within `reach`.
#[inline]
pub fn charge_route(game: &Game, model: ModelId, target: ModelId, reach: Inches, path: &mut Path) -> Option<Inches> {
    let is_beset = matches!(game.position(target).level, Level::Ladder(_)) && game.foes(target).len() >= AT_THE_LADDER;
    if is_beset { None } else { game.dry_mover(model).close_with(target, reach, path) }
}

/// The wall that `model` would climb to charge `target` on a floor above it, if it is touching that wall.
pub fn climb_to_charge(game: &Game, model: ModelId, target: ModelId) -> Option<WallStep> {
    let (Level::Floor(floor), stand) = (game.position(target).level, game.stand(model)) else { return None };
    let upper = climbing::wall_step(game, floor, stand.position.at, stand.base).upper;
    let step = climbing::as_wall_step(game, stand.position, upper, stand.base)?;
    (step.height().is_within(climbing::climbing_reach(game, model)?) && game.mover(model).fits(upper)).then_some(step)
}

/// The drop by which `model` would dive on `target`, and in `path` its way to the edge.
pub fn dive_on(game: &Game, model: ModelId, target: ModelId, path: &mut Path) -> Option<WallStep> {
    let (stand, below) = (game.stand(model), game.stand(target));
    let (Level::Floor(floor), Level::Ground) = (stand.position.level, below.position.level) else { return None };
    let (mover, step) = (game.dry_mover(model), climbing::wall_step(game, floor, below.position.at, stand.base));
    path.clear();
    path.extend([stand.position, step.upper]);
    let is_outside = !game.layout.piece(floor).rect.contains(below.position.at);
    let lands_near = mover.standing_at(step.lower).gap(below).is_within(DIVE_RANGE) && mover.fits(step.lower);
    let can_jump = step.height().is_within(climbing::HIGHEST_JUMP)
        && check_path(&mover, path, movement::full_speed(game, model)).is_ok();
    (is_outside && lands_near && can_jump).then_some(step)
}

pub(crate) fn make_charges(referee: &mut Referee) {
    let (side, mut able) = (referee.game.active, able_to_charge(&referee.game));
    if able.is_empty() {
        return;
    }
    let mut charges = Charges::new();
    referee.players[side].declare_charges(&referee.game, able, &mut charges);
    charges.retain(|&mut Charge { model, target, way, reason }| {
        let game = &referee.game;
        let has_way = || match way {
            Way::OnFoot => true,
            Way::Climb => climb_to_charge(game, model, target).is_some(),
            Way::Jump => dive_on(game, model, target, &mut Path::new()).is_some(),
        };
        let is_legal = able.contains(model) && may_charge(game, model, target) && has_way();
        able -= model;
        if is_legal {
            referee.tell(Event::ChargeDeclared { model, target, reason });
        } else {
            referee.refuse(side, Some(model), Illegal::Target);
        }
        is_legal
    });
    frenzy::add_frenzied_charges(referee, able, &mut charges);
    for declared in charges {
        if referee.game.standing.contains(declared.model) && !movement::held(&referee.game).contains(declared.model) {
            resolve(referee, declared);
        }
    }
}

pub(crate) fn resolve(referee: &mut Referee, declared: Charge) {
    let model = declared.model;
    // One who does not find his target may still walk and shoot.
    referee.game.actions.may_not_run |= model;
    let Some(Charge { target, way, reason, .. }) = find_target(referee, declared) else { return };
    let actions = &mut referee.game.actions;
    for set in [&mut actions.done, &mut actions.may_not_shoot, &mut actions.may_not_hide] {
        *set |= model;
    }
    if !dares_to_charge(referee, model, target) {
        return;
    }
    hiding::reveal(referee, model);
    let mut reach = movement::full_speed(&referee.game, model);
    if referee.game.warrior(model).is(Trait::LongCharge) {
        reach += referee.dice.for_model(model, Purpose::DISTANCE).d3().into();
    }
    let mut path = Path::new();
    let mut has_dived = false;
    if let Some(step) = (way == Way::Climb).then(|| climb_to_charge(&referee.game, model, target)).flatten() {
        // Each inch climbed takes two of the charge.
        reach -= step.height() * 2.0;
        if !climbing::scale(referee, model, step, movement::full_speed(&referee.game, model), Some(reason)) {
            return;
        }
    } else if let Some(step) = (way == Way::Jump).then(|| dive_on(&referee.game, model, target, &mut path)).flatten() {
        let run_up = Inches(path[0].at.distance(step.upper.at));
        movement::relocate(referee, model, MoveKind::Charge, &path, [run_up, reach], Some(reason));
        reach -= run_up;
        has_dived = climbing::leap_down(referee, model, step, true, None);
        if !has_dived {
            return;
        }
    }
    match charge_route(&referee.game, model, target, reach.max(Inches::ZERO), &mut path) {
        Some(cost) => {
            // Before the move, so that a rule reacts to the charge and not to the charger's coming near.
            referee.notify(Moment::Charges(model));
            if !interception::offer_interception(referee, model, target, &path, reach) {
                movement::relocate(referee, model, MoveKind::Charge, &path, [cost, reach.max(cost)], Some(reason));
                if traps::is_caught_in_trap(referee, model, &path) {
                    return;
                }
                reach_target(referee, model, target);
                referee.game.models[model].body.set(Mark::Dived, has_dived && referee.game.engaged.contains(model));
            }
        }
        None if way == Way::OnFoot => fall_short(referee, model, target),
        None => engage_the_touching(referee, model),
    }
}

/// Looking for the target, and the Initiative test for a target that is out of sight.
fn find_target(referee: &mut Referee, mut charge: Charge) -> Option<Charge> {
    let model = charge.model;
    if referee.game.has_status(model, Status::NeedsNoSight) {
        return referee.game.on_table().contains(charge.target).then_some(charge);
    }
    vision::look(referee, model);
    if !referee.game.on_table().contains(charge.target) {
        return None;
    }
    if !vision::sees(&referee.game, model, charge.target) {
        let (game, side) = (&referee.game, model.owner()?);
        let among = game.on_table().of(!side).filter(|enemy| may_charge(game, model, enemy));
        let target = referee.players[side].redirect_charge(game, model, among)?;
        if !among.contains(target) {
            referee.refuse(side, Some(model), Illegal::Target);
            return None;
        }
        charge = Charge { target, way: Way::OnFoot, reason: "the nearest shape in the dark", ..charge };
        referee.tell(Event::ChargeDeclared { model, target, reason: charge.reason });
    }
    // A target that has fled out of sight since the charge was declared was seen then.
    let is_seen =
        referee.game.fleeing.contains(charge.target) || referee.game.sight(model, charge.target) != Sight::Blocked;
    (is_seen || leadership::passes_initiative(referee, model, Test::Detect)).then_some(charge)
}

/// Fear, and garlic. One who dares not stays where he is, and has failed his charge.
fn dares_to_charge(referee: &mut Referee, model: ModelId, target: ModelId) -> bool {
    let warrior = referee.game.warrior(model);
    let is_repelled = warrior.is(Trait::Vampire) && referee.game.warrior(target).is(Trait::Garlic);
    (!is_repelled || leadership::passes_leadership(referee, model, Test::Fear))
        && (warrior.is(Trait::FearlessCharge) || leadership::masters_fear(referee, model, target))
}

/// A failed charge: a normal move towards the target.
fn fall_short(referee: &mut Referee, model: ModelId, target: ModelId) {
    let (mover, allowed, mut path) =
        (referee.game.dry_mover(model), movement::walking_speed(&referee.game, model), Path::new());
    let goal = referee.game.position(target);
    let goal = if goal.level == Level::Ground { referee.game.layout.footing_near(goal.at, mover.gait) } else { goal };
    if !mover.head_for(goal, allowed, &mut path) {
        return;
    }
    let cost = mover.measure(&path).unwrap_or(allowed);
    movement::relocate(referee, model, MoveKind::FailedCharge, &path, [cost, allowed], None);
    traps::is_caught_in_trap(referee, model, &path);
}

/// The charger has come into contact. A fleeing target runs again before a blow is struck.
pub(crate) fn reach_target(referee: &mut Referee, model: ModelId, target: ModelId) {
    if referee.game.fleeing.contains(target) {
        let cornered_at = referee.game.position(target);
        fleeing::keep_fleeing(referee, target);
        if !referee.game.on_table().contains(target) || referee.game.position(target) != cornered_at {
            return engage_the_touching(referee, model);
        }
        referee.game.fleeing -= target;
        // One who cowers at the edge of a closed table is attacked as if knocked down.
        if fleeing::is_at_the_edge(&referee.game, target) {
            put_down(referee, target, State::KnockedDown, None);
        }
    }
    let first_foes = make_contact(referee, model, target);
    first_foes.iter().for_each(|foe| leadership::face_charge(referee, foe, model));
}

/// Starts the charger's combat, and gives those whom it has engaged.
pub(crate) fn make_contact(referee: &mut Referee, model: ModelId, target: ModelId) -> ModelSet {
    referee.game.models[model].body.set(Mark::Charged, true);
    engage(referee, model, target);
    engage_the_touching(referee, model);
    referee.game.foes(model)
}

/// One charge engages every enemy that the base touches.
pub(crate) fn engage_the_touching(referee: &mut Referee, model: ModelId) {
    let game = &referee.game;
    let enemies = (game.on_table() & game.hostile_to(model)) - game.foes(model) - game.fleeing;
    for enemy in game.crowd.crowding(game.stand(model), TOUCHING, enemies) {
        engage(referee, model, enemy);
    }
}

/// A model that was in no fight starts a new one, and picks its weapons.
pub(crate) fn engage(referee: &mut Referee, model: ModelId, target: ModelId) {
    referee.notify(Moment::Charges(model));
    if referee.game.body(model).is(Mark::Charged) {
        referee.game.models[target].body.set(Mark::WasCharged, true);
    }
    for (one, other) in [(model, target), (target, model)] {
        hiding::reveal(referee, one);
        if referee.game.foes(one).is_empty() {
            let mut grip = referee.ask(one, |player, game| player.choose_grip(game, one, other)).unwrap_or(0);
            if usize::from(grip) >= referee.game.warrior(one).grips.len() {
                referee.refuse(one.side(), Some(one), Illegal::Weapon);
                grip = 0;
            }
            referee.game.models[one].body.engage(grip);
        }
    }
    referee.game.join_in_combat(model, target);
    referee.tell(Event::Engage { model, target });
}
