//! What edits take from the heap, which is capped at 1 GiB. The counts are the whole process's, so
//! this binary has one test.

mod scenes;

use std::alloc::System;

use cap::Cap;
use scenes::{Dice, Mayhem, star};
use terrain_core::{Bounds, Brush, Edit, Error, MaterialId, Terrain};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, 1 << 30);

#[test]
fn heap_use_is_bounded() {
    history_holds_what_changed_and_clones_share_it();
    warm_edits_seldom_allocate_and_refusals_stay_under_the_cap();
}

fn history_holds_what_changed_and_clones_share_it() {
    let cell = Bounds::new([0.0, 0.0], [64.0, 64.0]);
    let [(_, without), (terrain, with)] = [false, true].map(|is_recording| {
        let (before, dice) = (HEAP.allocated(), &mut Dice(1));
        let mut terrain = Terrain::from_brush(cell).unwrap();
        if is_recording {
            terrain.checkpoint();
        }
        for _ in 0..1200 {
            terrain.edit(&Edit::carve(Brush::circle(dice.point(cell), 0.4))).unwrap();
        }
        (terrain, HEAP.allocated() - before)
    });
    let (history, before) = (with - without, HEAP.allocated());
    println!("history: {history} bytes for {} vertices", terrain.vertex_count());
    assert!(terrain.vertex_count() > 20_000 && history < 10_000_000, "{history}");
    let _clone = terrain.clone();
    assert!(HEAP.allocated() - before < without + history / 10);
}

fn warm_edits_seldom_allocate_and_refusals_stay_under_the_cap() {
    let bounds = Bounds::new([0.0, 0.0], [1000.0, 1000.0]);
    let (mut terrain, mut mayhem) = (Terrain::from_brush(bounds).unwrap(), Mayhem::new(1, bounds));
    let allocates = |_: &u32| {
        let (brush, before) = (mayhem.brush(), HEAP.total_allocated());
        terrain.edit(&mayhem.edit(brush)).unwrap();
        HEAP.total_allocated() != before
    };
    let allocating = (0..4000).filter(allocates).filter(|&edit| edit >= 2000).count();
    assert!(allocating < 100, "{allocating} of 2000 edits allocated");

    let (before, dice) = (terrain.clone(), &mut Dice(1));
    let scribble =
        Brush::polygon((0..100_000).map(|_| dice.point(Bounds::new([0.0, 0.0], [60.0, 60.0]))));
    let comb = (0..200_000).map(|i| {
        [f64::from(i % 2) * 63.0 + f64::from(i / 2 % 200) / 256.0, f64::from(i % 2) * 63.0]
    });
    let zigzag = (0..300).map(|i| [f64::from(i % 2) * 2e6 - 1e6, f64::from(i) * 100.0]);
    for (brush, limit) in [
        (Brush::polygon(zigzag), "splits of its edges"),
        (Brush::polygon(star(1001, 500, 1e6)), "edges"),
        (scribble, "crossings"),
        (Brush::polygon(comb), "comparisons of edges"),
    ] {
        let result = terrain.edit(&Edit::add(brush, MaterialId::GROUND));
        assert!(
            matches!(result, Err(Error::TooComplex { what, .. }) if what == limit),
            "{result:?}"
        );
    }
    assert_eq!(terrain, before);
}
