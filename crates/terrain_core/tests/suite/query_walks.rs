//! Seeded walks over worn ground, judged by brute force over every edge.

use fastrand::Rng;
use terrain_core::{Affine, Brush, Character, FillRule, Point, Terrain, TerrainGroup};

use crate::oracle::{Rings, distance, ground, is_inside, rings_of, seeds, sides};
use crate::query::{add, carve, point_in, rubble};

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

    /// From the centre to that of the lower circle.
    fn foot(&self) -> Point {
        UP * (self.character.radius - self.character.height / 2.).min(0.)
    }

    fn is_clear(&self, center: Point, radius: f64) -> bool {
        let spine = (center + self.foot(), center - self.foot());
        let splits = |(a, b): (Point, Point), (p, q): (Point, Point)| {
            (b - a).cross(p - a) * (b - a).cross(q - a) < 0.
        };
        let is_far = |edge: (Point, Point)| {
            let ends = [(edge, spine.0), (edge, spine.1), (spine, edge.0), (spine, edge.1)];
            ends.into_iter().all(|(line, end)| distance(line, end) >= radius)
                && !(splits(edge, spine) && splits(spine, edge))
        };
        let aside = |a: Point, b: Point| {
            a.x.min(b.x) > center.x + radius || a.x.max(b.x) < center.x - radius
        };
        self.edges.iter().all(|&(a, b)| aside(a, b) || is_far((a, b)))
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
            let center = center + self.foot();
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

/// Games keep positions as `f32`.
fn as_stored(point: Point) -> Point {
    Point::new((point.x as f32).into(), (point.y as f32).into())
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
        let next = as_stored(moved.position);
        assert!(!judge.is_in_solid(next), "in solid: {position:?} {motion:?}");
        assert_eq!(moved.push, Point::ZERO);
        for hit in moved.ground.into_iter().chain(moved.obstacle) {
            assert!(
                terrain.closest_point(hit.point, radius * 1e-3).is_some(),
                "{hit:?} is in the air"
            );
        }
        if moved.ground.is_some() && (next - position).length() < radius * 1e-4 {
            return Some(next);
        }
        (position, fall) = (next, moved.slide_velocity(motion).y);
    }
    panic!("neither passes nor rests: {speed} {position:?} {:?}", judge.character);
}

#[test]
fn no_walker_is_held_with_room_ahead_or_ends_in_solid() {
    judge_walks(|_| 0.);
}

#[test]
fn no_capsule_is_held_with_room_ahead_or_ends_in_solid() {
    judge_walks(|seed| [2.01, 3., 4., 7.][seed as usize % 4]);
}

/// `height` gives the walker's height in radii for each seed.
fn judge_walks(height: fn(u64) -> f64) {
    let (mut walks, mut held, mut faults) = (0, 0, Vec::new());
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let radius = [0.5, 4., 9., 9., 20.][rng.usize(..5)];
        let slope = [35_f64, 50., 50., 66.][rng.usize(..4)].to_radians();
        let terrain = worn_ground(rng, radius);
        let step = radius * [0., 0.3, 0.75, 0.75, 0.75, 0.95][rng.usize(..6)];
        let character = Character::new(radius).with_max_slope(slope).with_step_height(step);
        let judge = Judge::new(&terrain, character.with_height(height(seed) * radius));
        for side in [1., -1.].repeat(10) {
            let start = Point::new(side * (rng.f64() * 22. - 14.), 12. + height(seed)) * radius;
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

#[test]
fn no_top_down_character_is_held_with_room_ahead_or_ends_in_solid() {
    let (mut walks, mut held) = (0, 0);
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let (terrain, radius) = (rubble(rng), [1., 4., 9.][rng.usize(..3)]);
        let character =
            Character::top_down(radius).with_height(radius * [0., 0., 4.][rng.usize(..3)]);
        let judge = Judge::new(&terrain, character);
        for _ in 0..20 {
            let mut position =
                terrain.move_and_slide(&character, point_in(rng, 150.), Point::ZERO).position;
            let motion = point_in(rng, radius);
            walks += 1;
            for _ in 0..150 {
                let moved = terrain.move_and_slide(&character, position, motion);
                let step = moved.position - position;
                position = as_stored(moved.position);
                assert!(!judge.is_in_solid(position) && moved.push == Point::ZERO, "{seed}");
                let slack = radius * 1e-3;
                assert!(step.length() < motion.length() + slack, "{seed}: too fast");
                assert!(step.dot(motion) > -slack * motion.length(), "{seed}: backwards");
                if step.length() < motion.length() * 1e-4 {
                    held += 1;
                    let is_open = (-32..=32).any(|turn| {
                        let (sin, cos) = libm::sincos(f64::from(turn) / 32. * 1.4);
                        let way = (motion * cos + motion.perp() * sin) / motion.length();
                        judge.can_move(position, way * (radius / 16.), 0.001)
                    });
                    assert!(!is_open, "{seed}: held at {position:?} with {motion:?}");
                    break;
                }
            }
        }
    }
    assert!((walks / 10..walks * 9 / 10).contains(&held), "{held} of {walks} were held");
}

#[test]
fn a_rider_keeps_its_footing_and_its_place_however_the_ground_moves() {
    let mut rides = 0;
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let radius = [0.5, 9.][rng.usize(..2)];
        let terrain = worn_ground(rng, radius);
        let character = Character::new(radius).with_height(radius * [0., 4.][rng.usize(..2)]);
        let judge = Judge::new(&terrain, character);
        let start = Point::new(rng.f64() * 20. - 10., 16.) * radius;
        let landed = terrain.move_and_slide(&character, start, UP * -1e4);
        // Rocking must not make its ground too steep, or swing a wall into a capsule.
        let has_room = judge.is_clear(landed.position + UP * radius, radius * 1.6);
        let sway =
            if has_room && landed.ground.is_some_and(|it| it.normal.y > 0.9) { 0.1 } else { 0. };
        if landed.ground.is_none_or(|ground| ground.normal.y < 0.7) {
            continue;
        }
        rides += 1;
        let (mut position, mut before) = (landed.position, Affine::IDENTITY);
        for frame in 1..100 {
            let (sin, cos) = libm::sincos(sway * libm::sin(f64::from(frame) / 5.));
            let translation = before.translation + point_in(rng, 3. * radius);
            let now =
                Affine { x_axis: Point::new(cos, sin), y_axis: Point::new(-sin, cos), translation };
            let group = TerrainGroup::new([(&terrain, now)]);
            let carried = group.ride(&character, position, 0, before);
            let moved = group.move_and_slide(&character, carried, UP * (-radius / 40.));
            assert!(moved.ground.is_some() && moved.push == Point::ZERO, "{seed}: {moved:?}");
            (position, before) = (as_stored(moved.position), now);
            let slip = position + judge.foot() - now.apply(landed.position + judge.foot());
            assert!(slip.length() < radius / 100., "{seed}: slipped by {slip:?}");
        }
    }
    assert!(rides > 30, "{rides}");
}
