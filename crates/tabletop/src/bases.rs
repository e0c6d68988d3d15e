//! As many bases as a vector holds, laid out to be measured together.

use glam::Vec2;

use crate::rect::TINY;
use crate::vectors::{Floats, Mask, Simd, SimdBase, SimdFloat, WIDTH, load};
use crate::{Level, Stand};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Bases {
    pub(crate) x: [f32; WIDTH],
    pub(crate) y: [f32; WIDTH],
    pub(crate) z: [f32; WIDTH],
    pub(crate) radius: [f32; WIDTH],
    level: [f32; WIDTH],
}

impl Bases {
    #[inline]
    pub fn put(&mut self, number: usize, Stand { position, base }: Stand) {
        (self.x[number], self.y[number], self.z[number]) = (position.at.x, position.at.y, position.z);
        (self.radius[number], self.level[number]) = (base.radius(), position.level.number());
    }

    /// How far east and north of `at` each is.
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, simd: S, at: Vec2) -> (Floats<S>, Floats<S>) {
        (load(simd, &self.x) - at.x, load(simd, &self.y) - at.y)
    }

    /// To their centres, seen from above.
    #[inline(always)]
    pub fn squared_distances<S: Simd>(&self, simd: S, at: Vec2) -> Floats<S> {
        let (east, north) = self.offsets(simd, at);
        east * east + north * north
    }

    /// The same from the line between two points.
    #[inline(always)]
    pub fn squared_distances_from_line<S: Simd>(&self, simd: S, from: Vec2, to: Vec2) -> Floats<S> {
        let (along, (east, north)) = (to - from, self.offsets(simd, from));
        let step = along / (along.length_squared() + TINY);
        let share = (east * step.x + north * step.y).max(0.0).min(1.0);
        let (east, north) = (east - share * along.x, north - share * along.y);
        east * east + north * north
    }

    /// From base edge to base edge, as a tape would measure it.
    #[inline(always)]
    pub fn gaps<S: Simd>(&self, simd: S, stand: Stand) -> Floats<S> {
        let centres = self.squared_distances(simd, stand.position.at).sqrt();
        let across = (centres - load(simd, &self.radius) - stand.base.radius()).max(0.0);
        let up = load(simd, &self.z) - stand.position.z;
        (across * across + up * up).sqrt()
    }

    #[inline(always)]
    pub fn are_on<S: Simd>(&self, simd: S, level: Level) -> Mask<S> {
        load(simd, &self.level).simd_eq(level.number())
    }
}
