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

    /// How it scales areas. Negative if it mirrors.
    pub(crate) fn determinant(self) -> f64 {
        self.x_axis.cross(self.y_axis)
    }

    /// The map back, unless this one flattens the plane or is not finite.
    pub(crate) fn inverse(self) -> Option<Self> {
        let (Self { x_axis, y_axis, translation }, determinant) = (self, self.determinant());
        let linear = Self {
            x_axis: Point::new(y_axis.y, -x_axis.y) / determinant,
            y_axis: Point::new(-y_axis.x, x_axis.x) / determinant,
            translation: Point::ZERO,
        };
        let inverse = Self { translation: -linear.apply_to_vector(translation), ..linear };
        (determinant.is_normal() && inverse.translation.is_finite()).then_some(inverse)
    }
}

impl Default for Affine {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(feature = "glam")]
mod glam_maps {
    use glam::{Affine2, DAffine2};

    use super::Affine;

    impl From<DAffine2> for Affine {
        fn from(DAffine2 { matrix2, translation }: DAffine2) -> Self {
            let [x_axis, y_axis, translation] =
                [matrix2.x_axis, matrix2.y_axis, translation].map(Into::into);
            Self { x_axis, y_axis, translation }
        }
    }

    impl From<Affine2> for Affine {
        fn from(map: Affine2) -> Self {
            map.as_daffine2().into()
        }
    }
}
