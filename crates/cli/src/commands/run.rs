//! `watchsim run`

use clap::Args;
use watchsim_lab::{Batch, Datum, Lab};
use watchsim_report::CsvWriter;

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{Play, Setup};
use crate::study::Study;

const PER_GAME: &str = "games.csv";

/// Who wins, how and when?
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim run watchtower --attacker undead --set beacon.first_roll=5 --games 20000")]
pub struct Run {
    /// Bundled names or files
    #[arg(value_name = "SCENARIO", default_values = ["watchtower", "river-watch"])]
    scenarios: Vec<String>,
    /// Also write games.csv, with a row for every game
    #[arg(long)]
    per_game: bool,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    play: Play,
}

impl Run {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let loaded = self.setup.load(host, &self.scenarios)?;
        let study = Study { host, command: "run", play: &self.play, loaded: &loaded };
        let check = |lab: &Lab| Batch::new(lab, &loaded.scenarios, self.play.budget());
        if !self.per_game {
            return study.conduct(check);
        }
        study.conduct_with(&[PER_GAME], check, |batch, lab, folder| {
            let mut rows = CsvWriter::new(folder.create(PER_GAME)?);
            let findings = batch.run_into(lab, Some(&mut |row: &[Datum]| rows.row(row)))?;
            rows.finish().map_err(Failure::writing(&folder.path().join(PER_GAME)))?;
            Ok(findings)
        })
    }
}
