//! The last step, for Rapier.

mod easing;
#[path = "../parry/mod.rs"]
#[allow(clippy::duplicate_mod, reason = "it is compiled once for each version of Parry")]
mod shapes;

use bevy::ecs::message::MessageCursor;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::reflect::{PartialReflect, ReflectMut};
use bevy_rapier2d::parry;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier;
use bevy_rapier2d::rapier::geometry::InteractionGroups;

use crate::entities::{change, put};
use crate::physics::engine::{
    self, BodyKind, BodyPart, Engine, Impulse, Nudge, copy, mirror, mirror_marker,
};
use crate::physics::settings::MaterialPhysics;
use crate::physics::shapes::ColliderShape;
use crate::physics::wiring::{self, TerrainPhysicsSystems};
use crate::piece::InheritOnPieces;
use crate::schedule::require_core;

/// Gives every terrain colliders for Rapier, and makes pieces fall. Add `RapierPhysicsPlugin` too.
///
/// Colliders take these components from their terrain, and pieces inherit them: `CollisionGroups`,
/// `SolverGroups`, `Friction`, `Restitution`, `ContactSkin`, `ActiveEvents`, `ActiveHooks`,
/// `ActiveCollisionTypes`, `ContactForceEventThreshold`, `RapierContextEntityLink`, `Sensor`,
/// `ColliderDisabled`, `ColliderMassProperties`. Pieces also take their body's damping, gravity scale,
/// dominance, continuous collision detection, sleep thresholds, solver iterations and interpolation.
#[derive(Clone, Debug)]
pub struct TerrainRapierPlugin {
    schedule: InternedScheduleLabel,
}

impl TerrainRapierPlugin {
    /// For physics that runs in `schedule` instead of `PostUpdate`. Rapier's `in_fixed_schedule`
    /// is `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for TerrainRapierPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

impl Plugin for TerrainRapierPlugin {
    fn build(&self, app: &mut App) {
        wiring::build::<Rapier>(app, self.schedule);
        let sets = (
            TerrainPhysicsSystems::Colliders.before(PhysicsSet::SyncBackend),
            TerrainPhysicsSystems::Bodies
                .after(PhysicsSet::SyncBackend)
                .before(PhysicsSet::StepSimulation),
            TerrainPhysicsSystems::Contacts
                .after(PhysicsSet::Writeback)
                .before(TransformSystems::Propagate),
        );
        let after_step = (easing::ease_about_center_of_mass, drop_stale_messages)
            .after(PhysicsSet::StepSimulation)
            .before(PhysicsSet::Writeback);
        app.configure_sets(self.schedule, sets)
            .add_systems(self.schedule, after_step)
            .inherit_on_pieces::<Sensor>()
            .inherit_on_pieces::<ColliderDisabled>()
            .inherit_on_pieces::<ActiveCollisionTypes>()
            .inherit_on_pieces::<ContactForceEventThreshold>()
            .inherit_on_pieces::<CollisionGroups>()
            .inherit_on_pieces::<SolverGroups>()
            .inherit_on_pieces::<Friction>()
            .inherit_on_pieces::<Restitution>()
            .inherit_on_pieces::<ContactSkin>()
            .inherit_on_pieces::<ActiveEvents>()
            .inherit_on_pieces::<ActiveHooks>()
            .inherit_on_pieces::<RapierContextEntityLink>();
    }

