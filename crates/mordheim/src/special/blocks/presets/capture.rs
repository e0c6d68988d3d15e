//! Rulebook, "Defend the Find": a zone round a piece, and a victory on having more models in it than the enemy.

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{Inches, Kind, Side};

use crate::names::kept;
use crate::region::{BasePart, Part};
use crate::special::blocks::Blocks;
use crate::special::blocks::condition::{Condition, TurnOf};
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::{ModelState, Selector};
use crate::special::blocks::victory::Column;
use crate::special::blocks::victory::count::{Count, What};
use crate::special::blocks::victory::{Checked, Needs, Victory, Words};
use crate::{Ending, Region, Scenario, Zone, enabled};

pub const CAPTURED: Ending = Ending::new("captured", "the defenders are outnumbered at the prize");
pub const HELD: Ending = Ending::new("held", "the defenders have held the prize");

choice! {
    /// When the models are counted.
    enum CountedAt {
        /// At the end of each of the defender's turns.
        DefenderTurnEnd = "defender-turn-end",
        /// At the start of each of the attacker's turns, after his Rout test.
        AttackerTurnStart = "attacker-turn-start",
    }
}

knobs! {
    /// A place that the attacker wins by taking.
    struct CaptureKnobs {
        /// Whether the attacker wins by having more standing models than the defender near a piece.
        enabled: bool = false => Knob::rule(),
        /// That piece.
        piece: String = "find".to_owned() => Knob::harness()
            .worded("The attacker wins by having more standing models than the defender near the {}."),
        /// How near to it a model must be. With 0 it must be inside.
        range: Inches = Inches(6.0) => Knob::rule().range(0.0, 120.0).explore(0.0, 10.0).step(1.0)
            .worded("They must be within {} of it."),
        /// How much of the model's base must be that near.
        base: BasePart = BasePart::Any => Knob::reading()
            .worded("{Any part|The centre|The whole} of a base counts."),
        /// When the models are counted.
        counted: CountedAt = CountedAt::DefenderTurnEnd => Knob::rule()
            .worded("Count {at the end of each of the defender's turns|at the start of each of the attacker's \
                turns}."),
        /// From this turn on, the defender wins if he is ahead when they are counted.
        held_from: Option<u8> = None => Knob::rule().unit(Unit::Turns).range(1.0, 200.0).explore(3.0, 10.0).step(1.0)
            .worded("From turn {}, the defender wins if he is ahead at a count."),
    }
}

pub(super) fn declare(schema: &mut Schema) {
    CaptureKnobs::declare(schema, "capture");
}

pub(super) fn expand(reader: &mut Reader, blocks: &mut Blocks) {
    let Some(knobs) = enabled::<CaptureKnobs>(reader.settings, "capture") else { return };
    let Some(fixture) = reader.faults.keep(reader.terrain.named(reader.settings, "capture.piece", &knobs.piece)) else {
        return;
    };
    // From the piece to the near side of a small base that just counts.
    let room = knobs.range.0 - [0.0, 0.5, 1.0][knobs.base as usize];
    if matches!(fixture.piece.kind, Kind::Building | Kind::Wall) && room < 0.1 {
        let cause = format!("nobody can get that near to `{}`, which cannot be entered", fixture.name);
        reader.refuse::<()>("capture.range", cause, "lengthen it, or make the piece a `ruin`");
    }
    let part = Part::Piece { id: fixture.id, zone: Zone::Around { rect: fixture.piece.rect, range: knobs.range } };
    let region = Region::of(kept(&fixture.name), part, knobs.base);
    let count = Count { what: What::In(region), who: Selector::default().while_they_are(ModelState::Standing) };
    let checked = match knobs.counted {
        CountedAt::DefenderTurnEnd => Checked::TurnEnd(TurnOf::Defender),
        CountedAt::AttackerTurnStart => Checked::TurnStart(TurnOf::Attacker),
    };
    let victory = |ending, side| Victory::new(ending, super::only(side), count.clone(), Needs::MoreThanEnemy, checked);
    let told = Some(("head_count", "Standing at the prize"));
    let column = Some(Column { name: "at_the_prize", for_both_sides: true, counts_all_who_entered: false });
    let words = Words { label: "capture", count: told, arrival: None, column };
    blocks.victories.push(Victory { words, ..victory(CAPTURED, Side::Attacker) });
    let held = |turn| Victory { condition: Condition::from_turn(turn), ..victory(HELD, Side::Defender) };
    blocks.victories.extend(knobs.held_from.map(held));
}

pub(super) fn check(scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
    let Some(knobs) = enabled::<CaptureKnobs>(settings, "capture") else { return Ok(()) };
    let limit = scenario.sequence.turn_limit;
    if knobs.held_from.is_some_and(|turn| turn > limit) {
        let cause = format!("that turn never comes, as games are stopped after turn {limit}");
        return Err(settings.fault("capture.held_from", cause, "lower it, or raise `turn_limit`").into());
    }
    Ok(())
}
