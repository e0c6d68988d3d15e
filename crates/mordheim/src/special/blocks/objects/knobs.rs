//! The knobs of `[objects.NAME]`.

use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, Inches, ModelSet, Side};
use watchsim_warriors::Trait;

use super::{MOST_ITEMS, Object};
use crate::Purpose;
use crate::Scenario;
use crate::scenario::Which;
use crate::special::blocks::modifiers::{self, Modify};
use crate::special::blocks::reader::{Reader, only_if};
use crate::special::blocks::selector::{self, Selector};
use crate::special::blocks::{Blocks, events, exits};

choice! {
    /// Where objects are as the game begins.
    pub enum Start {
        /// Together, in the middle of their zone.
        Lying = "lying",
        /// At random places in their zone.
        Scattered = "scattered",
        /// With the models of `held_by`.
        Held = "held",
        /// Nowhere, until an action finds them or an event places them.
        Hidden = "hidden",
    }

    /// When a carrier lets go, besides when he is out of action or has fled the table.
    pub enum DropWhen { Fleeing = "fleeing", Stunned = "stunned", KnockedDown = "knocked-down" }

    /// What a person does whom nobody leads.
    pub enum Loose {
        Stands = "stands",
        /// As each round begins.
        Wanders = "wanders",
        /// Makes for the attacker's exits or delivery zone, in his Movement phase and as soon as it is let go.
        Attacker = "attacker",
        /// The same, for the defender.
        Defender = "defender",
    }
}

impl Loose {
    pub(super) fn side(self) -> Option<Side> {
        Side::named(self.name())
    }
}

