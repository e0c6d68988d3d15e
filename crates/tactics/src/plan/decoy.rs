//! The plan that `standard` makes for itself when few need get over a barrier and a fight promises little: two shooters
//! draw the guards to one flank, and the rest steal across to the other and swim it.

use watchsim_mordheim::{Game, Goals, Scenario};
use watchsim_tabletop::Side;

use super::{Action, Group, Pick, Plan, Size, Step, Until};
use crate::forces::{Force, advantage};
use crate::goals::{Barrier, Race, RandomBiases};
use crate::view::Judge;

const DECOYS: usize = 2;
/// The turn in which the rest leave their hiding place, the guards having been lured away from it until then.
const SETS_OUT: u8 = 6;
/// How far from the barrier they stay, which is out of a night's shooting.
const INLAND: f32 = 11.0;

/// One for each flank, or none unless the side has a barrier to cross and may lure its guards.
pub(crate) fn plans(scenario: &Scenario, side: Side) -> Vec<Plan> {
    if !(scenario.has_water() && scenario.registry.moves_enemies[side]) {
        return Vec::new();
    }
    let game = &Game::before_set_up(scenario, &scenario.pairings[0]);
    let barrier = Race::all(&Goals::of(game), side).find_map(|race| Barrier::before(game, race.place));
    let Some(barrier) = barrier.filter(|_| Race::over_barrier(game, !side).is_some()) else { return Vec::new() };
    let table = game.layout().table().grown(-0.5);
    let plan = |[shown, meant]: [f32; 2]| {
        let at = |x: f32, inland: f32| table.nearest(barrier.ashore(x, inland));
        let until = Some(Until { alarm: true, turn: Some(SETS_OUT), clear: None });
        let hide = Step { until, ..Step::new(Action::Hide, vec![at(meant, -2.0 * INLAND)]) };
        let swim = Step::new(Action::Run, vec![at(meant, -1.0), at(meant, 1.0)]);
        let hold = Step::new(Action::Hold, vec![at(shown, -INLAND)]);
        let groups = vec![
            Group { name: "decoys".to_owned(), ..Group::new(Size::Count(DECOYS), Some(Pick::Shooters), vec![hold]) },
            Group {
                name: "swimmers".to_owned(),
                deploy: Some(at(0.85 * shown + 0.15 * meant, -3.0 * INLAND)),
                ..Group::new(Size::Rest, None, vec![hide, swim])
            },
        ];
        Plan { groups, lure_to: Some(at(shown, 1.0)), ..Plan::default() }
    };
    [[table.min.x, table.max.x], [table.max.x, table.min.x]].map(plan).into()
}

/// The one of `plans` that the side takes up in this game, if any.
pub(crate) fn choose<'l>(game: &Game, judge: &Judge, biases: &RandomBiases, plans: &'l [Plan]) -> Option<&'l Plan> {
    let (plan, weights) = (plans.get(usize::from(biases.hand > 0.0))?, judge.weights);
    let race = Race::all(&Goals::of(game), judge.side).next()?;
    let (swimmers, needed) = (race.models.filter(|model| game.gait(model).swims), race.needed.max(1));
    let wish = weights.decoy + weights.decoy_few / needed as f32
        - weights.decoy_fight * advantage(Force::of(game, judge, judge.side), Force::of(game, judge, !judge.side))
        - weights.decoy_guards * (game.pairing().roster(!judge.side).len() as f32 - 12.0)
        + weights.decoy_variety * biases.decoy;
    (wish > 0.0 && swimmers.len() > needed + DECOYS).then_some(plan)
}
