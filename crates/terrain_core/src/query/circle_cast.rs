//! Moving circles.

use super::face::{Face, f32_noise, noise};
use super::hit::{Nearest, unit};
use super::{Hit, TerrainGroup, cells};
use crate::values::Point;

impl TerrainGroup<'_> {
    /// As [`Terrain::circle_cast`](crate::Terrain::circle_cast).
    pub fn circle_cast(
        &self,
        center: impl Into<Point>,
        radius: f64,
        direction: impl Into<Point>,
        max_distance: f64,
    ) -> Option<Hit> {
        let (center, direction) = (center.into(), direction.into());
        if !(is_circle(center, radius) && direction.is_finite() && max_distance >= 0.0) {
            return None;
        }
        // A circle as small as rounding errors could slip between two edges. A ray cannot.
        if radius <= (self.step() / 65536.0).max(16.0 * noise(center)) {
            return self.ray_cast(center, direction, max_distance);
        }
        if let Some(solid) = self.solid_at(center) {
            return Some(Hit::buried(center, direction, solid));
        }
        let mut clearance = radius;
        if let Some(contact) = self.nearest_contact(center, radius) {
            let touching = f32_noise(center) + f32_noise(Point::new(radius, 0.0));
            if contact.distance < radius - touching.min(radius / 16.0) {
                return Some(Hit { distance: 0.0, ..contact });
            }
            clearance = contact.distance;
        }
        self.sweep(center, clearance, unit(direction)?, max_distance).map(|(hit, _)| hit)
    }

    /// The first face that a circle presses on as it moves along a unit `direction`. Faces that it
    /// overlaps at the start do not stop it from leaving.
    pub(super) fn sweep(
        &self,
        center: Point,
        radius: f64,
        direction: Point,
        max_distance: f64,
    ) -> Option<(Hit, Face)> {
        let mut nearest = Nearest::new(max_distance, direction);
        let mut found: Option<(Hit, Face)> = None;
        for member in self.members() {
            let (start, heading) = (member.local_point(center), member.local_vector(direction));
            let reach = (radius + self.half_spine()) * member.stretch;
            cells::along(member, start, heading, reach, nearest.limit, |edge| {
                member.face(&edge).drawn_along(self.spine, |face| {
                    let Some(hit) = face.impact(center, radius, direction) else { return };
                    nearest.offer(hit);
                    // Two faces give the same hit at the corner that they share.
                    if let Some(best) = nearest.hit.filter(|best| *best == hit)
                        && found.is_none_or(|(old, other)| old != hit || face.order(&other).is_lt())
                    {
                        found = Some((best, face));
                    }
                });
                nearest.limit
            });
        }
        found
    }
}

pub(super) fn is_circle(center: Point, radius: f64) -> bool {
    center.is_finite() && radius.is_finite() && radius >= 0.0
}
