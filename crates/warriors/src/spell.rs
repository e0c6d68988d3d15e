//! Spells and prayers, each made of a few typed effects. The table carries them out.

use watchsim_settings::{DiceExpr, choice};
use watchsim_tabletop::Inches;

use crate::{Boost, Lore, Magic, Marks, Traits, Warrior};

choice! {
    /// What a caster aims at.
    pub enum AimedAt {
        /// Nothing: it works on or around the caster.
        Caster = "caster",
        Enemy = "enemy",
        /// The closest enemy in sight, or one that he is fighting.
        ClosestEnemy = "closest_enemy",
        /// An enemy, but the first model on the line to him is struck.
        FirstInLine = "first_in_line",
        /// A friend, or the caster.
        Friend = "friend",
        Anyone = "anyone",
        /// An enemy to charge, or a place.
        Anywhere = "anywhere",
        /// A friend who was put out of action since the caster's last turn.
        Fallen = "fallen",
        /// A building, named by an enemy who is touching it.
        Building = "building",
    }

    /// Whom an effect falls on.
    pub enum Whom {
        Target = "target",
        Caster = "caster",
        /// The caster and his friends near him.
        Friends = "friends",
        /// The enemies near the caster.
        Enemies = "enemies",
        /// Everyone near the caster, but not he.
        Others = "others",
        /// Everyone near the target, but not it.
        Bystanders = "bystanders",
        /// The enemies who touch the building.
        Besiegers = "besiegers",
        /// Everyone up in the building.
        Occupants = "occupants",
    }

    /// The roll by which a model escapes an effect.
    pub enum Trial {
        Toughness = "toughness",
        Leadership = "leadership",
        /// A D6 no higher than its Strength.
        Strength = "strength",
        /// D6 plus Leadership, no lower than the caster's.
        Will = "will",
    }

    /// What ends an enchantment. Those with no set time also end when the caster is out of action.
    pub enum Until {
        EndOfTurn = "end_of_turn",
        /// The start of the caster's next turn.
        NextTurn = "next_turn",
        /// The start of the caster's next Shooting phase.
        NextShooting = "next_shooting",
        EndOfBattle = "end_of_battle",
        /// The caster is knocked down or stunned. Till then it covers whoever is in range.
        CasterFalls = "caster_falls",
        CasterWounded = "caster_wounded",
        /// A 1 or 2, rolled in each of the caster's Recovery phases.
        Fades = "fades",
        /// The caster fails a Leadership test, taken as each of his turns begins.
        CasterWavers = "caster_wavers",
        /// The victim passes a Leadership test, taken in each of its Recovery phases.
        Resisted = "resisted",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enchantment {
    pub boost: Boost,
    pub marks: Marks,
    /// Added to the warband's Leadership in Rout tests.
    pub rout_bonus: u8,
    pub until: Until,
}

/// What an effect does to each model that it falls on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Working {
    /// If `aimed`, each must hit on the caster's Ballistic Skill. If they `scare`, the victim then flees.
    Hits {
        count: DiceExpr,
        strength: u8,
        no_save: bool,
        aimed: bool,
        scare: bool,
    },
    /// One wound with no save, which the caster gains if it `drains`.
    Wound {
        drains: bool,
    },
    /// A roll on the injury chart, at worst stunned if it `spares`.
    Injury {
        spares: bool,
    },
    Stun,
    Scare,
    /// D6" straight away from the caster; a collision is a Strength 3 hit.
    Push,
    /// Falls to the ground.
    Topple,
    Heal,
    /// Stands up and acts normally.
    Rouse,
    Enchant(Enchantment),
    /// A D6: out of action on a 1, +1 to every characteristic on a 6, and otherwise +1 to one.
    Favour,
    /// Goes to the target, over whatever is between. Contact is a charge; if he `runs_down`, one who flees is hit.
    Fly {
        runs_down: bool,
    },
    /// Makes another move, which may be a charge.
    Hurry,
    /// Steps out of combat, as far as the effect's range.
    Slip,
    /// Returns to the table, within range.
    Raise,
    /// Before the game, so many of the spell's `summons` join the warband.
    Summon {
        count: DiceExpr,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpellEffect {
    pub on: Whom,
    /// How near "near" is.
    pub within: Inches,
    pub only: Traits,
    pub except: Traits,
    pub trial: Option<Trial>,
    pub working: Working,
}

impl SpellEffect {
    #[inline]
    pub fn can_touch(&self, warrior: &Warrior) -> bool {
        (self.only == Traits::NONE || warrior.traits.intersects(self.only)) && !warrior.traits.intersects(self.except)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spell {
    pub name: String,
    pub lore: Lore,
    /// The face of the D6 that picks it from its lore.
    pub number: u8,
    /// What 2D6 must reach; `None` for one that is not cast during a battle.
    pub difficulty: Option<u8>,
    pub aimed_at: AimedAt,
    pub range: Inches,
    pub not_in_combat: bool,
    /// It may succeed once in a battle.
    pub once: bool,
    /// Empty for one with no battle effect.
    pub effects: Vec<SpellEffect>,
    /// The unit type that it summons.
    pub summons: Option<String>,
    /// The part of it that is left out.
    pub not_simulated: Option<String>,
}

impl Spell {
    pub const MOST_EFFECTS: usize = 8;
}

impl Magic {
    /// Whether he knows `spell` or may roll it.
    pub fn may_know(&self, spell: &Spell) -> bool {
        self.rolled > 0 && spell.lore == self.lore
            || self.known.iter().any(|known| (known.lore, known.number) == (spell.lore, spell.number))
    }
}
