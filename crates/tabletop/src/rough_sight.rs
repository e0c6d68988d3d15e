//! What the terrain does to each of some places. Its sight is one ray, and so only rough: the referee uses
//! [`Layout::sight`].

use glam::Vec2;

use crate::layout::SHELTER_REACH;
use crate::rect::TINY;
use crate::sight::{FEET, PARAPET, SKY, WOOD_SIGHT};
use crate::vectors::{Floats, Mask, Select, Simd, SimdBase, SimdFloat, SimdMask, WIDTH, set_bits};
use crate::{Kind, Layout, Level, Piece, PieceId, PlaceVectors, Rect, Stand};

/// More than any move.
const IMPASSABLE: f32 = 100.0;

/// What lies between a viewer and each place.
#[derive(Clone, Copy)]
pub struct Between<S: Simd> {
    /// What blocks sight also covers.
    pub blocked: Mask<S>,
    pub covered: Mask<S>,
    /// The inches of difficult ground, and more than any move for a piece that must be gone round.
    pub extra_cost: Floats<S>,
}

/// One piece that stands above the ground, in numbers that let one sum serve for every kind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub id: PieceId,
    kind: Kind,
    rect: Rect,
    /// A ray that crosses it lower than these is blocked, or gives cover.
    blocks_below: f32,
    covers_below: f32,
    /// How far sight reaches into it.
    seen_into: f32,
    /// Whether it covers those inside, and hides those on its ground floor.
    encloses: bool,
    is_shut: bool,
    /// What each inch of it adds to a move, and what it adds to be in the way at all.
    per_inch: f32,
    to_go_round: f32,
}

impl Screen {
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

/// As many screens as a vector holds.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Screens {
    /// Their centres, and half of their sizes. Those past the last are far off the table.
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    half_width: [f32; WIDTH],
    half_depth: [f32; WIDTH],
    each: Vec<Screen>,
    /// A bit for each that a model can hide in or behind.
    shelters: u64,
}

impl Screens {
    pub(crate) fn of(pieces: &[Piece]) -> Vec<Self> {
        let numbered = (0..).map(PieceId).zip(pieces);
        let standing: Vec<_> = numbered.filter(|(_, piece)| piece.height > 0.0).collect();
        let some = |pieces: &[(PieceId, &Piece)]| {
            let part =
                |part: fn(Rect) -> f32| std::array::from_fn(|it| pieces.get(it).map_or(-SKY, |it| part(it.1.rect)));
            Self {
                each: pieces.iter().map(|&(id, piece)| Screen::of(id, piece)).collect(),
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
        [
            Floats::load_array_ref(simd, &self.x),
            Floats::load_array_ref(simd, &self.y),
            Floats::load_array_ref(simd, &self.half_width),
            Floats::load_array_ref(simd, &self.half_depth),
        ]
    }

    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S, area: Rect) -> Mask<S> {
        let ([x, y, half_width, half_depth], centre, half) = (self.vectors(simd), area.centre(), area.size() / 2.0);
        (x - centre.x).abs().simd_le(half_width + half.x) & (y - centre.y).abs().simd_le(half_depth + half.y)
    }

    /// All that lie between `from` and any point of `area`, and perhaps some that come close.
    #[inline(always)]
    pub(crate) fn on_the_way<S: Simd>(&self, simd: S, from: Vec2, area: Rect) -> impl Iterator<Item = &Screen> {
        // Most pieces in the box round a slanting line lie wholly to one side of it.
        let ([x, y, half_width, half_depth], across) = (self.vectors(simd), (area.centre() - from).perp());
        let aside = ((x - from.x) * across.x + (y - from.y) * across.y).abs();
        let spread = half_width * across.x.abs() + half_depth * across.y.abs();
        let near = self.meeting(simd, Rect { min: from.min(area.min), max: from.max(area.max) })
            & aside.simd_le(spread + across.abs().dot(area.size()) / 2.0);
        set_bits(near.to_bitmask()).map(|number| &self.each[number])
    }
}

impl Layout {
    /// As [`Self::has_shelter`], for places on the ground.
    #[inline(always)]
    pub fn shelter_at<S: Simd>(&self, places: &PlaceVectors<S>) -> Mask<S> {
        let (simd, reach) = (places.x.simd, places.base.radius() + SHELTER_REACH);
        let mut nearest = places.all(f32::MAX);
        for screens in &self.screens {
            for number in set_bits(screens.meeting(simd, places.bounds.grown(reach)).to_bitmask() & screens.shelters) {
                let Rect { min, max } = screens.each[number].rect;
                let x = (min.x - places.x).max(places.x - max.x).max(0.0);
                let y = (min.y - places.y).max(places.y - max.y).max(0.0);
                nearest = nearest.min(x * x + y * y);
            }
        }
        nearest.simd_le(reach * reach)
    }

    /// Roughly how well `viewer` would see a model at each place, and what a straight way there would cross.
    #[inline(always)]
    pub fn between<S: Simd>(&self, viewer: Stand, places: &PlaceVectors<S>) -> Between<S> {
        let (simd, from, bounds) = (places.x.simd, viewer.position.at, places.bounds);
        let eye = viewer.position.z + viewer.base.stature();
        let (x, y) = (places.x - from.x + TINY, places.y - from.y + TINY);
        let (per_x, per_y, length) = (1.0 / x, 1.0 / y, (x * x + y * y).sqrt());
        let (to_head, to_feet) = (places.z + (places.base.stature() - eye), places.z + (FEET - eye));
        let none = Mask::splat(simd, false);
        let mut between = Between { blocked: none, covered: none, extra_cost: places.all(0.0) };
        for screens in &self.screens {
            for screen in screens.on_the_way(simd, from, bounds) {
                let (low, high) = (screen.rect.min - from, screen.rect.max - from);
                let (west, east, south, north) = (per_x * low.x, per_x * high.x, per_y * low.y, per_y * high.y);
                let enter = west.min(east).max(south.min(north)).max(0.0);
                let beyond = west.max(east).min(south.max(north));
                let leave = beyond.min(1.0);
                let (crosses, inside) = (enter.simd_lt(leave), (leave - enter).max(0.0) * length);
                let (holds, passes) = (crosses & beyond.simd_ge(1.0), crosses & beyond.simd_lt(1.0));
                let is_deep = inside.simd_gt(screen.seen_into + places.base.radius());
                let (blocked, covered) = if screen.rect.contains(from) {
                    match screen.kind {
                        Kind::Wood => (is_deep, crosses),
                        Kind::Ruin | Kind::Tower if viewer.position.level != Level::Ground => {
                            (holds & !places.aloft, none)
                        }
                        Kind::Ruin => (holds & places.aloft, none),
                        Kind::Tower => (!holds | places.aloft, none),
                        _ => continue,
                    }
                } else {
                    let stopped = passes & (to_head * enter).min(to_head * leave).simd_lt(screen.blocks_below - eye);
                    let hindered = passes & (to_feet * enter).min(to_feet * leave).simd_lt(screen.covers_below - eye);
                    let shut_in = holds & !places.aloft & Mask::splat(simd, screen.is_shut);
                    (stopped | is_deep | shut_in, hindered | holds & Mask::splat(simd, screen.encloses))
                };
                between.blocked |= blocked;
                between.covered |= covered;
                between.extra_cost += crosses.select(inside * screen.per_inch + screen.to_go_round, places.all(0.0));
            }
        }
        Between { covered: between.covered | between.blocked, ..between }
    }
}
