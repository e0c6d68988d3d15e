//! One machine's part of a run, and the parts gathered into a whole.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use watchsim_lab::{Datum, Journal, Shard};
use watchsim_settings::{Fault, Faults};

use crate::failure::Failure;
use crate::failure::file_fault;
use crate::folder::{Folder, MANIFEST, checksum};
use crate::host::Host;
use crate::invocation::{Invocation, Stored, read_stored};
use crate::rows::PER_GAME;

pub const TALLIES: &str = "shard.json";
const MOST_SHARDS: u32 = 100_000;
const MOST_NAMED: usize = 20;
const AGAIN: &str = "copy the shard's folder again, or play it again";

#[derive(Args)]
#[command(next_help_heading = "How it is played and reported")]
pub struct Sharding {
    /// Play only part I of N of the games, counting from 1; `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
}

fn shard(text: &str) -> Result<Shard, String> {
    let number = |text: &str| text.trim().parse().ok();
    let shard =
        text.split_once('/').and_then(|(index, count)| Some(Shard { index: number(index)?, count: number(count)? }));
    shard
        .filter(is_sound)
        .ok_or_else(|| format!("give I/N, such as 2/8, with I from 1 to N and N at most {MOST_SHARDS}"))
}

fn is_sound(shard: &Shard) -> bool {
    (1..=shard.count).contains(&shard.index) && shard.count <= MOST_SHARDS
}

#[derive(Serialize, Deserialize)]
struct Tallies<J> {
    journal: J,
}

/// What a shard's manifest has beyond the invocation.
#[derive(Deserialize)]
struct Label {
    shard: Option<Shard>,
    performance: Time,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Time {
    seconds: f64,
}

/// Completes the folder of a shard that has been played.
pub fn store(
    mut folder: Folder,
    invocation: &Invocation,
    shard: Shard,
    journal: &Journal,
    seconds: f64,
    threads: usize,
) -> Result<(), Failure> {
    let tallies = serde_json::to_vec(&Stored { invocation, rest: Tallies { journal } });
    folder.write(TALLIES, &tallies.expect("a journal is plain data"))?;
    let (games, model_turns) = (journal.games(), journal.model_turns());
    let performance = watchsim_lab::Performance { seconds, threads, games, model_turns };
    let rest = json!({ "command": invocation.command_line(), "shard": shard, "performance": performance });
    let Value::Object(manifest) = json!(Stored { invocation, rest }) else {
        unreachable!("an invocation is an object")
    };
    folder.commit(manifest)
}

/// Every shard of one run.
pub struct Shards {
    pub journal: Journal,
    /// Summed over the shards.
    pub seconds: f64,
    pub engine_revision: u32,
    pub build: String,
    /// Set if those are not this program's.
    pub warning: Option<String>,
    /// Each shard's folder in order, with its number of games in each job.
    parts: Vec<(PathBuf, BTreeMap<u64, u64>)>,
}

struct Part<'a> {
    folder: &'a Path,
    invocation: Invocation,
    shard: Shard,
    seconds: f64,
}

impl Shards {
    /// Refuses gaps, overlaps, mixed settings and damage.
    pub fn gather(host: &Host, folders: &[PathBuf]) -> Result<(Invocation, Self), Faults> {
        let mut faults = Faults::new();
        let parts: Vec<Part> = folders.iter().filter_map(|folder| faults.keep(Part::open(folder))).collect();
        let mut parts = faults.or(parts)?;
        parts[1..].iter().filter_map(|part| part.clash_with(&parts[0])).collect::<Faults>().or(())?;
        parts.sort_by_key(|part| part.shard.index);
        gaps_and_overlaps(&parts).or(())?;

        let invocation = parts[0].invocation.clone();
        let consequence = "The counts are theirs, but their games cannot be replayed here, so the report has no maps \
                           and `example_game` names other games.";
        let (engine_revision, build) = (invocation.engine_revision, invocation.build.clone());
        let warning = invocation.engine_warning(host, "the shards", consequence);
        let seconds = parts.iter().map(|part| part.seconds).sum();
        let mut whole =
            Self { journal: Journal::default(), seconds, engine_revision, build, warning, parts: Vec::new() };
        for Part { folder, invocation, .. } in parts {
            let (played, Tallies::<Journal> { journal }) = read_stored(&folder.join(TALLIES), "shard", AGAIN)?;
            if played != invocation {
                return Err(file_fault(&folder.join(MANIFEST), "this is not as its shard wrote it", AGAIN).into());
            }
            whole.parts.push((folder.to_owned(), journal.games_by_job().collect()));
            let misfit = || file_fault(folder, "its games do not follow on from those of the shard before", AGAIN);
            whole.journal = whole.journal.followed_by(journal).ok_or_else(misfit)?;
        }
        Ok((invocation, whole))
    }

