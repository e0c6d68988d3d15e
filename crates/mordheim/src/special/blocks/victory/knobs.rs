//! The knobs of `[victory.NAME]`.

use watchsim_settings::{Knob, Schema, Section, Unit, choice, knobs};
use watchsim_tabletop::{BySide, Side};

use super::count::{self, Count};
use super::{Checked, Needs, Otherwise, Victory, Words};
use crate::Purpose;
use crate::names::{in_words, kept};
use crate::special::blocks::condition::{self, Condition, TurnOf};
use crate::special::blocks::reader::{Reader, only_if};
use crate::{Ending, released};

choice! {
    /// One side, or each.
    pub enum Whose { Attacker = "attacker", Defender = "defender", Either = "either" }

    /// How much of a count it takes.
    enum Quota {
        /// At least `number`.
        Number = "number",
        /// At least that `share` of all that there are, rounded up.
        Share = "share",
        /// More than that `share`.
        MoreThanShare = "more-than-share",
        All = "all",
        /// All that are not lost, and at least one.
        AllRemaining = "all-remaining",
        MoreThanEnemy = "more-than-enemy",
    }

    /// When a victory condition is looked at.
    enum Time {
        /// After every move and every phase.
        AtOnce = "at-once",
        /// After the side's Rout test.
        TurnStart = "turn-start",
        TurnEnd = "turn-end",
        RoundEnd = "round-end",
        /// Once, when so many `turns` have been played.
        AfterTurns = "after-turns",
        /// When `turn_limit` is reached, or an event ends the game by a count.
        GameEnd = "game-end",
        /// When no object is left to deliver, hidden ones included, or no piece to work at.
        NoneLeft = "none-left",
    }

    /// Whose turns a number of turns counts.
    pub enum TurnCount {
        /// Each side has that many.
        Each = "each",
        /// The two sides have that many between them.
        Shared = "shared",
    }

    /// What meeting a victory condition gives.
    enum Result { Win = "win", Draw = "draw" }
}

impl Whose {
    pub(in crate::special::blocks) fn sides(self) -> BySide<bool> {
        BySide::from_fn(|side| self == Self::Either || (self == Self::Attacker) == (side == Side::Attacker))
    }
}

impl TurnCount {
    /// The turns of both sides together.
    pub(in crate::special::blocks) fn in_all(self, turns: u8) -> u16 {
        u16::from(turns) * if self == Self::Each { 2 } else { 1 }
    }
}

const COUNTS: &[&str] =
    &["delivered", "held", "out-of-action", "escaped", "in-zone", "actions", "zones-held", "wounded-by"];

knobs! {
    struct Owner {
        /// The side that can win by it.
        side: Whose = Whose::Either => Knob::harness().creates()
            .worded("{The attacker|The defender|A side} {.result} {.checked} {.turn_of}."),
    }

    struct VictoryKnobs {
        /// How much of the count it takes.
        needs: Quota = Quota::Number => Knob::harness().only_if("count", COUNTS)
            .phrased("count", "{at least {.number}|at least {.share} of all|more than {.share} of all|all|all the \
                remaining|more than the enemy has of}"),
        /// How many.
        number: u8 = 1 => Knob::rule().unit(Unit::Count).range(1.0, 200.0).explore(1.0, 8.0).step(1.0)
            .only_if("needs", &["number"])
            .phrased("count", "{}"),
        /// What share.
        share: f32 = 0.5 => Knob::rule().unit(Unit::Share).explore(0.1, 0.9).step(0.1)
            .only_if("needs", &["share", "more-than-share"])
            .phrased("count", "{}"),
        /// Whether the models must all be in the zone at the same time.
        together: bool = true => Knob::reading().only_if("count", &["in-zone"])
            .worded("{|They need not be there at the same time.}"),
        /// When it is looked at.
        checked: Time = Time::AtOnce => Knob::harness()
            .phrased("side", "{as soon as he meets these terms|as a turn begins, after any Rout test|as a turn ends|as \
                a round ends|after {.turns} {.turns_for}|as the game ends|when nothing is left to deliver or to do}"),
        /// In whose turns.
        turn_of: TurnOf = TurnOf::Either => Knob::harness().only_if("checked", &["turn-start", "turn-end"])
            .phrased("side", "{|in the attacker's turns|in the defender's turns|in the turns of the side that goes \
                first|in the neutrals' turns}"),
        /// After how many turns.
        turns: u8 = 8 => condition::turn().only_if("checked", &["after-turns"])
            .phrased("side", "{} {turn/turns}"),
        /// Whose turns those are.
        turns_for: TurnCount = TurnCount::Each => Knob::harness().only_if("checked", &["after-turns"])
            .phrased("side", "{each|between the sides}"),
        /// Whether it is also looked at when a side has nobody left on the table, which would otherwise lose at once.
        on_wipe_out: bool = false => Knob::reading().unless("checked", &["at-once"])
            .worded("{It is also judged if a side has nobody left on the table.|}"),
        /// What meeting it gives.
        result: Result = Result::Win => Knob::harness()
            .phrased("side", "{wins|forces a draw}"),
        /// What happens when it is looked at and nobody meets it. With none the game goes on, but for a level count
        /// that is looked at only once, which is a draw.
        otherwise: Option<Otherwise> = None => Knob::harness().unless("checked", &["at-once"])
            .worded("If nobody does, {the game goes on|the game is a draw|that side loses}."),
    }
}

