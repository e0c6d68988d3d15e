//! The labelled facts about a warrior: a key of YAML or JSON, a sheet's column, or "Skills:" in a list.

use watchsim_warriors::{Rank, Stat};

use crate::phrase::{brackets, key, whole, words};
use crate::stats::stat_named;
use crate::status::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Name,
    Type,
    /// A name, a type or both.
    Who,
    Count,
    Experience,
    Rank,
    /// A yes or no, or else who the hero is.
    Hero,
    Hired,
    FreeDagger,
    /// A yes or no that stands for this rule.
    Flag(&'static str),
    Status,
    /// He has this status if the answer is the one given.
    StatusIf(bool, Status),
    Stats,
    Stat(Stat),
    Save,
    /// A list, with the key of `[[warrior]]` that it suggests.
    Items(&'static str),
    Notes,
    List,
    /// It is worked out afresh.
    Price,
    /// It has no bearing on a battle.
    Idle,
}

impl Field {
    pub(crate) fn named(label: &str) -> Option<Self> {
        let all = words(&brackets(label).0);
        let label = all.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
        let label = label.rsplit_once(' ').filter(|(_, last)| ["key", "slug"].contains(last)).map_or(label, |it| it.0);
        Some(match key(label).as_str() {
            "called" | "name" | "names" | "warriorname" | "groupname" | "heroname" | "customname" | "nickname"
            | "displayname" | "label" => Self::Name,
            "type" | "unit" | "unittype" | "warriortype" | "class" | "unitname" | "trooptype" | "typeid" | "unitid"
            | "template" | "archetype" | "fightertype" | "modeltype" => Self::Type,
            "warrior" | "who" | "model" | "fighter" | "character" | "group" | "henchman" | "henchmen" | "member"
            | "namegroup" | "nametype" | "entry" => Self::Who,
            "count" | "number" | "headcount" | "groupsize" | "size" | "quantity" | "qty" | "models" | "amount"
            | "n" | "pcs" | "no" | "num" | "howmany" | "modelcount" | "noofmodels" | "numberofmodels" => Self::Count,
            "xp" | "exp" | "experience" | "totalxp" | "currentxp" => Self::Experience,
            "rank" | "role" | "category" | "kind" | "section" => Self::Rank,
            "hero" | "ishero" | "promoted" | "ispromoted" => Self::Hero,
            "hiredsword" | "ishiredsword" | "dramatispersonae" => Self::Hired,
            "freedagger" | "hasfreedagger" => Self::FreeDagger,
            "leader" | "isleader" => Self::Flag("Leader"),
            "large" | "islarge" => Self::Flag("Large Target"),
            "animal" | "isanimal" | "attackanimal" => Self::Flag("Animal"),
            "mount" => Self::Flag("mount"),
            "status" | "state" | "condition" | "fate" => Self::Status,
            "dead" | "isdead" | "deceased" | "killed" | "died" | "retired" | "isretired" | "dismissed" => {
                Self::StatusIf(true, Status::Dead)
            }
            "alive" | "isalive" => Self::StatusIf(false, Status::Dead),
            "absent" | "captured" | "iscaptured" | "benched" | "inactive" | "mng" => {
                Self::StatusIf(true, Status::Absent)
            }
            "active" | "isactive" | "available" | "fielded" | "playing" | "inplay" | "deployed" | "enabled" => {
                Self::StatusIf(false, Status::Absent)
            }
            "stats" | "profile" | "characteristics" | "statline" | "attributes" | "currentstats" => Self::Stats,
            "sv" | "save" | "armoursave" | "armorsave" => Self::Save,
            "warband" | "warbandtype" | "warbandid" | "faction" | "factionid" | "armytype" | "army" | "list"
            | "city" => Self::List,
            "notes" | "note" | "comment" | "comments" | "remarks" | "description" => Self::Notes,
            "base" | "rating" | "max" | "maximum" | "position" | "race" | "ethnicity" | "skilllists" | "spelllists"
            | "equipmentlist" | "fixedequipment" | "warbandaddition" | "id" | "uuid" | "kills" | "painted"
            | "miniature" | "player" | "skillaccess" => Self::Idle,
            _ if pattern!(r"\b(?:cost|costs|price|upkeep|total|subtotal|gc|gold|pts|points|rating|each|fee)\b")
                .is_match(label)
                && items_key(label).is_none() =>
            {
                Self::Price
            }
            _ if pattern!(r"^(?:miss(?:es|ing)?|skip\w*|games? to miss)\b").is_match(label) => {
                Self::StatusIf(true, Status::Absent)
            }
            _ if pattern!(r"^(?:notes?|comments?) | (?:notes?|comments?)$").is_match(label) => Self::Notes,
            // "WS 4" is a value, though "Weapon 2" is a label.
            _ => return stat_named(&all).map(Self::Stat).or_else(|| items_key(label).map(Self::Items)),
        })
    }

    /// His type is read first, so that no word of his name is taken for it, and then his name, which messages use.
    pub(crate) fn order(self) -> impl Ord {
        (self != Self::Type, !self.identifies())
    }

    pub(crate) fn identifies(self) -> bool {
        matches!(self, Self::Name | Self::Type | Self::Who)
    }
}

/// The key for a label such as "Weapons & armour" or "Skills / spells", all of whose words are of things that he has.
fn items_key(label: &str) -> Option<&'static str> {
    const SMALL: [&str; 20] = [
        "each",
        "and",
        "or",
        "of",
        "other",
        "starting",
        "serious",
        "permanent",
        "lasting",
        "known",
        "hand",
        "to",
        "close",
        "combat",
        "main",
        "off",
        "primary",
        "secondary",
        "characteristic",
        "stat",
    ];
    let key_of = |word: &str| {
        Some(match word {
            "gear" | "equipment" | "equip" | "eq" | "wargear" | "item" | "items" | "weapon" | "weapons" | "armour"
            | "armor" | "arms" | "kit" | "loadout" | "melee" | "ranged" | "missile" | "misc" | "miscellaneous"
            | "extras" | "has" | "have" | "carries" | "carrying" | "equipped" | "possessions" | "offhand"
            | "mainhand" => "gear",
            "rules" | "special" | "abilities" | "adv" | "advances" | "advance" | "advancements" | "increases"
            | "changes" | "mods" | "modifiers" | "traits" => "rules",
            "skill" | "skills" => "skills",
            "spell" | "spells" | "prayer" | "prayers" | "magic" | "rituals" => "spells",
            "inj" | "injury" | "injuries" => "injuries",
            "mutation" | "mutations" | "blessing" | "blessings" => "mutations",
            _ => return None,
        })
    };
    if pattern!("^(?:other|(?:main|off) hand|close combat|hand to hand)$").is_match(label) {
        return Some("gear");
    }
    let keys: Vec<&'static str> =
        label.split(' ').filter(|word| !SMALL.contains(word)).map(key_of).collect::<Option<_>>()?;
    keys.last().filter(|_| keys[0] == "rules").or(keys.first()).copied()
}

