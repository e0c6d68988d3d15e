//! Victory Points, and what a lead in them is worth.

use serde::Serialize;
use watchsim_tabletop::{BySide, Side};

use crate::battle::Battle;
use crate::troops::Part;
use crate::unit::UnitRef;

/// One side's Victory Points, by source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Points {
    pub units: u32,
    pub general: u32,
    pub standards: u32,
    pub tower: u32,
}

impl Points {
    /// What `side` would score if the battle ended now. We let a fleeing garrison keep control of the Tower.
    pub(crate) fn scored_by(battle: &Battle, side: Side) -> Self {
        let victory = &battle.scenario.victory;
        let mut points = Self::default();
        for enemy in battle.each(battle.scenario.units().of(!side)) {
            points.units += Part::BOTH.into_iter().map(|part| conceded(enemy, part)).sum::<u32>();
            if enemy.list.general && (!enemy.has_general() || enemy.fleeing) {
                points.general = victory.general.into();
            }
            if enemy.standard_taken {
                points.standards += u32::from(victory.standard);
            }
        }
        if battle.garrison.is_some_and(|garrison| garrison.side() == side) {
            points.tower = battle.rules().victory_points.into();
        }
        points
    }

    pub fn total(self) -> u32 {
        self.units + self.general + self.standards + self.tower
    }
}

/// Its full cost if it is gone, and half if it is fleeing or down to a quarter of its Unit Strength.
fn conceded(unit: UnitRef, part: Part) -> u32 {
    let Some(troops) = unit.list.part(part) else { return 0 };
    let is_a_remnant = match troops.machine {
        Some(machine) => 4 * unit.machine_wounds <= machine.w || 4 * unit.wounds[0] <= troops.profile.w.into(),
        None => 4 * unit.models_of(part) <= troops.models,
    };
    match unit.models_of(part) {
        0 => troops.points.into(),
        _ if unit.fleeing || is_a_remnant => troops.points.div_ceil(2).into(),
        _ => 0,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    VictoryPoints,
    CrushingVictory,
    DrawOnPoints,
}

impl Ending {
    pub const ALL: [Self; 3] = [Self::VictoryPoints, Self::CrushingVictory, Self::DrawOnPoints];

    /// A win needs a lead of `margin`, and is crushing with twice the loser's points.
    pub(crate) fn of(points: BySide<u32>, margin: u32) -> (Option<Side>, Self) {
        match Side::BOTH.into_iter().find(|&side| points[side] >= points[!side] + margin.max(1)) {
            Some(winner) if points[winner] >= 2 * points[!winner] => (Some(winner), Self::CrushingVictory),
            Some(winner) => (Some(winner), Self::VictoryPoints),
            None => (None, Self::DrawOnPoints),
        }
    }

    /// The word used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::VictoryPoints => "victory_points",
            Self::CrushingVictory => "crushing_victory",
            Self::DrawOnPoints => "draw_on_points",
        }
    }
}
