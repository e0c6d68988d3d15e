//! `watchsim duel`

use std::sync::Arc;

use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use watchsim_lab::{BySide, Side, percent, thousands, wilson};
use watchsim_settings::{Fault, Faults, Library, Place, Schema, Settings};
use watchsim_warriors::{DuelTally, Outfitter, Warrior, load_warband};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::game_count;

/// Who wins this one fight? A has charged B, and they fight to the finish.
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim duel reikland/captain undead/vampire\n  \
    watchsim duel \"WS4 I4: sword, buckler\" \"T4: mace, mace, light armour\"")]
pub struct Duel {
    /// The charger: WARBAND/NAME, or characteristics and gear, as in "WS4 I4: sword, buckler"
    a: String,
    /// The warrior who is charged, given in the same way
    b: String,
    /// Duels to fight
    #[arg(long, value_name = "N", value_parser = game_count, default_value_t = 10_000)]
    games: u64,
    /// The same seed gives the same duels
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Threads to fight on; they do not change the results [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    rules: Rules,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Show no notes
    #[arg(long, short)]
    quiet: bool,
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
    pub fn settings(&self, host: &Host) -> Result<Settings, Faults> {
        let mut schema = Schema::new();
        watchsim_warriors::declare_rules(&mut schema);
        let defaults = Settings::defaults(schema, Arc::clone(&host.library))?;
        let overlaid = self.with.iter().try_fold(defaults, |settings, overlay| settings.with_overlay(overlay))?;
        let settings = overlaid.with_sets(&self.set)?;
        settings.idle().or(settings)
    }
}

impl Duel {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let settings = self.rules.settings(host)?;
        let outfitter = Outfitter::read(&settings)?;
        let mut faults = Faults::new();
        let [a, b] = [&self.a, &self.b].map(|text| {
            let placed = |fault: Fault| fault.or_at(&Place::flag(&format!("\"{text}\"")));
            faults
                .keep(warrior(text, &settings, &outfitter).map_err(|it| it.into_iter().map(placed).collect::<Faults>()))
        });
        let (Some(a), Some(b)) = (a, b) else { return Err(faults.into()) };
        let duel = watchsim_warriors::Duel::new(&a, &b, &outfitter.rules);
        let tally = self.fight(&duel)?;

        let warriors = BySide([&a, &b]);
        let grip = |side| warriors[side].grip_name(duel.grips[side]);
        let mut not_simulated = [a.not_simulated(), b.not_simulated()].concat();
        not_simulated.extend(warriors.0.iter().any(|it| it.magic.is_some()).then(|| "spells and prayers".to_owned()));
        let [wins, losses] = tally.wins.0.map(|wins| wilson(wins, tally.fights).expect("at least one duel is fought"));
        let draws = tally.fights - tally.wins[Side::Attacker] - tally.wins[Side::Defender];
        let mean_rounds = tally.rounds as f64 / tally.fights as f64;
        if self.json {
            let [a, b] = Side::BOTH.map(|side| {
                let mut described = warriors[side].to_json();
                described["fights_with"] = grip(side).into();
                described
            });
            let result = json!({
                "format": watchsim_report::FORMAT, "seed": self.seed, "games": tally.fights,
                "a_wins": tally.wins[Side::Attacker], "b_wins": tally.wins[Side::Defender], "draws": draws,
                "a_win_rate": wins.value, "ci_low": wins.low, "ci_high": wins.high, "b_win_rate": losses.value,
                "mean_rounds": mean_rounds, "not_simulated": not_simulated, "a": a, "b": b,
            });
            return host.print(&format!("{result}\n"));
        }
        if !self.quiet && !not_simulated.is_empty() {
            host.tell(&format!("note: not simulated in a duel: {}", not_simulated.join(", ")));
        }
        let mut text = String::new();
        for (side, role, rate) in [(Side::Attacker, "A, charging", wins), (Side::Defender, "B, charged", losses)] {
            let [rate, low, high] = [rate.value, rate.low, rate.high].map(percent);
            text += &format!("{role}: {}\n", warriors[side].name().replace(char::is_control, " "));
            text += &format!("  {}, fighting with {}\n", warriors[side].profile, grip(side));
            text += &format!("  wins {rate} (95% interval {low} to {high})\n");
        }
        let [fights, draws] = [tally.fights, draws].map(thousands);
        host.print(&format!("{text}{fights} duels of {mean_rounds:.2} rounds on average; {draws} drawn\n"))
    }

    fn fight(&self, duel: &watchsim_warriors::Duel) -> Result<DuelTally, Failure> {
        const CHUNK: u64 = 1 << 18;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool =
            pool.map_err(|cause| Failure::System { action: "start threads".to_owned(), cause: cause.to_string() })?;
        let chunk = |at: u64| duel.fight(self.seed, at * CHUNK..self.games.min((at + 1) * CHUNK));
        let chunks = (0..self.games.div_ceil(CHUNK)).into_par_iter();
        Ok(pool.install(|| chunks.map(chunk).reduce(DuelTally::default, DuelTally::plus)))
    }
}

/// Gear such as `club/mace/hammer` has slashes too, so what can be read as typed out is.
fn warrior(text: &str, settings: &Settings, outfitter: &Outfitter) -> Result<Warrior, Faults> {
    outfitter.warrior(text).or_else(|faults| match text.rsplit_once('/') {
        Some((warband, name)) if !warband.contains(": ") && !warband.contains(", ") => {
            let source = settings.library().open("warbands", warband.trim(), None)?;
            Ok(load_warband(settings, &source)?.warrior(name)?.clone())
        }
        _ => Err(faults),
    })
}
