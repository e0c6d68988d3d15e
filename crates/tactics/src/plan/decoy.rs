//! The plan that `standard` makes for itself when few need get over a barrier and a fight promises little: its shooters
//! draw the guards to one flank, and the rest swim the other.

use watchsim_mordheim::{Game, Goals, Scenario};
use watchsim_tabletop::{Side, Vec2};

use super::{Action, Group, Pick, Plan, Size, Step};
use crate::goals::{Barrier, Likings, Race};
use crate::situation::{MANS_PACE, advantage, pace};
use crate::view::Judge;

const DECOYS: f32 = 0.35;
/// How far from the barrier they stay, which is out of a night's shooting.
const INLAND: f32 = 10.0;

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
        let group = |name: &str, size, pick, action, points: Vec<Vec2>| Group {
            name: name.to_owned(),
            ..Group::new(size, pick, vec![Step::new(action, points)])
        };
        let groups = vec![
            group("decoys", Size::Share(DECOYS), Some(Pick::Shooters), Action::Hold, vec![at(shown, -INLAND)]),
            group("swimmers", Size::Rest, None, Action::Run, vec![at(meant, -1.0), at(meant, 1.0)]),
        ];
        Plan { groups, lure_to: Some(at(shown, 1.0)), ..Plan::default() }
    };
    [[table.min.x, table.max.x], [table.max.x, table.min.x]].map(plan).into()
}

/// The one of `plans` that the side takes up in this game, if any.
pub(crate) fn choose<'l>(game: &Game, judge: &Judge, likings: &Likings, plans: &'l [Plan]) -> Option<&'l Plan> {
    let (plan, weights) = (plans.get(usize::from(likings.hand > 0.0))?, judge.weights);
    let race = Race::all(&Goals::of(game), judge.side).next()?;
    let mut swimmers = race.models.filter(|model| game.gait(model).swims);
    let (count, needed) = (swimmers.len() as f32, race.needed.max(1) as f32);
    let fastest = (0..=race.needed).map_while(|_| swimmers.max_by(|it| pace(game, it)).inspect(|&it| swimmers -= it));
    let pace = fastest.map(|model| pace(game, model)).sum::<f32>() / (needed + 1.0);
    let wish = weights.decoy + weights.decoy_few / needed + weights.decoy_pace * (pace - MANS_PACE)
        - weights.decoy_fight * advantage(game, judge)
        - weights.decoy_guards * (game.pairing().roster(!judge.side).len() as f32 - 12.0)
        + weights.decoy_variety * likings.decoy;
    (wish > 0.0 && count * (1.0 - DECOYS) > needed).then_some(plan)
}
