//! From a roster's own words to the text of a warband file.

mod items;
mod kit;
pub(crate) mod names;
mod warband;

use watchsim_warriors::{ByStat, ListEntry, Rank, Stat, Trait, UnitEntry, gist};

use self::kit::{Kit, Sorter};
use self::names::{Found, find_unit, names_of};
use crate::phrase::{asides, brackets};
use crate::roster::{Entry, Item, Roster};
use crate::status::Status;
use crate::vocabulary::Vocabulary;

const LISTED: [&str; 7] = ["gear", "rules", "skills", "mutations", "injuries", "spells", "not_simulated"];

/// A roster with every name matched.
pub(crate) struct Draft<'a> {
    list: Option<&'a ListEntry>,
    pub warriors: Vec<Matched<'a>>,
}

pub(crate) struct Matched<'a> {
    pub entry: Entry,
    /// `None` for a type that the roster's own stat line defines.
    pub unit: Option<&'a UnitEntry>,
    kit: Kit,
}

impl<'a> Draft<'a> {
    pub(crate) fn of(roster: &mut Roster<'a>) -> Self {
        let list = warband::choose(roster);
        let units = list.or(roster.vocabulary.catalogue.lists.iter().find(|list| list.name == warband::COMMON));
        let mut warriors = Vec::new();
        if let Some(units) = units.filter(|_| roster.faults.is_empty()) {
            free_warriors_among_gear(roster, units);
            roster.check_size();
            for mut entry in std::mem::take(&mut roster.entries) {
                let Ok(unit) = unit(roster, &mut entry, units) else { continue };
                let kit = Sorter { roster, entry: &entry, unit, kit: Kit::default() }.sort();
                warriors.push(Matched { entry, unit, kit });
            }
        }
        Self { list, warriors }
    }

    /// The file's keys, and then its tables, each with the line of the roster that it comes from.
    pub(crate) fn parts(&self, roster: &Roster) -> (String, Vec<(usize, String)>) {
        let mut keys = format!("format = {}\n", watchsim_settings::FORMAT);
        keys.extend(
            roster.title.iter().filter(|title| !title.is_empty()).map(|title| format!("title = {}\n", quoted(title))),
        );
        keys.extend(self.list.map(|list| format!("list = {}\n", quoted(&list.name))));
        for (key, texts) in [("not_simulated", &roster.not_simulated), ("unread", &roster.unread)] {
            keys.extend((!texts.is_empty()).then(|| format!("{key} = {}\n", array(texts))));
        }
        // No list says whom a Hired Sword from outside the books will serve.
        let strangers = self.warriors.iter().filter(|it| it.unit.is_none() && it.entry.rank == Some(Rank::HiredSword));
        let strangers: Vec<String> = strangers.map(|it| it.entry.unit.clone()).collect();
        if let Some(hires) = self.list.and_then(|list| list.hires.as_deref()).filter(|_| !strangers.is_empty()) {
            keys += &format!("hires = {}\n", array(&[hires, &strangers].concat()));
        }
        let (mut tables, mut defined) = (Vec::new(), Vec::new());
        for Matched { entry, .. } in self.warriors.iter().filter(|warrior| warrior.unit.is_none()) {
            if !defined.contains(&gist(&entry.unit)) {
                defined.push(gist(&entry.unit));
                // A hero of a henchman's type has been promoted.
                let kin = self.warriors.iter().filter(|other| gist(&other.entry.unit) == gist(&entry.unit));
                let rank = match kin.filter_map(|other| other.entry.rank).min_by_key(|&rank| rank != Rank::Henchman) {
                    Some(Rank::Hero) => "hero",
                    Some(Rank::HiredSword) => "hired_sword",
                    _ => "henchman",
                };
                let (name, profile) = (quoted(&entry.unit), profile(&entry.stats));
                tables.push((entry.line, format!("\n[unit.{name}]\nrank = \"{rank}\"\nprofile = \"{profile}\"\n")));
            }
        }
        tables.extend(self.warriors.iter().map(|warrior| (warrior.entry.line, warrior.table())));
        (keys, tables)
    }
}

