//! How cells are grouped into tiles.

use crate::grid::{CellBox, CellKey};
use crate::index::Index;

/// A tile is 4 by 4 cells.
pub(super) const TILE_SHIFT: u32 = 2;
/// Tiles double in size until the solid fits in this many.
const MAX_TILES: usize = 1 << 16;
/// However many tiles there are, this many that were edited are compared without starting over.
const LEAST_ROOM: usize = 1024;

/// The place of a tile. [`TileTracker::bounds`](crate::TileTracker::bounds) gives the square that it
/// covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile {
    /// The column, counted rightwards from the origin.
    pub x: i32,
    /// The row, counted upwards from the origin.
    pub y: i32,
}

/// The size of tiles, and where they start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tiling {
    pub doublings: u32,
    /// The first cell of tile (0, 0).
    pub origin: CellKey,
}

impl Tiling {
    /// The smallest tiles of which the solid needs no more than there may be, and those that it needs.
    pub fn fitting(index: &Index) -> (Self, Vec<Tile>) {
        let mut tiling = Self::default();
        loop {
            match tiling.occupied(index) {
                Some(tiles) => return (tiling, tiles),
                None => tiling.doublings += 1,
            }
        }
    }

    /// How many edited tiles are worth listing beside the `known` ones, if those are not too many.
    pub fn room(known: usize) -> Option<usize> {
        Some(MAX_TILES.checked_sub(known)?.max(LEAST_ROOM))
    }

    fn occupied(self, index: &Index) -> Option<Vec<Tile>> {
        let mut runs: Vec<(i32, i32, i32)> = Vec::new();
        let mut previous = CellKey::default();
        for cell in index.cells() {
            // Solid at a cell's corner reaches back to the cell before it.
            let from = if cell.corner.is_solid() && previous.row == cell.key.row {
                previous.min(cell.key)
            } else {
                cell.key
            };
            let (from, to) = (self.tile_at(from), self.tile_at(cell.key));
            match runs.last_mut() {
                Some(run) if run.0 == to.y && (run.1..=run.2 + 1).contains(&from.x) => {
                    run.2 = run.2.max(to.x)
                }
                _ => runs.push((to.y, from.x, to.x)),
            }
            previous = cell.key;
        }
        runs.sort_unstable();
        let mut tiles: Vec<Tile> = Vec::new();
        for (y, from, to) in runs {
            let from =
                tiles.last().filter(|last| last.y == y).map_or(from, |last| from.max(last.x + 1));
            tiles.extend((from..=to).map(|x| Tile { x, y }));
            if tiles.len() > MAX_TILES {
                return None;
            }
        }
        Some(tiles)
    }

    pub fn tile_at(self, key: CellKey) -> Tile {
        let shift = TILE_SHIFT + self.doublings;
        Tile { x: (key.col - self.origin.col) >> shift, y: (key.row - self.origin.row) >> shift }
    }

    pub fn tiles_over(self, window: CellBox) -> impl Iterator<Item = Tile> {
        let (min, max) = (self.tile_at(window.min), self.tile_at(window.max));
        (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |y| Tile { x, y }))
    }

    pub fn window(self, tile: Tile) -> CellBox {
        let shift = TILE_SHIFT + self.doublings;
        // Tiles far beyond the grid are all alike, and must not overflow.
        let first = |place: i32| place.clamp(-(1 << 16) >> shift, (1 << 16) >> shift) << shift;
        let min =
            CellKey { row: self.origin.row + first(tile.y), col: self.origin.col + first(tile.x) };
        CellBox::square(min, 1 << shift)
    }
}
