//! Mordheim off the table: warbands and their files, and the dice of shots, blows and wounds.
//!
//! Internal to watchsim: its API may change in any release.

#![warn(unreachable_pub)]

mod body;
mod combat;
mod duel;
mod flags;
mod house_rules;
mod loading;
mod profile;
mod round_cache;
mod spell;
mod traits;
mod warband;
mod warrior;
mod weapon;

pub use body::{Body, Boost, Mark, Marks, State};
pub use combat::*;
pub use duel::{Duel, DuelTally};
pub use house_rules::HouseRules;
pub use loading::{Armoury, Gear, Outfitter, declare, declare_rules, load_extras, load_warband};
pub use loading::{Catalogue, GearClass, GearEntry, ListEntry, Spelling, UnitEntry, foe_in, gist, is_kind_of_foe};
pub use profile::{ByStat, Profile, Stat, StatChanges};
pub use spell::{AimedAt, Enchantment, Spell, SpellEffect, Trial, Until, Whom, Working};
pub use traits::{Numbers, Trait, Traits};
pub use warband::Warband;
pub use warrior::{KnownSpell, Labels, Lore, MOST_MISSILES, Magic, Rank, Warrior};
pub use weapon::{Grip, Hands, Missile, Parry, Qualities, Quality, Weapon, WeaponId};
