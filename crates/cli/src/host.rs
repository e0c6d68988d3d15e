//! What a command has of the world outside: arguments, games, files and output streams.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use watchsim_app::App;
use watchsim_data::Bundled;
use watchsim_settings::printable;

use crate::failure::Failure;
use crate::interrupt::Interrupt;
use crate::library::DiskLibrary;

type Stream = Mutex<Box<dyn Write + Send>>;

pub struct Host {
    /// With the program's name first.
    pub arguments: Vec<OsString>,
    pub app: App,
    /// A checksum of the rules, players and data that this program was built from.
    pub build: &'static str,
    /// The app's library, with what it has read from the disk.
    pub library: Arc<DiskLibrary>,
    /// Where reports go without `--out`.
    pub reports: PathBuf,
    pub stdout: Stream,
    pub stderr: Stream,
    pub stderr_is_terminal: bool,
    pub interrupt: Interrupt,
}

impl Host {
    pub fn of_process() -> Self {
        let library = Arc::new(DiskLibrary::over(Bundled));
        Self {
            arguments: std::env::args_os().flat_map(expanded).collect(),
            app: App::new(library.clone()),
            build: env!("WATCHSIM_BUILD"),
            library,
            reports: PathBuf::from("reports"),
            stdout: Mutex::new(Box::new(io::stdout())),
            stderr: Mutex::new(Box::new(io::stderr())),
            stderr_is_terminal: io::stderr().is_terminal(),
            interrupt: Interrupt::by_signals(),
        }
    }

    /// Writes a result to standard output.
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        let mut stdout = locked(&self.stdout);
        stdout.write_all(printable(text).as_bytes()).and_then(|()| stdout.flush()).map_err(Failure::printing)
    }

    /// Writes a line to standard error. If that fails there is nobody left to tell.
    pub fn tell(&self, line: &str) {
        let line = format!("{}\n", printable(line));
        let _ = locked(&self.stderr).write_all(line.as_bytes());
    }
}

/// The paths that a pattern such as `shards/*` matches, for the shells that pass it on as it is.
fn expanded(argument: OsString) -> Vec<OsString> {
    let is_pattern = |text: &&str| text.contains(['*', '?']) && !Path::new(text).exists();
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let paths = argument.to_str().filter(is_pattern).and_then(|pattern| glob::glob_with(pattern, options).ok());
    let paths: Vec<OsString> = paths.into_iter().flatten().flatten().map(PathBuf::into_os_string).collect();
    if paths.is_empty() { vec![argument] } else { paths }
}

fn locked(stream: &Stream) -> MutexGuard<'_, Box<dyn Write + Send>> {
    stream.lock().unwrap_or_else(PoisonError::into_inner)
}
