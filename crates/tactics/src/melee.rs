//! The choices of close combat: whom to strike, and whether to step in front of a charge.

use watchsim_tabletop::{ModelId, ModelSet};
use watchsim_warriors::State;

use crate::view::View;

pub(crate) fn victim(view: View, model: ModelId, legal: ModelSet, number: u8) -> ModelId {
    let game = view.game;
    // One blow is enough for each who is stunned.
    let stunned = legal.filter(|enemy| game.body(enemy).state == State::Stunned);
    let prospect = |enemy| match game.standing().contains(enemy) {
        true => view.matchup(model, enemy).later * (1.0 + view.matchup(enemy, model).later),
        false => view.chance_to_finish(model, enemy),
    };
    let best = || (legal - stunned).max_by(|enemy| prospect(enemy) * view.worth(enemy));
    stunned.iter().nth(number.into()).or_else(best).or(legal.first()).expect("a choice is offered only among several")
}

/// Someone steps in if the charger would gain less against him than against the target.
pub(crate) fn interceptor(view: View, charger: ModelId, target: ModelId, able: ModelSet) -> Option<ModelId> {
    let (game, weights) = (view.game, view.judge.weights);
    let loss_of = |model: ModelId| {
        view.duel_gain(charger, model)
            + weights.shielding_shooter * view.combat_value(model).fire
            + view.now.stakes[model].interrupted
    };
    let unhindered = match (game.standing().contains(target), (game.foes(target) & game.standing()).any()) {
        (false, _) => weights.shielding_fallen * view.chance_to_finish(charger, target) * view.worth(target),
        (true, true) => {
            weights.shielding_fighter
                * view.judge.tactics.ganging
                * view.matchup(charger, target).charging
                * view.worth(target)
        }
        (true, false) => loss_of(target),
    };
    able.max_by(|model| -loss_of(model)).filter(|&model| loss_of(model) < unhindered + weights.intercepting)
}
