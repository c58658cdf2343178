//! Which way three points turn.

use super::{GeometryError, determinant, finite};
use crate::values::Point;

/// Which way a path through three points turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    /// To the left.
    CounterClockwise,
    /// To the right.
    Clockwise,
    /// Neither: the points lie on one line.
    Collinear,
}

/// Which way the path from `a` through `b` to `c` turns.
pub fn orientation(
    a: impl Into<Point>,
    b: impl Into<Point>,
    c: impl Into<Point>,
) -> Result<Orientation, GeometryError> {
    let (a, b, c) = (finite(a)?, finite(b)?, finite(c)?);
    Ok(match determinant::sign([a, b], [a, c]) {
        0 => Orientation::Collinear,
        1 => Orientation::CounterClockwise,
        _ => Orientation::Clockwise,
    })
}

/// The cross product of `b - a` and `c - a`: twice the triangle's area, positive if it runs
/// counter-clockwise.
///
/// The sign is exact, so the result is zero only for collinear points. The relative error is below
/// 2^-48 wherever an `f64` can hold the result.
pub fn cross(
    a: impl Into<Point>,
    b: impl Into<Point>,
    c: impl Into<Point>,
) -> Result<f64, GeometryError> {
    let (a, b, c) = (finite(a)?, finite(b)?, finite(c)?);
    let value = determinant::value([a, b], [a, c]);
    let smallest = f64::from_bits(1);
    Ok(f64::from(value.sign()) * value.rounded().abs().max(smallest))
}
