//! All that is asked of a physics engine, and the systems that every engine gets.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use super::outline::Side;
use super::settings::MaterialPhysics;
use super::{
    NoColliders, PieceRemoved, Shockwave, TerrainCollider, TerrainPhysics, TerrainPhysicsSettings,
    blast, bodies, colliders, pieces,
};
use crate::{DestructibleSystems, InheritOnPieces};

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

/// The shape of one collider, in its body's frame. It is never empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Geometry {
    Outline(Vec<Side>),
    Parts(Vec<super::convex::Part>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Velocity {
    /// Of the centre of mass.
    pub(super) linear: Vec2,
    pub(super) angular: f32,
}

/// A solid collider of a dynamic body, in world space.
pub(super) struct Solid<E: Engine> {
    pub(super) body: Entity,
    pub(super) bounds: Rect,
    /// A large circle inside the shape, if it has an inside.
    pub(super) core: Option<(Vec2, f32)>,
    pub(super) layers: E::Layers,
}

/// What to do to a body, besides waking it.
#[derive(Clone, Copy, Default)]
pub(super) struct Nudge {
    /// Moves it, and stops any motion against this direction.
    pub(super) lift: Vec2,
    pub(super) kick: Vec2,
}

impl Nudge {
    pub(super) fn applied_to(self, velocity: Vec2) -> Vec2 {
        let out = self.lift.normalize_or_zero();
        velocity - out * velocity.dot(out).min(0.0) + self.kick
    }
}

pub(super) trait Engine: Sized + Send + Sync + 'static {
    /// The engine's components that colliders take from their terrain.
    type Options: Clone + PartialEq + Send + Sync;
    /// What decides whether a body's collider meets a terrain.
    type Layers: Copy;

    /// World units in a metre.
    fn length_unit(world: &mut World) -> f32;
    fn options(terrain: EntityRef) -> Self::Options;
    fn collides(options: &Self::Options, layers: Self::Layers) -> bool;

    /// Whether the entity is a dynamic body, or `None` if it is no body at all.
    fn is_dynamic(entity: EntityRef) -> Option<bool>;
    fn make_dynamic(entity: &mut EntityWorldMut);
    fn velocity(body: EntityRef) -> Velocity;
    fn set_velocity(body: &mut EntityWorldMut, velocity: Velocity);

    /// Fixes a collider that belongs to no terrain's body at `pose`, or moves it there.
    fn fix(collider: &mut EntityWorldMut, pose: Isometry2d);
    fn set_options(
        collider: &mut EntityWorldMut,
        options: &Self::Options,
        material: MaterialPhysics,
    );
    /// Gives a collider its shape, keeping its contacts if it had one.
    fn set_geometry(collider: &mut EntityWorldMut, geometry: &Geometry);

    fn solids(world: &mut World, include_sleeping: bool) -> Vec<Solid<Self>>;
    fn nudge(world: &mut World, body: Entity, nudge: Nudge);
}

pub(super) fn build<E: Engine>(app: &mut App, schedule: InternedScheduleLabel) {
    use TerrainPhysicsSystems::{Bodies, Colliders};

    let colliders = colliders::survey.pipe(pieces::cull::<E>).pipe(colliders::follow_terrains::<E>);
    app.register_type::<TerrainCollider>()
        .register_type::<TerrainPhysics>()
        .register_type::<NoColliders>()
        .register_type::<TerrainPhysicsSettings>()
        .add_message::<Shockwave>()
        .add_message::<PieceRemoved>()
        .init_resource::<TerrainPhysicsSettings>()
        .init_resource::<colliders::Tracked<E>>()
        .init_resource::<blast::Blasts>()
        .inherit_on_pieces::<TerrainPhysics>()
        .inherit_on_pieces::<NoColliders>()
        .add_observer(colliders::despawn_with_terrain::<E>)
        .add_observer(pieces::note_parent_motion::<E>)
        .configure_sets(schedule, (Colliders, Bodies).chain().after(DestructibleSystems::Edit))
        .add_systems(schedule, colliders.in_set(Colliders))
        .add_systems(schedule, bodies::disturb::<E>.in_set(Bodies));
}

/// Makes a collider's component equal to its terrain's, present or not.
pub(super) fn mirror<C: Component>(collider: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => collider.insert(component),
        None => collider.remove::<C>(),
    };
}
