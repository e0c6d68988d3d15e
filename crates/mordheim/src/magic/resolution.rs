//! What a spell does once it is cast: the saves against it, and then each of its effects.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Edge, Inches, Level, ModelId, ModelSet, Position, Roll, Stream, Target};
use watchsim_warriors::{
    Harm, Hit, Mark, Quality, Source, Spell, SpellEffect, Stat, State, Trait, Trial, Working, free_hit, put_down,
    roll_injury, take_hit,
};

use crate::magic::{enchantments, summoning, targets};
use crate::rules::compulsory_moves::Stop;
use crate::rules::{charge, compulsory_moves, falling, fleeing, hiding, leadership, movement};
use crate::{Cast, Effect, Event, MoveKind, Test};
use crate::{Moment, Purpose, Referee};

/// One spell at work.
struct Casting<'s> {
    caster: ModelId,
    spell: &'s Spell,
    order: Cast,
    dice: Stream,
}

impl Casting<'_> {
    fn hit(&self, strength: u8) -> Hit {
        let source = if self.spell.lore.is_prayers() { Source::Prayer } else { Source::Spell };
        Hit::plain(source, strength, Some(self.caster))
    }
}

/// Who is touched is settled before anything is done to anyone.
pub(super) fn resolve(referee: &mut Referee, caster: ModelId, number: usize, order: Cast) {
    let (game, spell) = (&referee.game, &referee.game.pairing.warbands[caster.side()].spells[number]);
    let target = targets::struck_by(game, caster, spell, order.target);
    let touched: ArrayVec<ModelSet, { Spell::MOST_EFFECTS }> =
        spell.effects.iter().map(|effect| targets::touched_by(game, caster, spell, effect, target)).collect();
    let everyone = touched.iter().fold(ModelSet::EMPTY, |all, &some| all | some) - caster;
    let mut casting = Casting { caster, spell, order, dice: referee.dice.for_model(caster, Purpose::SPELL) };
    referee.notify(Moment::SpellTouches { caster, touched: everyone });
    let Some(spared) = save_against(referee, &mut casting, everyone) else { return };
    enchantments::end_spell(referee, caster, number);
    for (effect, touched) in spell.effects.iter().zip(touched) {
        let mut affected = ModelSet::EMPTY;
        for model in touched - spared {
            let is_there = referee.game.on_table().contains(model) || effect.working == Working::Raise;
            if is_there && !withstands(referee, &mut casting, effect, model) {
                affected |= model;
                work(referee, &mut casting, effect, model);
            }
        }
        if let Working::Enchant(enchantment) = effect.working {
            enchantments::enchant(referee, caster, number, enchantment, affected);
        }
    }
    hiding::seek(referee, referee.game.actions.moved);
}

/// Those whom the spell does not affect, or `None` if it is cancelled. Of these saves only a Daemon Soul's works
/// against prayers, and nobody resists a friend's help.
fn save_against(referee: &mut Referee, casting: &mut Casting, touched: ModelSet) -> Option<ModelSet> {
    let is_spell = !casting.spell.lore.is_prayers();
    let harms = casting.spell.effects.iter().any(|effect| matches!(effect.working, Working::Hits { .. }));
    let mut spared = ModelSet::EMPTY;
    for model in touched.filter(|model| harms || model.owner() != casting.caster.owner()) {
        let numbers = &referee.game.warrior(model).numbers;
        let mut saves = |need: i8| {
            let roll = (need != 0).then(|| casting.dice.d6())?;
            Target::new(need.into()).is_met_by(roll).then_some(roll.face())
        };
        if is_spell && let Some(roll) = saves(numbers.dispel) {
            referee.report(model, Effect::Dispels, Some(roll));
            return None;
        }
        let roll = saves(numbers.magic_save).or_else(|| saves(if is_spell { numbers.spell_dodge } else { 0 }));
        if roll.is_some() || is_spell && referee.game.body(model).is(Mark::SpellProof) {
            spared |= model;
            referee.report(model, Effect::ResistsTheSpell, roll);
        }
    }
    Some(spared)
}

