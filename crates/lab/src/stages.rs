//! Playing cells in stages, until each has met a [`Budget`].

use std::collections::HashMap;

use crate::budget::Budget;
use crate::cell::Cell;
use crate::error::Error;
use crate::lab::Lab;
use crate::runner::{Job, Listener};
use crate::tally::{Detail, Tally};
use crate::words::{counted, thousands};

/// A cell, and the shares that [`Budget::Auto`] must tell its own from.
pub(crate) type Judged<'c> = (&'c Cell<'c>, Vec<f64>);

impl Cell<'_> {
    /// With the edges of its band.
    pub(crate) fn judged(&self) -> Judged<'_> {
        (self, vec![self.band.low, self.band.high])
    }
}

/// For each cell, the first that plays the same games. Only [`Budget::Auto`] looks for them: stored runs of the other
/// budgets hold a job for every cell.
pub(crate) fn originals(cells: &[&Cell], budget: Budget) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let original = |(place, cell): (usize, &&Cell)| match budget {
        Budget::Auto => *firsts.entry(cell.fingerprint()).or_insert(place),
        _ => place,
    };
    cells.iter().enumerate().map(original).collect()
}

impl Lab<'_> {
    /// Plays each cell until it has had its own share of the budget, or play is cut short.
    pub(crate) fn play_each(
        &self,
        judged: &[Judged],
        budget: Budget,
        detail: Detail,
        mut listener: Option<&mut Listener>,
    ) -> Result<Vec<Tally>, Error> {
        let cells: Vec<&Cell> = judged.iter().map(|&(cell, _)| cell).collect();
        let (originals, mut tallies) = (originals(&cells, budget), empty_tallies(&cells, detail));
        let is_met = |place: usize, tally: &Tally| budget.is_met_by(tally, &judged[place].1);
        let mut stops: Vec<_> = (0..cells.len()).map(|place| (originals[place] == place).then_some(0)).collect();
        loop {
            for (place, (stop, tally)) in stops.iter_mut().zip(&tallies).enumerate() {
                *stop = stop.and_then(|played| budget.next_stop_of_cell(played, || is_met(place, tally)));
            }
            if stops.iter().all(Option::is_none) {
                self.note_shortfall(budget, originals.iter().filter(|&&it| !is_met(it, &tallies[it])).count());
                break;
            }
            self.expect_rest(budget, &tallies, &stops);
            match self.play_up_to(&cells, &mut tallies, &stops, self.seed(), listener.as_deref_mut()) {
                Err(Error::Interrupted) if self.shard.is_none() => break,
                played => played?,
            }
        }
        for (place, &original) in originals.iter().enumerate().filter(|&(place, &original)| original != place) {
            tallies[place] = tallies[original].clone();
        }
        Ok(tallies)
    }

    /// Plays all cells on the same games, until their tallies meet the budget.
    pub(crate) fn play_together(
        &self,
        cells: &[&Cell],
        budget: Budget,
        seed: u64,
        is_met: impl Fn(&[Tally]) -> bool,
    ) -> Result<Vec<Tally>, Error> {
        let tallies = self.play_first_together(cells, budget, seed, is_met)?;
        if self.is_cut_short() { Err(Error::Interrupted) } else { Ok(tallies) }
    }

    /// As [`Self::play_together`]. If play is cut short, it returns those of the first cells that got equally far.
    pub(crate) fn play_first_together(
        &self,
        cells: &[&Cell],
        budget: Budget,
        seed: u64,
        is_met: impl Fn(&[Tally]) -> bool,
    ) -> Result<Vec<Tally>, Error> {
        let mut tallies = empty_tallies(cells, Detail::Paired);
        while let Some(stop) = budget.next_stop(tallies[0].score().games(), || is_met(&tallies)) {
            let stops = vec![Some(stop); cells.len()];
            self.expect_rest(budget, &tallies, &stops);
            match self.play_up_to(cells, &mut tallies, &stops, seed, None) {
                Err(Error::Interrupted) if tallies[0].score().games() > 0 => {
                    let furthest = tallies[0].score().games();
                    return Ok(tallies.into_iter().take_while(|tally| tally.score().games() == furthest).collect());
                }
                played => played?,
            }
        }
        self.note_shortfall(budget, usize::from(!is_met(&tallies)));
        Ok(tallies)
    }

    /// Plays on from where each tally stands until it holds its stop's number of games.
    pub(crate) fn play_up_to(
        &self,
        cells: &[&Cell],
        tallies: &mut [Tally],
        stops: &[Option<u64>],
        seed: u64,
        listener: Option<&mut Listener>,
    ) -> Result<(), Error> {
        let job = |((&cell, tally), stop): ((_, &Tally), &Option<u64>)| {
            let games = tally.score().games() + 1..stop.unwrap_or(0) + 1;
            Job { cell, seed, games, detail: tally.detail() }
        };
        let jobs: Vec<Job> = cells.iter().zip(&*tallies).zip(stops).map(job).collect();
        for (tally, more) in tallies.iter_mut().zip(self.play_until_interrupted(&jobs, listener)?) {
            tally.merge(&more);
        }
        if self.is_cut_short() { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub(crate) fn expect_rest(&self, budget: Budget, tallies: &[Tally], stops: &[Option<u64>]) {
        let rest = |(tally, stop): (&Tally, &Option<u64>)| {
            stop.map_or(0, |stop| stop.max(budget.expected()) - tally.score().games())
        };
        self.expect(tallies.iter().zip(stops).map(rest).sum());
    }

    fn note_shortfall(&self, budget: Budget, short: usize) {
        if let Some(wanted) = budget.width().filter(|_| short > 0) {
            self.note(format!(
                "The {} of {wanted} was not reached in {} after {} games or more, as too few were decided; \
                 use --games to play on.",
                if let Budget::Precision(_) = budget { "precision" } else { "margin" },
                counted(short, "cell"),
                thousands(budget.patience()),
            ));
        }
    }
}

pub(crate) fn empty_tallies(cells: &[&Cell], detail: Detail) -> Vec<Tally> {
    cells.iter().map(|cell| Tally::new(&cell.result_schema, detail)).collect()
}
