//! `watchsim check`

mod scenario;
mod tactics;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use watchsim_app::Setup;
use watchsim_lab::{Scenario, Side};
use watchsim_report::{aligned, paragraph};
use watchsim_settings::{Library, Source, Table};
use watchsim_warriors::{Stat, Warband, Warrior, load_warband};

use super::new;
use crate::failure::Failure;
use crate::host::Host;
use crate::options::Rules;
use crate::options::{Threads, UnitsOption, game_count};

/// Is this file sound, and what is in it?
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim check my-scenario.toml\n  watchsim check my-warband.toml\n  \
                        watchsim check skaven --json\n  \
                        watchsim check my-plan.toml --scenario river-watch --side defender")]
pub struct Check {
    /// A scenario, a warband or tactics: a file or a bundled name
    file: String,
    /// The scenario to try tactics in [default: for a written plan, the one that its description names, or skirmish]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// The side that plays them there [default: the one that their description names, or the attacker]
    #[arg(long, value_enum, ignore_case = true)]
    side: Option<Seat>,
    /// Games to play of a scenario [default: 200]
    #[arg(long, value_name = "N", value_parser = game_count)]
    games: Option<u64>,
    /// The same seed gives the same games [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Where to draw a scenario's table, with any written plans [default: reports/NAME.svg]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    units: UnitsOption,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Show no warnings
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Seat {
    Attacker,
    Defender,
}

/// What was found in a file of any kind that can be played.
pub(super) struct Verdict {
    /// An object.
    pub facts: Value,
    pub text: String,
    pub warnings: Vec<String>,
}

fn is_warband(file: &Table) -> bool {
    file.entries.iter().any(|node| ["warrior", "list", "unit"].contains(&&*node.key.to_lowercase()))
}

impl Check {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let Verdict { facts, text, warnings } = if let Some(verdict) = self.tactics(host)? {
            verdict
        } else if scenario::is_scenario(host, &self.file) {
            self.refuse_tactics_flags("a scenario")?;
            self.trial(host, &self.file, &self.rules.setup(), self.svg.as_deref())?
        } else {
            self.warband(host, &host.library.open("warbands", &self.file, None)?)?
        };
        if !self.quiet {
            warnings.iter().for_each(|warning| host.tell(&format!("warning: {warning}")));
        }
        if !self.json {
            return host.print(&text);
        }
        let mut result = serde_json::Map::from_iter([("format".to_owned(), watchsim_report::FORMAT.into())]);
        result.extend(facts.as_object().cloned().unwrap_or_default());
        result.insert("warnings".to_owned(), warnings.into());
        host.print(&format!("{}\n", Value::Object(result)))
    }

    fn trial(&self, host: &Host, scenario: &str, setup: &Setup, svg: Option<&Path>) -> Result<Verdict, Failure> {
        let (games, seed) = (self.games.unwrap_or(scenario::GAMES), self.seed.unwrap_or(1));
        self.threads.pool()?.install(|| scenario::check(host, scenario, setup, games, seed, svg, self.units))
    }

    fn refuse_tactics_flags(&self, what: &str) -> Result<(), Failure> {
        let given = [("--scenario", self.scenario.is_some()), ("--side", self.side.is_some())];
        given.into_iter().find(|&(_, is_given)| is_given).map_or(Ok(()), |(flag, _)| {
            Err(Failure::of_flag(flag, format!("`{}` is {what}, not tactics", self.file), "leave it out"))
        })
    }

    fn refuse_scenario_flags(&self, what: &str) -> Result<(), Failure> {
        let given = [("--games", self.games.is_some()), ("--seed", self.seed.is_some()), ("--svg", self.svg.is_some())];
        given.into_iter().find(|&(_, is_given)| is_given).map_or(Ok(()), |(flag, _)| {
            Err(Failure::of_flag(flag, format!("`{}` is {what}, not a scenario", self.file), "leave it out"))
        })
    }

