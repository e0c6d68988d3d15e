//! A row's cells as a reader wants them.

use watchsim_lab::{Datum, Subject, Table, counted, percent, points, thousands};

use crate::columns::Columns;

/// One row of a table.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub table: &'a Table,
    pub row: &'a [Datum],
}

/// How to show a column, or the three columns of a figure and its interval.
#[derive(Clone, Copy)]
pub(crate) enum Show {
    Text(&'static str),
    /// A name from the program's own vocabulary, with its underscores as spaces.
    Words(&'static str),
    Count(&'static str),
    Decimal(&'static str),
    Percent(&'static str),
    Share(Columns),
    Points(Columns),
    /// `yes` where the column is true, and otherwise nothing.
    Mark(&'static str),
}

pub(crate) fn lines(table: &Table) -> impl Iterator<Item = Line<'_>> {
    table.rows.iter().map(move |row| Line { table, row })
}

impl Line<'_> {
    pub(crate) fn text(self, column: &str) -> String {
        self.table.get(self.row, column).to_string()
    }

    pub(crate) fn number(self, column: &str) -> Option<f64> {
        self.table.get(self.row, column).number()
    }

    pub(crate) fn subject(self) -> Subject {
        let [scenario, attacker, defender] = ["scenario", "attacker", "defender"].map(|column| self.text(column));
        Subject { scenario, attacker, defender }
    }

    /// `1 game`, `2 games`.
    pub(crate) fn games(self) -> String {
        counted(self.number("games").unwrap_or(0.0) as usize, "game")
    }

    pub(crate) fn labels(self) -> Vec<String> {
        self.table.labels.iter().map(|label| self.text(label)).collect()
    }

    pub(crate) fn show(self, show: Show) -> String {
        let figure = |column, word: fn(f64) -> String| self.number(column).map_or(String::new(), word);
        let within = |columns: Columns, word| match columns.map(|column| figure(column, word)) {
            [value, low, _] if low.is_empty() => value,
            [value, low, high] => format!("{value} ({} to {high})", low.trim_end_matches('%')),
        };
        match show {
            Show::Text(column) => self.text(column),
            Show::Words(column) => self.text(column).replace('_', " "),
            Show::Count(column) => figure(column, |count| thousands(count as u64)),
            Show::Decimal(column) => figure(column, |number| format!("{number:.2}")),
            Show::Percent(column) => figure(column, percent),
            Show::Share(columns) => within(columns, percent),
            Show::Points(columns) => within(columns, points),
            Show::Mark(column) => {
                if *self.table.get(self.row, column) == Datum::Flag(true) { "yes" } else { "" }.to_owned()
            }
        }
    }
}
