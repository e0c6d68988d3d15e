//! Tidy tables: one observation a row.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::stats::Estimate;

/// One cell of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// The thing never happened, or there were no games to measure it on.
    Empty,
    Text(String),
    Integer(i64),
    Real(f64),
    Flag(bool),
}

impl Datum {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }
}

/// Six decimals hide the last bits of a square root, so that reports are the same on every platform.
impl From<f64> for Datum {
    fn from(real: f64) -> Self {
        // Adding zero turns a negative zero into a plain one.
        if real.is_finite() { Self::Real((real * 1e6).round() / 1e6 + 0.0) } else { Self::Empty }
    }
}

macro_rules! datum_from {
    ($($source:ty => |$value:ident| $datum:expr,)*) => {
        $(impl From<$source> for Datum {
            fn from($value: $source) -> Self {
                $datum
            }
        })*
    };
}

datum_from! {
    u64 => |count| Self::Integer(count as i64),
    usize => |count| Self::Integer(count as i64),
    i32 => |integer| Self::Integer(integer.into()),
    bool => |flag| Self::Flag(flag),
    &str => |text| Self::Text(text.to_owned()),
    String => |text| Self::Text(text),
}

impl<T: Into<Self>> From<Option<T>> for Datum {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => text.fmt(out),
            Self::Integer(integer) => integer.fmt(out),
            Self::Real(real) => real.fmt(out),
            Self::Flag(flag) => flag.fmt(out),
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => out.serialize_none(),
            Self::Text(text) => out.serialize_str(text),
            Self::Integer(integer) => out.serialize_i64(*integer),
            Self::Real(real) => out.serialize_f64(*real),
            Self::Flag(flag) => out.serialize_bool(*flag),
        }
    }
}

/// Which columns a table has, so that a report can choose how to draw it. `docs/reference/output.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Summary,
    Endings,
    Questions,
    Warnings,
    Lengths,
    Turns,
    TurnsBySide,
    Categories,
    Amounts,
    Warriors,
    Layouts,
    LayoutSpread,
    Explain,
    Compare,
    Sweep,
    Crossings,
    Matchups,
    Forces,
    Sensitivity,
    Tune,
    Conditions,
    TunePairings,
    Solve,
    Mix,
    Value,
    Exploit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The file's name without `.csv`, and the table's key in JSON.
    pub stem: &'static str,
    pub title: &'static str,
    pub shape: Shape,
    pub columns: Vec<String>,
    /// The columns, beyond the scenario and the forces, that say what a row is about.
    pub labels: Vec<String>,
    pub rows: Vec<Vec<Datum>>,
}

impl Table {
    pub(crate) fn new(stem: &'static str, title: &'static str, shape: Shape) -> Self {
        Self { stem, title, shape, columns: Vec::new(), labels: Vec::new(), rows: Vec::new() }
    }

    /// The cell of `row` in the named column; empty if the table has no such column.
    pub fn get<'r>(&self, row: &'r [Datum], column: &str) -> &'r Datum {
        self.columns.iter().position(|name| name == column).map_or(&Datum::Empty, |place| &row[place])
    }

    /// Adds a row, and any columns that it is the first to have.
    pub(crate) fn push(&mut self, row: Row) {
        let mut cells = vec![Datum::Empty; self.columns.len()];
        for (name, datum) in row.cells.into_iter().chain(row.last) {
            match self.columns.iter().position(|column| *column == name) {
                Some(place) => cells[place] = datum,
                None => {
                    self.rows.iter_mut().for_each(|earlier| earlier.push(Datum::Empty));
                    self.columns.push(name);
                    cells.push(datum);
                }
            }
        }
        for label in row.labels {
            if !self.labels.contains(&label) {
                self.labels.push(label);
            }
        }
        self.rows.push(cells);
    }
}

/// A row being built, cell by named cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    cells: Vec<(String, Datum)>,
    /// Those that go after all the others, whenever those are added.
    last: Vec<(String, Datum)>,
    labels: Vec<String>,
}

impl Row {
    pub(crate) fn with(mut self, column: &str, datum: impl Into<Datum>) -> Self {
        self.cells.push((column.to_owned(), datum.into()));
        self
    }

    pub(crate) fn label(mut self, column: &str, datum: impl Into<Datum>) -> Self {
        self.labels.push(column.to_owned());
        self.with(column, datum)
    }

    /// Fills the three columns of the attacker's share with the luck taken out, which end a row.
    pub(crate) fn ending_in(self, estimate: Option<Estimate>) -> Self {
        Self { last: Self::default().estimate(["estimate", "estimate_low", "estimate_high"], estimate).cells, ..self }
    }

    /// Adds a column after those of [`Self::ending_in`].
    pub(crate) fn at_the_end(mut self, column: &str, datum: impl Into<Datum>) -> Self {
        self.last.push((column.to_owned(), datum.into()));
        self
    }

    /// Fills the columns for a value and the two ends of its interval.
    pub(crate) fn estimate(self, [value, low, high]: [&str; 3], estimate: impl Into<Option<Estimate>>) -> Self {
        let estimate = estimate.into();
        self.with(value, estimate.map(|it| it.value))
            .with(low, estimate.map(|it| it.low))
            .with(high, estimate.map(|it| it.high))
    }
}
