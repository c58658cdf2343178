//! Props, impacts, joints that follow pieces, and rubble that settles.

use bevy::prelude::*;
use bevy_destructible::prelude::*;

use super::{Engine, GRAVITY, Lab, assert_near, calm, floor, on_each_engine, rectangle};

on_each_engine![
    prop_falls_and_is_pushed_but_keeps_a_body_of_its_own,
    prop_drifts_for_ever_in_a_world_with_no_ground,
    old_rubble_makes_room_for_fresh_debris,
    shards_of_a_spinning_prop_carry_on_as_it_did,
    prop_breaks_only_when_it_lands_faster_than_its_threshold,
    fixed_pane_breaks_for_a_boulder_and_not_for_a_pebble,
    sliced_car_leaves_each_wheel_on_its_own_half,
    wheel_comes_off_when_its_axle_is_blown_away,
    turret_falls_with_its_undermined_tower,
    pile_settles_where_it_lies_and_falls_when_undermined,
    rubble_under_a_body_or_on_a_joint_does_not_settle,
    shards_settle_in_a_slanted_pit_and_can_be_cut_again,
    pile_of_a_hundred_shards_sleeps,
    fragile_crates_bear_a_stack_of_their_like,
    prop_that_was_held_or_disabled_can_be_blasted_where_it_rests,
    prop_can_be_frozen_in_the_frame_in_which_another_body_comes,
    crates_that_keep_settling_and_falling_again_stay_on_the_ground,
    settled_prop_falls_when_its_ground_loses_its_colliders,
];

fn prop(left: f32, bottom: f32, right: f32, top: f32) -> impl Bundle {
    (Prop::default(), Terrain::from_brush(rectangle(left, bottom, right, top)).unwrap())
}

impl<E: Engine> Lab<E> {
    fn place_of(&self, entity: Entity, local: Vec2) -> Vec2 {
        self.app
            .world()
            .get::<GlobalTransform>(entity)
            .unwrap()
            .transform_point(local.extend(0.0))
            .xy()
    }

    fn has<C: Component>(&self, entity: Entity) -> bool {
        self.app.world().get::<C>(entity).is_some()
    }
}

fn pile_of_a_hundred_shards_sleeps<E: Engine>() {
    for (slope, seed) in [(0.03, 3), (0.0, 4)] {
        let mut lab = calm::<E>();
        lab.spawn(
            Terrain::from_brush(Brush::rectangle([0.0, -200.0], [3000.0, 400.0], slope)).unwrap(),
        );
        let mut slab =
            Terrain::from_brush(Brush::rectangle([0.0, 160.0], [400.0, 240.0], 0.1)).unwrap();
        slab.set_piece_rules(PieceRules::new(LoosePieces::SplitAll)).unwrap();
        let slab = lab.spawn(slab);
        let cracks = Shatter::around([0.0, 160.0], 200.0, 100, seed);
        lab.explode(Explosion::from(Edit::shatter(cracks)).on(slab));
        let shards = lab.all::<TerrainPiece>();
        assert!(shards.len() > 80);
        let seconds = (1..=15).find(|_| {
            lab.run(60);
            shards.iter().all(|&shard| lab.is_asleep(shard))
        });
        println!("asleep after {seconds:?} seconds");
        assert!(seconds.is_some(), "seed {seed}");
    }
}

fn fragile_crates_bear_a_stack_of_their_like<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(floor());
    let at = |row: u8| Transform::from_xyz(0.0, 20.0 * f32::from(row), 0.0);
    let crates: Vec<_> =
        (0..8).map(|row| lab.spawn((prop(-20.0, 0.0, 20.0, 20.0), at(row)))).collect();
    lab.run(20);
    crates.iter().for_each(|&it| lab.insert(it, Fragile::new(200.0, 3)));
    lab.run(180);
    lab.spawn_ball(0.0, 165.0, 3.0);
    lab.run(30);
    assert_eq!(lab.all::<Fragile>().len(), 8);
}

