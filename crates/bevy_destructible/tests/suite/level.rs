//! Levels through the asset server, from files and from images.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::{Level as CoreLevel, LevelWarning};
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use crate::fixture::png;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BEDROCK: MaterialId = MaterialId(5);

/// 40 x 20 pixels, solid in the bottom `rows`.
fn ground(rows: u32) -> Vec<u8> {
    png(40, 20, |_, y| if y >= 20 - rows { GREEN } else { [0; 4] })
}

fn masked(mask: &str) -> LevelLoaderSettings {
    let level =
        LevelSettings::default().with_material([255, 0, 0], BEDROCK, Hardness::Indestructible);
    LevelLoaderSettings::from(level).with_mask(mask)
}

/// An app with no window and an asset folder of its own.
pub struct Game {
    app: App,
    pub folder: PathBuf,
}

impl Game {
    pub fn new(name: &str) -> Self {
        Self::with(name, AssetMode::Unprocessed, |_| {})
    }

    /// `while_building` runs before the plugins are finished.
    fn with(name: &str, mode: AssetMode, while_building: impl FnOnce(&mut Self)) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("levels").join(name);
        std::fs::remove_dir_all(&folder).ok();
        std::fs::remove_dir_all(folder.with_extension("processed")).ok();
        std::fs::create_dir_all(folder.join("maps")).unwrap();
        let assets = AssetPlugin {
            file_path: folder.to_string_lossy().into(),
            processed_file_path: folder.with_extension("processed").to_string_lossy().into(),
            use_asset_processor_override: Some(true),
            mode,
            watch_for_changes_override: Some(false),
            ..default()
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, DestructiblePlugin::default(), assets));
        app.init_asset::<Image>().register_asset_loader(bevy::image::ImageLoader::new(default()));
        if let Some(processor) = app.world().get_resource::<AssetProcessor>() {
            let log = FileTransactionLogFactory { file_path: folder.with_extension("log") };
            processor.data().set_log_factory(Box::new(log)).unwrap();
        }
        let mut game = Self { app, folder };
        while_building(&mut game);
        game.app.finish();
        game
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.folder.join(path), bytes).unwrap();
    }

    pub fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub fn spawn(&mut self, path: &'static str, settings: LevelLoaderSettings) -> Entity {
        let level = settings.load(self.server(), path);
        self.app.world_mut().spawn(TerrainLevel(level)).id()
    }

    /// Runs until a level has loaded or failed.
    pub fn wait(&mut self) -> Result<(), String> {
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(60) {
            self.app.update();
            let world = self.app.world_mut();
            if let Some(failure) = world.resource_mut::<Messages<LevelFailed>>().drain().next() {
                return Err(failure.error.to_string());
            }
            if world.resource_mut::<Messages<LevelLoaded>>().drain().next().is_some() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("the level neither loaded nor failed");
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    fn area(&self, entity: Entity) -> f64 {
        self.get::<Terrain>(entity).area()
    }

    /// Carves 4 x 4 units under the origin.
    fn dig(&mut self) {
        let brush = Brush::rectangle(Vec2::new(0.0, -5.0), Vec2::splat(4.0), 0.0);
        self.app.world_mut().write_message(Explosion::from(Edit::carve(brush)));
    }
}

#[test]
fn a_png_loads_with_its_mask_whatever_its_extension() {
    let mut game = Game::new("mask");
    game.write("maps/ISLAND.PNG", ground(10));
    game.write("maps/mask.png", png(40, 20, |x, _| if x < 10 { RED } else { GREEN }));
    let entity = game.spawn("maps/ISLAND.PNG", masked("mask.png"));
    game.wait().unwrap();
    let terrain = game.get::<Terrain>(entity);
    assert_eq!(terrain.bounds(), Some(Bounds::new((-20.0, -10.0), (20.0, 0.0))));
    assert_eq!([terrain.area(), terrain.area_of(BEDROCK)], [400.0, 100.0]);
    assert_eq!(terrain.hardness(BEDROCK), Hardness::Indestructible);
    let direct = Level::from_file(game.folder.join("maps/ISLAND.PNG"), &masked("mask.png"));
    assert_eq!(direct.unwrap().terrain, *terrain);
}

#[test]
fn a_meta_file_gives_the_settings() {
    let mut game = Game::new("meta");
    game.write("a.png", ground(10));
    game.write(
        "a.png.meta",
        r#"(meta_format_version: "1.0", asset: Load(
            loader: "bevy_destructible::LevelLoader",
            settings: (level: (scale: 2.0, materials: [(color: (255, 0, 0), material: (5), hardness: Indestructible)])),
        ))"#,
    );
    let level = game.server().load("a.png");
    let entity = game.app.world_mut().spawn(TerrainLevel(level)).id();
    game.wait().unwrap();
    assert_eq!(game.area(entity), 1600.0);
    assert_eq!(game.get::<Terrain>(entity).hardness(BEDROCK), Hardness::Indestructible);
}

