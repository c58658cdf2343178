//! Meshing without an app, for the benchmark.

use bevy::mesh::Mesh;
use terrain_core::Terrain;

use super::meshing::{Plan, TileCells};
use crate::tiles::Tiles;

/// Follows one terrain with a bare look. It is not part of the supported API.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "only the benchmark uses it")]
pub struct FillMesher(Tiles<TileCells>);

impl FillMesher {
    /// The meshes that have changed since the last call.
    pub fn update(&mut self, terrain: &Terrain) -> Vec<Mesh> {
        let plan = Plan::default();
        self.0.follow(terrain);
        self.0.hasten_all();
        let tiles = self.0.build(terrain, 0, |cells, job| cells.update(&job, &plan, Vec::new()));
        tiles.into_iter().flat_map(|(_, tile)| tile.meshes).filter_map(|(_, mesh)| mesh).collect()
    }
}