fn prop_that_was_held_or_disabled_can_be_blasted_where_it_rests<E: Engine>() {
    for is_held in [true, false] {
        let mut lab = Lab::<E>::new();
        lab.spawn(floor());
        // One that is spawned empty is held, as a sprite's or a level's is.
        let barrel = lab.spawn(Prop::default());
        if !is_held {
            lab.insert(barrel, E::BodyDisabled::default());
        }
        lab.run(1);
        lab.insert(barrel, prop(-16.0, 0.0, 16.0, 32.0));
        lab.run(3);
        lab.world().entity_mut(barrel).remove::<E::BodyDisabled>();
        lab.run(20);
        lab.explode(Explosion::new(Vec2::new(16.0, 0.0), 6.0));
        lab.run(60);
        assert_near(lab.place_of(barrel, Vec2::Y * 16.0).y, 16.0, 3.0);
    }
}

fn prop_can_be_frozen_in_the_frame_in_which_another_body_comes<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(floor());
    let barrel = lab.spawn(prop(-20.0, 0.0, 20.0, 20.0));
    lab.run(5);
    lab.world().entity_mut(barrel).remove::<E::Body>();
    let ball = lab.spawn_ball(0.0, 60.0, 5.0);
    lab.run(60);
    assert_near(lab.position(ball).y, 25.0, 1.0);
}

fn crates_that_keep_settling_and_falling_again_stay_on_the_ground<E: Engine>() {
    for seed in crate::fixture::seeds(4) {
        let (mut lab, rng) = (Lab::<E>::new(), &mut fastrand::Rng::with_seed(seed));
        lab.spawn(floor());
        for y in [0.0, 20.0, 40.0] {
            lab.spawn((prop(-20.0, y, 20.0, y + 20.0), Settling::after(0.1)));
        }
        for round in 0..20 {
            lab.run(rng.usize(1..20));
            lab.explode(Explosion::new(Vec2::new(rng.f32() * 60.0 - 30.0, rng.f32() * 20.0), 4.0));
            if round % 6 == 0 {
                lab.explode(Edit::slice(
                    Vec2::new(rng.f32() * 40.0 - 20.0, 100.0),
                    Vec2::new(rng.f32() * 40.0 - 20.0, 1.0),
                ));
            }
        }
        for piece in lab.all::<TerrainPiece>() {
            let middle = lab.world().get::<Terrain>(piece).unwrap().bounds().unwrap().center();
            assert!(lab.place_of(piece, middle.into()).y > -15.0, "seed {seed}");
        }
    }
}

fn settled_prop_falls_when_its_ground_loses_its_colliders<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let ground = lab.spawn(floor());
    let barrel = lab.spawn((prop(-20.0, 0.0, 20.0, 20.0), Settling::after(0.0)));
    lab.run(30);
    assert!(lab.has::<Settled>(barrel));
    lab.insert(ground, NoColliders);
    lab.run(20);
    assert!(lab.position(barrel).y < -20.0);
}

fn prop_falls_and_is_pushed_but_keeps_a_body_of_its_own<E: Engine>() {
    let mut lab = Lab::<E>::new();
    lab.spawn(floor());
    let barrel = lab.spawn((prop(-10.0, -10.0, 10.0, 10.0), Transform::from_xyz(0.0, 60.0, 0.0)));
    let sign = lab.spawn((
        prop(-10.0, -10.0, 10.0, 10.0),
        E::fixed(),
        Transform::from_xyz(200.0, 60.0, 0.0),
    ));
    lab.run(60);
    assert_near(lab.position(barrel).y, 10.0, 1.0);
    assert_eq!(lab.position(sign).y, 60.0);
    lab.explode(Explosion::new(Vec2::new(-45.0, 35.0), 30.0));
    assert!(lab.velocity(barrel).0.x > 5.0);
}

