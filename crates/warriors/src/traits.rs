//! What a warrior is and can do, beyond his profile and weapons. Data files grant these; the rules read them.

use serde::Serialize;

use crate::flags::flags;

flags! {
    /// A yes-or-no fact about a warrior.
    Trait in Traits(u128) {
        // What he is.
        /// Cannot climb, light a beacon or count as an escaper.
        Animal,
        /// A Large Target, on a larger base.
        Large,
        Undead,
        Possessed,
        Daemon,
        Orc,
        Goblin,
        Elf,
        Vampire,
        Zombie,
        DireWolf,
        Jaeger,
        /// An ordinary animal, which will not attack a warrior with Animal Friendship.
        Hound,
        /// Belongs to a warband of humans.
        Human,
        /// Belongs to a warband that Cossacks hate.
        Chaos,
        /// Belongs to a warband that Righteous Fury is aimed at.
        FoeOfSigmar,
        Leader,
        HiredSword,
        Wizard,
        /// Prays, which armour does not hinder.
        Priest,
        /// Every warrior has this, so that one can hate them all.
        Anyone,
        NoExperience,
        /// Fights with tooth and claw at no penalty, and can be given no gear.
        NoGear,
        /// Fights with tooth and claw at no penalty if he has no close combat weapon.
        NaturalWeapons,
        NoArmour,
        NoMissiles,

        // Leadership and psychology.
        CausesFear,
        /// Causes Fear in animals only.
        ScaresAnimals,
        ImmuneToFear,
        RerollsFear,
        /// Takes no Fear test to charge.
        FearlessCharge,
        /// Takes no test for Fear, Stupidity or being All Alone.
        ImmuneToPsychology,
        NeverAllAlone,
        /// His own Leadership tests pass; a Rout test on his Leadership is still rolled.
        PassesLeadership,
        /// Cannot take over from a fallen leader.
        NeverLeads,
        /// His first Leadership test of the game passes, a leader's Rout test included.
        Relic,
        /// While he is in action, failed Rout tests are re-rolled.
        RerollsRout,
        /// As leader, he re-rolls one failed Rout test a game.
        RerollsOneRout,
        /// Once a game, gives his warband +1 Leadership for a turn. He sounds it before a Rout test.
        WarHorn,
        /// Counts as half a loss towards the Rout test.
        HalfCasualty,
        /// Starts the game frenzied.
        Frenzy,
        /// Waived while one of his `minders` is near.
        Stupidity,
        /// His minder counts even when down, and lends him Leadership, which the leader cannot.
        Trained,
        /// Runs wild for good if he starts a Movement phase with none of his `minders` near.
        RunsWild,
        /// Minds a Rat Ogre.
        Packmaster,
        BearTamer,
        Animosity,
        /// Each turn: on a 1 a Stupidity test, on a 6 Frenzy for the turn.
        Drunken,
        /// A Vampire must pass a Leadership test to charge him.
        Garlic,
        /// Instead of shooting, makes an enemy that fails a Leadership test come for him.
        Taunt,
        /// Re-rolls failed characteristic tests and missed rolls to hit.
        BlessedSight,

        // Movement and deployment.
        MayNotRun,
        /// Runs and charges at three times his Movement.
        Sprint,
        /// Adds D6" to one move a turn, over models and low obstacles.
        Leap,
        /// Charges D3" further.
        LongCharge,
        /// One Initiative test saves him from a drop of up to 12"; re-rolls diving charge tests.
        Acrobat,
        /// Climbs up to twice his Movement.
        ClimbsFar,
        ClimbsWithoutTest,
        RerollsClimbing,
        /// Woods do not slow him.
        WoodlandDweller,
        /// Moves 2D6", never runs or declares a charge, and counts as charging whom he reaches.
        RandomMovement,
        /// Whirls a ball and chain: moves at random, is never held in combat, and falls to any wall.
        Whirling,
        /// May take an attack and D3" more for a turn, then D3 Strength 3 hits with no save.
        BlackHunger,
        Infiltration,
        Tactician,
        Hunch,
        SetsTraps,
        /// Misses the battle on a 1.
        OldBattleWound,
        /// Wears body armour, so will not swim and may drown.
        BodyArmour,
        /// His armour costs 1 Movement if he also carries a shield.
        HeavyArmour,
        /// Armour never slows him.
        Unencumbered,
        LightSource,
        /// Spots the hidden at twice his Initiative.
        KeenSight,
        /// Regains all wounds in his Recovery phase, if unengaged.
        HealingHerbs,

        // Magic.
        /// Has armour, a helmet, a shield or a buckler, which stop a wizard casting.
        Armoured,
        CastsInArmour,
        /// Once a game, +2 to cast a spell chosen beforehand.
        Scribe,
        /// Re-rolls one of his casting dice.
        MindFocus,
        /// May test Toughness for a second casting.
        MagicalAptitude,

        // Dice rolled as the game begins.
        /// +D3 Initiative.
        Quickened,
        /// -1 Initiative on a failed Toughness test.
        Tipsy,
        /// -1 Toughness on a failed Toughness test.
        Rotting,

        // Blows and wounds.
        ImmuneToPoison,
        /// Stunned becomes knocked down.
        NoPain,
        /// Concussion weapons are ordinary ones to him.
        HardHead,
        /// Goes out of action with his last Wound, and takes no injury roll.
        NoInjuryRoll,
        /// Only a 6 puts him out of action.
        HardToKill,
        /// A 3 only knocks him down.
        TrueGrit,
        /// Shrugs off being stunned on 3+, or 2+ in a helmet.
        ThickSkull,
        JumpUp,
        Resilient,
        /// +1 attack against two or more enemies.
        CombatMaster,
        /// +1 Weapon Skill and attack in a building or ruin.
        PitFighter,
        LightningReflexes,
        MasterOfBlades,
        FerociousCharge,
        BullRush,
        BearHug,
        Bloodgreed,
        Blackblood,
        Spines,
        /// Takes an attack from an opponent. Several count.
        Tentacle,
        SignOfSigmar,
        FoulOdour,
        AnimalFriend,
        /// Re-rolls his first miss of the game.
        Luck,
        /// The same, for a rabbit's foot.
        LuckyFoot,
        /// +1 to hit with a handgun, if he stands still and has a halberd to rest it on.
        GunRest,
        /// Has a third arm, for a one-handed weapon or a shield. Several count.
        ExtraArm,
        /// His tail holds a dagger, a sword or a shield.
        FightingTail,
        /// One of his arms holds nothing. Several count.
        OneHanded,
        /// Cannot use a bow or a gun that needs both hands.
        LostArm,
        /// Fights bare-handed at no penalty, with an extra attack that claws add to.
        SilentDeath,
        /// May carry close combat weapons from outside his list.
        AnyWeapon,
        /// May carry missile weapons from outside his list.
        AnyMissile,
    }
}

