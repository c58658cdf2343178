//! Levels from images.

use super::placement::{Placement, terrain_for};
use super::raster::Raster;
use super::settings::color_distance;
use super::{Level, LevelError, LevelSettings, LevelWarning};
use crate::values::{MaterialId, Point};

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
    /// Pixels that touch diagonally are joined. With [`LevelSettings::exact_outline`], every pixel
    /// is a square instead.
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
        let size = Point::new(image.width.into(), image.height.into());
        let placement = Placement::new(size, settings);
        let solid = settings.solid.resolved(image.width as usize, image.rgba);
        let mut used = vec![false; settings.materials.len()];
        let raster = Raster::new(image.width as usize, image.height as usize, |y, row| {
            solid.classify(image.row_from_bottom(y), row);
            if let Some(mask) = mask {
                apply_mask(mask.row_from_bottom(y), row, settings, &mut used);
            }
        });
        let place = |point| placement.place(point);
        let terrain = raster.trace(settings.exact_outline, place, terrain_for(settings.scale)?)?;

        let unused_mask = mask.is_some() && settings.materials.is_empty();
        let warnings = unused_mask.then_some(LevelWarning::UnusedMask).into_iter();
        let warnings = warnings
            .chain(settings.unused_colors(&used))
            .chain(settings.unused(&["solid"]))
            .collect();
        let level = Self { terrain, bounds: placement.bounds(), colors: Vec::new(), warnings };
        level.check_for_air().finish(settings)
    }
}

/// Gives solid pixels the mask's materials, and marks each listed colour that it meets as `used`.
fn apply_mask(mask: &[[u8; 4]], row: &mut [u8], settings: &LevelSettings, used: &mut [bool]) {
    // Masks are mostly flat colour, so a colour is looked up once for a whole chunk if it can be.
    const CHUNK: usize = 32;
    let mut paint = |cells: &mut [u8], color| {
        let MaterialId(material) = listed(color, settings).map_or(MaterialId::GROUND, |index| {
            used[index] = true;
            settings.materials[index].material
        });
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

/// Which of the listed colours a pixel of the mask has.
fn listed([r, g, b, alpha]: [u8; 4], settings: &LevelSettings) -> Option<usize> {
    let distances = settings.materials.iter().map(|entry| color_distance(entry.color, [r, g, b]));
    let near = distances.enumerate().filter(|it| alpha >= 128 && it.1 <= settings.mask_tolerance);
    near.min_by_key(|it| it.1).map(|it| it.0)
}
