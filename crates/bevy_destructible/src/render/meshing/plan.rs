//! The part of a look that decides the shapes of meshes.

use terrain_core::cells::TILE_STEPS;

use crate::render::look::{Rim, TerrainLook};
use crate::render::pixel_art::PixelArt;

/// Widths are in grid steps, and one of zero draws nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::render) struct Plan {
    pub(super) is_backdrop: bool,
    pub(super) band: f64,
    pub(super) band_materials: Vec<u8>,
    pub(super) scorch: f64,
    pub(super) outline: f64,
    pub(super) is_mitred: bool,
}

impl Plan {
    pub fn for_backdrop() -> Self {
        Self { is_backdrop: true, ..Self::default() }
    }

    pub fn for_terrain(look: &TerrainLook, art: Option<&PixelArt>, step: f64) -> Self {
        // A quarter of the smallest tile, so that a rim depends on the eight tiles around at most.
        let widest = f64::from(TILE_STEPS / 4);
        let pixel = art.and_then(PixelArt::valid_size).map(|size| f64::from(size) / step);
        let width = |rim: Option<Rim>, unit: Option<f64>| {
            let width = rim.map(|rim| f64::from(rim.width) / step).filter(|width| *width >= 1.0);
            let whole = |width: f64| unit.map_or(width, |it| (width / it).round().max(1.0) * it);
            width.map_or(0.0, |width| whole(width).min(widest))
        };
        Self {
            is_backdrop: false,
            band: width(look.band, pixel),
            band_materials: look.band_materials.clone(),
            scorch: width(look.scorch, None),
            // Whole pixels on each side of the surface.
            outline: width(look.outline, pixel.map(|pixel| 2.0 * pixel)),
            is_mitred: pixel.is_some(),
        }
    }

    /// How far outside a tile an edge can still change the tile's meshes.
    pub fn reach(&self) -> i32 {
        self.band.max(self.scorch).ceil() as i32
    }
}
