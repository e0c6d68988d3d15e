//! From a hit to an injury: the one sequence that shots, blows, falls and spells share.

use watchsim_tabletop::{D6, ModelId, Roll, Target, surprise};

use super::charts::{Attempt, stun_save};
use super::stakes::CRITICAL;
use crate::{Arena, AttackStep, CombatEvent, Critical, Fighter, Hit, Mark, Quality, SaveKind, Source, State, Trait};

/// How far a hit got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// Dodged, or cancelled by a lucky charm: as if it had never landed.
    Avoided,
    /// It failed to wound, or was saved.
    Unhurt,
    Wounded,
}

/// Resolves one hit on `target`: dodge, lucky charm, wound, critical, saves, lost wounds, injury and helmet.
#[inline]
pub fn take_hit<'w, A: Arena<'w>>(arena: &mut A, dice: &mut impl Roll, target: ModelId, hit: &Hit) -> Harm {
    let victim = arena.fighter(target);
    if victim.body.is_out() || avoids(arena, dice, target, &victim, hit) {
        return Harm::Avoided;
    }
    let (wounds, bonus) = unsaved_wounds(arena, dice, target, &victim, hit);
    if wounds == 0 {
        arena.after_hit(target, hit, Harm::Unhurt);
        return Harm::Unhurt;
    }
    let had = victim.body.wounds;
    let left = had.saturating_sub(wounds);
    arena.body_mut(target).wounds = left;
    arena.see(CombatEvent::WoundsLost { model: target, lost: wounds, left });
    if victim.warrior.is(Trait::Blackblood) && hit.source == Source::Melee {
        hit_all_touching(arena, dice, target, 3);
    }
    if hit.finishes || left == 0 && victim.warrior.is(Trait::NoInjuryRoll) {
        put_down(arena, target, State::OutOfAction, hit.by);
    } else if left == 0 {
        let rolls = wounds + 1 - had.max(1);
        injure(arena, dice, target, &Hit { injury_bonus: hit.injury_bonus + bonus, ..*hit }, rolls, State::OutOfAction);
    }
    arena.after_hit(target, hit, Harm::Wounded);
    Harm::Wounded
}

/// Spines and Blackblood: one hit, never critical, on each model that touches `model`.
#[cold]
pub(super) fn hit_all_touching<'w, A: Arena<'w>>(arena: &mut A, dice: &mut impl Roll, model: ModelId, strength: u8) {
    for other in arena.touching(model) {
        take_hit(arena, dice, other, &Hit::plain(Source::Hazard, strength, Some(model)));
    }
}

#[inline(always)]
fn avoids<'w, A: Arena<'w>>(arena: &mut A, dice: &mut impl Roll, target: ModelId, victim: &Fighter, hit: &Hit) -> bool {
    if saves(arena, dice, target, hit, SaveKind::Dodge, hit.dodge(victim.warrior)) {
        return true;
    }
    if victim.warrior.numbers.charm == 0 || victim.body.is(Mark::CharmUsed) {
        return false;
    }
    arena.body_mut(target).set(Mark::CharmUsed, true);
    saves(arena, dice, target, hit, SaveKind::Charm, victim.warrior.numbers.charm)
}

/// Tries a save that nothing modifies. A `need` of 0 is no save.
#[inline(always)]
fn saves<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    model: ModelId,
    hit: &Hit,
    kind: SaveKind,
    need: i8,
) -> bool {
    need != 0 && {
        let attempt = Attempt::once(Target::new(need.into())).or_again(arena.body(model).is(Mark::Fortunate));
        roll_save(arena, dice, model, hit, kind, attempt)
    }
}

fn roll_save<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    model: ModelId,
    hit: &Hit,
    kind: SaveKind,
    it: Attempt,
) -> bool {
    let (roll, saved) = it.roll(dice);
    let victim = arena.fighter(model);
    let spared = |rules: &_| match kind {
        SaveKind::Dodge | SaveKind::Charm => hit.harm_if_it_lands(&victim, rules),
        SaveKind::Armour | SaveKind::StepAside | SaveKind::Regeneration => hit.harm_if_unsaved(&victim),
        SaveKind::Helmet => hit.harm_of_state(State::Stunned, &victim) - hit.harm_of_state(State::KnockedDown, &victim),
    };
    arena.note_luck(AttackStep::Wound, model, |rules| -it.surprise(saved) * spared(rules));
    arena.see(CombatEvent::Save { model, kind, needed: it.needed, roll, saved });
    saved
}

