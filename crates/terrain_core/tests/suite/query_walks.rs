//! Seeded walks over worn ground, judged by brute force over every edge.

use fastrand::Rng;
use terrain_core::{Brush, Character, FillRule, Point, Terrain};

use crate::oracle::{Rings, distance, ground, is_inside, rings_of, seeds, sides};
use crate::query::{add, carve};

const UP: Point = Point::new(0., 1.);
/// Half the length of a course, in radii.
const COURSE: f64 = 12.;

/// Craters, pits, mounds and specks, sized for a walker of this radius.
fn worn_ground(rng: &mut Rng, radius: f64) -> Terrain {
    let mut terrain = ground(-20. * radius, -12. * radius, 20. * radius, 0.);
    for _ in 0..rng.u8(2..24) {
        let kind = rng.u8(..8);
        let mut between = |low: f64, high: f64| low + (high - low) * rng.f64();
        let x = between(-COURSE, COURSE) * radius;
        let Some(surface) = terrain.ground_below((x, 20. * radius), f64::INFINITY) else {
            continue;
        };
        let at = |x: f64, y: f64| surface.point + Point::new(x, y) * radius;
        match kind {
            0..3 => {
                let size = between(0.5, 2.5).powi(2).min(between(1., 6.));
                let center = at(0., size * between(-0.1, 0.9));
                carve(&mut terrain, Brush::circle(center, size * radius));
            }
            3 => {
                let (width, tip) = (between(0.3, 4.), at(between(-1., 4.), -between(0.3, 5.)));
                carve(&mut terrain, Brush::polygon([at(0., 0.5), tip, at(width, 0.5)]));
            }
            4 => {
                let size = Point::new(between(0.3, 4.), between(0.3, 3.)) * radius;
                carve(&mut terrain, Brush::rectangle(at(0., 0.), size, between(0., 3.2)));
            }
            5 => {
                let size = between(0.15, 1.3).powi(2);
                let center = at(0., between(-size, 0.4));
                add(&mut terrain, Brush::circle(center, size * radius));
            }
            6 => {
                let corners = [(); 3].map(|()| at(between(-0.8, 0.8), between(-0.4, 0.8)));
                add(&mut terrain, Brush::polygon(corners));
            }
            _ => {
                let size = Point::new(between(0.1, 3.), between(0.02, 0.5)) * radius;
                let center = at(0., between(-0.2, 1.5).powi(3));
                add(&mut terrain, Brush::rectangle(center, size, between(-0.8, 0.8)));
            }
        }
    }
    terrain
}

/// Judges a walker by the documented limits alone.
struct Judge {
    rings: Rings,
    edges: Vec<(Point, Point)>,
    character: Character,
}

impl Judge {
    fn new(terrain: &Terrain, character: Character) -> Self {
        let rings = rings_of(&terrain.polygons());
        Self { edges: sides(&rings).collect(), rings, character }
    }

    fn is_clear(&self, center: Point, radius: f64) -> bool {
        let aside = |a: Point, b: Point| {
            a.x.min(b.x) > center.x + radius || a.x.max(b.x) < center.x - radius
        };
        self.edges.iter().all(|&(a, b)| aside(a, b) || distance((a, b), center) >= radius)
    }

    fn is_in_solid(&self, center: Point) -> bool {
        !self.is_clear(center, self.character.radius)
            || is_inside(&self.rings, FillRule::NonZero, center)
    }

    /// Whether the walker can move straight by `motion`, and end with `spare` radii around it.
    fn can_move(&self, from: Point, motion: Point, spare: f64) -> bool {
        let radius = self.character.radius;
        let steps = (motion.length() / radius * 32.).ceil();
        self.is_clear(from + motion, radius * (1. + spare))
            && (1..steps as u32).all(|step| {
                self.is_clear(from + motion * (f64::from(step) / steps), radius * 1.001)
            })
    }

