//! Our edits, casts and building against tiled i_overlay and Clipper2, in one process.
//!
//! `cargo bench -p terrain_core --bench peers [-- ARGUMENT ...]`. An argument is a workload's name,
//! a replay case in a `.json` file, `ours` to leave out the peers, or `tenfold` to build a world ten
//! times as large.

mod bitmap;
#[path = "../../tests/scenes/mod.rs"]
mod scenes;
mod tiled;
mod timing;
mod workload;

use std::hint::black_box;

use bitmap::Bitmap;
use terrain_core::{Brush, Edit, LoosePieces, PieceRules, Point, Terrain};
use tiled::{Contours, Tiles};
use timing::{Runner, race};
use workload::{Ring, Workload};

fn carve(terrain: &mut Terrain, ring: &Ring) {
    black_box(terrain.edit(&Edit::carve(Brush::polygon(ring.iter().copied()))).unwrap());
}

fn compare_building(workload: &Workload) {
    let [we, they] = race([
        Runner::new(|| (), &[()], |(), ()| drop(black_box(workload.build()))),
        Runner::new(|| (), &[()], |(), ()| drop(black_box(tiled::whole(&workload.map)))),
    ]);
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
    let ray = |(): &mut (), &(start, direction): &(Point, (f64, f64))| {
        black_box(terrain.ray_cast(start, direction, 200.0));
    };
    let circle = |(): &mut (), &(start, direction): &(Point, (f64, f64))| {
        black_box(terrain.circle_cast(start, 3.0, direction, 200.0));
    };
    let [ray, circle] = race([Runner::new(|| (), &casts, ray), Runner::new(|| (), &casts, circle)]);
    println!("  ray cast         {ray:9.2} us\n  circle cast      {circle:9.2} us");
}

fn run(workload: &Workload, with_peers: bool) {
    let Workload { name, map, cuts } = workload;
    println!("{name}: {} vertices, {} edits", workload.vertices(), cuts.len());
    let terrain = workload.build();
    let mut counting = terrain.clone();
    counting.set_piece_rules(PieceRules::new(LoosePieces::Report)).unwrap();
    let [edit, pieces] = [&terrain, &counting].map(|it| Runner::new(|| it.clone(), cuts, carve));
    if !with_peers {
        let [edit, pieces] = race([edit, pieces]);
        return println!("  edit {edit:.2} us, with pieces {pieces:.2} us");
    }

    let sizes: Vec<_> = std::iter::successors(Some(Tiles::new(map)), |tiles| {
        (tiles.side() > 32).then(|| tiles.halved())
    })
    .collect();
    let [(first, first_name, first_tiles), (second, second_name, second_tiles)] =
        finalists(&sizes, cuts);
    let discs: Vec<_> = cuts.iter().map(bitmap::bounds).collect();
    let floor = Runner::new(|| Bitmap::under(cuts), &discs, Bitmap::clear);
    let [edit, first, pieces, second, floor] = race([edit, first, pieces, second, floor]);
    let (best, peer, tiles) = match first < second {
        true => (first, first_name, first_tiles),
        false => (second, second_name, second_tiles),
    };
    println!(
        "  edit             {edit:9.2} us  {peer} at {} {best:.2} us: {:.2} times as fast",
        tiles.side(),
        best / edit
    );
    println!("  with pieces      {pieces:9.2} us  {:.2} times as fast as the same", best / pieces);
    let (mut carved, mut tiles, mut carver) =
        (terrain.clone(), tiles.clone(), Tiles::<Contours>::carver(|_| ()));
    for cut in cuts {
        carve(&mut carved, cut);
        carver(&mut tiles, cut);
    }
    println!(
        "  vertices left    {:9}     {:.2} times i_overlay's on the same tiles",
        carved.vertex_count(),
        carved.vertex_count() as f64 / tiles.vertices() as f64
    );
    println!("  a bitmap's disc  {floor:9.2} us  we are {:.2} times as fast", floor / edit);
    compare_building(workload);
    time_casts(&terrain, cuts);
}

/// The two fastest of both libraries at all the tile `sizes`, which descend.
fn finalists<'a>(
    sizes: &'a [Tiles<Contours>],
    cuts: &'a [Ring],
) -> [(Runner<'a>, &'static str, &'a Tiles<Contours>); 2] {
    let mut field = Vec::new();
    for tiles in sizes.iter().rev() {
        let i_overlay = Runner::new(|| tiles.clone(), cuts, Tiles::<Contours>::carver(|_| ()));
        let clipper2 =
            Runner::new(|| tiles.for_clipper2(), cuts, Tiles::<clipper2_rust::Paths64>::carver());
        let mut fastest = f64::INFINITY;
        for (mut runner, name) in [(i_overlay, "i_overlay"), (clipper2, "Clipper2")] {
            let time = runner.run().min(runner.run());
            fastest = fastest.min(time);
            field.push((time, (runner, name, tiles)));
        }
        field.sort_by(|a, b| a.0.total_cmp(&b.0));
        if fastest > 1.5 * field[0].0 {
            break;
        }
    }
    [0; 2].map(|at| field.remove(at).1)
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
