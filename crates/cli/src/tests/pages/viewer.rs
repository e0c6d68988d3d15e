//! What the replay viewer shows of dice, models, objects and zones, and how its controls behave.

use serde_json::{Value, json};
use watchsim_lab::{Event, GameTrace};

use super::browser::Browser;
use super::in_browser::{DESK, PHONE, count, step, text};
use super::{Desk, NAME};

pub fn check(browser: &mut Browser, desk: &Desk) {
    dice_are_under_their_own_line_and_fit_a_phone(browser, desk);
    write_staged_games(desk);
    browser.open(&desk.path("staged.html"), DESK);
    models_are_labelled_and_none_is_hidden(browser);
    zones_neutrals_and_objects_are_named(browser);
    a_tooltip_ends_with_its_step_and_the_menu_leaves_the_arrows(browser);
    those_who_have_left_are_counted(browser);
    assert_eq!(browser.complaints(), [""; 0]);
    the_menu_names_the_game_shown_after_going_back(browser, desk);
}

fn texts(browser: &mut Browser, selector: &str) -> Value {
    browser.ask(&format!("[...document.querySelectorAll('{selector}')].map((it) => it.textContent).sort()"))
}

fn dice_are_under_their_own_line_and_fit_a_phone(browser: &mut Browser, desk: &Desk) {
    let replay = "replay river-watch --set terrain.layouts=1 --format";
    desk.write("night.html", &desk.play(&format!("{replay} html")));
    let events = desk.play(&format!("{replay} jsonl"));
    let events: Vec<Value> = events.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    browser.open(&desk.path("night.html"), PHONE);
    for (line, name, fields) in [
        ("Sight in the dark", "vision_roll", &["roll"][..]),
        ("on sentry duty", "sentry_roll", &["defender_roll", "attacker_roll"]),
    ] {
        let rolls = events.iter().filter(|event| event["event"] == name);
        let rolls: Vec<&Value> = rolls.flat_map(|event| fields.iter().map(move |field| &event[field])).collect();
        let purpose = name.trim_end_matches("_roll");
        let shown = browser.ask(&format!(
            "[...document.querySelectorAll('.log li')].filter((it) => \
             it.textContent.includes('{line}')).flatMap((it) => {{
                it.click();
                const row = document.querySelector('.dice');
                if (row.scrollWidth > row.clientWidth || row.scrollHeight > row.clientHeight) return 'cut off';
                const dice = [...row.children].filter((die) => die.textContent.includes('{purpose}'));
                return dice.map((die) => Number(die.firstChild.textContent));
            }})"
        ));
        assert!(rolls.len() > 4, "the game has few of {name}");
        assert_eq!(shown, json!(rolls), "{name}");
    }
    assert_eq!(browser.complaints(), [""; 0]);
}

/// Two games, in which one model stands over another, and one carries a relic off the table.
fn write_staged_games(desk: &Desk) {
    let names = ["Mercenary Captain", "Sister Superior 1", "Sigmarite Sister 1", "Thing 1"];
    let side = |id| if id < 3 { "attacker" } else { "neutral" };
    let models: Vec<Value> = (0..4).map(|id| json!({ "id": id, "name": names[id], "side": side(id) })).collect();
    let exit = |kind| json!({ "kind": kind, "scorer": "attacker", "x": 10, "y": 9.5, "width": 20, "depth": 1 });
    let mut events = vec![json!({
        "event": "start", "turn": 0, "attacker": "sisters", "table": { "width": 20, "depth": 10 }, "models": models,
        "zones": [exit("exit"), exit(NAME)], "tokens": [{ "id": 0, "name": "the relic", "at": [2, 2, 0] }],
    })];
    let places = [[2, 2, 0], [8, 5, 0], [8, 5, 3], [15, 5, 0]];
    events.extend((0..4).map(|id| json!({ "event": "deploy", "turn": 0, "model": id, "at": places[id] })));
    events.extend([
        json!({ "event": "pick_up", "turn": 1, "model": 0, "token": 0 }),
        json!({ "event": "token_delivered", "turn": 1, "model": 0, "token": 0, "player": "attacker" }),
        json!({ "event": "escape", "turn": 1, "model": 0 }),
        json!({ "event": "fled", "turn": 1, "model": 1 }),
    ]);
    let traces = [1, 2].map(|game| {
        let events = events.iter().map(|fields| Event::new(fields, Some(format!("It happens in game {game}."))));
        GameTrace { game, why: Vec::new(), events: events.collect() }
    });
    desk.write("staged.html", &watchsim_report::replay_page("staged", &Default::default(), &traces, 1, ""));
}

fn models_are_labelled_and_none_is_hidden(browser: &mut Browser) {
    assert_eq!(texts(browser, ".actors .label"), json!(["I1", "MC", "S1", "T1"]));
    assert_eq!(texts(browser, ".actors .height"), json!(["3\""]));
    let in_view = "[...document.querySelectorAll('.actors :is(.base, .token)')].map((it) => {
        const box = it.getBoundingClientRect();
        return it.parentNode.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    })";
    assert_eq!(browser.ask(in_view), json!(vec![true; 5]));
}

fn zones_neutrals_and_objects_are_named(browser: &mut Browser) {
    assert_eq!(texts(browser, ".zones .attacker text"), json!([format!("exit, {NAME}")]));
    assert!(["neutral", "the relic"].iter().all(|name| text(browser, ".symbols").contains(name)));
    assert_eq!(count(browser, ".actors .model.neutral"), 1);
    assert_eq!(texts(browser, ".captions text:not(.height)"), json!(["the relic"]));
}

fn a_tooltip_ends_with_its_step_and_the_menu_leaves_the_arrows(browser: &mut Browser) {
    browser.click(".actors .neutral");
    assert!(text(browser, "#tip:not([hidden])").starts_with("Thing 1 (T1)"));
    let before = step(browser);
    browser.ask("document.querySelector('.choice').focus({ preventScroll: true }) ?? 0");
    browser.press("ArrowRight");
    assert_eq!((step(browser), count(browser, "#tip[hidden]")), (before + 1, 1));
}

fn those_who_have_left_are_counted(browser: &mut Browser) {
    assert_eq!(text(browser, ".forces .attacker"), "attacker (sisters): 3 of 3 on the table, has the relic");
    browser.press("End");
    assert_eq!(
        text(browser, ".forces .attacker"),
        "attacker (sisters): 1 of 3 on the table, 1 escaped, 1 fled, has delivered 1"
    );
}

fn the_menu_names_the_game_shown_after_going_back(browser: &mut Browser, desk: &Desk) {
    browser.ask(
        "{ const menu = document.querySelector('.choice'); menu.selectedIndex = 1;
            menu.dispatchEvent(new Event('change')) }",
    );
    desk.write("elsewhere.html", "<p>Elsewhere");
    browser.open(&desk.path("elsewhere.html"), DESK);
    browser.go_back();
    let game = browser.ask("new Promise((done) => setTimeout(() => done(document.querySelector('.choice').value)))");
    let game = game.as_str().unwrap().split_once(':').unwrap().0.to_lowercase();
    assert_eq!(text(browser, ".log .now"), format!("It happens in {game}."));
}
