//! A level is a source, and the terrain is the state: snapshots, roll-backs and what waits.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_destructible::MeshLayer;
use bevy_destructible::prelude::*;

use crate::fixture::*;

/// A level that arrives when the test says so.
struct Slow(Handle<Level>);

impl Slow {
    fn new(app: &App) -> Self {
        Self(app.world().resource::<Assets<Level>>().reserve_handle())
    }

    fn component(&self) -> TerrainLevel {
        TerrainLevel(self.0.clone())
    }

    /// Solid all over, and 20 high.
    fn arrive(&self, app: &mut App, width: u32) {
        let level = Level::from_bytes(&png(width, 20, |_, _| [0, 255, 0, 255]), None, &default());
        app.world_mut().resource_mut::<Assets<Level>>().insert(&self.0, level.unwrap()).unwrap();
        (0..3).for_each(|_| app.update());
    }
}

fn snapshot() -> Terrain {
    Terrain::from_bytes(&block(-20.0, -10.0, 0.0, 10.0).to_bytes()).unwrap()
}

fn backdrop_area(app: &mut App) -> f64 {
    area(&triangles(app, |drawn| matches!(drawn.layer, MeshLayer::Backdrop(_))))
}

#[test]
fn snapshot_wins_over_the_level_which_gives_the_picture_and_the_backdrop() {
    for (frames, had_level) in [(0, false), (2, false), (0, true), (2, true)] {
        let mut app = drawing_app();
        let (old, level) = (Slow::new(&app), Slow::new(&app));
        let entity = app.spawn(Backdrop::default());
        if had_level {
            app.world_mut().entity_mut(entity).insert(old.component());
            old.arrive(&mut app, 90);
        }
        app.world_mut().entity_mut(entity).insert(level.component());
        (0..frames).for_each(|_| app.update());
        app.world_mut().entity_mut(entity).insert(snapshot());
        app.explode(carve(rectangle(-20.0, -10.0, -10.0, 0.0)));
        assert_eq!(app.terrain(entity).area(), 300.0, "explosions do not wait for it");
        level.arrive(&mut app, 40);
        assert_eq!((app.terrain(entity).area(), backdrop_area(&mut app)), (300.0, 800.0));
        let picture = app.world().get::<TerrainLook>(entity).unwrap().picture.as_ref().unwrap();
        assert_eq!(picture.rect.width(), 40.0);
    }
}

#[test]
fn placeholder_and_an_earlier_snapshot_give_way_to_the_level() {
    let mut app = drawing_app();
    let level = Slow::new(&app);
    let placeholder = app.spawn((block(0.0, 0.0, 5.0, 5.0), level.component()));
    let earlier = app.spawn(snapshot());
    app.update();
    app.world_mut().entity_mut(earlier).insert(level.component());
    app.update();
    app.terrain_mut(earlier).edit(&Edit::carve(Brush::circle([0.0, 0.0], 3.0))).unwrap();
    level.arrive(&mut app, 40);
    assert_eq!([placeholder, earlier].map(|it| app.terrain(it).area()), [800.0; 2]);
}

#[test]
fn level_fills_again_after_a_roll_back_to_before_it_arrived_but_not_when_destroyed() {
    for by_checkpoint in [false, true] {
        let mut app = drawing_app();
        let level = Slow::new(&app);
        let entity = app.spawn(level.component());
        app.update();
        let (checkpoint, copy) =
            (app.terrain_mut(entity).checkpoint(), app.terrain(entity).clone());
        level.arrive(&mut app, 40);
        app.explode(Explosion::new(Vec2::ZERO, 5.0));
        match by_checkpoint {
            true => app.terrain_mut(entity).roll_back(checkpoint).unwrap(),
            false => *app.terrain_mut(entity) = copy,
        }
        app.explode(carve(rectangle(0.0, 0.0, 2.0, 2.0)));
        assert_eq!(app.terrain(entity).area(), 796.0);

        app.terrain_mut(entity).edit(&Edit::carve(Brush::circle([0.0, 0.0], 99.0))).unwrap();
        (0..2).for_each(|_| app.update());
        assert!(app.terrain(entity).is_empty());
    }
}

