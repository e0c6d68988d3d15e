//! A chart with its heading and legend, and the ways of drawing a table's line that several charts share.

use askama::Template;
use watchsim_lab::percent;

use super::chart::{Mark, Row, Rows, Tone};
use crate::columns::{Columns, DECIDED};
use crate::line::{Line, Show};

pub(super) const DECIDED_AXIS: &str = "Attacker's share of decided games";

pub(super) struct Figure {
    pub title: String,
    pub note: String,
    pub chart: String,
    /// A swatch's classes, and what it stands for.
    pub legend: Vec<(String, String)>,
    /// Whether it takes the page's whole width.
    pub wide: bool,
}

impl Figure {
    pub(super) fn new(title: &str, chart: &impl Template) -> Self {
        Self { title: capital(title), note: String::new(), chart: markup(chart), legend: Vec::new(), wide: false }
    }

    pub(super) fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    pub(super) fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub(super) fn key(mut self, swatch: impl ToString, meaning: impl Into<String>) -> Self {
        self.legend.push((swatch.to_string(), meaning.into()));
        self
    }

    pub(crate) fn key_interval(self) -> Self {
        self.key("interval", "95% interval")
    }

    pub(crate) fn key_band(self, band: [f64; 2]) -> Self {
        self.key("band", balanced(band))
    }

    pub(crate) fn key_shades(self, band: [f64; 2]) -> Self {
        let figure = self.key(Tone::DEFENDER, "leans to the defender").key("neither faint", balanced(band));
        figure.key(Tone::ATTACKER, "leans to the attacker").note("Point at a square for its interval.")
    }
}

fn balanced(band: [f64; 2]) -> String {
    format!("balanced: {} to {}", percent(band[0]), percent(band[1])).replace(".0%", "%")
}

pub(super) fn markup(template: &impl Template) -> String {
    watchsim_settings::printable(&template.render().expect("no value fails to display")).into_owned()
}

pub(super) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What a tooltip calls a column. The ends of an interval follow the figure that they belong to.
fn column_in_words(column: &str) -> String {
    let words = match column {
        "adjusted_p_holm" => "p-value, allowing for how many were tried",
        "min" => "least",
        "max" => "most",
        "share_above_zero" => "share of games with any",
        "against_mix" => "score against the other side's mix",
        "worst_case" => "score at worst",
        "replanned_share" => "share with new plans",
        "floor" | "ceiling" => "attacker's score",
        _ if column.ends_with("_low") => "interval from",
        _ if column.ends_with("_high") => "interval to",
        _ => column,
    };
    words.replace('_', " ")
}

/// In order of first appearance.
pub(super) fn grouped<T: Copy, K: PartialEq>(items: &[T], key: impl Fn(T) -> K) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for &item in items {
        let own = key(item);
        match groups.iter_mut().rfind(|(other, _)| *other == own) {
            Some((_, group)) => group.push(item),
            None => groups.push((own, vec![item])),
        }
    }
    groups
}

impl Line<'_> {
    pub(super) fn interval(self, [_, low, high]: Columns) -> Option<[f64; 2]> {
        Some([self.number(low)?, self.number(high)?])
    }

    pub(super) fn dot(self, tone: Tone, columns: Columns) -> Option<Mark> {
        Some(Mark::dot(tone, self.number(columns[0])?, self.interval(columns)))
    }

    pub(super) fn bar(self, tone: Tone, columns: Columns) -> Option<Mark> {
        Some(Mark::bar(tone, self.number(columns[0])?, self.interval(columns)))
    }

    pub(super) fn is(self, column: &'static str) -> bool {
        !self.show(Show::Mark(column)).is_empty()
    }

    /// The named columns, with their figures exactly as the CSV has them.
    pub(super) fn exact(self, heading: &str, columns: &[&str]) -> String {
        let cell = |column| if column == "verdict" { self.show(Show::Words("verdict")) } else { self.text(column) };
        let cells = columns.iter().map(|&column| (column_in_words(column), cell(column)));
        let filled = cells.filter(|(_, cell)| !cell.is_empty());
        filled.fold(heading.to_owned(), |tip, (column, cell)| format!("{tip}\n{column}: {cell}"))
    }

    /// A line of a chart for one estimate, which `word` puts in words.
    pub(super) fn charted(self, label: &str, mark: Option<Mark>, columns: Columns, word: fn(f64) -> String) -> Row {
        Row {
            label: label.to_owned(),
            detail: String::new(),
            marks: mark.into_iter().collect(),
            value: self.number(columns[0]).map_or("no games".to_owned(), word),
            remark: self.interval(columns).map_or(String::new(), |ends| ends.map(word).join(" to ")),
            tip: self.exact(label, &[&columns[..], &["games"]].concat()),
        }
    }

    /// The attacker's share of decided games, in the colour of its verdict.
    pub(super) fn judged(self, label: &str) -> Row {
        let row = self.charted(label, self.dot(Tone::named(&self.text("verdict")), DECIDED), DECIDED, percent);
        let tip = self.exact(label, &[&DECIDED[..], &["attacker_wins", "defender_wins", "draws"]].concat());
        Row { detail: self.show(Show::Words("verdict")).replace("favours", "favours the"), tip, ..row }
    }
}

/// Shares of decided games against the band.
pub(super) fn balance(title: &str, band: [f64; 2], rows: Vec<Row>) -> Figure {
    Figure::new(title, &Rows::shares(DECIDED_AXIS, Some(band), rows)).key_band(band).key_interval()
}
