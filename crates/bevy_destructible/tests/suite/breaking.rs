//! Slices, shatters, pastes, repairs, props, attachments and support, with no physics engine.

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_destructible::{ExplosionError, RemovalCause};

use crate::fixture::{TestApp, block, carve, point, rectangle, seeds, server_app, splitting};

const STEEL: MaterialId = MaterialId(7);

fn slice(a: (f32, f32), b: (f32, f32)) -> Explosion {
    Edit::slice(Vec2::from(a), Vec2::from(b)).into()
}

fn askew() -> Transform {
    let turned = Transform::from_xyz(300.0, -40.0, 0.0).with_rotation(Quat::from_rotation_z(0.7));
    turned.with_scale(Vec3::new(-2.0, 0.5, 1.0))
}

fn in_world(transform: Transform, x: f32, y: f32) -> Vec2 {
    transform.transform_point(Vec3::new(x, y, 0.0)).xy()
}

fn removals(app: &mut App) -> Vec<(Entity, RemovalCause)> {
    app.take::<PieceRemoved>().into_iter().map(|it| (it.piece, it.cause)).collect()
}

#[test]
fn every_outcome_replays_to_the_same_bits_on_copies() {
    let mut actions = std::collections::HashSet::new();
    for seed in seeds(4) {
        let (mut rng, mut app) = (fastrand::Rng::with_seed(seed), server_app());
        let mut ground = block(-400.0, -400.0, 400.0, 0.0);
        ground.edit(&Edit::paint(rectangle(-20.0, -300.0, -10.0, -50.0), STEEL)).unwrap();
        ground.set_hardness(STEEL, Hardness::Indestructible).unwrap();
        ground.set_wear(MaterialId::GROUND, MaterialId(2)).unwrap();
        let (house, stone) = (block(-50.0, 0.0, 50.0, 300.0), block(-20.0, -9.0, 20.0, 9.0));
        let mut copies = std::collections::HashMap::new();
        let under = app.spawn((ground.clone(), askew(), Repairable::default()));
        copies.insert(under, ground.0);
        copies.insert(app.spawn((house.clone(), askew(), RestsOn(under))), house.0);
        for round in 0..40 {
            let [a, b] =
                [(); 2].map(|()| point(&mut rng, 200.0)).map(|it| in_world(askew(), it.x, it.y));
            app.explode(match round % 6 {
                0 => Explosion::new(a, 120.0).shielded(),
                1 => Edit::slice(a.lerp(b, -9.0), a.lerp(b, 9.0)).into(),
                2 => Edit::shatter(Shatter::around(a, 50.0, 6, seed).within(a, 60.0)).into(),
                3 => Edit::paste(&stone)
                    .transformed(bevy::math::Affine2::from_translation(a).into())
                    .into(),
                4 => Explosion::repair(Brush::circle(a, 100.0)),
                _ => Edit::shatter(Shatter::around(a, 80.0, 3, seed)).into(),
            });
            for outcome in app.take::<TerrainEdited>() {
                let change = copies.get_mut(&outcome.terrain).unwrap().edit(&outcome.edit).unwrap();
                assert_eq!(change.pieces.len(), outcome.pieces.len());
                copies.extend(outcome.pieces.into_iter().zip(change.pieces));
                actions.insert(outcome.edit.action());
            }
            assert_eq!(app.take::<ExplosionFailed>(), []);
        }
        for entity in app.all::<With<Terrain>>() {
            assert_eq!(app.terrain(entity).0, copies[&entity], "seed {seed}");
        }
    }
    assert_eq!(actions.len(), 5, "{actions:?}");
}

