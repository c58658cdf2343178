//! Checks which meshes a frame builds.

use std::collections::{BTreeSet, HashSet};

use bevy::camera::primitives::MeshAabb;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::{Tile, TileTracker};
use bevy_destructible::{MeshLayer, TerrainMesh};

use crate::game::Game;

/// Fails unless one frame builds each fill that the explosions change, builds no mesh twice and no
/// fill far from a change, and leaves nothing for the next frame. Says how much was built.
pub fn check(game: &mut Game, explosions: &[Explosion]) -> Result<String> {
    game.and_undo(|game| {
        let before = game.terrain().clone();
        let mut tracker = TileTracker::default();
        let tiles = tracker.update(&before).len();

        game.app.world_mut().write_message_batch(explosions.iter().cloned());
        let built = meshes_built_in_a_frame(&mut game.app);
        let shown = shown_among(game.app.world_mut(), &built);
        ensure(shown.len() == built.len(), "a mesh was built and replaced in one frame")?;

        let after = game.terrain().clone();
        let changed = tracker.update(&after);
        let side = tracker.bounds(Tile::default()).size().x as f32;
        let mut fills = BTreeSet::new();
        for (layer, middle) in shown {
            let MeshLayer::Fill(material) = layer else { continue };
            let IVec2 { x, y } = (middle / side).floor().as_ivec2();
            ensure(fills.insert((Tile { x, y }, material)), "a fill was built twice")?;
            // A fill shares the vertices that its neighbours have on its border.
            let is_near = |tile: &Tile| (tile.x - x).abs() <= 1 && (tile.y - y).abs() <= 1;
            ensure(changed.iter().any(is_near), "a fill far from every change was built")?;
        }
        for &tile in &changed {
            let old = tracker.fill(&before, tile);
            for fill in tracker.fill(&after, tile).iter().filter(|fill| !old.contains(fill)) {
                ensure(fills.contains(&(tile, fill.0)), "a changed fill was not built")?;
            }
        }
        ensure(!fills.is_empty(), "the explosions changed nothing")?;
        ensure(meshes_built_in_a_frame(&mut game.app).is_empty(), "a quiet frame built a mesh")?;
        let (count, changed, built) = (explosions.len(), changed.len(), built.len());
        Ok(format!(
            "{count} explosions changed {changed} of {tiles} tiles: {built} meshes, each built once"
        ))
    })
}

fn ensure(holds: bool, fault: &'static str) -> Result {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn meshes_built_in_a_frame(app: &mut App) -> Vec<AssetId<Mesh>> {
    let mut cursor = app.world().resource::<Messages<AssetEvent<Mesh>>>().get_cursor_current();
    app.update();
    let built = cursor.read(app.world().resource()).filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    });
    built.collect()
}

/// The layer and the middle of each of these meshes that is in use.
fn shown_among(world: &mut World, built: &[AssetId<Mesh>]) -> Vec<(MeshLayer, Vec2)> {
    let built: HashSet<_> = built.iter().collect();
    let mut entities = world.query::<(&TerrainMesh, &Mesh2d)>();
    let meshes = world.resource::<Assets<Mesh>>();
    let shown = entities.iter(world).filter(|(_, mesh)| built.contains(&mesh.id()));
    shown
        .filter_map(|(of, mesh)| Some((of.layer, meshes.get(mesh)?.compute_aabb()?.center.xy())))
        .collect()
}
