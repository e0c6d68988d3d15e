//! The ways across the table to a place: by each bridge, through the water, and along each flank.

use arrayvec::ArrayVec;
use watchsim_mordheim::{Game, Place};
use watchsim_tabletop::{Base, Level, ModelId, Position, Rect, Side, Vec2};

use super::Race;
use crate::enemies::LADDER;
use crate::task::{Leg, Legs};

/// The most lanes that are weighed.
pub(crate) const LANES: usize = 10;
/// Where lanes meet the goal's edge, as shares of the way from its middle to its ends.
const SPREAD: [f32; 5] = [-0.94, -0.5, 0.0, 0.5, 0.94];
/// Each swimmer keeps to his own stretch of water, within this of the lane.
const HALF_WIDTH: f32 = 5.0;
/// One who is so near to a bridge, across the table, is making for it.
const BY_A_BRIDGE: f32 = 6.0;

/// Water that lies between a side and its goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    /// The y of its middle, and how far it is from bank to bank.
    middle: f32,
    width: f32,
    /// The sign of y towards the goal.
    onward: f32,
    /// What an inch of it costs.
    cost: f32,
}

impl Barrier {
    pub(crate) fn before(game: &Game, place: Place) -> Option<Self> {
        let (water, cost) = (game.layout().river()?, game.scenario().registry.water?.across);
        let onward = match place.edge() {
            Some(edge) => edge.outward().y,
            None => (place.nearest(game.layout(), water.centre(), Base::Small).at.y - water.centre().y).signum(),
        };
        (onward != 0.0).then_some(Self { middle: water.centre().y, width: water.size().y, onward, cost })
    }

    /// The one that lies across the enemy's way to `side`.
    pub(crate) fn guarded_by(game: &Game, side: Side) -> Option<Self> {
        Self::before(game, Race::over_barrier(game, side)?.place)
    }

    /// The point at `x` that is `inland` from the far bank; with a negative distance, from the near bank.
    pub(crate) fn ashore(self, x: f32, inland: f32) -> Vec2 {
        Vec2::new(x, self.middle + self.onward * (inland + (self.width() / 2.0).copysign(inland)))
    }

    pub(crate) fn width(self) -> f32 {
        self.width
    }

    /// How far short of the far bank `at` is; negative beyond it.
    pub(crate) fn to_go(self, at: Vec2) -> f32 {
        self.width() / 2.0 - (at.y - self.middle) * self.onward
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lane {
    /// Each takes his own shortest way.
    Shortest,
    /// Each crosses where he is nearest to crossing, which is what his enemy must expect of him.
    Nearest,
    /// Each goes along the nearer side of the table.
    Flanks,
    /// Over the bridge at that x.
    Bridge(f32),
    /// To that point of the goal, through any water on the way.
    Open(Vec2),
}

/// One model's way along a lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trip {
    /// Where he comes over the barrier, if he has yet to, and whether he swims.
    pub landing: Option<(Vec2, bool)>,
    pub exit: Vec2,
    /// In inches of his move.
    pub cost: f32,
}

/// The way to one place.
#[derive(Clone, Copy)]
pub(crate) struct Ways<'a, 'g> {
    pub game: &'a Game<'g>,
    pub place: Place,
    pub barrier: Option<Barrier>,
    /// If the place is along an edge: the ground that counts for a small base and for a large one.
    strips: Option<[Rect; 2]>,
}

impl<'a, 'g> Ways<'a, 'g> {
    pub(crate) fn to(game: &'a Game<'g>, place: Place) -> Self {
        let (layout, table) = (game.layout(), game.layout().table());
        let strip = |base| {
            Rect::spanning(place.nearest_point(layout, table.min, base), place.nearest_point(layout, table.max, base))
        };
        let strips = place.edge().map(|_| [strip(Base::Small), strip(Base::Large)]);
        Self { game, place, barrier: Barrier::before(game, place), strips }
    }

    /// The point of the goal's edge that is `share` of the way from its middle to one end, or if negative to the other.
    fn on_the_edge(&self, share: f32) -> Option<Vec2> {
        let (table, edge) = (self.game.layout().table(), self.place.edge()?);
        Some(edge.foot(table, table.centre()) + edge.outward().perp() * table.size() / 2.0 * share)
    }

