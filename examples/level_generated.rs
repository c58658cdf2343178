//! Levels from a seed. Space shows the next, islands and caverns in turn. Click to blast them.

mod common;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

fn main() -> AppExit {
    let first_or_space = run_once.or_else(input_just_pressed(KeyCode::Space));
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default()))
        .add_plugins(common::stage("Click to blast; Space for the next level"))
        .add_systems(Update, next_level.run_if(first_or_space))
        .add_systems(Update, common::blast(40.0))
        .run()
}

fn next_level(
    mut commands: Commands,
    old: Query<Entity, With<Terrain>>,
    mut seed: Local<u64>,
) -> Result {
    *seed += 1;
    let kind = if *seed % 2 == 1 { Generator::islands } else { Generator::caverns };
    let terrain = kind(*seed).with_size((2000.0, 1125.0)).generate()?;
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    commands.spawn((Terrain(terrain), Transform::from_scale(Vec3::splat(0.64))));
    Ok(())
}
