//! The lines of a list or the rows of a sheet, in order: which is a heading, which starts a warrior, and which goes on
//! about him.

mod headings;
mod warriors;

use super::markup::Line;
use super::sections::Sections;
use super::table::Table;
use crate::description::Fact;
use crate::field::{Field, rank_named};
use crate::headline::Headline;
use crate::phrase::{asides, brackets, is_prose, key, phrases, tidy, whole, words};
use crate::roster::{Entry, Roster};
use crate::stats::take_stat_line;
use crate::status::Status;

/// No line of a roster is longer. A diary's may be.
const LONGEST_LINE: usize = 1000;
/// So many of the first lines may name the type of warband.
const OPENING_LINES: usize = 5;

/// The warrior who is being read. Until he has a type, he may be no more than a heading.
struct Current {
    entry: Entry,
    line: Line,
    /// The last line that spoke of him.
    last: usize,
    /// Whether his items are on lines as deep as his own.
    has_flat_items: bool,
    /// What a label such as "Skills:" has made of the lines below it.
    key: &'static str,
}

struct Reader<'a, 'w> {
    roster: &'a mut Roster<'w>,
    sections: Sections,
    table: Option<Table>,
    current: Option<Current>,
    /// Whether a line has been read that was more than a label.
    has_begun: bool,
    has_ticks: bool,
}

pub(super) fn read(lines: &[Line], roster: &mut Roster) {
    let has_ticks = lines.iter().any(|line| line.ticked == Some(true));
    let mut reader =
        Reader { roster, sections: Sections::default(), table: None, current: None, has_begun: false, has_ticks };
    for (at, line) in lines.iter().enumerate() {
        if reader.roster.is_hopeless() {
            return;
        }
        reader.line(line, &lines[at + 1..]);
    }
    reader.finish();
}

/// The filled cells as one text.
fn joined(cells: &[String]) -> String {
    cells
        .iter()
        .filter(|cell| !key(cell).is_empty() || cell.contains(['(', '†']))
        .map(|cell| cell.replace('\n', ", "))
        .collect::<Vec<_>>()
        .join(" | ")
}

/// The words before a colon, a dash or a cell's end, and what follows.
fn label_and_value(text: &str) -> (&str, &str) {
    let parts = pattern!(r"^((?:[^:|(\[]|[(\[][^)\]]*[)\]])*?)\s*(?:[:|=]|\s[-–—]\s|$)[\s:|]*(.*)$").captures(text);
    parts.and_then(|parts| Some((parts.get(1)?.as_str(), parts.get(2)?.as_str()))).unwrap_or((text, ""))
}

impl Reader<'_, '_> {
    fn line(&mut self, line: &Line, below: &[Line]) {
        if line.comment.contains(char::is_alphanumeric) {
            self.roster.leave_unread(line.number, format!("the comment `{}`", tidy(&line.comment)));
        }
        let whole = joined(&line.whole_cells);
        if whole.len() > LONGEST_LINE {
            return self.roster.leave_text_unread(line.number, &whole);
        } else if whole.is_empty() {
            return;
        }
        self.sections.reach(line);
        if line.cells.len() == 1 && line.level.is_some() {
            self.table = None;
        } else if let Some(mut table) = Table::headed(&line.cells, self.roster.vocabulary) {
            table.tell_numbering_from_counts(line.number, below, self.roster);
            (self.table, self.has_begun) = (Some(table), true);
            return;
        }
        match self.status_by_markup(line) {
            Some(status) if !self.goes_on(line, &whole) => {
                self.content(&Line { cells: line.whole_cells.clone(), ..line.clone() });
                let own = self.current.as_mut().filter(|current| current.last == line.number);
                own.into_iter().for_each(|current| current.entry.set_aside(status));
            }
            Some(status) if status != Status::StruckOut || joined(&line.cells).is_empty() => {
                self.note_left_out(line, &whole, status)
            }
            _ => {
                line.struck_out.iter().for_each(|text| self.note_left_out(line, text, Status::StruckOut));
                if line.ticked == Some(false) {
                    self.roster.note(
                        line.number,
                        "no box in the file is ticked, so an empty one counts for nothing".to_owned(),
                    );
                }
                self.content(line);
            }
        }
    }

    fn note_left_out(&mut self, line: &Line, text: &str, status: Status) {
        self.roster.note(line.number, format!("`{}` {}, and is left out", tidy(text), status.phrase()));
    }

