//! How far the attacker's score could move if either side found the best reply that the search did.

use watchsim_tabletop::{BySide, Side};

use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::error::Error;
use crate::experiments::reply::Reply;
use crate::experiments::seeds;
use crate::game::{Change, Mixed};
use crate::lab::Lab;
use crate::stats::{Estimate, Z};
use crate::tally::Tally;

/// The attacker's scores, on dice and layouts that the search never saw.
pub(super) struct Bracket {
    /// Mix against mix.
    pub value: Estimate,
    /// His mix against the defender's best reply, and his best reply against the defender's mix. A reply that does
    /// worse than its own side's mix is no reply, so the value lies between them.
    pub floor: Estimate,
    pub ceiling: Estimate,
}

impl Bracket {
    pub(super) fn measure(
        lab: &Lab,
        scenario: &Scenario,
        mixes: &BySide<Mixed>,
        replies: &BySide<Reply>,
        budget: Budget,
    ) -> Result<Self, Error> {
        let layouts = lab.fresh_layouts(scenario, seeds::BRACKET_LAYOUTS);
        let cell = |attack: &[Change], defence: &[Change]| {
            scenario.changed("the plan", &[attack, defence, layouts.as_slice()].concat())
        };
        let ([attack, defence], [raid, counter]) =
            (mixes.0.each_ref().map(|it| &it.changes), replies.0.each_ref().map(|it| &it.changes));
        let cells = lab.cells(vec![cell(attack, defence), cell(attack, counter), cell(raid, defence)])?;
        let is_known = |tally: &Tally| budget.is_met_by_payoff(tally);
        let cells: Vec<&Cell> = cells.iter().collect();
        let tallies =
            lab.play_together(&cells, budget, lab.fresh_seed(seeds::BRACKET_DICE), |it| it.iter().all(is_known))?;
        let [value, floor, ceiling] = [0, 1, 2].map(|cell| tallies[cell].payoff(Side::Attacker).within(Z));
        let (floor, ceiling) = (
            if floor.value < value.value { floor } else { value },
            if ceiling.value > value.value { ceiling } else { value },
        );
        Ok(Self { value, floor, ceiling })
    }

    /// All that the score could be, for the dice and for the plans.
    pub(super) fn span(&self) -> Estimate {
        Estimate { low: self.floor.low.min(self.value.low), high: self.ceiling.high.max(self.value.high), ..self.value }
    }
}
