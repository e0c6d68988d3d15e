//! A knob and its value as a sentence for a scenario sheet.

use crate::names::{join, split_last};
use crate::{Setting, Unit, Value};

/// The fields of a wording, each as the text before it and the text in its braces, and the text after the last.
pub(crate) fn fields(wording: &str) -> (Vec<(&str, &str)>, &str) {
    let (mut fields, mut depth, mut start, mut open) = (Vec::new(), 0, 0, 0);
    for (at, brace) in wording.match_indices(['{', '}']) {
        depth += if brace == "{" { 1 } else { -1 };
        if brace == "{" && depth == 1 {
            open = at;
        } else if depth == 0 {
            fields.push((&wording[start..open], &wording[open + 1..at]));
            start = at + 1;
        }
    }
    (fields, &wording[start..])
}

/// Splits a field at each `mark` that is in no inner braces.
pub(crate) fn alternatives(field: &str, mark: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    field.split(move |letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == mark && depth == 0
    })
}

impl Setting<'_> {
    /// The knob whose sentence tells this one: itself, unless it is [phrased](crate::Knob::phrased).
    pub fn teller<'k>(&'k self, knobs: &'k [Self]) -> &'k Self {
        self.declaration.knob.told_by.and_then(|name| self.sibling(name, knobs)).unwrap_or(self)
    }

    fn sibling<'k>(&self, name: &str, knobs: &'k [Self]) -> Option<&'k Self> {
        let key = join(split_last(&self.key).0, name);
        knobs.iter().find(|knob| knob.key == key)
    }

    /// By the knob's own [wording](crate::Knob::worded), or else by its meaning. It is empty if there is nothing to
    /// say. `knobs` are all of the scenario's, and `models` is what a share comes to, as in "4 of its 11 warriors".
    pub fn sentence(&self, knobs: &[Self], models: Option<&str>) -> String {
        let Some(wording) = self.declaration.knob.wording else {
            let meaning = self.declaration.meaning.split(". ").next().unwrap_or_default().trim_end_matches('.');
            let table = self.key.rsplit_once('.').map(|(table, _)| table.replace('.', ", ").replace('_', " "));
            return format!("{}{meaning}: {}.", table.map_or(String::new(), |it| format!("({it}) ")), self.printed());
        };
        let text = self.fill(wording, knobs, models).unwrap_or_default();
        text.split_whitespace().collect::<Vec<_>>().join(" ").replace(" .", ".")
    }

    /// `None` if the wording drops the sentence.
    fn fill(&self, wording: &str, knobs: &[Self], models: Option<&str>) -> Option<String> {
        let (fields, rest) = fields(wording);
        let filled = |(before, field): (&str, &str)| Some(before.to_owned() + &self.field(field, knobs, models)?);
        (wording != "-").then(|| Some(fields.into_iter().map(filled).collect::<Option<String>>()? + rest))?
    }

    fn field(&self, field: &str, knobs: &[Self], models: Option<&str>) -> Option<String> {
        let part = |place| self.key.split('.').nth(place).unwrap_or_default();
        let from_the_end = |place| self.key.rsplit('.').nth(place).unwrap_or_default();
        Some(match field {
            "" => self.printed(),
            "plain" => self.value.to_string(),
            "role" => self.declaration.knob.role.to_owned(),
            "side" => part(0).to_owned(),
            "name" => part(1).replace('_', " "),
            "table" => from_the_end(1).replace('_', " "),
            "field" => from_the_end(0).to_owned(),
            "FIELD" => from_the_end(0).to_uppercase(),
            "models" => match models {
                Some(models) => format!("{models} ({})", self.printed()),
                None => format!("{} of its warriors", self.printed()),
            },
            _ if field.starts_with('.') => {
                let is_set = |it: &&Self| it.in_force && ![Value::None, Value::List(Vec::new())].contains(it.value);
                let Some(other) = self.sibling(&field[1..], knobs).filter(is_set) else { return Some(String::new()) };
                other.fill(other.declaration.knob.wording.unwrap_or("{}"), knobs, None)?
            }
            _ if alternatives(field, '|').count() == 1 => {
                alternatives(field, '/').nth(usize::from(self.value.as_number() != Some(1.0)))?.to_owned()
            }
            _ => {
                let values = if let Value::List(items) = self.value { items } else { std::slice::from_ref(self.value) };
                let chosen = |value| self.fill(alternatives(field, '|').nth(self.place_of(value))?, knobs, models);
                values.iter().map(chosen).collect::<Option<Vec<_>>>()?.join(", or ")
            }
        })
    }

    /// Among true and false, or among the choices.
    fn place_of(&self, value: &Value) -> usize {
        let choices = self.declaration.choices().iter();
        match value {
            Value::Text(text) => choices.take_while(|it| it.0 != text).count(),
            _ => usize::from(*value != Value::Bool(true)),
        }
    }

    fn printed(&self) -> String {
        match (self.value, self.value.as_number().filter(|_| !matches!(self.value, Value::Dice(_)))) {
            (Value::Bool(on), _) => if *on { "yes" } else { "no" }.to_owned(),
            (Value::List(items), _) => {
                items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ").replace(['_', '-'], " ")
            }
            (Value::Text(text), _) if !text.contains(' ') => text.replace(['_', '-'], " "),
            (value, None) => value.to_string(),
            (value, Some(number)) => match self.declaration.knob.unit {
                Unit::Inches => format!("{value}\""),
                Unit::Roll => format!("{value}+"),
                Unit::Share => format!("{}%", (number * 1000.0).round() / 10.0),
                Unit::Pips => format!("{number:+}"),
                _ => value.to_string(),
            },
        }
    }
}
