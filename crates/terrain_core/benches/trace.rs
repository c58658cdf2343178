//! Tracing a 4096 x 2048 level against decoding its PNG file.
//!
//! `cargo bench -p terrain_core --bench trace [-- FILE.png ...]` also takes RGBA files of your own.

use std::hint::black_box;
use std::time::Instant;
use terrain_core::{Generator, Hardness, Level, LevelSettings, MaterialId, Pixels, Terrain};

const WIDTH: u32 = 4096;
const HEIGHT: u32 = 2048;
const ROUNDS: usize = 15;
/// The colours of materials 0 to 5.
const COLORS: [[u8; 4]; 6] = [
    [0, 0, 0, 0],
    [140, 95, 60, 255],
    [190, 120, 75, 255],
    [110, 110, 125, 255],
    [250, 205, 60, 255],
    [45, 42, 52, 255],
];

fn main() {
    println!(
        "{:<32} {:>9} {:>10} {:>9} {:>6}",
        "level", "vertices", "decode ms", "trace ms", "ratio"
    );
    let files: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for file in &files {
        let name = &file[file.floor_char_boundary(file.len().saturating_sub(32))..];
        compare(name, &std::fs::read(file).expect("a readable file"), None);
    }
    if !files.is_empty() {
        return;
    }
    for (name, generator) in
        [("islands", Generator::islands(1)), ("caverns", Generator::caverns(1))]
    {
        let size = (f64::from(WIDTH), f64::from(HEIGHT));
        let flat = paint(&generator.with_size(size).generate().expect("a level"));
        let (flat, textured) = (encode(&flat), encode(&texture(&flat)));
        compare(&format!("{name}, flat colours"), &flat, None);
        compare(&format!("{name}, textured"), &textured, None);
        compare(&format!("{name}, textured, with a mask"), &textured, Some(&flat));
    }
}

/// Prints the best time for each. Tracing ends with a terrain that is ready to edit.
fn compare(name: &str, image: &[u8], mask: Option<&[u8]>) {
    let settings = (2..=5).fold(LevelSettings::default(), |settings, id| {
        let [r, g, b, _] = COLORS[usize::from(id)];
        settings.with_material([r, g, b], MaterialId(id), Hardness::default())
    });
    let (mut decoding, mut tracing, mut vertices) = (f64::MAX, f64::MAX, 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let (image, mask) = black_box((decode(image), mask.map(decode)));
        decoding = decoding.min(start.elapsed().as_secs_f64() * 1e3);

        let start = Instant::now();
        let level = Level::from_pixels(pixels(&image), mask.as_ref().map(pixels), &settings);
        tracing = tracing.min(start.elapsed().as_secs_f64() * 1e3);
        vertices = level.expect("a level").terrain.vertex_count();
    }
    println!(
        "{name:<32} {vertices:>9} {decoding:>10.1} {tracing:>9.1} {:>6.2}",
        tracing / decoding
    );
}

fn paint(terrain: &Terrain) -> Vec<u8> {
    let pixel = |index: u32| {
        let x = f64::from(index % WIDTH) + 0.5 - f64::from(WIDTH / 2);
        let y = f64::from(HEIGHT / 2) - f64::from(index / WIDTH) - 0.5;
        COLORS[usize::from(terrain.material_at((x, y)).0)]
    };
    (0..WIDTH * HEIGHT).flat_map(pixel).collect()
}

fn texture(flat: &[u8]) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    let grain = |&[r, g, b, a]: &[u8; 4]| {
        let shade = if a == 0 { 0 } else { rng.u8(..8) };
        [r - shade, g - shade, b - shade, a]
    };
    flat.as_chunks().0.iter().flat_map(grain).collect()
}

fn encode(rgba: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(rgba))
        .expect("a PNG file");
    file
}

fn decode(file: &[u8]) -> (png::OutputInfo, Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().expect("a PNG file");
    let mut rgba = vec![0; reader.output_buffer_size().expect("a sane size")];
    (reader.next_frame(&mut rgba).expect("a whole PNG file"), rgba)
}

fn pixels((info, rgba): &(png::OutputInfo, Vec<u8>)) -> Pixels<'_> {
    Pixels::new(info.width, info.height, rgba).expect("8-bit RGBA")
}
