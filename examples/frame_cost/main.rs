//! Prints what a frame costs the plugin, by stage, without a window or a GPU, and fails unless each
//! changed tile is rebuilt once. Add `--features avian2d` or `rapier2d` for colliders.

#[cfg(any(feature = "avian2d", feature = "rapier2d"))]
mod engines;
mod game;
mod rebuilt;
mod stopwatch;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use game::Game;
use stopwatch::Stage;

const SMALL: Vec2 = Vec2::new(2400.0, 1000.0);
const COUNTS: [usize; 3] = [0, 1, 100];

/// An app to measure, and the stages of it to print.
struct Setup {
    look: TerrainLook,
    install: fn(&mut App),
    rows: Vec<(&'static str, Stage)>,
}

fn main() -> Result {
    println!("Microseconds, the least of {} frames.", game::RUNS);
    println!(
        "Each look adds to the one before. A whole frame includes Bevy's and the engine's work."
    );
    for size in [SMALL, 5.0 * SMALL] {
        let level = Terrain(Generator::caverns(1).with_size(size).generate()?);
        let explosions = explosions_on(&level);
        println!("\n{} x {} units, {} vertices", size.x, size.y, level.vertex_count());
        print_row("explosions", COUNTS.map(|count| count.to_string()));
        let mut checked = Vec::new();
        for Setup { look, install, rows } in setups() {
            let mut game = Game::new(level.clone(), look, install);
            checked.push(rebuilt::check(&mut game, &explosions)?);
            let costs = COUNTS.map(|count| game.measure(&explosions[..count]));
            for (name, stage) in rows {
                let micros = costs.each_ref().map(|cost| cost[&stage].as_secs_f64() * 1e6);
                print_row(name, micros.map(|micros| format!("{micros:.1}")));
            }
        }
        println!("{}", checked.last().ok_or("nothing was measured")?);
    }
    Ok(())
}

fn setups() -> Vec<Setup> {
    let plain = |look, rows: &[_]| Setup { look, install: |_| (), rows: rows.to_vec() };
    let outlined = TerrainLook::bare().with_outline(Rim::OUTLINE);
    vec![
        plain(TerrainLook::bare(), &[("edit", Stage::Edit), ("draw the fill", Stage::Draw)]),
        plain(outlined.clone(), &[("  and the outline", Stage::Draw)]),
        plain(outlined.with_band(Rim::GRASS), &[("  and the band", Stage::Draw)]),
        plain(
            TerrainLook::default(),
            &[("  and the scorch", Stage::Draw), ("whole frame", Stage::Frame)],
        ),
        #[cfg(feature = "avian2d")]
        engines::avian(),
        #[cfg(feature = "rapier2d")]
        engines::rapier(),
    ]
}

/// Craters of 20 to 40 units on random surfaces, within an area of the same size on every map.
fn explosions_on(level: &Terrain) -> Vec<Explosion> {
    let surfaces: Vec<Vec2> = level
        .edges_in(Bounds::new(SMALL * -0.4, SMALL * 0.4))
        .filter(|edge| edge.is_surface())
        .map(|edge| edge.a.into())
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut next = || Some(Explosion::new(*random.choice(&surfaces)?, 20.0 + 20.0 * random.f32()));
    std::iter::from_fn(&mut next).take(COUNTS[2]).collect()
}

fn print_row(name: &str, [none, one, many]: [String; 3]) {
    println!("{name:<26}{none:>10}{one:>10}{many:>10}");
}
