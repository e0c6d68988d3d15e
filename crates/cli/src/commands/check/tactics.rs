//! `watchsim check` for tactics that are tried in a scenario, as a written plan must be.

use watchsim_app::Setup;
use watchsim_lab::Side;
use watchsim_settings::{Faults, Library, Table};

use super::new::PLAIN_SCENARIO;
use crate::host::Host;

/// The keys that hold a written plan.
const KEYS: [&str; 3] = ["groups", "mix", "lure_to"];

pub fn is_written(file: &Table) -> bool {
    KEYS.iter().any(|key| file.get(key).is_some())
}

/// `setup`, with the file as the side's tactics.
pub fn played_by(side: Side, name: &str, setup: &Setup) -> Setup {
    let set = [format!("{side}.tactics={name}")].into_iter().chain(setup.set.iter().cloned()).collect();
    Setup { set, ..setup.clone() }
}

fn description(file: &Table) -> String {
    file.read::<String>("description", &mut Faults::new()).unwrap_or_default().to_lowercase().replace('-', " ")
}

/// The side that the description names first, or else the attacker.
pub fn side(file: &Table) -> Side {
    let text = description(file);
    Side::BOTH
        .into_iter()
        .min_by_key(|side| text.find(&side.to_string()).unwrap_or(usize::MAX))
        .unwrap_or(Side::Attacker)
}

/// The bundled scenario that the description names first. Failing that, the plain one or, if the plan asks for what
/// that lacks, such as an objective, the first that has it.
pub fn scenario(host: &Host, file: &Table, setup: &Setup) -> String {
    let (text, names) = (description(file), host.library.names("scenarios"));
    let named = names.iter().filter_map(|name| Some((text.find(&name.replace('-', " "))?, name))).min();
    let contest = |name: &str| setup.load(&host.app, &[name])?.scenarios[0].contest().map(drop);
    let is_lacking = || contest(PLAIN_SCENARIO).is_err_and(|faults| faults.all_inapplicable());
    let fitting = || is_lacking().then(|| names.iter().find(|name| contest(name).is_ok())).flatten();
    named.map(|it| it.1).or_else(fitting).map_or(PLAIN_SCENARIO, String::as_str).to_owned()
}
