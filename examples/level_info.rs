//! Loads an image, an SVG file or a Tiled map through the plugin, with no window, and prints one line of JSON.
//!
//! `cargo run --example level_info -- FILE`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use bevy::asset::{AssetPath, UnapprovedPathMode};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use clap::Parser;

/// Prints the area, pieces and vertices of a level as JSON.
#[derive(Parser)]
struct Arguments {
    /// The level. A `.meta` file beside it gives its settings.
    file: PathBuf,
}

fn main() -> ExitCode {
    let Arguments { file } = Arguments::parse();
    match load(&file) {
        Ok(terrain) => {
            let (area, pieces) = (terrain.area(), terrain.polygons().len());
            let vertices = terrain.vertex_count();
            println!(r#"{{"area":{area},"pieces":{pieces},"vertices":{vertices}}}"#);
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn load(file: &Path) -> Result<Terrain, Box<dyn std::error::Error>> {
    let file = file.canonicalize().map_err(|cause| format!("{}: {cause}", file.display()))?;
    if !file.is_file() {
        return Err(format!("{}: not a file", file.display()).into());
    }
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        // A failure is printed by `main`, so the asset server need not log it too.
        LogPlugin { filter: "bevy_asset=off".into(), level: bevy::log::Level::WARN, ..default() },
        AssetPlugin {
            // The file, and a map's tilesets, may be anywhere.
            unapproved_path_mode: UnapprovedPathMode::Allow,
            watch_for_changes_override: Some(false),
            ..default()
        },
        DestructiblePlugin::default(),
    ));
    app.finish();

    let level = app.world().resource::<AssetServer>().load(AssetPath::from_path_buf(file));
    let entity = app.world_mut().spawn(TerrainLevel(level)).id();
    loop {
        app.update();
        let world = app.world_mut();
        if let Some(failure) = world.resource_mut::<Messages<LevelFailed>>().drain().next() {
            return Err(failure.error.into());
        }
        if !world.resource::<Messages<LevelLoaded>>().is_empty() {
            return Ok(world.entity_mut(entity).take::<Terrain>().unwrap_or_default());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
