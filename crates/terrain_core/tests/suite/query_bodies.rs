//! Capsules, top-down characters and riders, against listed answers.

use terrain_core::{
    Affine, Bounds, Brush, Character, Edit, MaterialId, Point, Terrain, TerrainGroup,
};

use crate::query::{add, block, floor};

const MINER: Character = Character::new(5.).with_height(40.);

fn assert_near(point: Point, expected: impl Into<Point>) {
    let expected = expected.into();
    assert!((point - expected).length() < 0.02, "{point:?} is not {expected:?}");
}

#[test]
fn a_capsule_stands_on_its_foot_and_is_stopped_by_its_head_and_its_side() {
    let mut terrain = floor();
    add(&mut terrain, block(-200., 60., 200., 70.));
    let spike = Brush::polygon([(100., 25.), (150., 24.), (150., 26.)]);
    terrain.edit(&Edit::add(spike, MaterialId(3))).unwrap();
    let landed = terrain.move_and_slide(&MINER, (0., 30.), (0., -100.));
    assert_near(landed.position, (0., 20.));
    assert_near(landed.ground.unwrap().point, (0., 0.));

    let jumped = terrain.move_and_slide(&MINER, landed.position, (0., 100.));
    assert_near(jumped.position, (0., 40.));
    assert_near(jumped.obstacle.unwrap().point, (0., 60.));

    let walked = terrain.move_and_slide(&MINER, landed.position, (300., -1.));
    assert_near(walked.position, (95., 20.));
    assert_near(walked.obstacle.unwrap().point, (100., 25.));
    assert_eq!(walked.obstacle.unwrap().material, MaterialId(3));
}

#[test]
fn a_capsule_with_a_plank_through_its_waist_is_pushed_out() {
    let plank = Terrain::from_brush(block(-100., 4., 100., 5.)).unwrap();
    assert_near(plank.move_and_slide(&MINER, (0., 6.), (0., 0.)).position, (0., 25.));
}

#[test]
fn a_capsule_is_spawned_only_where_it_has_headroom() {
    let mut terrain = floor();
    add(&mut terrain, block(0., 30., 200., 300.));
    let places = terrain.standing_places(&MINER, Bounds::new((-45., 15.), (100., 25.)), 20.);
    assert_eq!(places.len(), 2, "{places:?}");
    assert_near(places[1], (-20., 20.));
}

#[test]
fn a_top_down_character_slides_alike_along_walls_of_every_direction() {
    for degrees in (0..360).step_by(15) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let (along, out) = (Point::new(cos, sin), Point::new(-sin, cos));
        let wall = Brush::rectangle(out * -50., (900., 100.), f64::from(degrees).to_radians());
        let wall = Terrain::from_brush(wall).unwrap();
        let (mut position, velocity) = (out * 8.1, along - out);
        for _ in 0..60 {
            let moved = wall.move_and_slide(&Character::top_down(8.), position, velocity);
            assert!(moved.ground.is_none());
            assert_near(moved.slide_velocity(velocity), along);
            position = moved.position;
        }
        assert_near(position, along * 60. + out * 8.);
    }
}

#[test]
fn a_top_down_character_is_spawned_wherever_it_fits() {
    let pillar = Terrain::from_brush(block(-4., -4., 4., 4.)).unwrap();
    let places = |region| pillar.standing_places(&Character::top_down(7.), region, 10.);
    let corners = [(-10., -10.), (-10., 10.), (10., -10.), (10., 10.)].map(Point::from);
    assert_eq!(places(Bounds::new((-15., -15.), (15., 15.))), corners);
    assert_eq!(places(Bounds::new((-f64::INFINITY, 0.), (15., 15.))), []);
}

#[test]
fn a_rider_is_stopped_by_other_terrain_and_stepped_off_a_lift_that_sinks_into_the_floor() {
    let (lift, mut ground) = (Terrain::from_brush(block(-50., -5., 50., 0.)).unwrap(), floor());
    add(&mut ground, block(100., 0., 110., 300.));
    let at = |x, y| Affine { translation: Point::new(x, y), ..Affine::IDENTITY };
    let ride = |to: Affine, terrain| {
        let group = TerrainGroup::new([(&ground, Affine::IDENTITY), (&lift, to)]);
        group.ride(&MINER, (0., 70.01), terrain, at(0., 50.))
    };
    assert_near(ride(at(130., 60.), 1), (95., 80.));
    assert_near(ride(at(0., -90.), 1), (0., 20.));
    assert_near(ride(at(f64::NAN, 0.), 1), (0., 70.));
    assert_near(ride(at(0., 0.), 2), (0., 70.));
}

#[test]
fn a_height_that_is_no_size_leaves_the_character_where_it_is() {
    for height in [f64::NAN, -1., f64::INFINITY] {
        let moved = floor().move_and_slide(&MINER.with_height(height), (0., 30.), (0., -100.));
        assert_eq!(moved.position, Point::new(0., 30.));
    }
}

#[cfg(feature = "serde")]
#[test]
fn characters_are_saved_as_the_first_release_saved_them() {
    let round = Character::new(8.).with_max_slope(1.);
    let old = postcard::to_allocvec(&([8_f64, 1., 6., 0., 1.], 77_u8)).unwrap();
    assert_eq!(postcard::from_bytes::<(Character, u8)>(&old).unwrap(), (round, 77));
    assert_eq!(postcard::to_allocvec(&(round, 77_u8)).unwrap(), old);
    assert!(!serde_json::to_string(&round).unwrap().contains("top_down"));
    let all = vec![MINER, round, Character::top_down(3.)];
    let bytes = postcard::to_allocvec(&all).unwrap();
    assert_eq!(postcard::from_bytes::<Vec<Character>>(&bytes).unwrap(), all);
    let text = serde_json::to_string(&all).unwrap();
    assert_eq!(serde_json::from_str::<Vec<Character>>(&text).unwrap(), all);
}
