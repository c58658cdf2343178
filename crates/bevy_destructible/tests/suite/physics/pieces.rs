//! Pieces that fall.

use bevy::prelude::*;
use bevy_destructible::physics::{PieceRemoved, RemovalCause};
use bevy_destructible::prelude::*;

use super::{
    Engine, GRAVITY, Lab, STEP, assert_near, calm, cut_the_post, on_each_engine, only_piece,
    post_with, rectangle, splitting,
};

on_each_engine!(
    piece_has_the_mass_of_its_materials_and_lands,
    ring_keeps_its_cavity,
    convex_parts_have_an_area_and_add_up_to_the_piece,
    piece_keeps_the_velocity_of_its_spinning_parent,
    blast_pushes_the_piece_that_it_cuts_off,
    slice_does_not_push,
    piece_of_a_placed_terrain_falls_without_changing_shape,
    pieces_are_bounded_in_size_number_and_place,
    rubble_survives_being_blown_apart_again_and_again,
    pile_of_a_hundred_pieces_sleeps,
    equal_pieces_are_culled_in_the_order_of_their_keys,
    failed_explosion_pushes_nothing,
    joint_to_a_new_piece_holds,
    pieces_take_the_settings_of_their_body,
    piece_that_the_game_freezes_stays_put,
    every_shape_rests_on_a_piece,
);

fn piece_has_the_mass_of_its_materials_and_lands<E: Engine>() {
    let mut lab = calm::<E>();
    let mut terrain = post_with(rectangle(-50.0, 100.0, 50.0, 120.0));
    terrain.edit(&Edit::paint(rectangle(10.0, 100.0, 50.0, 120.0), MaterialId(2))).unwrap();
    lab.spawn((terrain, TerrainPhysics::default().with_density(MaterialId(2), 6.0)));
    lab.run(2);
    lab.explode(cut_the_post());
    let piece = only_piece(&mut lab);
    assert!((lab.velocity(piece).0.y + GRAVITY * STEP).abs() < 0.1);
    lab.run(240);
    let (mass, center) = E::mass(lab.world(), piece);
    assert!(
        (mass - 6000.0).abs() < 0.1 && center.distance(Vec2::new(20.0, 10.0)) < 1.0,
        "{mass} {center}"
    );
    assert!(lab.is_asleep(piece));

    lab.explode(Explosion::from(Edit::carve(rectangle(-5.0, -5.0, 20.0, 50.0))).on(piece));
    lab.run(2);
    let mut masses: Vec<f32> =
        lab.all::<TerrainPiece>().iter().map(|&it| E::mass(lab.world(), it).0).collect();
    masses.sort_by(f32::total_cmp);
    assert!(
        masses.len() == 2 && (masses[0] - 900.0).abs() < 30.0 && (masses[1] - 3600.0).abs() < 150.0,
        "{masses:?}"
    );
}

fn ring_keeps_its_cavity<E: Engine>() {
    let mut lab = calm::<E>();
    let mut terrain = post_with(Brush::circle(Vec2::new(0.0, 155.0), 60.0));
    terrain.edit(&Edit::carve(Brush::circle(Vec2::new(0.0, 155.0), 45.0))).unwrap();
    lab.spawn(terrain);
    let ball = lab.spawn_ball(0.0, 155.0, 8.0);
    lab.explode(Edit::carve(rectangle(-6.0, 0.0, 6.0, 96.0)));
    let ring = only_piece(&mut lab);
    lab.run(180);
    let (mass, center) = E::mass(lab.world(), ring);
    let area = lab.world().get::<Terrain>(ring).unwrap().area() as f32;
    assert!(
        (mass / area - 1.0).abs() < 1e-3 && (center.y - 60.0).abs() < 2.0,
        "{mass} {area} {center}"
    );
    let offset = lab.position(ball) - center;
    assert!((offset.length() - 37.0).abs() < 1.5 && offset.y < -30.0, "{offset}");
}

