//! `watchsim completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::failure::Failure;
use crate::host::Host;

/// Print a script that lets a shell complete commands and options
#[derive(Args)]
#[command(
    after_help = "Examples:\n  watchsim completions bash > ~/.local/share/bash-completion/completions/watchsim\n  \
                        watchsim completions fish > ~/.config/fish/completions/watchsim.fish"
)]
pub struct Completions {
    /// The shell that will read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "watchsim", &mut script);
        host.print(&String::from_utf8_lossy(&script))
    }
}
