//! A command with its files, as manifests, checkpoints and shards all store it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use watchsim_lab::WARNING;
use watchsim_settings::Fault;

use crate::host::Host;
use crate::shard::Shards;

const PROGRAM: &str = "watchsim";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Of manifests, checkpoints and shards. Every earlier format must stay readable.
const FORMAT: u32 = watchsim_report::FORMAT;

/// Options that change nothing in the findings, and whether each takes a value.
const INCIDENTAL: [(&str, bool); 12] = [
    ("--verbose", false),
    ("-v", false),
    ("--out", true),
    ("--threads", true),
    ("--shard", true),
    ("--checkpoint-every", true),
    ("--resume", false),
    ("--json", false),
    ("--quiet", false),
    ("-q", false),
    ("-qv", false),
    ("-vq", false),
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    format: u32,
    program: String,
    pub version: String,
    #[serde(default = "first_revision")]
    pub engine_revision: u32,
    /// Empty in a file that names none.
    #[serde(default)]
    pub build: String,
    pub seed: u64,
    /// Those that decide the findings.
    pub arguments: Vec<String>,
    /// The text of each of the user's own files, by path.
    pub inputs: BTreeMap<String, String>,
}

/// The revision of a file that names none.
fn first_revision() -> u32 {
    1
}

/// A command that was read from a file.
pub struct Recalled {
    pub arguments: Vec<String>,
    /// Its games, if they have been played.
    pub shards: Option<Shards>,
}

impl Invocation {
    /// Ask once the experiment has been checked, when all its files have been read.
    pub fn new(host: &Host, seed: u64, recalled: Option<&Recalled>) -> Self {
        let arguments = recalled.map_or_else(|| deciding_arguments(host), |recalled| recalled.arguments.clone());
        let (program, version) = (PROGRAM.to_owned(), VERSION.to_owned());
        let shards = recalled.and_then(|recalled| recalled.shards.as_ref());
        let own = (host.app.engine_revision, host.build.to_owned());
        let (engine_revision, build) = shards.map_or(own, |shards| (shards.engine_revision, shards.build.clone()));
        Self { format: FORMAT, program, version, engine_revision, build, seed, arguments, inputs: host.library.files() }
    }

    pub fn command_line(&self) -> String {
        command_line(self.arguments.iter().cloned())
    }

    /// How this asks for other games than `other`, in words that follow "it was".
    pub fn difference_from(&self, other: &Self) -> Option<String> {
        let meaning = |invocation: &Self| crate::commands::meaning(&invocation.arguments);
        if self.seed != other.seed || self.arguments != other.arguments && meaning(self) != meaning(other) {
            return Some(format!("played by `{}`, not `{}`", self.command_line(), other.command_line()));
        }
        let mut paths = self.inputs.keys().chain(other.inputs.keys());
        let changed = paths.find(|&path| self.inputs.get(path) != other.inputs.get(path))?;
        Some(format!("played with a different `{changed}`"))
    }

    /// What tells the program that stored this from one of another revision or build: "revision 1", "revision 2".
    pub fn engine_beside(&self, revision: u32, build: &str) -> Option<[String; 2]> {
        if self.engine_revision != revision {
            return Some([format!("engine revision {}", self.engine_revision), format!("revision {revision}")]);
        }
        let name =
            |build: &str| if build.is_empty() { "an unnamed build".to_owned() } else { format!("build {build}") };
        (self.build != build).then(|| [name(&self.build), name(build)])
    }

    /// A warning, if another revision or build stored `what`.
    pub fn engine_warning(&self, host: &Host, what: &str, consequence: &str) -> Option<String> {
        let [stored, own] = self.engine_beside(host.app.engine_revision, host.build)?;
        Some(format!("{WARNING} {what} came from {stored}, and this is {own}. {consequence}"))
    }
}

fn deciding_arguments(host: &Host) -> Vec<String> {
    let mut words = host.arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match INCIDENTAL.iter().find(|(flag, _)| word.split('=').next() == Some(flag)) {
            Some((_, true)) if !word.contains('=') => drop(words.next()),
            Some(_) => {}
            None => kept.push(word),
        }
    }
    kept
}

/// Reads a file that holds an invocation among other things. `kind` names it in faults, and `remedy` is for a damaged
/// one.
pub fn read_stored<T: DeserializeOwned>(path: &Path, kind: &str, remedy: &str) -> Result<(Invocation, T), Fault> {
    #[derive(Deserialize)]
    struct Heading {
        format: u32,
        version: String,
    }
    let most_bytes: u64 = if kind == "manifest" { 32 << 20 } else { 4096 << 20 };
    let fault = |cause: String, remedy: &str| crate::failure::file_fault(path, cause, remedy);
    if path.metadata().is_ok_and(|file| !file.is_file() || file.len() > most_bytes) {
        return Err(fault(format!("a {kind} is a plain file of at most {} MB", most_bytes >> 20), remedy));
    }
    let bytes = std::fs::read(path).map_err(|cause| fault(format!("cannot read the {kind}: {cause}"), remedy))?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let damaged = |cause| fault(format!("this is not a whole {kind} of watchsim's: {cause}"), remedy);
    let Heading { format, version } = serde_json::from_slice(bytes).map_err(damaged)?;
    if format > FORMAT {
        let cause = format!("this {kind} has format {format}, and watchsim {VERSION} reads up to {FORMAT}");
        return Err(fault(cause, &format!("use watchsim {version} or later")));
    }
    Ok((serde_json::from_slice(bytes).map_err(damaged)?, serde_json::from_slice(bytes).map_err(damaged)?))
}

/// An invocation and more, as one object.
#[derive(Serialize)]
pub struct Stored<'a, T> {
    #[serde(flatten)]
    pub invocation: &'a Invocation,
    #[serde(flatten)]
    pub rest: T,
}

/// The program's name and these arguments, as they would be typed.
pub fn command_line(arguments: impl IntoIterator<Item = String>) -> String {
    arguments.into_iter().fold("watchsim".to_owned(), |line, word| format!("{line} {}", quoted(&word)))
}

/// A word as a POSIX shell must be given it.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=.,/:+%@".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
