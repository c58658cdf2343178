//! What terrain does to other bodies: wakes them, lifts them out of ground, and lets blasts through.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::{Affine, TerrainGroup};

use super::blast::Blasts;
use super::engine::{BodyPart, Engine, Nudge};
use super::shapes::overlap;
use super::tracked::Tracked;
use super::{Shockwave, TerrainPhysicsSettings};
use crate::piece::TerrainPiece;
use crate::terrain::Terrain;

pub(super) fn disturb<E: Engine>(world: &mut World) {
    let disturbed = std::mem::take(&mut world.resource_mut::<Tracked<E>>().disturbed);
    let blasts = std::mem::take(&mut world.resource_mut::<Blasts>().0);
    let lifts = world.resource::<TerrainPhysicsSettings>().lift_buried_bodies;
    let is_quiet = disturbed.is_empty() && blasts.is_empty();
    if is_quiet && !lifts {
        return;
    }
    let margin = E::length_unit(world) * 0.05;
    let bodies = whole_bodies(E::body_parts(world, !is_quiet));

    let tracked = world.resource::<Tracked<E>>().terrains.iter();
    let ground: Vec<Ground<E>> = tracked
        .filter(|(_, colliders)| !colliders.is_dynamic())
        .filter_map(|(&entity, colliders)| {
            let terrain = &world.get::<Terrain>(entity)?.0;
            Some((terrain, colliders.placement.affine_to_world(), &colliders.options))
        })
        .collect();
    let mut nudges = Vec::new();
    for body in bodies {
        let met = ground.iter().filter(|(.., options)| E::collides(options, body.layers));
        let group = TerrainGroup::new(met.map(|&(terrain, affine, _)| (terrain, affine)));
        let buried = body.core.filter(|&(center, _)| lifts && group.solid_at(center).is_some());
        let lift = buried
            .and_then(|(center, radius)| group.push_out(center, radius.into()))
            .map(Vec2::from);

        let is_piece = world.get::<TerrainPiece>(body.body).is_some();
        let waves = blasts.iter().filter(|&&(_, only_pieces)| is_piece || !only_pieces);
        let kick =
            waves.filter_map(|(wave, _)| kick(wave, &body, &group)).reduce(|sum, kick| sum + kick);

        let reach = body.bounds.inflate(margin);
        if lift.is_some()
            || kick.is_some()
            || disturbed.iter().any(|&change| overlap(change, reach))
        {
            nudges.push((
                body.body,
                Nudge { lift: lift.unwrap_or_default(), kick: kick.unwrap_or_default() },
            ));
        }
    }
    for (body, nudge) in nudges {
        E::nudge(world, body, nudge);
    }
}

type Ground<'a, E> = (&'a terrain_core::Terrain, Affine, &'a <E as Engine>::Options);

/// One solid for each body, with the largest core. A small part may rightly sink in past its middle.
fn whole_bodies<E: Engine>(body_parts: Vec<BodyPart<E>>) -> impl Iterator<Item = BodyPart<E>> {
    let mut bodies = BTreeMap::<Entity, BodyPart<E>>::new();
    let radius = |solid: &BodyPart<E>| solid.core.map(|(_, radius)| radius);
    for mut solid in body_parts {
        if let Some(other) = bodies.remove(&solid.body) {
            let bounds = solid.bounds.union(other.bounds);
            solid =
                BodyPart { bounds, ..if radius(&other) >= radius(&solid) { other } else { solid } };
        }
        bodies.insert(solid.body, solid);
    }
    bodies.into_values()
}

fn kick<E: Engine>(wave: &Shockwave, body: &BodyPart<E>, ground: &TerrainGroup) -> Option<Vec2> {
    let kick = wave.kick(body.bounds, body.bounds.center())?;
    let from = body.core.map_or(body.bounds.center(), |(center, _)| center);
    // A shell that bursts on bedrock may be a little way into it, so the ray stops short.
    let (path, short) = (wave.center - from, wave.reach * 0.02);
    let is_shielded =
        wave.shielded && ground.ray_cast(from, path, f64::from(path.length() - short)).is_some();
    (!is_shielded).then_some(kick)
}
