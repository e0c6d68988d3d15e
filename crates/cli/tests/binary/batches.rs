use serde_json::Value;

use crate::Folder;

#[test]
fn with_no_arguments_it_plays_both_scenarios_into_a_folder_under_reports() {
    let folder = Folder::empty();
    let (stdout, stderr) = folder.expect(0, "run --games 20");
    assert!(stdout.starts_with("watchtower: ") && stdout.contains("\nriver-watch: "), "{stdout}");
    let [run] = &folder.names_in("reports")[..] else { panic!("one run makes one folder") };
    assert!(stderr.contains(run), "{stderr}");
    let summary = folder.rows(&format!("reports/{run}/summary.csv"));
    assert_eq!(summary.iter().map(|row| &row["scenario"]).collect::<Vec<_>>(), ["watchtower", "river-watch"]);
}

#[test]
fn neither_the_threads_nor_the_processors_vector_instructions_change_a_byte() {
    let folder = Folder::empty();
    folder.run("run --games 600 --per-game --threads 1 --out 1");
    let mut other = folder.command("run --games 600 --per-game --threads 2 --out 2");
    assert!(other.env("WATCHSIM_BASELINE_CPU", "1").output().unwrap().status.success());
    let files = folder.names_in("1");
    assert_eq!(files, folder.names_in("2"));
    assert!(files.iter().any(|name| name == "games.csv"));
    for name in files.iter().filter(|name| name.ends_with(".csv")) {
        assert!(folder.read(&format!("1/{name}")) == folder.read(&format!("2/{name}")), "{name} differs");
    }
}

#[test]
fn the_tables_start_with_their_promised_columns() {
    let folder = Folder::empty();
    folder.run("run --games 40 --per-game --out out");
    let turns = "turn,games,share,cumulative_share,attacker_win_rate";
    let summary = "games,attacker_wins,defender_wins,draws,attacker_win_rate,ci_low,ci_high,decided_share,decided_low,\
                   decided_high,mean_turns,verdict";
    for (stem, columns) in [
        ("summary", summary),
        ("endings", "winner,ending,games,share,ci_low,ci_high,example_game"),
        ("beacon_turns", turns),
        ("spotted_turns", turns),
        ("game_lengths", turns),
        ("spotted_causes", "spotted_cause,games,share"),
        ("rout_turns", "side,turn,games,share,cumulative_share"),
        ("layouts", "layout,games,attacker_win_rate,ci_low,ci_high"),
        ("games", "game,winner,ending,turns"),
        ("beacon_interruptions", "measure,games,mean"),
        ("casualties", "side,kind,measure,games,mean"),
        ("escapers", "side,measure,games,mean"),
        ("experience", "side,rule,measure,games,mean"),
        ("rewards", "side,measure,games,mean"),
        ("warriors", "side,slot,warrior,games,mean_kills"),
    ] {
        let table = folder.read(&format!("out/{stem}.csv"));
        assert!(table.starts_with(&format!("scenario,attacker,defender,{columns}")), "{stem}: {table}");
    }
    assert_eq!(folder.rows("out/beacon_turns.csv").last().unwrap()["turn"], "never");
}

#[test]
fn a_measure_is_reported_only_where_its_rule_is_in_force() {
    let folder = Folder::empty();
    folder.run("run watchtower river-watch skirmish --games 20 --out out");
    let scenarios_in = |stem: &str, rule: Option<&str>| {
        let rows = folder.rows(&format!("out/{stem}.csv")).into_iter();
        let rows = rows.filter(|row| row.get("rule").map(String::as_str) == rule);
        let mut names: Vec<String> = rows.map(|row| row["scenario"].clone()).collect();
        names.dedup();
        names.join(" ")
    };
    assert_eq!(scenarios_in("beacon_turns", None), "watchtower");
    assert_eq!(scenarios_in("experience", Some("lights_beacon")), "watchtower");
    assert_eq!(scenarios_in("spotted_turns", None), "watchtower river-watch");
    assert_eq!(scenarios_in("escapers", None), "river-watch");
    assert_eq!(scenarios_in("rewards", None), "river-watch");
    assert_eq!(scenarios_in("casualties", None), "watchtower river-watch skirmish");
}

