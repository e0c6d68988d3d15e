//! The knobs of `[events.NAME]`, but for its effects'.

use watchsim_settings::{DiceExpr, Knob, Schema, Section, Unit, choice, knobs, printable, same_name};

use super::effect_knobs;
use super::{Pick, RollTable, ScenarioEvent, Trigger, effects};
use crate::Purpose;
use crate::names::kept;
use crate::released;
use crate::special::blocks::condition::{self, Condition, TurnOf};
use crate::special::blocks::reader::{Reader, only_if};
use crate::special::blocks::selector::{self, Selector};

const MOST_RESULTS: usize = 64;

choice! {
    /// What sets an event off.
    enum When {
        /// Only another event.
        Called = "called",
        /// Once both sides are set up.
        GameStart = "game-start",
        /// After Recovery, and before any charge.
        TurnStart = "turn-start",
        MovementEnd = "movement-end",
        TurnEnd = "turn-end",
        /// After both sides' turns, and the neutrals'.
        RoundEnd = "round-end",
        /// An action succeeds.
        Action = "action",
        /// A model of `who` goes out of action.
        OutOfAction = "out-of-action",
        /// A model of `who` comes onto the table, from reserve or by an event.
        Arrives = "arrives",
        /// A model of `who` comes into a zone.
        Enters = "enters",
        /// An object is picked up or changes hands.
        Taken = "taken",
        Dropped = "dropped",
        /// An object is left without a guard.
        Freed = "freed",
        Delivered = "delivered",
    }

    /// How often an event can happen.
    pub enum Once {
        No = "no",
        /// Once in a game.
        Yes = "yes",
        /// Once for each piece or shape that sets it off.
        PerPiece = "per-piece",
        /// Once for each model that it is about.
        PerModel = "per-model",
    }

    /// A test that spares a model if it is passed.
    pub enum Trial {
        WeaponSkill = "ws",
        BallisticSkill = "bs",
        Strength = "s",
        Toughness = "t",
        Initiative = "i",
        Leadership = "ld",
        /// A Leadership test, from which those who never test for being All Alone are spared.
        AllAlone = "all-alone",
    }
}

