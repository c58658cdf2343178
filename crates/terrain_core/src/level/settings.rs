//! How an image or a drawing is read.

use super::{LevelError, LevelWarning};
use crate::values::{Hardness, MaterialId, Point};

/// How an image, a drawing or a tile map becomes terrain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelSettings {
    /// Which pixels, or which fills of a drawing, are solid.
    pub solid: Solid,
    /// Terrain units for each pixel or SVG user unit. The default is 1. The terrain's grid step
    /// follows it, so a level in metres is as fine as one in pixels.
    pub scale: f64,
    /// The point of the image or page that lies at the origin, as for a sprite: (0, 0) is the
    /// centre and the default, (-0.5, -0.5) the lower left corner.
    pub anchor: Point,
    /// The materials that colours of the mask, or fill colours of a drawing, stand for.
    pub materials: Vec<MaterialColor>,
    /// How far each channel of a mask's pixel may be from a colour in `materials`. The default
    /// is 64. Fill colours of a drawing must match exactly.
    pub mask_tolerance: u8,
    /// Whether every pixel of an image stays a square, for pixel art. By default steps become slopes.
    pub exact_outline: bool,
    /// The layers of a drawing or a tile map that are read, by name or id, even if they are hidden.
    /// By default all that are visible are.
    pub layers: Vec<String>,
    /// Whether the pixels of a map's tiles say what is solid. By default each filled cell is.
    pub tile_alpha: bool,
    /// The custom property of a map's tiles that holds their material.
    pub material_property: Option<String>,
}

/// Which colours are solid. Every rule but `Alpha` also needs an alpha of at least one half.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Solid {
    /// Those with at least this alpha, from 0 to 1. The default is one half.
    Alpha(f32),
    /// All but the colour key.
    ColorKey {
        /// The sRGB colour of air.
        color: [u8; 3],
        /// How far each channel may be from it.
        tolerance: u8,
    },
    /// Those with at least this brightness (the luma of the sRGB values), from 0 to 1.
    Brighter(f32),
    /// Those with less than this brightness, from 0 to 1.
    Darker(f32),
    /// All but the background's colour: that of at least half of the top row, inside any thin margin,
    /// or else the commonest in the picture.
    Background {
        /// How far each channel may be from it. A JPEG file needs about 40.
        tolerance: u8,
    },
}

/// The material that a colour stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MaterialColor {
    /// The sRGB colour.
    pub color: [u8; 3],
    /// Its material. [`MaterialId::AIR`] makes holes.
    pub material: MaterialId,
    /// The material's hardness.
    pub hardness: Hardness,
}

impl Default for LevelSettings {
    fn default() -> Self {
        Self {
            solid: Solid::Alpha(0.5),
            scale: 1.0,
            anchor: Point::ZERO,
            materials: Vec::new(),
            mask_tolerance: 64,
            exact_outline: false,
            layers: Vec::new(),
            tile_alpha: false,
            material_property: None,
        }
    }
}

impl LevelSettings {
    /// Sets [`solid`](Self::solid).
    #[must_use]
    pub fn with_solid(self, solid: Solid) -> Self {
        Self { solid, ..self }
    }

    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: impl Into<Point>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Adds to [`materials`](Self::materials).
    #[must_use]
    pub fn with_material(
        mut self,
        color: [u8; 3],
        material: MaterialId,
        hardness: Hardness,
    ) -> Self {
        self.materials.push(MaterialColor { color, material, hardness });
        self
    }

    /// Turns on [`exact_outline`](Self::exact_outline).
    #[must_use]
    pub fn with_exact_outline(self) -> Self {
        Self { exact_outline: true, ..self }
    }

    /// Adds to [`layers`](Self::layers).
    #[must_use]
    pub fn with_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Turns on [`tile_alpha`](Self::tile_alpha).
    #[must_use]
    pub fn with_tile_alpha(self) -> Self {
        Self { tile_alpha: true, ..self }
    }