fn prop_drifts_for_ever_in_a_world_with_no_ground<E: Engine>() {
    let mut lab = Lab::<E>::new();
    let rock = lab.spawn((
        prop(-10.0, -10.0, 10.0, 10.0),
        E::weightless(),
        E::moving(Vec2::X * 9000.0, 0.0),
    ));
    lab.run(60);
    assert!(lab.position(rock).x > 8000.0);
}

fn old_rubble_makes_room_for_fresh_debris<E: Engine>() {
    let mut lab = calm::<E>();
    lab.settings().max_pieces = 1;
    lab.spawn(Terrain::from_brush(rectangle(0.0, 0.0, 1000.0, 10.0)).unwrap());
    for x in [200.0, 220.0] {
        lab.explode(Edit::slice([x, -1.0], [x, 11.0]));
    }
    let piece = super::only_piece(&mut lab);
    assert_eq!(lab.world().get::<Terrain>(piece).unwrap().area(), 200.0);
}

fn shards_of_a_spinning_prop_carry_on_as_it_did<E: Engine>() {
    let mut lab = calm::<E>();
    let moving = E::moving(Vec2::new(100.0, 0.0), 1.0);
    let rock = lab.spawn((prop(-40.0, -40.0, 40.0, 40.0), E::weightless(), moving));
    lab.run(5);
    let (mass, center) = E::mass(lab.world(), rock);
    lab.explode(Edit::shatter(Shatter::around(center, 35.0, 20, 2)));
    lab.run(10);
    let shards = lab.all::<TerrainPiece>();
    let momentum = |&shard: &Entity| lab.velocity(shard).0 * E::mass(lab.app.world(), shard).0;
    assert_eq!(shards.len(), 20);
    assert!((shards.iter().map(momentum).sum::<Vec2>() / mass).distance(Vec2::X * 100.0) < 2.0);
    // Touching exactly, they do not push each other away.
    assert!(shards.iter().all(|&shard| lab.velocity(shard).0.distance(Vec2::X * 100.0) < 80.0));
}

fn prop_breaks_only_when_it_lands_faster_than_its_threshold<E: Engine>() {
    for (speed, breaks) in [(280.0, false), (600.0, true)] {
        let mut lab = Lab::<E>::new();
        lab.spawn(floor());
        let at = Transform::from_xyz(100.0, 20.0 + speed * speed / (2.0 * GRAVITY), 0.0);
        let pot = lab.spawn((prop(-20.0, -20.0, 20.0, 20.0), Fragile::new(350.0, 8), at));
        lab.run(90);
        assert_eq!(lab.has::<Fragile>(pot), !breaks, "at {speed}");
        assert_eq!(lab.all::<TerrainPiece>().len(), if breaks { 8 } else { 1 });
    }
}

fn fixed_pane_breaks_for_a_boulder_and_not_for_a_pebble<E: Engine>() {
    for (radius, breaks) in [(3.0, false), (25.0, true)] {
        let mut lab = Lab::<E>::new();
        let mut pane = Terrain::from_brush(rectangle(-60.0, 0.0, 60.0, 10.0)).unwrap();
        pane.set_piece_rules(PieceRules::new(LoosePieces::SplitAll)).unwrap();
        let pane = lab.spawn((pane, Fragile::new(200.0, 6)));
        lab.spawn_ball(10.0, 120.0, radius);
        lab.run(40);
        assert_eq!(lab.world().get::<Terrain>(pane).unwrap().is_empty(), breaks);
    }
}

const AXLES: [Vec2; 2] = [Vec2::new(-40.0, 20.0), Vec2::new(40.0, 20.0)];

/// The wheels, and the joints that hold them.
fn car<E: Engine>(lab: &mut Lab<E>) -> [(Entity, Entity); 2] {
    lab.spawn(floor());
    let body = lab.spawn(prop(-50.0, 15.0, 50.0, 35.0));
    let wheels = AXLES.map(|axle| {
        let wheel = lab.spawn_ball(axle.x, axle.y, 20.0);
        let joint = E::hinge(lab.world(), (body, axle), (wheel, Vec2::ZERO));
        lab.insert(joint, Attachment::new(body, axle));
        (wheel, joint)
    });
    lab.run(90);
    wheels
}

