//! Tracing images.

use terrain_core::{
    Bounds, Brush, Edit, Hardness, Level, LevelError, LevelSettings, LevelWarning, MaterialId,
    Pixels, Point, Solid, Terrain,
};

const CLEAR: [u8; 4] = [0; 4];
const WHITE: [u8; 4] = [255; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Image {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl Image {
    /// `color` takes the column and the row from the top.
    fn new(width: u32, height: u32, mut color: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let rgba = (0..width * height).flat_map(|i| color(i % width, i / width)).collect();
        Self { width, height, rgba }
    }

    fn solid(width: u32, height: u32, mut solid: impl FnMut(u32, u32) -> bool) -> Self {
        Self::new(width, height, |x, y| if solid(x, y) { WHITE } else { CLEAR })
    }

    fn pixels(&self) -> Pixels<'_> {
        Pixels::new(self.width, self.height, &self.rgba).unwrap()
    }

    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[(y * self.width + x) as usize]
    }

    fn trace(&self) -> Terrain {
        self.trace_with(None, LevelSettings::default())
    }

    /// Puts the top left corner at the origin.
    fn trace_with(&self, mask: Option<&Self>, settings: LevelSettings) -> Terrain {
        let settings = settings.with_anchor((-0.5, 0.5));
        let level = Level::from_pixels(self.pixels(), mask.map(Self::pixels), &settings).unwrap();
        level.terrain.validate().unwrap();
        level.terrain
    }
}

fn center(x: u32, y: u32) -> Point {
    Point::new(f64::from(x) + 0.5, -f64::from(y) - 0.5)
}

fn disc(radius: f64) -> Image {
    let side = 2 * radius as u32 + 4;
    let middle = Point::new(radius + 2.2, -radius - 1.9);
    Image::solid(side, side, |x, y| (center(x, y) - middle).length() < radius)
}

fn two_colors() -> LevelSettings {
    LevelSettings::default()
        .with_material([255, 0, 0], MaterialId(5), Hardness::Indestructible)
        .with_material([0, 0, 255], MaterialId(3), Hardness::Breakable(2.0))
}

/// Noise for small `grain`, blobs for large.
fn blotches(rng: &mut fastrand::Rng, size: u32, grain: u32, colors: &[[u8; 4]]) -> Image {
    let mut pick = || colors[rng.usize(..colors.len())];
    let picks: Vec<_> = (0..(size * size / (grain * grain)).max(2)).map(|_| pick()).collect();
    let sites: Vec<_> = picks.into_iter().map(|c| (rng.u32(..size), rng.u32(..size), c)).collect();
    Image::new(size, size, |x, y| {
        sites.iter().min_by_key(|s| s.0.abs_diff(x).pow(2) + s.1.abs_diff(y).pow(2)).unwrap().2
    })
}

#[test]
fn rectangles_keep_their_corners_down_to_one_pixel() {
    for (width, height) in [(1, 1), (1, 5), (5, 1), (2, 2), (2, 7), (40, 30)] {
        let inside = |x, y| (1..=width).contains(&x) && (1..=height).contains(&y);
        let framed = Image::solid(width + 2, height + 2, inside).trace();
        let full = Image::solid(width, height, |_, _| true).trace();
        assert_eq!([framed.area(), full.area()], [f64::from(width * height); 2]);
        let corner = (f64::from(width), -f64::from(height));
        assert_eq!(full.bounds(), Some(Bounds::new(Point::ZERO, corner)));
    }
}

#[test]
fn thin_lines_at_any_slope_stay_whole_and_keep_their_area() {
    for rise in [0, 1, 7, 20, 33, 50, 77, 100] {
        let terrain = Image::solid(100, 100, |x, y| y == x * rise / 100).trace();
        assert_eq!(terrain.polygons().len(), 1, "rise {rise}");
        assert!((terrain.area() - 100.0).abs() <= 1.0, "rise {rise}: {}", terrain.area());
    }
}

#[test]
fn discs_keep_their_area() {
    for radius in [6.0, 10.0, 17.0, 50.0, 300.0] {
        let image = disc(radius);
        let count = image.rgba.iter().filter(|&&byte| byte > 0).count() as f64 / 4.0;
        let area = image.trace().area();
        assert!((area / count - 1.0).abs() < 0.01, "radius {radius}: {area} for {count}");
    }
}

