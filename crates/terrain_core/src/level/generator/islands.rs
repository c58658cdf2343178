//! Islands that rise from the bottom of the level, and smaller ones that float above them.

use super::field::{Field, REACH, Shape};
use super::noise::Random;
use super::strata::{Landscape, overburden};
use crate::values::{Bounds, Point};

/// The width of an island together with the water beside it.
const ISLAND_WIDTH: f64 = 950.0;
/// The width of one step in an island's skyline.
const TERRACE_WIDTH: f64 = 190.0;
/// Room for the weathering to move the ground without it reaching the sides or the top.
const CLEARANCE: f64 = 90.0;

pub(super) fn sketch(size: Point, random: &mut Random) -> Landscape {
    let mut field = Field::new(size, |_| -REACH);
    let peak = (0.7 * size.y).min(1100.0);
    let count = (size.x / ISLAND_WIDTH + random.around(0.5)).round().max(1.0);
    let width = (size.x - 2.0 * CLEARANCE) / count;
    let mut islands = Vec::new();
    let mut left = CLEARANCE;
    for index in 1..=count as u32 {
        let last = index == count as u32;
        let (shift, gap) = (random.around(0.17 * width), random.between(75.0, 105.0));
        let end = CLEARANCE + f64::from(index) * width + if last { 0.0 } else { shift };
        islands.push(raise(&mut field, left, if last { end } else { end - gap }, peak, random));
        left = end + gap;
    }
    for pair in islands.windows(2) {
        if random.chance(0.45) {
            bridge(&mut field, pair[0][pair[0].len() - 1], pair[1][0], random);
        }
    }
    float_islands(&mut field, peak, random);

    let mass = field.clone();
    for tops in &islands {
        hollow(&mut field, tops, random);
    }
    let depth = Field::new(size, |point| {
        0.56 * overburden(&mass, point) + 0.52 * (1.0 - point.y / peak).max(0.0) - 0.04
    });
    Landscape { ground: field.weathered(random), depth }
}

/// Builds an island of terraces, and returns the middle of each one's top.
fn raise(field: &mut Field, left: f64, right: f64, peak: f64, random: &mut Random) -> Vec<Point> {
    let count = ((right - left) / TERRACE_WIDTH).round().max(1.0);
    let width = (right - left) / count;
    let (summit, tallest) = (random.between(0.15, 0.85), random.between(0.72, 1.0));
    let mut tops = Vec::new();
    for index in 0..count as u32 {
        let along = (f64::from(index) + 0.5) / count;
        let share = (tallest - 0.85 * (along - summit).abs() + random.around(0.17)).clamp(0.3, 1.0);
        let top = Point::new(left + along * (right - left), share * peak);
        let block = Bounds::new(
            ((top.x - 0.72 * width).max(left), -400.0),
            ((top.x + 0.72 * width).min(right), top.y),
        );
        field.add(Shape::Block(block, random.between(70.0, 130.0)), 70.0);
        tops.push(top);
    }
    // A terrace well above its neighbour reaches out over it.
    for pair in tops.windows(2) {
        let (high, low) =
            if pair[0].y > pair[1].y { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
        if high.y - low.y > 150.0 {
            let reach = (low.x - high.x) * random.between(0.95, 1.25);
            let tip = high + Point::new(reach, random.between(-30.0, 5.0));
            field.add(Shape::Limb((high - Point::new(0.0, 62.0), 62.0), (tip, 20.0)), 50.0);
        }
    }
    tops
}

/// An arch over the water between two shores.
fn bridge(field: &mut Field, from: Point, to: Point, random: &mut Random) {
    let foot = |top: Point| (top - Point::new(0.0, 62.0), 55.0);
    let crown = ((from + to) * 0.5 + Point::new(0.0, random.between(-10.0, 25.0)), 26.0);
    field.add(Shape::Limb(foot(from), crown), 40.0);
    field.add(Shape::Limb(foot(to), crown), 20.0);
}

/// Undercuts an island's shores, and digs a cave with a way in under its summit.
fn hollow(field: &mut Field, tops: &[Point], random: &mut Random) {
    for (shore, outwards) in [(tops[0], -1.0), (tops[tops.len() - 1], 1.0)] {
        if shore.y > 260.0 && tops.len() > 1 && random.chance(0.7) {
            let radius = random.between(48.0, 70.0);
            let inner = shore + Point::new(outwards * 55.0, -radius - random.between(75.0, 110.0));
            let outer = inner + Point::new(outwards * 70.0, -25.0);
            field.carve(Shape::Limb((inner, radius), (outer, radius + 20.0)), 45.0);
        }
    }
    let summit = tops.iter().copied().fold(tops[0], |a, b| if b.y > a.y { b } else { a });
    if tops.len() < 3 || summit.y < 380.0 {
        return;
    }
    let middle = (tops[0].x + tops[tops.len() - 1].x) / 2.0;
    let cave = Point::new((summit.x + middle) / 2.0, summit.y * random.between(0.42, 0.56));
    let half = Point::new(random.between(85.0, 140.0), random.between(45.0, 65.0));
    field.carve(Shape::Block(Bounds::new(cave - half, cave + half), 60.0), 30.0);

    let (mut at, mut slope, way) = (cave, random.between(0.0, 0.4), random.sign());
    let solid = |field: &Field, at| field.at(at) > -20.0;
    let mut path = vec![at];
    while path.len() < 4 || (path.len() < 14 && solid(field, at)) {
        at = at + Point::new(way, slope) * 55.0;
        slope = (slope + random.around(0.3)).clamp(-0.15, 0.6);
        path.push(at);
    }
    for pair in path.windows(2) {
        field.carve(Shape::Limb((pair[0], 30.0), (pair[1], 30.0)), 14.0);
    }
}

/// Scatters flat-topped, tapering islands wherever the sky has room for them.
fn float_islands(field: &mut Field, peak: f64, random: &mut Random) {
    let size = field.size;
    for _ in 0..(size.x * size.y / 130_000.0) as u32 {
        let half = random.between(70.0, 150.0);
        let top = Point::new(
            random.between(half + CLEARANCE, size.x - half - CLEARANCE),
            random.between(0.75 * peak, size.y - 1.4 * CLEARANCE),
        );
        let keel = top + Point::new(random.around(0.3 * half), -half * random.between(0.8, 1.05));
        let side = Point::new(half, 0.0);
        if [top - side, top, top + side, keel].iter().any(|&point| field.at(point) > -125.0) {
            continue;
        }
        let slab = Bounds::new(top - side - Point::new(0.0, 46.0), top + side);
        field.add(Shape::Block(slab, 23.0), 1.0);
        for shoulder in [-0.55, 0.0, 0.55] {
            let from = top + Point::new(shoulder * half, -38.0);
            field.add(Shape::Limb((from, 28.0), (keel, 6.0)), 22.0);
        }
    }
}
