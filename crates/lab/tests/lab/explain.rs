use watchsim_lab::{Budget, Explain};
use watchsim_toy::crossing;

use super::*;

fn explain(seed: u64, sets: &[&str], games: u64) -> Findings {
    let scenario = crossing(sets);
    findings(seed, |lab| Explain::new(lab, &scenario, Budget::Games(games)))
}

#[track_caller]
fn assert_ledger(sets: &[&str], expected: &[(&str, f64)]) {
    let found = explain(1, sets, 20_000);
    assert_eq!(texts(&found, "explain", "part"), expected.iter().map(|it| it.0).collect::<Vec<_>>());
    let effects = numbers(&found, "explain", "effect");
    assert!(effects.iter().zip(expected).all(|(found, (_, planted))| (found - planted).abs() < 0.01), "{effects:?}");
}

#[test]
fn it_recovers_planted_effects() {
    // Each inch of the ford over 5 costs the attacker 4 points, and each pip off the signal's roll 3.
    let sets = ["attacker.force=strong", "ford.depth=8", "signal.roll=4"];
    assert_ledger(&sets, &[("forces", 0.1), ("ford", -0.12), ("signal", -0.06)]);
}

#[test]
fn what_two_parts_do_only_together_is_shared_evenly() {
    assert_ledger(&["attacker.force=waders"], &[("forces", 0.1), ("ford", 0.1), ("signal", 0.0)]);
    let told = |sets| conclusions(&explain(1, sets, 20_000));
    assert!(told(&["attacker.force=waders"]).contains("Added last, the choice of forces is worth +"));
    assert!(!told(&["attacker.force=strong", "ford.depth=9"]).contains("Added last"));
}

#[test]
fn forces_that_take_either_role_by_lot_favour_neither_side() {
    let sets = ["attacker.force=strong", "roles.fixed=false", "ford.depth=7"];
    assert_ledger(&sets, &[("forces", 0.0), ("ford", -0.08), ("signal", 0.0)]);
}

#[test]
fn a_bias_that_belongs_to_no_part_has_a_row_of_its_own() {
    assert_ledger(&["chance=0.7", "signal.roll=2"], &[("ford", 0.0), ("signal", -0.12), ("other", 0.2)]);
}

#[test]
fn the_parts_add_up_to_the_share_less_a_half() {
    let sets = ["attacker.force=waders", "ford.depth=9", "signal.roll=3"];
    let sum: f64 = numbers(&explain(1, &sets, 1000), "explain", "effect").iter().sum();
    let share = numbers(&batch::run(1, &sets, Budget::Games(1000)), "summary", "estimate")[0];
    assert!((0.5 + sum - share).abs() < 0.002, "{sum} and {share}");
}

#[test]
fn an_effects_interval_covers_at_its_stated_rate() {
    let small = |seed| explain(seed, &["ford.depth=8", "signal.roll=4"], 400);
    assert_covers(-0.12, ["explain", "effect_low", "effect_high"], 0, small);
}

#[test]
fn nothing_is_explained_if_every_game_is_drawn() {
    let found = explain(1, &["stall=1"], 100);
    assert!(found.tables.iter().all(|table| table.stem != "explain"));
    assert!(conclusions(&found).starts_with("Nothing can be explained"));
}
