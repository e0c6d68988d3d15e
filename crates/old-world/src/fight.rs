//! The rules of combat that need no dice: who strikes, when and how hard, and what the result means.

use arrayvec::ArrayVec;
use serde::Serialize;
use watchsim_tabletop::Target;

use crate::battle::Battle;
use crate::block::{Face, TOUCH};
use crate::blow::{Blow, Guard, to_hit};
use crate::troops::{Part, Special, TroopType, Troops, Weapon, WeaponRule};
use crate::unit::{MAX_UNITS, UnitId, UnitRef};

impl Battle<'_> {
    /// Whether the unit is the garrison or is fighting it.
    pub(crate) fn fights_at_tower(&self, unit: UnitRef) -> bool {
        unit.is_engaged() && self.garrison.is_some_and(|garrison| garrison == unit.id || unit.foes.contains(garrison))
    }

    /// Whether it counts as being in Close Order. "Eyrie": in a fight at the Tower, both units are in Skirmish
    /// formation.
    pub(crate) fn is_formed(&self, unit: UnitRef) -> bool {
        !(unit.skirmishes() || self.rules().skirmish && self.fights_at_tower(unit))
    }

    /// Whether it has flanks and a rear for a charger to strike.
    pub(crate) fn has_flanks(&self, unit: UnitRef) -> bool {
        self.is_formed(unit) && !unit.in_tower
    }

    /// Whether `foe` counts as being to the unit's front, as every foe of a unit in Skirmish formation does.
    pub(crate) fn is_in_front(&self, unit: UnitRef, foe: UnitId) -> bool {
        unit.faces[foe.index()] == Face::Front || !self.has_flanks(unit)
    }
}

/// How a unit stands in a round of combat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    pub formed: bool,
    /// "Eyrie": the most models that may join its fighting rank, if it fights at the Tower.
    pub limit: Option<u8>,
    pub charged: bool,
}

/// Where a foe lies along one of a unit's faces: across a front or rear, and ahead along a flank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub face: Face,
    pub middle: f32,
    pub half_length: f32,
}

impl Contact {
    pub(crate) fn between(unit: UnitRef, foe: UnitRef) -> Self {
        let face = unit.faces[foe.id.index()];
        let along = if face.is_flank() { unit.block.facing } else { unit.block.right() };
        let breadth = if unit.has_arcs() { along } else { unit.block.towards(foe.block.centre).perp() };
        Self { face, middle: (foe.block.centre - unit.block.centre).dot(along), half_length: foe.block.reach(breadth) }
    }
}

/// The rank and file that can strike one foe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    /// In base contact, with all their Attacks. The others have one each.
    pub touching: u8,
    pub first_rank: u8,
    /// Brought in by Press of Battle.
    pub second_rank: u8,
    pub supporting: u8,
}

impl Line {
    pub(crate) fn fighting(self) -> u8 {
        self.touching + self.first_rank + self.second_rank
    }

    pub(crate) fn attacks(self, each: u8) -> u8 {
        self.touching.saturating_mul(each).saturating_add(self.first_rank + self.second_rank + self.supporting)
    }
}

pub(crate) type Lines = ArrayVec<Line, MAX_UNITS>;

/// Each model slain before it strikes costs an attacker: from the first rank, then the second, then the supporters.
pub(crate) fn thin(lines: &mut [Line], mut slain: u8) {
    let tiers: [fn(&mut Line) -> &mut u8; 4] =
        [|line| &mut line.first_rank, |line| &mut line.touching, |line| &mut line.second_rank, |l| &mut l.supporting];
    for tier in tiers {
        for models in lines.iter_mut().map(tier) {
            let lost = slain.min(*models);
            *models -= lost;
            slain -= lost;
        }
    }
}

/// Shares the unit's rank and file among the foes at `contacts`.
pub(crate) fn lines(unit: UnitRef, footing: Footing, weapon: Option<&Weapon>, contacts: &[Contact]) -> Lines {
    let presses = footing.formed && unit.is_infantry() && !footing.charged;
    let supports = !footing.charged && weapon.is_some_and(|weapon| weapon.has(WeaponRule::Spear));
    if footing.formed && footing.limit.is_none() {
        return lines_of_a_block(unit, presses, supports, contacts);
    }
    let base = unit.troops().base().x;
    let frontage = || {
        contacts.iter().map(|contact| (2.0 * contact.half_length / base + TOUCH) as u8 + 2).fold(0, u8::saturating_add)
    };
    let (room, models) = (footing.limit.unwrap_or_else(frontage), unit.models_of(Part::RankAndFile));
    let touching = models.min(room.saturating_sub(unit.models_of(Part::Character)));
    let second_rank = if presses { room.min(models - touching) } else { 0 };
    let supporting = if supports { room.min(models - touching - second_rank) } else { 0 };
    let foes = contacts.len() as u8;
    let share = |models: u8, foe: u8| (models + foes - 1 - foe) / foes;
    let line = |foe| Line {
        touching: share(touching, foe),
        first_rank: 0,
        second_rank: share(second_rank, foe),
        supporting: share(supporting, foe),
    };
    (0..foes).map(line).collect()
}

