//! What becomes of an option when both sides look for a better plan under its rules.

use watchsim_tabletop::{BySide, Side};

use super::Tune;
use super::trial::Trial;
use crate::budget::Budget;
use crate::cell::Scenario;
use crate::error::Error;
use crate::experiments::best_play::{Oracle, inventors};
use crate::experiments::plan_table::PlanTable;
use crate::game::Plan;
use crate::lab::Lab;

/// Each option's search has a game for every so many of the search for options.
const EFFORT: u64 = 16;
/// And each cell of its table one for every so many, or the fewest that say anything.
const CELL_EFFORT: u64 = 160;
const FEWEST_IN_A_CELL: u64 = 100;

impl Tune<'_> {
    pub(super) fn replanning_games(&self) -> u64 {
        self.search_games / EFFORT + 4 * self.cell_games()
    }

    fn cell_games(&self) -> u64 {
        (self.search_games / CELL_EFFORT).max(FEWEST_IN_A_CELL)
    }

    /// The share that is aimed at, moved by as much as the best of the plans found move that of the scenario's own
    /// pair. With it comes the most that the dice could explain of that move.
    pub(super) fn replanned_share(&self, lab: &Lab, trial: &Trial) -> Result<(Option<f64>, f64), Error> {
        let scenario = Scenario {
            settings: self.scenario.changed("tune", &self.changes(&trial.picks)).1?,
            ..self.scenario.clone()
        };
        let (inventors, cell_games) = (inventors(&scenario), self.cell_games());
        let plans = BySide::from_fn(|side| {
            let listed = if inventors.is_some() { Vec::new() } else { scenario.game.plans(&scenario.settings, side) };
            [Plan { name: "as given".to_owned(), changes: Vec::new() }].into_iter().chain(listed).collect()
        });
        let mut table = PlanTable::new(lab, &scenario, plans)?;
        match &inventors {
            Some(inventors) => {
                let games = self.search_games / EFFORT;
                (table, _) = Oracle::new(lab, &scenario, inventors, games).round(lab, table, games, cell_games)?;
                table.meet(lab, Budget::Games(if table.cells.len() > 1 { cell_games } else { 1 }))?;
            }
            None => table.fill(lab, cell_games.div_ceil(4), cell_games)?,
        }
        let shares = table.matrix(Side::Attacker, |tally| tally.estimate().map_or(0.5, |share| share.value));
        let margins = table.matrix(Side::Attacker, |tally| tally.estimate().map_or(0.5, |share| share.half_width()));
        let (attack, defence) = (table.mix(Side::Attacker), table.mix(Side::Defender));
        let against_mix = |row: &Vec<f64>| row.iter().zip(&defence).map(|(cell, weight)| cell * weight).sum::<f64>();
        let mixed =
            |cells: &[Vec<f64>]| cells.iter().zip(&attack).map(|(row, weight)| weight * against_mix(row)).sum::<f64>();
        let (shift, margin) = (mixed(&shares) - shares[0][0], (mixed(&margins).powi(2) + margins[0][0].powi(2)).sqrt());
        Ok((self.goal.share(trial).map(|share| (share.value + shift).clamp(0.0, 1.0)), margin))
    }
}