#[test]
fn slice_in_world_space_splits_a_terrain_that_has_no_rules() {
    let mut app = server_app();
    let plank = app.spawn((block(0.0, 0.0, 100.0, 10.0), askew()));
    app.explode(Edit::slice(in_world(askew(), 30.0, -5.0), in_world(askew(), 30.0, 15.0)).into());
    let [piece] = app.take::<TerrainEdited>()[0].pieces[..] else { panic!("expected one piece") };
    assert_eq!([plank, piece].map(|it| app.terrain(it).area()), [700.0, 300.0]);
    assert_eq!(app.world().get(piece), Some(&askew()));
}

#[test]
fn whole_shatter_breaks_one_terrain_and_a_circle_breaks_all() {
    let mut app = server_app();
    let ground = app.spawn(block(-500.0, -100.0, 500.0, 0.0));
    let barrel = app.spawn(block(-20.0, 0.0, 20.0, 40.0));
    let cracks = Shatter::around(Vec2::new(0.0, 20.0), 30.0, 12, 1);
    let mut edited = |shatter| {
        app.explode(Edit::shatter(shatter).into());
        app.take::<TerrainEdited>().into_iter().map(|it| it.terrain).collect::<Vec<_>>()
    };
    assert_eq!(edited(cracks.clone()), [barrel]);
    assert!(edited(cracks.within(Vec2::new(0.0, 10.0), 30.0)).contains(&ground));
}

#[test]
fn extract_and_paste_work_in_world_space() {
    let mut app = server_app();
    let mut source = block(0.0, 0.0, 100.0, 100.0);
    source.edit(&Edit::paint(rectangle(0.0, 0.0, 50.0, 100.0), STEEL)).unwrap();
    app.spawn((source, askew()));
    let target =
        app.spawn((block(-20.0, 1980.0, 20.0, 2000.0), Transform::from_scale(Vec3::splat(0.5))));
    let center = in_world(askew(), 50.0, 50.0);
    let cut_out = move |all: TerrainQuery| all.extract(&Brush::circle(center, 10.0)).unwrap();
    let disc = bevy::ecs::system::RunSystemOnce::run_system_once(app.world_mut(), cut_out).unwrap();
    assert_eq!(disc.material_at(in_world(askew(), 48.0, 50.0)), STEEL);
    let there = bevy::math::Affine2::from_translation(Vec2::new(0.0, 1000.0) - center);
    app.explode(Edit::paste(&disc).transformed(there.into()).into());
    let outcome = app.take::<TerrainEdited>().remove(0);
    assert_eq!(outcome.terrain, target);
    assert!((outcome.added(STEEL) - 156.0).abs() < 2.0, "{}", outcome.added(STEEL));
}

#[test]
fn extract_leaves_out_skipped_materials_however_hard_or_wearing() {
    let mut app = server_app();
    let mut source = splitting(block(0.0, 0.0, 100.0, 100.0));
    source.edit(&Edit::paint(rectangle(40.0, 0.0, 50.0, 100.0), STEEL)).unwrap();
    source.set_hardness(STEEL, Hardness::Indestructible).unwrap();
    source.set_wear(STEEL, MaterialId::GROUND).unwrap();
    app.spawn(source);
    let cut_out =
        |all: TerrainQuery| all.skipping([STEEL]).extract(&rectangle(0.0, 0.0, 80.0, 10.0));
    let strip =
        bevy::ecs::system::RunSystemOnce::run_system_once(app.world_mut(), cut_out).unwrap();
    assert_eq!(strip.unwrap().areas().collect::<Vec<_>>(), [(MaterialId::GROUND, 700.0)]);
}

#[test]
fn repair_restores_a_terrain_that_was_blown_away_altogether() {
    let mut app = server_app();
    let untouched = block(0.0, 0.0, 100.0, 10.0);
    let wall = app.spawn((untouched.clone(), askew(), Repairable::default()));
    app.explode(Explosion::new(Vec2::ZERO, 2000.0));
    assert!(app.terrain(wall).is_empty());
    app.explode(Explosion::repair(Brush::circle(Vec2::ZERO, 2000.0)));
    assert_eq!(*app.terrain(wall), untouched);
}