/// The better of two rolls needed, where 0 stands for no roll at all.
fn best_roll(one: i8, other: i8) -> i8 {
    if one == 0 || other == 0 { one.max(other) } else { one.min(other) }
}

macro_rules! numbers {
    ($($(#[doc = $about:literal])* $name:ident: $combine:path,)*) => {
        /// The facts about a warrior that have a size. Each is 0 unless something grants it.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        pub struct Numbers { $($(#[doc = $about])* #[serde(skip_serializing_if = "is_zero")] pub $name: i8,)* }

        impl Numbers {
            pub const KEYS: &[&str] = &[$(stringify!($name)),*];

            /// In the order of [`Self::KEYS`].
            pub const MEANINGS: &[&str] = &[$(concat!($($about),*).trim_ascii()),*];

            /// In the order of [`Self::KEYS`].
            pub fn fields(&mut self) -> impl Iterator<Item = &mut i8> {
                [$(&mut self.$name),*].into_iter()
            }

            #[must_use]
            pub fn plus(self, more: Self) -> Self {
                Self { $($name: $combine(self.$name, more.$name),)* }
            }
        }
    };
}

fn is_zero(number: &i8) -> bool {
    *number == 0
}

numbers! {
    /// The save of his suit of armour: the 5 of "5+".
    save: best_roll,
    /// An armour save to which nothing is added, not even a shield.
    lone_save: best_roll,
    /// Pips added to his armour save.
    save_bonus: i8::saturating_add,
    /// Pips added to his armour save against shooting.
    missile_save_bonus: i8::saturating_add,
    /// An armour save that spells and magical weapons ignore.
    aura: best_roll,
    /// The roll that turns stunned into knocked down.
    helmet: best_roll,
    /// The roll that cancels the first hit of the game.
    charm: best_roll,
    /// The roll that cancels a missile hit.
    dodge: best_roll,
    /// The roll that cancels a wound in close combat.
    step_aside: best_roll,
    /// The roll that cancels any wound but one from fire.
    regeneration: best_roll,
    /// The roll that keeps a spell or a prayer from affecting him.
    magic_save: best_roll,
    /// The roll that keeps a hostile spell from affecting him.
    spell_dodge: best_roll,
    /// The roll that cancels, for everyone, a spell that would affect him.
    dispel: best_roll,
    /// The penalty to hit him in close combat.
    melee_evasion: i8::max,
    /// The penalty to hit him with a missile.
    missile_evasion: i8::max,
    /// More attacks in a turn that he charges.
    charge_attacks: i8::saturating_add,
    /// More Weapon Skill in a turn that he charges.
    charge_skill: i8::saturating_add,
    /// Added to his rolls to hit in a turn that he charges.
    charge_to_hit: i8::saturating_add,
    /// Inches added to his spotting distance.
    spotting_bonus: i8::max,
    /// Inches added to the 6 over which he lends his Leadership as leader.
    leader_range_bonus: i8::saturating_add,
    /// Inches added to the 6 over which he minds a beast.
    minder_range_bonus: i8::max,
    /// Added to his Initiative in climbing tests.
    climbing_bonus: i8::saturating_add,
    /// Added to his rolls to cast a spell.
    casting_bonus: i8::saturating_add,
    /// Added to his rolls to pray.
    prayer_bonus: i8::saturating_add,
    /// Added to the most models that his warband may have.
    size_bonus: i8::saturating_add,
}
