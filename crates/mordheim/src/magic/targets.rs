//! Whom a spell may be aimed at, and whom it would touch. A chosen target must be in sight, as the 2002 Annual rules;
//! an area catches the unseen and the hidden too.

use watchsim_tabletop::{Inches, Kind, Level, ModelId, ModelSet, PieceId, Position, Sight, Stand, Vec2};
use watchsim_warriors::{AimedAt, Mark, Spell, SpellEffect, Whom, Working};

use crate::Game;
use crate::rules::charge::TOUCHING;
use crate::rules::vision;

/// A base this near to a building is touching it.
const AT_THE_WALL: Inches = Inches(0.25);

pub fn spell_targets(game: &Game, caster: ModelId, spell: &Spell) -> ModelSet {
    let (side, foes) = (caster.side(), game.foes(caster));
    if spell.not_in_combat && foes.any() {
        return ModelSet::EMPTY;
    }
    let seen = |among: ModelSet| {
        let near = game.crowd.within(game.stand(caster), spell.range, among);
        near.filter(|other| other == caster || foes.contains(other) || game.sight(caster, other) != Sight::Blocked)
    };
    let unhidden = (game.on_table() - game.hidden) & game.enemies_of(side);
    let enemies = || seen(unhidden).filter(|enemy| vision::sees(game, caster, enemy));
    let friends = || seen(game.on_table().of(side));
    let targets = match spell.aimed_at {
        AimedAt::Caster => return caster.into(),
        AimedAt::Enemy | AimedAt::FirstInLine => enemies(),
        AimedAt::ClosestEnemy if foes.any() => foes,
        AimedAt::ClosestEnemy => {
            // As with a shot, the fallen and the fleeing may be passed over.
            let enemies = enemies();
            let closest = game.nearest_of(caster, enemies & game.steady());
            let limit = closest.map_or(Inches::ENDLESS, |enemy| game.gap(caster, enemy));
            enemies.filter(|enemy| game.gap(caster, enemy).is_within(limit))
        }
        AimedAt::Friend => friends(),
        AimedAt::Anyone => friends() | enemies(),
        AimedAt::Anywhere => enemies() | caster,
        AimedAt::Fallen => (game.out_of_action - game.magic.fallen_before[side] - game.pairing.summoned).of(side),
        AimedAt::Building => unhidden
            .filter(|enemy| building_by(game, caster, spell, enemy).is_some() && vision::sees(game, caster, enemy)),
    };
    targets.filter(|target| spell.effects.iter().all(|effect| allows(game, caster, effect, target)))
}

fn allows(game: &Game, caster: ModelId, effect: &SpellEffect, target: ModelId) -> bool {
    let is_possible = match effect.working {
        Working::Fly { .. } if target != caster => {
            !game.body(target).is(Mark::Elusive)
                && !game.foes(caster).contains(target)
                && landing_by(game, caster, target).is_some()
        }
        Working::Enchant(enchantment) if enchantment.marks.contains(Mark::Enthralled) => !target.is_neutral(),
        Working::Scare => !game.body(target).is_emboldened(),
        Working::Push => !game.engaged.contains(target),
        Working::Hurry => (game.steady() - game.engaged - game.swimming).contains(target),
        _ => true,
    };
    is_possible && (effect.on != Whom::Target || effect.can_touch(game.warrior(target)))
}

/// Where one who flies at `enemy` comes down.
pub(super) fn landing_by(game: &Game, model: ModelId, enemy: ModelId) -> Option<Position> {
    let (mover, stand) = (game.dry_mover(model), game.stand(enemy));
    let approach = (mover.start().at - stand.position.at).normalize_or(Vec2::X);
    mover.places_beside(stand, approach).find(|place| !matches!(place.level, Level::Ladder(_)))
}

pub fn may_fly_to(game: &Game, model: ModelId, spell: &Spell, place: Position) -> bool {
    let from = game.position(model);
    let is_a_place = match place.level {
        Level::Ground => place == game.layout.ground(place.at),
        Level::Floor(id) => game.layout.piece(id).has_floor() && place.z == game.layout.piece(id).top(),
        Level::Ladder(_) => false,
    };
    let distance = Inches(Vec2::new(from.at.distance(place.at), from.z - place.z).length());
    is_a_place && distance.is_within(spell.range) && game.dry_mover(model).can_rest(place)
}

fn touches_building(game: &Game, model: ModelId, building: PieceId) -> bool {
    game.layout.gap_to(building, game.position(model).at, game.base(model)) < AT_THE_WALL
}

/// The building in the caster's range that `enemy` is in or touching.
fn building_by(game: &Game, caster: ModelId, spell: &Spell, enemy: ModelId) -> Option<PieceId> {
    let Stand { position, base } = game.stand(caster);
    if game.gap(caster, enemy) > spell.range + Inches(12.0) {
        return None;
    }
    let buildings = game.layout.pieces().filter(|(_, piece)| matches!(piece.kind, Kind::Ruin | Kind::Tower));
    buildings.map(|(id, _)| id).find(|&id| {
        game.layout.gap_to(id, position.at, base).is_within(spell.range) && touches_building(game, enemy, id)
    })
}

/// The model that a spell aimed at `target` strikes.
pub fn struck_by(game: &Game, caster: ModelId, spell: &Spell, target: ModelId) -> ModelId {
    if spell.aimed_at != AimedAt::FirstInLine {
        return target;
    }
    let between = game.crowd.screening(game.stand(caster), game.stand(target), game.standing - caster - target);
    let (from, to) = (game.position(caster).at, game.position(target).at);
    let on_the_line = between.filter(|other| {
        let at = game.position(other).at;
        watchsim_tabletop::nearest_on_line(from, to, at).distance(at) < game.base(other).radius()
    });
    game.nearest_of(caster, on_the_line).unwrap_or(target)
}

/// Whom one effect of a spell falls on, if the spell strikes `target`.
pub fn touched_by(game: &Game, caster: ModelId, spell: &Spell, effect: &SpellEffect, target: ModelId) -> ModelSet {
    let (side, all) = (caster.side(), game.on_table());
    let near = |centre: ModelId, among: ModelSet| {
        game.crowd.within(game.stand(centre), effect.within.max(TOUCHING), among) | game.foes(centre) & among
    };
    let building = || building_by(game, caster, spell, target);
    let touched = match effect.on {
        Whom::Target => target.into(),
        Whom::Caster => caster.into(),
        Whom::Friends => near(caster, all.of(side)),
        Whom::Enemies => near(caster, all & game.enemies_of(side)),
        Whom::Others => near(caster, all - caster),
        Whom::Bystanders => near(target, all - target),
        Whom::Besiegers => building().map_or(ModelSet::EMPTY, |id| {
            (all & game.enemies_of(side)).filter(|enemy| touches_building(game, enemy, id))
        }),
        Whom::Occupants => building().map_or(ModelSet::EMPTY, |id| {
            game.crowd.on_level(Level::Floor(id), all) | game.crowd.on_level(Level::Ladder(id), all)
        }),
    };
    touched.filter(|model| effect.can_touch(game.warrior(model)))
}
