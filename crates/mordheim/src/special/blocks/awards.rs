//! What a side takes home: so much gold, wyrdstone or experience for a result, or for each of something counted. It
//! never changes who wins.

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{BySide, Roll, Sheet, Side};

use super::reader::Reader;
use super::victory::count::{self, Count, What};
use super::victory::knobs::Whose;
use super::{Blocks, state, state_mut};
use crate::names::in_words;
use crate::{Award, Game, Measures, Narrator, Purpose, Referee, Registry, RuleEvent, Scenario};

choice! {
    /// What is awarded.
    pub enum Kind { Gold = "gold", Shards = "shards", Experience = "experience" }

    /// The result that a side must have had.
    enum After { Any = "any", Win = "win", Loss = "loss" }
}

knobs! {
    struct AwardKnobs {
        /// What is awarded. Experience goes to whoever did what is counted, and otherwise to the leader.
        gives: Kind = Kind::Experience => Knob::harness().creates()
            .worded("This is an award of {gold crowns|shards|experience}."),
        /// The side that can get it.
        side: Whose = Whose::Either => Knob::harness()
            .worded("It is for {the attacker|the defender|either side}."),
        /// The result that the side must have had.
        after: After = After::Any => Knob::harness()
            .worded("{|He must have won.|He must have lost.}"),
        /// How much, for the result or for each that is counted.
        amount: DiceExpr = DiceExpr::new(0, 6, 1) => Knob::rule().range(0.0, 1000.0)
            .worded("It comes to {}."),
        /// How many times that is rolled and added up.
        rolls: Option<u8> = None => Knob::rule().unit(Unit::Count).range(1.0, 100.0).step(1.0)
            .worded("Roll that {} times and add up."),
        /// What it is multiplied by.
        multiplier: Option<u16> = None => Knob::rule().unit(Unit::Times).range(0.0, 1000.0).step(1.0)
            .worded("Multiply it by {}."),
        /// Whether only Heroes earn it.
        heroes_only: bool = false => Knob::harness().only_if("gives", &["experience"])
            .worded("{Only Heroes earn it.|}"),
    }
}

#[derive(Debug)]
pub(super) struct AwardTable {
    name: &'static str,
    knobs: AwardKnobs,
    count: Count,
    dice: Purpose,
}

pub(super) fn declare(schema: &mut Schema) {
    AwardKnobs::declare(schema, "awards.*");
    count::declare(schema, "awards.*", "That is for each one of these:");
}

pub(super) fn read(reader: &mut Reader) -> Vec<AwardTable> {
    reader.each(
        |it| &it.awards,
        |reader, name, table| {
            let (knobs, count) = (AwardKnobs::read(reader.settings, table), Count::read(reader, table)?);
            if reader.settings.schema().declaration(&format!("experience.{name}")).is_some() {
                return reader.refuse(
                    table,
                    format!("`{name}` is the name of one of the rulebook's awards"),
                    "choose another",
                );
            }
            Some(AwardTable { name, knobs, count, dice: Purpose::named(table) })
        },
    )
}

pub(super) fn check(blocks: &Blocks, scenario: &Scenario, settings: &Settings, faults: &mut Faults) {
    for prize in &blocks.awards {
        prize.count.who.check(scenario, settings, faults);
        let sides = Side::BOTH.into_iter().filter(|&side| prize.knobs.side.sides()[side]);
        let obstacles: Option<Vec<_>> = sides.map(|side| prize.count.most(blocks, scenario, side).err()).collect();
        if let Some((key, cause, remedy)) = obstacles.and_then(|it| it.into_iter().next()) {
            let cause = format!("`{}` can never be earned: {cause}", prize.name);
            faults.push(settings.fault(&format!("awards.{}.{key}", prize.name), cause, remedy));
        }
    }
}

/// Whether any award gives the side a reason to get more of what `counts`.
pub(super) fn is_rewarded(blocks: &Blocks, side: Side, counts: impl Fn(&What) -> bool) -> bool {
    blocks.awards.iter().any(|it| it.knobs.side.sides()[side] && counts(&it.count.what))
}

pub(super) fn register(blocks: &Blocks, registry: &mut Registry) {
    for (number, prize) in blocks.awards.iter().enumerate().filter(|(_, it)| it.knobs.gives == Kind::Experience) {
        let (count, heroes_only) = (prize.count.clone(), prize.knobs.heroes_only);
        registry.awards.push(Award::new(prize.name, 1, prize.knobs.side.sides(), move |game, group| {
            let earners = group.members.iter().filter(|_| group.is_hero || !heroes_only);
            let each = state(game).awards[number][group.first.side()];
            each.saturating_mul(earners.map(|model| count.credit(game, model) as u32).sum())
        }));
    }
}

/// Rolls each award. For experience that is what each deed is worth, and the experience rule hands it out.
pub(super) fn share_out(blocks: &Blocks, referee: &mut Referee) {
    for AwardTable { name, knobs, count, dice } in &blocks.awards {
        let amounts = BySide::from_fn(|side| {
            let is_due = knobs.side.sides()[side]
                && match knobs.after {
                    After::Any => true,
                    After::Win => referee.game.winner() == Some(side),
                    After::Loss => referee.game.winner() == Some(!side),
                };
            let is_counted = !count.is_nothing() && knobs.gives != Kind::Experience;
            let times = usize::from(is_due) * if is_counted { count.value(&referee.game, side) } else { 1 };
            let mut dice = referee.dice.for_side(side, *dice);
            let rolls =
                (0..times * usize::from(knobs.rolls.unwrap_or(1))).map(|_| dice.throw(knobs.amount).max(0) as u32);
            rolls.sum::<u32>().saturating_mul(knobs.multiplier.unwrap_or(1).into()).min(1_000_000)
        });
        state_mut(referee).awards.push(amounts);
        for side in Side::BOTH.into_iter().filter(|&side| amounts[side] > 0 && knobs.gives != Kind::Experience) {
            referee.announce(Won { name, side, kind: knobs.gives, amount: amounts[side] });
        }
    }
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "awards", title: "Gold and shards awarded", label_columns: &["side", "kind"] };
    for (number, prize) in blocks.awards.iter().enumerate().filter(|(_, it)| it.knobs.gives != Kind::Experience) {
        for side in Side::BOTH.into_iter().filter(|&side| prize.knobs.side.sides()[side]) {
            let kind = format!("award_{}", prize.name);
            measures.count(sheet, side, &kind, move |game| game.state::<Blocks>().awards[number][side]);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Won {
    pub name: &'static str,
    pub side: Side,
    pub kind: Kind,
    pub amount: u32,
}

impl RuleEvent for Won {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        ("award", json!({ "name": self.name, "player": self.side, "kind": self.kind.name(), "amount": self.amount }))
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        let item = format!("{} {} ({})", self.amount, self.kind, in_words(self.name));
        narrator.aftermath(&format!("The {}'s awards", self.side), item);
    }
}
