//! What is remembered about each terrain from one physics step to the next.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::{Bounds, MaterialId, Point, Tile};

use super::engine::Engine;
use super::settings::TerrainPhysics;
use super::shapes::{ColliderShape, Frame, TileShapes};
use crate::placement::Placement;

/// Every terrain that has colliders.
#[derive(Resource)]
pub(super) struct Tracked<E: Engine> {
    pub(super) terrains: BTreeMap<Entity, Colliders<E>>,
    /// Where colliders changed since the last physics step, in world space.
    pub(super) disturbed: Vec<Rect>,
    /// The box around all ground that there has been.
    pub(super) ground: Rect,
}

impl<E: Engine> Default for Tracked<E> {
    fn default() -> Self {
        Self { terrains: BTreeMap::new(), disturbed: Vec::new(), ground: Rect::EMPTY }
    }
}

/// The rigid body that a terrain is, or is a descendant of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Carrier {
    pub(super) body: Entity,
    pub(super) dynamic: bool,
}

impl Carrier {
    pub(super) fn of<E: Engine>(world: &World, entity: Entity) -> Option<Self> {
        lineage(world, entity)
            .find_map(|node| Some(Self { body: node.id(), dynamic: E::is_dynamic(node)? }))
    }
}

/// The entity and then its ancestors.
pub(super) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let parent = |node| world.get::<ChildOf>(node).map(ChildOf::parent);
    crate::placement::lineage(entity, parent).filter_map(|node| world.get_entity(node).ok())
}

/// The colliders of one terrain.
pub(super) struct Colliders<E: Engine> {
    pub(super) placement: Placement,
    pub(super) carrier: Option<Carrier>,
    pub(super) options: E::Options,
    /// In the terrain's space. `None` unless it is dynamic.
    pub(super) center_of_mass: Option<Point>,
    pub(super) frame: Frame,
    pub(super) bounds: Option<Bounds>,
    pub(super) physics: TerrainPhysics,
    pub(super) tiles: TileShapes,
    pub(super) entities: BTreeMap<(Tile, MaterialId), (Entity, ColliderShape)>,
}

/// A terrain that should have colliders.
pub(super) struct Surveyed {
    pub(super) entity: Entity,
    pub(super) placement: Placement,
    pub(super) changed: bool,
}

impl<E: Engine> Colliders<E> {
    pub(super) fn is_dynamic(&self) -> bool {
        self.carrier.is_some_and(|carrier| carrier.dynamic)
    }

    pub(super) fn world_bounds(&self) -> Option<Rect> {
        self.bounds.map(|bounds| self.frame.world_bounds(bounds))
    }
}
