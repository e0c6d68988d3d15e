//! Declaring charges, reacting to them, and moving the chargers.

use watchsim_tabletop::{Roll, surprise};

use super::{Purpose, Referee, Sum};
use crate::block::{Face, TOUCH};
use crate::charge::{
    Approach, approach, charge_roll, charge_roll_chance, declare, face_struck, initiative_bonus, may_charge,
    may_counter_charge, may_stand_and_shoot,
};
use crate::event::{Event, Gait, rounded};
use crate::movement::short_of;
use crate::orders::{Illegal, Order, Reaction};
use crate::tower::Clause;
use crate::troops::Special;
use crate::unit::{Charge, MAX_UNITS, UnitId, UnitSet};

impl Referee<'_> {
    pub(super) fn charges(&mut self) {
        let mut faces = [Face::Front; MAX_UNITS];
        let chargers: UnitSet =
            self.active_units().filter(|&id| self.declare(id).map(|face| faces[id.slot()] = face).is_some()).collect();
        let mut counter_charges = [None; MAX_UNITS];
        for target in self.battle.on_table.of(!self.battle.active) {
            let is_coming = |&id: &UnitId| self.is_on_table(id) && self.battle.unit(id).turn.declared == Some(target);
            let coming: UnitSet = chargers.filter(is_coming).collect();
            if !coming.is_empty() && self.is_on_table(target) {
                counter_charges[target.slot()] = self.react(target, coming);
            }
        }
        for id in chargers {
            if let Some(target) = self.battle.unit(id).turn.declared.filter(|_| self.is_on_table(id)) {
                self.charge_home(id, target, faces[id.slot()]);
                self.battle.state_mut(id).turn.charging = false;
                let met = counter_charges[target.slot()].filter(|charge: &Charge| charge.target == id);
                if met.is_some() && self.battle.unit(id).foes.contains(target) {
                    self.battle.state_mut(target).charge = met;
                    self.first_charge(target, Some(id));
                }
            }
        }
    }

    /// Returns the face that the charge will strike.
    fn declare(&mut self, model: UnitId) -> Option<Face> {
        if !may_charge(&self.battle, self.battle.unit(model)) {
            return None;
        }
        let (battle, unit) = (&self.battle, self.battle.unit(model));
        let is_barred = !battle.rules().may_be_charged_by(unit)
            && battle
                .garrison
                .is_some_and(|id| declare(battle, unit, battle.unit(id)).err() == Some(Illegal::BarredByTower));
        self.note_if(is_barred, Clause::ChargeBarred);
        let unit = self.battle.unit(model);
        let Order { what: target, why: reason } = self.player(model).charge(&self.battle, unit)?;
        let checked = declare(&self.battle, unit, self.battle.unit(target));
        let approach = checked.map_err(|cause| self.refuse(model, cause)).ok()?;
        let turn = &mut self.battle.state_mut(model).turn;
        (turn.declared, turn.charging) = (Some(target), true);
        self.tell(|_| Event::DeclareCharge { model, target, distance: rounded(approach.inches), reason });
        self.note_panorama(model, target);
        Some(approach.face)
    }

    /// Returns the unit's own charge, if it Counter Charges.
    fn react(&mut self, model: UnitId, chargers: UnitSet) -> Option<Charge> {
        let (battle, unit) = (&self.battle, self.battle.unit(model));
        let Order { what, why: reason } = match () {
            () if unit.is_engaged() => return None,
            () if unit.fleeing => Order { what: Reaction::Flee, why: "already fleeing" },
            () => self.player(model).react(battle, unit, chargers),
        };
        let (reaction, is_legal) = match what {
            Reaction::Hold => ("hold", true),
            Reaction::Flee => ("flee", true),
            Reaction::StandAndShoot(at) => {
                ("stand_and_shoot", chargers.contains(at) && may_stand_and_shoot(battle, unit, battle.unit(at)))
            }
            Reaction::CounterCharge(at) => {
                ("counter_charge", chargers.contains(at) && may_counter_charge(battle, unit, battle.unit(at)))
            }
        };
        let away = battle.strongest(chargers)?.block.towards(unit.block.centre);
        if !is_legal {
            self.refuse(model, Illegal::Unable);
            return None;
        }
        self.tell(|_| Event::React { model, reaction, reason });
        match what {
            Reaction::Hold => {}
            Reaction::Flee => self.flee(model, away, Gait::Flee),
            Reaction::StandAndShoot(charger) => {
                let wounds = self.loose_volley(model, charger, true, "Stand & Shoot");
                self.battle.state_mut(charger).turn.shot_charging += wounds;
            }
            Reaction::CounterCharge(charger) => {
                let inches = f32::from(self.dice(model, Purpose::Charge).d3() + 1);
                let unit = self.battle.unit(model);
                let end = short_of(&self.battle, unit, self.battle.unit(charger).block.centre, inches);
                let initiative = ((end.centre.distance(unit.block.centre) + TOUCH) as u8).min(3);
                self.relocate(model, end, Gait::CounterCharge, None);
                return Some(Charge { target: charger, initiative });
            }
        }
        None
    }

    /// A charge that falls short moves only its roll, unless its target fled, when it moves its whole range.
    fn charge_home(&mut self, model: UnitId, target: UnitId, declared_face: Face) {
        let mut dice = self.dice(model, Purpose::Charge);
        let (battle, unit, quarry) = (&self.battle, self.battle.unit(model), self.battle.unit(target));
        let roll = charge_roll(unit.has(Special::Swiftstride), &mut dice);
        let range = unit.speed() + f32::from(roll);
        let has_run = quarry.fleeing && !quarry.in_tower || !self.is_on_table(target);
        let face = if has_run || quarry.turn.moved { face_struck(battle, &unit.block, quarry) } else { declared_face };
        let way_in = self.is_on_table(target).then(|| approach(battle, unit, quarry, face)).flatten();
        let chance =
            way_in.map_or(0.0, |way| charge_roll_chance(unit.has(Special::Swiftstride), way.inches - unit.speed()));
        let way_in = way_in.filter(|way| way.inches <= range + TOUCH);
        let (runs_it_down, storms, flies) = (quarry.fleeing, quarry.in_tower, unit.flies());
        let inches = if has_run { range } else { f32::from(roll) };
        let end = way_in.map_or_else(|| short_of(battle, unit, quarry.block.centre, inches), |way| way.end);
        self.note_luck(Sum::Charges, model.side(), 0.2 * self.unit_points(model) * surprise(way_in.is_some(), chance));
        self.tell(|_| Event::ChargeRoll { model, target, roll, range: rounded(range), reached: way_in.is_some() });
        self.relocate(model, end, if way_in.is_some() { Gait::Charge } else { Gait::FailedCharge }, None);
        self.first_charge(model, way_in.map(|_| target));
        let Some(way_in) = way_in else { return };
        self.note_if(storms && flies, Clause::StormedFromTheAir);
        self.note_if(storms && self.battle.unit(model).is_infantry(), Clause::StormedOnFoot);
        if runs_it_down { self.run_down(model, target) } else { self.engage(model, target, &way_in) }
    }

    /// First Charge: if a unit's first charge of the battle strikes home, its target is Disrupted for the turn.
    fn first_charge(&mut self, id: UnitId, struck: Option<UnitId>) {
        let unit = self.battle.unit(id);
        if let Some(target) = struck.filter(|_| unit.has(Special::FirstCharge) && !unit.spent.first_charge) {
            self.battle.state_mut(target).turn.disrupted = true;
        }
        self.battle.state_mut(id).spent.first_charge = true;
    }

    pub(crate) fn engage(&mut self, id: UnitId, target: UnitId, way_in: &Approach) {
        let initiative = initiative_bonus(&self.battle, way_in, self.battle.unit(target));
        self.battle.state_mut(id).charge = Some(Charge { target, initiative });
        // A unit that is storming the Tower has no flanks for now, but is pushed away from where its foe really stands,
        // and is fought there once it is back in Close Order.
        let quarry = self.battle.unit(target);
        let is_storming = quarry.has_arcs() && !self.battle.has_flanks(quarry);
        let struck = if is_storming { quarry.block.arc_of(way_in.end.front()) } else { way_in.face };
        for (unit, foe, face) in [(id, target, Face::Front), (target, id, struck)] {
            let state = self.battle.state_mut(unit);
            state.foes = state.foes.with(foe);
            state.faces[foe.index()] = face;
        }
    }
}