#[test]
fn an_explosion_sent_while_loading_is_applied_on_arrival_and_stays() {
    let mut game = Game::new("waiting");
    let handle = game.app.world().resource::<Assets<Level>>().reserve_handle();
    let entity = game.app.world_mut().spawn(TerrainLevel(handle.clone())).id();
    game.dig();
    (0..5).for_each(|_| game.app.update());
    let level = Level::from_bytes(&ground(10), None, &default()).unwrap();
    game.app.world_mut().resource_mut::<Assets<Level>>().insert(&handle, level).unwrap();
    game.wait().unwrap();
    (0..5).for_each(|_| game.app.update());
    assert_eq!(game.area(entity), 384.0);
}

#[test]
fn a_reload_replaces_the_solid_and_keeps_the_games_rules() {
    let mut game = Game::new("reload");
    game.write("a.png", ground(10));
    let entity = game.spawn("a.png", default());
    let mut terrain = game.app.world_mut().get_mut::<Terrain>(entity).unwrap();
    terrain.set_hardness(MaterialId(9), Hardness::Indestructible).unwrap();
    game.dig();
    game.wait().unwrap();
    assert_eq!(game.area(entity), 384.0);

    game.write("a.png", ground(15));
    game.server().reload("a.png");
    game.wait().unwrap();
    assert_eq!(game.area(entity), 600.0);
    assert_eq!(game.get::<Terrain>(entity).hardness(MaterialId(9)), Hardness::Indestructible);
}

#[test]
fn inserting_the_level_again_restarts_it_but_cloning_does_not() {
    let mut game = Game::new("restart");
    game.write("a.png", ground(10));
    let entity = game.spawn("a.png", default());
    game.dig();
    game.wait().unwrap();
    let level = game.get::<TerrainLevel>(entity).clone();
    let clone = game.app.world_mut().entity_mut(entity).clone_and_spawn();
    game.app.world_mut().entity_mut(entity).insert(level);
    game.wait().unwrap();
    assert_eq!([game.area(entity), game.area(clone)], [400.0, 384.0]);
}

#[test]
fn a_bad_file_is_named_with_its_cause_either_way_of_loading() {
    let mut game = Game::new("errors");
    let whole = ground(10);
    game.write("good.png", &whole);
    game.write("good2.png", &whole);
    game.write("zero.png", []);
    game.write("cut.png", &whole[..whole.len() / 2]);
    game.write("text.png", "hello");
    game.write("small.png", png(3, 3, |_, _| RED));
    game.write("wide.png", png(CoreLevel::MAX_SIDE + 1, 1, |_, _| RED));
    for (path, settings, causes) in [
        ("missing.png", default(), &["missing.png"][..]),
        ("zero.png", default(), &["empty"]),
        ("cut.png", default(), &["cut short"]),
        ("text.png", default(), &["neither a PNG"]),
        ("wide.png", default(), &["32769 x 1", "limit"]),
        ("good.png", masked("small.png"), &["small.png", "3 x 3", "40 x 20"]),
        ("good2.png", masked("gone.png"), &["mask", "gone.png"]),
    ] {
        let direct = Level::from_file(game.folder.join(path), &settings).unwrap_err().to_string();
        game.spawn(path, settings);
        for message in [direct, game.wait().unwrap_err()] {
            assert!(causes.iter().chain([&path]).all(|part| message.contains(part)), "{message}");
        }
    }
    game.spawn("../outside.png", default());
    assert!(game.wait().unwrap_err().contains("outside the asset folder"));
}

