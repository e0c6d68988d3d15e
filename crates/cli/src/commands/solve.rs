//! `watchsim solve`

use clap::{Args, ValueEnum};
use watchsim_app::Question;
use watchsim_lab::{BySide, Side, SolveRequest};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, SetupOptions, game_count};
use crate::study;

/// Is it still fair when both sides pick their best plan?
///
/// Plays every attacker plan against every defender plan, and solves the table as a zero-sum game. It then searches for
/// each side's best reply to the other's mix, adds it to the table, and repeats.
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
    /// Instead, search a side's plans and tactics knobs against the other's fixed play, and report the gain
    #[arg(long, value_name = "SIDE", value_enum, num_args = 0..=1, default_missing_value = "both", ignore_case = true)]
    exploit: Option<Sides>,
    /// Search only this knob, over its own range or the values given (repeats)
    #[arg(long, value_name = "KEY[=VALUES]", requires = "exploit")]
    vary: Vec<String>,
    /// About how many games the search may play; 0 invents no plan [default: 120000, or 400000 a side with --exploit]
    #[arg(long, value_name = "N", value_parser = search_games)]
    search_games: Option<u64>,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    play: Play,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sides {
    Attacker,
    Defender,
    Both,
}

fn search_games(text: &str) -> Result<u64, String> {
    if text.trim() == "0" { Ok(0) } else { game_count(text) }
}

impl Solve {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let exploit = |sides: &[Side]| Question::Exploit {
            sides: sides.to_vec(),
            vary: self.vary.clone(),
            search_games: self.search_games,
        };
        let question = match self.exploit {
            Some(Sides::Attacker) => exploit(&[Side::Attacker]),
            Some(Sides::Defender) => exploit(&[Side::Defender]),
            Some(Sides::Both) => exploit(&Side::BOTH),
            None => Question::Solve(SolveRequest {
                plans: BySide([self.attacker_plans.clone(), self.defender_plans.clone()]),
                search_games: self.search_games,
                is_budget_free: self.play.games.is_none() && self.play.margin.or(self.play.precision).is_none(),
            }),
        };
        let request = self.play.request(&[&self.scenario], self.setup.setup(), question);
        study::answer(host, "solve", &self.play, None, request)
    }
}