#[test]
fn repair_with_nothing_to_restore_from_says_so() {
    let mut app = server_app();
    let wall = app.spawn(block(0.0, 0.0, 100.0, 10.0));
    let repair = Explosion::repair(Brush::circle(Vec2::ZERO, 50.0));
    for explosion in [repair.clone(), repair.on(wall)] {
        app.explode(explosion);
        assert_eq!(app.take::<ExplosionFailed>()[0].error, ExplosionError::NothingToRepairFrom);
    }
    assert_eq!(app.terrain(wall).area(), 1000.0);
}

#[cfg(all(feature = "render", feature = "levels"))]
#[test]
fn level_is_repaired_from_its_file_even_by_a_repair_that_waited_for_it() {
    let mut app = crate::fixture::drawing_app();
    let handle = app.world().resource::<Assets<Level>>().reserve_handle();
    let mut blank = Terrain::new();
    blank.set_wear(MaterialId::GROUND, STEEL).unwrap();
    let ground = app.spawn((TerrainLevel(handle.clone()), blank));
    app.explode(Explosion::new(Vec2::ZERO, 900.0));
    app.explode(Explosion::repair(rectangle(0.0, -50.0, 50.0, 50.0)));
    let file = crate::fixture::png(40, 20, |_, _| [255; 4]);
    let level = Level::from_bytes(&file, None, &default()).unwrap();
    app.world_mut().resource_mut::<Assets<Level>>().insert(&handle, level).unwrap();
    app.run_until(|app| !app.terrain(ground).is_empty());
    let areas: Vec<_> = app.terrain(ground).areas().collect();
    assert_eq!(areas, [(MaterialId::GROUND, 400.0), (STEEL, 400.0)]);
}

#[test]
fn plate_that_is_a_terrain_of_its_own_shields_the_ground() {
    for is_shielded in [false, true] {
        let mut app = server_app();
        let ground = app.spawn(block(-200.0, -200.0, 200.0, 0.0));
        let mut plate = block(-2.0, -40.0, 2.0, 40.0);
        plate.set_hardness(MaterialId::GROUND, Hardness::Breakable(5.0)).unwrap();
        let level = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
        app.spawn((plate, Transform::from_xyz(40.0, 5.0, 0.0).with_rotation(level)));
        let blast = Explosion::new(Vec2::new(0.0, 20.0), 60.0).with_power(1.0);
        app.explode(if is_shielded { blast.shielded() } else { blast });
        let is_solid = |x| app.terrain(ground).material_at([x, -10.0]).is_solid();
        assert_eq!((is_solid(-20.0), is_solid(20.0)), (false, is_shielded));
    }
}

#[test]
fn prop_splits_and_is_despawned_with_a_message_when_nothing_is_left() {
    let mut app = server_app();
    let prop = app.spawn((Prop::default(), block(0.0, 0.0, 100.0, 10.0)));
    assert_eq!(app.world().get(prop), Some(&TerrainPiece::new(prop)));
    app.explode(carve(rectangle(20.0, -1.0, 30.0, 11.0)));
    assert_eq!(app.all::<With<TerrainPiece>>().len(), 2);
    app.explode(carve(rectangle(25.0, -1.0, 101.0, 11.0)));
    let [removed] = app.take::<PieceRemoved>()[..] else { panic!("expected one message") };
    assert_eq!((removed.piece, removed.cause), (prop, RemovalCause::Destroyed));
    assert!(removed.bounds.contains(Vec2::new(99.0, 5.0)) && app.world().get_entity(prop).is_err());
}

