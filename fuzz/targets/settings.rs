//! TOML files as people type them, and the values of `--set`.

#![no_main]

use std::sync::LazyLock;

use watchsim_data::Bundled;
use watchsim_fuzz::game;
use watchsim_settings::{DiceExpr, Schema, Settings, Source, decode, split_assignments};
use watchsim_warriors::{declare_rules, load_warband};

static RULES: LazyLock<Settings> = LazyLock::new(|| {
    let mut schema = Schema::new();
    declare_rules(&mut schema);
    Settings::defaults(schema, Bundled).unwrap()
});
static RAID: LazyLock<Settings> = LazyLock::new(|| game::raid(&[]).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    if text.contains("[[warrior]]") {
        return drop(load_warband(&RULES, &Source::new("mine.toml", text)));
    }
    if let Ok(dice) = text.parse::<DiceExpr>() {
        assert_eq!(dice.to_string().parse(), Ok(dice));
    }
    let set = split_assignments(&text).ok().and_then(|pairs| RAID.with_pairs("--set", &pairs).ok());
    for settings in [set, game::file(&text).ok()].into_iter().flatten() {
        game::file(&settings.scenario_toml("again")).expect("what was written loads");
    }
});
