//! A roster as its player wrote it, whatever the format, and the account of what was not understood.

use watchsim_settings::{Fault, Faults, Place};
use watchsim_tabletop::MAX_MODELS;
use watchsim_warriors::{ByStat, Rank};

use crate::phrase::{counted, tidy, words};
use crate::status::Status;
use crate::vocabulary::Vocabulary;

/// Far more than a warband file takes for one warrior, and few enough to match quickly.
pub(crate) const MOST_ITEMS: usize = 100;
/// The most guesses that are reported, and the most unread parts.
const MOST_NOTES: usize = 100;
/// A file with more that is not understood is no roster, and reading each such part is slow.
const MOST_UNREAD: usize = 500;
/// A diary may hold the roster many times over.
const MOST_SET_ASIDE: usize = 10 * MAX_MODELS;

/// Nothing in it has been matched to the rules yet.
#[derive(Clone)]
pub(crate) struct Roster<'a> {
    pub vocabulary: &'a Vocabulary,
    pub file: String,
    pub title: Option<String>,
    /// What the file calls the type of warband, each time that it does, by line.
    pub lists: Vec<(usize, String)>,
    /// Other text that may name the type of warband, the likeliest first.
    pub clues: Vec<String>,
    pub entries: Vec<Entry>,
    /// The warriors who are not in play.
    set_aside: Vec<Entry>,
    /// Lines that say that someone is dead or absent, but are not his own.
    pub mentions: Vec<(usize, Status, String)>,
    /// How many models the file says that it has, and where.
    pub stated_size: Option<(usize, usize)>,
    /// What was guessed, left out or not read.
    pub notes: Vec<Fault>,
    /// The places of what was not read.
    pub unread: Vec<String>,
    /// The warriors who are in play, but cannot be simulated.
    pub not_simulated: Vec<String>,
    guesses: usize,
    times_unread: usize,
    pub faults: Faults,
}

/// A warrior, or a group of like henchmen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    /// 0 in a format that has no lines.
    pub line: usize,
    pub name: Option<String>,
    pub unit: String,
    /// The words from which `unit` was picked out. They are his type if his list has no `unit`.
    pub written: Option<String>,
    pub count: Option<usize>,
    pub rank: Option<Rank>,
    /// That of the heading above him.
    pub heading_rank: Option<Rank>,
    pub status: Status,
    /// The line of the outermost heading that gave him his status.
    pub section: usize,
    pub experience: Option<u16>,
    pub stats: ByStat<Option<u8>>,
    pub free_dagger: Option<bool>,
    pub items: Vec<Item>,
    /// Parts of the group that have more of their own, as in "2 with spears": how many models, and what.
    pub parts: Vec<(usize, Vec<Item>)>,
}

/// Anything that a warrior has.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// With any remarks in brackets.
    pub text: String,
    pub count: Option<usize>,
    /// The key of `[[warrior]]` that its heading suggests, which is often the wrong one.
    pub key: &'static str,
    pub line: usize,
}

impl Entry {
    pub(crate) fn models(&self) -> usize {
        self.count.unwrap_or(1)
    }

    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.unit)
    }

    /// Whether nothing is said of him but who he is.
    pub(crate) fn is_bare(&self) -> bool {
        self.items.is_empty() && self.parts.is_empty() && self.stats == ByStat::default() && self.experience.is_none()
    }

    /// The first reason not to play him stands.
    pub(crate) fn set_aside(&mut self, status: Status) {
        if self.status == Status::InPlay {
            self.status = status;
        }
    }
}

impl<'a> Roster<'a> {
    pub(crate) fn new(file: &str, vocabulary: &'a Vocabulary) -> Self {
        let (title, lists, clues, entries, set_aside, mentions) = Default::default();
        let (stated_size, notes, unread, not_simulated, guesses, faults) = Default::default();
        let file = file.to_owned();
        Self {
            vocabulary,
            file,
            title,
            lists,
            clues,
            entries,
            set_aside,
            mentions,
            stated_size,
            notes,
            unread,
            not_simulated,
            guesses,
            times_unread: 0,
            faults,
        }
    }

    pub(crate) fn place(&self, line: usize) -> Place {
        if line == 0 { Place::file(&self.file) } else { Place::line(&self.file, line) }
    }