fn convex_parts_have_an_area_and_add_up_to_the_piece<E: Engine>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut lab = calm::<E>();
    // A few grid steps across, where every contact is degenerate; then larger, and far away.
    for (unit, offset) in [(1.0 / 256.0, 0.0), (1.0, 250.0), (30.0, 0.0), (2.0, 20_000.0)] {
        for _ in 0..25 {
            let mut terrain = Terrain::default();
            for _ in 0..8 {
                let mut point = || [(); 2].map(|()| f64::from(rng.i32(-12..12)) * unit + offset);
                let (a, b) = (point(), point());
                let brush = Brush::polygon([a, a, b, [b[0], b[1] + 1.0 / 256.0], point(), point()]);
                let material = MaterialId(rng.u8(1..3));
                let edit =
                    if rng.bool() { Edit::carve(brush) } else { Edit::replace(brush, material) };
                terrain.edit(&edit).unwrap();
            }
            let area = terrain.area();
            let body = lab.spawn((terrain, E::dynamic()));
            lab.run(1);
            let mut sum = 0.0;
            for part in
                lab.colliders_of(body).iter().flat_map(|&collider| E::parts(lab.world(), collider))
            {
                let corner = |at: usize| part[at % part.len()].as_dvec2();
                for at in 0..part.len() {
                    assert!(
                        (corner(at + 1) - corner(at)).perp_dot(corner(at + 2) - corner(at + 1))
                            > 0.0
                    );
                    sum += corner(at).perp_dot(corner(at + 1)) / 2.0;
                }
            }
            assert!((sum - area).abs() <= area * 1e-4, "{sum} is not {area}");
            lab.world().despawn(body);
        }
    }
}

fn piece_keeps_the_velocity_of_its_spinning_parent<E: Engine>() {
    let mut lab = calm::<E>();
    let bar = splitting(Terrain::from_brush(rectangle(400.0, -10.0, 600.0, 10.0)).unwrap(), None);
    let bar = lab.spawn((bar, E::dynamic(), E::weightless(), E::moving(Vec2::X * 30.0, 0.5)));
    lab.run(3);
    assert!(lab.velocity(bar).0.distance(Vec2::X * 30.0) < 0.01);
    lab.explode(Edit::carve(rectangle(540.0, -50.0, 550.0, 50.0)));
    let piece = only_piece(&mut lab);
    let centers = [bar, piece].map(|body| E::mass(lab.world(), body));
    let [(rest, spin), (flung, piece_spin)] = [bar, piece].map(|body| lab.velocity(body));
    assert!((spin - 0.5).abs() < 1e-3 && (piece_spin - 0.5).abs() < 1e-3);
    let expected = (centers[1].1 - centers[0].1).perp() * 0.5;
    assert!((flung - rest).distance(expected) < 1.0, "{flung} {rest} {expected}");
    assert!(rest.distance(Vec2::new(30.0, -16.0)) < 1.5, "{rest}");
}

fn blast_pushes_the_piece_that_it_cuts_off<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(post_with(rectangle(0.0, 90.0, 80.0, 100.0)));
    lab.run(2);
    lab.explode(Explosion::new(Vec2::new(0.0, 95.0), 40.0));
    let piece = only_piece(&mut lab);
    assert!((lab.velocity(piece).0.x - 80.0).abs() < 2.0, "{:?}", lab.velocity(piece));
}

fn slice_does_not_push<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(post_with(rectangle(0.0, 90.0, 80.0, 100.0)));
    lab.explode(Edit::carve(Brush::capsule([10.0, 60.0], [90.0, 160.0], 2.0)));
    let piece = only_piece(&mut lab);
    assert!(lab.velocity(piece).0.distance(Vec2::NEG_Y * GRAVITY * STEP) < 0.1);
}

