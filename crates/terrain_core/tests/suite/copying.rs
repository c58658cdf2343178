//! Extracting, pasting and repairing, and terrains as brushes.

use i_overlay::core::overlay_rule::OverlayRule;
use terrain_core::{
    Affine, Bounds, Brush, Edit, FillRule, Generator, Hardness, Limits, LoosePieces, MaterialId,
    PieceAnchor, PieceRules, Point, Surface, Terrain,
};

use crate::oracle::{self, ground, rings_of, seeds, slab};
use crate::scenes::{Dice, Lattice, MATERIALS, ROCK, STEP, battlefield};

fn is_near_an_edge(terrain: &Terrain, point: Point, steps: f64) -> bool {
    terrain.edges().any(|edge| oracle::distance((edge.a, edge.b), point) < steps * STEP)
}

fn scribble(lattice: Lattice, dice: &mut Dice) -> Terrain {
    let mut terrain = Terrain::new();
    (0..=dice.below(7)).for_each(|_| _ = terrain.edit(&lattice.edit(dice)).unwrap());
    terrain
}

fn length_of(terrain: &Terrain, surface: Surface) -> f64 {
    let edges = terrain.edges().filter(|edge| edge.is_surface() && edge.surface == surface);
    edges.map(|edge| (edge.b - edge.a).length()).sum()
}

#[test]
fn extract_is_each_materials_intersection_with_the_brush() {
    let map = battlefield(200);
    for seed in seeds(25) {
        let mut dice = Dice(seed);
        let near = Bounds::default().grown(200.0);
        let center = dice.point(map.bounds().unwrap());
        let ring: Vec<_> = (0..3 + dice.below(6)).map(|_| center + dice.point(near)).collect();
        let fill = dice.pick(&[FillRule::NonZero, FillRule::EvenOdd]);
        let part = map.extract(&Brush::rings([ring.clone()], fill)).unwrap();
        part.validate().unwrap();
        let brush = oracle::plain([ring.as_slice()]);
        for material in MATERIALS {
            let whole = rings_of(&map.polygons_of(material));
            let expected = oracle::overlay(&whole, &brush, OverlayRule::Intersect, fill);
            let ours = rings_of(&part.polygons_of(material));
            let wrong = oracle::overlay(&ours, &expected, OverlayRule::Xor, FillRule::NonZero);
            assert!(oracle::area(&wrong) <= STEP * oracle::length(&expected), "seed {seed}");
        }
    }
}

#[test]
fn pastes_and_extracts_of_degenerate_terrains_agree_with_their_points() {
    let mut solid = 0;
    for seed in seeds(1500) {
        let mut dice = Dice(seed);
        let lattice = Lattice::random(&mut dice);
        let (mut terrain, stamp) = (scribble(lattice, &mut dice), scribble(lattice, &mut dice));
        let loose = dice.pick(&[LoosePieces::Float, LoosePieces::Report]);
        terrain.set_piece_rules(PieceRules::new(loose)).unwrap();
        terrain
            .set_hardness(ROCK, dice.pick(&[Hardness::default(), Hardness::Indestructible]))
            .unwrap();
        // Each of these is its own inverse.
        let (x_axis, y_axis) = dice.pick(&[
            ([1.0, 0.0], [0.0, 1.0]),
            ([0.0, 1.0], [1.0, 0.0]),
            ([0.6, 0.8], [0.8, -0.6]),
        ]);
        let mirror =
            Affine { x_axis: x_axis.into(), y_axis: y_axis.into(), translation: Point::ZERO };
        let pivot = lattice.point(&mut dice);
        let map = Affine { translation: pivot - mirror.apply(pivot), ..mirror };

        let (checkpoint, before) = (terrain.checkpoint(), terrain.clone());
        let change = terrain.edit(&Edit::paste(&stamp).transformed(map)).unwrap();
        terrain.validate().unwrap();
        assert_eq!(change.is_miss(), terrain == before, "seed {seed}");
        assert!(terrain.areas().all(|(material, _)| MATERIALS.contains(&material)), "seed {seed}");
        if loose == LoosePieces::Report {
            let gain = terrain.polygons().len() as i32 - before.polygons().len() as i32;
            assert_eq!(change.piece_delta, gain, "seed {seed}");
        }
        let common = before.extract(&Brush::from(&stamp).transformed(map)).unwrap();
        common.validate().unwrap();
        for point in (0..12).map(|_| dice.point(lattice.bounds())) {
            if is_near_an_edge(&before, point, 2.0)
                || is_near_an_edge(&stamp, map.apply(point), 3.0)
            {
                continue;
            }
            let (old, new) = (before.material_at(point), stamp.material_at(map.apply(point)));
            let is_pasted = new.is_solid() && before.hardness(old) != Hardness::Indestructible;
            assert_eq!(
                terrain.material_at(point),
                if is_pasted { new } else { old },
                "seed {seed}"
            );
            let kept = if new.is_solid() { old } else { MaterialId::AIR };
            assert_eq!(common.material_at(point), kept, "seed {seed}");
            solid += usize::from(is_pasted);
        }
        terrain.roll_back(checkpoint).unwrap();
        terrain.validate().unwrap();
        assert_eq!(terrain, before, "seed {seed}");
    }
    assert!(solid > 1000, "{solid}");
}

