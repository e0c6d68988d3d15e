//! What one side's plans can be made of on one table.

use watchsim_mordheim::rules::deployment;
use watchsim_mordheim::{Game, GoalKind, Goals, Status};
use watchsim_tabletop::{Base, Kind, Rect, Side, Vec2};

use crate::goals::Barrier;
use crate::plan::needed;

/// How near to the table's edge a point may be. Points lie on a grid of this size too.
const MARGIN: f32 = 0.5;

pub(super) struct Ground {
    pub table: Rect,
    /// The middle of the side's zone, and the axis that leads from there towards the enemy or the objective.
    home: Vec2,
    forward: Vec2,
    /// The water that the side would have to cross, and any that its enemy would.
    barrier: Option<Barrier>,
    /// Each a share of the way across the table.
    pub lanes: Vec<f32>,
    /// The places that either side's goals name, the named pieces, and the ends of bridges.
    pub landmarks: Vec<Vec2>,
    pub has_objective: bool,
    pub needs_a_number: bool,
    pub has_alarm: bool,
    pub may_lure: bool,
}

impl Ground {
    pub(super) fn of(game: &Game, side: Side) -> Self {
        let (layout, goals, pairing) = (game.layout(), Goals::of(game), game.pairing());
        let (table, middle) =
            (layout.table(), |side| deployment::zone(game, side).bounds().clipped_to(layout.table()).centre());
        let places = |side: Side| {
            goals.of_side(side).filter_map(move |goal| match goal.kind {
                GoalKind::Reach { place, .. } | GoalKind::Hold { place, .. } => {
                    Some(place.nearest(layout, table.centre(), Base::Small).at)
                }
                GoalKind::Carry { at, .. } => Some(at.at),
                GoalKind::Kill(_) | GoalKind::Outlast { .. } | GoalKind::StayUnseen => None,
            })
        };
        let barrier = Barrier::guarded_by(game, !side);
        let way = if barrier.is_some() { Vec2::Y } else { Vec2::ONE } * (middle(!side) - middle(side));
        let forward = if way.x.abs() > way.y.abs() { Vec2::X * way.x.signum() } else { Vec2::Y * way.y.signum() };
        let fixtures = game.scenario().terrain.plan().fixtures.iter().map(|fixture| &fixture.piece);
        let spots = fixtures.filter(|piece| piece.kind != Kind::River).flat_map(|piece| {
            let beyond = forward * (piece.rect.size() / 2.0 + 1.5);
            [piece.rect.centre() - beyond, piece.rect.centre() + beyond]
        });
        let mut ground = Self {
            table,
            home: middle(side),
            forward,
            barrier,
            lanes: [0.0, 0.25, 0.5, 0.75, 1.0]
                .into_iter()
                .chain(game.layout().bridges().map(|x| x / table.size().x))
                .collect(),
            landmarks: Vec::new(),
            has_objective: places(side).next().is_some(),
            needs_a_number: needed(game, side).is_some(),
            has_alarm: game.with_status(Status::Unaware, pairing.everyone()).any(),
            may_lure: game.scenario().registry.moves_enemies[side],
        };
        for at in places(side)
            .chain(places(!side))
            .chain(spots)
            .chain([table.centre()])
            .map(|at| ground.snapped(at))
            .collect::<Vec<_>>()
        {
            if ground.landmarks.iter().all(|other| other.distance(at) > 4.0) {
                ground.landmarks.push(at);
            }
        }
        ground
    }

    pub(super) fn snapped(&self, at: Vec2) -> Vec2 {
        self.table.grown(-MARGIN).nearest((at / MARGIN).round() * MARGIN)
    }

    /// The axis from one side of the table to the other.
    pub(super) fn across(&self) -> Vec2 {
        self.forward.perp().abs()
    }

    /// The point of a lane that is so many `inches` ahead of the side's zone.
    pub(super) fn ahead(&self, lane: f32, inches: f32) -> Vec2 {
        self.snapped(self.across() * self.table.size() * lane + self.forward.abs() * self.home + self.forward * inches)
    }

    /// The way along a lane: from bank to bank, or else past the middle of the table.
    pub(super) fn route(&self, lane: f32) -> Vec<Vec2> {
        let (x, depth) = (lane * self.table.size().x, self.table.size().dot(self.forward.abs()));
        match self.barrier {
            Some(barrier) => [-1.0, 1.0].map(|inland| self.snapped(barrier.ashore(x, inland))).into(),
            None => [0.25, 0.55].map(|share| self.ahead(lane, share * depth)).into(),
        }
    }
}
