//! What a tuned scenario must achieve, and how far a trial falls short of it.

use super::condition::Condition;
use super::trial::Trial;
use crate::stats::{Estimate, Share, Z, wilson, z_for};

/// What missing the target by a whole tolerance more costs, in the units of a change's size: a small change is 1.
const COST_OF_A_MISS: f64 = 8.0;
/// What it costs to break a condition or the limit on draws by all games. It is dearer than missing the target.
const COST_OF_A_BREACH: f64 = 1200.0;
/// Draws may rise by this share of all games, and by a quarter of themselves: a closer contest has more of them.
const EXTRA_DRAWS: f64 = 0.02;

/// How much further from the target new plans may take an option. A short search measures no more closely.
const LEEWAY: f64 = 0.04;

/// What is brought to the target when there are several pairings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Mean,
    /// The pairing furthest from it.
    Worst,
}

pub(super) struct Goal {
    pub target: f64,
    pub tolerance: f64,
    pub aim: Aim,
    pub most_draws: Option<f64>,
    pub conditions: Vec<Condition>,
}

/// A figure and its standard error. A figure that could not be measured is NaN.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gauge {
    pub value: f64,
    pub error: f64,
}

impl From<Option<Estimate>> for Gauge {
    fn from(estimate: Option<Estimate>) -> Self {
        estimate.map_or(Self { value: f64::NAN, error: 0.0 }, |it| Self { value: it.value, error: it.half_width() / Z })
    }
}

impl Goal {
    /// All that a trial is judged on: the share of draws, each condition's figure, and then the shares aimed at.
    pub(crate) fn gauges(&self, trial: &Trial) -> Vec<Gauge> {
        let draws = wilson(trial.total().draws, trial.games());
        let figures = self.conditions.iter().zip(&trial.moments).map(|(condition, &moments)| condition.figure(moments));
        let shares: Vec<_> = match self.aim {
            Aim::Mean => vec![self.share(trial)],
            Aim::Worst => trial.shares.iter().map(|share| share.map(|it| it.within(Z))).collect(),
        };
        [draws].into_iter().chain(figures).chain(shares).map(Gauge::from).collect()
    }

    /// Whether the gauge in this place is a share that changes move further in the middle than near 0 or 1.
    pub(crate) fn saturates(&self, gauge: usize) -> bool {
        gauge > 0 && self.conditions.get(gauge - 1).is_none_or(Condition::is_share)
    }

    /// The attacker's share of decided games that is aimed at. The worst pairing's interval allows for its being
    /// chosen from all of them.
    pub(super) fn share(&self, trial: &Trial) -> Option<Estimate> {
        self.combine(&trial.shares)
    }

    /// The same with the luck left in.
    pub(super) fn raw_share(&self, trial: &Trial) -> Option<Estimate> {
        self.combine(&trial.scores.iter().map(|it| it.share()).collect::<Vec<_>>())
    }

    fn combine(&self, shares: &[Option<Share>]) -> Option<Estimate> {
        let z = if self.aim == Aim::Worst { z_for(shares.len()) } else { Z };
        let shares: Vec<Estimate> = shares.iter().flatten().map(|share| share.within(z)).collect();
        if self.aim == Aim::Worst || shares.len() < 2 {
            return shares.into_iter().max_by(|a, b| self.miss(a.value).total_cmp(&self.miss(b.value)));
        }
        let reach = shares.iter().map(|share| share.half_width().powi(2)).sum::<f64>().sqrt();
        let total = Estimate::around(shares.iter().map(|share| share.value).sum(), reach);
        Some(total.map(|sum| (sum / shares.len() as f64).clamp(0.0, 1.0)))
    }

    /// How far above the target the share is.
    pub(super) fn excess(&self, trial: &Trial) -> f64 {
        self.share(trial).map_or(0.0, |share| share.value - self.target)
    }

    pub(super) fn miss(&self, share: f64) -> f64 {
        (share - self.target).abs()
    }

    pub(crate) fn draw_limit(&self, baseline: &Trial) -> f64 {
        self.most_draws.unwrap_or_else(|| 1.25 * draw_share(baseline) + EXTRA_DRAWS)
    }

    /// The cost of falling short, with each gauge moved `caution` standard errors the wrong way.
    ///
    /// It is nothing only well inside the bounds, so that what the search prefers survives fresh dice.
    pub(super) fn shortfall(&self, gauges: &[Gauge], draw_limit: f64, caution: f64) -> f64 {
        const MARGIN: f64 = 0.005;
        if gauges.iter().any(|gauge| gauge.value.is_nan()) {
            return f64::INFINITY;
        }
        let (figures, shares) = gauges[1..].split_at(self.conditions.len());
        let miss = shares.iter().map(|it| self.miss(it.value) + caution * it.error).fold(0.0, f64::max);
        let excesses =
            self.conditions.iter().zip(figures).map(|(condition, it)| condition.excess(it.value, caution * it.error));
        let breach = excesses.map(|excess| (excess + MARGIN).max(0.0)).sum::<f64>()
            + (gauges[0].value + caution * gauges[0].error - draw_limit).max(0.0);
        COST_OF_A_MISS * (miss / self.tolerance - 0.5).max(0.0) + COST_OF_A_BREACH * breach
    }

    pub(crate) fn is_on_target(&self, trial: &Trial) -> bool {
        self.share(trial).is_some_and(|share| self.miss(share.value) <= self.tolerance)
    }

    /// Whether it stays near the target when both sides plan anew, or has not been tried so.
    pub(super) fn survives(&self, trial: &Trial) -> bool {
        let moved = trial.replanned.zip(self.share(trial));
        moved.is_none_or(|(replanned, share)| {
            self.miss(replanned) <= self.miss(share.value).max(self.tolerance) + LEEWAY
                || (replanned - share.value).abs() <= trial.replanned_margin
        })
    }

    pub(super) fn unmet(&self, trial: &Trial) -> Vec<&Condition> {
        let conditions = self.conditions.iter().zip(&trial.moments);
        let unmet =
            conditions.filter(|&(it, &moments)| !it.figure(moments).is_some_and(|figure| it.is_met_by(figure.value)));
        unmet.map(|(condition, _)| condition).collect()
    }

    pub(super) fn accepts(&self, trial: &Trial, draw_limit: f64) -> bool {
        self.is_on_target(trial)
            && self.survives(trial)
            && draw_share(trial) <= draw_limit
            && self.unmet(trial).is_empty()
    }
}

pub(super) fn draw_share(trial: &Trial) -> f64 {
    trial.total().draws as f64 / trial.games() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::Score;

    #[test]
    fn new_plans_undo_an_option_only_by_more_than_their_dice_could() {
        let goal = Goal { target: 0.5, tolerance: 0.02, aim: Aim::Mean, most_draws: None, conditions: Vec::new() };
        let survives = |(replanned, margin)| {
            let mut trial = Trial::new(Vec::new(), 1, 0);
            trial.shares[0] = Score { attacker_wins: 5000, defender_wins: 5000, draws: 0 }.share();
            (trial.replanned, trial.replanned_margin) = (Some(replanned), margin);
            goal.survives(&trial)
        };
        assert_eq!([(0.55, 0.01), (0.6, 0.01), (0.6, 0.14), (0.3, 0.14)].map(survives), [true, false, true, false]);
    }
}
