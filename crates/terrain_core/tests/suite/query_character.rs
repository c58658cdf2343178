//! How round characters walk, fall and spawn.

use fastrand::Rng;
use terrain_core::{Bounds, Brush, Character, Movement, Point, Terrain};

use crate::query::{Brute, add, block, carve, floor, point_in, rubble};

const WORM: Character = Character::new(8.);

/// A character under gravity, stored as `f32` between frames as in a game.
struct Walker {
    position: Point,
    fall: f64,
}

impl Walker {
    fn at(x: f64, y: f64) -> Self {
        Self { position: Point::new(x, y), fall: 0. }
    }

    /// Starts on the ground below a point.
    fn standing(terrain: &Terrain, x: f64, y: f64) -> Self {
        let landed = terrain.move_and_slide(&WORM, (x, y), (0., -1000.));
        assert!(landed.ground.is_some());
        Self { position: landed.position, fall: 0. }
    }

    fn frame(&mut self, terrain: &Terrain, speed: f64) -> Movement {
        let motion = Point::new(speed, self.fall - 0.2);
        let moved = terrain.move_and_slide(&WORM, self.position, motion);
        self.fall = moved.slide_velocity(motion).y;
        self.position =
            Point::new((moved.position.x as f32).into(), (moved.position.y as f32).into());
        moved
    }

    /// Walks to `goal`, on the ground all the way, never backwards and at an even pace.
    fn walks_smoothly(&mut self, terrain: &Terrain, speed: f64, goal: f64) {
        while (goal - self.position.x) * speed > 0. {
            let before = self.position;
            let moved = self.frame(terrain, speed);
            let step = self.position - before;
            assert!(
                moved.ground.is_some() && moved.push == Point::ZERO,
                "{speed} {before:?} {moved:?}"
            );
            assert!(step.x * speed > 0., "stuck: {speed} {before:?} {moved:?}");
            let pace = step.length() / speed.abs();
            assert!((0.4..2.5).contains(&pace), "pace {pace}: {speed} {before:?} {moved:?}");
        }
    }

    fn comes_to_rest(&mut self, terrain: &Terrain, speed: f64) {
        for _ in 0..300 {
            self.frame(terrain, speed);
        }
        let rest = self.position;
        for _ in 0..20 {
            let moved = self.frame(terrain, speed);
            assert!(moved.ground.is_some(), "{speed} {moved:?}");
            assert!((self.position - rest).length() < 1e-3, "{speed} {rest:?} {moved:?}");
        }
    }
}

fn hill(degrees: f64) -> Terrain {
    let mut terrain = floor();
    let height = 50. * libm::tan(degrees.to_radians());
    add(&mut terrain, Brush::polygon([(-50., 0.), (50., 0.), (0., height)]));
    terrain
}

#[test]
fn walks_up_and_down_slopes_within_the_limit() {
    for degrees in [1., 20., 45., 50.] {
        let terrain = hill(degrees);
        for speed in [0.05, 1., -1., 3.3, 17.] {
            let side = f64::signum(speed);
            Walker::standing(&terrain, -80. * side, 20.).walks_smoothly(
                &terrain,
                speed,
                80. * side,
            );
        }
    }
}

#[test]
fn stands_still_on_a_walkable_slope() {
    let terrain = hill(45.);
    let mut walker = Walker::standing(&terrain, 25., 100.);
    walker.comes_to_rest(&terrain, 0.);
    assert_eq!(walker.position.x, 25.);
}

#[test]
fn steep_slope_is_a_wall_that_it_slides_down() {
    for degrees in [52., 60., 75., 88.] {
        let terrain = hill(degrees);
        for (speed, start) in [(1., Point::new(-80., 9.)), (5., Point::new(-60., 50.))] {
            let mut walker = Walker::at(start.x, start.y);
            walker.comes_to_rest(&terrain, speed);
            assert!((walker.position.y - 8.).abs() < 0.01, "{degrees} {:?}", walker.position);
            assert!(walker.frame(&terrain, speed).obstacle.is_some());
            walker.walks_smoothly(&terrain, -1., -80.);
        }
    }
}

