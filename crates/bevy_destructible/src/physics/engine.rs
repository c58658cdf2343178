//! All that is asked of a physics engine.

use bevy::prelude::*;

use super::settings::MaterialPhysics;
use super::shapes::ColliderShape;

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
    fn set_shape(collider: &mut EntityWorldMut, geometry: &ColliderShape);

    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>>;
    fn nudge(world: &mut World, body: Entity, nudge: Nudge);
}

/// Makes a collider's component equal to its terrain's, present or not.
pub(super) fn mirror<C: Component>(collider: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => collider.insert(component),
        None => collider.remove::<C>(),
    };
}
