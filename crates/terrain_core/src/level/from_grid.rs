//! Levels from grids of materials.

use super::placement::{Placement, terrain_for};
use super::raster::Raster;
use super::{Level, LevelError, LevelSettings, Pixels};
use crate::values::{MaterialId, Point};

impl Level {
    /// Makes a rectangle of `cell_size` pixels of each cell of a grid, which is `columns` wide and
    /// has its top row first. The outline is always exact.
    ///
    /// Of the settings, the scale, the anchor and the hardness of listed materials are used.
    ///
    /// ```
    /// use terrain_core::{Level, LevelSettings, MaterialId};
    ///
    /// let cells = [0, 0, 4, 1, 1, 1].map(MaterialId);
    /// let level = Level::from_grid(3, &cells, [16, 16], &LevelSettings::default())?;
    /// assert_eq!(level.terrain.area_of(MaterialId(4)), 256.0);
    /// # Ok::<(), terrain_core::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the cells do not fill whole rows, a size is zero, or the grid is past the limits of an image.
    pub fn from_grid(
        columns: usize,
        cells: &[MaterialId],
        cell_size: [u32; 2],
        settings: &LevelSettings,
    ) -> Result<Self, LevelError> {
        settings.check()?;
        if cell_size.contains(&0) {
            return Err(LevelError::Setting { name: "cell_size", expected: "at least 1" });
        }
        if !cells.len().is_multiple_of(columns) {
            return Err(LevelError::Ragged { columns, cells: cells.len() });
        }
        let rows = cells.len() / columns.max(1);
        let [width, height] = [columns, rows].map(|count| count.try_into().unwrap_or(u32::MAX));
        Pixels::byte_count(width, height)?;
        let raster = Raster::new(columns, rows, |y, row| {
            let cells = &cells[(rows - 1 - y) * columns..];
            row.iter_mut().zip(cells).for_each(|(to, from)| *to = from.0);
        });
        let [across, up] = cell_size.map(f64::from);
        let in_pixels = |point: Point| Point::new(point.x * across, point.y * up);
        let placement =
            Placement::new(in_pixels(Point::new(width.into(), height.into())), settings);
        let place = |point| placement.place(in_pixels(point));
        let terrain = raster.trace(true, place, terrain_for(settings.scale)?)?;
        Self { terrain, bounds: placement.bounds(), colors: Vec::new(), warnings: Vec::new() }
            .finish(settings)
    }
}
