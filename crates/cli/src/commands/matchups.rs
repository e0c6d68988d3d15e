//! `watchsim matchups`

use clap::Args;
use watchsim_app::{Question, Setup};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, SetupOptions};
use crate::shard::Sharding;
use crate::study;

/// Is it fair for every pair of warbands?
///
/// Plays every warband against every one, in both roles. It plays the same pairings in the game's control scenario,
/// to tell the scenario's bias from a warband's strength.
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim matchups watchtower --warbands reikland,undead,mine.toml --games 2000")]
#[command(mut_arg("warbands", |it| {
    it.value_name("A,B,...").help("The warbands or armies, or a folder of rosters [default: all bundled]")
}))]
#[command(mut_arg("attacker", |it| it.hide(true)), mut_arg("defender", |it| it.hide(true)))]
pub struct Matchups {
    /// A bundled name or a file
    scenario: String,
    /// Leave out the control scenario, which halves the time
    #[arg(long)]
    no_control: bool,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    pub(super) play: Play,
    #[command(flatten)]
    sharding: Sharding,
}

impl Matchups {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        if self.setup.attacker.is_some() || self.setup.defender.is_some() {
            let remedy = "name them with --warbands A,B,C, or hold one side fixed with `sweep`";
            return Err(Failure::of_flag("matchups", "every warband plays both roles here", remedy));
        }
        let forces = self.setup.warbands.as_deref().unwrap_or("all").to_owned();
        let question = Question::Matchups { forces, with_control: !self.no_control };
        let request = self.play.request(&[&self.scenario], Setup { warbands: None, ..self.setup.setup() }, question);
        study::answer(host, "matchups", &self.play, self.sharding.shard, request)
    }
}
