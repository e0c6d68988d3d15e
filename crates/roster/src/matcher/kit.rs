//! Sorting what a warrior has into gear, rules, skills, spells and what is not simulated.

use watchsim_warriors::{ByStat, GearClass, GearEntry, Rank, Stat, UnitEntry, foe_in, is_kind_of_foe};

use super::items::{Finder, Known};
use super::names::Found;
use crate::phrase::{self, asides, brackets, is_price, key, split, whole, words};
use crate::roster::{Entry, Item, Roster};
use crate::stats::change;
use crate::status::Status;
use crate::vocabulary::is_caster;

/// Some builders file the lists that he may learn from under `skills`.
const SKILL_LISTS: [&str; 7] = ["combat", "shooting", "academic", "strength", "speed", "special", "skaven"];
/// The most of one item that a warband file takes.
const MOST_OF_ONE_ITEM: usize = 9;

#[derive(Default)]
pub(super) struct Kit {
    /// Each name, with its key in `[[warrior]]`.
    pub named: Vec<(&'static str, String)>,
    pub changes: ByStat<i32>,
    pub leads: bool,
}

pub(super) struct Sorter<'a, 'w> {
    pub roster: &'a mut Roster<'w>,
    pub entry: &'a Entry,
    pub unit: Option<&'w UnitEntry>,
    pub kit: Kit,
}

impl Kit {
    pub(super) fn under(&self, wanted: &str) -> Vec<String> {
        self.named.iter().filter(|(key, _)| *key == wanted).map(|(_, name)| name.clone()).collect()
    }

    fn add(&mut self, key: &'static str, name: &str) {
        // A comma would make two names of it.
        self.named.push((key, name.replace([',', ';'], " /")));
    }
}

impl<'w> Sorter<'_, 'w> {
    pub(super) fn sort(mut self) -> Kit {
        let catalogue = &self.roster.vocabulary.catalogue;
        let items = self.entry.items.iter().filter(|item| item.count != Some(0));
        let (casters, others): (Vec<&Item>, Vec<&Item>) = items.partition(|item| is_caster(&item.text));
        others.into_iter().for_each(|item| self.item(item));
        for caster in &casters {
            for spell in brackets(&caster.text).1.iter().flat_map(|within| split(within, &[',', ';'])) {
                self.item(&Item { text: spell.to_owned(), count: None, key: "spells", line: caster.line });
            }
        }
        if self.kit.under("spells").is_empty() && !self.unit.is_some_and(|unit| unit.casts) {
            casters.iter().for_each(|caster| self.kit.add("not_simulated", &caster.text));
        }
        self.add_what_he_comes_with();
        if !catalogue.can_finish(&self.kit.under("gear")) {
            let is_finish = |name: &str| catalogue.gear(name).is_some_and(|gear| gear.class == GearClass::Finish);
            let finishes = self.kit.named.iter_mut().filter(|(key, name)| *key == "gear" && is_finish(name));
            finishes.for_each(|(key, _)| *key = "not_simulated");
        }
        self.count_lasting_changes_once();
        self.kit
    }