pub(in crate::special::blocks) fn declare(schema: &mut Schema) {
    Owner::declare(schema, "victory.*");
    count::declare(schema, "victory.*", "He must have");
    VictoryKnobs::declare(schema, "victory.*");
    condition::declare(schema, "victory.*.if");
    count::declare(schema, "victory.*.tie", "A tie is settled by");
    only_if(schema, "victory.*.tie", "../needs", &["more-than-enemy"]);
}

pub(in crate::special::blocks) fn read(reader: &mut Reader) -> Vec<Victory> {
    reader.each(|it| &it.victories, read_one)
}

fn read_one(reader: &mut Reader, name: &'static str, table: &str) -> Option<Victory> {
    let (knobs, key) = (VictoryKnobs::read(reader.settings, table), |key: &str| format!("{table}.{key}"));
    let (condition, sides) = (Condition::read(reader, &key("if")), Owner::read(reader.settings, table).side.sides());
    let (count, tie) = (Count::read(reader, table), Count::read(reader, &key("tie")));
    let (count, tie) = (count?, tie?);
    if released::ENDINGS.contains(&name) {
        return reader.refuse(
            table,
            format!("`{name}` is the name of one of the rulebook's endings"),
            "choose another",
        );
    }
    let needs = match knobs.needs {
        _ if count.is_nothing() => Needs::Number(0),
        Quota::Number => Needs::Number(knobs.number.into()),
        Quota::Share => Needs::Share(knobs.share),
        Quota::MoreThanShare => Needs::MoreThanShare(knobs.share),
        Quota::All => Needs::Share(1.0),
        Quota::AllRemaining => Needs::AllRemaining,
        Quota::MoreThanEnemy => Needs::MoreThanEnemy,
    };
    let checked = match knobs.checked {
        Time::AtOnce => Checked::AtOnce,
        Time::TurnStart => Checked::TurnStart(knobs.turn_of),
        Time::TurnEnd => Checked::TurnEnd(knobs.turn_of),
        Time::RoundEnd => Checked::RoundEnd,
        Time::AfterTurns => Checked::AfterTurns(knobs.turns_for.in_all(knobs.turns)),
        Time::GameEnd => Checked::GameEnd,
        Time::NoneLeft => Checked::NoneLeft,
    };
    let is_last_look = matches!(checked, Checked::AfterTurns(_) | Checked::GameEnd | Checked::NoneLeft);
    let usual = if is_last_look && needs == Needs::MoreThanEnemy { Otherwise::Draw } else { Otherwise::PlayOn };
    let otherwise = knobs.otherwise.filter(|_| checked != Checked::AtOnce).unwrap_or(usual);
    let is_shared = sides.0 == [true; 2];
    let (own, cause, remedy) = match () {
        () if checked == Checked::AtOnce && condition.roll.is_some() => {
            ("if.roll", "this would be rolled after every move", "set `checked` to a time in the turn")
        }
        () if otherwise == Otherwise::Loss && is_shared => {
            ("otherwise", "it cannot be both sides that lose", "set `side` to one of them")
        }
        () if count.is_nothing() && is_shared && knobs.result == Result::Win => {
            ("side", "this counts nothing, so both sides would win by it", "name one side, or give it a `count`")
        }
        () if count.who.party.is_some_and(|it| it != super::Party::Neutral) && needs == Needs::MoreThanEnemy => {
            ("who.side", "both sides would be counting the same models", "leave it out, and each counts its own")
        }
        () if matches!(checked, Checked::TurnStart(TurnOf::Neutrals) | Checked::TurnEnd(TurnOf::Neutrals)) => {
            ("turn_of", "victory is not looked at in the neutrals' turn", "set `checked` to round-end")
        }
        () => {
            let (words, tie) =
                (kept(&in_words(name)), Some(tie).filter(|it| needs == Needs::MoreThanEnemy && !it.is_nothing()));
            return Some(Victory {
                condition,
                otherwise,
                tie,
                key: Some(table.to_owned()),
                dice: Purpose::named(table),
                is_draw: knobs.result == Result::Draw,
                on_wipe_out: knobs.on_wipe_out && checked != Checked::AtOnce,
                together: knobs.together,
                words: Words {
                    label: words,
                    count: Some(("count", kept(&format!("The count for {words}")))),
                    ..Words::default()
                },
                ..Victory::new(Ending::new(name, words), sides, count, needs, checked)
            });
        }
    };
    reader.refuse(&key(own), cause, remedy)
}
