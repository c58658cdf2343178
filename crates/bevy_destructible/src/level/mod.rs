//! Levels from files and images. The tracing itself is in [`terrain_core`].

mod asset;
mod decode;
mod error;
mod loader;
#[cfg(feature = "render")]
mod look;
mod spawn;

pub use asset::Level;
pub use error::LevelLoadError;
pub use loader::{LevelLoader, LevelLoaderSettings};
pub use spawn::{LevelFailed, LevelLoaded, TerrainLevel};

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::schedule::DestructibleSystems;

pub(crate) struct LevelPlugin(pub InternedScheduleLabel);

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<TerrainLevel>()
            .add_message::<LevelLoaded>()
            .add_message::<LevelFailed>();
        self.finish(app);
    }

    /// The asset server may be added before this plugin or after it.
    fn finish(&self, app: &mut App) {
        let world = app.world();
        if !world.contains_resource::<AssetServer>() || world.contains_resource::<Assets<Level>>() {
            return;
        }
        let systems = (
            spawn::spawn_levels,
            #[cfg(feature = "render")]
            look::dress_levels,
        );
        // In `PostUpdate`, a picture added before the asset events is drawn in the same frame.
        let systems = systems.chain().before(bevy::asset::AssetEventSystems);
        app.init_asset::<Level>()
            .register_asset_loader(LevelLoader)
            .add_systems(self.0, systems.in_set(DestructibleSystems::Load));
    }
}
