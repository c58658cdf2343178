//! The last step, for Avian.

mod clones;
mod easing;
mod proxies;
#[path = "../parry/mod.rs"]
mod shapes;
mod stand_ins;
mod warm_start;

use avian2d::dynamics::solver::islands::WakeBody;
use avian2d::dynamics::solver::joint_graph::JointGraph;
use avian2d::parry;
use avian2d::prelude::*;
use bevy::ecs::entity::MapEntities;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::entities::{change, put};
use crate::physics::engine::{
    BodyKind, BodyPart, Engine, Impulse, Nudge, Velocity, copy, mirror, mirror_marker,
};
use crate::physics::settings::MaterialPhysics;
use crate::physics::shapes::ColliderShape;
use crate::physics::tracked::TerrainCollider;
use crate::physics::wiring::{self, TerrainPhysicsSystems};
use crate::piece::InheritOnPieces;
use crate::schedule::require_core;

/// Gives every terrain colliders for Avian, and makes pieces fall. Add Avian's `PhysicsPlugins` too.
///
/// Colliders take these components from their terrain, and pieces inherit them: `CollisionLayers`,
/// `Friction`, `Restitution`, `CollisionMargin`, `CollisionEventsEnabled`, `ActiveCollisionHooks`,
/// `Sensor`, `ColliderDisabled`, `ColliderDensity`. Pieces also take their body's damping, gravity
/// scale, speed limits, dominance, continuous collision detection, sleep settings and interpolation.
#[derive(Clone, Debug)]
pub struct TerrainAvianPlugin {
    schedule: InternedScheduleLabel,
}

impl TerrainAvianPlugin {
    /// For physics that runs in `schedule` instead of `FixedPostUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for TerrainAvianPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for TerrainAvianPlugin {
    fn build(&self, app: &mut App) {
        wiring::build::<Avian>(app, self.schedule);
        let sets = (
            TerrainPhysicsSystems::Colliders
                .after(PhysicsSystems::First)
                .before(PhysicsSystems::Prepare),
            TerrainPhysicsSystems::Bodies
                .after(PhysicsSystems::Prepare)
                .before(PhysicsSystems::StepSimulation),
            TerrainPhysicsSystems::Contacts
                .after(PhysicsSystems::Writeback)
                .before(PhysicsSystems::Last),
        );
        let unscale = unscale.after(PhysicsSystems::Prepare).before(TerrainPhysicsSystems::Bodies);
        easing::build::<Avian>(app);
        proxies::build(app);
        stand_ins::build(app);
        warm_start::build(app);
        app.configure_sets(self.schedule, sets)
            .add_systems(self.schedule, unscale)
            .inherit_on_pieces::<Sensor>()
            .inherit_on_pieces::<ColliderDisabled>()
            .inherit_on_pieces::<CollisionLayers>()
            .inherit_on_pieces::<Friction>()
            .inherit_on_pieces::<Restitution>()
            .inherit_on_pieces::<CollisionMargin>()
            .inherit_on_pieces::<CollisionEventsEnabled>()
            .inherit_on_pieces::<ActiveCollisionHooks>();
    }

    fn finish(&self, app: &mut App) {
        require_core(app, Avian::PLUGINS[1]);
    }
}

pub(super) struct Avian;

#[derive(Clone, PartialEq)]
pub(super) struct Options {
    layers: CollisionLayers,
    friction: Option<Friction>,
    restitution: Option<Restitution>,
    margin: Option<CollisionMargin>,
    events: bool,
    hooks: Option<ActiveCollisionHooks>,
    is_sensor: bool,
    is_disabled: bool,
    is_body_disabled: bool,
}

