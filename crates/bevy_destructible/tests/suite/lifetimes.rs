//! Despawning, disabling, re-parenting and replacing, from systems and from observers.

use std::collections::HashSet;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::{ExplosionError, TerrainMesh};
use fastrand::Rng;

use crate::fixture::*;

/// Cuts a bar at x = 1000 into a long part and three pieces.
fn cut_bar_in_four(app: &mut App) -> Entity {
    let bar =
        app.spawn((splitting(block(0.0, 0.0, 400.0, 10.0)), Transform::from_xyz(1000.0, 0.0, 0.0)));
    let cuts = [1250.0, 1300.0, 1350.0]
        .map(|x| [(x, -5.0), (x + 5.0, -5.0), (x + 9.0, 15.0), (x + 4.0, 15.0)]);
    app.explode(carve(Brush::rings(cuts, default())));
    bar
}

#[test]
fn observer_may_despawn_a_new_piece() {
    fn despawn_if_not_first<C: Component>(
        add: On<Add, C>,
        mut commands: Commands,
        mut count: Local<u32>,
    ) {
        *count += 1;
        if *count > 1 {
            commands.entity(add.entity).try_despawn();
        }
    }
    let observers: [fn(&mut App); 3] = [
        |app| _ = app.add_observer(despawn_if_not_first::<Terrain>),
        |app| _ = app.add_observer(despawn_if_not_first::<Transform>),
        |app| _ = app.add_observer(despawn_if_not_first::<TerrainLook>),
    ];
    for observe in observers {
        let mut app = drawing_app();
        observe(&mut app);
        let bar = cut_bar_in_four(&mut app);
        assert_eq!(app.all::<With<Terrain>>(), [bar]);
    }
}

#[test]
fn pieces_keep_their_place_when_an_observer_despawns_their_parent() {
    let mut app = drawing_app();
    app.add_observer(
        |add: On<Add, TerrainPiece>, pieces: Query<&TerrainPiece>, mut commands: Commands| {
            commands.entity(pieces.get(add.entity).unwrap().parent).try_despawn();
        },
    );
    cut_bar_in_four(&mut app);
    let places = app
        .all::<With<Terrain>>()
        .into_iter()
        .map(|it| app.world().get::<Transform>(it).unwrap().translation.x);
    assert_eq!(places.collect::<Vec<_>>(), [1000.0; 3]);
}

#[test]
fn terrain_is_hit_where_its_disabled_parent_puts_it() {
    let mut app = server_app();
    let parent = app.spawn((Transform::from_xyz(500.0, 0.0, 0.0), Disabled));
    let ground = app.spawn((block(0.0, 0.0, 100.0, 100.0), ChildOf(parent)));
    app.explode(carve(rectangle(0.0, 0.0, 20.0, 20.0)));
    app.explode(carve(rectangle(500.0, 0.0, 510.0, 10.0)));
    assert_eq!(app.terrain(ground).area(), 9900.0);
}

#[test]
fn pieces_go_with_a_state_by_one_line() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    enum Screen {
        #[default]
        Playing,
        Menu,
    }

    let mut app = app_with_meshes();
    app.add_plugins((bevy::state::app::StatesPlugin, DestructiblePlugin::default()))
        .init_state::<Screen>();
    app.inherit_on_pieces::<DespawnOnExit<Screen>>();
    let mut app = ready(app);
    app.spawn((splitting(block(0.0, 0.0, 300.0, 10.0)), DespawnOnExit(Screen::Playing)));
    app.explode(Explosion::new(Vec2::new(200.0, 0.0), 20.0));
    assert_eq!(app.all::<With<Terrain>>().len(), 2);
    app.insert_resource(NextState::Pending(Screen::Menu)).update();
    assert_eq!(app.all::<Or<(With<Terrain>, With<TerrainMesh>)>>(), []);
}

