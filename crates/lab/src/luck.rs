//! The luck of a run of games, in integers, and the regression that takes it out of a figure (a control variate).
//!
//! Odd and even games form two folds. Each is corrected by the slopes fitted on the other, which are independent of its
//! own luck, so the correction has a mean of exactly zero.

use serde::{Deserialize, Serialize};
use watchsim_tabletop::Luck;

use crate::outcome::Outcome;
use crate::stats::solve_linear;

/// A sum is tallied in parts of a win this small.
const UNIT: f64 = 1.0 / 1024.0;
/// The variance of a game's result with the luck out, over that of a slope before any game is seen. It keeps a sum that
/// is rare in one fold from being given a wild slope in the other.
const RIDGE: f64 = 0.04;
/// Games whose numbers leave the same remainder form a class. It is even, so that a class lies in one fold.
pub(crate) const CLASSES: usize = 64;

/// A figure for each of [`Outcome::ALL`].
pub(crate) type ByOutcome = [f64; Outcome::ALL.len()];

/// Empty if the game has no sums, or some of the games were stored without them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LuckTally {
    sums: usize,
    folds: [Fold; 2],
    /// Each class's total of each sum, if the cell is to be set against others on the same dice.
    classes: Vec<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Fold {
    games: [i64; Outcome::ALL.len()],
    /// Each outcome's total of each sum.
    totals: Vec<i64>,
    /// The total of each sum times itself and each earlier one.
    products: Vec<i64>,
}

/// What taking the luck out does to the mean of a figure that each game's outcome gives.
pub(crate) struct Fit {
    pub mean: f64,
    /// Of that mean.
    pub variance: f64,
    /// What a variance must be multiplied by, as each fold's error also reaches the other through its slopes.
    pub inflation: f64,
    slopes: [Vec<f64>; 2],
}

fn add(ours: &mut [i64], theirs: &[i64]) {
    ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours += theirs);
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

impl LuckTally {
    pub(crate) fn new(sums: usize, by_class: bool) -> Self {
        let (totals, products) = (vec![0; Outcome::ALL.len() * sums], vec![0; sums * (sums + 1) / 2]);
        let fold = Fold { totals, products, ..Fold::default() };
        Self { sums, folds: [fold.clone(), fold], classes: vec![0; if by_class { CLASSES * sums } else { 0 }] }
    }

    pub(crate) fn count(&mut self, game: u64, outcome: Outcome, luck: &Luck) {
        if self.sums == 0 {
            return;
        }
        let luck = luck.0.map(|sum| (f64::from(sum) / UNIT).round() as i64);
        let (luck, class) = (&luck[..self.sums], (game % CLASSES as u64) as usize);
        let fold = &mut self.folds[class % 2];
        fold.games[outcome.place()] += 1;
        add(&mut fold.totals[outcome.place() * self.sums..], luck);
        let pairs = (0..self.sums).flat_map(|row| luck[..=row].iter().map(move |other| luck[row] * other));
        fold.products.iter_mut().zip(pairs).for_each(|(total, product)| *total += product);
        add(self.classes.get_mut(class * self.sums..).unwrap_or_default(), luck);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        if self.sums != other.sums {
            *self = Self::default();
            return;
        }
        for (ours, theirs) in self.folds.iter_mut().zip(&other.folds) {
            add(&mut ours.games, &theirs.games);
            add(&mut ours.totals, &theirs.totals);
            add(&mut ours.products, &theirs.products);
        }
        add(&mut self.classes, &other.classes);
    }

    /// Adds `more` to this tally of so many `games`. With none, it takes on the other's sums.
    pub(crate) fn extend(&mut self, games: u64, more: &Self) {
        if games == 0 { self.clone_from(more) } else { self.merge(more) }
    }

    /// The lengths that a stored tally must have to be added to this one.
    pub(crate) fn shape(&self) -> (usize, [[usize; 2]; 2], usize) {
        (self.sums, self.folds.each_ref().map(|fold| [fold.totals.len(), fold.products.len()]), self.classes.len())
    }

    /// Gives each side the other's wins. The sums keep their signs, which the slopes take up.
    pub(crate) fn swap_sides(&mut self) {
        for fold in &mut self.folds {
            fold.games.swap(0, 1);
            let (attackers, rest) = fold.totals.split_at_mut(self.sums);
            attackers.swap_with_slice(&mut rest[..self.sums]);
        }
    }

    /// How many games had each outcome; `None` if there are no sums.
    pub(crate) fn games(&self) -> Option<ByOutcome> {
        let [even, odd] = &self.folds;
        (self.sums > 0).then(|| std::array::from_fn(|place| (even.games[place] + odd.games[place]) as f64))
    }

