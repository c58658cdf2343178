//! Maps of the Tiled editor.

use std::io::Write;
use std::path::PathBuf;

use base64::Engine;
use bevy::prelude::*;
use bevy_destructible::LevelLoadError;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::LevelWarning;

use crate::fixture::png;
use crate::level::Game;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const ORE: MaterialId = MaterialId(4);

/// Tile 1 has a colour in each quarter, and tile 2 is ore, with a clear upper half.
fn sheet() -> Vec<u8> {
    png(8, 4, |x, y| match (x / 2, y / 2) {
        (0, 0) => RED,
        (1, 0) => GREEN,
        (0, 1) => BLUE,
        (_, 0) => [0; 4],
        _ => WHITE,
    })
}

const TILESET: &str = r#"<tileset name="cave" tilewidth="4" tileheight="4" tilecount="2" columns="2">
    <image source="art/tiles.png" width="8" height="4"/>
    <tile id="1"><properties><property name="stuff" type="int" value="4"/>
    <property name="glow" type="color" value=""/></properties></tile></tileset>"#;

/// A map of 3 x 2 cells.
fn map(layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
        <map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4">
        <tileset firstgid="1" source="../cave.tsx"/>{layers}</map>"#
    )
}

fn layer(attributes: &str, tiles: &str) -> String {
    format!(
        r#"<layer {attributes} width="3" height="2"><data encoding="csv">{tiles}</data></layer>"#
    )
}

fn game(name: &str) -> Game {
    let game = Game::new(name);
    std::fs::create_dir(game.folder.join("art")).unwrap();
    game.write("art/tiles.png", sheet());
    game.write("cave.tsx", TILESET);
    game
}

/// With the map's top left corner at the origin.
fn read(
    game: &Game,
    text: impl AsRef<[u8]>,
    settings: LevelSettings,
) -> Result<Level, LevelLoadError> {
    game.write("maps/a.tmx", text);
    Level::from_file(game.folder.join("maps/a.tmx"), &settings.with_anchor((-0.5, 0.5)).into())
}

fn packed(tiles: &[u32]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), default());
    packer.write_all(&tiles.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap())
}