    fn finder(&self) -> Finder<'w> {
        let is_hero = self.entry.rank.or(self.entry.heading_rank) == Some(Rank::Hero);
        Finder { words: self.roster.vocabulary, unit: self.unit, is_hero }
    }

    /// A Hired Sword's gear is fixed, so a roster that gives him no weapon has only added to it.
    fn add_what_he_comes_with(&mut self) {
        let (catalogue, own) = (&self.roster.vocabulary.catalogue, self.kit.under("gear"));
        let Some(unit) = self.unit.filter(|_| !own.is_empty()) else { return };
        let is_weapon =
            |name: &String| name != "dagger" && catalogue.gear(name).is_some_and(|it| it.class == GearClass::Weapon);
        let is_armed = own.iter().any(is_weapon);
        for name in unit.gear.iter().filter(|name| !own.contains(name)) {
            if !is_armed {
                self.kit.add("gear", name);
            } else if !is_weapon(name) {
                self.roster.note(
                    self.entry.line,
                    format!("`{}` is played without the `{name}` that he usually has", self.entry.label()),
                );
            }
        }
    }

    /// "Leg Wound, -1 M" is one loss.
    fn count_lasting_changes_once(&mut self) {
        for (key, name) in self.kit.named.clone() {
            let lasting = self.roster.vocabulary.catalogue.lasting_changes(key, &name);
            for (stat, by) in
                Stat::ALL.into_iter().map(|stat| (stat, i32::from(lasting[stat]))).filter(|&(_, by)| by != 0)
            {
                let is_listed = self.entry.items.iter().any(|item| change(&item.text) == Some((stat, by)));
                match self.entry.stats[stat] {
                    None if is_listed => self.kit.changes[stat] -= by,
                    Some(stated) if !is_listed && self.unit.is_some_and(|unit| unit.profile[stat] == stated) => {
                        let (heading, who) = (stat.heading(), self.entry.label());
                        self.roster.note(
                            self.entry.line,
                            format!("took {heading} {stated} of `{who}` to count his `{name}` already"),
                        );
                    }
                    _ => {}
                }
            }
        }
    }

    fn item(&mut self, item: &Item) {
        let text = pattern!(
            r"(?i)^(?:(?:and|also|plus|each|all|both|armed|equipped|with|has|have|carries|",
            r"an?) |w/ ?)+| (?:each|apiece|ea)\.?$"
        )
        .replace_all(&item.text, "");
        let (count, text) =
            if item.count.is_none() { self.roster.vocabulary.counted(&text) } else { (item.count, &*text) };
        let item = &Item { text: text.to_owned(), count, ..*item };
        let (mut name, mut remarks) = (brackets(text).0, asides(text));
        if let Some(status) = remarks.iter().find_map(|remark| Status::of_item(remark)) {
            return self
                .roster
                .note(item.line, format!("`{name}` of `{}` {}, and is left out", self.entry.label(), status.phrase()));
        }
        if self.is_no_item(item, &name) {
            return;
        }
        if let Some((before, number)) = name.rsplit_once(' ').filter(|(_, last)| whole(last).is_some()) {
            remarks.push(number.to_owned());
            name = before.to_owned();
        }
        let finder = self.finder();
        // "Bow (long)", "Sword (gromril)", "Madness (Frenzy)", and "Old Faithful (counts as an axe)".
        for at in (0..remarks.len()).rev() {
            let said = pattern!(r"(?i)^(?:counts as|as) (?:an? )?").replace(&remarks[at], "").into_owned();
            let is_vague = pattern!("^(?:hand weapon|weapon|mad+ness)$").is_match(&words(&name))
                || matches!(finder.find(&name, item.key), Found::Unknown)
                    && self.roster.vocabulary.items_in(&name).is_none();
            if let Some(joined) = [format!("{said} {name}"), format!("{name} with {said}")].into_iter().find(|it| {
                finder.gear(it).is_some_and(|gear| {
                    gear.count == 1 && Some(&gear.name) != finder.gear(&name).map(|it| it.name).as_ref()
                })
            }) {
                name = joined;
            } else if is_vague && matches!(finder.find(&said, item.key), Found::Exact(_)) {
                self.roster.note(item.line, format!("took `{}` for `{said}`", item.text));
                name = said;
            } else {
                continue;
            }
            remarks.remove(at);
        }
        let found = finder.find(&name, item.key);
        if !matches!(found, Found::Exact(_))
            && let Some(parts) = self.several(item, &name)
        {
            let last = parts.len() - 1;
            let remarked =
                |text: String| if remarks.is_empty() { text } else { format!("{text} ({})", remarks.join(", ")) };
            for (at, part) in parts.into_iter().enumerate() {
                let count = item.count.filter(|_| at == 0);
                self.item(&Item { text: if at == last { remarked(part) } else { part }, count, ..*item });
            }
            return;
        }
        let known = match found {
            Found::Exact(known) => known,
            Found::Near(known) => {
                self.roster.note(item.line, format!("took `{name}` for `{}`", known.name));
                known
            }
            Found::Ambiguous(several) => {
                let names: Vec<String> = several.iter().map(|known| format!("`{}`", known.name)).collect();
                self.roster.note(item.line, format!("`{name}` could be {}, so it is left out", names.join(" or ")));
                return self.kit.add("not_simulated", &item.text);
            }
            Found::Unknown if Status::is_hinted(text) || !text.contains(char::is_alphabetic) => {
                return self.roster.leave_text_unread(item.line, text);
            }
            Found::Unknown => return self.kit.add("not_simulated", &item.text),
        };
        if text.contains('?') {
            self.roster
                .note(item.line, format!("`{text}` is in doubt, and `{}` is played with it", self.entry.label()));
        }
        match finder.gear(&known.name).filter(|_| known.key == "gear") {
            Some(gear) => self.gear(item, &GearEntry { count: known.count, ..gear }, &remarks),
            None => self.ability(item, known, &remarks),
        }
    }

    /// Deals with an advance, a save, a hatred, and words that add nothing.
    fn is_no_item(&mut self, item: &Item, name: &str) -> bool {
        let is_idle = pattern!(
            r"^(?:unarmed|nothing|fists?|natural weapons|teeth(?: and claws)?|claws(?: and teeth)?|fangs|",
            r"no (?:gear|equipment|weapons?|skills|injuries|armou?r)|",
            r"(?:standard|usual|default|fixed|stock|starting|own) (?:gear|equipment|kit|loadout)|",
            r"as (?:per )?(?:the )?(?:book|rulebook|listed))$",
        );
        let (finder, said) = (self.finder(), words(name));
        if let Some((stat, by)) = change(name) {
            self.kit.changes[stat] += by * item.count.unwrap_or(1).min(MOST_OF_ONE_ITEM) as i32;
        } else if pattern!(r"(?i)^(?:(?:armou?r )?(?:sv|save):? ?)?[2-6]\+(?: (?:armou?r )?(?:sv|save))?$")
            .is_match(name)
        {
            self.roster.note(
                item.line,
                format!("the save of `{}` follows from his gear, not from the stated `{name}`", self.entry.label()),
            );
        } else if said == "hatred" && foe_in(&item.text).is_none() {
            if !self.unit.is_some_and(|unit| unit.hates) {
                self.roster.note(
                    item.line,
                    format!(
                        "`{}` has Hatred of nobody in particular; write `Hatred (Skaven)`, or the like",
                        self.entry.label()
                    ),
                );
                self.kit.add("not_simulated", name);
            }
        } else if let Some(foe) = foe_in(&item.text)
            .filter(|_| item.text.contains('(') || !matches!(finder.find(name, "rules"), Found::Exact(_)))
        {
            let words = self.roster.vocabulary;
            if !is_kind_of_foe(foe)
                && !words.mentions_a_list(foe)
                && !words.is_list(foe)
                && words.exact_unit(foe).is_none()
            {
                self.roster.note(
                    item.line,
                    format!("`{}` hates only a warrior or a warband that is called `{foe}`", self.entry.label()),
                );
            }
            self.kit.add("rules", &format!("Hatred ({})", foe.replace(['(', ')'], "")));
        } else if !(is_idle.is_match(&said) && !self.roster.vocabulary.is_item(name)
            || item.key == "skills" && SKILL_LISTS.contains(&&*key(name)))
        {
            return false;
        }
        true
    }

    /// "Sword and shield" or "axe/helmet" as items of their own. Of alternatives he has the first.
    fn several(&mut self, item: &Item, name: &str) -> Option<Vec<String>> {
        let words = self.roster.vocabulary;
        let parts: Vec<String> = pattern!(r"(?i)\s*(?:[,&/]|\b\+|\s(?:and|or|with|w/|plus)\s)\s*")
            .split(name)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect();
        let is_one_weapon = parts.iter().all(|part| ["mace", "hammer", "club", "staff"].contains(&&*key(part)))
            && !pattern!(r"(?i)[&+]|\band\b").is_match(name);
        let is_choice = pattern!(r"(?i)\sor\s").is_match(name);
        if parts.len() > 1 && (is_one_weapon || is_choice && words.is_item(&parts[0])) {
            if !is_one_weapon {
                self.roster.note(item.line, format!("took the first of `{name}`"));
            }
            return Some(parts[..1].to_vec());
        }
        let by_words = words.items_in(name).filter(|parts| parts.len() > 1);
        by_words.or((parts.len() > 1 && parts.iter().any(|part| words.is_item(part))).then_some(parts))
    }

    fn leave_remark_unread(&mut self, item: &Item, remark: &str) {
        self.roster.leave_unread(item.line, format!("the remark `{remark}` on `{}`", brackets(&item.text).0));
    }

    /// How many of an item its count and its remarks give.
    fn quantity(&mut self, item: &Item, gear: &GearEntry, remarks: &[String]) -> usize {
        let mut total = item.count.unwrap_or(1).max(gear.count);
        if total > 2 && total == gear.cost as usize && total != self.entry.models() {
            self.roster.note(item.line, format!("took the {total} before `{}` for its price", gear.name));
            total = 1;
        }
        let is_idle = pattern!(
            r"^(?:free|(?:one |1 )?each|all|both|starting|default|standard|equipped|carried|worn|new|",
            r"bought|found|un|(?:main|off)(?: ?hand)?|1 [a-c]|",
            r"(?:sv |save )?[2-6](?: sv| save)|(?:sv|save) [2-6]|parry|two handed|normal|none|axe|sword|",
            r"hammer|mace|club|stars|knives)$",
        );
        for remark in remarks {
            match (phrase::times(remark), whole(remark)) {
                (Some(count), _) => total = count,
                (_, Some(2)) if gear.doubles && gear.cost != 2 && total == 1 => {
                    self.roster.note(item.line, format!("took the 2 beside `{}` for a count", gear.name));
                    total = 2;
                }
                (_, Some(number @ 2..=MOST_OF_ONE_ITEM))
                    if number == 2 && gear.doubles || number != gear.cost as usize * total =>
                {
                    self.roster.note(item.line, format!("took the {number} beside `{}` for its price", gear.name));
                }
                (_, Some(_)) => {}
                _ if ["brace", "pair", "two", "dual"].contains(&&*key(remark)) => total = 2,
                _ if is_price(remark)
                    || remark.ends_with('+')
                    || is_idle.is_match(&words(remark))
                        && (gear.plain_name == "double-handed weapon" || !self.roster.vocabulary.is_item(remark)) => {}
                _ => self.leave_remark_unread(item, remark),
            }
        }
        let is_plural = key(&item.text).ends_with('s') && !gear.name.ends_with('s');
        if is_plural && total == 1 && gear.doubles && self.entry.models() == 1 && item.count.is_none() {
            self.roster.note(item.line, format!("`{}` has no count, and is taken for one", item.text));
        }
        if gear.is_pair { total.div_ceil(2) } else { total }
    }

    fn gear(&mut self, item: &Item, gear: &GearEntry, remarks: &[String]) {
        let (total, models) = (self.quantity(item, gear, remarks), self.entry.models());
        let is_for_all = models > 1 && total % models == 0 && total > 1 + usize::from(gear.doubles);
        let each = if is_for_all { total / models } else { total };
        let (name, group) = (&gear.name, self.entry.label());
        if is_for_all {
            self.roster.note(item.line, format!("shared {total} of `{name}` among the {models} of `{group}`"));
        } else if models > 1 && total > 1 && (total == models || !gear.doubles || total > 2) {
            self.roster.note(item.line, format!("gave {total} of `{name}` to each of the {models} of `{group}`"));
        }
        if each > MOST_OF_ONE_ITEM {
            self.roster.leave_unread(
                item.line,
                format!("the count {each} of `{name}`, which is more than `{group}` can carry,"),
            );
        }
        (0..if each > MOST_OF_ONE_ITEM { 1 } else { each }).for_each(|_| self.kit.add("gear", name));
    }

    fn ability(&mut self, item: &Item, Known { key, name, .. }: Known, remarks: &[String]) {
        // A number beside a spell is its place in the lore, its difficulty or its range.
        let mut count = item.count.filter(|_| key != "spells").unwrap_or(1);
        for remark in remarks {
            let is_of_the_book = change(remark).is_some_and(|(stat, by)| {
                self.roster.vocabulary.catalogue.lasting_changes(key, &name)[stat] == by as i8
            }) || is_price(remark)
                || pattern!(
                    r"^(?:(?:d|diff|difficulty|cast on|range) )?\d+(?: in| inches)?$|^(?:combat|",
                    r"shooting|academic|strength|speed|special|skill|rolled|auto)$"
                )
                .is_match(&words(remark));
            match phrase::times(remark) {
                Some(times) => count = times,
                None if is_of_the_book => {}
                None => self.leave_remark_unread(item, remark),
            }
        }
        if ["Deep Wound", "Captured", "Robbed"].contains(&&*name) && self.entry.status == Status::InPlay {
            self.roster.note(item.line, format!("`{}` is played as listed, in spite of `{name}`", self.entry.label()));
        }
        let finder = self.finder();
        // Rosters call the rule of a Vampire or a Ghoul by the name of the skill.
        if name == "Leader" {
            self.kit.leads = true;
        } else if !(finder.is_innate(&name) || name == "Fearsome" && finder.is_innate("Fear")) {
            (0..count.min(MOST_OF_ONE_ITEM)).for_each(|_| self.kit.add(key, &name));
        }
    }
}
