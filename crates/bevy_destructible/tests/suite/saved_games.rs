//! Whole games, saved at any frame and loaded into a new app.

use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::{MeshLayer, TerrainMesh};
use fastrand::Rng;

use crate::fixture::*;
use crate::saves::{Format, load, save};

/// It has hill.png, which is 80 x 40 pixels, and mask.png.
const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

fn game() -> App {
    let mut app = app_with_assets(DATA);
    app.add_plugins(DestructiblePlugin::default());
    ready(app)
}

fn hill(app: &App) -> TerrainLevel {
    let level = LevelSettings::default().with_scale(3.0).with_material(
        [255, 0, 0],
        MaterialId(5),
        Hardness::Indestructible,
    );
    TerrainLevel(
        LevelLoaderSettings::from(level)
            .with_mask("mask.png")
            .load(app.world().resource(), "hill.png"),
    )
}

/// Runs until the level has filled its terrain, and every picture is there.
fn settle(app: &mut App) {
    app.run_until(|app| {
        let mut all = app.world_mut().query::<(&TerrainLook, Has<TerrainLevel>)>();
        all.iter(app.world()).all(|(look, has_level)| match &look.picture {
            Some(picture) => picture.image.is_strong(),
            None => !has_level,
        })
    });
    app.update();
}

/// Each terrain in order, with its place, look, picture, backdrop and meshes.
fn describe(app: &mut App) -> Vec<String> {
    let meshes = drawn(app);
    let mut all = app.world_mut().query::<(
        Entity,
        &TerrainKey,
        &Terrain,
        &Transform,
        &TerrainLook,
        Option<&Backdrop>,
        Has<TerrainPiece>,
    )>();
    let mut all: Vec<_> = all.iter(app.world()).collect();
    all.sort_by_key(|it| *it.1);
    let images = app.world().resource::<Assets<Image>>();
    let mut described = 0;
    let lines = all.into_iter().map(|(entity, key, terrain, place, look, backdrop, is_piece)| {
        let mut look = look.clone();
        let picture =
            look.picture.take().map(|it| (it.rect, images.get(&it.image).unwrap().data.clone()));
        // How a layer is divided into meshes depends on where the terrain has been.
        let mut layers = std::collections::BTreeMap::<String, f64>::new();
        for mesh in meshes.iter().filter(|mesh| mesh.terrain == entity) {
            let is_fill = matches!(mesh.layer, MeshLayer::Fill(_) | MeshLayer::Backdrop(_));
            *layers.entry(format!("{:?}", mesh.layer)).or_default() +=
                if is_fill { area(&mesh.triangles) } else { 0.0 };
            described += 1;
        }
        let picture = picture.map(|(rect, pixels)| {
            (rect, std::hash::BuildHasher::hash_one(&bevy::platform::hash::FixedHasher, pixels))
        });
        format!(
            "{key:?} {terrain:?} {place:?} {look:?} {picture:?} {backdrop:?} {is_piece} {layers:?}"
        )
    });
    let lines = lines.collect();
    assert_eq!(described, app.all::<With<TerrainMesh>>().len());
    lines
}

#[test]
fn game_saved_at_any_frame_goes_on_as_it_would_have() {
    let (mut pieces, mut while_loading) = (0, 0);
    for seed in seeds(16) {
        let rng = &mut Rng::with_seed(seed);
        let mut app = game();
        let place = Transform::from_xyz(9.0, 30.0, 0.0).with_rotation(Quat::from_rotation_z(0.3));
        let level = app.spawn((hill(&app), splitting(Terrain::new()), Backdrop::default(), place));
        let slab = Terrain::from_brush(Brush::rectangle([0.0, 20.0], [260.0, 40.0], -0.4)).unwrap();
        let look =
            TerrainLook::default().with_band_on([]).with_material(MaterialId(1), Color::BLACK);
        app.spawn((splitting(slab), look, Backdrop::default()));
        // Explosions may wait for the level, and loading goes on while no frame runs.
        for frame in 0..[0, 1, 4, 12][seed as usize % 4] {
            if frame == 2 {
                settle(&mut app);
            }
            app.world_mut().write_message_batch(
                [(); 2].map(|()| any_explosion(rng, 90.0)).into_iter().filter(is_carving),
            );
            app.update();
        }
        while_loading += usize::from(app.terrain(level).is_empty());

        let format = if seed / 4 % 2 == 0 { Format::Ron } else { Format::Postcard };
        let saved = match seed / 8 % 2 {
            0 => save::<Without<IsResource>>(&mut app, format),
            _ => save::<With<Terrain>>(&mut app, format),
        };
        let mut other = game();
        (0..rng.usize(..5)).for_each(|_| _ = other.spawn(Name::new("unrelated")));
        load(&mut other, &saved, format);
        [&mut app, &mut other].into_iter().for_each(settle);
        for _ in 0..3 {
            assert_eq!(describe(&mut other), describe(&mut app), "seed {seed}");
            let explosions = [(); 3].map(|()| any_explosion(rng, 90.0));
            for app in [&mut app, &mut other] {
                app.world_mut().write_message_batch(explosions.clone());
                app.update();
            }
        }
        pieces += other.all::<With<TerrainPiece>>().len();
    }
    assert!(pieces > seeds(16).count() && while_loading > 0, "{pieces} {while_loading}");
}

