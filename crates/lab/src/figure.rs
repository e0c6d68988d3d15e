//! The shares that experiments turn on, raw or with the luck taken out.

use watchsim_tabletop::Side;

use crate::luck::{ByOutcome, Fit, LuckTally};
use crate::outcome::Outcome;
use crate::stats::{Estimate, Share, WeightedSum, Z, mean};
use crate::tally::{PairingTally, Score, Tally};

/// With fewer games, or fewer that go the rarer way, slopes cannot be trusted and a figure is left raw.
pub(crate) const FEWEST_GAMES: u64 = 200;
const FEWEST_EITHER_WAY: f64 = 25.0;

/// Says what the figures of a report are.
pub(crate) const LUCK_IS_OUT: &str =
    "The luck of the dice is taken out of the shares that decide a verdict, so they differ a little from the counts.";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure {
    /// The attacker's wins over decided games.
    DecidedShare,
    /// The attacker's wins over all games.
    WinRate,
    /// The share of games that are a side's: a draw counts half, and a stalled game is the defender's, so that stalling
    /// is no plan.
    Payoff(Side),
}

impl Figure {
    /// What a game adds to the share; `None` if it does not count.
    pub(crate) fn of(self, outcome: Outcome) -> Option<f64> {
        match (self, outcome) {
            (Self::DecidedShare, Outcome::Drawn | Outcome::Stalled) => None,
            (Self::Payoff(_), Outcome::Drawn) => Some(0.5),
            (Self::Payoff(Side::Defender), _) => Some(f64::from(outcome != Outcome::AttackerWon)),
            _ => Some(f64::from(outcome == Outcome::AttackerWon)),
        }
    }

    /// The plain share of these games, if any of them counts.
    pub(crate) fn raw(self, games: &ByOutcome) -> Option<Share> {
        let counted = || Outcome::ALL.into_iter().zip(games).filter_map(|(it, games)| Some((self.of(it)?, games)));
        Share::of(counted().map(|(worth, games)| worth * games).sum(), counted().map(|(_, games)| games).sum())
    }

    /// How far one game with each outcome moves the share `raw` of so many `games`, times their number.
    pub(crate) fn influences(self, raw: Share, games: f64) -> ByOutcome {
        Outcome::ALL.map(|outcome| self.of(outcome).map_or(0.0, |worth| (worth - raw.value) * games / raw.trials))
    }

    /// The raw share, and what taking out the luck adds to it. `None` if it is better left raw.
    pub(crate) fn fit(self, luck: &LuckTally) -> Option<(Share, Fit)> {
        let counts = luck.games()?;
        let (raw, games) = (self.raw(&counts)?, counts.iter().sum::<f64>());
        if games < FEWEST_GAMES as f64 || raw.trials * raw.value.min(1.0 - raw.value) < FEWEST_EITHER_WAY {
            return None;
        }
        let fit = luck.fit(&self.influences(raw, games));
        let value = raw.value + fit.mean;
        (value > 0.0 && value < 1.0 && fit.variance > 0.0 && fit.variance < raw.variance()).then_some((raw, fit))
    }

    fn adjusted(self, luck: &LuckTally) -> Option<Share> {
        self.fit(luck).map(|(raw, fit)| Share::with_variance(raw.value + fit.mean, fit.variance))
    }
}

/// The attacker's share of decided games, with the luck taken out if it can be.
pub(crate) fn decided_share(score: Score, luck: &LuckTally) -> Option<Share> {
    Figure::DecidedShare.adjusted(luck).or_else(|| score.share())
}

impl PairingTally {
    pub(crate) fn share(&self) -> Option<Share> {
        decided_share(self.score(), &self.luck)
    }

    /// The [`decided_share`] that verdicts go by.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        self.share().map(|share| share.within(Z))
    }
}

impl Tally {
    /// The [`decided_share`] over all pairings.
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        decided_share(self.score(), &self.luck()).map(|share| share.within(Z))
    }

    pub(crate) fn is_adjusted(&self) -> bool {
        Figure::DecidedShare.fit(&self.luck()).is_some()
    }

    /// How many games had each outcome. It needs the outcomes to have been kept.
    pub(crate) fn by_outcome(&self) -> ByOutcome {
        let mut games = ByOutcome::default();
        self.outcomes().for_each(|outcome| games[outcome.place()] += 1.0);
        games
    }

    pub(crate) fn raw_payoff(&self, side: Side) -> Share {
        Figure::Payoff(side).raw(&self.by_outcome()).expect("the cell has been played")
    }

    /// With the luck taken out if it can be.
    pub(crate) fn payoff(&self, side: Side) -> Share {
        Figure::Payoff(side).adjusted(&self.luck()).unwrap_or_else(|| self.raw_payoff(side))
    }

    /// How much higher [`Self::raw_payoff`] is here than in the same games of `other`, with a paired t interval.
    pub(crate) fn raw_gain_over(&self, other: &Self, side: Side) -> Estimate {
        let halves = |outcome| Figure::Payoff(side).of(outcome).map_or(0, |worth| (2.0 * worth) as i128);
        let gains = self.outcomes().zip(other.outcomes()).map(|(own, other)| halves(own) - halves(other));
        let (count, sum, squares) = gains.fold((0, 0, 0), |(n, sum, squares), it| (n + 1, sum + it, squares + it * it));
        mean(count, sum, squares).expect("both cells have been played").map(|halves| halves / 2.0).within(-1.0, 1.0)
    }

    /// The same with the luck taken out, if it can be.
    pub(crate) fn gain_over(&self, other: &Self, side: Side) -> Estimate {
        WeightedSum::difference(self, other, Figure::Payoff(side))
            .map_or_else(|| self.raw_gain_over(other, side), |it| it.within(Z))
    }
}
