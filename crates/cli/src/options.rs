//! The options that mean the same wherever they apply.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rayon::{ThreadPool, ThreadPoolBuilder};
use watchsim_app::{Question, Request, Setup};
use watchsim_lab::{Budget, Converter, Scenario, Units};
use watchsim_settings::same_name;

use crate::failure::Failure;
use crate::invocation::Recalled;

const DEFAULT_GAMES: u64 = 10_000;
/// Sums of games over all of an experiment's cells must not overflow.
const MOST_GAMES: u64 = 1_000_000_000_000;

/// What is played.
#[derive(Args)]
#[command(next_help_heading = "What is played")]
pub struct SetupOptions {
    /// The attacking warband or army: a bundled name or a file
    #[arg(long, value_name = "W")]
    pub attacker: Option<String>,
    /// The defending warband or army: a bundled name or a file
    #[arg(long, value_name = "W")]
    pub defender: Option<String>,
    /// Two warbands, whose roles the scenario's own rule assigns game by game
    #[arg(long, value_name = "A,B", conflicts_with_all = ["attacker", "defender"])]
    pub warbands: Option<String>,
    /// Apply a file of settings, or bundled house rules (repeats)
    #[arg(long, value_name = "OVERLAY")]
    pub with: Vec<String>,
    /// Change one knob, after any overlays (repeats); `list knobs SCENARIO` shows them
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl SetupOptions {
    pub fn setup(&self) -> Setup {
        Setup {
            attacker: self.attacker.clone(),
            defender: self.defender.clone(),
            warbands: self.warbands.clone(),
            with: self.with.clone(),
            set: self.set.clone(),
        }
    }
}

/// How much is played, and where the results go.
#[derive(Args)]
#[command(next_help_heading = "How it is played and reported")]
pub struct Play {
    /// Games to play of each scenario, variant or cell, or `auto` to stop each once its answer is clear [default:
    /// 10000]
    #[arg(long, value_name = "N", value_parser = games)]
    pub games: Option<Budget>,
    /// Instead of --games, play until each estimate is this close either way: 0.01 or 1%
    #[arg(long, value_name = "W", value_parser = half_width, conflicts_with_all = ["games", "precision"])]
    pub margin: Option<f64>,
    /// As --margin, for the intervals of the raw counts, which need more games
    #[arg(long, value_name = "HALF_WIDTH", value_parser = half_width, conflicts_with = "games")]
    pub precision: Option<f64>,
    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
    /// The folder for the reports [default: one under reports/, named for what was run]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print all of a run's tables and the readings that it rests on
    #[arg(long, short)]
    pub verbose: bool,
    #[command(flatten)]
    pub units: UnitsOption,
    /// Show no progress or notes
    #[arg(long, short)]
    pub quiet: bool,
    /// Go on from the checkpoint that the same command left in the folder, if there is one
    #[arg(long)]
    pub resume: bool,
    /// The time between checkpoints [default: a second, or longer if they are slow to write]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub checkpoint_every: Option<Duration>,
    /// Set when the command was not typed, but read from a manifest or from shards.
    #[arg(skip)]
    pub recalled: Option<Recalled>,
}

impl Play {
    pub fn request(&self, scenarios: &[impl ToString], setup: Setup, question: Question) -> Request {
        let scenarios = scenarios.iter().map(ToString::to_string).collect();
        Request { scenarios, setup, question, budget: self.budget(), seed: self.seed }
    }

    pub fn budget(&self) -> Budget {
        self.budget_or(Budget::Games(DEFAULT_GAMES))
    }

    pub fn budget_or(&self, default: Budget) -> Budget {
        let width = self.margin.map(Budget::Margin).or(self.precision.map(Budget::Precision));
        width.or(self.games).unwrap_or(default)
    }
}

#[derive(Args, Clone, Copy)]
pub struct UnitsOption {
    /// Give distances in `in` or `cm`
    #[arg(long, value_name = "U", default_value = "in", value_parser = units)]
    pub units: Units,
}

impl UnitsOption {
    pub fn converter(self, scenarios: &[Scenario]) -> Converter {
        Converter::new(self.units, scenarios.iter().map(|scenario| &scenario.settings))
    }
}

fn units(text: &str) -> Result<Units, String> {
    match &*text.trim().to_lowercase() {
        "in" | "inch" | "inches" => Ok(Units::Inches),
        "cm" | "centimetres" | "centimeters" => Ok(Units::Centimetres),
        _ => Err("give `in` or `cm`".to_owned()),
    }
}

#[derive(Args)]
pub struct Threads {
    /// Threads to play on; they do not change the results [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn pool(&self) -> Result<ThreadPool, Failure> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        pool.map_err(|cause| Failure::System { action: "start threads".to_owned(), cause: cause.to_string() })
    }
}

pub fn game_count(text: &str) -> Result<u64, String> {
    let count = text.trim().replace('_', "").parse().ok().filter(|count| (1..=MOST_GAMES).contains(count));
    count.ok_or_else(|| format!("give a whole number from 1 to {MOST_GAMES}"))
}

fn games(text: &str) -> Result<Budget, String> {
    match same_name(text.trim(), "auto") {
        true => Ok(Budget::Auto),
        false => game_count(text).map(Budget::Games).map_err(|remedy| remedy + ", or `auto`"),
    }
}

/// `0.5` or `50%`, strictly between none and all.
pub fn share(text: &str) -> Result<f64, String> {
    let text = text.trim().replace(',', ".");
    let share = watchsim_settings::number_or_percent(&text).filter(|&share| share > 0.0 && share < 1.0);
    share.ok_or_else(|| "give a share between 0 and 1, such as 0.5 or 50%".to_owned())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').replace(',', ".").parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "give a number of seconds, such as 30 or 0.5".to_owned())
}

fn half_width(text: &str) -> Result<f64, String> {
    let half_width = share(text).ok().filter(|half_width| (0.0001..=0.25).contains(half_width));
    half_width.ok_or_else(|| "give a share from 0.0001 to 0.25; half a point is 0.005 or 0.5%".to_owned())
}

/// The options that change gear and house rules where there is no scenario.
#[derive(Args)]
pub struct Rules {
    /// Apply a file of settings, or bundled house rules (repeats)
    #[arg(long, value_name = "OVERLAY")]
    pub with: Vec<String>,
    /// Change one knob, after any overlays (repeats). With no scenario, it must be under `rules` or `gear`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Rules {
    pub fn setup(&self) -> Setup {
        Setup { with: self.with.clone(), set: self.set.clone(), ..Setup::default() }
    }
}
