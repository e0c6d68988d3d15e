//! Setting up: where the side's line is, and the best-scoring place near each model's file in it.

use watchsim_mordheim::rules::{deployment, hiding, movement};
use watchsim_mordheim::{Game, GoalKind, Goals, Place, Terms, Zone};
use watchsim_tabletop::{Base, COMPASS, Edge, Level, ModelId, ModelSet, Places, Position, Rect, Roll, Stream, Vec2};

use crate::curves::one_if;
use crate::goals::{Barrier, Choice, GUARDS, Lane, Line, Race, Ways, are_lured, rounds_to_outlast};
use crate::handlers;
use crate::moves::values_for_set_up;
use crate::shelter::{place_aloft, shelters};
use crate::situation::fielded;
use crate::strategy::{Posts, Strategy};
use crate::view::View;

/// How far from his file a model looks for cover, and for an upper floor.
const COVER: f32 = 4.0;
const FLOORS: f32 = 10.0;

/// The number of the file that the `place`th model stands in, outwards from the middle: 0, 1, -1, 2 and so on.
pub(crate) fn file_of(place: usize) -> f32 {
    place.div_ceil(2) as f32 * if place % 2 == 1 { 1.0 } else { -1.0 }
}

/// So many twelfths of a turn from the east. [`COMPASS`] is not in that order.
fn compass_point(twelfths: usize) -> Vec2 {
    (0..twelfths % COMPASS.len()).fold(Vec2::X, |way, _| way.rotate(COMPASS[1]))
}

/// The middle of a side's line, and the way that it faces.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Front {
    middle: Vec2,
    ahead: Vec2,
    /// Towards the odd files, which is left or right by lot.
    aside: Vec2,
    /// Where the enemy is, or will be.
    enemy: Vec2,
    /// The enemy's goal, if the side sets up across the way to it.
    guarded: Option<Race>,
    /// Where each half is bound, if the side splits.
    flanks: Option<[Vec2; 2]>,
    /// The place that the side must work in.
    manned: Option<Place>,
    /// The place that it must never leave.
    guarded_place: Option<Place>,
    /// The one model who can win by getting away, if there is one. The others set up around him.
    lone_runner: ModelSet,
}