#[test]
fn backdrop_can_be_given_the_untouched_shape() {
    let mut app = drawing_app();
    app.spawn((snapshot(), Backdrop::default().with_shape(block(-20.0, -10.0, 20.0, 10.0))));
    app.update();
    assert_eq!(backdrop_area(&mut app), 800.0);
}

#[test]
fn borrowing_a_level_for_its_look_does_not_restart_its_terrains() {
    let mut app = drawing_app();
    let level = Slow::new(&app);
    let entity = app.spawn(level.component());
    level.arrive(&mut app, 40);
    app.explode(carve(rectangle(0.0, 0.0, 2.0, 2.0)));
    app.world_mut().resource_scope(|world, mut levels: Mut<Assets<Level>>| {
        levels.get_mut(&level.0).unwrap().look(&mut world.resource_mut());
    });
    (0..3).for_each(|_| app.update());
    assert_eq!(app.terrain(entity).area(), 796.0);
}

#[test]
fn new_solid_joins_the_nearer_of_loaded_ground_and_a_loading_level() {
    let mut app = drawing_app();
    let level = Slow::new(&app);
    let far = app.spawn((level.component(), Transform::from_xyz(50_000.0, 0.0, 0.0)));
    let ground = app.spawn(block(0.0, 0.0, 100.0, 10.0));
    for x in [120.0, 50_100.0] {
        app.explode(Edit::add(rectangle(x, 20.0, x + 10.0, 22.0), MaterialId::GROUND).into());
        assert_eq!(app.terrain(ground).area(), 1020.0);
    }
    level.arrive(&mut app, 40);
    assert_eq!(app.terrain(far).area(), 820.0);
}

#[test]
fn waiting_explosion_fails_with_a_despawned_terrain_and_waits_on_for_a_disabled_one() {
    let mut app = drawing_app();
    let level = Slow::new(&app);
    let [despawned, disabled] = [(); 2].map(|()| app.spawn(level.component()));
    app.explode(carve(rectangle(0.0, 0.0, 2.0, 2.0)));
    app.world_mut().despawn(despawned);
    let [failed] = app.take::<ExplosionFailed>().try_into().unwrap();
    assert_eq!(failed.terrain, Some(despawned));

    app.world_mut().entity_mut(disabled).insert(Disabled);
    level.arrive(&mut app, 40);
    app.world_mut().entity_mut(disabled).remove::<Disabled>();
    app.update();
    assert_eq!(app.terrain(disabled).area(), 796.0);
}

#[test]
fn level_that_is_changed_or_reloaded_while_disabled_arrives_when_enabled() {
    let changes: [fn(&mut App, Entity, &Slow); 3] = [
        |app, entity, _| {
            let other = Slow::new(app);
            app.world_mut().entity_mut(entity).insert(other.component());
            other.arrive(app, 60);
        },
        |app, entity, _| {
            let other = Slow::new(app);
            app.world_mut().get_mut::<TerrainLevel>(entity).unwrap().0 = other.0.clone();
            other.arrive(app, 60);
        },
        |app, _, level| level.arrive(app, 60),
    ];
    for change in changes {
        let mut app = drawing_app();
        let level = Slow::new(&app);
        let entity = app.spawn(level.component());
        level.arrive(&mut app, 40);
        app.world_mut().entity_mut(entity).insert(Disabled);
        change(&mut app, entity, &level);
        app.world_mut().entity_mut(entity).remove::<Disabled>();
        app.update();
        assert_eq!(app.terrain(entity).area(), 1200.0);
    }
}

#[test]
fn roll_back_to_what_waited_for_a_level_fills_again_but_clearing_does_not() {
    let mut app = drawing_app();
    let (first, second) = (Slow::new(&app), Slow::new(&app));
    let entity = app.spawn((block(0.0, 0.0, 5.0, 5.0), first.component()));
    for (level, width) in [(&first, 40), (&second, 60)] {
        app.world_mut().entity_mut(entity).insert(level.component());
        app.update();
        let waiting = app.terrain(entity).clone();
        level.arrive(&mut app, width);
        *app.terrain_mut(entity) = waiting;
        app.update();
        assert_eq!(app.terrain(entity).area(), f64::from(20 * width));
    }
    *app.terrain_mut(entity) = Terrain::new();
    app.update();
    assert!(app.terrain(entity).is_empty());
}
