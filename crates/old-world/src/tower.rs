//! The Tower, a special feature of the rulebook: the clauses that need only a unit or a die to decide.

use watchsim_tabletop::{Roll, Target};

use crate::blow::Blow;
use crate::settings::{Shooters, TowerRules};
use crate::unit::UnitRef;

impl TowerRules {
    /// "Controlling a Tower": infantry of a small enough Unit Strength, or an infantry character.
    /// We let a character enter with his unit if together they are small enough.
    pub(crate) fn admits(&self, unit: UnitRef) -> bool {
        let of_the_type = unit.is_infantry() || !self.infantry_only && !unit.is_machine();
        let fits = unit.strength() <= u16::from(self.capacity) || unit.is_lone_character();
        self.enabled && of_the_type && fits
    }

    /// "Eyrie": only infantry and flyers may charge the garrison.
    pub(crate) fn may_be_charged_by(&self, unit: UnitRef) -> bool {
        !self.eyrie || unit.is_infantry() || unit.flies()
    }

    /// The text sets no limit on how many occupants shoot.
    pub(crate) fn shooters_among(&self, models: u8) -> u8 {
        match self.shooters {
            Shooters::All => models,
            Shooters::Half => models.div_ceil(2),
        }
    }

    pub(crate) fn template_need(&self) -> Target {
        Target::new(if self.huddled_together { self.template_hit.into() } else { 7 })
    }

    /// "Huddled Together": whether a template that touches the Tower hits one occupant.
    /// We take it that nobody is under the central hole.
    pub(crate) fn template_hits(&self, dice: &mut impl Roll) -> bool {
        self.template_need().is_met_by(dice.d6())
    }

    /// "Incoming!": how many hits a cannonball's shrapnel makes.
    pub(crate) fn shrapnel_hits(&self, dice: &mut impl Roll) -> u16 {
        let hits = self.cannon_hits;
        (dice.total(hits.count.into(), hits.sides.into()) as i32 + i32::from(hits.bonus)).max(0) as u16
    }

    /// Shrapnel has neither the cannon's Armour Bane nor its Multiple Wounds.
    pub(crate) fn shrapnel(&self) -> Blow {
        Blow::plain(self.cannon_strength, self.cannon_ap)
    }
}

/// A moment at which the Tower's text decides something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    Occupied,
    ChargeBarred,
    StormedOnFoot,
    StormedFromTheAir,
    FoughtAsSkirmishers,
    FightersLimited,
    SawOverUnits,
    SeenOverUnits,
    ShotInCover,
    FledInPlace,
    HeldGround,
    DestroyedOnBreaking,
    HuddledTogether,
    Incoming,
    VictoryPoints,
}

impl Clause {
    pub const ALL: [Self; 15] = [
        Self::Occupied,
        Self::ChargeBarred,
        Self::StormedOnFoot,
        Self::StormedFromTheAir,
        Self::FoughtAsSkirmishers,
        Self::FightersLimited,
        Self::SawOverUnits,
        Self::SeenOverUnits,
        Self::ShotInCover,
        Self::FledInPlace,
        Self::HeldGround,
        Self::DestroyedOnBreaking,
        Self::HuddledTogether,
        Self::Incoming,
        Self::VictoryPoints,
    ];

    /// The word used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Occupied => "occupied",
            Self::ChargeBarred => "charge_barred",
            Self::StormedOnFoot => "stormed_on_foot",
            Self::StormedFromTheAir => "stormed_from_the_air",
            Self::FoughtAsSkirmishers => "fought_as_skirmishers",
            Self::FightersLimited => "fighters_limited",
            Self::SawOverUnits => "saw_over_units",
            Self::SeenOverUnits => "seen_over_units",
            Self::ShotInCover => "shot_in_cover",
            Self::FledInPlace => "fled_in_place",
            Self::HeldGround => "held_ground",
            Self::DestroyedOnBreaking => "destroyed_on_breaking",
            Self::HuddledTogether => "huddled_together",
            Self::Incoming => "incoming",
            Self::VictoryPoints => "victory_points",
        }
    }
}
