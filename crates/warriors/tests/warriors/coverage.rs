//! Nothing in the data goes without either a test of its effect or a declaration that it has none.

use watchsim_data::Bundled;
use watchsim_settings::{Faults, Library, Table, same_name};

use crate::{abilities, gear, units};

/// Every table `[kind.NAME]` of a shelf, with its file's name.
fn defined(shelf: &str, kinds: &[&str]) -> Vec<(String, String, Table)> {
    let (mut found, faults) = (Vec::new(), &mut Faults::new());
    for file in Bundled.names(shelf) {
        let root = Table::parse(&Bundled.open(shelf, &file, None).unwrap()).unwrap();
        for kind in kinds {
            for node in root.table(kind, faults).map_or(&[][..], |table| &table.entries) {
                found.push((file.clone(), node.key.clone(), node.table(faults).unwrap().clone()));
            }
        }
    }
    assert!(found.len() > 50, "the {shelf} were not found");
    found
}

fn is_declared_idle(table: &Table) -> bool {
    let kind = table.read::<String>("kind", &mut Faults::new());
    ["no_battle_effect", "not_simulated"].iter().any(|key| table.read(key, &mut Faults::new()) == Some(true))
        || matches!(kind.as_deref(), Some("belonging" | "unsimulated"))
}

#[test]
fn every_item_and_ability_is_tested_or_declared_to_have_no_effect() {
    let tested = [gear::TESTED, abilities::TESTED, abilities::TABLE_SIDE].concat();
    let mut all = [defined("gear", &["gear"]), defined("abilities", &["rule", "skill", "mutation", "injury"])].concat();
    all.retain(|(_, name, table)| !is_declared_idle(table) && !tested.iter().any(|it| same_name(it, name)));
    let untested: Vec<_> = all.iter().map(|(_, name, _)| name).collect();
    assert!(untested.is_empty(), "{untested:?}");
}

#[test]
fn every_unit_type_is_tested_or_declared_not_simulated() {
    let mut all = defined("lists", &["unit"]);
    all.retain(|(list, name, table)| {
        !is_declared_idle(table) && !units::UNITS.iter().any(|it| it.0 == list && it.1 == name)
    });
    let untested: Vec<_> = all.iter().map(|(list, name, _)| (list, name)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}
