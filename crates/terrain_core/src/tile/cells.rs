//! Tiles read cell by cell, in whole grid steps, so that meshes and colliders can redo only the cells
//! that an edit touched. This is for `bevy_destructible`, and is no part of the stable API.
//!
//! A tile has [`CELLS`] cells, counted in rows from its lower left. Where tiles have doubled, each
//! stands for a square of the index's cells.

use super::tiling::{TILE_SHIFT, Tile, Tiling};
use crate::contour::{Section, chains};
use crate::grid::{CELL_SHIFT, CellBox, CellKey, Grid, GridBox, GridEdge, GridPoint, Wall};
use crate::terrain::Terrain;
use crate::values::{MaterialId, Surface};

/// The cells along a tile's side.
pub const SIDE: usize = 1 << TILE_SHIFT;
/// The cells in a tile.
pub const CELLS: usize = SIDE * SIDE;

/// The side of a tile in grid steps, until tiles are doubled.
pub const TILE_STEPS: u32 = 1 << (CELL_SHIFT + TILE_SHIFT);

/// A start and an end, in grid steps.
pub type Span = [[i32; 2]; 2];

/// A stretch of the border around one material in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Border {
    /// The material, which is on the left.
    pub left: MaterialId,
    /// Where it runs.
    pub span: Span,
    /// What is on the right: the same material where that only goes on in the next cell.
    pub right: MaterialId,
    /// How a surface came to be exposed.
    pub surface: Surface,
}

/// What may have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Touched {
    /// These cells, a bit for each. A tile can come more than once.
    Cells(Vec<(Tile, u16)>),
    /// Anything.
    All {
        /// The tiles that may hold solid.
        tiles: Vec<Tile>,
        /// Whether tiles now have other places or sizes.
        is_retiled: bool,
    },
}

/// Follows a terrain. Unlike a [`TileTracker`](crate::TileTracker) it compares nothing, and puts a
/// small terrain in one tile wherever that lies.
#[derive(Clone, Debug, Default)]
pub struct CellTracker {
    grid: Grid,
    tiling: Tiling,
    /// The hash of the terrain's edges at the last update.
    seen: u64,
}

impl CellTracker {
    /// What may differ from the last call. `known` is the number of tiles that held solid then.
    pub fn update(&mut self, terrain: &Terrain, known: usize) -> Touched {
        let seen = std::mem::replace(&mut self.seen, terrain.totals.hash);
        let is_same_grid = std::mem::replace(&mut self.grid, terrain.grid) == terrain.grid;
        if is_same_grid && seen == self.seen {
            return Touched::Cells(Vec::new());
        }
        if let Some(windows) = terrain.journal.since(seen).filter(|_| is_same_grid && known > 0)
            && let Some(room) = Tiling::room(known)
        {
            let (tiling, this) = (self.tiling, &*self);
            let in_tiles = |window| {
                tiling.tiles_over(window).map(move |tile| (tile, this.cells_in(tile, window)))
            };
            let cells: Vec<_> = windows.flat_map(in_tiles).take(room + 1).collect();
            if cells.len() <= room {
                return Touched::Cells(cells);
            }
        }
        let (tiling, tiles) =
            single_tile(terrain).unwrap_or_else(|| Tiling::fitting(&terrain.index));
        let is_retiled = std::mem::replace(&mut self.tiling, tiling) != tiling || !is_same_grid;
        Touched::All { tiles, is_retiled }
    }

    fn cells_in(&self, tile: Tile, window: CellBox) -> u16 {
        let first = self.tiling.window(tile).min;
        let range = |from: i32, to: i32| {
            let place = |at: i32| (at >> self.tiling.doublings).clamp(0, SIDE as i32 - 1);
            place(from)..=place(to)
        };
        let columns = range(window.min.col - first.col, window.max.col - first.col);
        let row: u16 = columns.map(|column| 1 << column).sum();
        let rows = range(window.min.row - first.row, window.max.row - first.row);
        rows.map(|at| row << (at * SIDE as i32)).sum()
    }

