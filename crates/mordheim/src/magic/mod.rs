//! Spells and prayers on the table (rulebook, "Magic"). What each one does is data; no code here knows one by name.

pub mod casting;
pub mod enchantments;
pub mod resolution;
pub mod summoning;
pub mod targets;

use arrayvec::ArrayVec;
use watchsim_tabletop::{ByModel, BySide, ModelSet};

use self::enchantments::ActiveEnchantment;

/// With more in force at once, the oldest ends.
const MOST_LASTING: usize = 16;

/// What magic has done in a game.
#[derive(Clone, Debug)]
pub(crate) struct MagicState {
    /// For each caster, a bit for each face of the D6 that he rolled a spell with.
    rolled: ByModel<u8>,
    lasting: ArrayVec<ActiveEnchantment, MOST_LASTING>,
    /// Those who have cast a spell that works once a battle, and those who have used their Scribe's scroll.
    spent: ModelSet,
    scrolls_read: ModelSet,
    /// Who was out of action when each side's last turn ended.
    fallen_before: BySide<ModelSet>,
    /// The spare slots that a spell has filled.
    summoned: ModelSet,
}

impl Default for MagicState {
    fn default() -> Self {
        Self {
            rolled: ByModel::filled(0),
            lasting: ArrayVec::new(),
            spent: ModelSet::EMPTY,
            scrolls_read: ModelSet::EMPTY,
            fallen_before: BySide::default(),
            summoned: ModelSet::EMPTY,
        }
    }
}
