//! A game in the manner of Worms, on the public API alone. See `docs/worms.md`.
//!
//! [`rules`] plays a match on a fixed step and knows nothing of windows. [`computer`] and the
//! keyboard work its controls, and [`view`] shows what happens.

mod computer;
mod flags;
mod headless;
mod maps;
mod rules;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use clap::Parser;

use flags::Flags;
use maps::Atlas;

fn main() -> AppExit {
    let flags = if cfg!(target_family = "wasm") { Flags::default() } else { Flags::parse() };
    run(&flags).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        AppExit::error()
    })
}

fn run(flags: &Flags) -> Result<AppExit, maps::Error> {
    let setup = flags.setup();
    let mut atlas = match &flags.level {
        #[cfg(not(target_family = "wasm"))]
        Some(path) => Atlas::with_file(path, flags.mask.as_deref())?,
        _ => Atlas::default(),
    };
    if flags.headless {
        println!("{}", headless::play(atlas.stage(setup.map, setup.seed)?, setup, |_| {}));
        return Ok(AppExit::Success);
    }

    let limits = WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() };
    let window = Window {
        title: "Worms".into(),
        fit_canvas_to_parent: true,
        resize_constraints: limits,
        ..default()
    };
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // Nothing is loaded from an asset folder, so there is none to watch.
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() });
    let mut app = App::new();
    match &flags.screenshot {
        #[cfg(not(target_family = "wasm"))]
        Some(path) => {
            let screenshot = screenshot::plugin(path, flags.frames.unwrap_or(90))?;
            app.add_plugins((engine.set(screenshot::renderer()), screenshot))
        }
        _ => app.add_plugins(engine),
    };
    app.insert_resource(setup).insert_resource(atlas);
    app.add_plugins((rules::plugin, computer::plugin, view::plugin(flags.skips_menu())));
    Ok(app.run())
}
