//! Who goes for the Tower, and when a garrison comes out.

use watchsim_tabletop::Side;

use super::General;
use crate::battle::{Battle, greatest, least};
use crate::block::Face;
use crate::charge::charge_chance;
use crate::movement::{destination, outside};
use crate::orders::{Manoeuvre, Move, Order};
use crate::sight::faces;
use crate::unit::{UnitId, UnitRef};

/// How many of its own turns the unit needs to reach the Tower at a march.
fn turns_away(battle: &Battle, unit: UnitRef) -> f32 {
    let must_turn = unit.has_arcs() && !unit.block.has_in_front_arc(&battle.tower);
    (unit.block.gap(&battle.tower) / (2.0 * unit.speed())).ceil().max(1.0) + f32::from(must_turn)
}

/// Whether the unit may enter and is not wasted inside. Where riders are let in, they go only to claim the points.
pub(super) fn suits_the_tower(battle: &Battle, unit: UnitRef) -> bool {
    battle.rules().admits(unit) && (unit.is_infantry() || battle.turns_to_come(unit.side()) == 0)
}

fn candidates<'b, 's>(battle: &'b Battle<'s>, side: Side) -> impl Iterator<Item = UnitRef<'b, 's>> {
    battle.army(side).filter(|&unit| suits_the_tower(battle, unit) && !unit.fleeing && !unit.in_tower)
}

impl General {
    /// The unit that should make for the empty Tower now, if any. The soonest there goes; shooters gain most by it,
    /// and a General is risked last. A side that will enter late sets out just in time.
    pub(super) fn claimant(&self, battle: &Battle, side: Side) -> Option<UnitId> {
        if !self.tactics.occupy || battle.garrison.is_some() {
            return None;
        }
        let turns_left = f32::from(battle.turns_to_come(side) + u8::from(battle.active == side));
        let has_reason = |unit: &UnitRef| unit.missile().is_some() || self.tower_worth(battle) > 0.0;
        let is_free = |unit: &UnitRef| !unit.is_engaged() && (unit.turn.declared.is_none() || battle.active != side);
        let in_time = candidates(battle, side).filter(has_reason).filter(is_free).filter_map(|unit| {
            let turns = turns_away(battle, unit);
            let unfitness = 0.5 * f32::from(unit.missile().is_none()) + 0.4 * f32::from(unit.has_general());
            let nearness = 0.01 * unit.block.gap(&battle.tower);
            (turns <= turns_left).then_some((turns + unfitness + nearness, unit))
        });
        let (_, unit) = least(in_time)?;
        let arrives = f32::from(battle.round) + turns_away(battle, unit);
        (arrives >= f32::from(self.tactics.enter_from_round)).then_some(unit.id)
    }

    /// Whether an enemy will be inside before the unit can be. Shooters then do better to stand and shoot.
    pub(super) fn has_lost_the_race(battle: &Battle, unit: UnitRef) -> bool {
        let rivals =
            candidates(battle, !unit.side()).filter(|rival| !rival.is_engaged() && rival.turn.declared.is_none());
        let ours = turns_away(battle, unit);
        ours > 1.0 && rivals.into_iter().any(|rival| turns_away(battle, rival) < ours)
    }

    /// The order that takes the unit inside in this move, if it can and should go.
    pub(super) fn entry(&self, battle: &Battle, unit: UnitRef, may_march: bool) -> Option<Move> {
        let is_worth_it = suits_the_tower(battle, unit) && (unit.missile().is_some() || self.tower_worth(battle) > 0.0);
        if !self.tactics.occupy || battle.round < self.tactics.enter_from_round || !is_worth_it {
            return None;
        }
        let paces = [false, true].into_iter().filter(|&march| may_march || !march);
        let mut orders = paces.map(|march| Move { manoeuvre: Manoeuvre::EnterTower, march });
        orders.find(|&order| {
            unit.block.is_within(2.0 * unit.speed(), &battle.tower) && destination(battle, unit, order).is_ok()
        })
    }

    pub(super) fn can_enter_now(&self, battle: &Battle, unit: UnitRef) -> bool {
        self.claimant(battle, unit.side()) == Some(unit.id) && self.entry(battle, unit, true).is_some()
    }

    /// A garrison makes way for a much stronger friend at the door, and slips out before a storm that it cannot
    /// survive if the Tower is worth too little to die for.
    pub(super) fn leave_tower(&self, battle: &Battle, unit: UnitRef) -> Option<Order<Move>> {
        if battle.turns_to_come(!unit.side()) == 0 {
            return None;
        }
        let stormers = || {
            let able = battle.army(!unit.side()).filter(|e| !e.fleeing && !e.is_engaged() && !e.is_machine());
            able.filter(|&enemy| battle.rules().may_be_charged_by(enemy))
        };
        let peril = |enemy: UnitRef| match charge_chance(enemy, enemy.block.gap(&battle.tower)) {
            chance if chance > 0.0 && faces(enemy, unit) => chance * self.gain_by_charging(battle, enemy, unit),
            _ => 0.0,
        };
        let peril = stormers().map(peril).fold(0.0, f32::max);
        let is_at_the_door = |friend: &UnitRef| {
            !friend.is_engaged()
                && friend.turn.declared.is_none()
                && friend.block.is_within(0.7 * friend.speed(), &battle.tower)
                && friend.block.has_in_front_arc(&battle.tower)
        };
        let relief =
            candidates(battle, unit.side()).filter(is_at_the_door).find(|f| f.strength() >= 2 * unit.strength() + 2);
        let own_share = 1.0 - self.tower_worth(battle) / self.stake(battle, unit);
        let is_doomed = peril * own_share > 0.35 * self.stake(battle, unit);
        let why = match () {
            () if relief.is_some() => "to make way for a stronger garrison",
            () if is_doomed => "the Tower is not worth dying for",
            () => return None,
        };
        let exits = Face::ALL.into_iter().filter_map(|wall| {
            let order = Move { manoeuvre: Manoeuvre::LeaveTower { wall }, march: false };
            destination(battle, unit, order).ok()?;
            let exit = outside(battle, unit, wall);
            let safety = stormers().chain(relief).map(|other| other.block.gap(&exit)).fold(f32::MAX, f32::min);
            Some((safety, order))
        });
        greatest(exits).map(|(_, what)| Order { what, why })
    }
}
