//! The second game, through the commands that the first one uses.

use crate::Folder;

#[test]
fn a_battle_reports_each_unit() {
    let folder = Folder::empty();
    let (_, notes) = folder.expect(0, "run old-world-tower --games 60 --per-game --out run");
    assert!(!notes.contains("illegal"), "{notes}");
    let page = folder.read("run/report.html");
    assert!(page.contains("Kills and survival") && !page.contains("Game length"), "every battle lasts six rounds");
    let units = folder.rows("run/warriors.csv");
    assert_eq!(units.iter().filter(|unit| unit["side"] == "attacker").count(), 6);
    assert_eq!((units.len(), &*units[6]["warrior"]), (11, "Shieldbearers"));

    // The defenders count from 12 in a replay.
    let events = folder.events("old-world-tower --game 1..60");
    let lost = events.iter().filter(|event| event["event"] == "out_of_action" && event["model"] == 12).count();
    let survival: f64 = units[6]["survival_rate"].parse().unwrap();
    assert_eq!((60.0 * survival).round() as usize, 60 - lost);
}

#[test]
fn every_experiment_works_on_it() {
    let folder = Folder::empty();
    for (command, options, table) in [
        ("compare", "--readings", "compare.csv"),
        ("sweep", "--vary tower.victory_points=0,200", "sweep.csv"),
        ("sensitivity", "--vary tower.fighters", "sensitivity.csv"),
        ("tune", "--vary tower.victory_points --search-games 200", "tuned.toml"),
    ] {
        folder.run(&format!("{command} old-world-tower --games 10 {options} --out {command}"));
        assert!(folder.read(&format!("{command}/{table}")).lines().count() > 1, "{command}");
    }
}