#[test]
fn games_own_systems_do_not_match_our_shapes() {
    use bevy_prototype_lyon::prelude::Shape;

    let mut app = drawing_app();
    app.add_observer(|_: On<Add, Shape>| panic!("the game saw a shape"));
    app.spawn(block(0.0, 0.0, 100.0, 100.0));
    app.update();
    assert!(
        drawn(&mut app).iter().any(|drawn| drawn.layer == bevy_destructible::MeshLayer::Outline)
    );
    assert_eq!(app.all::<(With<Transform>, Without<Terrain>)>(), []);
}

#[test]
fn meshes_come_back_when_the_game_despawns_them() {
    let mut app = drawing_app();
    let ground = app.spawn(block(0.0, 0.0, 600.0, 100.0));
    app.update();
    let count = drawn(&mut app).len();
    for lost in [1, count] {
        for mesh in &drawn(&mut app)[..lost] {
            app.world_mut().despawn(mesh.entity);
        }
        app.update();
        assert_eq!((drawn(&mut app).len(), fill_area(&mut app, ground)), (count, 60_000.0));
    }
}

#[derive(Component)]
struct Root;

#[derive(Resource)]
struct Mischief(Rng);

fn slab(rng: &mut Rng) -> Terrain {
    let brush = Brush::rectangle(point(rng, 60.0), [240.0, 30.0], rng.f32() * 3.0);
    splitting(Terrain::from_brush(brush).unwrap())
}

