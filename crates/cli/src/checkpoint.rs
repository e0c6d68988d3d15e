//! What a long run keeps in its folder, so that `--resume` can go on from there.
//!
//! The rows of `games.csv` are made safe first, and then the state that counts their bytes is written beside its
//! place and renamed. So whenever the run dies, the state is whole and the rows reach at least as far as it says.

use std::borrow::Cow;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use watchsim_lab::{Checkpointer, Journal, Shard, WARNING, counted};

use crate::failure::Failure;
use crate::failure::file_fault;
use crate::folder::{Folder, crc32, sync_folder};
use crate::host::Host;
use crate::invocation::{Invocation, Stored, read_stored};
use crate::options::Play;
use crate::rows::{PER_GAME, Rows};

const FOLDER: &str = "watchsim-checkpoint";
const STATE: &str = "checkpoint.json";
const NEXT_STATE: &str = "checkpoint.json.new";
/// Locked by the run that keeps the checkpoint.
const IN_USE: &str = "in-use";

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// How many times as long as the last checkpoint took to write is played before the next.
const PLAY_PER_WRITE: u32 = 100;
/// A checkpoint of this much play is not thrown away for want of `--resume`.
const SECONDS_WORTH_KEEPING: f64 = 60.0;

#[derive(Default, Serialize, Deserialize)]
struct State<'a> {
    shard: Option<Shard>,
    seconds: f64,
    /// How much of the checkpoint's `games.csv` holds the header and the journal's games.
    games_csv_bytes: u64,
    #[serde(default)]
    games_csv_checksum: u32,
    journal: Cow<'a, Journal>,
    #[serde(default)]
    checksum: Option<u32>,
}

impl State<'_> {
    /// A CRC-32 of all that decides the reports.
    fn sum(&self) -> u32 {
        let counts = serde_json::to_vec(&(self.shard, self.games_csv_bytes, self.games_csv_checksum, &self.journal));
        crc32fast::hash(&counts.expect("a journal is plain data"))
    }
}

/// Keeps nothing until it is opened.
pub struct Checkpoint<'a> {
    host: &'a Host,
    play: &'a Play,
    shard: Option<Shard>,
    open: OnceLock<Open>,
}

struct Open {
    folder: PathBuf,
    invocation: Invocation,
    rows: Option<Rows>,
    started: Instant,
    earlier_seconds: f64,
    writing: Mutex<Writing>,
}

struct Writing {
    lock: Option<File>,
    last: Instant,
    wait: Duration,
    games_csv_bytes: u64,
    games_csv_checksum: u32,
    has_complained: bool,
}

/// What an earlier run left.
#[derive(Default)]
pub struct Start {
    pub journal: Journal,
    pub seconds: f64,
}

impl<'a> Checkpoint<'a> {
    pub fn new(host: &'a Host, play: &'a Play, shard: Option<Shard>) -> Self {
        Self { host, play, shard, open: OnceLock::new() }
    }

    /// Takes up or clears away any checkpoint in `reports`, and begins `games.csv` if it is wanted.
    pub fn open(&self, reports: &mut Folder, invocation: &Invocation, per_game: bool) -> Result<Start, Failure> {
        let folder = reports.path().join(FOLDER);
        let lock = match folder.join(STATE).exists().then(|| lock(&folder)).transpose() {
            Err(busy) if busy.kind() == io::ErrorKind::ResourceBusy => {
                return Err(
                    file_fault(&folder, busy.to_string(), "wait for it, or choose another folder with --out").into()
                );
            }
            lock => lock.map_err(Failure::writing(&folder))?,
        };
        let found = if lock.is_some() { self.take_up(&folder, invocation)? } else { None };
        match &found {
            Some(state) => self.tell(&format!("Resuming after {}.", counted(state.journal.games() as usize, "game"))),
            None if self.play.resume && lock.is_none() => {
                self.tell("note: there is no checkpoint, so play starts from the first game.");
            }
            None => {}
        }
        let State { seconds, games_csv_bytes, games_csv_checksum, journal, .. } = found.unwrap_or_default();
        let earlier = |file: &mut File| match games_csv_bytes {
            0 => Ok(()),
            bytes => io::copy(&mut File::open(folder.join(PER_GAME))?.take(bytes), file).map(drop),
        };
        let rows = per_game.then(|| Rows::begin(reports, earlier)).transpose()?;
        let (started, wait) = (Instant::now(), self.play.checkpoint_every.unwrap_or(SHORTEST_WAIT));
        let writing = Mutex::new(Writing {
            lock,
            last: started,
            wait,
            games_csv_bytes,
            games_csv_checksum,
            has_complained: false,
        });
        self.open.get_or_init(|| Open {
            folder,
            invocation: invocation.clone(),
            rows,
            started,
            earlier_seconds: seconds,
            writing,
        });
        Ok(Start { journal: journal.into_owned(), seconds })
    }

