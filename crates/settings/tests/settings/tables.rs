use watchsim_settings::Source;

use crate::game::{file, overlaid, raid, refused};

#[test]
fn a_mistyped_table_is_refused_in_every_layer() {
    let meant = "did you mean `pieces.tower`?";
    for keys in ["width = 2", "kind = 'tower'", ""] {
        refused(file(&format!("extends = 'raid'\n[pieces.towr]\n{keys}")), &[&format!("mine.toml:2|{meant}")]);
        refused(overlaid(&format!("[pieces.towr]\n{keys}")), &[&format!("house.toml:1|{meant}")]);
    }
    refused(raid(&["pieces.towr.kind=wall"]), &[meant]);
    refused(file("gear.slnig.range = 3"), &["mine.toml:1|did you mean `gear.sling`?"]);
    let band = Source::new("band.toml", "gear.slnig.range = 3");
    refused(raid(&[]).unwrap().with_folded(&band, &["gear"]), &["band.toml:1|`gear.sling`"]);
}

#[test]
fn a_new_table_needs_its_creating_knob_unless_the_file_stands_alone() {
    refused(overlaid("[pieces.hut]\nwidth = 2"), &["house.toml:1|has no `pieces.hut`|set `pieces.hut.kind`"]);
    assert!(overlaid("[pieces.hut]\nwidth = 2").unwrap_err().all_inapplicable());
    refused(overlaid("[pieces.hut]\nkind = 'hut'"), &["house.toml:2|not one of the choices"]);
    assert_eq!(file("[pieces.hut]\nwidth = 2").unwrap().tables("pieces"), ["hut"]);
    assert_eq!(overlaid("gear.cannon.range = 60").unwrap().tables("gear"), ["sling", "bow", "cannon"]);
}

#[test]
fn names_that_are_alike_on_purpose_are_taken() {
    let names = ["tower2", "tower_3", "tower_b", "tower_c", "old_tower", "west_wall", "east_wall"];
    let add = |settings: watchsim_settings::Settings, name| settings.with_set(&format!("pieces.{name}.kind"), "wall");
    assert_eq!(names.into_iter().try_fold(raid(&[]).unwrap(), add).unwrap().tables("pieces")[1..], names);
}
