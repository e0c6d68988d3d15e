//! Charges: who may declare one, how far it is, and where the charger ends.

use watchsim_tabletop::{Roll, Vec2};

use crate::battle::{Battle, least};
use crate::block::{Block, Face, TOUCH, fan};
use crate::movement::{roams, wheel};
use crate::orders::Illegal;
use crate::sight::sees;
use crate::troops::Special;
use crate::unit::UnitRef;

/// A way into contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    pub inches: f32,
    pub end: Block,
    /// The target's face that is struck. A target without arcs has only a front.
    pub face: Face,
    /// It could not align, and so gains no Initiative.
    pub disordered: bool,
}

/// The farthest that the unit may declare a charge.
pub(crate) fn longest_charge(unit: UnitRef) -> f32 {
    unit.speed() + if unit.has(Special::Swiftstride) { 9.0 } else { 6.0 }
}

/// The Charge roll: the higher of two dice, and a third for Swiftstride.
pub(crate) fn charge_roll(swift: bool, dice: &mut impl Roll) -> u8 {
    dice.d6().max(dice.d6()).face() + if swift { dice.d6().face() } else { 0 }
}

/// The chance that the Charge roll is `needed` or more.
pub(crate) fn charge_roll_chance(swift: bool, needed: f32) -> f32 {
    let needed = (needed - TOUCH).ceil() as i32;
    let higher_of_two =
        |least: i32| 1.0 - ((least - 1).clamp(0, 6) as f32 / 6.0) * ((least - 1).clamp(0, 6) as f32 / 6.0);
    if swift { (1..=6).map(|extra| higher_of_two(needed - extra)).sum::<f32>() / 6.0 } else { higher_of_two(needed) }
}

/// The chance that the unit's charge covers `inches`.
pub(crate) fn charge_chance(unit: UnitRef, inches: f32) -> f32 {
    if inches > longest_charge(unit) + 3.0 {
        return 0.0;
    }
    charge_roll_chance(unit.has(Special::Swiftstride), inches - unit.speed())
}

pub(crate) fn may_charge(battle: &Battle, unit: UnitRef) -> bool {
    let after_vanguard = unit.spent.vanguard && battle.round == 1;
    !(unit.is_engaged() || unit.fleeing || unit.turn.rallied || unit.in_tower || unit.is_machine() || after_vanguard)
}

/// Checks a declaration. The Tower's own bar comes last, so that it is given only for a charge otherwise legal.
pub(crate) fn declare(battle: &Battle, unit: UnitRef, target: UnitRef) -> Result<Approach, Illegal> {
    if !may_charge(battle, unit) {
        return Err(Illegal::Unable);
    }
    if !battle.on_table.of(!unit.side()).contains(target.id) {
        return Err(Illegal::NotATarget);
    }
    if !unit.block.is_within(longest_charge(unit), &target.block) {
        return Err(Illegal::OutOfRange);
    }
    if !sees(battle, unit, target) {
        return Err(Illegal::Unseen);
    }
    let approach = approach(battle, unit, target, face_struck(battle, &unit.block, target)).ok_or(Illegal::Blocked)?;
    if charge_chance(unit, approach.inches) == 0.0 {
        return Err(Illegal::OutOfRange);
    }
    if target.in_tower && !battle.rules().may_be_charged_by(unit) {
        return Err(Illegal::BarredByTower);
    }
    Ok(approach)
}

/// The arc that holds the middle of the charger's front rank.
pub(crate) fn face_struck(battle: &Battle, charger: &Block, target: UnitRef) -> Face {
    if battle.has_flanks(target) { target.block.arc_of(charger.front()) } else { Face::Front }
}

/// The shortest way found to touch `goal`, with one wheel for a formed unit: where it touches, and how far that is.
pub(crate) fn run_up(battle: &Battle, unit: UnitRef, goal: &Block) -> Option<(Block, f32)> {
    let start = unit.block;
    let along = |heading: Vec2| {
        let (wheeled, cost) = if roams(unit) { (start, 0.0) } else { wheel(battle, unit, &start, heading).ok()? };
        let leader = if roams(unit) { start } else { wheeled.leading_edge() };
        let inches = leader.slide_to(heading, goal)?;
        let end = wheeled.shifted(heading * inches);
        let is_clear = unit.flies() || battle.first_in_the_way(unit.id, &leader, heading).0 >= inches;
        (is_clear && battle.has_room(unit.id, &end)).then_some((cost + inches, end))
    };
    let nearest = goal.nearest_to(start.nearest_to(goal.centre));
    let direct = (nearest - start.nearest_to(nearest)).normalize_or(start.towards(goal.centre));
    let halfway = (start.facing + direct).normalize_or(direct);
    let straight = least([start.facing, halfway, direct].into_iter().filter_map(along))
        .or_else(|| least(fan(start.towards(goal.centre), 3).filter_map(along)))
        .or_else(|| least(fan(start.facing, 6).filter_map(along)));
    let wheels = [Face::Left, Face::Right].into_iter().filter_map(|side| wheel_into(battle, unit, goal, side));
    least(straight.into_iter().chain(wheels)).map(|(inches, end)| (end, inches))
}