/// How many wounds get through, and what a critical hit adds to their injury rolls.
#[inline(always)]
fn unsaved_wounds<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    target: ModelId,
    victim: &Fighter,
    hit: &Hit,
) -> (u8, i8) {
    let needed = hit.wound_needed(victim);
    let automatic = hit.wounds_automatically(victim.warrior);
    // A wound that is automatic is still rolled for, in case it is critical.
    let rolled = needed.filter(|_| !(automatic && hit.is(Quality::NoCriticals))).map(|needed| {
        let attempt = Attempt::once(needed).or_again(hit.by.is_some_and(|by| arena.body(by).is(Mark::Fortunate)));
        let (roll, wounded) = attempt.roll(dice);
        arena.note_luck(AttackStep::Wound, target, |rules| {
            let wounds = if automatic { 0.0 } else { attempt.surprise(wounded) };
            let six = surprise(roll == D6::SIX, attempt.chance_of(D6::SIX));
            let critical = hit.critical_needed(Some(needed), rules).filter(|&(_, confirm)| !confirm);
            wounds * hit.harm_if_it_wounds(victim, rules)
                + critical.map_or(0.0, |_| six * CRITICAL * hit.harm_if_unsaved(victim))
        });
        (roll, wounded)
    });
    let roll = rolled.map(|(roll, _)| roll);
    let wounded = automatic || rolled.is_some_and(|(_, wounded)| wounded);
    let shown = needed.filter(|_| !automatic);
    arena.see(CombatEvent::Wound { model: target, strength: hit.strength, needed: shown, roll, wounded });
    if !wounded {
        return (0, 0);
    }

    let critical = roll.and_then(|roll| roll_critical(arena, dice, target, hit, needed, roll));
    if critical.is_none_or(Critical::allows_save)
        && let Some(needed) = hit.save_needed(victim, arena.rules())
        && roll_save(arena, dice, target, hit, SaveKind::Armour, Attempt::fated(needed, victim))
    {
        return (0, 0);
    }
    // A weapon's own multiple wounds and a critical's do not multiply: the larger counts.
    let doubled = 1 + u8::from(critical.is_some() || hit.is(Quality::DoubleWounds));
    let dealt = if hit.is(Quality::D3Wounds) { dice.d3().max(doubled) } else { doubled };
    let mut wounds = 0;
    for _ in 0..dealt {
        let saved = saves(arena, dice, target, hit, SaveKind::StepAside, hit.step_aside(victim.warrior))
            || saves(arena, dice, target, hit, SaveKind::Regeneration, hit.regeneration(victim.warrior));
        wounds += u8::from(!saved);
    }
    (wounds, critical.map_or(0, Critical::injury_bonus))
}

/// Critical Hits: a warrior causes at most one in a phase. The book says so of close combat; we hold shooting to it
/// too.
#[inline(always)]
fn roll_critical<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    target: ModelId,
    hit: &Hit,
    needed: Option<Target>,
    to_wound: D6,
) -> Option<Critical> {
    let (face, confirm) = hit.critical_needed(needed, arena.rules())?;
    let by = hit.by?;
    if !face.is_met_by(to_wound) || arena.body(by).is(Mark::CriticalUsed) || confirm && dice.d6() != D6::SIX {
        return None;
    }
    arena.body_mut(by).set(Mark::CriticalUsed, true);
    let roll = dice.d6();
    let result = Critical::rolled(i32::from(roll.face()) + i32::from(hit.critical_bonus));
    arena.see(CombatEvent::Critical { model: target, roll, result });
    Some(result)
}

/// One injury roll with no wound, as some spells call for. It does no worse than `worst`.
pub fn roll_injury<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    target: ModelId,
    by: Option<ModelId>,
    worst: State,
) {
    injure(arena, dice, target, &Hit::plain(Source::Spell, 1, by), 1, worst);
}

/// Injuries: the highest of the rolls applies, and then the helmet.
#[inline]
fn injure<'w, A: Arena<'w>>(arena: &mut A, dice: &mut impl Roll, target: ModelId, hit: &Hit, rolls: u8, worst: State) {
    let warrior = arena.warrior(target);
    let mut state = State::Standing;
    for _ in 0..rolls {
        let roll = dice.d6();
        let result = hit.injury(i32::from(roll.face()) + i32::from(hit.injury_bonus), warrior).min(worst);
        let mut victim = arena.fighter(target);
        victim.body.state = victim.body.state.max(state);
        arena.note_luck(AttackStep::Injury, target, |_| {
            hit.harm_of_state(result, &victim) - hit.harm_of_injury(&victim, worst)
        });
        arena.see(CombatEvent::Injury { model: target, roll, bonus: hit.injury_bonus, result });
        state = state.max(result);
    }
    if state == State::Stunned
        && arena.body(target).state < State::Stunned
        && saves(arena, dice, target, hit, SaveKind::Helmet, stun_save(warrior))
    {
        state = State::KnockedDown;
    }
    put_down(arena, target, state, hit.by);
}

/// Leaves `model` in `state`, unless he is already worse off. One who feels no pain is knocked down, not stunned.
#[inline]
pub fn put_down<'w, A: Arena<'w>>(arena: &mut A, model: ModelId, mut state: State, by: Option<ModelId>) {
    if state == State::Stunned && arena.warrior(model).is(Trait::NoPain) {
        state = State::KnockedDown;
    }
    let body = arena.body_mut(model);
    if state <= body.state {
        return;
    }
    body.state = state;
    body.set(Mark::Frenzied, false);
    arena.see(match state {
        State::OutOfAction => CombatEvent::OutOfAction { model, by },
        State::Stunned => CombatEvent::Stunned { model, by },
        State::KnockedDown | State::Standing => CombatEvent::KnockedDown { model, by },
    });
    arena.after_downed(model, state, by);
}
