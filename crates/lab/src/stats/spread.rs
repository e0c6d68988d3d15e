//! How much layouts really differ, beyond what the dice would make them seem to.

/// The standard deviation of the layouts' true win rates, from `(wins, games)` on each.
///
/// One-way analysis of variance with random effects and unequal groups. There is no estimate without two layouts
/// and some of them played more than once.
pub(crate) fn layout_spread(layouts: &[(u64, u64)]) -> Option<f64> {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        layouts.iter().map(|&(wins, games)| term(wins as f64, games as f64)).sum()
    };
    let (groups, total) = (layouts.len() as f64, sum(&|_, games| games));
    if groups < 2.0 || total < 2.0 * groups {
        return None;
    }
    let overall = sum(&|wins, _| wins) / total;
    let between = sum(&|wins, games| games * (wins / games - overall).powi(2)) / (groups - 1.0);
    let within = sum(&|wins, games| wins * (1.0 - wins / games)) / (total - groups);
    let group_size = (total - sum(&|_, games| games * games) / total) / (groups - 1.0);
    Some(((between - within) / group_size).max(0.0).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dice_are_taken_out_of_the_spread() {
        // Between: 10 * 0.09 * 2 = 1.8. Within: 1.6 * 2 / 18.
        let expected = ((1.8 - 3.2 / 18.0) / 10.0_f64).sqrt();
        assert!((layout_spread(&[(2, 10), (8, 10)]).unwrap() - expected).abs() < 1e-12);
        assert_eq!(layout_spread(&[(5, 10), (6, 10)]), Some(0.0));
        assert_eq!(layout_spread(&[(5, 10)]), None);
    }
}
