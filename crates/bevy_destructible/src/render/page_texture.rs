//! A page of scorch or stains as an image.

use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::meshing::Page;
use crate::tiles::point;

const LABEL: Option<&str> = Some("terrain page");

pub(super) struct PageTexture {
    pub image: Handle<Image>,
    /// The image's corner in the terrain's space, and the change of UV with position.
    pub map: Vec4,
    /// The least and the greatest position that it is drawn at.
    pub crop: Vec4,
}

impl PageTexture {
    pub fn new(page: Page, step: f64, images: &mut Assets<Image>) -> Self {
        let Page { square, crop, texel, bytes, .. } = page;
        let side = (square.width() / texel + 1) as u32;
        let is_grey = bytes.len() == side.pow(2) as usize;
        let format = if is_grey { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm };
        let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let mut image = Image::new(size, TextureDimension::D2, bytes, format, default());
        (image.sampler, image.texture_descriptor.label) = (ImageSampler::linear(), LABEL);

        let place = |steps: IVec2| Vec2::from(point(steps, step));
        let texel = (f64::from(texel) * step) as f32;
        let scale = Vec2::splat((side as f32 * texel).recip());
        Self {
            image: images.add(image),
            map: (place(square.min) - texel / 2.0, scale).into(),
            crop: (place(crop.min), place(crop.max)).into(),
        }
    }

    /// Bevy writes an image of the same size into the same texture, so it need not be bound anew.
    pub fn rewrite(&self, page: Page, images: &mut Assets<Image>) {
        if let Some(mut image) = images.get_mut(&self.image) {
            image.data = Some(page.bytes);
        }
    }
}

pub(super) fn is_page(image: &Image) -> bool {
    image.texture_descriptor.label == LABEL
}
