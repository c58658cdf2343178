//! Puts levels into terrains as they arrive.

use bevy::asset::{AssetLoadError, LoadState};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use terrain_core::{Hardness, MaterialId};

use super::{Level, LevelLoadError};
use crate::terrain::{AwaitingLevel, Terrain, TerrainReplaced};

/// Fills this entity's [`Terrain`] from a [`Level`], and draws it with the level's picture or colours.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_destructible::prelude::*;
/// fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(TerrainLevel(assets.load("levels/island.png")));
/// }
/// ```
///
/// The terrain is filled when the level has loaded, and again, losing its craters, when the file
/// is reloaded or this component is changed. Each time [`LevelLoaded`] is written. Piece rules and
/// hardness that you gave the terrain are kept, and pieces already split off are left alone.
///
/// Explosions sent while the level is loading wait, and are applied in order when it arrives. If it
/// fails to load, [`LevelFailed`] is written and they meet the terrain as it was: empty, at first.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, Reflect)]
#[require(Terrain, Progress)]
#[component(on_remove = stop_waiting)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::level::spawn"]
pub struct TerrainLevel(pub Handle<Level>);

/// A [`TerrainLevel`]'s terrain has been filled, or filled again.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelLoaded {
    /// The entity.
    pub terrain: Entity,
}

/// A [`TerrainLevel`]'s level could not be loaded. The asset server has logged the same cause.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelFailed {
    /// The entity.
    pub terrain: Entity,
    /// The file and what is wrong with it.
    pub error: LevelLoadError,
}

/// How far an entity has got with its level. A clone of the entity carries on from here.
#[derive(Component, Clone, Default)]
pub(super) struct Progress {
    stage: Stage,
    /// The hardness of each material in the last level, to tell the user's own from it.
    hardness: Vec<Hardness>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    New,
    Waiting,
    Failed,
    Filled,
}

fn stop_waiting(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut progress) = world.get_mut::<Progress>(context.entity) {
        progress.stage = Stage::New;
    }
    world.commands().entity(context.entity).try_remove::<AwaitingLevel>();
}

pub(super) fn spawn_levels(
    mut commands: Commands,
    mut terrains: Query<(Entity, Ref<TerrainLevel>, &mut Progress, &mut Terrain)>,
    mut events: MessageReader<AssetEvent<Level>>,
    mut loaded: MessageWriter<LevelLoaded>,
    mut replaced: MessageWriter<TerrainReplaced>,
    mut failed: MessageWriter<LevelFailed>,
    levels: Res<Assets<Level>>,
    server: Res<AssetServer>,
) {
    let events: Vec<_> = events.read().collect();
    for (entity, source, mut progress, mut terrain) in &mut terrains {
        let reloaded = events.iter().any(|event| event.is_modified(&source.0));
        if reloaded || source.is_changed() && !source.is_added() {
            progress.stage = Stage::New;
        }
        if progress.stage == Stage::Filled {
            continue;
        }
        if let Some(level) = levels.get(&source.0) {
            progress.fill(&mut terrain, level);
            commands.entity(entity).try_remove::<AwaitingLevel>();
            loaded.write(LevelLoaded { terrain: entity });
            replaced.write(TerrainReplaced(entity));
        } else if progress.stage != Stage::Failed
            && let Some(error) = failure(&source.0, &server)
        {
            progress.stage = Stage::Failed;
            commands.entity(entity).try_remove::<AwaitingLevel>();
            failed.write(LevelFailed { terrain: entity, error });
        } else if progress.stage == Stage::New {
            progress.stage = Stage::Waiting;
            commands.entity(entity).try_insert(AwaitingLevel);
        }
    }
}

fn failure(level: &Handle<Level>, server: &AssetServer) -> Option<LevelLoadError> {
    let LoadState::Failed(error) = server.load_state(level) else {
        return (*level == Handle::default()).then_some(LevelLoadError::DefaultHandle);
    };
    // Bevy's own text for a loader's error may hold a backtrace, which is no use to a player.
    let ours = match &*error {
        AssetLoadError::AssetLoaderError(failure) => failure.error().downcast_ref().cloned(),
        _ => None,
    };
    let cause = ours.unwrap_or_else(|| LevelLoadError::unreadable(error));
    Some(match server.get_path(level) {
        Some(path) => cause.in_file(path.path()),
        None => cause,
    })
}

impl Progress {
    fn fill(&mut self, terrain: &mut Terrain, level: &Level) {
        let old = std::mem::replace(terrain, level.terrain.clone());
        let materials = || (1..=u8::MAX).map(MaterialId);
        self.hardness.resize(materials().len(), Hardness::default());
        let mut result = Ok(());
        for (material, last) in materials().zip(&mut self.hardness) {
            if old.hardness(material) != *last {
                result = result.and(terrain.set_hardness(material, old.hardness(material)));
            }
            *last = level.terrain.hardness(material);
        }
        if old.piece_rules() != terrain.piece_rules() {
            result = result.and(terrain.set_piece_rules(old.piece_rules().clone()));
        }
        if let Err(error) = result {
            warn!("a terrain's rules do not suit its new level: {error}");
        }
        self.stage = Stage::Filled;
    }
}
