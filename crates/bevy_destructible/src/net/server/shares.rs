//! The terrains that are shared, and what clients have been told of them.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use terrain_core::net::Pose;

use crate::key::TerrainKey;
use crate::net::extras::Extras;

/// Has a server send this [`Terrain`](crate::Terrain) to each [`TerrainPeer`](super::TerrainPeer). Pieces
/// inherit it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::net"]
pub struct SharedTerrain;

/// A terrain's key, and whether it is a piece.
type Role = (Option<TerrainKey>, bool);

/// One terrain, as a client that is in step has it.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub id: u32,
    pub checksum: u64,
    pub pose: Pose,
    pub role: Role,
    pub extras: Extras,
    /// It has changed in a way that records cannot tell.
    pub is_stale: bool,
}

pub(super) enum Event {
    /// A record about one terrain, and the terrains that it makes.
    Record { id: u32, bytes: Vec<u8>, born: Vec<(u32, Entity)> },
    /// It has to be sent anew.
    Stale(u32),
}

#[derive(Resource, Default)]
pub(in crate::net) struct Shares {
    pub(super) by_entity: EntityHashMap<Share>,
    /// Parents come before their pieces.
    pub(super) by_id: BTreeMap<u32, Entity>,
    next: u32,
    /// Since the last time that peers were served.
    pub(super) events: Vec<(Entity, Event)>,
    pub(super) has_come_or_gone: bool,
    /// Whether something else tells clients where terrains are.
    pub is_motion_replicated: bool,
}

impl Shares {
    pub(super) fn add(
        &mut self,
        entity: Entity,
        checksum: u64,
        pose: Pose,
        role: Role,
        extras: Extras,
    ) -> u32 {
        let id = self.next;
        self.next = id.wrapping_add(1);
        self.by_entity.insert(entity, Share { id, checksum, pose, role, extras, is_stale: false });
        self.by_id.insert(id, entity);
        self.has_come_or_gone = true;
        id
    }

    #[cfg(feature = "replicon")]
    pub fn iter(&self) -> impl Iterator<Item = (u32, Entity)> {
        self.by_id.iter().map(|(&id, &entity)| (id, entity))
    }
}
