//! Rulebook, "Breakthrough": a strip along an edge, and a victory on those who stand in it.

use watchsim_settings::{Fault, Faults, Knob, KnobType, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, Edge, Inches, ModelSet, Side};
use watchsim_warriors::Trait;

use crate::pairing::share_of;
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::Selector;
use crate::special::blocks::victory::Column;
use crate::special::blocks::victory::count::{Count, What};
use crate::special::blocks::victory::{Checked, Needs, Victory, Words};
use crate::special::blocks::{Blocks, state};
use crate::special::experience;
use crate::special_rule::{declare_by_side, enabled_by_side, sides_with};
use crate::{Award, Ending, Region, Scenario};

pub const BREAKTHROUGH: Ending = Ending::new("breakthrough", "enough models have broken through");
pub const LEADER_LOST: Ending = Ending::new("leader_lost", "the LOSER has lost his leader");

choice! {
    /// Who must get through.
    enum Party {
        /// A number of models.
        Models = "models",
        /// A share of the starting warband.
        Share = "share",
        /// The leader.
        Leader = "leader",
    }
}

knobs! {
    /// A side's dash for a table edge.
    struct BreakthroughKnobs {
        /// Whether the side wins by having standing models near a table edge.
        enabled: bool = false => Knob::rule(),
        /// That edge.
        edge: Edge = Edge::North => Knob::harness()
            .worded("The {side} wins by having standing models near the {} edge."),
        /// How near to it some part of a base must be.
        range: Inches = Inches(2.0) => Knob::rule().range(0.5, 60.0).explore(1.0, 8.0).step(1.0)
            .worded("They must be within {} of it."),
        /// Who must get through.
        needs: Party = Party::Models => Knob::rule()
            .worded("{||His leader must get through.}"),
        /// How many models.
        models: u8 = 2 => Knob::rule().unit(Unit::Models).range(1.0, 64.0).explore(1.0, 6.0).step(1.0)
            .only_if("needs", &["models"])
            .worded("{} of the {side}'s models must get through."),
        /// What share of the starting warband, rounded up.
        share: f32 = 0.25 => Knob::rule().unit(Unit::Share).range(0.01, 1.0).explore(0.1, 0.75).step(0.05)
            .only_if("needs", &["share"])
            .worded("{} of the {side}'s starting warband, rounded up, must get through."),
        /// Whether the side loses when its leader is out of action or has fled.
        loses_with_leader: bool = false => Knob::rule()
            .worded("{He loses if his leader is out of action or has fled.|}"),
        /// Whether animals count, both among those who get through and in the warband's size.
        animals_count: bool = true => Knob::reading().unless("needs", &["leader"])
            .worded("{|Animals do not count.}"),
        /// Whether they must all be there at the same time.
        together: bool = true => Knob::reading().unless("needs", &["leader"])
            .worded("They {must|need not} be there at the same time."),
    }

    struct Awards {
        /// For each Hero or Henchman group that breaks through.
        breaks_through: u8 = 1 => experience::points_if_a_side_has("breakthrough")
            .worded("Each Hero or henchman group that breaks through earns {}."),
    }
}

impl BreakthroughKnobs {
    fn runners(&self) -> Selector {
        match self.needs {
            Party::Leader => Selector::leader(),
            _ => Selector::without(if self.animals_count { &[] } else { &[Trait::Animal] }),
        }
    }

    fn quota(&self) -> Needs {
        match self.needs {
            Party::Models => Needs::Number(self.models.into()),
            Party::Share => Needs::Share(self.share),
            Party::Leader => Needs::Number(1),
        }
    }

    fn check(&self, scenario: &Scenario, settings: &Settings, side: Side) -> Result<(), Fault> {
        let refuse = |key: &str, cause: String, remedy: &str| {
            Err(settings.fault(&format!("{side}.breakthrough.{key}"), format!("the {side} {cause}"), remedy))
        };
        if scenario.sides[side].deployment.reaches(self.edge.strip(scenario.terrain.plan().table, self.range.0)) {
            let cause = format!("may set up by the {} edge, and so would have broken through already", self.edge);
            return refuse("edge", cause, &format!("name another edge, or change `{side}.deploy`"));
        }
        for pairing in scenario.pairings.iter() {
            let able = (self.runners().candidates(pairing, ModelSet::SIDES.of(side)) - pairing.summoned).len();
            let needed =
                if let Needs::Number(number) = self.quota() { number } else { share_of(able, self.share).max(1) };
            if able < needed {
                let key = if self.needs == Party::Models { "models" } else { "needs" };
                return refuse(key, format!("must get {needed} through, and has {able} who count"), "ask for fewer");
            }
        }
        Ok(())
    }
}

pub(super) fn declare(schema: &mut Schema) {
    declare_by_side::<BreakthroughKnobs>(schema, "breakthrough");
    schema.amend("defender.breakthrough.edge", |edge| edge.default = Edge::South.to_value());
    Awards::declare(schema, "experience");
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(sides) = enabled_by_side::<BreakthroughKnobs>(reader.settings, "breakthrough") else { return };
    let mut dashes = Vec::new();
    for (side, knobs) in sides_with(&sides) {
        let count = Count {
            what: What::In(Region::along(reader.terrain.table, knobs.edge, knobs.range)),
            who: knobs.runners(),
        };
        let arrival = Some(("break_through", "breaks through!"));
        let column = Some(Column { name: "broke_through", for_both_sides: false, counts_all_who_entered: true });
        dashes.push(blocks.victories.len());
        blocks.victories.push(Victory {
            together: knobs.together,
            words: Words { label: "breakthrough", count: None, arrival, column },
            ..Victory::new(BREAKTHROUGH, super::only(side), count, knobs.quota(), Checked::AtOnce)
        });
        if knobs.loses_with_leader {
            let count = Count { what: What::Out { fled_count: true }, who: Selector::leader() };
            blocks.victories.push(Victory::new(
                LEADER_LOST,
                super::only(!side),
                count,
                Needs::Number(1),
                Checked::AtOnce,
            ));
        }
    }
    let (points, measured) =
        (Awards::read(reader.settings, "experience").breaks_through, BySide::from_fn(|it| sides[it].is_some()));
    blocks.preset_experience.push(Award::new("breaks_through", points, measured, move |game, group| {
        dashes.iter().any(|&dash| (group.members & state(game).victories[dash].been).any()).into()
    }));
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    let sides = enabled_by_side::<BreakthroughKnobs>(settings, "breakthrough").unwrap_or_default();
    sides_with(&sides).filter_map(|(side, it)| it.check(scenario, settings, side).err()).collect::<Faults>().or(())
}
