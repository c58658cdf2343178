//! Things that break, in metres on Avian: `cargo run --example demolition --features avian2d`.

mod art;
#[path = "../common/mod.rs"]
mod common;
mod effects;
mod scene;
mod tools;

use avian2d::prelude::*;
use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

fn main() {
    let mut settings = TerrainPhysicsSettings::default();
    settings.max_pieces = 200;
    settings.min_piece_area = Some(0.004);
    // The tools send their own shockwaves.
    settings.blast.strength = 0.0;
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default()))
        .add_plugins((PhysicsPlugins::default(), TerrainAvianPlugin::default()))
        .add_plugins((scene::plugin, tools::plugin, effects::plugin))
        .insert_resource(settings)
        .insert_resource(PieceBudget::new(1000))
        .insert_resource(ClearColor(Color::srgb(0.62, 0.8, 0.92)))
        .add_systems(Startup, spawn_camera)
        .run();
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 24.0, min_height: 13.5 };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(projection), Transform::from_xyz(0.0, 4.2, 0.0)));
}
