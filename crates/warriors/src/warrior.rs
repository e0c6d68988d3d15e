//! A warrior, with everything about him worked out before play.

use std::sync::Arc;

use arrayvec::ArrayVec;
use serde::Serialize;
use watchsim_settings::choice;
use watchsim_tabletop::Inches;

use crate::loading::Recruit;
use crate::{Body, Grip, Hands, Mark, Missile, Numbers, Profile, Stat, Trait, Traits, WeaponId};

/// Two missile weapons, and two things such as a net or blessed water.
pub const MOST_MISSILES: usize = 4;

choice! {
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Rank { Hero = "hero", Henchman = "henchman", HiredSword = "hired_sword" }

    /// A list of six spells or prayers.
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Lore {
        Sigmar = "sigmar",
        Necromancy = "necromancy",
        ChaosRituals = "chaos_rituals",
        LesserMagic = "lesser_magic",
        HornedRat = "horned_rat",
        Waaagh = "waaagh",
        NurgleRituals = "nurgle_rituals",
        Taal = "taal",
    }
}

impl Lore {
    pub fn is_prayers(self) -> bool {
        matches!(self, Self::Sigmar | Self::Taal)
    }
}

/// A spell or prayer that a roster names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct KnownSpell {
    pub lore: Lore,
    /// The face of the D6 that picks it from its lore.
    pub number: u8,
    /// Taken off its difficulty: one for each further time that the roster names it.
    pub easier_by: u8,
}

/// What a wizard or priest knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Magic {
    pub lore: Lore,
    /// How many spells he rolls from his lore as each game begins: none, if the roster names his.
    pub rolled: u8,
    pub known: Vec<KnownSpell>,
}

/// The words about a warrior, which play never reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// Unique within his warband.
    pub name: String,
    /// His type, as his list calls it.
    pub unit: String,
    pub gear: Vec<String>,
    /// His special rules, skills, mutations and injuries.
    pub abilities: Vec<String>,
    pub(crate) weapons: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Warrior {
    pub traits: Traits,
    /// He hates whoever has any of these.
    pub hates: Traits,
    /// He also hates whoever is known by a name with one of these gists.
    pub(crate) hates_by_name: Vec<String>,
    /// The gists of his own name, his type's, his warband's and its list's.
    pub(crate) known_as: Arc<[String]>,
    /// Friends with any of these keep him from Stupidity or from running wild.
    pub minders: Traits,
    /// With armour, injuries and mutations counted.
    pub profile: Profile,
    pub numbers: Numbers,
    /// Pips that his shield adds to his save outside close combat.
    pub shield: i8,
    /// Each takes one attack from an opponent.
    pub(crate) tentacles: u8,
    pub rank: Rank,
    /// The henchmen of one group share a number, which no other warrior of the warband has.
    pub group: u8,
    pub experience: u16,
    /// In gold crowns, with his gear.
    pub cost: u32,
    /// What he adds to his warband's rating.
    pub rating: u32,
    /// Never empty. The first is the best against an ordinary man.
    pub grips: Arc<[Grip]>,
    pub missiles: ArrayVec<Missile, MOST_MISSILES>,
    pub magic: Option<Arc<Magic>>,
    pub labels: Arc<Labels>,
    /// What he was made from, so that he can be made again with a change.
    pub(crate) recruit: Arc<Recruit>,
}

const SIX_INCHES: i8 = 6;

impl Warrior {
    pub fn name(&self) -> &str {
        &self.labels.name
    }

    pub fn weapon_name(&self, weapon: WeaponId) -> &str {
        &self.labels.weapons[usize::from(weapon.0)]
    }

    #[inline(always)]
    pub fn is(&self, what: Trait) -> bool {
        self.traits.contains(what)
    }

    #[inline]
    pub fn is_hero(&self) -> bool {
        self.rank == Rank::Hero
    }

    #[inline(always)]
    pub(crate) fn has_hatred_of(&self, other: &Self) -> bool {
        self.hates.intersects(other.traits) || self.hates_by_name.iter().any(|name| other.known_as.contains(name))
    }

    /// Whether that is his name, his type's, his warband's or its list's.
    pub fn is_called(&self, name: &str) -> bool {
        self.known_as.contains(&crate::gist(name))
    }

    /// Whether the two differ in nothing that the dice of a fight depend on.
    pub fn fights_as(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.traits, it.hates, it.minders, it.profile, it.numbers, it.shield, it.tentacles);
        facts(self) == facts(other)
            && (&self.grips, &self.missiles, &self.hates_by_name)
                == (&other.grips, &other.missiles, &other.hates_by_name)
    }

    /// A characteristic as spells and drugs have left it.
    #[inline(always)]
    pub fn stat(&self, stat: Stat, body: &Body) -> u8 {
        stat.changed(self.profile[stat], body.boost.stats[stat])
    }

    /// How far he lends his Leadership when he leads.
    #[inline]
    pub fn leader_range(&self) -> Inches {
        Inches(f32::from(SIX_INCHES.saturating_add(self.numbers.leader_range_bonus)))
    }

    /// How near a beast must be for him to mind it.
    #[inline]
    pub fn minder_range(&self) -> Inches {
        Inches(f32::from(SIX_INCHES.saturating_add(self.numbers.minder_range_bonus)))
    }

    /// Hiding: nobody is hidden from him within his Initiative in inches, or more with a light or keen eyes.
    #[inline]
    pub fn spotting_distance(&self, body: &Body) -> Inches {
        let eyes = self.stat(Stat::I, body) * if self.is(Trait::KeenSight) { 2 } else { 1 };
        Inches::from(eyes.saturating_add_signed(self.numbers.spotting_bonus))
    }

    /// Whether he is one whom holy weapons hurt. We count Daemons with the Undead and the Possessed.
    #[inline]
    pub(crate) fn is_unholy(&self) -> bool {
        self.traits.intersects(Traits::of(&[Trait::Undead, Trait::Possessed, Trait::Daemon]))
    }

    /// Fear: whether he must test to charge `other`, or when charged by him.
    #[inline]
    pub fn fears(&self, body: &Body, other: &Self, others_body: &Body) -> bool {
        const UNAFRAID: Traits =
            Traits::of(&[Trait::CausesFear, Trait::ImmuneToFear, Trait::ImmuneToPsychology, Trait::PassesLeadership]);
        let fearsome = other.is(Trait::CausesFear)
            || others_body.is(Mark::Fearsome)
            || other.is(Trait::ScaresAnimals) && self.is(Trait::Animal);
        fearsome && !self.traits.intersects(UNAFRAID) && !body.is_emboldened()
    }

    /// Whether he has magic that his armour lets him use.
    pub fn can_cast(&self) -> bool {
        self.magic.is_some() && (self.is(Trait::Priest) || !self.is(Trait::Armoured) || self.is(Trait::CastsInArmour))
    }

    /// What he is fighting with this round.
    #[inline(always)]
    pub fn hands(&self, body: &Body) -> &Hands {
        let grip = &self.grips[usize::from(body.grip)];
        if body.is(Mark::FirstRound) { &grip.first_round } else { &grip.later }
    }
}
