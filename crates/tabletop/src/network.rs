//! The corners that cheapest routes turn at, and the cheapest way between every two of them.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::cost_map::CostMap;
use crate::piece::WALL_THICKNESS;
use crate::{Inches, Kind, Layout, Path, PieceId, Position, Rect};

/// How far outside an obstacle a route turns.
const BERTH: f32 = 0.02;

/// A straight line that difficult ground lengthens by less than this is not worth going round.
const NOT_WORTH_A_DETOUR: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
struct Corner {
    position: Position,
    /// The signs of the way that it juts; zero in a doorway.
    outward: Vec2,
}

impl Corner {
    /// A taut string from `at` bends only round the two corners on an obstacle's outline.
    #[inline]
    fn is_on_outline_from(&self, at: Vec2) -> bool {
        let beyond = (at - self.position.at) * self.outward;
        ((beyond.x >= -2.0 * BERTH) != (beyond.y >= -2.0 * BERTH)) | (self.outward.x == 0.0)
    }
}

#[derive(Debug)]
pub(crate) struct Network {
    corners: Vec<Corner>,
    of_piece: Vec<Range<u16>>,
    /// Row by row, from each corner to each.
    costs: Vec<f32>,
    next: Vec<u16>,
}

/// A corner by which a route might join or leave the network.
#[derive(Clone, Copy, Debug)]
struct Gate {
    corner: u16,
    /// As the crow flies, until `measured`.
    cost: f32,
    measured: bool,
}

type Gates = ArrayVec<Gate, 24>;

impl Network {
    pub(crate) fn new(layout: &Layout, cost_map: &CostMap) -> Self {
        let mut corners = Vec::new();
        let mut of_piece = Vec::new();
        for (id, _) in layout.pieces() {
            let first = corners.len() as u16;
            let usable = corners_of(layout, cost_map, id).into_iter().filter(|&(at, _)| {
                cost_map.bounds.contains(at)
                    && cost_map.leg(at, at + Vec2::splat(Inches::HAIR.0 / 4.0)).cost.is_finite()
            });
            corners.extend(usable.map(|(at, outward)| Corner { position: layout.ground(at), outward }));
            of_piece.push(first..corners.len() as u16);
        }
        let count = corners.len();
        let direct =
            |cell: usize| cost_map.leg(corners[cell / count].position.at, corners[cell % count].position.at).cost;
        let mut costs: Vec<f32> = (0..count * count).map(direct).collect();
        let mut next: Vec<u16> = (0..count * count).map(|cell| (cell % count) as u16).collect();
        // Floyd and Warshall's all-pairs method. A saving under a hair is rounding, and would only add a corner.
        for via in 0..count {
            let onward = costs[via * count..][..count].to_vec();
            for (row, steps) in costs.chunks_exact_mut(count).zip(next.chunks_exact_mut(count)) {
                let (to_via, first_step) = (row[via], steps[via]);
                if to_via.is_infinite() {
                    continue;
                }
                for ((cost, step), rest) in row.iter_mut().zip(steps).zip(&onward) {
                    let better = to_via + rest + Inches::HAIR.0 < *cost;
                    (*cost, *step) = if better { (to_via + rest, first_step) } else { (*cost, *step) };
                }
            }
        }
        Self { corners, of_piece, costs, next }
    }

    #[inline]
    fn cell(&self, from: u16, to: u16) -> usize {
        usize::from(from) * self.corners.len() + usize::from(to)
    }

    #[inline]
    fn at(&self, corner: u16) -> Vec2 {
        self.corners[usize::from(corner)].position.at
    }

    /// Adds the corners of `piece` that a route from or to `at` could use.
    fn add_gates(&self, gates: &mut Gates, piece: PieceId, at: Vec2) {
        let numbers = self.of_piece[piece.index()].clone();
        if gates.iter().any(|gate| numbers.contains(&gate.corner)) {
            return;
        }
        let corners = &self.corners[usize::from(numbers.start)..usize::from(numbers.end)];
        let has_outline = corners.iter().any(|corner| corner.is_on_outline_from(at));
        for (corner, it) in numbers.zip(corners).filter(|(_, it)| !has_outline || it.is_on_outline_from(at)) {
            _ = gates.try_push(Gate { corner, cost: at.distance(it.position.at), measured: false });
        }
    }

