//! The one place where games are played in bulk: jobs in, tallies out.
//!
//! Threads take chunks of games from one queue that runs across all jobs, and the chunks are entered in the collector
//! in queue order. So the collector always holds an unbroken prefix of the work, whatever the number of threads.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use crate::cell::Cell;
use crate::error::Error;
use crate::game::Contest;
use crate::journal::{Checkpointer, GameRange, Journal};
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
type LazyContest = Arc<OnceLock<Result<Arc<dyn Contest>, Error>>>;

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

struct Collector<'a, 'l> {
    jobs: &'a [Job<'a>],
    /// The journal's number for the first of the jobs.
    first_job: u64,
    journal: &'a mut Journal,
    checkpointer: &'a dyn Checkpointer,
    next: usize,
    early: BTreeMap<usize, Played>,
    listener: Option<&'a mut Listener<'l>>,
}

impl Collector<'_, '_> {
    fn enter(&mut self, place: usize, played: Played) -> Result<(), Error> {
        self.early.insert(place, played);
        while let Some(played) = self.early.remove(&self.next) {
            let range = self.journal.0.entry(self.first_job + played.job as u64);
            range.or_insert_with(|| GameRange::begin(&self.jobs[played.job])).tally.merge(&played.tally);
            if let Some(listener) = &mut self.listener {
                for (game, record) in (played.first_game..).zip(&played.records) {
                    listener(self.jobs[played.job].cell, game, record)
                        .map_err(|cause| Error::Output(Arc::new(cause)))?;
                }
            }
            self.checkpointer.keep(self.journal).map_err(|cause| Error::Output(Arc::new(cause)))?;
            self.next += 1;
        }
        Ok(())
    }
}

impl Lab<'_> {
    /// Plays the jobs on rayon's current pool, and returns a tally for each.
    pub(crate) fn play(&self, jobs: &[Job], listener: Option<&mut Listener>) -> Result<Vec<Tally>, Error> {
        let tallies = self.play_until_interrupted(jobs, listener)?;
        if self.is_cut_short() { Err(Error::Interrupted) } else { Ok(tallies) }
    }

    /// As [`Self::play`], but the tallies fall short if [`Self::is_cut_short`]. The listener does not hear the games
    /// that the journal already holds.
    pub(crate) fn play_until_interrupted(
        &self,
        jobs: &[Job],
        listener: Option<&mut Listener>,
    ) -> Result<Vec<Tally>, Error> {
        let own_part = |job: &Job<'_>| self.shard.map_or(job.games.clone(), |shard| shard.part_of(&job.games));
        let jobs: Vec<Job> = jobs.iter().map(|job| Job { games: own_part(job), ..*job }).collect();
        let first_job = self.jobs.fetch_add(jobs.len() as u64, Ordering::Relaxed);
        let mut journal = self.journal();
        let remaining = |(job, number): (&Job, u64)| match journal.0.get(&number) {
            None if !self.is_of_other_engine || job.games.is_empty() => Ok(job.games.clone()),
            Some(range) if range.begins(job) || self.is_of_other_engine && range.completes(job) => {
                self.count_restored(&range.tally);
                Ok(range.next_game()..job.games.end)
            }
            _ => Err(Error::ForeignJournal),
        };
        let remaining = jobs.iter().zip(first_job..).map(remaining).collect::<Result<Vec<_>, _>>()?;

        let (keep_records, checkpointer, early) = (listener.is_some(), self.checkpointer, BTreeMap::new());
        let collector =
            Collector { jobs: &jobs, first_job, journal: &mut journal, checkpointer, next: 0, early, listener };
        let collector = Mutex::new(collector);
        let goes_on = |_: &Chunk| {
            let stops = checkpointer.is_interrupted();
            self.cut_short.fetch_or(stops, Ordering::Relaxed);
            !stops
        };
        let queue = remaining.into_iter().enumerate().flat_map(chunks).take_while(goes_on);
        queue.enumerate().par_bridge().try_for_each(|(place, chunk)| {
            let played = self.play_chunk(&jobs[chunk.job], &chunk, keep_records)?;
            self.count_work(chunk.games.end - chunk.games.start, played.tally.model_turns());
            collector.lock().expect("no thread has panicked").enter(place, played)
        })?;
        drop(collector);
        if self.shard.is_some() {
            return Err(if self.is_cut_short() { Error::Interrupted } else { Error::ShardPlayed });
        }
        let tally = |(job, number): (&Job, u64)| match journal.0.get(&number) {
            Some(range) => range.tally.clone(),
            None => Tally::new(&job.cell.result_schema, job.detail),
        };
        Ok(jobs.iter().zip(first_job..).map(tally).collect())
    }

    fn play_chunk(&self, job: &Job, chunk: &Chunk, keep_records: bool) -> Result<Played, Error> {
        let contest = chunk.contest.get_or_init(|| self.contest(job.cell)).as_ref().map_err(Error::clone)?;
        let mut tally = Tally::new(&job.cell.result_schema, job.detail);
        let mut record = Record::new(&job.cell.result_schema);
        let mut records = Vec::new();
        for game in chunk.games.clone() {
            record.clear();
            contest.play(job.seed, game, &mut record);
            tally.count(game, &record, &job.cell.result_schema);
            if keep_records {
                records.push(record.clone());
            }
        }
        Ok(Played { job: chunk.job, first_game: chunk.games.start, tally, records })
    }
}

fn chunks((place, games): (usize, Range<u64>)) -> impl Iterator<Item = Chunk> {
    let contest = LazyContest::default();
    let end = games.end;
    games.step_by(CHUNK as usize).map(move |start| Chunk {
        job: place,
        games: start..end.min(start + CHUNK),
        contest: Arc::clone(&contest),
    })
}
