//! A grid of materials, and the staircase outlines between them.

use super::{Level, LevelError};
use crate::values::MaterialId;

const AIR: u8 = MaterialId::AIR.0;

/// One material a pixel, with y up. Pixel (x, y) is the unit square right of and above that point.
pub(super) struct Raster {
    width: usize,
    height: usize,
    /// Rows with a frame of air one pixel wide, so that a walk never looks outside.
    cells: Vec<u8>,
}

/// A point between four pixels where an outline turns or meets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub x: i32,
    pub y: i32,
    /// Three or more materials meet here.
    pub junction: bool,
    /// Two pixels of one material touch here by their corners alone.
    pub diagonal: bool,
    /// The corner lies on the border of the raster.
    pub on_border: bool,
    /// Whether the material left of the outline that leaves this corner has the higher id.
    pub left_is_higher: bool,
}

/// Which outlines to walk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Around {
    /// Around all solid, which is reported as [`MaterialId::GROUND`].
    Solid,
    /// Around each solid material but [`MaterialId::GROUND`].
    OtherMaterials,
}

impl Raster {
    /// Calls `fill_row` with the index, from the bottom, and the pixels of each row.
    pub fn new(width: usize, height: usize, mut fill_row: impl FnMut(usize, &mut [u8])) -> Self {
        let mut cells = vec![AIR; (width + 2) * (height + 2)];
        for (y, row) in cells.chunks_exact_mut(width + 2).skip(1).take(height).enumerate() {
            fill_row(y, &mut row[1..=width]);
        }
        Self { width, height, cells }
    }

    /// The cells that differ from their right neighbour. Every outline passes one going up.
    pub fn borders(&self) -> Result<Vec<usize>, LevelError> {
        const CHUNK: usize = 64;
        let (left, right) = (&self.cells[..self.cells.len() - 1], &self.cells[1..]);
        let mut borders = Vec::new();
        for (chunk, (left, right)) in left.chunks(CHUNK).zip(right.chunks(CHUNK)).enumerate() {
            if left != right {
                let changes = (0..left.len()).filter(|&i| left[i] != right[i]);
                borders.extend(changes.map(|i| chunk * CHUNK + i));
                if borders.len() > Level::MAX_OUTLINE {
                    return Err(LevelError::TooDetailed);
                }
            }
        }
        Ok(borders)
    }

    /// Calls `visit` with each closed outline, which has its material on the left. The corners
    /// are joined by level and upright lines.
    pub fn outlines(
        &self,
        borders: &[usize],
        around: Around,
        mut visit: impl FnMut(MaterialId, &[Corner]) -> Result<(), LevelError>,
    ) -> Result<(), LevelError> {
        let mut walked = vec![0_u64; self.cells.len().div_ceil(64)];
        let mut corners = Vec::new();
        let mut length = 0;
        for &start in borders {
            let (left, right) = (self.cells[start], self.cells[start + 1]);
            let (wanted, material) = match around {
                Around::Solid => (right == AIR, MaterialId::GROUND),
                Around::OtherMaterials => (left > MaterialId::GROUND.0, MaterialId(left)),
            };
            if wanted && walked[start / 64] >> (start % 64) & 1 == 0 {
                let inside =
                    |cell| if around == Around::Solid { cell != AIR } else { cell == left };
                self.walk(start, inside, &mut walked, &mut corners, &mut length)?;
                visit(material, &corners)?;
            }
        }
        Ok(())
    }

    /// Follows the outline that goes up the right side of cell `start`.
    fn walk(
        &self,
        start: usize,
        inside: impl Fn(u8) -> bool,
        walked: &mut [u64],
        corners: &mut Vec<Corner>,
        length: &mut usize,
    ) -> Result<(), LevelError> {
        let stride = self.width + 2;
        let offset = |(dx, dy): (i32, i32)| dx as isize + dy as isize * stride as isize;
        let (mut x, mut y) = ((start % stride) as i32, (start / stride) as i32 - 1);
        let (mut cell, mut heading) = (start, (0, 1));
        corners.clear();
        loop {
            if heading == (0, 1) {
                walked[cell / 64] |= 1 << (cell % 64);
            }
            *length += 1;
            if *length > Level::MAX_OUTLINE {
                return Err(LevelError::TooDetailed);
            }
            (x, y) = (x + heading.0, y + heading.1);
            let rightwards = (heading.1, -heading.0);
            let ahead = cell.wrapping_add_signed(offset(heading));
            let across = ahead.wrapping_add_signed(offset(rightwards));
            let beside = cell.wrapping_add_signed(offset(rightwards));
            let four = [cell, beside, ahead, across].map(|index| self.cells[index]);
            let [left, right, ahead_left, ahead_right] = four;
            let junction = four.iter().any(|&material| material != left && material != right);
            let diagonal = left == ahead_right && right == ahead_left;

            // Of two materials that cross diagonally the higher is joined, so solid always is.
            let before = heading;
            let (new_left, new_right);
            if inside(ahead_right) && (inside(ahead_left) || left > right.max(ahead_left)) {
                (cell, heading, new_left, new_right) = (across, rightwards, ahead_right, right);
            } else if inside(ahead_left) {
                (cell, new_left, new_right) = (ahead, ahead_left, ahead_right);
            } else {
                (heading, new_left, new_right) = ((-heading.1, heading.0), left, ahead_left);
            }
            if junction || heading != before {
                let on_border =
                    x == 0 || y == 0 || x as usize == self.width || y as usize == self.height;
                let left_is_higher = new_left > new_right;
                corners.push(Corner { x, y, junction, diagonal, on_border, left_is_higher });
            }
            if cell == start && heading == (0, 1) {
                return Ok(());
            }
        }
    }
}
