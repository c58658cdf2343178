//! Turns pieces into dynamic bodies, and keeps their number bounded.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::TerrainPhysicsSettings;
use super::engine::Engine;
use super::motion::Motion;
use super::shapes::{Frame, overlap};
use super::tracked::{Carrier, Surveyed, Tracked, lineage};
use crate::piece::{DetachedFrom, TerrainPiece};
use crate::placement::Placement;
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

/// Makes a new piece a dynamic body, unless the game has made it a body already.
pub(super) fn release<E: Engine>(
    world: &mut World,
    entity: Entity,
    placement: &mut Placement,
) -> Option<Motion> {
    let motion = *world.get::<Motion>(entity)?;
    world.entity_mut(entity).remove::<Motion>();
    if E::is_dynamic(world.entity(entity)).is_some() {
        return None;
    }
    // An engine writes a body's rotation back to its `Transform`. That is right only if any mirror
    // is along x and, for Rapier, if no parent is turned.
    let transform = world.get::<Transform>(entity).copied().unwrap_or_default();
    let ancestors = || lineage(world, entity).skip(1).filter_map(|node| node.get::<Transform>());
    let only_moves =
        |above: &Transform| above.scale == Vec3::ONE && above.rotation == Quat::IDENTITY;
    let stays = ancestors().all(only_moves) && Carrier::of::<E>(world, entity).is_none();
    let global = ancestors().fold(GlobalTransform::from(transform), |below, above| *above * below);
    if !(stays && is_flat(&transform) && transform.scale.y > 0.0 && transform.scale.z > 0.0) {
        let frame = Frame::new(placement);
        let scale = DVec2::new(frame.stretch.x_axis.x, frame.stretch.y_axis.y);
        let mut upright = frame.transform().with_scale(scale.as_vec2().extend(1.0));
        upright.translation.z = global.translation().z;
        let mut piece = world.entity_mut(entity);
        if let Some(ChildOf(parent)) = piece.take() {
            piece.insert(DetachedFrom(parent));
        }
        piece.insert((upright, GlobalTransform::from(upright)));
        let matrix = &mut placement.world_from_local.matrix2;
        matrix.y_axis = matrix.y_axis.reject_from(matrix.x_axis);
        placement.local_from_world = placement.world_from_local.inverse();
    } else {
        world.entity_mut(entity).insert(global);
    }
    E::make_dynamic(&mut world.entity_mut(entity));
    Some(motion)
}

/// Whether it turns about z only.
fn is_flat(transform: &Transform) -> bool {
    transform.rotation.x == 0.0 && transform.rotation.y == 0.0
}

/// Despawns the pieces that the settings have no room for, and hands on the other terrains.
pub(super) fn cull<E: Engine>(
    In(mut terrains): In<Vec<Surveyed>>,
    world: &mut World,
) -> Vec<Surveyed> {
    let (unit, settings) =
        (E::length_unit(world), world.resource::<TerrainPhysicsSettings>().clone());
    let mut pieces = Vec::new();
    for Surveyed { entity, placement, changed } in &terrains {
        let node = world.entity(*entity);
        let is_new = node.contains::<Motion>();
        if node.contains::<TerrainPiece>()
            && E::is_dynamic(node).unwrap_or(is_new)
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