#[test]
fn a_layer_that_is_named_by_a_number_is_chosen_without_the_one_that_has_that_id() {
    let game = game("numbered layers");
    let text =
        map(&(layer(r#"id="1" name="0""#, "1,1,0,0,0,0")
            + &layer(r#"id="2" name="1""#, "0,0,0,1,0,0")));
    for (name, area) in [("0", 32.0), ("1", 16.0), ("2", 16.0)] {
        let level = read(&game, &text, LevelSettings::default().with_layer(name)).unwrap();
        assert_eq!(level.terrain.area(), area, "{name}");
    }
    let keyed = LevelSettings::default().with_solid(Solid::Background { tolerance: 0 });
    assert_eq!(
        read(&game, &text, keyed).unwrap().warnings,
        [LevelWarning::UnusedSettings(vec!["solid"])]
    );
}

#[test]
fn a_map_gives_the_same_level_however_it_was_saved() {
    let game = game("saved maps");
    let plain = map(&layer("", "1,0,0,1,2,0"));
    let level = read(&game, &plain, default()).unwrap();
    assert_eq!((level.terrain.area(), &level.warnings[..]), (48.0, &[][..]));
    assert_eq!(level.terrain.bounds(), Some(Bounds::new((0.0, 0.0), (8.0, -8.0))));

    let data =
        |data: &str| map(&format!(r#"<layer width="3" height="2"><data{data}</data></layer>"#));
    let zlib = packed(&[1, 0, 0, 1, 2, 0]);
    let old = r#"<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="..\art\tiles.png"/></tileset>"#;
    let chunk = r#"<chunk x="0" y="0" width="2" height="2">1,0,1,2</chunk>"#;
    let files: [Vec<u8>; 8] = [
        data(r#"><tile gid="1"/><tile/><tile gid="0"/><tile gid="1"/><tile gid="2"/><tile/>"#)
            .into(),
        data(&format!(r#" encoding="base64" compression="zlib"> {} {} "#, &zlib[..8], &zlib[8..]))
            .into(),
        data(&format!(r#" encoding="csv">{chunk}"#))
            .replace("<map ", r#"<map infinite="1" "#)
            .into(),
        plain.replace(r#"<tileset firstgid="1" source="../cave.tsx"/>"#, old).into(),
        plain
            .replace("<map ", r#"<!DOCTYPE map SYSTEM "map.dtd"><map "#)
            .replace("2,0<", "2,0,\r\n<")
            .into(),
        plain
            .replace("</map>", r#"<objectgroup><object template="gone.tx"/></objectgroup></map>"#)
            .into(),
        format!("\u{feff}{plain}").into(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for (index, file) in files.into_iter().enumerate() {
        assert_eq!(read(&game, file, default()).unwrap().terrain, level.terrain, "{index}");
    }
}

#[test]
fn visible_layers_are_solid_unless_the_settings_choose() {
    let game = game("chosen layers");
    let text = map(&format!(
        r#"{}<group id="7" name="near" offsetx="1">{}{}</group><imagelayer name="sky"/>"#,
        layer(r#"name="floor""#, "1,1,1,1,1,1"),
        layer(r#"name="walls" offsety="-2""#, "1,0,0,0,0,0"),
        layer(r#"name="hull" visible="0""#, "0,0,0,0,1,1"),
    ));
    let level = read(&game, &text, default()).unwrap();
    assert_eq!(level.terrain.area(), 96.0 + 8.0);
    assert_eq!(level.warnings, [LevelWarning::Ignored(vec!["image layers"])]);
    let walls = Bounds::new((1.0, 2.0), (5.0, -2.0));
    for (name, bounds) in
        [("walls", walls), ("7", walls), ("hull", Bounds::new((5.0, -4.0), (13.0, -8.0)))]
    {
        let level = read(&game, &text, LevelSettings::default().with_layer(name)).unwrap();
        assert_eq!((level.terrain.bounds(), level.warnings), (Some(bounds), vec![]), "{name}");
    }
    let floor = read(&game, &text, LevelSettings::default().with_layer("floor")).unwrap();
    assert_eq!(floor.warnings, [LevelWarning::AllSolid]);
    let message =
        read(&game, &text, LevelSettings::default().with_layer("roof")).unwrap_err().to_string();
    assert!(message.contains("\"roof\"") && message.contains("\"walls\""), "{message}");
}

#[test]
fn tiles_give_their_material_and_their_alpha_if_asked() {
    let game = game("tile settings");
    let text = map(&layer("", &format!("1,0,0,0,2,{}", 2 | 1_u32 << 30)));
    let settings = LevelSettings::default().with_material_property("stuff");
    let level = read(&game, &text, settings.clone()).unwrap();
    assert_eq!([level.terrain.area(), level.terrain.area_of(ORE)], [48.0, 32.0]);
    let level = read(&game, &text, settings.with_tile_alpha()).unwrap();
    assert_eq!([level.terrain.area(), level.terrain.area_of(ORE)], [32.0, 16.0]);
    assert_eq!([(6.0, -7.0), (10.0, -5.0)].map(|at| level.terrain.material_at(at)), [ORE; 2]);
    let level =
        read(&game, &text, LevelSettings::default().with_material_property("stuf")).unwrap();
    assert_eq!(level.warnings, [LevelWarning::UnusedProperty("stuf".into())]);
}

#[cfg(feature = "render")]
fn colors<const N: usize>(mut level: Level, places: [(f32, f32); N]) -> [[u8; 4]; N] {
    let mut images = Assets::default();
    let look = level.look(&mut images);
    places.map(|(x, y)| {
        look.color_at(MaterialId::GROUND, Vec2::new(x, -y), &images).to_srgba().to_u8_array()
    })
}

#[cfg(feature = "render")]
#[test]
fn tiles_are_drawn_flipped_and_turned_as_tiled_draws_them() {
    let game = game("flips");
    // The bits mirror x, mirror y and swap them. 0b101 is a quarter turn clockwise.
    for (flips, top) in [
        (0b000, [RED, GREEN]),
        (0b100, [GREEN, RED]),
        (0b010, [BLUE, WHITE]),
        (0b001, [RED, BLUE]),
        (0b101, [BLUE, RED]),
        (0b011, [GREEN, WHITE]),
        (0b110, [WHITE, BLUE]),
        (0b111, [WHITE, GREEN]),
    ] {
        let text = map(&layer("", &format!("0,0,0,0,{},0", 1_u32 | flips << 29)));
        let level = read(&game, text, default()).unwrap();
        assert_eq!(colors(level, [(5.0, 5.0), (7.0, 5.0)]), top, "{flips:03b}");
    }
}

#[cfg(feature = "render")]
#[test]
fn layers_are_drawn_in_order_with_their_tint_and_a_hidden_one_shows_the_others() {
    let game = game("drawn layers");
    let text = map(&[
        layer("", "1,1,0,0,0,0"),
        layer(r##"tintcolor="#ff00ff""##, "2,0,0,0,0,0"),
        layer(r#"opacity="0.2""#, "0,2,0,0,0,0"),
        layer(r#"name="hull" visible="0""#, "2,2,0,0,0,0"),
    ]
    .concat());
    for settings in [default(), LevelSettings::default().with_layer("hull")] {
        let found =
            colors(read(&game, &text, settings).unwrap(), [(1.0, 1.0), (1.0, 3.0), (5.0, 3.0)]);
        assert_eq!(found, [RED, [255, 0, 255, 255], [51, 51, 255, 255]]);
    }
}

#[test]
fn large_tiles_stand_on_their_cell_and_sheets_may_have_gaps_and_a_clear_colour() {
    let game = game("tilesets");
    let collection = r#"<tileset tilewidth="8" tileheight="4"><tileoffset x="1" y="-1"/>
        <tile id="1"><image source="art/tiles.png" trans="ff0000"/></tile></tileset>"#;
    let gaps = r#"<tileset tilewidth="2" tileheight="2" margin="1" spacing="2"><image source="art/tiles.png"/></tileset>"#;
    for (tileset, area, bounds) in [
        (collection, 20.0, Bounds::new((1.0, -3.0), (9.0, -7.0))),
        (gaps, 2.0, Bounds::new((0.0, -7.0), (2.0, -8.0))),
    ] {
        game.write("cave.tsx", tileset);
        let text = map(&layer("", "0,0,0,2,0,0"));
        let level = read(&game, text, LevelSettings::default().with_tile_alpha()).unwrap();
        assert_eq!((level.terrain.area(), level.terrain.bounds()), (area, Some(bounds)));
    }
}

#[test]
fn a_bad_map_is_refused_with_its_cause() {
    let game = game("bad maps");
    game.write("blind.tsx", TILESET.replace("tiles.png", "lost.png"));
    game.write("odd.tsx", TILESET.replace("value=\"4\"", "value=\"gold\""));
    let good = map(&layer(r#"name="rock""#, "1,0,0,1,2,0"));
    let bomb = format!(r#""base64" compression="zlib">{}"#, packed(&[0; 99_999]));
    let deep = format!("{}{}", "<group>".repeat(9999), "</group>".repeat(9999));
    for (text, cause) in [
        (good.replace("orthogonal", "isometric"), "isometric"),
        (good.replace("cave.tsx", "lost.tsx"), "lost.tsx"),
        (good.replace("cave.tsx", "blind.tsx"), "lost.png"),
        (good.replace("cave.tsx", "odd.tsx"), "\"gold\""),
        (good.replace("1,2,0", "1,2"), "\"rock\", 3 x 2 tiles are needed, and there are 5"),
        (good.replace(r#""csv">1,0,0,1,2,0"#, &bomb), "there are more"),
        (good.replace(r#""csv">1,0,0,1,2,0"#, r#""base64" compression="zstd">AAAA"#), "zstd"),
        (good.replace(r#""rock" width="3""#, r#""rock" width="9999999""#), "limit"),
        (
            good.replace(r#"width="3" height="2" tile"#, r#"width="4000000000" height="2" tile"#),
            "limit",
        ),
        (good.replace("tilewidth=\"4\"", "tilewidth=\"0\""), "cells"),
        (good[..good.len() - 20].into(), "Tiled"),
        (map(&deep), "nested"),
        (TILESET.into(), "tileset, not a map"),
        (r#"{"type": "map"}"#.into(), "save it as TMX"),
    ] {
        let settings = LevelSettings::default().with_material_property("stuff");
        let message = read(&game, text, settings).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("a.tmx"), "{cause}: {message}");
    }
    let message = Level::from_bytes(good.as_bytes(), None, &default()).unwrap_err().to_string();
    assert!(message.contains("cave.tsx") && message.contains("from_file"), "{message}");
}

#[test]
fn no_number_in_a_map_panics() {
    let game = game("odd numbers");
    let tileset = r#"<tileset firstgid="1" tilewidth="4" tileheight="4" margin="0" spacing="0">
        <tileoffset x="0" y="0"/><image source="../art/tiles.png"/></tileset>
        <tileset firstgid="3" tilewidth="4" tileheight="4" tilerendersize="grid">
        <tile id="0" x="0" y="0" width="2" height="2"><image source="../art/tiles.png"/></tile></tileset>"#;
    let chunk = r#"<chunk x="0" y="0" width="2" height="1">1,3</chunk>"#;
    let text = map(&format!(r#"<layer width="3" height="2" offsetx="0" opacity="1"><data encoding="csv">{chunk}</data></layer>"#))
        .replace(r#"<tileset firstgid="1" source="../cave.tsx"/>"#, tileset)
        .replace("<map ", r#"<map infinite="1" "#);
    let mut loaded = 0;
    for (at, digit) in text.match_indices(|c: char| c.is_ascii_digit()) {
        for number in ["0", "-1", "2147483647", "4294967295", "16777216", "1e30", "NaN"] {
            let text = [&text[..at], number, &text[at + digit.len()..]].concat();
            for settings in [default(), LevelSettings::default().with_tile_alpha()] {
                loaded += usize::from(read(&game, &text, settings).is_ok());
            }
        }
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
fn a_map_is_reloaded_with_its_tileset_and_cannot_leave_the_asset_folder() {
    let mut game = game("reloaded map");
    game.write("maps/a.tmx", map(&layer("", "1,0,0,1,2,0")));
    let entity =
        game.spawn("maps/a.tmx", LevelSettings::default().with_material_property("stuff").into());
    game.wait().unwrap();
    assert_eq!(game.get::<Terrain>(entity).area_of(ORE), 16.0);
    game.write("cave.tsx", TILESET.replace("id=\"1\"", "id=\"0\""));
    game.server().reload("maps/a.tmx");
    game.wait().unwrap();
    assert_eq!(game.get::<Terrain>(entity).area_of(ORE), 32.0);

    game.write("b.tmx", map(""));
    game.spawn("b.tmx", default());
    assert!(game.wait().unwrap_err().contains("cave.tsx: the file cannot be read: it is outside"));
}

/// `TILED` is a folder of maps with an `expected.tsv`, whose rows are a file and its area. If
/// `tmxrasterizer` has drawn the tile layers of `a.tmx` as `a.tmx.png`, the solid must look like that.
#[test]
#[ignore = "needs maps from outside the project"]
fn other_projects_maps_have_their_areas() {
    let folder = PathBuf::from(std::env::var("TILED").unwrap());
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<_> = table.lines().skip(1).filter_map(|row| row.split_once('\t')).collect();
    assert!(!rows.is_empty());
    for (file, area) in rows {
        let level = Level::from_file(folder.join(file), &default()).unwrap();
        assert_eq!(level.terrain.area(), area.parse::<f64>().unwrap(), "{file}");
        #[cfg(feature = "render")]
        if let Ok(drawn) = std::fs::read(folder.join(format!("{file}.png"))) {
            assert_looks_like(level, &drawn, file);
        }
    }
}

#[cfg(feature = "render")]
fn assert_looks_like(mut level: Level, png: &[u8], name: &str) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![[0; 4]; reader.output_buffer_size().unwrap() / 4];
    let width = reader.next_frame(pixels.as_flattened_mut()).unwrap().width;
    let mut images = Assets::default();
    let look = level.look(&mut images);
    for (index, theirs) in (0..).zip(pixels) {
        let (x, y) = ((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
        let at = Vec2::new(level.bounds.min.x + x, level.bounds.max.y - y);
        let material = level.terrain.material_at(at);
        let ours = look.color_at(material, at, &images).to_srgba().to_u8_array();
        let over_black = |it: [u8; 4]| it.map(|part| u32::from(part) * u32::from(it[3]) / 255);
        let mut parts = over_black(ours).into_iter().zip(over_black(theirs));
        let is_same = parts.all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(is_same || !material.is_solid(), "{name} at {x}, {y}: {ours:?} for {theirs:?}");
    }
}