    /// Whether a sixteenth of a radius is free in some forward direction that is not too steep.
    fn is_open_ahead(&self, center: Point, side: f64) -> bool {
        let Character { radius, max_slope, .. } = self.character;
        (0..64).any(|turn| {
            let angle = max_slope - f64::from(turn) / 64. * (max_slope + 1.5);
            let direction = Point::new(side * libm::cos(angle), libm::sin(angle));
            self.can_move(center, direction * (radius / 16.), 0.001)
        })
    }

    /// Whether the walker stands on ground within its limit, and nothing just ahead is higher than
    /// a step above its lowest point.
    fn is_low_ahead(&self, center: Point, side: f64) -> bool {
        let Character { radius, max_slope, step_height, .. } = self.character;
        let bears = |&(a, b): &(Point, Point)| {
            let along = ((center - a).dot(b - a) / (b - a).dot(b - a)).clamp(0., 1.);
            let offset = center - (a + (b - a) * along);
            offset.length() < radius * 1.0005 && offset.y > radius * libm::cos(max_slope - 0.05)
        };
        let lift = UP * (step_height * 0.9);
        // Far enough to run into a slope that is too steep and goes on.
        let ahead = radius.max(step_height / libm::tan(max_slope));
        self.edges.iter().any(bears)
            && self.can_move(center, lift, 0.01)
            && self.can_move(center + lift, Point::new(side * ahead, 0.), 0.01)
    }
}

/// Walks until the course ends or the walker is held, and returns the place where it is held.
fn walk(terrain: &Terrain, judge: &Judge, start: Point, speed: f64) -> Option<Point> {
    let Character { radius, .. } = judge.character;
    let mut position = terrain.move_and_slide(&judge.character, start, UP * -1e4).position;
    let mut fall = 0.;
    for _ in 0..3000 {
        if position.x * speed.signum() > COURSE * radius || position.y < -13. * radius {
            return None;
        }
        let motion = Point::new(speed, fall - radius / 40.);
        let moved = terrain.move_and_slide(&judge.character, position, motion);
        let next = Point::new((moved.position.x as f32).into(), (moved.position.y as f32).into());
        assert!(!judge.is_in_solid(next), "in solid: {position:?} {motion:?}");
        assert_eq!(moved.push, Point::ZERO);
        if moved.ground.is_some() && (next - position).length() < radius * 1e-4 {
            return Some(next);
        }
        (position, fall) = (next, moved.slide_velocity(motion).y);
    }
    panic!("neither passes nor rests: {speed} {position:?} {:?}", judge.character);
}

#[test]
fn no_walker_is_held_with_room_ahead_or_ends_in_solid() {
    let (mut walks, mut held, mut faults) = (0, 0, Vec::new());
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let radius = [0.5, 4., 9., 9., 20.][rng.usize(..5)];
        let slope = [35_f64, 50., 50., 66.][rng.usize(..4)].to_radians();
        let terrain = worn_ground(rng, radius);
        let step = radius * [0., 0.3, 0.75, 0.75, 0.75, 0.95][rng.usize(..6)];
        let character = Character::new(radius).with_max_slope(slope).with_step_height(step);
        let judge = Judge::new(&terrain, character);
        for side in [1., -1.].repeat(10) {
            let start = Point::new(side * (rng.f64() * 22. - 14.), 12.) * radius;
            let speed = side * radius * (0.1 + 0.9 * rng.f64());
            walks += 1;
            let Some(place) = walk(&terrain, &judge, start, speed) else { continue };
            held += 1;
            if judge.is_open_ahead(place, side) || judge.is_low_ahead(place, side) {
                faults.push(format!("seed {seed}, speed {speed}, at {place:?}"));
            }
        }
    }
    println!("{walks} walks, {held} held, {} with room ahead", faults.len());
    assert!(faults.is_empty(), "{} of {walks}, first {}", faults.len(), faults[0]);
    assert!((walks / 10..walks * 9 / 10).contains(&held), "{held} of {walks} were held");
}
