//! Keeps the meshes of one terrain's tiles up to date.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use smallvec::SmallVec;
use terrain_core::{Terrain, Tile};

use super::MeshLayer;
use super::meshing::{Built, LayerShape, Plan, build_tile};
use crate::tiles::StaleTiles;

/// Fewer tiles than this are built sooner than other threads can be woken.
const LEAST_PARALLEL: usize = 6;

/// Where [`TileMeshes`] puts its meshes.
pub(super) trait MeshStore {
    /// Shows `geometry` on the `old` entity or on a new one, and returns that entity. `None` if
    /// it has no triangles.
    fn show(
        &mut self,
        old: Option<Entity>,
        layer: MeshLayer,
        geometry: LayerShape,
    ) -> Option<Entity>;
    /// Despawns `entity`.
    fn remove(&mut self, entity: Entity);
}

/// The meshes of one terrain or one backdrop.
#[derive(Default)]
pub(super) struct TileMeshes {
    stale: StaleTiles,
    plan: Plan,
    drawn: BTreeMap<Tile, SmallVec<[DrawnLayer; 4]>>,
}

struct DrawnLayer {
    layer: MeshLayer,
    hash: u64,
    entity: Entity,
}

impl TileMeshes {
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.drawn.values().flatten().map(|layer| layer.entity)
    }

    /// Removes every mesh. The next update draws everything.
    pub(super) fn clear(&mut self, store: &mut impl MeshStore) {
        self.entities().for_each(|entity| store.remove(entity));
        self.drawn.clear();
        self.stale = StaleTiles::default();
    }

    /// Rebuilds the layers that differ from what was last drawn.
    pub(super) fn update(&mut self, terrain: &Terrain, plan: Plan, store: &mut impl MeshStore) {
        if plan != self.plan {
            self.clear(store);
            self.plan = plan;
        }
        let stale = self.stale.update(terrain, self.plan.reach(terrain.step()), |_, _| {});
        for (tile, layers) in stale.iter().zip(self.build(terrain, &stale)) {
            self.replace(*tile, layers, store);
        }
    }

    fn build(&self, terrain: &Terrain, tiles: &[Tile]) -> Vec<Vec<Built>> {
        let build = |tile: &Tile| {
            let drawn = self.drawn.get(tile).map_or(&[][..], |layers| layers);
            let is_drawn =
                |layer, hash| drawn.iter().any(|old| (old.layer, old.hash) == (layer, hash));
            build_tile(terrain, self.stale.tracker(), *tile, &self.plan, is_drawn)
        };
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
        let mut old_layers = std::mem::take(drawn);
        for Built { layer, hash, geometry } in layers {
            let old = old_layers.iter().position(|old| old.layer == layer);
            let kept = old.map(|index| old_layers[index].entity);
            if let Some(entity) = geometry.map_or(kept, |new| store.show(kept, layer, new)) {
                old_layers.retain(|old| old.layer != layer);
                drawn.push(DrawnLayer { layer, hash, entity });
            }
        }
        old_layers.into_iter().for_each(|old| store.remove(old.entity));
        if drawn.is_empty() {
            self.drawn.remove(&tile);
        }
    }
}
