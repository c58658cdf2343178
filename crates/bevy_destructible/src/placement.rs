//! Where a terrain is in the world right now.
//!
//! `GlobalTransform` is a frame old for an entity that was just spawned or moved, so the
//! `Transform`s of the entity and its ancestors are composed afresh. That is done in f64, which
//! keeps the identity, and translations by whole numbers, exact.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::{DAffine2, DAffine3, DVec2};
use bevy::prelude::*;
use terrain_core::{Affine, Bounds, Point};

/// The entity and then its ancestors. It ends even if they make a cycle.
pub(crate) fn lineage(
    entity: Entity,
    parent: impl Fn(Entity) -> Option<Entity>,
) -> impl Iterator<Item = Entity> {
    const MAX_DEPTH: usize = 4096;
    std::iter::successors(Some(entity), move |&node| parent(node)).take(MAX_DEPTH)
}

/// Finds the up-to-date [`Placement`] of entities. Reads `Transform` and `ChildOf`.
#[derive(SystemParam)]
pub(crate) struct Placements<'w, 's> {
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Placements<'_, '_> {
    /// The placement of `entity`, or `None` if its transform is not finite or flattens it.
    pub(crate) fn get(&self, entity: Entity) -> Option<Placement> {
        let parent = |node| Some(self.nodes.get(node).ok()?.1?.parent());
        let nodes = lineage(entity, parent).filter_map(|node| self.nodes.get(node).ok());
        Placement::seen_along_z(nodes.fold(DAffine3::IDENTITY, |below, (transform, _)| {
            DAffine3::from_scale_rotation_translation(
                transform.scale.as_dvec3(),
                transform.rotation.as_dquat().normalize(),
                transform.translation.as_dvec3(),
            ) * below
        }))
    }
}

/// The map between a terrain's own plane and the world's xy plane, both ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) world_from_local: DAffine2,
    pub(crate) local_from_world: DAffine2,
}

impl Placement {
    fn seen_along_z(affine: DAffine3) -> Option<Self> {
        Self::new(DAffine2::from_cols(
            affine.matrix3.x_axis.truncate(),
            affine.matrix3.y_axis.truncate(),
            affine.translation.truncate(),
        ))
    }

    /// As [`Placements::get`], outside a system.
    #[cfg(any(feature = "serde", feature = "avian2d", feature = "rapier2d"))]
    pub(crate) fn of(world: &mut World, entity: Entity) -> Option<Self> {
        let find = |In(entity): In<Entity>, placements: Placements| placements.get(entity);
        world.run_system_cached_with(find, entity).ok()?
    }

    /// `None` if the map is not finite or flattens the terrain.
    pub(crate) fn new(world_from_local: DAffine2) -> Option<Self> {
        let local_from_world =
            world_from_local.matrix2.determinant().is_normal().then(|| world_from_local.inverse());
        let local_from_world = local_from_world.filter(DAffine2::is_finite)?;
        Some(Self { world_from_local, local_from_world })
    }

    /// The point of the world at this point of the terrain.
    pub(crate) fn point_to_world(&self, point: impl Into<Point>) -> Point {
        self.world_from_local.transform_point2(DVec2::from(point.into())).into()
    }

    /// The point of the terrain at this point of the world.
    pub(crate) fn point_to_local(&self, point: impl Into<Point>) -> Point {
        self.local_from_world.transform_point2(DVec2::from(point.into())).into()
    }

    /// The box in the world around this box of the terrain.
    pub(crate) fn bounds_to_world(&self, bounds: Bounds) -> Bounds {
        map_bounds(bounds, |corner| self.point_to_world(corner))
    }

    /// The box of the terrain around this box in the world.
    pub(crate) fn bounds_to_local(&self, bounds: Bounds) -> Bounds {
        map_bounds(bounds, |corner| self.point_to_local(corner))
    }

    /// The map that takes brushes and edits from the world to the terrain.
    pub(crate) fn affine_to_local(&self) -> Affine {
        self.local_from_world.into()
    }

    /// The map from the terrain to the world, for queries.
    pub(crate) fn affine_to_world(&self) -> Affine {
        self.world_from_local.into()
    }

    /// The area in the world of one square unit of the terrain.
    pub(crate) fn area_scale(&self) -> f64 {
        self.world_from_local.matrix2.determinant().abs()
    }
}

fn map_bounds(bounds: Bounds, map: impl Fn(Point) -> Point) -> Bounds {
    let [a, b, c, d] = bounds.corners().map(map);
    Bounds::new(a, c).union(Bounds::new(d, b))
}

pub(crate) fn rect_of(bounds: Bounds) -> Rect {
    Rect::from_corners(bounds.min.into(), bounds.max.into())
}
