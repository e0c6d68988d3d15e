//! Distances in centimetres. Everything is worked out and worded in inches, and converted here as the last step.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde::Serialize;
use serde_json::{Map, Value};
use watchsim_settings::{CENTIMETRES_TO_THE_INCH, Settings, Type, Unit};

use crate::findings::Findings;
use crate::samples::GameTrace;
use crate::table::{Datum, Shape, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Units {
    #[default]
    #[serde(rename = "in")]
    Inches,
    #[serde(rename = "cm")]
    Centimetres,
}

/// The field that tells a page to draw a `start` event's table in centimetres.
const IN_CENTIMETRES: &str = "in_centimetres";

/// The ways in which our sentences give a distance. Quoted text is matched first, so that it is passed over.
static DISTANCE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?:^|\s|\() "[^"\n]*" | `[^`\n]*`
        | (?<before>^|\s|\() (?<marked>-?NUMBER) "
        | \( (?<x>NUMBER) ,\x20 (?<y>NUMBER) \)
        | (?<key>\w+[._][\w.-]+)
          (?<values>(?: (?:\x20?=\x20? | ,?\x20(?:from|to|of\x20about|between|and)\x20) -?NUMBER(?:cm)? )+)
        | (?<origin>in\x20inches\x20from)"#;
    Regex::new(&pattern.replace("NUMBER", r"\d+(?:\.\d+)?")).expect("the pattern is valid")
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(-?\d+(?:\.\d+)?)(cm)?").expect("the pattern is valid"));

impl Units {
    /// Those of a `start` event that is to be drawn.
    pub fn of(start: &Map<String, Value>) -> Self {
        if start.contains_key(IN_CENTIMETRES) { Self::Centimetres } else { Self::Inches }
    }

    /// A sentence for a report's foot. Inches need none.
    pub fn remark(self) -> &'static str {
        match self {
            Self::Inches => "",
            Self::Centimetres => "Distances are in centimetres, but those that dice give are in inches of 2.54 cm.",
        }
    }

    /// `8"` or `20.3 cm`.
    pub fn length(self, inches: f64) -> String {
        match self {
            Self::Inches => format!("{inches}\""),
            Self::Centimetres => format!("{} cm", centimetres(inches)),
        }
    }
}

/// To a millimetre.
pub(crate) fn centimetres(inches: f64) -> f64 {
    (inches * CENTIMETRES_TO_THE_INCH * 10.0).round() / 10.0 + 0.0
}

/// Puts the results for some scenarios into the user's units.
pub struct Converter {
    units: Units,
    /// The knobs that are plain distances. A roll of the dice stays in inches.
    keys: HashSet<String>,
}

