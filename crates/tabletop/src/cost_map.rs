//! The ground as one gait finds it: what stops it, what slows it, and what a straight line costs.

use std::sync::OnceLock;

use glam::Vec2;

use crate::index::RectIndex;
use crate::network::Network;
use crate::rect::Line;
use crate::{Gait, Inches, Kind, Layout, PieceId, Rect, Water};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    Stops,
    /// Crossed freely, but no base may be left on it.
    Vaulted,
    /// With the cost of an inch.
    Slows(f32),
    Swum,
}

/// An area that the centre of a base notices. Walls are grown by the base's radius.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub rect: Rect,
    pub effect: Effect,
    pub piece: PieceId,
}

#[derive(Debug)]
pub(crate) struct CostMap {
    pub gait: Gait,
    /// Where the centre of a base keeps the whole base on the table.
    pub bounds: Rect,
    pub obstacles: Vec<Obstacle>,
    /// The river, cut at its bridges.
    reaches: Vec<Rect>,
    water: Water,
    /// The obstacles that no base may stand in, and those that stop or slow a move.
    unstandable: RectIndex,
    hindering: RectIndex,
    network: OnceLock<Network>,
}

/// What a straight line over the ground meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    /// Infinite if the way is barred.
    pub cost: f32,
    /// The first and last piece that stops or slows it.
    pub hindrances: Option<(PieceId, PieceId)>,
}

