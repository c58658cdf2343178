//! The closest point of the surface, and shapes at rest.

use super::circle_cast::is_circle;
use super::hit::Nearest;
use super::{Hit, TerrainGroup};
use crate::geometry::{Location, Segment, intersect, locate};
use crate::values::{Bounds, FillRule, Point};

impl TerrainGroup<'_> {
    /// As [`Terrain::closest_point`](crate::Terrain::closest_point). Where terrains overlap, the
    /// surface of one counts even where another covers it.
    pub fn closest_point(&self, point: impl Into<Point>, max_distance: f64) -> Option<Hit> {
        let point = point.into();
        if !(point.is_finite() && max_distance >= 0.0) {
            return None;
        }
        let hit = self.nearest_contact(point, max_distance)?;
        if hit.distance <= super::face::noise(point) {
            return Some(hit);
        }
        let behind = self.members().any(|member| {
            member.index == hit.terrain && self.solid_on_spine(member, point).is_some()
        });
        let normal = if behind { Point::ZERO - hit.normal } else { hit.normal };
        Some(Hit { normal, inside: behind || self.solid_at(point).is_some(), ..hit })
    }

    /// As [`Terrain::overlaps_circle`](crate::Terrain::overlaps_circle).
    pub fn overlaps_circle(&self, center: impl Into<Point>, radius: f64) -> bool {
        let center = center.into();
        is_circle(center, radius)
            && (self.solid_at(center).is_some() || self.nearest_contact(center, radius).is_some())
    }

    /// As [`Terrain::overlaps_polygon`](crate::Terrain::overlaps_polygon).
    pub fn overlaps_polygon(&self, points: impl IntoIterator<Item = impl Into<Point>>) -> bool {
        let points: Vec<Point> = points.into_iter().map(Into::into).collect();
        let pairs = points.iter().zip(points.iter().cycle().skip(1));
        let sides: Result<Vec<_>, _> = pairs.map(|(&a, &b)| Segment::new(a, b)).collect();
        let (Ok(sides), Some(bounds)) = (sides, Bounds::around(points.iter().copied())) else {
            return false;
        };
        // If the outlines do not meet, each lies wholly inside or outside the other shape.
        self.solid_at(points[0]).is_some()
            || self.faces_in(bounds).any(|face| {
                let Ok(edge) = Segment::new(face.a, face.b) else { return false };
                let around = Bounds::new(face.a, face.b);
                let meets = |&side: &Segment| {
                    around.overlaps(Bounds::new(side.start(), side.end()))
                        && intersect(edge, side).is_hit()
                };
                around.overlaps(bounds)
                    && (sides.iter().any(meets)
                        || locate(face.a, &sides, FillRule::NonZero) != Location::Outside)
            })
    }

    /// The nearest point of any face within `reach`, with a normal that points at `center`.
    pub(super) fn nearest_contact(&self, center: Point, reach: f64) -> Option<Hit> {
        let mut nearest = Nearest::new(reach, Point::ZERO);
        self.faces_near(center, reach, |face| {
            if face.distance(center) <= nearest.limit {
                nearest.offer(face.contact(center));
            }
            nearest.limit
        });
        nearest.hit
    }
}
