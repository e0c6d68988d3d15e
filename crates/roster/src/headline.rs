//! The line that says who a warrior is: "Greta (Captain): sword", "3 Marksmen - bow", "Grimwald the Troll Slayer".

use watchsim_warriors::{Rank, UnitEntry, gist};

use crate::description::Fact;
use crate::phrase::{Phrase, asides, brackets, counted, is_like_a_name, key, phrases, tidy, times, unpriced, whole};
use crate::roster::{Entry, Roster};
use crate::stats::{StatLine, take_stat_line};
use crate::status::Status;

/// His type is among so many of the first phrases.
const MOST_BEFORE_GEAR: usize = 3;
/// A bare number beside a warrior may be his count up to this. No warband is larger.
pub(crate) const LARGEST_GROUP: usize = 20;

/// A headline, taken apart.
#[derive(Default)]
pub(crate) struct Headline {
    /// As written.
    pub unit: String,
    pub count: Option<usize>,
    pub name: Option<String>,
    /// The words from which the type was picked out, if there were others.
    written: Option<String>,
    /// Whether those were plainly a name and a type.
    is_plain: bool,
    /// What stands beside his name and type: experience, a price, a number.
    beside: Vec<String>,
    stats: StatLine,
    pub rest: Vec<Phrase>,
}

/// Whether a type is written as more than one.
pub(crate) fn is_plural(written: &str, unit: &UnitEntry) -> bool {
    let ends_so = |name: &str| {
        name.split(" of ").next().is_some_and(|it| key(it).ends_with(['s', 'z']) || key(it).ends_with("men"))
    };
    ends_so(written) && !ends_so(&unit.name)
}

/// "Captain with sword" as two phrases, if what comes first is a warrior.
fn parted(phrase: &Phrase) -> Option<[Phrase; 2]> {
    let join = pattern!(
        r"(?i)\s(?:(?:all |each |both )?(?:armed |equipped )?with\s|w/|w\.\s|has\s|carries\s|carrying\s|wielding\s)"
    );
    let is_outside = |join: &regex_lite::Match| {
        phrase.text[..join.start()].matches(['(', '[']).count()
            == phrase.text[..join.start()].matches([')', ']']).count()
    };
    let join = join.find_iter(&phrase.text).find(is_outside)?;
    let (before, after) = (&phrase.text[..join.start()], &phrase.text[join.end()..]);
    Some([Phrase { text: before.to_owned(), closer: ':' }, Phrase { text: after.to_owned(), closer: phrase.closer }])
}

