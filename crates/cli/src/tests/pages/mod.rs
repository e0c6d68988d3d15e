//! `report.html` and the replay viewer, on the real games where the toy has no table to draw.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod in_browser;
#[cfg(unix)]
mod viewer;

use std::collections::BTreeMap;

use serde_json::Value;
use watchsim_app::GAMES;
use watchsim_data::Bundled;
use watchsim_lab::{Event, GameTrace, Mark, Scenario, schema_of};
use watchsim_settings::Settings;

use super::experiments::LINES;
use super::*;

const NAME: &str = "<script>alert(1)</script>";

impl Desk {
    /// Runs a command on the real games, and returns what it prints.
    #[track_caller]
    fn play(&self, line: &str) -> String {
        let (stdout, stderr) = (Captured::default(), Captured::default());
        let library = Arc::new(DiskLibrary::over(Bundled));
        let code = execute(&Host {
            app: App::new(library.clone()),
            library,
            ..self.host(line, stdout.clone(), stderr.clone())
        });
        let text = |it: Captured| String::from_utf8(it.0.lock().unwrap().clone()).unwrap();
        assert_eq!(code, 0, "{}", text(stderr));
        text(stdout)
    }

    /// Writes `out/report.html` and `game.html`, in which the attacker's captain has a name that is markup.
    fn write_pages(&self) {
        let captain = format!("[[warrior]]\ntype = \"Mercenary Captain\"\nname = \"{NAME}\"\ngear = [\"sword\"]");
        let men = "[[warrior]]\ntype = \"Warrior\"\ncount = 12\ngear = [\"mace\"]";
        self.write("ours.toml", &format!("format = 1\nlist = \"reikland\"\n{captain}\n{men}\n"));
        self.play("run watchtower river-watch --attacker ~/ours.toml --games 40 --out ~/out");
        self.write("game.html", &self.play("replay watchtower --attacker ~/ours.toml --game 1..2 --format html"));
    }
}

#[test]
fn a_name_that_is_markup_is_never_written_as_markup() {
    let desk = Desk::new();
    desk.write_pages();
    for page in ["out/report.html", "game.html"].map(|name| desk.read(name)) {
        assert!(page.contains("alert(1)") && !page.contains("<script>alert") && !page.contains("alert(1)</script>"));
    }
}

#[test]
fn a_report_is_small_and_the_same_on_any_number_of_threads() {
    let desk = Desk::new();
    let [one, three] = [1, 3].map(|threads| {
        desk.play(&format!("run --games 130 --threads {threads} --out ~/out"));
        desk.read("out/report.html")
    });
    assert!(one == three && one.len() < 2_000_000, "{} and {} bytes", one.len(), three.len());
    for part in
        ["Turn the attackers were spotted", "Attackers cross the river", "ongest game", "not the players' skill"]
    {
        assert!(one.contains(part), "{part}");
    }
}

#[test]
fn the_maps_are_told_of_every_move_and_fall_in_a_replay() {
    for (game, name) in GAMES.iter().zip(["river-watch", "old-world-tower"]) {
        let settings = Settings::of(schema_of(*game), Bundled, name, &[]).unwrap();
        let contest = Scenario::new(*game, settings).contest().unwrap();
        let (mut legs, mut falls) = (Vec::new(), Vec::new());
        contest.marks(1, 1, &mut |mark| match mark {
            Mark::Start(_) => {}
            Mark::Walk(_, [_, to]) => legs.push(to),
            Mark::Fall(_, at) => falls.push(at),
        });
        let (mut told_legs, mut told_falls, mut places) = (Vec::new(), Vec::new(), BTreeMap::new());
        for Event { fields, .. } in GameTrace::of(&*contest, 1, 1).events {
            let place = |at: &Value| [0, 1].map(|axis| at[axis].as_f64().unwrap());
            let Some(model) = fields.get("model").and_then(Value::as_u64) else { continue };
            if fields["event"] == "move" {
                told_legs.extend(fields["path"].as_array().unwrap()[1..].iter().map(place));
                places.insert(model, *told_legs.last().unwrap());
            } else if fields["event"] == "out_of_action" {
                told_falls.push(places[&model]);
            } else if fields.contains_key("at") && !fields.contains_key("target") {
                places.insert(model, place(&fields["at"]));
            }
        }
        for (marked, told) in [(legs, told_legs), (falls, told_falls)] {
            assert!(!told.is_empty() && marked.len() == told.len(), "{name}");
            let mut pairs = marked.iter().flatten().zip(told.iter().flatten());
            assert!(pairs.all(|(one, other)| (one - other).abs() < 0.001), "{name}");
        }
    }
}

#[test]
fn each_experiment_gets_its_picture() {
    let pictures = [
        "Each variant against the baseline",
        "Balance as ford.depth changes",
        "Who gains and who loses",
        "A step each way on each rule",
        "Before and after",
        "score with each pair of plans",
        "Gain in score",
    ];
    let desk = Desk::new();
    for (line, picture) in LINES.into_iter().zip(pictures) {
        desk.run(&format!("{line} --out ~/out"));
        let page = desk.read("out/report.html");
        assert!(page.contains(picture) && !page.contains("NaN"), "{line}");
        if !line.starts_with("matchups") {
            let subtitle = page.split_once("class=\"subtitle\">").unwrap().1.split_once('<').unwrap().0;
            let attacker = if line.starts_with("tune") { ": strong" } else { "even" };
            assert!(subtitle.split_once(". Defender").is_some_and(|it| it.0.contains(attacker)), "{line}: {subtitle}");
        }
        for slip in ["holm", "ci low", "favours_"] {
            assert!(!page.contains(slip), "{line}: {slip}");
        }
    }
}

#[test]
fn one_game_is_singular_on_a_map() {
    let desk = Desk::new();
    desk.play("run watchtower --games 1 --set terrain.layouts=1 --out ~/out");
    assert!(desk.read("out/report.html").contains("of this shade, over 1 game<"));
}

#[test]
fn the_games_to_watch_are_what_they_are_called() {
    let desk = Desk::new();
    desk.run("run crossing --games 300 --per-game --out ~/out");
    let (page, games) = (desk.read("out/report.html").to_lowercase(), desk.read("out/games.csv"));
    let rows: Vec<Vec<&str>> = games.lines().map(|line| line.split(',').collect()).collect();
    let cell = |called: &str, column| {
        let number = page.split_once(called).unwrap().1.split_once("(game ").unwrap().1.split_once(')').unwrap().0;
        rows[number.parse::<usize>().unwrap()][rows[0].iter().position(|&name| name == column).unwrap()]
    };
    // A toy game lasts D3 turns.
    assert_eq!([cell("shortest game", "turns"), cell("longest game", "turns")], ["1", "3"]);
    for side in ["attacker", "defender"] {
        assert_eq!(["winner", "turns"].map(|column| cell(&format!("typical {side} win"), column)), [side, "2"]);
    }
}

#[test]
fn a_page_of_too_many_games_is_refused_and_so_is_a_report_that_is_not_ours() {
    let desk = Desk::new();
    desk.run("replay crossing --game 1..100 --format html");
    assert!(desk.refusal("replay crossing --game 1..101 --format html").contains("at most 100 games"));
    desk.write("out/report.html", "mine");
    assert!(desk.refusal("run crossing --out ~/out").contains("will not overwrite"));
}
