//! Who knows which spells, who may cast, and the roll to cast.

use watchsim_tabletop::{ModelId, ModelSet, Position, Roll, surprise, two_d6_at_most};
use watchsim_warriors::{AimedAt, Mark, Spell, Stat, State, Trait, Until, roll_injury};

use crate::magic::{enchantments, resolution, summoning, targets};
use crate::rules::vision;
use crate::rules::{hiding, leadership};
use crate::{Event, Game, Illegal, Reason, Test};
use crate::{Moment, Purpose, Referee, Status};

/// A spell as one caster knows it.
#[derive(Clone, Copy, Debug)]
pub struct Known<'s> {
    /// Its place among the spells of his warband.
    pub index: usize,
    pub spell: &'s Spell,
    easier_by: u8,
}

impl Known<'_> {
    /// `None` for a spell that is not cast during a battle.
    pub fn difficulty(&self) -> Option<u8> {
        self.spell.difficulty.map(|difficulty| difficulty.saturating_sub(self.easier_by))
    }
}

/// A player's order to cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    /// A [`Known::number`].
    pub spell: usize,
    /// One of [`targets::spell_targets`]: the caster, for a spell that is aimed at nobody else.
    pub target: ModelId,
    /// Where a caster flies to who charges nobody.
    pub place: Option<Position>,
    pub reason: Reason,
}

const SCROLL: u8 = 2;

pub fn spells_of<'s>(game: &Game<'s>, model: ModelId) -> impl Iterator<Item = Known<'s>> + use<'s> {
    let (magic, rolled) = (game.warrior(model).magic.as_deref(), game.magic.rolled[model]);
    game.pairing.warbands[model.side()].spells.iter().enumerate().filter_map(move |(number, spell)| {
        let magic = magic?;
        let named = magic.known.iter().find(|known| (known.lore, known.number) == (spell.lore, spell.number));
        let was_rolled = spell.lore == magic.lore && rolled >> spell.number & 1 == 1;
        let easier_by = named.map_or(0, |named| named.easier_by);
        (was_rolled || named.is_some()).then_some(Known { index: number, spell, easier_by })
    })
}

/// The active side's casters who may cast: in combat too, and after running, a failed charge or standing up.
#[inline]
pub(crate) fn able_to_cast(game: &Game) -> ModelSet {
    let casters = (game.pairing.specialists.casters & game.steady()).of(game.active);
    game.without_status(Status::MayNotShoot, casters - game.actions.may_not_cast)
}

/// Whether `model` has made an attempt this turn.
pub fn has_cast(game: &Game, model: ModelId) -> bool {
    game.actions.have_cast.contains(model)
}

/// Whether the spell is one that he can still cast in this battle.
pub fn is_castable(game: &Game, model: ModelId, known: Known) -> bool {
    known.spell.difficulty.is_some() && !(known.spell.once && game.magic.spent.contains(model))
}

/// A Scribe picks one spell beforehand; we spend his scroll on the first that he tries.
pub fn casting_bonus(game: &Game, model: ModelId, spell: &Spell) -> u8 {
    let warrior = game.warrior(model);
    let scroll = if warrior.is(Trait::Scribe) && !game.magic.scrolls_read.contains(model) { SCROLL } else { 0 };
    let numbers = &warrior.numbers;
    scroll.saturating_add_signed(if spell.lore.is_prayers() { numbers.prayer_bonus } else { numbers.casting_bonus })
}

fn check_cast<'s>(game: &Game<'s>, model: ModelId, cast: Cast) -> Result<Known<'s>, Illegal> {
    let known = spells_of(game, model).find(|known| known.index == cast.spell && is_castable(game, model, *known));
    let known = known.ok_or(Illegal::Spell)?;
    if !targets::spell_targets(game, model, known.spell).contains(cast.target) {
        return Err(Illegal::Target);
    }
    let needs_a_place = known.spell.aimed_at == AimedAt::Anywhere && cast.target == model;
    match cast.place {
        Some(place) if needs_a_place && targets::may_fly_to(game, model, known.spell, place) => Ok(known),
        None if !needs_a_place => Ok(known),
        _ => Err(Illegal::NoRoom),
    }
}