#[test]
fn a_level_that_failed_arrives_once_its_file_is_mended() {
    let mut game = Game::new("mended");
    game.write("a.png", []);
    let entity = game.spawn("a.png", default());
    game.dig();
    game.wait().unwrap_err();
    game.write("a.png", ground(10));
    game.server().reload("a.png");
    game.wait().unwrap();
    assert_eq!(game.area(entity), 400.0);
}

#[test]
fn no_damage_to_a_png_file_panics() {
    let whole = ground(10);
    let load = |bytes: &[u8]| Level::from_bytes(bytes, None, &default()).map(|l| l.terrain.area());
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x41;
        for damaged in [&whole[..at], &flipped] {
            assert!(matches!(load(damaged), Err(_) | Ok(400.0)), "byte {at}");
        }
    }
}

#[test]
fn an_empty_level_loads_with_a_warning() {
    let level = Level::from_bytes(&ground(0), None, &default()).unwrap();
    assert_eq!((level.terrain.area(), level.warnings), (0.0, vec![LevelWarning::Empty]));
}

#[test]
fn images_of_any_uncompressed_format_are_traced() {
    let size = Extent3d { width: 4, height: 2, depth_or_array_layers: 1 };
    for (format, bytes) in [
        (TextureFormat::Rgba8UnormSrgb, 4),
        (TextureFormat::Bgra8Unorm, 4),
        (TextureFormat::R8Unorm, 1),
        (TextureFormat::R16Uint, 2),
        (TextureFormat::Rgba16Unorm, 8),
        (TextureFormat::Rgba32Float, 16),
    ] {
        let mut image =
            Image::new(size, TextureDimension::D2, vec![0; 8 * bytes], format, default());
        image.set_color_at(3, 0, Color::WHITE).unwrap();
        let settings = LevelSettings::default().with_solid(Solid::Brighter(0.5));
        let level = Level::from_image(&image, None, &settings).unwrap();
        assert_eq!(level.terrain.bounds(), Some(Bounds::new((1.0, 0.0), (2.0, 1.0))), "{format:?}");
        image.data = None;
        assert!(Level::from_image(&image, None, &settings).is_err());
    }
}

#[cfg(feature = "render")]
#[test]
fn the_picture_lies_upright_on_the_terrain_and_the_games_look_is_kept() {
    let mut game = Game::new("picture");
    game.write("a.png", png(40, 20, |x, y| if x < 10 && y < 5 { RED } else { GREEN }));
    let entity = game.spawn("a.png", default());
    game.app.world_mut().entity_mut(entity).insert(TerrainLook::bare().with_band(Rim::SNOW));
    game.wait().unwrap();
    let color_at = |game: &Game, x, y| {
        let (look, images) = (game.get::<TerrainLook>(entity), game.app.world().resource());
        look.color_at(MaterialId::GROUND, Vec2::new(x, y), images).to_srgba().to_u8_array()
    };
    assert_eq!(
        [(-10.1, 5.1), (-9.9, 5.1), (-10.1, 4.9)].map(|(x, y)| color_at(&game, x, y)),
        [RED, GREEN, GREEN]
    );

    game.app.world_mut().get_mut::<TerrainLook>(entity).unwrap().outline = Some(Rim::OUTLINE);
    game.write("a.png", png(40, 20, |_, _| RED));
    game.server().reload("a.png");
    game.wait().unwrap();
    assert_eq!(color_at(&game, 0.0, 0.0), RED);
    let look = game.get::<TerrainLook>(entity);
    assert_eq!((look.band, look.outline), (Some(Rim::SNOW), Some(Rim::OUTLINE)));
}

#[cfg(all(feature = "render", feature = "svg"))]
#[test]
fn fill_colours_are_drawn_until_another_level_takes_over() {
    let mut game = Game::new("fills");
    game.write(
        "A.SVG",
        "\u{feff}<svg viewBox='0 0 9 9'>\r\n<rect width='4' height='4' fill='red'/></svg>",
    );
    game.write("b.png", ground(10));
    let entity = game.spawn("A.SVG", default());
    game.wait().unwrap();
    assert_eq!(game.area(entity), 16.0);
    assert_eq!(
        game.get::<TerrainLook>(entity).color(MaterialId::GROUND),
        Color::srgb(1.0, 0.0, 0.0)
    );

    game.app.world_mut().get_mut::<TerrainLook>(entity).unwrap().outline = None;
    let next = TerrainLevel(game.server().load("b.png"));
    game.app.world_mut().entity_mut(entity).insert(next);
    game.wait().unwrap();
    let look = game.get::<TerrainLook>(entity);
    assert!(look.picture.is_some() && !look.has_material(MaterialId::GROUND));
}