    /// The status of a line whose box is empty, or whose first words are struck out and not replaced.
    fn status_by_markup(&self, line: &Line) -> Option<Status> {
        if line.ticked == Some(false) && self.has_ticks {
            return Some(Status::Planned);
        }
        let struck = line.struck_out.iter().find(|text| text.contains(char::is_alphabetic))?;
        let (whole, kept) =
            line.whole_cells.iter().zip(&line.cells).find(|(whole, _)| whole.contains(char::is_alphabetic))?;
        let is_replaced =
            kept.starts_with(char::is_alphanumeric) && Status::of_warrior(&phrases(kept).first()?.text).is_none();
        let takes_the_type = || {
            self.roster.headline(&joined(&line.whole_cells)).is_some()
                && self.roster.headline(&joined(&line.cells)).is_none()
        };
        (key(whole).starts_with(&key(struck.split('|').next()?)) && !is_replaced || takes_the_type())
            .then_some(Status::StruckOut)
    }

    /// Whether a text is more about the warrior above than the start of another.
    fn goes_on(&self, line: &Line, text: &str) -> bool {
        let is_below = self.current.as_ref().is_some_and(|current| line.depth > current.line.depth);
        line.level.is_none() && self.roster.headline(text).is_none() && (is_below || self.is_detail(text))
            || self.is_skill(line, text)
    }

    fn is_detail(&self, text: &str) -> bool {
        let (stats, rest) = take_stat_line(text);
        let Some(first) = phrases(&rest).into_iter().next() else { return !stats.is_empty() };
        let is_label =
            first.closer != ',' && Field::named(&first.text).is_some_and(|it| !it.identifies() && it != Field::List);
        let unjoined = pattern!(r"(?i)^(?:\w+ )?(?:(?:armed |equipped )?with|w/|has|have|carries|carry|and|plus)\s")
            .replace(&first.text, "");
        is_label
            || Fact::of(&first.text).is_some()
            || brackets(&first.text).0.is_empty()
            || self.roster.vocabulary.is_like_item(&unjoined)
    }

    /// Pit Fighter and Mutant are skills as well as warriors.
    fn is_skill(&self, line: &Line, text: &str) -> bool {
        let is_below = |current: &Current| {
            !current.entry.unit.is_empty()
                && (line.depth > current.line.depth || current.key == "skills" && !line.follows_a_gap)
        };
        self.current.as_ref().is_some_and(is_below)
            && self.roster.vocabulary.is_item(text)
            && phrases(text).len() == 1
            && !text.contains(|it: char| it == '(' || it.is_ascii_digit())
    }

