//! Questions about a terrain that need no physics engine.
//!
//! Each is written once, for a [`TerrainGroup`] of placed terrains. Edges are carried into the group's
//! space rather than the question into the terrain's, so a circle stays a circle on a stretched
//! terrain. A terrain on its own is a group of one.

mod body;
mod capsule;
mod cells;
mod character;
mod circle_cast;
mod face;
mod footing;
mod glide;
mod group;
mod hit;
mod member;
mod overlap;
mod picture;
mod push_out;
mod ray_cast;
#[cfg(feature = "serde")]
mod serde_form;
mod sight;
mod slide;
mod standing;
mod walk;
mod way_out;

pub use character::{Character, Movement};
pub use group::TerrainGroup;
pub use hit::Hit;

use crate::terrain::Terrain;
use crate::values::{Bounds, MaterialId, Point};

/// Queries. Only the surface between solid and air is ever hit, never a border between materials.
///
/// A query with NaN, an infinite position or a negative size finds nothing. Distances may be
/// infinite. Directions need not have unit length.
impl Terrain {
    /// The terrain with these materials taken for air, for any query: sight through glass, or a
    /// walker in water. Their borders with other solids are then surfaces.
    ///
    /// ```
    /// # use terrain_core::{Brush, Edit, MaterialId, Terrain};
    /// const GLASS: MaterialId = MaterialId(7);
    /// let mut terrain = Terrain::from_brush(Brush::rectangle((20.0, 0.0), (20.0, 20.0), 0.0))?;
    /// terrain.edit(&Edit::paint(Brush::rectangle((10.0, 0.0), (10.0, 20.0), 0.0), GLASS))?;
    /// let hit = terrain.skipping([GLASS]).ray_cast((0.0, 0.0), (1.0, 0.0), 100.0);
    /// assert_eq!(hit.unwrap().distance, 15.0);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn skipping(&self, materials: impl IntoIterator<Item = MaterialId>) -> TerrainGroup<'_> {
        TerrainGroup::from(self).skipping(materials)
    }

    /// The outline of all that can be seen from `eye`, within the square that reaches `range` each
    /// way, for light and fog of war. It costs as much as the edges in that square.
    ///
    /// The ring runs counter-clockwise, and a fan of triangles from the eye fills it. It is empty if
    /// the eye is in solid. An eye on the surface sees from just outside it. The range is at most 1e15.
    pub fn visible_from(&self, eye: impl Into<Point>, range: f64) -> Vec<Point> {
        TerrainGroup::from(self).visible_from(eye, range)
    }

    /// Fills `picture` with the material at the centre of each of its pixels, for minimaps and path
    /// grids. It is `columns` wide, has its top row first and is stretched over `region`.
    ///
    /// It agrees with [`material_at`](Self::material_at), except perhaps within a thousandth of a
    /// grid step of an edge. Pixels past the last whole row, and all if the region has no finite
    /// area, are air.
    ///
    /// ```
    /// # use terrain_core::{Bounds, Brush, MaterialId, Terrain};
    /// let terrain = Terrain::from_brush(Bounds::new((0.0, 0.0), (20.0, 10.0)))?;
    /// let mut picture = [MaterialId::AIR; 3 * 2];
    /// terrain.materials_in(Bounds::new((0.0, 0.0), (30.0, 20.0)), 3, &mut picture);
    /// assert_eq!(picture, [0, 0, 0, 1, 1, 0].map(MaterialId));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn materials_in(&self, region: Bounds, columns: usize, picture: &mut [MaterialId]) {
        TerrainGroup::from(self).materials_in(region, columns, picture);
    }

    /// The first surface on a ray, at most `max_distance` away.
    ///
    /// - A ray that starts inside solid hits at distance 0, with [`Hit::inside`] set.
    /// - A ray that starts on the surface, to within `f64` rounding, hits at distance 0 if it heads
    ///   into solid. It leaves freely along the surface or away from it.
    /// - A ray that grazes a vertex hits it.
    /// - A ray with no direction hits only if it starts inside solid.
    ///
    /// ```
    /// # use terrain_core::{Brush, Point, Terrain};
    /// let terrain = Terrain::from_brush(Brush::rectangle((0.0, -50.0), (400.0, 100.0), 0.0))?;
    /// let hit = terrain.ray_cast((10.0, 30.0), (0.0, -1.0), f64::INFINITY).unwrap();
    /// assert_eq!((hit.point, hit.distance), (Point::new(10.0, 0.0), 30.0));
    /// assert_eq!(hit.normal, Point::new(0.0, 1.0));
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn ray_cast(
        &self,
        origin: impl Into<Point>,
        direction: impl Into<Point>,
        max_distance: f64,
    ) -> Option<Hit> {
        TerrainGroup::from(self).ray_cast(origin, direction, max_distance)
    }

    /// The first surface that a moving circle runs into, however thin the wall or long the move.
    ///
    /// [`Hit::distance`] is how far the centre travels, and [`Hit::point`] is the point touched.
    ///
    /// - A circle that starts overlapping solid hits at distance 0, whatever its direction.
    ///   [`Hit::inside`] is set if its centre is in solid.
    /// - A circle that starts touching the surface, to within `f32` rounding, hits only if it heads
    ///   into it. So a shell can be moved to its hit, bounced and cast again.
    /// - A circle that only grazes a vertex or slides along a surface does not hit.
    /// - A circle of radius 0 is a ray.
    pub fn circle_cast(
        &self,
        center: impl Into<Point>,
        radius: f64,
        direction: impl Into<Point>,
        max_distance: f64,
    ) -> Option<Hit> {
        TerrainGroup::from(self).circle_cast(center, radius, direction, max_distance)
    }

    /// The nearest point of the surface, at most `max_distance` away, from the air or from inside.
    ///
    /// The normal points out of the solid either way, and [`Hit::inside`] tells which it was.
    pub fn closest_point(&self, point: impl Into<Point>, max_distance: f64) -> Option<Hit> {
        TerrainGroup::from(self).closest_point(point, max_distance)
    }

    /// Whether a circle overlaps or touches solid.
    pub fn overlaps_circle(&self, center: impl Into<Point>, radius: f64) -> bool {
        TerrainGroup::from(self).overlaps_circle(center, radius)
    }

    /// Whether a polygon overlaps or touches solid. It may run either way and cross itself, and is
    /// filled by the non-zero rule.
    pub fn overlaps_polygon(&self, points: impl IntoIterator<Item = impl Into<Point>>) -> bool {
        TerrainGroup::from(self).overlaps_polygon(points)
    }

    /// The shortest push that frees a circle, however deeply it is buried, or `None` if it is free
    /// or only touches the surface. Cracks and caves too small for the circle are passed over.
    ///
    /// The push leaves a gap of 1/4096 of the radius plus a few `f32` roundings of the position.
    /// Where the circle comes to rest on a corner and something else, it can be longer than the
    /// shortest by the effect of a radius 0.2% larger.
    pub fn push_out(&self, center: impl Into<Point>, radius: f64) -> Option<Point> {
        TerrainGroup::from(self).push_out(center, radius)
    }

    /// The first surface straight below a point: a [ray cast](Self::ray_cast) towards negative y.
    pub fn ground_below(&self, point: impl Into<Point>, max_distance: f64) -> Option<Hit> {
        TerrainGroup::from(self).ground_below(point, max_distance)
    }

    /// Centres within `region` at which the character stands free on walkable ground, for spawning.
    ///
    /// Every floor is tried, those of closed caves too, in columns `spacing` apart. A spacing below
    /// 64 grid steps is raised to that. Places are sorted by x, then by y.
    ///
    /// A top-down character gets the points of a square grid at which it fits. The grid has at most
    /// 1,024 spaces each way, so the region must be finite.
    pub fn standing_places(
        &self,
        character: &Character,
        region: Bounds,
        spacing: f64,
    ) -> Vec<Point> {
        TerrainGroup::from(self).standing_places(character, region, spacing)
    }

    /// Moves a character from `position` by `motion`, gravity included, and never leaves it
    /// in solid. If it starts in solid it first comes out to a near place where it fits. Unlike
    /// [`push_out`](Self::push_out), it does not pass into indestructible material while a straight
    /// way out avoids that, and it would rather go farther than through a floor or a wall,
    /// downwards, or to a place with no ground below.
    ///
    /// On the ground, and unless `motion` has an upward part, the character walks: it covers the
    /// sideways part of `motion` along the surface, uphill and downhill, rolls over steps, and does
    /// not slip. Otherwise it flies, sliding along what it meets. Slopes past the limit are walls
    /// that it slides down.
    ///
    /// A motion with an upward part is a jump, even if the ground ahead rises faster. That ground
    /// carries the sideways part as in a walk, and the upward part lifts the character off it.
    ///
    /// A [top-down](field@Character::top_down) character only slides, alike in every direction.
    ///
    /// With a motion that is not finite the character is only pushed out.
    ///
    /// ```
    /// # use terrain_core::{Brush, Character, Point, Terrain};
    /// let terrain = Terrain::from_brush(Brush::rectangle((0.0, -50.0), (400.0, 100.0), 0.0))?;
    /// let worm = Character::new(8.0);
    /// let (mut position, mut velocity) = (Point::new(0.0, 40.0), Point::ZERO);
    /// for _ in 0..60 {
    ///     velocity = Point::new(50.0, velocity.y - 600.0 / 60.0);
    ///     let movement = terrain.move_and_slide(&worm, position, velocity / 60.0);
    ///     position = movement.position;
    ///     velocity = movement.slide_velocity(velocity);
    /// }
    /// assert!((position - Point::new(50.0, 8.0)).length() < 0.01);
    /// # Ok::<(), terrain_core::Error>(())
    /// ```
    pub fn move_and_slide(
        &self,
        character: &Character,
        position: impl Into<Point>,
        motion: impl Into<Point>,
    ) -> Movement {
        TerrainGroup::from(self).move_and_slide(character, position, motion)
    }
}
