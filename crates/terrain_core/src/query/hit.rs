//! What a query finds.

use crate::values::{MaterialId, Point};

/// A point of the surface that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point on the surface. For a cast that starts inside solid, where it starts.
    pub point: Point,
    /// How far a cast travelled, or how far away the closest point is.
    pub distance: f64,
    /// The unit vector out of the solid. Where a circle touches a corner it points at the circle's
    /// centre. For a cast that starts inside solid it points against the cast, or up if the cast
    /// has no direction.
    pub normal: Point,
    /// The solid's material.
    pub material: MaterialId,
    /// Whether the query started inside solid.
    pub inside: bool,
    /// Which terrain of a [`TerrainGroup`](crate::TerrainGroup) it is, counted from 0. Always 0 for one terrain.
    pub terrain: usize,
}

impl Hit {
    pub(super) fn buried(
        point: Point,
        direction: Point,
        (terrain, material): (usize, MaterialId),
    ) -> Self {
        let normal = unit(Point::ZERO - direction).unwrap_or(Point::new(0.0, 1.0));
        Self { point, distance: 0.0, normal, material, inside: true, terrain }
    }
}

/// Keeps the nearest hit. Ties go to the surface that faces `direction` most squarely and then by
/// the hits' own values, so the order in which edges are stored never shows.
pub(super) struct Nearest {
    pub(super) hit: Option<Hit>,
    /// The distance beyond which no hit is of use.
    pub(super) limit: f64,
    direction: Point,
}

impl Nearest {
    pub(super) fn new(limit: f64, direction: Point) -> Self {
        Self { hit: None, limit, direction }
    }

    pub(super) fn offer(&mut self, hit: Hit) {
        let key = |hit: &Hit| {
            let Hit { point, normal, .. } = *hit;
            let facing = normal.dot(self.direction);
            (
                hit.distance,
                facing,
                -normal.y,
                normal.x,
                point.x,
                point.y,
                hit.terrain,
                hit.material.0,
            )
        };
        if hit.distance <= self.limit && self.hit.is_none_or(|best| key(&hit) < key(&best)) {
            // Adding zero removes negative zeros, which compare equal but are different bits.
            let (point, normal) = (hit.point + Point::ZERO, hit.normal + Point::ZERO);
            self.hit = Some(Hit { point, normal, distance: hit.distance + 0.0, ..hit });
            self.limit = hit.distance;
        }
    }
}

/// The vector scaled exactly, by a power of two, to a size near 1. `None` if zero or not finite.
pub(super) fn tamed(vector: Point) -> Option<Point> {
    let (_, exponent) = libm::frexp(vector.x.abs().max(vector.y.abs()));
    (vector.is_finite() && vector != Point::ZERO)
        .then(|| Point::new(libm::scalbn(vector.x, -exponent), libm::scalbn(vector.y, -exponent)))
}

/// The length of a vector whose square may overflow or underflow.
pub(super) fn length(vector: Point) -> f64 {
    let square = vector.dot(vector);
    if square.is_normal() { square.sqrt() } else { libm::hypot(vector.x, vector.y) }
}

/// The vector at unit length. `None` if zero or not finite.
pub(super) fn unit(vector: Point) -> Option<Point> {
    tamed(vector).map(|vector| vector / vector.length())
}
