//! `watchsim solve`

use clap::{Args, ValueEnum};
use watchsim_lab::{BySide, Exploit, Side};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, Setup, game_count};
use crate::study::Study;

/// Is it still fair when both sides pick their best plan?
///
/// Plays every attacker plan against every defender plan on the same dice, and solves the table as a zero-sum game.
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim solve river-watch\n  watchsim solve watchtower --exploit attacker")]
pub struct Solve {
    /// A bundled name or a file
    scenario: String,
    /// The attacker's plans or tactics files [default: all that suit the scenario]
    #[arg(long, value_name = "A,B,...", conflicts_with = "exploit")]
    attacker_plans: Option<String>,
    /// The defender's plans or tactics files [default: all that suit the scenario]
    #[arg(long, value_name = "A,B,...", conflicts_with = "exploit")]
    defender_plans: Option<String>,
    /// Instead, search a side's tactics knobs against the other's fixed play, and report the gain
    #[arg(long, value_name = "SIDE", value_enum, num_args = 0..=1, default_missing_value = "both", ignore_case = true)]
    exploit: Option<Sides>,
    /// Search only this knob, over its own range or the values given (repeats)
    #[arg(long, value_name = "KEY[=VALUES]", requires = "exploit")]
    vary: Vec<String>,
    /// About how many games the search of each side may play [default: 400000]
    #[arg(long, value_name = "N", value_parser = game_count, requires = "exploit")]
    search_games: Option<u64>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    play: Play,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sides {
    Attacker,
    Defender,
    Both,
}

impl Solve {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let loaded = self.setup.load(host, &[&self.scenario])?;
        let (scenario, budget) = (&loaded.scenarios[0], self.play.budget());
        let study = Study { host, command: "solve", play: &self.play, loaded: &loaded, shard: None };
        let sides: &[Side] = match self.exploit {
            Some(Sides::Attacker) => &[Side::Attacker],
            Some(Sides::Defender) => &[Side::Defender],
            Some(Sides::Both) => &Side::BOTH,
            None => {
                let plans = BySide([self.attacker_plans.as_deref(), self.defender_plans.as_deref()]);
                return study.conduct(|lab| watchsim_lab::Solve::new(lab, scenario, plans, budget));
            }
        };
        study.conduct(|lab| Exploit::new(lab, scenario, sides, &self.vary, self.search_games, budget))
    }
}