fn withstands(referee: &mut Referee, casting: &mut Casting, effect: &SpellEffect, model: ModelId) -> bool {
    let game = &referee.game;
    let value = match effect.trial {
        None => return false,
        Some(Trial::Toughness) => {
            return leadership::passes_test(referee, model, Test::Spell, game.stat(model, Stat::T), false);
        }
        // Only those on their feet can be frightened.
        Some(Trial::Leadership) => {
            return !game.standing.contains(model) || leadership::passes_leadership(referee, model, Test::Spell);
        }
        Some(Trial::Strength) => game.stat(model, Stat::S),
        // The caster's D6 must beat the victim's, each added to its Leadership.
        Some(Trial::Will) => {
            let [value, roll] = [model, casting.caster].map(|it| game.stat(it, Stat::Ld) + casting.dice.d6().face());
            referee.tell(Event::Test { model, test: Test::Will, value, roll: Some(roll), passed: roll <= value });
            return roll <= value;
        }
    };
    let roll = casting.dice.d6().face();
    referee.tell(Event::Test { model, test: Test::Spell, value, roll: Some(roll), passed: roll <= value });
    roll <= value
}

fn work(referee: &mut Referee, casting: &mut Casting, effect: &SpellEffect, model: ModelId) {
    let caster = casting.caster;
    match effect.working {
        Working::Hits { count, strength, no_save, aimed, scare: scares } => {
            let mut hit = casting.hit(strength);
            hit.qualities.set(Quality::NoSave, no_save);
            for _ in 0..casting.dice.throw(count) {
                if referee.game.on_table().contains(model) && (!aimed || finds_its_mark(referee, casting, model)) {
                    take_hit(referee, &mut casting.dice, model, &hit);
                }
            }
            if scares {
                scare(referee, model, caster);
            }
        }
        Working::Wound { drains } => {
            let hit = casting.hit(1).with(Quality::WoundsAutomatically).with(Quality::NoSave);
            if take_hit(referee, &mut casting.dice, model, &hit) == Harm::Wounded && drains {
                let body = &mut referee.game.models[caster].body;
                body.wounds = body.wounds.saturating_add(1);
            }
        }
        Working::Injury { spares } => {
            let worst = if spares { State::Stunned } else { State::OutOfAction };
            roll_injury(referee, &mut casting.dice, model, Some(caster).filter(|&by| by != model), worst);
        }
        Working::Stun => put_down(referee, model, State::Stunned, Some(caster)),
        Working::Scare => scare(referee, model, caster),
        Working::Push => push(referee, casting, model),
        Working::Topple => topple(referee, model, caster),
        Working::Heal => {
            let (full, body) = (referee.game.warrior(model).profile.w, &mut referee.game.models[model].body);
            if body.wounds < full {
                body.wounds = full;
                referee.report(model, Effect::Healed, None);
            }
        }
        Working::Rouse => rouse(referee, model),
        Working::Favour => favour(referee, model, casting.dice.d6().face()),
        Working::Fly { runs_down } => fly(referee, model, casting.order, runs_down),
        Working::Hurry => hurry(referee, model),
        Working::Slip => slip_away(referee, model, effect.within),
        Working::Raise => summoning::raise(referee, model, caster, effect.within),
        // `resolve` lays an enchantment on all its targets at once, and summoning happens before the game.
        Working::Enchant(_) | Working::Summon { .. } => {}
    }
}

/// On Ballistic Skill, with no penalty for moving, range or cover.
fn finds_its_mark(referee: &mut Referee, casting: &mut Casting, target: ModelId) -> bool {
    let warrior = referee.game.warrior(target);
    let pips = i32::from(warrior.is(Trait::Large)) - i32::from(warrior.numbers.missile_evasion);
    let needed = Target::new(7 - i32::from(referee.game.stat(casting.caster, Stat::Bs)) - pips);
    let roll = casting.dice.d6();
    if !needed.is_met_by(roll) {
        referee.report(target, Effect::MissedByTheSpell, Some(roll.face()));
    }
    needed.is_met_by(roll)
}

fn scare(referee: &mut Referee, model: ModelId, caster: ModelId) {
    if !referee.game.warrior(model).is(Trait::ImmuneToPsychology) {
        fleeing::break_from(referee, model, caster.into());
    }
}

fn carry(referee: &mut Referee, model: ModelId, to: Position) {
    referee.game.actions.may_not_hide |= model;
    movement::relocate(referee, model, MoveKind::Magic, &[referee.game.position(model), to], [Inches::ZERO; 2], None);
}

