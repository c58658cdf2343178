//! Shattering into 30 shards, against clipping the same shape by the 30 regions with i_overlay.
//!
//! `cargo bench -p terrain_core --bench shatter`
//!
//! Our time is from the sites to 30 terrains. i_overlay is given the regions ready made, and one call
//! for each.

#[path = "../tests/scenes/mod.rs"]
mod scenes;

use std::hint::black_box;
use std::time::Instant;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use scenes::region;
use terrain_core::{Brush, Edit, LoosePieces, PieceRules, Point, Polygon, Shatter, Terrain};

const SITES: usize = 30;
const PATTERNS: usize = 50;
const ROUNDS: usize = 40;

type Ring = Vec<[f64; 2]>;

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let made = black_box(work());
    (start.elapsed().as_secs_f64(), made)
}

fn compare(name: &str, mut terrain: Terrain) {
    terrain.set_piece_rules(PieceRules::new(LoosePieces::SplitAll)).unwrap();
    let (bounds, polygons) = (terrain.bounds().unwrap(), terrain.polygons());
    let rings = polygons.iter().flat_map(Polygon::rings);
    let shape: Vec<Ring> = rings.map(|ring| ring.iter().map(|&it| it.into()).collect()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let (mut ours, mut theirs) = (0.0, 0.0);
    for _ in 0..PATTERNS {
        let size = bounds.size();
        let site = |_| bounds.min + Point::new(size.x * random.f64(), size.y * random.f64());
        let sites: Vec<_> = (0..SITES).map(site).collect();
        let regions: Vec<_> =
            sites.iter().map(|&it| region(&sites, it, bounds.grown(1.0))).collect();
        let edit = Edit::shatter(Shatter::at(sites));
        // They take turns, so that both meet the same noise, and the best of each counts.
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            let mut copy = terrain.clone();
            let (first, change) = seconds(|| copy.edit(&edit).unwrap());
            let clip = |region| shape.overlay(region, OverlayRule::Intersect, FillRule::NonZero);
            let (second, shards) = seconds(|| regions.iter().map(clip).collect::<Vec<_>>());
            assert!(change.pieces.len().abs_diff(shards.iter().map(Vec::len).sum()) <= 1);
            best = [best[0].min(first), best[1].min(second)];
        }
        (ours, theirs) = (ours + best[0], theirs + best[1]);
    }
    let micros = 1e6 / PATTERNS as f64;
    println!("{name:<36} {:>9.1} {:>9.1} {:>6.2}", ours * micros, theirs * micros, ours / theirs);
}

fn main() {
    println!("{:<36} {:>9} {:>9} {:>6}", "µs for 30 shards", "ours", "i_overlay", "ratio");
    let square =
        |angle| Terrain::from_brush(Brush::rectangle(Point::ZERO, [64.0, 64.0], angle)).unwrap();
    let mut battered = square(0.0);
    for center in [[30.0, 20.0], [-12.0, 33.0], [-8.0, -10.0]] {
        battered.edit(&Edit::carve(Brush::circle(center, 9.0))).unwrap();
    }
    compare("A crate, 64 units wide", square(0.0));
    compare("The same, turned", square(0.4));
    compare("The same, with three craters", battered);
    compare(
        "A disc, 400 units wide",
        Terrain::from_brush(Brush::circle(Point::ZERO, 200.0)).unwrap(),
    );
}