#[test]
fn rolls_over_specks_ledges_and_cracks() {
    let mut terrain = floor();
    add(&mut terrain, block(-150., 0., -149.9, 1.));
    add(&mut terrain, block(-120., 2., -119., 4.));
    add(&mut terrain, Brush::polygon([(-90., 0.), (-86., 0.), (-88., 5.5)]));
    add(&mut terrain, block(-50., 0., 0., 6.));
    carve(&mut terrain, block(40., -50., 54., 1.));
    for stair in 0..5 {
        add(
            &mut terrain,
            block(100. + 12. * f64::from(stair), 0., 300., 5. * f64::from(stair + 1)),
        );
    }
    for speed in [0.05, 0.7, 2., 9.] {
        let mut walker = Walker::standing(&terrain, -200., 20.);
        walker.walks_smoothly(&terrain, speed, 200.);
        walker.walks_smoothly(&terrain, -speed, -200.);
    }
}

#[test]
fn ledge_above_the_step_height_blocks() {
    let mut terrain = floor();
    add(&mut terrain, block(0., 0., 500., 6.5));
    let mut walker = Walker::standing(&terrain, -30., 20.);
    walker.comes_to_rest(&terrain, 1.);
    assert!(walker.position.x < -7. && walker.position.y < 8.01);
}

#[test]
fn walks_smoothly_over_a_field_of_shallow_craters() {
    let mut rng = Rng::with_seed(1);
    let mut terrain = floor();
    for _ in 0..60 {
        let radius = 15. + rng.f64() * 50.;
        carve(&mut terrain, Brush::circle((point_in(&mut rng, 600.).x, radius * 0.7), radius));
    }
    for speed in [0.3, 1.5, 6.] {
        let mut walker = Walker::standing(&terrain, -700., 20.);
        walker.walks_smoothly(&terrain, speed, 700.);
        walker.walks_smoothly(&terrain, -speed, -700.);
    }
}

#[test]
fn walks_over_jagged_ground_without_sticking() {
    let mut rng = Rng::with_seed(5);
    for (slope, roughness) in [(0., 4.), (0.3, 3.), (0.6, 2.), (0.8, 1.)] {
        let mut line = vec![Point::new(-1000., -2000.)];
        for x in (-1000..=1000).filter(|x| x % 1000 == 0 || rng.u8(..3) == 0).collect::<Vec<_>>() {
            line.push(Point::new(x.into(), f64::from(x) * slope + rng.f64() * roughness));
        }
        line.push(Point::new(1000., -2000.));
        let terrain = Terrain::from_brush(Brush::polygon(line)).unwrap();
        for speed in [0.3, 1.5, 6.] {
            let mut walker = Walker::standing(&terrain, -950., 0.);
            walker.walks_smoothly(&terrain, speed, 950.);
            walker.walks_smoothly(&terrain, -speed, -950.);
        }
    }
}

#[test]
fn rests_without_jitter_against_the_side_of_a_deep_crater() {
    let mut terrain = floor();
    carve(&mut terrain, Brush::circle((0., 0.), 40.));
    for speed in [0.2, -1., 4., -11.] {
        Walker::standing(&terrain, 0., 0.).comes_to_rest(&terrain, speed);
    }
}

#[test]
fn wedged_between_steep_slopes_it_stands_and_can_jump() {
    let mut terrain = floor();
    carve(&mut terrain, Brush::polygon([(-30., 1.), (0., -100.), (20., 1.)]));
    let mut walker = Walker::at(-5., 0.);
    walker.comes_to_rest(&terrain, 0.);
    walker.comes_to_rest(&terrain, 1.);
    let jumped = terrain.move_and_slide(&WORM, walker.position, (0., 5.));
    assert!(jumped.ground.is_none() && jumped.position.y > walker.position.y + 4.99);
}

