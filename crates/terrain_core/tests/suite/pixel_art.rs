//! Exact outlines, grids of materials and snapped brushes.

use fastrand::Rng;
use terrain_core::{
    Affine, Bounds, Brush, Edit, Error, FillRule, Hardness, Level, LevelError, LevelSettings,
    LevelWarning, LoosePieces, MaterialId, PieceRules, Pixels, Point, Solid, Terrain,
};

use crate::oracle::seeds;
use crate::query::point_in;

const ORE: MaterialId = MaterialId(4);

fn is_square(terrain: &Terrain) -> bool {
    terrain.edges().all(|edge| edge.a.x == edge.b.x || edge.a.y == edge.b.y)
}

#[test]
fn an_exact_outline_keeps_every_pixel_and_equals_the_grid_of_them() {
    for seed in seeds(10) {
        let rng = &mut Rng::with_seed(seed);
        let cells: Vec<_> = (0..90 * 70).map(|_| MaterialId([0, 1, 4][rng.usize(..3)])).collect();
        let rgba = |cell: &MaterialId| [cell.0 * 60, 0, 0, if cell.is_solid() { 255 } else { 0 }];
        let rgba: Vec<u8> = cells.iter().flat_map(rgba).collect();
        let settings =
            LevelSettings::default().with_material([240, 0, 0], ORE, Hardness::default());
        let image = Pixels::new(90, 70, &rgba).unwrap();
        let level = Level::from_pixels(image, Some(image), &settings.with_exact_outline()).unwrap();
        level.terrain.validate().unwrap();
        assert!(is_square(&level.terrain));
        let ore = cells.iter().filter(|&&cell| cell == ORE).count();
        assert_eq!(level.terrain.area_of(ORE), ore as f64);
        assert_eq!(Level::from_grid(90, &cells, [1, 1], &LevelSettings::default()).unwrap(), level);

        let mut back = vec![MaterialId::AIR; cells.len()];
        level.terrain.materials_in(level.bounds, 90, &mut back);
        assert!(back == cells);
    }
}

#[test]
fn a_grid_has_its_top_row_first_and_cells_of_any_shape() {
    let settings = LevelSettings::default().with_anchor((-0.5, 0.5)).with_scale(0.5);
    let level = Level::from_grid(2, &[0, 4, 0, 0].map(MaterialId), [16, 8], &settings).unwrap();
    assert_eq!(level.terrain.bounds(), Some(Bounds::new((8., 0.), (16., -4.))));
    assert_eq!(level.bounds, Bounds::new((0., 0.), (16., -8.)));
}

#[test]
fn a_grid_that_is_no_rectangle_or_too_large_is_refused() {
    let make =
        |columns, size| Level::from_grid(columns, &[ORE; 6], size, &LevelSettings::default());
    assert_eq!(make(4, [8, 8]), Err(LevelError::Ragged { columns: 4, cells: 6 }));
    assert_eq!(make(0, [8, 8]), Err(LevelError::Ragged { columns: 0, cells: 6 }));
    assert!(matches!(make(3, [0, 8]), Err(LevelError::Setting { name: "cell_size", .. })));
    assert!(matches!(make(3, [u32::MAX, 8]), Err(LevelError::Terrain(Error::OutOfRange { .. }))));
}

