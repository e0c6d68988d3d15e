//! Minders, Cave Squigs that run wild, and the Goblin with a ball and chain (Orc Mob).

use watchsim_tabletop::{Inches, ModelId, ModelSet, Roll, Vec2};
use watchsim_warriors::{State, Trait, put_down};

use crate::rules::compulsory_moves::Stop;
use crate::rules::{compulsory_moves, effects, skills};
use crate::{Effect, Game};
use crate::{Purpose, Referee, Status};

/// Those on the table who could mind `beast`. A tamer or a Goblin need not be on his feet; anyone else must.
pub fn minders(game: &Game, beast: ModelId) -> ModelSet {
    let warrior = game.warrior(beast);
    let able = if warrior.is(Trait::Trained) || warrior.is(Trait::RunsWild) { game.on_table() } else { game.steady() };
    (able.beside(beast) - beast).filter(|friend| game.warrior(friend).traits.intersects(warrior.minders))
}

/// Those who are near enough to mind `beast`.
pub(crate) fn minders_near(game: &Game, beast: ModelId) -> ModelSet {
    minders(game, beast).filter(|minder| game.gap(minder, beast).is_within(game.warrior(minder).minder_range()))
}

/// The beasts that have run wild, and take no more orders.
pub fn wild(game: &Game) -> ModelSet {
    game.abilities.wild
}

pub(crate) fn look_for_minder(referee: &mut Referee, model: ModelId) {
    if !referee.game.abilities.wild.contains(model) && minders_near(&referee.game, model).is_empty() {
        referee.game.abilities.wild |= model;
        referee.report(model, Effect::RunsWild, None);
    }
    if referee.game.abilities.wild.contains(model) && !referee.game.fleeing.contains(model) {
        if !referee.game.body(model).is(watchsim_warriors::Mark::Entangled) {
            referee.game.actions.enraged |= model;
        }
        referee.game.forbid_orders(model);
    }
}

pub(crate) fn run_wild(referee: &mut Referee, model: ModelId) {
    if !referee.game.engaged.contains(model) {
        let heading = compulsory_moves::scatter(referee, model);
        move_at_random(referee, model, heading);
    }
}

/// The first move, and a later one on 2 to 5, is in a direction of the player's choice: we take the nearest enemy.
pub(crate) fn whirl(referee: &mut Referee, model: ModelId) {
    let roll = referee.game.abilities.whirling.contains(model).then(|| effects::effect_die(referee, model).face());
    referee.game.abilities.whirling |= model;
    if roll == Some(1) {
        referee.report(model, Effect::TripsOnTheChain, roll);
        return put_down(referee, model, State::OutOfAction, None);
    }
    let Some(enemy) = referee.game.nearest_of(model, referee.game.on_table() & referee.game.hostile_to(model)) else {
        return;
    };
    let heading = if roll == Some(6) {
        compulsory_moves::scatter(referee, model)
    } else {
        compulsory_moves::heading(&referee.game, model, enemy)
    };
    if move_at_random(referee, model, heading) == Stop::Wall {
        referee.report(model, Effect::Crashes, None);
        put_down(referee, model, State::OutOfAction, None);
    }
}

/// 2D6" straight on, to fight whoever it touches.
fn move_at_random(referee: &mut Referee, model: ModelId, heading: Vec2) -> Stop {
    let roll = referee.dice.for_model(model, Purpose::DISTANCE).two_d6();
    referee.report(model, Effect::RollsItsMove, Some(roll));
    let distance = skills::halved_if_slowed(&referee.game, model, roll.into());
    let stop = compulsory_moves::move_straight(referee, model, heading, distance);
    match stop {
        Stop::Model(other) if !referee.game.hostile_to(model).contains(other) => {
            compulsory_moves::brawl(referee, model, other)
        }
        Stop::Model(enemy) if !referee.game.has_status(model, Status::MayNotFight) => {
            _ = compulsory_moves::run_into(referee, model, enemy, Inches(1.0))
        }
        _ => {}
    }
    stop
}
