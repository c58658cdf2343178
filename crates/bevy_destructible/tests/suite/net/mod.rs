//! A server and its clients.

#[cfg(feature = "replicon")]
mod replicon;
mod transport;

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use fastrand::Rng;

use crate::fixture::{TestApp, any_explosion, point, splitting};

const BRICK: MaterialId = MaterialId(6);

/// Slanted ground with a wall that wears, which can be repaired.
fn ground() -> impl Bundle {
    let mut ground =
        Terrain::from_brush(Brush::rectangle(Vec2::ZERO, [700.0, 500.0], 0.2)).unwrap();
    ground.edit(&Edit::paint(Brush::rectangle(Vec2::ZERO, [30.0, 900.0], 1.0), BRICK)).unwrap();
    ground.set_wear(BRICK, MaterialId(7)).unwrap();
    let place = Transform::from_xyz(9.5, -3.0, 1.0).with_rotation(Quat::from_rotation_z(0.3));
    (splitting(ground), place, Backdrop::default(), Repairable::default())
}

/// Does one of all the things that can happen to terrain, and returns how many edits that was.
fn disturb(server: &mut App, ground: Entity, rng: &mut Rng) -> usize {
    let at = point(rng, 250.0);
    let explosion = match rng.u8(..100) {
        0..4 => Edit::slice(at, point(rng, 400.0)).into(),
        4..7 => Edit::shatter(Shatter::around(at, 30.0, 4, rng.u64(..)).within(at, 30.0)).into(),
        7..20 => Explosion::repair(Brush::circle(at, 90.0)),
        20..23 => Explosion::new(at, 30.0).with_power(1.0).shielded(),
        23..26 => {
            let stain = Stain::new(at, 12.0, Color::hsla(360.0 * rng.f32(), 1.0, 0.5, 0.7));
            server.world_mut().write_message(if rng.bool() { stain.soft() } else { stain });
            return 0;
        }
        26..32 => {
            let edit = Edit::replace(Brush::circle(at, 20.0), MaterialId(rng.u8(1..4)));
            server.terrain_mut(ground).edit(&edit).unwrap();
            return 1;
        }
        32..34 => {
            let mut terrain = server.terrain_mut(ground);
            terrain.set_hardness(MaterialId(2), Hardness::Breakable(rng.f32() * 2.0)).unwrap();
            return 0;
        }
        34..37 => {
            let mut terrain = server.terrain_mut(ground);
            terrain.edit(&Edit::carve(Brush::circle(at, 9.0))).unwrap();
            let checkpoint = terrain.checkpoint();
            terrain.edit(&Edit::carve(Brush::circle(at, 60.0))).unwrap();
            terrain.roll_back(checkpoint).unwrap();
            return 2;
        }
        37..42 => {
            let pieces = server.all::<With<TerrainPiece>>();
            if let Some(piece) = rng.choice(pieces) {
                let mut place = server.world_mut().get_mut::<Transform>(piece).unwrap();
                *place = place
                    .with_translation(point(rng, 9.0).extend(0.0))
                    .with_rotation(Quat::from_rotation_z(rng.f32()));
            }
            return 0;
        }
        42..60 => any_explosion(rng, 250.0),
        _ => Explosion::new(at, 4.0 + 20.0 * rng.f32()),
    };
    server.world_mut().write_message(explosion);
    1
}

/// All that a client should have of each terrain, in order.
fn picture<F: bevy::ecs::query::QueryFilter>(
    app: &mut App,
) -> Vec<(TerrainKey, u64, Transform, bool, Option<Backdrop>)> {
    let mut all = app.world_mut().query_filtered::<(
        &TerrainKey,
        &Terrain,
        &Transform,
        Has<TerrainPiece>,
        Option<&Backdrop>,
    ), F>();
    let all = all.iter(app.world());
    let mut all: Vec<_> =
        all.map(|it| (*it.0, it.1.checksum(), *it.2, it.3, it.4.cloned())).collect();
    all.sort_by_key(|it| it.0);
    all
}

fn stains(app: &mut App) -> Vec<(TerrainKey, Stains)> {
    let mut all = app.world_mut().query::<(&TerrainKey, &Stains)>();
    let all = all.iter(app.world()).map(|(key, stains)| (*key, stains.clone()));
    let mut all: Vec<_> = all.filter(|it| it.1 != Stains::default()).collect();
    all.sort_by_key(|it| it.0);
    all
}

/// Edits a replica behind the server's back, or replaces it.
fn tamper(client: &mut App, rng: &mut Rng) {
    if let Some(replica) = rng.choice(client.all::<With<Terrain>>()) {
        let mut terrain = client.terrain_mut(replica);
        match rng.bool() {
            true => _ = terrain.edit(&Edit::add(Brush::circle([900.0, 0.0], 9.0), BRICK)).unwrap(),
            false => *terrain = Terrain::new(),
        }
    }
}
