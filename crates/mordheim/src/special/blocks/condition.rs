//! The `if` of an event or a victory condition, and whose turns it looks at.

use std::ops::RangeInclusive;

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{ModelId, ModelSet, Roll, Side};

use super::reader::Reader;
use super::selector::{self, Selector};
use super::{Blocks, events, state};
use crate::names::in_words;
use crate::replay::{id, name};
use crate::{Game, Narrator, Purpose, Referee, RuleEvent, Scenario};

choice! {
    /// Whose turns.
    pub enum TurnOf {
        /// Each side's.
        Either = "either",
        Attacker = "attacker",
        Defender = "defender",
        /// Those of the side that goes first.
        First = "first",
        Neutrals = "neutrals",
    }
}

impl TurnOf {
    pub(super) fn is_now(self, game: &Game) -> bool {
        match self {
            _ if game.is_neutral_turn() => self == Self::Neutrals,
            Self::Either => true,
            Self::Attacker => game.active == Side::Attacker,
            Self::Defender => game.active == Side::Defender,
            Self::First => game.active == game.first,
            Self::Neutrals => false,
        }
    }
}

pub(super) fn total() -> Knob {
    Knob::rule().unit(Unit::Roll).range(-200.0, 400.0).explore(1.0, 12.0).step(1.0)
}

pub(super) fn turn() -> Knob {
    Knob::rule().unit(Unit::Turns).range(1.0, 200.0).explore(1.0, 12.0).step(1.0)
}

fn models() -> Knob {
    Knob::rule().unit(Unit::Models).range(0.0, 192.0).explore(0.0, 10.0).step(1.0)
}

knobs! {
    /// It is met if every key that is given is.
    struct ConditionKnobs {
        /// Dice to roll.
        roll: Option<DiceExpr> = None => Knob::harness()
            .worded("It needs a roll of {} that shows {.at_least} {.at_most} {.by_turn}."),
        /// The least that they may show.
        at_least: Option<i16> = None => total().unless("roll", &["none"])
            .phrased("roll", "{plain} or more"),
        /// The most that they may show.
        at_most: Option<i16> = None => total().unless("roll", &["none"])
            .phrased("roll", "{plain} or less"),
        /// The least that they may show in `from_turn`, in the next turn, and so on. The last holds from then on.
        by_turn: Vec<i16> = Vec::new() => total().unless("roll", &["none"]).only_if("at_least", &["none"])
            .phrased("roll", "at least {}, turn by turn, and the last from then on"),
        /// The first turn in which it can be met.
        from_turn: Option<u8> = None => turn()
            .worded("It holds from turn {}."),
        /// The last turn in which it can be met.
        until_turn: Option<u8> = None => turn()
            .worded("It holds until turn {}."),
        /// A flag that must be set.
        flag: Option<String> = None => Knob::harness()
            .worded("It holds only once “{}” has been noted."),
        /// A flag that must not be.
        unless_flag: Option<String> = None => Knob::harness()
            .worded("It holds only until “{}” is noted."),
    }

    struct Bounds {
        /// The fewest such models that there may be on the table. With neither bound, there must be one.
        at_least: Option<u8> = None => models()
            .worded("There must be at least {} of them on the table."),
        /// The most that there may be.
        at_most: Option<u8> = None => models()
            .worded("There must be at most {} of them on the table."),
    }
}

pub(super) fn declare(schema: &mut Schema, table: &str) {
    ConditionKnobs::declare(schema, table);
    selector::declare(schema, &format!("{table}.models"), "The models that it depends on");
    Bounds::declare(schema, &format!("{table}.models"));
}

#[derive(Clone, Debug, Default)]
pub(super) struct Condition {
    key: String,
    pub roll: Option<DiceExpr>,
    /// By turn, from the first.
    at_least: Vec<i16>,
    at_most: Option<i16>,
    pub from_turn: Option<u8>,
    until_turn: Option<u8>,
    /// The bits of the flags that must be set, and clear.
    pub set: u64,
    pub clear: u64,
    pub models: Option<(Selector, RangeInclusive<usize>)>,
}

