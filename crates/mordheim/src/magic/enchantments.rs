//! Spells that last: laying them on, keeping them up and taking them off.

use watchsim_tabletop::{Inches, ModelId, ModelSet, Roll, Side};
use watchsim_warriors::{Body, Enchantment, Mark, SpellEffect, Stat, Until, Working};

use crate::magic::{resolution, targets};
use crate::rules::leadership;
use crate::{Effect, Event, Game, Test};
use crate::{Moment, Purpose, Referee};

/// One enchantment in force.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveEnchantment {
    caster: ModelId,
    /// Its spell's place among those of the caster's warband.
    spell: usize,
    enchantment: Enchantment,
    on: ModelSet,
    /// The caster's Wounds when he cast it.
    wounds: u8,
}

/// Adds the enchantment's bonuses `times` times: once, or minus once.
fn add_bonuses(body: &mut Body, enchantment: &Enchantment, times: i8) {
    for stat in Stat::ALL {
        body.boost.stats[stat] += times * enchantment.boost.stats[stat];
    }
    body.boost.melee_strength += times * enchantment.boost.melee_strength;
}

/// Gives the enchantment's marks and saves, which do not add up, or takes them away.
fn set_marks_and_saves(body: &mut Body, enchantment: &Enchantment, on: bool) {
    body.marks = if on { body.marks.and(enchantment.marks) } else { body.marks.without(enchantment.marks) };
    for (has, given) in [(&mut body.boost.save, enchantment.boost.save), (&mut body.boost.aura, enchantment.boost.aura)]
    {
        if given != 0 {
            *has = if on { given } else { 0 };
        }
    }
}

/// Whether an earlier casting of his spell of that [`crate::Known::number`] still lasts.
pub fn is_in_force(game: &Game, caster: ModelId, spell: usize) -> bool {
    game.magic.lasting.iter().any(|lasting| (lasting.caster, lasting.spell) == (caster, spell))
}

pub(crate) fn rout_bonus(game: &Game, side: Side) -> u8 {
    let own = game.magic.lasting.iter().filter(|lasting| lasting.caster.side() == side);
    own.map(|lasting| lasting.enchantment.rout_bonus).fold(0, u8::max)
}

/// Moves enchantment `at` onto `models`, and off any others.
fn lay_on(game: &mut Game, at: usize, models: ModelSet) {
    let ActiveEnchantment { enchantment, on: before, .. } = game.magic.lasting[at];
    game.magic.lasting[at].on = models;
    for model in (before - models) | (models - before) {
        let body = &mut game.models[model].body;
        add_bonuses(body, &enchantment, if models.contains(model) { 1 } else { -1 });
        set_marks_and_saves(body, &enchantment, false);
        for lasting in game.magic.lasting.iter().filter(|lasting| lasting.on.contains(model)) {
            set_marks_and_saves(body, &lasting.enchantment, true);
        }
    }
}

pub(super) fn enchant(referee: &mut Referee, caster: ModelId, spell: usize, enchantment: Enchantment, on: ModelSet) {
    if on.is_empty() && enchantment.until != Until::CasterFalls {
        return;
    }
    if referee.game.magic.lasting.is_full() {
        lift(referee, 0);
    }
    let wounds = referee.game.body(caster).wounds;
    referee.game.magic.lasting.push(ActiveEnchantment { caster, spell, enchantment, on: ModelSet::EMPTY, wounds });
    let newest = referee.game.magic.lasting.len() - 1;
    lay_on(&mut referee.game, newest, on);
    for model in on - caster {
        referee.report(model, Effect::Enchanted, None);
        if enchantment.marks.contains(Mark::Enthralled) {
            referee.notify(Moment::Incapacitated(model));
            resolution::slip_away(referee, model, Inches(1.0));
            // If he has no room to step back, those who fight only him do.
            for foe in referee.game.foes(model).filter(|foe| referee.game.foes(foe) == model.into()) {
                resolution::slip_away(referee, foe, Inches(1.0));
            }
        }
    }
}

fn lift(referee: &mut Referee, at: usize) {
    lay_on(&mut referee.game, at, ModelSet::EMPTY);
    let ActiveEnchantment { caster, spell, .. } = referee.game.magic.lasting.remove(at);
    if !is_in_force(&referee.game, caster, spell) {
        let spell = &referee.game.pairing.warbands[caster.side()].spells[spell].name;
        referee.tell(Event::SpellEnds { model: caster, spell });
    }
}

#[inline]
fn lift_all(referee: &mut Referee, mut ends: impl FnMut(&mut Referee, ActiveEnchantment) -> bool) {
    for at in (0..referee.game.magic.lasting.len()).rev() {
        if ends(referee, referee.game.magic.lasting[at]) {
            lift(referee, at);
        }
    }
}

pub(super) fn strip_of_spells(referee: &mut Referee, model: ModelId) {
    referee.game.magic.lasting.iter_mut().for_each(|lasting| lasting.on -= model);
}

/// A spell cast again replaces its earlier casting.
pub(super) fn end_spell(referee: &mut Referee, caster: ModelId, spell: usize) {
    lift_all(referee, |_, lasting| (lasting.caster, lasting.spell) == (caster, spell));
}

#[inline]
pub(super) fn end_spells_of_side(referee: &mut Referee, until: Until) {
    let side = referee.game.active;
    lift_all(referee, |_, lasting| lasting.enchantment.until == until && lasting.caster.side() == side);
}

/// The start of a turn.
#[inline]
pub(crate) fn keep_up_spells(referee: &mut Referee) {
    let side = referee.game.active;
    lift_all(referee, |referee, ActiveEnchantment { caster, enchantment, on, .. }| match enchantment.until {
        Until::Resisted => (on & referee.game.on_table())
            .iter()
            .all(|model| model.owner() == Some(side) && leadership::passes_leadership(referee, model, Test::Spell)),
        _ if caster.side() != side => false,
        Until::NextTurn => true,
        Until::Fades => referee.dice.for_model(caster, Purpose::SPELL).d6().face() <= 2,
        Until::CasterWavers => !leadership::passes_leadership(referee, caster, Test::Spell),
        _ => false,
    });
}

/// Before each phase: ends what the caster's fall has ended, and moves each aura onto those now within it.
#[inline]
pub(crate) fn review_spells(referee: &mut Referee) {
    lift_all(referee, |referee, ActiveEnchantment { caster, enchantment, wounds, .. }| {
        let game = &referee.game;
        match enchantment.until {
            Until::EndOfTurn | Until::NextTurn | Until::NextShooting => false,
            Until::CasterFalls => !game.standing.contains(caster),
            Until::CasterWounded => !game.standing.contains(caster) || game.body(caster).wounds < wounds,
            _ => !game.on_table().contains(caster),
        }
    });
    for at in 0..referee.game.magic.lasting.len() {
        let (game, ActiveEnchantment { caster, spell, enchantment, .. }) =
            (&referee.game, referee.game.magic.lasting[at]);
        let spell = &game.pairing.warbands[caster.side()].spells[spell];
        let is_its = |effect: &&SpellEffect| effect.working == Working::Enchant(enchantment);
        if enchantment.until == Until::CasterFalls
            && let Some(effect) = spell.effects.iter().find(is_its)
        {
            let touched = targets::touched_by(game, caster, spell, effect, caster);
            lay_on(&mut referee.game, at, touched);
        }
    }
}

/// The end of a turn.
#[inline]
pub(crate) fn end_turn(referee: &mut Referee) {
    end_spells_of_side(referee, Until::EndOfTurn);
    review_spells(referee);
    referee.game.magic.fallen_before[referee.game.active] = referee.game.out_of_action;
}
