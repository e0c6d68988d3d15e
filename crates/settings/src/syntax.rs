//! TOML as people type it. A file that is not valid gets the quotes that it lacks, line for line, so that `50%`,
//! `0,5`, `2d6`, `8"`, bare words and curly quotes mean what they do after `--set`.

use toml::de::DeValue;

use crate::document::{MAX_DEPTH, too_deep};
use crate::fault::FLOOD;
use crate::names::excerpt;
use crate::parse::closing_quotes;
use crate::write::{dotted, one_line};
use crate::{Fault, Place};

/// The text with its missing quotes, less the lines that are beyond repair, and a fault for each of those by offset.
pub(crate) fn repair(text: &str) -> (String, Vec<(usize, Fault)>) {
    let (mut mender, mut faults) = (Mender { rest: text, out: String::new() }, Vec::new());
    while !mender.rest.is_empty() && faults.len() < FLOOD {
        let (start, written) = (mender.rest, mender.out.len());
        match mender.statement() {
            Ok(()) => mender.copy(mender.line().len()),
            Err(fault) => {
                faults.push((text.len() - mender.rest.len(), fault));
                mender.rest = &mender.rest[mender.line().len()..];
                mender.out.truncate(written);
                mender.out.extend(start[..start.len() - mender.rest.len()].matches('\n'));
            }
        }
        mender.copy(mender.rest.len().min(1));
    }
    (mender.out, faults)
}

/// What encloses a value, which decides where it ends.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Line,
    List,
    Table,
}

impl Within {
    fn ends_at(self, c: char) -> bool {
        matches!(c, '#' | '\n') || self != Self::Line && matches!(c, ',' | ']' | '}')
    }
}

struct Mender<'a> {
    rest: &'a str,
    out: String,
}

