//! A candidate set of changes, and the games played with it.

use super::Tune;
use super::condition::Moments;
use crate::error::Error;
use crate::experiments::seeds;
use crate::figure::{Figure, decided_share};
use crate::game::Change;
use crate::lab::Lab;
use crate::luck::LuckTally;
use crate::runner::Job;
use crate::stats::Share;
use crate::tally::{Detail, Score};

/// How many cells are set up at once. There is one for each candidate and pairing.
const CELLS_AT_ONCE: usize = 512;

/// A knob, and the place of the value chosen for it.
pub(super) type Pick = (usize, usize);
/// In rising order of knob. An empty list is the unchanged scenario.
pub(super) type Picks = Vec<Pick>;

#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub picks: Picks,
    /// One for each pairing.
    pub scores: Vec<Score>,
    luck: Vec<LuckTally>,
    /// The attacker's share of decided games in each pairing, with the luck taken out.
    pub shares: Vec<Option<Share>>,
    /// One for each condition.
    pub moments: Vec<Moments>,
    /// The share that is aimed at, after both sides have looked for better plans.
    pub replanned: Option<f64>,
    /// The half-width of the interval of what new plans move it by.
    pub replanned_margin: f64,
    /// Why these changes cannot be played together, if they cannot.
    pub fault: Option<String>,
}

/// The dice and the layouts that trials are played on.
pub(super) struct Seeds {
    pub seed: u64,
    pub layouts: Option<Change>,
}

impl Trial {
    /// With no games yet.
    pub(super) fn new(picks: Picks, pairings: usize, conditions: usize) -> Self {
        Self {
            picks,
            scores: vec![Score::default(); pairings],
            luck: vec![LuckTally::default(); pairings],
            shares: vec![None; pairings],
            moments: vec![Moments::default(); conditions],
            replanned: None,
            replanned_margin: 0.0,
            fault: None,
        }
    }

    pub(super) fn total(&self) -> Score {
        self.scores.iter().copied().sum()
    }

    /// Whether luck has been taken out of any of its shares.
    pub(super) fn is_adjusted(&self) -> bool {
        self.luck.iter().any(|luck| Figure::DecidedShare.fit(luck).is_some())
    }

    pub(super) fn games(&self) -> u64 {
        self.total().games()
    }
}

impl Tune<'_> {
    pub(super) fn trial(&self, picks: Picks) -> Trial {
        Trial::new(picks, self.pairings.len(), self.goal.conditions.len())
    }

    pub(super) fn changes(&self, picks: &[Pick]) -> Vec<Change> {
        picks.iter().map(|&(knob, value)| self.knobs[knob].change(&self.knobs[knob].values[value])).collect()
    }

    /// Plays about `games` more games of each trial, shared evenly among the pairings.
    ///
    /// All trials have the same dice, but each pairing has its own, so that the pairings' errors are independent.
    pub(super) fn play_on(
        &self,
        lab: &Lab,
        fresh: &Seeds,
        mut trials: Vec<&mut Trial>,
        games: u64,
    ) -> Result<(), Error> {
        let pairings = self.pairings.len();
        let seed = |pairing: usize| {
            fresh.seed ^ if pairing == 0 { 0 } else { lab.fresh_seed(seeds::FIRST_PAIRING + pairing as u64) }
        };
        for group in trials.chunks_mut((CELLS_AT_ONCE / pairings).max(1)) {
            let mut variations = Vec::new();
            for trial in group.iter() {
                let (scenario, tuned) = self.scenario.changed_in_force("tune", &self.changes(&trial.picks));
                for pairing in &self.pairings {
                    let setting: Vec<Change> = pairing.iter().chain(&fresh.layouts).cloned().collect();
                    variations.push((scenario, tuned.clone().and_then(|tuned| tuned.with_pairs("--across", &setting))));
                }
            }
            let cells = lab.try_cells(variations);
            let (mut jobs, mut owners) = (Vec::new(), Vec::new());
            for (place, (trial, cells)) in group.iter_mut().zip(cells.chunks(pairings)).enumerate() {
                trial.fault = cells.iter().find_map(|cell| Some(cell.as_ref().err()?[0].cause.clone()));
                for (pairing, cell) in cells.iter().flatten().enumerate().filter(|_| trial.fault.is_none()) {
                    let first = trial.scores[pairing].games() + 1;
                    let detail = if self.goal.conditions.is_empty() { Detail::Outcomes } else { Detail::Paired };
                    jobs.push(Job {
                        cell,
                        seed: seed(pairing),
                        games: first..first + games.div_ceil(pairings as u64),
                        detail,
                    });
                    owners.push((place, pairing));
                }
            }
            for ((job, tally), (place, pairing)) in jobs.iter().zip(lab.play(&jobs, None)?).zip(owners) {
                let (trial, pooled) = (&mut *group[place], tally.pooled());
                trial.luck[pairing].extend(trial.scores[pairing].games(), &pooled.luck);
                trial.scores[pairing] += tally.score();
                trial.shares[pairing] = decided_share(trial.scores[pairing], &trial.luck[pairing]);
                for (condition, moments) in self.goal.conditions.iter().zip(&mut trial.moments) {
                    condition.count(moments, &pooled, &job.cell.result_schema);
                }
            }
        }
        Ok(())
    }
}
