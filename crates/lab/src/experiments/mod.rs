//! The questions that take more than one batch to answer.

mod best_play;
mod compare;
mod explain;
mod exploit;
mod forces;
mod matchups;
mod plan_table;
mod pruning;
mod reply;
mod seeds;
mod sensitivity;
mod solve;
mod sweep;
mod tune;

use watchsim_settings::Fault;

pub use self::compare::Compare;
pub use self::explain::Explain;
pub use self::exploit::Exploit;
pub use self::matchups::Matchups;
pub use self::sensitivity::Sensitivity;
pub use self::solve::{Solve, SolveRequest};
pub use self::sweep::Sweep;
pub use self::tune::{Aim, Tune, TuneRequest};
use crate::cell::{Cell, Scenario, spell};
use crate::error::refusal;
use crate::game::Change;
use crate::lab::Lab;
use crate::swept_knob::MOST_CELLS;

/// Refuses an experiment with a cell for each combination of these numbers of things, if that is too many.
fn check_size(flag: &str, counts: impl IntoIterator<Item = usize>) -> Result<(), Fault> {
    match counts.into_iter().fold(1, usize::saturating_mul) {
        ..=MOST_CELLS => Ok(()),
        _ => Err(refusal(flag, format!("this passes the limit of {MOST_CELLS} cells"), "try fewer values at a time")),
    }
}

fn names(files: &[&str]) -> Vec<String> {
    files.iter().chain(&["warnings.csv"]).map(|&name| name.to_owned()).collect()
}

impl Lab<'_> {
    /// The cells of those single changes that can be played. The user did not ask for them by name, so the others are
    /// noted rather than refused.
    fn playable<'s, T>(&self, scenario: &'s Scenario, changes: Vec<(T, Change)>) -> Vec<(T, Cell<'s>)> {
        let variations = changes.iter().map(|(_, change)| scenario.changed("trying", std::slice::from_ref(change)));
        let cells = self.try_cells(variations.collect());
        let keep = |((tag, change), cell): ((T, Change), Result<Cell<'s>, watchsim_settings::Faults>)| {
            let leave_out = |faults: watchsim_settings::Faults| {
                self.note(format!("{} was left out, because {}.", spell(&[change]), faults[0].cause));
            };
            Some((tag, cell.map_err(leave_out).ok()?))
        };
        changes.into_iter().zip(cells).filter_map(keep).collect()
    }
}
