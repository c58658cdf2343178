//! What queries find, in Bevy's types.

use bevy::prelude::*;
use terrain_core::{Hit, MaterialId, Movement};

/// A point of a terrain's surface, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainHit {
    /// The terrain.
    pub terrain: Entity,
    /// The point on the surface. For a cast that starts inside solid, where it starts.
    pub point: Vec2,
    /// How far a cast travelled, or how far away the closest point is.
    pub distance: f32,
    /// The unit vector out of the solid. For a cast that starts inside solid it points against
    /// the cast.
    pub normal: Vec2,
    /// The solid's material.
    pub material: MaterialId,
    /// Whether the query started inside solid.
    pub inside: bool,
}

impl TerrainHit {
    pub(super) fn new(hit: Hit, entities: &[Entity]) -> Self {
        Self {
            terrain: entities[hit.terrain],
            point: hit.point.into(),
            distance: hit.distance as f32,
            normal: hit.normal.into(),
            material: hit.material,
            inside: hit.inside,
        }
    }
}

/// The outcome of [`TerrainQuery::move_and_slide`](crate::TerrainQuery::move_and_slide).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TerrainMovement {
    /// Where the character's centre is now.
    pub position: Vec2,
    /// What it stands on, or `None` if it is in the air or sliding down a steep slope.
    pub ground: Option<TerrainHit>,
    /// The last wall, ceiling or steep slope that it ran into.
    pub obstacle: Option<TerrainHit>,
    /// How far it was pushed out of solid before it moved. Usually zero.
    pub push: Vec2,
    movement: Movement,
}

impl TerrainMovement {
    pub(super) fn new(movement: Movement, entities: &[Entity]) -> Self {
        Self {
            position: movement.position.into(),
            ground: movement.ground.map(|hit| TerrainHit::new(hit, entities)),
            obstacle: movement.obstacle.map(|hit| TerrainHit::new(hit, entities)),
            push: movement.push.into(),
            movement,
        }
    }

    /// What is left of a velocity after this move: nothing into the obstacle, and on the ground
    /// nothing up or down.
    pub fn slide_velocity(&self, velocity: Vec2) -> Vec2 {
        self.movement.slide_velocity(velocity).into()
    }
}