fn piece_of_a_placed_terrain_falls_without_changing_shape<E: Engine>() {
    let scaled = |x, y| Transform::from_scale(Vec3::new(x, y, 1.0));
    let turned = Transform::from_xyz(50.0, 20.0, 3.0).with_rotation(Quat::from_rotation_z(0.6));
    for (outer, inner) in [
        (turned * scaled(2.0, 2.0), scaled(1.5, 0.7)),
        (Transform::IDENTITY, turned * scaled(-2.0, 1.0)),
        (Transform::IDENTITY, turned * scaled(1.0, -2.0)),
        (turned * scaled(-1.0, 3.0), Transform::IDENTITY),
    ] {
        let mut lab = calm::<E>();
        let parent = lab.spawn(outer);
        let bar = Terrain::from_brush(rectangle(-300.0, 0.0, 100.0, 20.0)).unwrap();
        lab.spawn((splitting(bar, None), inner, ChildOf(parent)));
        let to_world = GlobalTransform::from(outer) * inner;
        let at = |x, y| to_world.transform_point(Vec3::new(x, y, 0.0));
        lab.run(2);
        let cut =
            [(0.0, -5.0), (60.0, -5.0), (60.0, 25.0), (0.0, 25.0)].map(|(x, y)| at(x, y).xy());
        lab.explode(Edit::carve(Brush::polygon(cut)));
        let piece = only_piece(&mut lab);
        lab.run(5);

        let (mass, center) = E::mass(lab.world(), piece);
        let fall = center - at(80.0, 10.0).xy();
        assert!(fall.x.abs() < 0.05 && (-7.0..-4.0).contains(&fall.y), "{fall}");
        assert!((mass / 800.0 - to_world.affine().matrix3.determinant().abs()).abs() < 0.01);
        let drawn = lab.world().get::<GlobalTransform>(piece).unwrap();
        for corner in [Vec3::new(60.0, 0.0, 0.0), Vec3::new(100.0, 20.0, 0.0)] {
            assert!(
                drawn.transform_point(corner).distance(to_world * corner + fall.extend(0.0)) < 0.05
            );
        }
    }
}

fn pieces_are_bounded_in_size_number_and_place<E: Engine>() {
    #[derive(Resource, Default)]
    struct Removed(Vec<(RemovalCause, f32)>);

    let mut lab = calm::<E>();
    lab.settings().max_pieces = 2;
    lab.app.init_resource::<Removed>().add_systems(
        Last,
        |mut read: MessageReader<PieceRemoved>, mut all: ResMut<Removed>| {
            all.0.extend(read.read().map(|removed| (removed.cause, removed.area)));
        },
    );
    let mut comb = Terrain::from_brush(rectangle(0.0, 100.0, 200.0, 150.0)).unwrap();
    for (x, width) in [(10.0, 1.0), (40.0, 5.0), (80.0, 10.0), (120.0, 20.0)] {
        comb.edit(&Edit::add(rectangle(x, 80.0, x + width, 100.0), MaterialId::GROUND)).unwrap();
    }
    let comb = lab.spawn(splitting(comb, None));
    lab.explode(Edit::carve(rectangle(-1.0, 90.0, 201.0, 100.0)));
    assert_eq!(
        lab.world().resource::<Removed>().0,
        [(RemovalCause::TooMany, 50.0), (RemovalCause::TooSmall, 10.0)]
    );
    lab.run(60);
    assert_eq!(lab.all::<TerrainPiece>().len(), 2);
    lab.run(120);
    assert_eq!(
        lab.world().resource::<Removed>().0[2..],
        [200.0, 100.0].map(|area| (RemovalCause::LeftTheWorld, area))
    );
    assert_eq!(
        (lab.all::<TerrainPiece>().len(), E::collider_count(lab.world())),
        (0, lab.colliders_of(comb).len())
    );
}

fn rubble_survives_being_blown_apart_again_and_again<E: Engine>() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut lab = Lab::<E>::new();
    lab.settings().blast.all_bodies = true;
    let bedrock = MaterialId(2);
    let mut terrain = Terrain::from_brush(rectangle(-400.0, -100.0, 400.0, 3000.0)).unwrap();
    terrain.edit(&Edit::paint(rectangle(-400.0, -100.0, 400.0, 3000.0), bedrock)).unwrap();
    terrain.edit(&Edit::carve(rectangle(-300.0, 0.0, 300.0, 2900.0))).unwrap();
    terrain.edit(&Edit::add(rectangle(-280.0, 0.0, 280.0, 300.0), MaterialId::GROUND)).unwrap();
    terrain.set_hardness(bedrock, Hardness::Indestructible).unwrap();
    lab.spawn(splitting(terrain, Some(Vec2::new(0.0, -50.0))));
    let crates = [-200.0, 0.0, 200.0].map(|x| lab.spawn_box(x, 320.0));
    for _ in 0..40 {
        let mut point = || Vec2::new(rng.f32() * 600.0 - 300.0, rng.f32() * 300.0);
        lab.world().write_message(Explosion::new(point(), 20.0));
        lab.explode(Edit::carve(Brush::capsule(point(), point(), 3.0)));
        lab.run(6);
    }
    lab.run(300);
    let pieces = lab.all::<TerrainPiece>();
    assert!(pieces.len() > 20, "{}", pieces.len());
    // A crumb may still be tumbling through the pile.
    let moving = pieces.iter().filter(|&&piece| lab.velocity(piece).0.length() > 5.0).count();
    assert!(moving * 10 < pieces.len(), "{moving} of {} still move", pieces.len());
    for body in pieces.into_iter().chain(crates) {
        let center = E::mass(lab.world(), body).1;
        assert!(center.x.abs() < 300.0 && (0.0..330.0).contains(&center.y), "{center}");
    }
}

