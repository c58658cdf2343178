//! Cloning entities, and Bevy's world serialization.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::fixture::*;

#[cfg(feature = "render")]
#[test]
fn clone_is_drawn_once_and_is_edited_apart_from_the_original() {
    for is_linked in [false, true] {
        let mut app = drawing_app();
        let original = app.spawn(block(0.0, 0.0, 600.0, 10.0));
        app.update();
        let clone =
            app.world_mut().entity_mut(original).clone_and_spawn_with_opt_out(move |cloner| {
                cloner.linked_cloning(is_linked);
            });
        app.explode(carve(rectangle(0.0, 0.0, 10.0, 10.0)).on(clone));
        assert_eq!([original, clone].map(|entity| fill_area(&mut app, entity)), [6000.0, 5900.0]);

        app.world_mut().despawn(original);
        app.update();
        assert_eq!([original, clone].map(|entity| fill_area(&mut app, entity)), [0.0, 5900.0]);
    }
}

#[cfg(all(feature = "render", feature = "serde"))]
#[test]
fn world_round_trip_keeps_terrains_pieces_looks_and_backdrops() {
    use bevy_destructible::TerrainMesh;

    use crate::saves::{Format, load, save};

    let mut app = drawing_app();
    app.register_type::<Transform>();
    let look =
        TerrainLook::default().with_band(Rim::SNOW).with_material(MaterialId(1), Color::BLACK);
    let bar = splitting(block(0.0, 0.0, 300.0, 40.0));
    let bar =
        app.spawn((bar, look.clone(), Backdrop::default(), Transform::from_xyz(5.0, 0.0, 0.0)));
    app.explode(Explosion::new(Vec2::new(220.0, 20.0), 30.0));
    let piece = app.take::<TerrainEdited>()[0].pieces[0];

    // The mesh entities are saved too, as in a game that saves everything.
    let saved = save::<With<GlobalTransform>>(&mut app, Format::Ron);
    let mut other = drawing_app();
    other.register_type::<Transform>().spawn(());
    let entities = load(&mut other, &saved, Format::Ron);

    for app in [&mut app, &mut other] {
        app.explode(Explosion::new(Vec2::new(100.0, 40.0), 17.0));
    }
    for (old, new) in [bar, piece].map(|entity| (entity, entities[&entity])) {
        assert_eq!(other.terrain(new).checksum(), app.terrain(old).checksum());
        assert_eq!(other.world().get::<TerrainLook>(new), Some(&look));
        assert_eq!(other.world().get::<Backdrop>(new), app.world().get::<Backdrop>(old));
        assert_eq!(fill_area(&mut other, new), fill_area(&mut app, old));
    }
    assert_eq!(other.world().get::<TerrainPiece>(entities[&piece]).unwrap().parent, entities[&bar]);
    let count = |app: &mut App| app.world_mut().query::<&TerrainMesh>().iter(app.world()).count();
    assert_eq!(count(&mut other), count(&mut app));
}

#[test]
fn reflection_copies_a_terrain() {
    let original = block(0.0, 0.0, 10.0, 10.0);
    let mut copy = Terrain::default();
    copy.apply(&original);
    assert_eq!(copy, original);
    let app = server_app();
    let registry = app.world().resource::<AppTypeRegistry>().read();
    assert!(
        registry.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Terrain>()).is_some()
    );
}
