//! Puts levels into terrains as they arrive.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use terrain_core::Origin;

use super::asset::Level;
use super::component::{Held, LevelFailed, LevelLoaded, TerrainLevel};
use super::progress::{Progress, Stage};
use super::sources::Sources;
use crate::edit::LevelShape;
use crate::key::TerrainKey;
use crate::terrain::{Loading, Replica, Terrain};

/// The look of a terrain is to follow its level.
#[derive(Message)]
#[cfg_attr(not(feature = "render"), expect(dead_code, reason = "nothing is drawn"))]
pub(super) struct Arrival {
    pub terrain: Entity,
    pub level: AssetId<Level>,
    /// `Waiting` if it has filled the terrain, and `Done` in a loaded world that had it already.
    pub stage: Stage,
}

pub(super) fn spawn_levels(
    mut commands: Commands,
    mut terrains: Query<
        (
            Entity,
            &TerrainKey,
            Ref<TerrainLevel>,
            &mut Progress,
            &mut Terrain,
            Has<Loading>,
            Has<Disabled>,
            Has<Replica>,
        ),
        Allow<Disabled>,
    >,
    mut loaded: MessageWriter<LevelLoaded>,
    mut failed: MessageWriter<LevelFailed>,
    mut arrivals: MessageWriter<Arrival>,
    mut sources: Sources,
    #[cfg(feature = "render")] looks: Query<&crate::render::TerrainLook>,
) {
    sources.forget_unused();
    let mut news = Vec::new();
    for (entity, &key, source, mut progress, mut terrain, was_awaiting, is_disabled, is_replica) in
        &mut terrains
    {
        progress.follow(&source, source.is_changed() && !source.is_added(), &terrain);
        if progress.source != Some(source.id()) && progress.settings.is_none() {
            progress.settings = sources.saved_settings(&source);
        }
        if is_disabled {
            continue;
        }
        let was_filled = progress.source.is_some() && progress.is_filled();
        let had_level = matches!(progress.stage, Stage::Restarted | Stage::Waiting);
        // The first release saved no progress, but a saved picture shows that the level had arrived.
        #[cfg(feature = "render")]
        if progress.stage == Stage::New
            && looks
                .get(entity)
                .is_ok_and(|look| look.picture.as_ref().is_some_and(|it| it.is_lost()))
            && terrain.origin == Origin::Snapshot
        {
            progress.stage = Stage::Kept;
        }
        if is_replica && progress.stage != Stage::Done {
            progress.stage = Stage::Kept;
            terrain.bypass_change_detection().origin = Origin::Adopted;
        }
        let is_just_spawned = terrain.is_added();
        progress.advance(source.id(), terrain.bypass_change_detection(), is_just_spawned);
        if progress.is_filled() && !was_filled {
            commands.entity(entity).queue_silenced(hold_backdrop(had_level));
        }

        match sources.status(&source, progress.settings.as_ref()) {
            Some(Ok(id)) => {
                let Some(level) = sources.levels.get(id) else { continue };
                let version = (level.serial, level.terrain.checksum());
                let last = progress.arrived.replace(version);
                if last != Some(version) || progress.stage != Stage::Done {
                    let is_reloaded = last.is_some_and(|last| last != version);
                    let stage =
                        if is_reloaded && !is_replica { Stage::Waiting } else { progress.stage };
                    if stage == Stage::Waiting {
                        progress.fill(&mut terrain, level);
                    }
                    commands.entity(entity).try_insert(LevelShape(level.terrain.clone()));
                    arrivals.write(Arrival { terrain: entity, level: id, stage });
                    commands.entity(entity).try_remove::<Held>();
                    progress.finish(level);
                    news.push((key, entity, Ok(())));
                }
            }
            Some(Err(error)) if !progress.has_failed && progress.arrived.is_none() => {
                progress.has_failed = true;
                commands.entity(entity).try_remove::<Held>();
                news.push((key, entity, Err(error)));
            }
            _ => {}
        }
        match (was_awaiting, progress.stage == Stage::Waiting && !progress.has_failed) {
            (false, true) => _ = commands.entity(entity).try_insert(Loading),
            (true, false) => _ = commands.entity(entity).try_remove::<Loading>(),
            _ => {}
        }
    }
    news.sort_by_key(|&(key, ..)| key);
    for (_, terrain, result) in news {
        match result {
            Ok(()) => _ = loaded.write(LevelLoaded { terrain }),
            Err(error) => _ = failed.write(LevelFailed { terrain, error }),
        }
    }
}

#[cfg(feature = "render")]
fn hold_backdrop(is_of_another_level: bool) -> impl FnOnce(EntityWorldMut) {
    move |mut terrain| {
        if is_of_another_level
            && let Some(mut backdrop) = terrain.get_mut::<crate::render::Backdrop>()
        {
            backdrop.retake();
        }
        terrain.insert(Held::default());
    }
}

#[cfg(not(feature = "render"))]
fn hold_backdrop(_: bool) -> impl FnOnce(EntityWorldMut) {
    |_| {}
}

/// A snapshot wins only over a level that it arrives with or before.
pub(super) fn adopt_snapshots(mut terrains: Query<&mut Terrain, Changed<Terrain>>) {
    for mut terrain in &mut terrains {
        if terrain.origin == Origin::Snapshot {
            terrain.bypass_change_detection().origin = Origin::Adopted;
        }
    }
}
