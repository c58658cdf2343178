//! Bodies on ground that does not fall.

use bevy::prelude::*;
use bevy_destructible::physics::TerrainCollider;
use bevy_destructible::prelude::*;

use super::{Engine, Lab, assert_near, floor, on_each_engine, rectangle};

on_each_engine!(
    sleeping_stack_falls_when_the_ground_under_it_is_carved,
    box_slides_across_tile_borders_as_on_one_collider,
    ball_rolls_across_tile_borders_as_on_one_collider,
    fast_ball_does_not_pass_through_the_ground,
    buried_bodies_come_out,
    destroyed_ground_leaves_no_collider,
    rebuilding_under_resting_bodies_causes_no_jitter,
    placed_terrain_collides_where_it_is_drawn,
    colliders_follow_a_terrain_that_is_moved_or_scaled,
    kinematic_terrain_carries_what_rests_on_it,
    only_changed_tiles_are_rebuilt_and_before_the_next_step,
    colliders_take_the_layers_of_their_terrain,
    materials_have_their_own_friction_and_restitution,
    contact_names_its_terrain_and_material,
    blast_pushes_with_falloff_and_ground_shields,
);

fn sleeping_stack_falls_when_the_ground_under_it_is_carved<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(floor());
    let stack = [10.0, 30.0, 50.0].map(|y| lab.spawn_box(100.0, y));
    let bystander = lab.spawn_box(-400.0, 10.0);
    lab.run(240);
    assert!(stack.iter().all(|&body| lab.is_asleep(body)) && lab.is_asleep(bystander));

    lab.explode(Edit::carve(rectangle(60.0, -25.0, 140.0, 0.0)));
    assert!(lab.is_asleep(bystander));
    lab.run(120);
    for (body, y) in stack.into_iter().zip([-15.0, 5.0, 25.0]) {
        assert_near(lab.position(body).y, y, 1.0);
    }
}

/// Sends a body over 21 tile borders, and over one plain box of the same shape, on each slope.
fn compare_paths<E: Engine>(spawn: impl Fn(&mut Lab<E>, Vec2) -> Entity) {
    for angle in [0.0, -0.1, 0.02] {
        let along = Vec2::from_angle(angle);
        let (size, center) = (Vec2::new(12_000.0, 200.0), along * 5_500.0 - along.perp() * 100.0);
        let turned = |at: Vec2| {
            Transform::from_translation(at.extend(0.0)).with_rotation(Quat::from_rotation_z(angle))
        };
        let paths = [true, false].map(|is_terrain| {
            let mut lab = Lab::<E>::new();
            let ground = if is_terrain {
                lab.spawn(Terrain::from_brush(Brush::rectangle(center, size, angle)).unwrap())
            } else {
                lab.spawn((E::fixed(), E::cuboid(size), turned(center)))
            };
            lab.insert(ground, E::friction(0.02));
            let body = spawn(&mut lab, along * if angle > 0.0 { 1_200.0 } else { 700.0 });
            lab.insert(body, turned(along.perp() * 10.0));
            let mut path = vec![Vec2::ZERO];
            while path.last().unwrap().x < 21.5 * 256.0 && path.len() < 1000 {
                lab.run(1);
                path.push(lab.position(body));
            }
            path
        });
        assert!(paths[0].len() < 1000, "it stopped at {:?}", paths[0].last());
        let gaps = paths[0].iter().zip(&paths[1]).map(|(on_terrain, on_box)| *on_terrain - *on_box);
        let (ahead, above) = gaps.fold((0.0_f32, 0.0_f32), |(ahead, above), gap| {
            (ahead.max(gap.dot(along).abs()), above.max(gap.dot(along.perp()).abs()))
        });
        assert!(
            ahead < 0.5 && above < 0.02,
            "at {angle}: {ahead} along the ground, {above} off it"
        );
    }
}

fn box_slides_across_tile_borders_as_on_one_collider<E: Engine>() {
    compare_paths::<E>(|lab, velocity| {
        lab.spawn((
            E::dynamic(),
            E::cuboid(Vec2::splat(20.0)),
            E::friction(0.02),
            E::moving(velocity, 0.0),
        ))
    });
}

fn ball_rolls_across_tile_borders_as_on_one_collider<E: Engine>() {
    compare_paths::<E>(|lab, velocity| {
        lab.spawn((E::dynamic(), E::ball(10.0), E::moving(velocity, -velocity.length() / 10.0)))
    });
}