fn is_carving(explosion: &Explosion) -> bool {
    explosion.edit.action() == terrain_core::Action::Carve
}

/// A game with the level cut in two.
fn cut_hill() -> (App, Entity) {
    let mut app = game();
    let level = app.spawn((hill(&app), splitting(Terrain::new())));
    app.explode(carve(Brush::capsule([50.0, -90.0], [70.0, 90.0], 3.0)));
    settle(&mut app);
    assert_eq!(app.all::<With<TerrainPiece>>().len(), 1);
    (app, level)
}

#[cfg(feature = "tiled")]
#[test]
fn tiled_map_in_pixel_art_comes_back_with_its_craters_pieces_and_picture() {
    let game = || {
        let mut app = app_with_assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"));
        app.add_plugins(DestructiblePlugin::default());
        ready(app)
    };
    for format in [Format::Ron, Format::Postcard] {
        let mut app = game();
        let settings = LevelSettings::default().with_layer("Walls").with_tile_alpha();
        let settings = LevelLoaderSettings::from(settings.with_material_property("material"));
        let map = TerrainLevel(settings.load(app.world().resource(), "levels/mine.tmx"));
        let map = app.spawn((map, splitting(Terrain::new()), PixelArt::new(1.0)));
        let cut = Brush::capsule([190.0, -200.0], [330.0, 60.0], 4.0);
        app.explode(carve(cut.snapped(1.0, Vec2::ZERO).unwrap()));
        settle(&mut app);
        assert!(!app.all::<(With<TerrainPiece>, With<PixelArt>)>().is_empty());
        assert_eq!(fill_area(&mut app, map), app.terrain(map).area());

        let mut other = game();
        load(&mut other, &save::<With<Terrain>>(&mut app, format), format);
        [&mut app, &mut other].into_iter().for_each(settle);
        assert_eq!(describe(&mut other), describe(&mut app));
    }
}

#[test]
fn picture_comes_back_without_the_level_or_its_terrain() {
    let changes: [fn(EntityWorldMut); 2] =
        [|mut level| _ = level.remove::<TerrainLevel>(), |level| level.despawn()];
    for change in changes {
        let (mut app, level) = cut_hill();
        change(app.world_mut().entity_mut(level));
        let mut other = game();
        load(&mut other, &save::<With<Terrain>>(&mut app, Format::Ron), Format::Ron);
        [&mut app, &mut other].into_iter().for_each(settle);
        assert_eq!(describe(&mut other), describe(&mut app));
    }
}

#[test]
fn destroyed_level_stays_destroyed_until_its_file_is_reloaded() {
    let (mut app, level) = cut_hill();
    app.terrain_mut(level).set_hardness(MaterialId(5), default()).unwrap();
    app.explode(Explosion::new(Vec2::ZERO, 900.0));
    let mut other = game();
    let loaded =
        load(&mut other, &save::<With<Terrain>>(&mut app, Format::Ron), Format::Ron)[&level];
    other.run_until(|app| !app.take::<LevelLoaded>().is_empty());
    assert!(other.terrain(loaded).is_empty());

    let reload = other.world().resource::<AssetServer>().clone();
    reload.reload("hill.png");
    other.run_until(|app| !app.take::<LevelLoaded>().is_empty());
    assert_eq!(other.terrain(loaded).bounds().unwrap().size().x, 240.0);
}

