//! The order of terrains, which is the same on every peer.

use std::collections::BTreeMap;

use bevy::ecs::component::component_clone_ignore;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use crate::terrain::Terrain;

/// Puts terrains in an order that is saved, and is the same on every peer. An explosion edits
/// terrains in this order, and of two that answer a query equally the earlier is named.
///
/// A terrain that is spawned or cloned without one is put after all others, so peers that spawn
/// their terrains in one order need do nothing. Otherwise give each a key with [`new`](Self::new),
/// or send the host's. A piece's key follows from its parent's and from the cut, and puts it between
/// the terrain that it first came from and the next one. Equal keys go by the order of spawning,
/// which is not saved.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
// `Ignore` would also keep it from being loaded.
#[component(immutable, clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_destructible"]
pub struct TerrainKey {
    family: u64,
    /// 0 unless it was split off. It does not depend on `family`, so peers that number their
    /// terrains differently, but in one order, put pieces in one order too.
    piece: u64,
}

impl TerrainKey {
    /// The key of the terrain at this place in the order.
    pub const fn new(place: u64) -> Self {
        Self { family: place, piece: 0 }
    }

    #[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
    pub(crate) fn is_of_piece(&self) -> bool {
        self.piece != 0
    }

    #[cfg(feature = "serde")]
    pub(crate) fn to_array(self) -> [u64; 2] {
        [self.family, self.piece]
    }

    #[cfg(feature = "serde")]
    pub(crate) fn from_array([family, piece]: [u64; 2]) -> Self {
        Self { family, piece }
    }
}

/// How many entities have each key. New keys follow from these alone, and so from nothing that a
/// saved world lacks.
#[derive(Resource, Default)]
pub(crate) struct Keys(BTreeMap<TerrainKey, u32>);

impl Keys {
    fn next(&self) -> TerrainKey {
        TerrainKey::new(self.0.keys().next_back().map_or(0, |last| last.family.saturating_add(1)))
    }

    /// A key that is not in use, for `piece` as it is cut off a terrain that is then as `rest`.
    pub fn for_piece(&self, parent: TerrainKey, rest: &Terrain, piece: &Terrain) -> TerrainKey {
        let cut = rest.checksum().rotate_left(21) ^ piece.checksum();
        let mut key = TerrainKey { piece: (parent.piece.rotate_left(43) ^ cut) | 1, ..parent };
        while self.0.contains_key(&key) {
            key.piece = key.piece.wrapping_add(2);
        }
        key
    }
}

/// Gives the terrain a key if it has none.
fn assign(mut entity: EntityWorldMut) {
    let key = entity.resource::<Keys>().next();
    entity.insert_if_new(key);
}

pub(crate) struct KeyPlugin;

impl Plugin for KeyPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TerrainKey>()
            .init_resource::<Keys>()
            .add_observer(|add: On<Add, Terrain>, mut commands: Commands| {
                commands.entity(add.entity).queue_silenced(assign);
            })
            .add_observer(count_in)
            .add_observer(count_out);

        // Terrains may have been spawned before the plugin was added.
        let world = app.world_mut();
        let mut terrains = world
            .query_filtered::<(Entity, Option<&TerrainKey>), (With<Terrain>, Allow<Disabled>)>();
        let mut early: Vec<_> =
            terrains.iter(world).map(|(entity, key)| (entity, key.copied())).collect();
        early.sort_by_key(|(entity, _)| entity.index_u32());
        for (entity, key) in early {
            let key = key.unwrap_or_else(|| world.resource::<Keys>().next());
            world.entity_mut(entity).insert(key);
        }
    }
}

fn count_in(
    insert: On<Insert, TerrainKey>,
    all: Query<&TerrainKey, Allow<Disabled>>,
    mut keys: ResMut<Keys>,
) {
    if let Ok(key) = all.get(insert.entity) {
        *keys.0.entry(*key).or_default() += 1;
    }
}

/// A query would miss an entity that some other crate has disabled.
fn count_out(discard: On<Discard, TerrainKey>, mut world: DeferredWorld) {
    let Some(&key) = world.get::<TerrainKey>(discard.entity) else { return };
    let mut keys = world.resource_mut::<Keys>();
    if let Some(count @ 2..) = keys.0.remove(&key) {
        keys.0.insert(key, count - 1);
    }
}
