//! The built program on the bundled scenarios, run as a designer runs it: from a folder that starts empty.

mod answers;
mod authoring;
mod batches;
mod gear;
mod goldens;
mod interface;
mod long_runs;
mod old_world;
mod plans;
mod refusals;
mod released_files;
mod replays;
mod rosters;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A CSV row, by column.
type Row = BTreeMap<String, String>;

/// What the release with format 1 wrote and offered. Nothing in it is ever written again.
fn format_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/format-1")
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() { copy_folder(&entry.path(), &to) } else { _ = fs::copy(entry.path(), to).unwrap() }
    }
}

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_released_files() -> Self {
        let folder = Self::empty();
        copy_folder(&format_1(), folder.0.path());
        folder
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_watchsim"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    fn attempt(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Standard output and standard error of a command that must end with `code`.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.attempt(line);
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{line}\n{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    #[track_caller]
    fn events(&self, what: &str) -> Vec<Value> {
        let lines = self.run(&format!("replay {what} --format jsonl"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(self.read(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    fn names_of(&self, shelf: &str) -> Vec<String> {
        let listed: Value = self.run(&format!("list {shelf} --json")).parse().unwrap();
        listed[shelf].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect()
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
