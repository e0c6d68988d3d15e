//! A knob and its value as a sentence for a scenario sheet.

use crate::{Setting, Type, Unit, Value};

impl Setting<'_> {
    /// By the knob's own [wording](crate::Knob::worded), or else by its meaning. It is empty if there is nothing to say.
    /// `models` is what a share comes to, as in "4 of its 11 warriors".
    pub fn sentence(&self, models: Option<String>) -> String {
        let Some(wording) = self.declaration.knob.wording else {
            let meaning = self.declaration.meaning.split(". ").next().unwrap_or_default().trim_end_matches('.');
            let table = self.key.rsplit_once('.').map(|(table, _)| table.replace('.', ", ").replace('_', " "));
            return format!("{}{meaning}: {}.", table.map_or(String::new(), |it| format!("({it}) ")), self.printed());
        };
        let fill = |part: &str| {
            let Some((field, rest)) = part.split_once('}') else { return Some(part.to_owned()) };
            let from_the_end = |place| self.key.rsplit('.').nth(place).unwrap_or_default();
            let filled = match field {
                "plain" => self.value.to_string(),
                "role" => self.declaration.knob.role.to_owned(),
                "table" => from_the_end(1).replace('_', " "),
                "field" => from_the_end(0).to_owned(),
                "FIELD" => from_the_end(0).to_uppercase(),
                "" => self.printed(),
                "side" => self.key.split('.').next().unwrap_or_default().to_owned(),
                "name" => self.key.split('.').nth(1).unwrap_or_default().replace('_', " "),
                "models" => models.clone().unwrap_or_else(|| format!("{} of its warriors", self.printed())),
                _ => field.split(['|', '/']).nth(self.alternative()).unwrap_or_default().to_owned(),
            };
            (filled != "-").then(|| filled + rest)
        };
        wording.split('{').map(fill).collect::<Option<_>>().unwrap_or_default()
    }

    fn alternative(&self) -> usize {
        match (self.value, self.declaration.ty.required()) {
            (Value::Bool(on), _) => usize::from(!on),
            (Value::Text(text), Type::Choice(choices)) => choices.iter().take_while(|it| it.0 != text).count(),
            (value, _) => usize::from(value.as_number() != Some(1.0)),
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