    /// Writes the shards' `games.csv` as one: by scenario, and within each by shard. A column of `header` that the
    /// shards lack is left empty.
    pub fn join_rows(&self, header: &[Datum], out: &mut File) -> io::Result<()> {
        let header: Vec<String> = header.iter().map(Datum::to_string).collect();
        let (mut out, mut row) = (csv::Writer::from_writer(out), csv::StringRecord::new());
        out.write_record(&header)?;
        let mut positions = vec![None; self.parts.len()];
        for (job, _) in self.journal.games_by_job() {
            for ((folder, games), position) in self.parts.iter().zip(&mut positions) {
                let mut file = csv::Reader::from_path(folder.join(PER_GAME))?;
                let stored = file.headers()?;
                let columns: Vec<_> = header.iter().map(|name| stored.iter().position(|it| it == name)).collect();
                position.take().map_or(Ok(()), |position| file.seek(position))?;
                for _ in 0..games.get(&job).copied().unwrap_or(0) {
                    if !file.read_record(&mut row)? {
                        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "a shard has too few rows"));
                    }
                    out.write_record(columns.iter().map(|column| column.map_or("", |column| &row[column])))?;
                }
                *position = Some(file.position().clone());
            }
        }
        out.flush()
    }
}

impl<'a> Part<'a> {
    fn open(folder: &'a Path) -> Result<Self, Fault> {
        if !folder.is_dir() {
            return Err(file_fault(folder, "there is no such folder", "name the folders that --shard wrote"));
        }
        if !folder.join(MANIFEST).exists() {
            return Err(file_fault(folder, "this holds no finished shard", "run its command again, with --resume"));
        }
        let (invocation, label): (_, Label) = read_stored(&folder.join(MANIFEST), "manifest", AGAIN)?;
        let Some(shard) = label.shard.filter(is_sound) else {
            return Err(file_fault(folder, "this holds the reports of a run without --shard", "leave it out"));
        };
        let is_whole = |name: &&str| checksum(&folder.join(name)).is_ok_and(|sum| label.files.get(*name) == Some(&sum));
        let mut files =
            [TALLIES, PER_GAME].into_iter().filter(|&name| name == TALLIES || label.files.contains_key(name));
        match files.find(|name| !is_whole(name)) {
            Some(name) => {
                Err(file_fault(&folder.join(name), "this is missing, or is not as its shard wrote it", AGAIN))
            }
            None => Ok(Self { folder, invocation, shard, seconds: label.performance.seconds }),
        }
    }

    fn clash_with(&self, first: &Self) -> Option<Fault> {
        let (own, other) = (&self.invocation, &first.invocation);
        if let Some([own, other]) = own.engine_beside(other.engine_revision, &other.build) {
            let cause = format!("this was played by {own}, and `{}` by {other}", first.folder.display());
            return Some(file_fault(self.folder, cause, "play all the shards with one build of watchsim"));
        }
        let count = (self.shard.count != first.shard.count)
            .then(|| format!("one of {} shards, not of {}", self.shard.count, first.shard.count));
        let difference = own.difference_from(other).or(count)?;
        let cause = format!("its settings differ from those of `{}`: it was {difference}", first.folder.display());
        Some(file_fault(self.folder, cause, "merge only the shards of one run"))
    }
}

/// `parts` are in order, and of one count.
fn gaps_and_overlaps(parts: &[Part]) -> Faults {
    let overlap = |pair: &[Part]| {
        let cause = format!("this overlaps `{}`, as both are shard {}", pair[0].folder.display(), pair[0].shard);
        (pair[0].shard == pair[1].shard).then(|| file_fault(pair[1].folder, cause, "give each shard once"))
    };
    let mut faults: Faults = parts.windows(2).filter_map(overlap).collect();
    let count = parts[0].shard.count;
    let missing = (1..=count).filter(|index| parts.binary_search_by_key(index, |part| part.shard.index).is_err());
    let missing: Vec<String> = missing.map(|index| Shard { index, count }.to_string()).collect();
    if let Some(first) = missing.first() {
        let named = missing[..missing.len().min(MOST_NAMED)].join(", ");
        let cause = match missing.len() {
            1 => format!("there is a gap: shard {named} is missing"),
            ..=MOST_NAMED => format!("there are gaps: shards {named} are missing"),
            many => format!("there are gaps: shards {named} and {} more are missing", many - MOST_NAMED),
        };
        let remedy = format!("play each, as in `{} --shard {first}`", parts[0].invocation.command_line());
        faults.push(Fault::unplaced(cause, remedy));
    }
    faults
}
