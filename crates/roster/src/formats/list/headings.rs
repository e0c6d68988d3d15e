//! The lines that are about the whole warband or a part of it: its title, its headings and its accounts.

use super::{Current, Reader, is_account, label_and_value};
use crate::description::Fact;
use crate::field::{Field, rank_named};
use crate::formats::markup::Line;
use crate::headline::{Headline, is_plural};
use crate::phrase::{Phrase, asides, brackets, is_prose, key, phrases, tidy, words};
use crate::status::Status;

impl Reader<'_, '_> {
    /// "Witch Hunters" above all the warriors is the warband, and not one of them.
    pub(super) fn is_subtitle(&self, text: &str, headline: &Headline) -> bool {
        let is_first = self.current.is_none() && self.roster.entries.is_empty() && self.roster.lists.is_empty();
        let has_gear = headline.rest.iter().any(|phrase| self.roster.vocabulary.is_like_item(&phrase.text));
        let names_list =
            phrases(text).iter().any(|phrase| self.roster.vocabulary.mentions_a_list(&phrase.text))
                && self.roster.vocabulary.unit(&headline.unit).is_some_and(|unit| {
                    is_plural(&headline.unit, unit) || self.roster.vocabulary.is_list(&headline.unit)
                });
        is_first && names_list && !has_gear && headline.count.is_none() && self.sections.innermost().rank.is_none()
    }

    /// Takes the type of warband from a line before the warriors.
    pub(super) fn subtitle(&mut self, line: &Line, text: &str) -> bool {
        let parts: Vec<String> =
            phrases(text).iter().flat_map(|it| [vec![brackets(&it.text).0], asides(&it.text)].concat()).collect();
        let lists =
            parts.iter().filter(|part| part.split(' ').count() < 6 && self.roster.vocabulary.mentions_a_list(part));
        let lists: Vec<(usize, String)> = lists
            .filter(|part| self.roster.vocabulary.is_list(crate::phrase::unpriced(part)))
            .map(|part| (line.number, crate::phrase::unpriced(part).to_owned()))
            .collect();
        let is_all_read = parts.iter().all(|part| {
            Fact::of(part).is_some() || part.split(' ').count() < 6 && self.roster.vocabulary.mentions_a_list(part)
        });
        if self.roster.lists.is_empty() {
            self.roster.lists.extend(lists.into_iter().take(1));
        }
        is_all_read
    }

    pub(super) fn title(&mut self, line: &Line, text: &str, headline: Option<&Headline>) -> bool {
        let is_warrior = headline.is_some_and(|it| {
            !self.is_subtitle(text, it)
                && (line.level != Some(1)
                    || it.count.is_some()
                    || !it.rest.is_empty() && !self.roster.vocabulary.mentions_a_list(text))
        });
        if is_warrior
            || self.has_kit(text) && line.level != Some(1) && !self.roster.vocabulary.mentions_a_list(text)
            || rank_named(label_and_value(text).0).is_some()
            || line.depth > 0 && line.level.is_none()
            || is_account(text)
        {
            return false;
        }
        let head = phrases(text).into_iter().next().map_or(String::new(), |phrase| phrase.text);
        if !self.subtitle(line, text) && is_prose(&head) && line.level.is_none() {
            self.roster.leave_text_unread(line.number, text);
            return true;
        }
        let names_a_warrior = |phrase: &Phrase| self.roster.headline(&phrase.text).is_some_and(|it| it.count.is_some());
        if self.has_kit(text) || phrases(text).iter().any(names_a_warrior) {
            self.roster.leave_unread(line.number, format!("`{}` is taken for the title, and otherwise", tidy(text)));
        }
        let stated = asides(&head)
            .into_iter()
            .rfind(|aside| Fact::of(aside).is_none() && !aside.contains(|it: char| it.is_ascii_digit()));
        if self.roster.lists.is_empty() {
            self.roster.lists.extend(stated.map(|list| (line.number, list)));
        }
        self.roster.title.get_or_insert(brackets(&head).0);
        true
    }

    /// Reads a line such as "Warband: Skaven", "Type: Captain" or "Name: Greta", if it is one.
    pub(super) fn label(&mut self, line: &Line, text: &str) -> bool {
        let (label, value) = label_and_value(text);
        let words = self.roster.vocabulary;
        let is_before_all = self.is_before_all();
        let field = match Field::named(label)
            .filter(|_| !value.is_empty() && !label.contains('(') && words.unit(label).is_none())
        {
            None if ["warbandname", "title"].contains(&&*key(label)) && !value.is_empty() => Field::List,
            Some(Field::Type)
                if is_before_all
                    && !self.roster.lists.iter().any(|(_, list)| words.is_list(list))
                    && words.mentions_a_list(value)
                    && (words.is_list(value) || self.roster.headline(value).is_none()) =>
            {
                Field::List
            }
            Some(field) => field,
            None => return false,
        };
        let is_nameless_above =
            |current: &Current| current.entry.name.is_none() && current.last + 1 == line.number && !line.follows_a_gap;
        match field {
            Field::List => {
                let title = self.current.take_if(|_| is_before_all).and_then(|current| current.entry.name);
                let head = phrases(value).into_iter().next().map_or(String::new(), |phrase| phrase.text);
                let (outside, within) =
                    (brackets(&head).0, asides(&head).into_iter().rfind(|aside| Fact::of(aside).is_none()));
                let is_title = !words.mentions_a_list(&outside)
                    && (within.is_some() || key(label) != "warbandtype" && Field::named(label) != Some(Field::Type));
                self.roster.title = title.or(self.roster.title.take()).or(is_title.then(|| outside.clone()));
                self.roster.clues.push(value.to_owned());
                let list = within
                    .filter(|within| words.mentions_a_list(within) || !words.mentions_a_list(&outside))
                    .unwrap_or(outside);
                self.roster.lists.extend((Field::named(label).is_some()).then_some((line.number, list)));
            }
            Field::Type => {
                if self
                    .current
                    .as_ref()
                    .is_none_or(|current| !current.entry.unit.is_empty() && current.line.level.is_none())
                {
                    self.start(line);
                }
                self.detail(line, text);
            }
            Field::Name | Field::Who
                if pattern!(r"(?i)\btype ?:").is_match(value) && !(is_before_all && words.mentions_a_list(value)) =>
            {
                self.start(line);
                self.detail(line, &format!("Name: {value}"));
            }
            Field::Name if self.current.as_ref().is_some_and(is_nameless_above) => self.detail(line, text),
            Field::Name
                if is_before_all && self.roster.title.is_none() && asides(value).iter().any(|it| words.is_list(it)) =>
            {
                self.title(line, value, None);
            }
            Field::Name => {
                match self.roster.headline(value).filter(|headline| headline.name.is_some() && value.contains('(')) {
                    Some(headline) => self.warrior(line, headline),
                    None => {
                        self.start(line);
                        self.detail(line, text);
                    }
                }
            }
            _ => return false,
        }
        self.has_begun = true;
        true
    }

