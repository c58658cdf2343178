//! Explosions in world space, and the messages that answer them.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_destructible::ExplosionError;
use bevy_destructible::prelude::*;

use crate::fixture::*;

#[test]
fn result_names_the_terrain_the_explosion_the_place_and_the_area() {
    let mut app = server_app();
    let player = app.spawn(());
    let transform = Transform::from_xyz(1000.0, 0.0, 5.0).with_scale(Vec3::splat(2.0));
    let ground = app.spawn((block(-100.0, -100.0, 100.0, 0.0), transform));
    let explosion = carve(rectangle(990.0, -20.0, 1030.0, 50.0)).by(player);
    let id = app.world_mut().write_message(explosion.clone()).unwrap();
    app.update();

    let [edited] = app.take::<TerrainEdited>().try_into().unwrap();
    assert_eq!((edited.terrain, edited.explosion_id), (ground, id));
    assert_eq!(edited.explosion, explosion);
    assert_eq!(edited.explosion.source, Some(player));
    assert_eq!((edited.total_removed(), edited.removed(MaterialId::GROUND)), (800.0, 800.0));
    assert_eq!(edited.change.total_removed(), 200.0);
    let crater = Rect::new(990.0, -20.0, 1030.0, 0.0);
    assert_eq!(edited.bounds, crater);
    assert_eq!(edited.to_world(Vec2::new(5.0, -5.0)), Vec2::new(1010.0, -10.0));
}

#[test]
fn miss_is_silent_and_leaves_the_component_unchanged() {
    let mut app = server_app();
    let ground = app.spawn(block(0.0, 0.0, 100.0, 100.0));
    app.explode(Explosion::new(Vec2::splat(50.0), 30.0));
    app.take::<TerrainEdited>();
    let last_changed = app.terrain_mut(ground).last_changed();

    app.explode(Explosion::new(Vec2::splat(50.0), 10.0));
    app.explode(Explosion::new(Vec2::splat(1e30), 10.0));
    assert!(app.take::<TerrainEdited>().is_empty());
    assert!(app.take::<ExplosionFailed>().is_empty());
    assert_eq!(app.terrain_mut(ground).last_changed(), last_changed);
}

#[test]
fn explosion_hits_every_terrain_that_it_overlaps_or_only_the_chosen_one() {
    let mut app = server_app();
    let [a, b] = [(); 2].map(|()| app.spawn(block(0.0, 0.0, 100.0, 100.0)));
    let far = app.spawn(block(500.0, 0.0, 600.0, 100.0));
    app.explode(carve(rectangle(10.0, 10.0, 20.0, 20.0)));
    app.explode(carve(rectangle(50.0, 50.0, 70.0, 70.0)).on(b));
    assert_eq!([a, b, far].map(|entity| app.terrain(entity).area()), [9900.0, 9500.0, 10_000.0]);
}

#[test]
fn added_solid_goes_to_one_terrain_the_touched_or_else_the_nearest() {
    let mut app = server_app();
    let large = app.spawn(block(0.0, 0.0, 300.0, 300.0));
    app.terrain_mut(large).edit(&Edit::carve(rectangle(100.0, 100.0, 200.0, 200.0))).unwrap();
    let inner = app.spawn(block(140.0, 140.0, 160.0, 160.0));
    let far = app.spawn(block(1000.0, 0.0, 1100.0, 100.0));

    for (brush, expected) in [
        (rectangle(155.0, 145.0, 170.0, 155.0), inner),
        (rectangle(110.0, 110.0, 120.0, 120.0), large),
        (rectangle(900.0, 0.0, 910.0, 10.0), far),
    ] {
        app.explode(Edit::add(brush, MaterialId(3)).into());
        let [edited] = app.take::<TerrainEdited>().try_into().unwrap();
        assert_eq!((edited.terrain, edited.added(MaterialId(3))), (expected, 100.0));
    }
}

#[test]
fn empty_terrain_can_be_added_to() {
    let mut app = server_app();
    let ground = app.spawn(Terrain::default());
    app.explode(Edit::add(rectangle(50.0, 50.0, 60.0, 60.0), MaterialId::GROUND).into());
    assert_eq!(app.terrain(ground).area(), 100.0);
}

#[test]
fn power_and_materials_limit_an_explosion() {
    let (clay, rock) = (MaterialId(2), MaterialId(3));
    let mut ground = block(0.0, 0.0, 30.0, 10.0);
    ground.edit(&Edit::paint(rectangle(10.0, 0.0, 20.0, 10.0), clay)).unwrap();
    ground.edit(&Edit::paint(rectangle(20.0, 0.0, 30.0, 10.0), rock)).unwrap();
    ground.set_hardness(rock, Hardness::Breakable(5.0)).unwrap();
    let mut app = server_app();
    let ground = app.spawn(ground);
    app.explode(Explosion::new(Vec2::ZERO, 99.0).with_power(2.0).only([clay, rock]));
    let areas = [MaterialId::GROUND, clay, rock].map(|id| app.terrain(ground).area_of(id));
    assert_eq!(areas, [100.0, 0.0, 100.0]);
}

