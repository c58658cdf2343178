//! Several terrains in one space.

use super::cells;
use super::face::{FAR, Face, f32_noise};
use crate::terrain::Terrain;
use crate::values::{Affine, Bounds, Edge, MaterialId, Point};

/// Terrains placed in one space and queried as a whole. They may be moved, rotated, stretched and
/// mirrored, and may overlap.
///
/// Its queries are those of [`Terrain`], with points, distances and normals in the group's space.
/// [`Hit::terrain`](crate::Hit::terrain) tells which terrain was hit. A group only borrows, so it
/// is cheap to make one for each question.
///
/// ```
/// # use terrain_core::{Affine, Brush, Point, TerrainGroup, Terrain};
/// let block = Terrain::from_brush(Brush::rectangle((0.0, 0.0), (10.0, 10.0), 0.0))?;
/// let wide = Affine {
///     x_axis: Point::new(3.0, 0.0),
///     y_axis: Point::new(0.0, 1.0),
///     translation: Point::new(100.0, 0.0),
/// };
/// let group = TerrainGroup::new([(&block, Affine::IDENTITY), (&block, wide)]);
/// let hit = group.ray_cast((50.0, 0.0), (1.0, 0.0), 100.0).unwrap();
/// assert_eq!((hit.terrain, hit.point), (1, Point::new(85.0, 0.0)));
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TerrainGroup<'a> {
    /// Kept apart from the rest, so that a group of one does not allocate.
    first: Option<Member<'a>>,
    rest: Vec<Member<'a>>,
}

impl<'a> TerrainGroup<'a> {
    /// A group of terrains, each with the map from its own space to the group's.
    ///
    /// A terrain whose map is not finite or flattens it to a line keeps its number but is never hit.
    pub fn new(terrains: impl IntoIterator<Item = (&'a Terrain, Affine)>) -> Self {
        let member = |(index, (terrain, placement))| Member::new(index, terrain, placement);
        let mut members = terrains.into_iter().enumerate().filter_map(member).fuse();
        Self { first: members.next(), rest: members.collect() }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.first.iter().chain(&self.rest)
    }

    /// The first terrain that is solid at a point, and its material there.
    pub fn solid_at(&self, point: impl Into<Point>) -> Option<(usize, MaterialId)> {
        let point = point.into();
        self.members().find_map(|member| member.solid_at(member.local_point(point)))
    }

    /// Visits every face within `limit` of `center`, and some others, nearest cells first. A face
    /// may be visited twice. `visit` returns the new limit.
    pub(super) fn faces_near(
        &self,
        center: Point,
        mut limit: f64,
        mut visit: impl FnMut(Face) -> f64,
    ) {
        for member in self.members() {
            let (center, reach) = (member.local_point(center), limit * member.stretch);
            cells::near(member.terrain, center, reach, |edge| {
                limit = visit(member.face(&edge));
                limit * member.stretch
            });
        }
    }

    /// Every face that meets `bounds`, and some others.
    pub(super) fn faces_in(&self, bounds: Bounds) -> impl Iterator<Item = Face> {
        self.members().flat_map(move |member| {
            let edges = member.terrain.edges_in(member.local_bounds(bounds));
            edges.filter(Edge::is_surface).map(|edge| member.face(&edge))
        })
    }

    /// The finest grid step among the terrains, in the group's units.
    pub(super) fn step(&self) -> f64 {
        let steps = self.members().map(|member| member.terrain.step() / member.stretch);
        steps.reduce(f64::min).unwrap_or(1.0)
    }

    /// The gap kept between a circle and the surface, so that rounding never makes them overlap.
    pub(super) fn skin(&self, center: Point, radius: f64) -> f64 {
        radius.max(self.step()) / 4096.0 + f32_noise(center)
    }
}

impl<'a> From<&'a Terrain> for TerrainGroup<'a> {
    fn from(terrain: &'a Terrain) -> Self {
        Self::new([(terrain, Affine::IDENTITY)])
    }
}

/// One placed terrain.
#[derive(Clone, Debug)]
pub(super) struct Member<'a> {
    pub(super) terrain: &'a Terrain,
    index: usize,
    placement: Affine,
    /// The rows of the inverse of the placement's linear part.
    inverse: [Point; 2],
    mirrored: bool,
    /// The most terrain units that one unit of the group can span.
    pub(super) stretch: f64,
}

impl<'a> Member<'a> {
    fn new(index: usize, terrain: &'a Terrain, placement: Affine) -> Option<Self> {
        let determinant = placement.x_axis.cross(placement.y_axis);
        let [u, v] =
            [placement.y_axis.perp() / -determinant, placement.x_axis.perp() / determinant];
        let stretch = ((u - v.perp()).length() + (u + v.perp()).length()) * 0.5;
        let usable = stretch.is_normal() && placement.translation.is_finite();
        let mirrored = determinant < 0.0;
        usable.then_some(Self { terrain, index, placement, inverse: [u, v], mirrored, stretch })
    }

    pub(super) fn local_vector(&self, vector: Point) -> Point {
        Point::new(self.inverse[0].dot(vector), self.inverse[1].dot(vector))
    }

    pub(super) fn local_point(&self, point: Point) -> Point {
        self.local_vector(point - self.placement.translation)
    }

    fn local_bounds(&self, bounds: Bounds) -> Bounds {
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
        (material != MaterialId::AIR).then_some((self.index, material))
    }
}
