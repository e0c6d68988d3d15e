//! Skills and rules that change a model's move or its turn: a Squig's bounds, Leap, Black Hunger and Taunt.

use watchsim_tabletop::{Inches, ModelId, Roll, Sight};
use watchsim_warriors::{Hit, Mark, Quality, Source, Stat, Trait, take_hit};

use crate::rules::vision;
use crate::rules::{hiding, leadership, movement, shooting, traps};
use crate::{Effect, Game, OptionalAbility, Test};
use crate::{Moment, Purpose, Referee, Status};

#[inline]
pub(crate) fn has_unusual_speed(game: &Game, model: ModelId) -> bool {
    game.pairing.specialists.with_unusual_speed.contains(model) || game.body(model).is(Mark::Slowed)
}

/// A move of so many `times` the model's Movement. Outside its own turn a Squig's is its average.
#[cold]
pub(crate) fn unusual_speed(game: &Game, model: ModelId, times: f32) -> Inches {
    let (usual, rolled) = (Inches::from(game.stat(model, Stat::M)), game.abilities.rolled_inches[model]);
    let pace = match (game.warrior(model).is(Trait::RandomMovement), rolled) {
        (true, 0) => usual,
        (true, _) => rolled.into(),
        (false, _) => usual * times + rolled.into(),
    };
    halved_if_slowed(game, model, pace)
}

pub(crate) fn halved_if_slowed(game: &Game, model: ModelId, distance: Inches) -> Inches {
    if game.body(model).is(Mark::Slowed) { distance / 2.0 } else { distance }
}

/// Whom `model` would taunt: as for a shot, the closest enemy in sight who is not in combat.
fn taunt_target(game: &Game, model: ModelId) -> Option<ModelId> {
    let seen =
        (shooting::exposed_to(game, model) & game.steady()).filter(|enemy| game.sight(model, enemy) != Sight::Blocked);
    game.nearest_of(model, seen)
}

/// The dice are rolled before any charge is declared, so a player knows how far each model can go.
#[inline]
pub(crate) fn roll_for_abilities(referee: &mut Referee) {
    let game = &referee.game;
    for model in (game.pairing.specialists.with_movement_abilities & game.steady()).of(game.active) - game.actions.done
    {
        roll_for_ability(referee, model);
    }
}

fn roll_for_ability(referee: &mut Referee, model: ModelId) {
    let (warrior, side) = (referee.game.warrior(model), model.side());
    if warrior.is(Trait::SetsTraps) && traps::sets_trap(referee, model) {
        return;
    }
    let mut dice = referee.dice.for_model(model, Purpose::DISTANCE);
    let is_free =
        !movement::held(&referee.game).contains(model) && !referee.game.has_status(model, Status::MovedByRule);
    let hungers = warrior.is(Trait::BlackHunger)
        && referee.players[side].uses(&referee.game, model, OptionalAbility::BlackHunger);
    let rolls = [
        (warrior.is(Trait::RandomMovement) && is_free).then(|| (Effect::RollsItsMove, dice.two_d6())),
        (warrior.is(Trait::Leap) && is_free).then(|| (Effect::Leaps, dice.d6().face())),
        hungers.then(|| (Effect::BlackHunger, dice.d3())),
    ];
    for (what, roll) in rolls.into_iter().flatten() {
        referee.game.abilities.rolled_inches[model] += roll;
        referee.report(model, what, Some(roll));
    }
    if hungers {
        referee.game.abilities.hungry |= model;
        referee.game.models[model].body.boost.stats.a += 1;
    }
}

pub(crate) fn end_black_hunger(referee: &mut Referee, model: ModelId) {
    referee.game.models[model].body.boost.stats.a -= 1;
    if referee.game.on_table().contains(model) {
        let mut dice = referee.dice.for_model(model, Purpose::HAZARD);
        referee.report(model, Effect::HungerEnds, None);
        for _ in 0..dice.d3() {
            take_hit(referee, &mut dice, model, &Hit::plain(Source::Hazard, 3, None).with(Quality::NoSave));
        }
    }
}

/// A taunt takes the place of a shot or a spell.
#[inline]
pub(crate) fn make_taunts(referee: &mut Referee) {
    let (game, side) = (&referee.game, referee.game.active);
    let taunters = (game.pairing.specialists.taunters & game.steady()).of(side);
    if taunters.is_empty() {
        return;
    }
    for model in game.without_status(Status::MayNotShoot, taunters - game.engaged - game.actions.may_not_shoot) {
        let Some(enemy) = taunt_target(&referee.game, model) else { continue };
        if referee.game.abilities.taunted.is_full()
            || !referee.players[side].uses(&referee.game, model, OptionalAbility::Taunt(enemy))
        {
            continue;
        }
        referee.game.actions.may_not_shoot |= model;
        vision::look(referee, model);
        if vision::sees(&referee.game, model, enemy) {
            referee.report(model, Effect::Taunts, None);
            hiding::reveal(referee, model);
            referee.notify(Moment::Taunts(model));
            if !leadership::passes_leadership(referee, enemy, Test::Taunt) {
                referee.game.abilities.taunted.push((enemy, model));
            }
        }
    }
}

pub(crate) fn react_to_taunts(referee: &mut Referee) {
    for (model, taunter) in referee.game.abilities.taunted.clone() {
        let game = &mut referee.game;
        let able = game.steady().of(game.active) - game.actions.done - game.engaged;
        if able.contains(model) && game.on_table().contains(taunter) {
            game.actions.done |= model;
            game.actions.may_not_shoot |= model;
            game.actions.enraged |= model;
            referee.report(model, Effect::RushesTheEnemy, None);
        }
    }
}
