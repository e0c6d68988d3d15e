//! The statistics. Every interval is two-sided at 95%.

mod blend;
mod interval;
mod linear;
mod paired;
mod spread;
mod zero_sum;

pub(crate) use blend::WeightedSum;
pub(crate) use interval::{ALPHA, Share, Z, mean, z_for};
pub use interval::{Estimate, wilson};
pub(crate) use linear::solve_linear;
pub(crate) use paired::{PairedCounts, holm};
pub(crate) use spread::layout_spread;
pub(crate) use zero_sum::solve_zero_sum;