/// The rank that a heading or a cell names: "Heroes (5)", "Hired Sword", "Henchman group 2".
pub(crate) fn rank_named(text: &str) -> Option<Rank> {
    let text = words(&brackets(text).0);
    let rank = pattern!(
        r"^(?:the |my |our |da )?(?:(hero(?:e?s|ine|ines)?|characters|promoted(?: (?:to )?hero|",
        r" henchman)?|(?:the )?lad s got talent)|",
        r"(hench(?:m[ae]n|wom[ae]n|ies|rats)?)(?: groups?)?|",
        r"((?:hired (?:swords?|help|hands?|blades?)|hirelings|sellswords|",
        r"dramatis personae)(?: (?:and )?dramatis personae)?))",
        r"(?: \d+| [a-e]| gc| pts| models| total)*$",
    );
    let parts = rank.captures(&text)?;
    [Rank::Hero, Rank::Henchman, Rank::HiredSword]
        .into_iter()
        .zip(1..)
        .find(|&(_, at)| parts.get(at).is_some())
        .map(|it| it.0)
}

pub(crate) fn yes_or_no(text: &str) -> Option<bool> {
    match (key(text).as_str(), whole(text)) {
        ("true" | "yes" | "y" | "x" | "ja" | "wahr", _) | (_, Some(1..)) => Some(true),
        ("false" | "no" | "n" | "nein" | "falsch", _) | (_, Some(0)) => Some(false),
        _ => text.contains(['✓', '✔', '☑']).then_some(true),
    }
}
