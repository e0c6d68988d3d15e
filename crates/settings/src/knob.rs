//! What is declared of one knob.

use crate::{Fault, Item, KnobType, Type, Value, choice, parse};

choice! {
    /// Whose business a knob is.
    pub enum Kind {
        /// A designer could print it.
        Rule = "rule",
        /// The text is unclear.
        Reading = "reading",
        /// How a side is played.
        Player = "player",
        /// How the simulation is run: seeds, the turn limit.
        Harness = "harness",
    }

    /// What a number counts. It decides which marks (`"`, `+`, `%`) may follow the number.
    pub enum Unit {
        None = "",
        Inches = "inches",
        /// The lowest roll that succeeds: the 4 of "4+".
        Roll = "roll",
        /// 0.5 or 50%.
        Share = "share",
        Models = "models",
        Turns = "turns",
        Gold = "gold",
        Points = "points",
        Count = "count",
        Degrees = "degrees",
        /// A modifier to a roll or a characteristic.
        Pips = "pips",
        Dice = "dice",
        /// A multiplier.
        Times = "times",
        Experience = "experience",
    }
}

/// The part of a declaration that its field does not already say.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub kind: Kind,
    pub unit: Unit,
    /// The legal values, both ends included: of each item of a list, of the mean of dice.
    pub range: Option<(f64, f64)>,
    /// The values worth trying in an experiment.
    pub explore: Option<(f64, f64)>,
    /// The smallest change that a rulebook would print.
    pub step: Option<f64>,
    /// The shelf whose file the value names.
    pub shelf: Option<&'static str>,
    /// See [`Knob::worded`].
    pub wording: Option<&'static str>,
    /// The words for `{role}` in that, which differ between the tables that share a declaration.
    pub role: &'static str,
    /// The knob of the same table in whose sentence the wording is only a phrase.
    pub told_by: Option<&'static str>,
    pub creates: bool,
    pub is_document: bool,
    pub(crate) conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub key: String,
    pub values: Vec<String>,
    /// Whether the key must have one of the values, or none of them.
    pub wanted: bool,
    /// Another key that will do as well.
    pub other_key: Option<String>,
}

impl Knob {
    fn of(kind: Kind) -> Self {
        let conditions = Vec::new();
        Self {
            kind,
            unit: Unit::None,
            range: None,
            explore: None,
            step: None,
            shelf: None,
            wording: None,
            role: "",
            told_by: None,
            creates: false,
            is_document: false,
            conditions,
        }
    }

    pub fn rule() -> Self {
        Self::of(Kind::Rule)
    }

    pub fn reading() -> Self {
        Self::of(Kind::Reading)
    }

    pub fn player() -> Self {
        Self::of(Kind::Player)
    }

    pub fn harness() -> Self {
        Self::of(Kind::Harness)
    }

    #[must_use]
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    /// A share that declares no range runs from 0 to 1.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    #[must_use]
    pub fn explore(self, min: f64, max: f64) -> Self {
        Self { explore: Some((min, max)), ..self }
    }

    #[must_use]
    pub fn step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The rule as a scenario sheet says it.
    ///
    /// | In the wording | Stands for |
    /// |---|---|
    /// | `{}`, `{plain}` | The value, with its unit's mark and without |
    /// | `{side}`, `{name}` | The key's first part and its second |
    /// | `{table}`, `{field}`, `{FIELD}` | Its last part but one, its last, and that in capitals |
    /// | `{role}` | What [`Schema::role`](crate::Schema::role) gave |
    /// | `{.key}` | The phrase or else the value of another knob of the table, unless it is unset or out of force |
    /// | `{models}` | What a share comes to |
    /// | `{a\|b}` | The words for true and for false, or for each choice in order. `-` drops the whole sentence |
    /// | `{a/b}` | The words for one and for more |
    #[must_use]
    pub fn worded(self, wording: &'static str) -> Self {
        Self { wording: Some(wording), ..self }
    }

    /// As [`Self::worded`], for words that go into the sentence of the knob `told_by`.
    #[must_use]
    pub fn phrased(self, told_by: &'static str, wording: &'static str) -> Self {
        Self { wording: Some(wording), told_by: Some(told_by), ..self }
    }

    /// The value is a bundled name on `shelf`, or a path; [`Settings::open`](crate::Settings::open) opens it.
    #[must_use]
    pub fn file(self, shelf: &'static str) -> Self {
        Self { shelf: Some(shelf), ..self }
    }

    /// A text knob that a file may give any table or list. Its value is that as one line of TOML, and
    /// [`Settings::document`](crate::Settings::document) gives it back with its lines.
    #[must_use]
    pub fn document(self) -> Self {
        Self { is_document: true, ..self }
    }

    /// A set, an overlay or an extending file adds a named table only by setting this knob in it.
    #[must_use]
    pub fn creates(self) -> Self {
        Self { creates: true, ..self }
    }

    /// In force only while `key` is in force and prints as one of `values` (or is a list that holds one).
    /// The key is relative to the section; "../" goes up a table, and a leading "/" starts at the root.
    #[must_use]
    pub fn only_if(self, key: &str, values: &[&str]) -> Self {
        self.with_condition(key, values, true)
    }

    /// As [`Self::only_if`], while either of the keys does.
    #[must_use]
    pub fn only_if_either(self, [key, other_key]: [&str; 2], values: &[&str]) -> Self {
        let mut knob = self.only_if(key, values);
        knob.conditions.last_mut().expect("one was just added").other_key = Some(other_key.to_owned());
        knob
    }

    /// Out of force while `key` is in force and prints as one of `values`.
    #[must_use]
    pub fn unless(self, key: &str, values: &[&str]) -> Self {
        self.with_condition(key, values, false)
    }

    fn with_condition(mut self, key: &str, values: &[&str], wanted: bool) -> Self {
        let values = values.iter().map(|&value| value.to_owned()).collect();
        self.conditions.push(Condition { key: key.to_owned(), values, wanted, other_key: None });
        self
    }

    /// Fills in what follows from the Rust type and the unit.
    pub(crate) fn for_type<T: KnobType>(mut self) -> Self {
        if self.unit == Unit::None {
            self.unit = T::UNIT;
        }
        if self.unit == Unit::Share {
            self.range.get_or_insert((0.0, 1.0));
        }
        self
    }
}

/// Everything known about a knob but its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The key, with `*` for a table's name: `pieces.*.width`.
    pub key: String,
    pub meaning: String,
    pub ty: Type,
    pub default: Value,
    pub knob: Knob,
}

impl Declaration {
    /// Those of its value, or of each item of a list.
    pub(crate) fn choices(&self) -> &[(&str, &str)] {
        let ty = self.ty.required();
        match if let Type::List(item) = ty { item } else { ty } {
            Type::Choice(choices) => choices,
            _ => &[],
        }
    }

    /// Reads and checks a value as `--set` takes it. The fault has no place.
    pub fn parse(&self, text: &str) -> Result<Value, Fault> {
        parse::value(&self.key, &Item::Text(parse::unquote(text).to_owned()), &self.ty, &self.knob)
    }

    /// The legal values in words: "a whole number from 1 to 6".
    pub fn legal_values(&self) -> String {
        parse::describe(&self.ty, &self.knob)
    }
}
