//! The values that an experiment tries for a knob.

use watchsim_settings::{DiceExpr, Kind, Setting, Type, Value, is_under, same_name};
use watchsim_tabletop::Side;

use crate::cell::Scenario;
use crate::game::Change;
use crate::table::Datum;

/// The most cells in an experiment.
pub(crate) const MOST_CELLS: usize = 100_000;
/// The most steps that are offered each way from a knob's value.
const MOST_STEPS: i32 = 40;

/// A knob and the values to try.
#[derive(Clone, Debug)]
pub(crate) struct SweptKnob {
    pub key: String,
    pub current: Value,
    /// In rising order, where the declaration chose them and they have one. May or may not hold the current value.
    pub values: Vec<Value>,
    /// The width of the range worth exploring, against which a change is large or small.
    pub span: Option<f64>,
}

impl SweptKnob {
    /// The other values worth trying: whole steps from the current one within the range to explore, or else one step
    /// each way; or each other choice.
    pub(crate) fn declared(knob: &Setting) -> Self {
        let declared = &knob.declaration.knob;
        let mut values: Vec<Value> = match (knob.declaration.ty.required(), knob.value) {
            (Type::Bool, _) => vec![Value::Bool(false), Value::Bool(true)],
            (Type::Choice(choices), _) => choices.iter().map(|&(name, _)| Value::Text(name.to_owned())).collect(),
            (Type::List(inner), Value::List(items)) => lists_one_item_away(inner, items),
            (Type::Text | Type::List(_), _) => Vec::new(),
            (_, Value::None) => {
                declared.explore.iter().flat_map(|&(low, high)| [low, high]).map(Value::Number).collect()
            }
            _ => steps_from(knob),
        };
        values = values.iter().filter_map(|value| knob.declaration.parse(&value.to_string()).ok()).collect();
        values.dedup();
        values.retain(|value| value != knob.value);
        let span = declared.explore.map(|(low, high)| high - low);
        Self { key: knob.key.clone(), current: knob.value.clone(), values, span }
    }

    /// Those of a side's tactics that are a player's to choose, and have values to explore.
    pub(crate) fn of_tactics(scenario: &Scenario, side: Side) -> Vec<Self> {
        let (all, table) = (scenario.settings.knobs(), scenario.game.tactics_table(side));
        let own = all
            .iter()
            .filter(|it| it.in_force && it.declaration.knob.kind == Kind::Player && is_under(&it.key, &table));
        own.map(Self::declared).filter(Self::is_explorable).collect()
    }

    /// The knobs of the scenario's own rules: not the game's, nor the switches of special rules that it does not use.
    pub(crate) fn of_rules(scenario: &Scenario) -> Vec<Self> {
        let is_own_rule = |knob: &&Setting| {
            let is_core = scenario.is_core(&knob.key);
            let is_unused = is_switch(&knob.key) && *knob.value == Value::Bool(false);
            // An omitted key has no value to step from.
            knob.in_force && knob.declaration.knob.kind == Kind::Rule && !is_core && !is_unused && !knob.is_omitted()
        };
        scenario.settings.knobs().iter().filter(is_own_rule).map(Self::declared).collect()
    }

    /// Those that the scenario marks as open to change or, if it marks none, all of its own rules but their switches:
    /// to drop a whole special rule is to write another scenario.
    pub(crate) fn tunable(scenario: &Scenario) -> Vec<Self> {
        let marked = scenario.game.tunable(&scenario.settings);
        let is_marked = |knob: &&Setting| {
            let is_rule = knob.declaration.knob.kind == Kind::Rule && !is_switch(&knob.key) && !knob.is_omitted();
            knob.in_force && marked.iter().any(|key| same_name(&knob.key, key) || is_rule && is_under(&knob.key, key))
        };
        let knobs: Vec<Self> = match marked.is_empty() {
            true => {
                let is_free = |key: &str| scenario.game.effort(&scenario.settings, key) != crate::Effort::Tied;
                Self::of_rules(scenario).into_iter().filter(|it| !is_switch(&it.key) && is_free(&it.key)).collect()
            }
            false => scenario.settings.knobs().iter().filter(is_marked).map(Self::declared).collect(),
        };
        knobs.into_iter().filter(Self::is_explorable).collect()
    }

    pub(crate) fn change(&self, value: &Value) -> Change {
        (self.key.clone(), value.to_string())
    }

