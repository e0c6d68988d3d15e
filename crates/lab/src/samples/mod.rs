//! What a tally cannot show: where things happen, and a few games worth watching. Both come from replays.

mod heat;
mod traces;

use rayon::prelude::*;
use serde_json::{Map, Value};

use self::heat::{Grid, keep_fixed};
pub use self::heat::{HeatMaps, Layer, MapEvent};
pub use self::traces::GameTrace;
use crate::cell::Cell;
use crate::findings::Subject;
use crate::game::Contest;
use crate::record::Record;
use crate::tally::Tally;

/// Mapping a game means playing it again, so one game in this many is mapped, within these bounds for each pairing.
const GAMES_PER_MAPPED: u64 = 25;
const FEWEST_MAPPED: u64 = 24;
const MOST_MAPPED: u64 = 1000;
/// Games to watch are picked from so many, and the terrain that never moves is told from theirs.
const MOST_CANDIDATES: u64 = 40;
/// How many games' footprints are held at once.
const CHUNK: u64 = 50;

/// The maps and sample games of one scenario and pairing.
#[derive(Clone, Debug)]
pub struct Samples {
    pub subject: Subject,
    /// `None` if the game has no table, or no game of the sample had this pairing.
    pub heat: Option<HeatMaps>,
    pub traces: Vec<GameTrace>,
}

/// The samples of each pairing played. They are of the batch's first games, so they do not depend on the threads.
/// `start` is the first game's `start` event.
pub(crate) fn of(
    cell: &Cell,
    contest: &dyn Contest,
    seed: u64,
    start: &Map<String, Value>,
    tally: &Tally,
) -> Vec<Samples> {
    let (games, pairings, grid) = (tally.score().games(), cell.result_schema.pairings.len(), Grid::of(start));
    let mapped = ((games / GAMES_PER_MAPPED).clamp(FEWEST_MAPPED, MOST_MAPPED) * pairings as u64).min(games);
    let mapped = if grid.is_some() { mapped } else { mapped.min(MOST_CANDIDATES) };
    let sample = |game: u64| {
        let mut record = Record::new(&cell.result_schema);
        if game <= MOST_CANDIDATES || pairings > 1 {
            contest.play(seed, game, &mut record);
        }
        (game, record, grid.as_ref().map(|grid| grid.footprint(contest, seed, game, game <= MOST_CANDIDATES)))
    };
    let (mut maps, mut candidates, mut fixed) = (vec![None::<HeatMaps>; pairings], Vec::new(), start.clone());
    for first in (1..=mapped).step_by(CHUNK as usize) {
        let chunk: Vec<_> = (first..=mapped.min(first + CHUNK - 1)).into_par_iter().map(sample).collect();
        for (game, record, footprint) in chunk {
            if let Some((grid, footprint)) = grid.as_ref().zip(footprint) {
                footprint.start.iter().for_each(|start| keep_fixed(&mut fixed, start));
                maps[record.pairing].get_or_insert_default().add(grid, &footprint);
            }
            candidates.extend((game <= MOST_CANDIDATES).then_some((game, record)));
        }
    }
    let samples = |(pairing, tally): (usize, _)| {
        let own = candidates.iter().filter(|(_, record)| record.pairing == pairing);
        let picks = traces::pick(tally, &own.map(|(game, record)| (*game, record)).collect::<Vec<_>>());
        let trace = |(game, why)| GameTrace { why, ..GameTrace::of(contest, seed, game) };
        Samples {
            subject: cell.subject(pairing),
            heat: maps[pairing].take().map(|maps| HeatMaps { start: fixed.clone(), ..maps }),
            traces: picks.into_par_iter().map(trace).collect(),
        }
    };
    cell.played(tally).map(samples).collect()
}
