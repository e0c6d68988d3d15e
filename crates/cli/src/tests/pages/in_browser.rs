//! The pages as a reader meets them.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{Desk, NAME, viewer};

pub const DESK: u32 = 1200;
pub const PHONE: u32 = 360;

/// Draws every tenth step of every game on the page, and the last. Gives how many games there were.
const SCRUB_THROUGH_ALL: &str = "[...document.querySelectorAll('.choice option')].map((game) => {
    const slider = game.closest('.viewer').querySelector('.scrub');
    game.selected = true;
    game.parentNode.dispatchEvent(new Event('change'));
    for (let step = 0; step < +slider.max + 10; step += 10) {
        slider.value = step;
        slider.dispatchEvent(new Event('input'));
    }
}).length";

#[test]
fn pages_work_in_a_real_browser() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = Desk::new();
    desk.write_pages();
    a_report_shows_names_as_text_and_fits_a_phone(&mut browser, &desk);
    a_game_is_stepped_through_by_keys_and_mouse(&mut browser, &desk);
    units_are_drawn_as_blocks(&mut browser, &desk);
    unknown_events_zones_and_tokens_are_drawn(&mut browser, &desk);
    an_experiment_names_its_warbands_and_is_read_by_keys(&mut browser, &desk);
    viewer::check(&mut browser, &desk);
    a_page_that_misbehaves_is_noticed(&mut browser, &desk);
}

pub fn count(browser: &mut Browser, selector: &str) -> u64 {
    browser.ask(&format!("document.querySelectorAll('{selector}').length")).as_u64().unwrap()
}

pub fn text(browser: &mut Browser, selector: &str) -> String {
    browser.ask(&format!("document.querySelector('{selector}').innerText")).as_str().unwrap().to_owned()
}

pub fn step(browser: &mut Browser) -> u64 {
    browser.ask("document.querySelector('.scrub').valueAsNumber").as_u64().unwrap()
}

fn a_report_shows_names_as_text_and_fits_a_phone(browser: &mut Browser, desk: &Desk) {
    browser.open(&desk.path("out/report.html"), PHONE);
    assert!(text(browser, ".records").contains(NAME) && text(browser, ".log").contains(NAME));
    browser.click(".rows > svg");
    assert!(text(browser, "#tip").contains("estimate: "));
    assert!(browser.ask(SCRUB_THROUGH_ALL).as_u64() >= Some(4));
    assert!(browser.ask("document.documentElement.scrollWidth").as_u64() <= Some(PHONE.into()));
    assert_eq!(browser.complaints(), [""; 0]);
}

fn a_game_is_stepped_through_by_keys_and_mouse(browser: &mut Browser, desk: &Desk) {
    let events = desk.play("replay watchtower --attacker ~/ours.toml --format jsonl");
    let events: Vec<Value> = events.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let told = |name: &str| events.iter().filter(|event| event["event"] == name).count() as u64;

    browser.open(&desk.path("game.html"), DESK);
    assert!(text(browser, ".log").contains(NAME));
    assert_eq!(count(browser, ".actors .model"), told("deploy"));
    let set_up = step(browser);
    browser.press("ArrowLeft");
    let sides = [".actors .model.attacker", ".actors .model.defender"].map(|side| count(browser, side));
    assert!(sides.contains(&0) && sides != [0, 0], "a side appears with its own line: {sides:?}");
    browser.press("ArrowRight");
    browser.press("ArrowRight");
    assert!(text(browser, ".clock").starts_with("Turn 1, attacker"));
    browser.click("[data-act=forward]");
    browser.click("[data-act=forward]");
    browser.press("ArrowLeft");
    assert_eq!(step(browser), set_up + 2);
    browser.press("PageDown");
    assert!(text(browser, ".clock").starts_with("Turn 1, defender"));
    browser.press("End");
    assert_eq!(count(browser, ".actors .out_of_action"), told("out_of_action"));
    browser.press("Home");
    browser.click("[data-act=play]");
    browser.ask(
        "new Promise((done) => setInterval(() => document.querySelector('.scrub').valueAsNumber >= 2 && done(), 20))",
    );
    browser.press("Home");
    assert_eq!((step(browser), text(browser, "[data-act=play]")), (0, "Play".to_owned()));
    assert_eq!(browser.complaints(), [""; 0]);
}

