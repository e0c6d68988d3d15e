//! Smooth steps, so that a small change in a rule makes a small change in play. They use only arithmetic that gives
//! the same result on every processor.

use watchsim_tabletop::vectors::{Floats, Simd, SimdBase};

/// From 0 at -0.5 to 1 at 0.5.
#[inline]
pub(crate) fn ramp(x: f32) -> f32 {
    (x + 0.5).clamp(0.0, 1.0)
}

/// The same of each number.
#[inline(always)]
pub(crate) fn ramps<S: Simd>(x: Floats<S>) -> Floats<S> {
    (x + 0.5).max(0.0).min(1.0)
}

/// From 0 far below zero, through a half, to 1 far above.
#[inline]
pub(crate) fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * x / (1.0 + x * x).sqrt()
}

/// From -1, if `other` has everything, to 1. Amounts well under `small` count as even.
#[inline]
pub(crate) fn lead(one: f32, other: f32, small: f32) -> f32 {
    (one - other) / (one + other + small)
}

/// 1 or 0.
#[inline]
pub(crate) fn one_if(is_so: bool) -> f32 {
    f32::from(u8::from(is_so))
}

/// For a share strictly between 0 and 1.
#[inline]
pub(crate) fn inverse_sigmoid(share: f32) -> f32 {
    (share - 0.5) / (share * (1.0 - share)).sqrt()
}
