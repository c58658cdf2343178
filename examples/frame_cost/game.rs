//! A headless app whose stages are timed.

use std::time::Instant;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{VisibilityPlugin, VisibilitySystems};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;

use crate::stopwatch::{Costs, Stage, Stopwatch, time};

/// Each figure is the least of this many runs.
pub const RUNS: usize = 5;

/// What comes before and after a stage that is timed.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Around {
    BeforeDraw,
    AfterDraw,
    AfterEdit,
}

pub struct Game {
    pub app: App,
}

/// The name of each physics engine, and what adds it. Without any, one that adds nothing.
pub fn engines() -> Vec<(&'static str, fn(&mut App))> {
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    return crate::engines::ENGINES.iter().map(|it| (it.name, it.install)).collect();
    #[cfg(not(any(feature = "avian2d", feature = "rapier2d")))]
    vec![("no physics", |_| ())]
}

impl Game {
    pub fn new(install: fn(&mut App)) -> Self {
        use DestructibleSystems::{Draw, Edit, Load};

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
            .add_plugins((MeshPlugin, VisibilityPlugin))
            // Edits come before the fixed step, and each frame has one step.
            .add_plugins(DestructiblePlugin::new(PreUpdate))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<Stopwatch>()
            .add_systems(PreUpdate, time(Stage::Edit, Load, Edit, Around::AfterEdit))
            .add_systems(PostUpdate, time(Stage::Draw, Around::BeforeDraw, Draw, Around::AfterDraw))
            .configure_sets(
                PostUpdate,
                (
                    Around::BeforeDraw
                        .after(TransformSystems::Propagate)
                        .after(VisibilitySystems::VisibilityPropagate),
                    Around::AfterDraw
                        .before(VisibilitySystems::CheckVisibility)
                        .before(AssetEventSystems),
                ),
            );
        install(&mut app);
        app.finish();
        app.cleanup();
        // Otherwise a quiet stage would measure how long threads take to wake. Tiles are still
        // built in parallel.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.update();
        Self { app }
    }

    /// Runs a frame with these explosions.
    pub fn frame(&mut self, explosions: &[Explosion]) -> Costs {
        self.app.world_mut().write_message_batch(explosions.iter().cloned());
        let start = Instant::now();
        self.app.update();
        let frame = start.elapsed();
        let mut costs = std::mem::take(&mut self.app.world_mut().resource_mut::<Stopwatch>().costs);
        costs.0.insert(Stage::Frame, frame);
        costs
    }

    /// Plays the same frames on `terrain` in several games, and keeps the least cost of each stage of each.
    pub fn least_costs(
        terrain: &Terrain,
        install: fn(&mut App),
        frames: &[&[Explosion]],
    ) -> Vec<Costs> {
        let mut least = vec![Costs::default(); frames.len()];
        for _ in 0..RUNS {
            let mut game = Self::new(install);
            game.app.world_mut().spawn(terrain.clone());
            (0..3).for_each(|_| game.app.update());
            for (least, explosions) in least.iter_mut().zip(frames) {
                for (stage, cost) in game.frame(explosions).0 {
                    least.0.entry(stage).and_modify(|it| *it = cost.min(*it)).or_insert(cost);
                }
            }
        }
        least
    }
}
