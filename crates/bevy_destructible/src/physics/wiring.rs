//! The systems that every engine gets, and their order.

use bevy::ecs::message::signal_message_update_system;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use super::blast::Shockwave;
use super::engine::Engine;
use super::settings::{MaterialPhysics, NoColliders, TerrainPhysics, TerrainPhysicsSettings};
use super::tracked::{TerrainCollider, Tracked};
use super::{
    backlog, blast, bodies, colliders, contacts, copies, cull, impacts, marks, motion, prop,
    release, settling, waiting,
};
use crate::attachment::Reattached;
use crate::piece::InheritOnPieces;
use crate::saving::register_whole;
use crate::schedule::DestructibleSystems;
use crate::terrain::Terrain;
use crate::{broad_phase, budget};

/// The steps around each physics step, in the engine's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TerrainPhysicsSystems {
    /// Pieces are removed to keep within the limits, and colliders follow edits. Before the engine
    /// reads its components.
    Colliders,
    /// Bodies are woken, lifted out of ground and pushed by blasts. After the engine has read its
    /// components.
    Bodies,
    /// Terrains hear what their colliders touch, and fragile ones break. After the step.
    Contacts,
}

pub(super) fn build<E: Engine>(app: &mut App, schedule: InternedScheduleLabel) {
    use TerrainPhysicsSystems::{Bodies, Colliders, Contacts};

    let colliders = (
        copies::despawn_copies,
        refresh,
        settling::unsettle::<E>,
        settling::settle::<E>,
        waiting::find_waiting.pipe(waiting::hold::<E>),
        colliders::survey.pipe(cull::cull::<E>).pipe(colliders::follow_terrains::<E>),
        backlog::work_off::<E>,
    );
    let sets = (Colliders, Bodies, Contacts)
        .chain()
        .after(DestructibleSystems::Edit)
        .after(signal_message_update_system);
    budget::open(app, budget::Stage::Colliders);
    register_whole::<TerrainPhysics>(app);
    app.register_type::<TerrainCollider>()
        .register_type::<MaterialPhysics>()
        .register_type::<NoColliders>()
        .register_type::<TerrainPhysicsSettings>()
        .register_type::<marks::FrozenPiece>()
        .register_type::<motion::Pivot>()
        .register_type::<impacts::Fragile>()
        .register_type::<settling::Settling>()
        .register_type::<settling::Settled>()
        .register_type::<waiting::WaitingBody>()
        .add_message::<Shockwave>()
        .init_resource::<TerrainPhysicsSettings>()
        .init_resource::<Tracked<E>>()
        .init_resource::<blast::Blasts>()
        .init_resource::<copies::Lost>()
        .inherit_on_pieces::<TerrainPhysics>()
        .inherit_on_pieces::<NoColliders>()
        .inherit_on_pieces::<settling::Settling>()
        .inherit_on_pieces::<release::Source>()
        .add_observer(colliders::despawn_with_terrain::<E>)
        .add_observer(copies::note_loss)
        .add_observer(release::release_new_piece::<E>)
        .add_observer(marks::mark_below::<E, Insert, (Terrain, ChildOf, E::Body)>)
        .add_observer(marks::mark_below::<E, Remove, (ChildOf, E::Body)>)
        .add_observer(marks::freeze_without_body::<E>)
        .add_observer(prop::embody_prop::<E>)
        .add_observer(|event: On<Reattached>, mut commands: Commands| {
            let Reattached { entity, from, to } = *event;
            commands.entity(entity).queue_silenced(move |mut joint: EntityWorldMut| {
                E::rejoin(&mut joint, from, to);
            });
        })
        .configure_sets(schedule, sets)
        .add_systems(schedule, colliders.chain().in_set(Colliders))
        .add_systems(schedule, bodies::disturb::<E>.in_set(Bodies))
        .add_systems(
            schedule,
            (contacts::report::<E>, impacts::break_on_impact::<E>).chain().in_set(Contacts),
        );
}

/// Under another name, as nothing can be ordered against a system that is in a schedule twice.
fn refresh(world: &mut World) {
    _ = world.run_system_cached(broad_phase::refresh);
}
