//! A stack of 100 crates that are terrains, against plain boxes.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::Rows;
use crate::engines::ENGINES;
use crate::game::{Game, RUNS};
use crate::stopwatch::Stage;

const STEPS: usize = 120;

/// The mean of a whole frame. Nothing is drawn, and nothing may sleep.
pub fn measure() -> Result<Rows> {
    let size = Vec2::splat(20.0);
    let shape = Terrain::from_brush(Brush::rectangle(Vec2::ZERO, size, 0.0))?;
    let mut rows = Rows::new();
    for engine in ENGINES {
        let mut least = [[f64::INFINITY; STEPS]; 2];
        for is_terrain in (0..RUNS).flat_map(|_| [false, true]) {
            let mut game = Game::new(engine.install);
            let world = game.app.world_mut();
            (engine.add_box)(
                &mut world.spawn(Transform::from_xyz(0.0, -50.0, 0.0)),
                Vec2::new(900.0, 100.0),
            );
            for at in 0..100 {
                let (x, y) = ((at % 10) as f32 * 21.0, (at / 10) as f32 * 20.0 + 10.0);
                let mut body = world.spawn(Transform::from_xyz(x, y, 0.0));
                (engine.add_body)(&mut body);
                match is_terrain {
                    true => _ = body.insert(shape.clone()).remove::<TerrainLook>(),
                    false => (engine.add_box)(&mut body, size),
                }
            }
            (0..10).for_each(|_| _ = game.frame(&[]));
            for least in &mut least[usize::from(is_terrain)] {
                *least = least.min(game.frame(&[]).of(Stage::Frame));
            }
        }
        let [boxes, crates] = least.map(|least| least.iter().sum::<f64>() / STEPS as f64);
        let own =
            [("boxes", boxes), ("crates", crates), ("crates, times the boxes", crates / boxes)];
        rows.extend(own.map(|(name, value)| (format!("{}: {name}", engine.name), value)));
    }
    Ok(rows)
}
