//! A picture put together from the tiles of a tileset.

use bevy::math::{I64Vec2, URect, UVec2};
use terrain_core::MaterialId;

use super::decode::Rgba;
use super::error::LevelLoadError;

/// A larger picture is made at a half, a third and so on of its size.
const MAX_PIXELS: i64 = 1 << 26;
const MAX_SIDE: i64 = 16_384;
/// A pixel through which the terrain is not drawn. One with no alpha at all is no part of the picture,
/// and shows the material's own look.
const SEE_THROUGH: [u8; 4] = [0, 0, 0, 1];

/// A rectangle of pixels, with y down.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub min: I64Vec2,
    pub size: I64Vec2,
}

/// A part of an image, and where it goes.
#[derive(Clone, Copy)]
pub(super) struct Stamp<'a> {
    pub sheet: &'a Rgba,
    /// It lies within the sheet, and is not empty.
    pub source: URect,
    pub target: Area,
    /// Whether x and y are swapped, and then whether each is mirrored.
    pub flips: [bool; 3],
}

/// A grid laid over an area, each of whose pixels stands for `pitch` of the area's.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub area: Area,
    pub pitch: I64Vec2,
}

impl Screen {
    pub fn size(&self) -> I64Vec2 {
        (self.area.size + self.pitch - 1) / self.pitch
    }

    /// Along one axis, the pixels whose middles are in `target`, each with how far into it that is.
    fn lines(&self, target: Area, axis: usize) -> impl Iterator<Item = (usize, i64)> + Clone {
        let pitch = self.pitch[axis];
        let start = target.min[axis] - self.area.min[axis] - pitch / 2;
        let line = |at: i64| (at + pitch - 1).div_euclid(pitch).clamp(0, self.size()[axis]);
        (line(start)..line(start + target.size[axis]))
            .map(move |it| (it as usize, it * pitch - start))
    }

    /// Sets each pixel in `target`.
    pub fn fill<T: Copy>(&self, pixels: &mut [T], target: Area, value: T) {
        let (width, columns) = (self.size().x as usize, self.lines(target, 0));
        for (y, _) in self.lines(target, 1) {
            columns.clone().for_each(|(x, _)| pixels[y * width + x] = value);
        }
    }

    /// Visits each pixel under a stamp, by its index, with the stamp's texel there.
    pub fn visit(&self, stamp: &Stamp, mut visit: impl FnMut(usize, [u8; 4])) {
        let Stamp { sheet, source, target, flips } = *stamp;
        let offset = |axis: usize, into: i64| {
            let (own, size) = (axis ^ usize::from(flips[0]), target.size[axis]);
            let into = if flips[1 + axis] { size - 1 - into } else { into };
            let texel = (2 * into + 1) * i64::from(source.size()[own]) / (2 * size);
            (source.min[own] as usize + texel as usize) * [1, sheet.size.x as usize][own]
        };
        let columns: Vec<_> = self.lines(target, 0).map(|(x, into)| (x, offset(0, into))).collect();
        let (texels, width) = (sheet.bytes.as_chunks().0, self.size().x as usize);
        for (y, into) in self.lines(target, 1) {
            let row = offset(1, into);
            columns.iter().for_each(|&(x, column)| visit(y * width + x, texels[row + column]));
        }
    }
}

pub(super) struct Mosaic {
    pub screen: Screen,
    pub picture: Rgba,
}

impl Mosaic {
    /// A clear picture of an area.
    pub fn new(area: Area) -> Result<Self, LevelLoadError> {
        let least = (area.size.max_element() + MAX_SIDE - 1) / MAX_SIDE;
        let mut screen = Screen { area, pitch: I64Vec2::splat(least.max(1)) };
        while screen.size().element_product() > MAX_PIXELS {
            screen.pitch += screen.pitch / 8 + 1;
        }
        Ok(Self { screen, picture: Rgba::zeroed(screen.size().as_uvec2())? })
    }

    /// Each cell of material n drawn with the nth tile of `sheet`, if there is one.
    pub fn of_grid(
        columns: usize,
        cells: &[MaterialId],
        cell_size: UVec2,
        sheet: &Rgba,
    ) -> Result<Rgba, LevelLoadError> {
        let (size, tiles) = (cell_size.as_i64vec2(), sheet.size / cell_size);
        if tiles.min_element() == 0 {
            let cause = "the tileset is smaller than one cell";
            return Err(LevelLoadError::Tileset(Box::new(LevelLoadError::Image(cause.into()))));
        }
        let counts = I64Vec2::new(columns as i64, (cells.len() / columns.max(1)) as i64);
        let mut mosaic = Self::new(Area { min: I64Vec2::ZERO, size: counts * size })?;
        for (index, material) in (0..).zip(cells) {
            let tile = u32::from(material.0).checked_sub(1);
            let Some(tile) = tile.filter(|&tile| tile < tiles.element_product()) else { continue };
            let min = UVec2::new(tile % tiles.x, tile / tiles.x) * cell_size;
            let target =
                Area { min: I64Vec2::new(index % counts.x, index / counts.x) * size, size };
            let source = URect { min, max: min + cell_size };
            mosaic.clear(target);
            mosaic.draw(&Stamp { sheet, source, target, flips: [false; 3] }, [u8::MAX; 4]);
        }
        Ok(mosaic.picture)
    }

    /// Hides the terrain in a cell, until something is drawn there.
    pub fn clear(&mut self, cell: Area) {
        self.screen.fill(self.picture.bytes.as_chunks_mut().0, cell, SEE_THROUGH);
    }

    /// Lays a stamp, multiplied by `tint`, over what is there.
    pub fn draw(&mut self, stamp: &Stamp, tint: [u8; 4]) {
        let pixels = self.picture.bytes.as_chunks_mut::<4>().0;
        self.screen.visit(stamp, |index, mut texel| {
            if tint != [u8::MAX; 4] {
                texel = [0, 1, 2, 3]
                    .map(|i| ((u32::from(texel[i]) * u32::from(tint[i]) + 127) / 255) as u8);
            }
            let pixel = &mut pixels[index];
            match (texel[3], pixel[3]) {
                (0, _) => {}
                (u8::MAX, _) | (_, 0 | 1) => *pixel = texel,
                (over, under) => {
                    let [over, under] =
                        [255 * u32::from(over), u32::from(u8::MAX - over) * u32::from(under)];
                    for i in 0..3 {
                        let sum = u32::from(texel[i]) * over + u32::from(pixel[i]) * under;
                        pixel[i] = (sum / (over + under)) as u8;
                    }
                    pixel[3] = ((over + under) / 255) as u8;
                }
            }
        });
    }
}
