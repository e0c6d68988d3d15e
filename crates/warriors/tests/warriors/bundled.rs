//! The bundled rosters.

use watchsim_data::Bundled;
use watchsim_settings::Library;

use crate::stage::bundled;

#[test]
fn every_bundled_warband_is_legal_wholly_simulated_and_spends_its_gold() {
    let names = Bundled.names("warbands");
    assert_eq!(names.len(), 16);
    let mut wrong = Vec::new();
    for name in names {
        let warband = bundled(&name);
        let gold = if name == "marienburg" { 600 } else { 500 };
        if !(gold - 15..=gold).contains(&warband.cost) {
            wrong.push(format!("{name} costs {} for {} models", warband.cost, warband.warriors.len()));
        }
        wrong.extend(warband.warnings.iter().map(ToString::to_string));
        wrong.extend(warband.not_simulated.into_iter().filter(|part| !part.starts_with("Earthshudder")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