    /// A guess, or something that is understood and left out. The same is said once.
    pub(crate) fn note(&mut self, line: usize, cause: String) {
        if self.guesses <= MOST_NOTES && self.notes.iter().all(|known| known.cause != cause) {
            self.guesses += 1;
            self.notes.push(match self.guesses > MOST_NOTES {
                true => Fault::new(self.place(0), "there are more guesses than can be shown", ""),
                false => Fault::new(self.place(line), cause, ""),
            });
        }
    }

    /// Something that is not understood. `what` names it.
    pub(crate) fn leave_unread(&mut self, line: usize, what: String) {
        self.times_unread += 1;
        if self.times_unread == MOST_UNREAD + 1 {
            let cause = format!("the file has more than the limit of {MOST_UNREAD} parts that are not understood");
            self.refuse(line, cause, "keep only the roster in it");
        }
        let note = Fault::new(self.place(line), format!("{what} is not read"), "");
        if self.unread.len() <= MOST_NOTES && !self.notes.contains(&note) {
            self.unread.push(note.place.to_string());
            self.notes.push(match self.unread.len() > MOST_NOTES {
                true => Fault::new(self.place(line), "more is not read, from here on, than can be shown", ""),
                false => note,
            });
        }
    }

    pub(crate) fn leave_text_unread(&mut self, line: usize, text: &str) {
        self.leave_unread(line, format!("`{}`", tidy(text)));
    }

    /// A warrior who should take the field, and cannot.
    pub(crate) fn leave_out(&mut self, entry: &Entry, cause: String, remedy: &str) {
        self.notes.push(Fault::new(self.place(entry.line), format!("{cause}, so he is left out"), remedy));
        let who = if entry.unit.is_empty() { entry.label() } else { &entry.unit };
        self.not_simulated.push(if who.is_empty() { "a warrior of no type" } else { who }.replace([',', ';'], " /"));
    }

    pub(crate) fn refuse(&mut self, line: usize, cause: impl Into<String>, remedy: impl Into<String>) {
        self.faults.push(Fault::new(self.place(line), cause, remedy));
    }

    /// Whether reading on would only delay the refusal.
    pub(crate) fn is_hopeless(&self) -> bool {
        !self.faults.is_empty()
            || self.entries.len() + self.not_simulated.len() > MAX_MODELS
            || self.set_aside.len() > MOST_SET_ASIDE
    }

    pub(crate) fn add(&mut self, mut entry: Entry) {
        if let Some(name) = entry.name.take_if(|_| entry.unit.is_empty()) {
            self.identify(&mut entry, &name);
        }
        if let (None, Some((Some(count), name))) = (entry.count, entry.name.as_deref().map(counted))
            && entry.rank.or(entry.heading_rank).is_none_or(|rank| rank == Rank::Henchman)
            && self.vocabulary.unit(&entry.unit).is_none_or(|unit| unit.rank == Rank::Henchman)
        {
            self.note(entry.line, format!("took `{}` for a group of {count}", entry.label()));
            (entry.count, entry.name) = (Some(count), Some(name.to_owned()));
        }
        if entry.items.len() + entry.parts.iter().map(|(_, items)| items.len() + 1).sum::<usize>() > MOST_ITEMS {
            let cause = format!("`{}` has more than the limit of {MOST_ITEMS} items and rules", entry.label());
            self.refuse(entry.line, cause, "give him fewer");
        } else if entry.status != Status::InPlay {
            self.set_aside.push(entry);
        } else if entry.count == Some(0) {
            self.note(entry.line, format!("`{}` has a count of 0, and is left out", entry.label()));
        } else if entry.unit.is_empty() {
            self.leave_out(&entry, "a warrior has no type".to_owned(), "give his type");
        } else {
            self.add_in_parts(entry);
        }
    }