    /// The state to go on from, or `None` once it has been discarded.
    fn take_up(&self, folder: &Path, invocation: &Invocation) -> Result<Option<State<'static>>, Failure> {
        let afresh = format!("delete `{}` to start again", folder.display());
        let (stored, state): (_, State) = read_stored(&folder.join(STATE), "checkpoint", &afresh)?;
        let games = counted(state.journal.games() as usize, "game");
        let discard = || fs::remove_file(folder.join(STATE)).map(|()| None).map_err(Failure::writing(folder));
        if !self.play.resume {
            if state.seconds >= SECONDS_WORTH_KEEPING {
                let cause = format!("this holds {games} of an unfinished `{}`", stored.command_line());
                return Err(file_fault(folder, cause, &format!("run that with --resume, or {afresh}")).into());
            }
            self.tell(&format!("note: without --resume, the checkpoint of {games} here is discarded."));
            return discard();
        }
        let part = |shard: Option<Shard>| shard.map_or("the whole run".to_owned(), |shard| format!("shard {shard}"));
        let other_part =
            (state.shard != self.shard).then(|| format!("{}, not {}", part(state.shard), part(self.shard)));
        if let Some(difference) = stored.difference_from(invocation).or(other_part) {
            let remedy = format!("resume it as it was, or {afresh}");
            return Err(file_fault(folder, format!("this checkpoint was {difference}"), &remedy).into());
        }
        let again = format!("Its {games} are played again, so that the two are not mixed.");
        if let Some(warning) = stored.engine_warning(self.host, "the checkpoint", &again) {
            self.host.tell(&format!("note: {warning}"));
            return discard();
        }
        if state.checksum != Some(state.sum()) {
            return Err(file_fault(
                &folder.join(STATE),
                "this is damaged: it is not as its run wrote it".to_owned(),
                &afresh,
            )
            .into());
        }
        let rows = File::open(folder.join(PER_GAME)).and_then(|file| crc32(0, file.take(state.games_csv_bytes)));
        if state.games_csv_bytes > 0 && rows.ok() != Some(state.games_csv_checksum) {
            return Err(file_fault(folder, format!("its {PER_GAME} has lost rows, or is damaged"), &afresh).into());
        }
        Ok(Some(state))
    }

    pub fn rows(&self) -> Option<&Rows> {
        self.open.get()?.rows.as_ref()
    }

    /// Writes a checkpoint now. Any rows must have been flushed.
    pub fn save(&self, journal: &Journal) -> Result<(), Failure> {
        let Some(open) = self.open.get() else { return Ok(()) };
        open.write(&mut open.writing(), self.shard, journal).map_err(Failure::writing(&open.folder))
    }

    /// Whether there is a checkpoint to go on from.
    pub fn exists(&self) -> bool {
        self.open.get().is_some_and(|open| open.writing().lock.is_some() && open.folder.join(STATE).exists())
    }

    /// Removes the checkpoint of a run whose reports are written.
    pub fn clear(&self) {
        let Some(open) = self.open.get() else { return };
        let mut writing = open.writing();
        // A run that was killed while it wrote its first checkpoint has left a folder with no state.
        let lock = writing.lock.take().or_else(|| open.folder.exists().then(|| lock(&open.folder).ok()).flatten());
        if lock.is_some() {
            [STATE, NEXT_STATE, PER_GAME, IN_USE].iter().for_each(|name| drop(fs::remove_file(open.folder.join(name))));
            drop(lock);
            let _ = fs::remove_dir(&open.folder);
        }
    }

    fn tell(&self, line: &str) {
        if !self.play.quiet {
            self.host.tell(line);
        }
    }
}

