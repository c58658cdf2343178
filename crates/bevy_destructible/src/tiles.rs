//! Which tiles have to be built again, for meshes and for colliders.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hasher};

use bevy::platform::hash::FixedHasher;
use terrain_core::{Bounds, Edge, Point, Terrain, Tile, TileTracker};

/// The offsets of the eight tiles around a tile.
const AROUND: [(i32, i32); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Follows a terrain for something that is built tile by tile, from the edges in and near each.
#[derive(Default)]
pub(crate) struct StaleTiles {
    tracker: TileTracker,
    /// For each tile of [`AROUND`], a hash of a tile's edges that are within reach of it.
    margins: BTreeMap<Tile, [u64; 8]>,
}

impl StaleTiles {
    pub fn tracker(&self) -> &TileTracker {
        &self.tracker
    }

    /// The tiles, in order, that changed or are within `reach` of an edge that did, including those
    /// that are now empty. Each that changed is first passed to `changed`, with its edges.
    pub fn update(
        &mut self,
        terrain: &Terrain,
        reach: f64,
        mut changed: impl FnMut(Tile, Vec<Edge>),
    ) -> Vec<Tile> {
        let mut stale = self.tracker.update(terrain);
        for at in 0..stale.len() {
            let tile = stale[at];
            let edges = self.tracker.edges(terrain, tile);
            let new = margins(&edges, self.tracker.bounds(tile), reach);
            let old = match edges.is_empty() {
                true => self.margins.remove(&tile),
                false => self.margins.insert(tile, new),
            };
            let sides = AROUND.into_iter().zip(old.unwrap_or_default()).zip(new);
            let reached = sides.filter(|&((_, old), new)| old != new);
            stale.extend(reached.map(|(((x, y), _), _)| Tile { x: tile.x + x, y: tile.y + y }));
            changed(tile, edges);
        }
        stale.sort_unstable();
        stale.dedup();
        stale
    }
}

fn margins(edges: &[Edge], tile: Bounds, reach: f64) -> [u64; 8] {
    let inner = tile.grown(-reach);
    let mut margins = [0_u64; 8];
    for edge in edges {
        let Bounds { min, max } = Bounds::new(edge.a, edge.b);
        let near_x = [min.x <= inner.min.x, true, max.x >= inner.max.x];
        let near_y = [min.y <= inner.min.y, true, max.y >= inner.max.y];
        for (margin, (x, y)) in margins.iter_mut().zip(AROUND) {
            if near_x[(x + 1) as usize] && near_y[(y + 1) as usize] {
                *margin = margin.wrapping_add(hash_edge(edge));
            }
        }
    }
    margins
}

pub(crate) fn hash_edge(edge: &Edge) -> u64 {
    let ends = hash_points([edge.a, edge.b]);
    FixedHasher.hash_one((ends, edge.left.0, edge.right.0, edge.surface as u8))
}

pub(crate) fn hash_points(points: impl IntoIterator<Item = Point>) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    for point in points {
        hasher.write_u64(point.x.to_bits());
        hasher.write_u64(point.y.to_bits());
    }
    hasher.finish()
}
