//! `watchsim sweep`

use clap::Args;

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, Setup, share};
use crate::shard::Sharding;
use crate::study::Study;

/// How does balance move with it?
///
/// Plays every combination of the values given, and says where the attacker's share crosses the target.
#[derive(Args)]
#[command(
    after_help = "Example:\n  watchsim sweep river-watch --vary night.multiplier=1..5 --vary night.vision=D6,2D6"
)]
pub struct Sweep {
    /// A bundled name or a file
    scenario: String,
    /// KEY=A..B[:STEP], KEY=A,B,C, or a bare KEY for its own range (repeats)
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<String>,
    /// The attacker's share of decided games to look for
    #[arg(long, value_name = "SHARE", default_value = "0.5", value_parser = share)]
    target: f64,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    pub(super) play: Play,
    #[command(flatten)]
    sharding: Sharding,
}

impl Sweep {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let loaded = self.setup.load(host, &[&self.scenario])?;
        let (scenario, budget) = (&loaded.scenarios[0], self.play.budget());
        Study { host, command: "sweep", play: &self.play, loaded: &loaded, shard: self.sharding.shard }
            .conduct(|lab| watchsim_lab::Sweep::new(lab, scenario, &self.vary, self.target, budget))
    }
}
