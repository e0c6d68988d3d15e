//! What the special rules give a side to play for. A player who knows these needs to know no special rule.
//!
//! Two more goals need no publishing: to stop the enemy from meeting his, and to break him by a rout.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Base, Edge, Inches, Layout, Level, ModelId, ModelSet, PieceId, Position, Side, Stand, Vec2};

use crate::special::for_each_rule;
use crate::{Exit, Game, SpecialRule, Zone};

const MOST_GOALS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub side: Side,
    pub kind: GoalKind,
    pub worth: Worth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GoalKind {
    /// So many more of these models must get to the place.
    Reach { place: Place, models: ModelSet, needed: usize },
    /// These models count while they are in the place. With `turns_left`, they are counted when the side has had so
    /// many more Movement phases, any under way included. Without, every turn.
    Hold { place: Place, models: ModelSet, terms: Terms, turns_left: Option<u8> },
    /// One of these models must pick up what is there. It takes so many `hands` to carry at full speed. Where it must
    /// then go is a `Reach` for its carrier.
    Carry { at: Position, carrier: Option<ModelId>, models: ModelSet, hands: usize },
    /// That enemy or neutral must be put out of action.
    Kill(ModelId),
    /// The side wins as things stand, in about so many more rounds.
    Outlast { rounds: u8 },
    /// The enemy may not attack until he has spotted the side. The worth is what he gains besides when he has.
    StayUnseen,
}

/// What it takes to hold a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terms {
    /// Up to `most` models must work there, turn after turn. Those `working` have done so many `turns` of it, which
    /// they lose if they move or are hit.
    Work { most: usize, working: ModelSet, turns: u8 },
    /// A standing model at all times, whoever else is there.
    Guard,
    /// More standing models than the enemy has there.
    Outnumber,
    /// A standing model, and no enemy.
    Alone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worth {
    /// This share of a win: 1 if meeting the goal wins the game.
    Win(f32),
    /// These models come on from reserve.
    Release(ModelSet),
    /// Experience or loot, which decides no game.
    Reward,
}

impl Worth {
    /// A share of a win comes before a reserve, and that before a reward.
    pub(crate) fn best(worths: impl Iterator<Item = Self>) -> Option<Self> {
        let rank = |worth: &Self| match *worth {
            Self::Win(share) => 1.0 + share,
            Self::Release(_) => 0.5,
            Self::Reward => 0.0,
        };
        worths.max_by(|one, other| rank(one).total_cmp(&rank(other)))
    }

    #[must_use]
    pub(crate) fn times(self, chance: f32) -> Self {
        if let Self::Win(share) = self { Self::Win(share * chance) } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Off the table, by that exit.
    Off(Exit),
    /// With some of the base so near to that edge.
    Near(Edge, Inches),
    /// With all of the base in the zone, at any height.
    In(Zone),
    On(PieceId),
}

impl Place {
    pub fn edge(self) -> Option<Edge> {
        if let Self::Off(Exit { edge, .. }) | Self::Near(edge, _) = self { Some(edge) } else { None }
    }

    /// Whether a base there is in the place.
    pub fn holds(self, layout: &Layout, position: Position, base: Base) -> bool {
        match self {
            Self::Off(_) => false,
            Self::Near(edge, range) => edge.inset(layout.table(), position.at) <= range.0 + base.radius(),
            Self::In(zone) => zone.holds(position.at, base),
            Self::On(floor) => position.level == Level::Floor(floor),
        }
    }

    /// How far the models are from it in all, as the crow flies.
    pub fn total_distance(self, game: &Game, models: ModelSet) -> f32 {
        let stands = models.iter().map(|model| (game.position(model).at, game.base(model)));
        stands.map(|(at, base)| self.nearest(game.layout, at, base).at.distance(at)).sum()
    }

    /// The nearest point to `at` where the centre of such a base is in the place, or steps off the table.
    #[inline]
    pub fn nearest(self, layout: &Layout, at: Vec2, base: Base) -> Position {
        match self {
            Self::On(floor) => layout.piece(floor).on_floor(floor, at, base),
            _ => layout.ground(self.nearest_point(layout, at, base)),
        }
    }

    /// The same, seen from above.
    #[inline]
    pub fn nearest_point(self, layout: &Layout, at: Vec2, base: Base) -> Vec2 {
        match self {
            Self::Off(exit) => exit.nearest(layout.table(), at, base),
            Self::Near(edge, range) => edge.strip(layout.table().grown(-base.radius()), range.0).nearest(at),
            Self::In(zone) => zone.nearest(at, base),
            Self::On(floor) => layout.piece(floor).on_floor(floor, at, base).at,
        }
    }
}

/// The goals of both sides, as a game stands.
#[derive(Clone, Debug, Default)]
pub struct Goals {
    goals: ArrayVec<Goal, MOST_GOALS>,
    pub hazards: Hazards,
    pub snipers: ArrayVec<Sniper, 4>,
}

/// Shots that come from a piece or a zone, at the nearest models in sight. Nobody can silence them.
#[derive(Clone, Copy, Debug)]
pub struct Sniper {
    /// The neutral, never on the table, whose skill and weapon they have.
    pub shooter: ModelId,
    pub zone: Zone,
    /// In a round, on average.
    pub shots: f32,
    pub targets: ModelSet,
}

impl Sniper {
    /// A shooter at a window stands this far outside the wall.
    const WINDOW: f32 = 0.6;

    /// The point of `zone` from which a shot at `target` is measured, and where its shooter looks from.
    pub fn window(layout: &Layout, zone: Zone, target: Vec2) -> (Vec2, Stand) {
        let wall = zone.grown(Base::Small.radius()).nearest(target, Base::Small);
        let position = layout.ground(wall.move_towards(target, Self::WINDOW.min(0.5 * wall.distance(target))));
        (wall, Stand { position, base: Base::Small })
    }
}

/// A part of the table where models come to harm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hazard {
    /// It harms a base that is wholly in this or, with `outside`, one that is not.
    pub zone: Zone,
    pub outside: bool,
    pub models: ModelSet,
    /// About what a turn there costs, as a share of being put out of action.
    pub harm: f32,
}

impl Hazard {
    /// Whether it harms such a base there.
    pub fn catches(&self, at: Vec2, base: Base) -> bool {
        self.zone.holds(at, base) != self.outside
    }
}

pub type Hazards = ArrayVec<Hazard, 24>;

impl Goals {
    /// Those of `side`, and then its enemy's.
    pub fn own_first(&self, side: Side) -> impl Iterator<Item = &Goal> {
        self.of_side(side).chain(self.of_side(!side))
    }

    #[inline(always)]
    pub fn of(game: &Game) -> Self {
        let mut goals = Self::default();
        goals.collect(game);
        goals
    }

    /// Adds those of `game`. Unlike [`Self::of`], it copies nothing.
    pub fn collect(&mut self, game: &Game) {
        for_each_rule!(game.scenario.rules, rule => rule.goals(game, self));
    }

    /// One that finds no room is left for a later turn, when others have been met.
    pub fn add(&mut self, side: Side, kind: GoalKind, worth: Worth) {
        _ = self.goals.try_push(Goal { side, kind, worth });
    }

    pub fn of_side(&self, side: Side) -> impl Iterator<Item = &Goal> + Clone {
        self.goals.iter().filter(move |goal| goal.side == side)
    }
}