#[test]
fn budget_lets_old_rubble_go_first_and_props_last() {
    let mut app = server_app();
    app.insert_resource(PieceBudget::new(3));
    let prop = app.spawn((Prop::default(), block(0.0, 50.0, 1.0, 51.0)));
    app.spawn(block(0.0, 0.0, 1000.0, 10.0));
    let cut_at = |app: &mut App, x: f32| {
        app.explode(slice((x, -1.0), (x, 11.0)));
        app.take::<TerrainEdited>()[0].pieces[0]
    };
    let [large, middling] = [200.0, 250.0].map(|x| cut_at(&mut app, x));
    assert_eq!(removals(&mut app), []);
    let small = cut_at(&mut app, 251.0);
    assert_eq!(removals(&mut app), [(large, RemovalCause::TooMany)]);

    let mut budget = app.world_mut().resource_mut::<PieceBudget>();
    budget.world_bounds =
        Some(Rect::new(250.5, 0.0, 300.0, 9.0).union_point(Vec2::new(250.5, 99.0)));
    app.update();
    let left = [(middling, RemovalCause::LeftTheWorld), (prop, RemovalCause::LeftTheWorld)];
    assert_eq!((removals(&mut app), app.all::<With<TerrainPiece>>()), (left.to_vec(), vec![small]));
}

#[test]
fn turret_goes_with_its_piece_and_is_told_when_its_point_is_blown_away() {
    let mut app = server_app();
    let tower = app.spawn((splitting(block(0.0, 0.0, 10.0, 100.0)), askew()));
    let mount = |app: &mut App, y: f32| {
        app.spawn((
            Attachment::new(tower, Vec2::new(5.0, y)),
            ChildOf(tower),
            Transform::from_xyz(5.0, y, 0.0),
        ))
    };
    let [low, top] = [20.0, 100.0].map(|y| mount(&mut app, y));
    let across =
        |y| Explosion::from(Edit::slice(in_world(askew(), -5.0, y), in_world(askew(), 15.0, y)));
    // The second cut splits a piece that has no entity yet.
    app.world_mut().write_message(across(60.0));
    app.explode(across(90.0));
    let holder = app.take::<TerrainEdited>()[1].pieces[0];
    for (turret, holder) in [(low, tower), (top, holder)] {
        assert_eq!(app.world().get(turret), Some(&ChildOf(holder)));
        assert_eq!(app.world().get::<Attachment>(turret).unwrap().terrains(), [holder]);
    }
    assert_eq!(app.take::<AttachmentLost>(), []);

    let place = in_world(askew(), 5.0, 100.0);
    app.explode(Explosion::new(place, 50.0).on(holder));
    assert!(app.world().get_entity(holder).is_err());
    let [lost] = app.take::<AttachmentLost>()[..] else { panic!("expected one message") };
    assert!(lost.entity == top && lost.point.unwrap().distance(place) < 1e-3);
    let turret = app.world().entity(top);
    assert!(!turret.contains::<Attachment>() && !turret.contains::<ChildOf>());
    assert!(turret.get::<Transform>().unwrap().translation.xy().distance(place) < 1e-3);
}

#[test]
fn attachment_is_lost_to_a_direct_edit_and_to_a_despawn() {
    let mut app = server_app();
    let wall = app.spawn(block(0.0, 0.0, 100.0, 10.0));
    let [left, right] = [5.0, 95.0].map(|x| app.spawn(Attachment::new(wall, Vec2::new(x, 5.0))));
    let lost = |app: &mut App| {
        app.update();
        app.take::<AttachmentLost>().into_iter().map(|it| it.entity).collect::<Vec<_>>()
    };
    assert_eq!(lost(&mut app), []);
    app.terrain_mut(wall).edit(&Edit::carve(Brush::circle([5.0, 5.0], 2.0))).unwrap();
    assert_eq!(lost(&mut app), [left]);
    app.world_mut().despawn(wall);
    assert_eq!(lost(&mut app), [right]);
}

