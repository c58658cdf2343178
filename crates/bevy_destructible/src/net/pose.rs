//! Where a terrain is, as it is sent.

use bevy::prelude::*;
use terrain_core::net::Pose;

/// In the world, as a client has no copy of the terrain's ancestors.
pub(super) fn pose_of(terrain: EntityRef) -> Pose {
    let global = terrain.get::<GlobalTransform>().filter(|_| terrain.contains::<ChildOf>());
    let transform = global.map(GlobalTransform::compute_transform).or(terrain.get().copied());
    let Transform { translation, rotation, scale } = transform.unwrap_or_default();
    match rotation.to_array() {
        [0.0, 0.0, z, w] if scale == Vec3::ONE => Pose::Flat(translation.into(), [z, w]),
        rotation => Pose::Full(translation.into(), rotation, scale.into()),
    }
}

/// `None` unless it is finite and its rotation is one.
pub(super) fn transform_of(pose: Pose) -> Option<Transform> {
    let (translation, rotation, scale) = match pose {
        Pose::Flat(translation, [z, w]) => (translation, [0.0, 0.0, z, w], [1.0; 3]),
        Pose::Full(translation, rotation, scale) => (translation, rotation, scale),
    };
    let rotation = Quat::from_array(rotation);
    let transform = Transform { translation: translation.into(), rotation, scale: scale.into() };
    (transform.is_finite() && rotation.is_normalized()).then_some(transform)
}
