//! A headless app with one terrain.

use std::time::Instant;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{VisibilityPlugin, VisibilitySystems};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;

use crate::stopwatch::{Costs, Stage, Stopwatch, time};

pub const RUNS: usize = 15;

/// What comes before and after a stage that is timed.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Around {
    BeforeDraw,
    AfterDraw,
    AfterEdit,
}

pub struct Game {
    pub app: App,
    terrain: Entity,
}

impl Game {
    pub fn new(terrain: Terrain, look: TerrainLook, install: fn(&mut App)) -> Self {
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
        let terrain = app.world_mut().spawn((terrain, look)).id();
        let mut game = Self { app, terrain };
        game.settle();
        game
    }

    pub fn terrain(&mut self) -> Mut<'_, Terrain> {
        self.app.world_mut().get_mut(self.terrain).expect("it was spawned with a terrain")
    }

    /// The least cost of each stage in a frame with these explosions.
    pub fn measure(&mut self, explosions: &[Explosion]) -> Costs {
        let mut least = Costs::new();
        for _ in 0..RUNS {
            let costs = self.and_undo(|game| {
                game.app.world_mut().write_message_batch(explosions.iter().cloned());
                let start = Instant::now();
                game.app.update();
                let frame = start.elapsed();
                let costs =
                    &mut game.app.world_mut().resource_mut::<Stopwatch>().into_inner().costs;
                costs.insert(Stage::Frame, frame);
                std::mem::take(costs)
            });
            for (stage, cost) in costs {
                least.entry(stage).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
            }
        }
        least
    }

    /// Runs `play`, and then puts the terrain back as it was.
    pub fn and_undo<T>(&mut self, play: impl FnOnce(&mut Self) -> T) -> T {
        let checkpoint = self.terrain().bypass_change_detection().checkpoint();
        let result = play(self);
        self.terrain().roll_back(checkpoint).expect("the history holds 1,024 edits");
        self.settle();
        result
    }

    /// Lets Bevy free the meshes that were replaced.
    fn settle(&mut self) {
        (0..3).for_each(|_| self.app.update());
    }
}
