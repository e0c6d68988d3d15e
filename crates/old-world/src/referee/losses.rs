//! Wounds, casualties and the removal of units.

use watchsim_tabletop::Roll;

use super::{Referee, Sum};
use crate::block::Block;
use crate::blow::Blow;
use crate::event::{Event, Fate, Pose};
use crate::outcome::Vacancy;
use crate::shooting::part_hit;
use crate::troops::Part;
use crate::unit::UnitId;

impl Referee<'_> {
    /// Takes Wounds from a part, or from a war machine's crew, and returns how many it had to lose.
    pub(super) fn wound(&mut self, id: UnitId, part: Part, wounds: u8) -> u16 {
        let left = &mut self.battle.state_mut(id).wounds[part as usize];
        let lost = u16::from(wounds).min(*left);
        *left -= lost;
        lost
    }

    /// Puts the models that `victim` has just lost down to `killer`, unless they were his friends.
    pub(super) fn credit(&mut self, killer: UnitId, victim: UnitId) {
        let lost = self.battle.unit(victim).models_lost();
        let fresh = lost - std::mem::replace(&mut self.battle.state_mut(victim).losses_reckoned, lost);
        if killer.side() != victim.side() {
            self.outcome.units[killer.side()][killer.slot()].kills += u16::from(fresh);
        }
    }

    /// One hit from afar, which a war machine takes on its own Toughness and Wounds. Returns the Wounds lost.
    pub(super) fn strike_from_afar(&mut self, id: UnitId, part: Part, blow: Blow, dice: &mut impl Roll) -> u16 {
        let unit = self.battle.unit(id);
        let (guard, is_machine) = (unit.guard(part), unit.is_machine());
        let wounds = blow.land(guard, dice);
        let luck = f32::from(wounds) - blow.mean_wounds(guard);
        self.note_luck(Sum::Wounds, !id.side(), self.wound_points(id, part) * luck);
        if !is_machine {
            return self.wound(id, part, wounds);
        }
        let machine = &mut self.battle.state_mut(id).machine_wounds;
        let lost = wounds.min(*machine);
        *machine -= lost;
        lost.into()
    }

    /// Shares hits that are aimed at nobody in particular between the rank and file and their character.
    pub(crate) fn shower(&mut self, id: UnitId, hits: u16, blow: Blow, dice: &mut impl Roll) -> u16 {
        let unit = self.battle.unit(id);
        let (rank_and_file, is_led) = (unit.models_of(Part::RankAndFile), unit.living(Part::Character).is_some());
        let part = |hit| match rank_and_file {
            0 => Part::Character,
            _ if is_led => part_hit(rank_and_file, hit),
            _ => Part::RankAndFile,
        };
        (0..hits).map(|hit| self.strike_from_afar(id, part(hit), blow, dice)).sum()
    }

    /// Takes the fallen off the back of the unit, and removes it if none are left. True if it is still there.
    pub(super) fn clear_the_fallen(&mut self, model: UnitId, hits: u16, wounds: u16, fate: Fate) -> bool {
        let unit = self.battle.unit(model);
        let is_gone = unit.models() == 0 || unit.is_machine() && unit.machine_wounds == 0;
        let lost_leader = unit.list.character.is_some() && unit.wounds[1] == 0 && !unit.spent.leader && !is_gone;
        if !unit.in_tower && !is_gone {
            let block = Block::behind(unit.block.front(), unit.block.facing, unit.footprint());
            self.battle.state_mut(model).block = block;
        }
        let state = self.battle.state_mut(model);
        state.spent.leader |= lost_leader;
        if is_gone {
            state.wounds = [0; 2];
        }
        self.outcome.casualties.add(&self.battle, model, fate);
        if hits > 0 {
            self.tell(|battle| Event::Casualties { model, hits, wounds, pose: Pose::of(battle.unit(model)) });
        }
        if lost_leader {
            self.tell(|_| Event::CharacterSlain { model });
        }
        if is_gone {
            self.destroy(model, fate);
        }
        !is_gone
    }

    /// Clears the fallen of shooting, and tests for Panic if over a quarter of the unit has fallen in this phase.
    pub(super) fn suffer_fire(&mut self, id: UnitId, shooter: UnitId, hits: u16, wounds: u16) {
        let (began_with, _) = self.phase.began_with[id.index()];
        let remains = self.clear_the_fallen(id, hits, wounds, Fate::Shot);
        self.credit(shooter, id);
        if remains && 4 * (began_with - self.battle.unit(id).models()) > began_with {
            self.panic(id, Some(shooter));
        }
    }

    pub(super) fn run_down(&mut self, hunter: UnitId, quarry: UnitId) {
        self.destroy(quarry, Fate::RunDown);
        self.credit(hunter, quarry);
    }

    pub(super) fn destroy(&mut self, model: UnitId, cause: Fate) {
        let unit = self.battle.unit(model);
        let (in_tower, yields_standard) = (unit.in_tower, unit.has_standard());
        self.disengage(model);
        self.battle.on_table = self.battle.on_table.without(model);
        let state = self.battle.state_mut(model);
        state.wounds = [0; 2];
        state.standard_taken |= yields_standard && matches!(cause, Fate::RunDown | Fate::Broken);
        self.outcome.casualties.add(&self.battle, model, cause);
        self.tell(|_| Event::OutOfAction { model, cause });
        if in_tower {
            self.vacate(model, if cause == Fate::Shot { Vacancy::Shot } else { Vacancy::Stormed });
        }
        self.dismay_friends(model, self.phase.began_with[model.index()].1);
    }

    pub(super) fn disengage(&mut self, id: UnitId) {
        self.battle.unit(id).foes.for_each(|foe| self.separate(id, foe));
    }

    pub(super) fn separate(&mut self, one: UnitId, other: UnitId) {
        for (id, foe) in [(one, other), (other, one)] {
            let state = self.battle.state_mut(id);
            state.foes = state.foes.without(foe);
            if state.foes.is_empty() {
                (state.has_fought, state.charge) = (false, None);
            }
        }
    }
}
