//! The system that keeps every terrain's meshes and materials in step with it.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::transform::components::TransformTreeChanged;

use super::material_look::CustomMaterial;
use super::mesh::{Genuine, Inherited};
use super::meshing::{LayerShape, Plan};
use super::outliner::Outliner;
use super::shading::Shading;
use super::tiles::{MeshStore, TileMeshes};
use super::{Backdrop, MeshLayer, TerrainLook, TerrainMesh};
use crate::terrain::Terrain;

/// What is drawn for each terrain. It is kept off the terrains' entities, which can therefore be
/// cloned, saved and despawned without regard to it.
#[derive(Resource, Default)]
pub(super) struct Drawings(EntityHashMap<Drawing>);

#[derive(Default)]
struct Drawing {
    terrain: TileMeshes,
    backdrop: TileMeshes,
    has_backdrop: bool,
    inherited: Inherited,
    materials: HashMap<MeshLayer, LayerMaterial>,
    /// One of its meshes has been despawned by the game.
    lacks_meshes: bool,
}

impl Drawing {
    fn entities(&self) -> impl Iterator<Item = Entity> {
        self.terrain.entities().chain(self.backdrop.entities())
    }
}

enum LayerMaterial {
    BuiltIn(Handle<Shading>, Box<Shading>),
    Custom(CustomMaterial),
}

#[derive(SystemParam)]
pub(super) struct Output<'w, 's> {
    commands: Commands<'w, 's>,
    outliner: ResMut<'w, Outliner>,
    meshes: ResMut<'w, Assets<Mesh>>,
    shadings: ResMut<'w, Assets<Shading>>,
    images: Res<'w, Assets<Image>>,
}

pub(super) fn draw_terrains(
    terrains: Query<(
        Entity,
        Ref<Terrain>,
        Ref<TerrainLook>,
        Option<Ref<Backdrop>>,
        &GlobalTransform,
        &InheritedVisibility,
        Option<&RenderLayers>,
    )>,
    mut drawings: ResMut<Drawings>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    mut output: Output,
) {
    drawings.0.retain(|entity, drawing| {
        let is_kept = !drawing.lacks_meshes && terrains.contains(*entity);
        if !is_kept {
            drawing.entities().for_each(|entity| dismiss(entity, &mut output.commands));
        }
        is_kept
    });
    let changed_images: Vec<AssetId<Image>> = image_events
        .read()
        .filter_map(|event| match event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(*id),
            _ => None,
        })
        .collect();

    for (entity, terrain, look, backdrop, transform, visibility, layers) in &terrains {
        let mut is_new = !drawings.0.contains_key(&entity);
        let drawing = drawings.0.entry(entity).or_default();
        let is_backdrop_changed = backdrop.as_ref().map_or(drawing.has_backdrop, Ref::is_changed);
        drawing.has_backdrop = backdrop.is_some();

        let inherited = Inherited {
            transform: *transform,
            is_visible: visibility.get(),
            layers: layers.cloned().unwrap_or_default(),
        };
        if inherited != drawing.inherited {
            for mesh in drawing.entities() {
                inherited.copy_to(&mut output.commands.entity(mesh), Some(&drawing.inherited));
            }
            drawing.inherited = inherited;
        }

        let mut painter = Painter {
            output: &mut output,
            terrain: entity,
            look: &look,
            tint: backdrop.as_ref().map_or(Color::WHITE, |backdrop| backdrop.tint),
            inherited: &drawing.inherited,
            materials: &mut drawing.materials,
        };
        if look.is_changed() && painter.has_other_custom_materials() {
            drawing.terrain.clear(&mut painter);
            drawing.backdrop.clear(&mut painter);
            painter.materials.clear();
            is_new = true;
        }
        if look.is_changed() || is_backdrop_changed || !changed_images.is_empty() {
            painter.update_materials(&changed_images);
        }
        if is_new || terrain.is_changed() || look.is_changed() {
            drawing.terrain.update(
                &terrain,
                Plan::for_terrain(&look, terrain.step()),
                &mut painter,
            );
        }
        if is_new || is_backdrop_changed {
            match backdrop.as_ref().and_then(|backdrop| backdrop.shape.as_ref()) {
                Some(shape) => drawing.backdrop.update(shape, Plan::for_backdrop(), &mut painter),
                None => drawing.backdrop.clear(&mut painter),
            }
        }
    }
}