    /// Sets [`material_property`](Self::material_property).
    #[must_use]
    pub fn with_material_property(self, name: impl Into<String>) -> Self {
        Self { material_property: Some(name.into()), ..self }
    }

    /// The warning for the settings that are set, that only some sources read, and that are not among those
    /// `used`. For the Bevy plugin, and not a supported API.
    #[doc(hidden)]
    pub fn unused(&self, used: &[&str]) -> Option<LevelWarning> {
        let all = [
            ("solid", !matches!(self.solid, Solid::Alpha(_))),
            ("layers", !self.layers.is_empty()),
            ("tile_alpha", self.tile_alpha),
            ("material_property", self.material_property.is_some()),
        ];
        let names = all.into_iter().filter(|(name, is_set)| *is_set && !used.contains(name));
        let names: Vec<_> = names.map(|(name, _)| name).collect();
        (!names.is_empty()).then_some(LevelWarning::UnusedSettings(names))
    }

    /// The warning for the listed colours that are not `used`, if there are any.
    pub(super) fn unused_colors(&self, used: &[bool]) -> Option<LevelWarning> {
        let unused = self.materials.iter().zip(used).filter(|(_, used)| !**used);
        let colors: Vec<_> = unused.map(|(entry, _)| entry.color).collect();
        (!colors.is_empty()).then_some(LevelWarning::UnusedColors(colors))
    }

    pub(super) fn check(&self) -> Result<(), LevelError> {
        check_scale(self.scale)?;
        if !self.anchor.is_finite() {
            return Err(LevelError::Setting { name: "anchor", expected: "finite" });
        }
        match self.solid {
            Solid::Alpha(limit) | Solid::Brighter(limit) | Solid::Darker(limit)
                if !(0.0..=1.0).contains(&limit) =>
            {
                Err(LevelError::Setting { name: "solid", expected: "a threshold from 0 to 1" })
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn check_scale(scale: f64) -> Result<(), LevelError> {
    if (1e-4..=1e4).contains(&scale) {
        Ok(())
    } else {
        Err(LevelError::Setting { name: "scale", expected: "from 0.0001 to 10000" })
    }
}

impl Solid {
    /// Writes [`MaterialId::GROUND`] for each solid pixel and [`MaterialId::AIR`] for the others.
    pub(super) fn classify(self, pixels: &[[u8; 4]], materials: &mut [u8]) {
        // A loop for each rule, so that the compiler can vectorise it.
        fn each(pixels: &[[u8; 4]], materials: &mut [u8], is_solid: impl Fn([u8; 4]) -> bool) {
            for (material, &pixel) in materials.iter_mut().zip(pixels) {
                *material = if is_solid(pixel) { MaterialId::GROUND.0 } else { MaterialId::AIR.0 };
            }
        }
        let level = |threshold: f32| (threshold * 255.0).ceil() as u32;
        let luma = |[r, g, b, _]: [u8; 4]| {
            (54 * u32::from(r) + 183 * u32::from(g) + 19 * u32::from(b)) >> 8
        };
        match self {
            // Only a whole picture has a background; see `resolved`.
            Self::Background { .. } => Self::Alpha(0.5).classify(pixels, materials),
            Self::Alpha(threshold) => {
                let least = level(threshold);
                each(pixels, materials, |pixel| u32::from_le_bytes(pixel) >> 24 >= least);
            }
            Self::ColorKey { color, tolerance } => each(pixels, materials, |[r, g, b, a]| {
                a >= 128 && color_distance([r, g, b], color) > tolerance
            }),
            Self::Brighter(threshold) => {
                let least = level(threshold);
                each(pixels, materials, |pixel| pixel[3] >= 128 && luma(pixel) >= least);
            }
            Self::Darker(threshold) => {
                let least = level(threshold);
                each(pixels, materials, |pixel| pixel[3] >= 128 && luma(pixel) < least);
            }
        }
    }
}

/// The largest difference in a channel.
pub(super) fn color_distance(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}
