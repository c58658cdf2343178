//! Rays. They are cast in each terrain's own space, where what they hit is decided exactly.

use smallvec::SmallVec;

use super::face::{Face, noise};
use super::hit::{Nearest, length, tamed};
use super::member::Member;
use super::{Hit, TerrainGroup, cells};
use crate::geometry::determinant::sign;
use crate::geometry::{Intersection, Ray, Segment, intersect};
use crate::values::{Bounds, Edge, Point};

impl TerrainGroup<'_> {
    /// As [`Terrain::ray_cast`](crate::Terrain::ray_cast).
    pub fn ray_cast(
        &self,
        origin: impl Into<Point>,
        direction: impl Into<Point>,
        max_distance: f64,
    ) -> Option<Hit> {
        let (origin, direction) = (origin.into(), direction.into());
        if !(origin.is_finite() && direction.is_finite() && max_distance >= 0.0) {
            return None;
        }
        // Scaling to unit length would round, and move the ray off a vertex that it grazes.
        let direction = tamed(direction).unwrap_or(Point::ZERO);
        let mut nearest = Nearest::new(max_distance, direction);
        for member in self.members() {
            let (start, heading) = (member.local_point(origin), member.local_vector(direction));
            if !start.is_finite() {
                continue;
            }
            let (touched, vertex) = edges_through(member, start);
            let start = vertex.unwrap_or(start);
            if touched.is_empty()
                && let Some(solid) = member.solid_at(start)
            {
                return Some(Hit::buried(origin, direction, solid));
            }
            let entered = vertex.map(|vertex| entered(&touched, vertex, heading));
            let heads_into = |edge: &Edge| sign([edge.a, edge.b], [Point::ZERO, heading]) > 0;
            for edge in touched
                .iter()
                .filter(|&edge| entered.map_or(heads_into(edge), |it| it == Some(edge)))
            {
                let face = member.face(edge);
                nearest.offer(face.hit(origin, face.normal(), 0.0));
            }
            let Ok(ray) = Ray::new(start, heading) else { continue };
            let per_unit = heading / direction.length();
            cells::along(member, start, per_unit, 0.0, nearest.limit, |edge| {
                if let Some(point) = entry(ray, &edge) {
                    let (face, point) = (member.face(&edge), member.group_point(point));
                    nearest.offer(face.hit(point, face.normal(), length(point - origin)));
                }
                nearest.limit
            });
        }
        nearest.hit
    }

    /// As [`Terrain::ground_below`](crate::Terrain::ground_below).
    pub fn ground_below(&self, point: impl Into<Point>, max_distance: f64) -> Option<Hit> {
        self.ray_cast(point, (0.0, -1.0), max_distance)
    }
}

/// Where a ray from the edge's air side meets it.
fn entry(ray: Ray, edge: &Edge) -> Option<Point> {
    let (origin, heading) = (ray.origin(), [Point::ZERO, ray.direction()]);
    let misses = sign(heading, [origin, edge.a]) < 0
        || sign(heading, [origin, edge.b]) > 0
        || sign([edge.a, edge.b], [edge.a, origin]) >= 0;
    if misses {
        return None;
    }
    match intersect(ray, Segment::new(edge.a, edge.b).ok()?) {
        Intersection::Crossing(meeting) | Intersection::Touching(meeting) => Some(meeting.point),
        _ => None,
    }
}

/// The edges that a point lies on, to within rounding, and the vertex if it lies on one.
///
/// That covers the points that casts return, and all that `material_at` may misplace.
fn edges_through(member: &Member, point: Point) -> (SmallVec<[Edge; 2]>, Option<Point>) {
    let step = member.terrain.step();
    let blur = step / f64::from(1 << 22) + noise(point).min(step / 1024.0);
    let mut edges = SmallVec::<[Edge; 2]>::new();
    cells::near(member, point, 0.0, |edge| {
        let face = Face { a: edge.a, b: edge.b, material: edge.left, terrain: 0 };
        if Bounds::new(edge.a, edge.b).grown(blur).contains(point) && face.distance(point) <= blur {
            edges.push(edge);
        }
        0.0
    });
    let mut ends = edges.iter().flat_map(|edge| [edge.a, edge.b]);
    let vertex = ends.find(|&end| length(end - point) <= 2.0 * blur);
    (edges, vertex)
}

/// If a ray from a vertex heads into solid, an edge of that solid.
///
/// The edges at the vertex are spokes around it. Solid lies counter-clockwise of each spoke
/// that leaves it, so the first spoke clockwise of the ray decides.
fn entered(edges: &[Edge], origin: Point, heading: Point) -> Option<&Edge> {
    if heading == Point::ZERO {
        return None;
    }
    let half_turns = |tip: Point| match sign([Point::ZERO, heading], [origin, tip]) {
        0 if heading.dot(tip - origin) > 0.0 => 0,
        side => side + 2,
    };
    let spokes = edges.iter().flat_map(|edge| [(edge.a, edge), (edge.b, edge)]);
    let (tip, edge) = spokes.filter(|&(tip, _)| tip != origin).min_by(|&(p, _), &(q, _)| {
        half_turns(p).cmp(&half_turns(q)).then(sign([origin, p], [origin, q]).cmp(&0))
    })?;
    (tip == edge.b && half_turns(tip) != 0).then_some(edge)
}