    fn content(&mut self, line: &Line) {
        if line.cells.len() == 1 {
            return self.text(line, &joined(&line.cells));
        }
        let cells = self.table.as_ref().map_or_else(|| line.cells.clone(), |table| table.own_cells(&line.cells));
        if self.row(line, &cells) {
            return;
        }
        // A row may hold several labels, each before its value.
        let is_label =
            |cell: &String| cell.ends_with(':') || is_account(cell) || Field::named(cell) == Some(Field::List);
        let is_labelled =
            cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| is_label(cell) || cell.contains(':'));
        for cells in cells.chunk_by(|_, next| !(is_labelled && is_label(next))) {
            self.text(line, &joined(cells));
        }
    }

    /// Reads a row by its table's headings, if they apply to it.
    fn row(&mut self, line: &Line, cells: &[String]) -> bool {
        let Some(table) = self.table.take() else { return false };
        let (who, mut filled) = (table.who(cells), cells.iter().filter(|cell| !key(cell).is_empty()));
        let is_typed = who.iter().any(|cell| self.roster.headline(cell).is_some());
        let first = filled.clone().find(|cell| whole(cell).is_none()).map_or("", |cell| label_and_value(cell).0);
        let is_heading = rank_named(first).is_some() && who.iter().all(|cell| rank_named(cell).is_some())
            || Status::of_heading(first).is_some() && filled.clone().count() <= 3;
        let is_other = !is_typed && (is_heading || is_account(first) || Field::named(first) == Some(Field::List));
        let is_stored = matches!(self.sections.innermost().status, Status::Stored | Status::Lost) && !is_typed;
        let is_same = |current: &Current| {
            who.contains(&current.entry.name.as_deref().unwrap_or_default())
                && who.iter().all(|cell| [current.entry.label(), &current.entry.unit].contains(cell))
                && current.entry.models() == 1
                && current.entry.rank != Some(watchsim_warriors::Rank::Henchman)
        };
        let goes_on = who.iter().all(|cell| !is_typed && self.roster.vocabulary.is_like_item(cell))
            || self.current.as_ref().is_some_and(is_same);
        let applies = !is_other
            && !is_stored
            && filled.next().is_some()
            && (!goes_on || self.current.is_some())
            && (is_typed || goes_on || filled.next().is_some());
        if applies && !goes_on {
            self.start(line);
        }
        if let Some(current) = self.current.as_mut().filter(|_| applies) {
            if goes_on && table.names_warriors() && line.follows_a_gap {
                self.roster.note(line.number, format!("took this row to go on about `{}`", current.entry.label()));
            }
            table.fill(self.roster, &mut current.entry, line.number, cells, goes_on);
            current.last = line.number;
        }
        self.table = Some(table);
        applies
    }

    fn text(&mut self, line: &Line, text: &str) {
        let is_only_headings = text.split([' ', '|', '\t']).all(|word| word.is_empty() || Field::named(word).is_some())
            && text.split_whitespace().count() > 3
            && !text.contains(|letter: char| letter.is_ascii_digit());
        if text.is_empty() || is_only_headings || self.label(line, text) {
            return;
        }
        // "Player" is a slip of the pen from "Slayer".
        let is_only_an_account =
            |it: &Headline| is_account(text) && text.contains(':') && it.count.is_none() && !self.has_kit(text);
        let headline = self.roster.headline(text).filter(|it| !self.is_skill(line, text) && !is_only_an_account(it));
        if (self.is_before_all() || line.number <= OPENING_LINES && headline.is_none()) && !self.has_kit(text) {
            self.roster.clues.push(text.to_owned());
        }
        let is_first = !std::mem::replace(&mut self.has_begun, true)
            || line.level == Some(1) && self.roster.title.is_none() && self.is_before_all();
        if is_first && self.title(line, text, headline.as_ref()) || self.heading(line, text, headline.as_ref()) {
            return;
        }
        let status = self.sections.innermost().status;
        match headline {
            None if is_account(text) && !self.roster.vocabulary.is_item(text) => self.account(line, text),
            Some(_)
                if pattern!(r"(?i)^(?:spell|prayer)s? (?:for|of) ").is_match(text) && self.give_by_name(line, text) => {
            }
            Some(headline) if !self.is_subtitle(text, &headline) => self.warrior(line, headline),
            _ if matches!(status, Status::Stored | Status::Lost | Status::Planned)
                && self.current.as_ref().is_none_or(|it| it.line.number < self.sections.innermost().line) =>
            {
                self.note_left_out(line, text, status);
            }
            _ if self.give_by_name(line, text) => {}
            _ if self.is_before_all() && self.subtitle(line, text) => {}
            Some(_) => self.roster.leave_text_unread(line.number, text),
            None => self.other(line, text, status),
        }
    }

    /// Whether no warrior has been read yet.
    fn is_before_all(&self) -> bool {
        self.roster.entries.is_empty()
            && self.current.as_ref().is_none_or(|it| it.entry.unit.is_empty() && it.entry.is_bare())
    }

    /// Whether it has gear or stats after its first words.
    fn has_kit(&self, text: &str) -> bool {
        let later = phrases(text).into_iter().skip(1).map(|phrase| phrase.text);
        let is_gear = |aside: &&String| self.roster.vocabulary.catalogue.gear(aside).is_some();
        later.into_iter().any(|it| self.roster.vocabulary.is_like_item(&it))
            || asides(text).iter().any(|aside| is_gear(&aside))
            || !take_stat_line(text).0.is_empty()
    }
}

/// Whether a line begins as those do that keep the campaign's accounts.
fn is_account(text: &str) -> bool {
    let begins_so = pattern!(
        r"^(?:(?:warband|grand|starting|current|remaining) )?(?:totals?|subtotal|sum|cost|gold|gc|cash|",
        r"treasury|treasure|funds|rating|",
        r"alignment|objective|wyrdstone|warpstone|shards|player|owner|campaign|models|size|members|rout|",
        r"spent|remaining|left ?over|",
        r"unspent|budget|income|upkeep|record|wins|games played|date|updated|tags|created|points)\b|",
        r"^(?:\d+ (?:gc|gold|crowns|models|shards?|wyrdstone|warriors total)\b)",
    );
    let (label, _) = label_and_value(text);
    begins_so.is_match(&words(text))
        && (label.split(' ').count() <= 3 || !is_prose(text) && text.contains(|it: char| it.is_ascii_digit()))
}
