//! What is said of a warrior after his name and type: items, facts, and labels that sort them.

use watchsim_warriors::{GearClass, Rank};

use crate::field::{Field, rank_named};
use crate::phrase::{
    self, Phrase, asides, brackets, counted, is_price, is_prose, key, phrases, split, tidy, unpriced, whole, words,
};
use crate::roster::{Entry, Item, MOST_ITEMS, Roster};
use crate::stats::{StatLine, stat_line, take_stat_line};
use crate::status::Status;

/// A phrase that is neither a name nor an item.
pub(crate) enum Fact {
    Stats(StatLine),
    Experience(u16),
    Models(usize),
    Rank(Rank),
    Status(Status),
    Price,
    /// A count, a price or experience.
    Number,
}

impl Fact {
    pub(crate) fn of(text: &str) -> Option<Self> {
        if text.contains(|letter: char| letter.is_ascii_digit()) {
            let numeric = whole(text.trim_start_matches('#'))
                .map(|_| Self::Number)
                .or_else(|| stat_line(text).map(Self::Stats))
                .or_else(|| phrase::experience(text).map(Self::Experience))
                .or_else(|| phrase::models(text).or(phrase::times(text)).map(Self::Models))
                .or_else(|| is_price(text).then_some(Self::Price));
            if numeric.is_some() {
                return numeric;
            }
        }
        let is_plain = !text.contains(['(', '[']);
        rank_named(text)
            .filter(|_| is_plain)
            .map(Self::Rank)
            .or_else(|| Status::of_warrior(text).filter(|_| is_plain).map(Self::Status))
    }
}

/// The count and the gear in "2 with spears".
fn part_of_a_group(text: &str) -> Option<(usize, &str)> {
    let (count, rest) = counted(text);
    let join =
        pattern!(r"(?i)^(?:of them |models? )?(?:(?:armed )?with |w/ ?|has |have |carry |carries )").find(rest)?;
    Some((count?, &rest[join.end()..]))
}

