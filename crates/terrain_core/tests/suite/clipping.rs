use i_overlay::core::overlay_rule::OverlayRule;
use terrain_core::{
    Affine, Brush, Edit, FillRule, MaterialId, Point, Terrain, difference, intersection, union,
};

use crate::oracle::{self, ground, overlay, rings_of, seeds, slab};
use crate::scenes::{Dice, Lattice, STEP};

fn carve(terrain: &mut Terrain, brush: Brush) -> terrain_core::Change {
    let change = terrain.edit(&Edit::carve(brush)).unwrap();
    terrain.validate().unwrap();
    change
}

#[test]
fn blast_inside_solid_leaves_a_hole() {
    let mut terrain = ground(0.0, 0.0, 500.0, 500.0);
    let change = carve(&mut terrain, slab(200.0, 200.0, 210.0, 220.0));
    let polygons = terrain.polygons();
    assert_eq!((polygons.len(), polygons[0].outer.len(), polygons[0].holes.len()), (1, 4, 1));
    assert_eq!(
        (change.total_removed(), terrain.area(), polygons[0].area()),
        (200.0, 249_800.0, 249_800.0)
    );
    assert_eq!(change.bounds, slab(200.0, 200.0, 210.0, 220.0).bounds().unwrap());
}

#[test]
fn cut_through_leaves_separate_pieces() {
    let areas: Vec<_> = difference(slab(0.0, 0.0, 100.0, 10.0), slab(20.0, -1.0, 30.0, 11.0))
        .unwrap()
        .iter()
        .map(|piece| piece.area())
        .collect();
    assert_eq!(areas, [200.0, 700.0]);
}

#[test]
fn union_and_intersection_have_the_right_areas() {
    let (a, b) = (slab(0.0, 0.0, 4.0, 4.0), slab(2.0, 2.0, 6.0, 6.0));
    assert_eq!(union(a.clone(), b.clone()).unwrap()[0].area(), 28.0);
    assert_eq!(intersection(a, b).unwrap()[0].area(), 4.0);
}

#[test]
fn blast_over_everything_leaves_nothing() {
    let mut terrain = ground(0.0, 0.0, 300.0, 200.0);
    carve(&mut terrain, Brush::circle([0.0, 0.0], 1e6));
    assert!(terrain.is_empty() && terrain.bounds().is_none());
    assert_eq!(terrain, Terrain::new());
}

#[test]
fn miss_changes_nothing_and_says_so() {
    let mut terrain =
        Terrain::from_brush(Brush::polygon([[0.0, 0.0], [100.0, 0.0], [100.0, 37.0]])).unwrap();
    let before = terrain.clone();
    let grazing = Brush::polygon([[10.0, 3.7], [20.0, 30.0], [0.0, 30.0]]);
    for brush in [
        Brush::circle([0.0, 90.0], 20.0),
        grazing,
        slab(0.0, -64.0, 64.0, 0.0),
        Brush::circle([50.0, 5.0], 0.0),
    ] {
        assert!(carve(&mut terrain, brush).is_miss());
        assert_eq!(terrain, before);
    }
}

#[test]
fn hole_that_touches_the_outside_is_still_a_hole() {
    let result = difference(
        slab(0.0, 0.0, 10.0, 10.0),
        Brush::polygon([[5.0, 0.0], [7.0, 4.0], [3.0, 4.0]]),
    )
    .unwrap();
    assert_eq!(
        (result.len(), result[0].outer.len(), result[0].holes.len(), result[0].area()),
        (1, 5, 1, 92.0)
    );
}

#[test]
fn edges_away_from_an_edit_never_move() {
    let mut terrain =
        Terrain::from_brush(Brush::polygon([[0.0, 0.0], [4096.0, 0.0], [4096.0, 1237.0]])).unwrap();
    let far = terrain_core::Bounds::new([0.0, 0.0], [3900.0, 2000.0]);
    let before: Vec<_> = terrain.edges_in(far).collect();
    for x in (3990..4096).rev() {
        carve(&mut terrain, slab(x.into(), -10.0, 4200.0, 1300.0));
    }
    assert_eq!(terrain.edges_in(far).collect::<Vec<_>>(), before);
}

#[test]
fn straight_drill_leaves_no_needless_vertices() {
    let (mut drilled, mut cut) = (ground(0.0, 0.0, 300.0, 50.0), ground(0.0, 0.0, 300.0, 50.0));
    for x in 0..200 {
        carve(&mut drilled, slab(f64::from(x) - 5.0, 20.0, f64::from(x) + 1.0, 30.0));
    }
    carve(&mut cut, slab(-5.0, 20.0, 200.0, 30.0));
    assert_eq!(drilled, cut);
}