#[test]
fn the_manifest_holds_the_warbands_and_the_work_done() {
    let folder = Folder::empty();
    folder.run("run watchtower --attacker undead --games 10 --seed 7 --out out");
    let manifest: Value = serde_json::from_str(&folder.read("out/manifest.json")).unwrap();
    assert_eq!((&manifest["format"], &manifest["seed"]), (&1.into(), &7.into()));
    assert!(manifest["performance"]["model_turns"].as_u64().unwrap() > 10 * 20);
    assert!(manifest["settings"].to_string().contains(r#""type":"Vampire""#));
}

#[test]
fn a_set_goes_to_the_scenario_that_has_the_rule_and_says_so() {
    let folder = Folder::empty();
    folder.run("run --games 60 --out plain");
    let (_, notes) = folder.expect(0, "run --games 60 --set beacon.first_roll=1 --out easy");
    assert!(notes.contains("--set beacon.first_roll=1 applies only to watchtower"), "{notes}");
    assert_eq!(folder.rows("plain/summary.csv")[1], folder.rows("easy/summary.csv")[1]);
    // A first try that cannot fail leaves no run of tries to interrupt.
    let most = |run: &str| folder.rows(&format!("{run}/beacon_interruptions.csv"))[0]["max"].clone();
    assert_eq!(most("easy"), "0");
    assert_ne!(most("plain"), "0");
}

#[test]
fn solve_weighs_the_standard_player_and_the_scenarios_own_plans() {
    let found = Folder::empty().run("solve watchtower --games 10 --set terrain.layouts=2 --json");
    for plan in ["standard", "sneak", "rush", "snipe", "hold-tower", "sally", "fall-back"] {
        assert!(found.contains(&format!("\"{plan}\"")), "{plan} is not in {found}");
    }
}

#[test]
fn two_warbands_in_files_of_one_name_take_both_roles_and_go_by_their_paths() {
    let folder = Folder::empty();
    for (side, unit) in [("north", "Warrior"), ("south", "Marksman")] {
        std::fs::create_dir(folder.0.path().join(side)).unwrap();
        let warriors = format!("[{{ type = 'Captain' }}, {{ type = '{unit}', count = 3 }}]");
        folder.write(&format!("{side}/band.toml"), &format!("list = 'reikland'\nwarrior = {warriors}"));
    }
    folder.run("run river-watch --warbands north/band.toml,south/band.toml --games 20 --out out");
    let attackers: Vec<String> = folder.rows("out/summary.csv").iter().map(|row| row["attacker"].clone()).collect();
    assert_eq!(attackers, ["north/band.toml", "south/band.toml"]);
}

#[test]
fn no_interval_of_a_count_leaves_what_the_count_can_be() {
    let folder = Folder::empty();
    folder.run("run river-watch --games 20 --out out");
    let ends = |file: &str, column: &str| -> Vec<f64> {
        folder.rows(&format!("out/{file}.csv")).iter().map(|row| row[column].parse().unwrap()).collect()
    };
    let lows = [ends("escapers", "ci_low"), ends("experience", "ci_low"), ends("warriors", "kills_low")].concat();
    assert!(lows.iter().all(|&low| low >= 0.0), "{lows:?}");
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_reach_no_report() {
    let folder = Folder::empty();
    let warriors = r#"[{ type = "Captain", name = "Gre\u001b[2Jta\u009b" }, { type = "Warrior", count = 4 }]"#;
    folder.write("b\u{1b}and.toml", &format!("title = \"A\\u0007B\"\nlist = 'reikland'\nwarrior = {warriors}"));
    folder.write("s\u{1b}ide.toml", "extends = 'skirmish'");
    let printed = folder.run("run s\u{1b}ide.toml --attacker b\u{1b}and.toml --games 10 --per-game --out out");
    let files = folder.names_in("out").into_iter().map(|name| folder.read(&format!("out/{name}")));
    for text in files.chain([printed]) {
        assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{text}");
    }
}

#[test]
fn a_check_plays_the_games_of_a_run_on_any_number_of_threads() {
    let folder = Folder::empty();
    folder.run("run skirmish --games 40 --seed 3 --out out");
    for threads in [1, 2] {
        let checked = folder.run(&format!("check skirmish --games 40 --seed 3 --threads {threads} --json"));
        let wins = checked.parse::<serde_json::Value>().unwrap()["attacker_wins"].to_string();
        assert_eq!(wins, folder.rows("out/summary.csv")[0]["attacker_wins"]);
    }
}

#[test]
fn the_mixes_that_solve_writes_are_tactics_files() {
    let (folder, few) = (Folder::empty(), "--set terrain.layouts=2");
    folder.run(&format!(
        "solve river-watch --attacker-plans snipe --defender-plans naive --games 40 --search-games \
        3000 {few} --out solved"
    ));
    let mixes = "--set attacker.tactics=solved/solved-attacker.toml --set defender.tactics=solved/solved-defender.toml";
    folder.run(&format!("run river-watch --games 20 {few} {mixes}"));
    assert!(folder.read("solved/solved-defender.toml").contains("[mix.found-"));
    assert!(folder.read("solved/report.html").contains("board arrows attacker"));
}