fn sliced_car_leaves_each_wheel_on_its_own_half<E: Engine>() {
    let mut lab = calm::<E>();
    let wheels = car(&mut lab);
    lab.explode(Edit::slice([5.0, 10.0], [5.0, 60.0]));
    let halves =
        wheels.map(|(_, joint)| lab.world().get::<Attachment>(joint).unwrap().terrains()[0]);
    assert_ne!(halves[0], halves[1]);
    for (half, way) in halves.into_iter().zip([-1.0, 1.0]) {
        lab.insert(half, E::moving(Vec2::new(400.0 * way, 200.0), 0.0));
    }
    lab.run(40);
    for (((wheel, _), half), axle) in wheels.into_iter().zip(halves).zip(AXLES) {
        assert!(lab.position(wheel).distance(lab.place_of(half, axle)) < 1.0);
    }
    assert!(lab.position(wheels[0].0).distance(lab.position(wheels[1].0)) > 150.0);
}

fn wheel_comes_off_when_its_axle_is_blown_away<E: Engine>() {
    let mut lab = calm::<E>();
    let [(kept, _), (wheel, joint)] = car(&mut lab);
    lab.explode(Explosion::new(AXLES[1] + Vec2::new(3.0, 4.0), 15.0));
    assert!(!lab.has::<Attachment>(joint));
    lab.insert(wheel, E::moving(Vec2::X * 400.0, -20.0));
    lab.run(30);
    assert!(lab.position(wheel).distance(lab.position(kept)) > 150.0);
}

fn turret_falls_with_its_undermined_tower<E: Engine>() {
    let mut lab = calm::<E>();
    let ground = lab.spawn(floor());
    let tower = lab
        .spawn((Terrain::from_brush(rectangle(-20.0, 0.0, 20.0, 100.0)).unwrap(), RestsOn(ground)));
    let foot = Attachment::new(tower, Vec2::Y * 100.0);
    let turret = lab.spawn((foot, ChildOf(tower), Transform::from_xyz(0.0, 110.0, 0.0)));
    lab.run(10);
    assert_eq!(lab.position(turret).y, 110.0);
    lab.explode(Explosion::from(Edit::carve(rectangle(-50.0, -60.0, 50.0, 1.0))).on(ground));
    lab.run(60);
    assert_near(lab.position(turret).y, 50.0, 1.0);
}

fn pile_settles_where_it_lies_and_falls_when_undermined<E: Engine>() {
    let mut lab = calm::<E>();
    let ground = lab.spawn(floor());
    let pile = [0.0, 22.0, 44.0].map(|y| {
        let at =
            Transform::from_xyz(y / 4.0, y + 5.0, 0.0).with_rotation(Quat::from_rotation_z(0.02));
        lab.spawn((prop(-30.0, 0.0, 30.0, 20.0), Settling::after(1.0), at))
    });
    lab.run(55);
    let before = pile.map(|it| lab.position(it));
    assert_eq!(lab.all::<Settled>(), []);
    lab.run(60);
    for (piece, before) in pile.into_iter().zip(before) {
        assert!(lab.has::<Settled>(piece) && !lab.has::<E::Body>(piece));
        assert!(lab.position(piece).distance(before) < 0.5);
    }
    let ball = lab.spawn_ball(11.0, 90.0, 5.0);
    lab.explode(Explosion::new(Vec2::new(400.0, 0.0), 30.0));
    lab.run(30);
    assert_near(lab.position(ball).y, 65.0, 1.5);
    assert_eq!(lab.all::<Settled>().len(), 3);

    lab.world().despawn(ball);
    lab.explode(Explosion::from(Edit::carve(rectangle(-90.0, -50.0, 90.0, 1.0))).on(ground));
    lab.run(180);
    for (piece, before) in pile.into_iter().zip(before) {
        assert_near(lab.position(piece).y, before.y - 50.0, 2.0);
        assert!(lab.has::<Settled>(piece));
    }
}

