//! A level of a million vertices arrives, with and without a budget.

use std::time::Duration;

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::Rows;
use crate::game::{Game, engines};
use crate::stopwatch::Stage;

pub fn measure() -> Result<Rows> {
    let level = Terrain(Generator::caverns(1).with_size([24_000.0, 10_000.0]).generate()?);
    let mut rows = vec![("vertices".into(), level.vertex_count() as f64)];
    let (engine, install) = engines()[0];
    for budget in [None, Some(4)] {
        let mut game = Game::new(install);
        let world = game.app.world_mut();
        budget.inspect(|&millis| {
            world.insert_resource(BuildBudget::new(Duration::from_millis(millis)))
        });
        world.spawn(level.clone());
        let mut frames = vec![game.frame(&[])];
        while game.app.world().get_resource::<BuildBudget>().is_some_and(|it| it.progress() < 1.0) {
            frames.push(game.frame(&[]));
        }
        let mut costs: Vec<_> =
            frames.iter().map(|it| it.of(Stage::Draw) + it.of(Stage::Colliders)).collect();
        let name = budget.map_or("no budget".into(), |millis| format!("{millis} ms a frame"));
        rows.push((format!("{name}, {engine}: first frame"), costs[0]));
        if budget.is_some() {
            costs.sort_by(f64::total_cmp);
            rows.push(("  median frame".into(), costs[costs.len() / 2]));
            rows.push(("  frames".into(), costs.len() as f64));
        }
    }
    Ok(rows)
}
