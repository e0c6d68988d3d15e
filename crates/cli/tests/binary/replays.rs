use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Folder, Row};

/// A value as a CSV cell holds it.
fn cell(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

/// Works out a row of `games.csv` from one game's events alone.
fn assert_tells(row: &Row, events: &[Value]) {
    let all = |name: &'static str| events.iter().filter(move |event| event["event"] == name);
    let first = |name, field: &str| all(name).next().map(|event| cell(&event[field])).unwrap_or_default();
    let (start, end) = (&events[0], &events[events.len() - 1]);
    assert_eq!((cell(&start["event"]), cell(&end["event"])), ("start".to_owned(), "end".to_owned()));
    let count = |name, side: &str| {
        let is_of_side = |event: &&Value| start["models"][event["model"].as_u64().unwrap() as usize]["side"] == side;
        // Re-Animation brings a Zombie back.
        let is_raising = |event: &&Value| event["spell"] == "Re-Animation" && event["cast"] == true;
        let raised = all("cast").filter(|_| name == "out_of_action").filter(is_raising).filter(is_of_side);
        (all(name).filter(is_of_side).count() - raised.count()).to_string()
    };
    let told = [
        ("game", cell(&end["game"])),
        ("attacker", cell(&start["attacker"])),
        ("defender", cell(&start["defender"])),
        ("layout", cell(&start["layout"])),
        ("winner", cell(&end["winner"])),
        ("ending", cell(&end["ending"])),
        ("turns", cell(&end["turn"])),
        ("beacon_turn", first("beacon_lit", "turn")),
        ("beacon_interruptions", all("beacon_interrupted").count().to_string()),
        ("spotted_turn", first("spotted", "turn")),
        ("spotted_cause", first("spotted", "cause")),
        ("attacker_out_of_action", count("out_of_action", "attacker")),
        ("defender_out_of_action", count("out_of_action", "defender")),
        ("attacker_escaped", count("escape", "attacker")),
        ("defender_reward", first("reward", "gold")),
    ];
    for (column, told) in told {
        assert!(
            row.get(column).is_none_or(|recorded| *recorded == told),
            "{column} is {told} in the replay of {row:?}"
        );
    }
    for side in ["attacker", "defender"] {
        let routed = row["ending"].ends_with("rout") && row["winner"] != side;
        assert_eq!(row[&format!("{side}_rout_turn")], if routed { &row["turns"] } else { "" });
    }
}

/// Gives the attackers that were met.
fn assert_replays_match_rows(what: &str) -> BTreeSet<String> {
    let folder = Folder::empty();
    folder.run(&format!("run {what} --games 12 --per-game --out out"));
    let (rows, events) = (folder.rows("out/games.csv"), folder.events(&format!("{what} --game 1..12")));
    let games: Vec<&[Value]> = events.chunk_by(|one, next| one["game"] == next["game"]).collect();
    assert_eq!((rows.len(), games.len()), (12, 12));
    rows.iter().zip(&games).for_each(|(row, game)| assert_tells(row, game));
    assert!(folder.events(&format!("{what} --game 7")) == games[6], "a game does not depend on those before it");
    rows.into_iter().map(|row| row["attacker"].clone()).collect()
}

#[test]
fn game_k_is_row_k() {
    for what in ["watchtower", "river-watch --seed 5", "skirmish --defender undead"] {
        assert_eq!(assert_replays_match_rows(what).len(), 1);
    }
}

#[test]
fn game_k_is_row_k_when_the_scenario_assigns_the_roles() {
    assert_eq!(assert_replays_match_rows("river-watch --warbands reikland,middenheim").len(), 2);
    assert_eq!(assert_replays_match_rows("river-watch --warbands reikland,undead"), ["undead".to_owned()].into());
}

#[test]
fn events_have_their_promised_fields() {
    let folder = Folder::empty();
    let mut events = folder.events("watchtower --game 1..8");
    events.extend(folder.events("river-watch --game 1..8 --set attacker.bonus.t=7 --set attacker.bonus.m=4"));
    let attack = "model target weapon needed roll hit";
    for (names, fields) in [
        ("start", "table terrain models"),
        ("deploy arrive", "model at"),
        ("move", "model kind path"),
        ("sneak_roll spot_roll", "roll"),
        ("spotted", "cause"),
        ("beacon_roll", "model needed roll"),
        ("sentry_roll", "model attacker_roll defender_roll moved_by"),
        ("vision_roll", "model roll range"),
        ("shot strike", attack),
        ("beacon_lit knocked_down stunned out_of_action escape", "model"),
        ("armed", "model weapon"),
        ("rout_test", "losses size leadership roll passed"),
        ("end", "winner ending"),
    ] {
        for name in names.split(' ') {
            let event = events.iter().find(|event| event["event"] == name).unwrap_or_else(|| panic!("no {name}"));
            assert!(fields.split(' ').all(|field| event.get(field).is_some()), "{event}");
        }
    }
    let page = include_str!("../../../../docs/reference/output.md");
    for event in &events {
        assert!(event.as_object().unwrap().keys().take(4).eq(["game", "turn", "side", "event"]), "{event}");
        assert!(event["side"] == "attacker" || event["side"] == "defender", "{event}");
        assert!(page.contains(&format!("`{}`", cell(&event["event"]))), "docs/reference/output.md lacks {event}");
        assert!(event["event"] != "deploy" || event["turn"] == 0, "{event}");
    }
    for (id, model) in events[0]["models"].as_array().unwrap().iter().enumerate() {
        assert_eq!(model["id"], id);
        assert!(["side", "name", "hero", "animal", "gear"].iter().all(|field| model.get(field).is_some()));
        assert!(model["profile"].as_object().unwrap().keys().eq(["m", "ws", "bs", "s", "t", "w", "i", "a", "ld"]));
    }
}

#[test]
fn each_move_starts_where_the_model_was_last_seen() {
    let mut places = vec![Value::Null; 128];
    for event in Folder::empty().events("watchtower --game 1..5") {
        let Some(model) = event["model"].as_u64().map(|id| id as usize) else { continue };
        if let Some(path) = event["path"].as_array() {
            assert_eq!(path[0], places[model], "{event}");
            places[model] = path[path.len() - 1].clone();
        } else if let Some(at) = event.get("at") {
            assert_eq!(at.as_array().unwrap().len(), 3);
            places[model] = at.clone();
        }
    }
}

#[test]
fn the_story_tells_every_shot_and_marks_the_sides_only_where_names_clash() {
    let folder = Folder::empty();
    let mirror = folder.run("replay skirmish");
    let shots = folder.events("skirmish").iter().filter(|event| event["event"] == "shot").count();
    assert_eq!(mirror.matches(") shoots ").count(), shots);
    assert!(mirror.contains("Captain (A)") && mirror.contains("Captain (D)"));
    assert!(!folder.run("replay skirmish --defender undead").contains("(A)"));
}