/// A spell that he rolls twice is rolled again.
pub(crate) fn roll_for_spells(referee: &mut Referee) {
    for model in referee.game.pairing.specialists.casters {
        let wanted = referee.game.warrior(model).magic.as_ref().map_or(0, |magic| magic.rolled.min(6));
        let mut dice = referee.dice.for_model(model, Purpose::LORE);
        let faces = &mut referee.game.magic.rolled[model];
        while faces.count_ones() < wanted.into() {
            *faces |= 1 << dice.d6().face();
        }
        summoning::roll_for_summoned(referee, model);
    }
}

pub(crate) fn announce_spells(referee: &mut Referee) {
    for model in referee.game.pairing.specialists.casters.filter(|model| referee.game.magic.rolled[model] != 0) {
        referee.game.active = model.side();
        for known in spells_of(&referee.game, model) {
            referee.tell(Event::SpellRolled { model, spell: &known.spell.name });
        }
    }
}

/// Spells come before shots, since some of them move models or start combats.
#[inline]
pub(crate) fn cast_spells(referee: &mut Referee) {
    enchantments::end_spells_of_side(referee, Until::NextShooting);
    for model in able_to_cast(&referee.game) {
        if able_to_cast(&referee.game).contains(model) && attempt(referee, model) && has_aptitude(referee, model) {
            attempt(referee, model);
        }
    }
}

fn has_aptitude(referee: &Referee, model: ModelId) -> bool {
    let warrior = referee.game.warrior(model);
    warrior.is(Trait::MagicalAptitude)
        && warrior.is(Trait::Wizard)
        && (able_to_cast(&referee.game) - referee.game.engaged).contains(model)
}

/// Asks the player for a spell and rolls to cast it. Gives whether the roll was made.
fn attempt(referee: &mut Referee, model: ModelId) -> bool {
    let side = model.side();
    let Some(mut cast) = referee.players[side].cast(&referee.game, model) else { return false };
    if cast.target.owner() != Some(side)
        && vision::look(referee, model)
        && check_cast(&referee.game, model, cast).is_err()
    {
        let Some(instead) = referee.players[side].cast(&referee.game, model) else { return false };
        cast = instead;
    }
    let known = match check_cast(&referee.game, model, cast) {
        Ok(known) => known,
        Err(why) => {
            referee.refuse(side, Some(model), why);
            return false;
        }
    };
    if has_cast(&referee.game, model)
        && !leadership::passes_test(referee, model, Test::Aptitude, referee.game.stat(model, Stat::T), false)
    {
        let mut dice = referee.dice.for_model(model, Purpose::HAZARD);
        roll_injury(referee, &mut dice, model, None, State::Stunned);
        return false;
    }
    referee.tell(Event::Decision { side, model: Some(model), reason: cast.reason });
    referee.game.actions.have_cast |= model;
    referee.game.actions.may_not_shoot |= model;
    hiding::reveal(referee, model);
    referee.notify(Moment::Casts(model));
    let needed = known.difficulty().unwrap_or_default();
    let roll = roll_to_cast(referee, model, known.spell, needed);
    let target = (known.spell.aimed_at != AimedAt::Caster).then_some(cast.target);
    referee.tell(Event::Cast { model, spell: &known.spell.name, target, needed, roll, cast: roll >= needed });
    if roll >= needed {
        if known.spell.once {
            referee.game.magic.spent |= model;
        }
        resolution::resolve(referee, model, known.index, cast);
    }
    true
}

/// After a failure, Mind Focus re-rolls the lower die, and the Luck of Shemtek re-rolls both dice.
fn roll_to_cast(referee: &mut Referee, model: ModelId, spell: &Spell, needed: u8) -> u8 {
    let bonus = casting_bonus(&referee.game, model, spell);
    referee.game.magic.scrolls_read |= model;
    let mut dice = referee.dice.for_model(model, Purpose::CASTING);
    let (one, other) = (dice.d6().face(), dice.d6().face());
    let fails = two_d6_at_most(i32::from(needed) - i32::from(bonus) - 1);
    referee.note_test(model, surprise(one + other + bonus >= needed, 1.0 - fails));
    let natural = if one + other + bonus >= needed {
        one + other
    } else if referee.game.warrior(model).is(Trait::MindFocus) {
        one.max(other) + dice.d6().face()
    } else if referee.game.body(model).is(Mark::Fortunate) {
        dice.two_d6()
    } else {
        one + other
    };
    natural + bonus
}
