//! Colliders are caches, whatever is cloned, despawned or still loading.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{
    Engine, Lab, assert_near, calm, cut_the_post, floor, on_each_engine, only_piece, post_with,
    rectangle,
};

on_each_engine!(
    despawned_colliders_come_back,
    clone_has_colliders_of_its_own_only,
    pieces_go_with_a_scaled_level_root,
    meddling_observers_leave_no_orphans,
    scaled_body_is_solid_inside,
);

fn despawned_colliders_come_back<E: Engine>() {
    for is_body in [false, true] {
        let mut lab = Lab::<E>::new();
        let ground = lab.spawn(floor());
        if is_body {
            lab.insert(ground, E::kinematic());
        }
        let body = lab.spawn_box(100.0, 10.0);
        lab.run(10);
        for collider in lab.colliders_of(ground) {
            lab.world().despawn(collider);
        }
        lab.run(30);
        assert_eq!((lab.colliders_of(ground).len(), E::collider_count(lab.world())), (14, 15));
        assert_near(lab.position(body).y, 10.0, 0.6);
    }
}

fn clone_has_colliders_of_its_own_only<E: Engine>() {
    for is_linked in [false, true] {
        let mut lab = Lab::<E>::new();
        let original = lab.spawn((floor(), E::kinematic()));
        lab.run(2);
        let clone = lab.world().entity_mut(original).clone_and_spawn_with_opt_out(move |cloner| {
            cloner.linked_cloning(is_linked);
        });
        lab.insert(clone, Transform::from_xyz(2000.0, 0.0, 0.0));
        lab.edit(clone, Edit::carve(rectangle(50.0, -40.0, 150.0, 0.0)));
        let [on_original, in_crater] = [100.0, 2100.0].map(|x| lab.spawn_box(x, 10.0));
        lab.run(60);
        assert_eq!([original, clone].map(|it| lab.colliders_of(it).len()), [14, 14]);
        assert_eq!(E::collider_count(lab.world()), 30);
        assert_near(lab.position(on_original).y, 10.0, 0.6);
        assert_near(lab.position(in_crater).y, -30.0, 0.6);
    }
}

fn pieces_go_with_a_scaled_level_root<E: Engine>() {
    let mut lab = calm::<E>();
    let root = lab.spawn(Transform::from_scale(Vec3::splat(2.0)));
    lab.spawn((post_with(rectangle(-50.0, 100.0, 50.0, 120.0)), ChildOf(root)));
    lab.explode(Edit::carve(rectangle(-12.0, 0.0, 12.0, 200.0)));
    let piece = only_piece(&mut lab);
    assert!(lab.world().get::<ChildOf>(piece).is_none());
    lab.explode(Explosion::from(Edit::carve(rectangle(20.0, 0.0, 30.0, 300.0))).on(piece));
    assert_eq!(lab.all::<TerrainPiece>().len(), 2);
    lab.world().despawn(root);
    lab.run(1);
    assert_eq!((lab.all::<Terrain>().len(), E::collider_count(lab.world())), (0, 0));
}

fn scaled_body_is_solid_inside<E: Engine>() {
    // No `f32` is the inverse of this.
    let inexact = |scale: &f32| {
        let near = scale.recip();
        [near, near.next_up(), near.next_down()].iter().all(|inverse| inverse * scale != 1.0)
    };
    let scale = (1..1000).map(|it| 1.0 + it as f32 / 1000.0).find(inexact).unwrap();
    let mut lab = Lab::<E>::new();
    lab.spawn((floor(), E::kinematic(), Transform::from_scale(Vec3::splat(scale))));
    lab.run(2);
    assert!(E::contains(lab.world(), Vec2::new(100.0, -400.0)));
}

/// On every third event, does one of the things that a game might, to the entity or to a terrain.
fn meddle<V: EntityEvent, B: Bundle>(app: &mut App, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    app.add_observer(
        move |event: On<V, B>, terrains: Query<Entity, With<Terrain>>, mut commands: Commands| {
            let terrain = rng.choice(terrains.iter().collect::<Vec<_>>());
            let victim = terrain.filter(|_| rng.u8(..4) == 0).unwrap_or(event.event_target());
            match rng.u8(..12) {
                0 => commands.entity(victim).try_despawn(),
                1 => _ = commands.entity(victim).try_insert(Disabled),
                2 => _ = commands.entity(victim).try_remove::<ChildOf>(),
                3 => {
                    let parent = commands.spawn(Transform::from_xyz(1.0, 2.0, 0.0)).id();
                    commands.entity(victim).try_insert(ChildOf(parent));
                }
                _ => {}
            }
        },
    );
}

fn meddling_observers_leave_no_orphans<E: Engine>() {
    let ways: [fn(&mut App, u64); 6] = [
        meddle::<Add, TerrainCollider>,
        meddle::<Remove, TerrainCollider>,
        meddle::<Add, TerrainPiece>,
        meddle::<Add, Terrain>,
        meddle::<Add, Name>,
        meddle::<Remove, Terrain>,
    ];
    for (way, seed) in
        ways.into_iter().flat_map(|way| crate::fixture::seeds(4).map(move |it| (way, it)))
    {
        let mut lab = Lab::<E>::new();
        way(&mut lab.app, seed);
        let root = lab.spawn(Transform::from_scale(Vec3::splat(1.0 + (seed % 2) as f32)));
        for _ in 0..3 {
            let terrain = post_with(rectangle(-300.0, 100.0, 300.0, 120.0));
            lab.world().commands().spawn(ChildOf(root)).insert(terrain);
            lab.world().flush();
            lab.explode(cut_the_post());
            lab.explode(Edit::carve(rectangle(100.0, 50.0, 110.0, 300.0)));
            lab.explode(Explosion::new(Vec2::new(-600.0, 0.0), 450.0));
        }
        let mut colliders = lab.world().query_filtered::<&TerrainCollider, Allow<Disabled>>();
        let world = lab.app.world();
        assert!(colliders.iter(world).all(|it| world.get::<Terrain>(it.terrain).is_some()));

        let mut terrains = lab.world().query_filtered::<Entity, (With<Terrain>, Allow<Disabled>)>();
        for terrain in terrains.iter(lab.world()).collect::<Vec<_>>() {
            _ = lab.world().try_despawn(terrain);
        }
        lab.run(1);
        assert_eq!((colliders.iter(lab.world()).count(), E::collider_count(lab.world())), (0, 0));
    }
}

#[cfg(feature = "levels")]
mod loading {
    use super::*;

    on_each_engine!(body_waits_for_its_level);

    fn body_waits_for_its_level<E: Engine>() {
        let mut lab = Lab::<E>::with(100.0, |app| _ = app.add_plugins(AssetPlugin::default()));
        lab.spawn(floor());
        let handle = lab.world().resource::<Assets<Level>>().reserve_handle();
        let body = lab.spawn((
            TerrainLevel(handle.clone()),
            E::dynamic(),
            Transform::from_xyz(0.0, 50.0, 0.0),
        ));
        lab.run(60);
        assert_eq!(lab.position(body), Vec2::new(0.0, 50.0));

        let picture = crate::fixture::png(40, 20, |_, _| [0, 255, 0, 255]);
        let level = Level::from_bytes(&picture, None, &default()).unwrap();
        lab.world().resource_mut::<Assets<Level>>().insert(&handle, level).unwrap();
        lab.run(60);
        assert_near(lab.position(body).y, 10.0, 0.6);
    }
}
