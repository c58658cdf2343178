//! Adds a physics engine, and times the plugin's two steps in it.

use bevy::prelude::*;
use bevy_destructible::physics::TerrainPhysicsSystems::{Bodies, Colliders};
use bevy_destructible::prelude::*;

use crate::Setup;
use crate::stopwatch::{Stage, time};

fn setup([colliders, bodies, frame]: [&'static str; 3], install: fn(&mut App)) -> Setup {
    let rows = vec![(colliders, Stage::Colliders), (bodies, Stage::Bodies), (frame, Stage::Frame)];
    Setup { look: TerrainLook::default(), install, rows }
}

#[cfg(feature = "avian2d")]
pub fn avian() -> Setup {
    use avian2d::prelude::PhysicsPlugins;
    use avian2d::prelude::PhysicsSystems::{First, Prepare, StepSimulation};

    setup(["colliders for Avian", "waking bodies", "whole frame with Avian"], |app| {
        let timers = (
            time(Stage::Colliders, First, Colliders, Prepare),
            time(Stage::Bodies, Prepare, Bodies, StepSimulation),
        );
        app.add_plugins(PhysicsPlugins::default().with_length_unit(100.0))
            .add_plugins(TerrainAvianPlugin::default())
            .add_systems(FixedPostUpdate, timers);
    })
}

#[cfg(feature = "rapier2d")]
pub fn rapier() -> Setup {
    use bevy_rapier2d::prelude::PhysicsSet::{StepSimulation, SyncBackend};
    use bevy_rapier2d::prelude::{NoUserData, RapierPhysicsPlugin};

    setup(["colliders for Rapier", "waking bodies", "whole frame with Rapier"], |app| {
        let timers = (
            time(Stage::Colliders, DestructibleSystems::Edit, Colliders, SyncBackend),
            time(Stage::Bodies, SyncBackend, Bodies, StepSimulation),
        );
        let engine = RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0);
        app.add_plugins((engine.in_fixed_schedule(), TerrainRapierPlugin::new(FixedUpdate)))
            .add_systems(FixedUpdate, timers);
    })
}
