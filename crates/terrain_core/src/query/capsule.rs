//! Capsules as circles.
//!
//! A capsule is a circle drawn along a spine. So it meets the terrain where the circle at its centre
//! would meet the terrain drawn along that spine, and every query for circles serves it too.
//!
//! ```text
//!                        /\        Faces that look up move up, and the others down.
//!        /\             |  |       At its end each has a post as long as the spine, which closes
//!        \/             |  |       the outline where the two kinds meet. Any other post lies
//!                        \/        within the solid, where it does no harm.
//! ```

use super::face::{Face, GRAZING, point_order};
use super::hit::length;
use super::member::Member;
use super::{Hit, TerrainGroup, cells};
use crate::values::{MaterialId, Point};

impl Face {
    /// Visits what the face becomes for a capsule whose ends are `spine` from its centre.
    #[inline]
    pub(super) fn drawn_along(self, spine: Point, mut visit: impl FnMut(Self)) {
        if spine == Point::ZERO {
            return visit(self);
        }
        let along = self.b - self.a;
        let looks_up = (spine.cross(along), -spine.dot(along)) > (0.0, 0.0);
        let shift = if looks_up { spine } else { -spine };
        for (a, b) in [(self.a + shift, self.b + shift), (self.b + shift, self.b - shift)] {
            if a != b {
                visit(Self { a, b, ..self });
            }
        }
    }
}

impl<'a> TerrainGroup<'a> {
    /// The group as a capsule meets it, whose ends are `spine` above and below its centre.
    pub(super) fn drawn_along(&self, spine: Point) -> Self {
        let mut group = self.clone();
        group.spine = spine;
        group
    }

    /// A terrain's number and a material of it that lies on the spine through `center`.
    pub(super) fn solid_on_spine(
        &self,
        member: &Member<'_>,
        center: Point,
    ) -> Option<(usize, MaterialId)> {
        let mut found = member.solid_at(member.local_point(center));
        if found.is_none() && self.spine != Point::ZERO {
            let foot = member.local_point(center - self.spine);
            let way = member.local_vector(self.spine * 2.0);
            cells::along(member, foot, way, 0.0, 1.0, |edge| {
                let [a, b] = [edge.a, edge.b].map(|end| way.cross(end - foot) > 0.0);
                let [low, high] =
                    [foot, foot + way].map(|end| (edge.b - edge.a).cross(end - edge.a) > 0.0);
                if a != b && low != high {
                    found = found.max(Some((member.index, edge.left)));
                }
                1.0
            });
        }
        found
    }

    /// Moves a hit from a face that was drawn along the spine back to the terrain's own surface.
    pub(super) fn on_surface(&self, hit: Hit) -> Hit {
        let (half, rise) = (length(self.spine), hit.normal.dot(self.spine));
        if half == 0.0 {
            return hit;
        }
        if rise.abs() > half * GRAZING {
            return Hit { point: hit.point - self.spine * rise.signum(), ..hit };
        }
        // The capsule's side touches a corner or an upright wall, somewhere along the spine.
        let blur = self.skin(hit.point, half);
        let mut best: Option<(f64, Hit)> = None;
        self.true_faces_near(hit.point, half + blur, |face| {
            for point in [face.a, face.b, face.closest_point(hit.point)] {
                let distance = length(point - hit.point);
                let is_nearer = |(least, other): (f64, Hit)| {
                    let order = distance.total_cmp(&least).then(point_order(point, other.point));
                    order.then(face.material.cmp(&other.material)).is_lt()
                };
                if face.terrain == hit.terrain
                    && self.spine.cross(point - hit.point).abs() <= half * blur
                    && best.is_none_or(is_nearer)
                {
                    best = Some((distance, Hit { point, material: face.material, ..hit }));
                }
            }
            half + blur
        });
        best.map_or(hit, |(_, hit)| hit)
    }
}
