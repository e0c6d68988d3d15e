//! Pieces of terrain.

use glam::Vec2;
use watchsim_settings::choice;

use crate::{Base, Edge, Level, Position, Rect};

/// A piece's place in its layout. Pieces placed by hand have the same number in every layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceId(pub(crate) u8);

impl PieceId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

choice! {
    /// What a piece of terrain is.
    pub enum Kind {
        /// Four walls with one door, and a ladder inside to a platform with a parapet.
        Tower = "tower",
        /// Raised open ground.
        Hill = "hill",
        /// Under 1" high it is crossed freely; anything higher must be gone round.
        Wall = "wall",
        /// Difficult ground that sight reaches 2" into and never through.
        Wood = "wood",
        /// Difficult ground that can be seen into and out of, but not through. It may have an upper floor.
        Ruin = "ruin",
        /// A shut building, which blocks movement and sight.
        Building = "building",
        /// Deep water, from the east edge to the west edge.
        River = "river",
        /// Open ground across the river.
        Bridge = "bridge",
        /// Open ground that is named so that a rule can refer to it: a camp, a clearing.
        Area = "area",
        /// Slow ground that gives no cover.
        Marsh = "marsh",
    }
}

/// What an inch of slow ground usually costs (Empire in Flames, "Difficult Ground").
pub const DIFFICULT: f32 = 2.0;

/// How thick walls are, a tower's included.
pub(crate) const WALL_THICKNESS: f32 = 0.25;

/// How far below its floor a model at the top of a ladder stands: head and shoulders are through the hatch.
const LADDER_TOP_DROP: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    pub side: Edge,
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub kind: Kind,
    pub rect: Rect,
    /// The height of the ground under its centre.
    pub ground: f32,
    /// Whether it runs over the side of a hill. If it has no floor to keep level, its top then follows the ground.
    pub is_on_slope: bool,
    /// Above that ground; for a piece with a floor, the height of the floor.
    pub height: f32,
    /// How many models its floor holds; 0 if it has none.
    pub capacity: u8,
    pub door: Option<Door>,
    /// What an inch of it costs, if it is a wood, ruin or marsh. A marsh whose cost is infinite is impassable.
    pub move_cost: f32,
}

impl Piece {
    /// A piece on level ground with no floor or door.
    pub fn plain(kind: Kind, rect: Rect, height: f32) -> Self {
        Self { kind, rect, ground: 0.0, is_on_slope: false, height, capacity: 0, door: None, move_cost: DIFFICULT }
    }

    #[inline]
    pub fn top(&self) -> f32 {
        self.ground + self.height
    }

    #[inline]
    pub fn has_floor(&self) -> bool {
        self.capacity > 0
    }

    /// Barriers under 1" high cost nothing to cross (Mordheim rulebook, "Walls and Barriers").
    #[inline]
    pub fn is_low_wall(&self) -> bool {
        self.kind == Kind::Wall && self.height < 1.0
    }

    /// Whether a model can hide in or behind it.
    #[inline]
    pub(crate) fn gives_shelter(&self) -> bool {
        matches!(self.kind, Kind::Wall | Kind::Building | Kind::Tower | Kind::Ruin | Kind::Wood)
    }

    /// Where the centre of a base may be on its floor.
    #[inline]
    pub fn floor_space(&self, base: Base) -> Rect {
        self.rect.grown(-base.radius())
    }

    /// The place on its floor that is nearest to `at`.
    #[inline]
    pub fn on_floor(&self, id: PieceId, at: Vec2, base: Base) -> Position {
        Position { at: self.floor_space(base).nearest(at), z: self.top(), level: Level::Floor(id) }
    }

    #[inline]
    pub fn ladder_foot(&self) -> Position {
        Position { at: self.rect.centre(), z: self.ground, level: Level::Ground }
    }

    #[inline]
    pub fn ladder_top(&self, id: PieceId) -> Position {
        Position { at: self.rect.centre(), z: self.top() - LADDER_TOP_DROP, level: Level::Ladder(id) }
    }

    /// Where the ladder comes up through the floor.
    #[inline]
    pub fn hatch(&self, id: PieceId) -> Position {
        Position { at: self.rect.centre(), z: self.top(), level: Level::Floor(id) }
    }

    /// The middle of the doorway, on the outer face of its wall.
    pub fn threshold(&self) -> Option<Vec2> {
        self.door.map(|door| door.side.foot(self.rect, self.rect.centre()))
    }

    /// A tower's walls: three whole ones, and one on each side of the door.
    pub(crate) fn walls(&self) -> impl Iterator<Item = Rect> {
        self.door.into_iter().flat_map(|door| {
            let wall = |side: Edge| side.strip(self.rect, WALL_THICKNESS);
            let (left, back) = (door.side.clockwise(), door.side.opposite());
            let jamb = (left.inset(self.rect, self.rect.centre()) - door.width / 2.0).max(WALL_THICKNESS);
            let beside_door = |side: Edge| side.strip(wall(door.side), jamb);
            [wall(left), wall(back), wall(left.opposite()), beside_door(left), beside_door(left.opposite())]
        })
    }
}