fn fast_ball_does_not_pass_through_the_ground<E: Engine>() {
    for (thickness, radius, friction) in [(0.5, 2.0, 0.0), (8.0, 2.0, 0.5), (300.0, 0.5, 0.5)] {
        let [(lowest, last), (lowest_on_plain, _)] = [true, false].map(|is_terrain| {
            let mut lab = Lab::<E>::new();
            lab.settings().lift_buried_bodies = false;
            let ground = if is_terrain {
                lab.spawn(
                    Terrain::from_brush(rectangle(-9_000.0, -thickness, 9_000.0, 0.0)).unwrap(),
                )
            } else {
                let place = Transform::from_xyz(0.0, -thickness / 2.0, 0.0);
                lab.spawn((E::fixed(), E::cuboid(Vec2::new(18_000.0, thickness)), place))
            };
            lab.insert(ground, E::friction(friction));
            let shots =
                [(0.0, 0.0), (256.0, 0.0), (700.0, 3_000.0), (-512.0, -500.0), (-900.0, -9_000.0)];
            let balls = shots.map(|(x, sideways)| {
                let (ball, velocity) =
                    (lab.spawn_ball(x, 900.0, radius), Vec2::new(sideways, -20_000.0));
                lab.insert(
                    ball,
                    (E::continuous(), E::friction(friction), E::moving(velocity, 0.0)),
                );
                ball
            });
            let mut lowest = [f32::MAX; 5];
            for _ in 0..30 {
                lab.run(1);
                lowest = std::array::from_fn(|at| lowest[at].min(lab.position(balls[at]).y));
            }
            (lowest, balls.map(|ball| lab.position(ball).y))
        });
        // On impact both engines let some of these balls dip under the surface of a plain box too.
        let holds = |at: usize| {
            let floor = if lowest_on_plain[at] < 0.0 { lowest_on_plain[at] - 0.01 } else { 0.0 };
            (floor..=2.0).contains(&lowest[at]) && last[at] > 0.0
        };
        assert!((0..5).all(holds), "{thickness}: {lowest:?} {lowest_on_plain:?} {last:?}");
    }
}

fn buried_bodies_come_out<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn(floor());
    let sunk = [(-600.0, 7.0), (-512.0, 1.0), (-450.0, -3.0), (-350.0, -200.0)]
        .map(|(x, y)| lab.spawn_box(x, y));
    let sunk_ball = lab.spawn_ball(-256.0, -1.0, 10.0);
    let [covered, paddling] = [0.0, 450.0].map(|x| lab.spawn_box(x, 10.0));
    let covered_ball = lab.spawn_ball(40.0, 10.0, 10.0);
    lab.run(240);
    for body in sunk.into_iter().chain([sunk_ball]) {
        assert_near(lab.position(body).y, 10.0, 0.6);
    }

    assert!(lab.is_asleep(covered) && lab.is_asleep(paddling));
    lab.edit(ground, Edit::add(rectangle(-150.0, 0.0, 200.0, 80.0), MaterialId::GROUND));
    lab.edit(ground, Edit::add(rectangle(400.0, 0.0, 500.0, 7.0), MaterialId(2)));
    lab.run(120);
    for (body, y) in [(covered, 90.0), (covered_ball, 90.0), (paddling, 17.0)] {
        assert_near(lab.position(body).y, y, 0.6);
    }
}

fn destroyed_ground_leaves_no_collider<E: Engine>() {
    let ways: [fn(&mut Lab<E>, Entity); 4] = [
        |lab, _| lab.explode(Explosion::new(Vec2::ZERO, 2000.0)),
        |lab, ground| assert!(lab.world().despawn(ground)),
        |lab, ground| lab.insert(ground, NoColliders),
        |lab, ground| _ = lab.world().entity_mut(ground).remove::<Terrain>(),
    ];
    for (destroy, steps) in ways.into_iter().flat_map(|way| [(way, 5), (way, 240)]) {
        let mut lab = Lab::<E>::new();
        let ground = lab.spawn(Terrain::from_brush(rectangle(-200.0, -100.0, 200.0, 0.0)).unwrap());
        let [left, right] = [-100.0, 100.0].map(|x| lab.spawn_box(x, 10.0));
        lab.run(steps);
        assert_eq!(E::collider_count(lab.world()), 4);

        lab.edit(ground, Edit::carve(rectangle(0.0, -256.0, 256.0, 0.0)));
        lab.run(20);
        assert_eq!(E::collider_count(lab.world()), 3);
        assert!(lab.position(right).y < -20.0 && lab.position(left).y > 9.0);

        destroy(&mut lab, ground);
        lab.run(20);
        assert_eq!((E::collider_count(lab.world()), lab.all::<TerrainCollider>().len()), (2, 0));
        assert!(lab.position(left).y < -20.0);
    }
}

