//! Large terrains that are drawn over several frames.

use std::time::Duration;

use bevy::prelude::*;
use bevy_destructible::MeshLayer;
use bevy_destructible::prelude::*;

use crate::fixture::*;

/// An app that builds as little in a frame as it may.
fn slow_app() -> App {
    let mut app = drawing_app();
    app.insert_resource(BuildBudget::new(Duration::ZERO));
    app
}

fn caverns(seed: u64) -> Terrain {
    Terrain(Generator::caverns(seed).with_size([2000.0, 1200.0]).generate().unwrap())
}

fn progress(app: &App) -> f32 {
    app.world().resource::<BuildBudget>().progress()
}

#[test]
fn level_arrives_nearest_the_camera_first_and_progress_rises_to_one() {
    let mut app = slow_app();
    let eye = Vec2::new(1900.0, 100.0);
    app.spawn((Camera::default(), Transform::from_translation(eye.extend(0.0))));
    let ground = app.spawn(block(0.0, 0.0, 2048.0, 1024.0));
    assert_eq!(progress(&app), 0.0);
    app.update();
    let first = triangles(&mut app, |_| true);
    assert!(!first.is_empty());
    assert!(first.iter().flatten().all(|corner| corner.as_vec2().distance(eye) < 900.0));

    let mut seen = vec![progress(&app)];
    while progress(&app) < 1.0 {
        assert!(fill_area(&mut app, ground) >= f64::from(progress(&app) - 0.2) * 2048.0 * 1024.0);
        app.update();
        seen.push(progress(&app));
        assert!(seen.len() < 100 && seen.is_sorted_by(|p, q| p < q), "{seen:?}");
    }
    assert!(seen.len() > 3, "{seen:?}");
    assert_eq!(fill_area(&mut app, ground), 2048.0 * 1024.0);
}

#[test]
fn blast_and_small_terrain_are_drawn_in_their_own_frame_while_a_level_arrives() {
    let mut app = slow_app();
    app.spawn(block(0.0, 0.0, 4096.0, 4096.0));
    app.update();
    let far = Vec2::splat(3700.0);
    let prop = app.spawn((block(-10.0, -10.0, 10.0, 10.0), Transform::from_xyz(9e3, 0.0, 0.0)));
    app.explode(Explosion::new(far, 20.0));
    assert!(progress(&app) < 0.5);
    assert_eq!(fill_area(&mut app, prop), 400.0);
    let outline = triangles(&mut app, |it| it.layer == MeshLayer::Outline);
    assert!(outline.iter().any(|[corner, ..]| corner.as_vec2().distance(far) < 22.0));
}

#[test]
fn terrain_edited_and_replaced_while_it_arrives_ends_as_if_drawn_at_once() {
    for seed in seeds(4) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut app = slow_app();
        let ground = app.spawn((caverns(seed), Backdrop::default()));
        for frame in 0..14 {
            if frame == 5 + seed % 4 {
                let mut other = app.terrain(ground).clone();
                (0..20).for_each(|_| _ = other.edit(&any_explosion(rng, 600.0).edit).unwrap());
                *app.terrain_mut(ground) = Terrain::from_bytes(&other.to_bytes()).unwrap();
            }
            app.world_mut().write_message(Stain::new(point(rng, 600.0), 50.0, Color::WHITE));
            app.explode(Explosion::new(point(rng, 600.0), 10.0 + 60.0 * rng.f32()));
        }
        app.run_until(|app| progress(app) == 1.0);
        app.world_mut().entity_mut(ground).remove::<Backdrop>();
        assert_drawn_as_afresh(&mut app, ground, &format!("seed {seed}"));
    }
}

#[test]
fn all_is_drawn_at_once_after_a_new_look_or_when_the_budget_is_removed() {
    let mut app = slow_app();
    let ground = app.spawn(block(0.0, 0.0, 2048.0, 1024.0));
    app.run_until(|app| progress(app) == 1.0);
    app.world_mut().entity_mut(ground).insert(TerrainLook::default().with_band(Rim::SNOW));
    app.update();
    assert_eq!(fill_area(&mut app, ground), 2048.0 * 1024.0);

    let other = app.spawn(block(0.0, 0.0, 2048.0, 1024.0));
    app.update();
    assert!(progress(&app) < 1.0);
    app.world_mut().remove_resource::<BuildBudget>();
    app.update();
    assert_eq!(fill_area(&mut app, other), 2048.0 * 1024.0);
}

#[test]
fn large_pieces_and_props_do_not_set_progress_back() {
    let mut app = slow_app();
    app.spawn(crate::fixture::splitting(crate::fixture::block(-900.0, 0.0, 900.0, 50.0)));
    app.run_until(|app| progress(app) == 1.0);
    app.add_observer(|_: On<Add, TerrainPiece>, budget: Res<BuildBudget>| {
        assert_eq!(budget.progress(), 1.0);
    });
    app.explode(Explosion::new(Vec2::new(100.0, 25.0), 40.0));
    app.spawn((Prop::default(), crate::fixture::block(-900.0, 90.0, 900.0, 99.0)));
    assert_eq!(app.all::<With<TerrainPiece>>().len(), 2);
}
