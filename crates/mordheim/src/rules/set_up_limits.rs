//! Limits on setting up, beyond a zone. Those that depend on where others stand give way when there is no room.

use watchsim_settings::{Knob, knobs};
use watchsim_tabletop::{Edge, Inches, ModelId, ModelSet, Position, Side, Sight, Stand, Vec2};

use crate::Game;
use crate::rules::{deployment, movement, packing};

/// The inches between the places that the referee tries.
const GRID: f32 = 1.0;

knobs! {
    /// More that a scenario may ask of a side's set-up.
    pub struct SetUpLimits {
        /// Whether `spacing` shrinks, an inch at a time, until all the side fits.
        spacing_shrinks: bool = false => Knob::harness().unless("spacing", &["0"])
            .worded("{That gap shrinks until they all fit.|}"),
        /// Each model must be this near to a friend who is already set up.
        together: Option<Inches> = None => Knob::harness().range(0.5, 120.0).explore(2.0, 12.0).step(2.0)
            .worded("Each of the {side}'s models sets up within {} of one already placed."),
        /// Whether each must be out of sight of the enemy. One who finds no such place must be in cover, if he can be.
        out_of_sight: bool = false => Knob::harness()
            .worded("The {side}'s models {must be out of sight of the enemy, or else in cover|-}."),
        /// Whether each must be further from every enemy than he can charge.
        out_of_reach: bool = false => Knob::harness()
            .worded("The {side}'s models {must be out of|-} the enemy's charge range."),
        /// Whether there must be a model nearest to each of the four table edges.
        every_edge: bool = false => Knob::harness()
            .worded("The {side} {must have|-} a model nearest to each table edge."),
        /// A named zone that the leader must be in as well.
        leader_in: Option<String> = None => Knob::harness()
            .worded("The {side}'s leader sets up in the {}."),
        /// Whether nobody may be further from the table's edges than the leader is.
        leader_inmost: bool = false => Knob::harness()
            .worded("{Nobody may be further from the table's edges than his leader.|}"),
    }
}

/// What is asked of a side as it sets up. The default asks the least.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// As far as it has shrunk.
    spacing: Inches,
    /// Whether the limits that depend on where others stand are in force.
    are_kept: bool,
    /// Whether cover will do for being out of sight, and whether open ground will.
    cover_will_do: bool,
    may_be_seen: bool,
    /// The models that have yet to be set up.
    waiting: usize,
}

#[inline]
pub(crate) fn spacing(game: &Game, side: Side) -> Inches {
    let deployment = &game.scenario.sides[side].deployment;
    if deployment.limits.spacing_shrinks { game.set_up_limits[side].spacing } else { deployment.spacing }
}

/// Whether the limits in force let `model` start at `stand`.
#[inline]
pub(crate) fn allow(game: &Game, model: ModelId, stand: Stand) -> bool {
    let (side, deployment) = (model.side(), &game.scenario.sides[model.side()].deployment);
    let leaders_region = deployment.leaders_region.as_ref().filter(|_| game.pairing.leader(side) == Some(model));
    deployment.region.iter().chain(leaders_region).all(|it| it.holds(game, stand.position.at, stand.base))
        && (!game.set_up_limits[side].are_kept || suits_the_others(game, model, stand))
}

