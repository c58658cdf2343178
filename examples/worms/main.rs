//! Burrow, a game in the manner of Worms, on the public API alone. See `docs/worms.md`.
//!
//! [`rules`] plays a match on a fixed step and knows nothing of windows. [`computer`] and the
//! keyboard work its controls, and [`view`] shows what happens. `online` joins two machines.

mod computer;
mod flags;
mod headless;
mod maps;
#[cfg(not(target_family = "wasm"))]
mod online;
mod rules;
#[cfg(not(target_family = "wasm"))]
mod screenshot;
mod setup;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use clap::Parser;

use flags::Flags;
use maps::Atlas;

fn main() -> AppExit {
    let flags = if cfg!(target_family = "wasm") { Flags::default() } else { Flags::parse() };
    start(&flags)
}

fn start(flags: &Flags) -> AppExit {
    run(flags).unwrap_or_else(|error| {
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
    #[cfg(not(target_family = "wasm"))]
    let online = match connect(flags)? {
        Some(online) if flags.headless => {
            println!("{}", headless::play_online(atlas, setup, online)?);
            return Ok(AppExit::Success);
        }
        online => online,
    };
    if flags.headless {
        println!("{}", headless::play(atlas.stage(setup.map, setup.seed)?, setup, |_| {}));
        return Ok(AppExit::Success);
    }

    let limits = WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() };
    let window = Window {
        title: "Burrow".into(),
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
    #[cfg(not(target_family = "wasm"))]
    {
        app.add_plugins(online::plugin);
        online.map(|online| app.insert_resource(online));
    }
    Ok(app.run())
}

#[cfg(not(target_family = "wasm"))]
fn connect(flags: &Flags) -> Result<Option<online::Online>, maps::Error> {
    let (own, begin): (_, fn(&mut World) -> Result) = match flags.headless {
        true => (rules::Player::Computer(flags.difficulty), headless::begin_hosts_match),
        false => (view::lobby::own_player(&flags.setup()), view::lobby::begin_hosts_match),
    };
    let host = flags.host.map(|address| online::Online::host(address, own));
    let mut online =
        host.or(flags.join.map(|it| online::Online::join(it, own, begin))).transpose()?;
    online.iter_mut().try_for_each(online::Online::await_host)?;
    Ok(online)
}
