//! The way from a model to where it is going, and how much of that is left from any place near it.

use watchsim_mordheim::Game;
use watchsim_tabletop::vectors::{Floats, Select, Simd, SimdBase};
use watchsim_tabletop::{Level, ModelId, Mover, Path, PlaceVectors, Position, Vec2};

use crate::task::Leg;

/// Corners beyond these are further off than any move.
const NEAR_CORNERS: usize = 8;

pub(crate) struct Course<'g> {
    pub mover: Mover<'g>,
    pub route: Path,
    /// From each near corner to the end.
    rest: [f32; NEAR_CORNERS],
    /// What an inch costs on the way to each.
    rate: [f32; NEAR_CORNERS],
    /// Whether it has a leg, and a way along each.
    gets_there: bool,
}

fn distance(one: Position, other: Position) -> f32 {
    one.at.extend(one.z).distance(other.at.extend(other.z))
}

impl<'g> Course<'g> {
    /// It keeps dry, except on a leg that swims or where there is no dry way. With no legs it goes nowhere.
    pub(crate) fn plot(game: &'g Game, model: ModelId, legs: &[Leg]) -> Self {
        let (layout, swimmer) = (game.layout(), game.mover(model));
        let is_wet = game.swimming().contains(model) || legs.iter().any(|leg| leg.swims);
        let dry = game.dry(swimmer.gait);
        let mut mover = Mover { gait: if is_wet { swimmer.gait } else { dry }, ..swimmer };
        let (mut route, mut part, mut rate) = (Path::new(), Path::new(), [1.0; NEAR_CORNERS]);
        route.push(mover.start());
        let mut gets_there = !legs.is_empty();
        for leg in legs {
            let from = route[route.len() - 1];
            let straight = leg.swims.then(|| layout.step_cost(from, leg.to, mover.gait)).flatten();
            if let Some(cost) = straight {
                rate.get_mut(route.len()).into_iter().for_each(|it| *it = cost.0 / distance(from, leg.to).max(0.01));
                _ = route.try_push(leg.to);
                continue;
            }
            let is_afloat = game.scenario().has_water()
                && [from, leg.to].iter().any(|&it| layout.is_in_water(mover.standing_at(it)));
            let gait = if is_afloat || leg.swims { swimmer.gait } else { dry };
            let to = match leg.to.level == Level::Ground && !layout.has_footing(leg.to, gait) {
                true => layout.footing_near(leg.to.at, gait),
                false => leg.to,
            };
            if layout.route(from, to, gait, &mut part).is_none() {
                if layout.route(from, to, swimmer.gait, &mut part).is_none() {
                    gets_there = false;
                    break;
                }
                mover.gait = swimmer.gait;
            } else if is_afloat {
                mover.gait = swimmer.gait;
            }
            part[1..].iter().for_each(|&corner| _ = route.try_push(corner));
        }
        let (mut rest, mut left) = ([0.0; NEAR_CORNERS], 0.0);
        for corner in (0..route.len() - 1).rev() {
            left += distance(route[corner], route[corner + 1]) * rate.get(corner + 1).unwrap_or(&1.0);
            rest.get_mut(corner).into_iter().for_each(|it| *it = left);
        }
        Self { mover, route, rest, rate, gets_there }
    }

    /// As the crow flies, whatever is in the way.
    pub(crate) fn straight(game: &'g Game, model: ModelId, to: Position) -> Self {
        let (mover, mut route, mut rest) = (game.dry_mover(model), Path::new(), [0.0; NEAR_CORNERS]);
        route.push(mover.start());
        route.push(game.layout().ground(to.at));
        rest[0] = distance(route[0], route[1]);
        Self { mover, route, rest, rate: [1.0; NEAR_CORNERS], gets_there: true }
    }

    pub(crate) fn length(&self) -> f32 {
        self.rest[0]
    }

    /// By the corner that ends the nearest stretch.
    #[inline(always)]
    pub(crate) fn left_from<S: Simd>(&self, places: &PlaceVectors<S>) -> Floats<S> {
        match self.route[..] {
            [end] if self.gets_there => return places.ranges(end),
            [] | [_] => return places.all(0.0),
            [_, end] => return places.ranges(end) * self.rate[1],
            _ => {}
        }
        let (mut least, mut left) = (places.all(f32::MAX), places.all(0.0));
        for corner in 1..self.route.len().min(NEAR_CORNERS) {
            let (from, to) = (self.route[corner - 1], self.route[corner]);
            let along = (to.at - from.at).extend(to.z - from.z);
            let (x, y, z) = (places.x - from.at.x, places.y - from.at.y, places.z - from.z);
            let share = (x * along.x + y * along.y + z * along.z) * (along.length_squared() + 1e-6).recip();
            let share = share.max(0.0).min(1.0);
            let (x, y, z) = (x - share * along.x, y - share * along.y, z - share * along.z);
            let off = x * x + y * y + z * z;
            left = off.simd_le(least + 1e-4).select(places.ranges(to) * self.rate[corner] + self.rest[corner], left);
            least = least.min(off);
        }
        left
    }

    /// About where a move of that length along it ends.
    #[inline]
    pub(crate) fn after(&self, length: f32) -> Position {
        let (left, last) = (self.length() - length, self.route.len().min(NEAR_CORNERS) - 1);
        let Some(corner) = (1..=last).find(|&corner| self.rest[corner] < left) else { return self.route[last] };
        let (from, to, before) = (self.route[corner - 1], self.route[corner], self.rest[corner - 1]);
        let share = if from.level == to.level { (before - left) / (before - self.rest[corner]) } else { 0.0 };
        from.shifted_to(from.at.lerp(to.at, share))
    }

    /// The way that it sets out.
    pub(crate) fn heading(&self) -> Option<Vec2> {
        (self.after(3.0).at - self.route[0].at).try_normalize()
    }
}
