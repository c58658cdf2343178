//! Levels from a seed.

use terrain_core::{Bounds, Brush, Edit, Generator, LevelError, MaterialId, Point, Terrain};

const KINDS: [fn(u64) -> Generator; 2] = [Generator::islands, Generator::caverns];

/// The length of the surfaces that `faces` accepts, given the edge's unit direction.
fn surface(terrain: &Terrain, faces: impl Fn(Point) -> bool) -> f64 {
    let edges = terrain.edges().filter(|edge| edge.right == MaterialId::AIR);
    let vectors = edges.map(|edge| edge.b - edge.a);
    vectors.filter(|&vector| faces(vector / vector.length())).map(Point::length).sum()
}

#[test]
fn a_seed_gives_the_same_level_on_every_platform() {
    let checksums = |seed| KINDS.map(|kind| kind(seed).generate().unwrap().checksum());
    assert_eq!(checksums(1), [0x7fcd513b7fc07fbb, 0x551ba08fc67c0fb6]);
    assert_ne!(checksums(1), checksums(2));
}

#[test]
fn every_level_has_floors_overhangs_strata_and_ore() {
    for (seed, kind) in (0..12).flat_map(|seed| KINDS.map(|kind| (seed, kind))) {
        let generator = kind(seed);
        let terrain = generator.generate().unwrap();
        terrain.validate().unwrap();
        let share = terrain.area() / (2400.0 * 1000.0);
        assert!((0.25..0.75).contains(&share), "{generator:?} is {share} solid");
        assert!((1..=5).all(|id| terrain.area_of(MaterialId(id)) > 2000.0), "{generator:?}");
        assert!(surface(&terrain, |d| d.x < -0.87 && d.y != 0.0) > 1500.0, "{generator:?}: floors");
        assert!(surface(&terrain, |d| d.x > 0.5 && d.y != 0.0) > 800.0, "{generator:?}: overhangs");
    }
}

#[test]
fn caverns_are_one_closed_space() {
    for seed in 0..20 {
        let generator = Generator::caverns(seed).with_size((2000.0, 700.0 + 60.0 * seed as f64));
        let polygons = generator.generate().unwrap().polygons();
        assert_eq!(polygons.iter().map(|p| p.holes.len()).sum::<usize>(), 1, "{generator:?}");
    }
}

#[test]
fn a_level_stays_in_its_bounds_at_any_size_and_scale() {
    for (width, height, scale) in [(400.0, 400.0, 1.0), (401.3, 3000.0, 1.0), (250.0, 21.0, 0.05)] {
        for (seed, kind) in (0..4).flat_map(|seed| KINDS.map(|kind| (seed, kind))) {
            let bounds = Bounds::new((10.0, -5.0), (10.0 + width, height - 5.0));
            let terrain = kind(seed).with_bounds(bounds).with_scale(scale).generate().unwrap();
            let (solid, allowed) = (terrain.bounds().unwrap(), bounds.grown(terrain.step()));
            assert!(allowed.contains(solid.min) && allowed.contains(solid.max));
            assert!(terrain.area() > 0.05 * width * height);
        }
    }
}

#[test]
fn only_bedrock_survives_and_it_can_be_left_out() {
    let blast = Edit::carve(Brush::circle(Point::ZERO, 5000.0));
    for kind in KINDS {
        let mut terrain = kind(3).generate().unwrap();
        let bedrock = terrain.area_of(Generator::BEDROCK);
        terrain.edit(&blast).unwrap();
        assert_eq!(terrain.area(), bedrock);
        let mut soft = kind(3).without_bedrock().generate().unwrap();
        soft.edit(&blast).unwrap();
        assert!(soft.is_empty());
    }
}

#[test]
fn a_size_out_of_range_is_refused() {
    for side in [f64::NAN, -500.0, 0.0, 399.0, 40_000.0, f64::INFINITY] {
        let error = Generator::islands(0).with_size((side, 1000.0)).generate().unwrap_err();
        assert!(matches!(error, LevelError::Setting { name: "size", .. }), "{side}");
    }
}
