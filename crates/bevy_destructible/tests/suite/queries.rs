//! Queries in world space, over terrains that are placed in every way.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

const ROCK: MaterialId = MaterialId(2);

/// A server: no `TransformPlugin`, so `GlobalTransform` never changes.
fn server() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DestructiblePlugin::default()));
    app
}

fn square(side: f32) -> Terrain {
    Terrain::from_brush(Brush::rectangle(Vec2::ZERO, Vec2::splat(side), 0.0)).unwrap()
}

fn ask<T: 'static>(
    app: &mut App,
    question: impl Fn(&TerrainQuery) -> T + Send + Sync + 'static,
) -> T {
    app.world_mut().run_system_once(move |terrain: TerrainQuery| question(&terrain)).unwrap()
}

#[test]
fn queries_name_the_nearest_terrain() {
    let mut app = server();
    let far = app.world_mut().spawn((square(20.0), Transform::from_xyz(200.0, 0.0, 0.0))).id();
    let mut rock = square(20.0);
    rock.edit(&Edit::paint(Brush::circle(Vec2::ZERO, 50.0), ROCK)).unwrap();
    let near = app.world_mut().spawn((rock, Transform::from_xyz(100.0, 0.0, 0.0))).id();

    let hit =
        ask(&mut app, |terrain| terrain.ray_cast(Vec2::ZERO, Vec2::X, f32::INFINITY)).unwrap();
    assert_eq!(
        (hit.terrain, hit.distance, hit.normal, hit.material),
        (near, 90.0, Vec2::NEG_X, ROCK)
    );
    let hit = ask(&mut app, |terrain| terrain.ground_below(Vec2::new(195.0, 50.0), 100.0)).unwrap();
    assert_eq!((hit.terrain, hit.point), (far, Vec2::new(195.0, 10.0)));
    assert_eq!(ask(&mut app, |terrain| terrain.solid_at(Vec2::new(95.0, 5.0))), Some((near, ROCK)));
    assert_eq!(ask(&mut app, |terrain| terrain.material_at(Vec2::ZERO)), MaterialId::AIR);
    assert_eq!(
        ask(&mut app, |terrain| terrain.overlapping_circle(Vec2::new(180.0, 0.0), 11.0)),
        Some(far)
    );
    let triangle = [Vec2::new(50.0, -50.0), Vec2::new(150.0, -50.0), Vec2::new(100.0, 90.0)];
    assert_eq!(ask(&mut app, move |terrain| terrain.overlapping_polygon(&triangle)), Some(near));
}

#[test]
fn circles_stay_round_on_stretched_turned_and_mirrored_terrain() {
    for scale in [Vec2::new(4.0, 0.5), Vec2::new(-4.0, 0.5), Vec2::new(4.0, -0.5)] {
        let mut app = server();
        let pose = Transform::from_xyz(30.0, 70.0, 0.0).with_rotation(Quat::from_rotation_z(0.4));
        let parent = app.world_mut().spawn(pose).id();
        app.world_mut().spawn((
            square(100.0),
            Transform::from_scale(scale.extend(1.0)),
            ChildOf(parent),
        ));
        let at = move |x, y| pose.transform_point(Vec3::new(x, y, 0.0)).xy();
        let up = pose.up().xy();

        ask(&mut app, move |terrain| {
            let hit = terrain.circle_cast(at(0.0, 125.0), 10.0, -up, 500.0).unwrap();
            assert!((hit.distance - 90.0).abs() < 1e-3 && hit.normal.distance(up) < 1e-5);
            let corner = terrain.closest_point(at(203.0, 29.0), 50.0).unwrap();
            assert!(
                (corner.distance - 5.0).abs() < 1e-3
                    && corner.point.distance(at(200.0, 25.0)) < 1e-3
            );
            assert!(terrain.overlaps_circle(at(203.0, 29.0), 5.01));
            assert!(!terrain.overlaps_circle(at(203.0, 29.0), 4.99));
            // Before stretching, the nearest way out is to the side.
            assert!(terrain.push_out(at(160.0, 5.0), 10.0).unwrap().distance(up * 30.0) < 0.01);
            assert!((terrain.area_of(MaterialId::GROUND) - 20_000.0).abs() < 0.1);

            let worm = Character::new(8.0);
            let landed = terrain.move_and_slide(&worm, at(0.0, 60.0), Vec2::new(0.0, -100.0));
            let walked = terrain.move_and_slide(&worm, landed.position, Vec2::new(50.0, -1.0));
            assert!((walked.position - landed.position).distance(-up.perp() * 50.0) < 0.01);
            assert!(walked.ground.unwrap().normal.distance(up) < 1e-5);
            let places =
                terrain.standing_places(&worm, Rect::new(-100.0, -500.0, 100.0, 500.0), 30.0);
            assert_eq!(places.len(), 7);
            assert!(places.iter().all(|&place| ((place - at(0.0, 33.0)).dot(up)).abs() < 0.01));
        });
    }
}