impl Roster<'_> {
    /// Reads a line of text about a warrior. Its items go under `key` until a label says otherwise.
    pub(crate) fn describe_line(&mut self, entry: &mut Entry, line: usize, key: &'static str, text: &str) {
        let (stats, text) = take_stat_line(text);
        self.fill_stats(entry, line, &stats);
        self.describe(entry, line, key, phrases(&text));
    }

    pub(crate) fn describe(&mut self, entry: &mut Entry, line: usize, mut key: &'static str, phrases: Vec<Phrase>) {
        let (mut phrases, first_part) = (phrases.into_iter().peekable(), entry.parts.len());
        while let Some(Phrase { mut text, mut closer }) = phrases.next() {
            let (before, label) = if closer == ',' { (text.clone(), None) } else { self.label_ending(&text, closer) };
            text = before;
            // A remark after a dash or a colon belongs to the item, as one in brackets does.
            while label.is_none() && closer != ',' && !text.is_empty() && Fact::of(&text).is_none() {
                let leads_on = pattern!("^(?:hates?|hatred|bitter enmity|mad+ness)$").is_match(&words(&text));
                let is_remark = |next: &Phrase| {
                    leads_on
                        || whole(&next.text).or(phrase::times(&next.text)).is_some()
                        || Status::of_item(&next.text).is_some() && Status::of_warrior(&next.text).is_none()
                };
                let Some(remark) = phrases.next_if(is_remark) else { break };
                (text, closer) = (format!("{text} ({})", remark.text), remark.closer);
            }
            if let Some((models, gear)) = part_of_a_group(&text) {
                entry.parts.push((models, Vec::new()));
                text = gear.to_owned();
            }
            let common = entry.items.len();
            self.add_phrase(entry, line, key, &text);
            if let Some((_, items)) = entry.parts[first_part..].last_mut() {
                items.extend(entry.items.drain(common..));
            }
            match label.and_then(|label| Some((Field::named(&label)?, label))) {
                Some((Field::Items(next), _)) => key = next,
                Some((Field::Stats, _)) | None => {}
                Some((Field::Notes, label)) => {
                    let notes: Vec<String> = phrases.by_ref().map(|phrase| phrase.text).collect();
                    self.fill(entry, line, &label, &notes.join(", "));
                }
                Some((_, label)) => {
                    phrases.next().into_iter().for_each(|value| self.fill(entry, line, &label, &value.text))
                }
            }
        }
    }

    /// The text before a label, and the label. In "Flail (60 GC) Spell: Warpfire" it has stuck to an item.
    fn label_ending(&self, text: &str, closer: char) -> (String, Option<String>) {
        let is_label = |label: &str| {
            let is_value = matches!(
                Field::named(label),
                None | Some(Field::Flag(_) | Field::Hero | Field::Hired | Field::Who | Field::StatusIf(..))
            );
            !is_value && !label.contains(|it: char| it.is_ascii_digit() || it == ')')
        };
        let stuck = text.rsplit_once(' ').filter(|(before, label)| {
            closer == ':'
                && is_label(label)
                && (before.ends_with(')') || self.vocabulary.is_item(before) || Fact::of(before).is_some())
        });
        match stuck {
            _ if is_label(text)
                && (closer == ':'
                    || !self.vocabulary.is_item(text)
                        && !matches!(Field::named(text), Some(Field::Price | Field::Idle))) =>
            {
                (String::new(), Some(text.to_owned()))
            }
            Some((before, label)) if !self.vocabulary.is_item(text) || before.ends_with(')') => {
                (before.to_owned(), Some(label.to_owned()))
            }
            _ => (text.to_owned(), None),
        }
    }

    /// Adds each of a list such as "2x Dagger, Wizard (Zzap!, Led'z Go)".
    pub(crate) fn add_items(&mut self, entry: &mut Entry, line: usize, key: &'static str, list: &str) {
        if key == "gear" && list.contains([':', '–', '—']) || list.contains(" - ") || part_of_a_group(list).is_some()
        {
            return list.lines().for_each(|text| self.describe(entry, line, key, phrases(text)));
        }
        split(list, &[',', ';', '\n', '|']).into_iter().for_each(|text| self.add_phrase(entry, line, key, text));
    }

    /// Free text is heeded where it is plainly a status or an item.
    pub(crate) fn add_notes(&mut self, entry: &mut Entry, line: usize, notes: &str) {
        let all = phrases(&notes.replace('\n', ", "));
        let is_plain = |phrase: &&Phrase| {
            Fact::of(&phrase.text).is_some_and(|it| !matches!(it, Fact::Number | Fact::Models(_)))
                || self.vocabulary.is_item(&phrase.text)
        };
        if !all.iter().all(|phrase| is_plain(&phrase)) {
            all.iter().filter_map(|phrase| Status::of_warrior(&phrase.text)).for_each(|status| entry.set_aside(status));
            return self.leave_unread(line, format!("the note `{}`", tidy(notes)));
        }
        for item in all.iter().filter(|phrase| Fact::of(&phrase.text).is_none()) {
            self.note(line, format!("gave `{}` the `{}` that is in his notes", entry.label(), tidy(&item.text)));
        }
        self.describe(entry, line, "gear", all);
    }

    fn add_phrase(&mut self, entry: &mut Entry, line: usize, key: &'static str, text: &str) {
        if entry.items.len() > MOST_ITEMS || self.is_hopeless() {
            return;
        }
        let text = &*pattern!(
            r"(?i)^(?:so|now|knows|got|rolled|suffers from|(?:has )?learn[te]d?|(?:spell|prayer|skill) is) "
        )
        .replace(text, "");
        let text = &*pattern!(r"(?i)^\d+ ?gc (\D)").replace(text, "$1");
        let outside = brackets(text).0;
        // On the chart of injuries, to have been captured is in the past.
        let is_injury = key == "injuries" && self.vocabulary.is_item(&outside);
        if let Some(fact) = Fact::of(text).filter(|_| !is_injury) {
            return self.add_fact(entry, line, fact, text);
        }
        if let Some(fact) = Fact::of(&outside).filter(|_| !is_injury).or(outside.is_empty().then_some(Fact::Price)) {
            self.add_fact(entry, line, fact, &outside);
            return asides(text).iter().for_each(|aside| self.add_phrase(entry, line, key, aside));
        }
        let gear = self.vocabulary.catalogue.gear(counted(&outside).1);
        let may_die = gear.as_ref().is_some_and(|gear| gear.class == GearClass::NotSimulated)
            || self.vocabulary.unit(counted(&outside).1).is_some();
        let mut remarks = asides(text);
        let count = remarks.len();
        remarks.retain(|remark| match Fact::of(remark) {
            Some(Fact::Status(Status::Dead | Status::Planned)) if may_die => true,
            Some(Fact::Status(Status::Planned)) if gear.is_some() => true,
            Some(fact @ (Fact::Status(_) | Fact::Experience(_) | Fact::Price)) => {
                self.add_fact(entry, line, fact, remark);
                false
            }
            _ => true,
        });
        let text = match &remarks[..] {
            _ if remarks.len() == count && unpriced(&outside) == outside => text.to_owned(),
            [] => unpriced(&outside).to_owned(),
            remarks => format!("{} ({})", unpriced(&outside), remarks.join(", ")),
        };
        let (count, name) = self.vocabulary.counted(&text);
        match phrase::key(name).as_str() {
            "nodagger" | "nofreedagger" => entry.free_dagger = Some(false),
            _ if is_prose(name) && self.vocabulary.items_in(&outside).is_none() => self.leave_text_unread(line, &text),
            _ => entry.items.push(Item { text: tidy(name), count, key, line }),
        }
    }

    fn add_fact(&mut self, entry: &mut Entry, line: usize, fact: Fact, text: &str) {
        match fact {
            Fact::Stats(stats) => self.fill_stats(entry, line, &stats),
            Fact::Experience(points) => self.fill(entry, line, "experience", &points.to_string()),
            Fact::Models(count) => self.fill(entry, line, "count", &count.to_string()),
            Fact::Rank(rank) => entry.rank = Some(rank),
            Fact::Status(status) => entry.set_aside(status),
            // No warband has so many models, and a total is often left without its unit.
            Fact::Number
                if whole(text).is_some_and(|number| number > crate::headline::LARGEST_GROUP)
                    || key(text) == "0"
                    || text.starts_with('#') => {}
            Fact::Number => self.leave_unread(line, format!("the number {}", tidy(text))),
            Fact::Price => {}
        }
    }
}
