//! What queries find, in Bevy's types.

use bevy::prelude::*;
use terrain_core::{Hit, MaterialId, Movement};

use super::nearby::Members;
use crate::broad_phase::Placed;
use crate::edit::Explosion;
use crate::placement::Placement;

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
    /// Where the query saw the terrain.
    pub(super) placement: Placement,
}

impl TerrainHit {
    pub(super) fn new(hit: Hit, members: &Members) -> Self {
        let Placed { entity, placement, .. } = members.0[hit.terrain].0;
        Self {
            terrain: entity,
            placement,
            point: hit.point.into(),
            distance: hit.distance as f32,
            normal: hit.normal.into(),
            material: hit.material,
            inside: hit.inside,
        }
    }
}

impl Explosion {
    /// Meets the terrain that was hit where it was when it was hit, however it has moved by the time
    /// that the explosion is applied. Use it for shots at falling pieces and moving platforms.
    ///
    /// Other terrains are edited as usual, but new solid goes to this one.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_destructible::prelude::*;
    /// fn shoot(terrain: TerrainQuery, mut explosions: MessageWriter<Explosion>) {
    ///     if let Some(hit) = terrain.ray_cast(Vec2::ZERO, Vec2::X, 500.0) {
    ///         explosions.write(Explosion::new(hit.point, 3.0).at(hit));
    ///     }
    /// }
    /// ```
    #[must_use]
    pub fn at(mut self, hit: TerrainHit) -> Self {
        self.aim = Some(Box::new((hit.terrain, hit.placement)));
        self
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
    pub(super) fn new(movement: Movement, members: &Members) -> Self {
        Self {
            position: movement.position.into(),
            ground: movement.ground.map(|hit| TerrainHit::new(hit, members)),
            obstacle: movement.obstacle.map(|hit| TerrainHit::new(hit, members)),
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