impl Engine for Avian {
    type Body = RigidBody;
    type BodyDisabled = RigidBodyDisabled;
    type Shape = Collider;
    type Sensor = Sensor;
    type Attached = RigidBodyColliders;
    type Options = Options;
    type Layers = CollisionLayers;
    type Listening = Or<(With<CollisionEventsEnabled>, With<CollidingEntities>)>;
    type Solid = With<Collider>;
    type Clock = Time<Physics>;
    const PLUGINS: [&'static str; 2] = ["PhysicsPlugins", "TerrainAvianPlugin"];

    fn length_unit(world: &mut World) -> f32 {
        world.get_resource::<PhysicsLengthUnit>().map_or(1.0, |unit| unit.0)
    }

    fn options(terrain: EntityRef, body: Option<EntityRef>) -> Options {
        Options {
            layers: terrain.get().copied().unwrap_or_default(),
            friction: terrain.get().copied(),
            restitution: terrain.get().copied(),
            margin: terrain.get().copied(),
            events: terrain.contains::<CollisionEventsEnabled>(),
            hooks: terrain.get().copied(),
            is_sensor: terrain.contains::<Sensor>(),
            is_disabled: terrain.contains::<ColliderDisabled>(),
            is_body_disabled: body.unwrap_or(terrain).contains::<RigidBodyDisabled>(),
        }
    }

    /// Avian's broad phase goes on taking the colliders of a body that is enabled again for disabled.
    fn can_change(old: &Options, new: &Options) -> bool {
        new.is_body_disabled || !old.is_body_disabled
    }

    fn collides(options: &Options, layers: CollisionLayers) -> bool {
        !(options.is_sensor || options.is_disabled || options.is_body_disabled)
            && options.layers.interacts_with(layers)
    }

    fn density(terrain: EntityRef, _: f32) -> Option<f32> {
        terrain.get::<ColliderDensity>().map(|density| density.0)
    }

    fn kind(entity: EntityRef) -> Option<BodyKind> {
        entity.get::<RigidBody>().map(|body| match body {
            RigidBody::Dynamic => BodyKind::Dynamic,
            RigidBody::Kinematic => BodyKind::Kinematic,
            RigidBody::Static => BodyKind::Fixed,
        })
    }

    fn make_dynamic(entity: &mut EntityWorldMut) {
        put(entity, RigidBody::Dynamic);
    }

    fn place(body: &mut EntityWorldMut, pose: Isometry2d) {
        // Avian ignores a `Transform` that turns by less than a tenth of a degree, and can be told
        // to ignore all.
        let Rot2 { cos, sin } = pose.rotation;
        put(body, (Position(pose.translation), Rotation { cos, sin }));
    }

    fn bequeath(world: &mut World, body: Entity, density: Option<f32>, piece: Entity) {
        let settings: [fn(&mut World, Entity, Entity); _] = [
            copy::<LinearDamping>,
            copy::<AngularDamping>,
            copy::<GravityScale>,
            copy::<MaxLinearSpeed>,
            copy::<MaxAngularSpeed>,
            copy::<Dominance>,
            copy::<SweptCcd>,
            copy::<SpeculativeMargin>,
            copy::<SleepThreshold>,
            copy::<SleepingDisabled>,
        ];
        for copy in settings.iter().chain(easing::SETTINGS) {
            copy(world, body, piece);
        }
        if let Some(density) = density {
            change(world, piece, |piece| put(piece, ColliderDensity(density)));
        }
    }

    fn true_pose(world: &World, body: Entity) -> Option<Isometry2d> {
        easing::true_pose(world.get_entity(body).ok()?)
    }

    fn center_of_mass(world: &World, body: Entity) -> Vec2 {
        world.get::<ComputedCenterOfMass>(body).map_or(Vec2::ZERO, |center| center.0)
    }

    fn velocity(world: &World, body: Entity) -> Velocity {
        Velocity {
            linear: world.get::<LinearVelocity>(body).map_or(Vec2::ZERO, |linear| linear.0),
            angular: world.get::<AngularVelocity>(body).map_or(0.0, |angular| angular.0),
        }
    }

    fn set_velocity(body: &mut EntityWorldMut, velocity: Velocity) {
        put(body, (LinearVelocity(velocity.linear), AngularVelocity(velocity.angular)));
    }

    fn fix(collider: &mut EntityWorldMut, pose: Isometry2d) {
        Self::place(collider, pose);
        if !collider.is_despawned() {
            collider.insert_if_new(RigidBody::Static);
        }
    }

    fn set_options(collider: &mut EntityWorldMut, options: &Options, material: MaterialPhysics) {
        let friction = material.friction.map(|value| {
            options
                .friction
                .unwrap_or_default()
                .with_dynamic_coefficient(value)
                .with_static_coefficient(value)
        });
        let restitution = (material.restitution).map(|coefficient| Restitution {
            coefficient,
            ..options.restitution.unwrap_or_default()
        });
        let density = ColliderDensity(material.density.unwrap_or(1.0));
        put(collider, (options.layers, density, clones::Unshared));
        mirror(collider, friction.or(options.friction));
        mirror(collider, restitution.or(options.restitution));
        mirror(collider, options.margin);
        mirror(collider, options.events.then_some(CollisionEventsEnabled));
        mirror(collider, options.hooks);
        mirror_marker::<Sensor>(collider, options.is_sensor);
        mirror_marker::<ColliderDisabled>(collider, options.is_disabled);
        if !collider.is_despawned() && collider.contains::<RigidBody>() {
            mirror_marker::<RigidBodyDisabled>(collider, options.is_body_disabled);
        }
    }

    fn shape(geometry: &ColliderShape) -> Option<Collider> {
        shapes::shape(geometry).map(Collider::from)
    }

    fn set_shape(collider: &mut EntityWorldMut, shape: Option<Collider>) {
        match (collider.get_mut::<Collider>(), shape) {
            (Some(mut old), Some(shape)) => *old = shape,
            (_, shape) => mirror(collider, shape),
        }
    }

    fn extent(solid: EntityRef) -> (f32, bool) {
        // `MoveAndSlide` needs no body.
        let is_loose = !(solid.contains::<ColliderOf>()
            || solid.contains::<RigidBody>()
            || solid.contains::<Sensor>());
        (solid.get::<Collider>().map_or(0.0, |it| shapes::radius(&**it.shape())), is_loose)
    }

    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>> {
        world.run_system_cached_with(body_parts, include_sleeping).unwrap_or_default()
    }

    fn freedom(world: &World, body: Entity) -> Vec2 {
        let locks = world.get::<LockedAxes>(body).copied().unwrap_or_default();
        BVec2::new(!locks.is_translation_x_locked(), !locks.is_translation_y_locked()).into()
    }

    fn jointed(world: &World, body: Entity) -> Vec<Entity> {
        let graph = world.get_resource::<JointGraph>();
        graph.into_iter().flat_map(|graph| graph.bodies_attached_to(body)).collect()
    }

    fn rejoin(joint: &mut EntityWorldMut, from: Entity, to: Option<Entity>) {
        rejoin::<FixedJoint>(joint, from, to);
        rejoin::<DistanceJoint>(joint, from, to);
        rejoin::<PrismaticJoint>(joint, from, to);
        rejoin::<RevoluteJoint>(joint, from, to);
    }

    fn nudge(world: &mut World, body: Entity, nudge: Nudge) {
        // This fails only when sleeping is turned off altogether.
        _ = WakeBody(body).apply(world);
        let Ok(mut body) = world.get_entity_mut(body) else { return };
        // A body about to sleep could otherwise do so before it has begun to fall.
        if let Some(mut timer) = body.get_mut::<SleepTimer>() {
            timer.0 = 0.0;
        }
        if let Some(mut position) = body.get_mut::<Position>().filter(|_| nudge.lift != Vec2::ZERO)
        {
            position.0 += nudge.lift;
        }
        if let Some(mut velocity) = body.get_mut::<LinearVelocity>() {
            velocity.0 = nudge.applied_to(velocity.0);
        }
    }

    fn touching(world: &mut World) -> Vec<[Entity; 2]> {
        let Some(graph) = world.get_resource::<ContactGraph>() else { return Vec::new() };
        let pairs = graph.iter_active_touching().chain(graph.iter_sleeping_touching());
        pairs.map(|pair| [pair.collider1, pair.collider2]).collect()
    }

    fn impulses(world: &mut World) -> Vec<Impulse> {
        let Some(graph) = world.get_resource::<ContactGraph>() else { return Vec::new() };
        let impulse = |pair: &ContactPair| {
            // Avian counts each substep's impulse twice: when it is solved, and when it is relaxed.
            let size = pair.total_normal_impulse_magnitude() / 2.0;
            let point = pair.find_deepest_contact()?.point;
            Some(Impulse { colliders: [pair.collider1, pair.collider2], size, point })
        };
        graph
            .iter_active_touching()
            .chain(graph.iter_sleeping_touching())
            .filter_map(impulse)
            .collect()
    }

    fn report(world: &mut World, pair: [(Entity, Option<Entity>); 2], has_begun: bool) {
        let [(collider1, body1), (collider2, body2)] = pair;
        if let Some(mut colliding) = world.get_mut::<CollidingEntities>(collider1) {
            _ = if has_begun { colliding.insert(collider2) } else { colliding.remove(&collider2) };
        }
        match world.get::<CollisionEventsEnabled>(collider1).map(|_| has_begun) {
            Some(true) => world.trigger(CollisionStart { collider1, collider2, body1, body2 }),
            Some(false) => world.trigger(CollisionEnd { collider1, collider2, body1, body2 }),
            None => {}
        }
        world.flush();
    }
}

/// The joint is taken off and put back, so that Avian's graph of joints follows at once.
fn rejoin<J: Component + MapEntities>(
    entity: &mut EntityWorldMut,
    from: Entity,
    to: Option<Entity>,
) {
    let joint = if entity.is_despawned() { None } else { entity.take::<J>() };
    if let Some((mut joint, to)) = joint.zip(to) {
        MapEntities::map_entities(&mut joint, &mut (from, to));
        put(entity, joint);
    }
}

/// Not every scale has an exact inverse, and Avian turns ground at any scale but 1 into a polyline.
fn unscale(mut colliders: Query<&mut Collider, (With<TerrainCollider>, With<ChildOf>)>) {
    for mut collider in &mut colliders {
        collider.bypass_change_detection().set_scale(Vec2::ONE, 0);
    }
}

fn body_parts(
    In(include_sleeping): In<bool>,
    bodies: Query<
        (Entity, &RigidBody, &Position, &Rotation, &RigidBodyColliders, Has<Sleeping>),
        // Each tile of fixed ground is a static body, and a large map has thousands.
        (Without<RigidBodyDisabled>, Without<TerrainCollider>),
    >,
    colliders: Query<
        (&Collider, &ColliderTransform, &CollisionLayers),
        (Without<Sensor>, Without<ColliderDisabled>),
    >,
) -> Vec<BodyPart<Avian>> {
    let mut body_parts = Vec::new();
    for (body, kind, position, rotation, attached, is_sleeping) in &bodies {
        if !kind.is_dynamic() || (is_sleeping && !include_sleeping) {
            continue;
        }
        for entity in attached {
            let Ok((collider, offset, &layers)) = colliders.get(entity) else { continue };
            let offset = if entity == body { ColliderTransform::default() } else { *offset };
            let pose = parry::math::Pose::new(
                position.0 + rotation * offset.translation,
                (*rotation * offset.rotation).as_radians(),
            );
            let shape = &**collider.shape_scaled();
            body_parts.push(BodyPart {
                body,
                bounds: shapes::bounds(shape, &pose),
                core: shapes::core(shape, &pose),
                layers,
            });
        }
    }
    body_parts
}

fn polyline(vertices: Vec<Vec2>, indices: Vec<[u32; 2]>) -> parry::shape::Polyline {
    parry::shape::Polyline::new(vertices, Some(indices))
}
