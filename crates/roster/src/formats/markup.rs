//! From Markdown, forum codes or plain text to lines without their markup.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A line of a list, or a row of a sheet.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub number: usize,
    /// Its indentation, and a little more for a bullet.
    pub depth: usize,
    /// From 1, for a heading.
    pub level: Option<usize>,
    pub follows_a_gap: bool,
    /// Whether its box is ticked, if it has one.
    pub ticked: Option<bool>,
    /// Without what is struck out. A line that is no row has one.
    pub cells: Vec<String>,
    /// With it.
    pub whole_cells: Vec<String>,
    pub struck_out: Vec<String>,
    /// Text that the writer has hidden.
    pub comment: String,
}

/// What the parser found on one line of the source.
#[derive(Clone, Default)]
struct Found {
    kept: String,
    whole: String,
    line: Line,
    has_bullet: bool,
    /// The parser drops some lines, such as those that look like the targets of links.
    is_seen: bool,
}

struct Reader<'a> {
    source: &'a str,
    starts: Vec<usize>,
    found: Vec<Found>,
    strikes: usize,
    is_in_comment: bool,
}

/// Forum codes and Obsidian's marks as the HTML that they stand for, without the times and senders of a saved chat.
fn as_html(text: &str) -> String {
    let text =
        pattern!(r"(?m)^\[?\d[\d/.,: -]{3,18}:\d\d(?: ?[APap][Mm])?(?:\]| -) [^:\n]{1,30}: ").replace_all(text, "");
    let text = pattern!(r"(?i)\[(/?)(?:s|strike|del)\]").replace_all(&text, "<${1}s>");
    let text = pattern!(
        r"(?i)\[/?(?:b|i|u|list|ul|ol|size|colou?r|font|center|quote|code|spoiler|url|h\d|",
        r"hr|table|/li)(?:=[^\]\n]*)?\]|\[/li\]"
    )
    .replace_all(&text, "");
    let text = pattern!(r"(?im)^(\s*)\[(?:\*|li)\] ?").replace_all(&text, "$1- ");
    pattern!(r"(?s)%%(.*?)%%").replace_all(&text, "<!--$1-->").into_owned()
}

pub(super) fn lines(text: &str) -> Vec<Line> {
    let text = as_html(text);
    let raw: Vec<&str> = text.lines().collect();
    let is_underline = |line: &str| pattern!(r"^\s*(?:={3,}|-{3,})\s*$").is_match(line);
    // Indentation is kept from the parser, which would take it for code, and so are underlines, which would make a
    // heading of a whole paragraph.
    let unindented: Vec<&str> = raw.iter().map(|line| if is_underline(line) { "" } else { line.trim() }).collect();
    let mut found = Reader::read(&unindented.join("\n"));
    found.resize(raw.len(), Found::default());
    let is_blank = |at: usize| !raw[at].contains(char::is_alphanumeric);
    let line = |(at, found): (usize, Found)| {
        let Found { kept, whole, mut line, has_bullet, is_seen } = found;
        let [kept, whole] =
            if is_seen { [kept, whole] } else { [unindented[at].to_owned(), unindented[at].to_owned()] };
        line.follows_a_gap = at == 0 || is_blank(at - 1) && !raw[at - 1].contains('|');
        let is_underlined = raw.get(at + 1).is_some_and(|next| is_underline(next)) && line.follows_a_gap;
        let is_framed = pattern!(r"^(?:\+{1,3} .* \+{1,3}|={2,}.*={2,}|-{2,}.*-{2,})$").is_match(unindented[at]);
        line.level = line.level.or((is_underlined || is_framed).then_some(2));
        let is_row = whole.starts_with('|') || whole.matches('|').count() > 1;
        let mark = pattern!(r"^(?:[^\w\s+(\[\x{22}“'†✝#~\x{c0}-\x{1fff}-]|[+-](?:\D|$)|\d{1,2}[.)]\s|\s)+");
        let first = whole.trim_start_matches(['|', ' ']);
        let has_bullet = line.level.is_none()
            && (has_bullet
                || first.starts_with(['-', '+', '•', '–', '·', '◦', '▪', '.', '>', '└', '├']) && mark.is_match(first));
        let is_numbered = pattern!(r"^\d{1,2}[.)]\s").is_match(unindented[at]);
        let indent: usize =
            raw[at].chars().take_while(|it| it.is_whitespace()).map(|it| if it == '\t' { 4 } else { 1 }).sum();
        line.depth =
            if is_row { 0 } else { 3 * indent } + usize::from(has_bullet) + usize::from(has_bullet && !is_numbered);
        let bare = |cell: &str| {
            let cell = cell.trim();
            let cell =
                cell.strip_prefix(['-', '+']).filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(cell);
            let cell = if cell.chars().count() > 1 { mark.replace(cell, "") } else { cell.into() };
            if is_framed {
                cell.trim_end_matches(['+', '=', '-', ' '])
            } else {
                cell.trim_end_matches(['*', '_', '=', ' '])
            }
            .to_owned()
        };
        let cells = |text: &str| match is_row {
            true => text.trim().strip_prefix('|').unwrap_or(text).split('|').map(bare).collect(),
            false => vec![bare(text)],
        };
        Line { number: at + 1, cells: cells(&kept), whole_cells: cells(&whole), ..line }
    };
    found.into_iter().enumerate().filter(|(at, _)| !is_blank(*at)).map(line).collect()
}

