//! Ground that gets its colliders over several steps.

use std::time::Duration;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Engine, Lab, assert_near, on_each_engine, rectangle};

on_each_engine!(
    nothing_falls_through_ground_that_is_not_built_yet,
    colliders_built_bit_by_bit_and_edit_by_edit_hold_the_solid,
);

fn slow_lab<E: Engine>() -> Lab<E> {
    Lab::with(100.0, |app| _ = app.insert_resource(BuildBudget::new(Duration::ZERO)))
}

fn progress<E: Engine>(lab: &mut Lab<E>) -> f32 {
    lab.world().resource::<BuildBudget>().progress()
}

fn nothing_falls_through_ground_that_is_not_built_yet<E: Engine>() {
    let mut lab = slow_lab::<E>();
    lab.spawn(Terrain::from_brush(rectangle(-40_000.0, -1000.0, 40_000.0, 0.0)).unwrap());
    let places = (0..40).map(|at| at as f32 * 1900.0 - 38_000.0);
    let mut bodies: Vec<_> = places.map(|x| lab.spawn_box(x, 10.0)).collect();
    let prop = Terrain::from_brush(rectangle(-10.0, -10.0, 10.0, 10.0)).unwrap();
    bodies.push(lab.spawn((prop, E::dynamic(), Transform::from_xyz(39_000.0, 10.0, 0.0))));
    let bullet = lab.spawn_ball(900.0, 10.0, 10.0);
    lab.insert(bullet, E::moving(Vec2::new(9000.0, 0.0), 0.0));
    let walker = E::walker(E::ball(10.0));
    let walker = lab.spawn((walker, Transform::from_xyz(-39_500.0, 12.0, 0.0)));
    lab.run(1);
    for _ in 0..10 {
        E::walk(lab.world(), walker, Vec2::new(0.0, -300.0));
        lab.run(1);
        bodies.iter().for_each(|&body| assert_near(lab.position(body).y, 10.0, 0.5));
        let places = [bullet, walker].map(|it| lab.position(it));
        assert!(places.iter().all(|at| at.y > 9.0), "{places:?}");
    }
    assert!(progress(&mut lab) < 0.6);
}

fn colliders_built_bit_by_bit_and_edit_by_edit_hold_the_solid<E: Engine>() {
    for seed in crate::fixture::seeds(3) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut lab = slow_lab::<E>();
        let shape = Brush::rectangle(Vec2::ZERO, [2400.0, 1500.0], 0.1 * seed as f32);
        let ground = lab.spawn(Terrain::from_brush(shape).unwrap());
        for _ in 0..30 {
            lab.explode(crate::fixture::any_explosion(rng, 900.0));
        }
        assert_eq!(progress(&mut lab), 1.0);
        lab.run(2);
        for _ in 0..600 {
            let (at, heading) =
                (crate::fixture::point(rng, 1300.0), Dir2::from_xy(0.6, -0.8).unwrap());
            let terrain = lab.world().get::<Terrain>(ground).unwrap();
            let (is_solid, hit) =
                (terrain.material_at(at).is_solid(), terrain.ray_cast(at, *heading, 100.0));
            assert_eq!(E::contains(lab.world(), at), is_solid, "seed {seed} at {at}");
            if let Some(hit) = hit.filter(|_| !is_solid) {
                let (distance, _) = E::cast_ray(lab.world(), at, heading, true).unwrap();
                assert_near(distance, hit.distance as f32, 0.1);
            }
        }
    }
}