#[cfg(all(feature = "render", feature = "svg"))]
#[test]
fn a_scaled_level_is_drawn_with_each_of_its_craters() {
    use crate::fixture::{app_with_meshes, fill_area, ready};

    let mut app = app_with_meshes();
    app.add_plugins(DestructiblePlugin::default());
    let mut app = ready(app);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/levels/canyon.svg");
    let settings = LevelSettings::default().with_scale(0.64).with_anchor((0.0, 0.0625));
    let level = Level::from_file(path, &settings.into()).unwrap();
    assert_eq!(level.warnings, []);
    let level = app.world_mut().resource_mut::<Assets<Level>>().add(level);
    let entity = app.world_mut().spawn(TerrainLevel(level)).id();
    app.update();
    for (x, y) in [(-440.0, -40.0), (-140.0, -40.0), (120.0, -200.0), (460.0, -140.0)] {
        let before = fill_area(&mut app, entity);
        app.world_mut().write_message(Explosion::new(Vec2::new(x, y), 40.0));
        app.update();
        let area = app.world().get::<Terrain>(entity).unwrap().area();
        assert!(area < before - 2000.0, "({x}, {y}) missed");
        assert!((fill_area(&mut app, entity) - area).abs() < 5.0, "({x}, {y}) is not drawn");
    }
}

