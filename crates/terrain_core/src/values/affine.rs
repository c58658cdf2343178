//! Moving, turning, scaling and mirroring.

use super::point::Point;

/// A map from `p` to `x_axis * p.x + y_axis * p.y + translation`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Affine {
    /// Where the unit x vector goes.
    pub x_axis: Point,
    /// Where the unit y vector goes.
    pub y_axis: Point,
    /// Where the origin goes.
    pub translation: Point,
}

impl Affine {
    /// The map that moves nothing.
    pub const IDENTITY: Self = Self {
        x_axis: Point::new(1.0, 0.0),
        y_axis: Point::new(0.0, 1.0),
        translation: Point::ZERO,
    };

    /// Where `point` goes.
    pub fn apply(self, point: impl Into<Point>) -> Point {
        self.apply_to_vector(point) + self.translation
    }

    /// Where `vector` goes: the map without its translation.
    pub fn apply_to_vector(self, vector: impl Into<Point>) -> Point {
        let vector = vector.into();
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// This map followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self {
            x_axis: next.apply_to_vector(self.x_axis),
            y_axis: next.apply_to_vector(self.y_axis),
            translation: next.apply(self.translation),
        }
    }
}

impl Default for Affine {
    fn default() -> Self {
        Self::IDENTITY
    }
}
