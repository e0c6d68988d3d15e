//! What a tally cannot show: where things happen, and a few games worth watching. Both come from replays.

mod films;
mod heat;

use rayon::prelude::*;

pub use self::films::Film;
use self::heat::Trace;
pub use self::heat::{Deed, Heat, Layer};
use crate::cell::Cell;
use crate::error::Error;
use crate::findings::Subject;
use crate::lab::Lab;
use crate::record::Record;
use crate::tally::Tally;

/// A replay costs as much as many games, so one game in this many is replayed, within the bounds below.
const GAMES_PER_REPLAY: u64 = 250;
const FEWEST_REPLAYS: u64 = 24;
const MOST_REPLAYS: u64 = 2000;

/// The pictures of one scenario and pairing.
#[derive(Clone, Debug)]
pub struct Survey {
    pub subject: Subject,
    /// `None` if the game has no table, or no game of the sample had this pairing.
    pub heat: Option<Heat>,
    pub films: Vec<Film>,
}

impl Lab<'_> {
    /// A survey of each pairing played. The sample is the batch's first games, so it does not depend on the threads.
    pub(crate) fn survey(&self, cell: &Cell, tally: &Tally) -> Result<Vec<Survey>, Error> {
        let (contest, seed, games) = (self.contest(cell)?, self.seed(), tally.score().games());
        let sampled = (games / GAMES_PER_REPLAY).clamp(FEWEST_REPLAYS, MOST_REPLAYS).min(games);
        let sample = |game| {
            let mut record = Record::new(&cell.outline);
            contest.play(seed, game, &mut record);
            (game, record, Trace::of(&*contest, seed, game))
        };
        let sample: Vec<(u64, Record, Trace)> = (1..=sampled).into_par_iter().map(sample).collect();
        let survey = |(pairing, tally)| {
            let own = || sample.iter().filter(|(_, record, _)| record.pairing == pairing);
            let picks = films::pick(tally, &own().map(|(game, record, _)| (*game, record)).collect::<Vec<_>>());
            Survey {
                subject: cell.subject(pairing),
                heat: Heat::of(&own().map(|(_, _, trace)| trace).collect::<Vec<_>>()),
                films: picks
                    .into_par_iter()
                    .map(|(game, why)| Film { why, ..Film::of(&*contest, seed, game) })
                    .collect(),
            }
        };
        Ok(cell.played(tally).map(survey).collect())
    }
}
