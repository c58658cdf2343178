//! Games whose unit is not a pixel.

use terrain_core::{
    Bounds, Brush, Edit, Error, Generator, Level, LevelSettings, Pixels, Point, Terrain,
};

use crate::scenes::Dice;

const SCALE: f64 = 1.0 / 32.0;

/// The same map and craters, in units of which a pixel is `scale`, on the step for `told`.
fn cratered(scale: f64, told: f64) -> Terrain {
    let (map, dice) = (Bounds::new([-960.0, -480.0], [960.0, 480.0]), &mut Dice(1));
    let ground = Bounds::new(map.min * scale, map.max * scale);
    let mut terrain = Terrain::from_brush_with_scale(ground, told).unwrap();
    for _ in 0..300 {
        let crater = Brush::circle(dice.point(map) * scale, dice.between(10.0, 30.0) * scale);
        terrain.edit(&Edit::carve(crater)).unwrap();
    }
    terrain
}

#[test]
fn game_in_metres_has_the_edges_of_the_same_game_in_pixels() {
    let ends = |terrain: Terrain, scale: f64| -> Vec<[Point; 2]> {
        terrain.edges().map(|edge| [edge.a / scale, edge.b / scale]).collect()
    };
    assert_eq!(ends(cratered(SCALE, SCALE), SCALE), ends(cratered(1.0, 1.0), 1.0));
}

#[test]
fn one_scale_gives_every_constructor_the_same_step() {
    let settings = LevelSettings::default().with_scale(SCALE);
    let picture = Pixels::new(1, 1, &[255; 4]).unwrap();
    for terrain in [
        Terrain::with_scale(SCALE).unwrap(),
        Terrain::from_brush_with_scale(Brush::circle([0.0, 0.0], 1.0), SCALE).unwrap(),
        Generator::islands(1).with_scale(SCALE).with_size([20.0, 15.0]).generate().unwrap(),
        Level::from_pixels(picture, None, &settings).unwrap().terrain,
    ] {
        assert_eq!(terrain.step(), 1.0 / 8192.0);
    }
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(Terrain::with_scale(scale), Err(Error::BadStep { .. })));
    }
}

#[test]
fn only_metres_on_the_step_for_pixels_are_crowded() {
    assert!(cratered(SCALE, 1.0).is_crowded());
    assert!(!cratered(SCALE, SCALE).is_crowded());
    assert!(!Generator::caverns(1).generate().unwrap().is_crowded());
    assert!(!Terrain::new().is_crowded());
}
