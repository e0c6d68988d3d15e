use watchsim_lab::{Aim, Budget, Tune, TuneRequest};
use watchsim_toy::crossing;

use super::*;

pub fn request() -> TuneRequest {
    TuneRequest {
        target: 0.5,
        tolerance: 0.02,
        vary: Vec::new(),
        across: None,
        aim: Aim::Mean,
        conditions: Vec::new(),
        most_draws: None,
        most_changes: 6,
        search_games: Some(400_000),
    }
}

fn tune(seed: u64, sets: &[&str], request: &TuneRequest) -> Findings {
    let scenario = crossing(sets);
    findings(seed, |lab| Tune::new(lab, &scenario, request, Budget::Games(20_000)))
}

/// A column's value in the row of the option that was chosen.
pub fn chosen(found: &Findings, name: &str) -> String {
    let row = texts(found, "tune", "chosen").iter().position(|chosen| chosen == "true").unwrap();
    texts(found, "tune", name).swap_remove(row)
}

#[test]
fn a_planted_optimum_is_found_with_alternatives() {
    for seed in 1..=5 {
        let found = tune(seed, &["chance=0.62"], &request());
        assert_eq!(chosen(&found, "changes"), "ford.depth=8", "seed {seed}");
        assert!(texts(&found, "tune", "changes").contains(&"signal.roll=2".to_owned()), "seed {seed}");
    }
}

#[test]
fn changes_are_combined_when_none_is_enough_and_an_unplayable_end_is_no_obstacle() {
    for seed in 1..=3 {
        // The ford gives at most 16 points, the signal 12 and the volley 2.
        let found = tune(seed, &["chance=0.78"], &request());
        assert_eq!(chosen(&found, "changes"), "ford.depth=9,signal.roll=2", "seed {seed}");
    }
}

#[test]
fn only_fresh_games_are_reported_and_the_report_says_how_to_repeat_them() {
    let found = tune(1, &["chance=0.62", "terrain.tilt=0.02"], &request());
    let told = conclusions(&found);
    let after = |word: &str| told.split(word).nth(1).unwrap().split([' ', ')']).next().unwrap().to_owned();
    let (seed, layouts) = (after("--seed ").parse().unwrap(), after("--set "));
    assert!(seed != 1 && layouts.starts_with("terrain.seed=") && layouts != "terrain.seed=1");
    let changes = chosen(&found, "changes");
    let sets: Vec<&str> =
        ["chance=0.62", "terrain.tilt=0.02", &layouts].into_iter().chain(changes.split(',')).collect();
    let again = batch::run(seed, &sets, Budget::Games(20_000));
    assert_eq!(texts(&again, "summary", "decided_share"), [chosen(&found, "decided_share")]);
}

#[test]
fn balance_is_not_bought_with_draws() {
    // A truce of 0.8 would turn 17% of all games into half of the decided ones.
    let only_truce = TuneRequest { vary: owned(&["truce"]), ..request() };
    let found = tune(1, &["chance=0.1667"], &only_truce);
    assert_eq!([chosen(&found, "option"), chosen(&found, "accepted")], ["baseline", "false"]);
    assert!(conclusions(&found).contains("--max-draws"));
    let allowed = tune(1, &["chance=0.1667"], &TuneRequest { most_draws: Some(0.7), ..only_truce });
    assert_eq!(chosen(&allowed, "changes"), "truce=0.8");
}

#[test]
fn it_says_when_the_target_is_out_of_reach_or_already_met() {
    let found = tune(1, &["chance=0.9"], &request());
    assert!(conclusions(&found).starts_with("The aim is out of reach"));
    assert!(chosen(&found, "changes").contains("ford.depth=9,signal.roll=2") && chosen(&found, "accepted") == "false");
    let one_change = tune(1, &["chance=0.78"], &TuneRequest { most_changes: 1, ..request() });
    assert_eq!(chosen(&one_change, "changes"), "ford.depth=9");
    assert!(conclusions(&tune(1, &[], &request())).starts_with("No change is needed"));
}

