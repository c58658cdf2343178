//! The engine's own casts and point queries.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Gaps, Ground, Relief, Scene};
use crate::physics::{Engine, Lab, on_each_engine, rectangle};

on_each_engine!(
    rays_hit_as_on_plain_ground,
    shape_casts_and_overlaps_are_as_on_plain_ground,
    points_are_inside_and_project_as_on_plain_ground,
    no_ray_slips_through_at_a_tile_border,
    casts_meet_nothing_but_the_surface_of_worn_ground,
    inside_stays_solid_exactly_where_the_terrain_is,
);

/// Points around the surface, on tile borders and off them, with their heights in pixels.
fn points(scene: Scene) -> impl Iterator<Item = (Vec2, f32)> {
    let columns = [-512.0, -400.0, 0.0, 0.4, 190.0, 255.0, 256.0, 257.0, 305.0, 512.0];
    let heights = [30.0, 4.0, 0.2, -0.2, -4.0, -30.0, -256.0, -380.0];
    let point = move |x, height| ((scene.at(x).0 + Vec2::Y * height) * scene.pixel, height);
    columns.into_iter().flat_map(move |x| heights.map(|height| point(x, height)))
}

fn downwards() -> [Dir2; 3] {
    [0.0, 0.7, -1.5].map(|x| Dir2::new(Vec2::new(x, -1.0)).unwrap())
}

fn rays_hit_as_on_plain_ground<E: Engine>() {
    let mut gaps = Gaps::default();
    for scene in Scene::all() {
        let mut rays = Vec::new();
        for (from, height) in points(scene) {
            rays.extend(downwards().map(|along| (from, along, true)));
            // From within, a ray would stop at the borders between plain colliders.
            rays.extend((height > -10.0).then_some((from, Dir2::Y, height > 0.0)));
        }
        let [on_terrain, on_plain] = [Ground::Terrain, Ground::Blocks].map(|ground| {
            scene.on::<E, Vec<_>>(ground, |lab, _| {
                rays.iter()
                    .map(|&(from, along, solid)| E::cast_ray(lab.world(), from, along, solid))
                    .collect()
            })
        });
        for ((found, wanted), ray) in on_terrain.into_iter().zip(on_plain).zip(rays) {
            let gap = match found.zip(wanted) {
                Some((found, wanted)) => (found.0 - wanted.0).abs() / scene.pixel,
                None if found == wanted => 0.0,
                None => f32::NAN,
            };
            // The blocks have corners where the ground has none.
            if let Some((distance, normal)) = found.filter(|hit| hit.0 > 0.0 && ray.2) {
                let x = (ray.0.x + ray.1.x * distance) / scene.pixel;
                assert!(normal.distance(scene.at(x).1) < 0.01, "{ray:?} in {scene:?}: {normal}");
            }
            gaps.check(gap, 0.05, || format!("{ray:?} in {scene:?}: {found:?}, not {wanted:?}"));
        }
    }
    gaps.finish();
}

fn shape_casts_and_overlaps_are_as_on_plain_ground<E: Engine>() {
    let (mut gaps, mut rough) = (Gaps::default(), 0);
    for scene in Scene::all() {
        let size = 2.0 * scene.pixel;
        let [on_terrain, on_plain] = [Ground::Terrain, Ground::Blocks].map(|ground| {
            scene.on::<E, _>(ground, |lab, _| {
                let mut answers = Vec::new();
                let shapes = [
                    E::cuboid(Vec2::splat(2.0 * size)),
                    E::ball(size),
                    E::capsule(size / 2.0, size),
                ];
                for (at, shape) in shapes.into_iter().enumerate() {
                    for (from, height) in points(scene) {
                        assert_eq!(
                            E::overlaps(lab.world(), shape.clone(), from),
                            height < 2.0,
                            "{at} {from} {scene:?}"
                        );
                        let cast = |along| {
                            (
                                at,
                                from,
                                E::cast_shape(lab.world(), shape.clone(), from, along).unwrap(),
                            )
                        };
                        answers.extend(downwards().map(cast));
                    }
                }
                answers
            })
        });
        for (found, wanted) in on_terrain.into_iter().zip(on_plain) {
            // Parry now and then misses a convex shape. The cast then stops a pixel further in.
            let gap = (found.2 - wanted.2).abs() / scene.pixel;
            rough += usize::from(gap > 0.1);
            gaps.check(gap, 2.0, || format!("{scene:?}: {found:?}, not {wanted:?}"));
        }
    }
    assert!(rough * 1000 < gaps.cases, "{rough}");
    println!("{rough} rough");
    gaps.finish();
}

