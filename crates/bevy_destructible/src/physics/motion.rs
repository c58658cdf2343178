//! How a terrain moves, and so how its pieces start to.

use bevy::ecs::world::DeferredWorld;
use bevy::math::DVec2;
use bevy::prelude::*;
use terrain_core::Point;

use super::engine::{Engine, Velocity};
use super::tracked::{Carrier, Tracked};
use crate::piece::TerrainPiece;
use crate::placement::Placement;

/// How a terrain moves. On a piece that is not a body yet, how its parent moved when it broke off.
#[derive(Component, Clone, Copy, Default)]
pub(super) struct Motion {
    pub(super) velocity: Velocity,
    /// The point that has this velocity, in the terrain's space, which its pieces share.
    pub(super) at: Point,
}

impl Motion {
    pub(super) fn velocity_at(self, point: Point, placement: &Placement) -> Velocity {
        let Velocity { linear, angular } = self.velocity;
        let lever = placement.world_from_local.transform_vector2(DVec2::from(point - self.at));
        Velocity { linear: linear + lever.as_vec2().perp() * angular, angular }
    }

    fn of<E: Engine>(world: &World, terrain: Entity) -> Option<Self> {
        if let Some(&unreleased) = world.get::<Self>(terrain) {
            return Some(unreleased);
        }
        let body = Carrier::of::<E>(world, terrain)?.body;
        let center = || world.get_resource::<Tracked<E>>()?.terrains.get(&terrain)?.center_of_mass;
        let origin = || {
            let to_local = world.get::<GlobalTransform>(terrain)?.affine().inverse();
            let origin =
                to_local.transform_point3(world.get::<GlobalTransform>(body)?.translation());
            origin.is_finite().then_some(origin.xy().into())
        };
        Some(Self { velocity: E::velocity(world.entity(body)), at: center().or_else(origin)? })
    }
}

/// By the next physics step the parent may be gone.
pub(super) fn note_parent_motion<E: Engine>(add: On<Add, TerrainPiece>, mut world: DeferredWorld) {
    let parent = world.get::<TerrainPiece>(add.entity).map(|piece| piece.parent);
    let motion = parent.and_then(|parent| Motion::of::<E>(&world, parent)).unwrap_or_default();
    world.commands().entity(add.entity).try_insert(motion);
}
