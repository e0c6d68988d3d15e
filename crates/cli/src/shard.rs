//! One machine's part of a run, and the parts gathered into a whole.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use watchsim_lab::{Journal, Shard};
use watchsim_settings::{Fault, Faults, Place};

use crate::failure::Failure;
use crate::folder::{Folder, MANIFEST, checksum};
use crate::request::{Request, Stored, read_stored};
use crate::rows::PER_GAME;

pub const TALLIES: &str = "shard.json";
const MOST_SHARDS: u32 = 100_000;
const MOST_NAMED: usize = 20;
const AGAIN: &str = "copy the shard's folder again, or play it again";

#[derive(Args)]
#[command(next_help_heading = "How it is played and reported")]
pub struct Sharding {
    /// Play only part I of N of the games, counting from 1; `merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "precision")]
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

/// What a shard's manifest has beyond the request.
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
    request: &Request,
    shard: Shard,
    journal: &Journal,
    seconds: f64,
    threads: usize,
) -> Result<(), Failure> {
    let tallies = serde_json::to_vec(&Stored { request, rest: Tallies { journal } });
    folder.write(TALLIES, &tallies.expect("a journal is plain data"))?;
    let (games, model_turns) = (journal.games(), journal.model_turns());
    let performance = watchsim_lab::Performance { seconds, threads, games, model_turns };
    let rest = json!({ "command": request.command_line(), "shard": shard, "performance": performance });
    let Value::Object(manifest) = json!(Stored { request, rest }) else { unreachable!("a request is an object") };
    folder.commit(manifest)
}

/// Every shard of one run.
pub struct Shards {
    pub journal: Journal,
    /// Summed over the shards.
    pub seconds: f64,
    pub warning: Option<String>,
    /// Each shard's folder in order, with its number of games in each job.
    parts: Vec<(PathBuf, BTreeMap<u64, u64>)>,
}

struct Part<'a> {
    folder: &'a Path,
    request: Request,
    shard: Shard,
    seconds: f64,
}

impl Shards {
    /// Refuses gaps, overlaps, mixed settings and damage.
    pub fn gather(folders: &[PathBuf]) -> Result<(Request, Self), Faults> {
        let mut faults = Faults::new();
        let parts: Vec<Part> = folders.iter().filter_map(|folder| faults.keep(Part::open(folder))).collect();
        let mut parts = faults.or(parts)?;
        parts[1..].iter().filter_map(|part| part.clash_with(&parts[0])).collect::<Faults>().or(())?;
        parts.sort_by_key(|part| part.shard.index);
        gaps_and_overlaps(&parts).or(())?;

        let request = parts[0].request.clone();
        let warning =
            request.version_warning("the shards", "The maps and replays in report.html may be of other games.");
        let seconds = parts.iter().map(|part| part.seconds).sum();
        let mut whole = Self { journal: Journal::default(), seconds, warning, parts: Vec::new() };
        for Part { folder, .. } in parts {
            let (_, Tallies::<Journal> { journal }) = read_stored(&folder.join(TALLIES), "shard", AGAIN)?;
            whole.parts.push((folder.to_owned(), journal.games_by_job().collect()));
            let misfit = || fault(folder, "its games do not follow on from those of the shard before", AGAIN);
            whole.journal = whole.journal.followed_by(journal).ok_or_else(misfit)?;
        }
        Ok((request, whole))
    }

    /// Writes the shards' `games.csv` as one: by scenario, and within each by shard.
    pub fn join_rows(&self, out: &mut File) -> io::Result<()> {
        let (mut out, mut positions) = (BufWriter::new(out), vec![0; self.parts.len()]);
        let mut wants_header = true;
        for (job, _) in self.journal.games_by_job() {
            for ((folder, games), position) in self.parts.iter().zip(&mut positions) {
                let mut file = BufReader::new(File::open(folder.join(PER_GAME))?);
                file.seek(SeekFrom::Start(*position))?;
                if *position == 0 {
                    let header = next_row(&mut file)?;
                    out.write_all(if std::mem::take(&mut wants_header) { &header } else { &[] })?;
                }
                (0..games.get(&job).copied().unwrap_or(0)).try_for_each(|_| out.write_all(&next_row(&mut file)?))?;
                *position = file.stream_position()?;
            }
        }
        out.flush()
    }
}

/// A row's own bytes. A line end between quotes is part of a name.
fn next_row(file: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut row = Vec::new();
    while row.is_empty() || row.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
        if file.read_until(b'\n', &mut row)? == 0 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "a shard has too few rows"));
        }
    }
    Ok(row)
}

impl<'a> Part<'a> {
    fn open(folder: &'a Path) -> Result<Self, Fault> {
        if !folder.is_dir() {
            return Err(fault(folder, "there is no such folder", "name the folders that --shard wrote"));
        }
        if !folder.join(MANIFEST).exists() {
            return Err(fault(folder, "this holds no finished shard", "run its command again, with --resume"));
        }
        let (request, label): (_, Label) = read_stored(&folder.join(MANIFEST), "manifest", AGAIN)?;
        let Some(shard) = label.shard.filter(is_sound) else {
            return Err(fault(folder, "this holds the reports of a run without --shard", "leave it out"));
        };
        let is_whole = |name: &&str| checksum(&folder.join(name)).ok().as_ref() == label.files.get(*name);
        let mut files = [TALLIES, PER_GAME].into_iter().filter(|&name| label.files.contains_key(name));
        match files.find(|name| !is_whole(name)) {
            Some(name) => Err(fault(&folder.join(name), "this is missing, or is not as its shard wrote it", AGAIN)),
            None => Ok(Self { folder, request, shard, seconds: label.performance.seconds }),
        }
    }

    fn clash_with(&self, first: &Self) -> Option<Fault> {
        let (own, other) = (&self.request, &first.request);
        let version = (own.version != other.version)
            .then(|| format!("played by watchsim {}, not {}", own.version, other.version));
        let count = (self.shard.count != first.shard.count)
            .then(|| format!("one of {} shards, not of {}", self.shard.count, first.shard.count));
        let difference = own.difference_from(other).or(version).or(count)?;
        let cause = format!("its settings differ from those of `{}`: it was {difference}", first.folder.display());
        Some(fault(self.folder, cause, "merge only the shards of one run"))
    }
}

/// `parts` are in order, and of one count.
fn gaps_and_overlaps(parts: &[Part]) -> Faults {
    let overlap = |pair: &[Part]| {
        let cause = format!("this overlaps `{}`, as both are shard {}", pair[0].folder.display(), pair[0].shard);
        (pair[0].shard == pair[1].shard).then(|| fault(pair[1].folder, cause, "give each shard once"))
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
        let remedy = format!("play each, as in `{} --shard {first}`", parts[0].request.command_line());
        faults.push(Fault::new(Place::Nowhere, cause, remedy));
    }
    faults
}

fn fault(path: &Path, cause: impl Into<String>, remedy: &str) -> Fault {
    Fault::new(Place::file(&path.display().to_string()), cause, remedy)
}