knobs! {
    pub struct ObjectKnobs {
        /// How many there are.
        count: DiceExpr = DiceExpr::new(0, 6, 1) => Knob::rule().explore(1.0, 7.0)
            .worded("There {is/are} {}."),
        /// Where they are as the game begins.
        starts: Start = Start::Lying => Knob::harness()
            .worded("At the start {that lies in the middle of the {.at}|they are scattered at random in the \
                {.at}|they are in the hands of models|none is on the table}."),
        /// Their zone.
        at: String = "centre".to_owned() => Knob::harness().only_if("starts", &["lying", "scattered"])
            .phrased("starts", "{}"),
        /// How far apart they are, at least.
        spacing: Inches = Inches(6.0) => Knob::rule().range(0.0, 60.0).explore(2.0, 12.0).step(2.0)
            .only_if("starts", &["scattered"])
            .worded("They lie at least {} apart."),
        /// Whether their player picks who holds them. If not it is by lot.
        chosen: bool = true => Knob::harness().only_if("starts", &["held"])
            .worded("{Their player picks|Draw lots for} who holds them."),
        /// Whether a model must end its move at one to take it, and cannot snatch it up in passing.
        taker_stops: bool = false => Knob::harness()
            .worded("A model takes one by {ending its move at it|touching it}, and drops it if put out of action."),
        /// Whether a model that is charging an enemy can take one.
        taken_in_a_charge: bool = true => Knob::harness()
            .worded("{|A charging model cannot take one.}"),
        /// Whether a model may charge one that is loose, and so run to it with enemies near, unless one could
        /// intercept.
        may_be_charged: bool = false => Knob::harness()
            .worded("{A loose one may be charged.|}"),
        /// Whether a friend within 1" may take one over as his turn begins.
        passed_on: bool = false => Knob::harness()
            .worded("{A friend within 1\" may take one over as his turn begins.|}"),
        /// The most that one model may carry. With none, any number.
        limit: Option<u8> = None => Knob::rule().unit(Unit::Count).range(1.0, 16.0).explore(1.0, 4.0).step(1.0)
            .worded("A model may carry {} at most."),
        /// Whether a second carrier lifts the burden. He is a friend within 1" who can keep up.
        second_carrier: bool = false => Knob::harness()
            .worded("{A second carrier, within 1\", lifts the burden.|}"),
        /// When else its carrier drops it.
        dropped: Vec<DropWhen> = Vec::new() => Knob::harness()
            .worded("A carrier also drops it if he is {}."),
        /// Whether it goes to whoever puts its carrier out of action in close combat.
        to_victor: bool = false => Knob::harness()
            .worded("{It goes to whoever puts its carrier out of action in close combat.|}"),
        /// The side whose standing models keep it where it starts, for as long as one touches it.
        guarded_by: Which = Which::Neither => Knob::harness().only_if("starts", &["lying", "scattered"])
            .worded("{|It cannot be moved while a standing attacker touches it.|It cannot be moved while a standing \
                defender touches it.}"),
        /// Whether only one of them is real. That is drawn for as they are picked up, and the others vanish without
        /// setting off any event.
        prize: bool = false => Knob::harness()
            .worded("{Only one is real: draw for it as each is picked up.|}"),
    }

    /// For a person, who walks beside whoever leads him.
    pub struct Walking {
        /// His Movement, which whoever leads him must keep to. With none it is a thing.
        r#move: Option<Inches> = None => Knob::rule().range(1.0, 20.0).explore(2.0, 6.0).step(1.0)
            .worded("It is a person, who walks up to {} beside whoever leads him."),
        /// What he does when nobody leads him.
        loose: Loose = Loose::Stands => Knob::harness().unless("move", &["none"])
            .worded("When nobody leads him, he {stands still|wanders as each round begins|makes for the attacker's \
                goal|makes for the defender's goal}."),
        /// How many inches he wanders.
        distance: DiceExpr = DiceExpr::new(1, 6, 0) => Knob::rule().range(0.0, 60.0).explore(1.0, 8.0)
            .only_if("loose", &["wanders"])
            .worded("He goes {} inches."),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema) {
    ObjectKnobs::declare(schema, "objects.*");
    for side in Side::BOTH {
        let (off, to) = (
            format!("The zones by whose table edges the {side} delivers one, by taking it off the table."),
            format!("The zones in which the {side} delivers one, by bringing it there."),
        );
        let exits = Knob::harness().worded("The {field} delivers one by taking it off the table at: {}.");
        schema.knob("objects.*.exits", side.name(), &off, Vec::<String>::new(), exits);
        let deliver = Knob::harness().worded("The {field} delivers one by bringing it to the {}.");
        schema.knob("objects.*.deliver", side.name(), &to, Vec::<String>::new(), deliver);
    }
    Walking::declare(schema, "objects.*.walks");
    selector::declare(schema, "objects.*.held_by", "Those who start with one");
    only_if(schema, "objects.*.held_by", "../starts", &["held"]);
    selector::declare(schema, "objects.*.taken_by", "Those who may take one");
    modifiers::declare(schema, "objects.*.burden", "Those who carry one");
}

pub(in crate::special::blocks) fn read(reader: &mut Reader) -> Vec<Object> {
    reader.each(|it| &it.objects, read_one)
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<Object> {
    let (settings, key) = (reader.settings, |key: &str| format!("{table}.{key}"));
    let (mut knobs, walks) = (ObjectKnobs::read(settings, table), Walking::read(settings, &key("walks")));
    let mut homes = |own: &str| {
        BySide::from_fn(|side| {
            let key = key(&format!("{own}.{side}"));
            reader.places(&key, &settings.get::<Vec<String>>(&key))
        })
    };
    let (exits, deliver) = (homes("exits"), homes("deliver"));
    let (held_by, taken_by) = (Selector::read(reader, &key("held_by")), Selector::read(reader, &key("taken_by")));
    reader.within(&key("count"), knobs.count, 1, MOST_ITEMS)?;
    let zone = match knobs.starts {
        Start::Lying => Some(reader.place(&key("at"), &knobs.at)?),
        Start::Scattered => Some(reader.region(&key("at"), &knobs.at)?),
        Start::Held | Start::Hidden => {
            knobs.guarded_by = Which::Neither;
            None
        }
    };
    let (burden, walks) = (Modify::read(settings, &key("burden")), Some(walks).filter(|it| it.r#move.is_some()));
    let runs_for = walks.as_ref().and_then(|it| it.loose.side());
    if knobs.second_carrier && burden.is_empty() {
        return reader.refuse(
            &key("second_carrier"),
            "there is no burden for him to lift",
            "add one, as in `burden.speed = 0.5`",
        );
    } else if let Some(side) = runs_for.filter(|&side| exits[side].is_none() && deliver[side].is_none()) {
        let remedy = format!("set `{table}.exits.{side}` or `{table}.deliver.{side}`");
        return reader.refuse(&key("walks.loose"), format!("the {side} has nowhere to take `{name}`"), remedy);
    }
    let taken_by = if taken_by.key.is_some() { taken_by } else { Selector::without(&[Trait::Animal]) };
    Some(Object {
        knobs,
        zone,
        held_by,
        taken_by,
        burden,
        exits,
        deliver,
        walks,
        ..Object::plain(name, Purpose::named(table))
    })
}

pub(in crate::special::blocks) fn check(
    blocks: &Blocks,
    scenario: &Scenario,
    settings: &Settings,
    faults: &mut Faults,
) {
    for (number, object) in blocks.objects.iter().enumerate().filter(|(_, it)| !it.is_preset) {
        let (name, key) = (object.name, |key: &str| format!("objects.{}.{key}", object.name));
        let before = faults.len();
        [&object.held_by, &object.taken_by].into_iter().for_each(|it| it.check(scenario, settings, faults));
        for side in Side::BOTH {
            if let Some(region) = &object.exits[side] {
                exits::check_region(region, &key(&format!("exits.{side}")), scenario, settings, faults);
            }
        }
        let is_turned_up = blocks.actions.iter().any(|it| it.finds == Some(number)) || events::places(blocks, number);
        let holders = scenario.pairings.iter().map(|it| object.held_by.candidates(it, ModelSet::SIDES).len()).min();
        if object.starts_hidden() && !is_turned_up {
            let remedy = "give an action a `finds`, or an event a `place`";
            faults.push(settings.fault(&key("starts"), format!("`{name}` is hidden, and nothing turns it up"), remedy));
        } else if object.knobs.starts == Start::Held && holders == Some(0) && faults.len() == before {
            faults.push(settings.fault(
                &key("held_by"),
                format!("there is nobody to hold `{name}`"),
                "change `held_by`",
            ));
        }
    }
}