/// The chance that the dice show a total in `range`.
pub(super) fn chance_of(dice: DiceExpr, range: RangeInclusive<i32>) -> f32 {
    let sides = usize::from(dice.sides);
    let one_more = |ways: Vec<f32>, _| {
        let total = |sum: usize| ways[(sum + 1).saturating_sub(sides)..ways.len().min(sum + 1)].iter().sum::<f32>();
        (0..ways.len() + sides - 1).map(|sum| total(sum) / sides as f32).collect()
    };
    let chances = (0..dice.count).fold(vec![1.0], one_more);
    (dice.min()..).zip(chances).filter(|(total, _)| range.contains(total)).map(|(_, chance)| chance).sum()
}

impl Condition {
    pub(super) fn from_turn(turn: u8) -> Self {
        Self { from_turn: Some(turn), ..Self::default() }
    }

    pub(super) fn read(reader: &mut Reader, table: &str) -> Self {
        let (knobs, key) = (ConditionKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
        let (selector, bounds) =
            (Selector::read(reader, &key("models")), Bounds::read(reader.settings, &key("models")));
        let fewest = bounds.at_least.map_or(usize::from(bounds.at_most.is_none()), usize::from);
        let counts = fewest..=bounds.at_most.map_or(usize::MAX, usize::from);
        let mut flag = |own, name: &Option<String>| name.as_ref().and_then(|it| reader.flag(&key(own), it, false));
        let (set, clear) =
            (flag("flag", &knobs.flag).unwrap_or(0), flag("unless_flag", &knobs.unless_flag).unwrap_or(0));
        let condition = Self {
            key: table.to_owned(),
            roll: knobs.roll.and_then(|dice| reader.few_dice(&key("roll"), dice)),
            at_least: knobs.at_least.map_or(knobs.by_turn, |least| vec![least]),
            at_most: knobs.at_most,
            from_turn: knobs.from_turn,
            until_turn: knobs.until_turn,
            set,
            clear,
            models: (selector.key.is_some() || bounds != Bounds::default()).then_some((selector, counts)),
        };
        if condition.roll.is_some() && condition.at_least.is_empty() && condition.at_most.is_none() {
            reader.refuse::<()>(
                &key("roll"),
                "nothing says what this roll needs",
                "add `at_least`, `at_most` or `by_turn`",
            );
        }
        condition
    }

    pub(super) fn is_only_a_time(&self) -> bool {
        self.roll.is_none() && self.set | self.clear == 0 && self.models.is_none()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_only_a_time() && self.from_turn.is_none()
    }

    /// Refuses one that can never be met.
    pub(super) fn check(&self, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
        self.models.iter().for_each(|(selector, _)| selector.check(scenario, settings, faults));
        let (first, limit) = (self.from_turn.unwrap_or(1), scenario.sequence.turn_limit);
        let (own, cause, remedy) = match () {
            () if self.key.is_empty() => return,
            () if first > limit => {
                ("from_turn", format!("games are stopped after turn {limit}"), "lower it, or raise `turn_limit`")
            }
            () if self.until_turn.is_some_and(|last| last < first) => {
                ("until_turn", format!("its last turn is before turn {first}"), "raise it")
            }
            () if self.set & self.clear != 0 => ("flag", "the flag must be both set and clear".into(), "remove one"),
            () if self.models.as_ref().is_some_and(|(_, counts)| counts.is_empty()) => {
                ("models.at_most", "no number is within both bounds".into(), "change one")
            }
            () if (first..=limit).all(|turn| self.chance(turn) == 0.0) => {
                ("roll", "the dice cannot show what is needed".into(), "change the dice or the number")
            }
            () => return,
        };
        faults.push(settings.fault(&format!("{}.{own}", self.key), format!("this can never be met: {cause}"), remedy));
    }

    fn needed(&self, turn: u8) -> RangeInclusive<i32> {
        let place = usize::from(turn.saturating_sub(self.from_turn.unwrap_or(1)));
        let least = self.at_least.get(place).or(self.at_least.last());
        least.map_or(i32::MIN, |&it| it.into())..=self.at_most.map_or(i32::MAX, Into::into)
    }

    fn is_due(&self, turn: u8) -> bool {
        (self.from_turn.unwrap_or(0)..=self.until_turn.unwrap_or(u8::MAX)).contains(&turn)
    }

    /// The chance that it is met in that turn, if flags and models allow.
    pub(super) fn chance(&self, turn: u8) -> f32 {
        if self.is_due(turn) { self.roll.map_or(1.0, |dice| chance_of(dice, self.needed(turn))) } else { 0.0 }
    }

    /// Whether the flags and the models are as it asks.
    #[inline]
    pub(super) fn flags_and_models_match(&self, game: &Game) -> bool {
        let flags = state(game).flags;
        let count = |selector: &Selector| (selector.select(game, ModelSet::SIDES) & game.on_table()).len();
        flags & self.set == self.set
            && flags & self.clear == 0
            && self.models.as_ref().is_none_or(|(selector, counts)| counts.contains(&count(selector)))
    }

    /// Whether it could be met in this turn or a later one, as the flags and the models are.
    pub(super) fn is_ahead(&self, game: &Game) -> bool {
        !self.is_past(game) && self.flags_and_models_match(game)
    }

    pub(super) fn is_past(&self, game: &Game) -> bool {
        self.until_turn.is_some_and(|last| game.turn.0 > last)
    }

    /// Whether it could be met in this turn or a later one, if events set its flags and models come or go.
    pub(super) fn is_within_reach(&self, blocks: &Blocks, game: &Game) -> bool {
        let flags = state(game).flags;
        !self.is_past(game)
            && events::can_turn_flags(blocks, game, self.set & !flags, true)
            && events::can_turn_flags(blocks, game, self.clear & flags, false)
    }

    /// The models of whom there are too many for it, and how many too many.
    pub(super) fn surplus(&self, game: &Game) -> Option<(ModelSet, usize)> {
        let (selector, counts) = self.models.as_ref().filter(|(selector, _)| selector.is_particular())?;
        let models = selector.select(game, ModelSet::SIDES) & game.on_table();
        (models.len() > *counts.end()).then(|| (models, models.len() - counts.end()))
    }

    /// Whether all of it is met but the roll.
    #[inline]
    pub(super) fn is_open(&self, game: &Game) -> bool {
        self.is_due(game.turn.0.max(1)) && self.flags_and_models_match(game)
    }

    /// Makes the roll, if there is one, for the block called `of`, or for one model.
    pub(super) fn passes_roll(
        &self,
        referee: &mut Referee,
        of: &'static str,
        dice: Purpose,
        model: Option<ModelId>,
    ) -> bool {
        self.roll.is_none_or(|expression| {
            let mut stream = match model {
                Some(model) => referee.dice.for_model(model, dice),
                None => referee.dice.for_side(referee.game.active, dice),
            };
            let roll = stream.throw(expression);
            let passed = self.needed(referee.game.turn.0).contains(&roll);
            referee.announce(ConditionRoll { of, model, roll, passed });
            passed
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ConditionRoll {
    pub of: &'static str,
    pub model: Option<ModelId>,
    pub roll: i32,
    pub passed: bool,
}

impl RuleEvent for ConditionRoll {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        let Self { of, model, roll, passed } = *self;
        ("condition_roll", json!({ "name": of, "model": model.map(|it| id(game, it)), "roll": roll, "passed": passed }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        match self.model {
            Some(model) => narrator
                .list(format!("Rolls for {}", in_words(self.of)), format!("{} {}", name(game, model), self.roll)),
            None => narrator.say(format!("The roll for {}: {}", in_words(self.of), self.roll)),
        }
    }
}