fn rebuilding_under_resting_bodies_causes_no_jitter<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn(floor());
    let mut bodies = [(64.0, 10.0), (64.0, 30.0), (64.0, 50.0), (256.0, 10.0)]
        .map(|(x, y)| lab.spawn_box(x, y))
        .to_vec();
    bodies.push(lab.spawn_ball(128.0, 10.0, 10.0));
    for &body in &bodies {
        lab.insert(body, E::sleepless());
    }
    lab.run(240);
    let rest: Vec<Vec2> = bodies.iter().map(|&body| lab.position(body)).collect();
    let under = E::touching(lab.world(), bodies[4])[0];
    let (mut sag, mut shake, mut last) = (0.0_f32, 0.0_f32, rest.clone());
    for frame in 0..1000 {
        let cave = Brush::circle(Vec2::new(20.0 + (frame / 2 % 200) as f32, -40.0), 15.0);
        let edit = if frame % 2 == 0 {
            Edit::carve(cave)
        } else {
            Edit::add(rectangle(1.0, -90.0, 250.0, -9.0), MaterialId::GROUND)
        };
        let before = E::shape_tick(lab.world(), under);
        lab.edit(ground, edit);
        lab.run(1);
        assert_ne!(E::shape_tick(lab.world(), under), before);
        for (at, &body) in bodies.iter().enumerate() {
            let now = lab.position(body);
            sag = sag.max(now.distance(rest[at]));
            shake = shake.max(now.distance(std::mem::replace(&mut last[at], now)));
        }
    }
    assert!(sag < 0.5 && shake < 0.1, "moved by {sag} in all, and by {shake} in one frame");
}

fn placed_terrain_collides_where_it_is_drawn<E: Engine>() {
    let turned =
        |angle| Transform::from_xyz(300.0, -200.0, 0.0).with_rotation(Quat::from_rotation_z(angle));
    let scaled = |x, y| Transform::from_scale(Vec3::new(x, y, 1.0));
    let placements = [
        (Transform::IDENTITY, turned(0.7) * scaled(2.0, 0.5), true),
        (Transform::IDENTITY, turned(2.0) * scaled(-1.5, 3.0), true),
        (Transform::IDENTITY, turned(-1.0) * scaled(1.0, -2.0), false),
        (
            Transform::IDENTITY,
            Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI)),
            false,
        ),
        (scaled(2.0, 0.7), turned(0.5), false),
    ];
    for (outer, inner, suits_a_body) in placements {
        for is_body in [false, true].into_iter().filter(|&is_body| suits_a_body || !is_body) {
            let mut lab = Lab::<E>::new();
            lab.settings().lift_buried_bodies = false;
            let corners = [Vec2::new(-100.0, -50.0), Vec2::new(400.0, 0.0), Vec2::new(50.0, 300.0)];
            let parent = lab.spawn(outer);
            let ground = lab.spawn((
                Terrain::from_brush(Brush::polygon(corners)).unwrap(),
                inner,
                ChildOf(parent),
            ));
            if is_body {
                lab.insert(ground, E::fixed());
            }
            let [a, b, c] = corners.map(|corner| {
                outer.transform_point(inner.transform_point(corner.extend(0.0))).xy()
            });
            let shots = [(a, b, c), (b, c, a), (c, a, b)].map(|(from, to, opposite)| {
                let out = (from - opposite).reject_from(to - from).normalize();
                let start = from.midpoint(to) + out * 60.0;
                let ball = lab.spawn_ball(start.x, start.y, 5.0);
                lab.insert(ball, (E::weightless(), E::moving(out * -200.0, 0.0)));
                (ball, from.midpoint(to) + out * 5.0)
            });
            lab.run(30);
            for (ball, wanted) in shots {
                assert_near(lab.position(ball).distance(wanted), 0.0, 1.0);
            }
            assert!(
                lab.world()
                    .get::<Transform>(ground)
                    .unwrap()
                    .to_matrix()
                    .abs_diff_eq(inner.to_matrix(), 1e-3)
            );
        }
    }
}

fn colliders_follow_a_terrain_that_is_moved_or_scaled<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn(Terrain::from_brush(rectangle(-300.0, -100.0, 300.0, -50.0)).unwrap());
    let body = lab.spawn_box(30.0, -40.0);
    for (transform, y) in [
        (Transform::IDENTITY, -40.0),
        (Transform::from_xyz(0.0, -70.0, 0.0), -110.0),
        (Transform::from_scale(Vec3::new(1.0, 4.0, 1.0)), -190.0),
        (Transform::from_xyz(0.0, -120.0, 0.0), -160.0),
    ] {
        lab.insert(ground, transform);
        lab.run(240);
        assert!(lab.is_asleep(body));
        assert_near(lab.position(body).y, y, 0.6);
    }
}

fn kinematic_terrain_carries_what_rests_on_it<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn((floor(), E::kinematic(), E::moving(Vec2::new(50.0, 20.0), 0.0)));
    let body = lab.spawn_box(0.0, 10.0);
    lab.run(120);
    assert_near(lab.position(body).distance(Vec2::new(98.0, 50.0)), 0.0, 3.0);
}

