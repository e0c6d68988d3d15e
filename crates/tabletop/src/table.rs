//! The table and its edges.

use glam::Vec2;
use watchsim_settings::{Knob, choice, knobs};

use crate::{Inches, Rect};

knobs! {
    /// The size of the table.
    pub struct Table {
        /// The table's size from west to east.
        width: Inches = Inches(48.0) => Knob::reading().range(12.0, 120.0).explore(36.0, 72.0).step(6.0)
            .worded("The table is {} from west to east."),
        /// The table's size from south to north.
        depth: Inches = Inches(48.0) => Knob::reading().range(12.0, 120.0).explore(36.0, 72.0).step(6.0)
            .worded("It is {} from south to north."),
    }
}

impl Table {
    pub fn rect(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: Vec2::new(self.width.0, self.depth.0) }
    }
}

choice! {
    /// An edge of the table or of a piece of terrain.
    pub enum Edge { North = "north", East = "east", South = "south", West = "west" }
}

impl Edge {
    /// One inch towards this edge.
    #[inline]
    pub fn outward(self) -> Vec2 {
        match self {
            Self::North => Vec2::Y,
            Self::East => Vec2::X,
            Self::South => Vec2::NEG_Y,
            Self::West => Vec2::NEG_X,
        }
    }

    #[must_use]
    pub fn opposite(self) -> Self {
        self.clockwise().clockwise()
    }

    #[must_use]
    pub fn clockwise(self) -> Self {
        match self {
            Self::North => Self::East,
            Self::East => Self::South,
            Self::South => Self::West,
            Self::West => Self::North,
        }
    }

    /// How far `point` lies inside this edge of `rect`.
    #[inline]
    pub fn inset(self, rect: Rect, point: Vec2) -> f32 {
        match self {
            Self::North => rect.max.y - point.y,
            Self::East => rect.max.x - point.x,
            Self::South => point.y - rect.min.y,
            Self::West => point.x - rect.min.x,
        }
    }

    /// The point on this edge of `rect` that is nearest to `point`.
    #[inline]
    pub fn foot(self, rect: Rect, point: Vec2) -> Vec2 {
        rect.nearest(point + self.outward() * self.inset(rect, point))
    }

    /// The part of `rect` within `depth` of this edge.
    pub fn strip(self, rect: Rect, depth: f32) -> Rect {
        let inward = self.outward() * -depth;
        Rect::spanning(self.foot(rect, rect.min), self.foot(rect, rect.max)).swept(inward).clipped_to(rect)
    }

    /// The edge of `rect` that is nearest to `point`.
    pub fn nearest(rect: Rect, point: Vec2) -> Self {
        let nearer =
            |one: Self, other: Self| if other.inset(rect, point) < one.inset(rect, point) { other } else { one };
        nearer(nearer(Self::North, Self::South), nearer(Self::East, Self::West))
    }
}
