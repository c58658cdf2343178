//! The nearest place where a circle fits.
//!
//! That place lies on a rail: a face moved one radius into the air, or an arc around a corner. A
//! cursor starts at the nearest point of each rail and runs both ways, jumping over every stretch
//! that another face blocks. Always advancing the nearest cursor finds the nearest free point first.
//!
//! Pushing out of the deepest face again and again is simpler, but never escapes a crack narrower
//! than the circle.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::TerrainGroup;
use super::circle_cast::is_circle;
use super::face::{FAR, Face, point_order};
use super::hit::length;
use crate::values::Point;

/// Arcs are drawn around with tangents, at most 7 degrees apart.
const ARC_COSINE: f64 = 0.9925;

impl TerrainGroup<'_> {
    /// As [`Terrain::push_out`](crate::Terrain::push_out). The circle ends up free of all terrains.
    pub fn push_out(&self, center: impl Into<Point>, radius: f64) -> Option<Point> {
        let center = center.into();
        if !is_circle(center, radius) || self.fits(center, radius) {
            return None;
        }
        Some(self.nearest_fit(center, radius)? - center)
    }

    /// Whether the circle is in the air, at most touching the surface.
    pub(super) fn fits(&self, center: Point, radius: f64) -> bool {
        self.nearest_contact(center, radius).is_none_or(|contact| contact.distance >= radius)
            && self.solid_at(center).is_none()
    }

    /// The nearest centre that is a skin clear of solid, for a circle that is not.
    pub(super) fn nearest_fit(&self, center: Point, radius: f64) -> Option<Point> {
        let mut search = FitSearch::new(self, center, radius)?;
        let direct = search.direct;
        if self.fits(direct, search.clear) {
            return Some(direct);
        }
        let mut reach = length(direct - center) + search.rail * 0.5;
        // No terrain spans 2^64 skins, so this only ends a search that rounding has defeated.
        for _ in 0..64 {
            if let Some(found) = search.within(reach, |_| true) {
                return Some(found);
            }
            reach *= 2.0;
        }
        None
    }
}

/// A search of the places where a circle fits against the surface, nearest first.
pub(super) struct FitSearch<'a> {
    group: &'a TerrainGroup<'a>,
    center: Point,
    /// How far rails are from their faces.
    rail: f64,
    /// How near a face must be to block. Less than `rail`, so that every jump makes progress.
    clear: f64,
    /// The nearest point of any rail.
    direct: Point,
    /// The latest blocker, which often blocks the next cursor too.
    last: Option<Face>,
}

/// A point on a straight piece of rail, and what is left of the rail ahead of it.
struct Cursor {
    distance: f64,
    at: Point,
    direction: Point,
    left: f64,
}

impl<'a> FitSearch<'a> {
    pub(super) fn new(group: &'a TerrainGroup<'a>, center: Point, radius: f64) -> Option<Self> {
        let contact = group.closest_point(center, f64::INFINITY).filter(|_| radius <= FAR)?;
        let skin = group.skin(center, radius).max(group.skin(contact.point, radius));
        let (rail, clear) = (radius + skin, radius + skin * 0.75);
        let direct = contact.point + contact.normal * rail;
        Some(Self { group, center, rail, clear, direct, last: None })
    }

    /// The nearest free place within `reach` that is accepted. Past a place that is not, the rail
    /// is only sampled.
    pub(super) fn within(
        &mut self,
        reach: f64,
        mut accept: impl FnMut(Point) -> bool,
    ) -> Option<Point> {
        let mut cursors = self.cursors(reach);
        while let Some(Cursor { distance, at, direction, left }) = cursors.pop() {
            let jump = match self.blocker(at) {
                Some(face) => face.span(at, direction, self.rail).1.max(self.rail - self.clear),
                // Deep in another terrain, whose rim is too wide for a jump of one radius to skip.
                None if self.group.solid_at(at).is_some() => self.rail.max(reach / 256.0),
                None if accept(at) => return Some(at),
                None => (self.rail * 0.5).max(distance / 32.0),
            };
            if jump <= left && left - jump < left {
                cursors.extend(self.cursor(at + direction * jump, direction, left - jump, reach));
            }
        }
        None
    }

    fn cursor(&self, at: Point, direction: Point, left: f64, reach: f64) -> Option<Cursor> {
        let distance = length(at - self.center);
        (distance <= reach).then_some(Cursor { distance, at, direction, left })
    }

    fn cursors(&self, reach: f64) -> BinaryHeap<Cursor> {
        let mut faces = Vec::new();
        let limit = reach + self.rail * 1.01;
        self.group.faces_near(self.center, limit, |face| {
            if face.distance(self.center) <= limit {
                faces.push(face);
            }
            limit
        });
        faces.sort_unstable_by(Face::order);
        faces.dedup();

        let mut cursors = BinaryHeap::new();
        let mut lay = |start: Point, direction: Point, span: f64| {
            let nearest = direction.dot(self.center - start).max(0.0).min(span);
            let at = start + direction * nearest;
            if nearest < span {
                cursors.extend(self.cursor(at, direction, span - nearest, reach));
            }
            if nearest > 0.0 {
                cursors.extend(self.cursor(at, -direction, nearest, reach));
            }
        };
        for face in &faces {
            let normal = face.normal();
            lay(face.a + normal * self.rail, normal.perp(), length(face.b - face.a));
            let first = faces.partition_point(|next| point_order(next.a, face.b).is_lt());
            for next in faces[first..].iter().take_while(|next| next.a == face.b) {
                if normal.cross(next.normal()) > 0.0 {
                    lay_arc(face.b, self.rail, normal, next.normal(), &mut lay);
                }
            }
        }
        cursors
    }

    fn blocker(&mut self, at: Point) -> Option<Face> {
        if self.last.is_some_and(|face| face.distance(at) < self.clear) {
            return self.last;
        }
        let (mut limit, mut nearest) = (self.clear, None::<Face>);
        self.group.faces_near(at, limit, |face| {
            let distance = face.distance(at);
            let wins_tie = || nearest.is_some_and(|other| face.order(&other).is_lt());
            if distance < limit || (distance == limit && wins_tie()) {
                (limit, nearest) = (distance, Some(face));
            }
            limit
        });
        self.last = nearest;
        nearest
    }
}

/// Lays rails around `corner`, counter-clockwise from one unit normal to another.
fn lay_arc(
    corner: Point,
    radius: f64,
    from: Point,
    to: Point,
    lay: &mut impl FnMut(Point, Point, f64),
) {
    if from.dot(to) < ARC_COSINE {
        let middle = (from - to).perp();
        let middle = middle / middle.length();
        lay_arc(corner, radius, from, middle, lay);
        lay_arc(corner, radius, middle, to, lay);
    } else {
        let tangent = radius * from.cross(to) / (1.0 + from.dot(to));
        lay(corner + from * radius, from.perp(), tangent);
        lay(corner + to * radius, -to.perp(), tangent);
    }
}

/// The nearest cursor is the greatest. Of equally near ones, the highest is.
impl Ord for Cursor {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.distance.total_cmp(&self.distance))
            .then(self.at.y.total_cmp(&other.at.y))
            .then(self.at.x.total_cmp(&other.at.x))
            .then(point_order(self.direction, other.direction))
            .then(self.left.total_cmp(&other.left))
    }
}

impl PartialOrd for Cursor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cursor {}
