//! Apps that are given the same explosions stay alike, whatever else differs between them.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use fastrand::Rng;

use crate::fixture::*;

#[derive(Component)]
struct Unrelated;

fn key(app: &App, terrain: Entity) -> TerrainKey {
    *app.world().get(terrain).unwrap()
}

/// Slanted slabs that overlap, and two blocks that share a seam at x = 0.
fn map(rng: &mut Rng) -> Vec<(Terrain, Transform)> {
    let mut slabs: Vec<_> = (0..5)
        .map(|_| {
            let slab = Brush::rectangle(point(rng, 150.0), [300.0, 40.0], rng.f32() * 3.0);
            let place = Transform::from_translation(point(rng, 50.0).extend(0.0));
            (
                Terrain::from_brush(slab).unwrap(),
                place.with_rotation(Quat::from_rotation_z(rng.f32())),
            )
        })
        .collect();
    slabs.extend([-200.0, 0.0].map(|x| (block(x, -420.0, x + 200.0, -400.0), default())));
    slabs.into_iter().map(|(terrain, place)| (splitting(terrain), place)).collect()
}

/// A new app with what the host would send, in any order.
fn joiner(host: &mut App, rng: &mut Rng) -> App {
    let mut all =
        host.world_mut().query::<(&Terrain, &TerrainKey, &Transform, Has<TerrainPiece>)>();
    let mut all: Vec<_> = all.iter(host.world()).collect();
    rng.shuffle(&mut all);
    let mut app = server_app();
    for (terrain, &key, &place, is_piece) in all {
        let entity = app.spawn((Terrain::from_bytes(&terrain.to_bytes()).unwrap(), key, place));
        if is_piece {
            app.world_mut().entity_mut(entity).insert(TerrainPiece::new(Entity::PLACEHOLDER));
        }
    }
    app
}

/// All that the app says about one explosion and some questions, with keys for entities.
fn report(app: &mut App, explosion: &Explosion, at: Vec2) -> String {
    app.explode(explosion.clone());
    let edits: Vec<_> = (app.take::<TerrainEdited>().into_iter())
        .map(|edited| {
            let key = |entity| app.world().get::<TerrainKey>(entity).copied();
            (
                key(edited.terrain),
                edited.pieces.into_iter().map(key).collect::<Vec<_>>(),
                edited.edit,
                edited.change,
            )
        })
        .collect();
    let ask = move |terrain: TerrainQuery| {
        let hits = [
            terrain.ray_cast(at, -at, 900.0),
            terrain.ground_below(Vec2::new(0.0, -390.0), 50.0),
            terrain.circle_cast(at, 6.0, at.perp(), f32::INFINITY),
            terrain.closest_point(at * 3.0, f32::INFINITY),
            terrain.move_and_slide(&Character::new(5.0), at, Vec2::new(9.0, -60.0)).ground,
        ];
        let found = [terrain.solid_at(at).map(|it| it.0), terrain.overlapping_circle(at, 30.0)];
        (hits, found, terrain.push_out(at, 8.0), terrain.area_of(MaterialId::GROUND))
    };
    let (hits, found, push, area) = app.world_mut().run_system_once(ask).unwrap();
    let hits = hits.map(|hit| hit.map(|hit| (key(app, hit.terrain), hit.point, hit.normal)));
    format!("{edits:?} {hits:?} {:?} {push:?} {area}", found.map(|it| it.map(|it| key(app, it))))
}

#[test]
fn server_client_and_joiner_report_the_same_in_the_same_order() {
    let mut pieces = 0;
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let mut apps = vec![server_app(), drawing_app()];
        let mut litter: Vec<_> = (0..40).map(|_| apps[1].spawn(Unrelated)).collect();
        for terrain in map(rng) {
            for _ in 0..4 {
                apps[1].world_mut().despawn(litter.swap_remove(rng.usize(..litter.len())));
            }
            apps.iter_mut().for_each(|app| _ = app.spawn(terrain.clone()));
        }
        for round in 0..50 {
            if round % 20 == 10 {
                let joiner = joiner(&mut apps[0], rng);
                apps.push(joiner);
            }
            litter.extend((0..rng.usize(..4)).map(|_| apps[1].spawn(Unrelated)));
            for _ in 0..rng.usize(..4).min(litter.len()) {
                apps[1].world_mut().despawn(litter.swap_remove(rng.usize(..litter.len())));
            }
            let (explosion, at) = (any_explosion(rng, 200.0), point(rng, 200.0));
            let reports: Vec<_> = apps.iter_mut().map(|app| report(app, &explosion, at)).collect();
            for other in &reports[1..] {
                assert_eq!(*other, reports[0], "seed {seed}, round {round}");
            }
        }
        pieces += apps[0].all::<With<TerrainPiece>>().len();
    }
    assert!(pieces > seeds(4).count() * 10, "{pieces}");
}

#[test]
fn new_solid_goes_to_the_same_terrain_whatever_was_carved_before() {
    let mut host = server_app();
    host.spawn(block(0.0, 0.0, 500.0, 50.0));
    host.spawn(block(800.0, 0.0, 900.0, 50.0));
    host.explode(carve(rectangle(100.0, -10.0, 600.0, 60.0)));
    let mut guest = joiner(&mut host, &mut Rng::with_seed(0));
    for app in [&mut host, &mut guest] {
        app.take::<TerrainEdited>();
        app.explode(Edit::add(Brush::circle([600.0, 0.0], 5.0), MaterialId::GROUND).into());
        let [edited] = app.take::<TerrainEdited>().try_into().unwrap();
        assert_eq!(key(app, edited.terrain), TerrainKey::new(1));
    }
}

#[test]
fn terrains_are_edited_by_key_and_a_clone_comes_last() {
    let mut app = App::new();
    let early = app.spawn(block(0.0, 0.0, 9.0, 9.0));
    app.add_plugins((MinimalPlugins, DestructiblePlugin::default()));
    let [last, first] =
        [7, 3].map(|key| app.spawn((block(0.0, 0.0, 9.0, 9.0), TerrainKey::new(key))));
    let clone = app.world_mut().entity_mut(first).clone_and_spawn();
    app.explode(Explosion::new(Vec2::ZERO, 3.0));
    let edited: Vec<_> = app.take::<TerrainEdited>().iter().map(|edited| edited.terrain).collect();
    assert_eq!(edited, [early, first, last, clone]);
    assert_eq!(key(&app, clone), TerrainKey::new(8));
}

#[test]
fn edit_of_an_outcome_gives_the_same_bits_on_a_copy() {
    let (mut app, rng) = (server_app(), &mut Rng::with_seed(1));
    let mut copy = block(-300.0, -300.0, 300.0, 300.0);
    let place = Transform::from_xyz(3.3, -7.1, 0.0).with_rotation(Quat::from_rotation_z(0.7));
    let ground = app.spawn((copy.clone(), place.with_scale(Vec3::new(-1.3, 0.9, 1.0))));
    for _ in 0..50 {
        app.explode(any_explosion(rng, 200.0));
        for edited in app.take::<TerrainEdited>() {
            copy.edit(&edited.edit).unwrap();
        }
    }
    assert_eq!(*app.terrain(ground), copy);
}
