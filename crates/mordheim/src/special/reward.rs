//! River Watch, "Reward".

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Settings, Unit, knobs};
use watchsim_tabletop::{BySide, Measure, Roll, Sheet, Side, TerrainPlan};

use crate::special_rule::{declare_by_side, enabled_by_side, sides_with};
use crate::{Game, Measures, Moment, Narrator, Purpose, Referee, RuleEvent, Scenario, SpecialRule};

const DICE: Purpose = Purpose::named("reward");

knobs! {
    /// What a side is paid for winning.
    struct RewardKnobs {
        /// Whether the side is paid if it wins.
        enabled: bool = false => Knob::rule(),
        /// The roll for its pay.
        dice: DiceExpr = DiceExpr::new(1, 6, 0) => Knob::rule().explore(2.0, 11.0)
            .worded("If the {side} wins, he rolls {} for his pay."),
        /// Gold crowns for each pip of that roll.
        multiplier: u16 = 20 => Knob::rule().unit(Unit::Gold).range(0.0, 1000.0).explore(5.0, 40.0).step(5.0)
            .worded("He is paid {} gold crowns for each pip."),
        /// Gold crowns for each enemy that it took out of action.
        per_kill: u16 = 5 => Knob::rule().unit(Unit::Gold).range(0.0, 1000.0).explore(0.0, 20.0).step(5.0)
            .worded("He is also paid {} gold crowns for each enemy taken out of action."),
    }
}

#[derive(Debug)]
pub struct Reward(BySide<Option<RewardKnobs>>);

impl SpecialRule for Reward {
    /// Gold crowns, for a side that was paid.
    type State = BySide<Option<u32>>;

    fn declare(schema: &mut Schema) {
        declare_by_side::<RewardKnobs>(schema, "reward");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        Ok(enabled_by_side(settings, "reward").map(Self))
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        if let Moment::Aftermath = moment {
            self.pay_the_winner(referee);
        }
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        let sheet = Sheet { stem: "rewards", title: "Gold crowns for a win", label_columns: &["side"] };
        for (side, _) in sides_with(&self.0) {
            let measure = Measure::amount(&format!("{side}_reward"), sheet, &[side.name()]);
            measures.add(measure, move |game| game.state::<Self>()[side]);
        }
    }
}

impl Reward {
    fn pay_the_winner(&self, referee: &mut Referee) {
        let game = &referee.game;
        let Some((side, knobs)) = sides_with(&self.0).find(|&(side, _)| game.winner() == Some(side)) else { return };
        let kills: u32 = game.pairing.roster(side).iter().map(|model| u32::from(game.models[model].kills)).sum();
        let roll = referee.dice.for_side(side, DICE).throw(knobs.dice);
        let gold = roll.max(0).unsigned_abs() * u32::from(knobs.multiplier) + kills * u32::from(knobs.per_kill);
        referee.game.state_mut::<Self>()[side] = Some(gold);
        referee.announce(Paid { side, roll, gold });
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Paid {
    pub side: Side,
    pub roll: i32,
    pub gold: u32,
}

impl RuleEvent for Paid {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        ("reward", json!({ "player": self.side, "roll": self.roll, "gold": self.gold }))
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        let Self { side, roll, gold } = self;
        narrator.aftermath(&format!("The {side}'s reward"), format!("{gold} gold crowns, on a roll of {roll}"));
    }
}
