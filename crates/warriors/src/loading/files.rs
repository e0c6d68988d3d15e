//! Opens a warband's file, and the lists and club that it builds on.

use watchsim_settings::{Fault, Faults, Library, Source, Table, printable};

use super::club;
use super::list::LIST_KEYS;
use super::names::{gist, words};

/// The list that every other builds on, with the Hired Swords.
const COMMON: &str = "common";

/// A warband's file, and those beneath it.
pub(super) struct Files {
    pub common: (Source, Table),
    /// The most basic first.
    pub lists: Vec<(Source, Table)>,
    pub club: Option<(Source, Table)>,
    pub own: (Source, Table),
}

impl Files {
    pub(super) fn open(library: &dyn Library, source: &Source) -> Result<Self, Faults> {
        const MOST_FILES: usize = 32;
        let (own, mut lists, mut faults) = ((source.clone(), Table::parse(source)?), Vec::new(), Faults::new());
        loop {
            let ((source, table), key) = lists.last().map_or((&own, "list"), |last| (last, "extends"));
            let Some(name) = table.read::<String>(key, &mut faults) else { break };
            let place = table.fault(key, "", "").place;
            let next = open(library, &name, source).map_err(|fault| fault.or_at(&place))?;
            if lists.len() >= MOST_FILES || lists.iter().chain([&own]).any(|(seen, _)| *seen == next) {
                return Err(Fault::new(place, "the lists extend each other in a circle", "remove one `extends`").into());
            }
            let table = Table::parse(&next)?;
            table.allow_only(&[&LIST_KEYS[..], &["extends", "aliases"]].concat(), &mut faults);
            lists.push((next, table));
        }
        lists.reverse();
        let club = own.1.read::<String>("club", &mut faults).map(|name| {
            let place = own.1.fault("club", "", "").place;
            club::read(&library.open("clubs", &name, Some(source)).map_err(|fault| fault.or_at(&place))?)
        });
        let common = library.open("lists", COMMON, None)?;
        let table = Table::parse(&common)?;
        faults.or(Self { common: (common, table), lists, club: club.transpose()?, own })
    }

    /// The most basic first.
    pub(super) fn all(&self) -> impl Iterator<Item = &(Source, Table)> {
        [&self.common].into_iter().chain(&self.lists).chain(&self.club).chain([&self.own])
    }
}

pub(super) fn title_of((source, table): &(Source, Table)) -> String {
    printable(&table.read("title", &mut Faults::new()).unwrap_or_else(|| source.stem())).into_owned()
}

/// A list's file name, title and aliases.
pub(super) fn names_of((source, table): &(Source, Table)) -> Vec<String> {
    let stated = ["title", "aliases"].into_iter().flat_map(|key| words(table, key, &mut Faults::new()));
    [source.stem()].into_iter().chain(stated).collect()
}

/// Opens a list by its name, path, title or any of its aliases.
fn open(library: &dyn Library, name: &str, relative_to: &Source) -> Result<Source, Fault> {
    library.open("lists", name, Some(relative_to)).or_else(|fault| {
        let is_called = |source: &Source| {
            let Ok(table) = Table::parse(source) else { return false };
            names_of(&(source.clone(), table)).iter().any(|known| gist(known) == gist(name))
        };
        let mut all = library.names("lists").into_iter().filter_map(|list| library.open("lists", &list, None).ok());
        all.find(is_called).ok_or(fault)
    })
}
