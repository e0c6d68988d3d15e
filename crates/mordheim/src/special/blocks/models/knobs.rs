//! The knobs of `[models.NAME]`: guests and neutrals, written as in a warband's file.

use watchsim_settings::{
    DiceExpr, Fault, Knob, KnobType, Place, Schema, Section, Source, Unit, choice, knobs, literal,
};
use watchsim_tabletop::{BySide, Inches};
use watchsim_warriors::{Stat, Warband, load_extras};

use super::Models;
use crate::Purpose;
use crate::names::in_words;
use crate::scenario::Which;
use crate::special::blocks::reader::Reader;

/// The most models of one table.
const MOST: usize = 48;

/// How many times events may bring on a table's `count`, unless it has a `most`.
const USUAL_ARRIVALS: usize = 4;

choice! {
    /// Whose the models are.
    pub enum Owner {
        Attacker = "attacker",
        Defender = "defender",
        /// Each side gets its own.
        Each = "each",
        Neutral = "neutral",
    }

    /// Where the models are as the game begins.
    pub enum Start {
        /// In their zone or, for guests who have none, set up with their side.
        OnTable = "on-table",
        /// Waiting for an event to bring them.
        OffTable = "off-table",
    }

    /// What a neutral does that has nobody to charge.
    pub enum Idle {
        /// It makes for the nearest of its prey.
        Hunt = "hunt",
        Stand = "stand",
        /// It makes for `march_to`.
        March = "march",
        /// It goes to another part of `prefers` if its dice reach one, and otherwise in a random direction.
        Wander = "wander",
    }

    /// When neutrals act.
    pub enum Acts {
        /// In a turn of their own, after both sides'.
        After = "after",
        /// In a turn of their own, before both sides'.
        Before = "before",
        /// At the end of each side's Movement phase. They fight in that side's Combat phase.
        EachTurn = "each-turn",
    }
}

fn of_guests(knob: Knob) -> Knob {
    knob.unless("side", &["neutral"])
}

fn of_neutrals(knob: Knob) -> Knob {
    knob.only_if("side", &["neutral"])
}

fn inches(low: f64, high: f64) -> Knob {
    of_neutrals(Knob::rule()).range(0.0, 120.0).explore(low, high).step(1.0)
}

