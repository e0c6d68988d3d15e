//! The best mix of plans in a two-player zero-sum game.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// The mix of rows that guarantees the largest payoff whichever column is chosen, and that payoff.
pub(crate) fn solve_zero_sum(payoffs: &[Vec<f64>]) -> (Vec<f64>, f64) {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let value = problem.add_var(1.0, (-1.0, 1.0));
    let weights: Vec<_> = payoffs.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(weights.iter().map(|&weight| (weight, 1.0)), ComparisonOp::Eq, 1.0);
    for column in 0..payoffs[0].len() {
        let earned = weights.iter().zip(payoffs).map(|(&weight, row)| (weight, row[column]));
        problem.add_constraint(std::iter::once((value, -1.0)).chain(earned), ComparisonOp::Ge, 0.0);
    }
    let solution = problem.solve().ok().and_then(|outcome| outcome.into_solution().ok());
    let solution = solution.expect("a finite zero-sum game has a value");
    (weights.iter().map(|&weight| solution[weight].max(0.0)).collect(), solution[value])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_two_by_two_game_matches_its_closed_form() {
        let (mix, value) = solve_zero_sum(&[vec![0.7, 0.2], vec![0.4, 0.6], vec![0.1, 0.1]]);
        assert!((value - 0.34 / 0.7).abs() < 1e-9, "{value}");
        assert!((mix[0] - 2.0 / 7.0).abs() < 1e-9 && mix[2] < 1e-9, "{mix:?}");
    }
}