/// Checks against Bevy's own propagated transform that the crater is round in the world.
fn assert_round_crater(app: &App, ground: Entity, center: Vec2, radius: f32) {
    let to_local = app.world().get::<GlobalTransform>(ground).unwrap().affine().inverse();
    for step in 0..24 {
        let direction = Vec2::from_angle(step as f32 * PI / 12.0);
        for (share, expected) in [(0.97, MaterialId::AIR), (1.03, MaterialId::GROUND)] {
            let point =
                to_local.transform_point3((center + direction * radius * share).extend(0.0));
            assert_eq!(app.terrain(ground).material_at(point.xy()), expected);
        }
    }
}

#[test]
fn crater_is_right_under_every_transform_in_the_frame_of_spawning_or_moving() {
    let transforms = [
        Transform::IDENTITY,
        Transform::from_xyz(70.0, -30.0, 9.0),
        Transform::from_rotation(Quat::from_rotation_z(1.0)),
        Transform::from_scale(Vec3::new(3.0, 0.5, 1.0)),
        Transform::from_xyz(20.0, 0.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)),
        Transform::from_rotation(Quat::from_rotation_y(PI)),
    ];
    let center = Vec2::new(33.0, 21.0);
    for (own, of_parent) in transforms.iter().flat_map(|a| transforms.map(|b| (*a, b))) {
        let mut app = server_app();
        let solid = block(-900.0, -900.0, 900.0, 900.0);
        let [new_parent, old_parent] = [(); 2].map(|()| app.spawn(Transform::IDENTITY));
        let moved = app.spawn((solid.clone(), ChildOf(old_parent)));
        app.update();

        app.world_mut().entity_mut(moved).insert(own);
        for parent in [new_parent, old_parent] {
            app.world_mut().entity_mut(parent).insert(of_parent);
        }
        let spawned = app.spawn((solid, own, ChildOf(new_parent)));
        app.explode(Explosion::new(center, 25.0));
        assert_round_crater(&app, moved, center, 25.0);
        assert_round_crater(&app, spawned, center, 25.0);
    }
}

#[test]
fn untransformed_terrain_gets_the_same_bits_as_a_direct_edit() {
    let mut direct = block(0.0, 0.0, 100.0, 100.0);
    let mut app = server_app();
    let ground = app.spawn(direct.clone());
    let explosion = Explosion::new(Vec2::new(41.3, 88.7), 27.1);
    direct.edit(&explosion.edit).unwrap();
    app.explode(explosion);
    assert_eq!(app.terrain(ground).checksum(), direct.checksum());
}

#[test]
fn bad_explosions_are_reported_and_skipped_and_later_ones_still_apply() {
    let mut app = server_app();
    let ground = app.spawn(block(0.0, 0.0, 100.0, 100.0));
    let flat = app.spawn((block(0.0, 0.0, 100.0, 100.0), Transform::from_scale(Vec3::X)));
    let no_terrain = app.spawn(());
    app.world_mut().write_message_batch([
        Explosion::new(Vec2::NAN, 10.0),
        Explosion::new(Vec2::ZERO, -1.0),
        Explosion::new(Vec2::ZERO, f32::INFINITY),
        Explosion::new(Vec2::ZERO, 10.0).with_power(f32::NAN),
        Edit::add(rectangle(1e20, 0.0, 2e20, 1.0), MaterialId::GROUND).into(),
        Explosion::new(Vec2::ZERO, 10.0).on(no_terrain),
        Explosion::new(Vec2::ZERO, 10.0).on(flat),
    ]);
    app.explode(carve(rectangle(0.0, 0.0, 10.0, 10.0)));

    let errors: Vec<_> = app.take::<ExplosionFailed>().into_iter().map(|f| f.error).collect();
    assert!(errors[..5].iter().all(|error| matches!(error, ExplosionError::Edit(_))), "{errors:?}");
    assert_eq!(errors[5..], [ExplosionError::NoSuchTerrain, ExplosionError::FlatTransform]);
    assert_eq!([ground, flat].map(|entity| app.terrain(entity).area()), [9900.0, 10_000.0]);
}

#[test]
fn bad_explosion_is_reported_also_when_it_reaches_no_terrain() {
    let mut app = server_app();
    app.explode(Explosion::new(Vec2::ZERO, 10.0).with_power(f32::NAN));
    app.explode(Edit::paint(rectangle(0.0, 0.0, 1.0, 1.0), MaterialId::AIR).into());
    assert_eq!(app.take::<ExplosionFailed>().len(), 2);
}

#[test]
fn adding_with_no_terrain_is_reported() {
    let mut app = server_app();
    app.explode(Edit::add(rectangle(0.0, 0.0, 1.0, 1.0), MaterialId::GROUND).into());
    let [failed] = app.take::<ExplosionFailed>().try_into().unwrap();
    assert_eq!(failed.error, ExplosionError::NothingToAddTo);
}