/// Each model fights the foe against which it has the best place, if that foe is within its Movement.
fn lines_of_a_block(unit: UnitRef, presses: bool, supports: bool, contacts: &[Contact]) -> Lines {
    let mut lines: Lines = contacts.iter().map(|_| Line::default()).collect();
    let (files, models, base, reach) = (unit.files(), unit.models(), unit.troops().base(), unit.ground_speed());
    let front_rows = 1 + u8::from(presses) + u8::from(supports);
    let only_front = contacts.iter().all(|contact| contact.face == Face::Front);
    let near = unit.places().take_while(|place| !only_front || place.rank < front_rows);
    for place in near.filter(|place| place.part == Part::RankAndFile) {
        let openings = contacts.iter().enumerate().filter_map(|(foe, contact)| {
            let (row, at, breadth) = match contact.face {
                Face::Front => (place.rank, place.at.x, base.x),
                Face::Rear => ((models - 1 - place.file) / files - place.rank, place.at.x, base.x),
                Face::Left => (place.file, place.at.y, base.y),
                Face::Right => (files - 1 - place.file, place.at.y, base.y),
            };
            let aside = ((at - contact.middle).abs() - contact.half_length - breadth / 2.0).max(0.0);
            let back = f32::from(row) * base.y;
            let has_a_place = row == 0 || contact.face == Face::Front && row < front_rows;
            (has_a_place && aside * aside + back * back <= reach * reach).then_some((row, aside, foe))
        });
        if let Some((row, aside, foe)) = openings.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) {
            match row {
                0 if aside <= TOUCH => lines[foe].touching += 1,
                0 => lines[foe].first_rank += 1,
                1 if presses => lines[foe].second_rank += 1,
                _ => lines[foe].supporting += 1,
            }
        }
    }
    lines
}

/// The weapon in use, or `None` for the hand weapon. A lance serves only on the charge.
pub(crate) fn weapon_in_hand(troops: &Troops, hand_weapon: bool, charged: bool) -> Option<&Weapon> {
    troops.weapon.as_ref().filter(|weapon| !hand_weapon && (charged || !weapon.has(WeaponRule::ChargeOnly)))
}

/// What a part meets a blow with in combat. Two hands on a weapon leave none for a shield, and infantry Parry with
/// hand weapon and shield. A war machine's crew use their own Toughness.
pub(crate) fn combat_guard(unit: UnitRef, part: Part, troops: &Troops, weapon: Option<&Weapon>) -> Guard {
    let shield = troops.shield && !weapon.is_some_and(|weapon| weapon.has(WeaponRule::TwoHanded));
    let armour = troops.armour - u8::from(shield);
    let parries = shield && weapon.is_none() && troops.troop_type.is_infantry() && armour > 3;
    Guard { toughness: troops.profile.t, armour: (armour - u8::from(parries)).max(2), ..unit.guard(part) }
}

/// What one kind of model brings to a round against one foe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arm<'s> {
    pub name: &'s str,
    pub skill: u8,
    pub initiative: u8,
    pub attacks: u8,
    pub blow: Blow,
}

/// The momentum of a round between two units, from one's side.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impetus {
    /// The Initiative gained by charging.
    pub bonus: u8,
    pub charged_this_foe: bool,
    pub charged_in_front_by_it: bool,
}

impl Arm<'_> {
    pub(crate) fn need(&self, victim: &Troops) -> Target {
        to_hit(self.skill, victim.profile.ws)
    }
}

