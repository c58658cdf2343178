//! What a query and an explosion cost among many terrains, against few.

use std::hint::black_box;
use std::time::Instant;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::Rows;
use crate::game::RUNS;

const CALLS: usize = 100;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Tick;

/// Where crate number `at` is.
fn place(at: usize) -> Vec2 {
    Vec2::new((at % 60) as f32, (at / 60) as f32) * 50.0
}

pub fn measure() -> Result<Rows> {
    let mut rows = Rows::new();
    let mut push = |name: &str, few: f64, many: f64| {
        rows.extend([
            (format!("{name} among 30"), few),
            (format!("  {name} among 3,000, times that"), many / few),
        ]);
    };
    let (few, many) = (among(30)?, among(3000)?);
    for (at, name) in ["a ray", "a character's move", "a carve", "an add"].into_iter().enumerate() {
        push(name, few[at], many[at]);
    }
    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    for engine in crate::engines::ENGINES {
        push(&format!("a lift in {}", engine.name), lifts(engine, 30)?, lifts(engine, 3000)?);
    }
    Ok(rows)
}

/// Microseconds to lift one of 30 bodies out of the crates that they are buried in.
#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
fn lifts(engine: &crate::engines::Engine, crates: usize) -> Result<f64> {
    let mut game = crate::game::Game::new(engine.install);
    let shape = Terrain::from_brush(Brush::rectangle(Vec2::ZERO, [20.0, 20.0], 0.2))?;
    let at = |at: usize| Transform::from_translation(place(at).extend(0.0));
    (0..crates).for_each(|it| {
        _ = game.app.world_mut().spawn((shape.clone(), at(it))).remove::<TerrainLook>()
    });
    (0..2).for_each(|_| game.app.update());
    let mut least = f64::INFINITY;
    for _ in 0..RUNS {
        let bury = |it| {
            let mut body = game.app.world_mut().spawn(at(it));
            (engine.add_body)(&mut body);
            (engine.add_box)(&mut body, Vec2::splat(4.0));
            body.id()
        };
        let bodies: Vec<_> = (0..30).map(bury).collect();
        least = least.min(game.frame(&[]).of(crate::stopwatch::Stage::Bodies) / 30.0);
        bodies.into_iter().for_each(|body| _ = game.app.world_mut().despawn(body));
        game.app.update();
    }
    Ok(least)
}

/// Microseconds for one ray, one move, one carve and one add, each at its least, in a run of
/// [`CALLS`]. They meet the same 30 crates, however many there are.
fn among(crates: usize) -> Result<[f64; 4]> {
    let mut app = App::new();
    app.add_plugins(DestructiblePlugin::new(Tick));
    let shape = Terrain::from_brush(Brush::rectangle(Vec2::ZERO, [20.0, 20.0], 0.2))?;
    let world = app.world_mut();
    let spawn =
        |at| world.spawn((shape.clone(), Transform::from_translation(place(at).extend(0.0)))).id();
    let all: Vec<_> = (0..crates).map(spawn).collect();
    let tops =
        || (0..CALLS).map(|at| place(at % 30) + Vec2::new((at / 30) as f32 * 4.0 - 6.0, 10.0));
    let cast = move |terrain: TerrainQuery| {
        tops().for_each(|top| _ = black_box(terrain.ground_below(top + Vec2::Y * 9.0, 20.0)));
    };
    let walk = move |terrain: TerrainQuery| {
        let step = |top| {
            terrain.move_and_slide(&Character::new(3.0), top + Vec2::Y * 5.0, Vec2::new(1.0, -3.0))
        };
        tops().for_each(|top| _ = black_box(step(top)));
    };
    let queries = [world.register_system(cast), world.register_system(walk)];
    let edits: [fn(Brush) -> Edit; 2] = [Edit::carve, |brush| Edit::add(brush, MaterialId::GROUND)];

    let mut least = [f64::INFINITY; 4];
    for kind in (0..RUNS).flat_map(|_| 0..4) {
        for &entity in all.iter().take(30) {
            world.entity_mut(entity).insert(shape.clone());
        }
        world.run_schedule(Tick);
        let start = Instant::now();
        if let Some(&query) = queries.get(kind) {
            world.run_system(query)?;
        } else {
            world.write_message_batch(
                tops().map(|top| Explosion::from(edits[kind - 2](Brush::circle(top, 3.0)))),
            );
            world.run_schedule(Tick);
        }
        least[kind] = least[kind].min(start.elapsed().as_secs_f64() * 1e6 / CALLS as f64);
    }
    Ok(least)
}
