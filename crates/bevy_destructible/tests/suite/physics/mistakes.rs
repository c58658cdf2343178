//! What newcomers get wrong, and are told.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Engine, Lab, floor, on_each_engine};
use crate::fixture::{block, ready};
use crate::log::times_logged;

on_each_engine!(
    prop_with_a_collider_of_its_own_is_named,
    missing_main_plugin_is_named,
    shockwave_just_under_the_surface_counts_as_on_it,
);

fn prop_with_a_collider_of_its_own_is_named<E: Engine>() {
    let (mut lab, prop) = (Lab::<E>::new(), || (Prop::default(), block(0.0, 0.0, 9.0, 9.0)));
    assert_eq!(times_logged("`Collider`", || _ = lab.spawn(prop())), 0);
    assert_eq!(times_logged("`Collider`", || _ = lab.spawn((prop(), E::ball(5.0)))), 1);
}

fn missing_main_plugin_is_named<E: Engine>() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    E::install(&mut app, 100.0);
    assert_eq!(times_logged("without `DestructiblePlugin`", || _ = ready(app)), 1);
    assert_eq!(times_logged("Plugin", || _ = Lab::<E>::new()), 0);
}

#[cfg(feature = "avian2d")]
#[test]
fn missing_half_of_the_physics_is_named() {
    let halves: [(&str, fn(&mut App)); 2] = [
        ("add `TerrainAvianPlugin`", |app| _ = app.add_plugins(avian2d::PhysicsPlugins::default())),
        ("add `PhysicsPlugins`", |app| _ = app.add_plugins(TerrainAvianPlugin::default())),
    ];
    for (advice, add) in halves {
        let mut app = App::new();
        add(app.add_plugins((MinimalPlugins, TransformPlugin, DestructiblePlugin::default())));
        assert_eq!(times_logged(advice, || _ = ready(app)), 1);
    }
}

fn shockwave_just_under_the_surface_counts_as_on_it<E: Engine>() {
    for (depth, is_pushed) in [(6.0, true), (14.0, false)] {
        let mut lab = Lab::<E>::new();
        lab.spawn(floor());
        let ball = lab.spawn_ball(40.0, 8.0, 5.0);
        lab.insert(ball, E::weightless());
        lab.run(2);
        lab.world().write_message(Shockwave::new(Vec2::new(0.0, -depth), 100.0, 400.0));
        lab.run(E::UPDATES_TO_FIRST_STEP);
        assert_eq!(lab.velocity(ball).0.x > 100.0, is_pushed, "{depth}");
    }
}
