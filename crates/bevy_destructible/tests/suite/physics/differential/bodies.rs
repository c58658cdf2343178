//! Bodies, characters and sensors.

use bevy::prelude::*;

use super::{Gaps, Ground, Relief, Scene, shapes};
use crate::physics::{Engine, on_each_engine};

on_each_engine!(
    every_shape_moves_as_on_plain_ground,
    tall_body_that_starts_sunk_stands_up,
    characters_walk_as_on_plain_ground,
    sensors_sense_the_ground_at_any_depth,
);

fn every_shape_moves_as_on_plain_ground<E: Engine>() {
    let mut gaps = Gaps::default();
    for scene in Scene::all() {
        let starts = [("dropped", 20.0, 0.0), ("slid", 10.0, 200.0), ("sunk", 6.0, 0.0)];
        let [on_terrain, on_plain] = scene.on_both::<E, _>(|lab, _| {
            let mut bodies = Vec::new();
            for (name, shape, scale) in shapes::<E>(10.0 * scene.pixel) {
                for ((start, height, speed), x) in
                    starts.into_iter().flat_map(|it| [(it, 256.0), (it, -400.0)])
                {
                    let x = x - speed / 10.0;
                    let place = scene.place(x, height).with_scale(scale.extend(1.0));
                    let motion = E::moving(-scene.at(x).1.perp() * speed * scene.pixel, 0.0);
                    let body =
                        lab.spawn((E::dynamic(), shape.clone(), place, motion, E::layers(2, 1)));
                    // What tumbles, or slides over corners, magnifies every rounding.
                    let is_wild = ["ellipse", "scaled ball"].contains(&name)
                        || scene.relief == Relief::Cratered;
                    let tolerance = if is_wild && speed > 0.0 { 5.0 } else { 1.0 };
                    bodies.push(((format!("{name} {start} at {x}"), tolerance), body));
                }
            }
            lab.run(45);
            let end = |(case, body)| (case, lab.position(body) / scene.pixel);
            bodies.into_iter().map(end).collect::<Vec<_>>()
        });
        for (((case, tolerance), found), (_, wanted)) in on_terrain.into_iter().zip(on_plain) {
            gaps.check(found.distance(wanted), tolerance, || {
                format!("{case} in {scene:?}: {found}, not {wanted}")
            });
        }
    }
    gaps.finish();
}

fn tall_body_that_starts_sunk_stands_up<E: Engine>() {
    let mut gaps = Gaps::default();
    for scene in Scene::all().filter(|scene| scene.relief == Relief::Flat) {
        let places = [0.0, 256.0, 256.5, 250.0, 280.0, 100.0];
        let [on_terrain, on_plain] = scene.on_both::<E, _>(|lab, _| {
            let size = Vec2::new(60.0, 180.0) * scene.pixel;
            let bodies =
                [E::cuboid(size), E::capsule(size.x / 2.0, size.y - size.x)].map(|shape| {
                    places.map(|x| {
                        lab.spawn((
                            E::dynamic(),
                            shape.clone(),
                            scene.place(x, 50.0),
                            E::layers(2, 1),
                        ))
                    })
                });
            lab.run(40);
            bodies.map(|row| row.map(|body| lab.position(body) / scene.pixel))
        });
        for (found, wanted) in on_terrain.as_flattened().iter().zip(on_plain.as_flattened()) {
            let gap = (found.y - wanted.y).abs().max((found.y - 90.0).abs());
            gaps.check(gap, 1.0, || format!("{scene:?}: {found}, not {wanted}"));
        }
    }
    gaps.finish();
}

/// For each character, the share of its way that it came, and the most frames in a row that it stood.
fn walk<E: Engine>(scene: Scene, ground: Ground, shape: &E::Collider) -> Vec<(f32, usize)> {
    scene.on::<E, _>(ground, |lab, _| {
        let speeds = (0..6).map(|at| 150.0 + 40.3 * at as f32).flat_map(|it| [it, -it]);
        let spawn = |speed: f32| {
            let place = scene.place(256.0 - speed, 13.0).with_rotation(Quat::IDENTITY);
            (speed * scene.pixel, lab.spawn((E::walker(shape.clone()), place)), Vec::new())
        };
        let mut walkers: Vec<_> = speeds.map(spawn).collect();
        for _ in 0..=120 {
            lab.run(1);
            for (speed, walker, path) in &mut walkers {
                path.push(lab.position(*walker).x / (2.0 * *speed));
                E::walk(lab.world(), *walker, Vec2::new(*speed, -60.0 * scene.pixel));
            }
        }
        let outcome = |(_, _, path): (_, _, Vec<f32>)| {
            let stands = path.chunk_by(|from, to| to - from < 1e-3).map(|stand| stand.len() - 1);
            (path[120] - path[0], stands.max().unwrap())
        };
        walkers.into_iter().map(outcome).collect()
    })
}

fn characters_walk_as_on_plain_ground<E: Engine>() {
    for scene in Scene::all() {
        let size = 10.0 * scene.pixel;
        let shapes = [
            ("box", E::cuboid(Vec2::splat(2.0 * size))),
            ("capsule", E::capsule(size / 2.0, size)),
            ("ball", E::ball(size)),
        ];
        for (name, shape) in shapes {
            let [found, wanted] =
                [Ground::Terrain, Ground::Solid].map(|it| walk::<E>(scene, it, &shape));
            // Rapier's controller loses frames at random on any level ground, so single characters
            // cannot be compared.
            let mean = |all: &[(f32, _)]| all.iter().map(|it| it.0).sum::<f32>() / all.len() as f32;
            let case = format!("{name} in {scene:?}: {} for {}", mean(&found), mean(&wanted));
            println!("{case}");
            assert!(mean(&found) > mean(&wanted) - 0.03, "{case}");
            assert!(found.iter().all(|&(way, stood)| way > 0.75 && stood <= 6), "{case} {found:?}");
        }
    }
}

fn sensors_sense_the_ground_at_any_depth<E: Engine>() {
    let heights = [6.0, 2.0, 0.3, -1.0, -2.5, -5.0, -40.0, -380.0];
    for scene in Scene::all() {
        let [on_terrain, on_plain] = scene.on_both::<E, _>(|lab, _| {
            let size = 3.0 * scene.pixel;
            let mut sensors = Vec::new();
            let foot = ("foot", E::cuboid(Vec2::new(16.0, 6.0) * scene.pixel), Vec2::ONE);
            for (name, shape, scale) in shapes::<E>(size).into_iter().chain([foot]) {
                for (height, x) in heights.into_iter().flat_map(|it| [(it, 256.0), (it, -400.0)]) {
                    let body = (E::dynamic(), E::weightless(), E::ball(size), E::layers(4, 0));
                    let body = lab.spawn((body, scene.place(x, height)));
                    let sensor =
                        (shape.clone(), E::Sensor::default(), E::listening(), E::layers(2, 1));
                    let sensor = lab.spawn((
                        sensor,
                        Transform::from_scale(scale.extend(1.0)),
                        ChildOf(body),
                    ));
                    sensors.push((name, x, height, sensor));
                }
            }
            lab.run(3);
            let sense =
                |(name, x, height, it)| (name, x, height, !E::touching(lab.world(), it).is_empty());
            sensors.into_iter().map(sense).collect::<Vec<_>>()
        });
        for (found, wanted) in on_terrain.into_iter().zip(on_plain) {
            assert_eq!((found, found.3), (wanted, found.2 < 3.0), "{scene:?}");
        }
    }
}
