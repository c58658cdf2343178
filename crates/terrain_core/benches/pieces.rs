//! What the piece rules cost, as ratios of times taken in the same run.
//!
//! `cargo bench -p terrain_core --bench pieces [-- halving diagonal posts blasts]`

use std::hint::black_box;
use std::time::Instant;

use terrain_core::{
    Bounds, Brush, Edit, FillRule, Generator, LoosePieces, MaterialId, PieceAnchor, PieceRules,
    Point, Terrain,
};

const ROUNDS: usize = 15;
const MAP: Bounds = Bounds { min: Point::new(-6000.0, -2000.0), max: Point::new(6000.0, 2000.0) };

/// The time that `work` takes on a fresh copy of `terrain`, without dropping what it makes.
fn time<T>(terrain: &Terrain, rules: &PieceRules, work: impl Fn(&mut Terrain) -> T) -> f64 {
    let mut terrain = terrain.clone();
    terrain.set_piece_rules(rules.clone()).unwrap();
    let start = Instant::now();
    let _made = black_box(work(&mut terrain));
    start.elapsed().as_secs_f64()
}

fn cut(terrain: &Terrain, rules: &PieceRules, brush: &Brush) -> f64 {
    let edit = Edit::carve(brush.clone());
    time(terrain, rules, |terrain| terrain.edit(&edit).unwrap())
}

/// Takes turns, so that both meet the same noise, and keeps the best of each.
fn compare(what: &str, first: impl Fn() -> f64, base: impl Fn() -> f64) {
    let best = |best: (f64, f64), _| (best.0.min(first()), best.1.min(base()));
    let (first, base) = (0..ROUNDS).fold((f64::INFINITY, f64::INFINITY), best);
    println!("{what:<64} {:>9.2} {:>9.2} {:>6.1}", first * 1e3, base * 1e3, first / base);
}

fn split() -> PieceRules {
    PieceRules::new(LoosePieces::Split)
}

fn caverns() -> Terrain {
    let mut terrain = Generator::caverns(1).with_bounds(MAP).generate().unwrap();
    terrain.set_hardness(Generator::BEDROCK, Default::default()).unwrap();
    terrain
}

/// Circles spread evenly over the map.
fn circles(numbers: std::ops::Range<u32>) -> impl Iterator<Item = Brush> {
    numbers.map(|i| {
        let [x, y] = [0.754_877_666, 0.569_840_291].map(|turn| (f64::from(i) * turn).fract());
        Brush::circle(MAP.min + Point::new(x * MAP.size().x, y * MAP.size().y), 20.0)
    })
}

fn halving() {
    let mut holed = Terrain::from_brush(MAP).unwrap();
    circles(0..4000).for_each(|it| _ = holed.edit(&Edit::carve(it)).unwrap());
    let mut veined = holed.clone();
    circles(4000..6000).for_each(|it| _ = veined.edit(&Edit::paint(it, MaterialId(4))).unwrap());
    let beam = Brush::capsule([10.0, MAP.min.y - 9.0], [-10.0, MAP.max.y + 9.0], 5.0);
    for (name, terrain) in
        [("holed box", holed), ("holed box with ore", veined), ("caverns", caverns())]
    {
        compare(
            &format!("12,000-unit {name} cut in two / polygons()"),
            || cut(&terrain, &split(), &beam),
            || time(&terrain, &split(), |terrain| terrain.polygons()),
        );
    }
}

fn diagonal() {
    let (terrain, float) = (caverns(), PieceRules::default());
    let beam = Brush::capsule(MAP.min, MAP.max, 5.0);
    for min_area in [1.0, 25.0, 400.0, 2500.0, 10_000.0] {
        compare(
            &format!("diagonal cut with min_area {min_area} / without"),
            || cut(&terrain, &float.clone().with_min_area(min_area), &beam),
            || cut(&terrain, &float, &beam),
        );
    }
}

/// A ratio of 1 is linear in the pieces, and 8 is quadratic.
fn posts() {
    let plank: &[_] = &[[0.0, 0.0], [30.0, 0.0], [30.0, 2.0], [0.0, 2.0]];
    let spike: &[_] = &[[0.0, 1.0], [30.0, 0.0], [30.0, 2.0]];
    let hole: &[_] = &[[20.0, 0.5], [22.0, 0.5], [21.0, 1.5]];
    for (name, shape) in
        [("square", &[plank][..]), ("pointed", &[spike]), ("holed", &[plank, hole])]
    {
        let [few, many] = [2000, 16_000].map(|count| {
            let post = |i: u32| {
                let place = move |&[x, y]: &[f64; 2]| [x, y + 4.0 * f64::from(i)];
                shape.iter().map(move |ring| ring.iter().map(place))
            };
            let stack = Brush::rings((0..count).flat_map(post), FillRule::EvenOdd);
            let terrain = Terrain::from_brush(stack).unwrap();
            let beam = Bounds::new([9.0, -1.0], [11.0, 4.0 * f64::from(count)]).into();
            move || cut(&terrain, &split(), &beam) / f64::from(count) * 1000.0
        });
        compare(&format!("1,000 {name} posts cut among 16,000 / among 2,000"), many, few);
    }
}

fn blasts() {
    let terrain = caverns();
    let blasts: Vec<_> = circles(0..5000).map(Edit::carve).collect();
    let shell = |rules: &PieceRules| {
        time(&terrain, rules, |terrain| blasts.iter().for_each(|it| _ = terrain.edit(it).unwrap()))
    };
    for (name, rules) in [
        ("Split", split()),
        ("Split with min_area 25", split().with_min_area(25.0)),
        ("Split with rock as anchor", split().with_anchor(PieceAnchor::Material(Generator::ROCK))),
    ] {
        let what = format!("5,000 blasts under {name} / under Float");
        compare(&what, || shell(&rules), || shell(&PieceRules::default()));
    }
}

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("{:<64} {:>9} {:>9} {:>6}", "", "ms", "base ms", "ratio");
    let benches: [(&str, fn()); 4] =
        [("halving", halving), ("diagonal", diagonal), ("posts", posts), ("blasts", blasts)];
    for (name, bench) in benches {
        if names.is_empty() || names.iter().any(|it| it == name) {
            bench();
        }
    }
}
