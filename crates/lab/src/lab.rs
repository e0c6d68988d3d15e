//! What all of one command's play has in common: the seed, the clock and the progress shown.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use rayon::prelude::*;
use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::{Dice, Roll, StreamId};

use crate::assumptions::{assumptions, notes};
use crate::batch::RowSink;
use crate::cell::{Cell, Recent, Scenario, unused_by_all};
use crate::error::Error;
use crate::figure::LUCK_IS_OUT;
use crate::findings::{Findings, Performance};
use crate::game::{Change, Contest};
use crate::journal::{Checkpointer, Journal, Shard};
use crate::tally::Tally;
use crate::warnings;

/// Is told how play is going, from any thread. `()` listens to nothing.
pub trait Progress: Sync {
    /// About this many more games will be played.
    fn expect(&self, _games: u64) {}

    /// A chunk of this many games has been played.
    fn advance(&self, _games: u64) {}

    /// This many games need no playing, as the journal holds them.
    fn skip(&self, _games: u64) {}

    /// A long experiment has begun the stage so named.
    fn stage(&self, _name: &str) {}
}

impl Progress for () {}

/// A question whose inputs have been checked, ready to be answered by play.
pub trait Experiment {
    /// The name of every file that its findings can fill, so that the folder can be checked first.
    fn files(&self) -> Vec<String>;

    fn run(&self, lab: &Lab) -> Result<Findings, Error>;

    /// As [`Self::run`]. An experiment that has a row for each game sends it to `sink`.
    fn run_into(&self, lab: &Lab, _sink: Option<&mut RowSink>) -> Result<Findings, Error> {
        self.run(lab)
    }
}

pub struct Lab<'a> {
    seed: u64,
    progress: &'a dyn Progress,
    recent: Recent,
    started: Instant,
    games: AtomicU64,
    model_turns: AtomicU64,
    notes: Mutex<Vec<String>>,
    journal: Mutex<Journal>,
    pub(crate) checkpointer: &'a dyn Checkpointer,
    pub(crate) shard: Option<Shard>,
    /// Whether another revision of the engine played the journal's games, so that none may be added or replayed.
    pub(crate) is_of_other_engine: bool,
    /// How many jobs have been asked for.
    pub(crate) jobs: AtomicU64,
    pub(crate) cut_short: AtomicBool,
}

impl<'a> Lab<'a> {
    pub fn new(seed: u64, progress: &'a dyn Progress) -> Self {
        let (recent, games, model_turns, notes) = Default::default();
        let (journal, shard, is_of_other_engine, jobs, cut_short) = Default::default();
        let (started, checkpointer) = (Instant::now(), &());
        Self {
            seed,
            progress,
            recent,
            started,
            games,
            model_turns,
            notes,
            journal,
            checkpointer,
            shard,
            is_of_other_engine,
            jobs,
            cut_short,
        }
    }

    /// Goes on from `journal`, and reports its growth to `checkpointer`.
    ///
    /// With a `shard`, an experiment ends in [`Error::ShardPlayed`] after its first jobs, so it must have no others.
    #[must_use]
    pub fn resuming(self, journal: Journal, checkpointer: &'a dyn Checkpointer, shard: Option<Shard>) -> Self {
        Self { journal: Mutex::new(journal), checkpointer, shard, ..self }
    }

    /// Reports on a complete `journal` from another revision of the engine, and plays no game.
    #[must_use]
    pub fn reporting_on(self, journal: Journal) -> Self {
        Self { journal: Mutex::new(journal), is_of_other_engine: true, ..self }
    }