#[test]
fn a_snapped_brush_is_the_pixels_whose_centres_it_holds() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let mut ring = || [(); 6].map(|()| point_in(rng, 30.));
        let ([a, b, ..], rings) = (ring(), [ring(), ring()]);
        let brush = match seed % 4 {
            0 => Brush::capsule(a, b, a.x.abs()).with_tolerance(0.05),
            1 => Brush::rectangle(a, (b.x.abs(), b.y.abs()), a.x),
            2 => Brush::rings(rings, FillRule::EvenOdd),
            _ => Brush::rings(rings, FillRule::NonZero),
        };
        let brush = brush.transformed(Affine { y_axis: Point::new(0.2, -1.), ..Affine::IDENTITY });
        let (size, origin) = ([1., 2., 4.][rng.usize(..3)], Point::new(0.5, -3.));
        let snapped = Terrain::from_brush(brush.snapped(size, origin).unwrap()).unwrap();
        snapped.validate().unwrap();
        assert!(is_square(&snapped));
        assert_eq!(snapped.area() % (size * size), 0.);
        let smooth = Terrain::from_brush(brush).unwrap();
        for _ in 0..300 {
            let pixel = Point::new(rng.i8(-40..40).into(), rng.i8(-40..40).into());
            let centre = origin + (pixel + Point::new(0.5, 0.5)) * size;
            if smooth.closest_point(centre, 0.02).is_none() {
                let anywhere = centre + point_in(rng, 0.49 * size);
                assert_eq!(snapped.material_at(anywhere), smooth.material_at(centre), "{seed}");
            }
        }
    }
}

#[test]
fn snapped_blasts_keep_a_level_square_at_any_scale() {
    for scale in [1., 3., 1. / 16., 0.1] {
        let rng = &mut Rng::with_seed(1);
        let settings = LevelSettings::default().with_scale(scale);
        let Level { mut terrain, bounds, .. } =
            Level::from_grid(9, &[ORE; 81], [15, 15], &settings).unwrap();
        for _ in 0..150 {
            let blast = Brush::circle(point_in(rng, 70.) * scale, (1. + 7. * rng.f64()) * scale);
            terrain.edit(&Edit::carve(blast.snapped(scale, bounds.min).unwrap())).unwrap();
        }
        terrain.validate().unwrap();
        let is_sliver = |edge: terrain_core::Edge| {
            let inside = (edge.a + edge.b) / 2.
                + (edge.b - edge.a).perp() / (edge.b - edge.a).length() * scale / 2.;
            terrain.material_at(inside) != ORE
        };
        assert!(is_square(&terrain) && !terrain.edges().any(is_sliver), "{scale}");
    }
}

#[test]
fn snapped_blasts_break_a_grid_into_whole_pixels_and_are_rolled_back() {
    let mut pieces = 0;
    for seed in seeds(6) {
        let rng = &mut Rng::with_seed(seed);
        let cells: Vec<_> = (0..900).map(|_| MaterialId([0, 1, 1, 4][rng.usize(..4)])).collect();
        let mut terrain =
            Level::from_grid(30, &cells, [4, 4], &LevelSettings::default()).unwrap().terrain;
        terrain.set_piece_rules(PieceRules::new(LoosePieces::Split)).unwrap();
        let (untouched, start) = (terrain.clone(), terrain.checkpoint());
        for _ in 0..40 {
            let blast = Brush::capsule(point_in(rng, 60.), point_in(rng, 60.), 2. * rng.f64());
            let before = terrain.area();
            let change = terrain.edit(&Edit::carve(blast.snapped(1., (0., 0.)).unwrap())).unwrap();
            assert!(terrain.area() < before || change.is_miss());
            for part in change.pieces.iter().chain([&terrain]) {
                part.validate().unwrap();
                assert!(is_square(part) && part.area().fract() == 0., "{seed}");
            }
            pieces += change.pieces.len();
        }
        assert_eq!(Terrain::from_bytes(&terrain.to_bytes()).unwrap(), terrain);
        terrain.roll_back(start).unwrap();
        assert_eq!(terrain, untouched);
    }
    assert!(pieces > 100, "{pieces}");
}

#[test]
fn a_snapped_circle_is_the_pixels_inside_it_and_so_is_symmetric() {
    for radius in 1..40 {
        let crater = Brush::circle((0.5, 0.5), radius).snapped(1., (0., 0.)).unwrap();
        let crater = Terrain::from_brush(crater).unwrap();
        for (x, y) in (-40..40).flat_map(|x| (-40..40).map(move |y| (x, y))) {
            let is_solid = crater.material_at((f64::from(x) + 0.5, f64::from(y) + 0.5)).is_solid();
            assert_eq!(is_solid, x * x + y * y < radius * radius, "{radius} at {x}, {y}");
        }
    }
}