impl Front {
    pub(crate) fn choose(
        view: View,
        goals: &Goals,
        strategy: &Strategy,
        way: Option<Choice>,
        dice: &mut Stream,
    ) -> Self {
        let (game, side, weights) = (view.game, view.side(), view.judge.weights);
        let (zone, enemies) = (deployment::zone(game, side), &view.now.enemies);
        let enemy = enemies.iter().map(|it| it.stand.position.at).sum::<Vec2>() / enemies.len().max(1) as f32;
        let (turn, hand) = (COMPASS[dice.below(12) as usize], if dice.heads() { 1.0 } else { -1.0 });
        let home = match zone {
            Zone::Strip { edge, .. } => edge.outward(),
            // The middle of an edge is nearer to the enemy than a corner is.
            Zone::Rim { table, .. } if view.now.eagerness > 0.5 || rounds_to_outlast(goals, !side).is_some() => {
                Edge::nearest(table, enemy + 3.0 * turn).outward()
            }
            _ => (zone.bounds().centre() - enemy + 3.0 * turn).normalize_or(turn),
        };
        let distance = weights.start_waiting + (weights.start_eager - weights.start_waiting) * view.now.eagerness;
        let distance = distance.max(game.scenario().sequence.deployment_gap.0 + 2.0);
        let mut wish = enemy + home * distance + home.perp() * dice.between(-4.0, 4.0);
        // One who waits for the enemy does so where he must come over a barrier.
        let barrier = Barrier::guarded_by(game, side);
        if let Some((barrier, x)) = barrier.zip(game.layout().bridge_near(wish.x)) {
            wish = barrier.ashore(x, weights.post_bank);
        }
        let (mut manned, mut guarded_place) = (None, None);
        for goal in goals.own_first(side) {
            match goal.kind {
                GoalKind::Hold { place, terms: Terms::Work { .. }, .. } if goal.side == side => manned = Some(place),
                GoalKind::Hold { place, terms: Terms::Guard, .. } if goal.side == side => guarded_place = Some(place),
                GoalKind::Hold { place: Place::In(held), terms: Terms::Outnumber, .. }
                    if zone.holds(held.bounds().centre(), Base::Small) =>
                {
                    wish = held.bounds().centre();
                }
                _ => {}
            }
        }
        match (manned.map(|place| place.nearest(game.layout(), enemy, Base::Small).at), strategy.posts) {
            (Some(keep), Posts::Keep) => wish = keep,
            (Some(keep), Posts::Rear) => wish = keep + home * 12.0,
            (Some(keep), _) => wish = keep + (enemy - keep).normalize_or_zero() * weights.start_before,
            _ => {}
        }
        if let Some(place) = guarded_place {
            wish = place.nearest(game.layout(), enemy, Base::Small).at;
        }
        if let Some(feint) = view.now.feint {
            wish = feint.passage.lerp(feint.show, weights.start_feint);
        }
        let lone_runner = way.map(|it| it.race.models).filter(|it| it.len() == 1).unwrap_or_default();
        let way = way.filter(|it| it.goes || lone_runner.any());
        let guarded =
            Race::all(goals, !side).find(|race| way.is_none() && race.share_to_stop() > dice.between(0.2, 0.6));
        let guarded =
            guarded.or_else(|| Race::over_barrier(game, side).filter(|_| way.is_none() && view.now.is_unaware));
        let (middle, ahead) = match way {
            Some(way) => {
                let middle = zone.nearest(game.layout().table().grown(-3.0).nearest(way.exit), Base::Small);
                (middle, (way.exit - middle).normalize_or(-home))
            }
            None => (zone.nearest(wish, Base::Small), -home),
        };
        let gap = enemies.iter().map(|it| (middle - it.stand.position.at).dot(home)).fold(f32::MAX, f32::min);
        let room = one_if(are_lured(game, !side)) * (weights.start_luring - gap).max(0.0);
        let middle = zone.nearest(middle + home * room, Base::Small);
        let flanks = way.filter(|way| way.lane == Lane::Flanks).and_then(|way| Ways::to(game, way.race.place).flanks());
        let flanks = flanks.map(|[one, other]| if hand > 0.0 { [one, other] } else { [other, one] });
        Self { middle, ahead, aside: ahead.perp() * hand, enemy, guarded, flanks, manned, guarded_place, lone_runner }
    }

    /// Fighters in two ranks in the middle, and shooters on the wings.
    fn file(&self, view: View, strategy: &Strategy, model: ModelId) -> Vec2 {
        let (game, weights) = (view.game, view.judge.weights);
        let (all, placed) = (fielded(game, view.side()), game.on_table().of(view.side()));
        if let Some(place) = self.guarded_place.filter(|_| (all - placed).len() <= GUARDS) {
            let from = self.middle + compass_point(4 * (all - placed).len()) * COVER;
            let rim = place.nearest(game.layout(), from, game.base(model)).at;
            return rim + (rim - from).normalize_or_zero() * 0.1;
        }
        if let Some(race) = &self.guarded {
            let line = Line::against(game, view.judge, view.now, strategy.posts, race);
            let file = file_of(placed.len()) - 0.5 * one_if(all.len() % 2 == 0);
            return line.post(0.5 + file * self.aside.element_sum().signum() / all.len() as f32, view.now.is_unaware);
        }
        if let Some(runner) = (self.lone_runner & placed).first() {
            let ring = 1.5 + 1.2 * (placed.len() / 6) as f32;
            return game.position(runner).at + compass_point(2 * placed.len()) * ring;
        }
        if let Some(flanks) = self.flanks {
            return deployment::zone(game, view.side()).nearest(flanks[placed.len() % 2], game.base(model));
        }
        let shooters = all.filter(|it| view.judge.marksmanship(game, it) > 0.5);
        let width = weights.file_width.max(game.scenario().sides[view.side()].deployment.spacing.0 + 1.1);
        if shooters.contains(model) {
            let file = file_of((placed & shooters).len() + 1);
            return self.middle + self.aside * width * (file + (0.25 * (all - shooters).len() as f32).copysign(file));
        }
        let number = (placed - shooters).len();
        self.middle + (self.aside * file_of(number / 2) - self.ahead * (number % 2) as f32) * width
    }
}

