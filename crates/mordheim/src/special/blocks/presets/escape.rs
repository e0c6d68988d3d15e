//! River Watch, "Ending the game": an exit, and a victory on those who escape.

use watchsim_settings::{Faults, Knob, KnobType, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, Edge, Inches, ModelSet};
use watchsim_warriors::Trait;

use crate::special::blocks::exits::WayOut;
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::Selector;
use crate::special::blocks::victory::count::{Count, What};
use crate::special::blocks::victory::{Checked, Needs, Victory};
use crate::special::blocks::{Blocks, state};
use crate::special::experience;
use crate::special_rule::{declare_by_side, enabled_by_side, sides_with};
use crate::{Award, Ending, Region, Scenario};

pub const ESCAPE: Ending = Ending::new("escape", "enough models have escaped");

choice! {
    /// Who must get off.
    enum Quota {
        /// A share of the starting warband.
        Share = "share",
        /// Everyone who is not out of action ("Street Fight").
        Remaining = "remaining",
    }
}

knobs! {
    /// A side's way out.
    struct EscapeKnobs {
        /// Whether the side wins by moving models off a table edge.
        enabled: bool = false => Knob::rule(),
        /// The edge that it must leave by.
        edge: Edge = Edge::North => Knob::harness()
            .worded("The {side} wins by getting models off the {} edge."),
        /// Who must get off.
        needs: Quota = Quota::Share => Knob::rule()
            .worded("{|Every one of his models that is not out of action must get off.}"),
        /// The share of the starting warband that must get off, rounded up.
        share: f32 = 0.25 => Knob::rule().unit(Unit::Share).range(0.01, 1.0).explore(0.1, 0.75).step(0.05)
            .only_if("needs", &["share"])
            .worded("{} of the {side}'s starting warband, rounded up, must get off the table."),
        /// Whether animals count, both among the escapers and in the warband's size.
        animals_count: bool = false => Knob::rule()
            .worded("Animals {count|do not count} towards an escape."),
        /// Whether those who have left still count in the size of the warband for Rout tests.
        count_for_rout: bool = true => Knob::reading().only_if("../rout.enabled", &["true"])
            .worded("{|Those who have left no longer count in the warband's size.}"),
        /// Whether Rout tests may be taken on the Leadership of a leader who has left.
        leader_leads: bool = false => Knob::reading().only_if("../rout.enabled", &["true"])
            .worded("{A leader who has left still lends his Leadership to Rout tests.|}"),
    }

    struct Awards {
        /// For each Hero or Henchman group that escapes.
        escapes: u8 = 1 => experience::points_if_a_side_has("escape")
            .worded("Each Hero or henchman group that escapes earns {}."),
        /// For the first Hero of either side to escape.
        first_out: u8 = 0 => experience::points_if_a_side_has("escape")
            .worded("The first Hero to escape earns {}."),
    }
}

impl EscapeKnobs {
    fn runners(&self) -> Selector {
        Selector::without(if self.animals_count { &[] } else { &[Trait::Animal] })
    }
}

pub(super) fn declare(schema: &mut Schema) {
    declare_by_side::<EscapeKnobs>(schema, "escape");
    Awards::declare(schema, "experience");
    schema.amend("defender.escape.edge", |edge| edge.default = Edge::South.to_value());
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(sides) = enabled_by_side::<EscapeKnobs>(reader.settings, "escape") else { return };
    for (side, knobs) in sides_with(&sides) {
        let region = Region::along(reader.terrain.table, knobs.edge, Inches(1.0));
        let way_out = WayOut { region, count_for_rout: knobs.count_for_rout, leader_leads: knobs.leader_leads };
        if blocks.ways_out[side].replace(way_out).is_some() {
            let remedy = format!("set `{side}.escape.enabled` to false, and write a `[victory]` that counts `escaped`");
            reader.refuse::<()>(
                &format!("{side}.exits"),
                format!("`{side}.escape` gives the {side} an exit already"),
                remedy,
            );
        }
        let needs = if knobs.needs == Quota::Remaining { Needs::AllRemaining } else { Needs::Share(knobs.share) };
        let count = Count { what: What::Escaped, who: knobs.runners() };
        blocks.victories.push(Victory::new(ESCAPE, super::only(side), count, needs, Checked::AtOnce));
    }
    let (awards, may_escape) =
        (Awards::read(reader.settings, "experience"), BySide::from_fn(|side| sides[side].is_some()));
    let measured = |points: u8| BySide::from_fn(|side| may_escape[side] && points > 0);
    blocks.preset_experience.push(Award::new(
        "escapes",
        awards.escapes,
        measured(awards.escapes),
        move |game, group| (may_escape[group.first.side()] && (group.members & game.escaped).any()).into(),
    ));
    blocks.preset_experience.push(Award::new(
        "first_out",
        awards.first_out,
        measured(awards.first_out),
        move |game, group| (may_escape[group.first.side()] && state(game).first_out == Some(group.first)).into(),
    ));
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    let sides = enabled_by_side::<EscapeKnobs>(settings, "escape").unwrap_or_default();
    let mut faults = Faults::new();
    for (side, knobs) in sides_with(&sides) {
        let mut refuse = |key: &str, cause: &str, remedy: &str| {
            faults.push(settings.fault(&format!("{side}.escape.{key}"), format!("the {side} {cause}"), remedy));
        };
        if scenario.sides[side].deployment.home_edge() == Some(knobs.edge) {
            let cause = format!("sets up along the {} edge, and so has only to step off it", knobs.edge);
            refuse("edge", &cause, "name another edge");
        }
        if scenario
            .pairings
            .iter()
            .any(|pairing| knobs.runners().candidates(pairing, ModelSet::SIDES.of(side)).is_empty())
        {
            refuse("enabled", "has only animals, whose escape does not count", "set `animals_count` to true");
        }
    }
    faults.or(())
}