impl Checkpointer for Checkpoint<'_> {
    fn is_interrupted(&self) -> bool {
        self.open.get().is_some() && self.host.interrupt.is_raised()
    }

    /// A checkpoint that cannot be written stops no play, as there may be room for the next.
    fn keep(&self, journal: &Journal) -> io::Result<()> {
        let Some(open) = self.open.get() else { return Ok(()) };
        let mut writing = open.writing();
        if writing.last.elapsed() < writing.wait {
            return Ok(());
        }
        let began = Instant::now();
        open.rows.iter().try_for_each(Rows::flush)?;
        if let Err(cause) = open.write(&mut writing, self.shard, journal)
            && !std::mem::replace(&mut writing.has_complained, true)
        {
            let folder = open.folder.display();
            self.host.tell(&format!("note: {WARNING} cannot write a checkpoint in {folder}: {cause}. Play goes on."));
        }
        let thrifty = (began.elapsed() * PLAY_PER_WRITE).clamp(SHORTEST_WAIT, LONGEST_WAIT);
        (writing.last, writing.wait) = (Instant::now(), self.play.checkpoint_every.unwrap_or(thrifty));
        Ok(())
    }
}

impl Open {
    fn writing(&self) -> MutexGuard<'_, Writing> {
        self.writing.lock().expect("no thread has panicked")
    }

    fn write(&self, writing: &mut Writing, shard: Option<Shard>, journal: &Journal) -> io::Result<()> {
        if writing.lock.is_none() {
            fs::create_dir_all(&self.folder)?;
            writing.lock = Some(lock(&self.folder)?);
            self.folder.parent().map_or(Ok(()), sync_folder)?;
        }
        let (mut games_csv_bytes, mut games_csv_checksum) = (writing.games_csv_bytes, writing.games_csv_checksum);
        if let Some(rows) = &self.rows {
            let mut copy = File::options().create(true).write(true).truncate(false).open(self.folder.join(PER_GAME))?;
            copy.seek(SeekFrom::Start(games_csv_bytes))?;
            games_csv_checksum = crc32(games_csv_checksum, rows.since(games_csv_bytes)?)?;
            games_csv_bytes += io::copy(&mut rows.since(games_csv_bytes)?, &mut copy)?;
            copy.sync_data()?;
        }
        let seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
        let journal = Cow::Borrowed(journal);
        let mut rest = State { shard, seconds, games_csv_bytes, games_csv_checksum, journal, checksum: None };
        rest.checksum = Some(rest.sum());
        let next = self.folder.join(NEXT_STATE);
        let write_next = || {
            let mut file = BufWriter::new(File::create(&next)?);
            serde_json::to_writer(&mut file, &Stored { invocation: &self.invocation, rest })?;
            file.into_inner()?.sync_data()?;
            fs::rename(&next, self.folder.join(STATE))?;
            sync_folder(&self.folder)
        };
        write_next().inspect_err(|_| drop(fs::remove_file(&next)))?;
        (writing.games_csv_bytes, writing.games_csv_checksum) = (games_csv_bytes, games_csv_checksum);
        Ok(())
    }
}

/// Where files cannot be locked, the folder is taken to be free.
fn lock(folder: &Path) -> io::Result<File> {
    let file = File::create(folder.join(IN_USE))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::new(io::ErrorKind::ResourceBusy, "another run is using it")),
        _ => Ok(file),
    }
}