knobs! {
    /// What the models are. Each key is as in a warband's file.
    struct Nature {
        /// What each is called. With none, the name of this table.
        name: Option<String> = None => Knob::harness()
            .worded("Each is called {}."),
        /// The list that `type` is found in. With none it is a Hired Sword.
        list: Option<String> = None => Knob::harness().unless("type", &["none"])
            .worded("They come from the list {}."),
        /// A type of warrior, which gives a profile and rules. With none, `profile` is needed.
        r#type: Option<String> = None => Knob::harness()
            .worded("Their type is {}."),
        /// M WS BS S T W I A Ld.
        profile: Option<String> = None => Knob::harness()
            .worded("Their profile (M WS BS S T W I A Ld, with M in inches) is {}."),
        /// Weapons, armour and equipment.
        gear: Option<String> = None => Knob::harness()
            .worded("They have: {}."),
        /// Special rules.
        rules: Option<String> = None => Knob::harness()
            .worded("Their special rules are: {}."),
        /// Traits, such as `hard_to_kill`, besides those that its rules give.
        traits: Vec<String> = Vec::new() => Knob::harness().only_if("type", &["none"])
            .worded("They have these traits: {}."),
        /// Skills.
        skills: Option<String> = None => Knob::harness()
            .worded("Their skills are: {}."),
        /// Spells or prayers. Neutrals cast none.
        spells: Option<String> = None => Knob::harness()
            .worded("They know: {}."),
        /// An armour save from their hide.
        save: Option<u8> = None => Knob::rule().unit(Unit::Roll).range(1.0, 6.0).explore(3.0, 6.0).step(1.0)
            .only_if("type", &["none"])
            .worded("Their hide saves on {}."),
        /// Whether they are Heroes.
        hero: bool = false => Knob::harness().only_if("type", &["none"])
            .worded("{They are Heroes.|}"),
    }

    struct Party {
        /// Whose they are.
        side: Owner = Owner::Neutral => Knob::harness().creates()
            .worded("These models are {the attacker's|the defender's|given to each side|neutral. They never rout, \
                charge the nearest model that they can reach, and shoot if they have the means}."),
    }

    pub struct ModelKnobs {
        /// How many there are, or how many an event brings each time.
        count: DiceExpr = DiceExpr::new(0, 6, 1) => Knob::rule().unit(Unit::Models).range(0.0, 48.0).explore(1.0, 6.0)
            .worded("There {is/are} {}."),
        /// The most that there can be in a whole game. With none, four times `count` if an event brings them.
        most: Option<u8> = None => Knob::harness().unit(Unit::Models).range(1.0, 48.0)
            .worded("There are never more than {} in a game."),
        /// Where they are as the game begins.
        starts: Start = Start::OnTable => Knob::harness()
            .worded("{|They start off the table.}"),
        /// The zone that they start in, each at random in one of its parts.
        r#in: Option<String> = None => Knob::harness().only_if("starts", &["on-table"])
            .worded("They start at random in the {}."),
        /// Whether they start hidden.
        hidden: bool = false => Knob::rule().only_if("starts", &["on-table"]).unless("in", &["none"])
            .worded("{They start hidden.|}"),
        /// Whether they count in their side's size and losses for Rout tests.
        counts_for_rout: bool = true => of_guests(Knob::reading())
            .worded("They {count|do not count} for Rout tests."),
        /// Whether they lend their Leadership as a leader does.
        lends_leadership: bool = false => of_guests(Knob::rule())
            .worded("{They lend their Leadership as a leader does.|}"),
        /// When they act.
        acts: Acts = Acts::After => of_neutrals(Knob::reading())
            .worded("They act {in a turn of their own, after both sides|in a turn of their own, before both sides|at \
                the end of each side's Movement phase}."),
        /// What each does that has nobody to charge. From a list, one is drawn each turn.
        idle: Vec<Idle> = vec![Idle::Hunt] => of_neutrals(Knob::harness())
            .worded("With nobody to charge they {make for the nearest of their prey|stand still|march|wander}."),
        /// The one side that they hunt.
        prey: Which = Which::Neither => Knob::harness().only_if("idle", &["hunt"])
            .worded("{|They hunt only the attacker.|They hunt only the defender.}"),
        /// The zone that they march to.
        march_to: Option<String> = None => Knob::harness().only_if("idle", &["march"])
            .worded("They march to the {}."),
        /// How far they march in a turn. With none, their Movement.
        pace: Option<Inches> = None => inches(2.0, 12.0).only_if("idle", &["march"])
            .worded("They march {} a turn."),
        /// Whether they march on out of a combat.
        marches_on: bool = false => Knob::rule().only_if("idle", &["march"])
            .worded("{They march on out of a combat.|}"),
        /// How many inches they wander.
        wander: DiceExpr = DiceExpr::new(2, 6, 0) => Knob::rule().range(0.0, 60.0).explore(2.0, 12.0)
            .only_if("idle", &["wander"])
            .worded("They wander {} inches."),
        /// The zone between whose parts they wander when they can.
        prefers: Option<String> = None => Knob::harness().only_if("idle", &["wander"])
            .worded("They make for another part of the {} if the dice reach one."),
        /// How far from the piece or place where they appeared they go, but to charge.
        leash: Option<Inches> = None => inches(2.0, 12.0)
            .worded("Unless charging, they keep within {} of where they appeared."),
        /// Whether they never charge.
        passive: bool = false => of_neutrals(Knob::rule())
            .worded("{They never charge.|}"),
        /// How far they charge, if not as far as their Movement allows.
        reach: Option<Inches> = None => inches(2.0, 12.0).unless("passive", &["true"])
            .worded("They charge up to {}."),
        /// Whether they must see a model to charge it, as a warrior must.
        needs_sight: bool = true => of_neutrals(Knob::reading()).unless("passive", &["true"])
            .worded("{|They may charge a model that they cannot see.}"),
        /// The side that leaves them alone and is left alone. It may intercept charges at them.
        friend: Which = Which::Neither => of_neutrals(Knob::harness())
            .worded("{|They and the attacker leave each other alone.|They and the defender leave each other alone.}"),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema) {
    Party::declare(schema, "models.*");
    Nature::declare(schema, "models.*");
    for stat in Stat::ALL {
        let knob = Knob::rule().unit(Unit::Pips).range(-9.0, 9.0).explore(-1.0, 1.0).step(1.0);
        let knob = knob.worded("They have {} {FIELD}.");
        schema.knob("models.*.bonus", stat.key(), &format!("Added to their {}.", stat.heading()), 0_i8, knob);
    }
    ModelKnobs::declare(schema, "models.*");
}

pub(in crate::special::blocks) fn read(reader: &mut Reader) -> Vec<Models> {
    reader.each(|it| &it.models, read_one)
}

/// Writes the models as a warband's file and reads that. A fault is moved to the knob whose line it is on.
fn recruit(reader: &mut Reader, name: &str, table: &str, count: usize) -> Option<Warband> {
    let (settings, nature) = (reader.settings, Nature::read(reader.settings, table));
    if nature.r#type.is_none() && nature.profile.is_none() {
        return reader.refuse(
            table,
            format!("nothing says what `{name}` are"),
            "add a `profile = \"4 3 3 3 3 1 3 1 7\"`, or a `type`",
        );
    }
    let line = |key: &'static str, text: &Option<String>| {
        text.as_ref().map(|it| (key, format!("{key} = {}", literal(&it.to_value()))))
    };
    let bonus = Stat::ALL.map(|it| (it, settings.get::<i8>(&format!("{table}.bonus.{}", it.key()))));
    let bonus: Vec<String> =
        bonus.iter().filter(|it| it.1 != 0).map(|(stat, by)| format!("{by:+} {}", stat.heading())).collect();
    let own_name = Some(nature.name.clone().unwrap_or_else(|| nature.r#type.clone().unwrap_or_else(|| in_words(name))));
    let own_type = Some("Creature".to_owned());
    // One that has no close combat weapon fights with what nature gave it.
    let traits =
        [&nature.traits[..], &[if nature.gear.is_none() { "no_gear" } else { "natural_weapons" }.to_owned()]].concat();
    let mut lines = match &nature.r#type {
        Some(_) => vec![line("list", &nature.list)],
        None => vec![
            Some(("profile", "[unit.Creature]".to_owned())),
            line("profile", &nature.profile),
            Some(("hero", format!("rank = \"{}\"", if nature.hero { "hero" } else { "henchman" }))),
            nature.save.map(|save| ("save", format!("save = {save}"))),
            Some(("traits", format!("traits = {}", literal(&traits.to_value())))),
        ],
    };
    lines.extend([
        Some(("type", "[[warrior]]".to_owned())),
        line("type", if nature.r#type.is_some() { &nature.r#type } else { &own_type }),
        Some(("count", format!("count = {count}"))),
        line("name", &own_name),
        line("profile", &nature.profile).filter(|_| nature.r#type.is_some()),
        line("bonus", &Some(bonus.join(", ")).filter(|it| !it.is_empty())),
        line("gear", &nature.gear),
        line("rules", &nature.rules),
        line("skills", &nature.skills),
        line("spells", &nature.spells),
    ]);
    let (keys, lines): (Vec<&str>, Vec<String>) = lines.into_iter().flatten().unzip();
    let at_its_knob = |fault: Fault| {
        let key = if let Place::Line(_, line) = fault.place { keys.get(line.saturating_sub(1)) } else { None };
        settings.fault(&format!("{table}.{}", key.unwrap_or(&"type")), fault.cause, fault.remedy)
    };
    let file = settings.source().map_or(table, |source| &source.name);
    let extras = load_extras(settings, &Source::new(file, lines.join("\n")));
    reader
        .faults
        .keep(extras.map_err(|faults| faults.into_iter().map(at_its_knob).collect::<watchsim_settings::Faults>()))
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<Models> {
    let (mut knobs, key) = (ModelKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let owner = Party::read(reader.settings, table).side;
    let is_neutral = owner == Owner::Neutral;
    reader.within(&key("count"), knobs.count, 0, MOST)?;
    let (arrivals, at_once) = (reader.arrivals_of(name), knobs.count.max() as usize);
    let each_time = arrivals.iter().map(|count| count.map_or(at_once, |count| count.max().max(0) as usize)).max();
    let usual =
        at_once * usize::from(knobs.starts == Start::OnTable) + each_time.map_or(0, |count| count * USUAL_ARRIVALS);
    let most = knobs.most.map_or(usual.clamp(at_once.max(1), at_once.max(MOST / 3)), usize::from);
    if most < at_once {
        return reader.refuse(&key("most"), format!("`count` alone can give {at_once}"), "raise it");
    }
    let mut zone = |own: &str, name: &Option<String>, is_in_force: bool| {
        name.as_ref().filter(|_| is_in_force).and_then(|name| reader.place(&key(own), name))
    };
    let march_to = zone("march_to", &knobs.march_to, is_neutral && knobs.idle.contains(&Idle::March));
    let prefers = zone("prefers", &knobs.prefers, is_neutral && knobs.idle.contains(&Idle::Wander));
    knobs.r#in = knobs.r#in.filter(|_| knobs.starts == Start::OnTable);
    let start = knobs.r#in.as_ref().and_then(|zone| reader.region(&key("in"), zone));
    let warriors = recruit(reader, name, table, most)?;
    let (own, cause, remedy) = match () {
        () if is_neutral && knobs.starts == Start::OnTable && knobs.r#in.is_none() => {
            ("in", "nothing says where these neutrals start", "add `in`, or `starts = \"off-table\"`")
        }
        () if is_neutral && knobs.idle.is_empty() => ("idle", "the list is empty", "write `idle = \"stand\"`"),
        () if is_neutral && knobs.idle.contains(&Idle::March) && knobs.march_to.is_none() => {
            ("march_to", "nothing says where they march", "add `march_to`")
        }
        () if is_neutral && knobs.friend != Which::Neither && knobs.prey == knobs.friend => {
            ("prey", "they cannot hunt their friend", "change `prey` or `friend`")
        }
        () if warriors.warriors.is_empty() => ("type", "that type is not simulated", "write a `profile` instead"),
        () => {
            let joins = BySide::from_fn(|side| owner == Owner::Each || owner.name() == side.name());
            return Some(Models {
                name,
                joins,
                knobs,
                warriors,
                start,
                march_to,
                prefers,
                dice: Purpose::named(table),
            });
        }
    };
    reader.refuse(&key(own), cause, remedy)
}
