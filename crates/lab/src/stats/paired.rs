//! Differences between two shares measured on the same games.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Estimate, Z};

/// Pairs of games, counted by whether something happened in only the first or only the second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PairedCounts {
    pub pairs: u64,
    pub lost: u64,
    pub gained: u64,
}

impl FromIterator<(bool, bool)> for PairedCounts {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        pairs.into_iter().fold(Self::default(), |count, (before, after)| Self {
            pairs: count.pairs + 1,
            lost: count.lost + u64::from(before && !after),
            gained: count.gained + u64::from(after && !before),
        })
    }
}

impl PairedCounts {
    /// The second share less the first.
    pub(crate) fn change(self) -> f64 {
        (self.gained as f64 - self.lost as f64) / self.pairs as f64
    }

    /// [`Self::change`] with Tango's score interval. Pairs must be independent of each other.
    pub(crate) fn difference(self) -> Estimate {
        let value = self.change();
        Estimate { value, low: self.limit(value, -1.0), high: self.limit(value, 1.0) }
    }

    /// Bisects between a difference that the score test accepts and one that it does not.
    fn limit(self, mut accepted: f64, mut rejected: f64) -> f64 {
        for _ in 0..60 {
            let middle = (accepted + rejected) / 2.0;
            *(if self.accepts(middle) { &mut accepted } else { &mut rejected }) = middle;
        }
        accepted
    }

    fn accepts(self, difference: f64) -> bool {
        let (n, gained, lost) = (self.pairs as f64, self.gained as f64, self.lost as f64);
        // The likeliest chance of a loss, given this difference, is the root of a quadratic.
        let linear = (2.0 * n - gained + lost) * difference - gained - lost;
        let constant = -lost * difference * (1.0 - difference);
        let loss = ((linear * linear - 8.0 * n * constant).max(0.0).sqrt() - linear) / (4.0 * n);
        let variance = n * (2.0 * loss + difference * (1.0 - difference));
        (gained - lost - n * difference).powi(2) <= Z * Z * variance
    }

    /// McNemar's exact two-sided test of no difference.
    pub(crate) fn p_value(self) -> f64 {
        if self.gained == self.lost {
            return 1.0;
        }
        let coin = Binomial::new(0.5, self.gained + self.lost).expect("a half is a probability");
        (2.0 * coin.cdf(self.gained.min(self.lost))).min(1.0)
    }
}

/// Holm's step-down adjustment. Claiming those below 5% keeps the chance of any false claim below 5%.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut floor = 0.0_f64;
    for (rank, &place) in order.iter().enumerate() {
        floor = floor.max(p_values[place] * (p_values.len() - rank) as f64).min(1.0);
        adjusted[place] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tango_and_mcnemar_match_the_example_in_fagerland_2014() {
        let airways = PairedCounts { pairs: 21, lost: 7, gained: 1 };
        let found = airways.difference();
        assert!((found.low + 0.517).abs() < 5e-4 && (found.high + 0.026).abs() < 5e-4, "{found:?}");
        assert!((airways.p_value() - 18.0 / 256.0).abs() < 1e-12);
    }

    #[test]
    fn pairs_that_all_agree_differ_by_exactly_zero_within_the_closed_form() {
        let found = PairedCounts { pairs: 50, lost: 0, gained: 0 }.difference();
        let reach = Z * Z / (50.0 + Z * Z);
        assert_eq!(found.value, 0.0);
        assert!((found.high - reach).abs() < 1e-9 && (found.low + reach).abs() < 1e-9, "{found:?}");
    }

    #[test]
    fn pairs_that_all_differ_reach_the_end_of_the_scale() {
        let found = PairedCounts { pairs: 30, lost: 0, gained: 30 }.difference();
        assert_eq!((found.value, found.high), (1.0, 1.0));
        assert!((found.low - (30.0 - Z * Z) / (30.0 + Z * Z)).abs() < 1e-9, "{found:?}");
    }

    #[test]
    fn holm_steps_down_and_never_reorders() {
        let adjusted = holm(&[0.01, 0.04, 0.03, 0.005]);
        for (found, expected) in adjusted.iter().zip([0.03, 0.06, 0.06, 0.02]) {
            assert!((found - expected).abs() < 1e-12, "{adjusted:?}");
        }
    }
}
