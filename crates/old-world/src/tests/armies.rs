//! Army files.

use watchsim_data::Bundled;
use watchsim_settings::Library;

use super::stage::{bundled, try_armies};

#[test]
fn the_bundled_armies_are_legal_and_cost_the_same() {
    for name in Bundled.names("armies") {
        let scenario = bundled(&[&format!("attacker.army={name}")]);
        let army = &scenario.armies.0[0];
        assert_eq!(army.points(), 618, "{name}");
        assert!(army.meets_minimum() && (3..=6).contains(&army.units.len()), "{name}");
    }
}

#[test]
fn every_fault_in_an_army_is_given_its_line_and_remedy() {
    let file = r#"[[units]]
troops = "quarelers"
[[units]]
troops = "state-troops"
models = 4
gear = ["halberd", "spear", "sheild"]
[[units]]
troops = "greatswords"
models = 12
files = 2
[[units]]
troops = "thane"
joins = "Greatsword"
"#;
    insta::assert_snapshot!(try_armies(file, "", &[]).unwrap_err().to_string());
}

#[test]
fn an_army_must_fit_its_zone() {
    let file = r#"units = [{ troops = "state-troops", models = 60, files = 60 }]"#;
    assert!(try_armies(file, file, &[]).unwrap_err().to_string().contains("make `table.width` 62 or more"));
}

#[test]
fn units_of_one_name_are_numbered() {
    let file = r#"units = [{ troops = "mortar" }, { troops = "archers" }, { troops = "mortar" }]"#;
    let scenario = try_armies(file, file, &[]).unwrap();
    assert_eq!(Vec::from_iter(scenario.armies.0[0].unit_names()), ["Mortar #1", "Archers", "Mortar #2"]);
}
