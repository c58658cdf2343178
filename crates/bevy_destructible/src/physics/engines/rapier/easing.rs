//! Draws an interpolated terrain where it is.
//!
//! Rapier moves a body's origin in a straight line between steps. A piece's origin is that of its
//! map, far from the centre of mass that it spins about, and really moves along an arc.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier2d::parry::math::Pose;
use bevy_rapier2d::plugin::context::SimulationToRenderTime;
use bevy_rapier2d::prelude::*;

use crate::terrain::Terrain;

/// Moves the start of each interpolation so that this frame's result is right. Rapier would take a
/// change to the result itself for a teleport.
pub(super) fn ease_about_center_of_mass(
    mode: Option<Res<TimestepMode>>,
    contexts: Query<(&RapierRigidBodySet, &SimulationToRenderTime)>,
    mut bodies: Query<
        (Entity, &RapierContextEntityLink, &RapierRigidBodyHandle, &mut TransformInterpolation),
        With<Terrain>,
    >,
    // For each body, the start that it was given and the true one.
    mut moved: Local<EntityHashMap<[Pose; 2]>>,
) {
    let before = std::mem::take(&mut *moved);
    let Some(&TimestepMode::Interpolated { dt, .. }) = mode.as_deref() else { return };
    for (entity, link, handle, mut easing) in &mut bodies {
        let Ok((set, time)) = contexts.get(link.0) else { continue };
        let (Some(start), Some(body)) = (easing.start, set.bodies.get(handle.0)) else { continue };
        let start = before.get(&entity).filter(|old| old[0] == start).map_or(start, |old| old[1]);
        let (end, center) = (easing.end.unwrap_or(*body.position()), body.local_center_of_mass());
        let share = (dt + time.diff) / dt;
        let error = (start * center).lerp(end * center, share) - start.lerp(&end, share) * center;
        let mut given = start;
        if share < 0.999 {
            given.translation += error / (1.0 - share);
        }
        easing.start = Some(given);
        moved.insert(entity, [given, start]);
    }
}
