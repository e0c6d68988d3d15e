//! Sets of forces that meet each other in both roles.

use watchsim_settings::{Fault, same_name};
use watchsim_tabletop::Side;

use super::check_size;
use crate::cell::Scenario;
use crate::error::refusal;
use crate::game::Change;

/// The forces in a list such as `a,b,c`, or in a folder; for `all`, the bundled ones.
pub(super) fn forces(scenario: &Scenario, flag: &str, list: &str) -> Result<Vec<String>, Fault> {
    let forces: Vec<String> = if same_name(list, "all") {
        let (_, declared) = scenario.settings.find(&scenario.game.force_key(Side::Attacker))?;
        scenario.settings.library().names(declared.knob.shelf.expect("a force's key names a file"))
    } else {
        scenario.settings.library().expand(list)
    };
    if forces.len() < 2 {
        return Err(refusal(flag, "this needs two names or more", "write A,B,C, a folder of rosters, or `all`"));
    }
    check_size(flag, [forces.len(), forces.len(), 2])?;
    match forces.iter().enumerate().find(|&(place, force)| forces[..place].iter().any(|it| same_name(it, force))) {
        Some((_, twice)) => {
            Err(refusal(flag, format!("`{twice}` is named twice"), "each also meets itself, so name it once"))
        }
        None => Ok(forces),
    }
}

/// The changes for every attacker against every defender, itself included, with the defender turning fastest.
pub(super) fn pairings(scenario: &Scenario, forces: &[String]) -> Vec<Vec<Change>> {
    let game = scenario.game;
    let pairing = |pair: [&String; 2]| {
        let sides = Side::BOTH.into_iter().zip(pair).map(|(side, force)| (game.force_key(side), force.clone()));
        sides.chain(game.fixed_roles_key().map(|key| (key.to_owned(), true.to_string()))).collect()
    };
    forces.iter().flat_map(|attacker| forces.iter().map(move |defender| pairing([attacker, defender]))).collect()
}
