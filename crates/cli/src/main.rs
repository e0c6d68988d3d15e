//! The `watchsim` command.

fn main() {}