    /// The ends of the two outermost lanes.
    pub(crate) fn flanks(&self) -> Option<[Vec2; 2]> {
        Some([self.on_the_edge(SPREAD[0])?, self.on_the_edge(-SPREAD[0])?])
    }

    pub(crate) fn lanes(&self) -> ArrayVec<Lane, LANES> {
        let open = SPREAD.into_iter().filter_map(|share| self.on_the_edge(share)).map(Lane::Open);
        let bridges = self.game.layout().bridges().filter(|_| self.barrier.is_some()).map(Lane::Bridge);
        let flanks = self.place.edge().map(|_| Lane::Flanks);
        [Lane::Shortest].into_iter().chain(open).chain(flanks).chain(bridges).take(LANES).collect()
    }

    #[inline(always)]
    pub(crate) fn exit(&self, model: ModelId, near: Vec2) -> Vec2 {
        match &self.strips {
            Some(strips) => strips[self.game.base(model) as usize].nearest(near),
            None => self.place.nearest_point(self.game.layout(), near, self.game.base(model)),
        }
    }

    /// It leaves out the scenery, which the move itself goes round. `None` if he cannot get there.
    pub(crate) fn trip(&self, lane: Lane, model: ModelId, from: Position) -> Option<Trip> {
        let (at, down) = (from.at, if from.level == Level::Ground { 0.0 } else { LADDER + from.z });
        let aim = match lane {
            Lane::Open(aim) => Some(aim),
            Lane::Flanks => {
                self.flanks().map(|[one, other]| if one.distance(at) < other.distance(at) { one } else { other })
            }
            _ => None,
        };
        let Some(barrier) = self.barrier.filter(|barrier| barrier.to_go(at) > 0.0) else {
            let exit = self.exit(model, aim.unwrap_or(at));
            return Some(Trip { landing: None, exit, cost: down + at.distance(exit) });
        };
        let wet = barrier.to_go(at).min(barrier.width());
        let by = |(x, swims): (f32, bool)| {
            let landing = barrier.ashore(x, 0.1);
            let (bank, exit) = (landing - Vec2::Y * barrier.onward * wet, self.exit(model, landing));
            let cost = down + at.distance(bank) + wet * if swims { barrier.cost } else { 1.0 } + landing.distance(exit);
            Trip { landing: Some((landing, swims)), exit, cost }
        };
        let bridge = self.game.layout().bridge_near(if let Lane::Bridge(x) = lane { x } else { at.x });
        let is_on_a_bridge = wet < barrier.width() && bridge.is_some();
        let x = aim.map_or(at.x, |aim| at.x.max(aim.x - HALF_WIDTH).min(aim.x + HALF_WIDTH));
        let (dry, swum) =
            (bridge.map(|x| (x, false)), (!is_on_a_bridge && self.game.gait(model).swims).then_some((x, true)));
        if self.game.swimming().contains(model) && from == self.game.position(model) {
            return Some(by((at.x, true)));
        }
        if let (Lane::Shortest, Some(dry), Some(swum)) = (lane, dry, swum) {
            let (dry, swum) = (by(dry), by(swum));
            return Some(if swum.cost < dry.cost { swum } else { dry });
        }
        let crossing = match lane {
            Lane::Nearest if bridge.is_some_and(|x| (x - at.x).abs() > BY_A_BRIDGE) => swum.or(dry),
            Lane::Open(_) | Lane::Flanks => swum.or(dry),
            Lane::Shortest | Lane::Nearest | Lane::Bridge(_) => dry.or(swum),
        };
        crossing.map(by)
    }

    pub(crate) fn legs(&self, model: ModelId, from: Position, trip: Trip) -> Legs {
        let (game, mut legs) = (self.game, Legs::new());
        let leg = |at: Vec2, swims: bool| Leg { to: game.layout().footing_near(at, game.gait(model)), swims };
        if let Some((barrier, (landing, true))) = self.barrier.zip(trip.landing) {
            if barrier.to_go(from.at) > barrier.width() + 0.3 {
                legs.push(leg(barrier.ashore(landing.x, -0.05), false));
            }
            legs.push(leg(landing, true));
        } else if let Some((landing, _)) = trip.landing {
            legs.push(leg(landing, false));
        }
        legs.push(match self.place {
            Place::On(_) => Leg { to: self.place.nearest(game.layout(), trip.exit, game.base(model)), swims: false },
            _ => leg(trip.exit, false),
        });
        legs
    }
}
