//! Everything that a release offered to scripts is still offered: flags, bundled names, knobs, columns, JSON keys and
//! events. Each kind has a list in `tests/released/`, with one item to a line.
//!
//! To record a new release, run these tests with `WATCHSIM_RECORD_INTERFACE` set to its folder.

use std::collections::BTreeSet;

use super::*;

const FEW: &str = "--set terrain.layouts=2 --games 6";

/// `is_kept` says whether a released item is among those offered now.
#[track_caller]
fn assert_kept(list: &str, offered: &BTreeSet<String>, is_kept: impl Fn(&str) -> bool) {
    if let Some(folder) = std::env::var_os("WATCHSIM_RECORD_INTERFACE") {
        let lines: String = offered.iter().map(|item| format!("{item}\n")).collect();
        fs::write(Path::new(&folder).join(list), lines).unwrap();
    }
    let released = fs::read_to_string(format_1().join(list)).unwrap();
    let lost: Vec<&str> = released.lines().filter(|item| !is_kept(item)).collect();
    assert!(!released.is_empty() && lost.is_empty(), "these were released, and are no longer offered: {lost:#?}");
}

#[track_caller]
fn assert_offered(list: &str, offered: &BTreeSet<String>) {
    assert_kept(list, offered, |item| offered.contains(item));
}

/// Adds the path of every key in `value`, with `*` for a name that the user chose.
fn add_keys(path: &str, value: &Value, keys: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_keys(path, item, keys)),
        Value::Object(_)
            if [".knobs", ".inputs", ".files"].iter().any(|end| path.ends_with(end)) && path.contains("manifest") => {}
        Value::Object(fields) => {
            let is_named = [".scenarios", ".settings", ".endings"].iter().any(|end| path.ends_with(end))
                && fields.values().all(|field| field.is_object() || field.is_number())
                && !fields.contains_key("games");
            for (key, field) in fields {
                let path = format!("{path}.{}", if is_named { "*" } else { key });
                add_keys(&path, field, keys);
                keys.insert(path);
            }
        }
        _ => {}
    }
}

