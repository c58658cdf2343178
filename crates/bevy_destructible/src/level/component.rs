//! The component that names a terrain's level, and the messages about it.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::asset::Level;
use super::error::LevelLoadError;
use super::loader::settings_of;
use super::progress::Progress;
use crate::terrain::{AwaitingLevel, Terrain};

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
#[component(on_insert = note_settings, on_discard = restart, on_remove = stop_waiting)]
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

fn note_settings(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(settings) = world.get::<TerrainLevel>(entity).and_then(|level| settings_of(level))
        && let Some(mut progress) = world.get_mut::<Progress>(entity)
    {
        progress.settings = Some(settings);
    }
}

fn restart(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut progress) = world.get_mut::<Progress>(context.entity) {
        progress.restart(None);
    }
}

fn stop_waiting(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<(AwaitingLevel, Held)>();
}

/// What keeps the backdrop for a level that is yet to arrive.
#[cfg(feature = "render")]
pub(super) type Held = crate::render::HeldBackdrop;
#[cfg(not(feature = "render"))]
pub(super) type Held = ();
