//! Finds the tiles that changed, and reads them whole.

use std::collections::BTreeMap;

use super::tiling::{Tile, Tiling};
use crate::contour::{Rings, Section};
use crate::grid::{Grid, GridEdge};
use crate::terrain::Terrain;
use crate::values::{Bounds, Edge, MaterialId, Point, Polygon};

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
    tiling: Tiling,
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
            section.read(&terrain.index, self.tiling.window(tile));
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
        let room = Tiling::room(self.tiles.len())?;
        let tiles: Vec<_> =
            windows.flat_map(|window| self.tiling.tiles_over(window)).take(room + 1).collect();
        (tiles.len() <= room).then_some(tiles)
    }

    /// Chooses the tile size, and lists every tile that held solid or may now.
    fn start_over(&mut self, terrain: &Terrain) -> Vec<Tile> {
        let (tiling, mut tiles) = Tiling::fitting(&terrain.index);
        if (std::mem::replace(&mut self.tiling, tiling), self.grid) != (tiling, terrain.grid) {
            self.tiles.values_mut().for_each(|hash| *hash = !*hash);
        }
        tiles.extend(self.tiles.keys());
        tiles
    }

    /// The tiles, in order, that held solid at the last update.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        self.tiles.keys().copied()
    }

    /// The square that `tile` covers.
    pub fn bounds(&self, tile: Tile) -> Bounds {
        self.grid.bounds(self.tiling.window(tile).extent())
    }

    /// For each material in the tile, in order, closed rings to fill: counter-clockwise around solid
    /// and clockwise around holes. A ring may touch itself. Every vertex is kept, so meshes of
    /// neighbouring materials share theirs.
    pub fn fill(&self, terrain: &Terrain, tile: Tile) -> Vec<(MaterialId, Vec<Vec<Point>>)> {
        let section = Section::of(&terrain.index, self.tiling.window(tile));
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
        let section = Section::of(&terrain.index, self.tiling.window(tile));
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
        let Section { inside, frame, .. } = Section::of(&terrain.index, self.tiling.window(tile));
        let real = frame.into_iter().filter(|edge| edge.sides.left > edge.sides.right);
        inside
            .into_iter()
            .map(GridEdge::solid_left)
            .chain(real)
            .map(|edge| edge.public(terrain.grid))
            .collect()
    }
}
