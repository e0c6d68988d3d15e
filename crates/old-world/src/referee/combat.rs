//! The Combat phase, as far as the combat result.

use arrayvec::ArrayVec;
use watchsim_tabletop::{BySide, Roll, Side};

use super::{Purpose, Referee, Sum};
use crate::event::{Event, Fate};
use crate::fight::{
    Arm, Contact, Footing, Impetus, Line, Lines, Score, arms, combat_guard, lines, thin, weapon_in_hand,
};
use crate::orders::Stance;
use crate::tower::Clause;
use crate::troops::{Part, Special, Troops, Weapon};
use crate::unit::{MAX_UNITS, UnitId, UnitRef, UnitSet};

/// A unit's part in one round of combat.
#[derive(Clone, Debug, Default)]
struct Fighter {
    stance: Stance,
    /// One for each foe, in the order of `foes`.
    lines: Lines,
    foes: UnitSet,
    /// Its rank and file as the round began.
    began_with: u8,
    hits_taken: u16,
    wounds_lost: u16,
}

/// Attacks that are rolled together.
#[derive(Clone, Copy, Debug)]
struct Attacks<'s> {
    unit: UnitId,
    part: Part,
    target: UnitId,
    target_part: Part,
    arm: Arm<'s>,
    count: u8,
}

/// Room for a rider and a mount, of rank and file and character, at both parts of each of a few foes.
type Flurry<'s> = ArrayVec<Attacks<'s>, { 8 * MAX_UNITS }>;

impl Fighter {
    fn weapon<'s>(&self, unit: UnitRef, part: Part, troops: &'s Troops) -> Option<&'s Weapon> {
        weapon_in_hand(troops, self.stance.hand_weapon[part as usize], unit.charge.is_some())
    }
}

impl<'s> Referee<'s> {
    /// A pursuer that meets a fresh enemy fights in this phase only if that enemy has a combat still to come.
    pub(super) fn combats(&mut self) {
        let mut waiting: UnitSet = self.battle.on_table.filter(|&id| self.battle.unit(id).is_engaged()).collect();
        while let Some(id) = waiting.next() {
            let (mut combat, mut known) = (UnitSet::EMPTY.with(id), UnitSet::EMPTY);
            while combat != known {
                known = combat;
                combat = self.battle.each(known).fold(known, |all, unit| all.union(unit.foes));
            }
            waiting = waiting.filter(|&other| !combat.contains(other)).collect();
            if self.battle.unit(id).is_engaged() {
                self.outcome.casualties.first_melee.get_or_insert(self.battle.round);
                self.fight(combat);
            }
        }
    }

    fn fight(&mut self, combat: UnitSet) {
        let mut fighters: [Fighter; 2 * MAX_UNITS] = Default::default();
        combat.for_each(|id| fighters[id.index()] = self.square_up(id));
        let at_tower = self.battle.garrison.filter(|&garrison| combat.contains(garrison));
        self.note_if(at_tower.is_some() && self.battle.rules().skirmish, Clause::FoughtAsSkirmishers);
        for initiative in (1..=10).rev() {
            let mut flurry = Flurry::new();
            combat.for_each(|id| self.gather(id, &fighters[id.index()], initiative, &mut flurry));
            flurry.into_iter().for_each(|attacks| self.strike(attacks, &mut fighters));
        }
        let wounds = BySide::from_fn(|side| {
            let lost = |id: UnitId| fighters[id.index()].wounds_lost + self.battle.unit(id).turn.shot_charging;
            combat.of(!side).map(lost).sum()
        });
        let standing = BySide::from_fn(|side| {
            combat.of(side).filter(|&id| self.battle.unit(id).models() > 0).collect::<ArrayVec<_, MAX_UNITS>>()
        });
        let scores = BySide::from_fn(|side| Score {
            wounds: wounds[side],
            ..Score::standing(&self.battle, &standing[side], &standing[!side])
        });
        let was_charged = |unit: &UnitRef| self.battle.each(unit.foes).any(|foe| foe.has_charged(unit.id));
        let with_shields = |unit: &UnitRef| {
            unit.troops().shield && fighters[unit.id.index()].weapon(*unit, unit.main_part(), unit.troops()).is_none()
        };
        let shieldwalls =
            self.battle.each(combat).filter(was_charged).filter(with_shields).map(|unit| unit.id).collect();
        // Nobody who fought can be made to panic by the loss of the friend beside him.
        self.phase.unsettled = combat;
        for id in combat {
            let fighter = &fighters[id.index()];
            let has_standard = self.battle.unit(id).list.standard && fighter.began_with > 0;
            let state = self.battle.state_mut(id);
            (state.charge, state.has_fought) = (None, !state.foes.is_empty());
            state.standard_taken |= has_standard && state.wounds[0] == 0;
            self.clear_the_fallen(id, fighter.hits_taken, fighter.wounds_lost, Fate::Slain);
        }
        let [attacker, defender] = scores.0;
        self.tell(|_| Event::CombatResult { attacker, defender });
        let wins = |side: Side| {
            !standing[side].is_empty() && (standing[!side].is_empty() || scores[side].total() > scores[!side].total())
        };
        if let Some(winner) = Side::BOTH.into_iter().find(|&side| wins(side)) {
            let margin = scores[winner].total().saturating_sub(scores[!winner].total());
            let stormers =
                at_tower.filter(|id| id.side() != winner).map_or(UnitSet::EMPTY, |id| fighters[id.index()].foes);
            self.aftermath(combat, winner, margin, shieldwalls, stormers);
        }
        self.phase.unsettled = UnitSet::EMPTY;
    }

