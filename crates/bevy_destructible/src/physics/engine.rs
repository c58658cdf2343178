//! All that is asked of a physics engine.

use bevy::ecs::query::QueryFilter;
use bevy::prelude::*;

use super::settings::MaterialPhysics;
use super::shapes::ColliderShape;
use crate::entities::{change, put};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BodyKind {
    Fixed,
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Velocity {
    /// Of the centre of mass.
    pub(super) linear: Vec2,
    pub(super) angular: f32,
}

/// A solid collider of a dynamic body, in world space.
pub(super) struct BodyPart<E: Engine> {
    pub(super) body: Entity,
    pub(super) bounds: Rect,
    /// A large circle inside the shape, if it has an inside.
    pub(super) core: Option<(Vec2, f32)>,
    pub(super) layers: E::Layers,
}

/// What two colliders gave each other in one step.
#[derive(Clone, Copy)]
pub(super) struct Impulse {
    pub(super) colliders: [Entity; 2],
    pub(super) size: f32,
    /// In world space.
    pub(super) point: Vec2,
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

/// An entity that is handed to these functions may be despawned by an observer of any change to it.
pub(super) trait Engine: Sized + Send + Sync + 'static {
    /// What makes an entity a rigid body.
    type Body: Component;
    /// What takes a body out of the simulation.
    type BodyDisabled: Component + Default;
    /// What gives a collider its shape.
    type Shape: Component;
    /// What makes a collider a sensor.
    type Sensor: Component;
    /// What lists a body's colliders.
    type Attached: RelationshipTarget;
    /// The engine's components that colliders take from their terrain.
    type Options: Clone + PartialEq + Send + Sync;
    /// What decides whether a body's collider meets a terrain.
    type Layers: Copy;
    /// Matches the terrains that want to hear of their contacts.
    type Listening: QueryFilter + 'static;
    /// Matches colliders and character controllers.
    type Solid: QueryFilter + 'static;
    /// A resource that the engine's own plugin inserts.
    type Clock: Resource;
    /// The names of that plugin and of ours.
    const PLUGINS: [&'static str; 2];

    /// World units in a metre.
    fn length_unit(world: &mut World) -> f32;
    /// `body` is the one that the terrain is or belongs to.
    fn options(terrain: EntityRef, body: Option<EntityRef>) -> Self::Options;
    /// Whether colliders that have the `old` options can be given the `new`, or have to be made again.
    fn can_change(_old: &Self::Options, _new: &Self::Options) -> bool {
        true
    }
    /// Whether a terrain stops a body's collider.
    fn collides(options: &Self::Options, layers: Self::Layers) -> bool;
    /// The density that the engine's components give a terrain with this area in the world.
    fn density(terrain: EntityRef, area: f32) -> Option<f32>;

    /// `None` if the entity is no body.
    fn kind(entity: EntityRef) -> Option<BodyKind>;
    fn make_dynamic(entity: &mut EntityWorldMut);
    /// Tells the engine that a body is at `pose`, as its `Transform` says.
    fn place(body: &mut EntityWorldMut, pose: Isometry2d);
    /// Gives a new piece the `density` of its terrain, and the settings of the `body` that that was
    /// part of.
    fn bequeath(world: &mut World, body: Entity, density: Option<f32>, piece: Entity);
    /// Where a body is, if its `Transform` only says where it is drawn.
    fn true_pose(world: &World, body: Entity) -> Option<Isometry2d>;
    /// The centre of mass at the last step, in the body's frame.
    fn center_of_mass(world: &World, body: Entity) -> Vec2;
    fn velocity(world: &World, body: Entity) -> Velocity;
    fn set_velocity(body: &mut EntityWorldMut, velocity: Velocity);

    /// Fixes a collider that belongs to no terrain's body at `pose`, or moves it there.
    fn fix(collider: &mut EntityWorldMut, pose: Isometry2d);
    fn set_options(
        collider: &mut EntityWorldMut,
        options: &Self::Options,
        material: MaterialPhysics,
    );
    /// `None` if the engine finds no area in it.
    fn shape(geometry: &ColliderShape) -> Option<Self::Shape>;
    /// Gives a collider its shape, keeping its contacts if it had one.
    fn set_shape(collider: &mut EntityWorldMut, shape: Option<Self::Shape>);

    /// How far a [`Solid`](Self::Solid) reaches from its origin before it is scaled, and whether it
    /// can move without a body.
    fn extent(solid: EntityRef) -> (f32, bool);
    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>>;
    /// For x and y, 0 if the body is locked along that axis, and otherwise 1.
    fn freedom(world: &World, body: Entity) -> Vec2;
    /// The bodies that share a joint with this one.
    fn jointed(world: &World, body: Entity) -> Vec<Entity>;
    /// Moves the end of the entity's joint that is on the body `from` to another, or removes the joint.
    fn rejoin(joint: &mut EntityWorldMut, from: Entity, to: Option<Entity>);
    fn nudge(world: &mut World, body: Entity, nudge: Nudge);

    /// The pairs of colliders that touch, sensors included.
    fn touching(world: &mut World) -> Vec<[Entity; 2]>;
    fn impulses(world: &mut World) -> Vec<Impulse>;
    /// Tells a terrain that it has begun or ceased to touch another entity. Each comes with its body.
    fn report(world: &mut World, pair: [(Entity, Option<Entity>); 2], has_begun: bool);
}

/// Makes a collider's component equal to its terrain's, present or not.
pub(super) fn mirror<C: Component>(collider: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => put(collider, component),
        None if collider.is_despawned() => {}
        None => _ = collider.remove::<C>(),
    }
}

/// The same for a marker, which an engine may act on each time that it is inserted.
pub(super) fn mirror_marker<C: Component + Default>(entity: &mut EntityWorldMut, is_on: bool) {
    if !entity.is_despawned() && entity.contains::<C>() != is_on {
        mirror(entity, is_on.then(C::default));
    }
}

/// Gives `to` a clone of the component, if `from` has it.
pub(super) fn copy<C: Component + Clone>(world: &mut World, from: Entity, to: Entity) {
    if let Some(component) = world.get::<C>(from).cloned() {
        change(world, to, |to| put(to, component));
    }
}
