//! A chart with a labelled line for each thing: bars, forest plots and tornadoes.

use askama::Template;

use super::{Axis, Tone, Unit};

#[derive(Template)]
#[template(path = "rows.html")]
pub(crate) struct Rows {
    pub axis: Axis,
    pub rows: Vec<Row>,
    /// The stretch that counts as balanced.
    pub band: Option<[f64; 2]>,
    /// A value to read the marks against, such as no change.
    pub reference: Option<f64>,
}

pub(crate) struct Row {
    pub label: String,
    /// Smaller words under the label.
    pub detail: String,
    pub marks: Vec<Mark>,
    /// The figure in words, beside the marks.
    pub value: String,
    /// Smaller words under the figure.
    pub remark: String,
    /// The exact values, shown on hover.
    pub tip: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub tone: Tone,
    /// Its low and high ends.
    pub bar: Option<[f64; 2]>,
    pub interval: Option<[f64; 2]>,
    pub dot: Option<f64>,
    /// Drawn as an outline: it is only for comparison, or is not clear of chance.
    pub hollow: bool,
}

impl Mark {
    pub(crate) fn dot(tone: Tone, value: f64, interval: Option<[f64; 2]>) -> Self {
        Self { tone, bar: None, interval, dot: Some(value), hollow: false }
    }

    /// From zero.
    pub(crate) fn bar(tone: Tone, value: f64, interval: Option<[f64; 2]>) -> Self {
        Self { tone, bar: Some([value.min(0.0), value.max(0.0)]), interval, dot: None, hollow: false }
    }

    #[must_use]
    pub(crate) fn hollow(self, hollow: bool) -> Self {
        Self { hollow, ..self }
    }
}

impl Rows {
    /// On an axis that holds every mark.
    pub(crate) fn fitted(title: &str, unit: Unit, rows: Vec<Row>) -> Self {
        let marks = rows.iter().flat_map(|row| &row.marks);
        let values = marks.flat_map(|mark| mark.bar.into_iter().chain(mark.interval).flatten().chain(mark.dot));
        let axis = Axis::holding(title, unit, values);
        Self { axis, rows, band: None, reference: (unit == Unit::Points).then_some(0.0) }
    }

    /// On an axis from none to all.
    pub(crate) fn shares(title: &str, band: Option<[f64; 2]>, rows: Vec<Row>) -> Self {
        Self { axis: Axis::share(title), rows, band, reference: None }
    }
}
