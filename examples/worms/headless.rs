//! A match with no window, as fast as it can be played.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_destructible::prelude::*;

use crate::computer;
use crate::flags::Setup;
use crate::rules::{self, Ground, Match, Phase, Stage};

/// An app in which each update is one step of a new match.
pub fn app(stage: Stage, setup: Setup) -> App {
    let mut app = App::new();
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
    let winner = loop {
        app.update();
        inspect(app.world_mut());
        if let Phase::Over { winner } = app.world().resource::<Match>().phase {
            break winner;
        }
    };
    let world = app.world_mut();
    let mut ground = world.query_filtered::<&Terrain, With<Ground>>();
    let checksum = ground.iter(world).next().map_or(0, |terrain| terrain.checksum());
    let game = world.resource::<Match>();
    serde_json::json!({
        "winner": winner.map_or("draw", |team| team.name()).to_lowercase(),
        "turns": game.turn,
        "explosions": game.explosions,
        // As text, since JSON readers round large numbers.
        "checksum": format!("{checksum:016x}"),
        "seed": setup.seed,
    })
}
