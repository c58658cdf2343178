//! The shapes that a terrain's tiles should have, worked out for the tiles that changed.

use std::collections::{BTreeMap, BTreeSet};

use terrain_core::{Bounds, Edge, MaterialId, Terrain, Tile, TileTracker};

use super::engine::Geometry;
use super::frame::Frame;
use super::outline::key;
use super::{convex, outline};

/// Remembers the surface of each tile, to tell what an edit changed.
#[derive(Default)]
pub(super) struct Tiles {
    tracker: TileTracker,
    surfaces: BTreeMap<Tile, Vec<Edge>>,
}

#[derive(Default)]
pub(super) struct Rebuild {
    /// All the shapes of each tile that may have changed.
    pub(super) tiles: Vec<(Tile, Vec<(MaterialId, Geometry)>)>,
    /// Boxes around the surface that came or went, in the terrain's space.
    pub(super) disturbed: Vec<Bounds>,
}

impl Tiles {
    pub(super) fn update(&mut self, terrain: &Terrain, frame: &Frame, dynamic: bool) -> Rebuild {
        let changed = self.tracker.update(terrain);
        let mut stale: BTreeSet<Tile> = changed.iter().copied().collect();
        let mut disturbed = Vec::new();
        for tile in changed {
            let mut new = self.tracker.edges(terrain, tile);
            new.retain(|edge| edge.right == MaterialId::AIR);
            new.sort_unstable_by_key(order);
            let old = self.surfaces.remove(&tile).unwrap_or_default();
            let ends: Vec<_> = missing(&old, &new)
                .chain(missing(&new, &old))
                .flat_map(|edge| [edge.a, edge.b])
                .collect();
            disturbed.extend(Bounds::around(ends.iter().copied()));
            if !dynamic {
                // The sides of a neighbour know the edges that they meet on the border.
                let neighbours =
                    (0..9).map(|at| Tile { x: tile.x + at % 3 - 1, y: tile.y + at / 3 - 1 });
                stale.extend(neighbours.filter(|neighbour| {
                    self.surfaces.contains_key(neighbour)
                        && ends.iter().any(|&end| self.tracker.bounds(*neighbour).contains(end))
                }));
            }
            if !new.is_empty() {
                self.surfaces.insert(tile, new);
            }
        }
        let shapes = |tile| {
            if dynamic {
                self.parts(terrain, tile, frame)
            } else {
                self.outlines(terrain, tile, frame)
            }
        };
        Rebuild { tiles: stale.into_iter().map(|tile| (tile, shapes(tile))).collect(), disturbed }
    }

    fn parts(&self, terrain: &Terrain, tile: Tile, frame: &Frame) -> Vec<(MaterialId, Geometry)> {
        let fills = self.tracker.fill(terrain, tile).into_iter();
        let parts = fills.map(|(material, rings)| (material, convex::parts(&rings, frame)));
        parts
            .filter(|(_, parts)| !parts.is_empty())
            .map(|(material, parts)| (material, Geometry::Parts(parts)))
            .collect()
    }

    fn outlines(
        &self,
        terrain: &Terrain,
        tile: Tile,
        frame: &Frame,
    ) -> Vec<(MaterialId, Geometry)> {
        let sides =
            outline::sides(terrain, self.surfaces.get(&tile).map_or(&[], Vec::as_slice), frame);
        let outline = |sides: &[(MaterialId, outline::Side)]| {
            (sides[0].0, Geometry::Outline(sides.iter().map(|&(_, side)| side).collect()))
        };
        sides.chunk_by(|p, q| p.0 == q.0).map(outline).collect()
    }
}

/// By material first, so that each material's edges are together.
fn order(edge: &Edge) -> (MaterialId, [u64; 2], [u64; 2]) {
    (edge.left, key(edge.a.into()), key(edge.b.into()))
}

fn missing<'a>(edges: &'a [Edge], from: &'a [Edge]) -> impl Iterator<Item = &'a Edge> {
    edges.iter().filter(|edge| from.binary_search_by_key(&order(edge), order).is_err())
}