#[test]
fn commands_and_flags() {
    let folder = Folder::empty();
    let help = folder.run("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let mut offered = BTreeSet::new();
    for command in listed.filter_map(|line| line.split_whitespace().next()).filter(|&command| command != "help") {
        let help = folder.run(&format!("{command} -h"));
        let options = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let flags = options.flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
        offered.extend(flags.map(|flag| format!("{command} {}", flag.trim_end_matches(','))));
    }
    assert_offered("flags.txt", &offered);
}

#[test]
fn bundled_names() {
    let folder = Folder::empty();
    let shelves = ["scenarios", "warbands", "armies", "tactics", "old-world-tactics", "house-rules"];
    let names = |shelf| folder.names_of(shelf).into_iter().map(move |name| format!("{shelf} {name}"));
    assert_offered("names.txt", &shelves.into_iter().flat_map(names).collect());
}

/// Adds each knob of a JSON Schema, and `KEY=VALUE` for each of its choices.
fn add_knobs(key: &str, schema: &Value, knobs: &mut BTreeSet<String>) {
    let named = [("*", &schema["additionalProperties"])].into_iter().filter(|(_, table)| table.is_object());
    let fixed = schema["properties"].as_object().into_iter().flatten().map(|(name, knob)| (name.as_str(), knob));
    for (name, inner) in fixed.chain(named) {
        let key = format!("{key}{}{name}", if key.ends_with(' ') { "" } else { "." });
        let choices = [&inner["enum"], &inner["items"]["enum"]].into_iter().filter_map(Value::as_array).flatten();
        knobs.extend(choices.filter_map(|choice| Some(format!("{key}={}", choice.as_str()?))));
        add_knobs(&key, inner, knobs);
        knobs.insert(key);
    }
}

#[test]
fn knobs_and_their_choices() {
    let (folder, mut offered) = (Folder::empty(), BTreeSet::new());
    for (game, scenario) in [("mordheim", "skirmish"), ("old-world", "old-world-tower")] {
        folder.run(&format!("new schema {game}.json --from {scenario}"));
        add_knobs(&format!("{game} "), &folder.read(&format!("{game}.json")).parse().unwrap(), &mut offered);
    }
    assert_offered("knobs.txt", &offered);
}

#[test]
fn columns_in_their_order_and_json_keys() {
    let folder = Folder::empty();
    let one_batch = |scenario: String| {
        let few = if scenario.starts_with("old-world") { "--games 6" } else { FEW };
        (format!("run:{scenario}"), format!("run {scenario} {few} --per-game"))
    };
    let mut lines: Vec<_> = folder.names_of("scenarios").into_iter().map(one_batch).collect();
    let tune = "tune watchtower --vary defender.rout.share=0.25,0.5 --search-games 40 --across reikland,undead";
    let others = [
        ("run", "run --per-game"),
        ("compare", "compare watchtower --variant sneak.spot_dice=2"),
        ("sweep", "sweep skirmish --vary attacker.extra_models=-11,30 --set attacker.rout.enabled=false"),
        ("matchups", "matchups watchtower --warbands reikland,undead"),
        ("sensitivity", "sensitivity watchtower --vary sneak.spot_dice"),
        ("tune", &format!("{tune} --require mean(turns)<=30")),
        ("solve", "solve watchtower --attacker-plans standard,rush --defender-plans standard,sally"),
        (
            "solve:exploit",
            "solve skirmish --exploit attacker --vary attacker.tactics.leader_worth=0,9 --search-games 40",
        ),
    ];
    lines.extend(others.map(|(name, line)| (name.to_owned(), format!("{line} {FEW}"))));

    let (mut headers, mut keys) = (BTreeSet::new(), BTreeSet::new());
    for (name, line) in &lines {
        let command = name.split(':').next().unwrap();
        add_keys(command, &folder.run(&format!("{line} --json --out out")).parse().unwrap(), &mut keys);
        add_keys("manifest", &folder.read("out/manifest.json").parse().unwrap(), &mut keys);
        for file in folder.names_in("out").iter().filter(|file| file.ends_with(".csv")) {
            let text = folder.read(&format!("out/{file}"));
            // Only the columns of `games.csv` depend on the scenario.
            let source = if file == "games.csv" { name } else { command };
            headers.insert(format!("{source} {file} {}", text.lines().next().unwrap()));
        }
    }
    for (name, line) in [
        ("shard", &*format!("run skirmish {FEW} --shard 1/2 --out part")),
        ("duel", "duel reikland/captain undead/vampire --games 10"),
        ("check:scenario", &format!("check skirmish {FEW}")),
        ("check:warband", "check undead"),
        ("check:tactics", "check standard"),
        ("list", "list warbands"),
        ("list", "list knobs skirmish --under terrain"),
    ] {
        add_keys(name, &folder.run(&format!("{line} --json")).parse().unwrap(), &mut keys);
    }
    let begins =
        |now: &String, then: &str| now.strip_prefix(then).is_some_and(|new| new.is_empty() || new.starts_with(','));
    assert_kept("columns.txt", &headers, |then| headers.iter().any(|now| begins(now, then)));
    assert_offered("json-keys.txt", &keys);
}

#[test]
fn events_and_their_fields() {
    let folder = Folder::empty();
    folder.write("rare.toml", include_str!("../rare-rules.toml"));
    let rare = "--attacker rare.toml --defender rare.toml --game 1..12";
    let mut offered = BTreeSet::new();
    for (game, what) in [
        ("mordheim", "watchtower --game 1..20"),
        ("mordheim", "river-watch --game 1..4"),
        ("mordheim", "street-fight --set attacker.bonus.m=4 --set attacker.bonus.t=7 --game 1..2"),
        ("mordheim", "breakthrough --set attacker.bonus.m=4 --set attacker.bonus.t=7 --game 1..4"),
        ("mordheim", "hidden-treasure --set chest.found_on=2"),
        ("mordheim", "wyrdstone-hunt --set tokens.count=12 --set tokens.spacing=2 --game 1..3"),
        ("mordheim", "defend-the-find"),
        ("mordheim", "occupy"),
        ("mordheim", "surprise-attack"),
        ("mordheim", "chance-encounter"),
        ("mordheim", "skirmish --set attacker.rout.enabled=false --set defender.rout.enabled=false --game 1..8"),
        ("mordheim", &format!("skirmish --set attacker.rout.enabled=false --set defender.rout.enabled=false {rare}")),
        ("old-world", "old-world-tower --game 1..60"),
    ] {
        for event in folder.events(what) {
            add_keys(&format!("{game} {}", event["event"].as_str().unwrap()), &event, &mut offered);
        }
    }
    assert_offered("events.txt", &offered);
}