#[test]
fn save_can_be_loaded_over_the_entities_that_it_came_from() {
    let (mut app, level) = cut_hill();
    let (before, saved) = (describe(&mut app), save::<With<Terrain>>(&mut app, Format::Ron));
    app.explode(Explosion::new(Vec2::new(-30.0, -10.0), 9.0));
    app.world_mut()
        .get_mut::<TerrainLook>(level)
        .unwrap()
        .set_material(MaterialId(9), Color::BLACK);
    let same = app.all::<With<Terrain>>().into_iter().map(|entity| (entity, entity)).collect();
    crate::saves::load_onto(&mut app, &saved, Format::Ron, same);
    settle(&mut app);
    assert_eq!(describe(&mut app), before);
}

#[test]
fn level_of_a_loaded_game_starts_anew_with_its_settings() {
    let ways: [fn(&mut App, Entity) -> Entity; 4] = [
        |app, level| {
            let again = app.world().get::<TerrainLevel>(level).unwrap().clone();
            app.world_mut().entity_mut(level).insert(again).id()
        },
        |app, level| {
            let again = hill(app);
            app.world_mut().entity_mut(level).insert(again).id()
        },
        |app, level| {
            app.world_mut().despawn(level);
            app.spawn(hill(app))
        },
        |app, level| {
            app.update();
            let new = app.spawn(hill(app));
            app.world_mut().despawn(level);
            new
        },
    ];
    let mut app = game();
    let level = app.spawn(hill(&app));
    settle(&mut app);
    let untouched = app.terrain(level).clone();
    app.explode(Explosion::new(Vec2::new(0.0, -30.0), 9.0));
    let saved = save::<With<Terrain>>(&mut app, Format::Ron);
    for (way, is_settled) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut other = game();
        let level = load(&mut other, &saved, Format::Ron)[&level];
        if is_settled {
            settle(&mut other);
            other.take::<LevelLoaded>();
        }
        let level = way(&mut other, level);
        other.run_until(|app| app.take::<LevelLoaded>().iter().any(|it| it.terrain == level));
        assert_eq!(*other.terrain(level), untouched);
    }
}

#[test]
fn save_of_a_server_gets_its_picture_and_backdrop_on_a_client() {
    let mut server = App::new();
    let assets = AssetPlugin {
        file_path: DATA.into(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    server.add_plugins((MinimalPlugins, assets, DestructiblePlugin::default()));
    let mut server = ready(server);
    let level = server.spawn(hill(&server));
    server.run_until(|app| !app.take::<LevelLoaded>().is_empty());
    let untouched = server.terrain(level).area();
    server.explode(Explosion::new(Vec2::new(0.0, -30.0), 9.0));

    let mut client = game();
    let loaded =
        load(&mut client, &save::<With<Terrain>>(&mut server, Format::Ron), Format::Ron)[&level];
    client.world_mut().entity_mut(loaded).insert(Backdrop::default());
    settle(&mut client);
    assert_eq!(client.terrain(loaded), server.terrain(level));
    let backdrop = triangles(&mut client, |drawn| matches!(drawn.layer, MeshLayer::Backdrop(_)));
    assert_eq!(area(&backdrop), untouched);
}

#[test]
fn terrain_that_is_hidden_undrawn_or_disabled_stays_so() {
    use bevy::ecs::entity_disabling::Disabled;

    let (mut app, disabled) = cut_hill();
    let hidden = app.spawn((block(0.0, 0.0, 9.0, 9.0), Visibility::Hidden));
    let undrawn = app.spawn(block(0.0, 0.0, 9.0, 9.0));
    app.world_mut().entity_mut(undrawn).remove::<TerrainLook>();
    app.world_mut().entity_mut(disabled).insert(Disabled);
    let mut other = game();
    let new = load(
        &mut other,
        &save::<(With<Terrain>, Allow<Disabled>)>(&mut app, Format::Ron),
        Format::Ron,
    );
    settle(&mut other);
    assert_eq!(other.world().get(new[&hidden]), Some(&Visibility::Hidden));
    assert_eq!(other.world().get::<TerrainLook>(new[&undrawn]), None);
    assert!(other.world_mut().entity_mut(new[&disabled]).take::<Disabled>().is_some());
    other.world_mut().entity_mut(new[&undrawn]).insert(TerrainLook::bare());
    settle(&mut other);
    assert_eq!(fill_area(&mut other, new[&undrawn]), 81.0);
}
