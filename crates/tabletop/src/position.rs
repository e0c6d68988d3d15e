//! Where a model stands, and the paths that it takes.

use arrayvec::ArrayVec;
use glam::Vec2;

use crate::{Inches, PieceId};

/// What a model is standing on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// The table, a hill, a bridge or water, indoors or out.
    Ground,
    /// A tower's platform or a ruin's upper floor.
    Floor(PieceId),
    /// The ladder to that floor. It holds one model at a time.
    Ladder(PieceId),
}

impl Level {
    /// Different for each level, so that many can be compared at once.
    #[inline(always)]
    pub fn number(self) -> f32 {
        f32::from(match self {
            Self::Ground => 0,
            Self::Floor(id) => 256 + u16::from(id.0),
            Self::Ladder(id) => 512 + u16::from(id.0),
        })
    }
}

/// The centre of a base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub at: Vec2,
    pub z: f32,
    pub level: Level,
}

impl Position {
    pub(crate) const ORIGIN: Self = Self { at: Vec2::ZERO, z: 0.0, level: Level::Ground };

    #[inline]
    #[must_use]
    pub fn shifted_to(self, at: Vec2) -> Self {
        Self { at, ..self }
    }
}

/// A round base on the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stand {
    pub position: Position,
    pub base: Base,
}

impl Stand {
    /// From base edge to base edge, as a tape would measure it.
    #[inline]
    pub fn gap(self, other: Self) -> Inches {
        let centres = self.position.at.distance(other.position.at);
        let across = Inches(centres - self.base.radius() - other.base.radius()).max(Inches::ZERO);
        Inches(Vec2::new(across.0, self.position.z - other.position.z).length())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// 1" across.
    #[default]
    Small,
    /// 1.5" across.
    Large,
}

impl Base {
    #[inline]
    pub const fn radius(self) -> f32 {
        [0.5, 0.75][self as usize]
    }

    /// The height of the model's eyes, and of the top of its head.
    #[inline]
    pub const fn stature(self) -> f32 {
        [1.1, 2.1][self as usize]
    }
}

/// What decides where a model can go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gait {
    pub base: Base,
    pub swims: bool,
    /// Woods do not slow it.
    pub woodwise: bool,
}

impl Gait {
    pub(crate) const COUNT: usize = 8;

    #[inline]
    pub(crate) fn number(self) -> usize {
        self.base as usize + 2 * usize::from(self.swims) + 4 * usize::from(self.woodwise)
    }

    /// The same gait, keeping out of the water.
    #[inline]
    #[must_use]
    pub fn dry(self) -> Self {
        Self { swims: false, ..self }
    }
}

/// The corners of a move, from its start to its end.
pub type Path = ArrayVec<Position, 16>;
