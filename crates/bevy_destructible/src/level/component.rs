//! The component that names a terrain's level, and the messages about it.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use terrain_core::Origin;

use super::asset::Level;
use super::error::LevelLoadError;
use super::loader::settings_of;
use super::progress::{Progress, Stage};
use crate::terrain::{Loading, Terrain};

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
/// A terrain that was saved or received wins over its level: one loaded with a world, or read from a
/// snapshot and given to the entity before the level arrives. The level then gives only the picture
/// and the backdrop. A terrain that is rolled back to before it was filled is filled again.
///
/// Explosions sent while the level is loading wait, and are applied in order when it arrives. If it
/// fails to load, [`LevelFailed`] is written and they meet the terrain as it was: empty, at first.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, Reflect)]
#[require(Terrain, Progress)]
#[component(on_insert = note_level, on_discard = restart, on_remove = stop_waiting)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible::level::spawn"]
pub struct TerrainLevel(pub Handle<Level>);

/// A [`TerrainLevel`]'s level has arrived. The terrain has been filled from it, unless a saved one won.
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

// These are hooks, so that a world saved straight after the change has it.

fn note_level(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(TerrainLevel(level)) = world.get(entity).cloned() else { return };
    if let Some(mut progress) = world.get_mut::<Progress>(entity) {
        // Settings that were saved may be loaded before the handle is.
        if progress.source.map_or(progress.settings.is_none(), |last| last != level.id()) {
            progress.settings = settings_of(&level);
        }
        if progress.source.is_some() {
            progress.path = level.path().map(ToString::to_string);
        }
        // So that a copy taken before the next frame can be rolled back to.
        if progress.stage == Stage::New
            && let Some(mut terrain) = world.get_mut::<Terrain>(entity)
            && terrain.origin == Origin::Built
        {
            terrain.bypass_change_detection().origin = Origin::Awaiting;
        }
    }
}

fn restart(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let old = world.get::<TerrainLevel>(entity).map(|level| level.id());
    let checksum = world.get::<Terrain>(entity).map_or(0, |terrain| terrain.checksum());
    let Some(mut progress) = world.get_mut::<Progress>(entity) else { return };
    let is_loaded =
        std::mem::replace(&mut progress.source, old).is_none() && progress.stage != Stage::New;
    progress.restart(checksum);
    // The terrain of a world that has just been loaded belongs to the old level.
    if let Some(mut terrain) = world.get_mut::<Terrain>(entity).filter(|_| is_loaded) {
        terrain.bypass_change_detection().origin = Origin::Adopted;
    }
}

fn stop_waiting(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<(Loading, Held)>();
}

/// What keeps the backdrop for a level that is yet to arrive.
#[cfg(feature = "render")]
pub(super) type Held = crate::render::HeldBackdrop;
#[cfg(not(feature = "render"))]
pub(super) type Held = ();
