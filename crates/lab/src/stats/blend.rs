//! Averages and differences of shares over cells that were played on the same dice.
//!
//! Game K of every cell shares its dice, so the cells are not independent but the game numbers are. A variance
//! therefore sums each game number's influence over the cells before squaring it (the delta method, clustered). Luck is
//! not kept game by game, so with it taken out the clusters are classes of game numbers.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Estimate;
use super::interval::t_for;
use crate::figure::Figure;
use crate::luck::CLASSES;
use crate::tally::Tally;

const FREEDOM: f64 = CLASSES as f64 - 1.0;
/// With fewer games that come out differently, the variance of a difference is too rough to use.
const FEWEST_DISCORDS: usize = 30;

/// A weighted sum of cells' shares.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WeightedSum {
    value: f64,
    error: f64,
    /// Whether luck was taken out of any of the cells.
    is_adjusted: bool,
    /// The least and the most that it can be.
    bounds: [f64; 2],
}

impl WeightedSum {
    /// `None` if no game of some cell counts.
    pub(crate) fn raw(terms: &[(f64, &Tally)], figure: Figure) -> Option<Self> {
        let games = terms.iter().map(|(_, tally)| tally.score().games()).max()?;
        let (value, influences) = influences(terms, figure, games as usize)?;
        let bounds = [f64::min, f64::max].map(|part| terms.iter().map(|&(weight, _)| part(weight, 0.0)).sum());
        Some(Self { value, error: influences.iter().map(|it| it * it).sum::<f64>().sqrt(), is_adjusted: false, bounds })
    }

    /// With the luck taken out of each cell that it can be.
    pub(crate) fn adjusted(terms: &[(f64, &Tally)], figure: Figure) -> Option<Self> {
        let mut blend = Self::raw(terms, figure)?;
        let (mut influences, mut inflation) = (influences(terms, figure, CLASSES)?.1, 1.0_f64);
        for &(weight, tally) in terms {
            let (luck, games) = (tally.luck(), tally.score().games());
            let Some((_, fit)) = figure.fit(&luck) else { continue };
            for ((influence, correction), class) in influences.iter_mut().zip(luck.corrections(&fit)).zip(0..) {
                let members = games / CLASSES as u64 + u64::from((1..=games % CLASSES as u64).contains(&class));
                *influence -= weight * (correction + members as f64 * fit.mean) / games as f64;
            }
            blend.value += weight * fit.mean;
            (blend.is_adjusted, inflation) = (true, inflation.max(fit.inflation));
        }
        if blend.is_adjusted {
            let squares: f64 = influences.iter().map(|it| it * it).sum();
            blend.error = (inflation * squares * CLASSES as f64 / FREEDOM).sqrt();
        }
        Some(blend)
    }

    /// One cell's adjusted share less another's over the same games; `None` if the raw counts say it better.
    pub(crate) fn difference(one: &Tally, other: &Tally, figure: Figure) -> Option<Self> {
        let discords = one.outcomes().zip(other.outcomes()).filter(|&(one, other)| figure.of(one) != figure.of(other));
        let is_enough = discords.count() >= FEWEST_DISCORDS;
        Self::adjusted(&[(1.0, one), (-1.0, other)], figure).filter(|blend| blend.is_adjusted && is_enough)
    }

    /// With an interval as sure as `z` standard errors of a normal distribution.
    pub(crate) fn within(self, z: f64) -> Estimate {
        let reach = self.error * if self.is_adjusted { t_for(z, FREEDOM) } else { z };
        Estimate::around(self.value, reach).within(self.bounds[0], self.bounds[1])
    }

    /// The two-sided t test of its being zero.
    pub(crate) fn p_value(self) -> f64 {
        let t = StudentsT::new(0.0, 1.0, FREEDOM).expect("there are many classes");
        if self.value == 0.0 { 1.0 } else { 2.0 * t.sf((self.value / self.error).abs()) }
    }
}

/// The raw sum, and the influence on it of the games whose numbers leave each remainder on division by `classes`.
fn influences(terms: &[(f64, &Tally)], figure: Figure, classes: usize) -> Option<(f64, Vec<f64>)> {
    let (mut value, mut influences) = (0.0, vec![0.0; classes]);
    for &(weight, tally) in terms {
        let share = figure.raw(&tally.by_outcome())?;
        let each = figure.influences(share, 1.0);
        value += weight * share.value;
        for (outcome, game) in tally.outcomes().zip(1..) {
            influences[game % classes] += weight * each[outcome.place()];
        }
    }
    Some((value, influences))
}
