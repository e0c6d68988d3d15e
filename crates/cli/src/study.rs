//! The course that every playing command takes: check, claim a folder, play, write the reports, print.

use std::path::PathBuf;

use watchsim_lab::{Experiment, Findings, Lab};

use crate::failure::Failure;
use crate::folder::Folder;
use crate::host::Host;
use crate::meter::Meter;
use crate::options::Play;
use crate::setup::Loaded;

/// Options that change nothing in the findings, and whether each takes a value.
const INCIDENTAL: [(&str, bool); 5] =
    [("--out", true), ("--threads", true), ("--json", false), ("--quiet", false), ("-q", false)];
const LONGEST_FOLDER_NAME: usize = 80;

pub struct Study<'a> {
    pub host: &'a Host,
    /// The command's name.
    pub command: &'static str,
    pub play: &'a Play,
    pub loaded: &'a Loaded,
}

impl Study<'_> {
    /// Runs the experiment that `check` makes.
    pub fn conduct<E: Experiment>(
        &self,
        check: impl FnOnce(&Lab) -> Result<E, watchsim_lab::Error> + Send,
    ) -> Result<(), Failure> {
        self.conduct_with(&[], check, |experiment, lab, _| Ok(experiment.run(lab)?))
    }

    /// As [`Self::conduct`], for a command that writes the files `streamed` while it plays.
    pub fn conduct_with<E: Experiment>(
        &self,
        streamed: &[&str],
        check: impl FnOnce(&Lab) -> Result<E, watchsim_lab::Error> + Send,
        run: impl FnOnce(&E, &Lab, &mut Folder) -> Result<Findings, Failure> + Send,
    ) -> Result<(), Failure> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.play.threads.map_or(0, usize::from)).build();
        let threads = threads
            .map_err(|cause| Failure::System { action: "start threads".to_owned(), cause: cause.to_string() })?;
        let meter = Meter::new(self.host, self.play.quiet);
        let played = threads.install(|| {
            let lab = Lab::new(self.play.seed, &meter);
            let experiment = check(&lab)?;
            let mut files = experiment.files();
            files.extend(streamed.iter().chain([&watchsim_report::REPORT]).map(|&name| name.to_owned()));
            let mut folder = Folder::claim(&self.play.out.clone().unwrap_or_else(|| self.default_folder()), &files)?;
            self.loaded.notes.iter().for_each(|note| self.tell(&format!("note: {note}")));
            Ok::<_, Failure>((run(&experiment, &lab, &mut folder)?, folder))
        });
        meter.clear();
        let (findings, folder) = played?;
        self.publish(findings, folder)
    }

    /// The files are written first, so that a closed pipe loses nothing; the result is printed even if they fail.
    fn publish(&self, mut findings: Findings, mut folder: Folder) -> Result<(), Failure> {
        let late_notes = findings.notes.clone();
        findings.notes.splice(0..0, self.loaded.notes.iter().cloned());
        findings.command = self.command_line();
        let path = folder.path().to_owned();
        let written = watchsim_report::files(&findings)
            .iter()
            .try_for_each(|(name, bytes)| folder.write(name, bytes))
            .and_then(|()| folder.commit(watchsim_report::manifest(&findings)));
        let printed = self.host.print(&match self.play.json {
            true => format!("{}\n", watchsim_report::json(&findings)),
            false => watchsim_report::terminal(&findings),
        });
        for note in late_notes.iter().filter(|note| !self.play.quiet || note.contains(watchsim_lab::WARNING)) {
            self.host.tell(&format!("note: {note}"));
        }
        written?;
        let games = watchsim_lab::thousands(findings.performance.games);
        let seconds = findings.performance.seconds;
        self.tell(&format!("Played {games} games in {seconds:.1} s. The reports are in {}", path.display()));
        printed
    }

    fn tell(&self, line: &str) {
        if !self.play.quiet {
            self.host.tell(line);
        }
    }

    /// The arguments that decide the findings.
    fn deciding_arguments(&self) -> Vec<String> {
        let mut words = self.host.arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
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

    fn command_line(&self) -> String {
        command_line(self.deciding_arguments())
    }

    /// The command and the scenarios, with a checksum of any other arguments and of the user's own files.
    fn default_folder(&self) -> PathBuf {
        let scenarios = self.loaded.scenarios.iter().map(|scenario| scenario.settings.name());
        let name = [self.command].into_iter().chain(scenarios).collect::<Vec<_>>().join("-");
        let mut name: String = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let (arguments, texts) = (self.deciding_arguments(), self.host.library.texts());
        if arguments.iter().any(|word| word.starts_with('-')) || !texts.is_empty() || name.len() > LONGEST_FOLDER_NAME {
            name.truncate(LONGEST_FOLDER_NAME);
            name += &format!("-{:08x}", crc32fast::hash([arguments, texts].concat().join("\0").as_bytes()));
        }
        self.host.reports.join(name)
    }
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
