//! What objects give each side to play for.

use watchsim_tabletop::{Base, Inches, ModelId, ModelSet, Rect, Side, Vec2};

use super::{Item, RADIUS, Whereabouts, carrying, items};
use crate::special::blocks::events::{self, Trigger};
use crate::special::blocks::victory::count::What;
use crate::special::blocks::{Blocks, awards, exits, victory};
use crate::{Game, GoalKind, Goals, Place, Terms, Worth, Zone};

/// What having an object is worth, and finding one, as shares of delivering it.
const HAVING: f32 = 0.7;
const FINDING: f32 = 0.5;

/// What one of them is worth to the side for its own sake.
fn own_worth(blocks: &Blocks, game: &Game, object: usize, side: Side) -> Option<Worth> {
    let counts = |what: &What| matches!(*what, What::Delivered(it) | What::Held(it) if it == object);
    let counted = victory::stake_in(blocks, game, side, counts).map(|(_, each)| Worth::Win(each));
    let is_its = |trigger: &Trigger| matches!(*trigger, Trigger::Taken(it) | Trigger::Delivered(it) if it == object);
    let is_rewarded = blocks.objects[object].is_preset || awards::is_rewarded(blocks, side, counts);
    Worth::best(
        [counted, events::worth_of(blocks, game, side, is_its), is_rewarded.then_some(Worth::Reward)]
            .into_iter()
            .flatten(),
    )
}

/// What it is worth to the side, if only to keep it from the enemy.
fn worth(blocks: &Blocks, game: &Game, object: usize, side: Side) -> Option<Worth> {
    let denied = own_worth(blocks, game, object, !side).filter(|worth| matches!(worth, Worth::Win(_)));
    Worth::best(own_worth(blocks, game, object, side).into_iter().chain(denied))
}

pub(in crate::special::blocks) fn worth_of_finding(
    blocks: &Blocks,
    game: &Game,
    object: usize,
    side: Side,
) -> Option<Worth> {
    let hidden = items(game).iter().filter(|it| it.object == object && it.now == Whereabouts::Hidden).count();
    let as_a_place = victory::lies_around(blocks, game, side, object).then_some(Worth::Win(1.0));
    let worth =
        Worth::best(own_worth(blocks, game, object, side).into_iter().chain(as_a_place)).filter(|_| hidden > 0)?;
    // How many are hidden is not known to the players, so they go by how many there are on average.
    let worth = if let Worth::Win(each) = worth {
        Worth::Win((each * blocks.objects[object].knobs.count.mean() as f32).min(1.0))
    } else {
        worth
    };
    Some(worth.times(FINDING))
}

/// The places where the side can deliver one.
fn homes<'a>(blocks: &'a Blocks, game: &'a Game, object: usize, side: Side) -> impl Iterator<Item = Place> + 'a {
    let object = &blocks.objects[object];
    let way_out = blocks.ways_out[side].as_ref().map(|it| &it.region).filter(|_| object.deliver[side].is_none());
    let exits = object.exits[side].as_ref().or(way_out).into_iter().flat_map(|region| exits::of(region, game));
    let zones = object.deliver[side].iter().flat_map(|region| region.sites(game).map(|site| region.place(game, site)));
    exits.map(Place::Off).chain(zones)
}

pub(in crate::special::blocks) fn goals(blocks: &Blocks, game: &Game, goals: &mut Goals) {
    for (number, side) in (0..blocks.objects.len()).flat_map(|it| Side::BOTH.map(|side| (it, side))) {
        let (object, Some(worth)) = (&blocks.objects[number], worth(blocks, game, number, side)) else { continue };
        let own = || items(game).iter().filter(|item| item.object == number);
        let (takers, hands) = (object.takers(game).of(side), 1 + usize::from(object.knobs.second_carrier));
        let models = takers.filter(|model| carrying::has_room(blocks, game, number, model));
        let unknown = own().filter(|it| !it.is_known && it.now != Whereabouts::Gone).count().max(1);
        let mut last = None;
        for item in own() {
            let having = worth.times(HAVING / if object.knobs.prize && !item.is_known { unknown as f32 } else { 1.0 });
            match item.now {
                Whereabouts::Lying if !item.is_freed => {
                    guard(item, object.knobs.guarded_by.side() == Some(side), side, game, goals)
                }
                // Those that lie together are picked up together.
                Whereabouts::Lying if object.knobs.limit.is_none() && last.replace(item.at) == Some(item.at) => {}
                Whereabouts::Lying | Whereabouts::Carried(_) => {
                    goals.add(side, GoalKind::Carry { at: item.at, carrier: item.carrier(), models, hands }, having);
                }
                _ => {}
            }
        }
        if let Some(worth) = own_worth(blocks, game, number, side) {
            take_home(blocks, game, number, side, worth, goals);
        }
    }
}

fn guard(item: &Item, is_its_guard: bool, side: Side, game: &Game, goals: &mut Goals) {
    if is_its_guard {
        let range = Inches(RADIUS + 2.0 * Base::Small.radius() - 0.05);
        let place = Place::In(Zone::Around { rect: Rect::around(item.at.at, Vec2::ZERO), range });
        let hold = GoalKind::Hold { place, models: game.pairing.roster(side), terms: Terms::Guard, turns_left: None };
        goals.add(side, hold, Worth::Win(HAVING));
    }
}

/// If the carriers have enough between them to win, it is a race. Whether or not, each can take home what he has.
fn take_home(blocks: &Blocks, game: &Game, object: usize, side: Side, worth: Worth, goals: &mut Goals) {
    let carriers = super::carriers(game, object).of(side) & game.on_table();
    let load =
        |model: ModelId| items(game).iter().filter(|it| it.object == object && it.carrier() == Some(model)).count();
    let nearest = |models: ModelSet| {
        let away = |place: &Place| place.total_distance(game, models);
        homes(blocks, game, object, side).min_by(|one, other| away(one).total_cmp(&away(other)))
    };
    let stake = victory::stake_in(blocks, game, side, |what| matches!(*what, What::Delivered(it) if it == object));
    let (mut wanted, mut others, mut needed) = (stake.map_or(usize::MAX, |it| it.0), carriers, 0);
    while let Some(model) = others.max_by(|it| load(it) as f32).filter(|_| wanted > 0) {
        (wanted, others, needed) = (wanted.saturating_sub(load(model)), others - model, needed + 1);
    }
    if wanted == 0 && needed > 0 {
        let places =
            homes(blocks, game, object, side).filter(|&place| carriers.len() == 1 || Some(place) == nearest(carriers));
        places.for_each(|place| goals.add(side, GoalKind::Reach { place, models: carriers, needed }, Worth::Win(1.0)));
    }
    // One who has enough by himself is in the race alone.
    for model in carriers.filter(|_| wanted > 0 || carriers.len() > 1) {
        let worth = if let Worth::Win(each) = worth { Worth::Win((each * load(model) as f32).min(0.9)) } else { worth };
        if let Some(place) = nearest(model.into()) {
            goals.add(side, GoalKind::Reach { place, models: model.into(), needed: 1 }, worth);
        }
    }
}
