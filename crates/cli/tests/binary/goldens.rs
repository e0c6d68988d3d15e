//! What the bundled scenarios play like today, so that a change to rules or players shows what it did.
//!
//! Accept a change with `INSTA_UPDATE=always cargo test -p watchsim`, and read `git diff` before committing it.

use serde_json::Value;
use watchsim_data::Bundled;
use watchsim_settings::peek_game;

use crate::Folder;

/// A scenario that is added without its goldens fails both tests.
fn bundled_scenarios(folder: &Folder) -> Vec<String> {
    let listed: Value = serde_json::from_str(&folder.run("list scenarios --json")).unwrap();
    let names = listed["scenarios"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().to_owned());
    let names: Vec<String> = names.filter(|name| peek_game(&Bundled, name).unwrap() == "mordheim").collect();
    assert!(names.len() >= 3, "{names:?}");
    names
}

#[test]
fn playthroughs() {
    let folder = Folder::empty();
    for scenario in bundled_scenarios(&folder) {
        insta::assert_snapshot!(format!("{scenario}-playthrough"), folder.run(&format!("replay {scenario}")));
    }
}

#[test]
fn tallies() {
    let folder = Folder::empty();
    for scenario in bundled_scenarios(&folder) {
        let (_, notes) = folder.expect(0, &format!("run {scenario} --games 500 --out {scenario}"));
        assert!(!notes.contains("illegal"), "{notes}");
        let tables = ["summary", "endings", "casualties"].map(|stem| folder.read(&format!("{scenario}/{stem}.csv")));
        insta::assert_snapshot!(format!("{scenario}-tallies"), tables.join("\n"));
    }
}