    fn add_in_parts(&mut self, mut entry: Entry) {
        let parts = std::mem::take(&mut entry.parts);
        let in_parts = parts.iter().map(|(count, _)| *count).fold(0, usize::saturating_add);
        if entry.count.is_some_and(|count| count < in_parts) {
            self.note(
                entry.line,
                format!("the parts of `{}` come to {in_parts} models, and so many are played", entry.label()),
            );
        }
        let rest = entry.count.unwrap_or(in_parts.max(1)).saturating_sub(in_parts);
        for (count, items) in parts.into_iter().filter(|(count, _)| *count > 0) {
            self.entries.push(Entry {
                count: Some(count),
                items: [items, entry.items.clone()].concat(),
                ..entry.clone()
            });
        }
        if rest > 0 {
            self.entries.push(Entry { count: entry.count.map(|_| rest), ..entry });
        }
    }

    /// Settles who is in play, once the whole file is read.
    pub(crate) fn settle(&mut self) {
        if self.entries.is_empty() {
            self.revive_the_fullest_section();
        }
        for (line, status, text) in std::mem::take(&mut self.mentions) {
            self.heed(line, status, &text);
        }
        let models = self.check_size();
        for entry in std::mem::take(&mut self.set_aside) {
            let cause = format!("`{}` {}", entry.label(), entry.status.phrase());
            match entry.status {
                Status::Past => self.leave_unread(entry.line, format!("{cause}, and")),
                _ if self.notes.len() > 3 * MOST_NOTES => {}
                _ => self.notes.push(Fault::new(self.place(entry.line), format!("{cause}, and is left out"), "")),
            }
        }
        if let Some((line, stated)) = self.stated_size.filter(|&(_, stated)| stated != models) {
            let noun = if models == 1 { "model is" } else { "models are" };
            self.note(line, format!("the file gives its size as {stated}, but {models} {noun} in play"));
        }
    }

    /// A file whose only roster is under a heading such as "Game 3" or "Plan" means that roster.
    fn revive_the_fullest_section(&mut self) {
        let may_be_meant = |entry: &&Entry| matches!(entry.status, Status::Past | Status::Planned) && entry.section > 0;
        let sections: Vec<usize> = self.set_aside.iter().filter(may_be_meant).map(|entry| entry.section).collect();
        let size = |section: &&usize| sections.iter().filter(|other| other == section).count();
        let Some(&fullest) = sections.iter().max_by_key(size) else { return };
        self.note(fullest, "took the warriors under this heading for the roster".to_owned());
        let meant: Vec<Entry> =
            self.set_aside.extract_if(.., |it| may_be_meant(&&*it) && it.section == fullest).collect();
        meant.into_iter().for_each(|entry| self.add(Entry { status: Status::InPlay, ..entry }));
    }

    /// A name among the dead may have passed to another warrior, so only one who is absent is left out on its word.
    fn heed(&mut self, line: usize, status: Status, text: &str) {
        let said = format!(" {} ", words(text));
        let is_named = |entry: &Entry| {
            let name = words(entry.label());
            let first = name.split(' ').find(|word| word.len() > 3 && self.vocabulary.exact_unit(word).is_none());
            [Some(&*name), first].into_iter().flatten().any(|name| said.contains(&format!(" {name} ")))
        };
        let named: Vec<usize> = (0..self.entries.len()).filter(|&at| is_named(&self.entries[at])).collect();
        match named[..] {
            [] if status == Status::Dead => {}
            [only] if status == Status::Absent && self.entries[only].models() == 1 => {
                let entry = self.entries.remove(only);
                self.set_aside.push(Entry { status, line, ..entry });
            }
            _ => self.leave_unread(line, format!("`{}` says that someone {}, but", tidy(text), status.phrase())),
        }
    }

    /// Refuses a roster that is empty or past a limit. Gives the number of its models.
    pub(crate) fn check_size(&mut self) -> usize {
        let models = self.entries.iter().map(Entry::models).fold(0, usize::saturating_add);
        if models.saturating_add(self.not_simulated.len()) > MAX_MODELS || self.set_aside.len() > MOST_SET_ASIDE {
            self.refuse(0, format!("the warband has more than the limit of {MAX_MODELS} models"), "field fewer");
        }
        if self.entries.is_empty() && self.not_simulated.is_empty() && self.faults.is_empty() {
            let remedy = "write one to a line, as in `3 Marksmen: bow`, or fill in `watchsim new warband mine.csv`";
            self.refuse(0, "found no warriors in play in the file", remedy);
        }
        models
    }
}
