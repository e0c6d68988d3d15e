//! Estimates with the luck taken out, and the budgets that stop on them.

use watchsim_lab::{Batch, Budget, Compare, Matchups, Sensitivity, Sweep};
use watchsim_toy::crossing;

use super::*;

const ESTIMATE: [&str; 3] = ["summary", "estimate_low", "estimate_high"];
const DIFFERENCE: [&str; 3] = ["compare", "adjusted_difference_low", "adjusted_difference_high"];

fn run(seed: u64, sets: &[&str], budget: Budget) -> Findings {
    let scenarios = [crossing(sets)];
    findings(seed, |lab| Batch::new(lab, &scenarios, budget))
}

fn sweep(seed: u64, vary: &[&str], budget: Budget) -> Findings {
    let scenario = crossing(&[]);
    findings(seed, |lab| Sweep::new(lab, &scenario, &owned(vary), 0.5, budget))
}

fn compare(seed: u64, variants: &[&str], budget: Budget) -> Findings {
    let scenario = crossing(&[]);
    findings(seed, |lab| Compare::new(lab, &scenario, &owned(variants), false, budget))
}

#[test]
fn the_estimate_has_no_bias_and_the_variance_that_the_draw_leaves() {
    const SEEDS: u64 = 600;
    let errors: Vec<f64> = (1..=SEEDS)
        .map(|seed| numbers(&run(seed, &["chance=0.4"], Budget::Games(400)), "summary", "estimate")[0] - 0.4)
        .collect();
    let moment = |power| errors.iter().map(|error| error.powi(power)).sum::<f64>() / SEEDS as f64;
    // A straight line in a uniform draw explains 3p(1 - p) of whether it falls under p, which leaves 0.28 of 0.24.
    let variance = 0.28 * 0.24 / 400.0;
    assert!(moment(1).abs() < 3.0 * (variance / SEEDS as f64).sqrt(), "{}", moment(1));
    assert!((moment(2) / variance - 1.0).abs() < 3.0 * (2.0 / SEEDS as f64).sqrt(), "{}", moment(2) / variance);
}

#[test]
fn the_estimate_covers_at_its_stated_rate_under_each_budget() {
    assert_covers(0.15, ESTIMATE, 0, |seed| run(seed, &["chance=0.15"], Budget::Games(300)));
    // Half of the defender's wins are drawn instead, which leaves 0.3 against 0.35.
    assert_covers(0.3 / 0.65, ESTIMATE, 0, |seed| run(seed, &["chance=0.3", "truce=0.5"], Budget::Games(400)));
    assert_covers(0.4, ESTIMATE, 0, |seed| run(seed, &["chance=0.4"], Budget::Margin(0.02)));
    // The early looks could go either way.
    assert_covers(0.41, ESTIMATE, 0, |seed| run(seed, &["chance=0.41"], Budget::Auto));
    // So near to an edge, a run that stops early has strayed from the truth.
    assert_covers_at(0.92, 0.43, ESTIMATE, 0, |seed| run(seed, &["chance=0.43"], Budget::Auto));
}

#[test]
fn a_few_games_or_a_result_that_never_varies_leave_the_raw_share() {
    for (sets, games) in [("chance=0.5", 150), ("chance=1", 1000), ("chance=0.01", 1000)] {
        let found = run(1, &[sets], Budget::Games(games));
        let figures = |columns: [&str; 3]| columns.map(|column| numbers(&found, "summary", column)[0]);
        let raw = figures(["decided_share", "decided_low", "decided_high"]);
        assert_eq!((figures(["estimate", "estimate_low", "estimate_high"]), found.adjustment), (raw, None));
    }
    assert!(run(1, &[], Budget::Games(1000)).adjustment.is_some());
}

#[test]
fn a_margin_takes_a_quarter_of_the_games_of_a_precision() {
    let found = run(1, &[], Budget::Margin(0.01));
    let [games, low, high] = ["games", "estimate_low", "estimate_high"].map(|it| numbers(&found, "summary", it)[0]);
    // 1.96^2 * 0.25 * 0.25 / 0.01^2 = 2,400.
    assert!(high - low <= 0.02 && (2200.0..=2700.0).contains(&games), "{games}");
}