    /// Reads a heading that gives a rank or a status, or such a label with what it applies to.
    pub(super) fn heading(&mut self, line: &Line, text: &str, headline: Option<&Headline>) -> bool {
        let (label, value) = label_and_value(text);
        let is_own = self.current.as_ref().is_some_and(|it| {
            line.level.is_none() && (line.depth > it.line.depth || !line.follows_a_gap && !text.ends_with(':'))
        });
        let is_bare = phrases(value)
            .iter()
            .all(|phrase| matches!(Fact::of(&phrase.text), Some(Fact::Price | Fact::Number | Fact::Models(_))));
        if let Some(rank) = rank_named(label).filter(|_| is_bare && headline.is_none()) {
            let is_singular = pattern!(r"(?i)(?:hero|man|sword|talent|promoted)$").is_match(label);
            if is_own && is_singular {
                return false;
            }
            self.finish();
            self.sections.begin(line, None, Some(rank));
            return true;
        }
        let is_label_of_his = self.current.is_some()
            && (is_own && (Fact::of(text).is_some() || Field::named(label).is_some())
                || self.roster.vocabulary.is_item(text));
        let is_warrior = self
            .roster
            .headline(label)
            .is_some_and(|it| it.count.is_some() || it.name.is_some() || !is_bare || key(label) != "warriors")
            || headline.is_some_and(|_| {
                Status::of_warrior(label).is_none() && !text.contains(':') && !is_bare && line.level.is_none()
            });
        let is_the_roster = Status::of_heading(label) == Some(Status::InPlay)
            && headline
                .is_some_and(|it| it.count.is_none() && it.rest.is_empty() && self.roster.vocabulary.is_list(&it.unit));
        let is_warrior = is_warrior && !is_the_roster;
        let may_head =
            line.level.is_some() || text.contains([':', '|']) || !is_prose(text) && label.split(' ').count() <= 4;
        let is_a_sum = is_account(text) && is_bare && !value.is_empty();
        let is_other = is_label_of_his || is_warrior || is_a_sum;
        let Some(status) = Status::of_heading(label).or(Status::of_warrior(label)).filter(|_| may_head && !is_other)
        else {
            return false;
        };
        let is_a_plain_line = !is_bare && line.level.is_none() || is_account(text);
        let heads_a_warrior = headline.is_some() && line.level.is_some() && !is_bare;
        if status == Status::InPlay && is_a_plain_line || status != Status::Past && heads_a_warrior {
            return false;
        }
        if !is_own || line.depth <= self.current.as_ref().map_or(0, |current| current.line.depth) {
            self.finish();
        }
        if is_bare || line.level.is_some() {
            self.sections.begin(line, Some(status), None);
        } else if matches!(status, Status::Dead | Status::Absent) {
            self.roster.mentions.push((line.number, status, text.to_owned()));
        } else if status == Status::Past {
            self.roster.leave_text_unread(line.number, text);
        } else {
            self.note_left_out(line, value, status);
        }
        true
    }

    /// A line of the campaign's accounts. Those that are the warband's, and not one warrior's, end the warrior above.
    pub(super) fn account(&mut self, line: &Line, text: &str) {
        let said = words(text);
        let size = pattern!(r"\b(?:models|size|members|warriors) (\d+)\b|\b(\d+) (?:models|members|warriors)\b")
            .captures(&said);
        let size = size.and_then(|parts| parts.get(1).or(parts.get(2))?.as_str().parse().ok());
        let is_his = self.current.as_ref().is_some_and(|it| {
            line.depth > it.line.depth || !line.follows_a_gap && (it.line.level.is_some() || it.has_flat_items)
        });
        let has_gear =
            said.split(' ').any(|word| self.roster.vocabulary.catalogue.gear(word).is_some_and(|it| it.cost > 0));
        if is_his && (has_gear || Field::named(label_and_value(text).0).is_some()) {
            return self.detail(line, text);
        }
        self.roster.stated_size = size.map(|size| (line.number, size)).or(self.roster.stated_size);
        if (has_gear || Status::is_hinted(text)) && !said.contains("stash") && !said.contains("lost") {
            self.roster.leave_text_unread(line.number, text);
        }
        if !is_his && !pattern!("^(?:total|subtotal|sum|cost|upkeep)").is_match(&said) {
            self.finish();
        }
    }
}
