//! Sums on sixteen numbers at once, by the widest instructions that the processor has.
//!
//! Results are the same on every processor, provided that no NaN arises, and nothing fuses a multiplication with an
//! addition or takes an approximate reciprocal. A function or closure that works on vectors must be
//! `#[inline(always)]`, so that it is compiled for the instructions that [`vectorised`](crate::vectorised) chose.

use std::sync::OnceLock;

use fearless_simd::Level;
#[doc(hidden)]
pub use fearless_simd::dispatch;
pub use fearless_simd::prelude::*;

/// How many numbers a vector holds.
pub const WIDTH: usize = 16;

pub type Floats<S> = fearless_simd::f32x16<S>;
pub type Mask<S> = fearless_simd::mask32x16<S>;

/// `vectorised!(simd => expression)` compiles the expression for each instruction set, and runs the best.
#[macro_export]
macro_rules! vectorised {
    ($simd:pat => $expression:expr) => {
        $crate::vectors::dispatch!($crate::vectors::instructions(), $simd => $expression)
    };
}

static INSTRUCTIONS: OnceLock<Level> = OnceLock::new();

#[doc(hidden)]
#[inline(always)]
pub fn instructions() -> Level {
    *INSTRUCTIONS.get_or_init(Level::new)
}

/// From now on, only the instructions that every processor of this architecture has are used. It must be called
/// before any game is played.
pub fn keep_to_baseline() {
    INSTRUCTIONS.get_or_init(Level::baseline);
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, numbers: &[f32; WIDTH]) -> Floats<S> {
    Floats::load_array_ref(simd, numbers)
}

/// 1 where the mask is set, and 0 elsewhere.
#[inline(always)]
pub fn ones<S: Simd>(mask: Mask<S>) -> Floats<S> {
    mask.select(Floats::splat(mask.token(), 1.0), Floats::splat(mask.token(), 0.0))
}

/// The least of the numbers, and the place of the first that is so.
#[inline(always)]
pub fn least<S: Simd>(numbers: Floats<S>) -> (f32, usize) {
    let least = numbers.reduce_min();
    (least, numbers.simd_eq(least).to_bitmask().trailing_zeros() as usize)
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