#[test]
fn a_disc_has_no_staircase() {
    let terrain = disc(100.0).trace();
    let length: f64 = terrain.edges().map(|edge| (edge.b - edge.a).length()).sum();
    // The staircase is 27% longer than the circle.
    assert!(length < 1.005 * 100.0 * std::f64::consts::TAU, "{length}");
    assert!(terrain.vertex_count() < 130, "{}", terrain.vertex_count());
    for edge in terrain.edges().filter(|edge| (edge.b - edge.a).length() > 0.1) {
        let (along, outwards) =
            (edge.b - edge.a, (edge.a + edge.b) * 0.5 - Point::new(102.2, -101.9));
        assert!(along.dot(outwards).abs() < 0.35 * along.length() * outwards.length(), "{edge:?}");
    }
}

#[test]
fn every_pixel_centre_keeps_its_material_and_the_mask_opens_no_gap() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..120 {
        let grain = [1, 2, 4, 9][round % 4];
        let image = blotches(&mut rng, 24, grain, &[CLEAR, WHITE, WHITE]);
        let mask = blotches(&mut rng, 24, grain, &[CLEAR, WHITE, RED, BLUE]);
        let mask = (round % 3 != 0).then_some(&mask);
        let terrain = image.trace_with(mask, two_colors());
        for (x, y) in (0..24 * 24).map(|i| (i % 24, i / 24)) {
            let expected = match (image.at(x, y), mask.map(|mask| mask.at(x, y))) {
                (CLEAR, _) => 0,
                (_, Some(RED)) => 5,
                (_, Some(BLUE)) => 3,
                _ => 1,
            };
            assert_eq!(terrain.material_at(center(x, y)).0, expected, "round {round} at {x}, {y}");
        }
        let solid = |x: f64, y: f64| {
            (0.0..24.0).contains(&x)
                && (0.0..24.0).contains(&y)
                && image.at(x as u32, y as u32) == WHITE
        };
        for edge in terrain.edges().filter(|edge| edge.right == MaterialId::AIR) {
            let Point { x, y } = (edge.a + edge.b) * 0.5;
            let near =
                [-0.51, 0.0, 0.51].map(|dx| [-0.51, 0.0, 0.51].map(|dy| solid(x + dx, dy - y)));
            let near = near.as_flattened();
            assert!(
                near.contains(&true) && near.contains(&false),
                "round {round}: {edge:?} strays"
            );
        }
    }
}

#[test]
fn a_mask_that_covers_everything_leaves_no_sliver_of_ground() {
    let mut rng = fastrand::Rng::with_seed(9);
    for grain in [2, 5, 12, 40] {
        let image = blotches(&mut rng, 150, grain, &[CLEAR, WHITE, WHITE]);
        let mask = blotches(&mut rng, 150, grain, &[RED, BLUE]);
        let terrain = image.trace_with(Some(&mask), two_colors());
        assert_eq!(terrain.area_of(MaterialId::GROUND), 0.0, "grain {grain}");
        assert!(terrain.area_of(MaterialId(3)) > 0.0 && terrain.area_of(MaterialId(5)) > 0.0);
    }
}

#[test]
fn mask_colours_carry_their_hardness_and_may_be_a_little_off() {
    let mask =
        Image::new(30, 10, |x, _| [[230, 20, 20, 255], BLUE, [255, 0, 0, 100]][x as usize / 10]);
    let mut terrain = Image::solid(30, 10, |_, _| true).trace_with(Some(&mask), two_colors());
    terrain.edit(&Edit::carve(Brush::circle(Point::ZERO, 99.0)).with_power(1.0)).unwrap();
    assert_eq!([1, 3, 5].map(|id| terrain.area_of(MaterialId(id))), [0.0, 100.0, 100.0]);
}

