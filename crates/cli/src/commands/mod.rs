//! The commands, one to a file.

mod check;
mod compare;
mod completions;
mod duel;
mod explain;
mod import;
pub mod list;
mod matchups;
mod merge;
mod new;
mod replay;
mod run;
mod sensitivity;
mod solve;
mod sweep;
mod tune;

use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};
use watchsim_settings::Fault;

use crate::failure::Failure;
use crate::host::Host;
use crate::invocation::Invocation;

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
    Explain(explain::Explain),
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
    Merge(merge::Merge),
    Completions(completions::Completions),
    Import(import::Import),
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
    if !matches!(failure, Failure::ClosedPipe | Failure::Interrupted) {
        failure.to_string().lines().for_each(|line| host.tell(&format!("error: {line}")));
    }
    failure.exit_code()
}

/// The command of an invocation that was stored in `file`. From here on its files stand in for those on the disk.
fn recall(host: &Host, invocation: &Invocation, file: &Path) -> Result<Command, Fault> {
    host.library.restore(&invocation.inputs);
    Arguments::try_parse_from(with_program(&invocation.arguments)).map(|it| it.command).map_err(|mistake| {
        let mistake = mistake.to_string();
        let mistake = mistake.lines().next().unwrap_or_default().trim_start_matches("error: ");
        let remedy = format!("use watchsim {}, which wrote it", invocation.version);
        crate::failure::file_fault(file, format!("its command cannot be run: {mistake}"), &remedy)
    })
}

/// What a list of arguments says, whatever the order of its options and whether or not it spells out a default.
pub fn meaning(arguments: &[String]) -> Option<impl PartialEq + use<>> {
    let matches = Arguments::command().try_get_matches_from(with_program(arguments)).ok()?;
    let (command, matches) = matches.subcommand()?;
    let declared = Arguments::command();
    let values = |option: &clap::Arg| {
        matches.get_raw(option.get_id().as_str()).into_iter().flatten().map(ToOwned::to_owned).collect::<Vec<_>>()
    };
    Some((command.to_owned(), declared.find_subcommand(command)?.get_arguments().map(values).collect::<Vec<_>>()))
}

fn with_program(arguments: &[String]) -> impl Iterator<Item = &str> {
    ["watchsim"].into_iter().chain(arguments.iter().map(String::as_str))
}

impl Command {
    fn execute(self, host: &Host) -> Result<(), Failure> {
        match self {
            Self::Run(command) => command.execute(host),
            Self::Explain(command) => command.execute(host),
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
            Self::Merge(command) => command.execute(host),
            Self::Completions(command) => command.execute(host),
            Self::Import(command) => command.execute(host),
            Self::List(command) => command.execute(host),
        }
    }
}
