//! Distances on the table.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::Serialize;
use watchsim_settings::{KnobType, Type, Unit, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Inches(pub f32);

impl Inches {
    pub const ZERO: Self = Self(0.0);
    pub const ENDLESS: Self = Self(f32::INFINITY);
    /// Less than any tape can show. Comparisons allow it, so that rounding never decides a rule.
    pub const HAIR: Self = Self(0.002);

    #[inline]
    pub fn is_within(self, limit: Self) -> bool {
        self.0 <= limit.0 + Self::HAIR.0
    }

    #[inline]
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline]
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
}

impl From<u8> for Inches {
    #[inline]
    fn from(inches: u8) -> Self {
        Self(f32::from(inches))
    }
}

impl KnobType for Inches {
    const UNIT: Unit = Unit::Inches;

    fn knob_type() -> Type {
        f32::knob_type()
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        f32::from_value(value).map(Self)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\"", (self.0 * 10.0).round() / 10.0)
    }
}

impl Add for Inches {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Inches {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Inches {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f32> for Inches {
    type Output = Self;
    #[inline]
    fn mul(self, times: f32) -> Self {
        Self(self.0 * times)
    }
}

impl Div<f32> for Inches {
    type Output = Self;
    #[inline]
    fn div(self, parts: f32) -> Self {
        Self(self.0 / parts)
    }
}

impl AddAssign for Inches {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Inches {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}
