//! What actions are worth to the players.

use watchsim_tabletop::{ModelSet, Side};

use crate::special::blocks::events::{self, Trigger};
use crate::special::blocks::victory::count::What;
use crate::special::blocks::{Blocks, objects, state, victory};
use crate::{Game, GoalKind, Goals, Terms, Worth};

/// Work that is worth this share of a win is given a stand-in.
const PRESSING: f32 = 0.3;

/// What one success at one of so many `places` is worth to the side.
fn worth(blocks: &Blocks, game: &Game, number: usize, side: Side, places: usize) -> Option<Worth> {
    let action = &blocks.actions[number];
    let counts = |what: &What| matches!(*what, What::Actions(it) if it == number);
    let counted = victory::stake_in(blocks, game, side, counts).map(|(_, each)| Worth::Win(each));
    let found = action.finds.and_then(|object| objects::worth_of_finding(blocks, game, object, side));
    let follows =
        events::worth_of(blocks, game, side, |trigger| matches!(*trigger, Trigger::Action(it) if it == number));
    let rewarded = crate::special::blocks::awards::is_rewarded(blocks, side, counts).then_some(Worth::Reward);
    let chance = if action.knobs.one_try { 1.0 / places as f32 } else { 1.0 };
    Worth::best([counted, found, follows, rewarded].into_iter().flatten()).map(|worth| worth.times(chance))
}

pub(in crate::special::blocks) fn goals(blocks: &Blocks, game: &Game, goals: &mut Goals) {
    for (number, (action, progress)) in blocks.actions.iter().zip(&state(game).actions).enumerate() {
        let places = action.open_sites(game, progress).count();
        let worths = Side::BOTH.map(|side| worth(blocks, game, number, side, places).map(|worth| (side, worth)));
        for site in action.open_sites(game, progress) {
            for &(side, worth) in worths.iter().flatten() {
                let (place, models) = (action.region.place(game, site), action.hands(game, side));
                let worker = progress.workers.iter().find(|it| it.site == site.number && it.model.side() == side);
                let is_pressing =
                    matches!(worth, Worth::Win(share) if share >= PRESSING) || matches!(worth, Worth::Release(_));
                if models.is_empty() {
                    continue;
                } else if action.knobs.turns > 0 && (worker.is_some() || is_pressing) {
                    let (working, turns) = worker.map_or((ModelSet::EMPTY, 0), |it| (it.model.into(), it.turns + 1));
                    let terms = Terms::Work { most: 1, working, turns };
                    goals.add(side, GoalKind::Hold { place, models, terms, turns_left: None }, worth);
                } else {
                    goals.add(side, GoalKind::Reach { place, models, needed: 1 }, worth);
                }
            }
        }
    }
}
