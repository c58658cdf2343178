//! A level's picture, from its pixels to a texture.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use terrain_core::LevelSettings;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use super::decode::Rgba;
use crate::render::Picture;

/// Marks the images that are levels' pictures, unless they are translucent.
const LABEL: &str = "level picture";
/// The longest side of a texture that desktop GPUs take.
const MAX_TEXTURE_SIDE: u32 = 16_384;

/// What a [`Level`](super::Level) keeps in order to be drawn.
pub(super) struct Appearance {
    /// The picture, until it is first drawn. It is no labelled asset, as the app may have no images.
    pixels: Option<Rgba>,
    pub image: Option<Handle<Image>>,
    pub enabled: bool,
    pub scale: f32,
}

impl std::fmt::Debug for Appearance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Appearance").field("image", &self.image).finish_non_exhaustive()
    }
}

impl Appearance {
    pub fn new(picture: Option<Rgba>, settings: &LevelSettings, enabled: bool) -> Self {
        let pixels = picture
            .filter(|picture| enabled && !picture.bytes.is_empty())
            .map(|picture| shrink(picture, MAX_TEXTURE_SIDE));
        Self { pixels, image: None, enabled, scale: settings.scale as f32 }
    }

    /// The picture, which the first call moves into `images`.
    pub fn picture(&mut self, images: &mut Assets<Image>) -> Option<Handle<Image>> {
        if let Some(pixels) = self.pixels.take() {
            self.image = Some(images.add(image_of(pixels)));
        }
        self.image.clone()
    }
}

fn image_of(Rgba { size, bytes }: Rgba) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let is_between = |pixel: &[u8; 4]| (1..u8::MAX).contains(&pixel[3]);
    let is_translucent = bytes.as_chunks().0.iter().any(is_between);
    let mut image =
        Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, default());
    image.texture_descriptor.label =
        Some(if is_translucent { Picture::TRANSLUCENT } else { LABEL });
    image
}

/// Shrinks the pictures that this GPU cannot take, just before they are sent to it. Where they are
/// made, its limit is not known.
pub(super) fn fit_pictures(
    mut events: MessageReader<AssetEvent<Image>>,
    mut images: ResMut<Assets<Image>>,
    device: Res<RenderDevice>,
) {
    let limit = device.limits().max_texture_dimension_2d;
    for event in events.read() {
        if let AssetEvent::Added { id } = event
            && let Some(image) = images.get_mut_untracked(*id)
            && matches!(image.texture_descriptor.label, Some(LABEL | Picture::TRANSLUCENT))
            && image.size().max_element() > limit
            && let Some(bytes) = image.data.take()
        {
            let small = image_of(shrink(Rgba { size: image.size(), bytes }, limit));
            (image.data, image.texture_descriptor.size) =
                (small.data, small.texture_descriptor.size);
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
