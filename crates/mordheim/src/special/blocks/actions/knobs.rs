//! The keys of `[actions.NAME]`, and what is refused.

use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::Side;

use super::{Action, most_for};
use crate::region::{BasePart, Part};
use crate::special::blocks::Blocks;
use crate::special::blocks::condition::{self};
use crate::special::blocks::reader::Reader;
use crate::special::blocks::selector::{self, Selector};
use crate::{Purpose, Region, Scenario};

choice! {
    /// How often an action can succeed.
    pub enum Once {
        /// Once at each piece or shape of its zone, or at each model.
        PerPiece = "per-piece",
        /// Once in a game.
        Yes = "yes",
        /// Again and again.
        No = "no",
    }

    /// What else makes a worker start again. Moving, falling and close combat always do.
    pub enum Interruption {
        Nothing = "nothing",
        Wound = "wound",
        Hit = "hit",
        /// Being shot at, hit or miss.
        Attack = "attack",
    }
}

knobs! {
    pub struct ActionKnobs {
        /// The zone or piece where it is done. With none it is done at the models of `at_model`.
        at: Option<String> = None => Knob::harness()
            .worded("It is done at the {}."),
        /// Whether it is done at those models only once they are out of action, where they fell.
        corpse: bool = false => Knob::harness().only_if("at", &["none"])
            .worded("{It is done where they fell, once they are out of action.|}"),
        /// How many whole turns of his own a model must spend on it. With 0 he does it by ending a move there.
        turns: u8 = 1 => Knob::rule().unit(Unit::Turns).range(0.0, 200.0).explore(0.0, 4.0).step(1.0)
            .worded("It takes {} whole {turn/turns} there."),
        /// Dice that he then rolls, and again each turn until he succeeds.
        roll: Option<DiceExpr> = None => Knob::harness()
            .worded("The model then rolls {}, and needs {.at_least}."),
        /// The least that they may show.
        at_least: i16 = 4 => condition::total().unless("roll", &["none"])
            .phrased("roll", "{plain} or more"),
        /// How much less each unbroken try needs than the last.
        eases: u8 = 0 => Knob::rule().unit(Unit::Pips).range(0.0, 20.0).explore(0.0, 2.0).step(1.0)
            .unless("roll", &["none"]).unless("one_try", &["true"])
            .worded("Each further unbroken try is {plain} easier."),
        /// Whether a failed roll uses the piece up.
        one_try: bool = false => Knob::harness().unless("roll", &["none"])
            .worded("{Each place may be tried once.|}"),
        /// Whether the last piece needs no roll.
        last_is_sure: bool = false => Knob::harness().only_if("one_try", &["true"])
            .worded("{The last place needs no roll.|}"),
        /// How often it can succeed.
        once: Once = Once::PerPiece => Knob::harness()
            .worded("It can succeed {once at each place or model|once in a game|again and again}."),
        /// What else makes him start again.
        broken_by: Interruption = Interruption::Nothing => Knob::harness().unless("turns", &["0"])
            .worded("The model starts again if it moves, falls or is in combat{|, or is wounded|, or is hit|, or is \
                shot at}."),
        /// Whether there must be no enemy in the place.
        unoccupied: bool = false => Knob::harness()
            .worded("{There must be no enemy in the place.|}"),
        /// Hidden objects that success turns up where he stands.
        finds: Option<String> = None => Knob::harness()
            .worded("Success turns up the {} where the model stands."),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema) {
    ActionKnobs::declare(schema, "actions.*");
    selector::declare(schema, "actions.*.who", "Those who may do it");
    selector::declare(schema, "actions.*.at_model", "Those whom it is done to");
    crate::special::blocks::reader::only_if(schema, "actions.*.at_model", "../at", &["none"]);
}

pub(in crate::special::blocks) fn read(reader: &mut Reader) -> Vec<Action> {
    reader.each(|it| &it.actions, read_one)
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<Action> {
    let (mut knobs, key) = (ActionKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let (who, at_model) = (Selector::read(reader, &key("who")), Selector::read(reader, &key("at_model")));
    let finds = knobs.finds.as_ref().and_then(|it| reader.find(|it| &it.objects, &key("finds"), Some(it)));
    let region = match &knobs.at {
        Some(zone) => reader.place(&key("at"), zone)?,
        None if at_model.key.is_some() => {
            Region { base: BasePart::Any, parts: Vec::<Part>::new(), name, outside: false }
        }
        None => return reader.refuse(table, format!("nothing says where `{name}` is done"), "add `at` or `at_model`"),
    };
    knobs.one_try &= knobs.roll.is_some();
    if let Some(dice) = knobs.roll.and_then(|dice| reader.few_dice(&key("roll"), dice))
        && i32::from(knobs.at_least) > dice.max()
        && if knobs.one_try { !knobs.last_is_sure } else { knobs.eases == 0 || knobs.turns == 0 }
    {
        return reader.refuse(&key("at_least"), format!("`{dice}` never shows {}", knobs.at_least), "lower it");
    }
    let at_model = Some(at_model).filter(|_| knobs.at.is_none());
    Some(Action { name, is_preset: false, knobs, region, at_model, who, finds, dice: Purpose::named(table) })
}

pub(in crate::special::blocks) fn check(
    blocks: &Blocks,
    scenario: &Scenario,
    settings: &Settings,
    faults: &mut Faults,
) {
    for (number, action) in blocks.actions.iter().enumerate().filter(|(_, it)| !it.is_preset) {
        let (before, key) = (faults.len(), |key: &str| format!("actions.{}.{key}", action.name));
        [&action.who].into_iter().chain(&action.at_model).for_each(|it| it.check(scenario, settings, faults));
        if faults.len() == before && Side::BOTH.into_iter().all(|side| most_for(blocks, scenario, number, side) == 0) {
            faults.push(settings.fault(
                &key("who"),
                format!("nobody can do `{}`", action.name),
                "change `who`, or where it is done",
            ));
        }
        if action.finds.is_some_and(|object| !blocks.objects[object].starts_hidden()) {
            faults.push(settings.fault(
                &key("finds"),
                "those objects are not hidden",
                "give them `starts = \"hidden\"`",
            ));
        }
    }
}
