//! Any picture and mask trace to a valid terrain, which is solid where the picture clearly is.
#![no_main]

use terrain_core::{Hardness, Level, LevelSettings, MaterialId, Pixels};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [width, scale, bytes @ ..] = data else { return };
    let width = usize::from(width % 40) + 1;
    let height = bytes.len() / width;
    let bytes = &bytes[..width * height];
    let picture: Vec<u8> = bytes.iter().flat_map(|&byte| [0, 0, 0, byte]).collect();
    let mask: Vec<u8> =
        bytes.iter().flat_map(|&byte| [(byte & 1) * 255, (byte >> 1 & 1) * 255, 0, 255]).collect();
    let pixels = |rgba| Pixels::new(width as u32, height as u32, rgba);
    let (Ok(picture), Ok(mask)) = (pixels(&picture), pixels(&mask)) else { return };
    let scale = [1.0, 0.03, 7.3, 64.0][usize::from(scale % 4)];
    let settings = LevelSettings::default()
        .with_scale(scale)
        .with_material([255, 0, 0], MaterialId(2), Hardness::Indestructible)
        .with_material([0, 255, 0], MaterialId(3), Hardness::default());
    let level = Level::from_pixels(picture, Some(mask), &settings).unwrap();
    level.terrain.validate().unwrap();

    // The middle of a pixel whose eight neighbours agree with it is over a pixel from any outline.
    let is_solid = |x: usize, y: usize| x < width && y < height && bytes[y * width + x] >= 128;
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if (0..9).all(|i| {
            is_solid((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)) == is_solid(x, y)
        }) {
            let middle = [
                level.bounds.min.x + (x as f64 + 0.5) * scale,
                level.bounds.max.y - (y as f64 + 0.5) * scale,
            ];
            assert_eq!(
                level.terrain.material_at(middle).is_solid(),
                is_solid(x, y),
                "pixel {x}, {y}"
            );
        }
    }
});