fn pile_of_a_hundred_pieces_sleeps<E: Engine>() {
    for seed in crate::fixture::seeds(1) {
        let mut rng = fastrand::Rng::with_seed(seed + 2);
        let mut lab = calm::<E>();
        let mut pit = Terrain::from_brush(rectangle(-300.0, -100.0, 300.0, 600.0)).unwrap();
        pit.edit(&Edit::carve(Brush::capsule([0.0, 230.0], [0.0, 900.0], 230.0))).unwrap();
        lab.spawn(pit);
        // Bitten lumps of many sizes, all threaded on a frame that is then cut away.
        let (mut rack, frame) = (Terrain::default(), MaterialId(2));
        for (column, row) in (0..100).map(|at| ((at % 10) as f32, (at / 10) as f32)) {
            let middle = Vec2::new(column * 40.0 - 180.0, row * 40.0 + 130.0);
            let size = Vec2::new(rng.f32(), rng.f32()) * 14.0 + 12.0;
            let lump = Brush::rectangle(middle, size, rng.f32() * 3.0);
            rack.edit(&Edit::add(lump, MaterialId::GROUND)).unwrap();
            let bite = middle + Vec2::from_angle(rng.f32() * 6.3) * 14.0;
            rack.edit(&Edit::carve(Brush::circle(bite, 7.0))).unwrap();
        }
        rack.edit(&Edit::add(rectangle(-205.0, 100.0, 205.0, 900.0), frame)).unwrap();
        let rack = lab.spawn(splitting(rack, Some(Vec2::new(0.0, 890.0))));
        lab.explode(
            Explosion::from(Edit::carve(rectangle(-300.0, 0.0, 300.0, 1000.0)))
                .only([frame])
                .on(rack),
        );
        let pieces = lab.all::<TerrainPiece>();
        assert!(pieces.len() >= 100, "{}", pieces.len());
        let awake = |lab: &Lab<E>| pieces.iter().filter(|&&piece| !lab.is_asleep(piece)).count();
        let seconds = (1..=20).find(|_| {
            lab.run(60);
            awake(&lab) == 0
        });
        println!("asleep after {seconds:?} seconds");
        assert_eq!(awake(&lab), 0);
        assert!(
            pieces.iter().all(|&piece| (0.0..300.0).contains(&E::mass(lab.world(), piece).1.y))
        );
    }
}

fn equal_pieces_are_culled_in_the_order_of_their_keys<E: Engine>() {
    for keys in [[1, 2, 3], [2, 3, 1], [3, 1, 2]] {
        let mut lab = calm::<E>();
        lab.settings().max_pieces = 1;
        let posts = keys.map(|key| {
            lab.spawn((post_with(rectangle(-50.0, 100.0, 50.0, 120.0)), TerrainKey::new(key)))
        });
        lab.explode(cut_the_post());
        let piece = only_piece(&mut lab);
        let first = posts[keys.iter().position(|&key| key == 1).unwrap()];
        assert_eq!(lab.world().get::<TerrainPiece>(piece).unwrap().parent, first);
    }
}

fn failed_explosion_pushes_nothing<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn((post_with(rectangle(-50.0, 100.0, 50.0, 120.0)), E::weightless()));
    lab.explode(cut_the_post());
    let piece = only_piece(&mut lab);
    let beside = Explosion::new(Vec2::new(-60.0, 110.0), 30.0);
    lab.explode(beside.clone().with_power(f32::NAN));
    assert!(!lab.world().resource::<Messages<ExplosionFailed>>().is_empty());
    assert_eq!(lab.velocity(piece).0, Vec2::ZERO);
    lab.explode(beside);
    assert!(lab.velocity(piece).0.x > 10.0);
}

