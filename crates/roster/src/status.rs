//! Whether a section, a warrior or an item takes part in the coming battle, and the words that say so.

use crate::phrase::words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    InPlay,
    Stored,
    Lost,
    /// Not yet bought.
    Planned,
    /// Or retired or dismissed.
    Dead,
    Absent,
    StruckOut,
    /// In a diary, or an earlier roster.
    Past,
}

const DEAD: &str = "dead|deceased|rip|r i p|kia|killed|slain|died|retired|dismissed|fired|disbanded|deserted|gone|\
    sacked|let (?:him |her |them )?go";
const MISSES_A_GAME: &str = "(?:miss|misses|missing|skips?|sits?|sitting|out)(?: out| for| of)?\
    (?: the| this| next| a| one| two| three| \\d+| d3| more)* (?:games?|battles?|match|fight|scenario)|mng|\
    sits out|sitting (?:this one )?out|benched|not (?:playing|fielded|fighting|deployed|available)";
/// These say nothing of the status of what stands under a heading.
const FILLER: &str = "the|our|my|of|and|or|in|on|at|a|is|are|who|those|warband|warbands|band|hero|heroes|henchmen|\
    henchman|warriors?|members?|models?|men|ones|items?|gear|equipment|kit|stuff|weapons|list|roll|so|far|\
    currently|glorious|honoured|contents|\\d+|gc";

