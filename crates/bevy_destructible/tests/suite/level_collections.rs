//! Whole folders of levels: our own, public test images, and other games' maps.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use bevy_destructible::prelude::*;

const BEDROCK: MaterialId = MaterialId(5);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files of a public test suite, each with its last numbers from `expected.tsv`.
fn suite(name: &str) -> Vec<(PathBuf, Vec<f64>)> {
    let folder = repository().join("../shared/images").join(name);
    let table = std::fs::read_to_string(folder.join("expected.tsv")).expect("the suite is there");
    let row = |line: &str| {
        let mut cells = line.split('\t');
        (folder.join(cells.next().unwrap()), cells.map(|cell| cell.parse().unwrap()).collect())
    };
    let files: Vec<_> = table.lines().skip(1).map(row).collect();
    assert!(!files.is_empty(), "{folder:?} lists no files");
    files
}

fn load(path: &Path, settings: &LevelLoaderSettings) -> Terrain {
    let terrain = Level::from_file(path, settings).unwrap().terrain;
    terrain.validate().unwrap();
    terrain
}

#[test]
#[ignore = "needs the public test files in ../shared/images"]
fn public_png_files_of_every_kind_have_their_solid_pixels() {
    for (path, numbers) in suite("pngsuite") {
        let (area, expected) = (load(&path, &LevelLoaderSettings::default()).area(), numbers[2]);
        assert!((area - expected).abs() <= 0.01 * expected, "{path:?}: {area} for {expected}");
    }
}

#[cfg(feature = "svg")]
#[test]
#[ignore = "needs the public test files in ../shared/images"]
fn public_svg_files_have_the_area_of_their_reference_renders() {
    for (path, numbers) in suite("svg") {
        let (area, expected) = (load(&path, &LevelLoaderSettings::default()).area(), numbers[0]);
        let allowed = (0.01 * expected).max(60.0);
        assert!((area - expected).abs() <= allowed, "{path:?}: {area} for {expected}");
    }
}

#[cfg(feature = "render")]
#[test]
#[ignore = "needs the public test files in ../shared/images"]
fn public_exported_pictures_have_their_ground() {
    use bevy_destructible::terrain_core::LevelWarning;

    use crate::fixture::{TestApp, drawing_app, fill_area};

    let folder = repository().join("../shared/images/exported");
    let read = |name, settings: LevelSettings| {
        Level::from_file(folder.join(name), &settings.into()).unwrap()
    };
    let plain = LevelSettings::default;
    assert_eq!(read("black-background.png", plain()).warnings, [LevelWarning::AllSolid]);
    let keyed = plain().with_solid(Solid::Background { tolerance: 0 });
    assert_eq!(read("black-background.png", keyed).terrain.area(), 160.0);

    let mut app = drawing_app();
    let noisy = app.spawn(read("overdrawn.png", plain()).terrain);
    app.update();
    assert!((fill_area(&mut app, noisy) - app.terrain(noisy).area()).abs() < 1e-3);
}

#[test]
fn our_png_level_is_true_to_its_files_and_survives_blasts() {
    let folder = repository().join("assets/levels");
    check_map(&folder.join("lighthouse.png"), Some(&folder.join("lighthouse_mask.png")), 100);
}

/// Hedgewars' `Data/Maps` is such a folder.
#[test]
#[ignore = "needs MAPS to name a folder of */map.png, each with an optional mask.png"]
fn other_games_maps_are_true_to_their_files_and_survive_blasts() {
    let folder = std::env::var_os("MAPS").expect("MAPS names a folder");
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut maps: Vec<_> = entries.filter(|map| map.join("map.png").is_file()).collect();
    maps.sort();
    assert!(!maps.is_empty());
    for map in &maps {
        let mask = map.join("mask.png");
        check_map(&map.join("map.png"), mask.is_file().then_some(&mask), 1000);
    }
    println!("{} maps", maps.len());
}

fn decode(path: &Path) -> Vec<[u8; 4]> {
    let mut decoder = png::Decoder::new(Cursor::new(std::fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    assert_eq!(reader.output_color_type(), (png::ColorType::Rgba, png::BitDepth::Eight));
    let mut pixels = vec![[0; 4]; reader.output_buffer_size().unwrap() / 4];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

/// Compares areas with pixel counts, then blasts the outline. Red in the mask is indestructible.
fn check_map(image: &Path, mask: Option<&Path>, blasts: u32) {
    let level =
        LevelSettings::default().with_material([255, 0, 0], BEDROCK, Hardness::Indestructible);
    let mut settings = LevelLoaderSettings::from(level).without_look();
    settings.mask = mask.map(|mask| mask.file_name().unwrap().to_string_lossy().into());
    let mut terrain = load(image, &settings);

    let (pixels, mask) = (decode(image), mask.map(decode).unwrap_or_default());
    let solid = pixels.iter().filter(|pixel| pixel[3] >= 128).count() as f64;
    let is_red =
        |(pixel, mask): &(&[u8; 4], &[u8; 4])| pixel[3] >= 128 && **mask == [255, 0, 0, 255];
    let red = pixels.iter().zip(&mask).filter(is_red).count() as f64;
    let (area, bedrock) = (terrain.area(), terrain.area_of(BEDROCK));
    let error = 100.0 * (area / solid - 1.0);
    println!(
        "{image:?}: area {error:+.4}%, red {bedrock:.0} for {red}, {} vertices",
        terrain.vertex_count()
    );
    assert!(error.abs() < 1.0 && (bedrock - red).abs() <= 0.01 * red);

    let targets: Vec<_> = terrain.edges().map(|edge| edge.a).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for blast in 1..=blasts {
        let offset = terrain_core::Point::new(rng.f64() - 0.5, rng.f64() - 0.5) * 60.0;
        let brush =
            Brush::circle(targets[rng.usize(..targets.len())] + offset, 4.0 + 60.0 * rng.f64());
        terrain.edit(&Edit::carve(brush)).unwrap();
        if blast % 50 == 0 {
            terrain.validate().unwrap();
        }
    }
    assert!(terrain.area() < area);
    // Rounding may move a border that a blast crosses by a fraction of a grid step.
    assert!((terrain.area_of(BEDROCK) - bedrock).abs() <= 1e-3 * bedrock);
}