impl Roster<'_> {
    /// `None` unless the text names a known type where a headline would.
    pub(crate) fn headline(&self, text: &str) -> Option<Headline> {
        let (stats, text) = take_stat_line(text);
        let mut all = phrases(&text);
        let leading = all.iter().take_while(|it| Fact::of(&it.text).is_some() || key(&it.text) == "leader").count();
        let beside: Vec<String> = all.drain(..leading).map(|phrase| phrase.text).collect();
        let is_gear =
            |phrase: &Phrase| self.vocabulary.is_item(&phrase.text) && self.typed(&brackets(&phrase.text).0).is_none();
        for at in 0..MOST_BEFORE_GEAR.min(all.len()) {
            if let Some(parts) = parted(&all[at]).filter(|[before, _]| !is_gear(before)) {
                all.splice(at..=at, parts);
                break;
            }
        }
        // A warrior may be called Lucky Charm, but a later phrase that is an item begins his gear.
        let is_named = all.first().is_some_and(|first| {
            asides(&first.text).iter().any(|it| self.typed(it).is_some() && !self.vocabulary.is_item(it))
        });
        let reach = all.iter().take(MOST_BEFORE_GEAR).take_while(|it| !is_gear(it)).count().max(is_named.into());
        let is_skill =
            |at: usize| at > 0 && self.vocabulary.is_item(&all[at].text) && self.within(&all[0], true).is_some();
        let has_gear = all.iter().skip(1).any(|phrase| self.vocabulary.is_like_item(&phrase.text));
        let exact = (0..reach).filter(|&at| !is_skill(at)).find_map(|at| Some((at, self.exactly(&all[at])?)));
        let (at, mut headline) =
            exact.or_else(|| (0..reach).find_map(|at| Some((at, self.within(&all[at], has_gear)?))))?;
        headline.rest.extend(all.drain(at + 1..));
        for before in &all[..at] {
            let outside = brackets(&before.text).0;
            if Fact::of(&outside).is_some() {
                headline.beside.push(outside);
            } else if outside.split(' ').count() > 6 {
                return None;
            } else {
                headline.name = Some(headline.name.map_or(outside.clone(), |name| format!("{outside}, {name}")));
            }
            headline.beside.extend(asides(&before.text));
        }
        headline.beside.splice(0..0, beside);
        Some(Headline { stats, ..headline })
    }

    /// The count and the type, if the text is those and no more.
    fn typed<'t>(&self, text: &'t str) -> Option<(Option<usize>, &'t str)> {
        let (count, unit) = counted(unpriced(text));
        let unit = unit.strip_prefix("a ").or(unit.strip_prefix("an ")).unwrap_or(unit);
        let is_more = unit.ends_with(|letter: char| letter.is_ascii_digit()) || unit.to_lowercase().starts_with("no ");
        self.vocabulary.unit(unit).filter(|_| !is_more && !unit.contains(['(', '['])).map(|_| (count, unit))
    }

    /// A phrase whose brackets, or else whose other words, are a type.
    fn exactly(&self, phrase: &Phrase) -> Option<Headline> {
        let (outside, mut beside) = (brackets(&phrase.text).0, asides(&phrase.text));
        let is_type = |aside: &String| {
            self.typed(aside).is_some() && !(self.vocabulary.is_item(aside) && self.typed(&outside).is_some())
        };
        let (name, written) = match beside.iter().position(is_type) {
            Some(at) if outside.split(' ').count() <= 8 => {
                (Some(unpriced(&outside).to_owned()).filter(|it| !it.is_empty()), beside.remove(at))
            }
            _ => (None, outside),
        };
        let (count, unit) = self.typed(&written)?;
        Some(Headline { unit: unit.to_owned(), count, name, beside, ..Headline::default() })
    }

    /// A phrase that begins or ends with a type, and whose other words are a name, a number or gear.
    fn within(&self, phrase: &Phrase, has_gear: bool) -> Option<Headline> {
        let outside = brackets(&phrase.text).0;
        let (count, text) = counted(unpriced(&outside));
        let all: Vec<&str> = text.split(' ').collect();
        let spans = (1..all.len().min(5))
            .rev()
            .flat_map(|length| (0..=(all.len() - length).min(4)).map(move |start| (start, start + length)));
        spans.into_iter().find_map(|(start, end)| {
            let (before, unit, after) = (all[..start].join(" "), all[start..end].join(" "), all[end..].join(" "));
            self.vocabulary
                .exact_unit(&unit)
                .filter(|_| key(all[start]) != "the" && !key(all[start]).is_empty() && !key(all[end - 1]).is_empty())?;
            let mut headline = Headline { unit, count, beside: asides(&phrase.text), ..Headline::default() };
            let (first, later) = after.split_once(' ').unwrap_or((&after, ""));
            let gear = |text: &str| {
                self.vocabulary.items_in(text).map(|items| items.into_iter().map(|text| Phrase { text, closer: ',' }))
            };
            let after = if let Some(gear) = gear(&after) {
                headline.rest.extend(gear);
                ""
            } else if Fact::of(first).is_some() && (later.is_empty() || gear(later).is_some()) {
                headline.beside.push(first.to_owned());
                headline.rest.extend(gear(later).into_iter().flatten());
                ""
            } else {
                &after
            };
            let is_titled = before.to_lowercase().ends_with(" the");
            let name = tidy(&format!("{} {after}", &before[..before.len() - if is_titled { 4 } else { 0 }]));
            let is_short = name.split(' ').count() <= 2 && (has_gear || count.is_some() || !headline.rest.is_empty());
            if !name.is_empty() {
                (is_like_a_name(&name) && (before.is_empty() || after.is_empty()) && key(&name) != "the" || is_short)
                    .then_some(())?;
                headline.is_plain = (is_titled || after.starts_with(['"', '“', '\''])) && !Status::is_hinted(&name);
                (headline.name, headline.written) = (Some(name.trim_matches('"').to_owned()), Some(text.to_owned()));
            }
            Some(headline)
        })
    }

    /// Gives `entry` all that a headline says.
    pub(crate) fn apply(&mut self, entry: &mut Entry, line: usize, headline: Headline) {
        let Headline { unit, count, name, written, is_plain, beside, stats, mut rest } = headline;
        let known = self.vocabulary.unit(&unit);
        if let Some(written) = written.as_ref().filter(|_| !is_plain) {
            self.note(line, format!("took `{written}` for the type `{unit}` and a name"));
        }
        let is_price = |number: &usize| {
            known.is_some_and(|it| *number > LARGEST_GROUP && *number >= it.cost as usize && !is_plural(&unit, it))
        };
        if let Some(price) = count.filter(is_price) {
            self.note(line, format!("took the {price} before `{}` for his price", tidy(&unit)));
        }
        let count = count.filter(|it| !is_price(it));
        (entry.unit, entry.written, entry.count) = (tidy(&unit), written, count.or(entry.count));
        let name = name.map(|name| match Fact::of(&name) {
            Some(_) => Err(name),
            None => Ok(name),
        });
        let (name, beside) = match name {
            Some(Err(fact)) => (None, [vec![fact], beside].concat()),
            name => (name.and_then(Result::ok), beside),
        };
        if let Some(name) = name {
            name.contains(['†', '✝']).then(|| entry.set_aside(Status::Dead));
            if pattern!(r"(?i)^promoted\b").is_match(&name) {
                entry.rank = Some(Rank::Hero);
            }
            entry.name = Some(name);
        }
        self.fill_stats(entry, line, &stats);
        // "Warriors: 3 Warriors" names its type twice, and "Captain - Greta - sword" has the name second.
        while let Some(next) = rest.first() {
            let outside = brackets(&next.text).0;
            let is_known = |aside: &String| Fact::of(aside).is_some() || self.vocabulary.is_like_item(aside);
            match self
                .typed(&outside)
                .filter(|(_, unit)| self.vocabulary.unit(unit).map(|it| &it.name) == known.map(|it| &it.name))
            {
                Some((count, _)) if !self.vocabulary.is_item(&outside) => entry.count = count.or(entry.count),
                _ if next.closer != ','
                    && asides(&next.text).iter().all(is_known)
                    && self.take_for_name(entry, line, &outside) => {}
                _ => break,
            }
            let remarks = asides(&rest.remove(0).text);
            rest.splice(0..0, remarks.into_iter().map(|text| Phrase { text, closer: ',' }));
        }
        let facts = rest.iter().take_while(|phrase| Fact::of(&phrase.text).is_some()).count();
        let (mut others, lists_gear) = (Vec::new(), beside.iter().any(|text| self.vocabulary.is_like_item(text)));
        entry.count = entry.count.or_else(|| beside.iter().find_map(|text| times(text)));
        for text in beside.into_iter().chain(rest.drain(..facts).map(|phrase| phrase.text)) {
            match whole(&text) {
                Some(number) => self.bare_number(entry, line, number, known),
                None if !lists_gear && self.take_for_name(entry, line, &text) => {}
                None => others.push(Phrase { text, closer: ',' }),
            }
        }
        self.describe(entry, line, "gear", others);
        self.describe(entry, line, "gear", rest);
    }

    fn take_for_name(&mut self, entry: &mut Entry, line: usize, text: &str) -> bool {
        let is_other = || {
            self.vocabulary.is_like_item(text)
                || Fact::of(text).is_some()
                || crate::field::Field::named(text).is_some()
                || self.vocabulary.unit(counted(text).1).is_some()
        };
        let is_name = entry.name.is_none() && is_like_a_name(text) && !Status::is_hinted(text) && !is_other();
        if is_name {
            self.note(line, format!("took `{}` for the name of the `{}`", tidy(text), entry.unit));
            entry.name = Some(tidy(text).trim_matches('"').to_owned());
        }
        is_name
    }

    fn bare_number(&mut self, entry: &mut Entry, line: usize, number: usize, unit: Option<&UnitEntry>) {
        let is_price = number > LARGEST_GROUP || unit.is_some_and(|unit| unit.cost as usize == number);
        if is_price || number == 0 || entry.models() == number {
            entry.count = entry.count.or((number == 1).then_some(1));
            return;
        }
        let may_be_many =
            unit.is_none_or(|unit| is_plural(&entry.unit, unit) || unit.rank == Rank::Henchman && number < 10);
        let beside = format!("the {number} beside `{}`", entry.label());
        if entry.count.is_none() && may_be_many {
            self.note(line, format!("took {beside} for a count"));
            entry.count = Some(number);
        } else {
            self.leave_unread(line, format!("{beside}, which could be a count, a price or experience,"));
        }
    }

    /// Reads a text that is known to be a warrior's, whether or not his type is known.
    pub(crate) fn identify(&mut self, entry: &mut Entry, text: &str) {
        match self.headline(text) {
            Some(headline) => self.apply(entry, entry.line, headline),
            None => self.identify_by_brackets(entry, text),
        }
    }

    /// The same for a text that is known to be his type, so that no word of it is his name.
    pub(crate) fn identify_by_type(&mut self, entry: &mut Entry, text: &str) {
        let (outside, remarks) = (brackets(text).0, asides(text));
        let is_grade = |remark: &String| pattern!("^(?:[12][a-c]|[cC]ore)$").is_match(remark);
        let text = if remarks.iter().all(is_grade) { &outside } else { text };
        match self.headline(text).filter(|headline| headline.written.is_none()) {
            Some(headline) => self.apply(entry, entry.line, headline),
            None => {
                let (count, unit) = counted(&outside);
                (entry.count, entry.unit) = (count.or(entry.count), tidy(unit));
                let remarks = remarks.into_iter().filter(|it| !is_grade(it)).map(|text| Phrase { text, closer: ',' });
                self.describe(entry, entry.line, "gear", remarks.collect());
            }
        }
    }

    /// "Name (3 Type) [20XP]: gear", where the type is whatever in the brackets is nothing else.
    pub(crate) fn identify_by_brackets(&mut self, entry: &mut Entry, text: &str) {
        let (stats, text) = take_stat_line(text);
        let mut rest = phrases(&text);
        let Some(mut head) = (!rest.is_empty()).then(|| rest.remove(0).text) else { return };
        // A name may have a comma in it.
        while !head.contains('(')
            && rest.first().is_some_and(|next| next.text.contains('(') && !self.vocabulary.is_like_item(&next.text))
        {
            head = format!("{head}, {}", rest.remove(0).text);
        }
        let (outside, mut beside) = (unpriced(&brackets(&head).0).to_owned(), asides(&head));
        let may_be_type = |aside: &String| {
            Fact::of(aside).is_none() && (!self.vocabulary.is_item(aside) || self.typed(aside).is_some())
        };
        let (name, written) = match beside.iter().rposition(may_be_type) {
            Some(at) => (Some(outside).filter(|name| !gist(name).is_empty()), beside.remove(at)),
            None => (None, outside),
        };
        let (count, mut unit) = counted(&written);
        if let Some((before, number)) = unit.rsplit_once(' ').filter(|(_, last)| whole(last).is_some()) {
            beside.push(number.to_owned());
            unit = before;
        }
        self.apply(
            entry,
            entry.line,
            Headline { unit: unit.to_owned(), count, name, beside, stats, rest, ..Headline::default() },
        );
    }
}
