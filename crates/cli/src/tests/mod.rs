//! The whole command line on the toy game, from arguments to files and exit codes.

mod experiments;
mod folder;
mod input;
mod knobs_page;
mod long_runs;
mod output;
mod pages;
mod revisions;
mod rosters;
mod stored;
mod warriors;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, str};

use tempfile::TempDir;
use watchsim_app::App;
use watchsim_toy::Toy;

use crate::commands::execute;
use crate::host::Host;
use crate::library::DiskLibrary;

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Outcome {
    code: u8,
    stdout: String,
    stderr: String,
}

/// A folder to work in, which commands and their output call `~`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn host(&self, line: &str, stdout: impl Write + Send + 'static, stderr: Captured) -> Host {
        let words = line.split(' ').map(|word| word.replace('~', self.0.path().to_str().unwrap()).into());
        let library = Arc::new(DiskLibrary::over(watchsim_toy::library()));
        Host {
            arguments: ["watchsim".into()].into_iter().chain(words).collect(),
            app: App { games: &[&Toy], engine_revision: 1, library: library.clone() },
            build: "test",
            library,
            reports: self.path("reports"),
            stdout: Mutex::new(Box::new(stdout)),
            stderr: Mutex::new(Box::new(stderr)),
            stderr_is_terminal: false,
            interrupt: Default::default(),
        }
    }

    fn attempt(&self, line: &str) -> Outcome {
        self.attempt_on(line, |host| host)
    }

    fn attempt_on(&self, line: &str, change: impl FnOnce(Host) -> Host) -> Outcome {
        let (stdout, stderr) = (Captured::default(), Captured::default());
        let code = execute(&change(self.host(line, stdout.clone(), stderr.clone())));
        let text =
            |it: Captured| str::from_utf8(&it.0.lock().unwrap()).unwrap().replace(self.0.path().to_str().unwrap(), "~");
        Outcome { code, stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    fn run(&self, line: &str) -> Outcome {
        let outcome = self.attempt(line);
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
        outcome
    }

    /// The errors of a command that must be refused as bad input.
    #[track_caller]
    fn refusal(&self, line: &str) -> String {
        let outcome = self.attempt(line);
        assert_eq!((outcome.code, &*outcome.stdout), (2, ""), "{line}");
        outcome.stderr
    }
}
