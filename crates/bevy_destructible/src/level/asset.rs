//! The level asset, and the ways to make one at once.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::asset::AssetPath;
use bevy::prelude::*;
use terrain_core::{LevelSettings, LevelWarning, MaterialId};

use super::decode::{Format, Rgba};
use super::error::LevelLoadError;
use super::settings::{LevelLoaderSettings, SavedSettings};
use crate::terrain::Terrain;

/// An untouched terrain, with the picture or the colours that it came with.
///
/// Load one through the asset server and give it to a [`TerrainLevel`](crate::TerrainLevel). The
/// constructors here need no app and return when the level is ready, which suits tools, servers
/// and files outside the asset folder.
///
/// ```no_run
/// # use bevy_destructible::prelude::*;
/// let level = Level::from_file("maps/island.png", &LevelLoaderSettings::default())?;
/// println!("{} square pixels", level.terrain.area());
/// # Ok::<(), bevy_destructible::LevelLoadError>(())
/// ```
#[derive(Asset, TypePath, Debug)]
#[non_exhaustive]
#[type_path = "bevy_destructible::level::asset"]
pub struct Level {
    /// The solid.
    pub terrain: Terrain,
    /// Where the whole image or page lies, in the terrain's own space.
    pub bounds: Rect,
    /// The fill colour of each material of a drawing. Empty for an image.
    pub colors: Vec<(MaterialId, Color)>,
    /// What the level's author should be told. The asset loader logs these.
    pub warnings: Vec<LevelWarning>,
    /// Differs between any two levels, and so tells a reload from a borrow.
    pub(super) serial: u64,
    /// The file that the asset server read it from, and how.
    pub(super) file: Option<(AssetPath<'static>, SavedSettings)>,
    #[cfg(feature = "render")]
    pub(super) appearance: super::picture::Appearance,
}

impl Level {
    /// Reads a PNG or SVG file, and the mask that `settings` names, from anywhere on disk.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or if a file cannot be read. The error names the file.
    pub fn from_file(
        path: impl AsRef<Path>,
        settings: &LevelLoaderSettings,
    ) -> Result<Self, LevelLoadError> {
        let path = path.as_ref();
        let mask_path = settings.mask.as_ref().map(|mask| path.with_file_name("").join(mask));
        let read = |path: &Path| std::fs::read(path).map_err(LevelLoadError::unreadable);
        let load = || {
            let bytes = read(path)?;
            let mask =
                mask_path.as_deref().map(read).transpose().map_err(LevelLoadError::in_mask)?;
            Self::read(&bytes, mask.as_deref(), &settings.level, settings.look)
        };
        load().map_err(|error| error.naming_mask(mask_path.as_ref()).in_file(path))
    }

    /// Reads the bytes of a PNG file with those of its mask, or the bytes of an SVG file.
    ///
    /// # Errors
    /// If a file is empty, corrupt, of another format or past a limit, if the mask is of another
    /// size, or if a setting is out of range.
    pub fn from_bytes(
        bytes: &[u8],
        mask: Option<&[u8]>,
        settings: &LevelSettings,
    ) -> Result<Self, LevelLoadError> {
        Self::read(bytes, mask, settings, true)
    }

    /// Traces an image of any uncompressed format. Of an array, the first layer is used.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), or if the pixels are not in the main world's memory.
    pub fn from_image(
        image: &Image,
        mask: Option<&Image>,
        settings: &LevelSettings,
    ) -> Result<Self, LevelLoadError> {
        let mask = mask.map(Rgba::from_image).transpose().map_err(LevelLoadError::in_mask)?;
        Self::trace(Rgba::from_image(image)?, mask, settings, true)
    }

    pub(super) fn read(
        bytes: &[u8],
        mask: Option<&[u8]>,
        settings: &LevelSettings,
        look: bool,
    ) -> Result<Self, LevelLoadError> {
        match Format::of(bytes)? {
            Format::Png => {
                let mask = mask.map(Rgba::from_png).transpose().map_err(LevelLoadError::in_mask)?;
                Self::trace(Rgba::from_png(bytes)?, mask, settings, look)
            }
            Format::Svg if mask.is_some() => Err(LevelLoadError::MaskOnDrawing),
            #[cfg(feature = "svg")]
            Format::Svg => {
                Ok(Self::new(terrain_core::Level::from_svg(bytes, settings)?, None, settings, look))
            }
            #[cfg(not(feature = "svg"))]
            Format::Svg => {
                Err(LevelLoadError::Format("an SVG drawing, which needs the `svg` feature"))
            }
        }
    }

    fn trace(
        image: Rgba,
        mask: Option<Rgba>,
        settings: &LevelSettings,
        look: bool,
    ) -> Result<Self, LevelLoadError> {
        let mask = mask.as_ref().map(Rgba::pixels).transpose()?;
        let level = terrain_core::Level::from_pixels(image.pixels()?, mask, settings)?;
        Ok(Self::new(level, Some(image), settings, look))
    }

    #[cfg_attr(not(feature = "render"), expect(unused_variables, reason = "nothing is drawn"))]
    fn new(
        level: terrain_core::Level,
        picture: Option<Rgba>,
        settings: &LevelSettings,
        look: bool,
    ) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let color = |(material, [r, g, b]): (_, [u8; 3])| (material, Color::srgb_u8(r, g, b));
        Self {
            terrain: level.terrain.into(),
            bounds: Rect::from_corners(level.bounds.min.into(), level.bounds.max.into()),
            colors: level.colors.into_iter().map(color).collect(),
            warnings: level.warnings,
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            file: None,
            #[cfg(feature = "render")]
            appearance: super::picture::Appearance::new(picture, settings, look),
        }
    }
}
