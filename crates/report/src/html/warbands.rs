//! Who fought in an experiment, in words.

use watchsim_lab::{Assumptions, Shape, Side, Table};

use super::figure::{capital, grouped};
use crate::line::{Line, lines};

/// "Attacker: reikland. Defenders: skaven, undead." Empty for matchups, whose grid names them all.
pub(super) fn named(tables: &[Table], assumptions: &Assumptions) -> String {
    if tables.iter().any(|table| table.shape == Shape::Matchups) {
        return String::new();
    }
    let rows: Vec<Line> = tables.iter().flat_map(lines).filter(|line| !line.text("attacker").is_empty()).collect();
    if rows.is_empty() && assumptions.knobs.get("roles.fixed").is_some_and(|fixed| fixed == false) {
        let [one, other] = Side::BOTH.map(|side| from_settings(assumptions, side).unwrap_or_default());
        return format!("Warbands: {one} and {other}, in the roles that the scenario gives them.");
    }
    let sentence = |side: Side| {
        let mut names: Vec<String> = grouped(&rows, |line| line.text(side.name())).into_iter().map(|it| it.0).collect();
        if names.is_empty() {
            names.push(from_settings(assumptions, side)?);
        }
        Some(format!("{}{}: {}.", capital(side.name()), if names.len() > 1 { "s" } else { "" }, names.join(", ")))
    };
    Side::BOTH.into_iter().filter_map(sentence).collect::<Vec<_>>().join(" ")
}

/// For an experiment whose tables do not name the sides.
fn from_settings(assumptions: &Assumptions, side: Side) -> Option<String> {
    let (key, force) = assumptions.contents.iter().find(|(key, _)| key.starts_with(side.name()))?;
    force["name"].as_str().or_else(|| assumptions.knobs.get(key)?.as_str()).map(str::to_owned)
}
