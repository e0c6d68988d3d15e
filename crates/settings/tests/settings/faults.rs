use watchsim_settings::{Faults, Source, Table};

use crate::game::{file, raid, refused};

#[test]
fn every_fault_of_a_file_comes_at_once_in_the_order_of_its_lines() {
    let text =
        "turn_limit = 999\nbeacon.spot_rnage = 3\nweight = 'heavy'\nbeacon.calls = 'lots'\n[pieces.hut]\nkind = 'towr'";
    refused(
        file(text),
        &[
            "mine.toml:1|`999` is out of range|from 1 to 200",
            "mine.toml:2|unknown key `beacon.spot_rnage`|did you mean `beacon.spot_range`?",
            "mine.toml:3|not a number",
            "mine.toml:4|2D6",
            "mine.toml:6|did you mean `tower`?",
        ],
    );
}

#[test]
fn every_bad_set_comes_at_once() {
    let sets = ["weight", "turn_limit=", "becon.calls=1"];
    refused(raid(&sets), &["KEY=VALUE", "--set turn_limit=|missing", "did you mean `beacon.calls`?"]);
}

#[test]
fn a_key_in_the_wrong_table_is_shown_its_place() {
    refused(file("first_roll = 4"), &["did you mean `beacon.first_roll`?"]);
    refused(file("[beacon]\nturn_limit = 4"), &["mine.toml:2|above the first [table]"]);
    refused(file("[beacon]\nextends = 'raid'"), &["mine.toml:2|above the first [table]"]);
    refused(file("extend = 'raid'"), &["did you mean `extends`?"]);
    refused(file("[becon]\nenabled = true"), &["mine.toml:1|did you mean `beacon`?"]);
}

#[test]
fn tables_lists_and_values_are_not_mistaken_for_each_other() {
    refused(file("beacon = true"), &["is a table|`beacon.enabled`"]);
    refused(file("[turn_limit]\nx = 1"), &["a table does not fit"]);
    refused(file("turn_limit = [1]"), &["a list does not fit"]);
    refused(raid(&["turn_limit.x=1"]), &["is a value, not a table"]);
    refused(file("[pieces.'*']\nwidth = 1"), &["not a table's name"]);
    refused(file("side.reserve.edges = [\n'north',\n'eats']"), &["mine.toml:3|did you mean `east`?"]);
}

#[test]
fn a_key_set_twice_is_refused_in_any_spelling() {
    refused(file("turn_limit = 1\nTurn-Limit = 2"), &["mine.toml:2|already set at mine.toml:1"]);
    refused(file("turn_limit = 1\nturn_limit = 2"), &["mine.toml:2|keep one"]);
}

#[test]
fn bad_syntax_gets_one_fault_a_line_with_a_remedy() {
    refused(file("weight = 1\nturn_limit 4\nnote = \"open\n[beacon"), &["mine.toml:2", "mine.toml:3", "mine.toml:4"]);
    refused(file("wieght = 1\nturn_limit 4\nweight = heavy"), &["mine.toml:1", "mine.toml:2", "mine.toml:3"]);
    refused(file("note = a weight = 3"), &["its own line"]);
    refused(file("tags = ['a' 'b']"), &["a comma or `]` is missing"]);
    refused(file("tags = ['a',\nweight = 3"), &["mine.toml:2|close any list"]);
    refused(file("note = '''\nweight = 3"), &["mine.toml:1|never closed"]);
    refused(file("turn_limit: 4"), &["mine.toml:1|key = value"]);
    refused(file("turn_limit ="), &["mine.toml:1|missing"]);
    refused(file(r#"note = "C:\Users\me""#), &["mine.toml:1|single quotes"]);
}

#[test]
fn a_newer_format_is_refused_before_its_keys_are_judged() {
    refused(file("format = 2\nnovelty = 1"), &["mine.toml:1|format 2|upgrade"]);
    refused(file("format = 'one'"), &["write `format = 1`"]);
}

#[test]
fn a_games_own_fault_is_placed_at_the_nearest_setting() {
    let settings = raid(&[]).unwrap();
    let place = |key| settings.fault(key, "", "").place.to_string();
    assert_eq!(place("pieces.tower.width"), "raid.toml:7");
    assert_eq!(place("pieces.tower.door"), "raid.toml:5");
    assert_eq!(place("weight"), "raid.toml");
}

#[test]
fn other_files_are_read_with_the_same_care() {
    let text = "nmae = 'x'\n[[Hero]]\ncount = '2'\n[[hero]]\ncount = -1\n[[Hero]]";
    let (root, mut faults) = (Table::parse(&Source::new("band.toml", text)).unwrap(), Faults::new());
    root.allow_only(&["name", "hero"], &mut faults);
    let heroes = root.tables("hero", &mut faults);
    let counts: Vec<Option<u8>> = heroes.iter().map(|hero| hero.require("count", &mut faults)).collect();
    assert_eq!(counts, [Some(2), None, None]);
    refused(faults.or(()), &["band.toml:1|`name`", "band.toml:5|out of range", "band.toml:6|`count` is missing"]);
}
