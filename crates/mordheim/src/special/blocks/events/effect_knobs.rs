//! The keys for what an event does.

use watchsim_settings::{DiceExpr, Knob, Schema, Section, knobs, same_name};
use watchsim_tabletop::{Inches, Side};

use super::effects::{Effect, End, Fate, Movement, Taken, Target};
use crate::special::blocks::models::{self, Arrival};
use crate::special::blocks::modifiers::{self, Duration, Modify};
use crate::special::blocks::reader::Reader;

fn amount(low: f64, high: f64) -> Knob {
    Knob::rule().range(0.0, 64.0).explore(low, high)
}

knobs! {
    struct PlainEffects {
        /// A flag that it sets.
        set_flag: Option<String> = None => Knob::harness()
            .worded("Note “{}”."),
        /// A flag that it clears.
        clear_flag: Option<String> = None => Knob::harness()
            .worded("Strike out the note “{}”."),
        /// What it leaves each model as, with no roll.
        state: Option<Fate> = None => Knob::harness()
            .worded("Each model is {knocked down|stunned|put out of action}."),
        /// How many lost Wounds it gives back to each.
        heal: Option<DiceExpr> = None => amount(1.0, 3.0)
            .worded("Each model regains {} lost {Wound/Wounds}."),
        /// A side that must take a Rout test at once.
        rout_test: Option<Target> = None => Knob::harness()
            .worded("{The attacker|The defender|Their side|The other side} takes a Rout test at once."),
        /// A side that routs.
        rout: Option<Target> = None => Knob::harness()
            .worded("{The attacker|The defender|Their side|The other side} routs."),
        /// How it ends the game.
        ends: Option<End> = None => Knob::harness()
            .worded("The game ends{, and the attacker wins|, and the defender wins|, and their side wins|, and the \
                other side wins| in a draw|, and is judged as it stands}."),
    }

    struct Lasting {
        /// When the change ends.
        lasts: Duration = Duration::Turn => Knob::harness()
            .worded("Any change to the models lasts {for the phase|for the turn|until a turn of their own side \
                ends|until the end of their own side's next turn|for the round|for the game}."),
    }

    pub struct Hits {
        /// The Strength of the hits that each model takes. With none it takes none.
        strength: Option<DiceExpr> = None => Knob::rule().range(1.0, 10.0).explore(1.0, 6.0)
            .worded("Each model takes {.count} at Strength {plain}."),
        /// How many it takes.
        count: DiceExpr = DiceExpr::new(0, 6, 1) => amount(1.0, 4.0).unless("strength", &["none"])
            .phrased("strength", "{} {hit/hits}"),
        /// Whether armour saves against them.
        armour_saves: bool = true => Knob::reading().unless("strength", &["none"])
            .worded("{|Armour gives no save.}"),
    }

    struct Shots {
        /// The table of `[models]` whose Ballistic Skill and first missile weapon the shots have. With none there are
        /// none.
        by: Option<String> = None => Knob::harness()
            .worded("The {} shoot."),
        /// The piece or zone that they come from, at whichever point is nearest to the target.
        from: Option<String> = None => Knob::harness().unless("by", &["none"])
            .worded("They shoot from the {}."),
        /// How many. They go to the nearest models in sight and range, one each, and then from the nearest again.
        count: DiceExpr = DiceExpr::new(0, 6, 1) => amount(1.0, 8.0).unless("by", &["none"])
            .worded("They have {} {shot/shots}, shared among the nearest models in sight and range."),
        /// Whether models in close combat can be shot at. Hidden models cannot.
        into_combat: bool = true => Knob::reading().unless("by", &["none"])
            .worded("They {may|may not} shoot into close combat."),
    }

    struct Moves {
        /// How each model moves. With none it does not.
        how: Option<Movement> = None => Knob::harness()
            .worded("Each model {wanders {.distance} in a random direction, in place of its move|flees {.distance} \
                for the nearest table edge, until it rallies}."),
        /// How many inches.
        distance: DiceExpr = DiceExpr::new(2, 6, 0) => amount(1.0, 12.0).unless("how", &["none"])
            .phrased("how", "{} inches"),
    }

    struct Removal {
        /// Whether the models are taken off the table. They are not losses.
        models: bool = false => Knob::harness()
            .worded("{The models leave the table, and do not count as losses.|}"),
        /// Objects that are taken away.
        objects: Option<String> = None => Knob::harness()
            .worded("Take away the {}."),
        /// Which of them.
        which: Taken = Taken::All => Knob::harness().unless("objects", &["none"])
            .worded("{|Take only those that these models carry.|Take only those that nobody carries.|Take only those \
                that are hidden.}"),
    }

    struct Placing {
        /// Hidden objects that are put on the table.
        objects: Option<String> = None => Knob::harness()
            .worded("Put the {} on the table."),
        /// How many. With none, all that are hidden.
        count: Option<DiceExpr> = None => amount(1.0, 6.0).unless("objects", &["none"])
            .worded("Put down {}."),
        /// The zone in which they are put at random. With none, at the model that the event is about, who takes them if
        /// he may.
        r#in: Option<String> = None => Knob::harness().unless("objects", &["none"])
            .worded("Place them at random in the {}."),
    }

    struct Arriving {
        /// A table of `[models]` that come onto the table, or `attacker-reserve` or `defender-reserve`.
        models: Option<String> = None => Knob::harness()
            .worded("Bring on {.count} the {} {.in}."),
        /// How many. With none, the `count` of their table, or all the reserve.
        count: Option<DiceExpr> = None => amount(1.0, 6.0).unless("models", &["none"])
            .phrased("models", "{} of"),
        /// The zones of which one is drawn for them. With none, a reserve comes on by its own edges, and other models
        /// appear beside the piece or the model that set the event off.
        r#in: Vec<String> = Vec::new() => Knob::harness().unless("models", &["none"])
            .phrased("models", "in the {} (by lot, if there are several)"),
        /// How far they must be from the model that set the event off, or else from every enemy.
        gap: Option<Inches> = None => Knob::rule().range(0.0, 60.0).explore(0.0, 12.0).step(1.0)
            .unless("models", &["none"])
            .worded("They keep {} from whoever set this off, or else from every enemy."),
        /// Whether they may charge in their first turn.
        may_charge: bool = true => Knob::rule().unless("models", &["none"])
            .worded("They {may|may not} charge in their first turn."),
    }
}

