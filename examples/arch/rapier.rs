//! An arch collapses onto crates, with Rapier: `cargo run --example arch_rapier --features rapier2d`.

mod scene;

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_rapier2d::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), scene::plugin))
        .add_plugins(
            RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0).in_schedule(FixedPostUpdate),
        )
        .add_plugins(TerrainRapierPlugin::new(FixedPostUpdate))
        .insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
        .add_observer(|add: On<Add, scene::Crate>, mut commands: Commands| {
            let collider = Collider::cuboid(scene::CRATE_SIZE / 2.0, scene::CRATE_SIZE / 2.0);
            commands.entity(add.entity).insert((RigidBody::Dynamic, collider));
        })
        .run();
}