/// The best shots pick their places first. Beasts come last, so that they know where their keepers are.
pub(crate) fn next_to_set_up(view: View, waiting: ModelSet) -> Option<ModelId> {
    let rank = |model| view.combat_value(model).fire + 0.01 * view.combat_value(model).punch + 1e-4 * view.worth(model);
    handlers::keepers_first(view.game, waiting).max_by(rank)
}

/// The legal place nearest to `wish`, however far off.
pub(crate) fn room_near(game: &Game, model: ModelId, wish: Vec2) -> Option<Position> {
    let (layout, mover) = (game.layout(), game.mover(model));
    let wish = layout
        .table()
        .grown(-game.base(model).radius())
        .nearest(deployment::zone(game, model.side()).nearest(wish, game.base(model)));
    let is_legal = |place| deployment::is_in_zone(game, model, place);
    movement::room_near(game, model, layout.ground(wish), is_legal).or_else(|| {
        let rings = (9..layout.table().size().max_element() as u8).map(f32::from);
        let ways = movement::inward_first(game, wish);
        let mut places = rings.flat_map(|ring| ways.map(|way| layout.ground(wish + way * ring)));
        places.find(|&place| is_legal(place) && mover.can_rest(place))
    })
}

pub(crate) fn place(view: View, front: &Front, strategy: &Strategy, model: ModelId) -> Option<Position> {
    let (game, layout, weights, base) = (view.game, view.game.layout(), view.judge.weights, view.game.base(model));
    let wish = handlers::at_heel(game, model).unwrap_or_else(|| front.file(view, strategy, model));
    let in_line = room_near(game, model, wish)?;
    if front.lone_runner.contains(model) || front.guarded_place.is_some_and(|place| place.holds(layout, in_line, base))
    {
        return Some(in_line);
    }
    let is_legal = |place: &Position| deployment::is_in_zone(game, model, *place) && game.mover(model).can_rest(*place);
    let floors =
        layout.pieces_near(Rect::around(in_line.at, Vec2::splat(2.0 * FLOORS))).filter(|(_, piece)| piece.has_floor());
    let perches = floors
        .filter(|_| !game.pairing().animals.contains(model))
        .filter_map(|(floor, _)| place_aloft(game, model, floor, front.enemy));
    let others = perches.chain(shelters(layout, in_line.at, COVER, front.enemy, base)).filter(is_legal);

    let own = game.on_table().of(view.side());
    let holds = |place: Place, position| place.holds(layout, position, base);
    let crew = front.manned.map_or(0, |place| own.filter(|it| holds(place, game.position(it))).len());
    let wanted = one_if(crew == 0) + weights.stand_in * one_if(crew == 1) + one_if(strategy.posts == Posts::Keep);
    let marksmanship = view.judge.marksmanship(game, model);
    let mut places = Places::new(in_line, base);
    others.for_each(|place| _ = places.add(place));
    if places.count() == 1 {
        return Some(in_line);
    }
    let values = values_for_set_up(view, model, &places, FLOORS);
    let value = |number: usize, position: Position| {
        let is_manned = front.manned.is_some_and(|place| holds(place, position));
        let astray = one_if(!is_manned) * position.at.distance(in_line.at)
            + 2.0 * position.z * one_if(position.level != Level::Ground) * (1.0 - marksmanship);
        let is_seen = view.now.stealth.is_some() && hiding::gives_away(game, model, &[position; 2]);
        weights.start_view * values[number] - weights.formation * astray
            + weights.start_aloft * view.combat_value(model).fire * one_if(position.level != Level::Ground)
            + wanted * weights.holding * one_if(is_manned)
            - one_if(is_seen) * weights.stealth
    };
    let scored = (0..places.count()).map(|number| (value(number, places.get(number)), places.get(number)));
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, position)| position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compass_points_go_round_in_equal_steps() {
        for (twelfths, way) in [(0, Vec2::X), (3, Vec2::Y), (6, -Vec2::X), (9, -Vec2::Y), (12, Vec2::X)] {
            assert!(compass_point(twelfths).distance(way) < 0.01, "{twelfths}");
        }
    }
}
