//! Shooting with missile weapons: who may shoot at whom, and what each model needs to hit.

use crate::battle::Battle;
use crate::blow::shot_chance;
use crate::orders::Illegal;
use crate::sight::{Screen, Sight, faces, sees};
use crate::troops::{Part, Special, Weapon, WeaponRule};
use crate::unit::{UnitRef, UnitSet};

/// Rank and file enough to hide a character, in their midst or nearby.
pub(crate) const CROWD: u8 = 5;

/// How near to such a crowd a lone character is sheltered.
pub(crate) const SHELTER_RANGE: f32 = 3.0;

/// How many shots need each score to hit. Needing 10 cannot hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Volley([u8; 10]);

impl Volley {
    fn add(&mut self, need: i32, shots: u8) {
        if let Some(count) = self.0.get_mut(need.max(2) as usize) {
            *count += shots;
        }
    }

    /// Each score needed, with its number of shots.
    pub(crate) fn groups(self) -> impl Iterator<Item = (u8, u8)> {
        (0..).zip(self.0).filter(|&(_, shots)| shots > 0)
    }

    pub(crate) fn mean_hits(self) -> f32 {
        self.groups().map(|(need, shots)| f32::from(shots) * shot_chance(need)).sum()
    }
}

/// The unit's weapon, if it may shoot in this Shooting phase.
pub(crate) fn ready_weapon<'s>(battle: &Battle, unit: UnitRef<'_, 's>) -> Option<&'s Weapon> {
    let busy = unit.is_engaged() || unit.fleeing || unit.turn.marched || unit.turn.declared.is_some();
    let unready = unit.is_machine() && (unit.turn.moved || battle.round < unit.ready_in_round);
    unit.missile().filter(|_| !busy && !unready)
}

/// The units that could shelter a lone character: steady friends of his own kind, and enough of them.
pub(crate) fn escorts<'b, 's>(
    battle: &'b Battle<'s>,
    unit: UnitRef,
) -> impl Iterator<Item = UnitRef<'b, 's>> + use<'b, 's> {
    let friends = if unit.is_lone_character() { battle.on_table.of(unit.side()) } else { UnitSet::EMPTY };
    let is_infantry = unit.is_infantry();
    battle.each(friends).filter(move |friends| {
        friends.models_of(Part::RankAndFile) >= CROWD && !friends.fleeing && friends.is_infantry() == is_infantry
    })
}

/// Whether it is a lone character close by an escort.
pub(crate) fn is_sheltered(battle: &Battle, unit: UnitRef) -> bool {
    escorts(battle, unit).any(|escort| escort.block.is_within(SHELTER_RANGE, &unit.block))
}

/// Engaged units are never targets, and a sheltered character is one only if he is the nearest.
pub(crate) fn check_target(battle: &Battle, unit: UnitRef, target: UnitRef) -> Result<(), Illegal> {
    let is_open = |enemy: UnitRef| battle.on_table.of(!unit.side()).contains(enemy.id) && !enemy.is_engaged();
    let is_nearer = |enemy: UnitRef| {
        is_open(enemy) && unit.block.gap(&enemy.block) < unit.block.gap(&target.block) && sees(battle, unit, enemy)
    };
    let is_hidden = || is_sheltered(battle, target) && battle.army(target.side()).any(is_nearer);
    if is_open(target) && !is_hidden() { Ok(()) } else { Err(Illegal::NotATarget) }
}

/// The shots that the unit has at `target`, taking range and sight model by model.
pub(crate) fn volley(battle: &Battle, unit: UnitRef, target: UnitRef, stand_and_shoot: bool) -> Volley {
    let mut volley = Volley::default();
    let Some(weapon) = unit.missile().filter(|_| faces(unit, target)) else { return volley };
    let hurry = match () {
        () if stand_and_shoot => i32::from(!unit.has(Special::DwarfCrafted)),
        () if unit.turn.moved => 1 + i32::from(weapon.has(WeaponRule::Ponderous)),
        () => 0,
    };
    let is_scattered = !target.in_tower && target.skirmishes() && target.troops().strength_per_model() == 1;
    let basic = 7 - i32::from(unit.troops().profile.bs) + hurry + i32::from(is_scattered);
    let screen = Screen::between(battle, unit, target);
    let mut aim = |eye, range: f32, shots| {
        if !stand_and_shoot && range > weapon.range {
            return;
        }
        let cover = match screen.sight_from(eye) {
            Sight::Hidden => return,
            _ if target.in_tower => i32::from(battle.rules().cover),
            Sight::Clear => 0,
            Sight::PartialCover => 1,
            Sight::FullCover => 2,
        };
        volley.add(basic + cover + i32::from(!stand_and_shoot && range > weapon.range / 2.0), shots);
    };
    if unit.in_tower {
        let shots = battle.rules().shooters_among(unit.models_of(Part::RankAndFile));
        aim(unit.block.centre, unit.block.gap(&target.block), shots);
        return volley;
    }
    let open_ranks = if unit.skirmishes() { 2 } else { 1 };
    let lofts = weapon.has(WeaponRule::VolleyFire) && !stand_and_shoot && !unit.turn.moved;
    let to_base_edge = unit.troops().base().y / 2.0;
    for place in unit.places().filter(|place| place.part == Part::RankAndFile) {
        if place.rank < open_ranks || lofts && place.file % 2 == 0 {
            let eye = unit.block.world(place.at);
            aim(eye, target.block.distance_to(eye) - to_base_edge, 1);
        }
    }
    volley
}

/// Who takes hit number `hit` of a volley, counting from 0, on a unit that began it with `rank_and_file` models and a
/// character. Among few, each model takes one hit and the rest are shared evenly.
pub(crate) fn part_hit(rank_and_file: u8, hit: u16) -> Part {
    let exposed = rank_and_file < CROWD && hit.checked_sub(rank_and_file.into()).is_some_and(|extra| extra % 2 == 0);
    if exposed { Part::Character } else { Part::RankAndFile }
}
