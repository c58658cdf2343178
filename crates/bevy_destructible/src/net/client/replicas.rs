//! The entities that hold a server's terrains.

use std::collections::BTreeMap;

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use terrain_core::Checkpoint;

use super::connection::TerrainClient;
use crate::terrain::Replica;

/// Marks a client's copy of a server's terrain. It is inserted last, so that its observers see the whole
/// entity: give it a look or a level there.
///
/// Only the server changes it. Explosions miss it, physics does not make it fall, and a direct edit is
/// undone and reported by [`TerrainDesync`](crate::net::TerrainDesync). After a connection has
/// ended, remove this to make the terrain your own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(clone_behavior = Ignore, on_remove = set_free)]
#[require(Replica)]
#[non_exhaustive]
pub struct TerrainReplica;

fn set_free(mut world: DeferredWorld, context: HookContext) {
    let entity = context.entity;
    world.commands().entity(entity).try_remove::<Replica>();
    // Once the connection has ended, the next must not take it for one of its own.
    if !world.contains_resource::<TerrainClient>()
        && let Some(mut replicas) = world.get_resource_mut::<Replicas>()
    {
        replicas.held.retain(|_, held| held.entity != entity);
        replicas.homes.retain(|_, home| *home != entity);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub entity: Entity,
    /// As the server left it, or `None` while a snapshot is awaited.
    pub state: Option<Checkpoint>,
}

#[derive(Resource, Default)]
pub(in crate::net) struct Replicas {
    pub(super) held: BTreeMap<u32, Held>,
    /// The entities that something else has spawned for terrains, and will despawn.
    pub homes: BTreeMap<u32, Entity>,
    /// Whether something else moves those.
    pub is_motion_replicated: bool,
}

#[cfg(feature = "replicon")]
impl Replicas {
    pub fn holds(&self, id: u32, entity: Entity) -> bool {
        self.held.get(&id).is_some_and(|held| held.entity == entity)
    }

    /// Forgets them all, and returns their entities.
    pub fn clear(&mut self) -> Vec<Entity> {
        let held = std::mem::take(&mut self.held).into_values().map(|held| held.entity);
        held.chain(std::mem::take(&mut self.homes).into_values()).collect()
    }
}
