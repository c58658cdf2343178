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
            if terrain.material_at(point) == MaterialId::AIR {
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
fn scorch_holds_the_distance_to_the_nearest_cut_as_holes_are_made_and_filled() {
    let width = f64::from(Rim::SCORCH.width);
    let rng = &mut fastrand::Rng::with_seed(5);
    let mut app = drawing_app();
    // The cuts keep away from the original surface, and from other tiles.
    let ground = app.spawn(block(0.0, 0.0, 256.0, 256.0));
    for round in 0..40 {
        let brush = Brush::circle(point(rng, 80.0) + 128.0, 2.0 + 25.0 * rng.f32());
        let edit =
            if round % 3 == 2 { Edit::add(brush, MaterialId(2)) } else { Edit::carve(brush) };
        app.explode(edit.with_surface(Surface::Cut).into());
        let [page] = &page_images(&app)[..] else { panic!("expected one page") };
        for at in (0..page.len()).skip(round).step_by(7) {
            let node = DVec2::new((at % 65) as f64, (at / 65) as f64) * 4.0;
            if app.terrain(ground).material_at(node).is_solid() {
                let wanted = distance_to(app.terrain(ground), node, Surface::Cut).min(width);
                let stored = (f64::from(page[at]) - 77.0) / 178.0 * width;
                assert!(
                    (stored - wanted).abs() < 0.2,
                    "round {round}: {stored} at {node}, not {wanted}"
                );
            }
        }
    }
}

#[test]
fn outline_has_no_gap_and_no_dark_spot_where_it_crosses_a_wall() {
    let (mut app, ground) = battlefield(1);
    app.explode(carve(rectangle(-128.0, -128.0, -64.0, -64.0)));
    let outline = layer(&mut app, ground, MeshLayer::Outline);
    // The outline's triangles face either way.
    let both: Vec<_> = outline.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]).collect();
    let corners = app.terrain(ground).edges().map(|edge| DVec2::from(edge.a));
    for corner in corners.filter(|corner| corner.x % 64.0 == 0.0 || corner.y % 64.0 == 0.0) {
        for turn in 0..12 {
            let point = corner + DVec2::from_angle(0.1 + 0.52 * f64::from(turn)) * 0.8;
            assert!(times_covered(&both, point) >= 1, "a gap at {point}");
        }
    }
    assert_eq!(times_covered(&both, DVec2::new(0.3, -149.6)), 1);
}

#[test]
fn rims_kept_up_edit_by_edit_equal_rims_drawn_afresh() {
    for seed in 0..4 {
        let (mut app, ground) = battlefield(seed);
        assert_drawn_as_afresh(&mut app, ground, &format!("seed {seed}"));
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
