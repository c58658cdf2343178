//! Pieces that fall.

use bevy::prelude::*;
use bevy_destructible::physics::{PieceRemoved, RemovalCause};
use bevy_destructible::prelude::*;

use super::{Engine, GRAVITY, Lab, STEP, block, floor, on_each_engine};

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
);

/// Splits off whatever is not held by the ground around `anchor`.
fn splitting(mut terrain: Terrain, anchor: Option<Vec2>) -> Terrain {
    let mut rules = PieceRules::default();
    rules.loose = LoosePieces::Split;
    rules.anchors.extend(anchor.map(|at| PieceAnchor::Region(Bounds::new(at, at).grown(1.0))));
    terrain.set_piece_rules(rules).unwrap();
    terrain
}

/// A floor with a post at x = 0 that holds up `load`.
fn post_with(load: Brush) -> Terrain {
    let mut terrain = floor();
    for brush in [block(-5.0, 0.0, 5.0, 100.0), load] {
        terrain.edit(&Edit::add(brush, MaterialId::GROUND)).unwrap();
    }
    splitting(terrain, None)
}

fn cut_the_post() -> Edit {
    Edit::carve(block(-6.0, 0.0, 6.0, 100.0))
}

fn calm<E: Engine>() -> Lab<E> {
    let mut lab = Lab::<E>::new();
    lab.settings().blast.strength = 0.0;
    lab
}

fn only_piece<E: Engine>(lab: &mut Lab<E>) -> Entity {
    let [piece] = lab.all::<TerrainPiece>()[..] else { panic!("expected one piece") };
    piece
}

fn piece_has_the_mass_of_its_materials_and_lands<E: Engine>() {
    let mut lab = calm::<E>();
    let mut terrain = post_with(block(-50.0, 100.0, 50.0, 120.0));
    terrain.edit(&Edit::paint(block(10.0, 100.0, 50.0, 120.0), MaterialId(2))).unwrap();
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

    lab.explode(Explosion::from(Edit::carve(block(-5.0, -5.0, 20.0, 50.0))).on(piece));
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
    lab.explode(Edit::carve(block(-6.0, 0.0, 6.0, 96.0)));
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
    let bar = splitting(Terrain::from_brush(block(400.0, -10.0, 600.0, 10.0)).unwrap(), None);
    let bar = lab.spawn((bar, E::dynamic(), E::weightless(), E::moving(Vec2::X * 30.0, 0.5)));
    lab.run(3);
    assert!(lab.velocity(bar).0.distance(Vec2::X * 30.0) < 0.01);
    lab.explode(Edit::carve(block(540.0, -50.0, 550.0, 50.0)));
    let piece = only_piece(&mut lab);
    let centers = [bar, piece].map(|body| E::mass(lab.world(), body));
    let [(rest, spin), (flung, piece_spin)] = [bar, piece].map(|body| lab.velocity(body));
    assert!((spin - 0.5).abs() < 1e-3 && (piece_spin - 0.5).abs() < 1e-3);
    let expected = (centers[1].1 - centers[0].1).perp() * 0.5;
    assert!(
        (flung + Vec2::Y * GRAVITY * STEP - rest).distance(expected) < 1.0,
        "{flung} {rest} {expected}"
    );
    assert!(rest.distance(Vec2::new(30.0, -16.0)) < 1.5, "{rest}");
}

fn blast_pushes_the_piece_that_it_cuts_off<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(post_with(block(0.0, 90.0, 80.0, 100.0)));
    lab.run(2);
    lab.explode(Explosion::new(Vec2::new(0.0, 95.0), 40.0));
    let piece = only_piece(&mut lab);
    assert!((lab.velocity(piece).0.x - 80.0).abs() < 2.0, "{:?}", lab.velocity(piece));
}

fn slice_does_not_push<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(post_with(block(0.0, 90.0, 80.0, 100.0)));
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
        let bar = Terrain::from_brush(block(-300.0, 0.0, 100.0, 20.0)).unwrap();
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
    let mut comb = Terrain::from_brush(block(0.0, 100.0, 200.0, 150.0)).unwrap();
    for (x, width) in [(10.0, 1.0), (40.0, 5.0), (80.0, 10.0), (120.0, 20.0)] {
        comb.edit(&Edit::add(block(x, 80.0, x + width, 100.0), MaterialId::GROUND)).unwrap();
    }
    let comb = lab.spawn(splitting(comb, None));
    lab.explode(Edit::carve(block(-1.0, 90.0, 201.0, 100.0)));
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
    let mut terrain = Terrain::from_brush(block(-400.0, -100.0, 400.0, 3000.0)).unwrap();
    terrain.edit(&Edit::paint(block(-400.0, -100.0, 400.0, 3000.0), bedrock)).unwrap();
    terrain.edit(&Edit::carve(block(-300.0, 0.0, 300.0, 2900.0))).unwrap();
    terrain.edit(&Edit::add(block(-280.0, 0.0, 280.0, 300.0), MaterialId::GROUND)).unwrap();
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
