//! The band and the scorch, checked against the terrain itself.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_destructible::MeshLayer;
use bevy_destructible::prelude::*;

use crate::fixture::*;

fn layer(app: &mut App, terrain: Entity, layer: MeshLayer) -> Vec<[DVec2; 3]> {
    triangles(app, |drawn| drawn.terrain == terrain && drawn.layer == layer)
}

fn times_covered(triangles: &[[DVec2; 3]], point: DVec2) -> usize {
    let is_left = |a: DVec2, b: DVec2| (b - a).perp_dot(point - a) > 0.0;
    triangles
        .iter()
        .filter(|[a, b, c]| is_left(*a, *b) && is_left(*b, *c) && is_left(*c, *a))
        .count()
}

/// The distance from `point` to the nearest surface of this kind.
fn distance_to(terrain: &Terrain, point: DVec2, surface: Surface) -> f64 {
    let edges = terrain.edges().filter(|e| e.surface == surface && e.right == MaterialId::AIR);
    let distances = edges.map(|edge| {
        let (a, along) = (DVec2::from(edge.a), DVec2::from(edge.b - edge.a));
        point
            .distance(a + along * ((point - a).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    });
    distances.fold(f64::INFINITY, f64::min)
}

/// Ground around the corner of four tiles, full of craters, pinholes, slits and thin walls. Each
/// explosion has a frame of its own.
fn battlefield(seed: u64) -> (App, Entity) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut app = drawing_app();
    let ground = app.spawn(block(-150.0, -150.0, 150.0, 8.0));
    for index in 0..45 {
        let center = Vec2::new(random.f32() * 240.0 - 120.0, random.f32() * -130.0 + 10.0);
        app.explode(match index % 3 {
            0 => Explosion::new(center, 6.0 + random.f32() * 22.0),
            1 => Explosion::new(center, 0.3 + random.f32()),
            _ => carve(Brush::rectangle(center, Vec2::new(50.0, 1.5), random.f64() * 3.0)),
        });
    }
    (app, ground)
}

#[test]
fn rims_stay_within_the_solid() {
    for seed in 0..4 {
        let (mut app, ground) = battlefield(seed);
        for kind in [MeshLayer::Band, MeshLayer::Scorch] {
            let triangles = layer(&mut app, ground, kind);
            assert!(area(&triangles) > 500.0);
            for [a, b, c] in triangles {
                for point in
                    [(a + b + c) / 3.0, (a * 18.0 + b + c) / 20.0, (a + b * 18.0 + c) / 20.0]
                {
                    let terrain = app.terrain(ground);
                    // Meshes are f32, so a sliver along a surface may be a rounding error outside.
                    let is_solid = terrain.material_at(point) != MaterialId::AIR
                        || [Surface::Cut, Surface::Original]
                            .iter()
                            .any(|s| distance_to(terrain, point, *s) < 1e-4);
                    assert!(is_solid, "seed {seed}: {kind:?} at {point}");
                }
            }
        }
    }
}

#[test]
fn scorch_covers_the_solid_near_cuts_exactly_once_also_across_tile_borders() {
    let width = f64::from(Rim::SCORCH.width);
    for seed in 0..4 {
        let (mut app, ground) = battlefield(seed);
        let scorch = layer(&mut app, ground, MeshLayer::Scorch);
        let terrain = app.terrain(ground);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut near = 0;
        for _ in 0..1500 {
            let point = DVec2::new(random.f64() * 280.0 - 140.0, random.f64() * -148.0 + 8.0);
            let distance = distance_to(terrain, point, Surface::Cut);
            let count = times_covered(&scorch, point);
            if terrain.material_at(point) == MaterialId::AIR || distance > width * 1.1 {
                assert_eq!(count, 0, "seed {seed} at {point}");
            } else if distance < width * 0.95 {
                assert_eq!(count, 1, "seed {seed} at {point}");
                near += 1;
            }
        }
        assert!(near > 300);
    }
}

#[test]
fn rims_kept_up_edit_by_edit_equal_rims_drawn_afresh() {
    for seed in 0..4 {
        let (mut app, ground) = battlefield(seed);
        let fresh = app.spawn(app.terrain(ground).clone());
        app.update();
        for kind in [MeshLayer::Band, MeshLayer::Scorch] {
            let [kept, fresh] = [ground, fresh].map(|entity| area(&layer(&mut app, entity, kind)));
            assert!((kept - fresh).abs() < 1e-3, "seed {seed}: {kind:?} has {kept}, not {fresh}");
        }
    }
}

#[test]
fn band_lies_only_on_original_upward_surfaces_of_its_materials() {
    let mut app = drawing_app();
    let width = f64::from(Rim::GRASS.width);
    let ground = app.spawn(block(-300.0, -100.0, 300.0, 5.0));
    let band_after = |app: &mut App, edit: Edit| {
        app.explode(edit.into());
        area(&layer(app, ground, MeshLayer::Band)) / width
    };
    assert_eq!(band_after(&mut app, Edit::carve(rectangle(0.0, -50.0, 100.0, 50.0))), 500.0);
    assert_eq!(
        band_after(&mut app, Edit::add(rectangle(0.0, 80.0, 90.0, 120.0), MaterialId(1))),
        500.0
    );
    assert_eq!(
        band_after(&mut app, Edit::paint(rectangle(200.0, -50.0, 300.0, 50.0), MaterialId(3))),
        400.0
    );
}

#[test]
fn rims_of_senseless_widths_are_left_out_or_limited() {
    for (width, band_depth) in [(f32::NAN, 0.0), (-3.0, 0.0), (0.0, 0.0), (f32::INFINITY, 64.0)] {
        let rim = Rim::new(Color::WHITE, width);
        let look = TerrainLook::bare().with_band(rim).with_scorch(rim).with_outline(rim);
        let mut app = drawing_app();
        let ground = app.spawn((block(0.0, 0.0, 100.0, 200.0), look));
        app.explode(Explosion::new(Vec2::ZERO, 20.0));
        assert_eq!(area(&layer(&mut app, ground, MeshLayer::Band)), 100.0 * band_depth);
    }
}
