//! One warrior without a roster: typed out, or picked from a warband by name.

use std::sync::Arc;

use watchsim_settings::{Fault, Faults, Section, Settings};

use super::abilities::{Abilities, Kind};
use super::gear::{Armoury, Miss};
use super::names::{gist, split, unknown};
use super::recruit::Recruit;
use super::roster::{apply_finishes, share_abilities};
use super::stat_line::{self, Line};
use super::unit_type::UnitType;
use crate::{HouseRules, Warband, Warrior};

/// Makes warriors from a line of text, with the gear and house rules of some settings.
#[derive(Clone, Debug)]
pub struct Outfitter {
    armoury: Armoury,
    abilities: Abilities,
    pub rules: HouseRules,
}

impl Outfitter {
    pub fn read(settings: &Settings) -> Result<Self, Faults> {
        let mut faults = Faults::new();
        let abilities = Abilities::load(settings.library(), &mut faults);
        let armoury = Armoury::with_abilities(settings, &abilities, &mut faults);
        faults.or(Self { armoury, abilities, rules: HouseRules::read(settings, "rules") })
    }

    /// `WS4 I4: sword, buckler, step aside`: characteristics where they differ from an ordinary man's, then gear and
    /// abilities. Either half may stand alone, and there is no free dagger. The faults have no place.
    pub fn warrior(&self, text: &str) -> Result<Warrior, Faults> {
        let is_profile = || stat_line::parse(text, Line::Profile).is_ok();
        let (profile, items) =
            text.split_once(':').unwrap_or_else(|| if is_profile() { (text, "") } else { ("", text) });
        let mut faults = Faults::new();
        let mut recruit = Recruit::new(Arc::new(UnitType::plain(text.trim())), &self.rules);
        let stated = faults.keep(stat_line::parse(profile, Line::Profile)).unwrap_or_default();
        recruit.stated = stated;
        for item in split(items) {
            match (self.armoury.look_up_counted(item), self.abilities.find(Kind::Skill, item)) {
                (Ok(gear), _) => recruit.gear.extend(gear),
                (_, Ok(ability)) => recruit.chosen.push(ability),
                (Err(Miss::Unfit(cause, remedy)), _) => faults.push(Fault::unplaced(cause, remedy)),
                _ => faults.push(unknown("gear or ability", item, self.armoury.names().chain(self.abilities.names()))),
            }
        }
        if let Some(cause) = recruit.too_many_items() {
            faults.push(Fault::unplaced(cause, "give him fewer"));
        }
        faults.keep(apply_finishes(&mut recruit.gear));
        let mut alone = faults.or([recruit])?;
        share_abilities(&mut alone);
        let [recruit] = alone;
        Ok(recruit.resolve())
    }
}

impl Warband {
    /// The warrior with this name, or else the first of this type. The fault has no place.
    pub fn warrior(&self, name: &str) -> Result<&Warrior, Fault> {
        let wanted = gist(name);
        let named = self.warriors.iter().find(|warrior| gist(warrior.name()) == wanted);
        let is_of_type = |warrior: &&Warrior| {
            let unit = &warrior.recruit.unit;
            unit.aliases.iter().chain([&unit.name]).any(|known| gist(known) == wanted)
        };
        let found = named.or_else(|| self.warriors.iter().find(is_of_type));
        found.ok_or_else(|| unknown("warrior", name, self.warriors.iter().map(Warrior::name)))
    }
}
