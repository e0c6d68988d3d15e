//! The simple shapes that parts of the table have.

use watchsim_tabletop::{Base, Edge, Inches, Rect, Vec2};

use crate::Exit;

/// A part of the table. A base is in it only if all of the base is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Strip {
        rect: Rect,
        edge: Edge,
    },
    Around {
        rect: Rect,
        range: Inches,
    },
    /// Within `depth` of any edge of the table.
    Rim {
        table: Rect,
        depth: Inches,
    },
}

impl Zone {
    /// The part of the table within `depth` of `edge`, and at least `inset` from the edges at its ends.
    pub(crate) fn inset_strip(table: Rect, edge: Edge, depth: f32, inset: Inches) -> Self {
        let (mut rect, axis) = (edge.strip(table, depth), Exit::axis(edge));
        let inset = inset.0.min(rect.size()[axis] / 2.0);
        (rect.min[axis], rect.max[axis]) = (rect.min[axis] + inset, rect.max[axis] - inset);
        Self::Strip { rect, edge }
    }

    #[inline]
    pub fn holds(self, at: Vec2, base: Base) -> bool {
        self.nearest(at, base).distance_squared(at) <= Inches::HAIR.0 * Inches::HAIR.0
    }

    /// The nearest point to `at` where the centre of such a base may be.
    #[inline]
    pub fn nearest(self, at: Vec2, base: Base) -> Vec2 {
        match self {
            Self::Strip { rect, .. } => rect.grown(-base.radius()).nearest(at),
            Self::Rim { table, depth } => {
                Edge::nearest(table, at).strip(table, depth.0).grown(-base.radius()).nearest(at)
            }
            Self::Around { rect, range } if range.0 < base.radius() => rect.grown(range.0 - base.radius()).nearest(at),
            Self::Around { rect, range } => rect.nearest(at).move_towards(at, range.0 - base.radius()),
        }
    }

    pub fn bounds(self) -> Rect {
        match self {
            Self::Strip { rect, .. } | Self::Rim { table: rect, .. } => rect,
            Self::Around { rect, range } => rect.grown(range.0),
        }
    }

    /// Larger by `margin` all round.
    #[must_use]
    pub(crate) fn grown(self, margin: f32) -> Self {
        match self {
            Self::Strip { rect, edge } => Self::Strip { rect: rect.grown(margin), edge },
            Self::Around { rect, range } => Self::Around { rect, range: range + Inches(margin) },
            Self::Rim { table, depth } => Self::Rim { table: table.grown(margin), depth: depth + Inches(2.0 * margin) },
        }
    }

    /// On a table that has been turned half round.
    #[must_use]
    pub(crate) fn turned_about(self, table: Rect) -> Self {
        let turned = |rect: Rect| Rect::spanning(table.max - rect.min, table.max - rect.max);
        match self {
            Self::Strip { rect, edge } => Self::Strip { rect: turned(rect), edge: edge.opposite() },
            Self::Around { rect, range } => Self::Around { rect: turned(rect), range },
            Self::Rim { .. } => self,
        }
    }

    /// The stretch of `edge` that is in the zone. A strip has only its own edge.
    pub(crate) fn exit(self, table: Rect, edge: Edge) -> Option<Exit> {
        let (rect, range) = match self {
            Self::Rim { .. } => return Some(Exit::whole(edge)),
            Self::Strip { edge: own, .. } if own != edge => return None,
            Self::Strip { rect, .. } => (rect, 0.0),
            Self::Around { rect, range } => (rect, range.0),
        };
        let (inset, axis) = (edge.inset(table, edge.foot(rect, rect.centre())).max(0.0), Exit::axis(edge));
        let beyond = (range * range - inset * inset).sqrt();
        let span = [(rect.min[axis] - beyond).max(table.min[axis]), (rect.max[axis] + beyond).min(table.max[axis])];
        let is_whole = span == [table.min[axis], table.max[axis]];
        (inset <= range && span[1] - span[0] >= 1.0)
            .then(|| if is_whole { Exit::whole(edge) } else { Exit { edge, span } })
    }
}
