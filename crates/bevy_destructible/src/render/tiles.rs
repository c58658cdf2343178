//! Keeps the meshes of one terrain's tiles up to date.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use smallvec::SmallVec;
use terrain_core::{Bounds, Edge, Terrain, Tile, TileTracker};

use super::MeshLayer;
use super::geometry::{Built, Geometry, Plan, build_tile, hash_edge};

/// The offsets of the eight tiles around a tile.
const AROUND: [(i32, i32); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Fewer tiles than this are built sooner than other threads can be woken.
const LEAST_PARALLEL: usize = 6;

/// Where [`Tiles`] puts its meshes.
pub(super) trait MeshStore {
    /// Shows `geometry` on the `old` entity or on a new one, and returns that entity.
    fn show(&mut self, old: Option<Entity>, layer: MeshLayer, geometry: Geometry) -> Entity;
    /// Despawns `entity`.
    fn remove(&mut self, entity: Entity);
}

/// The meshes of one terrain or one backdrop.
#[derive(Default)]
pub(super) struct Tiles {
    tracker: TileTracker,
    plan: Plan,
    drawn: BTreeMap<Tile, DrawnTile>,
}

#[derive(Default)]
struct DrawnTile {
    /// For each tile of [`AROUND`], a hash of this tile's edges that can change its meshes.
    margins: [u64; 8],
    layers: SmallVec<[DrawnLayer; 4]>,
}

struct DrawnLayer {
    layer: MeshLayer,
    hash: u64,
    entity: Entity,
}

impl Tiles {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.drawn.values().flat_map(|tile| &tile.layers).map(|layer| layer.entity)
    }

    /// Removes every mesh. The next update draws everything.
    pub(super) fn clear(&mut self, store: &mut impl MeshStore) {
        self.remove_meshes(store);
        self.tracker = TileTracker::default();
    }

    fn remove_meshes(&mut self, store: &mut impl MeshStore) {
        self.entities().for_each(|entity| store.remove(entity));
        self.drawn.clear();
    }

    /// Rebuilds the layers that differ from what was last drawn.
    pub(super) fn update(&mut self, terrain: &Terrain, plan: Plan, store: &mut impl MeshStore) {
        if plan != self.plan {
            self.clear(store);
            self.plan = plan;
        }
        let first_tile = |tracker: &TileTracker| tracker.bounds(Tile { x: 0, y: 0 });
        let before = first_tile(&self.tracker);
        let mut changed = self.tracker.update(terrain);
        if before != first_tile(&self.tracker) {
            // The tiles have another size, so no mesh can be kept.
            self.remove_meshes(store);
            changed = self.tracker.tiles().collect();
        }

        let mut stale = changed.clone();
        for tile in changed {
            let edges = self.tracker.edges(terrain, tile);
            let margins =
                margins(&edges, self.tracker.bounds(tile), self.plan.reach(terrain.step()));
            let old = std::mem::replace(&mut self.drawn.entry(tile).or_default().margins, margins);
            for (side, (x, y)) in AROUND.into_iter().enumerate() {
                let neighbour = Tile { x: tile.x + x, y: tile.y + y };
                if old[side] != margins[side] && self.drawn.contains_key(&neighbour) {
                    stale.push(neighbour);
                }
            }
        }
        stale.sort_unstable();
        stale.dedup();

        for (tile, layers) in stale.iter().zip(self.build(terrain, &stale)) {
            self.replace(*tile, layers, store);
        }
    }

    fn build(&self, terrain: &Terrain, tiles: &[Tile]) -> Vec<Vec<Built>> {
        let build = |tile: &Tile| build_tile(terrain, &self.tracker, *tile, &self.plan);
        if tiles.len() < LEAST_PARALLEL {
            return tiles.iter().map(build).collect();
        }
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            for tile in tiles {
                scope.spawn(async move { build(tile) });
            }
        })
    }

    fn replace(&mut self, tile: Tile, layers: Vec<Built>, store: &mut impl MeshStore) {
        let drawn = self.drawn.entry(tile).or_default();
        let mut old_layers = std::mem::take(&mut drawn.layers);
        for Built { layer, hash, geometry } in layers {
            let old = old_layers.iter().position(|old| old.layer == layer);
            let entity = match old.map(|index| old_layers.swap_remove(index)) {
                Some(old) if old.hash == hash => old.entity,
                old => store.show(old.map(|old| old.entity), layer, geometry),
            };
            drawn.layers.push(DrawnLayer { layer, hash, entity });
        }
        old_layers.into_iter().for_each(|old| store.remove(old.entity));
        if drawn.layers.is_empty() {
            self.drawn.remove(&tile);
        }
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
