use watchsim_settings::{Place, Rank, Settings, Source, peek_game};

use crate::game::{file, library, overlaid, raid, refused, schema, shown};

#[test]
fn each_layer_beats_the_one_before() {
    let sling =
        |settings: &Settings| (settings.get::<u8>("gear.sling.range"), settings.origin("gear.sling.range").rank);
    let range = |inches: u8| Source::new("other.toml", format!("gear.sling.range = {inches}"));
    let library = library()
        .with("scenarios", "old", "gear.sling.range = 1")
        .with("scenarios", "same", "extends = 'old'")
        .with("scenarios", "new", "extends = 'same'\ngear.sling.range = 2");
    let load = |name| Settings::load(schema(), library.clone(), name).unwrap();
    assert_eq!(sling(&load("raid")), (18, Rank::Prelude));
    assert_eq!(sling(&load("same")), (1, Rank::Extended));
    assert_eq!(sling(&load("new")), (2, Rank::Scenario));
    let folded = load("new").with_folded(&range(3), &["gear"]).unwrap();
    assert_eq!(sling(&folded), (3, Rank::Folded));
    let overlaid = folded.with_overlay_source(range(4)).unwrap().with_overlay_source(range(5)).unwrap();
    assert_eq!(sling(&overlaid), (5, Rank::Overlay));
    assert_eq!(sling(&overlaid.with_sets(&["gear.sling.range=6", "gear.sling.range=7"]).unwrap()), (7, Rank::Set));
}

#[test]
fn a_set_beats_an_overlay_applied_after_it() {
    let set = raid(&["turn_limit=9"]).unwrap();
    let both = set.with_overlay_source(Source::new("house.toml", "turn_limit = 4\nweight = 2")).unwrap();
    assert_eq!((both.get::<u8>("turn_limit"), both.get::<f64>("weight")), (9, 2.0));
    assert_eq!(set.get::<f64>("weight"), 1.0);
}

#[test]
fn a_value_knows_where_it_came_from_and_whether_it_is_changed() {
    let settings = raid(&["turn_limit=9", "pieces.tower.width=3"]).unwrap();
    assert_eq!(settings.origin("beacon.first_roll").place, Place::line("raid.toml", 4));
    assert_eq!(settings.origin("turn_limit").place, Place::flag("--set turn_limit=9"));
    assert!(!settings.is_set("weight"));
    let changed: Vec<String> = settings.knobs().into_iter().filter(|it| it.changed).map(|it| it.key).collect();
    assert_eq!(changed, ["turn_limit"]);
}

#[test]
fn a_base_lies_beneath_every_key_set_outright() {
    let tactics = |it: Settings| (it.get::<u8>("side.tactics.nerve"), it.get::<u8>("side.tactics.patience"));
    assert_eq!(tactics(raid(&[]).unwrap()), (2, 1));
    assert_eq!(tactics(raid(&["side.tactics=bold"]).unwrap()), (2, 7));
    assert_eq!(tactics(raid(&["side.tactics.nerve=0", "side.tactics=bold"]).unwrap()), (0, 7));
    let bold = file("side.tactics = 'bold'").unwrap();
    let rash = bold.with_set("side.tactics", "rash").unwrap();
    assert_eq!(shown(&rash, "side.tactics"), "rash");
    assert_eq!(tactics(rash.as_written()), (2, 7));
    assert_eq!(tactics(rash), (9, 1));
}

#[test]
fn a_bad_base_is_refused() {
    refused(raid(&["side.tactics=bolt"]), &["--set side.tactics=bolt|did you mean `bold`?"]);
    let with = |text| Settings::of(schema(), library().with("tactics", "odd", text), "raid", &["side.tactics=odd"]);
    refused(with("\nnerv = 3"), &["odd.toml:2|nerve"]);
    refused(with("base = 'bold'"), &["odd.toml:1|write `extends`"]);
}

#[test]
fn extends_may_not_go_round_in_a_circle() {
    let library = library().with("scenarios", "a", "extends = 'b'").with("scenarios", "b", "\nextends = 'a'");
    refused(Settings::load(schema(), library, "a"), &["b.toml:2|a.toml -> b.toml -> a.toml"]);
    refused(file("extends = 'mine'"), &["mine.toml:1|circle"]);
    refused(file("extends = 'riad'"), &["mine.toml:1|did you mean `raid`?"]);
}

#[test]
fn the_game_is_inherited_and_the_title_is_not() {
    let library =
        library().with("scenarios", "a", "game = 'Old World'\ntitle = 'A'").with("scenarios", "b", "extends = 'a'");
    assert_eq!(peek_game(&library, "b").unwrap(), "old-world");
    assert_eq!(peek_game(&library, "raid").unwrap(), "mordheim");
    assert_eq!(Settings::load(schema(), library, "b").unwrap().title(), "b");
    refused(overlaid("game = 'old-world'"), &["house.toml:1|`old-world`|`mordheim`"]);
}

#[test]
fn named_tables_keep_their_first_spelling_and_order() {
    let settings = file("extends = 'raid'\n[pieces.Old-Hut]\nkind = 'wall'\n[pieces.TOWER]\nwidth = 5").unwrap();
    assert_eq!(settings.tables("pieces"), ["tower", "Old-Hut"]);
    assert_eq!(settings.get::<f32>("pieces.tower.width"), 5.0);
    assert_eq!(settings.find("PIECES.old_hut.Width").unwrap().0, "pieces.Old-Hut.width");
}

#[test]
fn a_set_adds_a_table_only_through_its_creating_knob() {
    refused(raid(&["pieces.towr.width=2"]), &["did you mean `pieces.tower.width`?"]);
    refused(raid(&["pieces.hut.width=2"]), &["set `pieces.hut.kind` to add it"]);
    refused(raid(&["gear.cannon.range=2"]), &["add it in a file"]);
    assert_eq!(raid(&["pieces.hut.width=2", "pieces.hut.kind=wall"]).unwrap().tables("pieces"), ["tower", "hut"]);
}
