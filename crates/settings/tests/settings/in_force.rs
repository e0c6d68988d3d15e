use watchsim_settings::Knob;

use crate::game::{file, overlaid, raid, refused, schema};

fn in_force(key: &str, sets: &[&str]) -> bool {
    raid(&[]).unwrap().with_sets(sets).unwrap().in_force(key)
}

#[test]
fn a_table_that_is_switched_off_has_only_its_switch_in_force() {
    assert!(in_force("beacon.calls", &[]));
    assert!(!in_force("beacon.calls", &["beacon.enabled=false"]));
    assert!(in_force("beacon.enabled", &["beacon.enabled=false"]));
}

#[test]
fn conditions_look_beside_above_and_from_the_root() {
    assert!(in_force("pieces.tower.door", &[]));
    assert!(!in_force("pieces.tower.door", &["pieces.tower.kind=wall"]));
    assert!(in_force("side.tactics.patience", &[]));
    assert!(!in_force("side.tactics.patience", &["side.reserve.enabled=false"]));
    assert!(!in_force("side.reserve.turn", &[]));
    assert!(in_force("side.reserve.turn", &["beacon.enabled=false"]));
}

#[test]
fn a_list_meets_a_condition_with_any_item() {
    assert!(!in_force("side.reserve.fords", &[]));
    assert!(in_force("side.reserve.fords", &["side.reserve.edges=[north,east]"]));
}

#[test]
fn what_does_not_exist_is_out_of_force() {
    assert!(!in_force("pieces.hut.width", &[]));
    assert!(!in_force("beacon.colour", &[]));
}

#[test]
fn a_set_or_an_overlay_that_does_nothing_is_named_with_its_cause() {
    let sets = ["beacon.calls=2D6", "beacon.enabled=no"];
    refused(raid(&sets), &["--set beacon.calls=2D6|does nothing|`beacon.enabled` is false"]);
    assert!(raid(&sets).unwrap_err().all_inapplicable());
    assert!(!raid(&["beacon.calls=many"]).unwrap_err().all_inapplicable());
    refused(overlaid("\nside.reserve.fords = true").unwrap().idle().or(()), &["house.toml:2|to east"]);
}

#[test]
fn idle_since_blames_only_the_newer_settings() {
    let earlier = raid(&["beacon.calls=2D6"]).unwrap();
    let later = earlier.with_sets(&["beacon.enabled=false", "side.reserve.fords=true"]).unwrap();
    refused(later.idle_since(&earlier).or(()), &["side.reserve.fords"]);
}

#[test]
fn a_scenario_is_warned_only_of_its_own_idle_keys() {
    refused(file("[beacon]\nfirst_roll = 4").unwrap().warnings().or(()), &["mine.toml:2|does nothing"]);
    assert!(file("extends = 'raid'\nbeacon.enabled = false").unwrap().warnings().is_empty());
    assert!(raid(&["beacon.enabled=false"]).unwrap().warnings().is_empty());
}

#[test]
fn the_check_of_a_schema_finds_each_wrong_declaration() {
    let with = |name: &str, knob: Knob| {
        let mut schema = schema();
        schema.knob("pieces.*", name, "", 1_u8, knob);
        schema.check()
    };
    assert_eq!(with("x", Knob::rule().only_if("kind", &["tower"]).unless("/side.reserve.turn", &["none"])), Ok(()));
    refused(with("x", Knob::rule().only_if("knid", &["tower"])), &["`pieces.*.x`|did you mean `pieces.*.kind`?"]);
    refused(with("x", Knob::rule().only_if("kind", &["towr"])), &["did you mean `tower`?"]);
    refused(with("x", Knob::rule().only_if("/beacon.enabled", &["yes"])), &["never matches|write `true`"]);
    refused(with("x", Knob::rule().range(0.0, 4.0).explore(1.0, 5.0)), &["not legal"]);
    refused(with("x", Knob::rule().unless("x", &["2"])), &["pieces.*.x -> pieces.*.x"]);
}

#[test]
fn a_switch_that_depends_on_its_own_table_is_a_circle() {
    let mut schema = schema();
    schema.amend("beacon.enabled", |it| it.knob = Knob::rule().only_if("first_roll", &["6"]));
    refused(schema.check(), &["beacon.enabled -> beacon.first_roll -> beacon.enabled"]);
}
