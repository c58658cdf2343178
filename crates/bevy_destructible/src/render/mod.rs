//! Draws terrain, in tiles.
//!
//! Once a frame, [`drawing`] visits the terrains that changed. [`tiles`] finds their stale cells,
//! [`meshing`] works out each tile's meshes and pages, [`painter`] makes entities of them, and
//! [`shading`] colours those as the [`TerrainLook`] says.

mod backdrop;
mod drawing;
mod fill_mesher;
mod layer;
mod look;
mod material_look;
mod mesh;
mod meshing;
mod outliner;
mod page_texture;
mod painter;
mod pixel_art;
mod shading;
mod stain;
mod tiles;
mod undrawn;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{RenderLayers, VisibilitySystems};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy_prototype_lyon::plugin::{BuildShapes, ShapePlugin};

pub use backdrop::Backdrop;
#[cfg(feature = "levels")]
pub(crate) use backdrop::HeldBackdrop;
pub use fill_mesher::FillMesher;
pub use layer::MeshLayer;
pub use look::{Picture, Rim, TerrainLook};
pub use material_look::{MaterialLook, Pattern};
pub use mesh::TerrainMesh;
pub use pixel_art::PixelArt;
pub use stain::{Stain, Stains};

use crate::budget;
use crate::piece::InheritOnPieces;
use crate::saving::register_whole;
use crate::schedule::{DestructibleSystems, EditStep, Unread};

/// The components that say how terrain is drawn. They need no renderer.
pub(crate) struct LookPlugin(pub InternedScheduleLabel);

impl Plugin for LookPlugin {
    fn build(&self, app: &mut App) {
        register_whole::<TerrainLook>(app);
        app.add_message::<Stain>()
            .init_resource::<Unread<Stain>>()
            .register_type::<Backdrop>()
            .register_type::<PixelArt>()
            .register_type::<Stains>()
            .register_type::<TerrainMesh>()
            .register_type::<Visibility>()
            .register_type::<RenderLayers>()
            .register_type::<undrawn::Undrawn>()
            .add_observer(undrawn::mark)
            .add_observer(undrawn::unmark)
            .inherit_on_pieces::<TerrainLook>()
            .inherit_on_pieces::<PixelArt>()
            .inherit_on_pieces::<Stains>()
            .inherit_on_pieces::<Visibility>()
            .inherit_on_pieces::<RenderLayers>()
            .add_systems(
                self.0,
                (backdrop::take_backdrops, undrawn::enforce).in_set(EditStep::Before),
            )
            .add_systems(
                self.0,
                (stain::wipe_air, stain::wash_repairs, stain::apply_stains)
                    .chain()
                    .in_set(EditStep::After),
            )
            .add_systems(PostUpdate, mesh::despawn_copies.in_set(DestructibleSystems::Draw));
    }
}

/// Sets up drawing, if the app has meshes. This waits until the app's other plugins are in, since
/// only then is it known whether it has meshes and a `ShapePlugin`, which must not be added twice.
pub(crate) struct DrawPlugin;

impl Plugin for DrawPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<Mesh>>() {
            return;
        }
        init_missing_asset::<Image>(app);
        init_missing_asset::<ColorMaterial>(app);
        if !app.is_plugin_added::<ShapePlugin>() {
            app.add_plugins(ShapePlugin);
        }
        shading::add_material_plugin(app);
        budget::open(app, budget::Stage::Meshes);

        app.init_resource::<drawing::Drawings>()
            .add_observer(drawing::note_lost_mesh)
            .configure_sets(
                PostUpdate,
                DestructibleSystems::Draw
                    .after(VisibilitySystems::VisibilityPropagate)
                    .before(VisibilitySystems::CheckVisibility)
                    .before(AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                drawing::draw_terrains.before(BuildShapes).in_set(DestructibleSystems::Draw),
            );
    }
}

fn init_missing_asset<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
