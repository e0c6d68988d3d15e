//! `watchsim import`

use std::path::PathBuf;

use clap::Args;
use watchsim_roster::is_roster;
use watchsim_settings::{Fault, Place};

use crate::atomic_write::create;
use crate::failure::Failure;
use crate::host::Host;
use crate::library::bytes_of;

/// Turn a player's roster into a warband file
#[derive(Args)]
#[command(after_help = "Example:\n  watchsim import my-skaven.yml --out my-skaven.toml")]
pub struct Import {
    /// Toolheim YAML, a builder's JSON, a text or Markdown list, CSV, .xlsx, .ros or .rosz
    file: PathBuf,
    /// Where to write [default: standard output]. An existing file is never replaced
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show no warnings
    #[arg(long, short)]
    quiet: bool,
}

impl Import {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let (name, bytes) = (self.file.display().to_string(), bytes_of(&self.file)?);
        if !is_roster(&name, &bytes) {
            let remedy = "use it as it is, or see what is in it with `watchsim check`";
            return Err(Fault::new(Place::file(&name), "this is already one of watchsim's own files", remedy).into());
        }
        let (imported, club) = host.library.import(&self.file, &bytes)?;
        let is_beside = self.out.as_ref().is_some_and(|out| out.parent() == self.file.parent());
        let in_full =
            |club: &String| self.file.with_file_name(club).canonicalize().ok().map(|path| path.display().to_string());
        let club = club.map(|club| in_full(&club).filter(|_| !is_beside).unwrap_or(club));
        match &self.out {
            Some(path) => create(path, &imported.file(club.as_deref()))?,
            None => host.print(&imported.file(club.as_deref()))?,
        }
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
}
