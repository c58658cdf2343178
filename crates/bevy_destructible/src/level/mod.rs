//! Levels from files and images. The tracing itself is in [`terrain_core`].

mod asset;
mod component;
mod decode;
mod error;
mod files;
mod loader;
#[cfg(feature = "render")]
mod look;
mod mosaic;
mod photo;
#[cfg(feature = "render")]
mod picture;
mod progress;
#[cfg(feature = "render")]
mod saved_picture;
mod settings;
mod sources;
mod spawn;
#[cfg(feature = "tiled")]
mod tmx;

pub use asset::Level;
use bevy::asset::AssetEventSystems;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
pub use component::{LevelFailed, LevelLoaded, TerrainLevel};
pub use error::LevelLoadError;
pub use loader::LevelLoader;
pub use settings::LevelLoaderSettings;

use crate::saving::register_whole;
use crate::schedule::DestructibleSystems;
use crate::terrain::{Loading, Terrain};

pub(crate) struct LevelPlugin(pub InternedScheduleLabel);

impl Plugin for LevelPlugin {
    fn build(&self, app: &mut App) {
        register_whole::<progress::Progress>(app);
        let systems =
            (spawn::spawn_levels.run_if(resource_exists::<Assets<Level>>), spawn::adopt_snapshots);
        app.register_type::<TerrainLevel>()
            .add_message::<LevelLoaded>()
            .add_message::<LevelFailed>()
            .add_message::<spawn::Arrival>()
            .init_resource::<sources::Rereads>()
            .add_observer(sources::note_saved_settings)
            .add_observer(|remove: On<Remove, Terrain>, mut commands: Commands| {
                commands.entity(remove.entity).try_remove::<Loading>();
            })
            // In `PostUpdate`, a picture added before the asset events is drawn in the same frame.
            .configure_sets(self.0, DestructibleSystems::Load.before(AssetEventSystems))
            .add_systems(self.0, systems.chain().in_set(DestructibleSystems::Load));
        #[cfg(feature = "render")]
        app.add_plugins(LevelLookPlugin(self.0));

        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<Level>().register_asset_loader(LevelLoader);
        } else {
            app.add_observer(serve_levels);
        }
    }

    /// Adds the systems of an asset, which the observer could not.
    fn finish(&self, app: &mut App) {
        if let Some(EarlyLevels) = app.world_mut().remove_resource()
            && let Some(levels) = app.world_mut().remove_resource::<Assets<Level>>()
        {
            // Handles that were made meanwhile belong to the first store.
            app.init_asset::<Level>().world().resource::<AssetServer>().register_asset(&levels);
            app.insert_resource(levels);
        }
    }
}

/// The asset server was added after the plugin.
#[derive(Resource)]
struct EarlyLevels;

/// Lets levels be loaded from the moment that there is an asset server.
fn serve_levels(add: On<Add, AssetServer>, mut commands: Commands) {
    // Bevy takes the server out and adds it again in every frame.
    commands.entity(add.observer()).despawn();
    commands.queue(|world: &mut World| {
        let Some(server) = world.get_resource::<AssetServer>() else { return };
        let levels = Assets::<Level>::default();
        server.register_asset(&levels);
        server.register_loader(LevelLoader);
        world.insert_resource(levels);
        world.insert_resource(EarlyLevels);
    });
}

/// Draws levels with their pictures and colours.
#[cfg(feature = "render")]
struct LevelLookPlugin(InternedScheduleLabel);

#[cfg(feature = "render")]
impl Plugin for LevelLookPlugin {
    fn build(&self, app: &mut App) {
        use saved_picture::{AwaitingPicture, PictureSource};

        use crate::piece::InheritOnPieces;

        register_whole::<look::Dressed>(app);
        register_whole::<PictureSource>(app);
        let has_images = || resource_exists::<Assets<Image>>;
        let systems = (
            look::dress_levels,
            saved_picture::follow_pictures,
            saved_picture::restore_pictures.run_if(has_images()),
        );
        let systems =
            systems.chain().after(spawn::adopt_snapshots).run_if(resource_exists::<Assets<Level>>);
        let has_gpu = resource_exists::<bevy::render::renderer::RenderDevice>;
        app.inherit_on_pieces::<PictureSource>()
            .inherit_on_pieces::<AwaitingPicture>()
            .add_systems(self.0, systems.in_set(DestructibleSystems::Load))
            .add_systems(
                PostUpdate,
                picture::fit_pictures.run_if(has_gpu).after(AssetEventSystems).ambiguous_with_all(),
            );
    }
}
