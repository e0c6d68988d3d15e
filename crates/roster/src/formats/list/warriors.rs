//! The lines that start a warrior, go on about him, or end him.

use watchsim_warriors::gist;

use super::{Current, Reader, joined, label_and_value};
use crate::description::Fact;
use crate::field::Field;
use crate::formats::markup::Line;
use crate::headline::Headline;
use crate::phrase::{asides, brackets, counted, is_like_a_name, is_price, is_prose, phrases, tidy};
use crate::roster::{Entry, Item};
use crate::status::Status;

impl Reader<'_, '_> {
    pub(super) fn warrior(&mut self, line: &Line, headline: Headline) {
        let words = self.roster.vocabulary;
        let unit = words.unit(&headline.unit);
        if matches!(self.sections.innermost().status, Status::Stored | Status::Lost) {
            self.sections.end_caption();
        }
        let is_heading_of_his = |current: &Current| {
            let (entry, above) = (&current.entry, &current.line);
            let leads_in = above.level.is_some() && line.level.is_none()
                || line.depth > above.depth
                || above.cells[0].ends_with(':');
            match entry.unit.is_empty() {
                true => headline.name.is_none() && (leads_in || !line.follows_a_gap) && line.level.is_none(),
                false => {
                    leads_in
                        && entry.items.is_empty()
                        && words.unit(&entry.unit).map(|it| &it.name) == unit.map(|it| &it.name)
                }
            }
        };
        match self.current.as_mut().filter(|current| is_heading_of_his(current)) {
            Some(current) => {
                if current.entry.unit.is_empty() && current.line.level.is_some() {
                    let lent = current.entry.name.clone().map(|name| (current.line.number, name));
                    self.sections.innermost_mut().into_iter().for_each(|section| section.lent_name.clone_from(&lent));
                } else if headline.name.is_some() || headline.count.is_some() {
                    // Each line under "2 Champions" may be one of them.
                    current.entry.count = None;
                }
                if let Some(name) =
                    current.entry.name.as_deref().filter(|name| {
                        current.entry.unit.is_empty() && (Status::is_hinted(name) || !is_like_a_name(name))
                    })
                {
                    self.roster.note(current.line.number, format!("took `{name}` for the name of the warrior below"));
                }
                current.line.depth = line.depth.min(current.line.depth);
                if line.cells.len() == 1 && !headline.rest.is_empty() {
                    current.line.depth = line.depth;
                }
            }
            None => {
                if let Some((number, name)) = self.sections.innermost_mut().and_then(|section| section.lent_name.take())
                {
                    self.roster.leave_unread(number, format!("the heading `{name}`"));
                }
                self.start(line);
                if line.level.is_some() {
                    self.sections.begin(line, None, None);
                }
            }
        }
        if let Some(current) = &mut self.current {
            self.roster.apply(&mut current.entry, line.number, headline);
            current.last = line.number;
        }
    }

    /// A line that names no known type, and is no heading that is known.
    pub(super) fn other(&mut self, line: &Line, text: &str, status: Status) {
        let (label, value) = label_and_value(text);
        let first = phrases(text).into_iter().next().map_or(String::new(), |phrase| brackets(&phrase.text).0);
        let has_kit = self.has_kit(text);
        let is_detail = self.is_detail(text);
        if let Some(current) = &mut self.current {
            let is_below = line
                .level
                .map_or(line.depth > current.line.depth, |level| current.line.level.is_some_and(|above| level > above));
            let is_group = self.roster.vocabulary.is_plural_type(&current.entry.unit);
            let is_his_gear = !line.follows_a_gap
                && !current.entry.unit.is_empty()
                && current.entry.items.is_empty()
                && !is_like_a_name(&first)
                && has_kit
                && phrases(text).first().is_some_and(|phrase| phrase.closer == ',');
            if is_group
                && current.entry.items.is_empty()
                && !is_detail
                && has_kit
                && is_like_a_name(&first)
                && (is_below || current.line.level.is_some())
            {
                let Current { entry, line: above, .. } = self.current.take().expect("there is a group");
                self.roster.note(above.number, format!("took each name under `{}` for one of them", entry.unit));
                self.sections.begin(&above, None, None).unit = Some(entry.unit);
            } else if let Some(Field::Items(key)) =
                Field::named(label).filter(|_| value.is_empty() && (is_below || line.level.is_none()))
            {
                return (current.key, current.last) = (key, line.number);
            } else if line.level.is_none()
                && (is_detail
                    || !is_prose(&first)
                        && !text.ends_with(':')
                        && (is_below || is_his_gear || current.has_flat_items && !line.follows_a_gap && !has_kit))
            {
                return self.detail(line, text);
            } else if is_below && matches!(Field::named(label), Some(Field::Stats)) {
                return;
            }
        }
        let has_facts = asides(text)
            .iter()
            .chain(phrases(text).iter().skip(1).map(|it| &it.text))
            .any(|it| matches!(Fact::of(it), Some(Fact::Experience(_) | Fact::Price | Fact::Rank(_))));
        let is_stranger = !is_detail
            && !is_prose(&first)
            && (has_kit
                || counted(&first).0.is_some() && first.split(' ').count() <= 3 && is_like_a_name(&first)
                || has_facts && text.contains('('));
        if is_price(text) {
        } else if matches!(status, Status::Dead | Status::Absent) && line.level.is_none() {
            self.finish();
            self.roster.mentions.push((line.number, status, text.to_owned()));
        } else if status == Status::Past && line.level.is_none() {
            self.roster.leave_text_unread(line.number, text);
        } else if matches!(Field::named(label), Some(Field::Items(_))) && value.is_empty() {
            self.finish();
            self.roster.note(
                line.number,
                format!("took `{}`, which is no warrior's, for what the warband has in store", tidy(label)),
            );
            self.sections.begin(line, Some(Status::Stored), None);
        } else if is_stranger || !is_detail && (line.level.is_some() || !is_prose(text) && phrases(text).len() <= 2) {
            self.stranger(line, text, is_stranger);
        } else {
            self.roster.leave_text_unread(line.number, text);
        }
    }