knobs! {
    struct EventKnobs {
        /// What sets it off.
        when: When = When::Called => Knob::harness()
            .worded("It happens {when another event calls for it|once both sides are set up|as a turn begins, after \
                Recovery|as a Movement phase ends|as a turn ends|as a round ends|when “{.of}” is done|when a model \
                goes out of action|when a model comes onto the table|when a model enters the {.zone}|when the {.of} \
                is picked up or changes hands|when the {.of} is dropped|when the {.of} is left unguarded|when the \
                {.of} is delivered} {.turn_of}."),
        /// In whose turns.
        turn_of: TurnOf = TurnOf::Either => Knob::harness().only_if("when", &["turn-start", "movement-end", "turn-end"])
            .phrased("when", "{|in the attacker's turns|in the defender's turns|in the turns of the side that goes \
                first|in the neutrals' turns}"),
        /// The action or the objects.
        of: Option<String> = None => Knob::harness()
            .only_if("when", &["action", "taken", "dropped", "freed", "delivered"])
            .phrased("when", "{}"),
        /// The zone.
        zone: Option<String> = None => Knob::harness().only_if("when", &["enters"])
            .phrased("when", "{}"),
        /// How often it can happen.
        once: Once = Once::No => Knob::harness()
            .worded("{|It happens once in a game.|It happens once for each place.|It happens once for each model.}"),
        /// What a replay says when it happens.
        text: Option<String> = None => Knob::harness()
            .worded("“{}”"),
        /// A test that each model takes. Only those who fail suffer.
        test: Option<Trial> = None => Knob::harness()
            .worded("When it happens, a model is spared if it passes {a Weapon Skill|a Ballistic Skill|a Strength|a \
                Toughness|an Initiative|a Leadership|an All Alone} test."),
        /// Dice that pick one of its `results`.
        roll: Option<DiceExpr> = None => Knob::harness()
            .worded("Roll {} for the result."),
        /// Whether the number of the turn is added to them.
        add_turn: bool = false => Knob::harness().unless("roll", &["none"])
            .worded("{Add the number of the turn.|}"),
        /// Whether they are rolled for each model, and not once for all.
        roll_each: bool = false => Knob::harness().unless("roll", &["none"])
            .worded("{Roll for each model.|}"),
        /// Other events that follow it, in order.
        then: Vec<String> = Vec::new() => Knob::harness()
            .worded("Then comes: {}."),
    }

    struct Rolling {
        /// Whether each model rolls, and only those whose roll is met suffer.
        each_model: bool = false => Knob::harness().unless("roll", &["none"])
            .worded("{Each model rolls for itself.|}"),
    }

    struct Picking {
        /// How many of those models it is about. With none, all.
        pick: Option<DiceExpr> = None => Knob::rule().unit(Unit::Models).range(0.0, 192.0).explore(1.0, 6.0)
            .worded("It picks {} of them, at random unless a place is named."),
        /// The zone that they are nearest to. With none they are picked at random.
        nearest: Option<String> = None => Knob::harness().unless("pick", &["none"])
            .worded("Take those nearest to the {}."),
    }

    struct ResultKnobs {
        /// The lowest total that gives this result.
        from: i16 = 1 => condition::total()
            .worded("The result “{table}” is for {plain} or more."),
        /// The highest. With none it runs up to the next result.
        to: Option<i16> = None => condition::total()
            .worded("That runs up to {plain}."),
        /// The event that follows, if it is not the one that the result is named after. `nothing` is no event.
        event: Option<String> = None => Knob::harness()
            .worded("It brings about: {}."),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema) {
    EventKnobs::declare(schema, "events.*");
    selector::declare(schema, "events.*.who", "Those who set it off");
    only_if(
        schema,
        "events.*.who",
        "../when",
        &["action", "out-of-action", "arrives", "enters", "taken", "dropped", "delivered"],
    );
    condition::declare(schema, "events.*.if");
    Rolling::declare(schema, "events.*.if");
    selector::declare(schema, "events.*.each", "Those it befalls");
    Picking::declare(schema, "events.*.each");
    effect_knobs::declare(schema);
    ResultKnobs::declare(schema, "events.*.results.*");
}

pub(in crate::special::blocks) fn read(reader: &mut Reader) -> Vec<ScenarioEvent> {
    reader.each(|it| &it.events, read_one)
}

fn read_trigger(reader: &mut Reader, table: &str, knobs: &EventKnobs) -> Option<Trigger> {
    let (of, key) = (knobs.of.as_ref(), |key: &str| format!("{table}.{key}"));
    let mut object = || reader.find(|it| &it.objects, &key("of"), of);
    Some(match knobs.when {
        When::Called => Trigger::Called,
        When::GameStart => Trigger::GameStart,
        When::TurnStart => Trigger::TurnStart(knobs.turn_of),
        When::MovementEnd => Trigger::MovementEnd(knobs.turn_of),
        When::TurnEnd => Trigger::TurnEnd(knobs.turn_of),
        When::RoundEnd => Trigger::RoundEnd,
        When::OutOfAction => Trigger::Out,
        When::Arrives => Trigger::Arrives,
        When::Taken => Trigger::Taken(object()?),
        When::Dropped => Trigger::Dropped(object()?),
        When::Freed => Trigger::Freed(object()?),
        When::Delivered => Trigger::Delivered(object()?),
        When::Action => Trigger::Action(reader.find(|it| &it.actions, &key("of"), of)?),
        When::Enters => {
            let zone = reader.needed(&key("zone"), knobs.zone.as_ref(), "a zone")?;
            Trigger::Enters(reader.region(&key("zone"), zone)?)
        }
    })
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<ScenarioEvent> {
    let (settings, key) = (reader.settings, |key: &str| format!("{table}.{key}"));
    let (knobs, picking) = (EventKnobs::read(settings, table), Picking::read(settings, &key("each")));
    let (trigger, condition) = (read_trigger(reader, table, &knobs), Condition::read(reader, &key("if")));
    let (who, each) = (Selector::read(reader, &key("who")), Selector::read(reader, &key("each")));
    let nearest = picking.nearest.and_then(|zone| reader.place(&key("each.nearest"), &zone));
    let then = knobs.then.iter().filter_map(|next| reader.find(|it| &it.events, &key("then"), Some(next))).collect();
    let (effects, rolled) = (effect_knobs::read(reader, table), read_table(reader, table, &knobs));
    if effects.iter().any(effects::Effect::ends_the_game)
        && (released::ENDINGS.contains(&name) || reader.victories.position(name).is_some())
    {
        return reader.refuse(
            table,
            format!("another way for the game to end is called `{name}`"),
            "choose another name",
        );
    }
    Some(ScenarioEvent {
        name,
        text: knobs.text.map(|text| kept(printable(&text).trim().trim_end_matches('.'))),
        trigger: trigger?,
        rolls_for_each: condition.roll.is_some() && Rolling::read(settings, &key("if")).each_model,
        pick: picking.pick.map(|count| Pick { count, nearest }),
        once: knobs.once,
        test: knobs.test,
        table: rolled?,
        dice: Purpose::named(table),
        chances: Vec::new(),
        who,
        condition,
        each,
        effects,
        then,
    })
}

/// `Some(None)` if it has no table. Every total that the dice can show must have just one result.
fn read_table(reader: &mut Reader, table: &str, knobs: &EventKnobs) -> Option<Option<RollTable>> {
    let (names, roll_key) = (reader.settings.tables(&format!("{table}.results")), format!("{table}.roll"));
    let dice = match knobs.roll {
        None if names.is_empty() => return Some(None),
        None => {
            return reader.refuse(
                &format!("{table}.results"),
                "no dice pick among these results",
                "add `roll = \"D6\"`",
            );
        }
        Some(_) if names.is_empty() || names.len() > MOST_RESULTS => {
            let cause = format!("this roll has {} results, and the limits are 1 and {MOST_RESULTS}", names.len());
            return reader.refuse(
                &roll_key,
                cause,
                "write each as `results.NAME = { from = 1 }`; a roll to happen at all goes in `if`",
            );
        }
        Some(dice) => reader.few_dice(&roll_key, dice)?,
    };
    let mut rows = Vec::new();
    for name in &names {
        let key = format!("{table}.results.{name}");
        let row = ResultKnobs::read(reader.settings, &key);
        let (named_at, event) =
            row.event.clone().map_or((key.clone(), name.clone()), |event| (format!("{key}.event"), event));
        let is_nothing = same_name(&event, "nothing") && reader.events.position(&event).is_none();
        let event = if is_nothing { None } else { Some(reader.find(|it| &it.events, &named_at, Some(&event))?) };
        rows.push((i32::from(row.from), row.to.map(i32::from), event, key));
    }
    rows.sort_by_key(|row| row.0);
    let turns = if knobs.add_turn { [1, reader.settings.get::<u8>("turn_limit").into()] } else { [0, 0] };
    let (mut uncovered, highest) = (dice.min() + turns[0], dice.max() + turns[1]);
    for (place, (from, to, _, key)) in rows.iter().enumerate() {
        let last = to.unwrap_or_else(|| rows.get(place + 1).map_or(i32::MAX - 1, |next| (next.0 - 1).max(*from)));
        let (own, cause, remedy) = match () {
            // A longer game would reach it.
            () if *from > highest && !knobs.add_turn => ("from", format!("the roll never shows {from}"), "lower it"),
            () if *from > uncovered && uncovered <= highest => {
                ("from", format!("the table has no result for {}", span(uncovered, from - 1)), GAP)
            }
            () if last < *from => ("to", format!("{last} is less than its `from`, {from}"), "raise it"),
            () if place > 0 && *from < uncovered && *from >= dice.min() + turns[0] => {
                ("from", format!("the table has two results for {from}"), "change one of them")
            }
            () if place + 1 == rows.len() && last < highest => {
                ("to", format!("the table has no result for {}", span(last + 1, highest)), GAP)
            }
            () => {
                uncovered = uncovered.max(last + 1);
                continue;
            }
        };
        return reader.refuse(&format!("{key}.{own}"), cause, remedy);
    }
    let results = rows.into_iter().map(|(from, _, event, _)| (from, event)).collect();
    Some(Some(RollTable { dice, adds_turn: knobs.add_turn, is_for_each: knobs.roll_each, results }))
}

const GAP: &str = "widen a result, or add `results.nothing`";

fn span(first: i32, last: i32) -> String {
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}
