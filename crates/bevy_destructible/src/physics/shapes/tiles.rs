//! The shapes that a terrain's tiles should have, worked out for the tiles that changed.

use std::collections::{BTreeMap, BTreeSet};

use terrain_core::{Bounds, Edge, MaterialId, Terrain, Tile};

use super::ColliderShape;
use super::frame::Frame;
use super::outline::RAMP;
use super::surface::{Surface, key};
use super::{convex, outline};
use crate::tiles::StaleTiles;

/// What kind of shapes a terrain gets.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::physics) enum Build {
    Parts,
    /// Parts and sides, in a world with this many units to the metre.
    Ground(f32),
}

/// Remembers the surface of each tile, to tell what an edit changed.
#[derive(Default)]
pub(in crate::physics) struct TileShapes {
    stale: StaleTiles,
    surfaces: BTreeMap<Tile, Vec<Edge>>,
    /// Solid tiles without edges. A row of them is one part of the tile on its left, so the number
    /// of colliders follows the length of the surface and not the area.
    buried: BTreeMap<Tile, MaterialId>,
}

#[derive(Default)]
pub(in crate::physics) struct Rebuild {
    /// All the shapes of each tile that may have changed.
    pub(in crate::physics) tiles: Vec<(Tile, BTreeMap<MaterialId, ColliderShape>)>,
    /// Boxes around the surface that came or went, in the terrain's space.
    pub(in crate::physics) disturbed: Vec<Bounds>,
}

impl TileShapes {
    pub(in crate::physics) fn update(
        &mut self,
        terrain: &Terrain,
        frame: &Frame,
        build: Build,
    ) -> Rebuild {
        let step = terrain.step() * frame.scales().x;
        // A centimetre, unless the grid is too coarse for that or a ramp would cross much of a tile.
        let depth = match build {
            Build::Parts => None,
            Build::Ground(unit) => Some((f64::from(unit) * 0.01).max(4.0 * step).min(512.0 * step)),
        };
        let reach = depth.map_or(0.0, |depth| depth * (RAMP + 2.0) / frame.scales().x);

        let (mut disturbed, mut changed) = (Vec::new(), BTreeMap::new());
        let stale = self.stale.update(terrain, reach, |tile, mut new| {
            changed.insert(tile, new.is_empty());
            new.retain(Edge::is_surface);
            new.sort_unstable_by_key(order);
            let old = self.surfaces.remove(&tile).unwrap_or_default();
            let changed = missing(&old, &new).chain(missing(&new, &old));
            disturbed.extend(Bounds::around(changed.flat_map(|edge| [edge.a, edge.b])));
            if !new.is_empty() {
                self.surfaces.insert(tile, new);
            }
        });
        let mut stale = BTreeSet::from_iter(stale);
        stale.extend(self.bury(terrain, &changed));

        let shapes = |tile| (tile, self.shapes(terrain, tile, frame, depth, reach));
        Rebuild { tiles: stale.into_iter().map(shapes).collect(), disturbed }
    }

    /// Takes tiles that changed, each with whether it has no edges. Returns those whose row did.
    fn bury(&mut self, terrain: &Terrain, changed: &BTreeMap<Tile, bool>) -> Vec<Tile> {
        let mut turned = BTreeSet::new();
        for (&tile, &is_plain) in changed {
            let material = is_plain
                .then(|| terrain.material_at(self.stale.tracker().bounds(tile).center()))
                .filter(|material| material.is_solid());
            let old = match material {
                Some(material) => self.buried.insert(tile, material),
                None => self.buried.remove(&tile),
            };
            turned.extend((old != material).then_some(tile));
        }
        let leftmost = turned.iter().filter(|&&tile| !turned.contains(&beside(tile, -1)));
        let owner = |&tile: &Tile| {
            (1..).map(|by| beside(tile, -by)).find(|tile| !self.buried.contains_key(tile))
        };
        leftmost.filter_map(owner).collect()
    }

    fn shapes(
        &self,
        terrain: &Terrain,
        tile: Tile,
        frame: &Frame,
        depth: Option<f64>,
        reach: f64,
    ) -> BTreeMap<MaterialId, ColliderShape> {
        let mut shapes = BTreeMap::<_, ColliderShape>::new();
        if self.buried.contains_key(&tile) {
            return shapes;
        }
        let tracker = self.stale.tracker();
        let mut fills = tracker.fill(terrain, tile);
        let row = (1..).map_while(|by| self.buried.get_key_value(&beside(tile, by)));
        if let Some((&last, &material)) = row.last() {
            let row = tracker.bounds(beside(tile, 1)).union(tracker.bounds(last));
            fills.push((material, vec![row.corners().to_vec()]));
        }

        let around = || Surface::new(terrain, tracker.bounds(tile).grown(reach), frame);
        let surface = depth.map(|depth| (around(), depth));
        let skin = surface.as_ref().map(|(surface, depth)| (surface, *depth));
        for (material, rings) in fills {
            shapes.entry(material).or_default().parts.extend(convex::parts(&rings, frame, skin));
        }
        if let Some((surface, depth)) = skin {
            shapes.values_mut().for_each(|shape| shape.sides = Some(Vec::new()));
            let edges = self.surfaces.get(&tile).map_or(&[][..], Vec::as_slice);
            for (material, side) in outline::sides(edges, terrain.step(), frame, surface, depth) {
                shapes.entry(material).or_default().sides.get_or_insert_default().push(side);
            }
        }
        shapes
            .retain(|_, shape| !shape.parts.is_empty() || shape.sides.iter().flatten().count() > 0);
        shapes
    }
}

fn beside(tile: Tile, by: i32) -> Tile {
    Tile { x: tile.x + by, ..tile }
}

/// By material first, so that each material's edges are together.
fn order(edge: &Edge) -> (MaterialId, [u64; 2], [u64; 2]) {
    (edge.left, key(edge.a.into()), key(edge.b.into()))
}

fn missing<'a>(edges: &'a [Edge], from: &'a [Edge]) -> impl Iterator<Item = &'a Edge> {
    edges.iter().filter(|edge| from.binary_search_by_key(&order(edge), order).is_err())
}