#[test]
fn falls_off_a_cliff_and_bumps_its_head() {
    let mut terrain = floor();
    add(&mut terrain, block(-100., 0., 0., 100.));
    let mut walker = Walker::standing(&terrain, -10., 120.);
    let airborne = (0..100).filter(|_| walker.frame(&terrain, 1.).ground.is_none()).count();
    assert!((25..40).contains(&airborne) && walker.position.y < 8.01, "{airborne}");

    add(&mut terrain, block(0., 30., 200., 40.));
    let jumped = terrain.move_and_slide(&WORM, (50., 10.), (10., 50.));
    assert!((jumped.position - Point::new(60., 22.)).length() < 0.01);
    assert_eq!(jumped.slide_velocity((10., 50.)), Point::new(10., 0.));
}

/// Where a character of radius 9 is after pushing sideways for 200 frames.
fn pushed_on(terrain: &Terrain, mut position: Point, speed: f64) -> Point {
    let mut fall = 0.;
    for _ in 0..200 {
        let motion = Point::new(speed, fall - 0.2);
        let moved = terrain.move_and_slide(&Character::new(9.), position, motion);
        (position, fall) = (moved.position, moved.slide_velocity(motion).y);
    }
    position
}

#[test]
fn walks_on_through_a_crater_that_has_no_far_side() {
    let mut terrain = Terrain::from_brush(block(-99., -99., 1., 0.)).unwrap();
    carve(&mut terrain, Brush::circle((0., 3.), 10.));
    let end = pushed_on(&terrain, Point::new(-13., 9.01), 1.);
    assert!(end.x > 150., "{end:?}");
}

#[test]
fn drops_into_a_pit_at_any_speed() {
    let mut terrain = Terrain::from_brush(block(-99., -99., 99., 0.)).unwrap();
    carve(&mut terrain, Brush::polygon([(0., 0.), (0., -40.), (25., 0.)]));
    for speed in [1., 2., 3., 4., 5., 6., 7., 8.] {
        let end = pushed_on(&terrain, Point::new(-5., 9.01), speed);
        // Where it touches both sides of the pit.
        assert!((end - Point::new(9., -8.62)).length() < 0.05, "{speed} {end:?}");
    }
}

/// A slope that rises to the right from the origin to `height`, between two plains.
fn ramp(degrees: f64, height: f64) -> Terrain {
    let run = height / libm::tan(degrees.to_radians());
    let corners = [(-99., -9.), (9000., -9.), (9000., height), (run, height), (0., 0.), (-99., 0.)];
    Terrain::from_brush(Brush::polygon(corners)).unwrap()
}

#[test]
fn slanted_ledge_is_a_step_up_to_the_step_height_and_no_further() {
    for (limit, degrees) in [(35., 36.), (35., 50.), (50., 51.), (50., 70.), (66., 67.)] {
        let character = WORM.with_max_slope(f64::to_radians(limit));
        for (height, passes) in [(2., true), (5.8, true), (6.2, false), (12., false)] {
            let terrain = ramp(degrees, height);
            for speed in [0.3, 2., 8.] {
                let mut position = Point::new(-20., 8.01);
                for _ in 0..200 {
                    position = terrain.move_and_slide(&character, position, (speed, -1.)).position;
                }
                let floor = if passes { height } else { 0. };
                let case = format!("{limit} {degrees} {height} {speed} {position:?}");
                assert!((position.y - floor - 8.).abs() < 0.02, "{case}");
                assert_eq!(position.x > 20., passes, "{case}");
            }
        }
    }
}

#[test]
fn climbs_a_step_from_the_brink_of_a_cliff() {
    let corners = [(0., -99.), (99., -99.), (99., 1.8), (1.5, 1.8), (1.5, 0.), (0., 0.)];
    let terrain = Terrain::from_brush(Brush::polygon(corners)).unwrap();
    Walker::standing(&terrain, -6., 20.).walks_smoothly(&terrain, 0.5, 30.);
}

