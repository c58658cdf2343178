//! Holds a dynamic body still until its level has arrived, as it has nothing to stand on till then.

use std::time::Duration;

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;

use super::NoColliders;
use super::engine::Engine;
use super::tracked::Carrier;
use crate::entities::{change, put};
use crate::terrain::{Loading, Mobile, Terrain};

/// Marks a body that the plugin disabled, and not the game.
#[derive(Component, Clone, Copy, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_destructible::physics"]
pub(super) struct WaitingBody;

/// The terrains that were spawned empty in one frame. The engine may step before they are known to
/// await a level.
#[derive(Default)]
pub(super) struct Unknown {
    frame: Option<Duration>,
    terrains: Vec<Entity>,
}

pub(super) fn find_waiting(
    terrains: Query<(Entity, Ref<Terrain>, Has<Loading>), (With<Mobile>, Without<NoColliders>)>,
    time: Option<Res<Time<Real>>>,
    mut unknown: Local<Unknown>,
) -> Vec<Entity> {
    let frame = time.map(|time| time.elapsed());
    if frame.is_none() || frame != unknown.frame {
        *unknown = Unknown { frame, terrains: Vec::new() };
    }
    let mut waiting = Vec::new();
    for (entity, terrain, is_awaiting) in &terrains {
        if terrain.is_added() && terrain.is_empty() {
            unknown.terrains.push(entity);
        }
        if is_awaiting || (terrain.is_empty() && unknown.terrains.contains(&entity)) {
            waiting.push(entity);
        }
    }
    waiting
}

pub(super) fn hold<E: Engine>(
    In(terrains): In<Vec<Entity>>,
    world: &mut World,
    held: &mut QueryState<Entity, With<WaitingBody>>,
) {
    let carriers = terrains.into_iter().filter_map(|terrain| Carrier::of::<E>(world, terrain));
    let bodies: Vec<_> = carriers.filter(|it| it.is_dynamic()).map(|it| it.body).collect();
    let staying = EntityHashSet::from_iter(bodies.iter().copied());
    for body in held.iter(world).filter(|body| !staying.contains(body)).collect::<Vec<_>>() {
        change(world, body, |body| _ = body.remove::<(WaitingBody, E::BodyDisabled)>());
    }
    for body in bodies {
        if world.get::<E::BodyDisabled>(body).is_none() {
            change(world, body, |body| put(body, (WaitingBody, E::BodyDisabled::default())));
        }
    }
}
