//! Frenzy's compulsory charge (rulebook, "Leadership and Psychology").

use watchsim_tabletop::{ModelId, ModelSet, Path};
use watchsim_warriors::Mark;

use crate::referee::Referee;
use crate::{Charge, Charges, Event, Game, Way};

impl Game<'_> {
    /// The nearest enemy that `model` may charge and would reach on foot.
    pub(crate) fn nearest_in_reach(&self, model: ModelId) -> Option<ModelId> {
        let reach = self.full_speed(model);
        let gaps = self.crowd.gaps(self.stand(model), !model.side());
        gaps.outwards(gaps.within(reach, self.on_table().of(!model.side()))).find(|&enemy| {
            self.may_charge(model, enemy) && self.charge_route(model, enemy, reach, &mut Path::new()).is_some()
        })
    }
}

impl Referee<'_, '_> {
    /// `idle` could have declared a charge and did not. One who stands over a fallen enemy has a fight already.
    #[inline]
    pub(crate) fn add_frenzied_charges(&mut self, idle: ModelSet, charges: &mut Charges) {
        for model in (idle & self.game.pairing.specialists.hot_blooded) - self.game.engaged {
            if self.game.body(model).is(Mark::Frenzied)
                && let Some(target) = self.game.nearest_in_reach(model)
            {
                let reason = "frenzy";
                self.tell(Event::ChargeDeclared { model, target, reason });
                charges.push(Charge { model, target, way: Way::OnFoot, reason });
            }
        }
    }
}
