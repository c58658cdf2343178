use std::f64::consts::TAU;

use terrain_core::{
    Bounds, Brush, Edit, Error, FillRule, Hardness, MaterialId, PieceAnchor, PieceRules, Terrain,
};

use crate::oracle::{ground, slab};
use crate::scenes::{ROCK, star};

fn refusal(edit: Edit) -> Error {
    let mut terrain = ground(-100.0, -100.0, 100.0, 100.0);
    let error = terrain.edit(&edit).unwrap_err();
    assert_eq!((terrain.validate(), terrain), (Ok(()), ground(-100.0, -100.0, 100.0, 100.0)));
    error
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for brush in [
            Brush::circle([bad, 0.0], 1.0),
            Brush::circle([0.0, 0.0], bad),
            Brush::circle([0.0, 0.0], 1.0).with_tolerance(bad),
            Brush::capsule([0.0, 0.0], [0.0, bad], 1.0),
            Brush::rectangle([0.0, 0.0], [1.0, bad], 0.0),
            Brush::rectangle([0.0, 0.0], [1.0, 1.0], bad),
            Brush::polygon([[0.0, 0.0], [9.0, 0.0], [bad, 9.0]]),
            Brush::polygon([[bad, 9.0]]),
        ] {
            assert!(matches!(brush.bounds(), Err(Error::NotFinite { .. })), "{brush:?}");
            assert!(matches!(refusal(Edit::carve(brush)), Error::NotFinite { .. }));
        }
        assert_eq!(ground(0.0, 0.0, 1.0, 1.0).material_at([bad, 0.5]), MaterialId::AIR);
    }
}

#[test]
fn errors_name_their_cause() {
    let square = slab(0.0, 0.0, 1.0, 1.0);
    for (edit, message) in [
        (Edit::carve(Brush::circle([0.0, 0.0], -2.0)), "the radius is negative: -2"),
        (Edit::carve(Brush::rectangle([0.0, 0.0], [-1.0, 1.0], 0.0)), "the width is negative"),
        (Edit::carve(slab(0.0, 0.0, 2e6, 1.0)), "(2000000.0, 0.0) is out of range"),
        (Edit::carve(square.clone()).with_power(f32::NAN), "the power is NaN"),
        (Edit::add(square, MaterialId::AIR), "not air"),
    ] {
        let error = refusal(edit).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_settings_are_refused() {
    for step in [0.0, -1.0, f64::NAN, 1e300] {
        assert!(matches!(Terrain::with_step(step), Err(Error::BadStep { .. })));
    }
    let mut terrain = Terrain::new();
    assert!(terrain.set_hardness(MaterialId::AIR, Hardness::Indestructible).is_err());
    assert!(terrain.set_hardness(ROCK, Hardness::Breakable(f32::NAN)).is_err());
    assert!(terrain.set_piece_rules(PieceRules::default().with_min_area(-1.0)).is_err());
    assert!(
        terrain
            .set_piece_rules(
                PieceRules::default()
                    .with_anchor(PieceAnchor::Region(Bounds::new([f64::NAN; 2], [0.0; 2])))
            )
            .is_err()
    );
    assert_eq!(terrain, Terrain::new());
}

#[test]
fn brush_of_100_000_vertices_is_cut() {
    for radius in [10.0, 3000.0] {
        let mut terrain = ground(-4000.0, -4000.0, 4000.0, 4000.0);
        let removed = terrain
            .edit(&Edit::carve(Brush::polygon(star(100_000, 1, radius))))
            .unwrap()
            .total_removed();
        assert!((removed / (TAU / 2.0 * radius * radius) - 1.0).abs() < 1e-3);
        terrain.validate().unwrap();
    }
}

#[test]
fn star_that_crosses_itself_thousands_of_times_is_cut() {
    let terrain =
        Terrain::from_brush(Brush::rings([star(201, 100, 500.0)], FillRule::EvenOdd)).unwrap();
    terrain.validate().unwrap();
    assert!(terrain.polygons().len() > 5000);
}

#[test]
fn whole_range_can_be_used() {
    let range = 1_048_576.0;
    let mut specks = ground(-range, -range, 1.0 - range, 1.0 - range);
    specks.edit(&Edit::add(slab(range - 1.0, range - 1.0, range, range), ROCK)).unwrap();
    assert_eq!((specks.area(), specks.polygons().len(), specks.validate()), (2.0, 2, Ok(())));
    assert_eq!(Terrain::from_bytes(&specks.to_bytes()).unwrap(), specks);

    specks.edit(&Edit::add(slab(-range, -range, range, range), ROCK)).unwrap();
    assert_eq!(specks.edit(&Edit::carve(slab(5.0, 5.0, 6.0, 7.0))).unwrap().removed(ROCK), 2.0);
    assert_eq!((specks.area(), specks.validate()), (4.0 * range * range - 2.0, Ok(())));
}
