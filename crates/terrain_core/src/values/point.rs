//! Points in a terrain's own units.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// A point or a vector. The y axis points up.
///
/// What takes a point also takes an array of `f32` or `f64`, a tuple of `f64` and, with the `glam`
/// feature, a `Vec2` or a `DVec2`.
///
/// ```
/// use terrain_core::Point;
///
/// let half: f32 = 0.5;
/// assert_eq!(Point::from([half, 2.0]), Point::new(0.5, 2.0));
/// assert_eq!(Point::from([0.1, 0.2]), Point::new(0.1, 0.2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Distance to the right of the origin.
    pub x: f64,
    /// Distance above the origin.
    pub y: f64,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` points to the left of `self`.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The distance from the origin.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// This vector turned a quarter turn counter-clockwise.
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Whether neither coordinate is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Point {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self::new(x, y)
    }
}

/// Bare numbers, as in `[1.0, 2.0]`, are still taken as `f64`.
impl From<[f32; 2]> for Point {
    fn from(point: [f32; 2]) -> Self {
        point.map(f64::from).into()
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self::new(x, y)
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

#[cfg(feature = "glam")]
mod glam_vectors {
    use super::Point;
    use glam::{DVec2, Vec2};

    impl From<Vec2> for Point {
        fn from(vector: Vec2) -> Self {
            vector.as_dvec2().into()
        }
    }

    impl From<DVec2> for Point {
        fn from(vector: DVec2) -> Self {
            Self::new(vector.x, vector.y)
        }
    }

    impl From<Point> for Vec2 {
        fn from(point: Point) -> Self {
            DVec2::from(point).as_vec2()
        }
    }

    impl From<Point> for DVec2 {
        fn from(point: Point) -> Self {
            Self::new(point.x, point.y)
        }
    }
}
