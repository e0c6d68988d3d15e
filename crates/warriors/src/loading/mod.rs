//! From files to warriors: gear, abilities and lists are read, a roster picks from them, and each pick is resolved.

mod abilities;
mod alike;
mod catalogue;
mod club;
mod effects;
mod files;
mod gear;
mod grips;
mod hatred;
mod legality;
mod list;
mod names;
mod not_simulated;
mod recruit;
mod roster;
mod sides;
mod spells;
mod stat_line;
mod typed;
mod unit_type;

pub use catalogue::{Catalogue, GearClass, GearEntry, ListEntry, Spelling, UnitEntry};
pub use gear::{Armoury, Gear};
pub use hatred::{foe_in, is_kind_of_foe};
pub use names::gist;
pub(crate) use recruit::Recruit;
pub use roster::{load_extras, load_warband};
pub use sides::{declare, declare_rules};
pub use typed::Outfitter;
