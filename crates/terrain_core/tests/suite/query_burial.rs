//! Where a buried character comes out.

use fastrand::Rng;
use terrain_core::{
    Affine, Brush, Character, Edit, Hardness, MaterialId, Point, Terrain, TerrainGroup,
};

use crate::oracle::seeds;
use crate::query::{block, carve, floor, point_in};

const WORM: Character = Character::new(9.);
const STANDING: Point = Point::new(0., 9.01);
const DIRT: MaterialId = MaterialId::GROUND;
const WOOD: MaterialId = MaterialId(2);
const STEEL: MaterialId = MaterialId(3);

/// A floor 10 thick below y = 0, and other parts of the same material.
fn built_of(material: MaterialId, parts: &[[f64; 4]]) -> Terrain {
    let mut terrain = Terrain::new();
    terrain.set_hardness(STEEL, Hardness::Indestructible).unwrap();
    for &[left, bottom, right, top] in [[-900., -10., 900., 0.]].iter().chain(parts) {
        terrain.edit(&Edit::add(block(left, bottom, right, top), material)).unwrap();
    }
    terrain
}

/// Where a standing character is after dirt is added.
fn dug_out(mut terrain: Terrain, dirt: Brush) -> Point {
    terrain.edit(&Edit::add(dirt, DIRT)).unwrap();
    let moved = terrain.move_and_slide(&WORM, STANDING, Point::ZERO);
    assert!(!terrain.overlaps_circle(moved.position, WORM.radius));
    moved.position
}

#[test]
fn dirt_ball_on_a_thin_indestructible_floor_leaves_it_above() {
    for height in [0., 9., 15., 20., 30., 40.] {
        let place = dug_out(built_of(STEEL, &[]), Brush::circle((0., height), 30.));
        assert!(place.y > 9. && (place - STANDING).length() < 39.1, "{height} {place:?}");
    }
}

#[test]
fn any_dirt_ball_on_any_thin_floor_leaves_it_above() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (size, material) = (10. + rng.f64() * 150., [STEEL, WOOD, DIRT][rng.usize(..3)]);
        let ball = Brush::circle(STANDING + point_in(rng, size), size);
        let place = dug_out(built_of(material, &[]), ball);
        assert!(place.y > 9. && (place - STANDING).length() < 2. * size + 18., "{seed} {place:?}");
    }
}

#[test]
fn it_stays_on_its_side_of_thin_walls_and_ceilings() {
    let room = [[-14., 0., -12., 300.], [-14., 24., 900., 26.]];
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let (material, largest) = if rng.bool() { (STEEL, 300.) } else { (WOOD, 30.) };
        let size = largest * (0.3 + 0.7 * rng.f64());
        let ball = Brush::circle(STANDING + point_in(rng, size * 0.7), size);
        let place = dug_out(built_of(material, &room), ball);
        assert!(place.x > -3. && (9.0..15.).contains(&place.y), "{seed} {place:?}");
    }
}

#[test]
fn it_leaves_a_long_indestructible_corridor_by_its_end() {
    let corridor = [[-14., 0., -12., 24.], [-14., 24., 900., 26.]];
    let place = dug_out(built_of(STEEL, &corridor), block(-12., 0., 850., 24.));
    assert!((place - Point::new(859., 9.)).length() < 0.1, "{place:?}");
}

#[test]
fn it_leaves_a_sealed_room_full_of_dirt_by_the_top() {
    let room = [[-40., 0., -30., 60.], [30., 0., 40., 60.], [-40., 50., 40., 60.]];
    let place = dug_out(built_of(STEEL, &room), block(-30., 0., 30., 50.));
    assert!(place.y > 9., "{place:?}");
}

#[test]
fn a_floor_holds_it_when_the_dirt_is_another_terrain_and_up_is_turned() {
    let ball = Terrain::from_brush(Brush::circle((0., 25.), 30.)).unwrap();
    let (floor, up) = (built_of(STEEL, &[]), Point::new(0.6, -0.8));
    let turned = Affine { x_axis: up.perp(), y_axis: up, translation: Point::ZERO };
    let group = TerrainGroup::new([(&ball, turned), (&floor, turned)]);
    let moved = group.move_and_slide(&WORM.with_up(up), up * 9.01, Point::ZERO);
    assert!(moved.position.dot(up) > 9. && moved.push.length() < 40., "{moved:?}");
}

#[test]
fn it_drops_out_of_the_roof_of_a_deep_cave() {
    let mut terrain = floor();
    carve(&mut terrain, block(-200., -250., 200., -200.));
    for height in [-205., -195.] {
        let moved = terrain.move_and_slide(&WORM, (0., height), Point::ZERO);
        assert!((moved.position - Point::new(0., -209.)).length() < 0.01, "{moved:?}");
    }
}

#[test]
fn push_out_is_the_shortest_push_even_through_a_floor() {
    let mut terrain = built_of(STEEL, &[]);
    terrain.edit(&Edit::add(Brush::circle((0., 20.), 30.), DIRT)).unwrap();
    let push = terrain.push_out(STANDING, 9.).unwrap();
    assert!((push - Point::new(0., -28.01)).length() < 0.01, "{push:?}");
}
