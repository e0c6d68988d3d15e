//! The commands, one to a file.

mod check;
mod compare;
mod duel;
pub mod list;
mod matchups;
mod new;
mod replay;
mod run;
mod sensitivity;
mod solve;
mod sweep;
mod trial;
mod tune;

use clap::{Parser, Subcommand};

use crate::failure::Failure;
use crate::host::Host;

/// Plays thousands of whole games of a tabletop scenario, and says how fair it is.
#[derive(Parser)]
#[command(name = "watchsim", version, after_help = "Example:\n  watchsim run watchtower --games 20000")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Replay(replay::Replay),
    Compare(compare::Compare),
    Sweep(sweep::Sweep),
    Matchups(matchups::Matchups),
    Sensitivity(sensitivity::Sensitivity),
    Tune(tune::Tune),
    Solve(solve::Solve),
    Duel(duel::Duel),
    List(list::List),
    New(new::New),
    Check(check::Check),
}

/// Does what the host's arguments ask, and returns the exit code.
pub fn execute(host: &Host) -> u8 {
    let outcome = match Arguments::try_parse_from(&host.arguments) {
        Ok(arguments) => arguments.command.execute(host),
        Err(help) if !help.use_stderr() => host.print(&help.to_string()),
        Err(mistake) => {
            host.tell(mistake.to_string().trim_end());
            return 2;
        }
    };
    let Err(failure) = outcome else { return 0 };
    if !matches!(failure, Failure::ClosedPipe) {
        failure.to_string().lines().for_each(|line| host.tell(&format!("error: {line}")));
    }
    failure.exit_code()
}

impl Command {
    fn execute(&self, host: &Host) -> Result<(), Failure> {
        match self {
            Self::Run(command) => command.execute(host),
            Self::Replay(command) => command.execute(host),
            Self::Compare(command) => command.execute(host),
            Self::Sweep(command) => command.execute(host),
            Self::Matchups(command) => command.execute(host),
            Self::Sensitivity(command) => command.execute(host),
            Self::Tune(command) => command.execute(host),
            Self::Solve(command) => command.execute(host),
            Self::Duel(command) => command.execute(host),
            Self::Check(command) => command.execute(host),
            Self::New(command) => command.execute(host),
            Self::List(command) => command.execute(host),
        }
    }
}