    pub fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().expect("no thread has panicked")
    }

    /// Whether an interruption left games unplayed.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.cut_short.load(Ordering::Relaxed)
    }

    pub(crate) fn count_restored(&self, tally: &Tally) {
        self.games.fetch_add(tally.score().games(), Ordering::Relaxed);
        self.model_turns.fetch_add(tally.model_turns(), Ordering::Relaxed);
        self.progress.skip(tally.score().games());
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// A seed whose games have nothing to do with the command's own, or with those of another `purpose`.
    pub(crate) fn fresh_seed(&self, purpose: u64) -> u64 {
        let mut dice = Dice::for_game(self.seed, u64::MAX - purpose).stream(StreamId::default());
        u64::from(dice.below(u32::MAX)) << 16 | u64::from(dice.below(1 << 16))
    }

    /// The change that gives a scenario another pool of layouts, if it has a pool and can be played on that one.
    pub(crate) fn fresh_layouts(&self, scenario: &Scenario, purpose: u64) -> Option<Change> {
        let key = scenario.game.layout_seed_key().filter(|key| scenario.settings.in_force(key))?;
        let layouts = (key.to_owned(), (self.fresh_seed(purpose) % 1_000_000_000).to_string());
        let tried = self.try_cells(vec![scenario.changed("fresh layouts", std::slice::from_ref(&layouts))]).remove(0);
        let note = |fault| self.note(format!("The result was confirmed on the scenario's own layouts: {fault}."));
        tried.map_err(note).ok().map(|_| layouts)
    }

    pub(crate) fn expect(&self, games: u64) {
        self.progress.expect(games / self.shard.map_or(1, |shard| shard.count.into()));
    }

    pub(crate) fn stage(&self, name: &str) {
        self.progress.stage(name);
    }

    /// Adds a sentence to [`Findings::notes`].
    pub(crate) fn note(&self, note: String) {
        self.notes.lock().expect("no thread has panicked").push(note);
    }

    pub(crate) fn count_work(&self, games: u64, model_turns: u64) {
        self.games.fetch_add(games, Ordering::Relaxed);
        self.model_turns.fetch_add(model_turns, Ordering::Relaxed);
        self.progress.advance(games);
    }

    pub(crate) fn contest(&self, cell: &Cell) -> Result<Arc<dyn Contest>, Error> {
        match cell.contest.upgrade() {
            Some(contest) => Ok(contest),
            None => Ok(cell.scenario.game.prepare(&cell.settings)?.into()),
        }
    }

    /// Checks each variation, and says of each whether it can be played.
    pub(crate) fn try_cells<'s>(&self, variations: Vec<Variation<'s>>) -> Vec<Result<Cell<'s>, Faults>> {
        variations.into_par_iter().map(|(scenario, settings)| Cell::new(scenario, settings?, &self.recent)).collect()
    }

    /// Checks each variation, and refuses them all with every fault if any cannot be played.
    pub(crate) fn cells<'s>(&self, variations: Vec<Variation<'s>>) -> Result<Vec<Cell<'s>>, Error> {
        let mut faults = Faults::new();
        let cells = self.try_cells(variations).into_iter().filter_map(|cell| faults.keep(cell)).collect();
        let cells: Vec<Cell> = faults.or(cells)?;
        Ok(unused_by_all(&cells).or(cells)?)
    }

    /// Completes findings with what they rest on, given the cells that they report.
    pub(crate) fn finish<'c>(
        &self,
        mut findings: Findings,
        reported: impl IntoIterator<Item = (&'c Cell<'c>, &'c Tally)>,
    ) -> Result<Findings, Error> {
        findings.performance = Performance {
            seconds: self.started.elapsed().as_secs_f64(),
            threads: rayon::current_num_threads(),
            games: self.games.load(Ordering::Relaxed),
            model_turns: self.model_turns.load(Ordering::Relaxed),
        };
        findings.notes = std::mem::take(&mut self.notes.lock().expect("no thread has panicked"));
        let is_reached = |tally: &Tally| tally.score().games() > 0 || !self.is_cut_short();
        let reported: Vec<_> = reported.into_iter().filter(|(_, tally)| is_reached(tally)).collect();
        if reported.is_empty() && self.is_cut_short() {
            return Err(Error::Interrupted);
        }
        findings.adjustment =
            findings.adjustment.or(reported.iter().any(|(_, it)| it.is_adjusted()).then_some(LUCK_IS_OUT));
        findings.partial = self.is_cut_short();
        for scenario in reported.chunk_by(|(a, _), (b, _)| a.scenario.name == b.scenario.name) {
            let first = scenario[0].0;
            // A sweep's cells can all be playable when the scenario that they vary is not.
            let is_varied = !first.settings.is_copy_of(&first.scenario.settings);
            let own = is_varied.then(|| first.scenario.game.prepare(&first.scenario.settings).ok());
            let contest = own.flatten().map_or_else(|| self.contest(first), |own| Ok(own.into()))?;
            findings.assumptions.push(assumptions(scenario, contest.result_schema()));
            findings.notes.extend(notes(scenario, contest.result_schema()));
            if !is_varied {
                warnings::add(&mut findings, first, scenario[0].1);
            }
        }
        Ok(Findings { version: env!("CARGO_PKG_VERSION"), seed: self.seed, ..findings })
    }
}

/// A scenario, and its settings as an experiment changed them.
pub(crate) type Variation<'s> = (&'s Scenario, Result<Settings, Faults>);

impl Scenario {
    pub(crate) fn unchanged(&self) -> Variation<'_> {
        (self, Ok(self.settings.clone()))
    }

    /// Faults name `flag` as the source of the changes.
    pub(crate) fn changed(&self, flag: &str, changes: &[Change]) -> Variation<'_> {
        (self, self.settings.with_pairs(flag, changes))
    }

    /// As [`Self::changed`], and a change that does nothing is a fault.
    pub(crate) fn changed_in_force(&self, flag: &str, changes: &[Change]) -> Variation<'_> {
        (
            self,
            self.settings.with_pairs(flag, changes).and_then(|changed| changed.idle_since(&self.settings).or(changed)),
        )
    }
}
