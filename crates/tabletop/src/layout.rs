//! One arrangement of terrain, with everything that is worked out about it once and shared by its games.

use std::sync::OnceLock;

use glam::Vec2;

use crate::cost_map::CostMap;
use crate::index::RectIndex;
use crate::tall_pieces::TallPieces;
use crate::{Base, Gait, Inches, Kind, Level, Piece, PieceId, Position, Rect, Stand};

/// The most pieces that a layout may hold.
pub const MAX_PIECES: usize = 200;

/// What an inch of deep water costs a swimmer, in inches of its move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    pub across: f32,
    pub eastward: f32,
    pub westward: f32,
}

/// No dearer than open ground.
impl Default for Water {
    fn default() -> Self {
        Self { across: 1.0, eastward: 1.0, westward: 1.0 }
    }
}

#[derive(Debug)]
pub struct Layout {
    table: Rect,
    pieces: Vec<Piece>,
    pub(crate) water: Water,
    index: RectIndex,
    /// The pieces that do not lie flat.
    pub(crate) tall_pieces: Vec<TallPieces>,
    pub(crate) hills: Vec<Piece>,
    river: Option<Rect>,
    bridges: Vec<f32>,
    cost_maps: [OnceLock<CostMap>; Gait::COUNT],
}

/// How near to a wall or building a base must be to hide behind it.
pub(crate) const SHELTER_REACH: f32 = 1.0;

impl Layout {
    /// Stands each piece on the hill under its centre, if there is one.
    ///
    /// # Panics
    /// With more than [`MAX_PIECES`].
    pub fn new(table: Rect, mut pieces: Vec<Piece>, water: Water) -> Self {
        assert!(pieces.len() <= MAX_PIECES, "a layout holds at most {MAX_PIECES} pieces");
        let hills: Vec<Piece> = pieces.iter().copied().filter(|piece| piece.kind == Kind::Hill).collect();
        for piece in pieces.iter_mut().filter(|piece| piece.kind != Kind::Hill) {
            piece.ground = height_among(&hills, piece.rect.centre());
            let inside = piece.rect.grown(-Inches::HAIR.0);
            piece.is_on_slope =
                hills.iter().any(|hill| hill.rect.overlaps(inside) && inside.clipped_to(hill.rect) != inside);
        }
        Self {
            table,
            water,
            index: RectIndex::new(pieces.iter().map(|piece| Some(piece.rect))),
            tall_pieces: TallPieces::of(&pieces),
            hills,
            river: pieces.iter().find(|piece| piece.kind == Kind::River).map(|river| river.rect),
            bridges: pieces.iter().filter(|it| it.kind == Kind::Bridge).map(|it| it.rect.centre().x).collect(),
            pieces,
            cost_maps: Default::default(),
        }
    }

    #[inline]
    pub fn table(&self) -> Rect {
        self.table
    }

    #[inline]
    pub fn river(&self) -> Option<Rect> {
        self.river
    }

    /// The x of each bridge's middle.
    #[inline]
    pub fn bridges(&self) -> impl Iterator<Item = f32> + Clone {
        self.bridges.iter().copied()
    }

    /// The middle of the bridge that is nearest to `x`.
    #[inline]
    pub fn bridge_near(&self, x: f32) -> Option<f32> {
        self.bridges().reduce(|one, other| if (other - x).abs() < (one - x).abs() { other } else { one })
    }

    #[inline]
    pub fn piece(&self, id: PieceId) -> &Piece {
        &self.pieces[id.index()]
    }

    pub fn pieces(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.iter().enumerate().map(|(number, piece)| (PieceId(number as u8), piece))
    }

    /// Every piece that meets `area`, and perhaps some that come close.
    #[inline]
    pub fn pieces_near(&self, area: Rect) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.index.near(area).map(|number| self.numbered(number))
    }

    #[inline]
    pub(crate) fn numbered(&self, number: usize) -> (PieceId, &Piece) {
        (PieceId(number as u8), &self.pieces[number])
    }

    /// The place on the ground at `at`.
    #[inline]
    pub fn ground(&self, at: Vec2) -> Position {
        Position { at, z: height_among(&self.hills, at), level: Level::Ground }
    }

    /// `position` moved across its own level to `at`.
    #[inline]
    pub fn slid(&self, position: Position, at: Vec2) -> Position {
        if position.level == Level::Ground { self.ground(at) } else { position.shifted_to(at) }
    }

    #[inline]
    pub(crate) fn cost_map(&self, gait: Gait) -> &CostMap {
        let gait = Gait { swims: gait.swims && self.river.is_some(), ..gait };
        self.cost_maps[gait.number()].get_or_init(|| CostMap::new(self, gait))
    }

    /// Whether a base can be put down there: on the table or floor, and in or on no wall.
    #[inline]
    pub fn has_footing(&self, position: Position, gait: Gait) -> bool {
        match position.level {
            Level::Ground => self.cost_map(gait).has_footing(position.at),
            Level::Floor(id) => self.piece(id).floor_space(gait.base).grown(Inches::HAIR.0).contains(position.at),
            Level::Ladder(id) => {
                let piece = self.piece(id);
                position.at == piece.rect.centre() && (piece.ground..=piece.ladder_top(id).z).contains(&position.z)
            }
        }
    }

    /// A model is in the water when the centre of its base is, unless the base is wholly on a bridge.
    #[inline]
    pub fn is_in_water(&self, stand: Stand) -> bool {
        let at = stand.position.at;
        self.river.is_some_and(|river| river.contains(at))
            && self.cost_map(Gait { base: stand.base, ..Gait::default() }).is_wet(at)
    }

    /// The wood, ruin or tower that a model is in or on.
    #[inline]
    pub fn enclosure(&self, position: Position) -> Option<PieceId> {
        match position.level {
            Level::Floor(id) | Level::Ladder(id) => Some(id),
            Level::Ground => self
                .pieces_near(Rect::around(position.at, Vec2::ZERO))
                .find(|(_, piece)| {
                    matches!(piece.kind, Kind::Wood | Kind::Ruin | Kind::Tower) && piece.rect.contains(position.at)
                })
                .map(|(id, _)| id),
        }
    }

    /// Whether there is anything to hide in or behind.
    pub fn has_shelter(&self, stand: Stand) -> bool {
        let (at, reach) = (stand.position.at, stand.base.radius() + SHELTER_REACH);
        stand.position.level != Level::Ground
            || self
                .pieces_near(Rect::around(at, Vec2::splat(2.0 * reach)))
                .any(|(_, piece)| piece.gives_shelter() && piece.rect.distance(at) <= reach)
    }

    /// From the edge of a base to the nearest part of a piece, seen from above.
    #[inline]
    pub fn gap_to(&self, piece: PieceId, at: Vec2, base: Base) -> Inches {
        Inches(self.piece(piece).rect.distance(at) - base.radius()).max(Inches::ZERO)
    }
}

#[inline]
fn height_among(hills: &[Piece], at: Vec2) -> f32 {
    hills
        .iter()
        .fold(0.0, |height, hill| if hill.rect.contains(at) & (hill.height > height) { hill.height } else { height })
}
