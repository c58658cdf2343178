//! Changing entities that an observer may have despawned at any earlier change.

use bevy::prelude::*;

/// Changes an entity, if it still exists.
pub(crate) fn change(world: &mut World, entity: Entity, change: impl FnOnce(&mut EntityWorldMut)) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        change(&mut entity);
    }
}

/// Inserts a bundle, if the entity still exists.
pub(crate) fn put(entity: &mut EntityWorldMut, bundle: impl Bundle) {
    if !entity.is_despawned() {
        entity.insert(bundle);
    }
}