#[test]
fn paste_keeps_materials_and_surfaces_through_a_turn_and_a_scale() {
    let map = battlefield(60);
    let turn = Affine {
        x_axis: Point::new(1.2, 1.6),
        y_axis: Point::new(-1.6, 1.2),
        translation: Point::new(7.3, 0.1),
    };
    let mut copy = Terrain::new();
    copy.edit(&Edit::paste(&map).transformed(turn)).unwrap();
    for (material, area) in map.areas() {
        assert!((copy.area_of(material) / area - 4.0).abs() < 1e-3);
    }
    for surface in [Surface::Original, Surface::Cut, Surface::Added] {
        assert!((length_of(&copy, surface) / length_of(&map, surface) - 2.0).abs() < 1e-3);
    }
}

#[test]
fn pasting_a_terrain_on_itself_is_a_miss() {
    let mut map = battlefield(60);
    assert!(map.edit(&Edit::paste(&map)).unwrap().is_miss());
}

#[test]
fn paste_can_fill_only_air_and_costs_what_it_touches() {
    let mut map = ground(-20_000.0, -2000.0, 20_000.0, 0.0);
    let mut stone = Terrain::new();
    stone.edit(&Edit::add(slab(1.0, -5.0, 11.0, 5.0), ROCK)).unwrap();
    let edit = Edit::paste(&stone).only([MaterialId::AIR]);
    assert!(map.cost(&edit, Limits::default()).unwrap().cells < 10);
    let change = map.edit(&edit).unwrap();
    assert_eq!((change.added(ROCK), change.total_removed()), (50.0, 0.0));
}

#[test]
fn pasting_over_the_last_anchor_frees_the_piece() {
    let mut post = ground(0.0, 0.0, 10.0, 100.0);
    post.edit(&Edit::paint(slab(2.0, 2.0, 4.0, 4.0), ROCK)).unwrap();
    post.set_piece_rules(
        PieceRules::new(LoosePieces::Split).with_anchor(PieceAnchor::Material(ROCK)),
    )
    .unwrap();
    let change = post.edit(&Edit::paste(&ground(1.0, 1.0, 5.0, 5.0))).unwrap();
    assert_eq!((post.area(), change.pieces[0].area()), (0.0, 1000.0));
}

#[test]
fn crater_has_the_shape_of_a_terrain_with_its_holes() {
    let mut ring = ground(10.0, 10.0, 30.0, 30.0);
    ring.edit(&Edit::paint(slab(10.0, 10.0, 20.0, 30.0), ROCK)).unwrap();
    ring.edit(&Edit::carve(slab(15.0, 15.0, 25.0, 25.0))).unwrap();
    let mut wall = ground(0.0, 0.0, 50.0, 50.0);
    assert_eq!(wall.edit(&Edit::carve(Brush::from(&ring))).unwrap().total_removed(), 300.0);
    assert_eq!(wall.polygons().len(), 2);
}

#[test]
fn repair_brings_back_the_ground_and_its_original_surface() {
    let mut original = Generator::islands(1).generate().unwrap();
    original.set_hardness(Generator::BEDROCK, Hardness::default()).unwrap();
    let mut repaired = 0;
    for seed in seeds(40) {
        let mut dice = Dice(seed);
        let above = dice.point(original.bounds().unwrap());
        let Some(hit) = original.closest_point(above, 1e4) else { continue };
        let repair = Edit::repair(&Brush::circle(hit.point, 70.0), &original).unwrap();
        let mut map = original.clone();
        let idle = map.edit(&repair).unwrap();
        assert!(idle.total_added() < 500.0 * STEP, "seed {seed}");
        for _ in 0..3 {
            let center = hit.point + dice.point(Bounds::default().grown(20.0));
            map.edit(&Edit::carve(Brush::circle(center, 30.0))).unwrap();
        }
        repaired += usize::from(map.edit(&repair).unwrap().total_added() > 500.0);
        map.validate().unwrap();
        for (material, area) in original.areas() {
            assert!((map.area_of(material) - area).abs() < 500.0 * STEP, "seed {seed}");
        }
        let grass = |terrain| length_of(terrain, Surface::Original);
        assert!((grass(&map) - grass(&original)).abs() < 0.1, "seed {seed}");
        assert!(length_of(&map, Surface::Cut) < 0.1, "seed {seed}");
    }
    assert!(repaired > 30);
}

#[test]
fn repaired_level_ground_is_the_original_and_a_girder_stays() {
    let original = ground(-500.0, -200.0, 500.0, 10.0);
    let mut map = original.clone();
    map.edit(&Edit::carve(Brush::circle([3.0, 5.0], 50.0))).unwrap();
    let repair = Edit::repair(&Brush::circle([0.0, 0.0], 100.0), &original).unwrap();
    map.edit(&repair).unwrap();
    assert_eq!(map, original);
    map.edit(&Edit::add(slab(0.0, 10.0, 10.0, 20.0), ROCK)).unwrap();
    assert!(map.edit(&repair).unwrap().is_miss());
}

#[test]
fn bad_copies_are_refused_and_change_nothing() {
    let mut map = ground(0.0, 0.0, 10.0, 10.0);
    let before = map.clone();
    assert!(map.extract(&Brush::circle([0.0, 0.0], f64::NAN)).is_err());
    for translation in [Point::new(f64::NAN, 0.0), Point::new(2e6, 0.0)] {
        let paste = Edit::paste(&before).transformed(Affine { translation, ..Affine::IDENTITY });
        assert!(map.edit(&paste).is_err());
    }
    let flat = Affine { y_axis: Point::ZERO, ..Affine::IDENTITY };
    assert!(map.edit(&Edit::paste(&before).transformed(flat)).unwrap().is_miss());
    assert!(map.edit(&Edit::paste(&Terrain::new())).unwrap().is_miss());
    assert_eq!(map, before);
}
