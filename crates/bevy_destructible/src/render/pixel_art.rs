//! The setting for games in pixel art.

use bevy::prelude::*;

/// Put this beside a [`TerrainLook`](crate::TerrainLook) to draw it in crisp squares at any zoom.
///
/// Pictures and textures are not smoothed, whatever their samplers. Patterns, the band, the scorch and
/// stains have one colour in each square of the terrain's own pixel grid, and the outline is whole
/// pixels wide with square corners. Pieces inherit it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_destructible"]
pub struct PixelArt {
    /// The side of a pixel, in the terrain's own units. Unless it is a positive number, the terrain is
    /// drawn smoothly.
    pub size: f32,
}

impl PixelArt {
    /// Pixels of this [`size`](Self::size), with a corner at the terrain's origin.
    pub const fn new(size: f32) -> Self {
        Self { size }
    }

    pub(super) fn valid_size(&self) -> Option<f32> {
        Some(self.size).filter(|size| size.is_normal() && *size > 0.0)
    }
}

impl Default for PixelArt {
    fn default() -> Self {
        Self::new(1.0)
    }
}