impl Converter {
    pub fn new<'a>(units: Units, scenarios: impl IntoIterator<Item = &'a Settings>) -> Self {
        let knobs = scenarios.into_iter().filter(|_| units == Units::Centimetres).flat_map(Settings::knobs);
        let distances =
            knobs.filter(|it| it.declaration.knob.unit == Unit::Inches && *it.declaration.ty.required() != Type::Dice);
        Self { units, keys: distances.map(|knob| knob.key).collect() }
    }

    pub fn text(&self, text: &str) -> String {
        match self.units {
            Units::Inches => text.to_owned(),
            Units::Centimetres => DISTANCE.replace_all(text, |found: &Captures| self.converted(found)).into_owned(),
        }
    }

    fn converted(&self, found: &Captures) -> String {
        let number = |name| found.name(name)?.as_str().parse::<f64>().ok();
        if let Some(inches) = number("marked") {
            format!("{}{}", &found["before"], self.units.length(inches))
        } else if let Some((x, y)) = number("x").zip(number("y")) {
            format!("({:.0}, {:.0})", centimetres(x), centimetres(y))
        } else if let Some(key) = found.name("key").filter(|key| self.converts(key.as_str())) {
            format!("{}{}", key.as_str(), self.value(key.as_str(), &found["values"]))
        } else if found.name("origin").is_some() {
            "in centimetres from".to_owned()
        } else {
            found[0].to_owned()
        }
    }

    /// Whether the knob's value is given in other units than it is declared in.
    pub fn converts(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// A knob's value as it could be typed: `120cm`.
    pub fn value(&self, key: &str, value: &str) -> String {
        let typed = |found: &Captures| match found[1].parse().ok().filter(|_| found.get(2).is_none()) {
            Some(inches) => format!("{}cm", centimetres(inches)),
            None => found[0].to_owned(),
        };
        if self.converts(key) { NUMBER.replace_all(value, typed).into_owned() } else { value.to_owned() }
    }

    /// Marks a `start` event for whatever draws it. Its numbers stay in inches.
    pub fn start(&self, start: &mut Map<String, Value>) {
        start.extend((self.units == Units::Centimetres).then(|| (IN_CENTIMETRES.to_owned(), true.into())));
    }

    pub fn trace(&self, trace: &mut GameTrace) {
        trace.events.iter_mut().take(1).for_each(|start| self.start(&mut start.fields));
        self.texts(trace.events.iter_mut().flat_map(|event| &mut event.text));
    }

    fn texts<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.text(text));
    }

    /// The files that are settings, such as `tuned.toml`, stay in inches.
    pub fn findings(&self, findings: &mut Findings) {
        if self.units == Units::Inches {
            return;
        }
        findings.units = self.units;
        self.texts(findings.conclusions.iter_mut().map(|it| &mut it.text));
        self.texts(findings.warnings.iter_mut().map(|it| &mut it.text).chain(&mut findings.notes));
        findings.tables.iter_mut().for_each(|table| self.table(table));
        for setting in findings.assumptions.iter_mut().flat_map(|it| it.changed.iter_mut().chain(&mut it.readings)) {
            setting.value = self.value(&setting.key, &setting.value);
        }
        for samples in &mut findings.samples {
            samples.heat.iter_mut().for_each(|heat| self.start(&mut heat.start));
            samples.traces.iter_mut().for_each(|trace| self.trace(trace));
        }
        for plan in &mut findings.plans {
            self.texts([&mut plan.description]);
            self.trace(&mut plan.trace);
        }
        if let Some(handout) = &mut findings.handout {
            let sentences = handout.sections.iter_mut().flat_map(|(_, sentences)| sentences);
            self.texts(sentences.map(|it| &mut it.text).chain([&mut handout.description]));
            self.start(&mut handout.start);
        }
    }

    fn table(&self, table: &mut Table) {
        let of_its_key: &[&str] = match table.shape {
            Shape::Sensitivity => &["from", "to"],
            Shape::Crossings => &["crossing", "clearly_before", "clearly_after"],
            _ => &[],
        };
        let mut rows = std::mem::take(&mut table.rows);
        for row in &mut rows {
            let is_about_a_distance = self.converts(&table.get(row, "key").to_string());
            for (column, datum) in table.columns.iter().zip(row) {
                let is_distance = self.converts(column) || is_about_a_distance && of_its_key.contains(&&**column);
                match (datum.number(), &mut *datum) {
                    (Some(inches), _) if is_distance => *datum = centimetres(inches).into(),
                    (_, Datum::Text(text)) => *text = self.text(text),
                    _ => {}
                }
            }
        }
        table.rows = rows;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_converted_and_nothing_else_is() {
        let converter = Converter { units: Units::Centimetres, keys: ["table.width".to_owned()].into() };
        for (inches, metric) in [
            ("up to 4\" beside", "up to 10.2 cm beside"),
            ("A 48\" by 47.24\" table.", "A 121.9 cm by 120 cm table."),
            ("runs 8\" to (10, 6) (6\" away)", "runs 20.3 cm to (25, 15) (15.2 cm away)"),
            (
                "Change table.width from 48 to 50, and turns from 4 to 5.",
                "Change table.width from 121.9cm to 127cm, and turns from 4 to 5.",
            ),
            ("table.width=10,turn_limit=10", "table.width=25.4cm,turn_limit=10"),
            (
                "at table.width of about 45, between 40 and 50.",
                "at table.width of about 114.3cm, between 101.6cm and 127cm.",
            ),
        ] {
            assert_eq!(converter.text(inches), metric);
        }
        for same in
            ["\"Warrior 2\" moves 2D6\" or D6+2\"", "`--set table.width=48`", "table.width=120cm", "table.width=12.5cm"]
        {
            assert_eq!(converter.text(same), same);
        }
    }
}
