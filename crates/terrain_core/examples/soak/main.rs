//! A long run of mixed edits on a map that stays about 60% solid. Fails if the invariant breaks or
//! a sampled point disagrees with a record that is kept without the clipper.
//!
//! `cargo run --release -p terrain_core --example soak [-- EDITS [SEED]]`

mod game;
mod record;
#[path = "../../tests/scenes/mod.rs"]
mod scenes;

use std::alloc::System;

use cap::Cap;
use game::{Game, Outcome};
use record::SIDE;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// The edits between two checks.
const STRETCH: u64 = 10_000;

/// Plays until the game has had `edits`, and returns how many samples were last compared.
fn play_to(game: &mut Game, edits: u64) -> Result<usize, Box<dyn std::error::Error>> {
    let mut samples = 0;
    while game.edits < edits {
        let end = edits.min(game.edits + STRETCH);
        while game.edits < end {
            game.play()?;
        }
        game.terrain.validate()?;
        samples = game.record.check(&game.terrain)?;
    }
    Ok(samples)
}

fn main() -> Outcome {
    let number =
        |at, default| std::env::args().nth(at).map_or(Ok(default), |text| text.parse::<u64>());
    let (edits, seed) = (number(1, 1_000_000)?, number(2, 1)?);
    let heap = HEAP.allocated();
    let mut game = Game::new(seed)?;

    println!("    edits us an edit  vertices heap KiB  solid  samples   pieces");
    let mut costs = Vec::new();
    for tenth in 1..=10 {
        let samples = play_to(&mut game, edits / 10 * tenth)
            .map_err(|error| format!("after {} edits: {error}", game.edits))?;
        let cost = std::mem::take(&mut game.editing).as_secs_f64() * 1e7 / edits as f64;
        costs.push(cost);
        let Game { terrain, edits: done, pieces, .. } = &game;
        let (kib, solid) = ((HEAP.allocated() - heap) / 1024, terrain.area() / (SIDE * SIDE));
        let vertices = terrain.vertex_count();
        println!("{done:9} {cost:10.2} {vertices:9} {kib:8} {solid:6.2} {samples:8} {pieces:8}");
        if tenth == 1 {
            game.reload()?;
        }
    }
    println!("the last tenth cost {:.2} times the second", costs[9] / costs[1]);
    game.reload()
}
