//! Rulebook, "Wyrdstone Hunt": scattered objects.

use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, knobs};
use watchsim_tabletop::{BySide, Inches};
use watchsim_warriors::Trait;

use crate::region::{BasePart, Part};
use crate::special::blocks::Blocks;
use crate::special::blocks::objects::knobs::{ObjectKnobs, Start};
use crate::special::blocks::objects::{self, MOST_ITEMS, Object, RADIUS};
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::Selector;
use crate::special::experience;
use crate::{Award, Purpose, Region, Scenario, Zone, enabled};

knobs! {
    /// Counters to be collected. They do not decide who wins.
    struct TokenKnobs {
        /// Whether tokens lie on the table. A model picks one up by touching it, and drops it if it is lost.
        enabled: bool = false => Knob::rule(),
        /// How many there are. They are placed at random, and one for which there is no room is left out.
        count: DiceExpr = DiceExpr::new(1, 3, 1) => Knob::rule().explore(1.0, 7.0)
            .worded("Place {} tokens at random. A model picks one up by touching it."),
        /// How far each is from every table edge, at least.
        edge_gap: Inches = Inches(10.0) => Knob::rule().range(0.0, 60.0).explore(4.0, 20.0).step(2.0)
            .worded("Tokens lie at least {} from every table edge."),
        /// How far apart they are, at least.
        spacing: Inches = Inches(6.0) => Knob::rule().range(0.0, 60.0).explore(2.0, 12.0).step(2.0)
            .worded("Tokens lie at least {} apart."),
        /// Whether a carrier may leave by his own table edge, and keep what he has.
        may_leave: bool = false => Knob::reading()
            .worded("{A carrier may leave by his own table edge.|}"),
        /// Whether animals can carry them.
        animals_carry: bool = false => Knob::reading()
            .worded("Animals {can|cannot} carry them."),
    }

    struct Awards {
        /// For a Hero or Henchman group, for each token that it has at the end.
        carries_token: u8 = 1 => experience::points().only_if("/tokens.enabled", &["true"])
            .worded("A Hero or henchman group earns {} for each token that it has at the end."),
    }
}

pub(super) fn declare(schema: &mut Schema) {
    TokenKnobs::declare(schema, "tokens");
    Awards::declare(schema, "experience");
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(knobs) = enabled::<TokenKnobs>(reader.settings, "tokens") else { return };
    reader.within("tokens.count", knobs.count, 1, MOST_ITEMS);
    let zone = Zone::Around { rect: reader.terrain.table.grown(-knobs.edge_gap.0 - RADIUS), range: Inches::ZERO };
    let (number, points) = (blocks.objects.len(), Awards::read(reader.settings, "experience").carries_token);
    blocks.objects.push(Object {
        is_preset: true,
        knobs: ObjectKnobs {
            count: knobs.count,
            starts: Start::Scattered,
            spacing: knobs.spacing,
            ..ObjectKnobs::default()
        },
        zone: Some(Region::of("field", Part::Shape { zone, is_terrain: true }, BasePart::Centre)),
        taken_by: Selector::without(if knobs.animals_carry { &[] } else { &[Trait::Animal] }),
        exits: if knobs.may_leave { super::home_edges() } else { BySide::default() },
        ..Object::plain("tokens", Purpose::named("tokens"))
    });
    blocks.preset_experience.push(Award::new("carries_token", points, BySide([true; 2]), move |game, group| {
        group.members.iter().map(|model| objects::borne_by(game, number, model, false) as u32).sum()
    }));
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    let Some(knobs) = enabled::<TokenKnobs>(settings, "tokens") else { return Ok(()) };
    if 2.0 * (knobs.edge_gap.0 + RADIUS) >= scenario.terrain.plan().table.size().min_element() {
        let cause = "no part of the table is that far from every edge";
        return Err(settings.fault("tokens.edge_gap", cause, "shorten it, or enlarge the table").into());
    }
    if knobs.may_leave { Ok(super::check_way_home(scenario, settings, "tokens.may_leave")?) } else { Ok(()) }
}
