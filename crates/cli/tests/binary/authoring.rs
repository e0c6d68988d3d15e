//! Writing a scenario: `new`, `check`, the tutorial, and the bundled scenarios that serve as examples.

use serde_json::Value;

use crate::Folder;

const EXAMPLES: [&str; 12] = [
    "skirmish",
    "defend-the-find",
    "wyrdstone-hunt",
    "breakthrough",
    "street-fight",
    "chance-encounter",
    "hidden-treasure",
    "occupy",
    "surprise-attack",
    "night-watchtower",
    "camp-raid",
    "river-beacon",
];

#[test]
fn the_tutorial_runs_from_start_to_finish() {
    let (page, folder) = (include_str!("../../../../docs/getting-started.md").replace('\r', ""), Folder::empty());
    folder.write("cordon.toml", page.split("```").nth(1).unwrap().strip_prefix("toml").unwrap());
    for line in page.lines().filter_map(|line| line.strip_prefix("    watchsim ")) {
        let few_games = match line.split(' ').next().unwrap() {
            "tune" => " --games 100 --search-games 2000",
            "check" | "run" | "compare" | "sweep" => " --games 50",
            _ => "",
        };
        folder.run(&format!("{}{few_games}", line.trim_end_matches(" --games auto")));
    }
    assert!(folder.read("reports/cordon.svg").contains("The Cordon"));
    assert!(folder.read("tuned/tuned.toml").contains("format = 1"));
}

#[test]
fn the_events_of_each_example_are_documented() {
    let (page, folder) = (include_str!("../../../../docs/reference/output.md"), Folder::empty());
    for name in EXAMPLES {
        for event in folder.events(name) {
            assert!(page.contains(&format!("`{}`", event["event"].as_str().unwrap())), "{event}");
        }
    }
}

#[test]
fn a_new_file_plays_the_same_games_as_its_source() {
    let folder = Folder::empty();
    for name in ["surprise-attack", "street-fight", "defend-the-find"] {
        folder.run(&format!("new scenario my/{name}.toml --from {name}"));
        assert_eq!(folder.events(&format!("my/{name}.toml")), folder.events(name));
    }
    folder.run("new warband skaven.toml --from skaven");
    folder.run("new tactics dolt.toml --from naive");
    assert_eq!(
        folder.events("skirmish --attacker skaven.toml --set attacker.tactics=dolt.toml"),
        folder.events("skirmish --attacker skaven --set attacker.tactics=naive")
    );
}

#[test]
fn check_knows_tactics_from_a_scenario() {
    let folder = Folder::empty();
    folder.run("new tactics plain.toml");
    assert!(folder.expect(0, "check plain.toml").1.contains("sets no knob"));
    folder.write("bold.toml", "aggression = 0.4");
    assert!(folder.run("check bold.toml").contains("attacker.tactics=bold.toml"));
    folder.write("bad.toml", "aggression = 0.4\ncautoin = 1");
    assert!(folder.expect(2, "check bad.toml").1.contains(".caution`"));
}

#[test]
fn new_never_replaces_a_file() {
    let folder = Folder::empty();
    folder.write("mine.toml", "precious");
    for kind in ["scenario", "warband", "tactics", "schema"] {
        assert!(folder.expect(2, &format!("new {kind} mine.toml")).1.contains("already exists"));
    }
    assert!(folder.expect(2, "new scenario other.toml --from ocupy").1.contains("`occupy`"));
    assert_eq!((folder.read("mine.toml"), folder.names_in(".")), ("precious".into(), vec!["mine.toml".into()]));
}

#[test]
fn the_schema_knows_the_special_rules() {
    let folder = Folder::empty();
    folder.run("new schema schema.json");
    let schema: Value = serde_json::from_str(&folder.read("schema.json")).unwrap();
    assert!(schema["properties"]["occupy"]["properties"]["turns"]["description"].is_string());
}

#[test]
fn check_warns_of_a_side_that_cannot_win_and_of_games_that_do_not_end() {
    let folder = Folder::empty();
    folder.write("short.toml", "extends = \"breakthrough\"\ntitle = \"<b> & Co\"\nturn_limit = 1");
    let (_, warnings) = folder.expect(0, "check short.toml --games 20 --svg table.svg");
    assert!(warnings.contains("the attacker won none of 20") && warnings.contains("did not end"), "{warnings}");
    let drawing = folder.read("table.svg");
    assert!(drawing.starts_with("<svg") && drawing.contains(">breakthrough<") && !drawing.contains("<b>"));
    // A scored last turn is no failure to end.
    assert_eq!(folder.expect(0, "check occupy --games 40").1, "");
    assert!(folder.expect(2, "check short.toml --svg short.toml").1.contains(".svg"));
    assert!(folder.expect(2, "check short.toml --set attacker.breakthrough.edge=south").1.contains("already"));
}

#[test]
fn compare_takes_the_published_rebalancings_and_reports_gain_each_rules_measures() {
    let folder = Folder::empty();
    folder.run("compare defend-the-find --variant find-mekanismi --variant find-coreheim --games 100 --out find");
    folder.run(
        "compare breakthrough --variant breakthrough-mayhem --variant breakthrough-hammerheim --games 100 --out dash",
    );
    for rows in ["find", "dash"].map(|name| folder.rows(&format!("{name}/compare.csv"))) {
        let differs = |at: usize| ["attacker_wins", "mean_turns"].iter().any(|&it| rows[at][it] != rows[0][it]);
        assert!(rows.len() == 3 && differs(1) && differs(2));
    }
    folder.run("run hidden-treasure occupy --games 20 --out both");
    assert!(folder.rows("both/objectives.csv").iter().all(|row| row["scenario"] == "occupy"));
    assert!(folder.rows("both/chest_turns.csv").len() > 1 && folder.rows("both/loot.csv").len() == 4);
}

#[test]
fn a_scenario_says_what_it_leaves_out_what_may_be_tuned_and_which_limit_it_reached() {
    let folder = Folder::empty();
    folder.write(
        "mine.toml",
        "extends = 'skirmish'\nnot_simulated = ['mounts']\ntunable = ['defender.rout.share']\nterrain.layouts = 2\n\
         attacker.extra_models = -8\ndefender.extra_models = -8\n\
         [models.rats]\nside = 'neutral'\nprofile = '4 1 0 1 1 1 1 1 4'\nstarts = 'off-table'\n\
         [events.plague]\nwhen = 'turn-start'\narrive = { models = 'rats', in = ['east'] }",
    );
    folder.run("run mine.toml --games 10 --out out");
    let report = folder.read("out/report.html");
    assert!(report.contains("mounts") && report.contains("models did not arrive"));
    assert_eq!(folder.rows("out/models.csv")[0]["max"], "4");
    assert!(folder.run("check mine.toml --games 10 --json").contains("models did not arrive"));
    let tuned = folder.run("tune mine.toml --target 0.3 --search-games 300 --games 40 --out tuned");
    assert!(tuned.contains("defender.rout.share") && !tuned.contains("attacker.rout.share"), "{tuned}");
}
