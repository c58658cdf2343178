//! Prints what explosions cost the plugin, by stage, without a window or a GPU.

use std::time::{Duration, Instant};

use bevy::camera::visibility::VisibilityPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::Generator;

const RUNS: usize = 9;

/// When the stage that is running began, and how long editing and drawing took in the last frame.
#[derive(Resource)]
struct Clock(Instant, [Duration; 2]);

fn main() -> Result {
    println!("The least of {RUNS} runs, in microseconds. Each look adds to the one before it.");
    println!(
        "{:>9} {:>10} {:>8} {:>8} {:>9} {:>9} {:>9}",
        "vertices", "explosions", "edit", "fill", "+outline", "+band", "+scorch"
    );
    let outlined = TerrainLook::bare().with_outline(Rim::OUTLINE);
    let looks = [
        TerrainLook::bare(),
        outlined.clone(),
        outlined.with_band(Rim::GRASS),
        TerrainLook::default(),
    ];
    for size in [Vec2::new(2400.0, 1000.0), Vec2::new(9600.0, 4000.0)] {
        let level = Terrain(Generator::caverns(1).with_size(size).generate()?);
        let surfaces: Vec<Vec2> = level
            .edges()
            .filter(|edge| edge.right == MaterialId::AIR)
            .map(|edge| edge.a.into())
            .collect();
        let mut apps = looks.clone().map(|look| app_with(level.clone(), look));
        for count in [0, 1, 100] {
            let mut random = fastrand::Rng::with_seed(1);
            let blasts: Vec<Explosion> = (0..count)
                .filter_map(|_| {
                    Some(Explosion::new(*random.choice(&surfaces)?, 20.0 + 20.0 * random.f32()))
                })
                .collect();
            let times = apps.each_mut().map(|(app, terrain)| measure(app, *terrain, &blasts));
            let [fill, outline, band, scorch] = times.map(|[_, draw]| draw.as_micros());
            let (vertices, edit) = (level.vertex_count(), times[0][0].as_micros());
            println!(
                "{vertices:>9} {count:>10} {edit:>8} {fill:>8} {outline:>9} {band:>9} {scorch:>9}"
            );
        }
    }
    Ok(())
}

fn app_with(terrain: Terrain, look: TerrainLook) -> (App, Entity) {
    use DestructibleSystems::{Draw, Edit};

    let start = || |mut clock: ResMut<Clock>| clock.0 = Instant::now();
    let stop = |stage: usize| move |mut clock: ResMut<Clock>| clock.1[stage] = clock.0.elapsed();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        MeshPlugin,
        VisibilityPlugin,
    ))
    .add_plugins(DestructiblePlugin::new(Update))
    .insert_resource(Clock(Instant::now(), default()))
    .add_systems(Update, (start().before(Edit), stop(0).after(Edit)))
    .add_systems(
        PostUpdate,
        (start().after(TransformSystems::Propagate).before(Draw), stop(1).after(Draw)),
    );
    app.finish();
    let entity = app.world_mut().spawn((terrain, look)).id();
    app.update();
    (app, entity)
}

/// The least time of each stage in a frame with these explosions, which are then undone.
fn measure(app: &mut App, entity: Entity, blasts: &[Explosion]) -> [Duration; 2] {
    let mut least = [Duration::MAX; 2];
    for _ in 0..RUNS {
        let checkpoint = terrain(app, entity).bypass_change_detection().checkpoint();
        app.world_mut().write_message_batch(blasts.iter().cloned());
        app.update();
        let times = app.world().resource::<Clock>().1;
        least = [0, 1].map(|stage| least[stage].min(times[stage]));
        terrain(app, entity).roll_back(checkpoint).expect("the history holds 1,024 edits");
        app.update();
    }
    least
}

fn terrain(app: &mut App, entity: Entity) -> Mut<'_, Terrain> {
    app.world_mut().get_mut(entity).expect("it was spawned with a terrain")
}
