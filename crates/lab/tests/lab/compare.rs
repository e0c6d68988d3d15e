use watchsim_lab::{Budget, Compare, Sensitivity};
use watchsim_toy::crossing;

use super::*;

fn compare(seed: u64, sets: &[&str], variants: &[&str], budget: Budget) -> Findings {
    let scenario = crossing(sets);
    findings(seed, |lab| Compare::new(lab, &scenario, &owned(variants), variants.is_empty(), budget))
}

#[test]
fn differences_are_paired_and_a_variant_equal_to_the_baseline_differs_by_exactly_zero() {
    let found = compare(1, &[], &["ford.depth=5", "ford.depth=4,volley=2D6+1", "flood"], Budget::Games(10_000));
    assert_eq!(texts(&found, "compare", "variant")[0], "baseline");
    let differences = numbers(&found, "compare", "difference");
    assert_eq!(differences[..2], [0.0, 0.0]);
    assert_shares(&[differences[2], -differences[3]], &[0.05, 0.12], 10_000);
    assert_eq!(texts(&found, "compare", "significant"), ["false", "false", "true", "true"]);
    // Unpaired, the interval would reach 1.4 points each way.
    assert!(numbers(&found, "compare", "difference_high")[2] - differences[2] < 0.005);
    assert!(conclusions(&found).contains("No effect on who won any game: ford.depth=5."));
}

#[test]
fn paired_intervals_cover_at_their_stated_rate_whether_or_not_the_dice_stay_in_step() {
    for variant in ["ford.depth=3", "ford.depth=3,flag.height=4"] {
        let experiment = |seed| compare(seed, &[], &[variant], Budget::Games(400));
        assert_covers(0.08, ["compare", "difference_low", "difference_high"], 1, experiment);
    }
}

#[test]
fn many_variants_with_no_effect_rarely_raise_a_single_claim() {
    let variants: Vec<String> = (10..22).map(|height| format!("flag.height={height}")).collect();
    let variants: Vec<&str> = variants.iter().map(String::as_str).collect();
    let claims = |seed| texts(&compare(seed, &[], &variants, Budget::Games(300)), "compare", "significant");
    // Uncorrected, about a third of the experiments would. At 5% the count has a mean of 10 and a deviation of 3.
    let false_alarms = (1..=200).filter(|&seed| claims(seed).contains(&"true".to_owned())).count();
    assert!(false_alarms <= 19, "{false_alarms}");
}

#[test]
fn a_variant_that_only_makes_draws_is_not_called_harmless() {
    let told = conclusions(&compare(1, &[], &["truce=0.4"], Budget::Games(2000)));
    assert!(told.starts_with("truce=0.4 moves the share of draws by +") && !told.contains("No "), "{told}");
}

#[test]
fn readings_are_each_compared_with_the_default() {
    let found = compare(1, &[], &[], Budget::Games(2000));
    assert_eq!(texts(&found, "compare", "variant"), ["baseline", "ford.wading=knees", "flag.furled=true"]);
    assert_eq!(texts(&found, "compare", "significant"), ["false", "true", "false"]);
}

#[test]
fn a_precision_applies_to_the_differences() {
    let found = compare(1, &[], &["ford.depth=4"], Budget::Precision(0.005));
    let [games, low, high] = ["games", "difference_low", "difference_high"].map(|it| numbers(&found, "compare", it)[1]);
    // Four games in a hundred change, which needs 1.96^2 * 0.0384 / 0.005^2 = 5,900 games.
    assert!(high - low <= 0.01 && (5000.0..=8000.0).contains(&games), "{games}");
}

#[test]
fn every_bad_variant_is_refused_before_play_and_an_overruled_overlay_is_noted() {
    let (scenario, variants) =
        (crossing(&["signal.enabled=false"]), owned(&["signal.roll=4", "ford.depth=10", "flod"]));
    let faults = refusal(|lab| Compare::new(lab, &scenario, &variants, false, Budget::Games(1)));
    for cause in ["does nothing", "nobody can cross", "did you mean `flood`?"] {
        assert!(faults.contains(cause), "{faults}");
    }
    assert!(compare(1, &["ford.depth=4"], &["flood"], Budget::Games(10)).notes[0].contains("overruled"));
}

#[test]
fn sensitivity_ranks_the_rules_and_does_not_flag_one_with_no_effect() {
    let scenario = crossing(&["ford.depth=9", "chance=0.66"]);
    let found = findings(1, |lab| Sensitivity::new(lab, &scenario, &[], Budget::Games(100_000)));
    let keys = texts(&found, "sensitivity", "key");
    assert_eq!(keys[..6], ["baseline", "ford.enabled", "ford.depth", "signal.roll", "volley", "volley"]);
    assert_eq!(texts(&found, "sensitivity", "to")[4..6], ["2D6-1", "2D6+1"]);
    let sizes: Vec<f64> = numbers(&found, "sensitivity", "difference")[1..6].iter().map(|it| it.abs()).collect();
    assert_shares(&sizes, &[0.16, 0.04, 0.03, 0.01, 0.01], 100_000);
    let told = conclusions(&found);
    assert!(told.contains("No measurable effect: flag.height.") && told.contains("truce from 0 to 0.4"), "{told}");
    assert_eq!(found.notes, ["ford.depth=10 was left out, because nobody can cross the ford."]);
}
