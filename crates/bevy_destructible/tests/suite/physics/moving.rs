//! Terrains that the engine moves, as the rest of the plugin sees them.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;

use super::{
    Engine, Lab, STEP, assert_near, floor, on_each_engine, only_piece, rectangle, splitting,
};

on_each_engine!(
    new_solid_joins_the_ground_and_not_a_body_that_is_nearer,
    every_shot_at_a_receding_body_cuts,
    interpolated_piece_is_drawn_where_it_is,
    piece_of_an_interpolated_body_starts_abreast,
    no_system_order_is_ambiguous,
);

fn bar(left: f32, right: f32) -> Terrain {
    splitting(Terrain::from_brush(rectangle(left, -10.0, right, 10.0)).unwrap(), None)
}

fn new_solid_joins_the_ground_and_not_a_body_that_is_nearer<E: Engine>() {
    let ways: [(fn(&mut Lab<E>, Entity), bool); 6] = [
        (|lab, it| lab.insert(it, E::dynamic()), true),
        (|lab, it| lab.insert(it, E::kinematic()), true),
        (|lab, it| lab.insert(it, E::fixed()), false),
        (
            |lab, it| _ = lab.world().spawn((E::kinematic(), Transform::IDENTITY)).add_child(it),
            true,
        ),
        (
            |lab, it| _ = lab.world().spawn(Transform::IDENTITY).add_child(it).insert(E::dynamic()),
            true,
        ),
        (|lab, it| _ = lab.world().entity_mut(it).insert(E::dynamic()).remove::<E::Body>(), false),
    ];
    for (prepare, moves) in ways {
        let mut lab = Lab::<E>::new();
        let ground = lab.spawn(floor());
        let other = lab.spawn((bar(-20.0, 20.0), Transform::from_xyz(0.0, 30.0, 0.0)));
        prepare(&mut lab, other);
        let girder = Edit::add(rectangle(-50.0, 240.0, 50.0, 250.0), MaterialId(3));
        lab.world().write_message(Explosion::from(girder));
        lab.world().run_schedule(PostUpdate);
        let taker = lab.world().get::<Terrain>(if moves { ground } else { other }).unwrap();
        assert_near(taker.area_of(MaterialId(3)) as f32, 1000.0, 1.0);
    }
}

fn every_shot_at_a_receding_body_cuts<E: Engine>() {
    #[derive(Resource, Default)]
    struct Shots(u8);

    fn shoot(terrain: TerrainQuery, mut shots: ResMut<Shots>, mut out: MessageWriter<Explosion>) {
        if shots.0 < 15 {
            let hit = terrain.ray_cast(Vec2::Y * f32::from(shots.0) * 0.2, Vec2::X, 100.0).unwrap();
            out.write(Explosion::new(hit.point, 0.05).at(hit));
            shots.0 += 1;
        }
    }
    let mut lab = Lab::<E>::with(1.0, |_| {});
    let mut wall = Terrain::with_step(1e-4).unwrap();
    wall.edit(&Edit::add(rectangle(2.0, -1.0, 3.0, 4.0), MaterialId::GROUND)).unwrap();
    let wall = lab.spawn((wall, E::dynamic(), E::weightless(), E::moving(Vec2::X * 5.0, 0.0)));
    lab.app.init_resource::<Shots>().add_systems(FixedUpdate, shoot);
    lab.run(20);
    let lost = 5.0 - lab.world().get::<Terrain>(wall).unwrap().area() as f32;
    assert_near(lost / (std::f32::consts::FRAC_PI_2 * 0.05 * 0.05), 15.0, 0.5);
}

/// A lab with about two and a half frames to a step.
fn smooth<E: Engine>() -> Lab<E> {
    Lab::with(100.0, |app| {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(
            STEP * 0.37,
        )));
        E::interpolate(app);
    })
}

