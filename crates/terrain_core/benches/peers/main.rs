//! Our edits, meshes, casts and building against tiled i_overlay and Clipper2, in one process.
//!
//! `cargo bench -p terrain_core --bench peers [-- ARGUMENT ...]`. An argument is a workload's name,
//! a replay case in a `.json` file, `ours` to leave out the peers, or `tenfold` to build a world ten
//! times as large.

mod bitmap;
#[path = "../../tests/scenes/mod.rs"]
mod scenes;
mod tiled;
mod workload;

use std::hint::black_box;
use std::time::Instant;

use bitmap::Bitmap;
use lyon_tessellation::geometry_builder::{BuffersBuilder, Positions};
use lyon_tessellation::{FillOptions, FillTessellator, VertexBuffers, math};
use terrain_core::{Brush, Edit, LoosePieces, PieceRules, Point, Terrain, TileTracker};
use tiled::{Contours, Tiles};
use workload::{Ring, Workload};

/// Microseconds an item. The items are timed in batches, and each batch counts with its best time
/// over the rounds, which leaves out the moments at which other programs had the core. Gives up,
/// with infinity, on what is far slower than `rival`. Also returns the last state.
fn time<S: Clone, I>(
    start: &S,
    items: &[I],
    rival: f64,
    mut step: impl FnMut(&mut S, &I),
) -> (f64, S) {
    const BATCH: usize = 20;
    let mut best = vec![f64::INFINITY; items.len().div_ceil(BATCH)];
    let mut state = start.clone();
    for round in 0..if items.len() > 10_000 { 3 } else { 7 } {
        state = start.clone();
        for (batch, best) in items.chunks(BATCH).zip(&mut best) {
            let clock = Instant::now();
            batch.iter().for_each(|item| step(&mut state, item));
            *best = best.min(clock.elapsed().as_secs_f64() * 1e6);
        }
        if round == 1 && best.iter().sum::<f64>() > 1.5 * rival * items.len() as f64 {
            return (f64::INFINITY, state);
        }
    }
    (best.iter().sum::<f64>() / items.len() as f64, state)
}

fn ours<S: Clone, I>(start: &S, items: &[I], step: impl FnMut(&mut S, &I)) -> (f64, S) {
    time(start, items, f64::INFINITY, step)
}

fn carve(terrain: &mut Terrain, ring: &Ring) {
    black_box(terrain.edit(&Edit::carve(Brush::polygon(ring.iter().copied()))).unwrap());
}

#[derive(Default)]
struct Mesher {
    tessellator: FillTessellator,
    mesh: VertexBuffers<math::Point, u32>,
}

impl Mesher {
    fn fill(&mut self, rings: impl Iterator<Item = impl Iterator<Item = math::Point>>) {
        self.mesh.clear();
        let (options, mut out) = (
            FillOptions::non_zero().with_tolerance(0.001),
            BuffersBuilder::new(&mut self.mesh, Positions),
        );
        let mut builder = self.tessellator.builder(&options, &mut out);
        for mut ring in rings {
            builder.begin(ring.next().unwrap());
            ring.for_each(|point| _ = builder.line_to(point));
            builder.close();
        }
        builder.build().unwrap();
    }
}

/// From a cut to the fill meshes of the 256-unit tiles that it touches.
fn compare_meshes(terrain: &Terrain, tiles: &Tiles<Contours>, cuts: &[Ring]) {
    let (mut mesher, mut tracker) = (Mesher::default(), TileTracker::default());
    tracker.update(terrain);
    let (we, _) = ours(&(terrain.clone(), tracker), cuts, |(terrain, tracker), ring| {
        carve(terrain, ring);
        for tile in tracker.update(terrain) {
            for (_, rings) in tracker.fill(terrain, tile) {
                mesher.fill(rings.iter().map(|ring| {
                    ring.iter().map(|point| math::point(point.x as f32, point.y as f32))
                }));
            }
        }
    });
    let mesh = |tile: &Contours| {
        let rings = tile.ranges.iter().map(|range| tile.points[range.clone()].iter());
        mesher.fill(rings.map(|ring| {
            ring.map(|point| math::point(point.x as f32 / 256.0, point.y as f32 / 256.0))
        }));
    };
    let (they, _) = ours(tiles, cuts, Tiles::<Contours>::carver(mesh));
    println!(
        "  edit and mesh    {we:9.2} us  i_overlay at 256 and lyon {they:.2} us: {:.2} times as fast",
        they / we
    );
}