#[test]
fn a_png_with_the_meta_file_of_an_image_loads_or_names_its_fault() {
    use bevy::asset::meta::{AssetAction, AssetMeta, AssetMetaDyn};
    use bevy::image::ImageLoader;

    let mut game = Game::new("image_meta");
    // As on a server that has no loader for images.
    game.write("c.png", ground(10));
    game.write("c.png.meta", r#"(asset: Load(loader: "bevy_image::Absent", settings: ()))"#);
    game.spawn("c.png", default());
    game.wait().unwrap();
    game.write("d.png", ground(10));
    game.write("d.png.meta", r#"(asset: Load(loader: "Misspelt", settings: ()))"#);
    game.spawn("d.png", default());
    assert!(game.wait().unwrap_err().contains("names the loader Misspelt"));

    let action = AssetAction::Load { loader: ImageLoader::type_path().into(), settings: default() };
    let meta = AssetMeta::<ImageLoader, ()>::new(action).serialize();
    for (name, bytes) in [("a.png", ground(10)), ("b.png", b"hello".into())] {
        game.write(name, bytes);
        game.write(&format!("{name}.meta"), &meta);
    }
    let entity = game.spawn("a.png", LevelSettings::default().with_scale(2.0).into());
    game.wait().unwrap();
    assert_eq!(game.area(entity), 1600.0);
    game.spawn("b.png", default());
    assert_eq!(
        game.wait().unwrap_err(),
        "b.png: the file is neither a PNG image nor an SVG drawing"
    );
}

#[cfg(feature = "svg")]
const DRAWING: &str = "<svg viewBox='0 0 9 9'><rect width='4' height='4'/></svg>";

#[cfg(feature = "svg")]
#[test]
fn levels_load_through_the_asset_processor() {
    let mut game = Game::with("processed", AssetMode::Processed, |game| {
        game.write("a.png", ground(10));
        game.write("mask.png", png(40, 20, |x, _| if x < 10 { RED } else { GREEN }));
        game.write("b.svg", DRAWING);
    });
    let picture = game.spawn("a.png", masked("mask.png"));
    game.wait().unwrap();
    let drawing = game.spawn("b.svg", default());
    game.wait().unwrap();
    assert_eq!((game.get::<Terrain>(picture).area_of(BEDROCK), game.area(drawing)), (100.0, 16.0));
}

#[cfg(feature = "svg")]
#[test]
fn a_folder_with_a_drawing_loads() {
    use crate::fixture::TestApp;

    let mut game = Game::new("folder");
    game.write("maps/a.svg", DRAWING);
    let folder = game.server().load_folder("maps");
    game.app
        .run_until(|app| !app.world().resource::<AssetServer>().load_state(&folder).is_loading());
    assert_eq!(game.app.world().resource::<Assets<Level>>().len(), 1);
}

#[test]
fn a_level_can_be_loaded_while_the_app_is_built() {
    let mut entity = None;
    let mut game = Game::with("early", AssetMode::Unprocessed, |game| {
        game.write("a.png", ground(10));
        entity = Some(game.spawn("a.png", default()));
    });
    game.wait().unwrap();
    assert_eq!(game.area(entity.unwrap()), 400.0);
}

#[test]
fn jpeg_bmp_and_webp_files_load_if_bevy_reads_them_and_else_say_what_to_do() {
    let settings = LevelSettings::default().with_solid(Solid::Background { tolerance: 40 });
    for (file, feature) in [("sky.jpg", "jpeg"), ("sky.bmp", "bmp"), ("sky.webp", "webp")] {
        let bytes =
            std::fs::read(format!("{}/tests/cases/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let level = Level::from_bytes(&bytes, None, &settings);
        if bevy::image::ImageFormat::from_extension(feature).is_none() {
            assert!(level.unwrap_err().to_string().contains(&format!("`{feature}` feature")));
            continue;
        }
        assert_eq!(level.unwrap().terrain.bounds(), Some(Bounds::new((-16.0, -16.0), (16.0, 0.0))));
        let cut = Level::from_bytes(&bytes[..30], None, &settings).unwrap_err().to_string();
        assert!(cut.contains("cannot be decoded"), "{cut}");
        if feature == "jpeg" {
            let cut = Level::from_bytes(&bytes[..bytes.len() - 4], None, &settings).unwrap_err();
            assert!(cut.to_string().contains("cannot be decoded"), "{cut}");
            // Shown a quarter turn clockwise, it has its ground on the left.
            let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
            let [red, green, blue] = {
                let image = Image::from_buffer(
                    &bytes,
                    bevy::image::ImageType::Extension("jpeg"),
                    default(),
                    true,
                    default(),
                    default(),
                );
                image.unwrap().get_color_at(0, 0).unwrap().to_srgba().to_u8_array_no_alpha()
            };
            let sky = LevelSettings::default()
                .with_solid(Solid::ColorKey { color: [red, green, blue], tolerance: 40 });
            let turned =
                Level::from_bytes(&[&bytes[..2], exif, &bytes[2..]].concat(), None, &sky).unwrap();
            assert_eq!(turned.terrain.bounds(), Some(Bounds::new((-16.0, -16.0), (0.0, 16.0))));
        }
        if feature == "bmp" {
            let huge = [&bytes[..18], &[0, 0, 1, 0, 0, 0, 255, 255], &bytes[26..]].concat();
            let message = Level::from_bytes(&huge, None, &settings).unwrap_err().to_string();
            assert!(message.contains("65536 x 65536"), "{message}");
        }
    }
}

#[cfg(feature = "render")]
#[test]
fn a_grid_is_drawn_with_the_tile_of_each_material() {
    let size = Extent3d { width: 4, height: 4, depth_or_array_layers: 1 };
    let texels = (0..16).flat_map(|i| [i, 0, 0, 255]).collect();
    let tileset =
        Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, default());
    let cells = [0, 3, 2, 9].map(MaterialId);
    let make = |side| Level::from_grid(2, &cells, UVec2::splat(side), Some(&tileset), &default());
    let (mut level, mut images) = (make(2).unwrap(), Assets::default());
    let look = level.look(&mut images);
    let color = |x: f32, y: f32| {
        look.color_at(level.terrain.material_at(Vec2::new(x, y)), Vec2::new(x, y), &images)
    };
    let red = |(x, y)| color(x, y).to_srgba().to_u8_array()[0];
    assert_eq!([(0.5, 1.5), (1.5, 0.5), (-1.5, -0.5)].map(red), [8, 13, 2]);
    assert_eq!(color(1.0, -1.0), look.material(MaterialId(9)).color);
    assert!(make(5).unwrap_err().to_string().contains("smaller than one cell"));
}
