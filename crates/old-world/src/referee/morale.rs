//! Panic, fleeing and rallying.

use watchsim_tabletop::{Roll, Vec2};

use super::{Purpose, Referee};
use crate::block::{Block, fan};
use crate::event::{Event, Fate, Gait, Test};
use crate::outcome::Vacancy;
use crate::tower::Clause;
use crate::troops::Special;
use crate::unit::{UnitId, UnitRef, UnitSet};

/// A friend's ruin within this distance causes Panic, if its Unit Strength is at least [`MISSED`].
const PANIC_RANGE: f32 = 6.0;
const MISSED: u16 = 5;

/// A Flee or Pursuit roll with its modifiers. Swiftstride's extra die is the unit's to decline.
pub(super) fn adjusted(unit: UnitRef, roll: u8, swiftly: bool, dice: &mut impl Roll) -> f32 {
    let extra = if swiftly && unit.has(Special::Swiftstride) { dice.d6().face() } else { 0 };
    f32::from((roll + extra).saturating_sub(unit.slowness()).max(1))
}

impl Referee<'_> {
    /// The Strategy phase: each Rallying Cry, then each fleeing unit's own test.
    pub(super) fn rally(&mut self) {
        for id in self.active_units() {
            let crier = self.battle.unit(id);
            if crier.character_has(Special::RallyingCry) && !crier.is_engaged() && !crier.fleeing {
                let range = if crier.has_general() { 12.0 } else { f32::from(crier.own_leadership()) };
                let hearers =
                    self.battle.army(id.side()).filter(|u| u.fleeing && u.block.is_within(range, &crier.block));
                if let Some(hearer) = hearers.max_by_key(|unit| unit.list.points()).map(|unit| unit.id) {
                    self.try_to_rally(hearer);
                }
            }
        }
        for id in self.active_units() {
            if self.battle.unit(id).fleeing {
                self.try_to_rally(id);
            }
        }
    }

    /// At -1 Leadership below half its models, and only on a double 1 below a quarter.
    fn try_to_rally(&mut self, id: UnitId) {
        let unit = self.battle.unit(id);
        let (left, mustered) = (u16::from(unit.models()), u16::from(unit.list.models()));
        let leadership = match () {
            () if 4 * left < mustered => 2,
            () => self.battle.leadership(unit) - u8::from(2 * left < mustered),
        };
        if self.test_against(id, Test::Rally, leadership) {
            let state = self.battle.state_mut(id);
            (state.fleeing, state.turn.rallied, state.turn.moved) = (false, true, true);
            self.reform(id);
        }
    }

    /// Compulsory moves.
    pub(super) fn keep_fleeing(&mut self) {
        for id in self.active_units() {
            let unit = self.battle.unit(id);
            if self.is_on_table(id) && unit.fleeing && !unit.in_tower {
                self.flee(id, unit.block.facing, Gait::Flee);
            }
        }
    }

    /// Friends near a unit that is destroyed, Breaks or Falls Back from combat test for Panic.
    pub(super) fn dismay_friends(&mut self, id: UnitId, strength: u16) {
        let block = self.battle.unit(id).block;
        for friend in self.battle.on_table.of(id.side()).without(id) {
            if strength >= MISSED && self.battle.unit(friend).block.is_within(PANIC_RANGE, &block) {
                self.panic(friend, None);
            }
        }
    }

    /// A unit that fails Falls Back in Good Order if over half its models are left, and otherwise flees: from its
    /// attacker if it has one, or else from the nearest enemy.
    pub(super) fn panic(&mut self, id: UnitId, attacker: Option<UnitId>) {
        let unit = self.battle.unit(id);
        let is_exempt = unit.is_engaged()
            || unit.fleeing
            || unit.turn.charging
            || self.phase.tested_for_panic.union(self.phase.unsettled).contains(id);
        if !self.is_on_table(id) || is_exempt || unit.character_has(Special::HoldTheLine) {
            return;
        }
        let terror = attacker.map(|attacker| self.battle.unit(attacker)).or_else(|| self.battle.nearest_enemy(unit));
        let away = terror.map_or(-unit.block.facing, |enemy| enemy.block.towards(unit.block.centre));
        let gait = if 2 * unit.models() > unit.list.models() { Gait::FallBack } else { Gait::Flee };
        self.phase.tested_for_panic = self.phase.tested_for_panic.with(id);
        if !self.test(id, Test::Panic) {
            self.flee(id, away, gait);
        }
    }

    /// A flee move, or with [`Gait::FallBack`] the shorter one that ends in a rally. A unit makes one a phase at most.
    pub(super) fn flee(&mut self, id: UnitId, away: Vec2, gait: Gait) {
        let fleeing = gait == Gait::Flee;
        self.battle.state_mut(id).fleeing = fleeing;
        if self.battle.unit(id).in_tower {
            let cause = if self.phase.is_combat { Vacancy::Stormed } else { Vacancy::Shot };
            if self.battle.rules().flees_in_place || !self.turn_out(id, away, cause) {
                self.note_if(self.battle.rules().flees_in_place, Clause::FledInPlace);
                return self.tell(|_| Event::DuckAndCover { model: id, fleeing });
            }
        }
        self.disengage(id);
        if self.phase.has_fled.contains(id) {
            return;
        }
        self.phase.has_fled = self.phase.has_fled.with(id);
        let mut dice = self.dice(id, Purpose::Flee);
        let unit = self.battle.unit(id);
        let roll = if fleeing { dice.two_d6() } else { dice.d6().max(dice.d6()).face() };
        let is_far_from_edge = self.battle.room_to_edge(&unit.block, away) > 18.0;
        let (start, inches) = self.flight(unit, away, adjusted(unit, roll, is_far_from_edge, &mut dice));
        let end = start.shifted(start.facing * inches);
        let is_crossed = |other: &UnitRef| start.slide_to(start.facing, &other.block).is_some_and(|at| at < inches);
        let others = self.battle.each(self.battle.on_table.without(id)).filter(|other| !other.in_tower);
        let ahead = others.filter(|other| other.block.centre.dot(start.facing) > start.centre.dot(start.facing));
        let crossed: UnitSet = ahead.filter(is_crossed).map(|other| other.id).collect();
        let is_loose = unit.skirmishes();
        self.relocate(id, end, gait, None);
        self.run_the_gauntlet(id, &start, crossed.of(!id.side()), &mut dice);
        if self.is_on_table(id) && !self.battle.is_on_table(&end) {
            self.destroy(id, Fate::LeftTheTable);
        } else if self.is_on_table(id) && !fleeing {
            self.battle.state_mut(id).turn.moved = true;
            self.reform(id);
        }
        for friend in crossed.of(id.side()) {
            if !is_loose || self.battle.unit(friend).skirmishes() {
                self.panic(friend, None);
            }
        }
    }

    /// The unit turned to run, as nearly `away` as the Tower allows, and how far it goes: past whatever it would end
    /// on.
    fn flight(&self, unit: UnitRef, away: Vec2, inches: f32) -> (Block, f32) {
        let tower = &self.battle.tower;
        let clears = |way: &Vec2| {
            let leaves_it = way.dot(unit.block.centre - tower.nearest_to(unit.block.centre)) > 0.0;
            unit.flies() || leaves_it || unit.block.turned(*way).slide_to(*way, tower).is_none_or(|at| at >= inches)
        };
        let start = unit.block.turned(fan(away, 12).find(clears).unwrap_or(away));
        let mut inches = inches;
        loop {
            let end = start.shifted(start.facing * inches);
            if !self.battle.is_on_table(&end) || self.battle.may_stand(unit.id, &end) {
                return (start, inches);
            }
            inches += 0.25;
        }
    }

    /// Each model that fled through an enemy loses a Wound on a 1 to 3.
    fn run_the_gauntlet(&mut self, id: UnitId, start: &Block, enemies: UnitSet, dice: &mut impl Roll) {
        let (mut hits, mut wounds, end) = (0, 0, self.battle.unit(id).block);
        for place in self.battle.unit(id).places() {
            let (from, to) = (start.world(place.at), end.world(place.at));
            if self.battle.each(enemies).any(|enemy| enemy.block.is_crossed_by(from, to)) {
                hits += 1;
                wounds += self.wound(id, place.part, u8::from(dice.d6().face() <= 3));
            }
        }
        self.clear_the_fallen(id, hits, wounds, Fate::Slain);
        enemies.take(1).for_each(|enemy| self.credit(enemy, id));
    }
}