#[test]
fn auto_stops_a_lopsided_cell_early_and_plays_on_near_an_edge() {
    let found = sweep(1, &["chance=0.2,0.45,0.8"], Budget::Auto);
    let games = numbers(&found, "sweep", "games");
    assert!(games[0] <= 400.0 && games[1] >= 2400.0 && games[2] <= 400.0, "{games:?}");
}

#[test]
fn auto_seldom_gives_a_verdict_to_a_share_that_is_on_the_edge() {
    let verdict = |seed| texts(&run(seed, &["chance=0.45"], Budget::Auto), "summary", "verdict").remove(0);
    // At 5% the count has a mean of 20 and a deviation of 4.4.
    let claims = (1..=400).filter(|&seed| verdict(seed) != "undecided").count();
    assert!(claims <= 33, "{claims}");
}

#[test]
fn auto_plays_identical_cells_once() {
    let found = sweep(1, &["chance=0.2", "ford.enabled=true,false", "ford.depth=4,5,6"], Budget::Auto);
    let games = numbers(&found, "sweep", "games");
    // Without a ford, its three depths are one cell.
    assert_eq!((&games[3..], found.performance.games as f64), (&[200.0; 3][..], games[..4].iter().sum()));
}

#[test]
fn adjusted_differences_cover_at_their_stated_rate() {
    for (variant, budget) in [
        ("ford.depth=2", Budget::Games(400)),
        ("ford.depth=2,flag.height=4", Budget::Games(400)),
        ("ford.depth=2,flag.height=4", Budget::Auto),
    ] {
        assert_covers(0.12, DIFFERENCE, 1, |seed| compare(seed, &[variant], budget));
    }
}

#[test]
fn auto_rarely_claims_an_effect_where_there_is_none() {
    let variants = ["flag.height=10", "flag.height=11", "flag.height=12", "flag.height=13"];
    let claims = |seed| texts(&compare(seed, &variants, Budget::Auto), "compare", "adjusted_significant");
    // At 5% the count has a mean of 10 and a deviation of 3.
    let false_alarms = (1..=200).filter(|&seed| claims(seed).contains(&"true".to_owned())).count();
    assert!(false_alarms <= 19, "{false_alarms}");
}

#[test]
fn a_step_that_changes_no_game_stops_at_once_and_is_named() {
    let scenario = crossing(&[]);
    let vary = owned(&["flag.furled", "flag.height=4"]);
    let found = findings(1, |lab| Sensitivity::new(lab, &scenario, &vary, Budget::Auto));
    assert_eq!(texts(&found, "sensitivity", "changes_no_game"), ["", "false", "true"]);
    let games = numbers(&found, "sensitivity", "games");
    assert!(games[1] == games[0] && games[1] > 400.0 && games[2] == 400.0, "{games:?}");
    assert!(conclusions(&found).contains("flag.furled=true. No game that was played changed at all."));
}

#[test]
fn auto_plays_each_pair_of_the_control_one_way_round() {
    let scenario = crossing(&["chance=0.2"]);
    let control = Matchups::control_for(&scenario).unwrap();
    let found = findings(1, |lab| Matchups::new(lab, &scenario, control.as_ref(), "strong,weak", Budget::Auto));
    let shares = numbers(&found, "matchups", "control_share");
    assert!((shares[1] + shares[2] - 1.0).abs() < 1e-9);
    assert_shares(&shares, &[0.5, 0.7, 0.3, 0.5], 200);
    assert_shares(
        &numbers(&found, "matchups", "adjusted_bias").iter().map(|it| -it).collect::<Vec<_>>(),
        &[0.3; 4],
        200,
    );
    assert_eq!(found.performance.games as f64, numbers(&found, "matchups", "games").iter().sum::<f64>() + 3.0 * 200.0);
}