/// Spawns and changes the mesh entities of one terrain.
struct Painter<'a, 'w, 's> {
    output: &'a mut Output<'w, 's>,
    terrain: Entity,
    look: &'a TerrainLook,
    tint: Color,
    inherited: &'a Inherited,
    materials: &'a mut HashMap<MeshLayer, LayerMaterial>,
}

impl Painter<'_, '_, '_> {
    /// Whether a layer needs a material of another type or handle, and so new entities.
    fn has_other_custom_materials(&self) -> bool {
        self.materials.iter().any(|(layer, material)| match material {
            LayerMaterial::BuiltIn(..) => custom_material(self.look, *layer).is_some(),
            LayerMaterial::Custom(old) => custom_material(self.look, *layer).as_ref() != Some(old),
        })
    }

    /// Changes the built-in materials in place, which leaves the meshes alone.
    fn update_materials(&mut self, changed_images: &[AssetId<Image>]) {
        for (layer, material) in self.materials.iter_mut() {
            let LayerMaterial::BuiltIn(handle, old) = material else { continue };
            let new = Shading::new(self.look, *layer, self.tint, &self.output.images);
            // An image that was reloaded is another texture on the GPU, and has to be bound anew.
            if (new != **old || changed_images.iter().any(|image| new.shows(*image)))
                && let Some(mut asset) = self.output.shadings.get_mut(handle.id())
            {
                *asset = new.clone();
                **old = new;
            }
        }
    }

    fn add_material(&mut self, entity: Entity, layer: MeshLayer) {
        let material = self.materials.entry(layer).or_insert_with(|| {
            custom_material(self.look, layer).map(LayerMaterial::Custom).unwrap_or_else(|| {
                let shading = Shading::new(self.look, layer, self.tint, &self.output.images);
                LayerMaterial::BuiltIn(self.output.shadings.add(shading.clone()), Box::new(shading))
            })
        });
        let mut entity = self.output.commands.entity(entity);
        match material {
            LayerMaterial::BuiltIn(handle, _) => {
                entity.try_insert(MeshMaterial2d(handle.clone()));
            }
            LayerMaterial::Custom(custom) => custom.insert_into(&mut entity),
        }
    }
}

impl MeshStore for Painter<'_, '_, '_> {
    fn show(
        &mut self,
        old: Option<Entity>,
        layer: MeshLayer,
        geometry: LayerShape,
    ) -> Option<Entity> {
        let Output { commands, outliner, meshes, .. } = &mut *self.output;
        let mesh = Mesh2d(meshes.add(match geometry {
            LayerShape::Line(shape, space) => space.finish(outliner.tessellate(*shape)?)?,
            LayerShape::Mesh(mesh) => *mesh,
        }));
        if let Some(old) = old {
            // Inserting it would bring back the components that it requires.
            commands.entity(old).queue_silenced(|mut entity: EntityWorldMut| {
                if let Some(mut old) = entity.get_mut::<Mesh2d>() {
                    *old = mesh;
                }
            });
            return Some(old);
        }
        let mut entity =
            commands.spawn((TerrainMesh { terrain: self.terrain, layer }, Genuine, mesh));
        // With a `Transform`, propagation would overwrite the terrain's `GlobalTransform`.
        entity.try_remove::<(Transform, TransformTreeChanged)>();
        self.inherited.copy_to(&mut entity, None);
        let entity = entity.id();
        self.add_material(entity, layer);
        Some(entity)
    }

    fn remove(&mut self, entity: Entity) {
        dismiss(entity, &mut self.output.commands);
    }
}

/// Despawns a mesh so that it is not missed.
fn dismiss(mesh: Entity, commands: &mut Commands) {
    commands.entity(mesh).try_remove::<TerrainMesh>().try_despawn();
}

/// Has a terrain drawn anew when the game despawns one of its meshes.
pub(super) fn note_lost_mesh(
    remove: On<Remove, Genuine>,
    meshes: Query<&TerrainMesh, Allow<Disabled>>,
    mut drawings: ResMut<Drawings>,
) {
    if let Some(drawing) =
        meshes.get(remove.entity).ok().and_then(|mesh| drawings.0.get_mut(&mesh.terrain))
    {
        drawing.lacks_meshes = true;
    }
}

fn custom_material(look: &TerrainLook, layer: MeshLayer) -> Option<CustomMaterial> {
    match layer {
        MeshLayer::Fill(material) if look.picture_over(material).is_none() => {
            look.material(material).custom
        }
        _ => None,
    }
}
