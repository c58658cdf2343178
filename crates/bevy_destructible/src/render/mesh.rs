//! The entities that hold a terrain's meshes.
//!
//! They are not children of the terrain. So its `Children` are the game's own, and cloning or
//! saving it brings no meshes along. In return, its transform, visibility and render layers are
//! copied to them here.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::layer::MeshLayer;

/// Marks an entity that draws one layer of a tile of a terrain, or of part of one. Its `Mesh2d` is in the terrain's
/// own space.
///
/// The plugin spawns and despawns these, and they are not the terrain's children. There is no need
/// to save them: copies that are cloned or loaded from a saved world are despawned, and one that the
/// game despawns comes back.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible::render::mesh"]
pub struct TerrainMesh {
    /// The terrain that is drawn.
    #[entities]
    pub terrain: Entity,
    /// What of it is drawn.
    #[reflect(ignore, clone, default = "MeshLayer::unknown")]
    pub layer: MeshLayer,
}

/// Tells the plugin's own mesh entities from copies: it is neither cloned nor reflected.
#[derive(Component)]
#[cfg_attr(feature = "picking", require(Pickable = Pickable::IGNORE))]
pub(super) struct Genuine;

pub(super) fn despawn_copies(
    copies: Query<Entity, (With<TerrainMesh>, Without<Genuine>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    for entity in &copies {
        commands.entity(entity).try_despawn();
    }
}

/// Despawns a mesh so that it is not missed.
pub(super) fn dismiss(mesh: Entity, commands: &mut Commands) {
    commands.entity(mesh).try_remove::<TerrainMesh>().try_despawn();
}

/// What a terrain's mesh entities copy from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Inherited {
    pub(super) transform: GlobalTransform,
    pub(super) is_visible: bool,
    pub(super) layers: RenderLayers,
}

impl Inherited {
    /// Gives `entity` whatever differs from `old`, or everything.
    pub(super) fn copy_to(&self, entity: &mut EntityCommands, old: Option<&Self>) {
        if old.is_none_or(|old| old.transform != self.transform) {
            entity.try_insert(self.transform);
        }
        if old.is_none_or(|old| old.is_visible != self.is_visible || old.layers != self.layers) {
            // Visibility has been propagated already in this frame, so its result is set too.
            let visibility = match self.is_visible {
                true => (Visibility::Visible, InheritedVisibility::VISIBLE),
                false => (Visibility::Hidden, InheritedVisibility::HIDDEN),
            };
            entity.try_insert((visibility, self.layers.clone()));
        }
    }
}