    fn square_up(&mut self, id: UnitId) -> Fighter {
        let (battle, unit) = (&self.battle, self.battle.unit(id));
        let limit = battle.fights_at_tower(unit).then_some(battle.rules().fighters);
        let footing = Footing { formed: battle.is_formed(unit), limit, charged: unit.charge.is_some() };
        let contacts: ArrayVec<_, MAX_UNITS> = battle.each(unit.foes).map(|foe| Contact::between(unit, foe)).collect();
        let (stance, began_with) = (self.player(id).stance(battle, unit), unit.models_of(Part::RankAndFile));
        let mut fighter = Fighter { stance, foes: unit.foes, began_with, ..Fighter::default() };
        fighter.lines = lines(unit, footing, fighter.weapon(unit, unit.main_part(), unit.troops()), &contacts);
        self.note_if(limit.is_some_and(|limit| unit.models() > limit), Clause::FightersLimited);
        fighter
    }

    /// The unit's attacks at one step of Initiative. A character fights the first foe to his front, or else any.
    fn gather(&self, id: UnitId, fighter: &Fighter, initiative: u8, flurry: &mut Flurry<'s>) {
        let unit = self.battle.unit(id);
        let in_front = |foe: &UnitId| self.battle.is_in_front(unit, *foe);
        let characters_foe = fighter.foes.clone().find(in_front).or(fighter.foes.first());
        let mut lines = fighter.lines.clone();
        thin(&mut lines, fighter.began_with - unit.models_of(Part::RankAndFile));
        for (foe, line) in self.battle.each(fighter.foes).zip(lines).filter(|(foe, _)| foe.models() > 0) {
            let impetus = Impetus {
                bonus: unit.charge.map_or(0, |charge| charge.initiative),
                charged_this_foe: unit.has_charged(foe.id),
                charged_in_front_by_it: foe.has_charged(id) && in_front(&foe.id),
            };
            let meets_character =
                foe.living(Part::Character).is_some() && !foe.is_lone_character() && self.battle.is_in_front(foe, id);
            for (part, troops) in unit.living_parts() {
                let line = match part {
                    Part::RankAndFile => line,
                    Part::Character => Line { touching: u8::from(characters_foe == Some(foe.id)), ..Line::default() },
                };
                // At most three bases touch a character's.
                let hunters = if fighter.stance.hunts_characters && meets_character { line.touching.min(3) } else { 0 };
                let arms = arms(unit, troops, fighter.weapon(unit, part, troops), impetus);
                for arm in arms.filter(|arm| arm.initiative == initiative) {
                    let at_character = hunters * arm.attacks;
                    let shares =
                        [(Part::Character, at_character), (foe.main_part(), line.attacks(arm.attacks) - at_character)];
                    for (target_part, count) in shares.into_iter().filter(|&(_, count)| count > 0) {
                        flurry.push(Attacks { unit: id, part, target: foe.id, target_part, arm, count });
                    }
                }
            }
        }
    }

    fn strike(&mut self, attacks: Attacks<'s>, fighters: &mut [Fighter]) {
        let Attacks { unit: model, part, target, target_part, arm, count } = attacks;
        let mut dice = self.dice(model, Purpose::Strike);
        let (unit, victim) = (self.battle.unit(model), &mut fighters[target.index()]);
        let Some(troops) = self.battle.unit(target).list.part(target_part) else { return };
        let need = arm.need(troops);
        let bears_grudge = unit.list.part(part).is_some_and(|striker| striker.has(Special::AncestralGrudge));
        let rerolls = bears_grudge && target_part == Part::Character && !unit.has_fought;
        let hits =
            (0..count).filter(|_| need.is_met_by(dice.d6()) || rerolls && need.is_met_by(dice.d6())).count() as u8;
        let guard = |foe: UnitRef| combat_guard(foe, target_part, troops, victim.weapon(foe, target_part, troops));
        // A Wound in combat also counts towards the result.
        let points = self.wound_points(target, target_part) + 0.05 * self.unit_points(target);
        let chance = need.chance() * if rerolls { 2.0 - need.chance() } else { 1.0 };
        let per_hit = points * arm.blow.mean_wounds(guard(self.battle.unit(target)));
        self.note_luck(Sum::Blows, model.side(), per_hit * (f32::from(hits) - f32::from(count) * chance));
        let mut wounds = 0;
        for _ in 0..hits {
            let guard = guard(self.battle.unit(target));
            let lost = arm.blow.land(guard, &mut dice);
            self.note_luck(Sum::Wounds, model.side(), points * (f32::from(lost) - arm.blow.mean_wounds(guard)));
            wounds += self.wound(target, target_part, lost);
        }
        self.credit(model, target);
        victim.hits_taken += u16::from(hits);
        victim.wounds_lost += wounds;
        let (weapon, initiative, needed) = (arm.name, arm.initiative, need.need());
        self.tell(|_| Event::Attacks {
            model,
            part,
            target,
            target_part,
            weapon,
            initiative,
            attacks: count,
            needed,
            hits,
            wounds,
        });
    }
}
