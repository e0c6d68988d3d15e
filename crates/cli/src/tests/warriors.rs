//! `duel` and `check`, on the bundled data.

use std::sync::Arc;

use serde_json::Value;
use watchsim_app::App;
use watchsim_data::Bundled;

use super::{Captured, Desk, Outcome};
use crate::commands::execute;
use crate::host::Host;
use crate::library::DiskLibrary;

/// Runs a command whose arguments are parted by `|`, since a typed-out warrior has spaces in it.
pub fn attempt(desk: &Desk, line: &str) -> Outcome {
    let (stdout, stderr, folder) = (Captured::default(), Captured::default(), desk.0.path().to_str().unwrap());
    let (host, library) = (desk.host("", stdout.clone(), stderr.clone()), Arc::new(DiskLibrary::over(Bundled)));
    let code = execute(&Host {
        arguments: format!("watchsim|{line}").split('|').map(|word| word.replace('~', folder).into()).collect(),
        app: App { library: library.clone(), ..host.app },
        library,
        ..host
    });
    let text = |it: Captured| String::from_utf8_lossy(&it.0.lock().unwrap()).replace(folder, "~");
    Outcome { code, stdout: text(stdout), stderr: text(stderr) }
}

pub fn json(desk: &Desk, line: &str) -> Value {
    let outcome = attempt(desk, &format!("{line}|--json"));
    serde_json::from_str(&outcome.stdout).expect(&outcome.stderr)
}

#[test]
fn a_duel_gives_its_odds_whatever_the_threads_and_heeds_house_rules() {
    let desk = Desk::new();
    let result = json(&desk, "duel|mace, mace|WS3: mace|--games|40000");
    let [rate, low, high, rounds] =
        ["a_win_rate", "ci_low", "ci_high", "mean_rounds"].map(|key| result[key].as_f64().unwrap());
    assert!((rate - 0.718_462).abs() < 0.009 && low < rate && rate < high && rounds > 1.0, "{result}");
    assert_eq!(result, json(&desk, "duel|mace, mace|WS3: mace|--games|40000|--threads|1"));
    assert!(json(&desk, "duel|mace, mace|mace|--with|off-hand-penalty")["a_win_rate"].as_f64().unwrap() < 0.7);
}

#[test]
fn a_duellist_can_come_from_a_warband() {
    let outcome = attempt(&Desk::new(), "duel|reikland/captain|undead/Necromancer");
    assert!(outcome.stdout.starts_with("A, charging: Mercenary Captain\n  M4 WS4 BS4"), "{}", outcome.stdout);
    assert_eq!(outcome.stderr, "note: not simulated in a duel: spells and prayers\n");
}

#[test]
fn both_duellists_faults_are_reported_at_once() {
    let outcome = attempt(&Desk::new(), "duel|WS4: swrod|undead/vampir");
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("did you mean `sword`?") && outcome.stderr.contains("did you mean `Vampire`?"));
}

#[test]
fn check_warns_without_refusing_and_names_what_is_not_simulated() {
    let desk = Desk::new();
    desk.write("band.toml", "list = 'reikland'\n[[warrior]]\ntype = 'captain'\ngear = 'sword, warhorse'");
    let outcome = attempt(&desk, "check|~/band.toml");
    assert_eq!(outcome.code, 0);
    assert!(
        outcome.stdout.contains("Cost: 70 gold crowns. Rating: 25.\nNot simulated: warhorse."),
        "{}",
        outcome.stdout
    );
    assert!(outcome.stderr.contains("warning: ~/band.toml: its list needs 3 models"), "{}", outcome.stderr);
    let result = json(&desk, "check|~/band.toml");
    assert_eq!(["models", "heroes", "cost", "rating"].map(|key| result[key].as_u64().unwrap()), [1, 1, 70, 25]);
    assert_eq!(result["not_simulated"][0], "warhorse");
}

#[test]
fn a_warband_that_defines_a_skill_is_not_taken_for_tactics() {
    let desk = Desk::new();
    desk.write(
        "band.toml",
        "list = 'reikland'\n[skill.Wary]\ndodge = 6\n[[warrior]]\ntype = 'Captain'\nskills = 'Wary'",
    );
    let Outcome { code, stdout, stderr } = attempt(&desk, "check|~/band.toml");
    assert!(code == 0 && stdout.contains("Wary"), "{stdout}{stderr}");
}
