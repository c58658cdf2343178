//! Rolls terrains back with bevy_ggrs.

mod confirmed;
mod pending;
mod states;

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{AdvanceWorld, AdvanceWorldSystems, LoadWorld, RunGgrsSystems, SaveWorld};

pub use confirmed::EditConfirmed;

use crate::attachment::Attachment;
use crate::broad_phase;
use crate::edit::Explosion;
use crate::rubble::Despawner;
use crate::terrain::Terrain;

/// The edits of one terrain that can be undone. It allows for a thousand in each predicted tick.
const HISTORY: usize = 8192;

/// Rolls back every [`Terrain`], with its pieces, transform, stains and attachments, and adds it to the checksum.
///
/// Add it after `GgrsPlugin` and `DestructiblePlugin::new(GgrsSchedule)`. A rollback costs the edits that it
/// undoes and a look at each terrain, whatever the size of the map. Do not register `Terrain` or
/// [`Attachment`] for rollback yourself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TerrainGgrsPlugin;

impl Plugin for TerrainGgrsPlugin {
    fn build(&self, app: &mut App) {
        app.checksum_component::<Terrain>(|terrain| terrain.checksum())
            .rollback_component_with_clone::<Attachment>()
            .add_message::<EditConfirmed>()
            .init_resource::<confirmed::Unconfirmed>()
            .init_resource::<states::Discarded>()
            .init_resource::<states::States>()
            .insert_resource(Despawner(despawn))
            .add_observer(|insert: On<Insert, Terrain>, mut commands: Commands| {
                commands.entity(insert.entity).queue_silenced(enlist);
            })
            .add_observer(|add: On<Add, Attachment>, mut commands: Commands| {
                commands.entity(add.entity).try_insert_if_new(Rollback);
            })
            .add_observer(states::keep_discarded)
            .add_observer(states::strip_despawned)
            .add_systems(
                SaveWorld,
                (states::States::sync_depth, states::States::discard_old_snapshots, states::save)
                    .chain()
                    .in_set(SaveWorldSystems::Snapshot),
            )
            .add_systems(
                LoadWorld,
                (states::load, confirmed::forget).in_set(LoadWorldSystems::Data),
            )
            .add_systems(
                LoadWorld,
                states::rescue_attachments
                    .after(LoadWorldSystems::EntityResurrect)
                    .before(LoadWorldSystems::Entity),
            )
            // So that a query sees the same whether or not its tick follows a rollback.
            .add_systems(AdvanceWorld, broad_phase::refresh.in_set(AdvanceWorldSystems::First))
            .add_systems(AdvanceWorld, confirmed::collect.in_set(AdvanceWorldSystems::Last))
            .add_systems(PreUpdate, confirmed::announce.after(RunGgrsSystems));
        pending::build::<Explosion>(app);
        #[cfg(feature = "render")]
        pending::build::<crate::render::Stain>(app);

        let world = app.world_mut();
        let mut early = world.query::<(Entity, &crate::key::TerrainKey)>();
        let mut early: Vec<_> = early.iter(world).map(|(entity, &key)| (key, entity)).collect();
        early.sort_unstable();
        let mut attached = world.query_filtered::<Entity, With<Attachment>>();
        let early: Vec<_> = early.into_iter().map(|it| it.1).chain(attached.iter(world)).collect();
        early.into_iter().for_each(|entity| enlist(world.entity_mut(entity)));
    }

    fn finish(&self, app: &mut App) {
        crate::schedule::require_core(app, "TerrainGgrsPlugin");
    }
}

fn enlist(mut entity: EntityWorldMut) {
    if let Some(mut terrain) = entity.get_mut::<Terrain>() {
        terrain.bypass_change_detection().set_history_limit(HISTORY);
    }
    entity.insert_if_new(Rollback);
}

fn despawn(world: &mut World, piece: Entity) {
    world.commands().entity(piece).despawn_rollback();
    world.flush();
}