#[test]
fn a_condition_steers_the_search() {
    // The signal is lit in 30% of games on a 6, 53% on 5+, 71% on 4+ and 84% on 3+. A 4+ costs 6 points of the 14.
    let conditions =
        owned(&["share(signal_turn) = 60%..80%", "share(turns<=2)>=0.6", "mean(loot)<4", "share(weather=wet)<=30%"]);
    let found = tune(1, &["chance=0.64"], &TuneRequest { conditions, ..request() });
    assert_eq!(chosen(&found, "changes"), "ford.depth=7,signal.roll=4");
    let figures = numbers(&found, "conditions", "value");
    assert_shares(&[figures[4], figures[5], figures[7]], &[17.0 / 24.0, 2.0 / 3.0, 0.25], 20_000);
    assert_eq!(texts(&found, "conditions", "met")[..5], ["false", "true", "true", "true", "true"]);
}

#[test]
fn across_pairings_it_aims_at_their_mean_or_their_worst() {
    let across = TuneRequest { across: Some("strong,weak".to_owned()), ..request() };
    let mean = tune(1, &["chance=0.62"], &across);
    assert_eq!([chosen(&mean, "changes"), chosen(&mean, "accepted")], ["ford.depth=8", "true"]);
    assert_shares(&numbers(&mean, "tune_pairings", "decided_share")[4..8], &[0.5, 0.7, 0.3, 0.5], 5000);
    // No rule here closes the 20 points between the forces, so the best is to centre them.
    let worst = tune(1, &["chance=0.62"], &TuneRequest { aim: Aim::Worst, ..across });
    assert_eq!(chosen(&worst, "accepted"), "false");
    assert!(((chosen(&worst, "decided_share").parse::<f64>().unwrap() - 0.5).abs() - 0.2).abs() < 0.015);
}

#[test]
fn a_bad_condition_or_knob_is_refused_with_its_remedy() {
    let scenario = crossing(&["ford.enabled=false"]);
    let conditions =
        ["share(signal_trun)>0.5", "share(ending=rot)>0.5", "share(loot)>80", "turns<8", "mean(weather)<1"];
    let bad = TuneRequest { conditions: owned(&conditions), vary: owned(&["ford.depth", "truce=0"]), ..request() };
    let faults = refusal(|lab| Tune::new(lab, &scenario, &bad, Budget::Games(100)));
    let remedies =
        ["`signal_turn`?", "`rout`?", "0.8 or 80%", "write share(", "has names", "does nothing", "other values"];
    assert!(faults.lines().zip(remedies).all(|(fault, remedy)| fault.contains(remedy)), "{faults}");
    assert_eq!(faults.lines().count(), remedies.len());
}

/// Only a depth of 7 is within two points of the target, and a search so short can hardly tell it from 8 or 9.
#[test]
fn the_values_short_of_an_overshoot_are_tried() {
    let request = TuneRequest { vary: owned(&["ford.depth=7..9"]), search_games: Some(1000), ..request() };
    let changes = (1..=20).map(|seed| chosen(&tune(seed, &["chance=0.58"], &request), "changes"));
    let changes: Vec<String> = changes.filter(|change| !change.is_empty()).collect();
    assert!(changes.len() >= 10 && changes.iter().all(|change| change == "ford.depth=7"), "{changes:?}");
}

#[test]
fn an_option_that_opens_a_way_for_a_new_plan_is_not_chosen() {
    // Three more inches of ford and a signal on 2+ each take 12 points, but the deeper ford has a gap worth 30.
    let request = TuneRequest { vary: owned(&["ford.depth=8", "signal.roll=2"]), ..request() };
    let found = tune(1, &["chance=0.62", "gap=0.3", "throw_edge=0"], &request);
    let ford = texts(&found, "tune", "changes").iter().position(|changes| changes == "ford.depth=8").unwrap();
    assert!(numbers(&found, "tune", "replanned_share")[ford] > 0.62);
    assert_eq!(
        (chosen(&found, "changes").as_str(), &*texts(&found, "tune", "accepted")[ford]),
        ("signal.roll=2", "false")
    );
}

#[test]
fn no_option_has_a_change_that_does_nothing() {
    // The flag has no effect, but each height has dice of its own, so some pairs with it are lucky.
    let vary = owned(&["ford.depth=6,7", "signal.roll=5", "flag.height=1..5", "flag.furled"]);
    for seed in 1..=5 {
        let found = tune(
            seed,
            &["chance=0.67", "throw_edge=0"],
            &TuneRequest { vary: vary.clone(), search_games: Some(30_000), ..request() },
        );
        let options = texts(&found, "tune", "changes");
        assert_eq!(chosen(&found, "changes"), "ford.depth=7,signal.roll=5", "seed {seed}");
        assert!(options.iter().all(|it| !it.contains("flag") || !it.contains(',')), "seed {seed}: {options:?}");
    }
}
