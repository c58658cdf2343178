//! The fill meshes and their entities, without a GPU.

use std::collections::{BTreeMap, HashSet};

use bevy::camera::visibility::RenderLayers;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_destructible::MeshLayer;
use bevy_destructible::prelude::*;
use bevy_destructible::terrain_core::{self, FillRule};
use serde_json::Value;

use crate::fixture::*;

fn assert_fills_match(app: &mut App, entity: Entity, case: &str) {
    let all = drawn(app);
    for material in (1..=4).map(MaterialId) {
        let fills =
            all.iter().filter(|d| d.terrain == entity && d.layer == MeshLayer::Fill(material));
        let drawn: f64 = fills.map(|fill| area(&fill.triangles)).sum();
        let terrain = app.terrain(entity);
        // The least triangle on the grid has half a square step, so this allows for none at all.
        let error = (drawn - terrain.area_of(material)).abs() / terrain.step().powi(2);
        assert!(error < 0.25, "{case}: {material:?} is off by {error} square steps");
    }
}

#[test]
fn mesh_area_is_exact_on_the_degenerate_cases() {
    let mut app = drawing_app();
    let mut count = 0;
    for line in include_str!("../cases/degenerate.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let fill = if case["fill"] == "evenodd" { FillRule::EvenOdd } else { FillRule::NonZero };
        // At the origin, and with the corner of four tiles in its middle.
        for offset in [0.0, 251.0] {
            let brush = |rings: &Value| {
                let rings: Vec<Vec<[f64; 2]>> = serde_json::from_value(rings.clone()).unwrap();
                let moved =
                    rings.into_iter().map(|ring| ring.into_iter().map(|p| p.map(|n| n + offset)));
                Brush::rings(moved, fill)
            };
            let entity = app.spawn(Terrain::from_brush(brush(&case["terrain"])).unwrap());
            for edit in case["edits"].as_array().unwrap() {
                let (action, rings) = edit.as_object().unwrap().iter().next().unwrap();
                let edit = match action.as_str() {
                    "carve" => Edit::carve(brush(rings)),
                    "keep" => Edit::keep(brush(rings)),
                    _ => Edit::add(brush(rings), MaterialId::GROUND),
                };
                app.explode(Explosion::from(edit).on(entity));
            }
            app.update();
            assert_covers_once(&mut app, entity, &case["name"].to_string());
            app.world_mut().despawn(entity);
            count += 1;
        }
    }
    assert_eq!(count, 146);
}

/// Random triangles of three materials and air, with corners on a lattice around `center`.
fn lattice_edit(random: &mut fastrand::Rng, center: DVec2, spacing: f64) -> Explosion {
    let mut corner =
        || center + IVec2::new(random.i32(-8..=8), random.i32(-8..=8)).as_dvec2() * spacing;
    let brush = Brush::polygon([corner(), corner(), corner()]);
    match random.u8(0..4) {
        0 => Edit::carve(brush).into(),
        material => Edit::replace(brush, MaterialId(material)).into(),
    }
}

#[test]
fn mesh_area_is_exact_after_random_edits_on_lattices() {
    let mut random = fastrand::Rng::with_seed(1);
    let step = 1.0 / 256.0;
    for (center, spacing) in
        [(256.0, step), (256.0, 4.0 * step), (250.0, step), (0.0, 1.0), (0.0, 64.0)]
    {
        let mut app = drawing_app();
        let entity = app.spawn(Terrain::default());
        for index in 0..150 {
            app.explode(lattice_edit(&mut random, DVec2::splat(center), spacing));
            assert_fills_match(&mut app, entity, &format!("edit {index} at spacing {spacing}"));
        }
    }
}

#[test]
fn mesh_area_is_exact_on_a_generated_level_after_blasts_and_near_misses() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut app = drawing_app();
    let level = terrain_core::Generator::islands(4).with_size([1000.0, 600.0]).generate().unwrap();
    let entity = app.spawn((Terrain(level), TerrainLook::bare()));
    for round in 0..25 {
        for _ in 0..6 {
            let center = Vec2::new(random.f32() * 1000.0 - 500.0, random.f32() * 600.0 - 300.0);
            let radius = 3.0 + random.f32() * 40.0;
            // The second blast is a few grid steps from the first, which leaves slivers.
            let blasts =
                [0.0, random.f32() * 0.02].map(|shift| Explosion::new(center + shift, radius));
            app.world_mut().write_message_batch(blasts);
        }
        app.update();
        assert_fills_match(&mut app, entity, &format!("round {round}"));
    }
}

