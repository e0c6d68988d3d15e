//! A few places near to each other, all looked at together. Players use it to compare the places that a model could
//! move to.

use glam::Vec2;

use crate::vectors::{Floats, Mask, Simd, SimdBase, SimdFloat, SimdMask, WIDTH, load, set_bits};
use crate::{Base, Level, Position, Rect};

/// At least one place, and at most [`WIDTH`].
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Places {
    /// Each is filled up with copies of the first.
    x: [f32; WIDTH],
    y: [f32; WIDTH],
    z: [f32; WIDTH],
    levels: [Level; WIDTH],
    /// A bit for each that is off the ground.
    aloft: u16,
    count: usize,
    base: Base,
}

impl Places {
    #[inline]
    pub fn new(first: Position, base: Base) -> Self {
        let (x, y, z, levels) = ([first.at.x; WIDTH], [first.at.y; WIDTH], [first.z; WIDTH], [first.level; WIDTH]);
        Self { x, y, z, levels, aloft: u16::from(first.level != Level::Ground), count: 1, base }
    }

    /// Gives its number, unless there is no room for it.
    #[inline]
    pub fn add(&mut self, place: Position) -> Option<usize> {
        let number = Some(self.count).filter(|&it| it < WIDTH)?;
        (self.x[number], self.y[number], self.z[number]) = (place.at.x, place.at.y, place.z);
        self.levels[number] = place.level;
        self.aloft |= u16::from(place.level != Level::Ground) << number;
        self.count += 1;
        Some(number)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, number: usize) -> Position {
        Position { at: Vec2::new(self.x[number], self.y[number]), z: self.z[number], level: self.levels[number] }
    }

    /// A bit for each of those `among` that passes the test.
    #[inline]
    pub fn which(&self, among: u64, test: impl Fn(Position) -> bool) -> u64 {
        let numbers = set_bits(among & ((1 << self.count) - 1));
        numbers.fold(0, |passed, number| passed | u64::from(test(self.get(number))) << number)
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self, simd: S) -> PlaceVectors<S> {
        let (x, y) = (load(simd, &self.x), load(simd, &self.y));
        let z = load(simd, &self.z);
        let bounds =
            Rect { min: Vec2::new(x.reduce_min(), y.reduce_min()), max: Vec2::new(x.reduce_max(), y.reduce_max()) };
        let aloft = Mask::from_bitmask(simd, self.aloft.into());
        PlaceVectors { x, y, z, aloft, base: self.base, bounds }
    }
}

/// [`Places`], ready to be measured.
#[derive(Clone, Copy)]
pub struct PlaceVectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
    pub aloft: Mask<S>,
    pub(crate) base: Base,
    pub(crate) bounds: Rect,
}

impl<S: Simd> PlaceVectors<S> {
    /// The same number for each place.
    #[inline(always)]
    pub fn all(&self, number: f32) -> Floats<S> {
        Floats::splat(self.x.simd, number)
    }

    /// From above.
    #[inline(always)]
    pub fn distances(&self, at: Vec2) -> Floats<S> {
        let (x, y) = (self.x - at.x, self.y - at.y);
        (x * x + y * y).sqrt()
    }

    /// Along the tape.
    #[inline(always)]
    pub fn ranges(&self, position: Position) -> Floats<S> {
        let (x, y, z) = (self.x - position.at.x, self.y - position.at.y, self.z - position.z);
        (x * x + y * y + z * z).sqrt()
    }

    #[inline(always)]
    pub fn are_in(&self, rect: Rect) -> Mask<S> {
        self.x.simd_ge(rect.min.x)
            & self.x.simd_le(rect.max.x)
            & self.y.simd_ge(rect.min.y)
            & self.y.simd_le(rect.max.y)
    }
}