#[test]
fn character_walks_from_one_terrain_onto_another_in_a_system_that_moves_transforms() {
    #[derive(Component)]
    struct Worm(Option<Entity>);

    let mut app = server();
    app.world_mut().spawn((square(100.0), Transform::from_xyz(0.0, -50.0, 0.0)));
    let second = app.world_mut().spawn((square(100.0), Transform::from_xyz(90.0, -47.0, 0.0))).id();
    let worm = app.world_mut().spawn((Worm(None), Transform::from_xyz(0.0, 8.0, 0.0))).id();
    app.add_systems(Update, |terrain: TerrainQuery, worm: Single<(&mut Worm, &mut Transform)>| {
        let (mut worm, mut transform) = worm.into_inner();
        let moved = terrain.move_and_slide(
            &Character::new(8.0),
            transform.translation.xy(),
            Vec2::new(1.0, -1.0),
        );
        transform.translation = moved.position.extend(0.0);
        worm.0 = Some(moved.ground.unwrap().terrain);
    });
    for _ in 0..100 {
        app.update();
    }
    assert_eq!(app.world().get::<Worm>(worm).unwrap().0, Some(second));
    let position = app.world().get::<Transform>(worm).unwrap().translation;
    assert!(position.x > 98.0 && (position.y - 11.0).abs() < 0.01, "{position}");
}

#[test]
fn queries_follow_moves_and_skip_flat_and_filtered_terrains() {
    let mut app = server();
    let entity = app.world_mut().spawn(square(20.0)).id();
    app.world_mut().spawn((square(1000.0), Transform::from_scale(Vec3::ZERO)));
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = 300.0;
    app.update();
    assert_eq!(
        ask(&mut app, |terrain| terrain.closest_point(Vec2::ZERO, 1e9)).unwrap().distance,
        290.0
    );
    let filtered = |terrain: TerrainQuery<With<Name>>| terrain.closest_point(Vec2::ZERO, 1e9);
    assert_eq!(app.world_mut().run_system_once(filtered).unwrap(), None);
}

