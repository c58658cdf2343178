//! The cross product of two differences, `(b - a) x (d - c)`, for any finite coordinates.
//!
//! Floating point answers when its error bound allows. Otherwise the eight products are summed in
//! an integer wide enough for every `f64` exponent. Expansion arithmetic, the usual way, gives
//! wrong signs once a product overflows or underflows.

use std::cmp::Ordering;

use crate::values::Point;

/// The vector from the first point to the second, not yet rounded.
pub(crate) type Difference = [Point; 2];

/// `mantissa * 2^exponent`, which neither overflows nor underflows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide {
    mantissa: f64,
    exponent: i32,
}

impl Wide {
    fn new(value: f64, exponent: i32) -> Self {
        let (mantissa, shift) = libm::frexp(value);
        Self { mantissa, exponent: exponent + shift }
    }

    /// `to - from`.
    pub(super) fn difference(from: f64, to: f64) -> Self {
        let plain = to - from;
        if plain.is_finite() { Self::new(plain, 0) } else { Self::new(to * 0.5 - from * 0.5, 1) }
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }

    pub(crate) fn over(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }

    /// `start + self`.
    pub(super) fn added_to(self, start: f64) -> f64 {
        let plain = start + self.rounded();
        if plain.is_finite() {
            return plain;
        }
        (start * 0.5 + libm::scalbn(self.mantissa, self.exponent - 1)) * 2.0
    }

    /// The nearest `f64`, which may be zero or infinite. Never negative zero.
    pub(crate) fn rounded(self) -> f64 {
        libm::scalbn(self.mantissa, self.exponent) + 0.0
    }

    pub(super) fn sign(self) -> i32 {
        sign_of(self.mantissa)
    }
}

pub(super) fn sign_of(value: f64) -> i32 {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal) as i32
}

/// The exact sign of the cross product: 1 if `second` points to the left of `first`.
pub(crate) fn sign(first: Difference, second: Difference) -> i32 {
    estimate(first, second, 4.0 * f64::EPSILON).map_or_else(|| exact(first, second).sign(), sign_of)
}

/// The cross product, with the exact sign and a relative error below 2^-48.
pub(crate) fn value(first: Difference, second: Difference) -> Wide {
    estimate(first, second, 0.125).map_or_else(|| exact(first, second), |value| Wide::new(value, 0))
}

/// The floating-point result, if more than `share` of its terms' size survives cancellation.
/// Its error is at most two `EPSILON` of that size.
fn estimate([a, b]: Difference, [c, d]: Difference, share: f64) -> Option<f64> {
    const CLEAR_OF_UNDERFLOW: f64 = 1e-280;
    let (left, right) = ((b.x - a.x) * (d.y - c.y), (b.y - a.y) * (d.x - c.x));
    let size = left.abs() + right.abs();
    // Overflow makes `size` infinite or NaN, and the comparison false.
    (size > CLEAR_OF_UNDERFLOW && (left - right).abs() > share * size).then_some(left - right)
}

/// Splits a value into `integer * 2^(shift - BIAS)`.
fn split(value: f64) -> (i128, usize) {
    let bits = value.to_bits();
    let (fraction, exponent) = (bits & ((1 << 52) - 1), (bits >> 52) as usize & 0x7ff);
    let integer = i128::from(if exponent == 0 { fraction } else { fraction | 1 << 52 });
    (if value < 0.0 { -integer } else { integer }, exponent.max(1))
}

fn exact([a, b]: Difference, [c, d]: Difference) -> Wide {
    const BIAS: i32 = 1075;
    // Digits of 32 bits: a product is shifted by up to 2 * 2047 bits, and spans five digits.
    let mut digits = [0_i64; 134];
    let (mut low, mut high) = (digits.len(), 0);
    for (p, q) in [(b, d), (c, b), (d, a), (a, c)] {
        for (x, y) in [(p.x, q.y), (-p.y, q.x)] {
            let ((x, x_shift), (y, y_shift)) = (split(x), split(y));
            let (product, shift) = (x * y, x_shift + y_shift);
            if product == 0 {
                continue;
            }
            let (first, sign) = (shift / 32, product.signum() as i64);
            for part in 0..4 {
                let bits =
                    u64::from((product.unsigned_abs() >> (32 * part)) as u32) << (shift % 32);
                digits[first + part] += sign * i64::from(bits as u32);
                digits[first + part + 1] += sign * (bits >> 32) as i64;
            }
            (low, high) = (low.min(first), high.max(first + 5));
        }
    }
    // Digits stay below 2^37, so once the sum from the top passes 2^80 the rest is far below its
    // last bit as an `f64`.
    let mut sum = 0_i128;
    while high > low && sum.unsigned_abs() < 1 << 80 {
        high -= 1;
        sum = (sum << 32) + i128::from(digits[high]);
    }
    Wide::new(sum as f64, 32 * high as i32 - 2 * BIAS)
}
