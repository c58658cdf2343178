//! The shapes that a terrain's tiles should have, worked out for the tiles that changed.

use std::collections::BTreeMap;

use terrain_core::{Bounds, Edge, MaterialId, Terrain, Tile};

use super::ColliderShape;
use super::frame::Frame;
use super::outline::key;
use super::{convex, outline};
use crate::tiles::StaleTiles;

/// Remembers the surface of each tile, to tell what an edit changed.
#[derive(Default)]
pub(in crate::physics) struct TileShapes {
    stale: StaleTiles,
    surfaces: BTreeMap<Tile, Vec<Edge>>,
}

#[derive(Default)]
pub(in crate::physics) struct Rebuild {
    /// All the shapes of each tile that may have changed.
    pub(in crate::physics) tiles: Vec<(Tile, Vec<(MaterialId, ColliderShape)>)>,
    /// Boxes around the surface that came or went, in the terrain's space.
    pub(in crate::physics) disturbed: Vec<Bounds>,
}

impl TileShapes {
    pub(in crate::physics) fn update(
        &mut self,
        terrain: &Terrain,
        frame: &Frame,
        dynamic: bool,
    ) -> Rebuild {
        let mut disturbed = Vec::new();
        // The sides of a neighbour know the edges that they meet on the border.
        let stale = self.stale.update(terrain, 0.0, |tile, mut new| {
            new.retain(Edge::is_surface);
            new.sort_unstable_by_key(order);
            let old = self.surfaces.remove(&tile).unwrap_or_default();
            let changed = missing(&old, &new).chain(missing(&new, &old));
            disturbed.extend(Bounds::around(changed.flat_map(|edge| [edge.a, edge.b])));
            if !new.is_empty() {
                self.surfaces.insert(tile, new);
            }
        });
        let shapes = |tile| {
            if dynamic {
                self.parts(terrain, tile, frame)
            } else {
                self.outlines(terrain, tile, frame)
            }
        };
        Rebuild { tiles: stale.into_iter().map(|tile| (tile, shapes(tile))).collect(), disturbed }
    }

    fn parts(
        &self,
        terrain: &Terrain,
        tile: Tile,
        frame: &Frame,
    ) -> Vec<(MaterialId, ColliderShape)> {
        let fills = self.stale.tracker().fill(terrain, tile).into_iter();
        let parts = fills.map(|(material, rings)| (material, convex::parts(&rings, frame)));
        parts
            .filter(|(_, parts)| !parts.is_empty())
            .map(|(material, parts)| (material, ColliderShape::Parts(parts)))
            .collect()
    }

    fn outlines(
        &self,
        terrain: &Terrain,
        tile: Tile,
        frame: &Frame,
    ) -> Vec<(MaterialId, ColliderShape)> {
        let sides =
            outline::sides(terrain, self.surfaces.get(&tile).map_or(&[], Vec::as_slice), frame);
        let outline = |sides: &[(MaterialId, outline::Side)]| {
            (sides[0].0, ColliderShape::Outline(sides.iter().map(|&(_, side)| side).collect()))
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
