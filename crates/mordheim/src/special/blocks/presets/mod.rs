//! The objectives of the rulebook and of River Watch. Each is a few knobs that stand for some blocks.

pub mod breakthrough;
pub mod capture;
pub mod chest;
pub mod escape;
pub mod occupy;
mod tokens;

use watchsim_settings::{Fault, Faults, Schema, Settings};
use watchsim_tabletop::{BySide, Side};

use super::Blocks;
use super::reader::Reader;
use crate::region::{BasePart, Part};
use crate::{Region, Scenario};

/// The remedy for a scenario that needs more buildings that can be entered.
const MORE_BUILDINGS: &str = "raise `terrain.ruins` or `terrain.density`, or add a piece of kind `ruin`";

pub(super) fn declare(schema: &mut Schema) {
    for declare in
        [tokens::declare, chest::declare, capture::declare, breakthrough::declare, escape::declare, occupy::declare]
    {
        declare(schema);
    }
}

/// Adds the blocks of each that is enabled, after the scenario's own.
pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    for expand in [tokens::expand, chest::expand, capture::expand, breakthrough::expand, escape::expand, occupy::expand]
    {
        expand(reader, blocks);
    }
}

pub(super) fn check(scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
    for check in [tokens::check, chest::check, capture::check, breakthrough::check, escape::check, occupy::check] {
        faults.keep(check(scenario, settings));
    }
}

fn only(side: Side) -> BySide<bool> {
    BySide::from_fn(|other| other == side)
}

/// Each side's own table edge.
fn home_edges() -> BySide<Option<Region>> {
    BySide::from_fn(|side| Some(Region::of("home", Part::SetUp(side), BasePart::Any)))
}

/// Refuses a rule that has things carried home, unless each side has one edge of its own and no other way off.
fn check_way_home(scenario: &Scenario, settings: &Settings, key: &str) -> Result<(), Fault> {
    for side in Side::BOTH {
        if scenario.sides[side].deployment.home_edge().is_none() {
            let cause = format!("the {side} has no table edge of its own to carry anything off by");
            return Err(settings.fault(key, cause, format!("set `{side}.deploy.zone` to edge")));
        }
        if settings.get(&format!("{side}.escape.enabled")) {
            let cause = format!("the {side} would have two reasons to leave the table, by different rules");
            return Err(settings.fault(key, cause, format!("set it or `{side}.escape.enabled` to false")));
        }
    }
    Ok(())
}
