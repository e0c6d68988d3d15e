//! Combinations of rules that can be played but may not be what was meant. They are noted and not refused, because an
//! experiment that switches one rule off makes most of them on purpose.

use watchsim_settings::Settings;
use watchsim_tabletop::{Kind, Side};

use crate::special::for_each_rule;
use crate::{Scenario, SpecialRule};

pub(crate) fn of(scenario: &Scenario, settings: &Settings) -> Vec<String> {
    let mut notes = Vec::new();
    for_each_rule!(scenario.rules, rule => rule.notes(scenario, &mut notes));
    notes.extend([dry_river(scenario), shared_edge(scenario), lopsided_lot(scenario, settings)].into_iter().flatten());
    notes
}

fn dry_river(scenario: &Scenario) -> Option<String> {
    (scenario.terrain.plan().has(Kind::River) && !scenario.has_water())
        .then(|| "The river is open ground, because `river.enabled` is false.".to_owned())
}

fn shared_edge(scenario: &Scenario) -> Option<String> {
    let [attacker, defender] = Side::BOTH.map(|side| scenario.sides[side].deployment.home_edge());
    attacker.filter(|_| attacker == defender).map(|edge| format!("Both sides set up along the {edge} edge."))
}

/// The lot turns the sides about, and leaves the pieces where they are. A knob called `piece` ties a rule to one.
fn lopsided_lot(scenario: &Scenario, settings: &Settings) -> Option<String> {
    let (plan, declared) = (scenario.terrain.plan(), settings.schema().declarations());
    let keys = declared.iter().map(|it| &it.key).filter(|key| key.ends_with(".piece"));
    let keys = keys.filter(|key| scenario.sequence.edges_by_lot && settings.in_force(key));
    let mut pieces = keys.filter_map(|key| plan.named(settings, key, &settings.get::<String>(key)).ok());
    let name = &pieces.find(|it| it.piece.rect.centre().distance(plan.table.centre()) > 1.0)?.name;
    Some(stays_put(name))
}

pub(crate) fn stays_put(name: &str) -> String {
    format!(
        "The sides swap edges in half of the games, but `{name}` stays where it is; `edges_by_lot = false` stops that."
    )
}
