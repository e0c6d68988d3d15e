//! Why a command stopped, and the exit code that says so.

use std::io;
use std::path::Path;

use watchsim_settings::{Fault, Faults, Place};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Input(#[from] Faults),
    #[error("cannot {action}: {cause}")]
    System { action: String, cause: String },
    /// Whoever reads our output has read enough, as `head` does.
    #[error("the output was closed")]
    ClosedPipe,
    /// By a signal. What was kept has been said.
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    /// A fault in the arguments.
    pub fn of_flag(flag: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Fault::new(Place::flag(flag), cause, remedy).into()
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::System { action: format!("write {}", path.display()), cause: cause.to_string() }
    }

    pub fn printing(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::System { action: "write to standard output".to_owned(), cause: cause.to_string() },
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::ClosedPipe => 0,
            Self::System { .. } => 1,
            Self::Input(_) => 2,
            Self::Interrupted => crate::interrupt::EXIT_CODE,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

impl From<watchsim_lab::Error> for Failure {
    fn from(error: watchsim_lab::Error) -> Self {
        match error {
            watchsim_lab::Error::Input(faults) => Self::Input(faults),
            watchsim_lab::Error::Output(cause) => {
                Self::System { action: "write games.csv".to_owned(), cause: cause.to_string() }
            }
            watchsim_lab::Error::Interrupted => Self::Interrupted,
            watchsim_lab::Error::ForeignJournal => {
                Fault::unplaced(error.to_string(), "use the build of watchsim that played them").into()
            }
            watchsim_lab::Error::ShardPlayed => unreachable!("a study stores the shard that it asked for"),
        }
    }
}

pub fn file_fault(path: &Path, cause: impl Into<String>, remedy: &str) -> Fault {
    Fault::new(Place::file(&path.display().to_string()), cause, remedy)
}