impl CostMap {
    pub(crate) fn new(layout: &Layout, gait: Gait) -> Self {
        let clearance = gait.base.radius() - Inches::HAIR.0;
        let mut obstacles = Vec::new();
        let mut reaches = Vec::new();
        for (id, piece) in layout.pieces() {
            let mut add = |rect, effect| obstacles.push(Obstacle { rect, effect, piece: id });
            match piece.kind {
                Kind::Wall if piece.is_low_wall() => add(piece.rect.grown(clearance), Effect::Vaulted),
                Kind::Wall | Kind::Building => add(piece.rect.grown(clearance), Effect::Stops),
                Kind::Tower => piece.walls().for_each(|wall| add(wall.grown(clearance), Effect::Stops)),
                Kind::Wood if gait.woodwise => {}
                Kind::Marsh if piece.move_cost.is_infinite() => add(piece.rect.grown(clearance), Effect::Stops),
                Kind::Wood | Kind::Ruin | Kind::Marsh => add(piece.rect, Effect::Slows(piece.move_cost)),
                Kind::River => {
                    reaches = cut_at_bridges(layout, piece.rect, clearance);
                    reaches.iter().for_each(|&reach| add(reach, if gait.swims { Effect::Swum } else { Effect::Stops }));
                }
                Kind::Hill | Kind::Bridge | Kind::Area => {}
            }
        }
        let index_of = |is_wanted: fn(Effect) -> bool| {
            RectIndex::new(obstacles.iter().map(|it| is_wanted(it.effect).then_some(it.rect)))
        };
        Self {
            gait,
            bounds: layout.table().grown(-clearance),
            unstandable: index_of(|effect| matches!(effect, Effect::Stops | Effect::Vaulted)),
            hindering: index_of(|effect| effect != Effect::Vaulted),
            obstacles,
            reaches,
            water: layout.water,
            network: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn network(&self, layout: &Layout) -> &Network {
        self.network.get_or_init(|| Network::new(layout, self))
    }

    #[inline]
    fn unstandable_near(&self, area: Rect) -> impl Iterator<Item = &Obstacle> {
        self.unstandable.near(area).map(|number| &self.obstacles[number])
    }

    #[inline]
    pub(crate) fn is_wet(&self, at: Vec2) -> bool {
        self.reaches.iter().any(|reach| reach.contains(at))
    }

    /// Whether every base centred in `area` is sure to have footing.
    #[inline]
    pub(crate) fn is_clear(&self, area: Rect) -> bool {
        area.clipped_to(self.bounds) == area && !self.unstandable_near(area).any(|it| it.rect.overlaps(area))
    }

    /// The wall, building or water that leaves no room for a base at `at`.
    #[inline]
    pub(crate) fn obstacle_at(&self, at: Vec2) -> Option<&Obstacle> {
        self.unstandable_near(Rect { min: at, max: at }).find(|it| it.rect.contains(at))
    }

    #[inline]
    pub(crate) fn has_footing(&self, at: Vec2) -> bool {
        self.bounds.contains(at) && self.obstacle_at(at).is_none()
    }

    /// What the whole of `along` would cost if all of it lay in an obstacle that stops or slows it.
    #[inline]
    fn cost_inside(&self, effect: Effect, along: Vec2, length: f32) -> f32 {
        match effect {
            Effect::Slows(cost) => return length * cost,
            Effect::Stops | Effect::Vaulted => return f32::INFINITY,
            Effect::Swum => {}
        }
        if along.x.abs() <= Inches::HAIR.0 {
            return along.y.abs() * self.water.across;
        }
        let lengthwise = if along.x > 0.0 { self.water.eastward } else { self.water.westward };
        (along * Vec2::new(lengthwise, self.water.across)).length()
    }

    /// Inlined, so that a caller who wants only the cost does not pay for the rest.
    #[inline(always)]
    pub(crate) fn leg(&self, from: Vec2, to: Vec2) -> Leg {
        let (along, near) = (to - from, self.hindering.near(Rect::spanning(from, to)));
        let length = along.length();
        let mut leg = Leg { cost: length, hindrances: None };
        if near.is_empty() {
            return leg;
        }
        let line = Line::new(from, to);
        let (mut earliest, mut latest) = (f32::INFINITY, 0.0);
        for obstacle in near.map(|number| &self.obstacles[number]) {
            let Some((enter, leave)) = line.across(obstacle.rect) else { continue };

            leg.cost += (self.cost_inside(obstacle.effect, along, length) - length) * (leave - enter);
            let (first, last) = leg.hindrances.get_or_insert((obstacle.piece, obstacle.piece));
            if enter < earliest {
                (earliest, *first) = (enter, obstacle.piece);
            }
            if leave > latest {
                (latest, *last) = (leave, obstacle.piece);
            }
        }
        leg
    }

    /// How far along a straight line `budget` goes, as a share of the line, and what that much costs.
    pub(crate) fn advance(&self, from: Vec2, to: Vec2, budget: f32) -> (f32, f32) {
        let along = to - from;
        let length = along.length();
        let most = if length > budget { budget / length } else { 1.0 };
        // Only a current can carry a model further than its budget.
        let furthest = if self.gait.swims { to } else { from + along * most };
        let near = self.hindering.near(Rect::spanning(from, furthest));
        if near.is_empty() {
            return (most, length * most);
        }
        let (line, near) = (Line::new(from, to), near.map(|number| &self.obstacles[number]));
        let (mut share, mut spent) = (0.0, 0.0);
        while share < 1.0 {
            let (mut rate, mut until) = (length, 1.0);
            for obstacle in near.clone() {
                match line.across(obstacle.rect) {
                    Some((enter, _)) if enter > share => until = if enter < until { enter } else { until },
                    Some((_, leave)) if leave > share => {
                        rate += self.cost_inside(obstacle.effect, along, length) - length;
                        until = if leave < until { leave } else { until };
                    }
                    _ => {}
                }
            }
            if rate == f32::INFINITY {
                // Rounding must not leave the base a speck inside what stopped it.
                return ((share - 2.0 * Inches::HAIR.0 / length).max(0.0), spent);
            }
            let cost = rate * (until - share);
            if spent + cost > budget {
                return (share + (budget - spent) / rate, budget);
            }
            (share, spent) = (until, spent + cost);
        }
        (1.0, spent)
    }
}

/// The stretches of water between bridges. A base is dry only if it is wholly on a bridge, so they lap over its sides.
fn cut_at_bridges(layout: &Layout, river: Rect, clearance: f32) -> Vec<Rect> {
    let mut bridges: Vec<Rect> =
        layout.pieces().filter(|(_, piece)| piece.kind == Kind::Bridge).map(|(_, bridge)| bridge.rect).collect();
    bridges.sort_by(|one, other| one.min.x.total_cmp(&other.min.x));
    let wests = [river.min.x].into_iter().chain(bridges.iter().map(|bridge| bridge.max.x - clearance));
    let easts = bridges.iter().map(|bridge| bridge.min.x + clearance).chain([river.max.x]);
    let reach = |(west, east)| Rect { min: Vec2::new(west, river.min.y), max: Vec2::new(east, river.max.y) };
    wests.zip(easts).map(reach).collect()
}