#[test]
fn a_brush_that_cannot_be_snapped_is_refused() {
    let snap = |radius: f64, size: f64| Brush::circle((0., 0.), radius).snapped(size, (0., 0.));
    assert!(matches!(snap(f64::NAN, 1.), Err(Error::NotFinite { .. })));
    assert!(matches!(snap(1., -1.), Err(Error::Negative { .. })));
    assert!(snap(1., 0.).is_err());
    assert!(matches!(snap(1e12, 1.), Err(Error::OutOfRange { .. })));
    assert!(matches!(snap(1e8, 1.), Err(Error::TooComplex { .. })));
    assert!(Terrain::from_brush(snap(0.1, 1.).unwrap()).unwrap().is_empty());
}

#[test]
fn a_picture_with_a_background_warns_and_loads_with_the_setting() {
    // The second is a cave, whose top row is rock.
    for (ground, area) in [(12..20, 160.), (0..3, 60.)] {
        let color = |index: u32| match ground.contains(&(index / 20)) {
            true => [60 + (index % 20) as u8 * 9, 70, 30, 255],
            false => [(index % 3) as u8, 0, 0, 255],
        };
        let rgba: Vec<u8> = (0..400).flat_map(color).collect();
        let read =
            |settings| Level::from_pixels(Pixels::new(20, 20, &rgba).unwrap(), None, &settings);
        let warnings = read(LevelSettings::default()).unwrap().warnings;
        assert_eq!(warnings, [LevelWarning::AllSolid]);
        assert!(warnings[0].to_string().contains("`Background`"));
        let level =
            read(LevelSettings::default().with_solid(Solid::Background { tolerance: 4 })).unwrap();
        assert_eq!((level.terrain.area(), level.warnings), (area, vec![]));
    }
}

#[test]
fn a_listed_colour_that_the_mask_lacks_is_named() {
    let rgba = [[255, 0, 0, 255], [0; 4]].concat();
    let image = Pixels::new(2, 1, &rgba).unwrap();
    let list =
        |settings: LevelSettings, color| settings.with_material(color, ORE, Hardness::default());
    let settings = [[250, 0, 0], [0, 0, 255]].into_iter().fold(LevelSettings::default(), list);
    let level = Level::from_pixels(image, Some(image), &settings).unwrap();
    assert_eq!(level.warnings, [LevelWarning::UnusedColors(vec![[0, 0, 255]])]);
}

#[cfg(feature = "serde")]
#[test]
fn level_settings_are_saved_as_the_first_release_saved_them() {
    let plain = LevelSettings::default().with_solid(Solid::Darker(0.25)).with_scale(2.);
    let old = postcard::to_allocvec(&(3_u8, 0.25_f32, [2_f64, 0., 0.], [0_u8, 64, 77])).unwrap();
    assert_eq!(postcard::from_bytes::<(LevelSettings, u8)>(&old).unwrap(), (plain.clone(), 77));
    assert_eq!(postcard::to_allocvec(&(&plain, 77_u8)).unwrap(), old);
    let all = vec![
        plain.clone().with_solid(Solid::Background { tolerance: 3 }),
        plain.clone().with_layer("a").with_exact_outline(),
        plain.with_tile_alpha().with_material_property("b"),
    ];
    let bytes = postcard::to_allocvec(&all).unwrap();
    assert_eq!(postcard::from_bytes::<Vec<LevelSettings>>(&bytes).unwrap(), all);
    let text = serde_json::to_string(&all).unwrap();
    assert_eq!(serde_json::from_str::<Vec<LevelSettings>>(&text).unwrap(), all);
}
