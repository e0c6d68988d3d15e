//! What is wrong with an input, where, and what to do about it.

use std::fmt;
use std::sync::Arc;

/// Where something was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Nowhere that can be pointed at.
    Nowhere,
    /// A whole file, by its shown name.
    File(Arc<str>),
    /// A line of a file, counted from 1.
    Line(Arc<str>, usize),
    /// A command-line flag with its argument: `--set beacon.step=2`.
    Flag(Arc<str>),
}

impl Place {
    pub fn file(name: &str) -> Self {
        Self::File(name.into())
    }

    pub fn line(file: &str, line: usize) -> Self {
        Self::Line(file.into(), line)
    }

    pub fn flag(flag: &str) -> Self {
        Self::Flag(flag.into())
    }

    pub(crate) fn line_number(&self) -> usize {
        if let Self::Line(_, line) = self { *line } else { 0 }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nowhere => Ok(()),
            Self::File(name) | Self::Flag(name) => f.write_str(name),
            Self::Line(file, line) => write!(f, "{file}:{line}"),
        }
    }
}

/// One fault or warning, shown as `place: cause; remedy`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub place: Place,
    pub cause: String,
    pub remedy: String,
    /// The setting could be sound in another scenario: this one lacks the key, or has it out of force.
    pub inapplicable: bool,
}

impl Fault {
    pub fn new(place: Place, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { place, cause: cause.into(), remedy: remedy.into(), inapplicable: false }
    }

    /// Gives the fault a place if it has none.
    #[must_use]
    pub fn or_at(mut self, place: &Place) -> Self {
        if self.place == Place::Nowhere {
            self.place = place.clone();
        }
        self
    }

    pub fn unplaced(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(Place::Nowhere, cause, remedy)
    }

    /// Marks it as one that another scenario might not have.
    #[must_use]
    pub fn only_here(self) -> Self {
        Self { inapplicable: true, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.place != Place::Nowhere {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.cause)?;
        if self.remedy.is_empty() { Ok(()) } else { write!(f, "; {}", self.remedy) }
    }
}

impl std::error::Error for Fault {}

/// Every fault found, shown one a line.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Faults(Vec<Fault>);

/// A wrong file can have a fault on every line; a screenful or two says as much.
const MOST_SHOWN: usize = 100;
/// Past this many, looking for more only delays the refusal.
pub(crate) const FLOOD: usize = 1000;

impl Faults {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a fault, unless it repeats one that will be shown.
    pub fn push(&mut self, fault: Fault) {
        if !self.0.iter().take(MOST_SHOWN).any(|known| *known == fault) {
            self.0.push(fault);
        }
    }

    pub(crate) fn is_flood(&self) -> bool {
        self.0.len() >= FLOOD
    }

    /// Puts each run of faults about one file in the order of its lines.
    pub(crate) fn sort_by_line(&mut self) {
        let same_file =
            |a: &Fault, b: &Fault| matches!((&a.place, &b.place), (Place::Line(a, _), Place::Line(b, _)) if a == b);
        self.0.chunk_by_mut(same_file).for_each(|run| run.sort_by_key(|fault| fault.place.line_number()));
    }

    /// The result's value, or `None` with its faults added to these.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Faults>>) -> Option<T> {
        result.map_err(|faults| self.extend(faults.into())).ok()
    }

    /// `Ok(value)` if there is no fault.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Whether every fault is [`Fault::inapplicable`], so that a command over several scenarios may skip this one.
    pub fn all_inapplicable(&self) -> bool {
        self.0.iter().all(|fault| fault.inapplicable)
    }
}

impl std::ops::Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl Extend<Fault> for Faults {
    fn extend<I: IntoIterator<Item = Fault>>(&mut self, faults: I) {
        faults.into_iter().for_each(|fault| self.push(fault));
    }
}

impl FromIterator<Fault> for Faults {
    fn from_iter<I: IntoIterator<Item = Fault>>(faults: I) -> Self {
        let mut all = Self::new();
        all.extend(faults);
        all
    }
}

impl IntoIterator for Faults {
    type Item = Fault;
    type IntoIter = std::vec::IntoIter<Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<String> = self.0.iter().take(MOST_SHOWN).map(Fault::to_string).collect();
        if self.is_flood() {
            lines.push("and hundreds more faults".to_owned());
        } else if self.0.len() > MOST_SHOWN {
            let more = self.0.len() - MOST_SHOWN;
            lines.push(format!("and {more} more fault{}", if more == 1 { "" } else { "s" }));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// As `Display`, so that a test's `unwrap` is readable.
impl fmt::Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Faults {}
