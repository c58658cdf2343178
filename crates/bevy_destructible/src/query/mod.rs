//! Questions about all terrains at once, in world space.

mod hit;
mod placed;

use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use smallvec::SmallVec;
use terrain_core::{Bounds, Character, MaterialId, TerrainGroup};

use crate::terrain::Terrain;
pub use hit::{TerrainHit, TerrainMovement};
use placed::Placed;
pub(crate) use placed::QueryPlugin;

/// Asks all terrains that match the filter `F`, in world space, and names the entity that it finds.
///
/// Each method answers as the one of the same name on [`terrain_core::Terrain`], which documents
/// what happens inside solid, at vertices and with bad input. Circles stay round and distances are
/// in world units, however a terrain is rotated, scaled or mirrored.
///
/// It does not borrow `Transform`, so the same system may move things. It sees a terrain where it
/// was at the start of `Update` or of the fixed step, or where it was spawned if that was later.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// #[derive(Component)]
/// struct Worm {
///     velocity: Vec2,
/// }
///
/// fn walk(terrain: TerrainQuery, time: Res<Time>, mut worms: Query<(&mut Worm, &mut Transform)>) {
///     for (mut worm, mut transform) in &mut worms {
///         worm.velocity.y -= 600.0 * time.delta_secs();
///         let motion = worm.velocity * time.delta_secs();
///         let moved = terrain.move_and_slide(&Character::new(8.0), transform.translation.xy(), motion);
///         worm.velocity = moved.slide_velocity(worm.velocity);
///         transform.translation = moved.position.extend(transform.translation.z);
///     }
/// }
/// # bevy::ecs::system::assert_is_system(walk);
/// ```
#[derive(SystemParam)]
pub struct TerrainQuery<'w, 's, F: QueryFilter + 'static = ()> {
    terrains: Query<'w, 's, (Entity, &'static Terrain, &'static Placed), F>,
}

impl<F: QueryFilter> std::fmt::Debug for TerrainQuery<'_, '_, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TerrainQuery").finish_non_exhaustive()
    }
}

impl<F: QueryFilter> TerrainQuery<'_, '_, F> {
    /// The terrains as a group, and the entity of each.
    fn group(&self) -> (TerrainGroup<'_>, SmallVec<[Entity; 8]>) {
        let mut terrains: SmallVec<[_; 8]> = (self.terrains.iter())
            .filter_map(|(entity, terrain, placed)| Some((entity, &terrain.0, placed.0?)))
            .collect();
        // Ties must not follow archetypes, which differ between a server and its clients.
        terrains.sort_unstable_by_key(|(entity, ..)| entity.index_u32());
        let group =
            TerrainGroup::new(terrains.iter().map(|&(_, terrain, affine)| (terrain, affine)));
        (group, terrains.iter().map(|&(entity, ..)| entity).collect())
    }

    fn find(
        &self,
        ask: impl FnOnce(&TerrainGroup) -> Option<terrain_core::Hit>,
    ) -> Option<TerrainHit> {
        let (group, entities) = self.group();
        ask(&group).map(|hit| TerrainHit::new(hit, &entities))
    }

    /// A terrain that is solid at a point, and its material there.
    pub fn solid_at(&self, point: Vec2) -> Option<(Entity, MaterialId)> {
        let (group, entities) = self.group();
        group.solid_at(point).map(|(index, material)| (entities[index], material))
    }

    /// The material at a point, which is air if no terrain is solid there.
    pub fn material_at(&self, point: Vec2) -> MaterialId {
        self.solid_at(point).map_or(MaterialId::AIR, |(_, material)| material)
    }

    /// The area of a material in all terrains together.
    pub fn area_of(&self, material: MaterialId) -> f32 {
        let areas = self.terrains.iter().filter_map(|(_, terrain, placed)| {
            placed.0.map(|map| terrain.area_of(material) * map.x_axis.cross(map.y_axis).abs())
        });
        areas.fold(0.0, |sum, area| sum + area) as f32
    }

    /// The first surface on a ray.
    pub fn ray_cast(&self, origin: Vec2, direction: Vec2, max_distance: f32) -> Option<TerrainHit> {
        self.find(|group| group.ray_cast(origin, direction, max_distance.into()))
    }

    /// The first surface that a moving circle runs into.
    pub fn circle_cast(
        &self,
        center: Vec2,
        radius: f32,
        direction: Vec2,
        max_distance: f32,
    ) -> Option<TerrainHit> {
        self.find(|group| group.circle_cast(center, radius.into(), direction, max_distance.into()))
    }

    /// The nearest point of any terrain's surface.
    pub fn closest_point(&self, point: Vec2, max_distance: f32) -> Option<TerrainHit> {
        self.find(|group| group.closest_point(point, max_distance.into()))
    }

    /// The first surface straight below a point.
    pub fn ground_below(&self, point: Vec2, max_distance: f32) -> Option<TerrainHit> {
        self.find(|group| group.ground_below(point, max_distance.into()))
    }

    /// A terrain that the circle overlaps or touches.
    pub fn overlapping_circle(&self, center: Vec2, radius: f32) -> Option<Entity> {
        self.first(|group| group.overlaps_circle(center, radius.into()))
    }

    /// A terrain that the polygon overlaps or touches.
    pub fn overlapping_polygon(&self, points: &[Vec2]) -> Option<Entity> {
        self.first(|group| group.overlaps_polygon(points.iter().copied()))
    }

    /// Whether a circle overlaps or touches solid.
    pub fn overlaps_circle(&self, center: Vec2, radius: f32) -> bool {
        self.overlapping_circle(center, radius).is_some()
    }

    /// Whether a polygon overlaps or touches solid.
    pub fn overlaps_polygon(&self, points: &[Vec2]) -> bool {
        self.overlapping_polygon(points).is_some()
    }

    fn first(&self, test: impl Fn(&TerrainGroup) -> bool) -> Option<Entity> {
        let passing = self.terrains.iter().filter(|(_, terrain, placed)| {
            placed.0.is_some_and(|affine| test(&TerrainGroup::new([(&terrain.0, affine)])))
        });
        passing.map(|(entity, ..)| entity).min_by_key(|entity| entity.index_u32())
    }

    /// The shortest push that frees a circle from all terrains, or `None` if it is free.
    pub fn push_out(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        self.group().0.push_out(center, radius.into()).map(Vec2::from)
    }

    /// Centres within `region`, in columns `spacing` apart, at which the character can stand.
    pub fn standing_places(&self, character: &Character, region: Rect, spacing: f32) -> Vec<Vec2> {
        let region = Bounds { min: region.min.into(), max: region.max.into() };
        let places = self.group().0.standing_places(character, region, spacing.into());
        places.into_iter().map(Vec2::from).collect()
    }

    /// Moves a round character by `motion`, gravity included, and never leaves it in solid.
    pub fn move_and_slide(
        &self,
        character: &Character,
        position: Vec2,
        motion: Vec2,
    ) -> TerrainMovement {
        let (group, entities) = self.group();
        TerrainMovement::new(group.move_and_slide(character, position, motion), &entities)
    }
}
