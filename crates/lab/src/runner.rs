//! The one place where games are played in bulk: jobs in, tallies out.
//!
//! Threads take chunks of games from one queue that runs across all jobs, and the chunks are entered in the ledger in
//! queue order. So the ledger always holds an unbroken prefix of the work, whatever the number of threads.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use crate::cell::Cell;
use crate::error::Error;
use crate::game::Contest;
use crate::lab::Lab;
use crate::record::Record;
use crate::tally::{Detail, Tally};

/// Enough games to dwarf the cost of a merge and a progress tick, and few enough that threads finish together.
const CHUNK: u64 = 64;

/// A range of one cell's games.
pub(crate) struct Job<'a> {
    pub cell: &'a Cell<'a>,
    pub seed: u64,
    /// Games count from 1.
    pub games: Range<u64>,
    pub detail: Detail,
}

/// Is handed each game, with its cell and number, in the order of the jobs.
pub(crate) type Listener<'a> = dyn FnMut(&Cell, u64, &Record) -> io::Result<()> + Send + 'a;

/// A job's contest, set up by the first chunk to need it and freed with the last.
type LazyContest = Arc<OnceLock<Result<Box<dyn Contest>, Error>>>;

struct Chunk {
    job: usize,
    games: Range<u64>,
    contest: LazyContest,
}

struct Played {
    job: usize,
    first_game: u64,
    tally: Tally,
    /// Empty unless someone listens.
    records: Vec<Record>,
}

struct Ledger<'a, 'l> {
    jobs: &'a [Job<'a>],
    tallies: Vec<Tally>,
    next: usize,
    early: BTreeMap<usize, Played>,
    listener: Option<&'a mut Listener<'l>>,
}

impl Ledger<'_, '_> {
    fn enter(&mut self, place: usize, played: Played) -> Result<(), Error> {
        self.early.insert(place, played);
        while let Some(played) = self.early.remove(&self.next) {
            self.tallies[played.job].merge(&played.tally);
            if let Some(listener) = &mut self.listener {
                for (game, record) in (played.first_game..).zip(&played.records) {
                    listener(self.jobs[played.job].cell, game, record)
                        .map_err(|cause| Error::Output(Arc::new(cause)))?;
                }
            }
            self.next += 1;
        }
        Ok(())
    }
}

impl Lab<'_> {
    /// Plays the jobs on rayon's current pool, and returns a tally for each.
    pub(crate) fn play(&self, jobs: &[Job], listener: Option<&mut Listener>) -> Result<Vec<Tally>, Error> {
        let keep_records = listener.is_some();
        let tallies = jobs.iter().map(|job| Tally::new(&job.cell.outline, job.detail)).collect();
        let ledger = Mutex::new(Ledger { jobs, tallies, next: 0, early: BTreeMap::new(), listener });
        jobs.iter().enumerate().flat_map(chunks).enumerate().par_bridge().try_for_each(|(place, chunk)| {
            let played = self.play_chunk(&jobs[chunk.job], &chunk, keep_records)?;
            self.count_work(chunk.games.end - chunk.games.start, played.tally.model_turns());
            ledger.lock().expect("no thread has panicked").enter(place, played)
        })?;
        Ok(ledger.into_inner().expect("no thread has panicked").tallies)
    }

    fn play_chunk(&self, job: &Job, chunk: &Chunk, keep_records: bool) -> Result<Played, Error> {
        let contest = chunk.contest.get_or_init(|| self.contest(job.cell)).as_ref().map_err(Error::clone)?;
        let mut tally = Tally::new(&job.cell.outline, job.detail);
        let mut record = Record::new(&job.cell.outline);
        let mut records = Vec::new();
        for game in chunk.games.clone() {
            record.clear();
            contest.play(job.seed, game, &mut record);
            tally.count(game, &record, &job.cell.outline);
            if keep_records {
                records.push(record.clone());
            }
        }
        Ok(Played { job: chunk.job, first_game: chunk.games.start, tally, records })
    }
}

fn chunks((place, job): (usize, &Job)) -> impl Iterator<Item = Chunk> + use<> {
    let contest = LazyContest::default();
    let end = job.games.end;
    job.games.clone().step_by(CHUNK as usize).map(move |start| Chunk {
        job: place,
        games: start..end.min(start + CHUNK),
        contest: Arc::clone(&contest),
    })
}
