//! Draws a level's terrain with its picture or its fill colours.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use terrain_core::LevelSettings;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use super::decode::Rgba;
use super::{Level, LevelLoaded, TerrainLevel};
use crate::render::{Picture, TerrainLook};

/// The longest side of a texture that desktop GPUs take.
const MAX_TEXTURE_SIDE: u32 = 16_384;

/// What a [`Level`] keeps in order to be drawn.
pub(super) struct Appearance {
    /// The picture, until it is first drawn. It is no labelled asset, as the app may have no images.
    pixels: Option<Rgba>,
    image: Option<Handle<Image>>,
    enabled: bool,
    scale: f32,
}

impl std::fmt::Debug for Appearance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Appearance").field("image", &self.image).finish_non_exhaustive()
    }
}

impl Appearance {
    pub fn new(picture: Option<Rgba>, settings: &LevelSettings, enabled: bool) -> Self {
        let pixels =
            picture.filter(|picture| enabled && !picture.bytes.is_empty()).map(|mut picture| {
                settings.solid.pad_picture(picture.size.x, &mut picture.bytes);
                shrink(picture, MAX_TEXTURE_SIDE)
            });
        Self { pixels, image: None, enabled, scale: settings.scale as f32 }
    }

    fn add_picture(&mut self, images: &mut Assets<Image>, max_side: u32) {
        if let Some(Rgba { size, bytes }) = self.pixels.take().map(|all| shrink(all, max_side)) {
            let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
            let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
            self.image =
                Some(images.add(Image::new(size, TextureDimension::D2, bytes, format, usage)));
        }
    }
}

/// Keeps every so many pixels of a picture that is too large for the GPU.
fn shrink(picture: Rgba, max_side: u32) -> Rgba {
    let (from, size) = (picture.size, picture.size.min(UVec2::splat(max_side)));
    if size == from {
        return picture;
    }
    let source = |at: u32, count: u32, all: u32| ((2 * at + 1) * all / (2 * count)) as usize;
    let pixels = picture.bytes.as_chunks::<4>().0;
    let mut bytes = Vec::with_capacity(4 * size.element_product() as usize);
    for y in 0..size.y {
        let row = &pixels[source(y, size.y, from.y) * from.x as usize..];
        bytes.extend((0..size.x).flat_map(|x| row[source(x, size.x, from.x)]));
    }
    Rgba { size, bytes }
}

impl Level {
    /// The look that shows this level's picture or fill colours, for spawning its
    /// [`terrain`](Self::terrain) yourself. The first call moves the picture into `images`.
    pub fn look(&mut self, images: &mut Assets<Image>) -> TerrainLook {
        self.appearance.add_picture(images, MAX_TEXTURE_SIDE);
        self.dress(&TerrainLook::default())
    }

    /// Adds the level's picture and colours to what the user has chosen.
    fn dress(&self, chosen: &TerrainLook) -> TerrainLook {
        let Appearance { image, enabled, scale, .. } = &self.appearance;
        let mut look = match image {
            _ if *chosen != TerrainLook::default() => chosen.clone(),
            Some(image) => TerrainLook::from_picture(image.clone(), self.bounds).scaled(*scale),
            // The artist's colours say where the grass is.
            None if *enabled => TerrainLook::default().with_band(None).scaled(*scale),
            None => TerrainLook::default().scaled(*scale),
        };
        if let Some(image) = image {
            look.picture.get_or_insert_with(|| Picture::new(image.clone(), self.bounds));
        }
        for &(material, color) in self.colors.iter().filter(|_| *enabled) {
            if !look.has_material(material) {
                look.set_material(material, color);
            }
        }
        look
    }
}

/// A terrain's look before and after its last level was added to it.
#[derive(Component, Clone)]
pub(super) struct Dressed {
    chosen: TerrainLook,
    result: TerrainLook,
}

impl Dressed {
    /// What the user has chosen, given the look as it is now.
    fn undo(&self, now: &TerrainLook) -> TerrainLook {
        if *now == self.result {
            return self.chosen.clone();
        }
        let mut chosen = now.clone();
        if now.picture == self.result.picture {
            chosen.picture.clone_from(&self.chosen.picture);
        }
        for material in (1..=u8::MAX).map(terrain_core::MaterialId) {
            let untouched = now.material(material) == self.result.material(material);
            if untouched && !self.chosen.has_material(material) {
                chosen.clear_material(material);
            }
        }
        chosen
    }
}

pub(super) fn dress_levels(
    mut commands: Commands,
    mut loaded: MessageReader<LevelLoaded>,
    mut terrains: Query<(&TerrainLevel, &mut TerrainLook, Option<&Dressed>)>,
    mut levels: ResMut<Assets<Level>>,
    mut images: Option<ResMut<Assets<Image>>>,
    device: Option<Res<RenderDevice>>,
) {
    for &LevelLoaded { terrain } in loaded.read() {
        let Ok((source, mut look, dressed)) = terrains.get_mut(terrain) else { continue };
        // Untracked, or moving the picture would count as a reload.
        let Some(level) = levels.get_mut_untracked(&source.0) else { continue };
        if let Some(images) = &mut images {
            let limit = device.as_ref().map(|device| device.limits().max_texture_dimension_2d);
            level.appearance.add_picture(images, limit.unwrap_or(MAX_TEXTURE_SIDE));
        }
        let chosen = dressed.map_or_else(|| look.clone(), |dressed| dressed.undo(&look));
        *look = level.dress(&chosen);
        commands.entity(terrain).try_insert(Dressed { chosen, result: look.clone() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_too_wide_for_the_gpu_keeps_evenly_spaced_pixels() {
        let pixel = |x: u32, y: u32| [x as u8, (x >> 8) as u8, y as u8, 255];
        let rows = |xs: &[u32]| -> Vec<u8> {
            (0..2).flat_map(|y| xs.iter().flat_map(move |&x| pixel(x, y))).collect()
        };
        let bytes = rows(&(0..32_768).collect::<Vec<_>>());
        let small = shrink(Rgba { size: UVec2::new(32_768, 2), bytes }, MAX_TEXTURE_SIDE);
        assert_eq!(small.size, UVec2::new(16_384, 2));
        assert!(small.bytes == rows(&(1..32_768).step_by(2).collect::<Vec<_>>()));
    }
}