    /// Needs games in both folds.
    pub(crate) fn fit(&self, worth: &ByOutcome) -> Fit {
        let moments = self.folds.each_ref().map(|fold| Moments::of(fold, self.sums, worth));
        let slopes = [moments[1].slopes(), moments[0].slopes()];
        let (mut games, mut total, mut squares) = (0.0, 0.0, 0.0);
        for (fold, slopes) in moments.iter().zip(&slopes) {
            let explained: f64 = fold.products.iter().zip(slopes).map(|(row, slope)| slope * dot(row, slopes)).sum();
            games += fold.games;
            total += fold.worth - dot(slopes, &fold.totals);
            squares += fold.squares - 2.0 * dot(slopes, &fold.by_worth) + explained;
        }
        let (mean, inflation) = (total / games, 1.0 + 2.0 * self.sums as f64 / games);
        let variance = inflation * (squares - total * mean).max(0.0) / (games - 1.0) / games;
        Fit { mean, variance, inflation, slopes }
    }

    /// What the slopes of `fit`, which are of other games, would take from the total of these.
    pub(crate) fn explained_by(&self, fit: &Fit) -> f64 {
        let terms =
            self.folds.iter().zip(&fit.slopes).flat_map(|(fold, slopes)| fold.totals.iter().zip(slopes.iter().cycle()));
        terms.map(|(&total, slope)| total as f64 * UNIT * slope).sum()
    }

    /// What `fit` takes from the total of each class.
    pub(crate) fn corrections(&self, fit: &Fit) -> impl Iterator<Item = f64> {
        let correction = |(class, totals): (usize, &[i64])| {
            totals.iter().zip(&fit.slopes[class % 2]).map(|(&total, slope)| total as f64 * UNIT * slope).sum()
        };
        self.classes.chunks(self.sums).enumerate().map(correction)
    }
}

/// One fold's totals of a figure, of the sums, and of their products.
struct Moments {
    games: f64,
    worth: f64,
    squares: f64,
    totals: Vec<f64>,
    by_worth: Vec<f64>,
    products: Vec<Vec<f64>>,
}

impl Moments {
    fn of(fold: &Fold, sums: usize, worth: &ByOutcome) -> Self {
        let games = fold.games.map(|games| games as f64);
        let weighted = |weights: &ByOutcome| -> Vec<f64> {
            let by_outcome = |sum| -> ByOutcome { std::array::from_fn(|it| fold.totals[it * sums + sum] as f64) };
            (0..sums).map(|sum| dot(&by_outcome(sum), weights) * UNIT).collect()
        };
        let product = |one: usize, other: usize| {
            let (row, column) = (one.max(other), one.min(other));
            fold.products[row * (row + 1) / 2 + column] as f64 * UNIT * UNIT
        };
        Self {
            games: games.iter().sum(),
            worth: dot(&games, worth),
            squares: dot(&games, &worth.map(|it| it * it)),
            totals: weighted(&worth.map(|_| 1.0)),
            by_worth: weighted(worth),
            products: (0..sums).map(|row| (0..sums).map(|column| product(row, column)).collect()).collect(),
        }
    }

    /// Ridge regression of the figure on the sums, with an intercept.
    fn slopes(&self) -> Vec<f64> {
        let equation = |(row, products): (usize, &Vec<f64>)| {
            let mean = self.totals[row] / self.games;
            let mut terms: Vec<f64> = products.iter().zip(&self.totals).map(|(it, total)| it - mean * total).collect();
            terms[row] += RIDGE;
            (terms, self.by_worth[row] - mean * self.worth)
        };
        let (matrix, right) = self.products.iter().enumerate().map(equation).unzip();
        solve_linear(matrix, right)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINS: ByOutcome = [1.0, 0.0, 0.0, 0.0];

    /// The attacker wins if a fair coin falls his way, and it does in 3 of every 5 of these games.
    fn tosses(games: std::ops::Range<u64>) -> LuckTally {
        let mut tally = LuckTally::new(1, true);
        for game in games {
            let (outcome, luck) = if game % 5 < 3 { (Outcome::AttackerWon, 0.5) } else { (Outcome::DefenderWon, -0.5) };
            tally.count(game, outcome, &Luck([luck; Luck::MOST_SUMS]));
        }
        tally
    }

    #[test]
    fn a_result_that_is_all_luck_comes_back_to_its_true_chance() {
        let tally = tosses(0..6400);
        let fit = tally.fit(&WINS);
        assert!((fit.mean - 0.5).abs() < 1e-4 && fit.variance < 1e-10, "{} {}", fit.mean, fit.variance);
        assert!((tally.corrections(&fit).sum::<f64>() - 640.0).abs() < 0.1);
    }

    #[test]
    fn games_that_were_stored_without_luck_leave_none() {
        let mut tally = tosses(0..100);
        tally.merge(&LuckTally::default());
        assert_eq!(tally.games(), None);
    }
}
