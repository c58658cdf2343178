//! A long run of mixed edits on a map that stays about half solid. Fails if the invariant breaks or
//! a sampled point disagrees with a record that is kept without the clipper.
//!
//! `cargo run --release -p terrain_core --example soak [-- EDITS [SEED]]`

#[path = "../tests/scenes/mod.rs"]
mod scenes;

use std::alloc::System;
use std::error::Error;
use std::time::Instant;

use cap::Cap;
use scenes::Mayhem;
use terrain_core::{Action, Bounds, MaterialId, Point, Terrain};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const SIDE: usize = 2048;
const SPACING: usize = 8;
/// A sample this close to a brush's true outline may fall on either side of its polygon.
const DOUBT: f64 = 0.25;

/// The material at a lattice of points, from distances alone; `None` where it is in doubt.
struct Record(Vec<Option<MaterialId>>);

impl Record {
    const ROW: usize = SIDE / SPACING;

    fn point(at: usize) -> Point {
        Point::new((at % Self::ROW * SPACING) as f64 + 0.3, (at / Self::ROW * SPACING) as f64 + 0.7)
    }

    fn apply(&mut self, action: Action, (a, b, radius): (Point, Point, f64)) {
        let Bounds { min, max } = Bounds::new(a, b).grown(radius + 1.0);
        let range = |low: f64, high: f64| {
            low as usize / SPACING..Self::ROW.min(high as usize / SPACING + 1)
        };
        for at in
            range(min.y, max.y).flat_map(|y| range(min.x, max.x).map(move |x| y * Self::ROW + x))
        {
            let along =
                if a == b { 0.0 } else { (Self::point(at) - a).dot(b - a) / (b - a).dot(b - a) };
            let depth = radius - (a + (b - a) * along.clamp(0.0, 1.0) - Self::point(at)).length();
            let old = self.0[at];
            self.0[at] = match action {
                _ if depth < -DOUBT => old,
                _ if depth < DOUBT => None,
                Action::Add(new) => old.map(|old| if old.is_solid() { old } else { new }),
                Action::Paint(new) => old.map(|old| if old.is_solid() { new } else { old }),
                Action::Replace(new) => Some(new),
                _ => Some(MaterialId::AIR),
            };
        }
    }

    /// Returns how many samples were compared.
    fn check(&self, terrain: &Terrain) -> Result<usize, String> {
        let mut known = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(at, material)| Some((Self::point(at), (*material)?)));
        known.try_fold(0, |count, (point, expected)| match terrain.material_at(point) {
            found if found == expected => Ok(count + 1),
            found => Err(format!("{found:?} at {point:?}, expected {expected:?}")),
        })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let number =
        |at, default| std::env::args().nth(at).map_or(Ok(default), |text| text.parse::<u64>());
    let (edits, seed) = (number(1, 1_000_000)?, number(2, 1)?);
    let side = SIDE as f64;
    let ground = Bounds::new([0.0, 0.0], [side, side / 2.0]);
    let start = |at| Some(MaterialId(ground.contains(Record::point(at)).into()));
    let mut record = Record((0..Record::ROW * Record::ROW).map(start).collect());
    let mut mayhem = Mayhem::new(seed, Bounds::new([0.0, 0.0], [side, side]));
    let heap = HEAP.allocated();
    let mut terrain = Terrain::from_brush(ground)?;

    println!(
        "{:>9} {:>10} {:>9} {:>8} {:>6} {:>8}",
        "edits", "us an edit", "vertices", "heap KiB", "solid", "samples"
    );
    let mut costs = Vec::new();
    for tenth in 1..=10 {
        let (mut seconds, mut samples) = (0.0, 0);
        for _ in 0..10 {
            for _ in 0..edits / 100 {
                let brush = mayhem.brush();
                let edit = mayhem.edit(brush);
                let clock = Instant::now();
                terrain.edit(&edit)?;
                seconds += clock.elapsed().as_secs_f64();
                record.apply(edit.action(), mayhem.capsule);
            }
            terrain.validate()?;
            samples = record.check(&terrain)?;
        }
        costs.push(seconds * 1e7 / edits as f64);
        let (kib, solid) = ((HEAP.allocated() - heap) / 1024, terrain.area() / (side * side));
        let (done, cost, vertices) =
            (edits / 10 * tenth, costs[costs.len() - 1], terrain.vertex_count());
        println!("{done:9} {cost:10.2} {vertices:9} {kib:8} {solid:6.2} {samples:8}");
    }
    println!("the last tenth cost {:.2} times the second", costs[9] / costs[1]);
    Ok(())
}
