use serde_json::json;
use watchsim_settings::Settings;

use crate::game::{file, library, raid, schema, shown, values};

fn varied() -> Settings {
    let sets = [
        "note=two\nlines, a \" and a \\",
        "weight=0.30000000000000004",
        "side.tactics=bold",
        "side.reserve.edges=[east,north]",
        "gear.bow.range=30",
        "pieces.Caf\u{e9} wall.kind=wall",
        "beacon.calls=2D6+1",
    ];
    raid(&sets).unwrap()
}

#[test]
fn a_written_scenario_loads_to_the_same_values_without_warnings() {
    let text = varied().scenario_toml("My \"own\"");
    let loaded = file(&text).unwrap();
    assert_eq!(values(&loaded), values(&varied()));
    assert_eq!(loaded.title(), "My \"own\"");
    assert!(loaded.warnings().is_empty());
    assert!(text.contains("## What the first try needs. (rule, roll: a whole number from 1 to 6)\nfirst_roll = 5\n"));
    assert!(text.contains("[gear.bow]") && !text.contains("[gear.sling]"));
}

#[test]
fn every_line_that_is_commented_out_holds_the_value_in_use() {
    let text = varied().scenario_toml("All");
    assert!(text.contains("\n# turn_limit = 30\n"));
    assert_eq!(values(&file(&text.replace("\n# ", "\n")).unwrap()), values(&varied()));
}

#[test]
fn a_written_table_serves_as_a_base() {
    let text = raid(&["side.tactics=bold", "side.tactics.nerve=4"]).unwrap().table_toml("side.tactics", "Mine");
    let loaded =
        Settings::of(schema(), library().with("tactics", "own", &text), "raid", &["side.tactics=own"]).unwrap();
    assert_eq!([shown(&loaded, "side.tactics.nerve"), shown(&loaded, "side.tactics.patience")], ["4", "7"]);
}

#[test]
fn the_json_schema_mirrors_the_declarations() {
    let root = schema().json_schema("Scenario");
    let at = |path: &str| root.pointer(path).unwrap_or_else(|| panic!("no {path}")).clone();
    assert_eq!(at("/properties/beacon/properties/first_roll/maximum"), 6.0);
    assert_eq!(at("/properties/beacon/properties/calls/default"), "D6");
    assert_eq!(at("/properties/beacon/additionalProperties"), false);
    assert_eq!(at("/properties/pieces/additionalProperties/properties/kind/enum"), json!(["tower", "wall"]));
    assert_eq!(at("/properties/side/properties/tactics/type"), json!(["object", "string"]));
}