fn suits_the_others(game: &Game, model: ModelId, stand: Stand) -> bool {
    let (side, table) = (model.side(), game.layout.table());
    let (rule, now) = (&game.scenario.sides[side].deployment.limits, game.set_up_limits[side]);
    let (friends, enemies) = (game.on_table().of(side) - model, game.on_table().of(!side));
    let (edge_of, inset) = (|at: Vec2| Edge::nearest(table, at), |at: Vec2| Edge::nearest(table, at).inset(table, at));
    let is_manned = |edge: Edge| friends.iter().any(|friend| edge_of(game.position(friend).at) == edge);
    let unmanned = || Edge::ALL.iter().filter(|&&edge| !is_manned(edge)).count();
    let leader = game.pairing.leader(side).filter(|&it| rule.leader_inmost && friends.contains(it));
    let is_concealed_from = |enemy| match game.layout.sight(game.stand(enemy), stand) {
        Sight::Blocked => true,
        Sight::Cover => now.cover_will_do,
        Sight::Clear => false,
    };
    rule.together.is_none_or(|range| friends.is_empty() || game.crowd.within(stand, range, friends).any())
        && leader.is_none_or(|leader| inset(stand.position.at) <= inset(game.position(leader).at))
        && !(rule.every_edge && now.waiting <= unmanned() && is_manned(edge_of(stand.position.at)))
        && !(rule.out_of_reach && game.crowd.within(stand, longest_charge(game, model), enemies).any())
        && (!rule.out_of_sight || now.may_be_seen || enemies.iter().all(is_concealed_from))
}

fn longest_charge(game: &Game, model: ModelId) -> Inches {
    let is_long = game.warrior(model).is(watchsim_warriors::Trait::LongCharge);
    movement::full_speed(game, model) + Inches(if is_long { 3.0 } else { 0.0 })
}

/// Puts the side's limits in force, with the widest spacing at which `models` fit.
pub(crate) fn impose(game: &mut Game, side: Side, models: ModelSet) {
    let deployment = &game.scenario.sides[side].deployment;
    if deployment.limits == SetUpLimits::default() {
        return;
    }
    game.set_up_limits[side].spacing = deployment.spacing;
    while deployment.limits.spacing_shrinks && spacing(game, side) > Inches::ZERO && !packing::would_fit(game, models) {
        game.set_up_limits[side].spacing = (spacing(game, side) - Inches(1.0)).max(Inches::ZERO);
    }
    game.set_up_limits[side].are_kept = true;
}

/// Those of `waiting` who may be set up next. A leader whose place is limited, or limits the others', comes first.
pub(crate) fn next_of(game: &mut Game, side: Side, waiting: ModelSet) -> ModelSet {
    game.set_up_limits[side].waiting = waiting.len();
    let rule = &game.scenario.sides[side].deployment.limits;
    let leader = game.pairing.leader(side).filter(|&it| waiting.contains(it));
    leader.filter(|_| rule.leader_inmost || rule.leader_in.is_some()).map_or(waiting, ModelSet::from)
}

/// For a player who has found no room: the legal place nearest to the side's other models, or to the enemy. Only if
/// there is none does being out of sight give way.
pub(crate) fn find_room(game: &mut Game, waiting: ModelSet) -> Option<(ModelId, Position)> {
    let model = waiting.first().filter(|model| game.set_up_limits[model.side()].are_kept)?;
    let side = model.side();
    let company = Some(game.on_table().of(side)).filter(|it| it.any()).unwrap_or(game.on_table());
    let wish = company.iter().map(|it| game.position(it).at).sum::<Vec2>() / company.len().max(1) as f32;
    loop {
        let bounds = deployment::zone(game, side).bounds().clipped_to(game.layout.table());
        let mut nearest: Option<Position> = None;
        for place in packing::rows_from(Edge::South, bounds.grown(-0.5), GRID).map(|at| game.layout.ground(at)) {
            if nearest.is_none_or(|it| place.at.distance_squared(wish) < it.at.distance_squared(wish))
                && game.dry_mover(model).can_rest(place)
                && deployment::is_in_zone(game, model, place)
            {
                nearest = Some(place);
            }
        }
        let (rule, now) = (&game.scenario.sides[side].deployment.limits, &mut game.set_up_limits[side]);
        if nearest.is_some() || !rule.out_of_sight || now.may_be_seen {
            return nearest.map(|place| (model, place));
        }
        (now.may_be_seen, now.cover_will_do) = (now.cover_will_do, true);
    }
}

/// The last resort: packs the side with no regard to where others stand.
pub(crate) fn pack_without_them(game: &mut Game, side: Side, models: ModelSet) -> Result<(), Side> {
    if std::mem::take(&mut game.set_up_limits[side].are_kept) { packing::repack(game, models) } else { Err(side) }
}
