//! What is saved of each terrain in each tick, and putting it back.
//!
//! The shape is saved as a checkpoint, and lives in the terrain's own history. A terrain that is replaced,
//! removed or despawned takes that with it, so it is kept until no rollback can want it.

use std::sync::Arc;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, GgrsSnapshots, RollbackFrameCount};
use terrain_core::Checkpoint;

use crate::attachment::Attachment;
use crate::key::TerrainKey;
use crate::piece::TerrainPiece;
use crate::rubble::LatestGeneration;
use crate::terrain::Terrain;

pub(super) type States = GgrsSnapshots<Terrain, Arc<Tick>>;

pub(super) struct Tick {
    terrains: HashMap<RollbackId, State>,
    /// The places of attachments, which change when they are lost.
    attachments: HashMap<RollbackId, Transform>,
    generation: LatestGeneration,
}

struct State {
    checkpoint: Checkpoint,
    key: Option<TerrainKey>,
    transform: Option<Transform>,
    piece: Option<TerrainPiece>,
    #[cfg(feature = "render")]
    stains: Option<crate::render::Stains>,
    /// That of a prop, until it has become a terrain.
    #[cfg(feature = "render")]
    sprite: Option<Sprite>,
}

/// Oldest first, each with the tick in which its entity lost it.
#[derive(Resource, Default)]
pub(super) struct Discarded(Vec<(i32, RollbackId, Terrain)>);

pub(super) fn keep_discarded(discard: On<Discard, Terrain>, mut world: DeferredWorld) {
    let Ok((&id, terrain)) =
        world.entity(discard.entity).get_components::<(&RollbackId, &Terrain)>()
    else {
        return;
    };
    // Outside a session nothing is saved, and nothing would ever let go of it.
    if let frame @ 1.. = world.resource::<RollbackFrameCount>().0 {
        let terrain = terrain.clone();
        world.resource_mut::<Discarded>().0.push((frame, id, terrain));
    }
}

/// To the rest of the plugin it is gone at once. Its key in particular must be free at the same tick on
/// every peer, and not when each happens to confirm that tick.
pub(super) fn strip_despawned(add: On<Add, RollbackDespawned>, mut commands: Commands) {
    commands.entity(add.entity).try_remove::<(Terrain, TerrainKey)>();
}

pub(super) fn save(
    world: &mut World,
    terrains: &mut QueryState<(Entity, &RollbackId, &mut Terrain), Allow<Disabled>>,
    attachments: &mut QueryState<(&RollbackId, &Transform), With<Attachment>>,
) {
    let checkpoints: Vec<_> = (terrains.iter_mut(world))
        .map(|(entity, &id, mut it)| (entity, id, it.bypass_change_detection().checkpoint()))
        .collect();
    let state = |(entity, id, checkpoint)| {
        let node: EntityRef = world.entity(entity);
        let state = State {
            checkpoint,
            key: node.get().copied(),
            transform: node.get().copied(),
            piece: node.get().copied(),
            #[cfg(feature = "render")]
            stains: node.get().cloned(),
            #[cfg(feature = "render")]
            sprite: node.get().filter(|_| node.contains::<crate::prop::Prop>()).cloned(),
        };
        (id, state)
    };
    let tick = Tick {
        terrains: checkpoints.into_iter().map(state).collect(),
        attachments: attachments.iter(world).map(|(&id, &place)| (id, place)).collect(),
        generation: *world.resource(),
    };
    let (frame, confirmed) =
        (world.resource::<RollbackFrameCount>().0, world.resource::<ConfirmedFrameCount>().0);
    world.resource_mut::<States>().push(frame, tick.into());
    world.resource_mut::<Discarded>().0.retain(|(tick, ..)| (confirmed..=frame).contains(tick));
}

/// bevy_ggrs despawns the pieces of discarded ticks with their children, before it puts those back.
pub(super) fn rescue_attachments(
    children: Query<(Entity, &ChildOf), With<Rollback>>,
    pieces: Query<&RollbackId, With<TerrainPiece>>,
    (states, frame): (Res<States>, Res<RollbackFrameCount>),
    mut commands: Commands,
) {
    let Some(tick) = states.peek(frame.0) else { return };
    for (child, parent) in &children {
        if pieces.get(parent.parent()).is_ok_and(|id| !tick.terrains.contains_key(id)) {
            commands.entity(child).remove::<ChildOf>();
        }
    }
}

pub(super) fn load(
    world: &mut World,
    all: &mut QueryState<(Entity, &RollbackId), Allow<Disabled>>,
) {
    let frame = world.resource::<RollbackFrameCount>().0;
    let tick = world.resource_mut::<States>().rollback(frame).get().clone();
    let state = |(entity, id): (Entity, &RollbackId)| Some((entity, *id, tick.terrains.get(id)?));
    let mut states: Vec<_> = all.iter(world).filter_map(state).collect();
    states.sort_unstable_by_key(|(.., state)| state.key);
    for (entity, id, state) in states {
        restore(world, entity, state.key);
        restore(world, entity, state.transform);
        roll_back(world, entity, id, state.checkpoint);
        restore(world, entity, state.piece);
        #[cfg(feature = "render")]
        {
            restore(world, entity, state.stains.clone());
            if let Some((sprite, mut prop)) =
                state.sprite.clone().zip(world.get_entity_mut(entity).ok())
            {
                prop.insert(sprite);
            }
        }
    }
    let place = |(entity, id): (Entity, &RollbackId)| Some((entity, *tick.attachments.get(id)?));
    for (entity, place) in all.iter(world).filter_map(place).collect::<Vec<_>>() {
        restore(world, entity, Some(place));
    }
    world.insert_resource(tick.generation);
    world.resource_mut::<Discarded>().0.retain(|(tick, ..)| *tick <= frame);
}

/// Touches the entity only if it differs, so that nothing is built again for the others.
fn restore<C: Component + PartialEq>(world: &mut World, entity: Entity, saved: Option<C>) {
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && entity.get::<C>() != saved.as_ref()
    {
        _ = match saved {
            Some(saved) => entity.insert(saved),
            None => entity.remove::<C>(),
        };
    }
}

fn roll_back(world: &mut World, entity: Entity, id: RollbackId, checkpoint: Checkpoint) {
    if let Some(mut terrain) = world.get_mut::<Terrain>(entity)
        && (terrain.bypass_change_detection().checkpoint() == checkpoint
            || terrain.roll_back(checkpoint).is_ok())
    {
        return;
    }
    let discarded = &mut world.resource_mut::<Discarded>().into_inner().0;
    let found =
        discarded.iter_mut().position(|it| it.1 == id && it.2.roll_back(checkpoint).is_ok());
    match found.map(|at| discarded.remove(at).2) {
        Some(terrain) => _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(terrain)),
        None => error!(
            "the terrain {entity} cannot be rolled back: it has had more edits than its history \
             holds, or was assigned to. To replace a terrain, insert the new one"
        ),
    }
}
