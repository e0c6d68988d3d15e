//! Settings written out as TOML files, which load back to the same values.

use crate::document::FORMAT;
use crate::names::split_last;
use crate::{Declaration, Rank, Setting, Settings, Unit, Value, fold_name};

const COMMENT_WIDTH: usize = 116;

impl Settings {
    /// A scenario file that extends nothing and explains every knob. What is left to its default or out of force is
    /// commented out. Of the prelude's tables it has only the knobs that are changed.
    pub fn scenario_toml(&self, title: &str) -> String {
        let mut knobs = self.knobs();
        let in_prelude = |key: &str| {
            let named = self.schema.find(key).map(|found| found.named).unwrap_or_default();
            let preludes = || self.layers.iter().filter(|layer| layer.rank == Rank::Prelude);
            named.iter().any(|table| preludes().any(|layer| layer.has_table(&fold_name(table))))
        };
        knobs.retain(|knob| knob.origin.rank > Rank::Prelude || !in_prelude(&knob.key));
        let header = header(&[("title", title), ("description", self.description()), ("game", self.game())]);
        header + &body(&knobs, 0, Rank::Prelude)
    }

    /// As [`Self::scenario_toml`], for a file that `table` can take as its base, such as `attacker.tactics`.
    pub fn table_toml(&self, table: &str, title: &str) -> String {
        let within = format!("{}.", fold_name(table));
        let mut knobs = self.knobs();
        knobs.retain(|knob| fold_name(&knob.key).strip_prefix(&within).is_some_and(|key| key != "base"));
        // The file may serve another side or scenario, where other knobs are in force.
        knobs.iter_mut().for_each(|knob| knob.in_force = true);
        header(&[("title", title)]) + &body(&knobs, table.split('.').count(), Rank::Default)
    }
}

fn header(fields: &[(&str, &str)]) -> String {
    let given = fields.iter().filter(|(_, text)| !text.is_empty());
    let lines: String = given.map(|(key, text)| format!("{key} = {}\n", one_line(text))).collect();
    format!("format = {FORMAT}\n{lines}")
}

/// The knobs by table, less the first `depth` parts of their keys. Those set above `beneath` are not commented out.
fn body(knobs: &[Setting], depth: usize, beneath: Rank) -> String {
    let mut tables = vec![("", String::new())];
    for knob in knobs {
        let (table, name) = split_last(knob.key.splitn(depth + 1, '.').last().unwrap_or_default());
        let index = tables.iter().position(|&(known, _)| known == table).unwrap_or_else(|| {
            tables.push((table, format!("\n[{}]\n", dotted(table))));
            tables.len() - 1
        });
        let is_new = knob.declaration.knob.creates && knob.origin.rank == Rank::Default;
        let is_live = is_new || knob.in_force && knob.origin.rank > beneath;
        let value = match knob.value {
            // A table is written as one, and is not offered as text to fill in.
            Value::Text(text) if knob.declaration.knob.is_document && text.is_empty() => continue,
            Value::Text(text) if knob.declaration.knob.is_document => text.clone(),
            value => literal(value),
        };
        let idle = if knob.in_force { "" } else { " Out of force as the file stands." };
        let comment = comment(&format!("{}{idle}", knob.declaration.explanation()));
        tables[index].1 += &format!("\n{comment}{}{name} = {value}\n", if is_live { "" } else { "# " });
    }
    let guide = "\n## A line that starts with a single # does nothing until the # is removed.\n";
    tables.into_iter().fold(guide.to_owned(), |file, (_, text)| file + &text)
}

fn comment(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < COMMENT_WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("## {word}")),
        }
    }
    lines.join("\n") + "\n"
}

impl Declaration {
    /// The meaning, and that of each choice.
    pub fn meaning_with_choices(&self) -> String {
        let explained = self.choices().iter().filter(|(_, sense)| !sense.trim().is_empty());
        explained.fold(self.meaning.clone(), |text, (name, sense)| format!("{text} `{name}`: {}", sense.trim()))
    }

    /// The same, with the legal values.
    pub(crate) fn explanation(&self) -> String {
        let text = self.meaning_with_choices();
        let unit = if self.knob.unit == Unit::None { String::new() } else { format!(", {}", self.knob.unit) };
        format!("{text} ({}{unit}: {})", self.knob.kind, self.legal_values())
    }
}

/// A whole key as a file writes it.
pub fn dotted(key: &str) -> String {
    key.split('.').map(crate::quoted_key).collect::<Vec<_>>().join(".")
}

/// A string that stays on its line, so that a `#` can comment it out. TOML reads all of JSON's escapes.
pub(crate) fn one_line(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A value as a file writes it, which is also JSON.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Bool(_) | Value::Integer(_) | Value::Number(_) => value.to_string(),
        Value::None | Value::Text(_) | Value::Dice(_) => one_line(&value.to_string()),
        Value::List(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
    }
}
