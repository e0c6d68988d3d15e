//! Remaining Moves, and going into and out of the Tower.

use watchsim_tabletop::Vec2;

use super::Referee;
use crate::block::{Block, Face, fan};
use crate::event::{Event, Gait, Pose, Test};
use crate::movement::{destination, may_move, must_test_to_march, outside};
use crate::orders::{Illegal, Manoeuvre, Order};
use crate::outcome::Vacancy;
use crate::tower::Clause;
use crate::unit::UnitId;

impl Referee<'_> {
    pub(super) fn remaining_moves(&mut self) {
        let mut waiting = self.active_units();
        for id in self.players[self.battle.active].order_of_march(&self.battle) {
            if waiting.contains(id) && may_move(self.battle.unit(id)) {
                self.manoeuvre(id, true);
            }
            waiting = waiting.without(id);
        }
    }

    /// A unit that fails its test to march may still move normally, but counts as having marched.
    pub(super) fn manoeuvre(&mut self, id: UnitId, may_march: bool) {
        let unit = self.battle.unit(id);
        let Some(Order { what: order, why }) = self.player(id).manoeuvre(&self.battle, unit, may_march) else { return };
        let (enters, is_vanguard) = (order.manoeuvre == Manoeuvre::EnterTower, self.battle.round == 0);
        let is_allowed = (may_march || !order.march) && !(enters && is_vanguard);
        let end = match destination(&self.battle, unit, order) {
            Ok(end) if is_allowed => end,
            checked => return self.refuse(id, checked.err().unwrap_or(Illegal::Unable)),
        };
        let must_test = order.march && must_test_to_march(&self.battle, unit);
        self.battle.state_mut(id).turn.marched |= order.march;
        if must_test && !self.test(id, Test::March) {
            return self.manoeuvre(id, false);
        }
        self.battle.state_mut(id).turn.moved = true;
        let gait = match order.manoeuvre {
            _ if is_vanguard => Gait::Vanguard,
            Manoeuvre::LeaveTower { .. } => Gait::LeaveTower,
            Manoeuvre::Reform { .. } => Gait::Reform,
            _ if order.march => Gait::March,
            _ => Gait::Walk,
        };
        if gait == Gait::LeaveTower {
            self.vacate(id, Vacancy::Left);
        }
        self.relocate(id, end, gait, Some(why));
        if enters {
            self.occupy(id);
        }
    }

    pub(crate) fn occupy(&mut self, model: UnitId) {
        self.battle.garrison = Some(model);
        self.battle.state_mut(model).block = self.battle.tower;
        self.outcome.first_occupied.get_or_insert((self.battle.round, model.side()));
        if let Some((_, cause)) = self.last_garrison.filter(|&(side, _)| side != model.side()) {
            self.outcome.changed_hands[cause as usize] += 1;
        }
        self.note_if(true, Clause::Occupied);
        self.tell(|battle| Event::EnterTower { model, pose: Pose::of(battle.unit(model)) });
    }

    pub(super) fn vacate(&mut self, model: UnitId, cause: Vacancy) {
        self.battle.garrison = None;
        self.last_garrison = Some((model.side(), cause));
        self.outcome.vacated[cause as usize] += 1;
        self.tell(|_| Event::TowerVacated { model, cause });
    }

    /// Puts the garrison out by the wall that best faces `away`, where a clause that would keep it in is switched off.
    /// With every wall blocked it stays, and this is false.
    pub(super) fn turn_out(&mut self, id: UnitId, away: Vec2, cause: Vacancy) -> bool {
        let exits = Face::ALL.map(|wall| outside(&self.battle, self.battle.unit(id), wall));
        let open = exits.into_iter().filter(|exit| self.battle.has_room(id, exit));
        let Some(exit) = open.max_by(|a, b| a.facing.dot(away).total_cmp(&b.facing.dot(away))) else { return false };
        self.disengage(id);
        self.vacate(id, cause);
        self.relocate(id, exit, Gait::LeaveTower, None);
        true
    }

    /// A free reform, as near to the facing that the player wants as there is room for.
    pub(super) fn reform(&mut self, id: UnitId) {
        let unit = self.battle.unit(id);
        if unit.has_arcs() {
            let wanted = self.player(id).reform(&self.battle, unit).normalize_or(unit.block.facing);
            let fits = |block: &Block| self.battle.has_room(id, block);
            if let Some(block) = fan(wanted, 6).map(|facing| unit.block.turned(facing)).find(fits) {
                self.relocate(id, block, Gait::Reform, None);
            }
        }
    }
}
