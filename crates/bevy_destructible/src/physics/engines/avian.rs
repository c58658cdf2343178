//! The last step, for Avian.

#[path = "parry.rs"]
mod shapes;

use avian2d::dynamics::solver::islands::WakeBody;
use avian2d::parry;
use avian2d::prelude::*;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::physics::colliders::TerrainCollider;
use crate::physics::engine::{BodyPart, Engine, Nudge, Velocity, mirror};
use crate::physics::settings::MaterialPhysics;
use crate::physics::shapes::ColliderShape;
use crate::physics::wiring;
use crate::physics::wiring::TerrainPhysicsSystems;
use crate::piece::InheritOnPieces;

/// Gives every terrain colliders for Avian, and makes pieces fall. Add Avian's `PhysicsPlugins` too.
///
/// Colliders take these components from their terrain, and pieces inherit them: `CollisionLayers`,
/// `Friction`, `Restitution`, `CollisionMargin`, `CollisionEventsEnabled`, `ActiveCollisionHooks`.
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
        );
        app.configure_sets(self.schedule, sets)
            .inherit_on_pieces::<CollisionLayers>()
            .inherit_on_pieces::<Friction>()
            .inherit_on_pieces::<Restitution>()
            .inherit_on_pieces::<CollisionMargin>()
            .inherit_on_pieces::<CollisionEventsEnabled>()
            .inherit_on_pieces::<ActiveCollisionHooks>();
    }
}

struct Avian;

#[derive(Clone, PartialEq)]
struct Options {
    layers: CollisionLayers,
    friction: Option<Friction>,
    restitution: Option<Restitution>,
    margin: Option<CollisionMargin>,
    events: bool,
    hooks: Option<ActiveCollisionHooks>,
}

impl Engine for Avian {
    type Options = Options;
    type Layers = CollisionLayers;

    fn length_unit(world: &mut World) -> f32 {
        world.get_resource::<PhysicsLengthUnit>().map_or(1.0, |unit| unit.0)
    }

    fn options(terrain: EntityRef) -> Options {
        Options {
            layers: terrain.get().copied().unwrap_or_default(),
            friction: terrain.get().copied(),
            restitution: terrain.get().copied(),
            margin: terrain.get().copied(),
            events: terrain.contains::<CollisionEventsEnabled>(),
            hooks: terrain.get().copied(),
        }
    }

    fn collides(options: &Options, layers: CollisionLayers) -> bool {
        options.layers.interacts_with(layers)
    }

    fn is_dynamic(entity: EntityRef) -> Option<bool> {
        entity.get::<RigidBody>().map(RigidBody::is_dynamic)
    }

    fn make_dynamic(entity: &mut EntityWorldMut) {
        entity.insert(RigidBody::Dynamic);
    }

    fn velocity(body: EntityRef) -> Velocity {
        Velocity {
            linear: body.get::<LinearVelocity>().map_or(Vec2::ZERO, |linear| linear.0),
            angular: body.get::<AngularVelocity>().map_or(0.0, |angular| angular.0),
        }
    }

    fn set_velocity(body: &mut EntityWorldMut, velocity: Velocity) {
        body.insert((LinearVelocity(velocity.linear), AngularVelocity(velocity.angular)));
    }

    fn fix(collider: &mut EntityWorldMut, pose: Isometry2d) {
        // Avian ignores a `Transform` that turns by less than a tenth of a degree.
        let Rot2 { cos, sin } = pose.rotation;
        collider
            .insert((Position(pose.translation), Rotation { cos, sin }))
            .insert_if_new(RigidBody::Static);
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
        collider.insert((options.layers, ColliderDensity(material.density())));
        mirror(collider, friction.or(options.friction));
        mirror(collider, restitution.or(options.restitution));
        mirror(collider, options.margin);
        mirror(collider, options.events.then_some(CollisionEventsEnabled));
        mirror(collider, options.hooks);
    }

    fn set_shape(collider: &mut EntityWorldMut, geometry: &ColliderShape) {
        let shape = shapes::shape(geometry).map(Collider::from);
        match (collider.get_mut::<Collider>(), shape) {
            (Some(mut old), Some(shape)) => *old = shape,
            (_, shape) => mirror(collider, shape),
        }
    }

    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>> {
        world.run_system_cached_with(body_parts, include_sleeping).unwrap_or_default()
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
