//! Rapier, for the tests.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemState;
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
    type Collider = Collider;
    type Body = RigidBody;
    type Sensor = Sensor;
    type ColliderDisabled = ColliderDisabled;
    type BodyDisabled = RigidBodyDisabled;

    const UPDATES_TO_FIRST_STEP: usize = 1;

    fn install(app: &mut App, unit: f32) {
        app.add_plugins((
            RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(unit),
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
    fn cuboid(size: Vec2) -> Collider {
        Collider::cuboid(size.x / 2.0, size.y / 2.0)
    }
    fn ball(radius: f32) -> Collider {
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
        let shape = &world.get::<Collider>(collider).unwrap().raw;
        let parts = shape.as_compound().map(|it| it.shapes().iter().map(|it| &it.1).collect());
        let points = |part: &bevy_rapier2d::parry::shape::SharedShape| {
            part.as_convex_polygon().unwrap().points().to_vec()
        };
        parts.unwrap_or(vec![shape]).into_iter().map(points).collect()
    }
    fn shape_tick(world: &World, collider: Entity) -> u32 {
        world.entity(collider).get_ref::<Collider>().unwrap().last_changed().get()
    }

    fn schedules() -> Vec<InternedScheduleLabel> {
        vec![PostUpdate.intern()]
    }
    // Its plugin does.
    fn register(app: &mut App) {
        app.register_type::<RigidBodyDisabled>();
    }
    fn capsule(radius: f32, length: f32) -> Collider {
        Collider::capsule_y(length / 2.0, radius)
    }
    fn polygon(corners: &[Vec2]) -> Collider {
        Collider::convex_hull(corners).unwrap()
    }

    fn other_shapes(size: f32) -> Vec<(&'static str, Collider)> {
        let at = |x, y| Vec2::new(x, y) * size;
        let half = |x| (at(x, 0.0), 0.0, Collider::cuboid(size / 2.0, size));
        let wedge = [at(-2.0, -0.5), at(2.0, -0.5), at(0.0, 1.0)];
        vec![
            ("round box", Collider::round_cuboid(size, size / 2.0, size / 2.0)),
            ("triangle", Collider::triangle(at(-2.0, -1.0), at(2.0, -1.0), at(0.0, 2.0))),
            ("round triangle", Collider::round_triangle(wedge[0], wedge[1], wedge[2], size / 2.0)),
            ("round polygon", Collider::round_convex_hull(&wedge, size / 2.0).unwrap()),
            ("lying capsule", Collider::capsule_x(size, size)),
            ("compound", Collider::compound(vec![half(-1.0), half(1.0)])),
        ]
    }
    fn density(density: f32) -> impl Bundle {
        ColliderMassProperties::Density(density)
    }
    fn damped(damping: f32) -> impl Bundle {
        Damping { linear_damping: damping, angular_damping: 0.0 }
    }
    fn is_continuous(world: &World, body: Entity) -> bool {
        state(world, body).is_ccd_enabled()
    }
    fn locked(x: bool, y: bool) -> impl Bundle {
        let mut locks = LockedAxes::empty();
        locks.set(LockedAxes::TRANSLATION_LOCKED_X, x);
        locks.set(LockedAxes::TRANSLATION_LOCKED_Y, y);
        locks
    }
    fn listening() -> impl Bundle {
        (CollidingEntities::default(), ActiveEvents::COLLISION_EVENTS)
    }
    fn pin(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2)) {
        let joint = RevoluteJointBuilder::new().local_anchor1(one.1).local_anchor2(other.1);
        world.entity_mut(other.0).insert(ImpulseJoint::new(one.0, joint));
    }
    fn hinge(world: &mut World, one: (Entity, Vec2), other: (Entity, Vec2)) -> Entity {
        let mut joint =
            RevoluteJointBuilder::new().local_anchor1(one.1).local_anchor2(other.1).build();
        joint.set_contacts_enabled(false);
        world.spawn((ImpulseJoint::new(one.0, joint), ChildOf(other.0))).id()
    }
    fn interpolate(app: &mut App) {
        let dt = crate::physics::STEP;
        app.insert_resource(TimestepMode::Interpolated { dt, time_scale: 1.0, substeps: 1 });
    }
    fn interpolated() -> impl Bundle {
        TransformInterpolation::default()
    }

    fn walker(shape: Collider) -> impl Bundle {
        let groups = CollisionGroups::new(Group::GROUP_2, Group::GROUP_1);
        (shape, groups, KinematicCharacterController { filter_groups: Some(groups), ..default() })
    }
    fn walk(world: &mut World, walker: Entity, velocity: Vec2) {
        let mut controller = world.get_mut::<KinematicCharacterController>(walker).unwrap();
        controller.translation = Some(velocity * crate::physics::STEP);
    }
    fn cast_ray(world: &mut World, from: Vec2, along: Dir2, solid: bool) -> Option<(f32, Vec2)> {
        let (_, hit) =
            ask(world, |it| it.cast_ray_and_get_normal(from, *along, 1e4, solid, default()))?;
        Some((hit.time_of_impact, hit.normal))
    }
    fn cast_shape(world: &mut World, shape: Collider, from: Vec2, along: Dir2) -> Option<f32> {
        let options = ShapeCastOptions::with_max_time_of_impact(1e4);
        let (_, hit) =
            ask(world, |it| it.cast_shape(from, 0.0, *along, &*shape.raw, options, default()))?;
        Some(hit.time_of_impact)
    }
    fn project(world: &mut World, point: Vec2, solid: bool) -> (Vec2, bool) {
        let (_, nearest) = ask(world, |it| it.project_point(point, 1e4, solid, default())).unwrap();
        (nearest.point, nearest.is_inside)
    }
    fn contains(world: &mut World, point: Vec2) -> bool {
        let mut found = false;
        ask(world, |it| {
            it.intersect_point(point, default(), |_| std::mem::replace(&mut found, true))
        });
        found
    }
    fn overlaps(world: &mut World, shape: Collider, at: Vec2) -> bool {
        let mut found = false;
        let note = |_| std::mem::replace(&mut found, true);
        ask(world, |it| it.intersect_shape(at, 0.0, &*shape.raw, default(), note));
        found
    }
}

fn ask<T>(world: &mut World, ask: impl FnOnce(RapierContext) -> T) -> T {
    ask(SystemState::<ReadRapierContext>::new(world).get(world).unwrap().single().unwrap())
}
