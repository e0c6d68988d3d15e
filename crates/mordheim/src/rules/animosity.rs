//! Animosity (Orc Mob), and what it shares with a taunt and the Lure of Chaos: going for an enemy, or for a friend.

use watchsim_tabletop::{D6, Inches, ModelId, ModelSet, Path, Sight};
use watchsim_warriors::{Mark, Rank, Trait, most_shots, open_fire, shoot};

use crate::rules::vision;
use crate::rules::{charge, compulsory_moves, effects, hiding, movement, shooting};
use crate::{Charge, Effect, Event, Game, Pace, Way};
use crate::{Referee, Status};

/// The friends whom `model` may turn on.
fn rivals(game: &Game, model: ModelId) -> ModelSet {
    let friends = (game.on_table() - game.engaged - model).of(model.side());
    if game.body(model).is(Mark::Enthralled) {
        return friends;
    }
    let is_greenskin = |it: ModelId| game.warrior(it).is(Trait::Orc) || game.warrior(it).is(Trait::Goblin);
    let nearest = game.nearest_of(model, game.on_table().of(model.side()));
    if nearest.is_some_and(|it| game.warrior(it).is_hero() && game.warrior(it).is(Trait::Orc)) {
        return ModelSet::EMPTY;
    }
    friends.filter(|it| match game.warrior(it).rank {
        Rank::Henchman => is_greenskin(it),
        rank => rank == Rank::HiredSword,
    })
}

fn is_free_to_charge(game: &Game, model: ModelId) -> bool {
    !game.has_status(model, Status::MayNotCharge) && !game.actions.stood_up.contains(model)
}

/// As fast as `model` may go without charging. A special rule may give it a pace of its own.
fn top_speed(game: &Game, model: ModelId) -> Inches {
    [Pace::Special, Pace::Run, Pace::Walk]
        .into_iter()
        .find_map(|pace| movement::allowance(game, model, pace))
        .unwrap_or_default()
}

/// One who may not fight squabbles in place of a quarrel, and one who is unaware has no enemy to rush.
pub(crate) fn test_animosity(referee: &mut Referee, model: ModelId) {
    if effects::effect_die(referee, model) != D6::ONE {
        return;
    }
    let roll = effects::effect_die(referee, model).face();
    let game = &mut referee.game;
    if roll == 6 && game.has_status(model, Status::Unaware) {
        return;
    }
    if roll == 6 {
        game.actions.enraged |= model;
    } else if roll == 1 && !game.has_status(model, Status::MayNotFight) {
        game.actions.quarrelling |= model;
    }
    game.forbid_orders(model);
    if !game.actions.quarrelling.contains(model) {
        referee.report(model, if roll == 6 { Effect::RushesTheEnemy } else { Effect::Squabbles }, Some(roll));
    }
}

/// Charges the nearest rival in reach, or else shoots at the nearest. A Goblin dares only shoot at an Orc.
pub(crate) fn pick_a_fight(referee: &mut Referee, model: ModelId) {
    let game = &referee.game;
    if game.engaged.contains(model) {
        return;
    }
    let (rivals, is_thrall) = (rivals(game, model), game.body(model).is(Mark::Enthralled));
    let is_timid = game.warrior(model).is(Trait::Goblin) && !is_thrall;
    let equals = rivals.filter(|rival| !(is_timid && game.warrior(rival).is(Trait::Orc)));
    let (reach, mut path) = (movement::full_speed(game, model), Path::new());
    let victim = game.nearest_of(model, equals).filter(|&rival| {
        is_free_to_charge(game, model)
            && charge::charge_route(game, model, rival, reach, &mut path).is_some()
            && path.last().is_some_and(|&end| game.mover(model).can_rest(end))
    });
    if let Some(victim) = victim {
        if compulsory_moves::compel(referee, model, &path, reach) {
            compulsory_moves::brawl(referee, model, victim);
        }
    } else if let Some(rival) = game.nearest_of(model, rivals) {
        if shoots_at_friend(referee, model, rival) {
            return;
        }
        if is_thrall {
            compulsory_moves::move_towards(referee, model, rival, top_speed(&referee.game, model));
        } else {
            referee.report(model, Effect::Squabbles, Some(1));
        }
    } else if !is_thrall {
        referee.report(model, Effect::Squabbles, Some(1));
    }
}

fn shoots_at_friend(referee: &mut Referee, model: ModelId, friend: ModelId) -> bool {
    let (game, shooter, range) = (&referee.game, referee.game.fighter(model), referee.game.gap(model, friend));
    let usable = (0..shooter.warrior.missiles.len()).find(|&missile| {
        range.is_within(shooter.warrior.missiles[missile].range) && most_shots(&shooter, missile, range, false) > 0
    });
    let aim = usable.and_then(|missile| shooting::aim(game, model, missile, friend, range));
    let Some(aim) = aim.filter(|_| !game.swimming.contains(model) && !game.has_status(model, Status::MayNotFight))
    else {
        return false;
    };
    referee.report(model, Effect::TurnsOnAFriend, None);
    vision::look(referee, model);
    if vision::sees(&referee.game, model, friend) {
        hiding::reveal(referee, model);
        open_fire(shooter.warrior, &mut referee.game.models[model].body, aim.missile, 1);
        shoot(referee, model, friend, aim);
    }
    true
}

/// At top speed for his taunter or the nearest enemy, charging if he can. With none in sight we always take the
/// extra move that the rule offers, and then the charge that it may bring.
pub(crate) fn rush_the_enemy(referee: &mut Referee, model: ModelId) {
    let game = &referee.game;
    let enemies = (game.on_table() - game.hidden) & game.hostile_to(model);
    let taunter = game.abilities.taunted.iter().find(|it| it.0 == model && enemies.contains(it.1)).map(|it| it.1);
    let seen = enemies.filter(|enemy| game.sight(model, enemy) != Sight::Blocked);
    let everyone = game.on_table().of(!model.side());
    let nearest = game.nearest_of(model, if seen.any() { seen } else { everyone });
    let Some(target) = taunter.or(nearest).filter(|_| !movement::held(game).contains(model)) else { return };
    if taunter.is_none() && seen.is_empty() && !game.has_status(model, Status::MayNotFight) {
        let walk = movement::allowance(game, model, Pace::Walk).unwrap_or_default();
        if !compulsory_moves::move_towards(referee, model, target, walk) {
            return;
        }
    }
    let game = &referee.game;
    let reaches =
        || charge::charge_route(game, model, target, movement::full_speed(game, model), &mut Path::new()).is_some();
    if is_free_to_charge(game, model) && charge::may_charge(game, model, target) && reaches() {
        let reason = if taunter.is_some() { "taunted" } else { "animosity" };
        referee.tell(Event::ChargeDeclared { model, target, reason });
        charge::resolve(referee, Charge { model, target, way: Way::OnFoot, reason });
    } else {
        compulsory_moves::move_towards(referee, model, target, top_speed(game, model));
    }
}
