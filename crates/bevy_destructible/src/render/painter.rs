//! Spawns and changes the mesh entities of one terrain, and their materials.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::transform::components::TransformTreeChanged;

use super::layer::MeshLayer;
use super::look::TerrainLook;
use super::material_look::CustomMaterial;
use super::mesh::{Genuine, Inherited, TerrainMesh, dismiss};
use super::meshing::{Page, Sheet};
use super::page_texture::PageTexture;
use super::shading::{Shading, Style};

#[derive(SystemParam)]
pub(super) struct Output<'w, 's> {
    pub commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    shadings: ResMut<'w, Assets<Shading>>,
    pub images: ResMut<'w, Assets<Image>>,
}

/// What a terrain's meshes are drawn with.
#[derive(Default)]
pub(super) struct Paints {
    materials: HashMap<Sheet, SheetMaterial>,
    pages: HashMap<Sheet, PageTexture>,
}

enum SheetMaterial {
    BuiltIn(Handle<Shading>, Box<Shading>),
    Custom(CustomMaterial),
}

pub(super) struct Painter<'a, 'w, 's> {
    pub output: &'a mut Output<'w, 's>,
    pub terrain: Entity,
    pub style: Style<'a>,
    pub inherited: &'a Inherited,
    pub paints: &'a mut Paints,
}

impl Painter<'_, '_, '_> {
    /// Whether a layer needs a material of another type or handle, and so new entities.
    pub fn has_other_custom_materials(&self) -> bool {
        self.paints.materials.iter().any(|(sheet, material)| {
            let wanted = custom_material(self.style.look, sheet.layer);
            match material {
                SheetMaterial::BuiltIn(..) => wanted.is_some(),
                SheetMaterial::Custom(old) => wanted.as_ref() != Some(old),
            }
        })
    }

    /// Changes the built-in materials in place, which leaves the meshes alone.
    pub fn update_materials(&mut self, changed_images: &[AssetId<Image>]) {
        let Paints { materials, pages } = &mut *self.paints;
        for (sheet, material) in materials {
            let SheetMaterial::BuiltIn(handle, old) = material else { continue };
            let new = Shading::new(self.style, sheet.layer, pages.get(sheet), &self.output.images);
            // An image that was reloaded is another texture on the GPU, and has to be bound anew.
            if (new != **old || changed_images.iter().any(|image| new.shows(*image)))
                && let Some(mut asset) = self.output.shadings.get_mut(handle.id())
            {
                *asset = new.clone();
                **old = new;
            }
        }
    }

    fn add_material(&mut self, entity: Entity, sheet: Sheet) {
        let Paints { materials, pages } = &mut *self.paints;
        let material = materials.entry(sheet).or_insert_with(|| {
            let custom = custom_material(self.style.look, sheet.layer);
            custom.map(SheetMaterial::Custom).unwrap_or_else(|| {
                let new =
                    Shading::new(self.style, sheet.layer, pages.get(&sheet), &self.output.images);
                SheetMaterial::BuiltIn(self.output.shadings.add(new.clone()), Box::new(new))
            })
        });
        let mut entity = self.output.commands.entity(entity);
        match material {
            SheetMaterial::BuiltIn(handle, _) => {
                entity.try_insert(MeshMaterial2d(handle.clone()));
            }
            SheetMaterial::Custom(custom) => custom.insert_into(&mut entity),
        }
    }

    /// Shows `mesh` on the `old` entity or on a new one, and returns that entity.
    pub fn show(&mut self, old: Option<Entity>, sheet: Sheet, mesh: Mesh) -> Entity {
        let Output { commands, meshes, .. } = &mut *self.output;
        let mesh = Mesh2d(meshes.add(mesh));
        if let Some(old) = old {
            // Inserting it would bring back the components that it requires.
            commands.entity(old).queue_silenced(|mut entity: EntityWorldMut| {
                if let Some(mut old) = entity.get_mut::<Mesh2d>() {
                    *old = mesh;
                }
            });
            return old;
        }
        let mark = TerrainMesh { terrain: self.terrain, layer: sheet.layer };
        let mut entity = commands.spawn((mark, Genuine, mesh));
        // With a `Transform`, propagation would overwrite the terrain's `GlobalTransform`.
        entity.try_remove::<(Transform, TransformTreeChanged)>();
        self.inherited.copy_to(&mut entity, None);
        let entity = entity.id();
        self.add_material(entity, sheet);
        entity
    }

    pub fn remove(&mut self, entity: Entity) {
        dismiss(entity, &mut self.output.commands);
    }

    /// Sets or drops the texture of a sheet that is a page.
    pub fn set_page(&mut self, sheet: Sheet, page: Option<Page>, step: f64) {
        let (Paints { materials, pages }, images) = (&mut *self.paints, &mut *self.output.images);
        match (page, pages.get(&sheet)) {
            (Some(page), Some(old)) => old.rewrite(page, images),
            (Some(page), None) => _ = pages.insert(sheet, PageTexture::new(page, step, images)),
            (None, _) => _ = (pages.remove(&sheet), materials.remove(&sheet)),
        }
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
