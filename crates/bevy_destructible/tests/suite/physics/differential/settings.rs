//! Components on the ground, and bodies that are locked or joined. Lifting is on, as in a game.

use bevy::prelude::*;

use super::{Ground, Scene};
use crate::physics::{Engine, Lab, assert_near, floor, on_each_engine};
use bevy_destructible::prelude::*;

on_each_engine!(
    ground_that_is_a_sensor_or_disabled_lets_bodies_through,
    ground_hears_once_of_a_body_that_crosses_its_tiles,
    locked_or_pinned_wheel_stays_under_the_surface,
    shockwave_moves_only_free_axes,
    buried_bodies_come_out_along_free_axes_and_with_what_is_joined_to_them,
);

fn ground_that_is_a_sensor_or_disabled_lets_bodies_through<E: Engine>() {
    let switches: [fn(EntityWorldMut, bool); 3] =
        [switch::<E::Sensor>, switch::<E::ColliderDisabled>, switch::<E::BodyDisabled>];
    for (at, switch) in switches.into_iter().enumerate() {
        for is_body in [false, true] {
            let [found, wanted] = Scene::FLAT.on_both::<E, _>(|lab, ground| {
                lab.settings().lift_buried_bodies = true;
                if is_body {
                    lab.insert(ground[0], E::fixed());
                }
                switch(lab.world().entity_mut(ground[0]), true);
                let falling = lab.spawn_box(100.0, 15.0);
                lab.run(30);
                let (fallen, touches) =
                    (lab.position(falling).y, E::touching(lab.world(), falling));
                switch(lab.world().entity_mut(ground[0]), false);
                let landing = lab.spawn_box(-100.0, 15.0);
                lab.run(30);
                (fallen, lab.position(landing).y, at == 0 && !touches.is_empty())
            });
            assert!(wanted.0 < -100.0 && wanted.1 > 9.0, "{at}: {wanted:?}");
            assert_near(found.0, wanted.0, 0.01);
            assert_near(found.1, wanted.1, 0.1);
            assert_eq!(found.2, wanted.2);
        }
    }
}

fn switch<C: Component + Default>(mut entity: EntityWorldMut, is_on: bool) {
    _ = if is_on { entity.insert(C::default()) } else { entity.remove::<C>() };
}

/// Rolls a ball over two tile borders and takes it away, and lists each change of what the ground
/// touches.
fn roll_across<E: Engine>(lab: &mut Lab<E>, ground: Entity) -> Vec<usize> {
    lab.insert(ground, E::listening());
    let ball = lab.spawn_ball(-50.0, 30.0, 10.0);
    // Avian notices that a collider listens only when the collider is inserted.
    lab.insert(ball, (E::moving(Vec2::X * 400.0, -40.0), E::listening(), E::ball(10.0)));
    let mut counts = Vec::new();
    for step in 0..65 {
        if step == 60 {
            assert!(lab.position(ball).x > 300.0);
            lab.insert(ball, Transform::from_xyz(0.0, 500.0, 0.0));
        }
        lab.run(1);
        let touching = E::touching(lab.world(), ground);
        assert!(touching.iter().all(|&other| other == ball));
        counts.push(touching.len());
    }
    counts.dedup();
    counts
}

fn ground_hears_once_of_a_body_that_crosses_its_tiles<E: Engine>() {
    let both = Scene::FLAT.on_both::<E, _>(|lab, ground| roll_across(lab, ground[0]));
    assert_eq!(both, [[0, 1, 0]; 2]);
}

#[cfg(feature = "avian2d")]
#[test]
fn observers_on_the_ground_see_one_start_and_one_end() {
    use avian2d::prelude::{CollisionEnd, CollisionStart};

    #[derive(Resource, Default)]
    struct Seen(Vec<(&'static str, bool)>);

    let both = Scene::FLAT.on_both::<crate::physics::engines::avian::Avian, _>(|lab, ground| {
        lab.app.init_resource::<Seen>();
        (lab.world().entity_mut(ground[0]))
            .observe(|it: On<CollisionStart>, mut seen: ResMut<Seen>| {
                seen.0.push(("start", it.body2 == Some(it.collider2)));
            })
            .observe(|it: On<CollisionEnd>, mut seen: ResMut<Seen>| {
                seen.0.push(("end", it.body2 == Some(it.collider2)));
            });
        roll_across(lab, ground[0]);
        lab.world().resource::<Seen>().0.clone()
    });
    assert_eq!(both, [[("start", true), ("end", true)]; 2]);
}

fn locked_or_pinned_wheel_stays_under_the_surface<E: Engine>() {
    let paths = |ground, lifts| {
        Scene::FLAT.on::<E, Vec<_>>(ground, |lab, _| {
            lab.settings().lift_buried_bodies = lifts;
            let wheels = [-400.0, -256.0, 100.0, 256.0].map(|x| lab.spawn_ball(x, -5.0, 20.0));
            lab.insert(wheels[0], E::locked(true, true));
            lab.insert(wheels[1], E::locked(false, true));
            for (wheel, x) in [(wheels[2], 100.0), (wheels[3], 256.0)] {
                let axle = lab.spawn((E::fixed(), Transform::from_xyz(x, -5.0, 0.0)));
                E::pin(lab.world(), (axle, Vec2::ZERO), (wheel, Vec2::ZERO));
            }
            let step = |_| {
                lab.run(1);
                wheels.map(|wheel| lab.position(wheel))
            };
            (0..40).map(step).collect()
        })
    };
    let found = paths(Ground::Terrain, true);
    // Rapier's contacts fight a joint, on any ground, so the pinned wheels need not keep still.
    assert_eq!(found, paths(Ground::Terrain, false));
    for (found, wanted) in found.into_iter().zip(paths(Ground::Solid, true)) {
        assert_eq!([found[0], found[1]], [wanted[0], wanted[1]]);
    }
}

fn shockwave_moves_only_free_axes<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let locks = [(true, true), (true, false), (false, true)];
    let bodies = locks.map(|(x, y)| {
        let body = lab.spawn_ball(30.0, 30.0, 5.0);
        lab.insert(body, (E::locked(x, y), E::weightless(), E::layers(2, 1)));
        body
    });
    lab.run(2);
    lab.world().write_message(Shockwave::new(Vec2::ZERO, 100.0, 400.0));
    lab.run(10);
    let stayed = bodies.map(|body| (lab.position(body).x == 30.0, lab.position(body).y == 30.0));
    assert_eq!(stayed, locks);
}

fn buried_bodies_come_out_along_free_axes_and_with_what_is_joined_to_them<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn((floor(), Transform::from_rotation(Quat::from_rotation_z(0.2))));
    let piston = lab.spawn_box(0.0, -100.0);
    lab.insert(piston, E::locked(true, false));
    let [low, high] = [(-300.0, -160.0), (-300.0, -40.0)].map(|(x, y)| lab.spawn_box(x, y));
    E::pin(lab.world(), (low, Vec2::Y * 120.0), (high, Vec2::ZERO));
    lab.run(2);
    assert!(lab.position(piston).x == 0.0 && lab.position(piston).y > 9.0);
    assert!(lab.position(low).y > -60.0 && lab.velocity(high).0.length() < 50.0);
    assert_near(lab.position(low).distance(lab.position(high)), 120.0, 0.5);
}
