//! Ground with a crater in it.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default()))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, mut explosions: MessageWriter<Explosion>) -> Result {
    commands.spawn(Camera2d);
    commands.spawn(Terrain::from_brush(Brush::rectangle([0.0, -150.0], [1000.0, 300.0], 0.0))?);
    explosions.write(Explosion::new(Vec2::new(0.0, -20.0), 90.0));
    Ok(())
}
