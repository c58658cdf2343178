//! The systems that every engine gets, and their order.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use super::blast::Shockwave;
use super::colliders::TerrainCollider;
use super::engine::Engine;
use super::pieces::PieceRemoved;
use super::settings::MaterialPhysics;
use super::settings::{NoColliders, TerrainPhysics, TerrainPhysicsSettings};
use super::tracked::Tracked;
use super::{blast, bodies, colliders, motion, pieces};
use crate::piece::InheritOnPieces;
use crate::saving::register_whole;
use crate::schedule::DestructibleSystems;

/// The steps that come before each physics step, in the engine's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TerrainPhysicsSystems {
    /// Pieces become bodies or are removed, and colliders follow edits. Before the engine reads
    /// its components.
    Colliders,
    /// Bodies are woken, lifted out of ground and pushed by blasts. After the engine has read its
    /// components.
    Bodies,
}

pub(super) fn build<E: Engine>(app: &mut App, schedule: InternedScheduleLabel) {
    use TerrainPhysicsSystems::{Bodies, Colliders};

    let colliders = colliders::survey.pipe(pieces::cull::<E>).pipe(colliders::follow_terrains::<E>);
    register_whole::<TerrainPhysics>(app);
    app.register_type::<TerrainCollider>()
        .register_type::<MaterialPhysics>()
        .register_type::<NoColliders>()
        .register_type::<TerrainPhysicsSettings>()
        .add_message::<Shockwave>()
        .add_message::<PieceRemoved>()
        .init_resource::<TerrainPhysicsSettings>()
        .init_resource::<Tracked<E>>()
        .init_resource::<blast::Blasts>()
        .inherit_on_pieces::<TerrainPhysics>()
        .inherit_on_pieces::<NoColliders>()
        .add_observer(colliders::despawn_with_terrain::<E>)
        .add_observer(motion::note_parent_motion::<E>)
        .configure_sets(schedule, (Colliders, Bodies).chain().after(DestructibleSystems::Edit))
        .add_systems(schedule, colliders.in_set(Colliders))
        .add_systems(schedule, bodies::disturb::<E>.in_set(Bodies));
}