fn units_are_drawn_as_blocks(browser: &mut Browser, desk: &Desk) {
    desk.write("battle.html", &desk.play("replay old-world-tower --game 1..2 --format html"));
    browser.open(&desk.path("battle.html"), DESK);
    assert!(count(browser, ".actors .front") >= 2 && count(browser, ".actors circle.base") == 0);
    let tags = browser.ask("[...document.querySelectorAll('.actors text')].map((tag) => tag.textContent)");
    assert!(["H20", "GC", "CP"].iter().all(|&tag| tags.as_array().unwrap().contains(&json!(tag))), "{tags}");
    assert!(text(browser, ".forces").contains("(dwarfs): 5 of 5"));
    let entry = "[...document.querySelectorAll('.log li')].find((line) => line.textContent.includes('occupies'))";
    browser.ask(&format!("{entry}.click() ?? 0"));
    assert_eq!(count(browser, ".actors rect.base"), count(browser, ".actors .front") + 1, "a garrison has no front");
    assert_eq!(browser.ask(SCRUB_THROUGH_ALL), 2);
    assert_eq!(browser.complaints(), [""; 0]);
}

fn unknown_events_zones_and_tokens_are_drawn(browser: &mut Browser, desk: &Desk) {
    let events = [
        json!({
            "event": "start", "table": { "width": 20, "depth": 10 }, "models": [{ "id": 0, "side": "attacker" }],
            "terrain": [{ "kind": "volcano", "x": 9, "y": 5, "width": 2, "depth": 2 }],
            "zones": [{ "name": "shrine", "at": [5, 5, 0], "radius": 3 }],
            "tokens": [{ "id": 4, "name": "shard", "at": [1, 1, 0] }],
        }),
        json!({ "event": "deploy", "model": 0, "at": [2, 2, 0] }),
        json!({ "event": "juggle", "model": 0, "target": 99 }),
        json!({ "event": "kick", "token": 4, "at": [7, 3, 0] }),
    ];
    let events = events.map(|fields| watchsim_lab::Event::new(fields, Some("It happens.".to_owned())));
    let trace = watchsim_lab::GameTrace { game: 1, why: Vec::new(), events: events.into() };
    desk.write("odd.html", &watchsim_report::replay_page("odd", &Default::default(), &[trace], 1, ""));
    browser.open(&desk.path("odd.html"), DESK);
    browser.press("End");
    // The token is 3" from the south edge, which is 7" from the top.
    let drawn = ["[data-tip=Volcano]", "[data-tip=Shrine]", "[data-tip=shard][transform=\"translate(7,7)\"]"];
    assert_eq!(drawn.map(|selector| count(browser, selector)), [1; 3]);
    assert_eq!(browser.complaints(), [""; 0]);
}

fn an_experiment_names_its_warbands_and_is_read_by_keys(browser: &mut Browser, desk: &Desk) {
    desk.run("compare crossing --attacker weak --variant ford.depth=4 --variant flag.height=4 --games 50 --out ~/two");
    browser.open(&desk.path("two/report.html"), DESK);
    assert_eq!(text(browser, ".subtitle"), "Attacker: weak. Defender: even.");
    for (key, mark) in [("Tab", "ford.depth=4"), ("ArrowDown", "flag.height=4"), ("Tab", "baseline")] {
        browser.press(key);
        let tip = text(browser, "#tip:not([hidden])");
        assert!(tip.starts_with(mark) && tip.contains("interval from: "), "{key}: {tip}");
    }
    browser.press("Escape");
    assert_eq!(count(browser, "#tip[hidden]"), 1);
    assert_eq!(browser.complaints(), [""; 0]);
}

/// Shows that the checks above can fail.
fn a_page_that_misbehaves_is_noticed(browser: &mut Browser, desk: &Desk) {
    desk.write("bad.html", "<img src=missing.png><script>missing()</script>");
    browser.open(&desk.path("bad.html"), DESK);
    let complaints = browser.complaints().concat();
    assert!(complaints.contains("Network.requestWillBeSent") && complaints.contains("Runtime.exceptionThrown"));
}
