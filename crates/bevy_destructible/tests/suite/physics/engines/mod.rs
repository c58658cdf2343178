//! What the tests need from each engine, through its own public API.

#[cfg(feature = "avian2d")]
pub mod avian;
#[cfg(feature = "rapier2d")]
pub mod rapier;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub trait Engine: 'static {
    type Collider: Component + Clone;
    type Body: Component;
    type Sensor: Component + Default;
    type ColliderDisabled: Component + Default;
    type BodyDisabled: Component + Default;

    /// Explosions are applied in `PostUpdate`: before Rapier's step, and after Avian's.
    const UPDATES_TO_FIRST_STEP: usize;

    /// `unit` is the length of a metre.
    fn install(app: &mut App, unit: f32);
    /// The schedules in which the plugin has systems for this engine.
    fn schedules() -> Vec<InternedScheduleLabel>;
    /// Registers the types of a body, as a game would for saving.
    fn register(app: &mut App);
    fn dynamic() -> impl Bundle;
    fn fixed() -> impl Bundle;
    fn kinematic() -> impl Bundle;
    fn cuboid(size: Vec2) -> Self::Collider;
    fn ball(radius: f32) -> Self::Collider;
    fn moving(linear: Vec2, angular: f32) -> impl Bundle;
    fn weightless() -> impl Bundle;
    fn sleepless() -> impl Bundle;
    fn continuous() -> impl Bundle;
    fn friction(coefficient: f32) -> impl Bundle;
    fn layers(member: u32, meets: u32) -> impl Bundle;

    fn velocity(world: &World, body: Entity) -> (Vec2, f32);
    fn is_asleep(world: &World, body: Entity) -> bool;
    /// The mass, and its centre in world space.
    fn mass(world: &World, body: Entity) -> (f32, Vec2);
    fn touching(world: &World, body: Entity) -> Vec<Entity>;
    /// How many colliders the engine itself holds.
    fn collider_count(world: &mut World) -> usize;
    /// The corners of each convex part of a collider, around the part's middle.
    fn parts(world: &World, collider: Entity) -> Vec<Vec<Vec2>>;
    /// Changes whenever the collider gets a new shape.
    fn shape_tick(world: &World, collider: Entity) -> u32;

    fn capsule(radius: f32, length: f32) -> Self::Collider;
    fn polygon(corners: &[Vec2]) -> Self::Collider;

    /// The other built-in shapes that can be a body. Each reaches `size` below its middle.
    fn other_shapes(size: f32) -> Vec<(&'static str, Self::Collider)>;
    fn density(density: f32) -> impl Bundle;
    fn damped(damping: f32) -> impl Bundle;
    fn is_continuous(world: &World, body: Entity) -> bool;
    fn locked(x: bool, y: bool) -> impl Bundle;
    /// Lets a collider or a terrain hear of its contacts.
    fn listening() -> impl Bundle;
    /// Joins a point of one body to a point of another.
    fn pin(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2));
    /// The same, on an entity of its own.
    fn hinge(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2)) -> Entity;
    /// Draws bodies between steps if they have `interpolated`.
    fn interpolate(app: &mut App);
    fn interpolated() -> impl Bundle;

    /// A character for the engine's controller, which meets only layer 1.
    fn walker(shape: Self::Collider) -> impl Bundle;
    /// Moves the character during the next update, or before it.
    fn walk(world: &mut World, walker: Entity, velocity: Vec2);
    /// The distance and the normal.
    fn cast_ray(world: &mut World, from: Vec2, along: Dir2, solid: bool) -> Option<(f32, Vec2)>;
    fn cast_shape(world: &mut World, shape: Self::Collider, from: Vec2, along: Dir2)
    -> Option<f32>;
    /// The nearest point, and whether the given one is inside.
    fn project(world: &mut World, point: Vec2, solid: bool) -> (Vec2, bool);
    fn contains(world: &mut World, point: Vec2) -> bool;
    fn overlaps(world: &mut World, shape: Self::Collider, at: Vec2) -> bool;
}
