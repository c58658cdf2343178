//! Questions about all terrains at once, in world space.

mod extract;
mod hit;
mod nearby;

use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrain_core::{Bounds, Character, MaterialId, Point, TerrainGroup};

pub use hit::{TerrainHit, TerrainMovement};
use nearby::{Members, Nearby};

use crate::broad_phase::Placed;

/// Asks all terrains that match the filter `F`, in world space, and names the entity that it finds.
///
/// Each method answers as the one of the same name on [`terrain_core::TerrainGroup`] or
/// [`terrain_core::Terrain`], which document what happens inside solid, at vertices and with bad input.
/// Circles stay round and distances are in world units, however a terrain is rotated, scaled or
/// mirrored.
///
/// It does not borrow `Transform`, so the same system may move things. It sees a terrain where it
/// was at the latest of: the start of `Update`, the start of the fixed step, the last run of
/// [`DestructibleSystems::Edit`](crate::DestructibleSystems::Edit), and its spawning. Of terrains that
/// answer equally, it names the first by [`TerrainKey`](crate::TerrainKey).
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
    nearby: Nearby<'w, 's, F>,
}

impl<F: QueryFilter> std::fmt::Debug for TerrainQuery<'_, '_, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TerrainQuery").finish_non_exhaustive()
    }
}

