//! Files that the first release wrote, in `tests/data`. They stand for what users have saved.

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::{MeshLayer, TerrainMesh};

use crate::fixture::*;
use crate::saves::{Format, load, named};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

fn app_with_data() -> App {
    let mut app = app_with_assets(DATA);
    app.add_plugins(DestructiblePlugin::default());
    app.register_type::<Transform>().register_type::<Name>();
    app
}

fn open(app: &mut App, name: &str, format: Format) {
    let extension = if format == Format::Ron { "ron" } else { "postcard" };
    load(app, &std::fs::read(format!("{DATA}/{name}.{extension}")).unwrap(), format);
}

#[test]
fn reflected_types_keep_their_paths() {
    let paths = [
        (Terrain::type_path(), "terrain::Terrain"),
        (TerrainPiece::type_path(), "piece::TerrainPiece"),
        (Explosion::type_path(), "explosion::Explosion"),
        (TerrainGizmos::type_path(), "gizmos::TerrainGizmos"),
        (TerrainLevel::type_path(), "level::spawn::TerrainLevel"),
        (Level::type_path(), "level::asset::Level"),
        (bevy_destructible::LevelLoader::type_path(), "LevelLoader"),
        (TerrainLook::type_path(), "render::look::TerrainLook"),
        (Picture::type_path(), "render::look::Picture"),
        (Rim::type_path(), "render::look::Rim"),
        (MaterialLook::type_path(), "render::material_look::MaterialLook"),
        (Pattern::type_path(), "render::material_look::Pattern"),
        (Backdrop::type_path(), "render::backdrop::Backdrop"),
        (TerrainMesh::type_path(), "render::mesh::TerrainMesh"),
        #[cfg(feature = "avian2d")]
        (Shockwave::type_path(), "physics::blast::Shockwave"),
        #[cfg(feature = "avian2d")]
        (bevy_destructible::physics::BlastPush::type_path(), "physics::blast::BlastPush"),
    ];
    for (found, pinned) in paths {
        assert_eq!(found, format!("bevy_destructible::{pinned}"));
    }
}

#[test]
fn saved_world_opens_whole() {
    for format in [Format::Ron, Format::Postcard] {
        let mut app = ready(app_with_data());
        app.register_asset_reflect::<Image>();
        open(&mut app, "world", format);
        let mut terrains = app.world_mut().query::<(&Terrain, Option<&TerrainPiece>)>();
        let mut found: Vec<_> = (terrains.iter(app.world()))
            .map(|(terrain, piece)| (terrain.checksum(), piece.map(|piece| piece.parent)))
            .collect();
        found.sort();
        let [bar, level] = ["bar", "level"].map(|name| named(&mut app, name));
        assert_eq!(
            found,
            [
                (0x65f2_a110_3c32_e61a, None),
                (0xdcbb_36b8_5795_1e3c, Some(bar)),
                (0xdf88_336e_b2b8_6231, Some(level)),
                (0xefcf_c2bb_6bd2_6e81, None)
            ]
        );

        let bar = app.world().entity(bar);
        let server = app.world().resource::<AssetServer>();
        let stone = MaterialLook::color(Color::BLACK).with_pattern(Pattern::Stone);
        let look = TerrainLook::default()
            .with_band(Rim::SNOW)
            .with_material(MaterialId::GROUND, stone)
            .with_other_materials(MaterialLook::texture(server.load("mask.png"), Vec2::splat(8.0)));
        assert_eq!(bar.get(), Some(&look));
        assert_eq!(bar.get(), Some(&TerrainGizmos::ALL));
        assert_eq!(bar.get(), Some(&Transform::from_xyz(5.0, 100.0, 0.0)));
        let source = app.world().get::<TerrainLevel>(level).unwrap();
        assert_eq!(source.0.path(), Some(&"hill.png".into()));

        app.update();
        let backdrop = triangles(&mut app, |drawn| matches!(drawn.layer, MeshLayer::Backdrop(_)));
        assert_eq!(area(&backdrop), 8000.0);
    }
}

#[test]
fn meta_file_gives_the_same_level() {
    let mut app = ready(app_with_data());
    let level = TerrainLevel(app.world().resource::<AssetServer>().load("meta.png"));
    let level = app.spawn(level);
    app.run_until(|app| !app.take::<LevelLoaded>().is_empty());
    assert_eq!(app.terrain(level).checksum(), 0x38e3_79b5_56a9_5ca4);
}

#[test]
fn saved_level_keeps_its_craters_and_its_scale_and_gets_its_picture_back() {
    let mut app = ready(app_with_data());
    app.register_asset_reflect::<Image>();
    open(&mut app, "world", Format::Ron);
    app.run_until(|app| !app.take::<LevelLoaded>().is_empty());
    app.update();
    let level = named(&mut app, "level");
    assert_eq!(app.terrain(level).checksum(), 0x65f2_a110_3c32_e61a);

    let mut looks = app.world_mut().query::<&TerrainLook>();
    let pictured = looks.iter(app.world()).filter(|look| look.picture.is_some());
    // Pixel (10, 30) of hill.png, at a scale of one half.
    let color = |look: &TerrainLook| {
        look.color_at(MaterialId::GROUND, Vec2::new(-14.9, -5.1), app.world().resource())
    };
    assert_eq!(pictured.map(color).collect::<Vec<_>>(), [Color::srgb_u8(30, 200, 180); 2]);
}
