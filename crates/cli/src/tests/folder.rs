use super::*;

#[test]
fn a_later_run_replaces_all_of_an_earlier_one_and_nothing_else() {
    let desk = Desk::new();
    desk.write("out/notes.txt", "mine");
    desk.run("run crossing --games 50 --per-game --out ~/out");
    desk.write("out/signal_turns.csv", "annotated");
    desk.run("run plain --games 50 --out ~/out");
    let names = desk.names_in("out");
    assert!(!names.iter().any(|name| name == "games.csv" || name.starts_with('.')), "{names:?}");
    assert!(desk.read("out/summary.csv").contains("plain"));
    assert_eq!((&*desk.read("out/notes.txt"), &*desk.read("out/signal_turns.csv")), ("mine", "annotated"));
}

#[test]
fn a_file_that_is_not_ours_stops_the_run_before_play() {
    for name in ["summary.csv", "manifest.json", "games.csv"] {
        let desk = Desk::new();
        desk.write(&format!("out/{name}"), "mine");
        let errors = desk.refusal("run crossing --games 1000000000000 --per-game --out ~/out");
        assert!(errors.contains(name) && errors.contains("did not write"), "{errors}");
        assert_eq!((desk.names_in("out"), &*desk.read(&format!("out/{name}"))), (vec![name.to_owned()], "mine"));
    }
}

#[test]
fn a_report_that_was_edited_is_no_longer_ours() {
    let desk = Desk::new();
    desk.run("run crossing --games 50 --out ~/out");
    desk.write("out/summary.csv", "edited");
    assert!(desk.refusal("run crossing --games 50 --out ~/out").contains("has been changed"));
    assert!(desk.refusal("run crossing --out ~/out/summary.csv/deeper").contains("is a file"));
}

#[test]
fn a_manifest_cannot_claim_a_file_outside_its_folder() {
    let desk = Desk::new();
    desk.write("empty.txt", "");
    desk.write("out/manifest.json", r#"{"program": "watchsim", "files": {"../empty.txt": "crc32:00000000"}}"#);
    desk.run("run crossing --games 5 --out ~/out");
    assert!(desk.path("empty.txt").exists());
}

#[test]
fn an_unfinished_run_leaves_nothing_and_a_killed_one_is_cleared_away() {
    let desk = Desk::new();
    let mut folder = crate::folder::Folder::claim(&desk.path("new/out"), &[]).unwrap();
    folder.write("summary.csv", b"half").unwrap();
    drop(folder);
    assert_eq!(desk.names_in(""), [""; 0]);
    desk.write("out/.watchsim-staging-dead/in-use", "locked");
    desk.run("run crossing --games 5 --out ~/out");
    assert!(!desk.path("out/.watchsim-staging-dead").exists());
}

#[test]
fn different_runs_get_different_folders_and_the_same_run_the_same() {
    let desk = Desk::new();
    for strength in ["0.1", "0.2"] {
        desk.write("mine.toml", &format!("strength = {strength}"));
        desk.run("run crossing --games 5 --attacker ~/mine.toml");
    }
    for options in ["", " --threads 1 --quiet", " --seed 2"] {
        desk.run(&format!("run crossing{options}"));
    }
    let names = desk.names_in("reports");
    assert!(names.len() == 4 && names[0] == "run-crossing", "{names:?}");
}
