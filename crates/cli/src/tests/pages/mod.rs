//! `report.html` and the replay viewer, on the real games where the toy has no table to draw.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod in_browser;
#[cfg(unix)]
mod viewer;

use watchsim_app::GAMES;
use watchsim_data::Bundled;
use watchsim_lab::{GameTrace, Scenario, schema_of};
use watchsim_settings::Settings;

use super::experiments::LINES;
use super::*;

const NAME: &str = "<script>alert(1)</script>";

impl Desk {
    /// Runs a command on the real games, and returns what it prints.
    #[track_caller]
    fn play(&self, line: &str) -> String {
        let (stdout, stderr) = (Captured::default(), Captured::default());
        let library = Arc::new(Shelves::over(Bundled));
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
fn the_maps_are_told_of_every_position_in_a_replay() {
    let game = *GAMES.iter().find(|game| game.name() == "mordheim").unwrap();
    let settings = Settings::of(schema_of(game), Bundled, "watchtower", &[]).unwrap();
    let contest = Scenario::new(game, settings).contest().unwrap();
    let placing = ["start", "deploy", "arrive", "move", "out_of_action"];
    for game in 1..=4 {
        let mut told = Vec::new();
        contest.replay_positions(1, game, &mut |event| told.push(event.fields));
        let all = GameTrace::of(&*contest, 1, game).events.into_iter().map(|mut event| {
            event.fields.shift_remove("told_with");
            event.fields
        });
        assert!(all.filter(|fields| placing.iter().any(|&name| fields["event"] == name)).eq(told), "game {game}");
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
