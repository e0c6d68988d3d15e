//! `watchsim new`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use watchsim_app::Setup;
use watchsim_lab::{Scenario, Side};
use watchsim_settings::{Fault, Library};

use crate::atomic_write::create;
use crate::failure::Failure;
use crate::host::Host;

/// Start a file of your own from one that works
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim new scenario mine.toml --from breakthrough\n  \
    watchsim new warband my-rats.toml --from skaven\n  watchsim new schema watchsim.schema.json")]
pub struct New {
    /// What to write
    #[arg(value_enum, ignore_case = true)]
    kind: Kind,
    /// Where to write it. An existing file is never replaced
    file: PathBuf,
    /// What to start from: a bundled name or a file [default: skirmish, reikland or standard]
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A scenario, with every knob explained
    Scenario,
    /// A copy of a warband's roster, or a spreadsheet to fill in if FILE ends in .csv
    Warband,
    /// A side's tactics, with every knob explained and an example of a written plan
    Tactics,
    /// The JSON Schema of scenario files, for an editor. --from names any scenario of the game that it is for
    Schema,
}

pub(super) const PLAIN_SCENARIO: &str = "skirmish";

impl New {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let from = |default| self.from.as_deref().unwrap_or(default);
        let title = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let has_extension = |wanted| self.file.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let text = match self.kind {
            Kind::Scenario => scenario(host, from(PLAIN_SCENARIO))?.settings.scenario_toml(&title),
            Kind::Warband if has_extension("xlsx") || has_extension("csv") && self.from.is_some() => {
                let remedy = "name a .toml file, or a .csv file without --from";
                return Err(Fault::unplaced("the only spreadsheet written is a template in CSV", remedy).into());
            }
            Kind::Warband if has_extension("csv") => watchsim_roster::TEMPLATE.to_owned(),
            Kind::Warband => host.library.open("warbands", from("reikland"), None)?.text,
            Kind::Tactics => {
                let Scenario { game, settings, .. } = scenario(host, PLAIN_SCENARIO)?;
                let table = game.tactics_table(Side::Attacker);
                settings.with_pairs("--from", &[(&table, from("standard"))])?.table_toml(&table, &title)
                    + game.example_plan()
            }
            Kind::Schema => {
                let Scenario { game, settings, .. } = scenario(host, from(PLAIN_SCENARIO))?;
                format!("{:#}\n", settings.schema().json_schema(&format!("A watchsim scenario for {}", game.name())))
            }
        };
        create(&self.file, &text)?;
        host.tell(&format!("Wrote {}", self.file.display()));
        Ok(())
    }
}

pub(super) fn scenario(host: &Host, name: &str) -> Result<Scenario, Failure> {
    Ok(Setup::default().load(&host.app, &[name])?.scenarios.remove(0))
}
