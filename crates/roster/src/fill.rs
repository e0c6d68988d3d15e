//! Fills in a warrior's entry from labelled facts.

use watchsim_warriors::{Rank, Stat};

use crate::field::{Field, rank_named, yes_or_no};
use crate::phrase::{self, asides, brackets, key, phrases, split, tidy, whole, words};
use crate::roster::{Entry, Roster};
use crate::stats::stat_line;
use crate::status::Status;

/// Sets a fact that a warrior has only one of. Fails if he has another already.
fn set_once<T: PartialEq>(fact: &mut Option<T>, value: T) -> Option<()> {
    if fact.is_none() {
        *fact = Some(value);
        return Some(());
    }
    (*fact == Some(value)).then_some(())
}

impl Roster<'_> {
    /// Gives `entry` the `value` that the file has under `label`, on `line`.
    pub(crate) fn fill(&mut self, entry: &mut Entry, line: usize, label: &str, value: &str) {
        let (value, field) = (value.trim(), Field::named(label));
        if split(value, &[]).is_empty() || self.is_hopeless() {
            return;
        }
        if field.is_none()
            && entry.unit.is_empty()
            && !self.vocabulary.is_item(value)
            && self.vocabulary.exact_unit(value).is_some()
        {
            self.note(line, format!("took `{}` to give each warrior's type", tidy(label)));
            entry.unit = tidy(value);
        } else if field.and_then(|field| self.try_fill(entry, line, field, value)).is_none() {
            self.leave_unread(line, format!("`{}` under `{}`", tidy(value), tidy(label)));
        }
    }

    fn try_fill(&mut self, entry: &mut Entry, line: usize, field: Field, value: &str) -> Option<()> {
        match field {
            Field::Name => self.fill_name(entry, value)?,
            Field::Type | Field::Rank | Field::Who if rank_named(value).is_some() => entry.rank = rank_named(value),
            Field::Rank if key(value) == "leader" => self.add_items(entry, line, "rules", value),
            Field::Rank => self.fill_type(entry, self.vocabulary.unit(value).map(|_| value)?)?,
            Field::Type => self.fill_type(entry, value)?,
            Field::Who if entry.unit.is_empty() && self.headline(value).is_some() => self.identify(entry, value),
            Field::Who if entry.name.is_some() || self.vocabulary.exact_unit(value).is_some() => {
                self.fill_type(entry, value)?
            }
            Field::Who => self.fill_name(entry, value)?,
            Field::Count => {
                let remarks = asides(value);
                set_once(
                    &mut entry.count,
                    whole(brackets(value).0.trim_matches(['x', 'X', '×'])).or(phrase::models(value))?,
                )?;
                remarks.iter().for_each(|remark| self.leave_text_unread(line, remark));
            }
            Field::Experience => {
                let number = whole(value).and_then(|number| number.try_into().ok());
                set_once(&mut entry.experience, number.or(phrase::experience(value))?)?;
            }
            // One builder numbers the ranks.
            Field::Hero if whole(value) == Some(2) => entry.rank = Some(Rank::HiredSword),
            Field::Hero | Field::Hired if yes_or_no(value).is_none() => {
                self.try_fill(entry, line, Field::Who, value)?
            }
            Field::Hero if entry.rank == Some(Rank::HiredSword) => {}
            Field::Hero if yes_or_no(value)? => entry.rank = Some(Rank::Hero),
            Field::Hero => entry.rank = entry.rank.or(entry.heading_rank).or(Some(Rank::Henchman)),
            Field::Hired => entry.rank = yes_or_no(value)?.then_some(Rank::HiredSword).or(entry.rank),
            Field::FreeDagger => entry.free_dagger = Some(yes_or_no(value)?),
            Field::Flag(rule) => match yes_or_no(value) {
                Some(true) => self.add_items(entry, line, "rules", rule),
                Some(false) => {}
                None => self.add_items(entry, line, "gear", value),
            },
            Field::Status
                if pattern!(
                    "^(?:ok|okay|fine|fit|alive|active|ready|healthy|available|in play|fielded|",
                    "playing|recovered|hired|new)$"
                )
                .is_match(&words(value)) => {}
            Field::Status => {
                let mut said =
                    [value.to_owned()].into_iter().chain(phrases(value).into_iter().map(|phrase| phrase.text));
                entry.set_aside(
                    said.find_map(|text| Status::of_warrior(&text).or(Status::of_warrior(&brackets(&text).0)))?,
                );
            }
            Field::StatusIf(answer, status) if yes_or_no(value)? == answer => entry.set_aside(status),
            Field::Stats => self.fill_stats(entry, line, &stat_line(value)?),
            Field::Stat(stat) => self.fill_stat(entry, line, stat, value)?,
            Field::Save => {
                let cause = format!(
                    "the save of `{}` follows from his gear, not from the stated `{}`",
                    entry.label(),
                    tidy(value)
                );
                self.note(line, cause);
            }
            Field::Items(key) => self.add_items(entry, line, key, value),
            Field::Notes => self.add_notes(entry, line, value),
            Field::List => self.lists.push((line, tidy(value))),
            Field::Price if self.vocabulary.is_like_item(value) && !value.contains(|it: char| it.is_ascii_digit()) => {
                return None;
            }
            Field::StatusIf(..) | Field::Price | Field::Idle => {}
        }
        Some(())
    }

    /// A status or a count may stand beside the name, and the type too if nothing else gives it.
    fn fill_name(&mut self, entry: &mut Entry, value: &str) -> Option<()> {
        let later = phrases(value).into_iter().skip(1).map(|phrase| phrase.text);
        for remark in asides(value).into_iter().chain(later).chain(value.matches(['†', '✝']).map(str::to_owned)) {
            match (Status::of_warrior(&remark), phrase::times(&remark).or(phrase::models(&remark))) {
                (Some(status), _) => entry.set_aside(status),
                (_, Some(count)) => set_once(&mut entry.count, count)?,
                _ if Status::is_hinted(&remark) => self.leave_text_unread(entry.line, &remark),
                _ => {}
            }
        }
        set_once(&mut entry.name, tidy(value))
    }

    /// Of two values that claim to be his type, one that is not known is his name.
    fn fill_type(&mut self, entry: &mut Entry, value: &str) -> Option<()> {
        let mut typed = Entry { line: entry.line, ..Entry::default() };
        self.identify_by_type(&mut typed, value);
        let known = |unit: &str| self.vocabulary.unit(unit).map(|unit| &unit.name);
        match (known(&entry.unit), known(&typed.unit)) {
            _ if entry.unit.is_empty() => {}
            (Some(own), Some(other)) if own == other => {}
            (Some(_), None) => return set_once(&mut entry.name, tidy(value)),
            (None, Some(_)) => set_once(&mut entry.name, entry.unit.clone())?,
            _ => return None,
        }
        entry.set_aside(typed.status);
        entry.items.extend(typed.items);
        entry.unit = typed.unit;
        (entry.name, entry.rank) = (entry.name.take().or(typed.name), typed.rank.or(entry.rank));
        entry.experience = entry.experience.or(typed.experience);
        typed.count.map_or(Some(()), |count| set_once(&mut entry.count, count))
    }

    pub(crate) fn fill_stats(&mut self, entry: &mut Entry, line: usize, stats: &[(String, String)]) {
        stats.iter().for_each(|(heading, value)| self.fill(entry, line, heading, value));
    }

    fn fill_stat(&mut self, entry: &mut Entry, line: usize, stat: Stat, value: &str) -> Option<()> {
        let plain = value.split(['(', '*']).next().unwrap_or(value);
        let number = match key(plain).as_str() {
            // The mean: a type that rolls for its Movement does so by its own rule.
            "2d6" if stat == Stat::M => 7,
            _ if plain.starts_with('+') => {
                return crate::stats::change(&format!("{plain} {}", stat.heading())).map(|_| {
                    self.add_items(entry, line, "rules", &format!("{plain} {}", stat.heading()));
                });
            }
            _ => u8::try_from(whole(plain)?).ok().filter(|number| stat.range().contains(number))?,
        };
        if plain != value {
            self.note(line, format!("took {} `{}` of `{}` for {number}", stat.heading(), tidy(value), entry.label()));
        }
        set_once(&mut entry.stats[stat], number)
    }
}
