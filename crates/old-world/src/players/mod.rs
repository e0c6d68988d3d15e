//! The scripted player. It weighs each choice in Victory Points, by the game's own odds, a turn or two ahead.

mod charges;
mod deploy;
mod fire;
mod forecast;
mod garrison;
mod moves;
mod shelter;

use arrayvec::ArrayVec;
use watchsim_tabletop::{Stream, Vec2, two_d6_at_most};

use crate::battle::Battle;
use crate::charge::charge_roll_chance;
use crate::orders::{Move, Order, Player, Reaction, Shot, Stance};
use crate::settings::Tactics;
use crate::troops::Part;
use crate::unit::{MAX_UNITS, UnitId, UnitRef, UnitSet};

#[derive(Clone, Debug)]
pub(crate) struct General {
    tactics: Tactics,
}

impl General {
    pub(crate) fn new(tactics: Tactics) -> Self {
        Self { tactics }
    }

    /// What holding the Tower at the end is worth to this player.
    fn tower_worth(&self, battle: &Battle) -> f32 {
        self.tactics.tower_weight * f32::from(battle.rules().victory_points)
    }

    /// The Victory Points that hang on the unit's survival, apart from its standard.
    fn worth(&self, battle: &Battle, unit: UnitRef) -> f32 {
        let cost: u16 = unit.living_parts().map(|(_, troops)| troops.points).sum();
        let general = if unit.has_general() { battle.scenario.victory.general } else { 0 };
        f32::from(cost + general) + if unit.in_tower { self.tower_worth(battle) } else { 0.0 }
    }

    /// What it is worth to take `wounds` from the unit. Wounds score nothing in themselves, so a share of a unit is
    /// worth less than that share of its points, and less still when few turns are left to finish it.
    fn harm(&self, battle: &Battle, unit: UnitRef, wounds: f32) -> f32 {
        let left = if unit.is_machine() {
            unit.wounds[0].min(unit.machine_wounds.into())
        } else {
            // A character among rank and file is hard to get at.
            unit.wounds[0] + unit.wounds[Part::Character as usize] * if unit.is_lone_character() { 1 } else { 3 }
        };
        let share = (wounds / f32::from(left.max(1))).min(1.0);
        let follow_through = (0.25 + 0.15 * f32::from(battle.turns_to_come(!unit.side()))).min(0.85);
        self.worth(battle, unit) * share * (follow_through + (1.0 - follow_through) * share)
    }
}

impl Player for General {
    fn deploy(&self, battle: &Battle, unit: UnitRef, dice: &mut Stream) -> Vec2 {
        self.choose_ground(battle, unit, dice)
    }

    fn charge(&self, battle: &Battle, unit: UnitRef) -> Option<Order<UnitId>> {
        self.choose_charge(battle, unit)
    }

    fn react(&self, battle: &Battle, unit: UnitRef, chargers: UnitSet) -> Order<Reaction> {
        self.choose_reaction(battle, unit, chargers)
    }

    /// From the Tower outwards, so that those in front make room; but first of all a unit that can enter it, and
    /// last the lone characters, who must know where their escorts will be.
    fn order_of_march(&self, battle: &Battle) -> ArrayVec<UnitId, MAX_UNITS> {
        let mut units: ArrayVec<UnitId, MAX_UNITS> = battle.on_table.of(battle.active).collect();
        let enters = self.claimant(battle, battle.active).filter(|&id| self.can_enter_now(battle, battle.unit(id)));
        let distance = |&id: &UnitId| match enters == Some(id) {
            true => 0.0,
            false if battle.unit(id).is_lone_character() => f32::MAX,
            false => battle.unit(id).block.centre.distance(battle.tower.centre),
        };
        units.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        units
    }

    fn manoeuvre(&self, battle: &Battle, unit: UnitRef, may_march: bool) -> Option<Order<Move>> {
        if unit.in_tower { self.leave_tower(battle, unit) } else { self.choose_move(battle, unit, may_march) }
    }

    fn shoot(&self, battle: &Battle, unit: UnitRef) -> Option<Order<(UnitId, Shot)>> {
        self.best_shot(battle, unit).map(|(_, order)| order)
    }

    fn stance(&self, battle: &Battle, unit: UnitRef) -> Stance {
        battle.strongest(unit.foes).map_or_else(Stance::default, |foe| self.choose_stance(battle, unit, foe))
    }

    /// The chance comes only once, so it is taken unless the unit will most likely just Give Ground, or is likelier to
    /// be lost over the table's edge by Falling Back than to be lost by testing.
    fn is_stubborn(&self, battle: &Battle, unit: UnitRef, margin: u16, outnumbered: bool) -> bool {
        let leadership = i32::from(battle.leadership(unit));
        let gives_ground = two_d6_at_most((leadership - i32::from(margin)).max(2));
        let breaks = 1.0 - if outnumbered { gives_ground } else { two_d6_at_most(leadership) };
        let falls_off = battle.strongest(unit.foes).filter(|_| !unit.in_tower).map_or(0.0, |victor| {
            let away = victor.block.towards(unit.block.centre);
            let room = battle.room_to_edge(&unit.block.turned(away), away);
            // Falling Back takes the higher of two dice, as a charge does.
            charge_roll_chance(false, room.floor() + 1.0 + f32::from(unit.slowness()))
        });
        let is_safer = falls_off * (gives_ground + breaks) <= breaks;
        is_safer && (unit.in_tower || unit.is_machine() || outnumbered || gives_ground < 0.7)
    }

    /// It stays for an empty Tower that it can have, and shooters stay to shoot. Otherwise it presses a beaten foe.
    fn gives_chase(&self, battle: &Battle, unit: UnitRef, loser: Option<UnitRef>) -> bool {
        let wants_tower =
            self.claimant(battle, unit.side()) == Some(unit.id) && unit.block.is_within(6.0, &battle.tower);
        match loser {
            _ if wants_tower => false,
            Some(loser) => unit.missile().is_none() || 2 * loser.strength() < unit.strength(),
            None => {
                let (room, met) = battle.first_in_the_way(unit.id, &unit.block, unit.block.facing);
                let prey = met.map(|id| battle.unit(id)).filter(|met| met.side() != unit.side() && !met.in_tower);
                room <= 8.0 && prey.is_some_and(|prey| self.gain_by_charging(battle, unit, prey) > 0.0)
            }
        }
    }

    fn moves_in(&self, battle: &Battle) -> bool {
        self.tactics.occupy && battle.round >= self.tactics.enter_from_round
    }

    fn reform(&self, battle: &Battle, unit: UnitRef) -> Vec2 {
        let wants_tower = self.claimant(battle, unit.side()) == Some(unit.id);
        let enemy = battle.nearest_enemy(unit).map(|enemy| enemy.block.centre);
        let interest = if wants_tower { Some(battle.tower.centre) } else { enemy };
        interest.map_or(unit.block.facing, |point| unit.block.towards(point))
    }
}
