//! The course that every playing command takes: check, claim a folder, play, write the reports, print.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use watchsim_app::{Prepared, Request};
use watchsim_lab::{Budget, Datum, Error, Experiment, Findings, Journal, Lab, RowSink, Shard, WARNING, counted};

use crate::checkpoint::{Checkpoint, Start};
use crate::failure::Failure;
use crate::folder::Folder;
use crate::host::Host;
use crate::invocation::Invocation;
use crate::meter::ProgressDisplay;
use crate::options::Play;
use crate::rows::{PER_GAME, Rows};
use crate::shard::{self, Shards};

const LONGEST_FOLDER_NAME: usize = 80;
/// The file that marks a folder of partial reports.
const PARTIAL: &str = "PARTIAL.txt";

pub struct Study<'a> {
    pub host: &'a Host,
    /// The command's name.
    pub command: &'static str,
    pub play: &'a Play,
    pub prepared: &'a Prepared,
    pub shard: Option<Shard>,
    /// Whether to write `games.csv`.
    pub per_game: bool,
}

/// Answers a request, for a command that writes no `games.csv`.
pub fn answer(
    host: &Host,
    command: &'static str,
    play: &Play,
    shard: Option<Shard>,
    request: Request,
) -> Result<(), Failure> {
    Study { host, command, play, prepared: &host.app.prepare(request)?, shard, per_game: false }.conduct()
}

/// How play ended, and all that is needed to write it down.
struct Played {
    outcome: Result<Findings, Error>,
    folder: Folder,
    invocation: Invocation,
    journal: Journal,
    /// With those of any earlier part.
    seconds: f64,
    threads: usize,
}

