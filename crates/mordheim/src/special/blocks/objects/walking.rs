//! People whom nobody leads: one who is guarded, one who wanders, and one who runs for safety.

use watchsim_tabletop::{Base, COMPASS, Gait, Inches, Level, Path, Position, Roll, Side, Stand};

use super::knobs::Loose;
use super::{Carrying, Item, carrying, items};
use crate::rules::movement::NO_RUNNING_RANGE;
use crate::special::blocks::events::Trigger;
use crate::special::blocks::{Blocks, exits, state_mut};
use crate::{Game, Place, Referee};

/// A pursuer who is this many turns from where a runaway stops makes that way as bad as one a turn longer.
const PURSUIT: f32 = 2.0;

fn gait() -> Gait {
    Gait::default().dry()
}

fn walk_to(referee: &mut Referee, item: usize, at: Position) {
    let from = std::mem::replace(&mut state_mut(referee).objects.items[item].at, at);
    referee.announce(Carrying::Walks { item, from, at });
}

/// Straight on in a random direction, until a wall, the water or the table's edge stops him.
pub(super) fn wander(blocks: &Blocks, referee: &mut Referee) {
    for number in 0..items(&referee.game).len() {
        let (item, layout) = (items(&referee.game)[number], referee.game.layout);
        let object = &blocks.objects[item.object];
        let walks = object.walks.as_ref().filter(|it| it.loose == Loose::Wanders);
        let Some(walks) = walks.filter(|_| item.is_loose() && item.at.level == Level::Ground) else { continue };
        let mut dice = referee.dice.for_side(referee.game.active, object.dice);
        let (distance, heading) =
            (dice.throw(walks.distance).max(0) as f32, COMPASS[dice.below(COMPASS.len() as u32) as usize]);
        let aim = layout.table().grown(-Base::Small.radius()).nearest(item.at.at + heading * distance);
        let (end, _) = layout.step_towards(item.at, layout.ground(aim), gait(), Inches(distance));
        walk_to(referee, number, layout.footing_near(end.at, gait()));
    }
}

pub(super) fn free_the_unguarded(blocks: &Blocks, referee: &mut Referee) {
    for number in 0..items(&referee.game).len() {
        let (game, item) = (&referee.game, items(&referee.game)[number]);
        let guards = blocks.objects[item.object].knobs.guarded_by.side().filter(|_| !item.is_freed);
        if guards.is_some_and(|side| item.touching(game, game.standing.of(side)).is_empty()) {
            state_mut(referee).objects.items[number].is_freed = true;
            referee.announce(Carrying::Freed { item: number });
            carrying::set_off(blocks, referee, None, &Trigger::Freed(item.object));
            bolt(blocks, referee, number);
        }
    }
}

fn runs_for(blocks: &Blocks, item: &Item) -> Option<Side> {
    blocks.objects[item.object].walks.as_ref()?.loose.side().filter(|_| item.is_loose())
}

/// One who has just been let go moves at once, unless another has hold of him.
pub(super) fn bolt(blocks: &Blocks, referee: &mut Referee, item: usize) {
    let (game, now) = (&referee.game, items(&referee.game)[item]);
    if blocks.objects[now.object].walks.is_some() {
        let takers = now.touching(game, blocks.objects[now.object].takers(game) & game.steady());
        takers.iter().for_each(|model| carrying::pick_up_at_hand(blocks, referee, model));
    }
    if let Some(side) = runs_for(blocks, &items(&referee.game)[item]) {
        make_for_safety(blocks, referee, item, side);
    }
}

pub(super) fn run_for_it(blocks: &Blocks, referee: &mut Referee) {
    for number in 0..items(&referee.game).len() {
        if runs_for(blocks, &items(&referee.game)[number]) == Some(referee.game.active) {
            make_for_safety(blocks, referee, number, referee.game.active);
        }
    }
}

/// Where a move of `budget` along the shortest way to `goal` ends, and what is left of the way.
fn go_towards(game: &Game, from: Position, goal: Position, mut budget: Inches) -> Option<(Position, Inches)> {
    let mut path = Path::new();
    let (length, mut here) = (game.layout.route(from, goal, gait(), &mut path)?, from);
    let left = (length - budget).max(Inches::ZERO);
    for &corner in &path[1..] {
        let (end, cost) = game.layout.step_towards(here, corner, gait(), budget);
        (here, budget) = (end, budget - cost);
        if end != corner {
            break;
        }
    }
    Some((if here.level == Level::Ground { game.layout.footing_near(here.at, gait()) } else { here }, left))
}

/// No player is asked. He takes the way that best joins being short with ending far from the side's enemies, and he
/// runs unless one of them is near.
fn make_for_safety(blocks: &Blocks, referee: &mut Referee, number: usize, side: Side) {
    let (game, item) = (&referee.game, items(&referee.game)[number]);
    let (object, enemies) = (&blocks.objects[item.object], game.steady().of(!side));
    let pace = object.walks.as_ref().and_then(|it| it.r#move).unwrap_or_default();
    let is_pressed = game.crowd.within(Stand { position: item.at, base: Base::Small }, NO_RUNNING_RANGE, enemies).any();
    let budget = if is_pressed { pace } else { pace * 2.0 };
    let exits = object.exits[side].iter().flat_map(|region| exits::of(region, game)).map(Place::Off);
    let zones = object.deliver[side].iter().flat_map(|region| region.sites(game).map(|site| region.place(game, site)));
    let moves = exits.chain(zones).filter_map(|place| {
        let goal = game.layout.footing_near(place.nearest(game.layout, item.at.at, Base::Small).at, gait());
        let (end, left) = go_towards(game, item.at, goal, budget)?;
        let nearest =
            (enemies - game.engaged).iter().map(|it| game.position(it).at.distance(end.at)).fold(f32::MAX, f32::min);
        let danger = if left > Inches::ZERO { (PURSUIT * NO_RUNNING_RANGE.0 - nearest).max(0.0) } else { 0.0 };
        Some((left.0 + PURSUIT * danger, end, left == Inches::ZERO, place))
    });
    let Some((_, end, has_arrived, place)) = moves.min_by(|one, other| one.0.total_cmp(&other.0)) else { return };
    walk_to(referee, number, end);
    if has_arrived {
        carrying::deliver(blocks, referee, number, side, Some(end).filter(|_| !matches!(place, Place::Off(_))));
    }
}