pub(super) fn declare(schema: &mut Schema) {
    PlainEffects::declare(schema, "events.*");
    Lasting::declare(schema, "events.*.modify");
    modifiers::declare(schema, "events.*.modify", "The models");
    Hits::declare(schema, "events.*.hit");
    Shots::declare(schema, "events.*.shoot");
    Moves::declare(schema, "events.*.move");
    Removal::declare(schema, "events.*.remove");
    Placing::declare(schema, "events.*.place");
    Arriving::declare(schema, "events.*.arrive");
}

fn read_shots(reader: &mut Reader, table: &str) -> Option<Effect> {
    let (knobs, key) = (Shots::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let by = reader.find(|it| &it.models, &key("by"), Some(knobs.by.as_ref()?))?;
    let from = reader.needed(&key("from"), knobs.from.as_ref(), "a piece or a zone")?;
    Some(Effect::Shoot {
        by,
        from: reader.place(&key("from"), from)?,
        count: knobs.count,
        into_combat: knobs.into_combat,
    })
}

fn read_arrival(reader: &mut Reader, table: &str) -> Option<Effect> {
    let (knobs, key) = (Arriving::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let name = knobs.models.as_ref()?;
    let who = match Side::BOTH.into_iter().find(|side| same_name(name, &format!("{side}-reserve"))) {
        Some(side) => models::Who::Reserve(side),
        None => models::Who::Table(reader.find(|it| &it.models, &key("models"), Some(name))?),
    };
    let regions = knobs.r#in.iter().take(16).filter_map(|zone| reader.region(&key("in"), zone)).collect();
    Some(Effect::Arrive(Arrival {
        who,
        count: knobs.count,
        regions,
        gap: knobs.gap.unwrap_or_default(),
        may_charge: knobs.may_charge,
    }))
}

pub(super) fn read(reader: &mut Reader, table: &str) -> Vec<Effect> {
    let (settings, key) = (reader.settings, |key: &str| format!("{table}.{key}"));
    let (plain, change) = (PlainEffects::read(settings, table), Modify::read(settings, &key("modify")));
    let (hits, moves) = (Hits::read(settings, &key("hit")), Moves::read(settings, &key("move")));
    let (removal, placing) = (Removal::read(settings, &key("remove")), Placing::read(settings, &key("place")));
    if change.is_empty() && settings.is_set(&key("modify.lasts")) {
        reader.refuse::<()>(
            &key("modify.lasts"),
            "this `modify` changes nothing",
            "add a key such as `add.ws` or `forbid`",
        );
    }
    let mut flag =
        |own, name: Option<String>, is_set| Some(Effect::Flag { bit: reader.flag(&key(own), &name?, is_set)?, is_set });
    let flags = [flag("clear_flag", plain.clear_flag, false), flag("set_flag", plain.set_flag, true)];
    let mut objects = |own, name: Option<String>| reader.find(|it| &it.objects, &key(own), Some(&name?));
    let (removed, placed) = (objects("remove.objects", removal.objects), objects("place.objects", placing.objects));
    let region = placing.r#in.filter(|_| placed.is_some()).and_then(|zone| reader.region(&key("place.in"), &zone));
    let others = [
        (!change.is_empty()).then(|| Effect::Modify(change, Lasting::read(settings, &key("modify")).lasts)),
        hits.strength.is_some().then_some(Effect::Hit(hits)),
        read_shots(reader, &key("shoot")),
        plain.state.map(Effect::State),
        plain.heal.map(Effect::Heal),
        moves.how.map(|how| Effect::Move(how, moves.distance)),
        removed.map(|object| Effect::RemoveObjects(object, removal.which)),
        removal.models.then_some(Effect::RemoveModels),
        placed.map(|object| Effect::Place { object, count: placing.count, region }),
        read_arrival(reader, &key("arrive")),
        plain.rout_test.map(|side| Effect::Rout { side, may_test: true }),
        plain.rout.map(|side| Effect::Rout { side, may_test: false }),
        plain.ends.map(Effect::End),
    ];
    flags.into_iter().chain(others).flatten().collect()
}