impl Study<'_> {
    pub fn conduct(&self) -> Result<(), Failure> {
        let is_fixed = matches!(self.play.budget(), Budget::Games(_));
        if self.shard.is_some() && !is_fixed {
            let cause = "--games auto, --margin and --precision look at all games so far, and a shard has only its own";
            return Err(Failure::of_flag("--shard", cause, "give --games a number, or play the run whole"));
        }
        let (threads, per_game) = (self.play.threads.pool()?, self.per_game);
        let could_stop_early = is_fixed
            && self.shard.is_none()
            && self.shards().is_none()
            && !["explain", "tune", "solve"].contains(&self.command);
        let meter = ProgressDisplay::new(self.host, self.play.quiet, could_stop_early);
        let checkpoint = Checkpoint::new(self.host, self.play, self.shard);
        let played = threads.install(|| {
            let (lab, started) = (Lab::new(self.play.seed, &meter), Instant::now());
            let experiment = self.prepared.experiment(&lab)?;
            let invocation = Invocation::new(self.host, self.play.seed, self.play.recalled.as_ref());
            self.host.interrupt.catch();
            let mut folder = self.claim(&*experiment, &invocation)?;
            self.tell_notes(&self.prepared.loaded.notes);
            let (lab, earlier_seconds, outcome) = match self.shards() {
                Some(shards) => {
                    let lab = match shards.warning {
                        Some(_) => lab.reporting_on(shards.journal.clone()),
                        None => lab.resuming(shards.journal.clone(), &(), None),
                    };
                    // With every game in the journal, the sink is handed only the header.
                    let file = per_game.then(|| folder.create(PER_GAME)).transpose()?;
                    let mut sink = file.map(|mut file| move |header: &[Datum]| shards.join_rows(header, &mut file));
                    let mut outcome = experiment.run_into(&lab, sink.as_mut().map(|sink| sink as &mut RowSink));
                    outcome.iter_mut().for_each(|findings| findings.notes.extend(shards.warning.clone()));
                    (lab, shards.seconds, outcome)
                }
                None => {
                    let Start { journal, seconds } = checkpoint.open(&mut folder, &invocation, per_game)?;
                    let (lab, rows) = (lab.resuming(journal, &checkpoint, self.shard), checkpoint.rows());
                    let mut sink = rows.map(|rows| move |row: &[Datum]| rows.add(row));
                    let outcome = experiment.run_into(&lab, sink.as_mut().map(|sink| sink as &mut RowSink));
                    let flushed = rows.map_or(Ok(()), Rows::flush).map_err(|cause| Error::Output(cause.into()));
                    (lab, seconds, flushed.and(outcome))
                }
            };
            let (journal, seconds) = (std::mem::take(&mut *lab.journal()), started.elapsed().as_secs_f64());
            let threads = rayon::current_num_threads();
            Ok::<_, Failure>(Played {
                outcome,
                folder,
                invocation,
                journal,
                seconds: earlier_seconds + seconds,
                threads,
            })
        });
        meter.clear();
        let ended = self.end(played?, &checkpoint);
        if matches!(ended, Err(Failure::Interrupted | Failure::System { .. })) && checkpoint.exists() {
            self.host.tell("To go on from the last checkpoint, run the same command with --resume.");
        }
        ended
    }

    fn claim(&self, experiment: &dyn Experiment, invocation: &Invocation) -> Result<Folder, Failure> {
        let mut files = match self.shard {
            Some(_) => vec![shard::TALLIES.to_owned()],
            None => [experiment.files(), [PARTIAL, watchsim_report::REPORT].map(str::to_owned).into()].concat(),
        };
        files.extend(self.per_game.then(|| PER_GAME.to_owned()));
        Folder::claim(&self.play.out.clone().unwrap_or_else(|| self.default_folder(invocation)), &files)
    }

    /// The shards that are being merged, if that is the command.
    fn shards(&self) -> Option<&Shards> {
        self.play.recalled.as_ref()?.shards.as_ref()
    }

    fn end(&self, played: Played, checkpoint: &Checkpoint) -> Result<(), Failure> {
        let Played { outcome, folder, invocation, journal, seconds, threads } = played;
        let (path, games) = (folder.path().to_owned(), counted(journal.games() as usize, "game"));
        let is_partial = outcome.as_ref().map_or_else(|error| matches!(error, Error::Interrupted), |it| it.partial);
        // Before the reports, as it matters more if there is room for only one.
        let saved = if is_partial { checkpoint.save(&journal) } else { Ok(()) };
        let (written, printed, what) = match (outcome, self.shard) {
            (Ok(mut findings), _) => {
                findings.performance.seconds = seconds;
                let (written, printed) = self.publish(findings, folder, &invocation);
                (written, printed, if is_partial { "partial reports are" } else { "reports are" })
            }
            (Err(Error::ShardPlayed), Some(shard)) => {
                let written = shard::store(folder, &invocation, shard, &journal, seconds, threads);
                let told = json!({ "shard": shard, "games": journal.games(), "folder": path.display().to_string() });
                let printed =
                    if self.play.json && written.is_ok() { self.host.print(&format!("{told}\n")) } else { Ok(()) };
                (written, printed, "shard is")
            }
            (Err(Error::Interrupted), _) => {
                self.host.tell(&format!("Interrupted after {games}, with nothing to report yet."));
                return saved.and(Err(Failure::Interrupted));
            }
            (Err(error), _) => return Err(error.into()),
        };
        written?;
        let summary = format!("{games} in {seconds:.1} s. The {what} in {}", path.display());
        if is_partial {
            self.host.tell(&format!("Interrupted after {summary}"));
            return saved.and(Err(Failure::Interrupted));
        }
        checkpoint.clear();
        if !self.play.quiet {
            self.host.tell(&format!("Played {summary}"));
        }
        printed
    }

    /// The files are written first, so that a closed pipe loses nothing; the result is printed even if they fail.
    /// Returns how each went.
    fn publish(
        &self,
        findings: Findings,
        mut folder: Folder,
        invocation: &Invocation,
    ) -> (Result<(), Failure>, Result<(), Failure>) {
        let converter = self.play.units.converter(&self.prepared.loaded.scenarios);
        let mut findings = self.prepared.complete(findings, invocation.engine_revision);
        converter.findings(&mut findings);
        // Those from loading come first, and were told before play.
        let late_notes = findings.notes[self.prepared.loaded.notes.len()..].to_vec();
        findings.command = invocation.command_line();
        if findings.partial {
            let note = format!(
                "These reports are partial: the run was interrupted, and they cover only the games finished. \
                 To finish it, run `{}` again with --resume.",
                findings.command
            );
            findings.attachments.push((PARTIAL, format!("{note}\n")));
            findings.notes.insert(0, note);
        }
        let mut manifest = watchsim_report::manifest(&findings);
        manifest.insert("build".to_owned(), json!(invocation.build));
        manifest.insert("arguments".to_owned(), json!(invocation.arguments));
        manifest.insert("inputs".to_owned(), json!(self.host.library.files()));
        let report = folder.path().join(watchsim_report::REPORT);
        let written = watchsim_report::files(&findings)
            .iter()
            .try_for_each(|(name, bytes)| folder.write(name, bytes))
            .and_then(|()| folder.commit(manifest));
        self.tell_notes(&late_notes);
        let text = || watchsim_report::terminal(&findings, self.play.verbose);
        let printed = self.host.print(&match self.play.json {
            true => format!("{}\n", watchsim_report::json(&findings)),
            false if written.is_ok() && findings.find("summary").is_some() => {
                format!("{}Charts, maps and games to watch: {}\n", text(), report.display())
            }
            false => text(),
        });
        (written, printed)
    }

    fn tell_notes(&self, notes: &[String]) {
        for note in notes.iter().filter(|note| !self.play.quiet || note.contains(WARNING)) {
            self.host.tell(&format!("note: {note}"));
        }
    }

    /// The command and the scenarios, with a checksum of any other arguments and of the user's own files.
    fn default_folder(&self, invocation: &Invocation) -> PathBuf {
        let scenarios = self.prepared.loaded.scenarios.iter().map(|scenario| scenario.settings.name());
        let name = [self.command].into_iter().chain(scenarios).collect::<Vec<_>>().join("-");
        let mut name: String = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let (arguments, texts) = (invocation.arguments.clone(), self.host.library.texts());
        if arguments.iter().any(|word| word.starts_with('-')) || !texts.is_empty() || name.len() > LONGEST_FOLDER_NAME {
            name.truncate(LONGEST_FOLDER_NAME);
            name += &format!("-{:08x}", crc32fast::hash([arguments, texts].concat().join("\0").as_bytes()));
        }
        name.extend(self.shard.map(|Shard { index, count }| format!("-shard-{index}-of-{count}")));
        self.host.reports.join(name)
    }
}