#[test]
fn notched_wall_is_no_ladder() {
    let mut terrain = floor();
    for notch in (0..20).map(f64::from) {
        add(&mut terrain, block(1.8 * notch, 0., 99., 3.5 * (notch + 1.)));
    }
    for speed in [0.5, 2., 8.] {
        let mut walker = Walker::standing(&terrain, -30., 20.);
        walker.comes_to_rest(&terrain, speed);
        assert!(walker.position.y < 8. + WORM.step_height, "{speed} {:?}", walker.position);
    }
}

/// Three seconds of a game's loop under a gravity of 900. `steer` sets the velocity before gravity.
fn play(terrain: &Terrain, x: f64, steer: impl Fn(usize, Point) -> Point) -> Vec<Movement> {
    let (mut position, mut velocity) = (Walker::standing(terrain, x, 900.).position, Point::ZERO);
    let frame = |frame| {
        velocity = steer(frame, velocity) - Point::new(0., 15.);
        let moved = terrain.move_and_slide(&WORM, position, velocity / 60.);
        (position, velocity) = (moved.position, moved.slide_velocity(velocity));
        moved
    };
    (0..180).map(frame).collect()
}

#[test]
fn weak_jet_pack_lifts_off_while_moving_up_a_slope() {
    for (degrees, speed) in [(5., 60.), (20., 60.), (45., 60.), (50., 150.)] {
        let terrain = ramp(degrees, 700.);
        let frames = play(&terrain, 20., |_, velocity| Point::new(speed, velocity.y + 18.));
        assert!(frames.iter().all(|moved| moved.ground.is_none()), "{degrees}");
        assert!(!terrain.overlaps_circle(frames[179].position, 100.), "{degrees}");
    }
}

#[test]
fn jump_while_running_uphill_leaves_the_ground_until_it_is_spent() {
    for (degrees, speed) in [(45., 200.), (30., 400.), (50., 130.)] {
        let terrain = ramp(degrees, 700.);
        let jump = |frame, now: Point| if frame == 0 { Point::new(speed, 150.) } else { now };
        let frames = play(&terrain, 20., jump);
        assert!(!terrain.overlaps_circle(frames[0].position, 9.), "{degrees}");
        assert!(frames[..9].iter().all(|moved| moved.ground.is_none()), "{degrees}");
        assert!(frames[15..40].iter().all(|moved| moved.ground.is_some()), "{degrees}");
        assert_eq!(frames[0].slide_velocity((speed, 135.)), Point::new(speed, 135.));
    }
}

#[test]
fn jump_that_grazes_a_crest_is_not_pulled_down_the_far_side() {
    let terrain = hill(40.);
    let start = Walker::standing(&terrain, -6., 99.).position;
    let moved = terrain.move_and_slide(&WORM, start, (30., 1.));
    assert!(moved.ground.is_none() && moved.position.y > start.y + 0.99, "{start:?} {moved:?}");
}

#[test]
fn jumping_up_a_slope_gains_no_free_height() {
    // A jump of 150 rises 11.25 in these frames, and a centre is 8 above the ground.
    for (degrees, highest) in [(20., 60.), (45., 60.), (50., 60.), (53., 0.), (70., 0.)] {
        let terrain = ramp(degrees, 60.);
        for (speed, start) in [(60., -9.), (200., -20.), (200., -31.), (900., -50.)] {
            let hop = |_, velocity: Point| {
                Point::new(speed, if velocity.y == 0. { 149. } else { velocity.y })
            };
            let frames = play(&terrain, start, hop);
            let top = frames.iter().map(|moved| moved.position.y).fold(0., f64::max);
            assert!(top < highest + 8. + 11.25, "{degrees} {speed} {top}");
            assert!(top > highest + 8., "{degrees} {speed} {top}");
        }
    }
}

