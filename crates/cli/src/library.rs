//! Files by bundled name or by path.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use watchsim_roster::{Imported, Importer, is_roster};
use watchsim_settings::{Fault, Faults, Library, MAX_FILE_BYTES, Place, Source, decode, did_you_mean};

/// A roster is read with the file of this name in its folder, or else in the folder above.
const CLUB_FILE: &str = "watchsim-club.toml";

/// The disk, behind a bundled library.
pub struct DiskLibrary {
    bundled: Arc<dyn Library>,
    /// Each file is read once, so that one edited during a long run does not change its later games.
    read: Mutex<BTreeMap<PathBuf, Source>>,
}

impl DiskLibrary {
    pub fn over(bundled: impl Library + 'static) -> Self {
        Self { bundled: Arc::new(bundled), read: Mutex::default() }
    }

    /// The text of every file that has been read from disk.
    pub fn texts(&self) -> Vec<String> {
        self.read.lock().expect("no thread has panicked").values().map(|source| source.text.clone()).collect()
    }

    /// Those texts, by path.
    pub fn files(&self) -> BTreeMap<String, String> {
        let read = self.read.lock().expect("no thread has panicked");
        read.iter().map(|(path, source)| (path.display().to_string(), source.text.clone())).collect()
    }

    /// Has these [`Self::files`] stand in for whatever is now on the disk.
    pub fn restore(&self, files: &BTreeMap<String, String>) {
        let sources = files.iter().map(|(path, text)| (PathBuf::from(path), Source::new(path, text)));
        self.read.lock().expect("no thread has panicked").extend(sources);
    }

    /// Reads a player's roster, with the bundled lists and gear and those of its club. Also gives the path from the
    /// roster's folder to the club's file, if there is one.
    pub fn import(&self, path: &Path, bytes: &[u8]) -> Result<(Imported, Option<String>), Faults> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let club =
            [CLUB_FILE.to_owned(), format!("../{CLUB_FILE}")].into_iter().find(|club| folder.join(club).is_file());
        let source = club.as_ref().map(|club| {
            let (path, name) = (folder.join(club), folder.join(club).display().to_string());
            Ok::<_, Fault>(Source::new(
                &name,
                decode(&bytes_of(&path)?).map_err(|fault| fault.or_at(&Place::file(&name)))?,
            ))
        });
        let importer = Importer::new(Arc::clone(&self.bundled), source.transpose()?.as_ref())?;
        Ok((importer.import(&path.display().to_string(), bytes)?, club))
    }

    /// Where a warband is wanted, a player's roster is read as the warband file that stands for it.
    fn read(&self, shelf: &str, path: PathBuf) -> Result<Source, Fault> {
        let mut read = self.read.lock().expect("no thread has panicked");
        let is_unconverted = |source: &Source| shelf == "warbands" && is_roster(&source.name, source.text.as_bytes());
        if let Some(source) = read.get(&path).filter(|source| !is_unconverted(source)) {
            return Ok(source.clone());
        }
        let name = path.display().to_string();
        let bytes = bytes_of(&path)?;
        if decode(&bytes).is_ok_and(|text| text.trim().is_empty()) {
            return Err(Fault::new(Place::file(&name), "the file is empty", "check that it was saved"));
        }
        let text = match shelf == "warbands" && is_roster(&name, &bytes) {
            true => {
                self.import(&path, &bytes).map(|(imported, club)| imported.stand_in(club.as_deref())).map_err(as_one)?
            }
            false => decode(&bytes).map_err(|fault| fault.or_at(&Place::file(&name)))?,
        };
        let source = Source::new(name, text);
        read.insert(path, source.clone());
        Ok(source)
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        let read = self.read.lock().expect("no thread has panicked");
        let mut with_extension = path.as_os_str().to_owned();
        with_extension.push(".toml");
        let candidates = [path.to_owned(), with_extension.into()];
        let known = candidates.iter().find(|path| read.contains_key(*path));
        let file = known.or(candidates.iter().find(|path| path.exists() && !path.is_dir()));
        file.or(candidates.iter().find(|path| path.exists())).cloned()
    }
}

/// A library gives one fault, so any others follow it on lines of their own.
fn as_one(faults: Faults) -> Fault {
    let mut first = faults[0].clone();
    faults[1..].iter().for_each(|fault| first.remedy += &format!("\n{fault}"));
    first
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Fault> {
    read_capped(path).map_err(|cause| {
        let remedy = match cause.kind() {
            _ if path.is_dir() => "name a file in it",
            io::ErrorKind::NotFound => "check the path",
            _ => "check its permissions",
        };
        Fault::unplaced(format!("cannot read `{}`: {cause}", path.display()), remedy)
    })
}

/// One byte more than the limit is enough for `decode` to refuse the file.
fn read_capped(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Library for DiskLibrary {
    /// A bare name is a bundled file if there is one, so that `watchtower.toml` can extend `watchtower`.
    fn open(&self, shelf: &str, name: &str, relative_to: Option<&Source>) -> Result<Source, Fault> {
        let folder = relative_to.filter(|source| !source.bundled).and_then(|source| Path::new(&source.name).parent());
        let path = folder.unwrap_or(Path::new("")).join(name);
        if !name.contains(['/', '\\', '.']) {
            return self.bundled.open(shelf, name, None).or_else(|unknown| {
                self.find(&path).filter(|path| !path.is_dir()).map_or(Err(unknown), |path| self.read(shelf, path))
            });
        }
        if let Some(path) = self.find(&path) {
            return self.read(shelf, path);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let remedy = match (did_you_mean(&stem, self.names(shelf)), folder) {
            (Some(near), _) => format!("check the path, or did you mean the bundled `{near}`?"),
            (None, Some(_)) => "a path is relative to the file that names it".to_owned(),
            (None, None) => "check the path".to_owned(),
        };
        Err(Fault::unplaced(format!("there is no file `{}`", path.display()), remedy))
    }

    fn names(&self, shelf: &str) -> Vec<String> {
        self.bundled.names(shelf)
    }

    /// Without the club's own file, and the hidden files and locks that other programs leave. A stored command's files
    /// stand in for a folder that is gone.
    fn folder(&self, path: &str) -> Option<Vec<String>> {
        if self.bundled.open("warbands", path, None).is_ok() {
            return None;
        }
        let read = self.read.lock().expect("no thread has panicked");
        let stored = || read.keys().filter(|it| it.parent() == Some(Path::new(path))).cloned().collect::<Vec<_>>();
        let mut files = match Path::new(path).read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).filter(|it| it.is_file()).collect(),
            Err(_) => Some(stored()).filter(|files| !files.is_empty() && !path.is_empty())?,
        };
        files.retain(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            !(name.starts_with(['.', '~']) || [CLUB_FILE, "Thumbs.db", "desktop.ini"].contains(&&*name))
        });
        files.sort();
        Some(files.iter().map(|file| file.display().to_string()).collect())
    }
}
