//! The whole cost of a blast, with the default look.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::Rows;
use crate::game::{Game, engines};
use crate::stopwatch::Stage;

/// Blasts on caverns that a thousand have worn: 100 in a frame each, and then 100 in one.
pub fn worn_map() -> Result<Rows> {
    let mut worn = Terrain(Generator::caverns(1).with_size([2400.0, 1000.0]).generate()?);
    let mut random = fastrand::Rng::with_seed(1);
    // Craters of 8 to 40 units. Each is on a surface of what the ones before it have left.
    let mut blast = |terrain: &mut Terrain| -> Result<Explosion> {
        let mut surfaces: Vec<_> =
            terrain.edges().filter(|it| it.right == MaterialId::AIR).map(|it| it.a).collect();
        surfaces.sort_by(|p, q| p.x.total_cmp(&q.x).then(p.y.total_cmp(&q.y)));
        let center = random.choice(surfaces).ok_or("nothing is left")?;
        let explosion = Explosion::new(center.into(), 8.0 + 32.0 * random.f32().powi(2));
        terrain.edit(&explosion.edit)?;
        Ok(explosion)
    };
    for _ in 0..1000 {
        blast(&mut worn)?;
    }
    let mut later = worn.clone();
    let blasts = (0..200).map(|_| blast(&mut later)).collect::<Result<Vec<_>>>()?;
    let frames: Vec<&[Explosion]> = blasts[..100].chunks(1).chain([&blasts[100..], &[]]).collect();

    let mut rows = vec![("vertices".into(), worn.vertex_count() as f64)];
    for (engine, install) in engines() {
        let costs = Game::least_costs(&worn, install, &frames);
        for (name, range) in [("one blast", 0..100), ("100 blasts", 100..101), ("none", 101..102)] {
            let mean = |stage| {
                costs[range.clone()].iter().map(|it| it.of(stage)).sum::<f64>() / range.len() as f64
            };
            let parts =
                [("edit", Stage::Edit), ("draw", Stage::Draw), ("colliders", Stage::Colliders)];
            rows.push((format!("{name}, {engine}"), parts.iter().map(|part| mean(part.1)).sum()));
            rows.extend(
                parts.map(|(part, stage)| (format!("  {name}, {engine}: {part}"), mean(stage))),
            );
            rows.push((format!("  {name}, {engine}: whole frame"), mean(Stage::Frame)));
        }
    }
    Ok(rows)
}

/// Bullet holes in a wall of one tile, as the mean of the twenty around the 20th and the 400th.
pub fn holes() -> Result<Rows> {
    let wall = Terrain::from_brush(Brush::rectangle([128.0; 2], [256.0; 2], 0.0))?;
    let mut random = fastrand::Rng::with_seed(2);
    let mut hole = || Explosion::new(Vec2::new(random.f32(), random.f32()) * 256.0, 2.5);
    let holes: Vec<_> = (0..410).map(|_| hole()).collect();
    let costs = Game::least_costs(&wall, |_| (), &holes.chunks(1).collect::<Vec<_>>());
    let mean = |at: usize| {
        costs[at - 10..at + 10]
            .iter()
            .map(|it| it.of(Stage::Edit) + it.of(Stage::Draw))
            .sum::<f64>()
            / 20.0
    };
    let rows = [
        ("the 20th", mean(20)),
        ("the 400th", mean(400)),
        ("  times the 20th", mean(400) / mean(20)),
    ];
    Ok(rows.map(|(name, value)| (name.into(), value)).into())
}
