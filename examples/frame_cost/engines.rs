//! Adds a physics engine, and times the plugin's two steps in it.

use bevy::prelude::*;
use bevy_destructible::physics::TerrainPhysicsSystems::{Bodies, Colliders};
use bevy_destructible::prelude::*;

use crate::stopwatch::{Stage, time};

pub struct Engine {
    pub name: &'static str,
    pub install: fn(&mut App),
    /// A dynamic body that never sleeps.
    pub add_body: fn(&mut EntityWorldMut),
    pub add_box: fn(&mut EntityWorldMut, Vec2),
}

pub const ENGINES: &[Engine] = &[
    #[cfg(feature = "avian2d")]
    avian(),
    #[cfg(feature = "rapier2d")]
    rapier(),
];

#[cfg(feature = "avian2d")]
const fn avian() -> Engine {
    use avian2d::prelude::PhysicsSystems::{First, Prepare, StepSimulation};
    use avian2d::prelude::*;

    Engine {
        name: "Avian",
        install: |app| {
            let timers = (
                time(Stage::Colliders, First, Colliders, Prepare),
                time(Stage::Bodies, Prepare, Bodies, StepSimulation),
            );
            app.add_plugins(PhysicsPlugins::default().with_length_unit(100.0))
                .add_plugins(TerrainAvianPlugin::default())
                .insert_resource(Gravity(Vec2::NEG_Y * 981.0))
                .add_systems(FixedPostUpdate, timers);
        },
        add_body: |entity| _ = entity.insert((RigidBody::Dynamic, SleepingDisabled)),
        add_box: |entity, size| {
            entity.insert_if_new(RigidBody::Static).insert(Collider::rectangle(size.x, size.y));
        },
    }
}

#[cfg(feature = "rapier2d")]
const fn rapier() -> Engine {
    use bevy_rapier2d::prelude::PhysicsSet::{StepSimulation, SyncBackend};
    use bevy_rapier2d::prelude::*;

    Engine {
        name: "Rapier",
        install: |app| {
            let timers = (
                time(Stage::Colliders, DestructibleSystems::Edit, Colliders, SyncBackend),
                time(Stage::Bodies, SyncBackend, Bodies, StepSimulation),
            );
            let engine = RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0);
            app.add_plugins((engine.in_fixed_schedule(), TerrainRapierPlugin::new(FixedUpdate)))
                .add_systems(FixedUpdate, timers);
        },
        add_body: |entity| _ = entity.insert((RigidBody::Dynamic, Sleeping::disabled())),
        add_box: |entity, size| _ = entity.insert(Collider::cuboid(size.x / 2.0, size.y / 2.0)),
    }
}
