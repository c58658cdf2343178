//! A level from a PNG file, with a mask for its materials. Click to blast it.
//!
//! Save `assets/levels/lighthouse.png` or its mask while this runs, and the level is reloaded.

mod common;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, DestructiblePlugin::default()))
        .add_plugins(common::stage("Click to blast"))
        .add_systems(Startup, spawn_level)
        .add_systems(Update, common::blast(40.0))
        .run()
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    // Without a mask, `assets.load("levels/lighthouse.png")` is all it takes.
    let materials = LevelSettings::default()
        .with_material([0, 0, 255], MaterialId(3), Hardness::Breakable(1.0))
        .with_material([255, 255, 0], MaterialId(4), Hardness::default())
        .with_material([255, 0, 0], MaterialId(5), Hardness::Indestructible);
    let settings = LevelLoaderSettings::from(materials).with_mask("lighthouse_mask.png");
    let level = settings.load(&assets, "levels/lighthouse.png");
    commands.spawn((
        TerrainLevel(level),
        Transform::from_xyz(0.0, -40.0, 0.0).with_scale(Vec3::splat(0.625)),
    ));
}
