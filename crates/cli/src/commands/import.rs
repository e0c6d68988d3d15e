//! `watchsim import`

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use watchsim_roster::{TEMPLATE, is_roster};
use watchsim_settings::{Fault, Place};

use crate::failure::Failure;
use crate::host::Host;
use crate::library::bytes_of;

/// Turn a player's roster into a warband file
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim import my-skaven.yml --out my-skaven.toml\n  \
    watchsim import --template --out my-warband.csv")]
pub struct Import {
    /// Toolheim YAML, a builder's JSON, a text or Markdown list, CSV, .xlsx, .ros or .rosz
    #[arg(required_unless_present = "template")]
    file: Option<PathBuf>,
    /// Write a spreadsheet to fill in, as CSV
    #[arg(long, conflicts_with = "file")]
    template: bool,
    /// Where to write [default: standard output]. An existing file is never replaced
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show no warnings
    #[arg(long, short)]
    quiet: bool,
}

impl Import {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let Some(path) = &self.file else { return self.write(host, TEMPLATE) };
        let (name, bytes) = (path.display().to_string(), bytes_of(path)?);
        if !is_roster(&name, &bytes) {
            let remedy = "use it as it is, or see what is in it with `watchsim check`";
            return Err(Fault::new(Place::file(&name), "this is already one of watchsim's own files", remedy).into());
        }
        let imported = host.library.import(&name, &bytes)?;
        self.write(host, &imported.file())?;
        if !self.quiet {
            let warband = &imported.warband;
            let warnings = imported.notes.iter().cloned().chain(warband.warnings.iter().map(ToString::to_string));
            warnings.for_each(|warning| host.tell(&format!("warning: {warning}")));
            if !warband.not_simulated.is_empty() {
                host.tell(&format!("note: not simulated: {}", warband.not_simulated.join(", ")));
            }
            let (models, heroes) = (warband.warriors.len(), warband.heroes());
            host.tell(&format!("Imported {} ({}). Models: {models}. Heroes: {heroes}.", warband.title, warband.list));
        }
        Ok(())
    }

    fn write(&self, host: &Host, text: &str) -> Result<(), Failure> {
        self.out.as_deref().map_or_else(|| host.print(text), |path| create(path, text))
    }
}

fn create(path: &Path, text: &str) -> Result<(), Failure> {
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(refusal) if refusal.kind() == io::ErrorKind::AlreadyExists => {
            Err(Failure::of_flag("--out", format!("`{}` already exists", path.display()), "choose another name"))
        }
        written => written.map_err(Failure::writing(path)),
    }
}