    fn finish(&self, app: &mut App) {
        require_core(app, Rapier::PLUGINS[1]);
    }
}

pub(super) struct Rapier;

/// None is optional, because Rapier does not notice when one of these components is removed.
#[derive(Clone, PartialEq)]
pub(super) struct Options {
    groups: CollisionGroups,
    solver_groups: SolverGroups,
    friction: Friction,
    restitution: Restitution,
    skin: ContactSkin,
    events: ActiveEvents,
    hooks: ActiveHooks,
    types: ActiveCollisionTypes,
    threshold: ContactForceEventThreshold,
    is_sensor: bool,
    is_disabled: bool,
    is_body_disabled: bool,
    /// `None` is the default context.
    context: Option<RapierContextEntityLink>,
}

#[derive(Clone, Copy)]
pub(super) struct Layers {
    groups: InteractionGroups,
    solver_groups: InteractionGroups,
    context: Entity,
    is_default_context: bool,
}

impl Engine for Rapier {
    type Body = RigidBody;
    type BodyDisabled = RigidBodyDisabled;
    type Shape = Collider;
    type Sensor = Sensor;
    type Attached = Children;
    type Options = Options;
    type Layers = Layers;
    type Listening = With<CollidingEntities>;
    type Solid = Or<(With<Collider>, With<KinematicCharacterController>)>;
    type Clock = TimestepMode;
    const PLUGINS: [&'static str; 2] = ["RapierPhysicsPlugin", "TerrainRapierPlugin"];

    fn length_unit(world: &mut World) -> f32 {
        let unit = |context: Query<&RapierContextSimulation, With<DefaultRapierContext>>| {
            context.single().ok().map(|context| context.integration_parameters.length_unit)
        };
        world.run_system_cached(unit).ok().flatten().unwrap_or(1.0)
    }

    fn options(terrain: EntityRef, body: Option<EntityRef>) -> Options {
        let is_body_disabled = body.unwrap_or(terrain).contains::<RigidBodyDisabled>();
        Options {
            groups: terrain.get().copied().unwrap_or_default(),
            solver_groups: terrain.get().copied().unwrap_or_default(),
            friction: terrain.get().copied().unwrap_or_default(),
            restitution: terrain.get().copied().unwrap_or_default(),
            skin: terrain.get().copied().unwrap_or_default(),
            events: terrain.get().copied().unwrap_or_default(),
            hooks: terrain.get().copied().unwrap_or_default(),
            types: terrain.get().copied().unwrap_or_default(),
            threshold: terrain.get().copied().unwrap_or(ContactForceEventThreshold(0.0)),
            is_sensor: terrain.contains::<Sensor>(),
            // Without a body, there are only the colliders to disable.
            is_disabled: terrain.contains::<ColliderDisabled>()
                || (is_body_disabled && body.is_none()),
            is_body_disabled,
            context: terrain.get().copied(),
        }
    }

    fn collides(options: &Options, layers: Layers) -> bool {
        !(options.is_sensor || options.is_disabled || options.is_body_disabled)
            && options.context.map_or(layers.is_default_context, |link| link.0 == layers.context)
            && layers.groups.test(options.groups.into())
            && layers.solver_groups.test(options.solver_groups.into())
    }

    fn density(terrain: EntityRef, area: f32) -> Option<f32> {
        let density = match *terrain.get::<ColliderMassProperties>()? {
            ColliderMassProperties::Density(density) => density,
            ColliderMassProperties::Mass(mass) => mass / area,
            ColliderMassProperties::MassProperties(properties) => properties.mass / area,
        };
        density.is_finite().then_some(density)
    }

    fn kind(entity: EntityRef) -> Option<BodyKind> {
        entity.get::<RigidBody>().map(|body| match body {
            RigidBody::Dynamic => BodyKind::Dynamic,
            RigidBody::Fixed => BodyKind::Fixed,
            RigidBody::KinematicPositionBased | RigidBody::KinematicVelocityBased => {
                BodyKind::Kinematic
            }
        })
    }

    fn make_dynamic(entity: &mut EntityWorldMut) {
        put(entity, RigidBody::Dynamic);
    }

    // Rapier always reads the `Transform`.
    fn place(_: &mut EntityWorldMut, _: Isometry2d) {}

    fn bequeath(world: &mut World, body: Entity, density: Option<f32>, piece: Entity) {
        let settings: [fn(&mut World, Entity, Entity); _] = [
            copy::<Damping>,
            copy::<GravityScale>,
            copy::<Dominance>,
            copy::<Ccd>,
            copy::<SoftCcd>,
            copy::<AdditionalSolverIterations>,
        ];
        settings.iter().for_each(|copy| copy(world, body, piece));
        let sleeping = world.get(body).map(|&old| Sleeping { sleeping: false, ..old });
        let is_eased = world.get::<TransformInterpolation>(body).is_some();
        change(world, piece, |piece| {
            sleeping.inspect(|&sleeping| put(piece, sleeping));
            density.inspect(|&density| put(piece, ColliderMassProperties::Density(density)));
            if is_eased {
                put(piece, TransformInterpolation::default());
            }
        });
    }

    fn true_pose(world: &World, body: Entity) -> Option<Isometry2d> {
        world.get::<TransformInterpolation>(body)?.start?;
        let pose = state(world, body)?.1.position();
        Some(Isometry2d::new(pose.translation, Rot2::radians(pose.rotation.angle())))
    }

    fn center_of_mass(world: &World, body: Entity) -> Vec2 {
        state(world, body).map_or(Vec2::ZERO, |(_, body)| body.local_center_of_mass())
    }

    fn velocity(world: &World, body: Entity) -> engine::Velocity {
        let own = world.get::<Velocity>(body).map(|it| (it.linear, it.angular));
        let stepped = || state(world, body).map(|(_, body)| (body.linvel(), body.angvel()));
        let (linear, angular) = own.or_else(stepped).unwrap_or_default();
        engine::Velocity { linear, angular }
    }

    fn set_velocity(
        body: &mut EntityWorldMut,
        engine::Velocity { linear, angular }: engine::Velocity,
    ) {
        put(body, Velocity { linear, angular });
    }

    // To Rapier, a collider without a body is fixed wherever its transform says.
    fn fix(_: &mut EntityWorldMut, _: Isometry2d) {}

    fn set_options(collider: &mut EntityWorldMut, options: &Options, material: MaterialPhysics) {
        let Options { mut friction, mut restitution, .. } = *options;
        friction.coefficient = material.friction.unwrap_or(friction.coefficient);
        restitution.coefficient = material.restitution.unwrap_or(restitution.coefficient);
        let density = ColliderMassProperties::Density(material.density.unwrap_or(1.0));
        let filters = (options.groups, options.solver_groups, options.types, options.hooks);
        let events = (options.events, options.threshold);
        put(collider, (filters, events, friction, restitution, options.skin, density));
        mirror_marker::<Sensor>(collider, options.is_sensor);
        mirror_marker::<ColliderDisabled>(collider, options.is_disabled);
        let is_new = |context: &_| !collider.is_despawned() && collider.get() != Some(context);
        if let Some(context) = options.context.filter(is_new) {
            put(collider, context);
        }
    }

    fn shape(geometry: &ColliderShape) -> Option<Collider> {
        shapes::shape(geometry).map(Collider::from)
    }

    fn set_shape(collider: &mut EntityWorldMut, shape: Option<Collider>) {
        collider.insert_if_new(ColliderScale::Absolute(Vec2::ONE));
        mirror(collider, shape);
    }

    fn extent(solid: EntityRef) -> (f32, bool) {
        let controller = solid.get::<KinematicCharacterController>();
        let custom = controller.and_then(|it| it.custom_shape.as_ref());
        let custom = custom.map(|(shape, offset, _)| (shape, offset.length()));
        let shape = custom.or(solid.get::<Collider>().map(|shape| (shape, 0.0)));
        let radius = shape.map_or(0.0, |(shape, offset)| {
            shapes::radius(&*shape.raw) / shape.scale().abs().min_element() + offset
        });
        let stride = controller.and_then(|it| it.translation).map_or(0.0, Vec2::length);
        (radius + stride, controller.is_some())
    }

    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>> {
        world.run_system_cached_with(body_parts, include_sleeping).unwrap_or_default()
    }

    fn freedom(world: &World, body: Entity) -> Vec2 {
        let locks = world.get::<LockedAxes>(body).copied().unwrap_or_default();
        let axes = [LockedAxes::TRANSLATION_LOCKED_X, LockedAxes::TRANSLATION_LOCKED_Y];
        BVec2::from(axes.map(|axis| !locks.contains(axis))).into()
    }

    fn jointed(world: &World, body: Entity) -> Vec<Entity> {
        let jointed = || {
            let (context, _) = state(world, body)?;
            let handle = world.get::<RapierRigidBodyHandle>(body)?.0;
            let (joints, bodies) =
                context.get_components::<(&RapierContextJoints, &RapierRigidBodySet)>().ok()?;
            let impulse = joints.impulse_joints.attached_joints(handle);
            let impulse = impulse.filter(|it| it.3.data.is_enabled()).map(|it| [it.0, it.1]);
            let multibody = joints.multibody_joints.attached_joints(handle).map(|it| [it.0, it.1]);
            let ends = impulse.chain(multibody).flatten();
            Some(ends.filter_map(|end| bodies.rigid_body_entity(end)).collect())
        };
        jointed().unwrap_or_default()
    }

    fn rejoin(joint: &mut EntityWorldMut, from: Entity, to: Option<Entity>) {
        let Some(to) = to else {
            joint.remove::<(ImpulseJoint, MultibodyJoint)>();
            return;
        };
        if let Some(mut joint) = joint.get_mut::<ImpulseJoint>().filter(|it| it.parent == from) {
            joint.parent = to;
        }
        if let Some(mut joint) = joint.get_mut::<MultibodyJoint>().filter(|it| it.parent == from) {
            joint.parent = to;
        }
        // Rapier reads a joint's bodies only when it makes it.
        joint.remove::<(RapierImpulseJointHandle, RapierMultibodyJointHandle)>();
    }

    fn nudge(world: &mut World, body: Entity, nudge: Nudge) {
        let link = world.get::<RapierContextEntityLink>(body).copied();
        let handle = world.get::<RapierRigidBodyHandle>(body).map(|handle| handle.0);
        if let Some((link, handle)) = link.zip(handle)
            && let Some(mut set) = world.get_mut::<RapierRigidBodySet>(link.0)
            && let Some(body) = set.bodies.get_mut(handle)
        {
            body.wake_up(true);
            if nudge.lift != Vec2::ZERO {
                body.set_translation(body.translation() + nudge.lift, true);
            }
            body.set_linvel(nudge.applied_to(body.linvel()), true);
        }
    }

    fn touching(world: &mut World) -> Vec<[Entity; 2]> {
        world.run_system_cached(touching).unwrap_or_default()
    }

    fn impulses(world: &mut World) -> Vec<Impulse> {
        world.run_system_cached(impulses).unwrap_or_default()
    }

    fn report(world: &mut World, pair: [(Entity, Option<Entity>); 2], has_begun: bool) {
        let [(terrain, _), (other, _)] = pair;
        // Only reflection can fill the set. Rapier's events would also put the terrain in the other
        // entity's set, beside the colliders.
        if let Some(mut colliding) = world.get_mut::<CollidingEntities>(terrain)
            && let Some(ReflectMut::Set(set)) =
                colliding.field_mut(0).map(PartialReflect::reflect_mut)
        {
            _ = if has_begun { set.insert_boxed(Box::new(other)) } else { set.remove(&other) };
        }
    }
}

/// Rapier panics on word of a new mass for a body that is `Disabled` or gone. A terrain gives such
/// word whenever its colliders change, and they do when it is disabled.
fn drop_stale_messages(
    mut messages: If<ResMut<Messages<MassModifiedMessage>>>,
    mut cursor: Local<MessageCursor<MassModifiedMessage>>,
    bodies: Query<(), With<RapierContextEntityLink>>,
) {
    if cursor.read(&messages).filter(|body| !bodies.contains(body.0)).count() > 0 {
        let kept: Vec<_> = messages.drain().filter(|body| bodies.contains(body.0)).collect();
        messages.write_batch(kept);
    }
}

/// A body's context, and the body as Rapier holds it.
fn state(world: &World, body: Entity) -> Option<(EntityRef<'_>, &rapier::dynamics::RigidBody)> {
    let context = world.get_entity(world.get::<RapierContextEntityLink>(body)?.0).ok()?;
    let handle = world.get::<RapierRigidBodyHandle>(body)?.0;
    Some((context, context.get::<RapierRigidBodySet>()?.bodies.get(handle)?))
}

fn touching(
    contexts: Query<(&RapierContextSimulation, &RapierContextColliders)>,
) -> Vec<[Entity; 2]> {
    let mut touching = Vec::new();
    for (RapierContextSimulation { narrow_phase, .. }, colliders) in &contexts {
        let solid = narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact());
        let sensed = narrow_phase.intersection_pairs().filter(|pair| pair.2);
        let pairs = solid.map(|pair| (pair.collider1, pair.collider2));
        touching.extend(pairs.chain(sensed.map(|pair| (pair.0, pair.1))).filter_map(|(p, q)| {
            Some([colliders.collider_entity(p)?, colliders.collider_entity(q)?])
        }));
    }
    touching
}

fn impulses(contexts: Query<(&RapierContextSimulation, &RapierContextColliders)>) -> Vec<Impulse> {
    let mut impulses = Vec::new();
    for (RapierContextSimulation { narrow_phase, .. }, all) in &contexts {
        let pairs = narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact());
        impulses.extend(pairs.filter_map(|pair| {
            let (manifold, contact) = pair.find_deepest_contact()?;
            let in_collider =
                manifold.subshape_pos1().copied().unwrap_or_default() * contact.local_p1;
            Some(Impulse {
                colliders: [
                    all.collider_entity(pair.collider1)?,
                    all.collider_entity(pair.collider2)?,
                ],
                size: pair.total_impulse_magnitude(),
                point: *all.colliders.get(pair.collider1)?.position() * in_collider,
            })
        }));
    }
    impulses
}

