//! Keeps the number of falling pieces bounded.

use bevy::prelude::*;

use super::TerrainPhysicsSettings;
use super::engine::{BodyKind, Engine};
use super::marks::FrozenPiece;
use super::shapes::{Frame, overlap};
use super::tracked::{Surveyed, Tracked};
use crate::piece::TerrainPiece;
use crate::terrain::Terrain;

/// A piece was despawned to keep within the [`TerrainPhysicsSettings`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PieceRemoved {
    /// The piece, which no longer exists.
    pub piece: Entity,
    /// Where it was, in world space.
    pub bounds: Rect,
    /// Its area in the world.
    pub area: f32,
    /// Why it was removed.
    pub cause: RemovalCause,
}

/// Why a piece was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemovalCause {
    /// It was smaller than [`min_piece_area`](TerrainPhysicsSettings::min_piece_area).
    TooSmall,
    /// It was the smallest of more than [`max_pieces`](TerrainPhysicsSettings::max_pieces).
    TooMany,
    /// It left the [`world_bounds`](TerrainPhysicsSettings::world_bounds).
    LeftTheWorld,
}

/// Despawns the pieces that the settings have no room for, and hands on the other terrains.
pub(super) fn cull<E: Engine>(
    In(mut terrains): In<Vec<Surveyed>>,
    world: &mut World,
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
                let ground = &mut world.resource_mut::<Tracked<E>>().ground;
                *ground = ground.union(bounds);
            }
        }
    }

    let ground = world.resource::<Tracked<E>>().ground;
    let limits = settings
        .world_bounds
        .unwrap_or(ground.inflate((2.0 * ground.size().max_element()).max(20.0 * unit)));
    let min_area = settings.min_piece_area.unwrap_or((0.04 * unit).powi(2));
    // Of equal pieces, the last in the order of terrains goes first.
    pieces.sort_by(|p, q| q.area.total_cmp(&p.area));
    let mut room = settings.max_pieces;
    for piece in pieces {
        let cause = if piece.area < min_area || piece.area == 0.0 {
            RemovalCause::TooSmall
        } else if !overlap(piece.bounds, limits) {
            RemovalCause::LeftTheWorld
        } else if room == 0 {
            RemovalCause::TooMany
        } else {
            room -= 1;
            continue;
        };
        if let Ok(entity) = world.get_entity_mut(piece.piece) {
            entity.despawn();
            world.write_message(PieceRemoved { cause, ..piece });
        }
    }
    terrains.retain(|terrain| world.get_entity(terrain.entity).is_ok());
    terrains
}
