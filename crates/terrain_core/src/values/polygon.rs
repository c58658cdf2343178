//! Connected pieces as plain rings of points.

use super::point::Point;

/// One connected region. Its rings never cross, though they may touch each other at points.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Polygon {
    /// The outline, counter-clockwise. The first point is not repeated at the end.
    pub outer: Vec<Point>,
    /// The holes, clockwise.
    pub holes: Vec<Vec<Point>>,
}

impl Polygon {
    /// The outer ring and then the holes.
    pub fn rings(&self) -> impl Iterator<Item = &[Point]> {
        std::iter::once(&self.outer).chain(&self.holes).map(Vec::as_slice)
    }

    /// The area inside the outer ring, less that of the holes.
    pub fn area(&self) -> f64 {
        let doubled = |ring: &[Point]| {
            ring.windows(2).map(|pair| (pair[0] - ring[0]).cross(pair[1] - ring[0])).sum::<f64>()
        };
        self.rings().map(doubled).sum::<f64>() / 2.0
    }
}
