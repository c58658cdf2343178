//! One suite of physics tests, run headless on each real engine that is enabled.

mod breaking;
mod budget;
mod differential;
mod engines;
mod ground;
mod lifetimes;
mod mistakes;
mod moving;
mod pieces;
#[cfg(all(feature = "render", feature = "serde"))]
mod saving;

use std::marker::PhantomData;
use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::physics::{TerrainCollider, TerrainPhysicsSettings};
use bevy_destructible::prelude::*;
use engines::Engine;

use crate::fixture::rectangle;

/// Makes each generic function a test for each engine.
macro_rules! on_each_engine {
    ($($test:ident),* $(,)?) => {
        #[cfg(feature = "avian2d")]
        mod avian {
            $(#[test] fn $test() { super::$test::<crate::physics::engines::avian::Avian>() })*
        }
        #[cfg(feature = "rapier2d")]
        mod rapier {
            $(#[test] fn $test() { super::$test::<crate::physics::engines::rapier::Rapier>() })*
        }
    };
}
use on_each_engine;

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 981.0;

/// An app in pixels, 100 to the metre, that takes one physics step in each update.
struct Lab<E> {
    app: App,
    engine: PhantomData<E>,
}

impl<E: Engine> Lab<E> {
    fn new() -> Self {
        Self::with(100.0, |_| {})
    }

    /// With `unit` to the metre, and with whatever `prepare` adds.
    fn with(unit: f32, prepare: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let step = Duration::from_secs_f32(STEP);
        app.add_plugins((MinimalPlugins, TransformPlugin, DestructiblePlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .insert_resource(Time::<Fixed>::from_duration(step));
        E::install(&mut app, unit);
        prepare(&mut app);
        app.finish();
        app.cleanup();
        // Waking threads costs more than such small steps do.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.update();
        Self { app, engine: PhantomData }
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn settings(&mut self) -> Mut<'_, TerrainPhysicsSettings> {
        self.world().resource_mut()
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.app.update();
        }
    }

    /// A crate 20 wide.
    fn spawn_box(&mut self, x: f32, y: f32) -> Entity {
        self.spawn((E::dynamic(), E::cuboid(Vec2::splat(20.0)), Transform::from_xyz(x, y, 0.0)))
    }

    fn spawn_ball(&mut self, x: f32, y: f32, radius: f32) -> Entity {
        self.spawn((E::dynamic(), E::ball(radius), Transform::from_xyz(x, y, 0.0)))
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    fn position(&self, entity: Entity) -> Vec2 {
        self.app.world().get::<GlobalTransform>(entity).unwrap().translation().xy()
    }

    fn velocity(&self, entity: Entity) -> (Vec2, f32) {
        E::velocity(self.app.world(), entity)
    }

    fn is_asleep(&self, entity: Entity) -> bool {
        E::is_asleep(self.app.world(), entity)
    }

    fn edit(&mut self, terrain: Entity, edit: Edit) {
        assert!(!self.world().get_mut::<Terrain>(terrain).unwrap().edit(&edit).unwrap().is_miss());
    }

    /// Sends an explosion, and runs until one physics step has followed it.
    fn explode(&mut self, explosion: impl Into<Explosion>) {
        self.world().write_message(explosion.into());
        self.run(E::UPDATES_TO_FIRST_STEP);
    }

    fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<C>>().iter(self.app.world()).collect()
    }

    fn colliders_of(&mut self, terrain: Entity) -> Vec<Entity> {
        let mut all = self.all::<TerrainCollider>();
        all.retain(|&entity| {
            self.app.world().get::<TerrainCollider>(entity).unwrap().terrain == terrain
        });
        all
    }
}

/// Solid below y = 0.
fn floor() -> Terrain {
    Terrain::from_brush(rectangle(-700.0, -600.0, 700.0, 0.0)).unwrap()
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// Splits off whatever is not held by the ground around `anchor`.
fn splitting(mut terrain: Terrain, anchor: Option<Vec2>) -> Terrain {
    let mut rules = PieceRules::default();
    rules.loose = LoosePieces::Split;
    rules.anchors.extend(anchor.map(|at| PieceAnchor::Region(Bounds::new(at, at).grown(1.0))));
    terrain.set_piece_rules(rules).unwrap();
    terrain
}

/// A floor with a post at x = 0 that holds up `load`.
fn post_with(load: Brush) -> Terrain {
    let mut terrain = floor();
    for brush in [rectangle(-5.0, 0.0, 5.0, 100.0), load] {
        terrain.edit(&Edit::add(brush, MaterialId::GROUND)).unwrap();
    }
    splitting(terrain, None)
}

fn cut_the_post() -> Edit {
    Edit::carve(rectangle(-6.0, 0.0, 6.0, 100.0))
}

fn calm<E: Engine>() -> Lab<E> {
    let mut lab = Lab::<E>::new();
    lab.settings().blast.strength = 0.0;
    lab
}

fn only_piece<E: Engine>(lab: &mut Lab<E>) -> Entity {
    let [piece] = lab.all::<TerrainPiece>()[..] else { panic!("expected one piece") };
    piece
}
