//! Several terrains in one space.

use super::cells;
use super::face::{Face, f32_noise};
use super::hit::length;
use super::member::Member;
use crate::terrain::Terrain;
use crate::values::{Affine, Bounds, MaterialId, Point};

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
    /// Zero, except within the move of a [capsule](super::capsule).
    pub(super) spine: Point,
}

impl<'a> TerrainGroup<'a> {
    /// A group of terrains, each with the map from its own space to the group's.
    ///
    /// A terrain whose map is not finite or flattens it to a line keeps its number but is never hit.
    pub fn new(terrains: impl IntoIterator<Item = (&'a Terrain, Affine)>) -> Self {
        let member = |(index, (terrain, placement))| Member::new(index, terrain, placement);
        Self::of(terrains.into_iter().enumerate().filter_map(member))
    }

    fn of(members: impl Iterator<Item = Member<'a>>) -> Self {
        let mut members = members.fuse();
        Self { first: members.next(), rest: members.collect(), spine: Point::ZERO }
    }

    /// As [`Terrain::skipping`].
    #[must_use]
    pub fn skipping(mut self, materials: impl IntoIterator<Item = MaterialId>) -> Self {
        for material in materials {
            self.first.iter_mut().chain(&mut self.rest).for_each(|it| it.solids.remove(material));
        }
        self
    }

    /// The group less the terrain with this number.
    pub(super) fn without(&self, terrain: usize) -> Self {
        Self::of(self.members().filter(|member| member.index != terrain).cloned())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.first.iter().chain(&self.rest)
    }

    /// The first terrain that is solid at a point, and its material there.
    pub fn solid_at(&self, point: impl Into<Point>) -> Option<(usize, MaterialId)> {
        let point = point.into();
        self.members().find_map(|member| self.solid_on_spine(member, point))
    }

    /// Visits every face within `limit` of `center`, and some others, nearest cells first. A face
    /// may be visited twice. `visit` returns the new limit.
    pub(super) fn faces_near(
        &self,
        center: Point,
        mut limit: f64,
        mut visit: impl FnMut(Face) -> f64,
    ) {
        let half = self.half_spine();
        self.true_faces_near(center, limit + half, |face| {
            face.drawn_along(self.spine, |face| limit = visit(face));
            limit + half
        });
    }

    /// How far the spine reaches from the centre.
    pub(super) fn half_spine(&self) -> f64 {
        if self.spine == Point::ZERO { 0.0 } else { length(self.spine) }
    }

    /// As [`Self::faces_near`], without the spine.
    pub(super) fn true_faces_near(
        &self,
        center: Point,
        mut limit: f64,
        mut visit: impl FnMut(Face) -> f64,
    ) {
        for member in self.members() {
            let (center, reach) = (member.local_point(center), limit * member.stretch);
            cells::near(member, center, reach, |edge| {
                limit = visit(member.face(&edge));
                limit * member.stretch
            });
        }
    }

    /// Every face that meets `bounds`, and some others, without the spine.
    pub(super) fn faces_in(&self, bounds: Bounds) -> impl Iterator<Item = Face> {
        self.members().flat_map(move |member| {
            let edges = member.terrain.edges_in(member.local_bounds(bounds));
            let surface = edges.filter(|edge| member.is_surface(edge.left, edge.right));
            surface.map(|edge| member.face(&member.solid_left(edge)))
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
