//! A match with no window, as fast as it can be played.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_destructible::prelude::*;

use crate::computer;
use crate::rules::{self, Ground, Match, Phase, Stage};
use crate::setup::Setup;
#[cfg(not(target_family = "wasm"))]
use crate::{
    maps::{Atlas, Error},
    online::{Failure, Online},
};

/// An app in which each update is one step of a new match.
pub fn app(stage: Stage, setup: Setup) -> App {
    let mut app = App::new();
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(crate::online::plugin);
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, rules::plugin, computer::plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    // The systems are small and in a chain, so threads would only add waiting.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    rules::begin(app.world_mut(), stage, setup.players(), setup.seed);
    app
}

/// Plays to the end, calling `inspect` after every step, and returns the result.
pub fn play(stage: Stage, setup: Setup, mut inspect: impl FnMut(&mut World)) -> serde_json::Value {
    let mut app = app(stage, Setup { humans: 0, ..setup });
    loop {
        app.update();
        inspect(app.world_mut());
        if let Some(result) = result(app.world_mut(), setup.seed) {
            return result;
        }
    }
}

/// Plays one side against another machine, or watches, and returns the result. Notices go to standard error.
#[cfg(not(target_family = "wasm"))]
pub fn play_online(
    mut atlas: Atlas,
    setup: Setup,
    mut online: Online,
) -> Result<serde_json::Value, Error> {
    use std::time::{Duration, Instant};

    /// How long it waits for an opponent, and then for the others to have the end of the match.
    const PATIENCE: [Duration; 2] = [Duration::from_secs(600), Duration::from_secs(20)];

    online.is_eager = true;
    let mut app = app(atlas.stage(setup.map, setup.seed)?, setup);
    app.insert_resource(atlas).insert_resource(setup).insert_resource(online);
    let (mut told, mut state, mut since) = (None, None, Instant::now());
    loop {
        app.update();
        let world = app.world_mut();
        let seed = world.resource::<Setup>().seed;
        let result = result(world, seed);
        if let Some(Failure(cause)) = world.remove_resource() {
            return Err(cause.into());
        }
        let online = world.resource::<Online>();
        if std::mem::replace(&mut told, online.notice()) != told && result.is_none() {
            eprintln!("{}", told.as_deref().unwrap_or("Both sides are there"));
        }
        if state.replace(online.steps()) == state {
            std::thread::sleep(Duration::from_millis(2));
        } else {
            since = Instant::now();
        }
        match result {
            Some(result) if online.is_delivered() || since.elapsed() > PATIENCE[1] => {
                return Ok(result);
            }
            None if since.elapsed() > PATIENCE[0] => return Err("nobody came to play Blue".into()),
            _ => {}
        }
    }
}

/// Begins the match that a host has sent.
#[cfg(not(target_family = "wasm"))]
pub fn begin_hosts_match(world: &mut World) -> Result {
    let setup = *world.resource::<Setup>();
    let stage =
        world.resource_mut::<Atlas>().stage(setup.map, setup.seed).map_err(|it| it.to_string())?;
    rules::begin(world, stage, setup.players(), setup.seed);
    Ok(())
}

/// `None` until the match is over.
pub fn result(world: &mut World, seed: u64) -> Option<serde_json::Value> {
    let Phase::Over { winner } = world.resource::<Match>().phase else { return None };
    let mut ground = world.query_filtered::<&Terrain, With<Ground>>();
    let checksum = ground.iter(world).next().map_or(0, |terrain| terrain.checksum());
    let game = world.resource::<Match>();
    Some(serde_json::json!({
        "winner": winner.map_or("draw", |team| team.name()).to_lowercase(),
        "turns": game.turn,
        "explosions": game.explosions,
        // As text, since JSON readers round large numbers.
        "checksum": format!("{checksum:016x}"),
        "seed": seed,
    }))
}