#[test]
fn each_rule_picks_its_pixels() {
    let colors = [[0, 0, 0, 255], [255, 0, 255, 255], [128, 128, 128, 128], [255, 255, 255, 127]];
    let image = Image::new(4, 1, |x, _| colors[x as usize]);
    for (solid, expected) in [
        (Solid::Alpha(0.5), [1, 1, 1, 0]),
        (Solid::Alpha(1.0), [1, 1, 0, 0]),
        (Solid::Alpha(0.1), [1, 1, 1, 1]),
        (Solid::ColorKey { color: [250, 0, 250], tolerance: 5 }, [1, 0, 1, 0]),
        (Solid::Brighter(0.5), [0, 0, 1, 0]),
        (Solid::Darker(0.5), [1, 1, 0, 0]),
    ] {
        let terrain = image.trace_with(None, LevelSettings::default().with_solid(solid));
        assert_eq!(
            [0, 1, 2, 3].map(|x| terrain.material_at(center(x, 0)).0),
            expected,
            "{solid:?}"
        );
    }
}

#[test]
fn a_level_is_centred_and_upright_at_any_scale() {
    let image = Image::solid(8, 4, |x, y| x < 4 && y < 1);
    for scale in [0.001, 0.03, 1.0, 700.0] {
        let settings = LevelSettings::default().with_scale(scale);
        let level = Level::from_pixels(image.pixels(), None, &settings).unwrap();
        assert_eq!(
            level.bounds,
            Bounds::new((-4.0 * scale, -2.0 * scale), (4.0 * scale, 2.0 * scale))
        );
        assert!((level.terrain.area() / (scale * scale) - 4.0).abs() < 0.03);
        assert_eq!(level.terrain.material_at(Point::new(-2.0, 1.5) * scale), MaterialId::GROUND);
    }
}

#[test]
fn a_level_with_no_solid_loads_with_a_warning() {
    for side in [0, 9] {
        let image = Image::solid(side, side, |_, _| false);
        let level = Level::from_pixels(image.pixels(), None, &LevelSettings::default()).unwrap();
        assert_eq!((level.terrain.area(), level.warnings), (0.0, vec![LevelWarning::Empty]));
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (image, mask) = (disc(3.0), disc(4.0));
    let error = |mask, settings| Level::from_pixels(image.pixels(), mask, &settings).unwrap_err();
    let plain = LevelSettings::default;
    assert_eq!(
        error(Some(mask.pixels()), plain()),
        LevelError::MaskSize { image: [10, 10], mask: [12, 12] }
    );
    for (setting, settings) in [
        ("scale", plain().with_scale(0.0)),
        ("scale", plain().with_scale(f64::NAN)),
        ("anchor", plain().with_anchor((f64::INFINITY, 0.0))),
        ("solid", plain().with_solid(Solid::Alpha(128.0))),
    ] {
        assert!(
            matches!(error(None, settings), LevelError::Setting { name, .. } if name == setting)
        );
    }
    assert!(matches!(error(None, plain().with_anchor((1e12, 0.0))), LevelError::Terrain(_)));
    assert!(matches!(
        Pixels::new(2, 2, &[0; 15]),
        Err(LevelError::WrongLength { expected: 16, .. })
    ));
    assert_eq!(Pixels::byte_count(16_384, 16_384), Ok(1 << 30));
    for (width, height) in [(32_769, 1), (16_385, 16_384), (u32::MAX, u32::MAX)] {
        assert_eq!(Pixels::byte_count(width, height), Err(LevelError::TooLarge { width, height }));
    }
}

#[test]
fn a_small_checkerboard_loads_and_a_large_one_is_refused() {
    let board = |side| Image::solid(side, side, |x, y| (x + y) % 2 == 0);
    assert!((board(64).trace().area() / 2048.0 - 1.0).abs() < 0.025);
    let refused = Level::from_pixels(board(3000).pixels(), None, &LevelSettings::default());
    assert_eq!(refused.unwrap_err(), LevelError::TooDetailed);
}

#[test]
fn a_padded_picture_shows_no_colour_of_the_air() {
    let key = Solid::ColorKey { color: [0, 0, 255], tolerance: 0 };
    let mut image = Image::new(9, 9, |x, y| if (x, y) == (4, 4) { [255, 0, 0, 200] } else { BLUE });
    key.pad_picture(9, &mut image.rgba);
    let near = |at: u32| at.abs_diff(4) <= 2;
    assert_eq!(
        image.rgba,
        Image::new(9, 9, |x, y| if near(x) && near(y) { RED } else { CLEAR }).rgba
    );
}
