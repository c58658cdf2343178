//! An arch collapses onto crates, with Avian: `cargo run --example arch_avian --features avian2d`.

mod scene;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default(), scene::plugin))
        .add_plugins((
            PhysicsPlugins::default().with_length_unit(100.0),
            TerrainAvianPlugin::default(),
        ))
        .insert_resource(Gravity(Vec2::NEG_Y * 981.0))
        .add_observer(|add: On<Add, scene::Crate>, mut commands: Commands| {
            let collider = Collider::rectangle(scene::CRATE_SIZE, scene::CRATE_SIZE);
            commands.entity(add.entity).insert((RigidBody::Dynamic, collider));
        })
        .run();
}