#[test]
fn triangles_on_both_sides_of_a_tile_border_share_their_vertices() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut app = drawing_app();
    let entity = app.spawn((block(-100.0, -100.0, 100.0, 100.0), TerrainLook::bare()));
    for _ in 0..60 {
        app.explode(lattice_edit(&mut random, DVec2::ZERO, 4.0));
        // The sides of triangles that lie on x = 0, counted up from the right and down from the left.
        let mut sides = BTreeMap::new();
        for corners in triangles(&mut app, |_| true) {
            let mut ends: Vec<i64> =
                corners.iter().filter(|p| p.x == 0.0).map(|p| (p.y * 256.0) as i64).collect();
            ends.sort_unstable();
            if let [low, high] = ends[..] {
                let side = corners.iter().map(|p| p.x).sum::<f64>().signum() as i32;
                *sides.entry((low, high)).or_insert(0) += side;
            }
        }
        assert!(!sides.is_empty());
        for ((low, high), side) in sides.into_iter().filter(|(_, side)| *side != 0) {
            let beyond = DVec2::new(f64::from(-side) * 1e-7, (low + high) as f64 / 512.0);
            assert_eq!(app.terrain(entity).material_at(beyond), MaterialId::AIR, "{low}..{high}");
        }
    }
}

#[test]
fn only_the_changed_tile_is_rebuilt_and_only_once_a_frame() {
    let mut app = drawing_app();
    let ground = app.spawn(block(0.0, 0.0, 1024.0, 1000.0));
    app.update();
    let before: HashSet<_> = drawn(&mut app).iter().map(|drawn| drawn.mesh).collect();
    app.take::<AssetEvent<Mesh>>();
    app.update();
    assert!(app.take::<AssetEvent<Mesh>>().is_empty(), "nothing is built in a quiet frame");

    let blasts = (0..100).map(|index| Explosion::new(Vec2::new(330.0 + index as f32, 384.0), 20.0));
    app.world_mut().write_message_batch(blasts);
    app.update();
    let new: Vec<_> = drawn(&mut app).into_iter().filter(|d| !before.contains(&d.mesh)).collect();
    let layers: HashSet<_> = new.iter().map(|drawn| drawn.layer).collect();
    let fill = MeshLayer::Fill(MaterialId::GROUND);
    assert_eq!(layers, HashSet::from([fill, MeshLayer::Scorch, MeshLayer::Outline]));
    let events = app.take::<AssetEvent<Mesh>>();
    let built = events
        .iter()
        .filter(|event| !matches!(event, AssetEvent::Unused { .. } | AssetEvent::Removed { .. }));
    assert_eq!((new.len(), built.count()), (3, 3));
    assert_fills_match(&mut app, ground, "drill");
}

#[test]
fn crowded_tile_stays_exact_and_a_hole_in_it_redraws_a_small_part() {
    let rng = &mut fastrand::Rng::with_seed(6);
    let mut app = drawing_app();
    let ground = app.spawn(block(0.0, 0.0, 256.0, 256.0));
    app.update();
    let start = app.terrain_mut(ground).checkpoint();
    for round in 0..300 {
        let at = point(rng, 128.0) + 128.0;
        app.explode(match round % 10 {
            0 => Edit::replace(Brush::rectangle(at, [9.0, 3.0], rng.f32()), MaterialId(2)).into(),
            1 => carve(Brush::rectangle(at.round(), [4.0, 2.0], 0.0)),
            _ => Explosion::new(at, 2.5),
        });
        if round % 20 == 0 {
            assert_fills_match(&mut app, ground, &format!("hole {round}"));
        }
    }
    assert_covers_once(&mut app, ground, "300 holes");
    assert_drawn_as_afresh(&mut app, ground, "300 holes");

    let before: HashSet<_> = drawn(&mut app).iter().map(|drawn| drawn.mesh).collect();
    app.explode(Explosion::new(Vec2::splat(96.0), 2.5));
    let new = triangles(&mut app, |drawn| !before.contains(&drawn.mesh)).len();
    assert!((1..triangles(&mut app, |_| true).len() / 8).contains(&new), "{new} triangles");

    app.terrain_mut(ground).roll_back(start).unwrap();
    assert_drawn_as_afresh(&mut app, ground, "rolled back");
    assert_eq!(drawn(&mut app).len(), 3, "one fill, one band and one outline");
}

#[test]
fn outline_follows_surfaces_and_not_tile_borders() {
    let mut app = drawing_app();
    app.spawn(block(-300.0, -300.0, 300.0, 256.0));
    app.update();
    let outline = triangles(&mut app, |drawn| drawn.layer == MeshLayer::Outline);
    let inside = Rect::new(-298.9, -298.9, 298.9, 254.9);
    assert!(outline.iter().flatten().all(|corner| !inside.contains(corner.as_vec2())));
    let expected = 2.0 * (600.0 + 556.0) * f64::from(Rim::OUTLINE.width);
    assert!((area(&outline) / expected - 1.0).abs() < 0.02);
}

