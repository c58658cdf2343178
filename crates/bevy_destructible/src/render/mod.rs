//! Draws terrain, in tiles.
//!
//! Once a frame, [`drawing`] visits the terrains that changed. [`tiles`] finds their stale tiles,
//! [`meshing`] works out each tile's layers, bevy_prototype_lyon
//! turns the shapes into meshes, and [`shading`] colours them as the [`TerrainLook`] says.

mod backdrop;
mod drawing;
mod layer;
mod look;
mod material_look;
mod mesh;
mod meshing;
mod shading;
mod tiles;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{RenderLayers, VisibilitySystems};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy_prototype_lyon::plugin::{BuildShapes, ShapePlugin};

pub use backdrop::Backdrop;
pub use layer::MeshLayer;
pub use look::{Picture, Rim, TerrainLook};
pub use material_look::{MaterialLook, Pattern};
pub use mesh::TerrainMesh;

use crate::piece::InheritOnPieces;
use crate::schedule::{DestructibleSystems, EditStep};

/// The components that say how terrain is drawn. They need no renderer.
pub(crate) struct LookPlugin(pub InternedScheduleLabel);

impl Plugin for LookPlugin {
    fn build(&self, app: &mut App) {
        let backdrops = (backdrop::retake_for_new_levels, backdrop::take_backdrops);
        app.register_type::<TerrainLook>()
            .register_type::<Backdrop>()
            .register_type::<TerrainMesh>()
            .inherit_on_pieces::<TerrainLook>()
            .inherit_on_pieces::<Visibility>()
            .inherit_on_pieces::<RenderLayers>()
            .add_systems(self.0, backdrops.chain().in_set(EditStep::Before));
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

        app.init_resource::<drawing::Drawings>()
            .init_resource::<mesh::NewShapes>()
            .configure_sets(
                PostUpdate,
                DestructibleSystems::Draw
                    .after(VisibilitySystems::VisibilityPropagate)
                    .before(VisibilitySystems::CheckVisibility)
                    .before(AssetEventSystems),
            )
            .add_systems(
                PostUpdate,
                (
                    (mesh::despawn_copies, drawing::draw_terrains).before(BuildShapes),
                    mesh::finish_shapes.after(BuildShapes),
                )
                    .in_set(DestructibleSystems::Draw),
            );
    }
}

fn init_missing_asset<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