/// Contact made by a wheel to `side` alone, as the front rank swings into the goal: how far, and where it ends.
fn wheel_into(battle: &Battle, unit: UnitRef, goal: &Block, side: Face) -> Option<(f32, Block)> {
    let start = unit.block;
    if roams(unit) || !start.is_within(2.0 * start.half.x, goal) {
        return None;
    }
    let strikes = |facing: Vec2| start.wheeled(facing).0.leading_edge().overlaps(goal);
    let mut too_far = fan(start.facing, 6).find(|&facing| facing.dot(start.outward(side)) > 0.1 && strikes(facing))?;
    let mut short = start.facing;
    for _ in 0..10 {
        let between = (short + too_far).normalize();
        *(if strikes(between) { &mut too_far } else { &mut short }) = between;
    }
    let (end, inches) = wheel(battle, unit, &start, short).ok()?;
    battle.has_room(unit.id, &end).then_some((inches, end))
}

/// How the unit reaches `face` of the target as things stand.
pub(crate) fn approach(battle: &Battle, unit: UnitRef, target: UnitRef, face: Face) -> Option<Approach> {
    if !unit.flies() {
        let (touching, inches) = run_up(battle, unit, &target.block)?;
        return Some(close_the_door(battle, unit, touching, target, face, inches));
    }
    let faces = Face::ALL.into_iter().filter(|&other| other == face || !battle.has_flanks(target));
    let landings = faces.filter_map(|face| aligned(battle, unit, &unit.block, &target.block, face));
    let flight = |end: &Block| (unit.block.distance_to(end.front())).max(unit.block.gap(&target.block));
    let (inches, end) = least(landings.map(|end| (flight(&end), end)))?;
    Some(Approach { inches, end, face, disordered: false })
}

/// Aligns a unit that has just touched its target. Skirmishers in the open are fought as they stand.
pub(crate) fn close_the_door(
    battle: &Battle,
    unit: UnitRef,
    touching: Block,
    target: UnitRef,
    face: Face,
    inches: f32,
) -> Approach {
    let against = if battle.has_flanks(target) { face } else { target.block.arc_of(touching.front()) };
    let aligns = target.has_arcs() || target.in_tower;
    let flush = aligns.then(|| aligned(battle, unit, &touching, &target.block, against)).flatten();
    Approach { inches, end: flush.unwrap_or(touching), face, disordered: battle.has_flanks(target) && flush.is_none() }
}

/// The free place flush against `face` that brings the most models into contact, nearest to `from`.
fn aligned(battle: &Battle, unit: UnitRef, from: &Block, target: &Block, face: Face) -> Option<Block> {
    let (theirs, ours) = (target.half_along(face).x, from.half.x);
    let natural = (from.front() - target.centre).dot(target.outward(face).perp());
    let fullest = natural.clamp(-(theirs - ours).abs(), (theirs - ours).abs());
    let step = 0.5_f32.copysign(natural);
    (0..(4.0 * (theirs + ours)) as u16)
        .flat_map(|steps| [fullest + step * f32::from(steps), fullest - step * f32::from(steps + 1)])
        .filter(|along| along.abs() < theirs + ours - TOUCH)
        .map(|along| target.abutting(face, along, from.half))
        .find(|end| battle.has_room(unit.id, end))
}

/// +1 Initiative for each full inch, up to 3 into a front and 4 into a flank or rear.
pub(crate) fn initiative_bonus(battle: &Battle, approach: &Approach, target: UnitRef) -> u8 {
    let most = match approach.face {
        _ if approach.disordered => 0,
        _ if target.in_tower => battle.rules().charge_initiative,
        Face::Front => 3,
        _ => 4,
    };
    ((approach.inches + TOUCH) as u8).min(most)
}

/// A reaction that needs time is open only against a charger at least its own Movement away.
fn has_time(unit: UnitRef, charger: UnitRef) -> bool {
    !unit.is_engaged() && !unit.fleeing && unit.block.gap(&charger.block) + TOUCH >= charger.speed()
}

pub(crate) fn may_stand_and_shoot(battle: &Battle, unit: UnitRef, charger: UnitRef) -> bool {
    unit.missile().is_some() && !unit.is_machine() && has_time(unit, charger) && sees(battle, unit, charger)
}

pub(crate) fn may_counter_charge(battle: &Battle, unit: UnitRef, charger: UnitRef) -> bool {
    unit.has(Special::CounterCharge)
        && !unit.in_tower
        && charger.troops().troop_type.is_cavalry()
        && face_struck(battle, &charger.block, unit) == Face::Front
        && has_time(unit, charger)
}