#[test]
fn round_brushes_stay_within_their_tolerance() {
    for (radius, tolerance) in [(0.5, 0.01), (40.0, 0.125), (40.0, 3.0), (3000.0, 0.05)] {
        let (a, b) = (Point::new(3.0, -7.0), Point::new(90.0, 44.0));
        for (brush, spine) in
            [(Brush::circle(a, radius), (a, a)), (Brush::capsule(a, b, radius), (a, b))]
        {
            let terrain = Terrain::from_brush(brush.with_tolerance(tolerance)).unwrap();
            for point in terrain.edges().flat_map(|edge| [edge.a, (edge.a + edge.b) / 2.0]) {
                let inset = radius - oracle::distance(spine, point);
                assert!((-2.0 * STEP..tolerance + 2.0 * STEP).contains(&inset), "{radius} {inset}");
            }
        }
    }
}

#[test]
fn turned_and_mirrored_brushes_land_where_they_should() {
    let mirror = Affine {
        x_axis: Point::new(-2.0, 0.0),
        y_axis: Point::new(0.0, 1.0),
        translation: Point::new(100.0, 0.0),
    };
    let brush =
        Brush::rectangle([10.0, 0.0], [8.0, 2.0], std::f64::consts::FRAC_PI_2).transformed(mirror);
    assert_eq!(Terrain::from_brush(brush).unwrap(), ground(78.0, -4.0, 82.0, 4.0));
    assert_eq!(
        Brush::circle([10.0, 0.0], 1.0).transformed(mirror).bounds(),
        slab(78.0, -1.0, 82.0, 1.0).bounds()
    );
}

#[test]
fn fine_step_serves_games_in_metres() {
    let mut terrain = Terrain::with_step(1.0 / 8192.0).unwrap();
    terrain.edit(&Edit::add(slab(0.0, 0.0, 1.0, 1.0), MaterialId::GROUND)).unwrap();
    let removed = carve(&mut terrain, Brush::circle([0.5, 0.5], 0.05)).total_removed();
    assert!((removed / (std::f64::consts::PI * 0.0025) - 1.0).abs() < 0.02, "{removed}");
}

#[test]
fn random_edits_on_tiny_grids_agree_with_i_overlay() {
    for seed in seeds(300) {
        let dice = &mut Dice(seed);
        let (lattice, mut terrain) = (Lattice::random(dice), Terrain::new());
        for _ in 0..10 {
            let (rings, fill) =
                (lattice.rings(dice), dice.pick(&[FillRule::NonZero, FillRule::EvenOdd]));
            let (old, clip) =
                (rings_of(&terrain.polygons()), oracle::plain(rings.iter().map(Vec::as_slice)));
            let brush = Brush::rings(rings, fill);
            let (edit, operation) = match dice.below(7) {
                0 => (Edit::keep(brush), OverlayRule::Intersect),
                1..4 => (Edit::carve(brush), OverlayRule::Difference),
                _ => (Edit::add(brush, MaterialId::GROUND), OverlayRule::Union),
            };
            terrain.edit(&edit).unwrap();
            assert_eq!(terrain.validate(), Ok(()), "seed {seed}");

            let (got, expected) =
                (rings_of(&terrain.polygons()), overlay(&old, &clip, operation, fill));
            assert_eq!(oracle::area(&got), terrain.area(), "seed {seed}");
            let wrong =
                oracle::area(&overlay(&got, &expected, OverlayRule::Xor, FillRule::NonZero));
            assert!(
                wrong <= 0.5 * STEP * (oracle::length(&old) + oracle::length(&clip)),
                "seed {seed}"
            );
            for point in (0..30).map(|_| dice.point(lattice.bounds())) {
                let is_solid = terrain.material_at(point).is_solid();
                assert_eq!(
                    is_solid,
                    oracle::is_inside(&got, FillRule::NonZero, point),
                    "seed {seed}"
                );
                if is_solid != oracle::is_inside(&expected, FillRule::NonZero, point) {
                    let edges = oracle::sides(&old).chain(oracle::sides(&clip));
                    let nearest =
                        edges.map(|edge| oracle::distance(edge, point)).fold(f64::MAX, f64::min);
                    assert!(
                        nearest < 2.0 * STEP,
                        "seed {seed}: wrong {} steps from any edge",
                        nearest / STEP
                    );
                }
            }
        }
    }
}
