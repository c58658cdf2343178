//! The girder: a bar of steel that is added to the terrain.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Obstacle, STEEL, heading};

#[derive(Clone, Copy, Debug)]
pub struct Girder {
    pub center: Vec2,
    /// In degrees.
    pub tilt: f32,
}

impl Girder {
    pub const SIZE: Vec2 = Vec2::new(130.0, 14.0);
    /// How far from the worm its middle may be.
    pub const REACH: f32 = 220.0;

    /// Whether it is within reach of `builder`, and clear of ground and bodies.
    pub fn fits(&self, builder: Vec2, terrain: &TerrainQuery, obstacles: &[Obstacle]) -> bool {
        let axis = heading(1.0, self.tilt);
        let is_clear = |body: &Obstacle| {
            let offset = body.position - self.center;
            let local = Vec2::new(offset.dot(axis), offset.perp_dot(axis)).abs();
            (local - Self::SIZE / 2.0).max(Vec2::ZERO).length() > body.radius
        };
        builder.distance(self.center) <= Self::REACH
            && obstacles.iter().all(is_clear)
            && !terrain.overlaps_polygon(&self.corners())
    }

    pub(super) fn edit(&self) -> Edit {
        Edit::add(Brush::polygon(self.corners()), STEEL)
    }

    fn corners(&self) -> [Vec2; 4] {
        let axis = heading(1.0, self.tilt);
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|(x, y)| self.center + axis.rotate(Self::SIZE * Vec2::new(x, y)))
    }
}
