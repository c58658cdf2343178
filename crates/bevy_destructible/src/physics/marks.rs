//! Keeps the marks that say what kind of body a terrain is.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::engine::{BodyKind, Engine, mirror_marker};
use super::tracked::Carrier;
use crate::entities::change;
use crate::piece::TerrainPiece;
use crate::terrain::{Mobile, Terrain};

/// Marks a piece that the game has stopped from falling, so that it does not fall when it is loaded
/// without the engine's components.
#[derive(Component, Clone, Copy, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "bevy_destructible::physics"]
pub(super) struct FrozenPiece;

pub(super) fn mark<E: Engine>(world: &mut World, terrain: Entity) {
    if world.get::<Terrain>(terrain).is_none() {
        return;
    }
    let carrier = Carrier::of::<E>(world, terrain);
    let is_piece = world.get::<TerrainPiece>(terrain).is_some();
    change(world, terrain, |entity| {
        mirror_marker::<Mobile>(entity, carrier.is_some_and(|it| it.kind != BodyKind::Fixed));
        if let Some(own) = carrier.filter(|it| is_piece && it.body == terrain) {
            mirror_marker::<FrozenPiece>(entity, !own.is_dynamic());
        }
    });
}

/// Marks the terrains at and below an entity, after a change that can give them another body.
pub(super) fn mark_below<E: Engine, V: EntityEvent, B: Bundle>(
    event: On<V, B>,
    concerned: Query<(), (Or<(With<Terrain>, With<Children>)>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let top = event.event_target();
    if !concerned.contains(top) {
        return;
    }
    commands.queue(move |world: &mut World| {
        let mut left = vec![top];
        while let Some(entity) = left.pop() {
            // With one parent each, a cycle can only lead back to the top.
            let is_child =
                |&child: &Entity| child != top && world.get(child) == Some(&ChildOf(entity));
            left.extend(
                world.get::<Children>(entity).into_iter().flat_map(|it| it.iter()).filter(is_child),
            );
            mark::<E>(world, entity);
        }
    });
}

pub(super) fn freeze_without_body<E: Engine>(
    remove: On<Remove, E::Body>,
    pieces: Query<(), (With<TerrainPiece>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if pieces.contains(remove.entity) {
        commands.entity(remove.entity).try_insert(FrozenPiece);
    }
}