fn points_are_inside_and_project_as_on_plain_ground<E: Engine>() {
    let mut gaps = Gaps::default();
    for scene in Scene::all() {
        // Plain colliders have other borders underground, and points would go to those.
        let is_fair = |height, solid| {
            solid || height > if scene.relief == Relief::Cratered { 0.0 } else { -300.0 }
        };
        let [on_terrain, on_plain] = scene.on_both::<E, _>(|lab, _| {
            let mut answers = Vec::new();
            for (point, height) in points(scene) {
                assert_eq!(E::contains(lab.world(), point), height < 0.0, "{point} in {scene:?}");
                for solid in [true, false].into_iter().filter(|&solid| is_fair(height, solid)) {
                    answers.push((point, solid, E::project(lab.world(), point, solid)));
                }
            }
            answers
        });
        for ((point, solid, found), (.., wanted)) in on_terrain.into_iter().zip(on_plain) {
            let gap = if found.1 == wanted.1 {
                found.0.distance(wanted.0) / scene.pixel
            } else {
                f32::NAN
            };
            gaps.check(gap, 0.1, || {
                format!("{point} {solid} in {scene:?}: {found:?}, not {wanted:?}")
            });
        }
    }
    gaps.finish();
}

fn no_ray_slips_through_at_a_tile_border<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let islands = Generator::islands(1).generate().unwrap();
    lab.spawn(Terrain(islands.clone()));
    lab.run(2);
    let mut gaps = Gaps::default();
    for (border, along) in (-4..=4).flat_map(|border| (-25..25).map(move |along| (border, along))) {
        let from = Vec2::new(border as f32 * 256.0, along as f32 * 20.0 + 4.0);
        for (from, way) in [(from, Dir2::NEG_Y), (from, Dir2::Y), (from.yx(), Dir2::X)] {
            let Some(wanted) = islands.ray_cast(from, *way, 1e4) else { continue };
            let found = E::cast_ray(lab.world(), from, way, true).map_or(f32::NAN, |hit| hit.0);
            let wanted = wanted.distance as f32;
            gaps.check((found - wanted).abs(), 0.1, || {
                format!("{from} {way:?}: {found}, not {wanted}")
            });
        }
    }
    gaps.finish();
}

fn inside_stays_solid_exactly_where_the_terrain_is<E: Engine>() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut lab = Lab::<E>::new();
    let all = || rectangle(-1100.0, -600.0, 1100.0, 600.0);
    let ground = lab.spawn(Terrain::from_brush(all()).unwrap());
    for round in 0..24 {
        let mut corner = || (rng.i32(-9..9) as f32 * 128.0, rng.i32(-5..5) as f32 * 128.0);
        let (a, b) = (corner(), corner());
        let edit = match round % 4 {
            0 => Edit::carve(Brush::circle(Vec2::from(a), 90.0)),
            1 => Edit::carve(rectangle(a.0, a.1, b.0, b.1)),
            2 => Edit::replace(rectangle(a.0, a.1, b.0, b.1), MaterialId(2)),
            _ => Edit::replace(all(), MaterialId::GROUND),
        };
        lab.world().get_mut::<Terrain>(ground).unwrap().edit(&edit).unwrap();
        lab.run(1);
        for (x, y) in (-9..9).flat_map(|x| (-5..5).map(move |y| (x, y))) {
            let point = Vec2::new(x as f32, y as f32) * 128.0 + 41.0;
            let is_solid =
                lab.world().get::<Terrain>(ground).unwrap().material_at(point).is_solid();
            assert_eq!(E::contains(lab.world(), point), is_solid, "{point} in round {round}");
        }
    }
}

/// Sides and parts reach past their ends and stop short of the surface, which thin walls would show.
fn casts_meet_nothing_but_the_surface_of_worn_ground<E: Engine>() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut worn = Terrain::from_brush(rectangle(-300.0, -300.0, 300.0, 300.0)).unwrap();
    for _ in 0..150 {
        let at = crate::fixture::point(&mut rng, 300.0);
        let cut = Brush::capsule(at, at + crate::fixture::point(&mut rng, 60.0), 4.0);
        worn.edit(&Edit::carve(if rng.bool() { cut } else { Brush::circle(at, 30.0) })).unwrap();
    }
    let mut lab = Lab::<E>::new();
    lab.spawn(worn.clone());
    lab.run(2);
    let mut gaps = Gaps::default();
    for edge in worn.edges() {
        let (a, b) = (Vec2::from(edge.a), Vec2::from(edge.b));
        for point in [a.lerp(b, 0.1), a.midpoint(b), a.lerp(b, 0.9)] {
            let point = point - (b - a).perp().normalize() * 0.1;
            let touches = E::overlaps(lab.world(), E::cuboid(Vec2::splat(0.05)), point);
            let is_wrong = touches && !worn.overlaps_circle(point, 0.06);
            gaps.check(f32::from(is_wrong), 0.0, || format!("{point}"));
        }
    }
    gaps.finish();
}
