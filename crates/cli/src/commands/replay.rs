//! `watchsim replay`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use watchsim_app::Prepared;
use watchsim_lab::{Contest, Converter, Event, GameTrace, Units};
use watchsim_report::{MOST_REPLAYS, replay_page};

use super::run::Run;
use crate::failure::Failure;
use crate::host::Host;
use crate::invocation::command_line;
use crate::options::{SetupOptions, UnitsOption, game_count};

/// What happened in that game?
///
/// With the same settings and seed, game K is row K of the games.csv that `run --per-game` writes.
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim replay watchtower --game 17\n  \
                  watchsim replay watchtower --game 17 --format html > game.html")]
pub struct Replay {
    /// A bundled name or a file; with --manifest, one of its scenarios if it has several
    #[arg(required_unless_present = "manifest")]
    scenario: Option<String>,
    /// Take the settings, files and seed from the manifest.json of a run
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["seed", "attacker", "defender", "warbands", "with", "set"])]
    manifest: Option<PathBuf>,
    /// A game's number, counted from 1, or a range that includes both ends
    #[arg(long, value_name = "K|A..B", default_value = "1", value_parser = games)]
    game: RangeInclusive<u64>,
    /// How to tell it
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// The seed of the run that the game belongs to
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Show no notes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    units: UnitsOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Sentences
    Text,
    /// One JSON object for each event
    Jsonl,
    /// A page that plays it on the table
    Html,
}

fn games(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = game_count(first)?..=game_count(last)?;
    if range.is_empty() { Err("put the smaller number first".to_owned()) } else { Ok(range) }
}

impl Replay {
    pub fn execute(mut self, host: &Host) -> Result<(), Failure> {
        let mut loaded = match &self.manifest {
            None => self.setup.setup().load(&host.app, self.scenario.as_slice())?,
            Some(path) => {
                let (run, Prepared { mut loaded, .. }, _) = Run::recall(host, path)?;
                self.seed = run.play.seed;
                loaded.keep_one(self.scenario.as_deref())?;
                loaded
            }
        };
        let scenario = &loaded.scenarios[0];
        let contest = scenario.contest()?;
        let unused = |key| Some(format!("`{key}` does nothing here, because {}.", contest.has_no_use_for(key)?));
        loaded.notes.extend(scenario.settings.option_keys().filter_map(unused));
        if self.quiet {
            let warnings = loaded.notes.iter().filter(|note| note.contains(watchsim_lab::WARNING));
            warnings.for_each(|note| host.tell(&format!("note: {note}")));
        }
        if !self.quiet {
            let result_schema = contest.result_schema();
            loaded.notes.iter().chain(&result_schema.notes).for_each(|note| host.tell(&format!("note: {note}")));
            if !result_schema.not_simulated.is_empty() {
                host.tell(&format!("note: not simulated: {}", result_schema.not_simulated.join("; ")));
            }
        }
        let converter = self.units.converter(&loaded.scenarios);
        match self.format {
            Format::Html => return host.print(&self.page(host, &scenario.name, &*contest, &converter)?),
            Format::Jsonl if self.units.units != Units::Inches => {
                return Err(Failure::of_flag("--units", "events are always in inches", "leave it out"));
            }
            _ => {}
        }
        for game in self.game.clone() {
            let mut told = String::new();
            if let Format::Text = self.format {
                let gap = if game == *self.game.start() { "" } else { "\n" };
                told = format!("{gap}Game {game} of {}, seed {}\n", scenario.name, self.seed);
            }
            contest.replay(self.seed, game, &mut |event| told.extend(self.line(game, event)));
            host.print(&converter.text(&told))?;
        }
        Ok(())
    }

    fn page(
        &self,
        host: &Host,
        scenario: &str,
        contest: &dyn Contest,
        converter: &Converter,
    ) -> Result<String, Failure> {
        if self.game.end() - self.game.start() >= MOST_REPLAYS {
            let cause = format!("a page holds at most {MOST_REPLAYS} games");
            return Err(Failure::of_flag("--game", cause, "name a shorter range, or use --format jsonl"));
        }
        let mut traces: Vec<GameTrace> =
            self.game.clone().map(|game| GameTrace::of(contest, self.seed, game)).collect();
        traces.iter_mut().for_each(|trace| converter.trace(trace));
        let command = command_line(host.arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()));
        Ok(replay_page(scenario, contest.result_schema(), &traces, self.seed, &command))
    }

    fn line(&self, game: u64, event: Event) -> Option<String> {
        let line = match self.format {
            Format::Text => event.text?,
            Format::Jsonl | Format::Html => {
                [("game".to_owned(), json!(game))].into_iter().chain(event.fields).collect::<Value>().to_string()
            }
        };
        Some(line + "\n")
    }
}
