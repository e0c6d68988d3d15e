//! Progress on standard error: a bar on a terminal, and otherwise an occasional plain line.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use watchsim_lab::{Progress, thousands};

use crate::host::Host;

const BETWEEN_LINES: Duration = Duration::from_secs(5);
const TO_JUDGE: Duration = Duration::from_secs(3);
const SLOW: Duration = Duration::from_secs(60);
const BAR: &str = "{msg} [{wide_bar}] {human_pos} of {human_len} games, {eta} left";

pub struct ProgressDisplay<'a> {
    /// It keeps the count even when it is hidden.
    bar: ProgressBar,
    /// Where plain lines go, and when the last was written.
    plain: Option<(&'a Host, Mutex<Instant>)>,
    /// Where to print the hint about `--games auto`; `None` once it is printed, or if it does not apply.
    adviser: Mutex<Option<&'a Host>>,
}

impl<'a> ProgressDisplay<'a> {
    pub fn new(host: &'a Host, quiet: bool, could_stop_early: bool) -> Self {
        let drawn = host.stderr_is_terminal && !quiet;
        let target = if drawn { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template(BAR).expect("the template is sound").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(0), target).with_style(style).with_message("playing");
        let adviser = Mutex::new((could_stop_early && !quiet).then_some(host));
        Self { plain: (bar.is_hidden() && !quiet).then(|| (host, Mutex::new(Instant::now()))), bar, adviser }
    }

    fn advise(&self) {
        if let Some(advice) = advice(self.bar.elapsed(), self.bar.eta())
            && let Some(host) = self.adviser.lock().expect("no thread has panicked").take()
        {
            self.bar.suspend(|| host.tell(&advice));
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// What to say of a job that has run for `elapsed`, if that is long enough to tell that it will be slow.
fn advice(elapsed: Duration, left: Duration) -> Option<String> {
    (elapsed >= TO_JUDGE && elapsed.saturating_add(left) > SLOW).then(|| {
        let left = HumanDuration(left);
        format!("note: This will take about {left}. With --games auto it would stop as soon as each answer is clear.")
    })
}

impl Progress for ProgressDisplay<'_> {
    fn expect(&self, games: u64) {
        self.bar.set_length(self.bar.position().saturating_add(games));
    }

    fn advance(&self, games: u64) {
        self.bar.inc(games);
        self.advise();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_job_of_over_a_minute_is_told_of_auto() {
        let advice = |elapsed, left| advice(Duration::from_secs(elapsed), Duration::from_secs(left));
        assert!(advice(3, 600).is_some_and(|it| it.contains("10 minutes") && it.contains("--games auto")));
        assert_eq!([advice(1, 600), advice(10, 40)], [None, None]);
    }
}