fn push(referee: &mut Referee, casting: &mut Casting, model: ModelId) {
    let (heading, distance) =
        (compulsory_moves::heading(&referee.game, casting.caster, model), casting.dice.d6().face().into());
    let (rest, stop) = compulsory_moves::trace(&referee.game, model, heading, distance);
    if rest != referee.game.position(model) {
        carry(referee, model, rest);
    }
    let hit = casting.hit(3);
    match stop {
        Stop::Nothing => {}
        Stop::Wall => _ = take_hit(referee, &mut casting.dice, model, &hit),
        Stop::Model(other) => {
            [model, other].into_iter().for_each(|one| _ = take_hit(referee, &mut casting.dice, one, &hit))
        }
        Stop::Brink => topple(referee, model, casting.caster),
        Stop::TableEdge => {
            referee.game.take_off(model);
            referee.game.fled |= model;
            referee.tell(Event::Fled { model });
        }
    }
}

/// Off the nearest edge of the floor that it is on.
fn topple(referee: &mut Referee, model: ModelId, by: ModelId) {
    let stand = referee.game.stand(model);
    let (Level::Floor(id) | Level::Ladder(id)) = stand.position.level else { return };
    let (rect, at) = (referee.game.layout.piece(id).rect, stand.position.at);
    let edge = Edge::nearest(rect, at);
    let below = edge.foot(rect, at) + edge.outward() * (stand.base.radius() + 0.05);
    falling::fall(referee, model, referee.game.layout.ground(below), Some(by));
}

fn rouse(referee: &mut Referee, model: ModelId) {
    if !referee.game.standing.contains(model) {
        referee.game.models[model].body.state = State::Standing;
        referee.game.note_state(model);
        referee.tell(Event::Recover { model, now: State::Standing });
    }
}

/// The caster picks the characteristic: we take Attacks for one who has a single attack, and otherwise Toughness. An
/// enemy gains Ballistic Skill.
fn favour(referee: &mut Referee, model: ModelId, roll: u8) {
    referee.report(model, if roll == 1 { Effect::StruckDown } else { Effect::Favoured }, Some(roll));
    if roll == 1 {
        return put_down(referee, model, State::OutOfAction, None);
    }
    let pick = match model.owner() == Some(referee.game.active) {
        true if referee.game.stat(model, Stat::A) == 1 => Stat::A,
        true => Stat::T,
        false => Stat::Bs,
    };
    let body = &mut referee.game.models[model].body;
    for stat in Stat::ALL.into_iter().filter(|&stat| roll == 6 || stat == pick) {
        body.boost.stats[stat] += 1;
    }
    body.wounds = body.wounds.saturating_add(u8::from(roll == 6));
}

fn fly(referee: &mut Referee, model: ModelId, order: Cast, runs_down: bool) {
    let enemy = order.target;
    let Some(place) = order.place.or_else(|| targets::landing_by(&referee.game, model, enemy)) else { return };
    carry(referee, model, place);
    if enemy == model {
        return;
    }
    if runs_down && referee.game.fleeing.contains(enemy) {
        free_hit(referee, model, enemy);
    }
    if referee.game.on_table().contains(enemy) && referee.game.standing.contains(model) {
        charge::reach_target(referee, model, enemy);
    } else if referee.game.on_table().contains(model) {
        charge::engage_the_touching(referee, model);
    }
}

/// Into the nearest enemy that it can reach, or else towards the nearest.
fn hurry(referee: &mut Referee, model: ModelId) {
    let (game, reach) = (&referee.game, movement::walking_speed(&referee.game, model));
    let enemies = (game.on_table() - game.hidden).of(!model.side());
    let gaps = game.crowd.gaps(game.stand(model), !model.side());
    if !gaps.outwards(gaps.within(reach, enemies)).any(|enemy| compulsory_moves::run_into(referee, model, enemy, reach))
        && let Some(enemy) = gaps.nearest(enemies)
    {
        compulsory_moves::move_towards(referee, model, enemy, reach);
    }
}

pub(super) fn slip_away(referee: &mut Referee, model: ModelId, distance: Inches) {
    let Some(foe) = referee.game.foes(model).first() else { return };
    let (rest, _) =
        compulsory_moves::trace(&referee.game, model, compulsory_moves::heading(&referee.game, foe, model), distance);
    if rest != referee.game.position(model) {
        carry(referee, model, rest);
    }
}
