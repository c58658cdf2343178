//! Colliders are caches. This finds those that were copied, and those that were lost.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::relationship::RelationshipSourceCollection;
use bevy::prelude::*;
use terrain_core::{MaterialId, Tile};

use super::tracked::TerrainCollider;

/// Tells the plugin's own colliders from copies: it is neither cloned nor reflected.
#[derive(Component)]
pub(super) struct Genuine {
    pub(super) terrain: Entity,
    pub(super) key: (Tile, MaterialId),
}

/// The colliders that were despawned since the last step, by anyone.
#[derive(Resource, Default)]
pub(super) struct Lost(pub(super) Vec<Genuine>);

pub(super) fn note_loss(
    remove: On<Remove, Genuine>,
    colliders: Query<&Genuine, Allow<Disabled>>,
    mut lost: ResMut<Lost>,
) {
    if let Ok(&Genuine { terrain, key }) = colliders.get(remove.entity) {
        lost.0.push(Genuine { terrain, key });
    }
}

pub(super) fn despawn_copies(
    copies: Query<Entity, (With<TerrainCollider>, Without<Genuine>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    for entity in &copies {
        commands.entity(entity).try_despawn();
    }
}

/// A terrain that was saved without its colliders, or whose copies are gone, still lists them.
pub(super) fn forget_the_dead<List: RelationshipTarget>(world: &mut World, terrain: Entity) {
    let Some(list) = world.get::<List>(terrain) else { return };
    let dead: Vec<_> = list.iter().filter(|&entry| world.get_entity(entry).is_err()).collect();
    if dead.len() == list.len() {
        world.entity_mut(terrain).remove::<List>();
    } else if let Some(mut list) = world.get_mut::<List>(terrain) {
        dead.into_iter().for_each(|entry| _ = list.collection_mut_risky().remove(entry));
    }
}
