//! Making a plan that a search has bred as short as it can be, so that a designer reads only what matters in it.

use std::collections::HashSet;

use crate::cell::{Scenario, overridden};
use crate::error::Error;
use crate::game::{Change, Inventor};
use crate::lab::Lab;
use crate::runner::Job;
use crate::tally::Detail;

/// A part that decides one game in twenty changes the outcome of one of so many, nine times in ten.
const GAMES: u64 = 48;

/// The plans that have one part less than `plan`.
pub(super) fn simpler(scenario: &Scenario, inventor: &dyn Inventor, plan: &[Change]) -> Vec<Vec<Change>> {
    let without = |change: &Change| plan.iter().filter(|it| *it != change).cloned().collect();
    let settings = scenario.changed("trying", plan).1;
    let shorter = settings.and_then(|settings| inventor.simpler(&settings)).unwrap_or_default();
    let dropped = plan.iter().filter(|(_, value)| !value.is_empty()).map(without);
    dropped.chain(shorter.iter().map(|changes| overridden(plan, changes))).collect()
}

/// `plan` without the parts that change no game against `enemy`.
pub(super) fn pruned(
    lab: &Lab,
    (scenario, inventor): (&Scenario, &dyn Inventor),
    mut plan: Vec<Change>,
    enemy: &[Change],
    seed: u64,
) -> Result<Vec<Change>, Error> {
    let outcomes = |plan: &[Change]| {
        let Ok(cell) = lab.try_cells(vec![scenario.changed("trying", &[plan, enemy].concat())]).remove(0) else {
            return Ok(None);
        };
        let tallies = lab.play(&[Job { cell: &cell, seed, games: 1..1 + GAMES, detail: Detail::Paired }], None)?;
        Ok::<_, Error>(Some(tallies[0].outcomes().collect::<Vec<_>>()))
    };
    // Leaving a change out can bring back a part of the scenario's own plan, so no plan is tried twice.
    let (whole, mut kept, mut tried) = (outcomes(&plan)?, 0, HashSet::new());
    while let Some(shorter) = simpler(scenario, inventor, &plan).into_iter().nth(kept) {
        if tried.insert(shorter.clone()) && outcomes(&shorter)? == whole {
            plan = shorter;
        } else {
            kept += 1;
        }
    }
    Ok(plan)
}