    /// A warrior of no known type, or else a name whose type may follow, or a heading that is not known.
    pub(super) fn stranger(&mut self, line: &Line, text: &str, is_warrior: bool) {
        let unit = self.sections.innermost().unit;
        self.start(line);
        if !is_warrior && (line.level.is_some() || text.ends_with(':')) {
            self.sections.begin(line, None, None);
        }
        let Some(Current { entry, .. }) = &mut self.current else { return };
        let (name, rest) = label_and_value(text);
        match unit {
            Some(unit) if is_warrior => {
                self.roster.identify(entry, &format!("{name} ({unit}): {rest}"));
                entry.count = entry.count.or(Some(1));
            }
            _ if is_warrior && line.level.is_none() => self.roster.identify_by_brackets(entry, text),
            _ => self.roster.fill(entry, line.number, "name", text.trim_end_matches(':')),
        }
    }

    /// "Prayer for the Matriarch: Soulfire", or "Greta: Step Aside", away from the warrior's own lines.
    pub(super) fn give_by_name(&mut self, line: &Line, text: &str) -> bool {
        let (label, item) = label_and_value(text);
        let is_spell = self.roster.vocabulary.is_spell(item);
        let is_a_name = self.roster.entries.iter().any(|entry| entry.name.as_deref() == Some(label));
        if !(is_spell || is_a_name && self.roster.vocabulary.is_item(item)) || Field::named(label).is_some() {
            return false;
        }
        let said: Vec<String> = label.split(' ').map(gist).filter(|word| word.len() > 3).collect();
        let is_named =
            |entry: &&mut Entry| entry.unit.split(' ').chain([entry.label()]).any(|it| said.contains(&gist(it)));
        let mut named = self
            .roster
            .entries
            .iter_mut()
            .chain(self.current.as_mut().map(|current| &mut current.entry))
            .filter(is_named);
        let (Some(entry), None) = (named.next(), named.next()) else { return false };
        let key = if is_spell { "spells" } else { "gear" };
        entry.items.push(Item { text: tidy(item), count: None, key, line: line.number });
        let cause = format!("gave `{}` to `{}`", tidy(item), entry.label());
        self.roster.note(line.number, cause);
        true
    }

    pub(super) fn detail(&mut self, line: &Line, text: &str) {
        let Some(current) = &mut self.current else { return self.roster.leave_text_unread(line.number, text) };
        let is_flat = line.depth <= current.line.depth;
        let is_adrift = line.follows_a_gap
            && is_flat
            && current.line.level.is_none()
            && !current.entry.items.is_empty()
            && !current.has_flat_items;
        if is_adrift || line.depth < current.line.depth {
            self.roster.note(line.number, format!("took `{}` to be said of `{}`", tidy(text), current.entry.label()));
        }
        self.roster.describe_line(&mut current.entry, line.number, current.key, text);
        current.has_flat_items |= is_flat;
        current.last = line.number;
    }

    pub(super) fn start(&mut self, line: &Line) {
        let is_caption = |current: &mut Current| {
            let is_plural = self.roster.vocabulary.is_plural_type(&current.entry.unit);
            let leads_in = current.line.level.is_some() && line.level.is_none()
                || line.depth > current.line.depth
                || current.line.cells[0].ends_with(':');
            is_plural
                && leads_in
                && current.entry.is_bare()
                && current.entry.count.is_none()
                && current.entry.name.is_none()
        };
        if let Some(Current { entry, .. }) = self.current.take_if(is_caption) {
            self.roster.note(entry.line, format!("took `{}` for a heading, and not for a warrior", entry.unit));
        }
        self.finish();
        let entry = self.sections.entry(line.number);
        self.current =
            Some(Current { entry, line: line.clone(), last: line.number, has_flat_items: false, key: "gear" });
    }

    pub(super) fn finish(&mut self) {
        let Some(Current { mut entry, line, .. }) = self.current.take() else { return };
        if entry.unit.is_empty()
            && entry.is_bare()
            && entry.count.is_none()
            && self.roster.headline(entry.label()).is_none()
        {
            return match entry.status {
                Status::Dead | Status::Absent => {
                    self.roster.mentions.push((line.number, entry.status, entry.label().to_owned()))
                }
                Status::InPlay | Status::Past if line.level.is_some() => {
                    self.roster.leave_unread(line.number, format!("the heading `{}`", entry.label()))
                }
                Status::InPlay | Status::Past => self.roster.leave_text_unread(line.number, &joined(&line.cells)),
                status => self.note_left_out(&line, entry.label(), status),
            };
        }
        let is_many = self.roster.vocabulary.is_plural_type(&entry.unit);
        let has_count = entry.count.or(entry.name.as_deref().and_then(|name| counted(name).0)).is_some();
        if is_many && !has_count && entry.parts.is_empty() && entry.status == Status::InPlay {
            let names = entry.name.as_deref().map_or(1, |name| pattern!(r",|&|\band\b").split(name).count());
            self.roster.note(line.number, format!("`{}` has no count, and is taken for {names}", entry.unit));
            entry.count = Some(names);
        }
        self.roster.add(entry);
    }
}