    /// How far `value` lies above the current one, if both are numbers.
    pub(crate) fn offset(&self, value: &Value) -> Option<f64> {
        Some(value.as_number()? - self.current.as_number()?)
    }

    /// The values below the current one and those above it, each nearest first, and then those with no order.
    pub(crate) fn arms(&self) -> [Vec<&Value>; 3] {
        let mut arms = [Vec::new(), Vec::new(), Vec::new()];
        for value in &self.values {
            arms[self.offset(value).filter(|&offset| offset != 0.0).map_or(2, |offset| usize::from(offset > 0.0))]
                .push(value);
        }
        let distance = |value| self.offset(value).unwrap_or(0.0).abs();
        arms.iter_mut().for_each(|arm| arm.sort_by(|a, b| distance(a).total_cmp(&distance(b))));
        arms
    }

    /// Whether a search should try it unasked: it has values, and if they are numbers then a range to explore.
    pub(crate) fn is_explorable(&self) -> bool {
        !self.values.is_empty() && (self.span.is_some() || self.current.as_number().is_none())
    }
}

/// Whether the key turns a whole table on or off.
pub(crate) fn is_switch(key: &str) -> bool {
    key.ends_with(".enabled")
}

/// A knob's value in a table: a number stays one.
pub(crate) fn datum(value: &Value) -> Datum {
    match *value {
        Value::Bool(on) => on.into(),
        Value::Integer(whole) => Datum::Integer(whole),
        Value::Number(number) => Datum::Real(number),
        Value::Dice(DiceExpr { count: 0, bonus, .. }) => Datum::Integer(bonus.into()),
        _ => value.to_string().into(),
    }
}

fn lists_one_item_away(ty: &Type, items: &[Value]) -> Vec<Value> {
    let Type::Choice(choices) = ty else { return Vec::new() };
    let toggled = |&(name, _): &(&str, &str)| {
        let item = Value::Text(name.to_owned());
        let others = items.iter().filter(|other| **other != item).cloned();
        let list: Vec<Value> = others.chain((!items.contains(&item)).then(|| item.clone())).collect();
        (!list.is_empty()).then_some(Value::List(list))
    };
    choices.iter().filter_map(toggled).collect()
}

/// The declared step, or else a round one that cuts `span` into about ten.
pub(crate) fn step_of(knob: &Setting, span: f64) -> f64 {
    let least = if *knob.declaration.ty.required() == Type::Number { span / 10.0 } else { (span / 10.0).max(1.0) };
    knob.declaration.knob.step.unwrap_or_else(|| round_step(least))
}

pub(crate) fn round_step(least: f64) -> f64 {
    const ROUND_STEPS: [f64; 13] = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 50.0, 100.0, 500.0];
    ROUND_STEPS.into_iter().find(|&step| step >= least).unwrap_or(least.round())
}

/// Rounds away the floating-point error in a sum of decimal steps.
pub(crate) fn tidy(number: f64) -> f64 {
    if number.abs() < 1e6 { (number * 1e9).round() / 1e9 + 0.0 } else { number }
}

fn steps_from(knob: &Setting) -> Vec<Value> {
    let Some(now) = knob.value.as_number() else { return Vec::new() };
    let explore = knob.declaration.knob.explore;
    let step = step_of(knob, explore.map_or(now.abs().max(1.0), |(low, high)| high - low));
    let (low, high) = explore.map_or((now - step, now + step), |(low, high)| (low.min(now), high.max(now)));
    let shifts = (-MOST_STEPS..=MOST_STEPS).map(|steps| f64::from(steps) * step);
    let mut values: Vec<Value> = match *knob.value {
        Value::Dice(dice) => {
            let bonuses = shifts.map(|shift| DiceExpr { bonus: dice.bonus.saturating_add(shift as i16), ..dice });
            let counts = (1..=2 * dice.count.min(4)).map(|count| DiceExpr { count, ..dice });
            // A rulebook would drop a die before it printed a roll that can come to less than nothing.
            bonuses.chain(counts).filter(|other| other.min() >= dice.min().min(0)).map(Value::Dice).collect()
        }
        _ => shifts.map(|shift| Value::Number(tidy(now + shift))).collect(),
    };
    let number = |value: &Value| value.as_number().expect("steps are numbers");
    values.retain(|value| (tidy(low)..=tidy(high)).contains(&number(value)));
    values.sort_by(|a, b| number(a).total_cmp(&number(b)));
    values
}