fn joint_to_a_new_piece_holds<E: Engine>() {
    const MIDDLE: Vec2 = Vec2::new(0.0, 110.0);
    for is_by_observer in [false, true] {
        let mut lab = calm::<E>();
        lab.spawn(post_with(rectangle(-50.0, 100.0, 50.0, 120.0)));
        let hook = lab.spawn((E::fixed(), Transform::from_translation(MIDDLE.extend(0.0))));
        let hang =
            move |world: &mut World, piece| E::pin(world, (hook, Vec2::ZERO), (piece, MIDDLE));
        if is_by_observer {
            lab.app.add_observer(move |add: On<Add, TerrainPiece>, mut commands: Commands| {
                let piece = add.entity;
                commands.queue(move |world: &mut World| hang(world, piece));
            });
        }
        lab.world().write_message(Explosion::from(cut_the_post()));
        lab.run(1);
        let piece = only_piece(&mut lab);
        if !is_by_observer {
            hang(lab.world(), piece);
        }
        lab.run(60);
        assert!(E::mass(lab.world(), piece).1.distance(MIDDLE) < 0.5);
    }
}

fn pieces_take_the_settings_of_their_body<E: Engine>() {
    for is_carried in [false, true] {
        let mut lab = calm::<E>();
        let settings = (E::weightless(), E::damped(1.0), E::continuous());
        let body = lab.spawn((
            E::dynamic(),
            Transform::IDENTITY,
            settings,
            E::moving(Vec2::Y * 100.0, 0.0),
        ));
        let bar = splitting(Terrain::from_brush(rectangle(0.0, -50.0, 200.0, 50.0)).unwrap(), None);
        if is_carried {
            lab.spawn((bar, E::density(3.0), ChildOf(body)));
        } else {
            lab.insert(body, (bar, E::density(3.0)));
        }
        lab.run(2);
        assert_near(E::mass(lab.world(), body).0, 60_000.0, 1.0);
        lab.explode(Edit::carve(rectangle(150.0, -500.0, 160.0, 500.0)));
        let piece = only_piece(&mut lab);
        lab.run(40);
        assert_near(E::mass(lab.world(), piece).0, 12_000.0, 1.0);
        assert_near(lab.velocity(piece).0.distance(lab.velocity(body).0), 0.0, 0.1);
        assert_near(lab.velocity(piece).0.y, 49.0, 1.5);
        assert!(E::is_continuous(lab.world(), piece));
    }
}

fn piece_that_the_game_freezes_stays_put<E: Engine>() {
    let mut lab = calm::<E>();
    lab.app.add_observer(|add: On<Add, TerrainPiece>, mut commands: Commands| {
        commands.entity(add.entity).insert(E::kinematic());
    });
    let root = lab.spawn(Transform::from_scale(Vec3::splat(2.0)));
    let bar = splitting(Terrain::from_brush(rectangle(0.0, -50.0, 200.0, 50.0)).unwrap(), None);
    lab.spawn((bar, E::kinematic(), E::moving(Vec2::Y * 100.0, 0.0), ChildOf(root)));
    lab.explode(Edit::carve(rectangle(300.0, -500.0, 320.0, 500.0)));
    let piece = only_piece(&mut lab);
    lab.run(2);
    assert_eq!(lab.velocity(piece).0, Vec2::ZERO);
    assert_eq!(lab.world().get(piece), Some(&ChildOf(root)));
}

fn every_shape_rests_on_a_piece<E: Engine>() {
    let mut lab = calm::<E>();
    lab.settings().lift_buried_bodies = false;
    lab.spawn(post_with(rectangle(-600.0, 100.0, 600.0, 120.0)));
    lab.explode(cut_the_post());
    lab.run(60);
    let shapes = super::differential::shapes::<E>(10.0).into_iter().zip(0..);
    let spawn = |((name, shape, scale), at): ((_, _, Vec2), u8)| {
        let place = Transform::from_xyz(f32::from(at) * 64.0 - 512.0, 35.0, 0.0);
        (name, lab.spawn((E::dynamic(), shape, place.with_scale(scale.extend(1.0)))))
    };
    let bodies: Vec<_> = shapes.map(spawn).collect();
    lab.run(60);
    for (name, body) in bodies {
        assert!((lab.position(body).y - 30.0).abs() < 1.0, "{name}: {}", lab.position(body));
    }
}
