//! One edge of the surface, in a group's space, and how a circle meets it.

use super::Hit;
use super::hit::length;
use crate::values::{MaterialId, Point};

/// A motion that closes on a surface at a smaller angle than this, in radians, runs along it.
pub(super) const GRAZING: f64 = 1e-9;

/// A length that is far beyond any terrain, and safe to square.
pub(super) const FAR: f64 = 1e100;

/// An edge with solid on its left and air on its right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Face {
    pub(super) a: Point,
    pub(super) b: Point,
    pub(super) material: MaterialId,
    pub(super) terrain: usize,
}

impl Face {
    pub(super) fn normal(&self) -> Point {
        let along = self.b - self.a;
        Point::new(along.y, -along.x) / along.length()
    }

    pub(super) fn hit(&self, point: Point, normal: Point, distance: f64) -> Hit {
        Hit {
            point,
            distance,
            normal,
            material: self.material,
            inside: false,
            terrain: self.terrain,
        }
    }

    pub(super) fn closest_point(&self, point: Point) -> Point {
        let along = self.b - self.a;
        let (reached, whole) = (along.dot(point - self.a), along.dot(along));
        if reached >= whole {
            self.b
        } else if reached > 0.0 {
            self.a + along * (reached / whole)
        } else {
            self.a
        }
    }

    pub(super) fn distance(&self, point: Point) -> f64 {
        length(point - self.closest_point(point))
    }

    /// The closest point to `center`, with a normal that points at `center`.
    pub(super) fn contact(&self, center: Point) -> Hit {
        let point = self.closest_point(center);
        let (offset, normal) = (center - point, self.normal());
        let distance = length(offset);
        let normal = if distance <= noise(center) {
            normal
        } else if point == self.a || point == self.b {
            offset / distance
        } else {
            normal * normal.dot(offset).signum()
        };
        self.hit(point, normal, distance)
    }

    /// Where a circle moving along a unit `direction` first presses on the face from the air.
    pub(super) fn impact(&self, center: Point, radius: f64, direction: Point) -> Option<Hit> {
        // Passing within rounding of a vertex is no hit, or every joint of a flat floor would be.
        let width = radius - noise(center).max(radius * GRAZING).min(radius * 0.5);
        let offsets = [self.a, self.b].map(|end| direction.cross(end - center));
        if offsets[0].min(offsets[1]) >= width || offsets[0].max(offsets[1]) <= -width {
            return None;
        }
        if self.distance(center) <= radius {
            let contact = self.contact(center);
            let presses = contact.normal.dot(direction) < -GRAZING;
            return presses.then_some(Hit { distance: 0.0, ..contact });
        }

        let normal = self.normal();
        let (height, closing) = (normal.dot(center - self.a), -normal.dot(direction));
        if height > 0.0 && closing > 0.0 {
            let distance = ((height - radius) / closing).max(0.0);
            let point = self.closest_point(center + direction * distance);
            if point != self.a && point != self.b {
                return Some(self.hit(point, normal, distance));
            }
        }

        let corner = |end: Point, offset: f64| {
            let ahead = direction.dot(end - center);
            (ahead > 0.0 && offset.abs() < radius).then(|| {
                let short = ((radius - offset) * (radius + offset)).sqrt();
                let normal = (direction * short + direction.perp() * offset) / -radius;
                self.hit(end, normal, (ahead - short).max(0.0))
            })
        };
        let corners = corner(self.a, offsets[0]).into_iter().chain(corner(self.b, offsets[1]));
        corners.min_by(|p, q| p.distance.total_cmp(&q.distance))
    }

    /// The range of `t` over which `origin + direction * t` is within `radius` of the face, for a
    /// unit `direction`. The range is empty, with its start above its end, if it never is.
    pub(super) fn span(&self, origin: Point, direction: Point, radius: f64) -> (f64, f64) {
        let (mut start, mut end) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut include = |t: f64| (start, end) = (start.min(t), end.max(t));
        for corner in [self.a - origin, self.b - origin] {
            let offset = direction.cross(corner);
            if offset.abs() <= radius {
                let half = ((radius - offset) * (radius + offset)).sqrt();
                include(direction.dot(corner) - half);
                include(direction.dot(corner) + half);
            }
        }
        let shift = self.normal() * radius;
        for side in [origin + shift, origin - shift] {
            let (a, b) = (self.a - side, self.b - side);
            let (from, to) = (direction.cross(a), direction.cross(b));
            if (from < 0.0) != (to < 0.0) {
                include(direction.dot(a + (b - a) * (from / (from - to))));
            }
        }
        (start, end)
    }

    /// A total order.
    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        point_order(self.a, other.a)
            .then(point_order(self.b, other.b))
            .then(self.terrain.cmp(&other.terrain))
    }
}

/// A total order, by x and then by y.
pub(super) fn point_order(a: Point, b: Point) -> std::cmp::Ordering {
    (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)))
}

/// A bound on the error of a few `f64` operations near a point.
pub(super) fn noise(point: Point) -> f64 {
    point.x.abs().max(point.y.abs()) * (64.0 * f64::EPSILON)
}

/// Several times the error of storing a point as `f32`, as games do between frames.
pub(super) fn f32_noise(point: Point) -> f64 {
    point.x.abs().max(point.y.abs()) * (4.0 * f64::from(f32::EPSILON))
}
