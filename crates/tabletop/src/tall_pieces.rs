//! The pieces that stand above the ground, laid out so that those near a line of sight are found at once.

use glam::Vec2;

use crate::sight::{PARAPET, SKY, WOOD_SIGHT};
use crate::vectors::{Floats, Mask, Simd, SimdBase, SimdMask, WIDTH, load, set_bits};
use crate::{Kind, Piece, PieceId, Rect};

/// More than any move.
const IMPASSABLE: f32 = 100.0;

/// One piece that stands above the ground, in numbers that let one sum serve for every kind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TallPiece {
    pub id: PieceId,
    pub kind: Kind,
    pub rect: Rect,
    /// A ray that crosses it lower than these is blocked, or gives cover.
    pub blocks_below: f32,
    pub covers_below: f32,
    /// How far sight reaches into it.
    pub seen_into: f32,
    /// Whether it covers those inside, and hides those on its ground floor.
    pub encloses: bool,
    pub is_shut: bool,
    /// What each inch of it adds to a move, and what it adds to be in the way at all.
    pub per_inch: f32,
    pub to_go_round: f32,
}

impl TallPiece {
    fn of(id: PieceId, piece: &Piece) -> Self {
        let (kind, top) = (piece.kind, piece.top() + if piece.has_floor() { PARAPET } else { 0.0 });
        let (top, seen_into) = if kind == Kind::Wood { (SKY, WOOD_SIGHT) } else { (top, SKY) };
        let (per_inch, to_go_round) = match kind {
            Kind::Wood | Kind::Ruin => (1.0, 0.0),
            _ if kind == Kind::Hill || piece.is_low_wall() => (0.0, 0.0),
            _ => (0.0, IMPASSABLE),
        };
        Self {
            id,
            kind,
            rect: piece.rect,
            blocks_below: if piece.is_low_wall() { -SKY } else { top },
            covers_below: top,
            seen_into,
            encloses: matches!(kind, Kind::Wood | Kind::Ruin | Kind::Tower),
            is_shut: kind == Kind::Tower,
            per_inch,
            to_go_round,
        }
    }
}

/// As many tall pieces as a vector holds.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct TallPieces {
    /// Their centres, and half of their sizes. Those past the last are far off the table.
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    half_width: [f32; WIDTH],
    half_depth: [f32; WIDTH],
    each: Vec<TallPiece>,
    /// A bit for each that a model can hide in or behind.
    shelters: u64,
}

impl TallPieces {
    pub(crate) fn of(pieces: &[Piece]) -> Vec<Self> {
        let numbered = (0..).map(PieceId).zip(pieces);
        let standing: Vec<_> = numbered.filter(|(_, piece)| piece.height > 0.0).collect();
        let some = |pieces: &[(PieceId, &Piece)]| {
            let part =
                |part: fn(Rect) -> f32| std::array::from_fn(|it| pieces.get(it).map_or(-SKY, |it| part(it.1.rect)));
            Self {
                each: pieces.iter().map(|&(id, piece)| TallPiece::of(id, piece)).collect(),
                x: part(|rect| rect.centre().x),
                y: part(|rect| rect.centre().y),
                half_width: part(|rect| rect.size().x / 2.0),
                half_depth: part(|rect| rect.size().y / 2.0),
                shelters: (0..)
                    .zip(pieces)
                    .map(|(number, (_, piece))| u64::from(piece.gives_shelter()) << number)
                    .sum(),
            }
        };
        standing.chunks(WIDTH).map(some).collect()
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S) -> [Floats<S>; 4] {
        [load(simd, &self.x), load(simd, &self.y), load(simd, &self.half_width), load(simd, &self.half_depth)]
    }

    /// Those that a model can hide in or behind, and that meet `area`.
    #[inline(always)]
    pub(crate) fn shelters_in<S: Simd>(&self, simd: S, area: Rect) -> impl Iterator<Item = &TallPiece> {
        set_bits(self.meeting(simd, area).to_bitmask() & self.shelters).map(|number| &self.each[number])
    }

    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S, area: Rect) -> Mask<S> {
        let ([x, y, half_width, half_depth], centre, half) = (self.vectors(simd), area.centre(), area.size() / 2.0);
        (x - centre.x).abs().simd_le(half_width + half.x) & (y - centre.y).abs().simd_le(half_depth + half.y)
    }

    /// All that lie between `from` and any point of `area`, and perhaps some that come close.
    #[inline(always)]
    pub(crate) fn on_the_way<S: Simd>(&self, simd: S, from: Vec2, area: Rect) -> impl Iterator<Item = &TallPiece> {
        // Most pieces in the box round a slanting line lie wholly to one side of it.
        let ([x, y, half_width, half_depth], across) = (self.vectors(simd), (area.centre() - from).perp());
        let aside = ((x - from.x) * across.x + (y - from.y) * across.y).abs();
        let spread = half_width * across.x.abs() + half_depth * across.y.abs();
        let near = self.meeting(simd, Rect { min: from.min(area.min), max: from.max(area.max) })
            & aside.simd_le(spread + across.abs().dot(area.size()) / 2.0);
        set_bits(near.to_bitmask()).map(|number| &self.each[number])
    }
}