fn body_parts(
    In(include_sleeping): In<bool>,
    contexts: Query<(
        Entity,
        &RapierRigidBodySet,
        &RapierContextColliders,
        Has<DefaultRapierContext>,
    )>,
) -> Vec<BodyPart<Rapier>> {
    let mut body_parts = Vec::new();
    for (context, bodies, colliders, is_default_context) in &contexts {
        for (handle, state) in bodies.bodies.iter() {
            let counts = state.is_dynamic()
                && state.is_enabled()
                && (include_sleeping || !state.is_sleeping());
            let Some(body) = bodies.rigid_body_entity(handle).filter(|_| counts) else { continue };
            let attached =
                state.colliders().iter().filter_map(|&handle| colliders.colliders.get(handle));
            for collider in
                attached.filter(|collider| collider.is_enabled() && !collider.is_sensor())
            {
                let pose =
                    *state.position() * collider.position_wrt_parent().copied().unwrap_or_default();
                let (groups, solver_groups) =
                    (collider.collision_groups(), collider.solver_groups());
                body_parts.push(BodyPart {
                    body,
                    bounds: shapes::bounds(collider.shape(), &pose),
                    core: shapes::core(collider.shape(), &pose),
                    layers: Layers { groups, solver_groups, context, is_default_context },
                });
            }
        }
    }
    body_parts
}

/// Unless it is oriented, Rapier's continuous collision detection stops a fast body at every joint.
fn polyline(vertices: Vec<Vec2>, indices: Vec<[u32; 2]>) -> parry::shape::Polyline {
    parry::shape::Polyline::with_flags(
        vertices,
        Some(indices),
        parry::shape::PolylineFlags::ORIENTED,
    )
}
