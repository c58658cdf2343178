//! From an edit to the fill meshes of the tiles that it touches, against tiled i_overlay and lyon.
//!
//! `cargo bench --workspace --bench fill [-- WORKLOAD ...]`. It times the plugin's own meshing with a
//! bare look, up to the finished `Mesh`.

#[path = "../crates/terrain_core/tests/scenes/mod.rs"]
mod scenes;
#[expect(dead_code, reason = "only one peer is raced here")]
#[path = "../crates/terrain_core/benches/peers/tiled.rs"]
mod tiled;
#[path = "../crates/terrain_core/benches/peers/timing.rs"]
mod timing;
#[path = "../crates/terrain_core/benches/peers/workload.rs"]
mod workload;

use std::hint::black_box;

use bevy_destructible::FillMesher;
use lyon_tessellation::geometry_builder::{BuffersBuilder, Positions};
use lyon_tessellation::{FillOptions, FillTessellator, VertexBuffers};
use terrain_core::{Brush, Edit};

use tiled::{Contours, Tiles};
use timing::{Runner, race};
use workload::{Ring, Workload};

/// The peer's mesher, which reuses its buffers.
fn lyon() -> impl FnMut(&Contours) {
    let (mut tessellator, mut mesh) = (FillTessellator::new(), VertexBuffers::<_, u32>::new());
    let options = FillOptions::non_zero().with_tolerance(0.001);
    move |tile| {
        mesh.clear();
        let mut out = BuffersBuilder::new(&mut mesh, Positions);
        let mut builder = tessellator.builder(&options, &mut out);
        for range in &tile.ranges {
            let mut ring = tile.points[range.clone()].iter().map(|point| {
                lyon_tessellation::math::point(point.x as f32 / 256.0, point.y as f32 / 256.0)
            });
            builder.begin(ring.next().unwrap());
            ring.for_each(|point| _ = builder.line_to(point));
            builder.close();
        }
        builder.build().unwrap();
    }
}

fn run(workload: &Workload) {
    let cuts = &workload.cuts[..workload.cuts.len().min(10_000)];
    let (terrain, tiles) = (workload.build(), Tiles::new(&workload.map));
    let drawn = || {
        let mut mesher = FillMesher::default();
        mesher.update(&terrain);
        (terrain.clone(), mesher)
    };
    let ours = Runner::new(drawn, cuts, |(terrain, mesher), ring: &Ring| {
        terrain.edit(&Edit::carve(Brush::polygon(ring.iter().copied()))).unwrap();
        black_box(mesher.update(terrain));
    });
    let peer = Runner::new(|| tiles.clone(), cuts, Tiles::<Contours>::carver(lyon()));
    let [we, they] = race([ours, peer]);
    println!(
        "{:<9} {:>7} vertices {we:7.2} us  i_overlay at 256 and lyon {they:7.2} us: {:.2} times as fast",
        workload.name,
        workload.vertices(),
        they / we
    );
}

fn main() {
    let mut names: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    if names.is_empty() {
        names = Workload::NAMES.map(String::from).into();
    }
    names.iter().for_each(|name| run(&Workload::named(name)));
}
