//! Fitting both warbands into their zones as tightly as they go: for checking that there is room, and for a player who
//! has found none.

use std::convert::Infallible;
use std::sync::{Arc, Weak};

use watchsim_settings::{Cached, Fault, Section, Settings};
use watchsim_tabletop::{BySide, D6, Edge, Inches, ModelSet, Rect, Side, Terrain, Vec2};

use crate::rules::deployment::{Deploy, is_in_zone, zone};
use crate::scenario::Sequence;
use crate::special::for_each_rule;
use crate::{Game, Pairing, Scenario, SpecialRule, Status};

/// Faces of the die that picks a side's edge.
const ONE_FOR_EACH_EDGE: [u8; 4] = [1, 2, 4, 6];

/// The inches between the points that are tried: for the tightest fit, and for a quick one with a base to each point.
const FINE: f32 = 0.25;
const COARSE: f32 = 1.25;

/// Points `step` apart, in rows that start along `edge`.
pub(crate) fn rows_from(edge: Edge, bounds: Rect, step: f32) -> impl Iterator<Item = Vec2> {
    let (inward, along) = (-edge.outward(), edge.outward().perp().abs());
    let start = Vec2::select(inward.cmplt(Vec2::ZERO), bounds.max, bounds.min);
    let [columns, rows] = [along, inward.abs()].map(|way| (bounds.size().dot(way) / step) as usize + 1);
    (0..columns * rows).map(move |it| start + (along * (it % columns) as f32 + inward * (it / columns) as f32) * step)
}

/// Sets one side's `models` down, a leader with a zone of his own first, and then the largest.
fn pack_side(game: &mut Game, side: Side, models: ModelSet, edge: Edge, step: f32) -> Result<(), Side> {
    let bounds = zone(game, side).bounds().clipped_to(game.layout.table());
    let has_own_zone = game.scenario.sides[side].deployment.leaders_region.is_some();
    let leader = models & ModelSet::from_iter(game.pairing.leader(side).filter(|_| has_own_zone));
    for models in [leader, (models - leader) & game.pairing.large, models - leader - game.pairing.large] {
        let mut points = rows_from(edge, bounds, step);
        for model in models {
            let mover = game.dry_mover(model);
            let mut places = points.by_ref().map(|point| game.layout.ground(point));
            match places.find(|&place| is_in_zone(game, model, place) && mover.can_rest(place)) {
                Some(place) => {
                    game.in_reserve -= model;
                    game.put(model, place);
                }
                None if game.has_status(model, Status::MayWaitForRoom) => game.in_reserve |= model,
                None => return Err(side),
            }
        }
    }
    Ok(())
}

const BOTH_FROM_THE_SOUTH: [(Side, Edge); 2] = [(Side::Defender, Edge::South), (Side::Attacker, Edge::South)];

fn pack(game: &mut Game, models: ModelSet, order: [(Side, Edge); 2], step: f32) -> Result<(), Side> {
    (models & game.on_table()).iter().for_each(|model| game.take_off(model));
    order.into_iter().try_for_each(|(side, edge)| pack_side(game, side, models.of(side), edge, step))
}

/// Whether one side's `models` could be set down. It leaves them off the table.
pub(crate) fn would_fit(game: &mut Game, models: ModelSet) -> bool {
    let in_reserve = game.in_reserve;
    let fits = pack(game, models, BOTH_FROM_THE_SOUTH, FINE).is_ok() && game.in_reserve == in_reserve;
    models.iter().for_each(|model| game.take_off(model));
    game.in_reserve = in_reserve;
    fits
}

/// Takes up `models` and sets them down again. Where zones meet, one side's rows can leave the other no room, so it
/// also tries the sides back to back, each way round. Gives a side that did not fit, if none of that does.
pub(crate) fn repack(game: &mut Game, models: ModelSet) -> Result<(), Side> {
    pack(game, models, BOTH_FROM_THE_SOUTH, FINE).or_else(|misfit| {
        let back_to_back =
            |side: Side| Edge::ALL.iter().map(move |&edge| ([(side, edge), (!side, edge.opposite())], FINE));
        let mut others = Side::BOTH.into_iter().flat_map(back_to_back).chain([(BOTH_FROM_THE_SOUTH, COARSE)]);
        others.find_map(|(order, step)| pack(game, models, order, step).ok()).ok_or(misfit)
    })
}

/// The most table that the side's starting models could need: as many as start, and the largest of them.
fn starters(scenario: &Scenario, pairing: &Pairing, side: Side) -> ModelSet {
    let roster = pairing.roster(side) - pairing.latecomers;
    let mut count = roster.len();
    for_each_rule!(scenario.rules, rule => count = count.saturating_sub(rule.held_back(pairing, side)));
    (roster & pairing.large).iter().chain(roster - pairing.large).take(count).collect()
}