/// Does one thing to a terrain or a parent, now and then.
fn meddle(
    mut mischief: ResMut<Mischief>,
    terrains: Query<Entity, (With<Terrain>, Allow<Disabled>)>,
    roots: Query<Entity, (With<Root>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let rng = &mut mischief.0;
    let (terrain, root) = (
        rng.choice(terrains.iter().collect::<Vec<_>>()),
        rng.choice(roots.iter().collect::<Vec<_>>()),
    );
    let (Some(mut terrain), Some(root)) = (terrain.map(|it| commands.entity(it)), root) else {
        return;
    };
    match rng.u8(..48) {
        0 => terrain.try_despawn(),
        1 => _ = terrain.try_insert(Disabled),
        2..5 => _ = terrain.try_remove::<Disabled>(),
        5 => _ = terrain.try_remove::<ChildOf>(),
        6 => _ = terrain.try_remove::<Terrain>(),
        7 => _ = terrain.try_insert(slab(rng)),
        8 => _ = terrain.try_insert(Transform::from_translation(point(rng, 40.0).extend(0.0))),
        9 => _ = terrain.try_insert(ChildOf(root)),
        10 => {
            _ = commands
                .entity(root)
                .try_insert(Transform::from_rotation(Quat::from_rotation_z(rng.f32())))
        }
        11 if rng.u8(..4) == 0 => commands.entity(root).try_despawn(),
        _ => {}
    }
}

fn meddle_on<E: EntityEvent, C: Component>(_: On<E, C>, mut commands: Commands) {
    commands.queue(|world: &mut World| world.run_system_once(meddle).unwrap());
}

/// The area of each enabled terrain is drawn and can be asked about, and nothing else is.
fn assert_no_orphans(app: &mut App, case: &str) {
    let terrains = app.all::<With<Terrain>>();
    let meshes = drawn(app);
    assert!(meshes.iter().all(|mesh| terrains.contains(&mesh.terrain)), "{case}");
    let mut total = 0.0;
    for terrain in terrains {
        let area = app.terrain(terrain).area();
        assert!((fill_area(app, terrain) - area).abs() < 1e-6, "{case}");
        total += area;
    }
    let asked =
        app.world_mut().run_system_once(|all: TerrainQuery| all.area_of(MaterialId::GROUND));
    assert!((f64::from(asked.unwrap()) - total).abs() <= total * 1e-5, "{case}");
    let empty = app.world().archetypes().empty().len();
    assert_eq!(empty, 0, "{case}: an entity was left without components");
}

#[test]
fn meddling_at_any_moment_gives_no_panic_and_leaves_no_orphan() {
    let mut pieces = 0;
    for seed in seeds(12) {
        let rng = &mut Rng::with_seed(seed);
        let mut app = drawing_app();
        app.add_observer(meddle_on::<Add, Terrain>)
            .add_observer(meddle_on::<Add, TerrainPiece>)
            .add_observer(meddle_on::<Add, TerrainLook>)
            .add_observer(meddle_on::<Add, TerrainMesh>)
            .add_observer(meddle_on::<Remove, Terrain>)
            .add_systems(Update, meddle)
            .add_systems(
                PostUpdate,
                (meddle, meddle.after(DestructibleSystems::Edit).before(DestructibleSystems::Draw)),
            )
            .insert_resource(Mischief(rng.fork()));
        for round in 0..40 {
            if round % 5 == 0 {
                let root = app.spawn((Root, Transform::default(), Visibility::default()));
                app.world_mut().commands().spawn(ChildOf(root)).try_insert(slab(rng));
                app.world_mut().flush();
            }
            app.world_mut().write_message_batch([(); 3].map(|()| any_explosion(rng, 100.0)));
            app.update();
            pieces += app.take::<TerrainEdited>().iter().map(|it| it.pieces.len()).sum::<usize>();
        }
        // What an observer does while meshes are made is drawn in the next frame.
        for _ in 0..3 {
            app.insert_resource(Mischief(Rng::with_seed(0)));
            for root in app.all::<(With<Root>, Allow<Disabled>)>() {
                app.world_mut().entity_mut(root).remove::<Root>();
            }
            app.update();
        }
        assert_no_orphans(&mut app, &format!("seed {seed}"));
    }
    assert!(pieces > seeds(12).count() * 10, "{pieces}");
}

/// Each explosion digs a place of its own, in a level that may be loading, disabled or despawned.
#[cfg(feature = "levels")]
#[test]
fn every_explosion_is_applied_or_fails_once() {
    let level = || Level::from_bytes(&png(200, 20, |_, _| [255; 4]), None, &default()).unwrap();
    let (mut edits, mut failures) = (0, 0);
    for seed in seeds(30) {
        let (rng, mut app) = (&mut Rng::with_seed(seed), drawing_app());
        let handles = [(); 3].map(|()| app.world().resource::<Assets<Level>>().reserve_handle());
        let terrains = handles.clone().map(|handle| app.spawn(TerrainLevel(handle)));
        let arrive = |app: &mut App, handle: &Handle<Level>| {
            let mut levels = app.world_mut().resource_mut::<Assets<Level>>();
            levels.get_or_insert_with(handle, level).unwrap();
        };
        let (mut open, mut settle) = (HashSet::new(), Vec::new());
        for round in 0..36 {
            let which = rng.usize(..3);
            if round >= 30 {
                handles.iter().for_each(|handle| arrive(&mut app, handle));
                app.all::<(With<Terrain>, With<Disabled>)>()
                    .into_iter()
                    .for_each(|it| _ = app.world_mut().entity_mut(it).remove::<Disabled>());
            } else if rng.u8(..12) == 0 {
                arrive(&mut app, &handles[which]);
            } else if let Ok(mut terrain) = app.world_mut().get_entity_mut(terrains[which]) {
                match rng.u8(..24) {
                    0 => terrain.despawn(),
                    1 => _ = terrain.remove::<Terrain>(),
                    2..6 => _ = terrain.insert(Disabled),
                    _ => _ = terrain.remove::<Disabled>(),
                }
            }
            let (x, target) = (round as f32 * 5.0 - 90.0, terrains[rng.usize(..3)]);
            open.insert(
                app.world_mut()
                    .write_message(Explosion::new(Vec2::X * x, 2.0).on(target))
                    .unwrap()
                    .id,
            );
            app.update();
            let (edited, failed) = (app.take::<TerrainEdited>(), app.take::<ExplosionFailed>());
            assert!(failed.iter().all(|failed| failed.error == ExplosionError::NoSuchTerrain));
            (edits, failures) = (edits + edited.len(), failures + failed.len());
            settle.extend(
                edited
                    .iter()
                    .map(|it| it.explosion_id)
                    .chain(failed.iter().map(|it| it.explosion_id)),
            );
        }
        assert!(
            settle.iter().all(|id| open.remove(&id.id)) && open.is_empty(),
            "seed {seed}: {open:?}"
        );
    }
    assert!(edits > 0 && failures > 0);
}
