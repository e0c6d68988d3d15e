//! Rulebook, "Hidden Treasure": a search of each building, an object with a burden, and a victory on delivering it.

use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::BySide;
use watchsim_warriors::Trait;

use super::MORE_BUILDINGS;
use crate::region::{BasePart, Part, Pieces};
use crate::rules::buildings;
use crate::special::blocks::Blocks;
use crate::special::blocks::actions::{self, Action, ActionKnobs, Once};
use crate::special::blocks::modifiers::Modify;
use crate::special::blocks::objects::Object;
use crate::special::blocks::objects::knobs::{ObjectKnobs, Start};
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::Selector;
use crate::special::blocks::victory::count::{Count, What};
use crate::special::blocks::victory::{Checked, Needs, Victory};
use crate::special::experience;
use crate::{Award, Ending, Game, Purpose, Region, Scenario, enabled};

pub const CARRIED_HOME: Ending = Ending::new("chest", "the chest is carried home");

knobs! {
    /// A chest hidden in one of the buildings.
    struct ChestKnobs {
        /// Whether a side wins by finding a chest and carrying it off its own table edge.
        enabled: bool = false => Knob::rule(),
        /// What a search needs on 2D6. The chest is always in the last building.
        found_on: u8 = 12 => Knob::rule().unit(Unit::Roll).range(2.0, 13.0).explore(7.0, 12.0).step(1.0)
            .worded("A side wins by finding the chest and carrying it off its own edge. Searching a building finds \
                it on {} on 2D6, and it is always in the last one."),
        /// The share of his speed at which one model carries it. Two carry it at full speed.
        lone_speed: f32 = 0.5 => Knob::rule().unit(Unit::Share).range(0.1, 1.0).explore(0.25, 1.0).step(0.25)
            .worded("One model carries the chest at {} of his speed, and two at full speed."),
    }

    struct Awards {
        /// For a Hero who finds the chest.
        finds_chest: u8 = 2 => experience::points().only_if("/chest.enabled", &["true"])
            .worded("A Hero who finds the chest earns {}."),
    }
}

/// A building is in a deployment zone, and so is not searched, if any of it is.
fn buildings_to_search() -> Region {
    let pieces = Pieces { beyond_set_up: true, ..Pieces::of(&buildings::KINDS) };
    Region::of("the buildings", Part::Scenery(pieces), BasePart::Centre)
}

pub(super) fn declare(schema: &mut Schema) {
    ChestKnobs::declare(schema, "chest");
    Awards::declare(schema, "experience");
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(knobs) = enabled::<ChestKnobs>(reader.settings, "chest") else { return };
    let (chest, search, dice) = (blocks.objects.len(), blocks.actions.len(), Purpose::named("chest"));
    blocks.objects.push(Object {
        is_preset: true,
        knobs: ObjectKnobs { starts: Start::Hidden, taker_stops: true, second_carrier: true, ..ObjectKnobs::default() },
        taken_by: Selector::without(&[Trait::Animal, Trait::Large]),
        burden: Modify::slowing_to(knobs.lone_speed),
        exits: super::home_edges(),
        ..Object::plain("chest", dice)
    });
    let (roll, at_least) = (Some(DiceExpr::new(2, 6, 0)), knobs.found_on.into());
    blocks.actions.push(Action {
        name: "search",
        is_preset: true,
        knobs: ActionKnobs {
            turns: 0,
            roll,
            at_least,
            one_try: true,
            last_is_sure: true,
            once: Once::Yes,
            ..ActionKnobs::default()
        },
        region: buildings_to_search(),
        at_model: None,
        who: Selector::without(&[Trait::Animal]),
        finds: Some(chest),
        dice,
    });
    let count = Count { what: What::Delivered(chest), ..Count::default() };
    blocks.victories.push(Victory::new(CARRIED_HOME, BySide([true; 2]), count, Needs::Number(1), Checked::AtOnce));
    let points = Awards::read(reader.settings, "experience").finds_chest;
    blocks.preset_experience.push(Award::new("finds_chest", points, BySide([true; 2]), move |game, group| {
        (group.is_hero && actions::doers(game, search).contains(&group.first)).into()
    }));
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    if !settings.get::<bool>("chest.enabled") {
        return Ok(());
    }
    super::check_way_home(scenario, settings, "chest.enabled")?;
    let region = buildings_to_search();
    let is_bare = |layout: usize, turned_about: bool| {
        let game = Game { turned_about, ..Game::new(scenario, &scenario.pairings[0], layout) };
        region.sites(&game).next().is_none()
    };
    let bare =
        (0..scenario.terrain.layouts()).find(|&it| is_bare(it, false) || is_bare(it, scenario.sequence.edges_by_lot));
    bare.map_or(Ok(()), |layout| {
        let cause = format!("layout {} has no building to search outside the deployment zones", layout + 1);
        Err(settings.fault("chest.enabled", cause, MORE_BUILDINGS).into())
    })
}
