//! Keeps a terrain whose look was removed undrawn when it is saved and loaded, although loading a
//! `Terrain` brings the look that it requires.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::look::TerrainLook;
use crate::terrain::Terrain;

/// Marks a terrain that has no look.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_destructible"]
pub(super) struct Undrawn {
    /// Not yet, if it has just been loaded.
    #[reflect(ignore)]
    is_in_force: bool,
}

pub(super) fn mark(remove: On<Remove, TerrainLook>, mut commands: Commands) {
    commands.entity(remove.entity).queue_silenced(|mut entity: EntityWorldMut| {
        if entity.contains::<Terrain>() && !entity.contains::<TerrainLook>() {
            entity.insert(Undrawn { is_in_force: true });
        }
    });
}

pub(super) fn unmark(
    add: On<Add, TerrainLook>,
    marks: Query<&Undrawn, Allow<Disabled>>,
    mut commands: Commands,
) {
    if marks.get(add.entity).is_ok_and(|mark| mark.is_in_force) {
        commands.entity(add.entity).try_remove::<Undrawn>();
    }
}

pub(super) fn enforce(
    loaded: Query<Entity, (With<Undrawn>, With<TerrainLook>)>,
    mut commands: Commands,
) {
    for entity in &loaded {
        commands.entity(entity).try_remove::<TerrainLook>();
    }
}
