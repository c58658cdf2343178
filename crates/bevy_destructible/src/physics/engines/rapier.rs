//! The last step, for Rapier.

#[path = "parry.rs"]
#[allow(clippy::duplicate_mod, reason = "it is compiled once for each version of Parry")]
mod shapes;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy_rapier2d::parry;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::geometry::InteractionGroups;

use crate::physics::engine::{self, BodyPart, Engine, Nudge, mirror};
use crate::physics::settings::MaterialPhysics;
use crate::physics::shapes::ColliderShape;
use crate::physics::wiring;
use crate::physics::wiring::TerrainPhysicsSystems;
use crate::piece::InheritOnPieces;

/// Gives every terrain colliders for Rapier, and makes pieces fall. Add `RapierPhysicsPlugin` too.
///
/// Colliders take these components from their terrain, and pieces inherit them: `CollisionGroups`,
/// `SolverGroups`, `Friction`, `Restitution`, `ContactSkin`, `ActiveEvents`, `ActiveHooks`,
/// `RapierContextEntityLink`.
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
        );
        app.configure_sets(self.schedule, sets)
            .inherit_on_pieces::<CollisionGroups>()
            .inherit_on_pieces::<SolverGroups>()
            .inherit_on_pieces::<Friction>()
            .inherit_on_pieces::<Restitution>()
            .inherit_on_pieces::<ContactSkin>()
            .inherit_on_pieces::<ActiveEvents>()
            .inherit_on_pieces::<ActiveHooks>()
            .inherit_on_pieces::<RapierContextEntityLink>();
    }
}

struct Rapier;

/// None is optional, because Rapier does not notice when one of these components is removed.
#[derive(Clone, PartialEq)]
struct Options {
    groups: CollisionGroups,
    solver_groups: SolverGroups,
    friction: Friction,
    restitution: Restitution,
    skin: ContactSkin,
    events: ActiveEvents,
    hooks: ActiveHooks,
    /// `None` is the default context.
    context: Option<RapierContextEntityLink>,
}

#[derive(Clone, Copy)]
struct Layers {
    groups: InteractionGroups,
    solver_groups: InteractionGroups,
    context: Entity,
    is_default_context: bool,
}

impl Engine for Rapier {
    type Options = Options;
    type Layers = Layers;

    fn length_unit(world: &mut World) -> f32 {
        let unit = |context: Query<&RapierContextSimulation, With<DefaultRapierContext>>| {
            context.single().ok().map(|context| context.integration_parameters.length_unit)
        };
        world.run_system_cached(unit).ok().flatten().unwrap_or(1.0)
    }

    fn options(terrain: EntityRef) -> Options {
        Options {
            groups: terrain.get().copied().unwrap_or_default(),
            solver_groups: terrain.get().copied().unwrap_or_default(),
            friction: terrain.get().copied().unwrap_or_default(),
            restitution: terrain.get().copied().unwrap_or_default(),
            skin: terrain.get().copied().unwrap_or_default(),
            events: terrain.get().copied().unwrap_or_default(),
            hooks: terrain.get().copied().unwrap_or_default(),
            context: terrain.get().copied(),
        }
    }

    fn collides(options: &Options, layers: Layers) -> bool {
        options.context.map_or(layers.is_default_context, |link| link.0 == layers.context)
            && layers.groups.test(options.groups.into())
            && layers.solver_groups.test(options.solver_groups.into())
    }

    fn is_dynamic(entity: EntityRef) -> Option<bool> {
        entity.get::<RigidBody>().map(|body| *body == RigidBody::Dynamic)
    }

    fn make_dynamic(entity: &mut EntityWorldMut) {
        entity.insert(RigidBody::Dynamic);
    }

    fn velocity(body: EntityRef) -> engine::Velocity {
        let Velocity { linear, angular } = body.get().copied().unwrap_or_default();
        engine::Velocity { linear, angular }
    }

    fn set_velocity(
        body: &mut EntityWorldMut,
        engine::Velocity { linear, angular }: engine::Velocity,
    ) {
        body.insert(Velocity { linear, angular });
    }

    // To Rapier, a collider without a body is fixed wherever its transform says.
    fn fix(_: &mut EntityWorldMut, _: Isometry2d) {}

    fn set_options(collider: &mut EntityWorldMut, options: &Options, material: MaterialPhysics) {
        let Options {
            groups,
            solver_groups,
            mut friction,
            mut restitution,
            skin,
            events,
            hooks,
            context,
        } = *options;
        friction.coefficient = material.friction.unwrap_or(friction.coefficient);
        restitution.coefficient = material.restitution.unwrap_or(restitution.coefficient);
        let density = ColliderMassProperties::Density(material.density());
        collider.insert((
            groups,
            solver_groups,
            friction,
            restitution,
            skin,
            events,
            hooks,
            density,
        ));
        if let Some(context) = context.filter(|context| collider.get() != Some(context)) {
            collider.insert(context);
        }
    }

    fn set_shape(collider: &mut EntityWorldMut, geometry: &ColliderShape) {
        collider.insert_if_new(ColliderScale::Absolute(Vec2::ONE));
        mirror(collider, shapes::shape(geometry).map(Collider::from));
    }

    fn body_parts(world: &mut World, include_sleeping: bool) -> Vec<BodyPart<Self>> {
        world.run_system_cached_with(body_parts, include_sleeping).unwrap_or_default()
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
