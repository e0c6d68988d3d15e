//! What the terrain does to each of some places. Its sight is one ray, and so only rough: the referee uses
//! [`Layout::sight`].

use crate::layout::SHELTER_REACH;
use crate::rect::TINY;
use crate::sight::FEET;
use crate::vectors::{Floats, Mask, Select, Simd, SimdBase, SimdFloat, SimdMask};
use crate::{Kind, Layout, Level, PlaceVectors, Rect, Stand};

/// What lies between a viewer and each place.
#[derive(Clone, Copy)]
pub struct Between<S: Simd> {
    /// What blocks sight also covers.
    pub blocked: Mask<S>,
    pub covered: Mask<S>,
    /// The inches of difficult ground, and more than any move for a piece that must be gone round.
    pub extra_cost: Floats<S>,
}

impl Layout {
    /// As [`Self::has_shelter`], for places on the ground.
    #[inline(always)]
    pub fn shelter_at<S: Simd>(&self, places: &PlaceVectors<S>) -> Mask<S> {
        let (simd, reach) = (places.x.simd, places.base.radius() + SHELTER_REACH);
        let mut nearest = places.all(f32::MAX);
        for batch in &self.tall_pieces {
            for piece in batch.shelters_in(simd, places.bounds.grown(reach)) {
                let Rect { min, max } = piece.rect;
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
        for batch in &self.tall_pieces {
            for piece in batch.on_the_way(simd, from, bounds) {
                let (low, high) = (piece.rect.min - from, piece.rect.max - from);
                let (west, east, south, north) = (per_x * low.x, per_x * high.x, per_y * low.y, per_y * high.y);
                let enter = west.min(east).max(south.min(north)).max(0.0);
                let beyond = west.max(east).min(south.max(north));
                let leave = beyond.min(1.0);
                let (crosses, inside) = (enter.simd_lt(leave), (leave - enter).max(0.0) * length);
                let (holds, passes) = (crosses & beyond.simd_ge(1.0), crosses & beyond.simd_lt(1.0));
                let is_deep = inside.simd_gt(piece.seen_into + places.base.radius());
                let (blocked, covered) = if piece.rect.contains(from) {
                    match piece.kind {
                        Kind::Wood => (is_deep, crosses),
                        Kind::Ruin | Kind::Tower if viewer.position.level != Level::Ground => {
                            (holds & !places.aloft, none)
                        }
                        Kind::Ruin => (holds & places.aloft, none),
                        Kind::Tower => (!holds | places.aloft, none),
                        _ => continue,
                    }
                } else {
                    let stopped = passes & (to_head * enter).min(to_head * leave).simd_lt(piece.blocks_below - eye);
                    let hindered = passes & (to_feet * enter).min(to_feet * leave).simd_lt(piece.covers_below - eye);
                    let shut_in = holds & !places.aloft & Mask::splat(simd, piece.is_shut);
                    (stopped | is_deep | shut_in, hindered | holds & Mask::splat(simd, piece.encloses))
                };
                between.blocked |= blocked;
                between.covered |= covered;
                between.extra_cost += crosses.select(inside * piece.per_inch + piece.to_go_round, places.all(0.0));
            }
        }
        Between { covered: between.covered | between.blocked, ..between }
    }
}
