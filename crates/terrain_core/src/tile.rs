//! Square tiles of a terrain, for meshes and colliders. They are derived and never stored back.

use std::collections::BTreeMap;

use crate::contour::{Rings, Section};
use crate::grid::{CELL_SHIFT, CellBox, CellKey, Grid, GridEdge};
use crate::terrain::Terrain;
use crate::values::{Bounds, Edge, MaterialId, Point, Polygon};

/// A tile is 4 by 4 cells.
const TILE_SHIFT: u32 = 2;
/// Tiles double in size until the solid fits in this many.
const MAX_TILES: usize = 1 << 16;
/// However many tiles there are, this many that were edited are compared without starting over.
const LEAST_ROOM: usize = 1024;

/// The place of a tile. [`TileTracker::bounds`] gives the square that it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tile {
    /// The column, counted rightwards from the origin.
    pub x: i32,
    /// The row, counted upwards from the origin.
    pub y: i32,
}

impl Tile {
    /// The side of a tile in grid steps, until the [tracker](TileTracker) doubles it.
    pub const STEPS: u32 = 1 << (CELL_SHIFT + TILE_SHIFT);
}

/// Keeps something that is built tile by tile, such as meshes, in step with a terrain.
///
/// A tile is 65,536 grid steps wide, which is 256 units by default. If the solid needs more than
/// 65,536 tiles, their size is doubled until it does not. No edge crosses a tile's border, and
/// neighbours agree on it to the bit.
///
/// ```
/// use terrain_core::{Brush, Edit, Terrain, TileTracker};
///
/// let mut terrain = Terrain::from_brush(Brush::rectangle([512.0, 128.0], [1000.0, 200.0], 0.0))?;
/// let mut tracker = TileTracker::default();
/// assert_eq!(tracker.update(&terrain).len(), 4);
///
/// terrain.edit(&Edit::carve(Brush::circle([100.0, 100.0], 20.0)))?;
/// for tile in tracker.update(&terrain) {
///     let (_material, rings) = &tracker.fill(&terrain, tile)[0];
///     assert_eq!(rings.len(), 2);
/// }
/// # Ok::<(), terrain_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TileTracker {
    grid: Grid,
    doublings: u32,
    /// The hash of the terrain's edges at the last update.
    seen: u64,
    /// A hash of each tile that holds solid.
    tiles: BTreeMap<Tile, u64>,
}

impl TileTracker {
    /// The tiles, in order, whose content differs from the last call, including those that are now
    /// empty. The cost follows what was edited or rolled back since then. After a terrain is
    /// replaced by an unrelated one, or after over 1,024 edits, all tiles are compared.
    pub fn update(&mut self, terrain: &Terrain) -> Vec<Tile> {
        if (self.seen, self.grid) == (terrain.totals.hash, terrain.grid) {
            return Vec::new();
        }
        let mut candidates =
            self.recently_edited(terrain).unwrap_or_else(|| self.start_over(terrain));
        (self.seen, self.grid) = (terrain.totals.hash, terrain.grid);
        candidates.sort_unstable();
        candidates.dedup();
        let mut section = Section::default();
        candidates.retain(|&tile| {
            section.read(&terrain.index, self.window(tile));
            if section.inside.is_empty() && section.frame.is_empty() {
                return self.tiles.remove(&tile).is_some();
            }
            let hash = section
                .inside
                .iter()
                .chain(&section.frame)
                .fold(0_u64, |sum, edge| sum.wrapping_add(edge.fingerprint()));
            self.tiles.insert(tile, hash) != Some(hash)
        });
        candidates
    }

    fn recently_edited(&self, terrain: &Terrain) -> Option<Vec<Tile>> {
        let windows = terrain.journal.since(self.seen).filter(|_| self.grid == terrain.grid)?;
        let mut tiles = Vec::new();
        let room = MAX_TILES.saturating_sub(self.tiles.len()).max(LEAST_ROOM);
        tiles.extend(windows.flat_map(|window| self.tiles_over(window)).take(room + 1));
        (tiles.len() <= room && self.tiles.len() <= MAX_TILES).then_some(tiles)
    }