impl<'a> Reader<'a> {
    fn read(source: &'a str) -> Vec<Found> {
        let starts: Vec<usize> = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut reader =
            Self { source, found: vec![Found::default(); starts.len()], starts, strikes: 0, is_in_comment: false };
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS | Options::ENABLE_WIKILINKS;
        Parser::new_ext(source, options).into_offset_iter().for_each(|(event, range)| reader.take(event, range));
        reader.found
    }

    fn take(&mut self, event: Event, range: Range<usize>) {
        let at = self.starts.partition_point(|&start| start <= range.start) - 1;
        match event {
            Event::Text(text) | Event::Code(text) => {
                (at..).zip(text.split('\n')).for_each(|(at, text)| self.text(at, text))
            }
            Event::Html(_) | Event::InlineHtml(_) => {
                (at..).zip(self.source[range].split('\n')).for_each(|(at, html)| self.html(at, html))
            }
            Event::Start(Tag::Heading { level, .. }) => self.found[at].line.level = Some(level as usize),
            Event::Start(Tag::Item) => self.found[at].has_bullet = true,
            // "2*dagger, 2*axe" has no emphasis.
            Event::Start(Tag::Emphasis) if self.source[..range.start].ends_with(|it: char| it.is_ascii_digit()) => {
                self.text(at, "x ")
            }
            Event::End(TagEnd::Emphasis) if self.source[range.end..].starts_with(char::is_alphanumeric) => {
                self.text(at, "x ")
            }
            Event::Start(Tag::Strikethrough) => self.begin_strike(at),
            Event::End(TagEnd::Strikethrough) => self.strikes = self.strikes.saturating_sub(1),
            Event::TaskListMarker(is_ticked) => self.found[at].line.ticked = Some(is_ticked),
            _ => {}
        }
    }

    fn begin_strike(&mut self, at: usize) {
        self.strikes += 1;
        self.found.get_mut(at).into_iter().for_each(|found| found.line.struck_out.push(String::new()));
    }

    fn text(&mut self, at: usize, text: &str) {
        let Some(found) = self.found.get_mut(at).filter(|_| !text.is_empty()) else { return };
        found.is_seen = true;
        if self.is_in_comment {
            return found.line.comment += text;
        }
        found.whole += text;
        if self.strikes == 0 {
            return found.kept += text;
        }
        // The cells of a row stay in their columns.
        found.kept.extend(text.matches('|'));
        match found.line.struck_out.last_mut() {
            Some(struck) => *struck += text,
            None => found.line.struck_out.push(text.to_owned()),
        }
    }

    /// A tag that is not HTML's, such as `<dead>`, is a remark.
    fn html(&mut self, at: usize, html: &str) {
        let mut done = 0;
        for tag in pattern!(r"<!--|-->|<(/?)([A-Za-z][A-Za-z0-9]*)[^<>]*>").captures_iter(html) {
            let (all, name) = (
                tag.get(0).expect("a match has itself"),
                tag.get(2).map_or(String::new(), |it| it.as_str().to_lowercase()),
            );
            self.text(at, &html[done..all.start()]);
            done = all.end();
            self.found.get_mut(at).into_iter().for_each(|found| found.is_seen = true);
            match (all.as_str(), name.as_str()) {
                ("<!--", _) => self.is_in_comment = true,
                ("-->", _) => self.is_in_comment = false,
                (_, "s" | "del" | "strike") if tag[1].is_empty() => self.begin_strike(at),
                (_, "s" | "del" | "strike") => self.strikes = self.strikes.saturating_sub(1),
                (_, "br") => self.text(at, ", "),
                (
                    _,
                    "b" | "i" | "u" | "em" | "strong" | "span" | "div" | "p" | "details" | "summary" | "aside" | "sub"
                    | "sup" | "small" | "a" | "img" | "ul" | "li" | "mark",
                ) => {}
                (tag, _) => self.text(at, &format!(" ({}) ", tag.trim_matches(['<', '>']))),
            }
        }
        self.text(at, &html[done..]);
    }
}
