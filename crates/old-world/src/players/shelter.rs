//! Keeping a lone character beside troops of his own kind, where guns and shooters cannot pick him out.

use arrayvec::ArrayVec;
use watchsim_tabletop::Vec2;

use super::General;
use super::fire::wounds_on_one_model;
use crate::battle::Battle;
use crate::block::Block;
use crate::shooting::{SHELTER_RANGE, escorts};
use crate::unit::{MAX_UNITS, UnitRef};

/// Where each enemy that could shoot at a character stands, and what its shot would cost.
pub(super) type Snipers = ArrayVec<(Block, f32), MAX_UNITS>;

impl General {
    /// None, unless the unit is a lone character who has an escort. A shot that he is spared goes at a friend instead,
    /// so only half of its harm counts.
    pub(super) fn snipers(&self, battle: &Battle, unit: UnitRef) -> Snipers {
        let matters = battle.turns_to_come(!unit.side()) > 0 && escorts(battle, unit).next().is_some();
        let is_ready = |enemy: &UnitRef| {
            !enemy.is_engaged() && !enemy.fleeing && enemy.ready_in_round.saturating_sub(1) <= battle.round
        };
        let sniper =
            |enemy: UnitRef| Some((enemy.block, 0.5 * self.harm(battle, unit, wounds_on_one_model(enemy, unit)?)));
        battle.army(!unit.side()).filter(|enemy| matters && is_ready(enemy)).filter_map(sniper).collect()
    }
}

/// What it costs to stand at `end`: every shot but those of enemies to whom an escort beside him is nearer.
pub(super) fn exposure(battle: &Battle, unit: UnitRef, end: &Block, snipers: &Snipers) -> f32 {
    let screens = |escort: &Block, sniper| escort.is_within(SHELTER_RANGE, end) && escort.gap(sniper) < end.gap(sniper);
    let is_open_to = |sniper| !escorts(battle, unit).any(|escort| screens(&escort.block, sniper));
    snipers.iter().filter(|(sniper, _)| is_open_to(sniper)).map(|(_, harm)| harm).sum()
}

/// Places for the character's centre: behind each escort, and off its rear corners.
pub(super) fn shelters(battle: &Battle, unit: UnitRef) -> impl Iterator<Item = Vec2> {
    let clearance = unit.block.half.length() + 0.1;
    escorts(battle, unit).flat_map(move |escort| {
        let (aside, back) = (escort.block.half.x + clearance, escort.block.half.y);
        let spots = [Vec2::new(0.0, -back - clearance), Vec2::new(-aside, -back), Vec2::new(aside, -back)];
        spots.map(|spot| escort.block.world(spot))
    })
}
