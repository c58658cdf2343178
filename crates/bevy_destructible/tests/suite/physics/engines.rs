//! What the tests need from each engine, through its own public API.

use bevy::prelude::*;

pub trait Engine {
    /// Explosions are applied in `PostUpdate`: before Rapier's step, and after Avian's.
    const UPDATES_TO_FIRST_STEP: usize;

    fn install(app: &mut App);
    fn dynamic() -> impl Bundle;
    fn fixed() -> impl Bundle;
    fn kinematic() -> impl Bundle;
    fn cuboid(size: Vec2) -> impl Bundle;
    fn ball(radius: f32) -> impl Bundle;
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
}

#[cfg(feature = "avian2d")]
pub mod avian {
    use avian2d::prelude::*;
    use bevy::prelude::*;
    use bevy_destructible::prelude::TerrainAvianPlugin;

    pub struct Avian;

    impl super::Engine for Avian {
        const UPDATES_TO_FIRST_STEP: usize = 2;

        fn install(app: &mut App) {
            app.add_plugins((
                PhysicsPlugins::default().with_length_unit(100.0),
                TerrainAvianPlugin::default(),
            ))
            .insert_resource(Gravity(Vec2::NEG_Y * crate::physics::GRAVITY));
        }
        fn dynamic() -> impl Bundle {
            (RigidBody::Dynamic, CollidingEntities::default())
        }
        fn fixed() -> impl Bundle {
            RigidBody::Static
        }
        fn kinematic() -> impl Bundle {
            RigidBody::Kinematic
        }
        fn cuboid(size: Vec2) -> impl Bundle {
            Collider::rectangle(size.x, size.y)
        }
        fn ball(radius: f32) -> impl Bundle {
            Collider::circle(radius)
        }
        fn moving(linear: Vec2, angular: f32) -> impl Bundle {
            (LinearVelocity(linear), AngularVelocity(angular))
        }
        fn weightless() -> impl Bundle {
            GravityScale(0.0)
        }
        fn sleepless() -> impl Bundle {
            SleepingDisabled
        }
        fn continuous() -> impl Bundle {
            SweptCcd::default()
        }
        fn friction(coefficient: f32) -> impl Bundle {
            Friction::new(coefficient)
        }
        fn layers(member: u32, meets: u32) -> impl Bundle {
            CollisionLayers::from_bits(member, meets)
        }

        fn velocity(world: &World, body: Entity) -> (Vec2, f32) {
            (
                world.get::<LinearVelocity>(body).unwrap().0,
                world.get::<AngularVelocity>(body).unwrap().0,
            )
        }
        fn is_asleep(world: &World, body: Entity) -> bool {
            world.entity(body).contains::<Sleeping>()
        }
        fn mass(world: &World, body: Entity) -> (f32, Vec2) {
            let (mass, center, position, rotation) =
                world
                    .entity(body)
                    .components::<(&ComputedMass, &ComputedCenterOfMass, &Position, &Rotation)>();
            (mass.value(), position.0 + rotation * center.0)
        }
        fn touching(world: &World, body: Entity) -> Vec<Entity> {
            world.get::<CollidingEntities>(body).unwrap().iter().copied().collect()
        }
        fn collider_count(world: &mut World) -> usize {
            world.query::<&Collider>().iter(world).count()
        }
        fn parts(world: &World, collider: Entity) -> Vec<Vec<Vec2>> {
            let parts = world
                .get::<Collider>(collider)
                .unwrap()
                .shape_scaled()
                .as_compound()
                .unwrap()
                .shapes();
            parts
                .iter()
                .map(|(_, part)| part.as_convex_polygon().unwrap().points().to_vec())
                .collect()
        }
        fn shape_tick(world: &World, collider: Entity) -> u32 {
            world.entity(collider).get_ref::<Collider>().unwrap().last_changed().get()
        }
    }
}

#[cfg(feature = "rapier2d")]
pub mod rapier {
    use bevy::prelude::*;
    use bevy_destructible::prelude::TerrainRapierPlugin;
    use bevy_rapier2d::prelude::*;

    pub struct Rapier;

    fn state(world: &World, body: Entity) -> &bevy_rapier2d::rapier::dynamics::RigidBody {
        let (link, handle) =
            world.entity(body).components::<(&RapierContextEntityLink, &RapierRigidBodyHandle)>();
        &world.get::<RapierRigidBodySet>(link.0).unwrap().bodies[handle.0]
    }

    impl super::Engine for Rapier {
        const UPDATES_TO_FIRST_STEP: usize = 1;

        fn install(app: &mut App) {
            app.add_plugins((
                RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0),
                TerrainRapierPlugin::default(),
            ))
            .insert_resource(TimestepMode::Fixed { dt: crate::physics::STEP, substeps: 1 });
        }
        fn dynamic() -> impl Bundle {
            (RigidBody::Dynamic, CollidingEntities::default(), ActiveEvents::COLLISION_EVENTS)
        }
        fn fixed() -> impl Bundle {
            RigidBody::Fixed
        }
        fn kinematic() -> impl Bundle {
            RigidBody::KinematicVelocityBased
        }
        fn cuboid(size: Vec2) -> impl Bundle {
            Collider::cuboid(size.x / 2.0, size.y / 2.0)
        }
        fn ball(radius: f32) -> impl Bundle {
            Collider::ball(radius)
        }
        fn moving(linear: Vec2, angular: f32) -> impl Bundle {
            Velocity { linear, angular }
        }
        fn weightless() -> impl Bundle {
            GravityScale(0.0)
        }
        fn sleepless() -> impl Bundle {
            Sleeping::disabled()
        }
        fn continuous() -> impl Bundle {
            Ccd::enabled()
        }
        fn friction(coefficient: f32) -> impl Bundle {
            Friction::coefficient(coefficient)
        }
        fn layers(member: u32, meets: u32) -> impl Bundle {
            CollisionGroups::new(Group::from_bits_retain(member), Group::from_bits_retain(meets))
        }

        fn velocity(world: &World, body: Entity) -> (Vec2, f32) {
            (state(world, body).linvel(), state(world, body).angvel())
        }
        fn is_asleep(world: &World, body: Entity) -> bool {
            state(world, body).is_sleeping()
        }
        fn mass(world: &World, body: Entity) -> (f32, Vec2) {
            (state(world, body).mass(), state(world, body).center_of_mass())
        }
        fn touching(world: &World, body: Entity) -> Vec<Entity> {
            world.get::<CollidingEntities>(body).unwrap().iter().collect()
        }
        fn collider_count(world: &mut World) -> usize {
            world.query::<&RapierContextColliders>().single(world).unwrap().colliders.len()
        }
        fn parts(world: &World, collider: Entity) -> Vec<Vec<Vec2>> {
            let parts =
                world.get::<Collider>(collider).unwrap().raw.as_compound().unwrap().shapes();
            parts
                .iter()
                .map(|(_, part)| part.as_convex_polygon().unwrap().points().to_vec())
                .collect()
        }
        fn shape_tick(world: &World, collider: Entity) -> u32 {
            world.entity(collider).get_ref::<Collider>().unwrap().last_changed().get()
        }
    }
}
