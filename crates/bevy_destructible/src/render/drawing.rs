//! The system that keeps every terrain's meshes and materials in step with it.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::backdrop::Backdrop;
use super::look::TerrainLook;
use super::mesh::{Genuine, Inherited, TerrainMesh, dismiss};
use super::meshing::Plan;
use super::page_texture::is_page;
use super::painter::{Output, Painter, Paints};
use super::pixel_art::PixelArt;
use super::shading::Style;
use super::stain::Stains;
use super::tiles::TileMeshes;
use crate::budget::{BuildBudget, Stage};
use crate::piece::TerrainPiece;
use crate::terrain::{Loading, Mobile, Terrain};
use crate::tiles::point;

/// What is drawn for each terrain. It is kept off the terrains' entities, which can therefore be
/// cloned, saved and despawned without regard to it.
#[derive(Resource, Default)]
pub(super) struct Drawings(EntityHashMap<Drawing>);

#[derive(Default)]
struct Drawing {
    /// Of the terrain, and of its backdrop.
    meshes: [TileMeshes; 2],
    paints: Paints,
    inherited: Inherited,
    has_backdrop: bool,
    has_stains: bool,
    art: Option<PixelArt>,
    /// The terrain's grid step, and its look if that has to be fitted to the step.
    step: f64,
    fitted: Option<Box<TerrainLook>>,
    /// One of its meshes has been despawned by the game.
    lacks_meshes: bool,
}

#[derive(QueryData)]
pub(super) struct Subject {
    entity: Entity,
    terrain: Ref<'static, Terrain>,
    look: Ref<'static, TerrainLook>,
    art: Option<&'static PixelArt>,
    backdrop: Option<Ref<'static, Backdrop>>,
    stains: Option<Ref<'static, Stains>>,
    transform: &'static GlobalTransform,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
    is_piece: Has<TerrainPiece>,
    is_mobile: Has<Mobile>,
}

impl SubjectItem<'_, '_> {
    /// The terrain, and its backdrop.
    fn shapes(&self) -> [Option<&Terrain>; 2] {
        [Some(&*self.terrain), self.backdrop.as_ref().and_then(|it| it.shape.as_ref())]
    }
}

