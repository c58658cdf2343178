//! Keeps the number of falling pieces bounded.

use bevy::prelude::*;

use super::TerrainPhysicsSettings;
use super::engine::{BodyKind, Engine};
use super::marks::FrozenPiece;
use super::shapes::Frame;
use super::tracked::{Surveyed, Tracked};
use crate::piece::TerrainPiece;
use crate::rubble::{PieceBudget, PieceRemoved, RemovalCause};
use crate::terrain::{Replica, Terrain};

/// Despawns the pieces that the settings have no room for, and hands on the other terrains.
pub(super) fn cull<E: Engine>(
    In(mut terrains): In<Vec<Surveyed>>,
    world: &mut World,
    mut birthplaces: Local<Option<Rect>>,
) -> Vec<Surveyed> {
    let (unit, settings) =
        (E::length_unit(world), world.resource::<TerrainPhysicsSettings>().clone());
    let mut pieces = Vec::new();
    for Surveyed { entity, placement, changed, .. } in &terrains {
        let node = world.entity(*entity);
        let is_new = !world.resource::<Tracked<E>>().terrains.contains_key(entity);
        let falls = E::kind(node)
            .map_or(is_new && !node.contains::<FrozenPiece>(), |kind| kind == BodyKind::Dynamic);
        if node.contains::<TerrainPiece>()
            && !node.contains::<Replica>()
            && falls
            && let Some(terrain) = node.get::<Terrain>()
        {
            let known = world.resource::<Tracked<E>>().terrains.get(entity).filter(|_| !changed);
            let bounds = known.map_or_else(|| terrain.bounds(), |colliders| colliders.bounds);
            let bounds = Frame::new(placement).world_bounds(bounds.unwrap_or_default());
            let area = (terrain.area() * placement.area_scale()) as f32;
            pieces.push(PieceRemoved {
                piece: *entity,
                bounds,
                area,
                cause: RemovalCause::TooMany,
            });
            // What it broke off may have been dynamic, or destroyed before it ever had colliders.
            if is_new {
                *birthplaces = Some(birthplaces.map_or(bounds, |all| all.union(bounds)));
            }
        }
    }

    // Where there has never been ground, nothing says where the world ends.
    let ground = Some(world.resource::<Tracked<E>>().ground).filter(|ground| !ground.is_empty());
    let around = ground.map(|ground| ground.union(birthplaces.unwrap_or(ground)));
    let around = around.map(|it| it.inflate((2.0 * it.size().max_element()).max(20.0 * unit)));
    let budget = PieceBudget {
        max_pieces: settings.max_pieces,
        min_piece_area: settings.min_piece_area.unwrap_or((0.04 * unit).powi(2)),
        world_bounds: settings.world_bounds.or(around),
    };
    budget.enforce(world, pieces);
    terrains.retain(|terrain| world.get_entity(terrain.entity).is_ok());
    terrains
}