/// A type as a list would have it.
fn type_name<'a>(words: &'a Vocabulary, typed: &'a str) -> &'a str {
    let typed = words.catalogue.respelled(typed);
    words.loosely(typed).unwrap_or(typed)
}

/// A dog is bought as gear, and is a model all the same. Any other warrior among gear has lost his own line.
fn free_warriors_among_gear(roster: &mut Roster, list: &ListEntry) {
    let words = roster.vocabulary;
    let types: Vec<_> = list.units.iter().flat_map(|unit| names_of(unit).map(move |name| (gist(name), unit))).collect();
    let type_of = |item: &Item| {
        let (wanted, is_gone) =
            (gist(&item.text), || asides(&item.text).iter().any(|it| Status::of_item(it).is_some()));
        let found = types.iter().find(|(known, _)| item.key == "gear" && *known == wanted).map(|(_, unit)| *unit);
        found.filter(|_| !words.is_item(&item.text) && !is_gone() && !crate::vocabulary::is_caster(&item.text))
    };
    for at in 0..roster.entries.len() {
        let owner = &mut roster.entries[at];
        let label = owner.label().to_owned();
        let found: Vec<Item> = owner.items.extract_if(.., |item| type_of(item).is_some()).collect();
        for item in found {
            let entry = Entry { line: item.line, unit: brackets(&item.text).0, count: item.count, ..Entry::default() };
            let cause = format!("`{}` is a warrior, but stands among the gear of `{label}`", item.text);
            if type_of(&item).is_some_and(|unit| unit.traits.contains(Trait::Animal)) {
                roster.note(item.line, format!("{cause}: it is played as a model"));
                roster.add(entry);
            } else {
                roster.leave_out(&entry, cause, "give each warrior or group a line of its own");
            }
        }
    }
}

/// His type in `list`, or `None` if his own stat line defines it. Fails if he has been left out.
fn unit<'a>(roster: &mut Roster, entry: &mut Entry, list: &'a ListEntry) -> Result<Option<&'a UnitEntry>, ()> {
    let (units, is_known_list) = (&list.units, list.name != warband::COMMON);
    let (rank, has_stats) =
        (entry.rank.or(entry.heading_rank), Stat::ALL.iter().all(|&stat| entry.stats[stat].is_some()));
    let typed = type_name(roster.vocabulary, &entry.unit);
    let is_respelled = roster.vocabulary.catalogue.respelled(&entry.unit) == typed;
    let found = match find_unit(list, typed, entry.rank == Some(Rank::HiredSword)).or(|| find_unit(list, typed, false))
    {
        Found::Exact(at) if entry.heading_rank == Some(Rank::HiredSword) && entry.rank.is_none() => {
            find_unit(list, typed, true).or(|| Found::Exact(at))
        }
        Found::Exact(at) if !is_respelled => Found::Near(at),
        found => found,
    };
    let unit = match found {
        // Nobody hires several of one Hired Sword, so these are a warband's own men of that name.
        Found::Exact(at) | Found::Near(at)
            if units[at].rank == Rank::HiredSword
                && has_stats
                && rank != Some(Rank::HiredSword)
                && (entry.models() > 1 || !is_known_list && rank == Some(Rank::Henchman)) =>
        {
            entry.unit = format!("{} of the warband", units[at].name);
            None
        }
        Found::Exact(at) => Some(&units[at]),
        Found::Near(at) => {
            roster.note(entry.line, format!("took `{}` for `{}`", entry.unit, units[at].name));
            Some(&units[at])
        }
        Found::Ambiguous(several) if !has_stats => {
            let names: Vec<String> = several.into_iter().map(|at| format!("`{}`", units[at].name)).collect();
            roster.leave_out(
                entry,
                format!("`{}` could be {}", entry.unit, names.join(" or ")),
                "write the one that is meant",
            );
            return Err(());
        }
        Found::Ambiguous(_) | Found::Unknown => {
            if let Some(written) = entry.written.take() {
                (entry.unit, entry.name) = (written, None);
            }
            None
        }
    };
    let Some(unit) = unit else {
        if !has_stats {
            let among = if is_known_list { format!(" of `{}`", list.name) } else { String::new() };
            let remedy = "correct the name, or give all nine of his stats, as in `M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7`";
            roster.leave_out(
                entry,
                format!("`{}` is no known type{among} and has no full stat line", entry.unit),
                remedy,
            );
            return Err(());
        }
        let mut cause =
            format!("`{}` is no known type: he has only the stats and rules stated, and no hire cost", entry.unit);
        entry.rank = rank;
        if rank.is_none() && is_known_list && entry.models() == 1 {
            entry.rank = Some(Rank::HiredSword);
            cause += ", and is taken for a Hired Sword";
        }
        roster.note(entry.line, cause);
        return Ok(None);
    };
    let is_promoted = rank == Some(Rank::Hero) && unit.rank == Rank::Henchman;
    if is_promoted && entry.rank.is_none() {
        let may_be = entry.models() == 1 && !unit.traits.contains(Trait::NoExperience);
        let outcome = if may_be { "as one who has been promoted" } else { "as henchmen all the same" };
        roster.note(entry.line, format!("`{}` stands among the heroes, and is played {outcome}", entry.label()));
        entry.rank = may_be.then_some(Rank::Hero);
    } else if entry.rank.is_some_and(|rank| rank != unit.rank) && !is_promoted && unit.rank != Rank::HiredSword {
        roster.note(entry.line, format!("`{}` has the rank of a `{}`, not the one stated", entry.label(), unit.name));
    }
    Ok(Some(unit))
}

