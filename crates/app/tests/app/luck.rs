//! The sums of luck in whole games.

use std::collections::BTreeSet;

use rayon::prelude::*;
use watchsim_lab::Record;

use super::*;

const GAMES: u64 = 500;
const NAIVE: &str = "attacker.tactics=naive defender.tactics=naive";
/// Between them these warbands re-roll blows, parries, tests and Rout tests, and cast spells.
const RE_ROLLS: &str = "attacker.warband=sisters defender.warband=witch-hunters";
const HOUSE_RULES: &str = "attacker.warband=dwarfs defender.warband=possessed rules.criticals=second-six \
    rules.seven_plus=second-die rules.two_weapon_penalty=both rules.rout_retest=after-new-loss";

/// Asserts that each sum's mean is within four standard errors of zero, and gives the sums and whether each varied.
fn assert_fair(scenario: &str, sets: &str) -> Vec<(&'static str, bool)> {
    let sets: Vec<&str> = sets.split_whitespace().collect();
    let prepared = app().prepare(request(scenario, &sets, Question::Run { ask: Vec::new() }, GAMES)).unwrap();
    let contest = prepared.loaded.scenarios[0].contest().unwrap();
    let play = |game| {
        let mut record = Record::new(contest.result_schema());
        contest.play(1, game, &mut record);
        record.luck
    };
    let games: Vec<_> = (1..=GAMES).into_par_iter().map(play).collect();
    let check = |(place, &name): (usize, &&'static str)| {
        let total = |power| games.iter().map(|luck| f64::from(luck.0[place]).powi(power)).sum::<f64>();
        assert!(total(1).abs() <= 4.0 * total(2).sqrt(), "{name} in {scenario} {sets:?} comes to {}", total(1));
        (name, total(2) > 0.0)
    };
    contest.result_schema().luck.iter().enumerate().map(check).collect()
}

#[track_caller]
fn assert_each_varied(sums: Vec<(&str, bool)>, count: usize) {
    let names = |only_varied: bool| -> BTreeSet<&str> {
        sums.iter().filter(|&&(_, varied)| varied || !only_varied).map(|&(name, _)| name).collect()
    };
    assert_eq!((names(true), names(true).len()), (names(false), count));
}

#[test]
fn each_of_mordheims_sums_has_a_mean_of_zero() {
    let cases = [
        ("watchtower", "defender.reserve.arrives_on=4"),
        ("watchtower", NAIVE),
        ("river-watch", ""),
        ("river-watch", NAIVE),
        ("skirmish", RE_ROLLS),
        ("hidden-treasure", HOUSE_RULES),
    ];
    let sums = cases.iter().flat_map(|(scenario, sets)| assert_fair(scenario, &format!("terrain.layouts=8 {sets}")));
    assert_each_varied(sums.collect(), 18);
}

#[test]
fn each_of_the_old_worlds_sums_has_a_mean_of_zero() {
    let cases = [
        "",
        "attacker.tactics=bold defender.tactics=ignore",
        "attacker.army=dwarfs defender.army=empire-foot tower.shooters=half tower.higher_ground=true",
    ];
    assert_each_varied(cases.iter().flat_map(|sets| assert_fair("old-world-tower", sets)).collect(), 9);
}

#[test]
fn most_of_the_variance_of_a_real_pairing_is_taken_out() {
    let findings = app()
        .answer(request("river-watch", &["terrain.layouts=8"], Question::Run { ask: Vec::new() }, 1000), &())
        .unwrap();
    let summary = findings.find("summary").unwrap();
    let figure = |column| summary.get(&summary.rows[0], column).number().unwrap();
    let ratio = (figure("estimate_high") - figure("estimate_low")) / (figure("decided_high") - figure("decided_low"));
    assert!(ratio * ratio < 1.0 / 3.0, "{ratio}");
}
