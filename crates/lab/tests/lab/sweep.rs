use watchsim_lab::{Budget, Sweep};
use watchsim_toy::crossing;

use super::*;

fn sweep(sets: &[&str], vary: &[&str], budget: Budget) -> Findings {
    let scenario = crossing(sets);
    findings(3, |lab| Sweep::new(lab, &scenario, &owned(vary), 0.5, budget))
}

#[test]
fn a_cell_equals_a_run_with_the_same_settings_and_seed() {
    for budget in [Budget::Games(700), Budget::Precision(0.02)] {
        let found = sweep(&["stall=0.1"], &["ford.depth=2,8", "attacker.force=weak,strong"], budget);
        let run = batch::run(3, &["stall=0.1", "ford.depth=8", "attacker.force=weak"], budget);
        let (table, summary) = (found.find("sweep").unwrap(), run.find("summary").unwrap());
        assert_eq!(table.columns, [owned(&["ford.depth", "attacker.force"]), summary.columns.clone()].concat());
        assert_eq!(table.rows[2][2..], summary.rows[0]);
    }
}

#[test]
fn values_are_ranges_with_both_ends_lists_dice_or_the_knobs_own() {
    for (vary, expected) in [
        ("ford.depth=1..3", "1 2 3"),
        ("ford.depth=7\"..2\":2", "7 5 3 2"),
        ("ford.depth=1,4..5,1", "1 4 5"),
        ("chance=10%..40%:10%", "0.1 0.2 0.3 0.4"),
        ("chance=0,1; 0,25..0,75:0,25", "0.1 0.25 0.5 0.75"),
        ("volley=D6..3d6", "D6 2D6 3D6"),
        ("volley=2D6-1..2D6+1", "2D6-1 2D6 2D6+1"),
        ("signal.roll", "2 3 4 5 6"),
        ("truce", "0 0.4 0.8"),
        ("ford.wading", "ankles knees"),
    ] {
        let key = vary.split('=').next().unwrap();
        assert_eq!(texts(&sweep(&[], &[vary], Budget::Games(1)), "sweep", key).join(" "), expected);
    }
}

#[test]
fn the_crossing_is_found_for_each_value_of_the_other_keys() {
    let found = sweep(&["chance=0.52"], &["ford.depth=0..9", "attacker.force=weak,even"], Budget::Games(40_000));
    assert_eq!(texts(&found, "crossings", "others"), ["attacker.force=weak", "attacker.force=even"]);
    let crossings = numbers(&found, "crossings", "crossing");
    // A share's standard error is a quarter of a point, or a sixteenth of an inch.
    assert!((crossings[0] - 3.0).abs() < 0.25 && (crossings[1] - 5.5).abs() < 0.25, "{crossings:?}");
    let told = conclusions(&sweep(&["chance=0.1"], &["ford.depth=3..5", "flag.furled"], Budget::Games(500)));
    assert!(told.contains("below 50.0% in every cell") && told.contains("on any result: flag.furled."), "{told}");
}

#[test]
fn bad_values_idle_keys_and_too_many_cells_are_refused() {
    let scenario = crossing(&["signal.enabled=false"]);
    let cases: [(&[&str], &str); 8] = [
        (&["ford.depth=8..10"], "nobody can cross"),
        (&["ford.depth=1..11"], "out of range"),
        (&["ford.depth=1..3:0.5"], "not a step"),
        (&["volley=D3..2D6"], "list the values"),
        (&["signal.roll=4..6"], "does nothing"),
        (&["truce", "Truce=0"], "varied twice"),
        (&["terrain.seed=1..999999999"], "limit of 100000 cells"),
        (&["terrain.seed=1..400", "flag.height=1..400"], "limit of 100000 cells"),
    ];
    for (vary, cause) in cases {
        let faults = refusal(|lab| Sweep::new(lab, &scenario, &owned(vary), 0.5, Budget::Games(1)));
        assert!(faults.contains(cause), "{vary:?}: {faults}");
    }
    assert_eq!(texts(&sweep(&[], &["signal.enabled", "signal.roll=5,6"], Budget::Games(1)), "sweep", "games").len(), 4);
}
