//! `watchsim run`

use std::path::{Path, PathBuf};

use clap::Args;
use watchsim_app::{Prepared, Question};

use crate::failure::Failure;
use crate::host::Host;
use crate::invocation::Recalled;
use crate::manifest::Manifest;
use crate::options::{Play, SetupOptions};
use crate::shard::Sharding;
use crate::study::Study;

/// Who wins, how and when?
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim run watchtower --attacker undead --set turn_limit=12 --games 20000\n  \
                        watchsim run --manifest old/manifest.json --out again")]
pub struct Run {
    /// Bundled names or files
    #[arg(value_name = "SCENARIO", default_values = ["watchtower", "river-watch"])]
    scenarios: Vec<String>,
    /// How often is this so, and who wins then? A condition on the columns of games.csv, such as
    /// 'beacon_turn<=2 and turns>8' (repeats)
    #[arg(long, value_name = "CONDITION")]
    ask: Vec<String>,
    /// Also write games.csv, with a row for every game
    #[arg(long)]
    per_game: bool,
    /// Repeat the run that this manifest.json records, with its settings and files as they were then
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenarios", "games", "margin", "precision", "seed"])]
    #[arg(conflicts_with_all = ["attacker", "defender", "warbands", "with", "set", "ask", "units"])]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    pub(super) play: Play,
    #[command(flatten)]
    sharding: Sharding,
}

impl Run {
    pub fn execute(self, host: &Host) -> Result<(), Failure> {
        let Some(path) = &self.manifest else { return self.conduct(host, &self.prepare(host)?) };
        let (stored, prepared, mut recalled) = Self::recall(host, path)?;
        if self.per_game && !stored.per_game {
            recalled.arguments.insert(1, "--per-game".to_owned());
        }
        let Play { games, margin, precision, seed, units, .. } = stored.play;
        let play = Play { games, margin, precision, seed, units, recalled: Some(recalled), ..self.play };
        Self { per_game: self.per_game || stored.per_game, play, ..self }.conduct(host, &prepared)
    }

    /// The command that a manifest records, and its scenarios as they were.
    pub(super) fn recall(host: &Host, path: &Path) -> Result<(Self, Prepared, Recalled), Failure> {
        let manifest = Manifest::read(path)?;
        let super::Command::Run(mut run) = super::recall(host, &manifest.invocation, path)? else {
            let remedy = format!("repeat it with `{}`", manifest.invocation.command_line());
            return Err(Failure::of_flag("--manifest", "this manifest is not that of a `run`", remedy));
        };
        run.play.seed = manifest.invocation.seed;
        let mut prepared = run.prepare(host)?;
        manifest.pin(host, &mut prepared.loaded, path)?;
        Ok((run, prepared, Recalled { arguments: manifest.invocation.arguments, shards: None }))
    }

    fn prepare(&self, host: &Host) -> Result<Prepared, Failure> {
        Ok(host.app.prepare(self.play.request(
            &self.scenarios,
            self.setup.setup(),
            Question::Run { ask: self.ask.clone() },
        ))?)
    }

    fn conduct(&self, host: &Host, prepared: &Prepared) -> Result<(), Failure> {
        let (shard, per_game) = (self.sharding.shard, self.per_game);
        Study { host, command: "run", play: &self.play, prepared, shard, per_game }.conduct()
    }
}