impl Matched<'_> {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.kit.named.iter().any(|(_, known)| known == name)
    }

    fn table(&self) -> String {
        let Self { entry, unit, kit } = self;
        let mut lines = vec![format!("type = {}", quoted(unit.map_or(&entry.unit, |unit| &unit.name)))];
        lines.extend(entry.name.as_deref().map(|name| format!("name = {}", quoted(name))));
        lines.extend(entry.count.filter(|&count| count > 1).map(|count| format!("count = {count}")));
        if entry.rank == Some(Rank::Hero) && unit.is_none_or(|unit| unit.rank == Rank::Henchman) {
            lines.push("hero = true".to_owned());
        }
        lines.extend(kit.leads.then(|| "leader = true".to_owned()));
        lines.extend(entry.experience.map(|points| format!("experience = {points}")));
        let profile = profile(&entry.stats);
        lines.extend((!profile.is_empty()).then(|| format!("profile = \"{profile}\"")));
        // A stated characteristic that differs from the book's has its advances counted in it.
        let is_open =
            |stat: &Stat| entry.stats[*stat].is_none_or(|it| unit.is_some_and(|unit| unit.profile[*stat] == it));
        let changed = Stat::ALL.into_iter().filter(|&stat| kit.changes[stat] != 0).filter(is_open);
        let bonus: Vec<String> = changed.map(|stat| format!("{:+} {}", kit.changes[stat], stat.heading())).collect();
        lines.extend((!bonus.is_empty()).then(|| format!("bonus = \"{}\"", bonus.join(", "))));
        lines.extend(entry.free_dagger.filter(|has| !has).map(|_| "free_dagger = false".to_owned()));
        for key in LISTED {
            let names = kit.under(key);
            lines.extend((!names.is_empty()).then(|| format!("{key} = {}", array(&names))));
        }
        format!("\n[[warrior]]\n{}\n", lines.join("\n"))
    }
}

fn profile(stats: &ByStat<Option<u8>>) -> String {
    let stated = Stat::ALL.into_iter().filter_map(|stat| Some(format!("{}{}", stat.heading(), stats[stat]?)));
    stated.collect::<Vec<_>>().join(" ")
}

/// JSON's strings are TOML's too, and never take more than a line.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(char::is_control, " ")).to_string()
}

pub(crate) fn array(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
}
