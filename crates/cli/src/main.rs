//! The `watchsim` binary: arguments, files, signals, progress and exit codes.

mod atomic_write;
mod checkpoint;
mod commands;
mod failure;
mod folder;
mod host;
mod interrupt;
mod invocation;
mod library;
mod manifest;
mod meter;
mod options;
mod rows;
mod shard;
mod study;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::var_os("WATCHSIM_BASELINE_CPU").is_some() {
        watchsim_tabletop::vectors::keep_to_baseline();
    }
    ExitCode::from(commands::execute(&host::Host::of_process()))
}
