//! Levels: terrain from images, from grids, from SVG drawings and from a seed.
//!
//! Each source produces rings and hands them to ordinary edits.

mod background;
mod error;
mod from_grid;
mod generator;
mod image;
mod outlines;
mod picture;
mod placement;
mod raster;
#[cfg(feature = "serde")]
mod serde_form;
mod settings;
mod smooth;
#[cfg(feature = "svg")]
mod svg;

pub use error::{LevelError, LevelWarning};
pub use generator::Generator;
pub use image::Pixels;
pub use settings::{LevelSettings, MaterialColor, Solid};

use crate::terrain::Terrain;
use crate::values::{Bounds, MaterialId};

/// A terrain made from an image, a grid or a drawing, and what else the file said.
///
/// ```
/// use terrain_core::{Level, LevelSettings, Pixels};
///
/// let rgba = [255; 4 * 6 * 2];
/// let level = Level::from_pixels(Pixels::new(6, 2, &rgba)?, None, &LevelSettings::default())?;
/// assert_eq!(level.terrain.area(), 12.0);
/// # Ok::<(), terrain_core::LevelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The solid.
    pub terrain: Terrain,
    /// Where the whole image or page lies, in the terrain's units.
    pub bounds: Bounds,
    /// The sRGB fill colour of each material of a drawing. Empty for other levels.
    pub colors: Vec<(MaterialId, [u8; 3])>,
    /// What the level's author should be told.
    pub warnings: Vec<LevelWarning>,
}

impl Level {
    /// The most pixels on a side of an image.
    pub const MAX_SIDE: u32 = 32_768;
    /// The most pixels in an image: 16384 x 16384.
    pub const MAX_PIXELS: u64 = 1 << 28;
    /// The longest outline of an image, in pixel sides.
    pub const MAX_OUTLINE: usize = 8_000_000;
    /// The most vertices in the outlines of an image or a drawing.
    pub const MAX_VERTICES: usize = 2_000_000;

    /// Warns of a picture with next to no air, which nearly always has a background. For the Bevy plugin,
    /// and not a supported API.
    #[doc(hidden)]
    #[must_use]
    pub fn check_for_air(mut self) -> Self {
        let page = self.bounds.size();
        if !self.terrain.is_empty() && self.terrain.area() >= 0.97 * page.x * page.y {
            self.warnings.push(LevelWarning::AllSolid);
        }
        self
    }

    /// Sets the hardness, last because it would resist the edits that build the level.
    fn finish(mut self, settings: &LevelSettings) -> Result<Self, LevelError> {
        for entry in settings.materials.iter().filter(|entry| entry.material != MaterialId::AIR) {
            self.terrain.set_hardness(entry.material, entry.hardness)?;
        }
        if self.terrain.is_empty() {
            self.warnings.push(LevelWarning::Empty);
        }
        Ok(self)
    }
}
