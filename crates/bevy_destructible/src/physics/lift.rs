//! The last resort for a body that is too deep in the ground for contacts to push it out.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use terrain_core::{Bounds, TerrainGroup};

use super::engine::{BodyKind, BodyPart, Engine};
use super::tracked::Tracked;
use crate::broad_phase::{BroadPhase, Placed};
use crate::terrain::Terrain;

/// The ground near a box that stops a collider on these layers.
pub(super) fn ground_near<E: Engine>(
    world: &World,
    layers: E::Layers,
    around: Bounds,
) -> TerrainGroup<'_> {
    let tracked = &world.resource::<Tracked<E>>().terrains;
    let ground = |Placed { entity, placement, .. }| {
        tracked.get(&entity).filter(|it| !it.is_dynamic() && E::collides(&it.options, layers))?;
        Some((&world.get::<Terrain>(entity)?.0, placement.affine_to_world()))
    };
    let near = world.resource::<BroadPhase>().find(|bounds| bounds.overlaps(around));
    TerrainGroup::new(near.into_iter().filter_map(ground))
}

/// How to move a body whose middle is in the ground, and the bodies that must move with it.
pub(super) fn lift<E: Engine>(world: &World, body: &BodyPart<E>) -> Option<(Vec2, Vec<Entity>)> {
    let (center, radius) = body.core?;
    let near =
        |reach| ground_near::<E>(world, body.layers, Bounds::new(center, center).grown(reach));
    near(0.0).solid_at(center)?;
    let bodies = assembly::<E>(world, body.body)?;

    let radius = f64::from(radius);
    let mut reach = 8.0 * radius;
    let push = loop {
        let push = near(reach).push_out(center, radius)?;
        let needed = push.length() + 2.0 * radius;
        if needed <= reach || !needed.is_finite() {
            break Vec2::from(push);
        }
        reach = 2.0 * needed;
    };
    // Along the axes that are free, to the same height above the surface. If they run nearly along
    // the surface, the game has put the body there to stay.
    let free = bodies.iter().fold(push, |free, &body| free * E::freedom(world, body));
    let share = free.length_squared() / push.length_squared();
    (share >= 0.25).then(|| (free / share, bodies))
}

/// A body and all that is joined to it, or `None` if that is held by something that does not fall.
fn assembly<E: Engine>(world: &World, body: Entity) -> Option<Vec<Entity>> {
    let (mut bodies, mut seen) = (vec![body], EntityHashSet::from_iter([body]));
    let mut next = 0;
    while let Some(&body) = bodies.get(next) {
        E::kind(world.get_entity(body).ok()?).filter(|&kind| kind == BodyKind::Dynamic)?;
        bodies.extend(E::jointed(world, body).into_iter().filter(|&other| seen.insert(other)));
        next += 1;
    }
    Some(bodies)
}
