//! The level asset, and the ways to make one at once.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::asset::AssetPath;
use bevy::prelude::*;
use terrain_core::{LevelSettings, LevelWarning, MaterialId};

use super::decode::{Format, Rgba};
use super::error::LevelLoadError;
use super::files::Files;
use super::mosaic::Mosaic;
use super::settings::{LevelLoaderSettings, SavedSettings};
use crate::placement::rect_of;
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
    /// Reads an image, a drawing or a Tiled map from anywhere on disk, with its mask or its tilesets.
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
            let mut files = Files::default();
            loop {
                let level =
                    Self::read(&bytes, mask.as_deref(), &mut files, &settings.level, settings.look);
                let wanted = files.take_wanted();
                if wanted.is_empty() {
                    return level;
                }
                for name in wanted {
                    let bytes = read(&path.with_file_name("").join(&name));
                    files.insert(name, bytes);
                }
            }
        };
        load().map_err(|error| error.naming_mask(mask_path.as_ref()).in_file(path))
    }

    /// Reads the bytes of an image file with those of its mask, or the bytes of an SVG file.
    ///
    /// # Errors
    /// If a file is empty, corrupt, of another format or past a limit, if the mask is of another
    /// size, or if a setting is out of range.
    pub fn from_bytes(
        bytes: &[u8],
        mask: Option<&[u8]>,
        settings: &LevelSettings,
    ) -> Result<Self, LevelLoadError> {
        Self::read(bytes, mask, &mut Files::default(), settings, true)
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

    /// Makes a square-edged level of a grid of materials, which is `columns` wide and has its top
    /// row first. Each cell is `cell_size` pixels.
    ///
    /// The `tileset` is cut into tiles of that size, and material 1 is drawn with the first, 2 with
    /// the one to its right, and so on, row by row. Materials past the last keep their usual look.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_destructible::prelude::*;
    /// let cells = [0, 0, 4, 1, 1, 1].map(MaterialId);
    /// let level = Level::from_grid(3, &cells, UVec2::splat(16), None, &default())?;
    /// assert_eq!(level.terrain.area_of(MaterialId(4)), 256.0);
    /// # Ok::<(), bevy_destructible::LevelLoadError>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fill whole rows or are past the limits of an image, or the tileset cannot
    /// be read or is smaller than a cell.
    pub fn from_grid(
        columns: usize,
        cells: &[MaterialId],
        cell_size: UVec2,
        tileset: Option<&Image>,
        settings: &LevelSettings,
    ) -> Result<Self, LevelLoadError> {
        let level = terrain_core::Level::from_grid(columns, cells, cell_size.into(), settings)?;
        let draw =
            |tileset| Mosaic::of_grid(columns, cells, cell_size, &Rgba::from_image(tileset)?);
        Ok(Self::new(level, tileset.map(draw).transpose()?, settings, true))
    }

    /// If it fails and `files` wants some, it is to be called again with those.
    #[cfg_attr(not(feature = "tiled"), expect(unused_variables, reason = "only maps name files"))]
    pub(super) fn read(
        bytes: &[u8],
        mask: Option<&[u8]>,
        files: &mut Files,
        settings: &LevelSettings,
        look: bool,
    ) -> Result<Self, LevelLoadError> {
        match Format::of(bytes)? {
            Format::Png | Format::Other(_) => {
                let mask = mask.map(Rgba::decode).transpose().map_err(LevelLoadError::in_mask)?;
                Self::trace(Rgba::decode(bytes)?, mask, settings, look)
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
            Format::Tmx if mask.is_some() => Err(LevelLoadError::Format(
                "a Tiled map, which cannot have a mask; set `material_property` instead",
            )),
            #[cfg(feature = "tiled")]
            Format::Tmx => {
                let has_look = look && cfg!(feature = "render");
                let (level, picture) = super::tmx::read(bytes, files, settings, has_look)?;
                Ok(Self::new(level, picture, settings, look))
            }
            #[cfg(not(feature = "tiled"))]
            Format::Tmx => {
                Err(LevelLoadError::Format("a Tiled map, which needs the `tiled` feature"))
            }
        }
    }

    fn trace(
        mut image: Rgba,
        mask: Option<Rgba>,
        settings: &LevelSettings,
        look: bool,
    ) -> Result<Self, LevelLoadError> {
        let mask = mask.as_ref().map(Rgba::pixels).transpose()?;
        let level = terrain_core::Level::from_pixels(image.pixels()?, mask, settings)?;
        if look && cfg!(feature = "render") {
            settings.solid.pad_picture(image.size.x, &mut image.bytes);
        }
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
            bounds: rect_of(level.bounds),
            colors: level.colors.into_iter().map(color).collect(),
            warnings: level.warnings,
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            file: None,
            #[cfg(feature = "render")]
            appearance: super::picture::Appearance::new(picture, settings, look),
        }
    }
}