#[test]
fn buildings_stand_until_their_last_footing_goes_and_then_all_fall_at_once() {
    let mut app = server_app();
    let ground = app.spawn((block(-200.0, -100.0, 200.0, 0.0), askew()));
    let mut arch = block(-50.0, 0.0, 50.0, 60.0);
    arch.edit(&Edit::carve(rectangle(-40.0, 0.0, 40.0, 50.0))).unwrap();
    let mast = app.spawn((block(0.0, 60.0, 4.0, 99.0), askew()));
    let arch = app.spawn((arch, askew(), RestsOn(ground)));
    app.world_mut().entity_mut(mast).insert(RestsOn(arch));
    let undermine = |x| Explosion::new(in_world(askew(), x, 0.0), 25.0).on(ground);
    app.explode(undermine(-45.0));
    assert_eq!(app.all::<With<TerrainPiece>>(), []);
    app.explode(undermine(45.0));
    let fallen =
        app.take::<TerrainEdited>().into_iter().flat_map(|it| it.pieces).collect::<Vec<_>>();
    assert_eq!(
        fallen.iter().map(|&it| app.terrain(it).area()).collect::<Vec<_>>(),
        [2000.0, 156.0]
    );
    assert!(app.terrain(arch).is_empty() && app.terrain(mast).is_empty());
}

#[test]
fn building_falls_whatever_the_limits_on_explosions() {
    let mut app = server_app();
    app.insert_resource(ExplosionLimits(Limits::default().with_cells(4)));
    let ground = app.spawn(block(-200.0, -100.0, 200.0, 0.0));
    let hall = app.spawn((block(-900.0, 0.0, 900.0, 700.0), RestsOn(ground)));
    app.update();
    app.world_mut().despawn(ground);
    app.update();
    assert!(app.terrain(hall).is_empty());
}

#[test]
fn remains_of_a_prop_go_before_fresh_debris() {
    let mut app = server_app();
    app.insert_resource(PieceBudget::new(5));
    let [old, new] =
        [0.0, 100.0].map(|x| app.spawn((Prop::default(), block(x, 0.0, x + 20.0, 20.0))));
    for (prop, x) in [(old, 0.0), (new, 100.0)] {
        let sites = [[5.0, 5.0], [15.0, 5.0], [5.0, 15.0], [15.0, 15.0]].map(|[dx, y]| [x + dx, y]);
        app.explode(Explosion::from(Edit::shatter(Shatter::at(sites))).on(prop));
    }
    let parents: Vec<_> = app
        .all::<With<TerrainPiece>>()
        .iter()
        .map(|&it| app.world().get::<TerrainPiece>(it).unwrap().parent)
        .collect();
    assert_eq!(parents.iter().filter(|&&parent| parent == new).count(), 3);
    assert!(app.world().get_entity(old).is_err());
}

#[test]
fn prop_that_a_direct_edit_leaves_nothing_of_is_removed() {
    let mut app = server_app();
    let prop = app.spawn((Prop::default(), block(0.0, 0.0, 20.0, 20.0)));
    app.update();
    app.terrain_mut(prop).edit(&Edit::carve(Brush::circle(Vec2::ZERO, 99.0))).unwrap();
    app.update();
    assert_eq!(app.take::<PieceRemoved>()[0].piece, prop);
}

#[test]
fn top_of_a_building_falls_though_it_is_the_larger_part() {
    let mut app = server_app();
    let ground = app.spawn(block(-200.0, -100.0, 200.0, 0.0));
    let tower = app.spawn((block(0.0, 0.3, 10.0, 200.0), RestsOn(ground)));
    app.explode(carve(rectangle(-1.0, 20.0, 11.0, 30.0)));
    let [top] = app.all::<With<TerrainPiece>>()[..] else { panic!("expected one piece") };
    assert_eq!(app.terrain(top).area(), 1700.0);
    app.world_mut().entity_mut(ground).insert(bevy::ecs::entity_disabling::Disabled);
    app.update();
    assert!(!app.terrain(tower).is_empty());
    app.world_mut().despawn(ground);
    app.update();
    assert!(app.terrain(tower).is_empty());
}

