//! Levels from images.

use super::placement::{Placement, terrain_for};
use super::raster::{Around, Raster};
use super::settings::color_distance;
use super::smooth::Smoother;
use super::{Level, LevelError, LevelSettings, LevelWarning};
use crate::edit::{Brush, Edit};
use crate::values::{FillRule, MaterialId, Point, Surface};
use std::collections::BTreeMap;

/// A borrowed image: sRGB with straight alpha, four bytes a pixel, the top row first.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    width: u32,
    height: u32,
    rgba: &'a [[u8; 4]],
}

impl<'a> Pixels<'a> {
    /// Fails if the image is too large, or `rgba` has the wrong length.
    pub fn new(width: u32, height: u32, rgba: &'a [u8]) -> Result<Self, LevelError> {
        let expected = Self::byte_count(width, height)?;
        if rgba.len() != expected {
            return Err(LevelError::WrongLength { expected, found: rgba.len() });
        }
        Ok(Self { width, height, rgba: rgba.as_chunks().0 })
    }

    /// The bytes in an image of this size. Fails if it is too large, so a decoder can ask before
    /// it allocates.
    pub fn byte_count(width: u32, height: u32) -> Result<usize, LevelError> {
        let count = u64::from(width) * u64::from(height);
        if width.max(height) > Level::MAX_SIDE || count > Level::MAX_PIXELS {
            return Err(LevelError::TooLarge { width, height });
        }
        Ok(count as usize * 4)
    }

    fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    fn row_from_bottom(self, y: usize) -> &'a [[u8; 4]] {
        let width = self.width as usize;
        &self.rgba[(self.height as usize - 1 - y) * width..][..width]
    }
}

impl std::fmt::Debug for Pixels<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Pixels({} x {})", self.width, self.height)
    }
}

impl Level {
    /// Traces an image.
    ///
    /// The centre of every pixel keeps its material, so outlines stay within a pixel of the
    /// picture and nothing is lost, however thin. Steps become slopes and corners stay corners.
    /// Pixels that touch diagonally are joined.
    ///
    /// Solid is [`MaterialId::GROUND`], except where `mask` is at least half opaque and near a
    /// colour of [`LevelSettings::materials`]. A mask adds no solid.
    pub fn from_pixels(
        image: Pixels<'_>,
        mask: Option<Pixels<'_>>,
        settings: &LevelSettings,
    ) -> Result<Self, LevelError> {
        settings.check()?;
        if let Some(mask) = mask.filter(|mask| mask.size() != image.size()) {
            return Err(LevelError::MaskSize { image: image.size(), mask: mask.size() });
        }
        let unused_mask = mask.is_some() && settings.materials.is_empty();
        let size = Point::new(image.width.into(), image.height.into());
        let placement = Placement::new(size, settings);
        let layers = trace(&classify(image, mask, settings), placement)?;

        // Ground comes first and holds all the solid, so that no gap can open between materials.
        let mut terrain = terrain_for(settings.scale)?;
        for (material, rings) in layers {
            let brush = Brush::rings(rings, FillRule::NonZero);
            let edit = match MaterialId(material) {
                MaterialId::GROUND => Edit::replace(brush, MaterialId::GROUND),
                other => Edit::paint(brush, other),
            };
            terrain.edit(&edit.with_surface(Surface::Original))?;
        }
        let warnings = unused_mask.then_some(LevelWarning::UnusedMask).into_iter().collect();
        Self { terrain, bounds: placement.bounds(), colors: Vec::new(), warnings }.finish(settings)
    }
}

fn classify(image: Pixels<'_>, mask: Option<Pixels<'_>>, settings: &LevelSettings) -> Raster {
    Raster::new(image.width as usize, image.height as usize, |y, row| {
        settings.solid.classify(image.row_from_bottom(y), row);
        if let Some(mask) = mask {
            apply_mask(mask.row_from_bottom(y), row, settings);
        }
    })
}

fn apply_mask(mask: &[[u8; 4]], row: &mut [u8], settings: &LevelSettings) {
    // Masks are mostly flat colour, so a colour is looked up once for a whole chunk if it can be.
    const CHUNK: usize = 32;
    let paint = |cells: &mut [u8], color| {
        let MaterialId(material) = mask_material(color, settings);
        for cell in cells {
            *cell = if *cell == MaterialId::AIR.0 { *cell } else { material };
        }
    };
    for (colors, cells) in mask.chunks(CHUNK).zip(row.chunks_mut(CHUNK)) {
        if colors[1..].as_flattened() == colors[..colors.len() - 1].as_flattened() {
            paint(cells, colors[0]);
        } else {
            cells.chunks_mut(1).zip(colors).for_each(|(cell, &color)| paint(cell, color));
        }
    }
}

fn mask_material([r, g, b, alpha]: [u8; 4], settings: &LevelSettings) -> MaterialId {
    let candidates = settings.materials.iter();
    candidates
        .map(|entry| (color_distance(entry.color, [r, g, b]), entry.material))
        .filter(|&(distance, _)| alpha >= 128 && distance <= settings.mask_tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map_or(MaterialId::GROUND, |(_, material)| material)
}

/// The rings of each material by its id. Those of ground go around all the solid.
fn trace(
    raster: &Raster,
    placement: Placement,
) -> Result<BTreeMap<u8, Vec<Vec<Point>>>, LevelError> {
    let borders = raster.borders()?;
    let mut layers = BTreeMap::<_, Vec<_>>::new();
    let mut smoother = Smoother::default();
    let mut vertices = 0;
    for around in [Around::Solid, Around::OtherMaterials] {
        raster.outlines(&borders, around, |material, corners| {
            let mut ring = smoother.ring(corners);
            vertices += ring.len();
            if vertices > Level::MAX_VERTICES {
                return Err(LevelError::TooDetailed);
            }
            ring.iter_mut().for_each(|point| *point = placement.place(*point));
            layers.entry(material.0).or_default().push(ring);
            Ok(())
        })?;
    }
    Ok(layers)
}
