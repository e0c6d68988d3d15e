use watchsim_lab::{Budget, Matchups};
use watchsim_toy::crossing;

use super::*;

fn matchups(seed: u64, sets: &[&str], list: &str, games: u64) -> Findings {
    let scenario = crossing(sets);
    let control = Matchups::control_for(&scenario).unwrap();
    findings(seed, |lab| Matchups::new(lab, &scenario, control.as_ref(), list, Budget::Games(games)))
}

#[test]
fn the_control_tells_the_scenarios_bias_from_a_forces_strength() {
    let found = matchups(1, &["ford.depth=3", "roles.fixed=false"], "all", 10_000);
    assert_eq!(texts(&found, "matchups", "attacker.force")[..5], ["even", "even", "even", "even", "strong"]);
    assert_eq!(texts(&found, "matchups", "defender")[..4], ["even", "strong", "waders", "weak"]);
    assert_shares(&numbers(&found, "matchups", "decided_share")[..4], &[0.58, 0.48, 0.38, 0.68], 10_000);
    assert_shares(&numbers(&found, "matchups", "control_share")[..4], &[0.5, 0.4, 0.5, 0.6], 10_000);
    assert_shares(&numbers(&found, "matchups", "bias")[..2], &[0.08, 0.08], 10_000);
    let third = 0.1 / 3.0;
    let shares = [0.5 - 2.0 * third, 0.6 - third, 0.7, 0.3];
    assert_shares(&numbers(&found, "forces", "share"), &shares, 10_000);
    assert_shares(&numbers(&found, "forces", "edge")[2..3], &[0.2], 10_000);
    assert!(conclusions(&found).contains("in points: waders +"), "{}", conclusions(&found));
}

#[test]
fn intervals_over_cells_that_share_their_dice_cover_at_their_stated_rate() {
    let experiment = |seed| matchups(seed, &["stall=0.2"], "waders,weak", 400);
    assert_covers(0.8, ["forces", "ci_low", "ci_high"], 0, experiment);
    assert_covers(0.2, ["forces", "edge_low", "edge_high"], 0, experiment);
}

#[test]
fn a_list_needs_two_different_known_forces() {
    let scenario = crossing(&[]);
    for (list, cause) in [("even", "two names or more"), ("even,Even", "twice"), ("even,waek", "`weak`?")] {
        let faults = refusal(|lab| Matchups::new(lab, &scenario, None, list, Budget::Games(1)));
        assert!(faults.contains(cause), "{faults}");
    }
}
