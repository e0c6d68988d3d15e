//! A unit during a battle: where it stands, what it has lost, and what follows from that.

use std::ops::Deref;

use serde::Serialize;
use watchsim_tabletop::{Side, Vec2};

use crate::block::{Block, Face};
use crate::blow::Guard;
use crate::troops::{Part, Regiment, Special, TroopType, Troops, Weapon};

/// The most units that an army may have.
pub(crate) const MAX_UNITS: usize = 12;

/// Skirmishers stand this many base widths apart, centre to centre.
const SKIRMISH_SPACING: f32 = 1.5;

/// A side and a place in its army list. Attackers count from 0 and defenders from [`MAX_UNITS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct UnitId(u8);

impl UnitId {
    pub fn new(side: Side, slot: usize) -> Self {
        Self((side as usize * MAX_UNITS + slot) as u8)
    }

    pub fn side(self) -> Side {
        if self.index() < MAX_UNITS { Side::Attacker } else { Side::Defender }
    }

    pub fn slot(self) -> usize {
        self.index() % MAX_UNITS
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A set of units, which iterates in the order of the army lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitSet(u32);

impl UnitSet {
    pub const EMPTY: Self = Self(0);

    pub fn contains(self, unit: UnitId) -> bool {
        self.0 >> unit.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn first(mut self) -> Option<UnitId> {
        self.next()
    }

    #[must_use]
    pub fn with(self, unit: UnitId) -> Self {
        Self(self.0 | 1 << unit.0)
    }

    #[must_use]
    pub fn without(self, unit: UnitId) -> Self {
        Self(self.0 & !(1 << unit.0))
    }

    #[must_use]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[must_use]
    pub fn of(self, side: Side) -> Self {
        Self(self.0 & ((1 << MAX_UNITS) - 1) << (side as usize * MAX_UNITS))
    }
}

impl Iterator for UnitSet {
    type Item = UnitId;

    fn next(&mut self) -> Option<UnitId> {
        let first = (self.0 != 0).then(|| UnitId(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl FromIterator<UnitId> for UnitSet {
    fn from_iter<T: IntoIterator<Item = UnitId>>(units: T) -> Self {
        units.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// A charge that has struck home and not yet been fought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    pub target: UnitId,
    pub initiative: u8,
}

/// What a unit has done in the current turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnActions {
    pub declared: Option<UnitId>,
    /// True from the declaration until the charge move has been made.
    pub charging: bool,
    pub moved: bool,
    pub marched: bool,
    pub rallied: bool,
    /// Struck by a First Charge.
    pub disrupted: bool,
    /// The Wounds that it lost to Stand & Shoot, which count in its combat.
    pub shot_charging: u16,
}

/// What a unit has only once in a battle, and has used or lost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub first_charge: bool,
    pub stubborn: bool,
    pub shieldwall: bool,
    pub vanguard: bool,
    pub leader: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Unit {
    /// A garrison's block is the Tower's, since all its distances are measured from there.
    pub block: Block,
    /// The Wounds left to each [`Part`]; a war machine's are its crew's.
    pub wounds: [u16; 2],
    pub machine_wounds: u8,
    /// How many of its lost models have been put down to whoever caused their loss.
    pub losses_reckoned: u8,
    pub fleeing: bool,
    pub standard_taken: bool,
    pub foes: UnitSet,
    /// The face of this unit that each foe is fighting.
    pub faces: [Face; 2 * MAX_UNITS],
    /// Whether its present combat has had a round already.
    pub has_fought: bool,
    pub charge: Option<Charge>,
    /// The first round in which a machine that misfired may shoot again.
    pub ready_in_round: u8,
    pub turn: TurnActions,
    pub spent: Spent,
}

/// A unit with its army list entry.
#[derive(Clone, Copy, Debug)]
pub struct UnitRef<'b, 's> {
    pub id: UnitId,
    pub list: &'s Regiment,
    pub state: &'b Unit,
    pub in_tower: bool,
}

impl Deref for UnitRef<'_, '_> {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        self.state
    }
}

impl<'s> UnitRef<'_, 's> {
    pub fn side(&self) -> Side {
        self.id.side()
    }

    pub fn is_engaged(&self) -> bool {
        !self.foes.is_empty()
    }

    /// The part's list entry while any of it lives.
    pub fn living(&self, part: Part) -> Option<&'s Troops> {
        self.list.part(part).filter(|_| self.wounds[part as usize] > 0)
    }

    pub(crate) fn living_parts(&self) -> impl Iterator<Item = (Part, &'s Troops)> {
        Part::BOTH.into_iter().filter_map(|part| Some((part, self.living(part)?)))
    }

    /// The part that gives the unit its type and takes its hits: the rank and file while there are any.
    pub(crate) fn main_part(&self) -> Part {
        if self.wounds[0] > 0 || self.list.character.is_none() { Part::RankAndFile } else { Part::Character }
    }

    pub(crate) fn troops(&self) -> &'s Troops {
        self.list.part(self.main_part()).expect("a unit has rank and file or a character")
    }

    pub fn has(&self, rule: Special) -> bool {
        self.troops().has(rule)
    }

    pub(crate) fn character_has(&self, rule: Special) -> bool {
        self.living(Part::Character).is_some_and(|character| character.has(rule))
    }

    pub(crate) fn models_of(&self, part: Part) -> u8 {
        let wounds = self.wounds[part as usize];
        match self.list.part(part) {
            Some(troops) if troops.profile.w > 1 => wounds.div_ceil(troops.profile.w.into()) as u8,
            _ => wounds as u8,
        }
    }

    pub fn models(&self) -> u8 {
        self.models_of(Part::RankAndFile) + self.models_of(Part::Character)
    }

    pub(crate) fn models_lost(&self) -> u8 {
        self.list.models() - self.models()
    }

    /// Unit Strength.
    pub fn strength(&self) -> u16 {
        self.living_parts().map(|(part, troops)| u16::from(self.models_of(part)) * troops.strength_per_model()).sum()
    }

    pub(crate) fn is_machine(&self) -> bool {
        self.troops().troop_type == TroopType::WarMachine
    }

    pub(crate) fn is_infantry(&self) -> bool {
        self.troops().troop_type.is_infantry()
    }

    pub(crate) fn is_lone_character(&self) -> bool {
        self.main_part() == Part::Character
    }

    /// Whether its own formation is Skirmish, wherever it stands.
    pub(crate) fn skirmishes(&self) -> bool {
        self.is_lone_character() || self.has(Special::Skirmishers)
    }

    /// Whether it has a front, flanks and a rear.
    pub(crate) fn has_arcs(&self) -> bool {
        !self.in_tower && !self.skirmishes()
    }

    pub fn flies(&self) -> bool {
        self.troops().fly.is_some()
    }

    pub(crate) fn has_standard(&self) -> bool {
        self.list.standard && self.wounds[0] > 0
    }

    pub(crate) fn has_general(&self) -> bool {
        self.list.general && self.wounds[1] > 0
    }

    /// The Movement of its slowest model.
    pub(crate) fn ground_speed(&self) -> f32 {
        f32::from(self.living_parts().map(|(_, troops)| troops.profile.m).min().unwrap_or(0))
    }

    /// Its Movement, on the wing if it flies.
    pub fn speed(&self) -> f32 {
        self.troops().fly.map_or_else(|| self.ground_speed(), f32::from)
    }

    /// What it takes from its Flee and Pursuit rolls.
    pub(crate) fn slowness(&self) -> u8 {
        u8::from(self.has(Special::Resolute)) + u8::from(self.is_machine())
    }

    pub(crate) fn own_leadership(&self) -> u8 {
        self.living_parts().map(|(_, troops)| troops.profile.ld).max().unwrap_or(0)
    }

    pub fn missile(&self) -> Option<&'s Weapon> {
        self.living(Part::RankAndFile)?.missile.as_ref()
    }

    pub fn files(&self) -> u8 {
        self.list.files.min(self.models()).max(1)
    }

    pub(crate) fn ranks(&self) -> u8 {
        self.models().div_ceil(self.files()).max(1)
    }

    /// The distance between neighbouring models' centres, across and in depth.
    pub fn pitch(&self) -> Vec2 {
        self.troops().base() * if self.skirmishes() && self.models() > 1 { SKIRMISH_SPACING } else { 1.0 }
    }

    /// Half the width and depth that it covers in the open.
    pub(crate) fn footprint(&self) -> Vec2 {
        let spaces = Vec2::new(f32::from(self.files() - 1), f32::from(self.ranks() - 1));
        (self.pitch() * spaces + self.troops().base()) / 2.0
    }

    /// Each model's place, front rank first and left to right. A character stands in the middle of the front rank.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let (files, pitch) = (self.files(), self.pitch());
        let first = (self.footprint() - self.troops().base() / 2.0) * Vec2::new(-1.0, 1.0);
        let character = self.living(Part::Character).map(|_| files / 2);
        (0..self.models()).map(move |model| {
            let (file, rank) = (model % files, model / files);
            let part = if character == Some(model) { Part::Character } else { Part::RankAndFile };
            Place { file, rank, part, at: first + pitch * Vec2::new(f32::from(file), -f32::from(rank)) }
        })
    }

    /// The base of the model at `place`, for a unit in the open.
    pub(crate) fn base_at(&self, place: Place) -> Block {
        Block { centre: self.block.world(place.at), facing: self.block.facing, half: self.troops().base() / 2.0 }
    }

    /// What a part meets a hit with, outside combat.
    pub fn guard(&self, part: Part) -> Guard {
        let troops = self.list.part(part).unwrap_or(self.troops());
        let on_the_next_model = (self.wounds[part as usize].max(1) - 1) % u16::from(troops.profile.w) + 1;
        Guard {
            toughness: troops.machine.map_or(troops.profile.t, |machine| machine.t),
            armour: (troops.armour - u8::from(troops.shield)).max(2),
            rerolls_ones: troops.has(Special::Gromril),
            wounds: if troops.machine.is_some() { self.machine_wounds } else { on_the_next_model as u8 },
        }
    }

    pub(crate) fn has_charged(&self, foe: UnitId) -> bool {
        self.charge.is_some_and(|charge| charge.target == foe)
    }
}

/// Where a model stands in its unit.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub file: u8,
    pub rank: u8,
    pub part: Part,
    /// Its centre, to the right of and ahead of the unit's.
    pub at: Vec2,
}
