//! The Shooting phase: who may shoot at whom, and in what cover (rulebook, "Shooting"). The dice are the warriors'.

use watchsim_tabletop::{Inches, Level, ModelId, ModelSet, Position, Sight};
use watchsim_warriors::{
    Aim, Fighter, Hit, Quality, Shot, Source, most_shots, open_fire, shoot, shot_needed, take_hit,
};

use crate::magic::casting;
use crate::rules::vision;
use crate::rules::{hiding, leadership, skills};
use crate::special_rule::dispatch;
use crate::{Event, Game, Illegal, Test, Volley};
use crate::{Moment, Purpose, RangeOf, Referee, Status};

/// From higher than this a shooter may pick any target.
const ELEVATED: f32 = 2.0;

/// The active side's models that have a missile weapon and may use it.
#[inline]
pub fn able_to_shoot(game: &Game) -> ModelSet {
    let free = (game.steady() & game.acting()) - game.engaged - game.actions.may_not_shoot;
    game.without_status(Status::MayNotShoot, free).filter(|model| !game.warrior(model).missiles.is_empty())
}

/// The enemies that `model` could shoot at if it had a line of sight: not hidden, not in combat, not lost in the dark.
#[inline]
pub fn exposed_to(game: &Game, model: ModelId) -> ModelSet {
    vision::seen(game, model, (game.on_table() - game.hidden - game.engaged) & game.hostile_to(model))
}

/// The standing models that hide a part of `target` from `model`.
#[inline]
fn screens(game: &Game, model: ModelId, target: ModelId) -> ModelSet {
    let find = || game.crowd.screening(game.stand(model), game.stand(target), game.on_table() - model - target);
    let screens = game.sightlines.cached_screens(model, target, find) & game.standing;
    debug_assert_eq!(screens, find() & game.standing, "the models in the way are forgotten when any moves");
    screens
}

/// A shot that misses by the one pip of cover strikes the cover. If only models give it, we take that to be the
/// one nearest the target.
#[inline]
pub fn stray_victim(game: &Game, model: ModelId, target: ModelId) -> Option<ModelId> {
    let screens = (game.sight(model, target) == Sight::Clear).then(|| screens(game, model, target))?;
    screens.max_by(|screen| -game.gap(target, screen).0)
}

/// A single shot at `target`, if it is in sight. It is in cover if terrain or a model hides any of it.
#[inline]
pub fn aim(game: &Game, model: ModelId, missile: usize, target: ModelId, range: Inches) -> Option<Aim> {
    let cover = match game.sight(model, target) {
        Sight::Blocked => return None,
        Sight::Cover => true,
        Sight::Clear => screens(game, model, target).any(),
    };
    // Halving a weapon's range is the same as doubling the distance.
    let range = range / dispatch::range(game, model, RangeOf::Missiles, Inches(1.0)).0;
    Some(Aim { missile, range, cover, moved: game.actions.moved.contains(model), shots: 1 })
}

/// Whether `model` shoots from a height, and so at its free picks and nobody else.
#[inline]
pub fn is_elevated(game: &Game, model: ModelId) -> bool {
    game.position(model).z > ELEVATED
}

/// Those of the exposed `enemies` that `model` may pick however many others are closer: all of them from a height or
/// with a rifle, and always a Large Target. From a height, enemies in the shooter's own building come first.
#[inline]
pub fn free_picks(game: &Game, model: ModelId, missile: usize, enemies: ModelSet) -> ModelSet {
    let position = game.position(model);
    if game.warrior(model).missiles[missile].weapon.is(Quality::PicksTarget) {
        return enemies;
    }
    if is_elevated(game, model) {
        let intruders = match position.level {
            Level::Floor(id) | Level::Ladder(id) => (enemies & game.steady()).filter(|enemy| {
                game.layout.piece(id).rect.contains(game.position(enemy).at)
                    && game.sight(model, enemy) != Sight::Blocked
            }),
            Level::Ground => ModelSet::EMPTY,
        };
        return if intruders.any() { intruders } else { enemies };
    }
    enemies & game.pairing.large | game.with_status(Status::AlwaysATarget, enemies)
}