#[test]
fn meshes_follow_direct_edits_roll_back_and_replacement() {
    let mut app = drawing_app();
    let ground = app.spawn(block(0.0, 0.0, 600.0, 100.0));
    app.update();
    let checkpoint = app.terrain_mut(ground).checkpoint();
    app.terrain_mut(ground).edit(&Edit::carve(rectangle(200.0, 0.0, 600.0, 100.0))).unwrap();
    app.update();
    assert_eq!(fill_area(&mut app, ground), 20_000.0);

    app.terrain_mut(ground).roll_back(checkpoint).unwrap();
    app.update();
    assert_eq!(fill_area(&mut app, ground), 60_000.0);

    let mut in_metres = Terrain::with_step(1.0 / 4096.0).unwrap();
    in_metres.edit(&Edit::add(rectangle(0.0, 0.0, 40.0, 3.0), MaterialId::GROUND)).unwrap();
    // Large enough that the tiles double in size.
    let huge = block(0.0, 0.0, 66_000.0, 66_000.0);
    for (terrain, area) in [(in_metres, 120.0), (huge, 4.356e9), (block(0.0, 0.0, 1.0, 1.0), 1.0)] {
        *app.terrain_mut(ground) = terrain;
        app.update();
        assert_eq!(fill_area(&mut app, ground), area);
    }
}

#[test]
fn nothing_is_left_of_a_terrain_that_is_destroyed_despawned_or_removed() {
    let endings: [fn(&mut App, Entity); 3] = [
        |app, _| app.explode(Explosion::new(Vec2::ZERO, 2000.0)),
        |app, entity| app.world_mut().entity_mut(entity).despawn(),
        |app, entity| _ = app.world_mut().entity_mut(entity).remove::<Terrain>(),
    ];
    for end in endings {
        let mut app = drawing_app();
        let mesh_count = |app: &App| app.world().resource::<Assets<Mesh>>().len();
        let ground = app.spawn(block(-500.0, -300.0, 500.0, 0.0));
        for index in 0..40 {
            app.explode(Explosion::new(Vec2::new(index as f32 * 25.0 - 500.0, -20.0), 30.0));
        }
        app.update();
        assert_eq!(mesh_count(&app), drawn(&mut app).len());

        end(&mut app, ground);
        (0..2).for_each(|_| app.update());
        assert_eq!((drawn(&mut app).len(), mesh_count(&app)), (0, 0));
    }
}

#[test]
fn meshes_take_the_terrains_transform_visibility_and_layers_in_the_same_frame() {
    let mut app = drawing_app();
    let parent = app.spawn((Transform::from_xyz(7.0, 0.0, 0.0), Visibility::Hidden));
    let ground = app.spawn((block(0.0, 0.0, 600.0, 100.0), ChildOf(parent)));
    for (x, is_visible, layer) in [(7.0, false, 0), (9.0, true, 3), (9.0, true, 3), (1.0, false, 3)]
    {
        let visibility = if is_visible { Visibility::Inherited } else { Visibility::Hidden };
        app.world_mut().entity_mut(parent).insert((Transform::from_xyz(x, 0.0, 0.0), visibility));
        app.world_mut().entity_mut(ground).insert(RenderLayers::layer(layer));
        app.explode(Explosion::new(Vec2::new(x * 20.0, 100.0), 9.0));
        let meshes = drawn(&mut app);
        assert!(!meshes.is_empty());
        for mesh in meshes.iter().map(|drawn| app.world().entity(drawn.entity)) {
            assert_eq!(mesh.get::<GlobalTransform>().unwrap().translation().x, x);
            assert_eq!(mesh.get::<InheritedVisibility>().unwrap().get(), is_visible);
            assert_eq!(mesh.get::<RenderLayers>(), Some(&RenderLayers::layer(layer)));
        }
    }
}

#[test]
fn backdrop_keeps_the_shape_from_before_the_first_explosion_until_retaken() {
    let mut app = drawing_app();
    let backdrop_area =
        |app: &mut App| area(&triangles(app, |d| matches!(d.layer, MeshLayer::Backdrop(_))));
    let ground = app.spawn((block(0.0, 0.0, 600.0, 100.0), Backdrop::default()));
    app.explode(carve(rectangle(0.0, 0.0, 300.0, 100.0)));
    assert_eq!((fill_area(&mut app, ground), backdrop_area(&mut app)), (30_000.0, 60_000.0));

    app.world_mut().get_mut::<Backdrop>(ground).unwrap().retake();
    app.update();
    assert_eq!(backdrop_area(&mut app), 30_000.0);
    app.world_mut().entity_mut(ground).remove::<Backdrop>();
    app.update();
    assert_eq!(backdrop_area(&mut app), 0.0);
}

