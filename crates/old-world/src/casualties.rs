//! When, where and how models are lost, and when the fighting begins.

use watchsim_tabletop::{BySide, Side};

use crate::battle::Battle;
use crate::event::Fate;
use crate::unit::{MAX_UNITS, UnitId};

/// A unit this near to the Tower's centre loses its models at the Tower.
const AT_THE_TOWER: f32 = 6.0;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Casualties {
    /// The round, and who lost a model.
    pub first_blood: Option<(u8, Side)>,
    pub first_melee: Option<u8>,
    /// The round in which each side's General was lost.
    pub generals: BySide<Option<u8>>,
    /// Models lost to each of [`Self::CAUSES`]. A war machine is one model.
    pub by_cause: BySide<[u16; Self::CAUSES.len()]>,
    /// Models lost in each of [`Self::PLACES`].
    pub by_place: [u16; Self::PLACES.len()],
    /// Of each unit's losses, how many are counted here.
    counted: [u8; 2 * MAX_UNITS],
}

impl Casualties {
    pub const CAUSES: [&str; 4] = ["shooting", "blows", "breaking", "other_causes"];
    /// Each with its name and its words.
    pub const PLACES: [(&str, &str); 3] = [
        ("out_at_the_tower", "at the Tower"),
        ("out_in_attackers_half", "in the attacker's half, away from the Tower"),
        ("out_in_defenders_half", "in the defender's half, away from the Tower"),
    ];

    /// Counts the models that a unit has lost since it was last counted.
    pub(crate) fn add(&mut self, battle: &Battle, id: UnitId, fate: Fate) {
        let (unit, side) = (battle.unit(id), id.side());
        let lost = unit.models_lost();
        let fresh = u16::from(lost - std::mem::replace(&mut self.counted[id.index()], lost));
        if fresh == 0 {
            return;
        }
        self.first_blood.get_or_insert((battle.round, side));
        if unit.list.general && !unit.has_general() {
            self.generals[side].get_or_insert(battle.round);
        }
        let cause = match fate {
            Fate::Shot => 0,
            Fate::Slain => 1,
            Fate::RunDown | Fate::Broken => 2,
            Fate::LeftTheTable | Fate::Misfire => 3,
        };
        let tower = battle.tower.centre;
        let place = match unit.block.distance_to(tower) <= AT_THE_TOWER {
            true => 0,
            false => 1 + usize::from(unit.block.centre.y > tower.y),
        };
        self.by_cause[side][cause] += fresh;
        self.by_place[place] += fresh;
    }
}