    /// The lower left and upper right corners of a tile.
    pub fn square(&self, tile: Tile) -> Span {
        let GridBox { min, max } = self.tiling.window(tile).extent();
        [[min.x, min.y], [max.x, max.y]]
    }

    /// The tiles that have a point of a box, which must be within twice the grid's range.
    pub fn tiles_over(&self, [min, max]: Span) -> impl Iterator<Item = Tile> + use<> {
        let [min, max] = [min, max].map(|[x, y]| GridPoint { x, y });
        self.tiling.tiles_over(GridBox { min, max }.cells())
    }

    /// The closed borders of each material in one cell, sorted. They pass every vertex on the cell's
    /// walls, also those that only a neighbour uses, so triangles on the two sides leave no crack.
    pub fn read(&self, terrain: &Terrain, tile: Tile, cell: usize) -> Vec<Border> {
        let (first, side) = (self.tiling.window(tile).min, 1 << self.tiling.doublings);
        let (row, col) = ((cell / SIDE) as i32 * side, (cell % SIDE) as i32 * side);
        let window = CellBox::square(CellKey { row: first.row + row, col: first.col + col }, side);
        let Section { inside, frame, .. } = Section::of(&terrain.index, window);

        let mut borders = Vec::with_capacity(inside.len() + frame.len() + 4);
        let mut push = |GridEdge { a, b, sides }| {
            if sides.left.is_solid() {
                let (span, surface) = ([[a.x, a.y], [b.x, b.y]], sides.surface);
                borders.push(Border { left: sides.left, span, right: sides.right, surface });
            }
        };
        inside.into_iter().flat_map(|edge| [edge, edge.reversed()]).for_each(&mut push);
        let stops = if frame.is_empty() { Vec::new() } else { vertices_on_frame(terrain, window) };
        for edge in frame {
            let (rising, mut start) = (edge.ascending(), edge.a.min(edge.b));
            let after = &stops[stops.partition_point(|&stop| stop <= rising.a)..];
            let passed = after.iter().copied().take_while(|&stop| stop < rising.b);
            for b in passed.filter(|&stop| edge.extent().contains(stop)).chain([rising.b]) {
                let part = GridEdge { a: std::mem::replace(&mut start, b), b, ..rising };
                push(if rising == edge { part } else { part.reversed() });
            }
        }
        borders.sort_unstable();
        borders
    }
}

/// One tile that holds all solid, if one can.
fn single_tile(terrain: &Terrain) -> Option<(Tiling, Vec<Tile>)> {
    let fits = |CellBox { min, max }, spare: i32| {
        (max.row - min.row).max(max.col - min.col) < SIDE as i32 + spare
    };
    // An edge along a wall is stored on the side of the air too.
    terrain.index.reach().filter(|&reach| fits(reach, 2))?;
    let bounds = terrain.bounds()?;
    let [min, max] = [bounds.min, bounds.max].map(|corner| terrain.grid.round(corner).ok());
    let window = CellBox { min: min?.cell(), max: max?.cells().min };
    fits(window, 0).then(|| (Tiling { doublings: 0, origin: window.min }, vec![Tile::default()]))
}

/// The vertices that the cells around `window` have on its frame, sorted.
fn vertices_on_frame(terrain: &Terrain, window: CellBox) -> Vec<GridPoint> {
    let (extent, mut points) = (window.extent(), Vec::new());
    for wall in Wall::ALL {
        let CellBox { min, max } = window.side(wall);
        let beyond = CellBox { min: min.across(wall), max: max.across(wall) };
        for cell in terrain.index.cells_in(beyond) {
            let ends = cell.edges.iter().flat_map(|edge| [edge.segment.a, edge.segment.b]);
            let on_walls = ends.filter(|end| end.is_on_wall()).map(|end| cell.key.global(end));
            points.extend(on_walls.filter(|&point| extent.contains(point)));
        }
    }
    points.sort_unstable();
    points.dedup();
    points
}

/// Links sorted spans end to start, whatever lies beside them.
pub fn link(spans: &[Span]) -> Vec<Vec<Span>> {
    chains(spans, |span| span[0], |span| span[1])
}