#[test]
fn new_colours_keep_the_meshes_and_a_custom_material_replaces_the_built_in_one() {
    let mut app = drawing_app();
    let ground = app.spawn((block(0.0, 0.0, 100.0, 100.0), TerrainLook::bare()));
    let restyle = |app: &mut App, look: MaterialLook| {
        app.world_mut().get_mut::<TerrainLook>(ground).unwrap().set_material(MaterialId(1), look);
        app.update();
        let [fill] = drawn(app).try_into().unwrap();
        let custom = app.world().get::<MeshMaterial2d<ColorMaterial>>(fill.entity);
        (fill.mesh, custom.map(|material| material.0.clone()))
    };
    let white = restyle(&mut app, Color::WHITE.into());
    assert_eq!(restyle(&mut app, Color::BLACK.into()), (white.0, None));

    let own = app.world_mut().resource_mut::<Assets<ColorMaterial>>().add(Color::WHITE);
    let (mesh, custom) = restyle(&mut app, MaterialLook::custom(own.clone()));
    assert_eq!(custom, Some(own));
    let mesh = app.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
    let Some(bevy::mesh::VertexAttributeValues::Float32x2(uvs)) =
        mesh.attribute(Mesh::ATTRIBUTE_UV_0)
    else {
        panic!("the mesh has no UVs");
    };
    assert!(uvs.contains(&[100.0, 100.0]));
    assert_eq!(restyle(&mut app, Color::WHITE.into()).1, None);
}

#[cfg(feature = "levels")]
#[test]
fn backdrop_follows_a_new_level() {
    use bevy::asset::RenderAssetUsages;
    use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

    let mut app = drawing_app();
    let ground = app.spawn((Terrain::default(), Backdrop::default()));
    for width in [20, 50] {
        let size = Extent3d { width, height: 10, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        let image = Image::new_fill(
            size,
            TextureDimension::D2,
            &[255; 4],
            format,
            RenderAssetUsages::all(),
        );
        let level = Level::from_image(&image, None, &default()).unwrap();
        let level = app.world_mut().resource_mut::<Assets<Level>>().add(level);
        app.world_mut().entity_mut(ground).insert(TerrainLevel(level));
        app.explode(Explosion::new(Vec2::ZERO, 3.0));
        let backdrop = triangles(&mut app, |d| matches!(d.layer, MeshLayer::Backdrop(_)));
        assert_eq!(area(&backdrop), f64::from(width * 10));
    }
}

/// Exactly, in grid steps: the triangles have the solid's area, and each lies in solid. Points in
/// them, and near their corners, are in no other.
fn assert_covers_once(app: &mut App, entity: Entity, case: &str) {
    assert_fills_match(app, entity, case);
    let fills = triangles(app, |it| it.terrain == entity && matches!(it.layer, MeshLayer::Fill(_)));
    let holds = |&[a, b, c]: &[DVec2; 3], point: DVec2| {
        if (a.x < point.x) == (b.x < point.x) && (a.x < point.x) == (c.x < point.x) {
            return false;
        }
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
        sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
    };
    for &[a, b, c] in fills.iter().filter(|&&triangle| area(&[triangle]) > 0.0) {
        for point in [(a, b, c), (b, c, a), (c, a, b)].map(|(a, b, c)| (6.0 * a + b + c) / 8.0) {
            assert!(app.terrain(entity).material_at(point).is_solid(), "{case}: air at {point}");
            assert_eq!(fills.iter().filter(|it| holds(it, point)).count(), 1, "{case}: {point}");
        }
    }
}

#[test]
fn ring_that_lyon_overfills_is_covered_once() {
    let ring = [(0., 12.), (24., 4.), (16., 12.), (24., 20.), (8., 36.), (0., 48.), (16., 20.)];
    let mut app = drawing_app();
    let entity = app.spawn(Terrain::from_brush(Brush::polygon(ring)).unwrap());
    app.update();
    assert_eq!(fill_area(&mut app, entity), 240.0);
    assert_covers_once(&mut app, entity, "the ring");
}

#[cfg(feature = "levels")]
#[test]
fn noisy_pictures_are_covered_once() {
    let mut app = drawing_app();
    for seed in seeds(30) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let share = 0.3 + 0.4 * rng.f32();
        let alphas: Vec<u8> = (0..1600).map(|_| 255 * u8::from(rng.f32() < share)).collect();
        let picture = png(40, 40, |x, y| [9, 9, 9, alphas[(40 * y + x) as usize]]);
        let terrain = Level::from_bytes(&picture, None, &default()).unwrap().terrain;
        let entity = app.spawn((terrain, TerrainLook::bare()));
        app.explode(any_explosion(&mut rng, 20.0));
        assert_covers_once(&mut app, entity, &format!("seed {seed}"));
        app.world_mut().despawn(entity);
    }
}
