//! What a designer is told besides the verdict: why, how often, and whether to believe it.

use super::*;

const QUICK: &str = "--set terrain.layouts=4 --out out";

fn json(folder: &Folder, line: &str) -> Value {
    folder.run(&format!("{line} {QUICK} --json")).parse().unwrap()
}

fn number(row: &Row, column: &str) -> u32 {
    row[column].parse().unwrap()
}

#[test]
fn a_scenario_that_is_not_working_is_warned_of_above_its_verdict() {
    let folder = Folder::empty();
    let codes = |line: &str| {
        let warnings = json(&folder, line)["warnings"].as_array().unwrap().clone();
        warnings.iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(codes("run watchtower --games 200"), [""; 0]);
    assert_eq!(codes("run watchtower --games 60 --set table.width=120cm --set table.depth=75cm"), ["dead_rule"]);
    assert_eq!(codes("run river-watch --games 200 --set attacker.escape.share=1"), ["objective_ignored"]);
    assert_eq!(codes("run watchtower --games 40 --set turn_limit=6"), ["mostly_draws"]);
    let text = folder.run(&format!("run watchtower --games 40 --set turn_limit=6 {QUICK}"));
    assert!(text.lines().nth(2).unwrap().contains("WARNING"), "{text}");
    assert!(
        folder.read("out/report.html").contains("of games are drawn") && folder.rows("out/warnings.csv").len() == 1
    );
}

#[test]
fn a_run_is_told_in_short_and_its_new_measures_agree_with_the_old() {
    let folder = Folder::empty();
    let text = folder.run(&format!("run watchtower --games 100 --per-game --ask beacon_turn<=3 {QUICK}"));
    assert!(text.lines().count() <= 30 && text.trim_end().ends_with("report.html"), "{text}");
    assert!(text.contains("The attacker wins: the defender routs") && text.contains("to blows"), "{text}");
    let games = folder.rows("out/games.csv");
    let early = games.iter().filter(|row| row["beacon_turn"].parse().is_ok_and(|turn: u8| turn <= 3)).count();
    assert_eq!(folder.rows("out/questions.csv")[0]["games"], early.to_string());
    for row in &games {
        let lost = ["attacker", "defender"].map(|side| {
            let by = ["shooting", "blows", "other_causes"].map(|cause| number(row, &format!("{side}_out_by_{cause}")));
            assert_eq!(by.iter().sum::<u32>(), number(row, &format!("{side}_out_of_action")));
            by.iter().sum::<u32>()
        });
        let places = ["out_at_attackers_zone", "out_at_defenders_zone", "out_elsewhere"].map(|it| number(row, it));
        assert_eq!(places.iter().sum::<u32>(), lost[0] + lost[1]);
    }
    for row in &games[..4] {
        let events = folder.events(&format!("watchtower --game {} --set terrain.layouts=4", row["game"]));
        let first = |name: &str| events.iter().find(|it| it["event"] == name).map(|it| it["turn"].to_string());
        assert_eq!(first("out_of_action").unwrap_or_default(), row["first_blood_turn"]);
    }
}

#[test]
fn a_forced_event_comes_in_its_turn_and_no_other() {
    let folder = Folder::empty();
    for (scenario, key, column) in [
        ("watchtower", "beacon.lit_on_turn", "beacon_turn"),
        ("watchtower", "sneak.spotted_on_turn", "spotted_turn"),
        ("river-watch", "sentry.spotted_on_turn", "spotted_turn"),
    ] {
        let told = json(&folder, &format!("run {scenario} --games 40 --per-game --set {key}=4"));
        assert!(!told["notes"].to_string().contains("illegal"), "{key}");
        let games = folder.rows("out/games.csv");
        assert!(
            games.iter().all(|row| row[column] == "4" || row[column].is_empty() && number(row, "turns") <= 4),
            "{key}"
        );
    }
}

#[test]
fn explain_has_a_row_for_each_part_and_they_add_up() {
    let folder = Folder::empty();
    folder.write(
        "mine.toml",
        "extends = 'skirmish'\nattacker.extra_models = -6\ndefender.extra_models = -6\ndefender.rout.share = 0.5\n\
         [events.plague]\nwhen = 'game-start'\neach = { side = 'defender' }\n\
         modify = { add = { t = -2 }, lasts = 'game' }",
    );
    let told = json(&folder, "explain mine.toml --games 200");
    let rows = folder.rows("out/explain.csv");
    assert_eq!(rows.iter().map(|row| &*row["part"]).collect::<Vec<_>>(), ["table", "rout", "events.plague"]);
    let effects: Vec<f64> = rows.iter().map(|row| row["effect"].parse().unwrap()).collect();
    assert!(effects[1] < 0.0 && effects[2] > 0.1, "{told}");
    assert!(folder.read("out/report.html").contains("An even fight"));
    let share = json(&folder, "run mine.toml --games 200")["summary"][0]["estimate"].as_f64().unwrap();
    assert!((0.5 + effects.iter().sum::<f64>() - share).abs() < 0.005);
}

#[test]
fn a_folder_of_rosters_is_a_list_of_warbands() {
    let folder = Folder::empty();
    fs::create_dir(folder.0.path().join("club")).unwrap();
    folder.run("new warband club/anna.toml --from undead");
    folder.run("new warband club/bert.toml --from skaven");
    folder.write("club/.DS_Store", "");
    assert_eq!(
        json(&folder, "matchups skirmish --warbands club --games 2 --no-control")["matchups"].as_array().unwrap().len(),
        4
    );
    assert_eq!(json(&folder, "run skirmish --warbands club --games 20")["summary"].as_array().unwrap().len(), 2);
}

#[test]
fn tune_words_its_change_and_prints_the_whole_scenario() {
    let folder = Folder::empty();
    let aim = "--vary defender.rout.share=0.3 --target 0.95 --search-games 400 --games 160";
    folder.run(&format!("tune watchtower {aim} --set table.width=127cm {QUICK}"));
    // Middenheim has 11 warriors, and 30% of them is 3.3.
    let sentence = "The defender takes Rout tests once 4 of its 11 warriors (30%) are out of action.";
    assert_eq!(folder.rows("out/tune.csv")[1]["wording"], sentence);
    for page in ["out/sheet.html", "out/report.html"].map(|name| folder.read(name)) {
        assert!(page.contains(&format!("<strong>{sentence}</strong>")) && page.contains("data:image/svg+xml"));
        assert!(page.contains("The first try at the beacon needs 6+") && page.contains("The table is 50"));
    }
}

#[test]
fn the_sheet_tells_building_blocks_in_sentences() {
    let folder = Folder::empty();
    folder.run(&format!("run thing-in-the-woods kidnapped --games 2 {QUICK}"));
    assert!(!folder.names_in("out").contains(&"sheet.html".to_owned()));
    folder.run(&format!("run kidnapped --games 2 {QUICK}"));
    for words in ["The defender wins after 6 turns each.", "He must have at least 1 “victim” delivered.", "altar"] {
        assert!(folder.read("out/sheet.html").contains(words), "{words}");
    }
    folder.run(&format!("run thing-in-the-woods --games 2 {QUICK}"));
    let sheet = folder.read("out/sheet.html").split_whitespace().collect::<Vec<_>>().join(" ");
    let dread = "Those it befalls are of the side whose turn it is. They must be standing, and not fleeing.";
    assert!(sheet.contains("<h3>Events: dread</h3>") && sheet.contains(dread), "{sheet}");
    assert!(!sheet.contains("Whether") && !sheet.contains("lasts for"), "{sheet}");
}

#[test]
fn centimetres_go_in_and_come_out() {
    let folder = Folder::empty();
    let line = "sweep watchtower --vary table.width=90cm..120cm:15cm --set table.depth=40 --games 2";
    let widths = |told: &Value| {
        told["sweep"].as_array().unwrap().iter().map(|it| it["table.width"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(widths(&json(&folder, line)), [35.43, 41.34, 47.24]);
    let told = json(&folder, &format!("{line} --units cm"));
    assert_eq!(widths(&told), [90.0, 105.0, 120.0]);
    assert_eq!(told["scenarios"]["watchtower"]["changed"][0]["value"], "101.6cm");
    let story = folder.run("replay watchtower --units cm --set terrain.layouts=1");
    assert!(story.contains("121.9 cm by 121.9 cm") && story.contains("in centimetres") && !story.contains('"'));
    folder.run(&format!("run watchtower --games 2 --units cm {QUICK}"));
    assert!(folder.read("out/report.html").contains("a table of 121.9 cm by 121.9 cm"));
    assert!(folder.expect(2, "replay watchtower --units cm --format jsonl").1.contains("always in inches"));
}

#[test]
fn extra_gold_buys_henchmen_as_far_as_the_list_allows() {
    let folder = Folder::empty();
    // A Warrior costs 25, and his first dagger is free. The list allows 15 models.
    folder.write(
        "mine.toml",
        "list = 'reikland'\n[[warrior]]\ntype = 'captain'\n[[warrior]]\ntype = 'warrior'\ncount = 2",
    );
    for (gold, models, is_noted) in [(20, 3, true), (74, 5, false), (75, 6, false), (500, 15, true)] {
        let told =
            json(&folder, &format!("run skirmish --attacker mine.toml --games 1 --set attacker.extra_gold={gold}"));
        let own = told["warriors"].as_array().unwrap().iter().filter(|row| row["side"] == "attacker").count();
        assert_eq!((own, told["notes"].to_string().contains("extra gold")), (models, is_noted), "{gold}");
    }
}

#[test]
fn an_unknown_measure_is_answered_with_all_the_known_ones() {
    let (_, errors) = Folder::empty().expect(2, "run watchtower --ask zzzzzz=1");
    assert!(
        errors.contains("turns, layout") && errors.contains("beacon_turn") && !errors.contains(" more"),
        "{errors}"
    );
}
