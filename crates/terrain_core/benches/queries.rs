//! Pictures of materials, visibility polygons and snapped blasts, each against the plain way.
//!
//! `cargo bench -p terrain_core --bench queries`

use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use terrain_core::{
    Bounds, Brush, Edit, Generator, Level, LevelSettings, MaterialId, Point, Terrain,
};

const ROUNDS: usize = 25;

fn main() {
    let mut worn = Generator::caverns(1).generate().expect("a level");
    let fresh = worn.clone();
    for center in places(fresh.bounds().expect("solid"), 500) {
        worn.edit(&Edit::carve(Brush::circle(center, 20.0))).expect("a crater");
    }
    println!("{:<56} {:>10} {:>10} {:>7}", "", "first µs", "second µs", "ratio");
    for (name, terrain) in [("fresh", &fresh), ("worn", &worn)] {
        for size in [[120, 50], [240, 100], [600, 250], [2400, 1000]] {
            picture(name, terrain, size);
        }
    }
    sight(&worn);
    for radius in [4.0, 8.0, 16.0, 32.0, 64.0] {
        snapped_blasts(radius);
    }
}

fn places(Bounds { min, max }: Bounds, count: usize) -> Vec<Point> {
    let mut rng = Rng::with_seed(1);
    let mut between = |low: f64, high: f64| low + (high - low) * rng.f64();
    (0..count).map(|_| Point::new(between(min.x, max.x), between(min.y, max.y))).collect()
}

/// Prints the best time of each, taken in turns.
fn compare(name: &str, mut first: impl FnMut(), mut second: impl FnMut()) {
    let mut best = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        for (best, run) in best.iter_mut().zip([&mut first as &mut dyn FnMut(), &mut second]) {
            let start = Instant::now();
            run();
            *best = best.min(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    println!("{name:<56} {:>10.0} {:>10.0} {:>7.1}", best[0], best[1], best[0] / best[1]);
}

fn picture(name: &str, terrain: &Terrain, [columns, rows]: [usize; 2]) {
    let region = terrain.bounds().expect("solid");
    let (mut asked, mut drawn) = (Vec::new(), vec![MaterialId::AIR; columns * rows]);
    let pitch = Point::new(region.size().x / columns as f64, region.size().y / rows as f64);
    let ask = || {
        asked.clear();
        for y in (0..rows).map(|row| region.max.y - (row as f64 + 0.5) * pitch.y) {
            let xs = (0..columns).map(|column| region.min.x + (column as f64 + 0.5) * pitch.x);
            asked.extend(xs.map(|x| terrain.material_at((x, y))));
        }
    };
    let name = format!("point by point / picture, {columns} x {rows}, {name}");
    compare(&name, ask, || terrain.materials_in(region, columns, &mut drawn));
    let wrong = asked.iter().zip(&drawn).filter(|(a, b)| a != b).count();
    assert!(wrong <= asked.len() / 100_000, "{wrong} points differ");
}

fn sight(terrain: &Terrain) {
    let mut eyes = places(terrain.bounds().expect("solid"), 200);
    eyes.retain(|&eye| !terrain.material_at(eye).is_solid());
    eyes.truncate(20);
    let ways: Vec<_> = (0..360).map(|it| f64::from(it).to_radians().sin_cos()).collect();
    for range in [100.0, 400.0] {
        let cast = |&eye: &Point| {
            ways.iter().for_each(|&it| _ = black_box(terrain.ray_cast(eye, it, range)))
        };
        compare(
            &format!("360 rays / visible polygon, range {range}, 20 eyes"),
            || eyes.iter().for_each(cast),
            || eyes.iter().for_each(|&eye| _ = black_box(terrain.visible_from(eye, range))),
        );
    }
}

/// Each kind wears its own copy of a tile map, until it has covered half of its area.
fn snapped_blasts(radius: f64) {
    let mut rng = Rng::with_seed(1);
    let cells: Vec<_> =
        (0..64 * 64).map(|_| MaterialId([0, 1, 1, 1, 1, 1, 1, 4][rng.usize(..8)])).collect();
    let level = Level::from_grid(64, &cells, [16, 16], &LevelSettings::default()).expect("a level");
    let centers = places(level.bounds, (1024.0 * 1024.0 / 6.3 / (radius * radius)) as usize);
    let wear = |brush: &dyn Fn(Brush) -> Brush| {
        let mut terrain = level.terrain.clone();
        for &center in &centers {
            terrain.edit(&Edit::carve(brush(Brush::circle(center, radius)))).expect("a crater");
        }
    };
    compare(
        &format!("snapped / round, radius {radius} pixels, {} blasts", centers.len()),
        || wear(&|brush| brush.snapped(1.0, level.bounds.min).expect("a brush")),
        || wear(&|brush| brush),
    );
}
