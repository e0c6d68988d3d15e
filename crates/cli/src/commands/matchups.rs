//! `watchsim matchups`

use clap::Args;

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, Setup};
use crate::shard::Sharding;
use crate::study::Study;

/// Is it fair for every pair of warbands?
///
/// Plays every warband against every one, in both roles. It plays the same pairings in the game's control scenario,
/// to tell the scenario's bias from a warband's strength.
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim matchups watchtower --warbands reikland,undead,mine.toml --games 2000")]
#[command(mut_arg("warbands", |it| it.value_name("A,B,...").help("The warbands or armies [default: all bundled]")))]
#[command(mut_arg("attacker", |it| it.hide(true)), mut_arg("defender", |it| it.hide(true)))]
pub struct Matchups {
    /// A bundled name or a file
    scenario: String,
    /// Leave out the control scenario, which halves the time
    #[arg(long)]
    no_control: bool,
    #[command(flatten)]
    setup: Setup,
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
        let loaded = Setup { warbands: None, ..self.setup.clone() }.load(host, &[&self.scenario])?;
        let (scenario, forces) = (&loaded.scenarios[0], self.setup.warbands.as_deref().unwrap_or("all"));
        let control = if self.no_control { None } else { watchsim_lab::Matchups::control_for(scenario)? };
        Study { host, command: "matchups", play: &self.play, loaded: &loaded, shard: self.sharding.shard }
            .conduct(|lab| watchsim_lab::Matchups::new(lab, scenario, control.as_ref(), forces, self.play.budget()))
    }
}