/// The shot at `target`, if the closest-target rule allows it: it is the closest, easier to hit, or a free pick.
pub fn legal_aim(game: &Game, model: ModelId, missile: usize, target: ModelId) -> Option<Aim> {
    let exposed = exposed_to(game, model);
    let shot = exposed.contains(target).then(|| aim(game, model, missile, target, game.gap(model, target)))??;
    if free_picks(game, model, missile, exposed).contains(target) {
        return Some(shot);
    } else if is_elevated(game, model) {
        return None;
    }
    let side = model.owner().map_or_else(|| target.side(), |own| !own);
    let (gaps, gap) = (game.crowd.gaps(game.stand(model), side), game.gap(model, target));
    let rivals = (exposed & game.steady()) - ModelSet::SIDES.of(!side) - target;
    let mut closer = gaps.outwards(rivals).take_while(|&enemy| !gap.is_within(gaps.to(enemy)));
    let closest = closer.find_map(|enemy| Some((enemy, aim(game, model, missile, enemy, gaps.to(enemy))?)));
    let shooter = game.fighter(model);
    let need = |enemy, aim| shot_needed(&shooter, game.warrior(enemy), aim).map_or(u8::MAX, |needed| needed.need());
    closest.is_none_or(|(enemy, other)| need(target, shot) < need(enemy, other)).then_some(shot)
}

/// Everyone in sight whom a blunderbuss aimed at `target` would hit: a strip 1" wide and as long as its range.
pub fn caught_in_blast(game: &Game, model: ModelId, missile: usize, target: ModelId) -> ModelSet {
    let (stand, aimed_at) = (game.stand(model), game.position(target));
    let (from, range) = (stand.position, game.warrior(model).missiles[missile].range);
    let heading = (aimed_at.at - from.at).normalize_or_zero();
    let muzzle = watchsim_tabletop::Stand { position: from.shifted_to(from.at + heading), ..stand };
    let end = Position { at: from.at + heading * range.0, ..aimed_at };
    let caught = game.crowd.passed_within(muzzle, end, Inches::ZERO, game.on_table() - model);
    caught.filter(|other| game.sight(model, other) != Sight::Blocked)
}

pub(crate) fn play_phase(referee: &mut Referee) {
    let side = referee.game.active;
    casting::cast_spells(referee);
    skills::make_taunts(referee);
    let mut waiting = able_to_shoot(&referee.game);
    // A stray shot may have felled some since the phase began.
    while let Some(first) = (waiting & referee.game.standing).first() {
        let mut model = referee.players[side].next_to_shoot(&referee.game, waiting & referee.game.standing);
        if !(waiting & referee.game.standing).contains(model) {
            referee.refuse(side, None, Illegal::NotOffered);
            model = first;
        }
        waiting -= model;
        let Some(volley) = referee.players[side].shoot(&referee.game, model) else { continue };
        let has_looked = vision::look(referee, model);

        let mut checked = check_volley(referee, model, volley);
        if has_looked && checked.is_err() {
            let Some(instead) = referee.players[side].shoot(&referee.game, model) else { continue };
            checked = check_volley(referee, model, instead);
        }
        if let Err(why) = checked.and_then(|(volley, aim)| fire(referee, model, volley, aim)) {
            referee.refuse(side, Some(model), why);
        }
    }
}

/// The nearest enemy in range at whom `model` may shoot.
pub(crate) fn nearest_shot(game: &Game, model: ModelId, missile: usize) -> Option<(ModelId, Aim)> {
    let range = game.warrior(model).missiles[missile].range;
    let aim = |target| legal_aim(game, model, missile, target).filter(|aim| aim.range.is_within(range));
    let target = game.nearest_of(model, exposed_to(game, model).filter(|target| aim(target).is_some()))?;
    Some((target, aim(target)?))
}

