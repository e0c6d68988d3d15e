//! How many games to play: a fixed number, as many as a width needs, or as many as a verdict needs.

use watchsim_tabletop::Side;

use crate::figure::FEWEST_GAMES;
use crate::stats::{Estimate, Share, Z};
use crate::tally::{PairingTally, Tally};

/// How many times the games of an even contest a cell may take, when draws or a rare pairing slow it down.
const PATIENCE: f64 = 10.0;
/// Luck is seldom taken out of fewer games than this, so an adjusted width is first looked at here.
const FIRST_LOOK: u64 = 400;
/// About how many times fewer games an interval needs with the luck taken out.
const LUCK_SAVES: u64 = 3;

/// Stopping on a verdict needs this many standard errors between the estimate and each edge. With looks that are
/// far apart, that adds about a tenth of a point to the chance of a false verdict.
const SURE: f64 = 3.3;
/// A cell with a sure verdict stops once its interval reaches this far either way, and any cell at the second width.
const ROUGH: f64 = 0.04;
const FINE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    Games(u64),
    /// Until no raw interval is wider than this on either side of its centre.
    Precision(f64),
    /// The same for the intervals that have the luck taken out.
    Margin(f64),
    /// Until each answer is clear, or as close as is useful.
    Auto,
}

impl Budget {
    /// The games that a cell is expected to take.
    pub(crate) fn expected(self) -> u64 {
        match self {
            Self::Games(games) => games,
            Self::Precision(half_width) => (Z / half_width / 2.0).powi(2).ceil() as u64,
            Self::Margin(half_width) => (Self::Precision(half_width).expected() / LUCK_SAVES).max(FIRST_LOOK),
            Self::Auto => 2 * FIRST_LOOK,
        }
    }

    /// For figures that have no verdict to stop on.
    pub(crate) fn without_auto(self) -> Self {
        if self == Self::Auto { Self::Margin(FINE) } else { self }
    }

    /// The half-width at which any cell stops.
    pub(crate) fn width(self) -> Option<f64> {
        match self {
            Self::Games(_) => None,
            Self::Precision(half_width) | Self::Margin(half_width) => Some(half_width),
            Self::Auto => Some(FINE),
        }
    }

    /// The games after which a cell gives up on its width.
    pub(crate) fn patience(self) -> u64 {
        self.width().map_or(u64::MAX, |width| (PATIENCE * Self::Precision(width).expected() as f64) as u64)
    }

    /// The games that a cell should have played after the next stage, or `None` if it has played enough.
    pub(crate) fn next_stop(self, played: u64, is_enough: impl FnOnce() -> bool) -> Option<u64> {
        let stop = match self {
            Self::Games(games) => return (played < games).then_some(games),
            Self::Precision(_) => (played + played / 10 + 1).next_multiple_of(500),
            Self::Margin(_) => (played + played / 20 + 1).next_multiple_of(100).max(FIRST_LOOK),
            Self::Auto if played <= FIRST_LOOK => FIRST_LOOK + 2 * played,
            Self::Auto => 2 * played,
        };
        self.goes_on(played, is_enough).then_some(stop)
    }

    /// As [`Self::next_stop`], for a cell that is judged by itself. Most are lopsided, and soon clear.
    pub(crate) fn next_stop_of_cell(self, played: u64, is_enough: impl FnOnce() -> bool) -> Option<u64> {
        match self {
            Self::Auto => {
                self.goes_on(played, is_enough).then(|| (played + (played / 2).max(FEWEST_GAMES)).next_multiple_of(100))
            }
            _ => self.next_stop(played, is_enough),
        }
    }

    fn goes_on(self, played: u64, is_enough: impl FnOnce() -> bool) -> bool {
        played == 0 || played < self.patience() && !is_enough()
    }

    /// Whether a figure is known closely enough, given its raw and its adjusted half-width.
    pub(crate) fn is_met(self, raw: impl FnOnce() -> f64, adjusted: impl FnOnce() -> f64) -> bool {
        self.width().is_none_or(|width| width >= if let Self::Precision(_) = self { raw() } else { adjusted() })
    }

    /// Whether the attacker's payoff in a cell is known closely enough.
    pub(crate) fn is_met_by_payoff(self, tally: &Tally) -> bool {
        let width = |payoff: Share| payoff.within(Z).half_width();
        self.is_met(|| width(tally.raw_payoff(Side::Attacker)), || width(tally.payoff(Side::Attacker)))
    }

    /// Whether each of a cell's summary rows is known well enough. `edges` are the shares that it must be told from.
    pub(crate) fn is_met_by(self, tally: &Tally, edges: &[f64]) -> bool {
        let width = |estimate: Option<Estimate>| estimate.map_or(1.0, Estimate::half_width);
        let is_known = |pairing: &PairingTally| {
            let score = pairing.score();
            let raw = || width(score.decided_share()).max(width(score.win_rate()));
            let is_sure = || {
                let sure = pairing.share().map(|share| share.within(SURE));
                width(pairing.estimate()) <= ROUGH
                    && sure.is_some_and(|it| !edges.iter().any(|&edge| it.contains(edge)))
            };
            self.is_met(raw, || width(pairing.estimate())) || self == Self::Auto && is_sure()
        };
        tally.pairings.iter().filter(|pairing| pairing.score().games() > 0).all(is_known)
    }
}
