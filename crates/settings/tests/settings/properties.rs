use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use watchsim_settings::{DiceExpr, Source, Table, decode, split_assignments};

use crate::game::{file, overlaid, raid, values};

const SCRAPS: &str = "[ ] [[ ]] { } = = . , \" ' \"\"\" ''' \u{201c} \u{201d} \u{2019} # \\ * % + - d D 0 1 6 50 1e9 \
    99999999999999999999 nan none true \u{130} \u{e9} \u{2212} \u{a0} \u{feff} \0 beacon pieces tower kind side \
    tactics \
    base reserve edges north weight note tags extends format raid";

/// Text made of what the parsers look for, which reaches further into them than random letters do.
fn scraps() -> impl Strategy<Value = String> {
    let scraps: Vec<&str> = SCRAPS.split(' ').chain([" ", " = ", "\n", "\n", "\r\n", "\r", "\t"]).collect();
    let text = |most| prop::collection::vec(prop::sample::select(scraps.clone()), 0..most).prop_map(|it| it.concat());
    prop_oneof![3 => text(4), 3 => text(24), 1 => any::<String>()]
}

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_file_loads_or_gets_placed_one_line_faults(start in scraps(), rest in scraps()) {
        for text in [format!("{start}{rest}"), format!("{start} = {rest}"), format!("[pieces.{start}]\n\
            kind = {rest}")] {
            for fault in [file(&text), overlaid(&text)].into_iter().filter_map(Result::err).flatten() {
                let message = fault.to_string();
                prop_assert!(message.starts_with("mine.toml") || message.starts_with("house.toml"), "{message}");
                prop_assert!(!fault.remedy.is_empty() && !message.contains('\n'), "{message}");
            }
        }
    }

    #[test]
    fn whatever_a_knob_accepts_prints_as_text_that_means_the_same(text in scraps()) {
        let settings = raid(&[]).unwrap();
        for knob in settings.knobs().iter().filter(|knob| !["note", "tags",
            "side.tactics.base"].contains(&&*knob.key)) {
            if let Ok(value) = settings.parse(&knob.key, &text) {
                prop_assert_eq!(settings.parse(&knob.key, &value.to_string()), Ok(value));
            }
        }
    }

    #[test]
    fn whatever_is_set_can_be_written_and_loaded(name in scraps(), text in scraps()) {
        let piece = format!("pieces.{name}.kind=wall");
        for set in [piece, format!("note={text}"), format!("tags=[{text}]"), format!("{name}={text}")] {
            if let Ok(settings) = raid(&[&set]) {
                let written = settings.scenario_toml("t");
                prop_assert_eq!(values(&file(&written).unwrap()), values(&settings));
                let with_bare_value = written.replace("title = \"t\"", "title = t");
                prop_assert_eq!(values(&file(&with_bare_value).unwrap()), values(&settings));
            }
        }
    }

    #[test]
    fn split_keys_are_never_empty_and_dice_print_as_they_parse(text in scraps()) {
        prop_assert!(split_assignments(&text).unwrap_or_default().iter().all(|(key, _)| !key.is_empty()));
        if let Ok(dice) = text.parse::<DiceExpr>() {
            prop_assert_eq!(dice.to_string().parse(), Ok(dice));
        }
    }

    #[test]
    fn any_bytes_decode_to_plain_lines_or_are_refused(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        if let Ok(text) = decode(&bytes) {
            prop_assert!(!text.contains(['\r', '\0']));
            prop_assert!(Table::parse(&Source::new("any", text)).err().is_none_or(|faults| !faults.is_empty()));
        }
    }
}