/// A neutral's shooting: at the nearest enemy, with the first weapon that reaches him.
pub(crate) fn shoot_at_the_nearest(referee: &mut Referee, model: ModelId) {
    vision::look(referee, model);
    let shooter = referee.game.fighter(model);
    let volley = (0..shooter.warrior.missiles.len()).find_map(|missile| {
        let (target, aim) = nearest_shot(&referee.game, model, missile)?;
        let shots = most_shots(&shooter, missile, aim.range, aim.moved).min(shooter.warrior.missiles[missile].shots);
        (shots > 0).then_some((Volley { missile, target, shots, reason: "the nearest" }, Aim { shots, ..aim }))
    });
    // A later shot that the weapon cannot make is not made.
    _ = volley.map(|(volley, aim)| fire(referee, model, volley, aim));
}

fn check_volley(referee: &Referee, model: ModelId, volley: Volley) -> Result<(Volley, Aim), Illegal> {
    Ok((volley, check_shot(referee, &referee.game.fighter(model), model, volley)?))
}

/// `shooter` is as he was before the volley emptied his weapon.
fn check_shot(referee: &Referee, shooter: &Fighter, model: ModelId, volley: Volley) -> Result<Aim, Illegal> {
    let Volley { missile, target, shots, .. } = volley;
    shooter.warrior.missiles.get(missile).ok_or(Illegal::Weapon)?;
    let aim = legal_aim(&referee.game, model, missile, target).ok_or(Illegal::Target)?;
    let most = most_shots(shooter, missile, aim.range, aim.moved);
    if (1..=most).contains(&shots) { Ok(Aim { shots, ..aim }) } else { Err(Illegal::Weapon) }
}

fn fire(referee: &mut Referee, model: ModelId, mut volley: Volley, mut aim: Aim) -> Result<(), Illegal> {
    let shooter = referee.game.fighter(model);
    let weapon = shooter.warrior.missiles[volley.missile].weapon;
    if let Some(side) = model.owner() {
        referee.tell(Event::Decision { side, model: Some(model), reason: volley.reason });
    }
    referee.notify(Moment::Shoots(model));
    let is_stealthy = weapon.is(Quality::Stealthy) && referee.game.hidden.contains(model);
    if !is_stealthy || leadership::passes_initiative(referee, volley.target, Test::Detect) {
        hiding::reveal(referee, model);
    }
    open_fire(shooter.warrior, &mut referee.game.models[model].body, volley.missile, volley.shots);
    if weapon.is(Quality::Strip) {
        for victim in caught_in_blast(&referee.game, model, volley.missile, volley.target) {
            shoot(referee, model, victim, Aim { range: Inches::ZERO, ..aim });
        }
        return Ok(());
    }
    for shot in 1..=volley.shots {
        referee.notify(Moment::ShotAt(volley.target));
        if shoot(referee, model, volley.target, aim) == Shot::StruckCover {
            hit_the_screen(referee, model, volley);
        }
        if shot < volley.shots {
            let next = referee.ask(model, |player, game| player.shoot_again(game, model, volley));
            let nearest = || nearest_shot(&referee.game, model, volley.missile).map(|(target, _)| target);
            let Some(target) = next.unwrap_or_else(nearest) else { break };
            volley.target = target;
            aim = check_shot(referee, &shooter, model, volley)?;
        }
    }
    Ok(())
}

fn hit_the_screen(referee: &mut Referee, model: ModelId, volley: Volley) {
    let game = &referee.game;
    let Some(struck) = stray_victim(game, model, volley.target) else { return };
    let shooter = game.fighter(model);
    let weapon = &shooter.warrior.missiles[volley.missile].weapon;
    if !weapon.is(Quality::Entangles) {
        let hit = Hit { by: Some(model), ..Hit::from_weapon(weapon, Source::Missile, &shooter, game.warrior(struck)) };
        referee.tell(Event::StrayHit { model: struck, by: model });
        let mut dice = referee.dice.for_model(model, Purpose::SHOT);
        take_hit(referee, &mut dice, struck, &hit);
    }
}
