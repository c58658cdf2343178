//! Avian, for the tests.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_destructible::prelude::TerrainAvianPlugin;

pub struct Avian;

impl super::Engine for Avian {
    type Collider = Collider;
    type Body = RigidBody;
    type Sensor = Sensor;
    type ColliderDisabled = ColliderDisabled;
    type BodyDisabled = RigidBodyDisabled;

    const UPDATES_TO_FIRST_STEP: usize = 2;

    fn install(app: &mut App, unit: f32) {
        app.add_plugins((
            PhysicsPlugins::default().with_length_unit(unit),
            TerrainAvianPlugin::default(),
        ))
        .insert_resource(Gravity(Vec2::NEG_Y * crate::physics::GRAVITY * unit / 100.0));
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
    fn cuboid(size: Vec2) -> Collider {
        Collider::rectangle(size.x, size.y)
    }
    fn ball(radius: f32) -> Collider {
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
        let shape = world.get::<Collider>(collider).unwrap().shape_scaled();
        let parts = shape.as_compound().map(|it| it.shapes().iter().map(|it| &it.1).collect());
        let points = |part: &avian2d::parry::shape::SharedShape| {
            part.as_convex_polygon().unwrap().points().to_vec()
        };
        parts.unwrap_or(vec![shape]).into_iter().map(points).collect()
    }
    fn shape_tick(world: &World, collider: Entity) -> u32 {
        world.entity(collider).get_ref::<Collider>().unwrap().last_changed().get()
    }

    fn schedules() -> Vec<InternedScheduleLabel> {
        vec![
            FixedPostUpdate.intern(),
            PhysicsSchedule.intern(),
            RunFixedMainLoop.intern(),
            FixedFirst.intern(),
            PostUpdate.intern(),
        ]
    }
    fn register(app: &mut App) {
        app.register_type::<RigidBody>()
            .register_type::<RigidBodyDisabled>()
            .register_type::<LinearVelocity>()
            .register_type::<AngularVelocity>();
        app.register_type::<Position>()
            .register_type::<Rotation>()
            .register_type::<ColliderOf>()
            .register_type::<RigidBodyColliders>();
    }
    fn capsule(radius: f32, length: f32) -> Collider {
        Collider::capsule(radius, length)
    }
    fn polygon(corners: &[Vec2]) -> Collider {
        Collider::convex_hull(corners.to_vec()).unwrap()
    }

    fn other_shapes(size: f32) -> Vec<(&'static str, Collider)> {
        let at = |x, y| Vec2::new(x, y) * size;
        let half = |x| (at(x, 0.0), 0.0, Collider::rectangle(size, 2.0 * size));
        vec![
            ("ellipse", Collider::ellipse(1.5 * size, size)),
            ("round box", Collider::round_rectangle(2.0 * size, size, 0.5 * size)),
            ("triangle", Collider::triangle(at(-2.0, -1.0), at(2.0, -1.0), at(0.0, 2.0))),
            ("regular polygon", Collider::regular_polygon(2.0 * size, 3)),
            ("lying capsule", Collider::capsule_endpoints(size, at(-1.0, 0.0), at(1.0, 0.0))),
            ("compound", Collider::compound(vec![half(-1.0), half(1.0)])),
        ]
    }
    fn density(density: f32) -> impl Bundle {
        ColliderDensity(density)
    }
    fn damped(damping: f32) -> impl Bundle {
        LinearDamping(damping)
    }
    fn is_continuous(world: &World, body: Entity) -> bool {
        world.entity(body).contains::<SweptCcd>()
    }
    fn locked(x: bool, y: bool) -> impl Bundle {
        let locks = if x { LockedAxes::new().lock_translation_x() } else { LockedAxes::new() };
        if y { locks.lock_translation_y() } else { locks }
    }
    fn listening() -> impl Bundle {
        (CollidingEntities::default(), CollisionEventsEnabled)
    }
    fn pin(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2)) {
        world.spawn(
            RevoluteJoint::new(one.0, other.0)
                .with_local_anchor1(one.1)
                .with_local_anchor2(other.1),
        );
    }
    fn hinge(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2)) -> Entity {
        let joint = RevoluteJoint::new(one.0, other.0).with_local_anchor1(one.1);
        world.spawn((joint.with_local_anchor2(other.1), JointCollisionDisabled)).id()
    }
    fn interpolate(_: &mut App) {}
    fn interpolated() -> impl Bundle {
        TransformInterpolation
    }

    fn walker(shape: Collider) -> impl Bundle {
        // On a layer of its own, so that walkers pass through each other.
        (Walker(shape.clone()), shape, RigidBody::Kinematic, CollisionLayers::new(2, 0))
    }
    fn walk(world: &mut World, walker: Entity, velocity: Vec2) {
        let walk = |In((walker, velocity)): In<(Entity, Vec2)>,
                    mover: MoveAndSlide,
                    mut walkers: Query<(&Walker, &mut Transform)>| {
            let (Walker(shape), mut transform) = walkers.get_mut(walker).unwrap();
            let (from, time) =
                (transform.translation.xy(), Duration::from_secs_f32(crate::physics::STEP));
            let accept = |_: MoveAndSlideHitData| MoveAndSlideHitResponse::Accept;
            let moved = mover.move_and_slide(
                shape,
                from,
                0.0,
                velocity,
                time,
                &default(),
                &SpatialQueryFilter::from_mask(1),
                accept,
            );
            transform.translation = moved.position.extend(0.0);
        };
        world.run_system_cached_with(walk, (walker, velocity)).unwrap();
    }
    fn cast_ray(world: &mut World, from: Vec2, along: Dir2, solid: bool) -> Option<(f32, Vec2)> {
        let hit = ask(world, |query| query.cast_ray(from, along, 1e4, solid, &default()))?;
        Some((hit.distance, hit.normal))
    }
    fn cast_shape(world: &mut World, shape: Collider, from: Vec2, along: Dir2) -> Option<f32> {
        let config = ShapeCastConfig::from_max_distance(1e4);
        Some(
            ask(world, |query| query.cast_shape(&shape, from, 0.0, along, &config, &default()))?
                .distance,
        )
    }
    fn project(world: &mut World, point: Vec2, solid: bool) -> (Vec2, bool) {
        let nearest = ask(world, |query| query.project_point(point, solid, &default())).unwrap();
        (nearest.point, nearest.is_inside)
    }
    fn contains(world: &mut World, point: Vec2) -> bool {
        !ask(world, |query| query.point_intersections(point, &default())).is_empty()
    }
    fn overlaps(world: &mut World, shape: Collider, at: Vec2) -> bool {
        !ask(world, |query| query.shape_intersections(&shape, at, 0.0, &default())).is_empty()
    }
}

#[derive(Component)]
struct Walker(Collider);

fn ask<T>(world: &mut World, ask: impl FnOnce(SpatialQuery) -> T) -> T {
    ask(SystemState::<SpatialQuery>::new(world).get(world).unwrap())
}
