//! One terrain of a group, and the map between its space and the group's.

use super::face::{FAR, Face};
use crate::terrain::Terrain;
use crate::values::{Affine, Bounds, Edge, MaterialId, MaterialSet, Point};

/// One placed terrain.
#[derive(Clone, Debug)]
pub(super) struct Member<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) index: usize,
    pub(super) placement: Affine,
    /// The materials that are not taken for air.
    pub(super) solids: MaterialSet,
    /// The rows of the inverse of the placement's linear part.
    inverse: [Point; 2],
    mirrored: bool,
    /// The most terrain units that one unit of the group can span.
    pub(super) stretch: f64,
}

impl<'a> Member<'a> {
    pub(super) fn new(index: usize, terrain: &'a Terrain, placement: Affine) -> Option<Self> {
        let determinant = placement.determinant();
        let [u, v] =
            [placement.y_axis.perp() / -determinant, placement.x_axis.perp() / determinant];
        let stretch = ((u - v.perp()).length() + (u + v.perp()).length()) * 0.5;
        let usable = stretch.is_normal() && placement.translation.is_finite();
        let mirrored = determinant < 0.0;
        let (inverse, solids) = ([u, v], all_solids());
        usable.then_some(Self { terrain, index, placement, solids, inverse, mirrored, stretch })
    }

    pub(super) fn is_solid(&self, material: MaterialId) -> bool {
        self.solids.contains(material)
    }

    pub(super) fn skips_any(&self) -> bool {
        self.solids != all_solids()
    }

    /// Whether solid meets air, or what is taken for it, between these materials.
    pub(super) fn is_surface(&self, left: MaterialId, right: MaterialId) -> bool {
        self.is_solid(left) != self.is_solid(right)
    }

    /// An edge of the surface, turned so that its solid is on the left.
    pub(super) fn solid_left(&self, edge: Edge) -> Edge {
        let Edge { a, b, left, right, .. } = edge;
        if self.is_solid(left) {
            edge
        } else {
            Edge { a: b, b: a, left: right, right: left, ..edge }
        }
    }

    pub(super) fn local_vector(&self, vector: Point) -> Point {
        Point::new(self.inverse[0].dot(vector), self.inverse[1].dot(vector))
    }

    pub(super) fn local_point(&self, point: Point) -> Point {
        self.local_vector(point - self.placement.translation)
    }

    pub(super) fn local_bounds(&self, bounds: Bounds) -> Bounds {
        // An infinite corner would turn into NaN.
        let near = |at: Point| Point::new(at.x.clamp(-FAR, FAR), at.y.clamp(-FAR, FAR));
        let [a, b, c, d] = bounds.corners().map(|corner| self.local_point(near(corner)));
        Bounds::new(a, c).union(Bounds::new(d, b)).grown(self.terrain.step())
    }

    pub(super) fn group_point(&self, point: Point) -> Point {
        self.placement.apply(point)
    }

    pub(super) fn face(&self, edge: &Edge) -> Face {
        let (a, b) = if self.mirrored { (edge.b, edge.a) } else { (edge.a, edge.b) };
        let (a, b) = (self.group_point(a), self.group_point(b));
        Face { a, b, material: edge.left, terrain: self.index }
    }

    /// This terrain's number and its material at a point of its own space, if solid.
    pub(super) fn solid_at(&self, local: Point) -> Option<(usize, MaterialId)> {
        let material = self.terrain.material_at(local);
        self.is_solid(material).then_some((self.index, material))
    }
}

fn all_solids() -> MaterialSet {
    let mut solids = MaterialSet::ALL;
    solids.remove(MaterialId::AIR);
    solids
}