/// How far a piece that spins on the spot, 1,000 from its origin, is drawn from that spot.
fn wobble<E: Engine>(easing: impl Bundle) -> f32 {
    let mut lab = smooth::<E>();
    lab.spawn((bar(700.0, 1020.0), E::dynamic(), E::weightless(), easing));
    lab.run(6);
    lab.explode(Edit::carve(rectangle(900.0, -50.0, 980.0, 50.0)));
    lab.run(6);
    let piece = only_piece(&mut lab);
    lab.insert(piece, E::moving(Vec2::ZERO, 10.0));
    let (mut worst, mut angles) = (0.0_f32, Vec::new());
    for _ in 0..30 {
        lab.run(1);
        let drawn = lab.world().get::<GlobalTransform>(piece).unwrap();
        worst = worst.max(drawn.transform_point(Vec3::X * 1000.0).distance(Vec3::X * 1000.0));
        angles.push(drawn.rotation());
    }
    angles.dedup();
    assert!(angles.len() > 24, "it is not eased");
    println!("drawn {worst} off");
    worst
}

fn interpolated_piece_is_drawn_where_it_is<E: Engine>() {
    assert_near(wobble::<E>(E::interpolated()), 0.0, 0.1);
}

fn piece_of_an_interpolated_body_starts_abreast<E: Engine>() {
    for frames in 10..13 {
        let mut lab = smooth::<E>();
        let motion = (E::weightless(), E::moving(Vec2::Y * 600.0, 0.0), E::interpolated());
        let body = lab.spawn((bar(0.0, 200.0), E::dynamic(), motion));
        lab.run(frames);
        lab.explode(Edit::carve(rectangle(150.0, -500.0, 160.0, 500.0)));
        lab.run(10);
        let piece = only_piece(&mut lab);
        assert_near(lab.position(piece).y, lab.position(body).y, 0.05);
    }
}

fn no_system_order_is_ambiguous<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let found = E::schedules()
        .into_iter()
        .flat_map(|it| crate::scheduling::our_ambiguities(&mut lab.app, it));
    let found: Vec<_> = found.map(|(a, b)| format!("{a}\n  and {b}")).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[cfg(feature = "avian2d")]
mod avian_only {
    use avian2d::physics_transform::PhysicsTransformConfig;
    use avian2d::prelude::*;

    use super::*;
    use crate::physics::engines::avian::Avian;
    use crate::physics::{calm, post_with};

    #[test]
    fn extrapolated_piece_is_drawn_where_it_is() {
        assert_near(wobble::<Avian>(TransformExtrapolation), 0.0, 0.1);
    }

    #[test]
    fn query_in_the_fixed_step_finds_an_interpolated_body_where_it_is() {
        let mut lab = smooth::<Avian>();
        let motion = (LinearVelocity(Vec2::X * 600.0), TransformInterpolation);
        let body = lab.spawn((bar(0.0, 200.0), RigidBody::Kinematic, motion));
        lab.app.add_systems(
            FixedUpdate,
            |terrain: TerrainQuery, body: Single<&Position, With<Terrain>>| {
                assert_near(
                    terrain.ray_cast(Vec2::NEG_X, Vec2::X, 1e4).unwrap().point.x,
                    body.x,
                    0.01,
                );
            },
        );
        lab.run(20);
        assert!(lab.position(body).x > 50.0);
    }

    #[test]
    fn piece_starts_in_its_place_when_avian_ignores_transforms() {
        let mut lab = calm::<Avian>();
        lab.world().resource_mut::<PhysicsTransformConfig>().transform_to_position = false;
        lab.spawn((
            post_with(rectangle(-50.0, 100.0, 50.0, 120.0)),
            Transform::from_xyz(900.0, 0.0, 0.0),
        ));
        lab.explode(Edit::carve(rectangle(890.0, 0.0, 910.0, 100.0)));
        let piece = only_piece(&mut lab);
        lab.run(60);
        assert_near(lab.position(piece).distance(Vec2::new(900.0, -100.0)), 0.0, 1.0);
    }
}