fn rubble_under_a_body_or_on_a_joint_does_not_settle<E: Engine>() {
    let mut lab = calm::<E>();
    lab.spawn(floor());
    let [laden, hinged, free] = [-200.0, 0.0, 200.0]
        .map(|x| lab.spawn((prop(x, 0.0, x + 60.0, 20.0), Settling::after(0.3))));
    lab.spawn_box(-170.0, 30.0);
    let hook = lab.spawn((E::fixed(), Transform::default()));
    E::pin(lab.world(), (hook, Vec2::Y), (hinged, Vec2::Y));
    lab.run(90);
    assert_eq!([laden, hinged, free].map(|it| lab.has::<Settled>(it)), [false, false, true]);
}

fn shards_settle_in_a_slanted_pit_and_can_be_cut_again<E: Engine>() {
    let mut lab = calm::<E>();
    let mut ground = floor();
    ground.edit(&Edit::carve(Brush::polygon([[-150.0, 1.0], [7.0, -70.0], [150.0, 1.0]]))).unwrap();
    lab.spawn(ground);
    lab.spawn((prop(-50.0, 0.0, 50.0, 70.0), Settling::after(0.5)));
    lab.explode(Edit::shatter(Shatter::around([0.0, 35.0], 45.0, 12, 3)));
    lab.run(360);
    let mut shards = lab.all::<TerrainPiece>();
    assert_eq!((shards.len(), lab.all::<Settled>().len()), (12, 12));

    let area = |shard: &Entity| lab.app.world().get::<Terrain>(*shard).unwrap().area();
    shards.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let middle = lab.world().get::<Terrain>(shards[0]).unwrap().bounds().unwrap().center();
    let at = lab.place_of(shards[0], middle.into());
    lab.explode(Explosion::from(Edit::slice(at - 99.0, at + 99.0)).on(shards[0]));
    assert!(lab.has::<E::Body>(shards[0]) && !lab.has::<Settled>(shards[0]));
    lab.run(240);
    assert_eq!(lab.all::<Settled>().len(), 13);
}

#[cfg(feature = "render")]
mod sprites {
    use super::*;

    on_each_engine![
        sprite_waits_for_its_image_and_lands_as_a_body,
        sprite_that_fails_loses_only_a_body_that_it_was_given,
    ];

    fn sprite_that_fails_loses_only_a_body_that_it_was_given<E: Engine>() {
        let mut lab = Lab::<E>::with(100.0, |app| {
            app.add_plugins(AssetPlugin::default()).init_asset::<Image>();
        });
        let clear = lab.world().resource_mut::<Assets<Image>>().add(Image::transparent());
        let prop = (Prop::default(), Sprite::from_image(clear));
        let (plain, own) = (lab.spawn(prop.clone()), lab.spawn((prop, E::dynamic(), E::ball(5.0))));
        lab.run(30);
        assert_eq!(lab.position(plain).y, 0.0);
        assert!(lab.position(own).y < -10.0);
    }

    fn sprite_waits_for_its_image_and_lands_as_a_body<E: Engine>() {
        let mut lab = Lab::<E>::with(100.0, |app| {
            app.add_plugins(AssetPlugin::default()).init_asset::<Image>();
        });
        lab.spawn(floor());
        let image = lab.world().resource::<Assets<Image>>().reserve_handle();
        let sprite =
            Sprite { custom_size: Some(Vec2::splat(40.0)), ..Sprite::from_image(image.clone()) };
        let barrel = lab.spawn((Prop::default(), sprite, Transform::from_xyz(0.0, 90.0, 0.0)));
        lab.run(30);
        assert_eq!(lab.position(barrel).y, 90.0);
        lab.world().resource_mut::<Assets<Image>>().insert(&image, Image::default()).unwrap();
        lab.run(60);
        assert_near(lab.position(barrel).y, 20.0, 1.0);
    }
}