pub(super) fn draw_terrains(
    subjects: Query<Subject>,
    loading: Query<(), With<Loading>>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    budget: Option<ResMut<BuildBudget>>,
    mut drawings: ResMut<Drawings>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    mut output: Output,
) {
    drawings.0.retain(|entity, drawing| {
        let is_kept = !drawing.lacks_meshes && subjects.contains(*entity);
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
        .filter(|&id| !output.images.get(id).is_some_and(is_page))
        .collect();

    let mut backlog = Vec::new();
    for subject in &subjects {
        let is_new = !drawings.0.contains_key(&subject.entity);
        let drawing = drawings.0.entry(subject.entity).or_default();
        drawing.place(&subject, &mut output.commands);
        let can_wait = budget.is_some() && !subject.is_piece && !subject.is_mobile;
        drawing.update(&subject, is_new, can_wait, &changed_images, &mut output);

        for (part, (meshes, shape)) in drawing.meshes.iter().zip(subject.shapes()).enumerate() {
            backlog.extend(meshes.tiles.backlog().iter().filter_map(|&tile| {
                let middle = Vec2::from(point(meshes.tiles.square(tile).center(), shape?.step()));
                let middle = subject.transform.transform_point(middle.extend(0.0)).xy();
                Some(((subject.entity, part, tile), middle))
            }));
        }
    }

    let Some(mut budget) = budget else { return };
    let eyes = cameras.iter().filter(|(camera, _)| camera.is_active);
    let places = eyes.map(|(_, at)| at.translation().xy()).collect();
    budget.spend(Stage::Meshes, places, !loading.is_empty(), backlog, |batch| {
        let mut batch = batch.to_vec();
        batch.sort_unstable();
        for tiles in batch.chunk_by(|p, q| (p.0, p.1) == (q.0, q.1)) {
            let (entity, part, _) = tiles[0];
            if let (Ok(subject), Some(drawing)) =
                (subjects.get(entity), drawings.0.get_mut(&entity))
                && let Some(shape) = subject.shapes()[part]
            {
                let (meshes, mut painter) = drawing.painter(&subject, &mut output);
                tiles.iter().for_each(|&(.., tile)| meshes[part].tiles.hasten(tile));
                meshes[part].build(shape, &mut painter);
            }
        }
    });
}

impl Drawing {
    fn entities(&self) -> impl Iterator<Item = Entity> {
        self.meshes.iter().flat_map(TileMeshes::entities)
    }

    fn place(&mut self, subject: &SubjectItem, commands: &mut Commands) {
        let inherited = Inherited {
            transform: *subject.transform,
            is_visible: subject.visibility.get(),
            layers: subject.layers.cloned().unwrap_or_default(),
        };
        if inherited != self.inherited {
            for mesh in self.entities() {
                inherited.copy_to(&mut commands.entity(mesh), Some(&self.inherited));
            }
            self.inherited = inherited;
        }
    }

    fn painter<'a, 'w, 's>(
        &'a mut self,
        subject: &'a SubjectItem,
        output: &'a mut Output<'w, 's>,
    ) -> (&'a mut [TileMeshes; 2], Painter<'a, 'w, 's>) {
        let Self { meshes, paints, inherited, fitted, .. } = self;
        let style = Style {
            look: fitted.as_deref().unwrap_or(&subject.look),
            backdrop_tint: subject.backdrop.as_ref().map_or(Color::WHITE, |it| it.tint),
            pixel: subject.art.and_then(PixelArt::valid_size),
        };
        (meshes, Painter { output, terrain: subject.entity, style, inherited, paints })
    }

    /// Builds all that differs, except new tiles if those `can_wait`.
    fn update(
        &mut self,
        subject: &SubjectItem,
        is_new: bool,
        mut can_wait: bool,
        changed_images: &[AssetId<Image>],
        output: &mut Output,
    ) {
        let SubjectItem { terrain, look, art, backdrop, stains, .. } = subject;
        let had_backdrop = std::mem::replace(&mut self.has_backdrop, backdrop.is_some());
        let had_stains = std::mem::replace(&mut self.has_stains, stains.is_some());
        let is_refitted = self.step != terrain.step() || look.is_changed();
        if is_refitted {
            (self.step, self.fitted) = (terrain.step(), look.fitted(terrain.step()).map(Box::new));
        }
        let is_restyled = std::mem::replace(&mut self.art, art.copied()) != self.art || is_refitted;
        let is_backdrop_changed = backdrop.as_ref().map_or(had_backdrop, Ref::is_changed);
        let is_restained = stains.as_ref().map_or(had_stains, Ref::is_changed);
        let is_changed = terrain.is_changed() || is_restained || is_restyled;
        let mut is_stale = [is_new || is_changed, is_new || is_backdrop_changed];

        let (meshes, mut painter) = self.painter(subject, output);
        if is_restyled && painter.has_other_custom_materials() {
            meshes.iter_mut().for_each(|meshes| meshes.clear(&mut painter));
            *painter.paints = Paints::default();
            (is_stale, can_wait) = ([true; 2], false);
        }
        if is_restyled || is_backdrop_changed || !changed_images.is_empty() {
            painter.update_materials(changed_images);
        }
        for (part, (meshes, shape)) in meshes.iter_mut().zip(subject.shapes()).enumerate() {
            if !is_stale[part] && (can_wait || meshes.tiles.backlog().is_empty()) {
                continue;
            }
            let Some(shape) = shape else {
                meshes.clear(&mut painter);
                continue;
            };
            let (plan, stains) = match part {
                0 => (Plan::for_terrain(painter.style.look, *art, shape.step()), stains.as_deref()),
                _ => (Plan::for_backdrop(), None),
            };
            let was_drawn = meshes.tiles.backlog().is_empty() && meshes.entities().next().is_some();
            // A new look must not make what is on the screen vanish for a while.
            let is_replanned = meshes.follow(shape, plan, stains, &mut painter) && was_drawn;
            if !can_wait || is_replanned || meshes.tiles.backlog().len() == 1 {
                meshes.tiles.hasten_all();
            }
            meshes.build(shape, &mut painter);
        }
    }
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
