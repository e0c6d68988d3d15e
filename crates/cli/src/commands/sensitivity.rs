//! `watchsim sensitivity`

use clap::Args;

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, Setup};
use crate::study::Study;

/// Which rules matter?
///
/// Moves each of the scenario's rules a step each way, on the same dice, and ranks them by their effect.
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim sensitivity watchtower")]
pub struct Sensitivity {
    /// A bundled name or a file
    scenario: String,
    /// Step only this knob, of any kind; KEY=A,B tries those values instead (repeats)
    #[arg(long, value_name = "KEY[=VALUES]")]
    vary: Vec<String>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    play: Play,
}

impl Sensitivity {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let loaded = self.setup.load(host, &[&self.scenario])?;
        let (scenario, budget) = (&loaded.scenarios[0], self.play.budget());
        Study { host, command: "sensitivity", play: &self.play, loaded: &loaded, shard: None }
            .conduct(|lab| watchsim_lab::Sensitivity::new(lab, scenario, &self.vary, budget))
    }
}