    /// Chooses the tile size, and lists every tile that held solid or may now.
    fn start_over(&mut self, terrain: &Terrain) -> Vec<Tile> {
        let before = (self.doublings, self.grid);
        self.doublings = 0;
        let mut tiles = loop {
            match self.occupied(terrain) {
                Some(tiles) => break tiles,
                None => self.doublings += 1,
            }
        };
        if before != (self.doublings, terrain.grid) {
            self.tiles.values_mut().for_each(|hash| *hash = !*hash);
        }
        tiles.extend(self.tiles.keys());
        tiles
    }

    fn occupied(&self, terrain: &Terrain) -> Option<Vec<Tile>> {
        let mut runs: Vec<(i32, i32, i32)> = Vec::new();
        let mut previous = CellKey::default();
        for cell in terrain.index.cells() {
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

    fn tile_at(&self, key: CellKey) -> Tile {
        let shift = TILE_SHIFT + self.doublings;
        Tile { x: key.col >> shift, y: key.row >> shift }
    }

    fn tiles_over(&self, window: CellBox) -> impl Iterator<Item = Tile> + use<> {
        let (min, max) = (self.tile_at(window.min), self.tile_at(window.max));
        (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |y| Tile { x, y }))
    }

    fn window(&self, tile: Tile) -> CellBox {
        let shift = TILE_SHIFT + self.doublings;
        // Tiles far beyond the grid are all alike, and must not overflow.
        let first = |place: i32| place.clamp(-(1 << 16) >> shift, (1 << 16) >> shift) << shift;
        let min = CellKey { row: first(tile.y), col: first(tile.x) };
        CellBox {
            min,
            max: CellKey { row: min.row + (1 << shift) - 1, col: min.col + (1 << shift) - 1 },
        }
    }

    /// The tiles, in order, that held solid at the last update.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        self.tiles.keys().copied()
    }

    /// The square that `tile` covers.
    pub fn bounds(&self, tile: Tile) -> Bounds {
        self.grid.bounds(self.window(tile).extent())
    }

    /// For each material in the tile, in order, closed rings to fill: counter-clockwise around solid
    /// and clockwise around holes. A ring may touch itself. Every vertex is kept, so meshes of
    /// neighbouring materials share theirs.
    pub fn fill(&self, terrain: &Terrain, tile: Tile) -> Vec<(MaterialId, Vec<Vec<Point>>)> {
        let section = Section::of(&terrain.index, self.window(tile));
        let rings = |material| {
            let linked = Rings::link(&section.around(material));
            linked
                .rings
                .iter()
                .map(|ring| {
                    linked.edges(ring).iter().map(|edge| terrain.grid.point(edge.a)).collect()
                })
                .collect()
        };
        section.materials().into_iter().map(|material| (material, rings(material))).collect()
    }

    /// The connected regions of each material in the tile.
    pub fn polygons(&self, terrain: &Terrain, tile: Tile) -> Vec<(MaterialId, Polygon)> {
        let section = Section::of(&terrain.index, self.window(tile));
        let regions = |material| {
            Polygon::assemble(section.around(material), terrain.grid)
                .into_iter()
                .map(move |polygon| (material, polygon))
        };
        section.materials().into_iter().flat_map(regions).collect()
    }

    /// The edges whose left side is in the tile, in no particular order. The tile's border is not
    /// among them, except where a real edge lies on it. Over all tiles each edge comes once.
    pub fn edges(&self, terrain: &Terrain, tile: Tile) -> Vec<Edge> {
        let Section { inside, frame, .. } = Section::of(&terrain.index, self.window(tile));
        let real = frame.into_iter().filter(|edge| edge.sides.left > edge.sides.right);
        inside
            .into_iter()
            .map(GridEdge::solid_left)
            .chain(real)
            .map(|edge| edge.public(terrain.grid))
            .collect()
    }
}