fn only_changed_tiles_are_rebuilt_and_before_the_next_step<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn(floor());
    let body = lab.spawn_box(100.0, 10.0);
    lab.run(240);
    let colliders = lab.colliders_of(ground);
    let ticks = |lab: &mut Lab<E>| -> Vec<u32> {
        colliders.iter().map(|&it| E::shape_tick(lab.world(), it)).collect()
    };
    let before = ticks(&mut lab);
    lab.explode(Explosion::new(Vec2::new(100.0, 0.0), 40.0));
    assert!(lab.velocity(body).0.y < -10.0);
    let rebuilt = ticks(&mut lab).iter().zip(&before).filter(|(new, old)| new != old).count();
    assert_eq!((rebuilt, lab.colliders_of(ground).len(), colliders.len()), (1, 14, 14));
}

fn colliders_take_the_layers_of_their_terrain<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn((floor(), E::layers(0b010, 0b001)));
    let [solid, ghost] = [(0.0, 0b001), (100.0, 0b100)].map(|(x, layer)| {
        let body = lab.spawn_box(x, 10.0);
        lab.insert(body, E::layers(layer, u32::MAX));
        body
    });
    lab.run(30);
    assert!(lab.position(solid).y > 9.0 && lab.position(ghost).y < -100.0);
    lab.run(200);
    lab.insert(ground, E::layers(0b010, 0b100));
    lab.run(30);
    assert!(lab.position(solid).y < -90.0);
}

fn materials_have_their_own_friction_and_restitution<E: Engine>() {
    let (ice, rubber) = (MaterialId(2), MaterialId(3));
    let mut lab = Lab::<E>::new();
    let mut ground = floor();
    ground.edit(&Edit::paint(rectangle(-700.0, -20.0, -100.0, 0.0), ice)).unwrap();
    ground.edit(&Edit::paint(rectangle(400.0, -20.0, 700.0, 0.0), rubber)).unwrap();
    let physics = TerrainPhysics::default().with_friction(ice, 0.0).with_restitution(rubber, 1.0);
    lab.spawn((ground, physics.with_friction(rubber, f32::NAN), E::friction(1.0)));
    let [on_ice, on_dirt] = [-650.0, 0.0].map(|x| {
        let body = lab.spawn_box(x, 10.0);
        lab.insert(body, (E::friction(0.0), E::moving(Vec2::X * 200.0, 0.0)));
        body
    });
    let [bouncy, dull] = [500.0, 300.0].map(|x| lab.spawn_ball(x, 200.0, 10.0));
    lab.run(55);
    assert!(lab.velocity(on_ice).0.x > 199.0 && lab.velocity(on_dirt).0.x.abs() < 1.0);
    assert!(lab.position(bouncy).y > 40.0 && lab.position(dull).y < 11.0);
}

fn contact_names_its_terrain_and_material<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn((floor(), Transform::from_xyz(0.0, -1000.0, 0.0)));
    let ground = lab.spawn(floor());
    lab.edit(ground, Edit::paint(rectangle(50.0, -20.0, 150.0, 0.0), MaterialId(7)));
    let body = lab.spawn_box(100.0, 12.0);
    lab.run(20);
    let [other] = E::touching(lab.world(), body)[..] else { panic!("expected one contact") };
    let collider = lab.world().get::<TerrainCollider>(other).unwrap();
    assert_eq!((collider.terrain, collider.material), (ground, MaterialId(7)));
}

fn blast_pushes_with_falloff_and_ground_shields<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(Terrain::from_brush(rectangle(-70.0, -100.0, -60.0, 100.0)).unwrap());
    let places = [(55.0, 0.0), (0.0, 80.0), (0.0, -120.0), (-80.0, 0.0)];
    let [near, far, beyond, hidden] = places.map(|(x, y)| {
        let ball = lab.spawn_ball(x, y, 5.0);
        lab.insert(ball, E::weightless());
        ball
    });
    lab.explode(Explosion::new(Vec2::ZERO, 50.0));
    lab.run(240);
    assert!(lab.is_asleep(near), "only pieces are pushed by default");

    lab.settings().blast.all_bodies = true;
    lab.world().write_message(Shockwave::new(Vec2::NAN, 100.0, 100.0));
    lab.explode(Explosion::new(Vec2::ZERO, 50.0));
    for (body, wanted) in
        [(near, Vec2::X * 100.0), (far, Vec2::Y * 50.0), (beyond, Vec2::ZERO), (hidden, Vec2::ZERO)]
    {
        assert_near(lab.velocity(body).0.distance(wanted), 0.0, 0.1);
    }
    lab.world().write_message(Shockwave::new(Vec2::ZERO, 100.0, 400.0).through_ground());
    lab.run(E::UPDATES_TO_FIRST_STEP);
    assert_near(lab.velocity(hidden).0.x, -100.0, 0.1);
}
