//! What the tests share: settings, warbands and warriors.

use std::sync::LazyLock;

use watchsim_data::Bundled;
use watchsim_settings::{Library, Schema, Settings};
use watchsim_warriors::{Warband, declare, load_warband};

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let mut schema = Schema::new();
    declare(&mut schema);
    Settings::defaults(schema, Bundled).unwrap()
});

pub fn bundled(name: &str) -> Warband {
    load_warband(&SETTINGS, &Bundled.open("warbands", name, None).unwrap()).unwrap()
}
