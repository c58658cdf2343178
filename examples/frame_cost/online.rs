//! What a server pays for its clients, and what a rollback costs.

use std::time::{Duration, Instant};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount};
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::ServerTestAppExt;

use crate::Rows;

const FRAMES: usize = 600;

/// Caverns, and a place on their surface for each frame.
fn map(size: [f64; 2]) -> Result<(Terrain, Vec<Vec2>)> {
    let map = Terrain(Generator::caverns(1).with_size(size).generate()?);
    let surface: Vec<_> =
        map.edges().filter(|it| it.right == MaterialId::AIR).map(|it| it.a).collect();
    let mut dice = fastrand::Rng::with_seed(1);
    Ok((map, (0..FRAMES).map(|_| surface[dice.usize(..surface.len())].into()).collect()))
}

fn ready(mut app: App) -> App {
    app.finish();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

fn median_frame(app: &mut App, mut prepare: impl FnMut(&mut App, usize)) -> f64 {
    let frame = |number| {
        prepare(app, number);
        let start = Instant::now();
        app.update();
        start.elapsed()
    };
    let mut frames: Vec<_> = (0..FRAMES).map(frame).collect();
    frames.sort_unstable();
    frames[FRAMES / 2].as_secs_f64() * 1e6
}

/// The whole frame of a server on bevy_replicon, up to the messages that it hands to its transport.
pub fn clients() -> Result<Rows> {
    let app = || {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            StatesPlugin,
            RepliconPlugins.set(ServerPlugin::new(PostUpdate)),
        ))
        .add_plugins((DestructiblePlugin::default(), TerrainRepliconPlugin::default()));
        ready(app)
    };
    let ((map, places), mut rows) = (map([2400.0, 1000.0])?, Rows::new());
    for count in [0, 2, 16, 64] {
        let mut server = app();
        server.world_mut().spawn((map.clone(), Replicated));
        let mut clients: Vec<_> = (0..count).map(|_| app()).collect();
        clients.iter_mut().for_each(|client| server.connect_client(client));
        for client in &mut clients {
            server.exchange_with_client(client);
            client.update();
            server.exchange_with_client(client);
        }
        for (name, has_blast) in [("no blast", false), ("a blast", true)] {
            let (mut bytes, mut messages) = (0, 0);
            let frame = median_frame(&mut server, |server, number| {
                let world = server.world_mut();
                for (_, _, message) in world.resource_mut::<ServerMessages>().drain_sent() {
                    (bytes, messages) = (bytes + message.len(), messages + 1);
                }
                world.write_message_batch(has_blast.then(|| Explosion::new(places[number], 12.0)));
            });
            rows.push((format!("{count} clients, {name}"), frame));
            if count == 2 {
                rows.push((
                    format!("  bytes a message, {name}"),
                    bytes as f64 / f64::from(messages.max(1)),
                ));
            }
        }
    }
    Ok(rows)
}

/// A whole frame of a sync test, which undoes seven ticks and plays eight, each with a blast.
pub fn rollback() -> Result<Rows> {
    type Config = GgrsConfig<u8>;

    let mut rows = Rows::new();
    for size in [[2400.0, 1000.0], [24_000.0, 10_000.0]] {
        let ((map, places), mut app) = (map(size)?, App::new());
        let blast = move |frame: Res<RollbackFrameCount>,
                          mut explosions: MessageWriter<Explosion>| {
            explosions.write(Explosion::new(places[frame.0 as usize % FRAMES], 12.0));
        };
        let press = |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0), (1, 0)].into_iter().collect()));
        };
        let session =
            SessionBuilder::<Config>::new().with_check_distance(7).start_synctest_session()?;
        app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
            .add_plugins((DestructiblePlugin::new(GgrsSchedule), TerrainGgrsPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .insert_resource(Session::SyncTest(session))
            .add_systems(ReadInputs, press)
            .add_systems(GgrsSchedule, blast.before(DestructibleSystems::Load));
        let name = format!("{} vertices", map.vertex_count());
        app.world_mut().spawn(map);
        rows.push((name, median_frame(&mut ready(app), |_, _| {})));
    }
    Ok(rows)
}
