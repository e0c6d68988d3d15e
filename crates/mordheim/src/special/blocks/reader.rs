//! Reading the blocks' tables: the names by which they refer to each other, and what is wrong with them.

use watchsim_settings::{DiceExpr, Faults, Schema, Settings, same_name, suggest};
use watchsim_tabletop::TerrainPlan;

use crate::Region;
use crate::names::{Tables, kept};

/// The most tables of each kind.
const MOST: usize = 16;
const MOST_EVENTS: usize = 64;
const MOST_FLAGS: usize = 64;

/// With more dice than this, their odds would be slow to work out.
const MOST_DICE: u8 = 10;

pub(super) struct Reader<'a> {
    pub settings: &'a Settings,
    pub terrain: &'a TerrainPlan,
    pub faults: Faults,
    pub models: Tables,
    pub objects: Tables,
    pub actions: Tables,
    pub events: Tables,
    pub victories: Tables,
    pub awards: Tables,
    flags: Vec<Flag>,
    /// The first zone named that lies off the table's centre, and does not turn with the sides.
    pub off_centre: Option<&'static str>,
}

/// A flag, and a key that sets it and one that asks about it.
struct Flag {
    name: &'static str,
    set_by: Option<String>,
    read_by: Option<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(settings: &'a Settings, terrain: &'a TerrainPlan) -> Self {
        let mut faults = Faults::new();
        let [models, objects, actions, victories, awards] = ["models", "objects", "actions", "victory", "awards"]
            .map(|it| Tables::read(settings, it, MOST, &mut faults));
        let events = Tables::read(settings, "events", MOST_EVENTS, &mut faults);
        Self {
            settings,
            terrain,
            faults,
            models,
            objects,
            actions,
            events,
            victories,
            awards,
            flags: Vec::new(),
            off_centre: None,
        }
    }

    /// Reads each table of one kind, by its name and key.
    pub(super) fn each<T>(
        &mut self,
        tables: fn(&Self) -> &Tables,
        read: impl Fn(&mut Self, &'static str, &str) -> Option<T>,
    ) -> Vec<T> {
        tables(self).clone().iter().filter_map(|(name, key)| read(self, name, &key)).collect()
    }

    /// Always gives `None`.
    pub(super) fn refuse<T>(&mut self, key: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Option<T> {
        self.faults.push(self.settings.fault(key, cause, remedy));
        None
    }

    /// The value of an optional knob, if it is in force. It is a fault for one that is needed to be left out.
    pub(super) fn needed<T>(&mut self, key: &str, value: Option<T>, what: &str) -> Option<T> {
        value.or_else(|| self.refuse(key, format!("`{key}` is missing"), format!("add it, to name {what}")))
    }

    pub(super) fn region(&mut self, key: &str, name: &str) -> Option<Region> {
        self.faults.keep(Region::named(self.settings, self.terrain, key, name)).inspect(|it| self.note_place(it))
    }

    fn note_place(&mut self, region: &Region) {
        self.off_centre = self.off_centre.or(region.is_fixed_off_centre(self.terrain.table).then_some(region.name));
    }

    /// As [`Self::region`], for a zone that models must be able to make for.
    pub(super) fn place(&mut self, key: &str, name: &str) -> Option<Region> {
        let region = self.region(key, name)?;
        self.faults.keep(region.into_place(self.settings, key))
    }

    /// As [`Self::place`], for a list of zones. `None` if it is empty or wrong.
    pub(super) fn places(&mut self, key: &str, names: &[String]) -> Option<Region> {
        let region = self.faults.keep(Region::listed(self.settings, self.terrain, key, names))??;
        self.note_place(&region);
        self.faults.keep(region.into_place(self.settings, key))
    }

    /// The place of the table that `key` must name.
    pub(super) fn find(&mut self, tables: fn(&Self) -> &Tables, key: &str, name: Option<&String>) -> Option<usize> {
        let kind = tables(self).kind;
        let name = self.needed(key, name, &format!("one of `[{kind}]`"))?;
        let found = tables(self).find(self.settings, key, name);
        self.faults.keep(found)
    }

    /// The `count` of each event's `arrive` that names the table of models.
    pub(super) fn arrivals_of(&self, models: &str) -> Vec<Option<DiceExpr>> {
        let names_them = |key: &String| {
            self.settings.field::<Option<String>>(key, "models").is_some_and(|it| same_name(&it, models))
        };
        let arrivals = self.events.iter().map(|(_, key)| key + ".arrive").filter(names_them);
        arrivals.map(|key| self.settings.field(&key, "count")).collect()
    }

    /// Refuses dice that could give less than `least` or more than `most`.
    pub(super) fn within(&mut self, key: &str, dice: DiceExpr, least: i32, most: usize) -> Option<DiceExpr> {
        let (lowest, highest) = (dice.min(), dice.max());
        if lowest < least || highest > most as i32 {
            let cause = format!("`{dice}` gives from {lowest} to {highest}, and the limits are {least} and {most}");
            return self.refuse(key, cause, "change the dice");
        }
        Some(dice)
    }

    /// For dice whose odds are worked out.
    pub(super) fn few_dice(&mut self, key: &str, dice: DiceExpr) -> Option<DiceExpr> {
        let cause = || format!("`{dice}` is more than the limit of {MOST_DICE} dice");
        if dice.count > MOST_DICE { self.refuse(key, cause(), "roll fewer") } else { Some(dice) }
    }

    /// The bit of the flag that `key` sets, or else clears or asks about.
    pub(super) fn flag(&mut self, key: &str, name: &str, is_set: bool) -> Option<u64> {
        let number = self.flags.iter().position(|it| same_name(it.name, name)).unwrap_or(self.flags.len());
        if number == MOST_FLAGS {
            return self.refuse(key, format!("that is more than the limit of {MOST_FLAGS} flags"), "use fewer");
        } else if number == self.flags.len() {
            self.flags.push(Flag { name: kept(&watchsim_settings::printable(name)), set_by: None, read_by: None });
        }
        let flag = &mut self.flags[number];
        *(if is_set { &mut flag.set_by } else { &mut flag.read_by }) = Some(key.to_owned());
        Some(1 << number)
    }

    /// Gives the names of the flags, unless anything was wrong.
    pub(super) fn finish(&mut self) -> Result<Vec<&'static str>, Faults> {
        let set = || self.flags.iter().filter(|it| it.set_by.is_some()).map(|it| it.name);
        for Flag { name, set_by, read_by } in &self.flags {
            if let (None, Some(key)) = (set_by, read_by) {
                let remedy =
                    if set().next().is_some() { suggest(name, set()) } else { "give an event a `set_flag`".into() };
                self.faults.push(self.settings.fault(key, format!("no event sets the flag `{name}`"), remedy));
            }
        }
        std::mem::take(&mut self.faults).or(self.flags.iter().map(|it| it.name).collect())
    }
}

/// Puts every knob of `table` in force only while `key` has one of `values`.
pub(super) fn only_if(schema: &mut Schema, table: &str, key: &str, values: &[&str]) {
    let within = format!("{table}.");
    let keys = schema.declarations().iter().map(|it| it.key.clone()).filter(|it| it.starts_with(&within));
    for own in keys.collect::<Vec<_>>() {
        let up = "../".repeat(own[within.len()..].matches('.').count());
        schema.amend(&own, |it| it.knob = it.knob.clone().only_if(&format!("{up}{key}"), values));
    }
}
