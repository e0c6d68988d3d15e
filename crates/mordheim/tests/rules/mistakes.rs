//! Mistakes in a scenario's own tables are refused before play, at their line.

use std::sync::Arc;

use watchsim_data::Bundled;
use watchsim_mordheim::Scenario;
use watchsim_settings::{Faults, Memory, Settings};
use watchsim_staging::SIMPLE;

/// `text` begins on line 2.
pub(crate) fn read(text: &str) -> Result<Scenario, Faults> {
    let library = Memory::over(Bundled).with("scenarios", "mine", &format!("extends = 'skirmish'\n{text}"));
    Scenario::read(&Settings::load(Arc::new((SIMPLE.schema)()), library, "mine")?.with_set("terrain.layouts", 2)?)
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let faults = read(text).expect_err("it is refused").to_string();
    assert!(faults.contains(&format!("mine.toml:{line}: ")) && faults.contains(cause), "{faults}");
}

#[test]
fn an_unknown_zone() {
    assert_refused("[zones.well]\nshape = 'disc'\nrange = 9\n[attacker.deploy]\nin = 'wel'", 6, "`well`");
    assert_refused("[victory.held]\nside = 'either'\ncount = 'in-zone'\nzone = 'yard'", 5, "`yard`");
}

#[test]
fn a_victory_that_nobody_can_reach() {
    assert_refused("[victory.away]\nside = 'attacker'\ncount = 'escaped'", 4, "can never be met");
    assert_refused(
        "[victory.massacre]\nside = 'attacker'\ncount = 'out-of-action'\nnumber = 40",
        5,
        "can never be met",
    );
    assert_refused("[victory.dawn]\nside = 'defender'\nchecked = 'after-turns'\nturns = 31", 5, "can never be met");
}

#[test]
fn an_event_that_calls_itself() {
    let chain = "[events.one]\nwhen = 'round-end'\nthen = ['two']\n[events.two]\nthen = ['one']";
    assert!(read(chain).err().is_some_and(|faults| faults.to_string().contains("calls itself: ")));
    assert_refused("[events.one]\nwhen = 'round-end'\nthen = ['one']", 4, "calls itself");
}

#[test]
fn a_table_with_a_gap_or_an_overlap() {
    let table = |first: &str, second: &str| {
        format!(
            "[events.rain]\ntext = 'Rain'\n[events.sky]\nwhen = 'round-end'\nroll = 'D6'\nresults.rain = {first}\n\
             results.nothing = {second}"
        )
    };
    assert_refused(&table("{ from = 1, to = 2 }", "{ from = 4 }"), 8, "no result for 3");
    assert_refused(&table("{ from = 1, to = 4 }", "{ from = 4 }"), 8, "two results for 4");
    assert_refused(&table("{ from = 1 }", "{ from = 4, to = 5 }"), 8, "no result for 6");
    assert!(read(&table("{ from = 1 }", "{ from = 4 }")).is_ok());
}

#[test]
fn an_event_that_does_nothing_or_never_happens() {
    assert_refused("[events.calm]\nwhen = 'round-end'", 2, "does nothing");
    assert_refused("[events.rain]\ntext = 'Rain'", 2, "nothing sets `rain` off");
    assert_refused(
        "[events.rain]\nwhen = 'round-end'\ntext = 'Rain'\nif = { flag = 'wet' }",
        5,
        "no event sets the flag",
    );
}

#[test]
fn a_tunable_knob_that_there_is_not() {
    assert_refused("tunable = ['beacon.frist_roll']", 2, "is no knob or table");
}

#[test]
fn a_spacing_that_leaves_no_room_unless_it_shrinks() {
    assert!(read("attacker.deploy.spacing = 12").is_err());
    assert!(read("attacker.deploy.spacing = 12\nattacker.deploy.spacing_shrinks = true").is_ok());
}
