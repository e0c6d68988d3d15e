//! Rulebook, "Occupy": a zone of the central buildings, and a victory on holding more of them after the last turn.

use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::BySide;

use super::MORE_BUILDINGS;
use crate::region::{BasePart, Part, Pieces};
use crate::rules::buildings;
use crate::special::blocks::Blocks;
use crate::special::blocks::reader::Reader;
use crate::special::blocks::victory::Column;
use crate::special::blocks::victory::count::{Count, What};
use crate::special::blocks::victory::knobs::TurnCount;
use crate::special::blocks::victory::{Checked, Needs, Otherwise, Victory, Words};
use crate::{Ending, Region, Scenario, enabled};

const MOST_BUILDINGS: usize = 16;

pub const OCCUPATION: Ending =
    Ending::new("occupation", "the LOSER holds fewer buildings").if_drawn("the sides hold as many buildings");

knobs! {
    /// Buildings to be held at the end.
    struct Occupy {
        /// Whether the game ends after a set turn, and the side that holds more buildings wins.
        enabled: bool = false => Knob::rule(),
        /// How many buildings count: the ruins and towers nearest to the table's centre, or all if there are fewer.
        buildings: DiceExpr = DiceExpr::new(1, 3, 2) => Knob::rule().explore(2.0, 7.0)
            .worded("The side that holds more of the {} buildings nearest to the centre wins."),
        /// How many turns the game lasts.
        turns: u8 = 8 => Knob::rule().unit(Unit::Turns).range(1.0, 200.0).explore(4.0, 12.0).step(1.0)
            .worded("The game lasts {} {turn/turns}."),
        /// Whose turns those are.
        turns_for: TurnCount = TurnCount::Each => Knob::reading()
            .worded("{Each side has that many.|The sides have that many between them.}"),
        /// Whether an enemy inside who is knocked down or stunned still denies a building.
        fallen_deny: bool = true => Knob::reading()
            .worded("An enemy who is down {still denies|does not deny} a building."),
    }
}

pub(super) fn declare(schema: &mut Schema) {
    Occupy::declare(schema, "occupy");
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(knobs) = enabled::<Occupy>(reader.settings, "occupy") else { return };
    let count = reader.within("occupy.buildings", knobs.buildings, 1, MOST_BUILDINGS);
    let pieces = Pieces { count, salt: u64::MAX, ..Pieces::of(&buildings::KINDS) };
    let region = Region::of("the buildings", Part::Scenery(pieces), BasePart::Centre);
    let count = Count { what: What::ZonesHeld { region, fallen_deny: knobs.fallen_deny }, ..Count::default() };
    let told = Some(("occupation", "Buildings held"));
    let column = Some(Column { name: "buildings", for_both_sides: true, counts_all_who_entered: false });
    let checked = Checked::AfterTurns(knobs.turns_for.in_all(knobs.turns));
    blocks.victories.push(Victory {
        otherwise: Otherwise::Draw,
        words: Words { label: "occupy", count: told, arrival: None, column },
        ..Victory::new(OCCUPATION, BySide([true; 2]), count, Needs::MoreThanEnemy, checked)
    });
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    let Some(knobs) = enabled::<Occupy>(settings, "occupy") else { return Ok(()) };
    let (limit, terrain) = (scenario.sequence.turn_limit, &scenario.terrain);
    if knobs.turns_for.in_all(knobs.turns) > 2 * u16::from(limit) {
        let cause = format!("the buildings would never be counted, as games are stopped after turn {limit}");
        return Err(settings.fault("occupy.turns", cause, "lower it, or raise `turn_limit`").into());
    }
    match (0..terrain.layouts()).find(|&layout| buildings::of(terrain.layout(layout)).next().is_none()) {
        Some(layout) => {
            let cause = format!("layout {} has no building that can be entered", layout + 1);
            Err(settings.fault("occupy.enabled", cause, MORE_BUILDINGS).into())
        }
        None => Ok(()),
    }
}
