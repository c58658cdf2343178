//! A level from an SVG file, whose fill colours are its materials. Click to blast it.
//!
//! Save `assets/levels/canyon.svg` while this runs, and the level is reloaded.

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
    // The colours that are not named here get the ids that are left.
    let materials = LevelSettings::default()
        .with_scale(0.64)
        .with_anchor((0.0, 0.0625))
        .with_material([0x39, 0xc5, 0xbb], MaterialId(4), Hardness::default())
        .with_material([0x33, 0x28, 0x3a], MaterialId(5), Hardness::Indestructible);
    let level = LevelLoaderSettings::from(materials).load(&assets, "levels/canyon.svg");
    commands.spawn(TerrainLevel(level));
}
