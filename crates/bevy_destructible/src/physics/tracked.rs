//! What is remembered about each terrain from one physics step to the next.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrain_core::{Bounds, MaterialId, Tile};

use super::engine::{BodyKind, Engine};
use super::settings::TerrainPhysics;
use super::shapes::{Build, ColliderShape, Frame, TileShapes};
use crate::key::TerrainKey;
use crate::placement::Placement;

/// Marks a collider of a terrain. Look up either entity of a contact to trace it.
///
/// The colliders of a terrain that is a rigid body, or is part of one, are its children. Those of
/// any other terrain are fixed entities of their own, which follow it and are despawned with it.
/// One that is despawned comes back before the next step, and a clone or a loaded one is despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::physics::colliders"]
pub struct TerrainCollider {
    /// The terrain or piece that it belongs to.
    #[entities]
    pub terrain: Entity,
    /// The one material that it covers.
    #[reflect(ignore, clone, default = "ground")]
    pub material: MaterialId,
}

/// The terrain that a collider belongs to, or else the collider itself.
pub(super) fn whole(world: &World, collider: Entity) -> Entity {
    world.get(collider).map_or(collider, |it: &TerrainCollider| it.terrain)
}

fn ground() -> MaterialId {
    MaterialId::GROUND
}

/// Every terrain that has colliders.
#[derive(Resource)]
pub(super) struct Tracked<E: Engine> {
    pub(super) terrains: EntityHashMap<Colliders<E>>,
    /// Where colliders changed since the last physics step, in world space.
    pub(super) disturbed: Vec<Rect>,
    /// The box around all ground that there has been.
    pub(super) ground: Rect,
}

impl<E: Engine> Default for Tracked<E> {
    fn default() -> Self {
        Self { terrains: default(), disturbed: Vec::new(), ground: Rect::EMPTY }
    }
}

/// The rigid body that a terrain is, or is a descendant of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Carrier {
    pub(super) body: Entity,
    pub(super) kind: BodyKind,
}

impl Carrier {
    pub(super) fn of<E: Engine>(world: &World, entity: Entity) -> Option<Self> {
        lineage(world, entity).find_map(|node| Some(Self { body: node.id(), kind: E::kind(node)? }))
    }

    pub(super) fn is_dynamic(self) -> bool {
        self.kind == BodyKind::Dynamic
    }
}

/// The entity and then its ancestors.
pub(super) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = EntityRef<'_>> {
    let parent = |node| world.get::<ChildOf>(node).map(ChildOf::parent);
    crate::placement::lineage(entity, parent).filter_map(|node| world.get_entity(node).ok())
}

/// The colliders of one terrain.
pub(super) struct Colliders<E: Engine> {
    pub(super) order: (TerrainKey, u64),
    pub(super) carrier: Option<Carrier>,
    pub(super) build: Build,
    pub(super) options: E::Options,
    /// Of the materials that have none of their own.
    pub(super) density: Option<f32>,

    pub(super) frame: Frame,
    pub(super) bounds: Option<Bounds>,
    pub(super) physics: TerrainPhysics,
    pub(super) shapes: TileShapes,
    pub(super) entities: BTreeMap<(Tile, MaterialId), (Entity, ColliderShape)>,
}

/// A terrain that should have colliders.
pub(super) struct Surveyed {
    pub(super) entity: Entity,
    pub(super) order: (TerrainKey, u64),
    pub(super) placement: Placement,
    pub(super) changed: bool,
}

impl<E: Engine> Colliders<E> {
    pub(super) fn is_dynamic(&self) -> bool {
        self.carrier.is_some_and(Carrier::is_dynamic)
    }

    pub(super) fn world_bounds(&self) -> Option<Rect> {
        self.bounds.map(|bounds| self.frame.world_bounds(bounds))
    }
}
