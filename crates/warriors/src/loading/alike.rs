//! Warns of definitions that were given two names but are read as one, because the names have one gist.

use std::collections::HashMap;

use watchsim_settings::{Fault, Faults, Place, printable};

use super::abilities::Kind;
use super::files::Files;
use super::list::Definitions;
use super::names::{gist, is_respelling, named_tables};

pub(super) fn warnings(files: &Files, definitions: &Definitions, file: &Place) -> Faults {
    let mut found = Faults::new();
    let mut look_at = |kind: &str, names: &mut dyn Iterator<Item = &str>| {
        let mut firsts = HashMap::new();
        for name in names {
            let first = *firsts.entry(gist(name)).or_insert(name);
            if first != name && !is_respelling(first, name) {
                let cause = format!("the {kind} `{name}` is taken for `{first}`, and changes it for everyone");
                let remedy = "to keep both, give it a name that differs by more than an `s` or words in brackets";
                found.push(Fault::new(file.clone(), printable(&cause), remedy));
            }
        }
    };
    look_at("item", &mut definitions.armoury.names());
    for kind in Kind::ALL {
        look_at(kind.key(), &mut definitions.abilities.by_kind[kind as usize].names());
    }
    for (key, kind) in [("unit", "type"), ("equipment", "equipment list")] {
        let tables = files.all().flat_map(|(_, file)| named_tables(file, key, &mut Faults::new()));
        look_at(kind, &mut tables.map(|(name, _)| name));
    }
    found
}
