//! What terrain does to other bodies: wakes them, lifts them out of ground, and lets blasts through.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use terrain_core::Bounds;

use super::blast::Blasts;
use super::engine::{BodyPart, Engine, Nudge};
use super::lift::{ground_near, lift};
use super::shapes::overlap;
use super::tracked::Tracked;
use super::{Shockwave, TerrainPhysicsSettings};
use crate::piece::TerrainPiece;

pub(super) fn disturb<E: Engine>(world: &mut World) {
    let disturbed = std::mem::take(&mut world.resource_mut::<Tracked<E>>().disturbed);
    let blasts = std::mem::take(&mut world.resource_mut::<Blasts>().0);
    let lifts = world.resource::<TerrainPhysicsSettings>().lift_buried_bodies;
    let is_quiet = disturbed.is_empty() && blasts.is_empty();
    if is_quiet && !lifts {
        return;
    }
    let margin = E::length_unit(world) * 0.05;
    let (mut nudges, mut lifted) = (Vec::new(), EntityHashSet::new());
    for body in whole_bodies(E::body_parts(world, !is_quiet)) {
        if lifts
            && !lifted.contains(&body.body)
            && let Some((lift, bodies)) = lift(world, &body)
        {
            lifted.extend(bodies.iter().copied());
            nudges.extend(bodies.into_iter().map(|body| (body, Nudge { lift, ..default() })));
        }

        let is_piece = world.get::<TerrainPiece>(body.body).is_some();
        let waves = blasts.iter().filter(|&&(_, only_pieces)| is_piece || !only_pieces);
        let kick = waves.filter_map(|(wave, _)| kick(world, wave, &body)).reduce(|p, q| p + q);
        let reach = body.bounds.inflate(margin);
        if kick.is_some() || disturbed.iter().any(|&change| overlap(change, reach)) {
            let kick = kick.unwrap_or_default() * E::freedom(world, body.body);
            nudges.push((body.body, Nudge { kick, ..default() }));
        }
    }
    for (body, nudge) in nudges {
        E::nudge(world, body, nudge);
    }
}

/// One solid for each body, with the largest core. A small part may rightly sink in past its middle.
/// The parts of a body must be together.
fn whole_bodies<E: Engine>(mut parts: Vec<BodyPart<E>>) -> Vec<BodyPart<E>> {
    let radius = |part: &BodyPart<E>| part.core.map(|(_, radius)| radius);
    parts.dedup_by(|part, whole| {
        if part.body == whole.body {
            whole.bounds = whole.bounds.union(part.bounds);
            if radius(part) > radius(whole) {
                (whole.core, whole.layers) = (part.core, part.layers);
            }
        }
        part.body == whole.body
    });
    parts
}

fn kick<E: Engine>(world: &World, wave: &Shockwave, body: &BodyPart<E>) -> Option<Vec2> {
    let kick = wave.kick(body.bounds, body.bounds.center())?;
    let from = body.core.map_or(body.bounds.center(), |(center, _)| center);
    (!wave.shielded || is_in_sight::<E>(world, wave, from, body.layers)).then_some(kick)
}

fn is_in_sight<E: Engine>(world: &World, wave: &Shockwave, from: Vec2, layers: E::Layers) -> bool {
    // A shell may burst a little way into the ground, and then counts as on its surface.
    let (depth, short) = (f64::from(wave.reach) * 0.1, wave.reach * 0.02);
    let ground = ground_near::<E>(world, layers, Bounds::new(from, wave.center).grown(depth));
    let is_clear =
        |to: Vec2| ground.ray_cast(from, to - from, f64::from(to.distance(from) - short)).is_none();
    is_clear(wave.center)
        || (ground.closest_point(wave.center, depth).filter(|hit| hit.inside))
            .is_some_and(|hit| is_clear(Vec2::from(hit.point) + Vec2::from(hit.normal) * short))
}