    /// The cheapest way in and out, measuring only the gates that look best. `None` if none beats `to_beat`.
    fn best_gates(
        &self,
        cost_map: &CostMap,
        ends: [Vec2; 2],
        hindrances: [PieceId; 2],
        to_beat: f32,
    ) -> Option<Crossing> {
        let mut gates = [Gates::new(), Gates::new()];
        for end in 0..2 {
            self.add_gates(&mut gates[end], hindrances[end], ends[end]);
        }
        loop {
            let (mut least, mut chosen) = (to_beat, None);
            for (way_in, entry) in gates[0].iter().enumerate() {
                let onward = &self.costs[self.cell(entry.corner, 0)..];
                for (way_out, exit) in gates[1].iter().enumerate() {
                    let cost = entry.cost + onward[usize::from(exit.corner)] + exit.cost;
                    if cost < least {
                        (least, chosen) = (cost, Some([way_in, way_out]));
                    }
                }
            }
            let chosen = chosen?;
            let mut stands = true;
            for end in 0..2 {
                let gate = &mut gates[end][chosen[end]];
                if gate.measured {
                    continue;
                }
                let corner = self.at(gate.corner);
                let leg = if end == 0 { cost_map.leg(ends[0], corner) } else { cost_map.leg(corner, ends[1]) };
                (gate.cost, gate.measured) = (leg.cost, true);
                if let Some((first, last)) = leg.hindrances {
                    self.add_gates(&mut gates[end], if end == 0 { first } else { last }, ends[end]);
                    stands = false;
                    break;
                }
            }
            if stands {
                return Some(Crossing {
                    entry: gates[0][chosen[0]].corner,
                    exit: gates[1][chosen[1]].corner,
                    cost: least,
                });
            }
        }
    }

    /// The same, measuring every gate: slow, and sure to find a way if there is one.
    #[cold]
    pub(crate) fn best_of_all_gates(&self, cost_map: &CostMap, [from, to]: [Vec2; 2]) -> Option<Crossing> {
        let corners = 0..self.corners.len() as u16;
        let mut best: Option<Crossing> = None;
        let open = |(corner, cost): (u16, f32)| cost.is_finite().then_some((corner, cost));
        let exits: ArrayVec<(u16, f32), { 6 * crate::MAX_PIECES }> =
            corners.clone().filter_map(|corner| open((corner, cost_map.leg(self.at(corner), to).cost))).collect();
        for (entry, cost_in) in corners.filter_map(|corner| open((corner, cost_map.leg(from, self.at(corner)).cost))) {
            for &(exit, cost_out) in &exits {
                let cost = cost_in + self.costs[self.cell(entry, exit)] + cost_out;
                if cost < best.map_or(f32::INFINITY, |best| best.cost) {
                    best = Some(Crossing { entry, exit, cost });
                }
            }
        }
        best
    }
}

/// A route's use of the network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    entry: u16,
    exit: u16,
    pub cost: f32,
}

impl CostMap {
    /// Adds to `path` the corners of a cheap way over the ground, without its two ends, and gives the way's cost.
    /// Corners that do not fit in `path` are left off.
    pub(crate) fn route(&self, layout: &Layout, from: Vec2, to: Vec2, path: &mut Path) -> Option<f32> {
        let direct = self.leg(from, to);
        let Some((first, last)) = direct.hindrances else { return Some(direct.cost) };
        let to_beat = direct.cost - NOT_WORTH_A_DETOUR;
        if to_beat < from.distance(to) && direct.cost.is_finite() {
            return Some(direct.cost);
        }
        let network = self.network(layout);
        let crossing = match network.best_gates(self, [from, to], [first, last], to_beat) {
            Some(crossing) => crossing,
            None if direct.cost.is_finite() => return Some(direct.cost),
            None if self.leg(to, to + Vec2::splat(Inches::HAIR.0 / 4.0)).cost.is_infinite() => return None,
            None => network.best_of_all_gates(self, [from, to])?,
        };
        let mut corner = crossing.entry;
        while path.try_push(network.corners[usize::from(corner)].position).is_ok() && corner != crossing.exit {
            corner = network.next[network.cell(corner, crossing.exit)];
        }
        Some(crossing.cost)
    }
}

/// The places where a route might turn to get round or into a piece, each with the way that it juts.
fn corners_of(layout: &Layout, cost_map: &CostMap, id: PieceId) -> Vec<(Vec2, Vec2)> {
    let piece = layout.piece(id);
    let radius = cost_map.gait.base.radius();
    let round = |rect: Rect| rect.corners().map(|corner| (corner, (corner - rect.centre()).signum()));
    match piece.kind {
        Kind::Hill | Kind::Bridge | Kind::Area => Vec::new(),
        Kind::Wall if piece.is_low_wall() => Vec::new(),
        Kind::Wood if cost_map.gait.woodwise => Vec::new(),
        Kind::Marsh if piece.move_cost.is_infinite() => round(piece.rect.grown(radius + BERTH)).to_vec(),
        Kind::Wood | Kind::Ruin | Kind::Marsh => round(piece.rect.grown(BERTH)).to_vec(),
        Kind::Wall | Kind::Building | Kind::Tower => {
            let doorway = piece.door.zip(piece.threshold()).into_iter().flat_map(|(door, threshold)| {
                [radius + BERTH, -radius - BERTH - WALL_THICKNESS]
                    .map(|out| (threshold + door.side.outward() * out, Vec2::ZERO))
            });
            round(piece.rect.grown(radius + BERTH)).into_iter().chain(doorway).collect()
        }
        // No berth along a bridge, or two bases would not fit abreast on it.
        Kind::River => (cost_map.obstacles.iter().filter(|obstacle| obstacle.piece == id))
            .flat_map(|reach| round(reach.rect.grown_by(Vec2::new(Inches::HAIR.0, BERTH))))
            .collect(),
    }
}
