//! Games in metres, and games that lower the limits on explosions.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_destructible::prelude::*;

use crate::fixture::*;
use crate::log::times_logged;

const SCALE: f64 = 1.0 / 32.0;

#[test]
fn explosion_past_the_games_limits_fails_and_a_small_one_lands() {
    let mut app = server_app();
    app.insert_resource(ExplosionLimits(Limits::default().with_cells(20)));
    let ground = app.spawn(block(-1000.0, -300.0, 1000.0, 0.0));
    app.explode(Explosion::new(Vec2::ZERO, 600.0));
    let failed = app.take::<ExplosionFailed>();
    assert!(failed.len() == 1 && failed[0].error.to_string().contains("20 cells"), "{failed:?}");
    assert_eq!(app.terrain(ground).area(), 600_000.0);

    app.explode(Explosion::new(Vec2::ZERO, 60.0));
    assert_eq!((app.take::<ExplosionFailed>().len(), app.take::<TerrainEdited>().len()), (0, 1));
}

#[test]
fn metres_on_the_step_for_pixels_warn_once_and_name_the_remedy() {
    for (scale, warnings) in [(SCALE, 0), (1.0, 1)] {
        let named = times_logged("from_brush_with_scale", || {
            let (mut app, mut rng) = (server_app(), fastrand::Rng::with_seed(1));
            app.edit_schedule(PostUpdate, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
            let map = rectangle(-30.0, -30.0, 30.0, 30.0);
            app.spawn(Terrain::from_brush_with_scale(map, scale).unwrap());
            (0..200).for_each(|_| app.explode(Explosion::new(point(&mut rng, 30.0), 0.7)));
        });
        assert_eq!(named, warnings);
    }
}

#[cfg(feature = "render")]
#[test]
fn rims_in_metres_cover_what_they_do_in_pixels() {
    use bevy_destructible::MeshLayer;

    let areas = |scale: f64, look: TerrainLook| {
        let (mut app, unit) = (drawing_app(), scale as f32);
        let ground = rectangle(-300.0 * unit, -200.0 * unit, 300.0 * unit, 10.0 * unit);
        let terrain = Terrain::from_brush_with_scale(ground, scale).unwrap();
        // Drawn on another step first, as an entity is before its level or snapshot arrives.
        let entity = app.spawn((block(0.0, 0.0, 1.0, 1.0), look));
        app.update();
        *app.terrain_mut(entity) = Terrain::from_bytes(&terrain.to_bytes()).unwrap();
        app.explode(Explosion::new(Vec2::ZERO, 60.0 * unit));
        [MeshLayer::Band, MeshLayer::Scorch, MeshLayer::Outline]
            .map(|layer| area(&triangles(&mut app, |it| it.layer == layer)) / (scale * scale))
    };
    let thin = |width| TerrainLook::default().with_outline(Rim::new(Color::BLACK, width));
    let snow = TerrainLook::default().with_band(Rim::SNOW);
    for (scale, look, in_pixels) in [
        (SCALE, TerrainLook::default(), TerrainLook::default()),
        (0.01, snow.clone(), snow),
        (SCALE, TerrainLook::default().scaled(SCALE as f32), TerrainLook::default()),
        (SCALE, thin(0.125), thin(4.0)),
    ] {
        for (found, expected) in areas(scale, look).into_iter().zip(areas(1.0, in_pixels)) {
            assert!((found / expected - 1.0).abs() < 0.01, "{found} for {expected} at {scale}");
        }
    }
}
