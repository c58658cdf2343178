//! Splits a terrain's placement into what a rigid body can do and what it cannot.
//!
//! Engines scale shapes along the axes only, lose the side that is solid when they mirror, and
//! cannot shear. So all of that is worked into the vertices, and the engine only moves and turns.

use bevy::math::{DMat2, DVec2};
use bevy::prelude::*;
use terrain_core::{Bounds, Point};

use crate::placement::Placement;

/// A placement as a stretch followed by a pose.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Frame {
    pub(in crate::physics) pose: Isometry2d,
    pub(in crate::physics) stretch: DMat2,
}

impl Frame {
    /// Like `GlobalTransform`, which the engines read, this takes a mirror to be along x.
    pub(in crate::physics) fn new(placement: &Placement) -> Self {
        let map = placement.world_from_local;
        let x_axis = map.matrix2.x_axis.normalize() * map.matrix2.determinant().signum();
        let turn = DMat2::from_cols(x_axis, x_axis.perp());
        let rotation = Rot2 { cos: x_axis.x as f32, sin: x_axis.y as f32 };
        Self {
            pose: Isometry2d::new(map.translation.as_vec2(), rotation),
            stretch: turn.transpose() * map.matrix2,
        }
    }

    /// Whether the stretches are the same but for the rounding of `f32` rotations.
    pub(in crate::physics) fn has_stretch(&self, other: DMat2) -> bool {
        let close = |a: DVec2, b: DVec2| a.distance(b) <= a.length() * 1e-6;
        close(self.stretch.x_axis, other.x_axis) && close(self.stretch.y_axis, other.y_axis)
    }

    /// About the least and the most by which it stretches any length.
    pub(in crate::physics) fn scales(&self) -> DVec2 {
        let most = self.stretch.x_axis.length().max(self.stretch.y_axis.length());
        DVec2::new(self.stretch.determinant().abs() / most, most)
    }

    pub(in crate::physics) fn transform(&self) -> Transform {
        let rotation = Quat::from_rotation_z(self.pose.rotation.as_radians());
        Transform::from_translation(self.pose.translation.extend(0.0)).with_rotation(rotation)
    }

    pub(in crate::physics) fn stretched(&self, local: Point) -> DVec2 {
        self.stretch * DVec2::from(local)
    }

    pub(in crate::physics) fn world_bounds(&self, bounds: Bounds) -> Rect {
        let corners = bounds.corners().map(|corner| self.pose * self.stretched(corner).as_vec2());
        corners.into_iter().fold(Rect::EMPTY, |rect, corner| rect.union_point(corner))
    }
}

pub(in crate::physics) fn overlap(a: Rect, b: Rect) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
