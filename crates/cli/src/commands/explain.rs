//! `watchsim explain`

use clap::Args;
use watchsim_app::{Question, Request};
use watchsim_lab::Budget;

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, SetupOptions};
use crate::study;

const DEFAULT_GAMES: u64 = 3000;

/// Why does it come out as it does?
///
/// Shares out the way from an even fight to the scenario's result among the warbands, the table and each rule.
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim explain watchtower --attacker undead")]
#[command(mut_arg("games", |it| {
    it.help("Games of the whole scenario; each mix of its parts has fewer [default: 3000]")
}))]
pub struct Explain {
    /// A bundled name or a file
    scenario: String,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    play: Play,
}

impl Explain {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let request = self.play.request(&[&self.scenario], self.setup.setup(), Question::Explain);
        let request = Request { budget: self.play.budget_or(Budget::Games(DEFAULT_GAMES)), ..request };
        study::answer(host, "explain", &self.play, None, request)
    }
}