#[test]
fn rolling_back_undoes_a_shatter_and_takes_away_what_a_repair_held_up() {
    let mut app = server_app();
    let ground = app.spawn((block(-200.0, -100.0, 200.0, 0.0), Repairable::default()));
    let checkpoint = app.terrain_mut(ground).checkpoint();
    let at = Vec2::new(5.0, -3.0);
    app.explode(Edit::shatter(Shatter::around(at, 40.0, 8, 1).within(at, 50.0)).into());
    let (cratered, crater) = (app.terrain_mut(ground).checkpoint(), app.terrain(ground).area());
    app.explode(Explosion::repair(Brush::circle(at, 60.0)));
    let tower = app.spawn((block(0.0, 0.0, 10.0, 90.0), RestsOn(ground)));
    let peg = app.spawn(Attachment::new(ground, at));
    app.update();
    assert!(crater < 37_000.0 && !app.terrain(tower).is_empty());

    app.terrain_mut(ground).roll_back(cratered).unwrap();
    app.update();
    assert!(app.terrain(ground).area() == crater && app.terrain(tower).is_empty());
    assert_eq!(app.take::<AttachmentLost>()[0].entity, peg);
    app.terrain_mut(ground).roll_back(checkpoint).unwrap();
    assert_eq!(*app.terrain(ground), block(-200.0, -100.0, 200.0, 0.0));
}

#[cfg(all(feature = "render", feature = "serde"))]
#[test]
fn loaded_world_remembers_ages_attachments_support_wear_and_the_untouched_shape() {
    use crate::saves::{Format, load, save};

    for format in [Format::Ron, Format::Postcard] {
        let mut app = crate::fixture::drawing_app();
        let mut shape = block(0.0, -100.0, 1000.0, 0.0);
        shape.set_wear(MaterialId::GROUND, STEEL).unwrap();
        let ground = app.spawn((shape.clone(), Repairable::default()));
        let tower = app.spawn((block(900.0, 0.0, 910.0, 90.0), RestsOn(ground)));
        let peg = app.spawn(Attachment::new(tower, Vec2::new(905.0, 80.0)));
        let prop = app.spawn((Prop::default(), block(0.0, 200.0, 1.0, 201.0)));
        let [old, young] = [200.0, 220.0].map(|x| {
            app.explode(slice((x, -101.0), (x, 1.0)));
            app.take::<TerrainEdited>()[0].pieces[0]
        });
        let bytes = save::<Or<(With<Terrain>, With<Attachment>)>>(&mut app, format);

        let mut app = crate::fixture::drawing_app();
        (0..7).for_each(|_| _ = app.spawn(()));
        let loaded = load(&mut app, &bytes, format);
        let [ground, peg, prop, old, young] = [ground, peg, prop, old, young].map(|it| loaded[&it]);
        app.insert_resource(PieceBudget::new(3));
        app.explode(slice((221.0, -101.0), (221.0, 1.0)));
        assert_eq!(removals(&mut app), [(old, RemovalCause::TooMany)]);

        app.explode(Explosion::new(Vec2::new(905.0, 0.0), 30.0).on(ground));
        assert_eq!(removals(&mut app), [], "the first hit only wears");
        app.explode(Explosion::new(Vec2::new(905.0, 0.0), 30.0).on(ground));
        assert_eq!(removals(&mut app), [(young, RemovalCause::TooMany)]);
        let holder = app.world().get::<Attachment>(peg).unwrap().terrains()[0];
        assert!(app.all::<With<TerrainPiece>>().contains(&holder));
        assert_eq!([holder, prop].map(|it| app.terrain(it).area()), [900.0, 1.0]);

        app.explode(Explosion::repair(Brush::circle(Vec2::ZERO, 2000.0)));
        assert_eq!(app.terrain(ground).areas().collect::<Vec<_>>(), [(MaterialId::GROUND, 1e5)]);
    }
}
