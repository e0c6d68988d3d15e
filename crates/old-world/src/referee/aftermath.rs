//! What follows a lost combat: Break tests, giving ground, flight and pursuit.

use watchsim_tabletop::{Roll, Side, Vec2, surprise, two_d6_at_most};

use super::morale::adjusted;
use super::{Purpose, Referee, Sum};
use crate::block::TOUCH;
use crate::charge::{close_the_door, face_struck};
use crate::event::{Event, Fate, Gait, Steadied, Test};
use crate::fight::Nerve;
use crate::outcome::Vacancy;
use crate::tower::Clause;
use crate::troops::Special;
use crate::unit::{MAX_UNITS, UnitId, UnitSet};

const GROUND_GIVEN: f32 = 2.0;

/// What a winner does once the losers have moved.
#[derive(Clone, Copy, Debug)]
enum Sequel {
    Reform,
    Chase(UnitId),
    Overrun,
}

impl Referee<'_> {
    /// `shieldwalls` were charged this turn and fought with shields. `stormers` fought a garrison that has lost.
    pub(super) fn aftermath(
        &mut self,
        combat: UnitSet,
        winner: Side,
        margin: u16,
        shieldwalls: UnitSet,
        stormers: UnitSet,
    ) {
        let left = |side| combat.of(side).filter(|&id| self.is_on_table(id)).collect::<UnitSet>();
        let (winners, losers) = (left(winner), left(!winner));
        let strength = |units| self.battle.each(units).map(|unit| unit.strength()).sum::<u16>();
        let outnumbered = strength(winners) > 2 * strength(losers);
        let slew_all: UnitSet = winners.filter(|&id| !self.battle.unit(id).is_engaged()).collect();
        let mut retreats = [None; MAX_UNITS];
        for id in losers {
            if self.battle.unit(id).is_engaged() {
                retreats[id.slot()] = self.break_test(id, margin, outnumbered, shieldwalls.contains(id));
            }
        }
        let mut sequels = [None; MAX_UNITS];
        for id in winners {
            sequels[id.slot()] = self.choose_sequel(id, &retreats, slew_all.contains(id), stormers.contains(id));
        }
        let mut ground_given = [None; MAX_UNITS];
        for id in losers {
            match retreats[id.slot()] {
                Some(Nerve::GivesGround) => ground_given[id.slot()] = self.give_ground(id),
                Some(nerve) => self.run_from_combat(id, nerve, winners),
                None => {}
            }
        }
        for id in winners {
            let step = match sequels[id.slot()] {
                Some(Sequel::Chase(loser)) => ground_given[loser.slot()].filter(|&step| self.follow_up(id, step)),
                _ => None,
            };
            for loser in self.battle.unit(id).foes.of(!winner) {
                if losers.contains(loser) && ground_given[loser.slot()] != step {
                    self.separate(id, loser);
                }
            }
            match sequels[id.slot()] {
                _ if self.battle.unit(id).is_engaged() => {}
                Some(Sequel::Chase(loser)) if retreats[loser.slot()] != Some(Nerve::GivesGround) => {
                    self.pursue(id, Some(loser))
                }
                Some(Sequel::Overrun) => self.pursue(id, None),
                Some(Sequel::Reform) => self.reform(id),
                _ => {}
            }
        }
    }

    /// How the unit must now move; `None` if it holds the Tower or has been destroyed.
    fn break_test(&mut self, model: UnitId, margin: u16, outnumbered: bool, has_shieldwall: bool) -> Option<Nerve> {
        let mut dice = self.dice(model, Purpose::Break);
        let (battle, rules, unit) = (&self.battle, self.battle.rules(), self.battle.unit(model));
        let (in_tower, is_machine, strength) = (unit.in_tower, unit.is_machine(), unit.strength());
        let outnumbered = outnumbered && (!in_tower || rules.outnumbered_breaks);
        let may_decline = unit.has(Special::Stubborn) && !unit.spent.stubborn;
        let declines = may_decline && self.player(model).is_stubborn(battle, unit, margin, outnumbered);
        let (roll, leadership) = ((!declines).then(|| dice.two_d6()), battle.leadership(unit));
        let result = roll.map_or(Nerve::FallsBack, |roll| Nerve::after(roll, leadership, margin, outnumbered));
        let locks_shields =
            has_shieldwall && unit.has(Special::Shieldwall) && !unit.spent.shieldwall && battle.is_formed(unit);
        let steadied_by = match result {
            Nerve::GivesGround | Nerve::FallsBack if in_tower && rules.holds_ground => Some(Steadied::DuckAndCover),
            Nerve::FallsBack if locks_shields => Some(Steadied::Shieldwall),
            _ => None,
        };
        let breaks_on = |&roll: &u8| Nerve::after(roll, leadership, margin, outnumbered) == Nerve::Breaks;
        let holds = (2..=12).find(breaks_on).map_or(1.0, |least| two_d6_at_most(i32::from(least) - 1));
        let luck = roll.map_or(0.0, |_| surprise(result != Nerve::Breaks, holds));
        self.note_luck(Sum::BreakTests, model.side(), self.unit_points(model) * luck);
        let spent = &mut self.battle.state_mut(model).spent;
        spent.stubborn = true;
        spent.shieldwall |= steadied_by == Some(Steadied::Shieldwall);
        self.tell(|_| Event::BreakTest { model, leadership, margin, roll, outnumbered, result, steadied_by });
        self.note_if(steadied_by == Some(Steadied::DuckAndCover), Clause::HeldGround);
        if let Some(steadied_by) = steadied_by {
            return (steadied_by == Steadied::Shieldwall).then_some(Nerve::GivesGround);
        }
        if result == Nerve::Breaks {
            self.outcome.breaks[model.side()] += 1;
            self.outcome.first_break[model.side()].get_or_insert(self.battle.round);
            if is_machine || in_tower && rules.destroyed_on_break {
                self.note_if(in_tower, Clause::DestroyedOnBreaking);
                let victor = self.battle.strongest(self.battle.unit(model).foes).map(|victor| victor.id);
                self.destroy(model, Fate::Broken);
                victor.into_iter().for_each(|victor| self.credit(victor, model));
                return None;
            }
        }
        if result != Nerve::GivesGround {
            self.dismay_friends(model, strength);
        }
        Some(result)
    }

    /// A winner that no enemy still touches must go after a loser unless it passes a test. A garrison stays in without
    /// one, and war machines never pursue.
    fn choose_sequel(
        &mut self,
        id: UnitId,
        retreats: &[Option<Nerve>],
        slew_all: bool,
        stormed: bool,
    ) -> Option<Sequel> {
        let (battle, unit) = (&self.battle, self.battle.unit(id));
        if unit.in_tower || unit.is_machine() || unit.foes.clone().any(|foe| retreats[foe.slot()].is_none()) {
            return None;
        }
        let rules = battle.rules();
        let may_enter = stormed && rules.victor_enters && battle.garrison.is_none() && rules.admits(unit);
        if may_enter && !unit.is_engaged() && self.player(id).moves_in(battle) {
            self.occupy(id);
            return None;
        }
        let loser = battle.strongest(unit.foes);
        let onward = loser.map_or(if slew_all { Sequel::Overrun } else { Sequel::Reform }, |l| Sequel::Chase(l.id));
        let is_eager = matches!(onward, Sequel::Reform) || self.player(id).gives_chase(battle, unit, loser);
        Some(if is_eager || !self.test(id, Test::Restraint) { onward } else { Sequel::Reform })
    }

    /// Two inches directly away from its foes. Returns the step; with `None` it was blocked, and the fight goes on.
    fn give_ground(&mut self, id: UnitId) -> Option<Vec2> {
        let unit = self.battle.unit(id);
        let push = |foe: UnitId| match unit.has_arcs() {
            true => -unit.block.outward(unit.faces[foe.index()]),
            false => {
                (unit.block.centre - self.battle.unit(foe).block.nearest_to(unit.block.centre)).normalize_or_zero()
            }
        };
        let has_room =
            |&away: &Vec2| unit.in_tower || self.battle.first_in_the_way(id, &unit.block, away).0 >= GROUND_GIVEN;
        let Some(away) = unit.foes.map(push).sum::<Vec2>().try_normalize().filter(has_room) else {
            self.tell(|_| Event::HemmedIn { model: id });
            return None;
        };
        if unit.in_tower {
            self.turn_out(id, away, Vacancy::Stormed);
            return None;
        }
        let end = unit.block.shifted(away * GROUND_GIVEN);
        self.relocate(id, end, Gait::GiveGround, None);
        if !self.battle.is_on_table(&end) {
            self.destroy(id, Fate::LeftTheTable);
            return None;
        }
        Some(away * GROUND_GIVEN)
    }

    fn run_from_combat(&mut self, id: UnitId, nerve: Nerve, winners: UnitSet) {
        let unit = self.battle.unit(id);
        let Some(victor) = self.battle.strongest(unit.foes).or(self.battle.strongest(winners)) else { return };
        let away = victor.block.towards(unit.block.centre);
        if !unit.in_tower || self.turn_out(id, away, Vacancy::Stormed) {
            self.flee(id, away, if nerve == Nerve::Breaks { Gait::Flee } else { Gait::FallBack });
        }
    }

    /// False if there is no room to.
    fn follow_up(&mut self, id: UnitId, step: Vec2) -> bool {
        let end = self.battle.unit(id).block.shifted(step);
        let has_room = self.battle.has_room(id, &end);
        if has_room {
            self.relocate(id, end, Gait::FollowUp, None);
        }
        has_room
    }

    /// Pursues `quarry`, or overruns. It destroys a fleeing enemy that it meets and charges any other, and it stops at
    /// friends, the Tower and the table's edge.
    fn pursue(&mut self, id: UnitId, quarry: Option<UnitId>) {
        let mut dice = self.dice(id, Purpose::Pursue);
        let (battle, unit) = (&self.battle, self.battle.unit(id));
        let inches = adjusted(unit, dice.two_d6(), true, &mut dice);
        let way = quarry.map_or(unit.block.facing, |quarry| unit.block.towards(battle.unit(quarry).block.centre));
        let start = Some(unit.block.turned(way)).filter(|turned| battle.has_room(id, turned)).unwrap_or(unit.block);
        let (room, met) = battle.first_in_the_way(id, &start, way);
        let free = inches.min(battle.room_to_edge(&start, way));
        let met = met
            .map(|met| battle.unit(met))
            .filter(|met| room <= free + TOUCH && met.side() != id.side() && !met.in_tower);
        let (stop, gait) =
            (start.shifted(way * room.min(free)), if quarry.is_some() { Gait::Pursue } else { Gait::Overrun });
        match met {
            Some(enemy) if enemy.fleeing => {
                let enemy = enemy.id;
                self.relocate(id, stop, gait, None);
                self.run_down(id, enemy);
            }
            Some(enemy) => {
                let way_in = close_the_door(battle, unit, stop, enemy, face_struck(battle, &start, enemy), room);
                let enemy = enemy.id;
                self.relocate(id, way_in.end, gait, None);
                self.engage(id, enemy, &way_in);
            }
            None => {
                let backwards = (0..=8).map(|step| (room.min(free) - 0.25 * step as f32).max(0.0));
                let end = backwards.map(|far| start.shifted(way * far)).find(|end| battle.may_stand(id, end));
                self.relocate(id, end.unwrap_or(stop), gait, None);
            }
        }
    }
}
