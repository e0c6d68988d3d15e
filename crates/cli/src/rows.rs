//! `games.csv`, which is written while the games are played.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use watchsim_lab::Datum;
use watchsim_report::CsvWriter;

use crate::failure::Failure;
use crate::folder::Folder;

pub const PER_GAME: &str = "games.csv";

pub struct Rows {
    path: PathBuf,
    /// With whether the next row is a header that the file already has.
    writer: Mutex<(CsvWriter<File>, bool)>,
}

impl Rows {
    /// `earlier` writes the header and rows of the games already played, if there are any.
    pub fn begin(folder: &mut Folder, earlier: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self, Failure> {
        let mut file = folder.create(PER_GAME)?;
        let length = earlier(&mut file).and_then(|()| file.stream_position());
        let has_header = length.map_err(Failure::writing(&folder.path().join(PER_GAME)))? > 0;
        Ok(Self { path: folder.staged_path(PER_GAME), writer: Mutex::new((CsvWriter::new(file), has_header)) })
    }

    pub fn add(&self, row: &[Datum]) -> io::Result<()> {
        let (writer, is_repeat) = &mut *self.writer();
        if std::mem::take(is_repeat) { Ok(()) } else { writer.row(row) }
    }

    /// After a failure the file may end in part of a row, and is of no more use.
    pub fn flush(&self) -> io::Result<()> {
        self.writer().0.flush()
    }

    /// What has been flushed, from byte `start` on.
    pub fn since(&self, start: u64) -> io::Result<impl Read + use<>> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(start))?;
        Ok(file)
    }

    fn writer(&self) -> MutexGuard<'_, (CsvWriter<File>, bool)> {
        self.writer.lock().expect("no thread has panicked")
    }
}
