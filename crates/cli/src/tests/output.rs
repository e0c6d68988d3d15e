use serde_json::Value;

use super::*;

#[test]
fn a_batch_reads_well_and_its_tables_have_their_promised_columns() {
    let desk = Desk::new();
    let outcome = desk.run("run crossing --attacker waders --set truce=0.4 --games 2000 --per-game --out ~/out");
    let verbose = desk.run("run crossing --attacker waders --set truce=0.4 --games 2000 --verbose --out ~/verbose");
    insta::assert_snapshot!(format!("{}\n{}", outcome.stdout, verbose.stdout));
    let header = |stem| desk.read(&format!("out/{stem}.csv")).lines().next().unwrap().to_owned();
    for (stem, columns) in [
        (
            "summary",
            "games,attacker_wins,defender_wins,draws,attacker_win_rate,ci_low,ci_high,decided_share,decided_low,\
             decided_high,mean_turns,verdict,estimate,estimate_low,estimate_high",
        ),
        ("endings", "winner,ending,games,share,ci_low,ci_high,example_game,wording"),
        ("signal_turns", "turn,games,share,cumulative_share,attacker_win_rate,win_rate_low,win_rate_high"),
        ("rout_turns", "side,turn,games,share,cumulative_share"),
        ("layouts", "layout,games,attacker_win_rate,ci_low,ci_high"),
        ("games", "game,winner,ending,turns,layout,signal_turn,attacker_rout_turn,defender_rout_turn,weather,loot"),
    ] {
        assert_eq!(header(stem), format!("scenario,attacker,defender,{columns}"));
    }
}

#[test]
fn threads_change_no_byte() {
    let desk = Desk::new();
    let line = "run crossing plain --warbands strong,weak --games 3000 --per-game --json";
    let [one, four] = [1, 4].map(|threads| desk.run(&format!("{line} --threads {threads} --out=~/{threads}")).stdout);
    assert_eq!(one, four);
    for name in desk.names_in("1").iter().filter(|name| name.ends_with(".csv")) {
        assert_eq!(desk.read(&format!("1/{name}")), desk.read(&format!("4/{name}")), "{name}");
    }
    assert_eq!(desk.read("1/games.csv").lines().count(), 6001);
}

#[test]
fn a_replay_tells_the_game_in_its_row() {
    let desk = Desk::new();
    desk.run("run crossing --games 40 --seed 9 --set stall=0.3 --per-game --out ~/out");
    let events = desk.run("replay crossing --game 1..40 --seed 9 --set stall=0.3 --format jsonl").stdout;
    let ends =
        events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|it| it["event"] == "end");
    let told =
        ends.map(|end| ["game", "winner", "ending", "turn"].map(|it| end[it].to_string().replace('"', "")).join(","));
    let games = desk.read("out/games.csv");
    let rows = games.lines().skip(1).map(|row| row.split(',').skip(3).take(4).collect::<Vec<_>>().join(","));
    assert_eq!(told.collect::<Vec<_>>(), rows.collect::<Vec<_>>());
    let text = desk.run("replay crossing --game 3 --set chance=1").stdout;
    assert_eq!(text, "Game 3 of crossing, seed 1\nWinner: attacker.\n");
}

#[test]
fn json_and_the_manifest_record_the_run() {
    let desk = Desk::new();
    let outcome = desk.run("run crossing --games 30 --threads 2 --set ford.depth=6\" --json --quiet --out ~/out");
    let result: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&result["summary"][0]["games"], &*outcome.stderr), (&30.into(), ""));
    let manifest: Value = serde_json::from_str(&desk.read("out/manifest.json")).unwrap();
    assert_eq!(manifest["command"], "watchsim run crossing --games 30 --set 'ford.depth=6\"'");
    assert_eq!([&manifest["format"], &manifest["seed"], &manifest["performance"]["threads"]], [1, 1, 2]);
    assert_eq!(manifest["settings"]["crossing"]["knobs"]["ford.depth"], 6);
    let turns = result["summary"][0]["mean_turns"].as_f64().unwrap() * 30.0;
    assert_eq!(manifest["performance"]["model_turns"], 2 * turns.round() as u64);
}

#[test]
fn a_closed_pipe_is_no_error_and_loses_no_report() {
    let desk = Desk::new();
    for line in ["run crossing --games 5 --quiet --out ~/out", "replay crossing --game 1..1000000000000"] {
        let ((reader, writer), stderr) = (io::pipe().unwrap(), Captured::default());
        drop(reader);
        assert_eq!(execute(&desk.host(line, writer, stderr.clone())), 0);
        assert!(stderr.0.lock().unwrap().is_empty());
    }
    assert!(desk.path("out/summary.csv").exists());
}

#[test]
fn lists_show_what_is_there() {
    let desk = Desk::new();
    let lists = [
        "scenarios",
        "forces --json",
        "knobs crossing --under ford",
        "knobs plain --under signal --all --format markdown",
    ];
    insta::assert_snapshot!(lists.map(|what| desk.run(&format!("list {what}")).stdout).join("\n"));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let desk = Desk::new();
    let help = desk.run("--help").stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = commands.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            desk.run(&format!("{command} --help")).stdout.contains(&format!("\n  watchsim {command} ")),
            "{command}"
        );
    }
}

#[test]
fn each_shell_is_told_of_the_commands_and_options() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = desk.run(&format!("completions {shell}")).stdout;
        assert!(script.contains("matchups") && script.contains("checkpoint-every"), "{shell}");
    }
}
