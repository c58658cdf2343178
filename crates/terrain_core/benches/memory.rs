//! Heap bytes a vertex, and how many edits allocate. It is apart from `peers` because counting
//! would slow their allocations.

#[path = "../tests/scenes/mod.rs"]
mod scenes;
#[path = "peers/workload.rs"]
mod workload;

use std::alloc::System;

use cap::Cap;
use terrain_core::{Brush, Edit};
use workload::Workload;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() {
    for workload in Workload::NAMES.map(Workload::named) {
        let edits: Vec<_> = workload
            .cuts
            .iter()
            .map(|cut| Edit::carve(Brush::polygon(cut.iter().copied())))
            .collect();
        let before = HEAP.allocated();
        let mut terrain = workload.build();
        let each = (HEAP.allocated() - before) as f64 / workload.vertices() as f64;
        let allocates = |edit: &&Edit| {
            let before = HEAP.total_allocated();
            terrain.edit(edit).unwrap();
            HEAP.total_allocated() != before
        };
        let allocating = edits.iter().filter(allocates).count();
        println!(
            "{}: {each:.1} bytes a vertex; {allocating} of {} edits allocate",
            workload.name,
            edits.len()
        );
    }
}
