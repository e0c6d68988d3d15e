//! Progress on standard error: a bar on a terminal, and otherwise an occasional plain line.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use watchsim_lab::{Progress, thousands};

use crate::host::Host;

const BETWEEN_LINES: Duration = Duration::from_secs(5);
const BAR: &str = "{msg} [{wide_bar}] {human_pos} of {human_len} games, {eta} left";

pub struct Meter<'a> {
    /// It keeps the count even when it is hidden.
    bar: ProgressBar,
    /// Where plain lines go, and when the last was written.
    plain: Option<(&'a Host, Mutex<Instant>)>,
}

impl<'a> Meter<'a> {
    pub fn new(host: &'a Host, quiet: bool) -> Self {
        let drawn = host.stderr_is_terminal && !quiet;
        let target = if drawn { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template(BAR).expect("the template is sound").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(0), target).with_style(style).with_message("playing");
        Self { plain: (bar.is_hidden() && !quiet).then(|| (host, Mutex::new(Instant::now()))), bar }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Meter<'_> {
    fn expect(&self, games: u64) {
        self.bar.set_length(self.bar.position().saturating_add(games));
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
        let Some((host, last_line)) = &self.plain else { return };
        if let Ok(mut last_line) = last_line.try_lock()
            && last_line.elapsed() >= BETWEEN_LINES
        {
            *last_line = Instant::now();
            let played = self.bar.position();
            let total = self.bar.length().unwrap_or(0).max(played);
            let (stage, left) = (self.bar.message(), HumanDuration(self.bar.eta()));
            host.tell(&format!("{stage}: {} of {} games, about {left} left", thousands(played), thousands(total)));
        }
    }

    fn skip(&self, games: u64) {
        self.bar.inc(games);
        self.bar.reset_eta();
    }

    fn stage(&self, name: &str) {
        self.bar.set_message(name.to_owned());
    }
}