fn compare_building(workload: &Workload) {
    let (we, _) = ours(&(), &[()], |(), ()| drop(black_box(workload.build())));
    let (they, _) = ours(&(), &[()], |(), ()| drop(black_box(tiled::whole(&workload.map))));
    let each = we * 1000.0 / workload.vertices() as f64;
    println!(
        "  build            {:9.2} ms  {each:.0} ns a vertex; i_overlay {:.2} ms: {:.2} times the cost",
        we / 1000.0,
        they / 1000.0,
        we / they
    );
}

/// Casts of 200 units in any direction, from the air near the cuts.
fn time_casts(terrain: &Terrain, cuts: &[Ring]) {
    let dice = &mut scenes::Dice(3);
    let starts = cuts.iter().take(1000).flatten().map(|&point| Point::from(point));
    let mut starts: Vec<_> =
        starts.filter(|&start| !terrain.material_at(start).is_solid()).collect();
    starts = (0..2000).map(|_| dice.pick(&starts)).collect();
    let casts: Vec<_> = starts
        .into_iter()
        .map(|start| (start, dice.between(0.0, std::f64::consts::TAU).sin_cos()))
        .collect();
    let (ray, _) = ours(&(), &casts, |(), &(start, direction)| {
        _ = black_box(terrain.ray_cast(start, direction, 200.0))
    });
    let (circle, _) = ours(&(), &casts, |(), &(start, direction)| {
        _ = black_box(terrain.circle_cast(start, 3.0, direction, 200.0))
    });
    println!("  ray cast         {ray:9.2} us\n  circle cast      {circle:9.2} us");
}

fn run(workload: &Workload, with_peers: bool) {
    let Workload { name, map, cuts } = workload;
    println!("{name}: {} vertices, {} edits", workload.vertices(), cuts.len());
    let terrain = workload.build();
    let mut counting = terrain.clone();
    counting.set_piece_rules(PieceRules::new(LoosePieces::Report)).unwrap();
    let ((edit, carved), (pieces, _)) = (ours(&terrain, cuts, carve), ours(&counting, cuts, carve));
    if !with_peers {
        return println!("  edit {edit:.2} us, with pieces {pieces:.2} us");
    }

    let coarse = Tiles::new(map);
    let sizes: Vec<_> = std::iter::successors(Some(coarse.clone()), |tiles| {
        (tiles.side() > 32).then(|| tiles.halved())
    })
    .collect();
    let (mut best, mut peer, mut vertices) = (f64::INFINITY, String::new(), 0);
    for tiles in sizes.iter().rev() {
        let (i_overlay, after) = time(tiles, cuts, best, Tiles::<Contours>::carver(|_| ()));
        let (clipper2, _) =
            time(&tiles.for_clipper2(), cuts, best, Tiles::<clipper2_rust::Paths64>::carver());
        for (cost, library) in [(i_overlay, "i_overlay"), (clipper2, "Clipper2")] {
            if cost < best {
                (best, peer, vertices) =
                    (cost, format!("{library} at {}", tiles.side()), after.vertices());
            }
        }
        if i_overlay.min(clipper2).is_infinite() {
            break;
        }
    }
    println!(
        "  edit             {edit:9.2} us  {peer} {best:.2} us: {:.2} times as fast",
        best / edit
    );
    println!("  with pieces      {pieces:9.2} us  {:.2} times as fast as the same", best / pieces);
    println!(
        "  vertices left    {:9}     {:.2} times the same peer's",
        carved.vertex_count(),
        carved.vertex_count() as f64 / vertices as f64
    );
    let discs: Vec<_> = cuts.iter().map(bitmap::bounds).collect();
    let (floor, _) = ours(&Bitmap::under(cuts), &discs, Bitmap::clear);
    println!("  a bitmap's disc  {floor:9.2} us  we are {:.2} times as fast", floor / edit);
    compare_meshes(&terrain, &coarse, &cuts[..cuts.len().min(10_000)]);
    compare_building(workload);
    time_casts(&terrain, cuts);
}

fn main() {
    let mut arguments: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let with_peers = arguments.extract_if(.., |argument| argument == "ours").count() == 0;
    if arguments.is_empty() {
        arguments = Workload::NAMES.map(String::from).into();
    }
    for argument in &arguments {
        match argument.as_str() {
            "tenfold" => {
                let workload = Workload::caves("tenfold", 64_000, 32_768);
                println!("tenfold: {} vertices", workload.vertices());
                compare_building(&workload);
            }
            name => run(&Workload::named(name), with_peers),
        }
    }
}
