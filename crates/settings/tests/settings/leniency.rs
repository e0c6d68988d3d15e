use watchsim_settings::{decode, split_assignments, split_list};

use crate::game::{file, raid, refused, shown, values};

/// A key, a value as someone might type it, and the same value written plainly.
const SPELLINGS: &[(&str, &str, &str)] = &[
    ("side.reserve.share", "50%", "0.5"),
    ("side.reserve.share", "12,5 %", "0.125"),
    ("side.reserve.share", "0,5", "0.5"),
    ("side.reserve.share", "0,125", "0.125"),
    ("side.reserve.share", ".5", "0.5"),
    ("side.reserve.share", "7%", "0.07"),
    ("beacon.calls", "2d6", "2D6"),
    ("beacon.calls", "1d3 + 1", "D3+1"),
    ("beacon.calls", "D6\u{2212}1", "D6-1"),
    ("beacon.calls", "4", "4"),
    ("beacon.first_roll", "6+", "6"),
    ("beacon.first_roll", "4.0", "4"),
    ("beacon.spot_range", "8\"", "8"),
    ("beacon.spot_range", "2,5\u{201d}", "2.5"),
    ("beacon.spot_range", "12 Inches", "12"),
    ("beacon.spot_range", "25,4 CM", "10"),
    ("beacon.spot_range", "20cm", "7.87"),
    ("beacon.enabled", "Yes", "true"),
    ("beacon.enabled", "NO", "false"),
    ("beacon.enabled", "TRUE", "true"),
    ("pieces.tower.door", "South West", "south-west"),
    ("side.reserve.edges", "[North, east]", "[north,east]"),
    ("side.reserve.edges", "east", "[east]"),
    ("side.reserve.edges", "[]", "[]"),
    ("side.reserve.turn", "None", "none"),
    ("side.tactics", "bold", "bold"),
    ("weight", "\u{2212}2", "-2"),
];

#[test]
fn a_set_takes_values_as_people_type_them() {
    for (key, typed, plain) in SPELLINGS {
        let settings = raid(&[]).unwrap().with_set(&key.to_uppercase(), typed).unwrap();
        assert_eq!(shown(&settings, key), *plain, "{typed}");
    }
}

#[test]
fn a_file_takes_them_bare_or_in_any_quotes() {
    for (key, typed, plain) in SPELLINGS {
        for value in [typed.to_string(), format!("'{typed}'"), format!("\u{201c}{typed}\u{201d}")] {
            for line in [format!("{key} = {value}"), format!("{key}={value} # It's \"so\".\r\n")] {
                assert_eq!(shown(&file(&format!("extends = 'raid'\n{line}")).unwrap(), key), *plain, "{line}");
            }
        }
    }
}

#[test]
fn bare_values_work_in_lists_and_inline_tables_and_keys_may_have_spaces() {
    let text = "tags = [ # first\n  a b, \u{2018}Sigmar\u{2019}s, own\u{2019},\n  8\", \"c\u{201d}\n]\n\
        beacon = { spot range = 2,5\", calls = 2d6 }\n[pieces.Caf\u{e9} wall]\n\u{a0}width\u{a0}= 1,5";
    let settings = file(text).unwrap();
    assert_eq!(settings.get::<Vec<String>>("tags"), ["a b", "Sigmar\u{2019}s, own", "8\"", "c"]);
    let keys = ["beacon.spot_range", "beacon.calls", "pieces.caf\u{e9}_wall.width"];
    assert_eq!(keys.map(|key| shown(&settings, key)), ["2.5", "2D6", "1.5"]);
    assert_eq!(settings.origin(keys[2]).place.to_string(), "mine.toml:7");
}

#[test]
fn one_bare_value_changes_the_meaning_of_no_other_line() {
    let text = "note = \"\"\"\nweight = 5%\n\\\"\"\" \u{201c}\"\"\"\"\ntags = ['a # b', \"c\\\"\", '']\n\
        turn_limit = 0x10\n[pieces.\"a]=#\"]\n'width' = 1_0.5\n[beacon]\ncalls = ";
    assert_eq!(values(&file(&format!("{text}2d6")).unwrap()), values(&file(&format!("{text}'2d6'")).unwrap()));
}

#[test]
fn a_unit_that_does_not_fit_is_refused() {
    refused(raid(&["beacon.first_roll=50%"]), &["written as a share, but this is a roll"]);
    refused(raid(&["side.reserve.share=1\""]), &["written as inches, but this is a share"]);
    refused(raid(&["beacon.spot_range=6+"]), &["written as a roll, but this is inches"]);
    refused(raid(&["weight=3 turns"]), &["this has no unit"]);
    refused(raid(&["beacon.spot_range=20mm"]), &["not a number"]);
    refused(raid(&["beacon.first_roll=5cm"]), &["not a number"]);
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    refused(raid(&["side.reserve.share=50"]), &["did you mean `50%`?"]);
    refused(raid(&["weight=1,000"]), &["thousands or decimals"]);
    refused(raid(&["turn_limit=2.5"]), &["not a whole number"]);
    refused(raid(&["beacon.enabled=maybe"]), &["neither true nor false"]);
    refused(raid(&["tags=a,b"]), &["in brackets"]);
}

#[test]
fn nan_and_infinity_are_never_values() {
    for key in ["weight", "turn_limit", "side.reserve.share", "beacon.calls", "pieces.tower.width"] {
        for typed in ["nan", "-nan", "inf", "-inf", "1e999", "1e39"] {
            refused(raid(&[&format!("{key}={typed}")]), &[key]);
            refused(file(&format!("extends = 'raid'\n{key} = {typed}")), &["mine.toml:2"]);
        }
    }
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let text = "note = 'Caf\u{e9} \u{20ac}'\n[beacon]\nspot_range = '6\u{201d}'\n";
    let clean = values(&file(text).unwrap());
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let savings = [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        b"note = 'Caf\xe9 \x80'\r\n[beacon]\r\nspot_range = '6\x94'\r\n".to_vec(),
    ];
    for bytes in savings {
        assert_eq!(decode(&bytes).unwrap(), text);
    }
    assert_eq!(values(&file(&marked).unwrap()), clean);
    refused(decode(b"PK\x03\x04\x14\x00\x06\x08\x08"), &["not text"]);
}

#[test]
fn a_legacy_encoding_is_told_from_the_text() {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    let western =
        ["Jürgen Müller", "Søren Ærlig", "François l’Aîné", "Señor Muñoz", "Jörg", "Zoë", "João", "“Åke” – 6”"];
    let others = [(WINDOWS_1251, "Борис Иванович"), (WINDOWS_1250, "Książę Władysław Łokietek")];
    for (encoding, name) in western.map(|name| (WINDOWS_1252, name)).into_iter().chain(others) {
        let text = format!("list = 'reikland'\n[[warrior]]\nname = '{name}'\n");
        assert_eq!(decode(&encoding.encode(&text).0).unwrap(), text);
    }
}

#[test]
fn commas_split_only_outside_brackets_quotes_and_numbers() {
    assert_eq!(split_list("8\", [a,b], 'c,d', 9\""), ["8\"", "[a,b]", "'c,d'", "9\""]);
    let pairs = split_assignments("share=0,5, edges=[north,east],").unwrap();
    assert_eq!(pairs, [("share".into(), "0,5".into()), ("edges".into(), "[north,east]".into())]);
}

#[test]
fn semicolons_may_part_the_items_of_a_list() {
    assert_eq!(shown(&raid(&["side.reserve.edges=[North; east]"]).unwrap(), "side.reserve.edges"), "[north,east]");
}