/// The rider or footman, then his mount if he has one.
pub(crate) fn arms<'s>(
    unit: UnitRef,
    troops: &'s Troops,
    weapon: Option<&'s Weapon>,
    impetus: Impetus,
) -> impl Iterator<Item = Arm<'s>> + use<'s> {
    let profile = troops.profile;
    let weapon = weapon.filter(|weapon| impetus.charged_this_foe || !weapon.has(WeaponRule::ChargeOnly));
    let has = |rule| weapon.is_some_and(|weapon| weapon.has(rule));
    let braced = has(WeaponRule::Spear) && impetus.charged_in_front_by_it;
    let initiative = if has(WeaponRule::StrikeLast) { 1 } else { profile.i } + u8::from(braced);
    let blow = weapon.map_or(Blow::plain(profile.s, -i8::from(troops.has(Special::Gromril))), |weapon| Blow {
        strength: (profile.s + weapon.strength).min(10),
        ap: weapon.charging_ap.filter(|_| impetus.charged_this_foe).unwrap_or(weapon.ap),
        ..Blow::of(weapon)
    });
    let crew_lost = if troops.machine.is_some() { profile.w - unit.wounds[0] as u8 } else { 0 };
    let rider = Arm {
        name: weapon.map_or("hand weapon", |weapon| &weapon.name),
        skill: profile.ws,
        initiative: (initiative + impetus.bonus).min(10),
        attacks: profile.a.saturating_sub(crew_lost),
        blow,
    };
    let mount = troops.mount.map(|mount| Arm {
        name: "hooves",
        skill: mount.ws,
        initiative: (mount.i + impetus.bonus).min(10),
        attacks: mount.a,
        blow: Blow::plain(mount.s, 0),
    });
    std::iter::once(rider).chain(mount)
}

/// The points for ranks behind the first, for a formed unit that is not Disrupted.
pub(crate) fn rank_bonus(unit: UnitRef) -> u8 {
    let (needed, most) = unit.troops().troop_type.ranks();
    let files = unit.files();
    let ranks = unit.models() / files + u8::from(unit.models() % files >= needed);
    if files < needed { 0 } else { (ranks - 1).min(most + u8::from(unit.has(Special::Horde))) }
}

/// A formed enemy of enough Unit Strength in the flank or rear Disrupts a unit, and so does a First Charge.
pub(crate) fn is_disrupted(battle: &Battle, unit: UnitRef) -> bool {
    let enough = if unit.troops().troop_type == TroopType::HeavyInfantry { 10 } else { 5 };
    let outflanks = |foe: UnitRef| unit.faces[foe.id.index()] != Face::Front && foe.strength() >= enough;
    unit.turn.disrupted || battle.each(unit.foes).any(|foe| battle.is_formed(foe) && outflanks(foe))
}

/// One side's combat result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Score {
    pub wounds: u16,
    pub ranks: u8,
    pub close_order: u8,
    pub massed_infantry: u8,
    pub standard: u8,
    pub flank_and_rear: u8,
    pub higher_ground: u8,
}

impl Score {
    /// Everything but wounds, for the side of `ours` in a combat against `theirs`.
    pub fn standing(battle: &Battle, ours: &[UnitId], theirs: &[UnitId]) -> Self {
        let strength = |units: &[UnitId]| units.iter().map(|&id| battle.unit(id).strength()).sum::<u16>();
        let mut score = Self::default();
        for unit in ours.iter().map(|&id| battle.unit(id)) {
            if battle.is_formed(unit) {
                score.ranks = score.ranks.max(if is_disrupted(battle, unit) { 0 } else { rank_bonus(unit) });
                score.close_order += u8::from(unit.strength() >= 10);
            }
            score.massed_infantry |= u8::from(unit.is_infantry() && strength(ours) > strength(theirs));
            score.standard |= u8::from(unit.has_standard());
            score.higher_ground |= u8::from(unit.in_tower && battle.rules().higher_ground);
        }
        for enemy in theirs.iter().map(|&id| battle.unit(id)).filter(|&enemy| battle.is_formed(enemy)) {
            let faces = || enemy.foes.filter(|foe| ours.contains(foe)).map(|foe| enemy.faces[foe.index()]);
            score.flank_and_rear +=
                u8::from(faces().any(Face::is_flank)) + 2 * u8::from(faces().any(|f| f == Face::Rear));
        }
        score
    }

    pub fn total(self) -> u16 {
        let Self { wounds, ranks, close_order, massed_infantry, standard, flank_and_rear, higher_ground } = self;
        wounds + u16::from(ranks + close_order + massed_infantry + standard + flank_and_rear + higher_ground)
    }
}

/// The three outcomes of a Break test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Nerve {
    GivesGround,
    FallsBack,
    Breaks,
}

impl Nerve {
    /// A unit `outnumbered` by more than two to one in Unit Strength Breaks where it would Fall Back in Good Order.
    pub fn after(roll: u8, leadership: u8, margin: u16, outnumbered: bool) -> Self {
        if roll == 2 || u16::from(roll) + margin <= u16::from(leadership) {
            Self::GivesGround
        } else if roll > leadership || outnumbered {
            Self::Breaks
        } else {
            Self::FallsBack
        }
    }
}