impl<'s, F: QueryFilter> TerrainQuery<'_, 's, F> {
    /// The same terrains with these materials taken for air, for any query.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_destructible::prelude::*;
    /// const GLASS: MaterialId = MaterialId(7);
    ///
    /// fn can_see(terrain: &TerrainQuery, eye: Vec2, target: Vec2) -> bool {
    ///     terrain.skipping([GLASS]).ray_cast(eye, target - eye, eye.distance(target)).is_none()
    /// }
    /// ```
    pub fn skipping(
        &self,
        materials: impl IntoIterator<Item = MaterialId>,
    ) -> TerrainQuery<'_, 's, F> {
        TerrainQuery { nearby: self.nearby.skipping(materials) }
    }

    /// The outline of all that can be seen from `eye`, within the square that reaches `range` each
    /// way. It runs counter-clockwise, and is empty if the eye is in solid.
    pub fn visible_from(&self, eye: Vec2, range: f32) -> Vec<Vec2> {
        let around = Bounds::new(eye, eye).grown(range.into());
        let group = self.nearby.find(|bounds| bounds.overlaps(around)).group();
        group.visible_from(eye, range.into()).into_iter().map(Vec2::from).collect()
    }

    /// Fills `picture` with the material at the centre of each of its pixels. It is `columns` wide,
    /// has its top row first and is stretched over `region`.
    pub fn materials_in(&self, region: Rect, columns: usize, picture: &mut [MaterialId]) {
        let region = Bounds { min: region.min.into(), max: region.max.into() };
        let group = self.nearby.find(|bounds| bounds.overlaps(region)).group();
        group.materials_in(region, columns, picture);
    }

    /// A terrain that is solid at a point, and its material there.
    pub fn solid_at(&self, point: Vec2) -> Option<(Entity, MaterialId)> {
        let members = self.nearby.find(|bounds| bounds.contains(point));
        members.group().solid_at(point).map(|(at, material)| (members.0[at].0.entity, material))
    }

    /// The material at a point, which is air if no terrain is solid there.
    pub fn material_at(&self, point: Vec2) -> MaterialId {
        self.solid_at(point).map_or(MaterialId::AIR, |(_, material)| material)
    }

    /// The area of a material in all terrains together.
    pub fn area_of(&self, material: MaterialId) -> f32 {
        let Members(all, skipped) = self.nearby.find(|_| true);
        let all = all.into_iter().filter(|_| !skipped.contains(&material));
        all.fold(0.0, |sum, (it, terrain)| {
            sum + terrain.area_of(material) * it.placement.area_scale()
        }) as f32
    }

    /// The first surface on a ray.
    pub fn ray_cast(&self, origin: Vec2, direction: Vec2, max_distance: f32) -> Option<TerrainHit> {
        let members = self.nearby.along(origin, direction, max_distance, 0.0);
        let hit = members.group().ray_cast(origin, direction, max_distance.into())?;
        Some(TerrainHit::new(hit, &members))
    }

    /// The first surface that a moving circle runs into.
    pub fn circle_cast(
        &self,
        center: Vec2,
        radius: f32,
        direction: Vec2,
        max_distance: f32,
    ) -> Option<TerrainHit> {
        let members = self.nearby.along(center, direction, max_distance, radius);
        let hit =
            members.group().circle_cast(center, radius.into(), direction, max_distance.into())?;
        Some(TerrainHit::new(hit, &members))
    }

    /// The nearest point of any terrain's surface.
    pub fn closest_point(&self, point: Vec2, max_distance: f32) -> Option<TerrainHit> {
        self.nearby.ask(point, 0.0, |members| {
            let hit = members.group().closest_point(point, max_distance.into());
            (
                hit.map(|hit| TerrainHit::new(hit, members)),
                hit.map_or(max_distance.into(), |hit| hit.distance),
            )
        })
    }

    /// The first surface straight below a point.
    pub fn ground_below(&self, point: Vec2, max_distance: f32) -> Option<TerrainHit> {
        self.ray_cast(point, Vec2::NEG_Y, max_distance)
    }

    /// A terrain that the circle overlaps or touches.
    pub fn overlapping_circle(&self, center: Vec2, radius: f32) -> Option<Entity> {
        let around = Bounds::new(center, center).grown(radius.into());
        self.first(around, |group| group.overlaps_circle(center, radius.into()))
    }

    /// A terrain that the polygon overlaps or touches.
    pub fn overlapping_polygon(&self, points: &[Vec2]) -> Option<Entity> {
        let around = Bounds::around(points.iter().copied().map(Point::from))?;
        self.first(around, |group| group.overlaps_polygon(points.iter().copied()))
    }

    /// Whether a circle overlaps or touches solid.
    pub fn overlaps_circle(&self, center: Vec2, radius: f32) -> bool {
        self.overlapping_circle(center, radius).is_some()
    }

    /// Whether a polygon overlaps or touches solid.
    pub fn overlaps_polygon(&self, points: &[Vec2]) -> bool {
        self.overlapping_polygon(points).is_some()
    }

    fn first(&self, around: Bounds, test: impl Fn(&TerrainGroup) -> bool) -> Option<Entity> {
        let Members(all, skipped) = self.nearby.find(|bounds| bounds.overlaps(around));
        let passing =
            all.into_iter().find(|&it| test(&Members([it].into_iter().collect(), skipped).group()));
        passing.map(|(placed, _)| placed.entity)
    }

    /// The shortest push that frees a circle from all terrains, or `None` if it is free.
    pub fn push_out(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        let radius = f64::from(radius);
        self.nearby.ask(center, 4.0 * radius, |members| {
            let push = members.group().push_out(center, radius);
            (push.map(Vec2::from), push.map_or(0.0, Point::length) + 2.0 * radius)
        })
    }

    /// Centres within `region`, in columns `spacing` apart, at which the character can stand.
    pub fn standing_places(&self, character: &Character, region: Rect, spacing: f32) -> Vec<Vec2> {
        let region = Bounds { min: region.min.into(), max: region.max.into() };
        let around = region.grown(feels(character));
        let group = self.nearby.find(|bounds| bounds.overlaps(around)).group();
        group
            .standing_places(character, region, spacing.into())
            .into_iter()
            .map(Vec2::from)
            .collect()
    }

    /// Moves a character by `motion`, gravity included, and never leaves it in solid.
    pub fn move_and_slide(
        &self,
        character: &Character,
        position: Vec2,
        motion: Vec2,
    ) -> TerrainMovement {
        let length = if motion.is_finite() { motion.as_dvec2().length() } else { 0.0 };
        let around_path = 2.0 * length + feels(character);
        self.nearby.ask(position, 2.0 * around_path, |members| {
            let group = members.group();
            let movement = group.move_and_slide(character, position, motion);
            // Where a buried character comes out depends on what is below, however far.
            let push = movement.push.length();
            let is_buried =
                push > character.radius || (push > 0.0 && group.solid_at(position).is_some());
            let travelled = push + (movement.position - position.into()).length();
            let needed = if is_buried { f64::INFINITY } else { travelled + around_path };
            (TerrainMovement::new(movement, members), needed)
        })
    }

    /// Where a character is carried by the terrain that `ground` was found on, as that has moved
    /// since. Call it ahead of [`move_and_slide`](Self::move_and_slide), with the last move's ground.
    ///
    /// The character follows in any direction and through any turn, and slides along the other
    /// terrains on its way. If the terrain is gone, it stays where it is.
    pub fn ride(&self, character: &Character, position: Vec2, ground: TerrainHit) -> Vec2 {
        let has_moved = |it: &(Placed, _)| it.0.placement != ground.placement;
        let Some(ridden) = self.nearby.get(ground.terrain).filter(has_moved) else {
            return position;
        };
        let carried = ridden.0.placement.point_to_world(ground.placement.point_to_local(position));
        let reach = (carried - position.into()).length() + feels(character) + character.height;
        let around = Bounds::new(position, position).grown(reach);
        let mut members = self.nearby.find(|bounds| bounds.overlaps(around));
        members.0.retain(|it| it.0.entity != ground.terrain);
        members.0.insert(0, ridden);
        members.group().ride(character, position, 0, ground.placement.affine_to_world()).into()
    }
}

/// How far around its centre a character looks, for steps and for the ground.
fn feels(character: &Character) -> f64 {
    8.0 * character.radius + character.height / 2.0
}
