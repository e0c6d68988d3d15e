//! The `watchsim` binary: it joins each game to the lab, and owns arguments, files, progress and exit codes.

mod checkpoint;
mod commands;
mod failure;
mod folder;
mod games;
mod host;
mod interrupt;
mod library;
mod manifest;
mod meter;
mod options;
mod request;
mod rows;
mod setup;
mod shard;
mod study;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(commands::execute(&host::Host::of_process()))
}
