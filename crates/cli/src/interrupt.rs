//! Ctrl-C.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub const EXIT_CODE: u8 = 130;
/// Some programs, such as `timeout`, pass one signal on twice.
const ECHO: Duration = Duration::from_secs(1);

/// The default is raised by no signal.
#[derive(Clone, Default)]
pub struct Interrupt {
    raised: Arc<OnceLock<Instant>>,
    by_ctrl_c: bool,
}

impl Interrupt {
    pub fn by_ctrl_c() -> Self {
        Self { by_ctrl_c: true, ..Self::default() }
    }

    /// Until this is called Ctrl-C ends the process. Afterwards it takes a second one.
    pub fn catch(&self) {
        if self.by_ctrl_c {
            let interrupt = self.clone();
            // Without a handler Ctrl-C is a kill, which the checkpoints allow for.
            let _ = ctrlc::set_handler(move || {
                if interrupt.raise().elapsed() > ECHO {
                    std::process::exit(EXIT_CODE.into());
                }
            });
        }
    }

    /// Returns when it was first raised.
    pub fn raise(&self) -> Instant {
        *self.raised.get_or_init(Instant::now)
    }

    pub fn is_raised(&self) -> bool {
        self.raised.get().is_some()
    }
}