fn all_starters(scenario: &Scenario, pairing: &Pairing) -> ModelSet {
    starters(scenario, pairing, Side::Attacker) | starters(scenario, pairing, Side::Defender)
}

/// Every table that a pairing can be asked to set up on.
fn tables<'s>(scenario: &'s Scenario, pairing: &'s Pairing) -> impl Iterator<Item = Game<'s>> {
    let rolls = |side: Side| {
        let count = if scenario.sides[side].deployment.is_rolled() { 4 } else { 1 };
        ONE_FOR_EACH_EDGE.into_iter().take(count).map(|face| Some(D6::showing(face)))
    };
    let rolls = rolls(Side::Attacker).flat_map(move |one| rolls(Side::Defender).map(move |other| BySide([one, other])));
    let turnings = if scenario.sequence.edges_by_lot { &[false, true][..] } else { &[false] };
    let layouts = (0..scenario.terrain.layouts()).flat_map(move |layout| turnings.iter().map(move |&it| (layout, it)));
    layouts.flat_map(move |(layout, turned_about)| {
        rolls.clone().map(move |deployment_roll| Game {
            turned_about,
            deployment_roll,
            ..Game::new(scenario, pairing, layout)
        })
    })
}

/// A side that does not fit in some game, and how many models it starts with.
fn misfit(scenario: &Scenario) -> Option<(Side, usize)> {
    scenario.pairings.iter().find_map(|pairing| {
        let models = all_starters(scenario, pairing);
        let side = tables(scenario, pairing).find_map(|mut game| repack(&mut game, models).err())?;
        Some((side, models.of(side).len()))
    })
}

/// Whether the quickest of [`repack`]'s ways sets everyone down on every table.
struct Roomy {
    is_so: bool,
    /// It keeps the address that this is cached by from being given to other terrain.
    _terrain: Weak<Terrain>,
}

impl Cached for Roomy {
    const CAPACITY: usize = 256;
}

fn is_roomy(scenario: &Scenario, settings: &Settings, pairing: &Pairing) -> bool {
    let models = all_starters(scenario, pairing);
    let sides = Side::BOTH
        .map(|side| (&scenario.sides[side].deployment, models.of(side).len(), (models & pairing.large).of(side).len()));
    let Sequence { deployment_gap, edges_by_lot, .. } = scenario.sequence;
    let key = format!("{:p} {:?}", scenario.terrain, (scenario.has_water(), deployment_gap, edges_by_lot, sides));
    let Ok(roomy) = settings.cached(&[], &key, || {
        let fits =
            |mut game: Game| pack(&mut game, models, BOTH_FROM_THE_SOUTH, COARSE).is_ok() && game.on_table() == models;
        Ok::<_, Infallible>(Roomy {
            is_so: tables(scenario, pairing).all(fits),
            _terrain: Arc::downgrade(&scenario.terrain),
        })
    });
    roomy.is_so
}

/// Refuses a scenario whose warbands may not fit, at the knob that is the cause. One that is refused is left altered.
pub(crate) fn check_room(scenario: &mut Scenario, settings: &Settings) -> Result<(), Fault> {
    if scenario.pairings.iter().all(|pairing| is_roomy(scenario, settings, pairing)) {
        return Ok(());
    }
    let Some((side, count)) = misfit(scenario) else { return Ok(()) };
    let fault = |key: &str, why: &str, remedy: &str| {
        Err(settings.fault(key, format!("the {side}'s {count} models do not fit in their zone{why}"), remedy))
    };
    let gap = std::mem::replace(&mut scenario.sequence.deployment_gap, Inches::ZERO);
    if gap > Inches::ZERO && misfit(scenario).is_none() {
        let why = format!(" and keep {}\" from the enemy", gap.0);
        return fault("deployment_gap", &why, "lower `deployment_gap`, or move the zones apart");
    }
    let spacing = std::mem::replace(&mut scenario.sides[side].deployment.spacing, Inches::ZERO);
    if spacing > Inches::ZERO && misfit(scenario).is_none() {
        let (key, why) = (format!("{side}.deploy.spacing"), format!(" and keep {}\" apart", spacing.0));
        return fault(&key, &why, &format!("lower `{key}`, set `{key}_shrinks` to true, or enlarge the zone"));
    }
    let key = format!("{side}.deploy.{}", Deploy::read(settings, &format!("{side}.deploy")).size_knob());
    fault(&key, "", &format!("enlarge the zone with `{key}`, or thin the scenery or the warband"))
}
