//! Putting objects on the table or in models' hands, and taking them away.

use watchsim_settings::DiceExpr;
use watchsim_tabletop::{Base, Gait, ModelId, ModelSet, Position, Roll, Stand, Stream, Vec2};

use super::knobs::Start;
use super::{Carrying, Item, RADIUS, Whereabouts, carrying, items};
use crate::region::Site;
use crate::special::blocks::limits::{self, Limit};
use crate::special::blocks::{Blocks, modifiers, state_mut};
use crate::{Game, Illegal, Referee, Region};

/// How many random places are tried for each object.
const TRIES: usize = 200;

fn middle_of(game: &Game, site: Site) -> Position {
    let table = game.layout.table();
    game.layout.footing_near(table.nearest(site.zone.bounds().clipped_to(table).centre()), Gait::default().dry())
}

/// A dry place in the region, at least `spacing` from `others`.
fn random_place(
    game: &Game,
    region: &Region,
    spacing: f32,
    others: &[Position],
    dice: &mut Stream,
) -> Option<Position> {
    let is_clear = |&position: &Position| {
        game.layout.has_footing(position, Gait::default())
            && !game.layout.is_in_water(Stand { position, base: Base::Small })
            && others.iter().all(|other| other.at.distance(position.at) >= spacing + 2.0 * RADIUS)
    };
    let mut draw = |_| {
        let site = region.random_site(game, dice)?;
        region.random_point(game, site, dice).map(|at| game.layout.ground(at))
    };
    (0..TRIES).filter_map(&mut draw).find(is_clear)
}

/// Players place objects before they know their edges, so neither can favour himself: we place them at random.
pub(super) fn lay_out(blocks: &Blocks, referee: &mut Referee) {
    for (number, object) in blocks.objects.iter().enumerate() {
        let (mut dice, mut places) = (referee.dice.for_game(object.dice), Vec::new());
        let count = dice.throw(object.knobs.count);
        let site = object.zone.as_ref().and_then(|zone| zone.random_site(&referee.game, &mut dice));
        for _ in 0..count {
            let game = &referee.game;
            let place = match (&object.zone, object.knobs.starts) {
                (Some(zone), Start::Scattered) => random_place(game, zone, object.knobs.spacing.0, &places, &mut dice),
                _ => site.map(|site| middle_of(game, site)),
            };
            places.extend(place);
            if place.is_none() && object.zone.is_some() {
                limits::count(referee, Limit::Room.of(object.name));
                continue;
            }
            let (at, is_freed) =
                (place.unwrap_or(game.layout.ground(Vec2::ZERO)), object.knobs.guarded_by.side().is_none());
            let now = if place.is_some() { Whereabouts::Lying } else { Whereabouts::Hidden };
            state_mut(referee).objects.items.push(Item { object: number, at, now, is_freed, is_known: false });
        }
    }
}

/// Those that start in models' hands go one to a model, and then one more each for as long as any are left.
pub(super) fn hand_out(blocks: &Blocks, referee: &mut Referee) {
    for (number, object) in blocks.objects.iter().enumerate().filter(|(_, it)| it.knobs.starts == Start::Held) {
        let (mut dice, mut unladen) = (referee.dice.for_side(referee.game.first, object.dice), ModelSet::EMPTY);
        while let Some(item) = super::first_hidden(&referee.game, number) {
            let game = &referee.game;
            let able = (object.held_by.select(game, ModelSet::SIDES) & game.on_table())
                .filter(|it| carrying::has_room(blocks, game, number, it));
            unladen = Some(unladen & able).filter(|it| it.any()).unwrap_or(able);
            let Some(by_lot) = unladen.iter().nth(dice.below(unladen.len() as u32) as usize) else {
                state_mut(referee).objects.items[item].now = Whereabouts::Gone;
                limits::reach(referee, Limit::Room.of(object.name));
                continue;
            };
            let among = unladen.beside(by_lot);
            let choice =
                object.knobs.chosen.then(|| referee.ask(by_lot, |player, game| player.choose_carrier(game, among)));
            let mut model = choice.flatten().unwrap_or(by_lot);
            if !among.contains(model) {
                referee.refuse(by_lot.side(), None, Illegal::NotOffered);
                model = by_lot;
            }
            unladen -= model;
            let now = &mut state_mut(referee).objects.items[item];
            (now.now, now.is_known) = (Whereabouts::Carried(model), !object.knobs.prize);
            referee.announce(Carrying::PickUp { model, item, from: None });
        }
    }
    modifiers::refresh(blocks, referee);
}

fn put_down(referee: &mut Referee, item: usize, at: Position) {
    let placed = &mut state_mut(referee).objects.items[item];
    (placed.at, placed.now) = (at, Whereabouts::Lying);
    referee.announce(Carrying::Placed { item, at });
}

/// All that are hidden come to light where `finder` stands.
pub(in crate::special::blocks) fn turn_up(blocks: &Blocks, referee: &mut Referee, object: usize, finder: ModelId) {
    while let Some(item) = super::first_hidden(&referee.game, object) {
        put_down(referee, item, referee.game.position(finder));
    }
    carrying::pick_up_at_hand(blocks, referee, finder);
}

/// Puts down so many of those that are hidden, or all: at random in `region`, or else together at `here`.
pub(in crate::special::blocks) fn place(
    blocks: &Blocks,
    referee: &mut Referee,
    (object, count): (usize, Option<DiceExpr>),
    region: Option<&Region>,
    here: Option<Position>,
    dice: &mut Stream,
) {
    let name = blocks.objects[object].name;
    let hidden = items(&referee.game).iter().filter(|it| it.object == object && it.now == Whereabouts::Hidden).count();
    for _ in 0..count.map_or(hidden as i32, |count| dice.throw(count)) {
        let game = &referee.game;
        let Some(item) = super::first_hidden(game, object) else {
            return limits::reach(referee, Limit::Objects.of(name));
        };
        match region.map_or(here, |region| random_place(game, region, -2.0 * RADIUS, &[], dice)) {
            Some(at) => put_down(referee, item, at),
            None => return limits::reach(referee, Limit::Room.of(name)),
        }
    }
}

pub(in crate::special::blocks) fn remove(
    blocks: &Blocks,
    referee: &mut Referee,
    object: usize,
    is_meant: impl Fn(Whereabouts) -> bool,
) {
    for number in 0..items(&referee.game).len() {
        let item = items(&referee.game)[number];
        if item.object == object && is_meant(item.now) {
            state_mut(referee).objects.items[number].now = Whereabouts::Gone;
            referee.announce(Carrying::Gone { item: number, is_decoy: false });
        }
    }
    modifiers::refresh(blocks, referee);
}
