//! When, where and how models are put out of action, and when the fighting begins.

use watchsim_tabletop::{BySide, Measure, ModelId, ModelSet, Sheet, Side};

use crate::rules::deployment;
use crate::{Game, Measures, Turn};

/// A model that falls this near to a set-up zone falls at it.
const AT_A_ZONE: f32 = 6.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Casualties {
    /// The turn, and who fell.
    first_blood: Option<(Turn, Side)>,
    pub first_melee: Option<Turn>,
    leaders: BySide<Option<Turn>>,
    /// Those who fell in a Shooting phase, in which spells are cast too, and in a Combat phase.
    pub shot: ModelSet,
    pub struck: ModelSet,
    /// Those who fell at each side's set-up zone.
    at_zone: BySide<ModelSet>,
}

/// Picks some of them.
type Fallen = fn(&Casualties) -> ModelSet;

impl Casualties {
    /// `model` is about to be taken off the table. Neutrals and the summoned are no side's casualties.
    pub(crate) fn add(&mut self, game: &Game, model: ModelId) {
        let Some(side) = model.owner().filter(|_| !game.pairing.summoned.contains(model)) else { return };
        self.first_blood.get_or_insert((game.turn, side));
        if game.pairing.leader(side) == Some(model) {
            self.leaders[side].get_or_insert(game.turn);
        }
        let at = game.position(model).at;
        let gaps = BySide::from_fn(|side| deployment::zone(game, side).nearest(at, game.base(model)).distance(at));
        for side in Side::BOTH.into_iter().filter(|&side| gaps[side] <= AT_A_ZONE && gaps[side] < gaps[!side]) {
            self.at_zone[side] |= model;
        }
    }

    pub(crate) fn measures(measures: &mut Measures) {
        let number = |turn: Option<Turn>| turn.map(|turn| u32::from(turn.0));
        measures.add(Measure::first_blood_turn(), move |it| number(it.casualties.first_blood.unzip().0));
        measures.add(Measure::first_casualty(), |it| Some(it.casualties.first_blood?.1 as u32));
        measures.add(Measure::first_melee_turn(), move |it| number(it.casualties.first_melee));
        for side in Side::BOTH {
            measures.add(Measure::leader_falls_turn(side), move |it| number(it.casualties.leaders[side]));
        }
        let causes: [(&str, Fallen); 3] = [
            ("shooting", |it| it.shot),
            ("blows", |it| it.struck),
            ("other_causes", |it| ModelSet::SIDES - it.shot - it.struck),
        ];
        for (side, (cause, models)) in Side::BOTH.into_iter().flat_map(|side| causes.map(|cause| (side, cause))) {
            let measure = Measure::out_by(side, cause);
            measures.add(measure, move |it| Some((it.out_of_action & models(&it.casualties)).of(side).len() as u32));
        }
        let places: [(&str, &str, Fallen); 3] = [
            ("out_at_attackers_zone", "at the attacker's set-up zone", |it| it.at_zone[Side::Attacker]),
            ("out_at_defenders_zone", "at the defender's set-up zone", |it| it.at_zone[Side::Defender]),
            ("out_elsewhere", "between the sides", |it| ModelSet::SIDES - it.at_zone.0[0] - it.at_zone.0[1]),
        ];
        for (name, place, models) in places {
            let measure = Measure::amount(name, Sheet::CASUALTY_PLACES, &[place]);
            measures.add(measure, move |it| Some((it.out_of_action & models(&it.casualties)).len() as u32));
        }
    }
}
