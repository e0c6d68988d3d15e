//! Why a command could not be carried out.

use std::io;
use std::sync::Arc;

use watchsim_settings::{Fault, Faults, Place};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The settings, or what was asked of them, make no sense.
    #[error(transparent)]
    Input(#[from] Faults),
    /// Whoever listens to the games could not take one.
    #[error(transparent)]
    Output(Arc<io::Error>),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

/// A fault in what a command-line flag asked for.
pub(crate) fn refusal(flag: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
    Fault::new(Place::flag(flag), cause, remedy)
}
