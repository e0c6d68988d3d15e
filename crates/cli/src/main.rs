//! The `watchsim` binary: it joins each game to the lab, and owns arguments, files, progress and exit codes.

mod commands;
mod failure;
mod folder;
mod games;
mod host;
mod library;
mod meter;
mod options;
mod setup;
mod study;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(commands::execute(&host::Host::of_process()))
}