impl<'a> Mender<'a> {
    fn line(&self) -> &'a str {
        self.rest.split_once('\n').map_or(self.rest, |(line, _)| line)
    }

    fn copy(&mut self, bytes: usize) {
        self.replace(bytes, &self.rest[..bytes]);
    }

    fn replace(&mut self, bytes: usize, with: &str) {
        self.out.push_str(with);
        self.rest = &self.rest[bytes..];
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    }

    fn skip_blank_lines(&mut self) {
        self.skip_spaces();
        while self.rest.starts_with(['#', '\n']) {
            self.copy(self.line().len().max(1));
            self.skip_spaces();
        }
    }

    fn is_at_end(&mut self, within: Within) -> bool {
        self.skip_spaces();
        self.rest.chars().next().is_none_or(|c| within.ends_at(c))
    }

    fn unexpected(&self, what: &str, remedy: &str) -> Fault {
        Fault::unplaced(format!("`{}` {what}", excerpt(self.line().trim())), remedy)
    }

    fn statement(&mut self) -> Result<(), Fault> {
        if self.is_at_end(Within::Line) {
            return Ok(());
        }
        if self.rest.starts_with('[') {
            // A broken header is left for the parser, as dropping it would put its keys in the wrong table.
            self.copy(if self.rest.starts_with("[[") { 2 } else { 1 });
            self.key(']');
            return Ok(());
        }
        self.assignment(Within::Line, 1)?;
        match self.is_at_end(Within::Line) {
            true => Ok(()),
            false => {
                Err(self.unexpected("follows the value", "give each key its own line, and start a comment with #"))
            }
        }
    }

    /// Copies a key, if `end` follows one on this line.
    fn key(&mut self, end: char) -> bool {
        let mut quote: Option<&[char]> = None;
        let mut previous = '.';
        let stop = self.rest.char_indices().find(|&(_, c)| {
            let is_stop = c == '\n' || quote.is_none() && (c == end || c == '#');
            quote = match quote {
                Some(closing) => Some(closing).filter(|closing| previous == '\\' || !closing.contains(&c)),
                None => closing_quotes(c).filter(|_| previous == '.'),
            };
            previous = if c.is_whitespace() { previous } else { c };
            is_stop
        });
        let Some((length, _)) = stop.filter(|&(at, c)| c == end && at > 0) else { return false };
        let key = &self.rest[..length];
        if key.contains(['"', '\\']) || key.split('.').any(|part| part.trim().starts_with('\'')) {
            self.copy(length);
        } else {
            self.replace(length, &dotted(&key.split('.').map(crate::parse::unquote).collect::<Vec<_>>().join(".")));
        }
        true
    }

    fn assignment(&mut self, within: Within, depth: usize) -> Result<(), Fault> {
        if !self.key('=') {
            return Err(self.unexpected("is not a setting", "write `key = value`, or start a comment with #"));
        }
        self.copy(1);
        self.value(within, depth)
    }

    fn value(&mut self, within: Within, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(too_deep(Place::Nowhere));
        }
        if self.is_at_end(within) {
            return Err(Fault::unplaced("a value is missing", "write one, or remove the key"));
        }
        match self.rest.chars().next().unwrap_or_default() {
            '[' => self.group(Within::List, ']', depth),
            '{' => self.group(Within::Table, '}', depth),
            first => match closing_quotes(first) {
                Some(closing) => self.quoted(first, closing, within),
                None => self.bare(within),
            },
        }
    }

    fn group(&mut self, within: Within, close: char, depth: usize) -> Result<(), Fault> {
        self.copy(1);
        self.skip_blank_lines();
        while !self.rest.starts_with(close) {
            match within {
                Within::List => self.value(within, depth + 1)?,
                _ => self.assignment(within, depth + 1)?,
            }
            self.skip_blank_lines();
            if self.rest.starts_with(',') {
                self.copy(1);
                self.skip_blank_lines();
            } else if !self.rest.starts_with(close) {
                let remedy = format!("put a comma between the items before this, and `{close}` after the last");
                return Err(Fault::unplaced(format!("a comma or `{close}` is missing"), remedy));
            }
        }
        self.copy(1);
        Ok(())
    }

    fn quoted(&mut self, opening: char, closing: &[char], within: Within) -> Result<(), Fault> {
        if let Some(length) = strict_string(self.rest) {
            self.copy(length);
            return Ok(());
        }
        if self.rest.starts_with("\"\"\"") || self.rest.starts_with("'''") {
            return Err(self.unexpected("is never closed", "end the text with the same three quotes"));
        }
        // The closing quote is the one that the value can end at: an apostrophe or an inch mark may come before it.
        let inside = &self.rest[opening.len_utf8()..];
        let mut ends = inside.char_indices().take_while(|&(_, c)| c != '\n').filter(|(_, c)| closing.contains(c));
        let after = |(at, c): (usize, char)| &inside[at + c.len_utf8()..];
        let Some(end) = ends.find(|&end| Mender { rest: after(end), out: String::new() }.is_at_end(within)) else {
            return Err(self.unexpected("has no closing quote", "end the text with a quote, on the same line"));
        };
        self.replace(self.rest.len() - after(end).len(), &one_line(&inside[..end.0]));
        Ok(())
    }

    fn bare(&mut self, within: Within) -> Result<(), Fault> {
        let digit_at = |at: usize| self.rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        // In a list, such a comma parts two numbers.
        let is_decimal = |at: usize, c| c == ',' && within == Within::Table && digit_at(at - 1) && digit_at(at + 1);
        let end = self.rest.char_indices().find(|&(at, c)| within.ends_at(c) && !is_decimal(at, c));
        let word = self.rest[..end.map_or(self.rest.len(), |(at, _)| at)].trim_end();
        if word.contains('=') {
            let remedy = "give each key its own line, close any list before it, and put text in quotes";
            return Err(self.unexpected("has an `=` where a value belongs", remedy));
        }
        match DeValue::parse(word) {
            Ok(_) => self.copy(word.len()),
            Err(_) => self.replace(word.len(), &one_line(word)),
        }
        Ok(())
    }
}

/// The length of the TOML string that `text` starts with.
fn strict_string(text: &str) -> Option<usize> {
    let mark = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|mark| text.starts_with(mark))?;
    let (bytes, quote, mut at) = (text.as_bytes(), mark.as_bytes()[0], mark.len());
    while !bytes.get(at..)?.starts_with(mark.as_bytes()) {
        match *bytes.get(at)? {
            b'\n' if mark.len() == 1 => return None,
            b'\\' if quote == b'"' && bytes.get(at + 1) != Some(&b'\n') => at += 2,
            _ => at += 1,
        }
    }
    let more = if mark.len() == 1 { 0 } else { bytes[at + 3..].iter().take(2).take_while(|&&b| b == quote).count() };
    Some(at + mark.len() + more)
}

/// The parser's complaint, with a remedy.
pub(crate) fn explain(message: &str, place: Place) -> Fault {
    let about = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let remedy = match () {
        () if about(&["recurs"]) => return too_deep(place),
        () if about(&["duplicate", "cannot extend"]) => "keep one of the two, with all of a table's keys together",
        () if about(&["escape", "unicode"]) => "write / for \\ in a path, or put the text in single quotes",
        () => "write `[table]` or `key = value` on each line, with any text in quotes",
    };
    Fault::new(place, message.replace('\n', " "), remedy)
}