#[test]
fn queries_follow_a_lift_at_each_tick_of_the_plugins_schedule() {
    #[derive(bevy::ecs::schedule::ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Tick;
    #[derive(Resource, Default)]
    struct Heights(Vec<f32>);

    let ask = |terrain: TerrainQuery, mut heights: ResMut<Heights>| {
        heights.0.push(terrain.ground_below(Vec2::Y * 99.0, 999.0).unwrap().point.y - 10.0);
    };
    let rise = |mut lift: Single<&mut Transform, With<Terrain>>| lift.translation.y += 1.0;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DestructiblePlugin::new(Tick)))
        .init_resource::<Heights>()
        .add_systems(Tick, (ask, rise).chain().before(DestructibleSystems::Edit))
        .add_systems(Update, |world: &mut World| (0..4).for_each(|_| world.run_schedule(Tick)));
    app.world_mut().spawn(square(20.0));
    (0..2).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Heights>().0[..5], [0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn query_sees_a_direct_edit_at_once_also_within_one_system() {
    let mut app = server();
    app.world_mut().spawn(square(20.0));
    app.update();
    let system = |mut both: ParamSet<(TerrainQuery, Query<&mut Terrain>)>| {
        [500.0, -900.0].map(|x| {
            let before = both.p0().material_at(Vec2::X * x);
            both.p1()
                .single_mut()
                .unwrap()
                .edit(&Edit::add(Brush::circle(Vec2::X * x, 5.0), ROCK))
                .unwrap();
            (before, both.p0().material_at(Vec2::X * x))
        })
    };
    assert_eq!(app.world_mut().run_system_once(system).unwrap(), [(MaterialId::AIR, ROCK); 2]);
}

#[test]
fn explosion_at_a_hit_cuts_a_terrain_that_has_moved_on() {
    let mut app = server();
    let target = app.world_mut().spawn((square(20.0), Transform::from_xyz(100.0, 0.0, 0.0))).id();
    let hit = ask(&mut app, |terrain| terrain.ray_cast(Vec2::ZERO, Vec2::X, 500.0)).unwrap();
    let moved = Transform::from_xyz(400.0, 30.0, 0.0).with_rotation(Quat::from_rotation_z(1.0));
    *app.world_mut().get_mut(target).unwrap() = moved;
    app.world_mut().write_message(Explosion::new(hit.point, 2.0).at(hit));
    app.update();
    let terrain = app.world().get::<Terrain>(target).unwrap();
    assert_eq!([-9.0, -7.0].map(|x| terrain.material_at([x, 0.0]).is_solid()), [false, true]);
}

#[test]
fn answers_are_those_of_one_group_of_all_terrains() {
    use terrain_core::{Affine, Point, TerrainGroup};

    use crate::fixture::{point, seeds};

    for seed in seeds(6) {
        let (rng, mut app) = (&mut fastrand::Rng::with_seed(seed), server());
        let all: Vec<_> = (0..150)
            .map(|_| {
                let brush =
                    Brush::rectangle(point(rng, 30.0), point(rng, 60.0).abs() + 1.0, rng.f32());
                let (terrain, at) =
                    (Terrain::from_brush(brush).unwrap(), point(rng, 400.0).round());
                let entity = app.world_mut().spawn(terrain.clone()).id();
                app.world_mut().get_mut::<Transform>(entity).unwrap().translation = at.extend(0.0);
                (entity, terrain, Affine { translation: at.into(), ..default() })
            })
            .collect();
        app.update();
        let group = TerrainGroup::new(all.iter().map(|(_, terrain, map)| (&terrain.0, *map)));
        for _ in 0..60 {
            let (at, way, worm) = (point(rng, 600.0), point(rng, 90.0), Character::new(6.0));
            let (hits, push, moved) = ask(&mut app, move |terrain| {
                let hits = [
                    terrain.ray_cast(at, way, f32::INFINITY),
                    terrain.circle_cast(at, 9.0, way, 200.0),
                    terrain.closest_point(at * 2.0, f32::INFINITY),
                ];
                (hits, terrain.push_out(at, 40.0), terrain.move_and_slide(&worm, at, way).position)
            });
            let expected = [
                group.ray_cast(at, way, f64::INFINITY),
                group.circle_cast(at, 9.0, way, 200.0),
                group.closest_point(at * 2.0, f64::INFINITY),
            ];
            assert_eq!(
                hits.map(|hit| hit.map(|hit| (hit.terrain, hit.point))),
                expected.map(|hit| hit.map(|hit| (all[hit.terrain].0, hit.point.into())))
            );
            assert_eq!(push, group.push_out(at, 40.0).map(Point::into));
            assert_eq!(moved, group.move_and_slide(&worm, at, way).position.into());
        }
    }
}

#[test]
fn buried_character_comes_out_over_ground_that_is_far_below_in_another_terrain() {
    for side in [-1.0, 1.0] {
        let mut app = server();
        app.world_mut()
            .spawn(Terrain::from_brush(Brush::rectangle(Vec2::ZERO, [40.0, 900.0], 0.0)).unwrap());
        app.world_mut().spawn((square(100.0), Transform::from_xyz(side * 60.0, -5000.0, 0.0)));
        let moved = ask(&mut app, |terrain| {
            terrain.move_and_slide(&Character::new(9.0), Vec2::ZERO, Vec2::ZERO)
        });
        assert_eq!(moved.position.round(), Vec2::X * 29.0 * side);
    }
}

#[test]
fn skipped_materials_are_air_to_every_query_of_every_terrain() {
    let mut app = server();
    let mut glass = square(20.0);
    glass.edit(&Edit::paint(Brush::circle(Vec2::ZERO, 50.0), ROCK)).unwrap();
    app.world_mut().spawn((glass, Transform::from_xyz(100.0, 0.0, 0.0)));
    let wall = app.world_mut().spawn((square(20.0), Transform::from_xyz(200.0, 0.0, 0.0))).id();
    let answers = |terrain: &TerrainQuery| {
        let mut picture = [MaterialId::AIR; 3];
        terrain.materials_in(Rect::new(-50.0, -5.0, 250.0, 5.0), 3, &mut picture);
        (
            terrain.ray_cast(Vec2::ZERO, Vec2::X, 999.0).unwrap().distance,
            terrain.overlaps_circle(Vec2::new(100.0, 0.0), 3.0),
            terrain.area_of(ROCK),
            terrain.visible_from(Vec2::ZERO, 300.0).contains(&Vec2::new(190.0, 10.0)),
            picture.map(|material| material.0),
        )
    };
    assert_eq!(ask(&mut app, answers), (90.0, true, 400.0, false, [0, 2, 1]));
    let through = ask(&mut app, move |terrain| answers(&terrain.skipping([ROCK])));
    assert_eq!(through, (190.0, false, 0.0, true, [0, 0, 1]));
    let hit = ask(&mut app, |terrain| terrain.skipping([ROCK]).closest_point(Vec2::ZERO, 999.0));
    assert_eq!(hit.unwrap().terrain, wall);
}

#[test]
fn a_tall_character_rides_a_lift_down_and_sideways_until_it_is_gone() {
    const TALL: Character = Character::new(2.0).with_height(200.0);
    let mut app = server();
    let lift = app.world_mut().spawn((square(20.0), Transform::default())).id();
    let land = |terrain: &TerrainQuery| terrain.move_and_slide(&TALL, Vec2::Y * 110.5, Vec2::NEG_Y);
    let mut moved = ask(&mut app, land);
    for frame in 1..=20 {
        let place = Vec2::new(300.0, -500.0) * frame as f32;
        app.world_mut().get_mut::<Transform>(lift).unwrap().translation = place.extend(0.0);
        app.update();
        moved = ask(&mut app, move |terrain| {
            let carried = terrain.ride(&TALL, moved.position, moved.ground.unwrap());
            terrain.move_and_slide(&TALL, carried, Vec2::NEG_Y * 0.1)
        });
        assert!(moved.position.distance(place + Vec2::Y * 110.0) < 0.05, "{frame}: {moved:?}");
    }
    app.world_mut().despawn(lift);
    let left =
        ask(&mut app, move |terrain| terrain.ride(&TALL, moved.position, moved.ground.unwrap()));
    assert_eq!(left, moved.position);
}