#[test]
fn walks_around_a_planet() {
    let terrain = Terrain::from_brush(Brush::circle((0., 0.), 100.)).unwrap();
    let mut position = terrain.move_and_slide(&WORM, (0., 120.), (0., -50.)).position;
    for _ in 0..339 {
        let up = position / position.length();
        let moved = terrain.move_and_slide(&WORM.with_up(up), position, up.perp() * 1. - up * 0.2);
        assert!(moved.ground.is_some());
        position = moved.position;
    }
    assert!((position - Point::new(0., -108.)).length() < 2., "{position:?}");
}

#[test]
fn comes_out_of_terrain_added_on_top_of_it() {
    let mut terrain = floor();
    add(&mut terrain, Brush::circle((0., 0.), 200.));
    let moved = terrain.move_and_slide(&WORM, (0., 8.), (0., -1.));
    assert!((moved.push.length() - 200.).abs() < 0.5 && moved.ground.is_some(), "{moved:?}");
    assert!(!terrain.overlaps_circle(moved.position, 8.));
}

#[test]
fn never_ends_in_solid_and_never_tunnels_while_the_terrain_changes() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..12 {
        let mut terrain = rubble(&mut rng);
        let mut position = point_in(&mut rng, 150.);
        for _ in 0..10 {
            add(&mut terrain, Brush::circle(position + point_in(&mut rng, 20.), rng.f64() * 25.));
            let brute = Brute::of(&terrain);
            for _ in 0..40 {
                let reach = if rng.u8(..10) == 0 { 100. } else { 6. };
                let motion = point_in(&mut rng, reach) - position * 0.02;
                let moved = terrain.move_and_slide(&WORM, position, motion);
                assert!(brute.clearance(moved.position) > 8., "{position:?} {motion:?}");
                assert_eq!(moved.push != Point::ZERO, brute.clearance(position) < 8.);
                let travelled = (moved.position - position - moved.push).length();
                assert!(travelled <= motion.length() * 3. + WORM.step_height + 0.1);
                position = moved.position;
            }
        }
    }
}

#[test]
fn always_comes_to_rest_in_rubble() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let mut terrain = rubble(&mut rng);
        for wall in [
            block(-900., -900., 900., -200.),
            block(-900., -900., -200., 900.),
            block(200., -900., 900., 900.),
        ] {
            add(&mut terrain, wall);
        }
        for _ in 0..12 {
            let start = point_in(&mut rng, 180.);
            let speed = [0., 2., -2., 5.][rng.usize(..4)];
            let mut walker = Walker::at(start.x, start.y);
            for _ in 0..500 {
                walker.frame(&terrain, speed);
            }
            walker.comes_to_rest(&terrain, speed);
        }
    }
}

#[test]
fn standing_places_cover_every_floor_with_headroom() {
    let mut terrain = floor();
    carve(&mut terrain, block(0., -100., 100., -80.));
    carve(&mut terrain, block(0., -200., 100., -185.));
    let places = terrain.standing_places(&WORM, Bounds::new((-1., -250.), (101., 50.)), 32.);
    let rounded: Vec<_> = places.iter().map(|place| (place.x, place.y.round())).collect();
    assert_eq!(rounded, [(0., 8.), (32., -92.), (32., 8.), (64., -92.), (64., 8.), (96., 8.)]);
}

#[test]
fn a_character_put_on_a_standing_place_stays_there() {
    let mut rng = Rng::with_seed(4);
    let everywhere = Bounds::default().grown(f64::INFINITY);
    for _ in 0..6 {
        let terrain = rubble(&mut rng);
        let (brute, places) = (Brute::of(&terrain), terrain.standing_places(&WORM, everywhere, 5.));
        assert!(places.len() > 30);
        for place in places {
            let moved = terrain.move_and_slide(&WORM, place, (0., -1.));
            assert!(brute.clearance(place) > 8. && moved.ground.is_some());
            assert_eq!(moved.position, place);
        }
    }
}
