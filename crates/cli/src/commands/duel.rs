//! `watchsim duel`

use clap::Args;
use serde_json::{Value, json};
use watchsim_app::{DuelRequest, DuelResult};
use watchsim_lab::{BySide, Side, percent, thousands};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::Rules;
use crate::options::{Threads, game_count};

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
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    rules: Rules,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Show no notes
    #[arg(long, short)]
    quiet: bool,
}

impl Duel {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let warriors = BySide([self.a.clone(), self.b.clone()]);
        let request = DuelRequest { warriors, setup: self.rules.setup(), games: self.games, seed: self.seed };
        let result = self.threads.pool()?.install(|| host.app.duel(&request))?;
        if self.json {
            return host.print(&format!("{}\n", self.json(&result)));
        }
        if !self.quiet && !result.not_simulated.is_empty() {
            host.tell(&format!("note: not simulated in a duel: {}", result.not_simulated.join(", ")));
        }
        host.print(&self.text(&result))
    }

    fn json(&self, result: &DuelResult) -> Value {
        let [a, b] = Side::BOTH.map(|side| {
            let mut described = result.warriors[side].to_json();
            described["fights_with"] = result.weapons[side].clone().into();
            described
        });
        let (BySide([a_wins, b_wins]), BySide([a_rate, b_rate])) = (result.wins, result.win_rates);
        json!({
            "format": watchsim_report::FORMAT, "seed": self.seed, "games": self.games,
            "a_wins": a_wins, "b_wins": b_wins, "draws": result.draws,
            "a_win_rate": a_rate.value, "ci_low": a_rate.low, "ci_high": a_rate.high, "b_win_rate": b_rate.value,
            "mean_rounds": result.mean_rounds, "not_simulated": result.not_simulated, "a": a, "b": b,
        })
    }

    fn text(&self, result: &DuelResult) -> String {
        let mut text = String::new();
        for (side, role) in [(Side::Attacker, "A, charging"), (Side::Defender, "B, charged")] {
            let (warrior, rate) = (&result.warriors[side], result.win_rates[side]);
            let [rate, low, high] = [rate.value, rate.low, rate.high].map(percent);
            text += &format!("{role}: {}\n", warrior.name());
            text += &format!("  {}, fighting with {}\n", warrior.profile, result.weapons[side]);
            text += &format!("  wins {rate} (95% interval {low} to {high})\n");
        }
        let [fights, draws] = [self.games, result.draws].map(thousands);
        format!("{text}{fights} duels of {:.2} rounds on average; {draws} drawn\n", result.mean_rounds)
    }
}