impl Status {
    /// Words that follow the name of what has it.
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::InPlay => "is in play",
            Self::Stored => "is in store",
            Self::Lost => "is lost",
            Self::Planned => "is only planned",
            Self::Dead => "is dead or gone",
            Self::Absent => "misses the battle",
            Self::StruckOut => "is struck out",
            Self::Past => "is in a diary or an earlier roster",
        }
    }

    /// Of what stands under a heading or a key.
    pub(crate) fn of_heading(heading: &str) -> Option<Self> {
        let all = words(heading.split(['(', '[']).next().unwrap_or(heading));
        let telling = pattern!(r"\b(?:", FILLER, r")\b ?").replace_all(&all, "");
        let is_roster =
            pattern!(r"\b(?:roster|line ?up|warband|list|models|members|warriors|fighters|gang|crew|troops|units)\b");
        let tests = [
            (
                pattern!(
                    "^(?:(?:",
                    DEAD,
                    "|fallen|graveyard|cemetery|casualties|deaths|memoriam|memorial|former|departed|buried|honour|\
                     losses) ?)+$"
                ),
                Self::Dead,
            ),
            (
                pattern!(
                    "^(?:(?:stash|stashed|stored?|stores|storage|inventory|treasury|treasure|chest|spares?|unused|\
                     unassigned|unequipped|not|carried|equipped|vault|loot|pile|hoard|armou?ry|wagon|cart|camp|\
                     leftovers?|stock|supplies|bank|coffers) ?)+$"
                ),
                Self::Stored,
            ),
            (pattern!("^(?:(?:lost|sold|stolen|broken|used|up) ?)+$"), Self::Lost),
            (
                pattern!(
                    "^(?:(?:absent|absentees|injured|wounded|missing|misses|bench|benched|inactive|recovering|\
                     captured|prisoners|captives|unavailable|infirmary|sick|bay|sitting|out|not|playing|fielded|\
                     this|next|game|battle|reserves?) ?)+$"
                ),
                Self::Absent,
            ),
        ];
        let is_only_about_a_game = pattern!("^(?:(?:this|next|game|battle) ?)+$").is_match(&telling);
        if let Some((_, status)) = tests.iter().find(|(test, _)| test.is_match(&telling) && !is_only_about_a_game) {
            Some(*status)
        } else if pattern!(
            r"^(?:buy|hire|later)\b|\b(?:shopping|to buy|to hire|wish ?list|to ?do|plans?|",
            r"planned|ideas|future|purchases|upgrades|wants?|maybe)\b"
        )
        .is_match(&all)
        {
            Some(Self::Planned)
        } else if pattern!(
            r"\b(?:history|log|diary|journal|story|background|backstory|notes?|fluff|lore|",
            r"reports?|results|recap|changes|changelog|tactics|strategy)\b"
        )
        .is_match(&all)
            || is_roster.is_match(&all)
                && pattern!(r"\b(?:old|previous|original|starting|initial|first)\b").is_match(&all)
        {
            Some(Self::Past)
        } else if is_roster.is_match(&all)
            || pattern!("^(?:current|active|alive|living|survivors|fielded|in play)$").is_match(&all)
        {
            Some(Self::InPlay)
        } else if pattern!(r"^(?:for |before |after )?next\b").is_match(&all) {
            Some(Self::Planned)
        } else {
            pattern!(
                r"^(?:(?:after |post |last )?(?:game|battle|session|week|round|scenario|",
                r"chapter) ?(?:\d+|one|two|three|four|five|six|$)|post ?(?:game|battle)|exploration)"
            )
            .is_match(&all)
            .then_some(Self::Past)
        }
    }

    /// Of the warrior of whom a phrase is said, if it leaves no doubt.
    pub(crate) fn of_warrior(phrase: &str) -> Option<Self> {
        let text = words(phrase);
        let is_conditional = || {
            pattern!(r"\b(?:if|on a|may|might|rolls?|no longer|never|already|served|does not|doesn t|won t)\b")
                .is_match(&text)
        };
        if phrase.contains(['†', '✝'])
            || pattern!(
                "^(?:now |is )?(?:",
                DEAD,
                r"|left the warband)(?: (?:in|by|after|during|at|on|vs|against|game|g \d|battle|last|since|of)\b.*)?$"
            )
            .is_match(&text)
        {
            Some(Self::Dead)
        } else if pattern!(
            r"\b(?:",
            MISSES_A_GAME,
            r")\b|^(?:absent|inactive|unavailable|recovering|missing|resting|prisoner|captured(?: by .*)?)$"
        )
        .is_match(&text)
        {
            (!is_conditional()).then_some(Self::Absent)
        } else {
            pattern!(
                "^(?:planned|to (?:be )?(?:buy|hire|hired|recruit)|not (?:yet )?(?:hired|bought|recruited)(?: yet)?)$"
            )
            .is_match(&text)
            .then_some(Self::Planned)
        }
    }

    /// Of the item beside which a remark stands.
    pub(crate) fn of_item(remark: &str) -> Option<Self> {
        let text = words(remark);
        let tests = [
            (
                pattern!(
                    r"^(?:now )?(?:lost|sold|stolen|broken|broke|destroyed|used up|used$|spent|consumed|",
                    r"dropped|given to|gave|traded|discarded|dead|died|killed|gone)\b"
                ),
                Self::Lost,
            ),
            (
                pattern!(
                    r"^(?:now |moved |back )?(?:(?:in |to |into )?(?:the )?(?:stash|store|storage|",
                    r"treasury)|stashed|stored|unequipped|not (?:equipped|carried|worn)|left (?:at|in|behind))\b"
                ),
                Self::Stored,
            ),
            (
                pattern!(
                    r"^(?:to buy|buy|planned|wanted|wish|maybe|after next|later|not (?:yet )?bought|",
                    r"not yet|to ?do|saving|if|when)\b"
                ),
                Self::Planned,
            ),
        ];
        let is_origin = || pattern!(r"^\w+ (?:from|off)\b").is_match(&text);
        tests.iter().find(|(test, _)| test.is_match(&text) && !is_origin()).map(|(_, status)| *status)
    }

    /// Whether a text has a word that could mean that something is out of play.
    pub(crate) fn is_hinted(text: &str) -> bool {
        pattern!(
            r"\b(?:",
            DEAD,
            "|",
            MISSES_A_GAME,
            r"|fallen|former|captured|injured|absent|lost|sold|stash\w*|buy|wants?|needs?)\b"
        )
        .is_match(&words(text))
    }
}