    /// `None` unless it is bundled tactics, or a file that sets one of their knobs or nothing at all.
    fn tactics(&self, host: &Host) -> Result<Option<Verdict>, Failure> {
        let Ok(source) = host.library.open("tactics", &self.file, None) else { return Ok(None) };
        let Ok(file) = Table::parse(&source) else { return Ok(None) };
        let Ok(Scenario { game, settings, .. }) = new::scenario(host, new::PLAIN_SCENARIO) else { return Ok(None) };
        let table = game.tactics_table(Side::Attacker);
        let keys = || file.entries.iter().map(|node| node.key.as_str());
        let is_bare = keys().all(|key| watchsim_settings::COMMON_KEYS.contains(&key));
        if is_warband(&file) || !is_bare && !keys().any(|key| settings.find(&format!("{table}.{key}")).is_ok()) {
            return Ok(None);
        }
        if tactics::is_written(&file) || self.scenario.is_some() || self.side.is_some() {
            return self.tactics_in_play(host, &file).map(Some);
        }
        self.refuse_scenario_flags("tactics")?;
        settings.with_pairs("check", &[(&table, &self.file)])?;
        let text = format!("These tactics are sound. Play them with --set {table}={}\n", self.file);
        let warnings = Vec::from_iter((is_bare && !source.bundled).then(|| "the file sets no knob".to_owned()));
        Ok(Some(Verdict { facts: json!({ "tactics": self.file }), text, warnings }))
    }

    fn tactics_in_play(&self, host: &Host, file: &Table) -> Result<Verdict, Failure> {
        let side = self.side.map_or_else(|| tactics::side(file), |seat| Side::BOTH[seat as usize]);
        let setup = tactics::played_by(side, &self.file, &self.rules.setup());
        let scenario = self.scenario.clone().unwrap_or_else(|| tactics::scenario(host, file, &setup));
        let name = Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy();
        let svg = self.svg.clone().unwrap_or_else(|| host.reports.join(format!("{name}.svg")));
        let assumed = self.scenario.is_none() || self.side.is_none();
        let seat = format!(
            "for the {side} of {scenario}{}",
            if assumed { " (--scenario and --side choose others)" } else { "" }
        );
        let verdict = self.trial(host, &scenario, &setup, Some(&svg));
        let Verdict { mut facts, text, warnings } =
            verdict.inspect_err(|_| host.tell(&format!("note: checked {seat}")))?;
        (facts["tactics"], facts["side"]) = (json!(self.file), json!(side));
        let text =
            format!("These tactics are sound {seat}.\nPlay them with --set {side}.tactics={}\n\n{text}", self.file);
        Ok(Verdict { facts, text, warnings })
    }

    fn warband(&self, host: &Host, source: &Source) -> Result<Verdict, Failure> {
        let warband = load_warband(&self.rules.setup().without_scenario(&host.app)?, source)?;
        self.refuse_scenario_flags("a warband")?;
        self.refuse_tactics_flags("a warband")?;
        let warnings = warband.warnings.iter().map(ToString::to_string).collect();
        Ok(Verdict { facts: warband.to_json(), text: roster(&warband), warnings })
    }
}

fn roster(warband: &Warband) -> String {
    let cells = |name: &str, stats: [String; 9], cost: String, kit: String| {
        [vec![name.to_owned()], stats.into(), vec![cost, kit]].concat()
    };
    let heading =
        cells("", Stat::ALL.map(|stat| stat.heading().to_owned()), "Cost".to_owned(), "Gear and rules".to_owned());
    let row = |warrior: &Warrior| {
        let kit = [&warrior.labels.gear[..], &warrior.labels.abilities].concat().join(", ");
        cells(warrior.name(), Stat::ALL.map(|stat| warrior.profile[stat].to_string()), warrior.cost.to_string(), kit)
    };
    let table = aligned([heading].into_iter().chain(warband.warriors.iter().map(row)), &[]);
    let (models, heroes, rating) = (warband.warriors.len(), warband.heroes(), warband.rating());
    let totals = format!("Models: {models}. Heroes: {heroes}. Cost: {} gold crowns. Rating: {rating}.", warband.cost);
    let mut left_out = Vec::new();
    if !warband.not_simulated.is_empty() {
        left_out.push(format!("Not simulated: {}.", warband.not_simulated.join(", ")));
    }
    let mut unread = warband.unread.clone();
    unread.dedup();
    if !unread.is_empty() {
        left_out.push(format!("Not read, in whole or in part: {}.", unread.join(", ")));
    }
    let left_out =
        if left_out.is_empty() { "Everything on this roster is simulated.".to_owned() } else { left_out.join(" ") };
    format!("{} ({})\n\n{table}\n{totals}\n{}", warband.title, warband.list, paragraph(&left_out, 0, 2))
}
