//! Models that a spell adds to the table. The summoned are no part of their warband's size, losses or experience.

use watchsim_tabletop::{Inches, Level, ModelId, ModelSet, Position, Roll, Side, Stand};
use watchsim_warriors::{Body, Spell, Warband, Working};

use crate::magic::{casting, enchantments};
use crate::rules::{deployment, movement};
use crate::{Event, Game};
use crate::{Purpose, Referee};

/// How many a spell summons, and how near to the caster.
fn summonings(spell: &Spell) -> impl Iterator<Item = (watchsim_settings::DiceExpr, Inches)> {
    spell.effects.iter().filter_map(|effect| match effect.working {
        Working::Summon { count } => Some((count, effect.within)),
        _ => None,
    })
}

/// The slots after the roster's that the warband's casters could fill.
pub(crate) fn spare_slots(side: Side, warband: &Warband) -> ModelSet {
    let magic = warband.warriors.iter().flat_map(|warrior| &warrior.magic).filter(|_| warband.summons.is_some());
    let spells = magic.flat_map(|magic| warband.spells.iter().filter(|spell| magic.may_know(spell)));
    let most: usize = spells.flat_map(summonings).map(|(count, _)| count.max().max(0) as usize).sum();
    let size = warband.warriors.len();
    ModelSet::roster(side, size + most) - ModelSet::roster(side, size)
}

/// The models that a spell has added to this game.
pub fn summoned(game: &Game) -> ModelSet {
    game.magic.summoned
}

/// A free place on the ground within `range` of `caster`, towards the enemy.
fn room_by(
    game: &Game,
    model: ModelId,
    caster: ModelId,
    range: Inches,
    accepts: impl Fn(Position) -> bool,
) -> Option<Position> {
    let (stand, base) = (game.stand(caster), game.base(model));
    let enemy = game.nearest_of(caster, game.on_table().of(!caster.side()));
    let wish = enemy.map_or(stand.position.at, |enemy| stand.position.at.move_towards(game.position(enemy).at, 2.0));
    movement::room_near(game, model, game.layout.ground(wish), |position| {
        let place = Stand { position, base };
        position.level == Level::Ground
            && stand.gap(place).is_within(range)
            && !game.layout.is_in_water(place)
            && accepts(position)
    })
}

fn summoning_range(game: &Game, caster: ModelId) -> Option<Inches> {
    casting::spells_of(game, caster).flat_map(|known| summonings(known.spell)).map(|(_, range)| range).next()
}

/// Rolls how many `caster` summons.
pub(super) fn roll_for_summoned(referee: &mut Referee, caster: ModelId) {
    for (count, _) in casting::spells_of(&referee.game, caster).flat_map(|known| summonings(known.spell)) {
        let count = referee.dice.for_model(caster, Purpose::SPELL).throw(count).max(0) as usize;
        let free = referee.game.pairing.summoned.of(caster.side()) - referee.game.magic.summoned;
        referee.game.magic.summoned |= free.iter().take(count).collect::<ModelSet>();
    }
}

/// They start beside their summoner and in his zone, or come on with him if he is in reserve.
pub(crate) fn place_the_summoned(referee: &mut Referee) {
    for model in referee.game.magic.summoned {
        let game = &referee.game;
        let mut casters = (game.pairing.specialists.casters - game.absent()).of(model.side()).iter();
        let summoner = casters.find_map(|caster| Some((caster, summoning_range(game, caster)?)));
        let place = summoner.filter(|&(caster, _)| game.on_table().contains(caster)).and_then(|(caster, range)| {
            room_by(game, model, caster, range, |place| {
                deployment::is_in_zone(game, model, place)
                    || !deployment::is_in_zone(game, caster, game.position(caster))
            })
        });
        referee.game.active = model.side();
        if let Some(at) = place {
            referee.game.put(model, at);
            referee.tell(Event::Deploy { model, at });
        } else if summoner.is_some_and(|(caster, _)| referee.game.in_reserve.contains(caster)) {
            referee.game.in_reserve |= model;
            referee.tell(Event::HeldBack { model });
        } else {
            referee.game.magic.summoned -= model;
        }
    }
}

/// One who returns is no longer a loss.
pub(super) fn raise(referee: &mut Referee, model: ModelId, caster: ModelId, range: Inches) {
    let Some(at) = room_by(&referee.game, model, caster, range, |_| true) else { return };
    enchantments::strip_of_spells(referee, model);
    referee.game.models[model].body = Body::fresh(referee.game.warrior(model));
    referee.game.out_of_action -= model;
    referee.game.put(model, at);
    referee.game.actions.moved |= model;
    referee.tell(Event::Arrive { model, at });
}
