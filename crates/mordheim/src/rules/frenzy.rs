//! Frenzy's compulsory charge (rulebook, "Leadership and Psychology").

use watchsim_tabletop::{ModelId, ModelSet, Path};
use watchsim_warriors::Mark;

use crate::Referee;
use crate::rules::{charge, movement};
use crate::{Charge, Charges, Event, Game, Way};

/// The nearest enemy that `model` may charge and would reach on foot.
pub(crate) fn nearest_in_reach(game: &Game, model: ModelId) -> Option<ModelId> {
    let reach = movement::full_speed(game, model);
    let gaps = game.crowd.gaps(game.stand(model), !model.side());
    gaps.outwards(gaps.within(reach, game.on_table() & game.hostile_to(model))).find(|&enemy| {
        charge::may_charge(game, model, enemy)
            && charge::charge_route(game, model, enemy, reach, &mut Path::new()).is_some()
    })
}

/// `idle` could have declared a charge and did not. One who stands over a fallen enemy has a fight already.
#[inline]
pub(crate) fn add_frenzied_charges(referee: &mut Referee, idle: ModelSet, charges: &mut Charges) {
    for model in (idle & referee.game.pairing.specialists.may_be_frenzied) - referee.game.engaged {
        if referee.game.body(model).is(Mark::Frenzied)
            && let Some(target) = nearest_in_reach(&referee.game, model)
        {
            let reason = "frenzy";
            referee.tell(Event::ChargeDeclared { model, target, reason });
            charges.push(Charge { model, target, way: Way::OnFoot, reason });
        }
    }
}
