//! Real sessions of bevy_ggrs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_destructible::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LocalInputs, LocalPlayers,
    RollbackFrameCount, ggrs,
};
use fastrand::Rng;

use crate::fixture::{
    TestApp, any_explosion, app_with_meshes, block, fill_area, point, ready, splitting,
};

type Config = GgrsConfig<u16, ()>;

/// The last tick in which anything is pressed.
#[derive(Resource)]
struct LastTick(i32);

fn game(mut app: App, session: Session<Config>, ticks: i32) -> App {
    app.add_plugins((GgrsPlugin::<Config>::default(), DestructiblePlugin::new(GgrsSchedule)))
        .add_plugins(TerrainGgrsPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(session)
        .insert_resource(LastTick(ticks))
        .insert_resource(PieceBudget::new(12))
        .checksum_component_with_hash::<TerrainKey>()
        .add_systems(ReadInputs, press)
        .add_systems(GgrsSchedule, play::<0>.before(DestructibleSystems::Load))
        // What this one writes waits for the next tick.
        .add_systems(GgrsSchedule, play::<1>.after(DestructibleSystems::Edit))
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", *mismatch));
    let slab = Terrain::from_brush(Brush::rectangle(Vec2::ZERO, [260.0, 160.0], 0.2)).unwrap();
    let place = Transform::from_xyz(3.0, 1.5, 0.0).with_rotation(Quat::from_rotation_z(0.3));
    app.spawn((splitting(slab), place, Repairable::default()));
    ready(app)
}

fn headless() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    app
}

fn sync_test(check_distance: usize) -> Session<Config> {
    let builder = SessionBuilder::new().with_check_distance(check_distance);
    Session::SyncTest(builder.start_synctest_session().unwrap())
}

fn press(
    players: Res<LocalPlayers>,
    frame: Res<RollbackFrameCount>,
    last: Res<LastTick>,
    mut commands: Commands,
) {
    let input = |&player: &usize| {
        let mut rng = Rng::with_seed(2 * frame.0 as u64 + player as u64);
        (player, if frame.0 < last.0 && rng.bool() { rng.u16(1..) } else { 0 })
    };
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
}

/// Aims by a query, so that stale places show, and now and then moves, replaces or despawns a piece.
fn play<const PLAYER: usize>(
    inputs: Res<PlayerInputs<Config>>,
    terrain: TerrainQuery,
    mut pieces: Query<&mut Transform, With<TerrainPiece>>,
    (mut explosions, mut stains): (MessageWriter<Explosion>, MessageWriter<Stain>),
    mut commands: Commands,
) {
    let seed @ 1.. = inputs[PLAYER].0 else { return };
    let rng = &mut Rng::with_seed(seed.into());
    let hit = terrain.closest_point(point(rng, 130.0), 99.0);
    let (at, piece) = (hit.map_or(Vec2::ZERO, |it| it.point), hit.map(|it| it.terrain));
    match (rng.u8(..20), piece.and_then(|it| Some((it, pieces.get_mut(it).ok()?)))) {
        (0..3, Some((_, mut place))) => place.translation.y -= 5.0,
        (3, Some((piece, _))) => {
            _ = commands.entity(piece).insert(block(at.x, at.y, at.x + 4.0, at.y + 4.0))
        }
        (4, Some((piece, _))) => commands.entity(piece).despawn_rollback(),
        (5, _) => {
            _ = explosions
                .write(Edit::shatter(Shatter::around(at, 15.0, 3, 1).within(at, 15.0)).into())
        }
        (6..9, _) => _ = explosions.write(Explosion::repair(Brush::circle(point(rng, 90.0), 70.0))),
        (9, _) => _ = stains.write(Stain::new(at, 3.0, Color::BLACK.with_alpha(0.5))),
        (10..14, _) => _ = explosions.write(any_explosion(rng, 110.0)),
        _ => _ = explosions.write(Explosion::new(at, 14.0)),
    }
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    confirmed: Vec<(Edit, usize)>,
    terrains: Vec<(TerrainKey, u64, Transform, Option<Stains>)>,
}

impl Outcome {
    /// Runs one frame, and returns whether all is confirmed.
    fn follow(&mut self, app: &mut App) -> bool {
        app.update();
        let edits = app.take::<EditConfirmed>().into_iter();
        self.confirmed.extend(edits.map(|it| (it.edit.clone(), it.pieces.len())));
        let world = app.world_mut();
        let is_done =
            world.resource::<ConfirmedFrameCount>().0 > world.resource::<LastTick>().0 + 9;
        if is_done {
            let mut all = world.query::<(&TerrainKey, &Terrain, &Transform, Option<&Stains>)>();
            self.terrains =
                all.iter(world).map(|it| (*it.0, it.1.checksum(), *it.2, it.3.cloned())).collect();
            self.terrains.sort_by_key(|it| it.0);
        }
        is_done
    }

    fn of(app: &mut App) -> Self {
        let mut outcome = Self::default();
        while !outcome.follow(app) {}
        outcome
    }
}

#[test]
fn sync_test_passes_ten_thousand_ticks_and_ends_as_a_game_with_no_rollback() {
    #[derive(Resource, Default)]
    struct Destroyed(usize);

    let mut plain = game(headless(), sync_test(0), 10_000);
    plain.init_resource::<Destroyed>().add_systems(
        Last,
        |mut all: MessageReader<PieceRemoved>, mut count: ResMut<Destroyed>| {
            count.0 += all.read().filter(|it| it.area == 0.0).count();
        },
    );
    let expected = Outcome::of(&mut plain);
    let (edits, destroyed) = (expected.confirmed.len(), plain.world().resource::<Destroyed>().0);
    let pieces: usize = expected.confirmed.iter().map(|it| it.1).sum();
    println!("{edits} edits, {pieces} pieces, {destroyed} destroyed");
    assert!(edits > 8000 && pieces > 1000 && destroyed > 200);
    assert!(Outcome::of(&mut game(headless(), sync_test(7), 10_000)) == expected);
}

/// One end of a connection on which each message takes five polls.
struct Wire([Arc<Mutex<VecDeque<(u8, ggrs::Message)>>>; 2]);

impl ggrs::NonBlockingSocket<()> for Wire {
    fn send_to(&mut self, message: &ggrs::Message, (): &()) {
        self.0[0].lock().unwrap().push_back((0, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        let mut queue = self.0[1].lock().unwrap();
        queue.iter_mut().for_each(|it| it.0 += 1);
        std::iter::from_fn(|| queue.pop_front_if(|it| it.0 > 5)).map(|it| ((), it.1)).collect()
    }
}

#[test]
fn peers_that_mispredict_confirm_the_same_edits_once_each_and_draw_what_is_left() {
    let (there, back) = (Arc::default(), Arc::default());
    let wires = [Wire([Arc::clone(&there), Arc::clone(&back)]), Wire([back, there])];
    let mut own = 0..;
    let mut peers = wires.map(|wire| {
        let own = own.next().unwrap();
        let builder = SessionBuilder::new().with_disconnect_timeout(Duration::from_secs(60));
        let builder = builder.add_player(PlayerType::Local, own).unwrap();
        let session =
            builder.add_player(PlayerType::Remote(()), 1 - own).unwrap().start_p2p_session(wire);
        let app = if own == 0 { app_with_meshes() } else { headless() };
        (game(app, Session::P2P(session.unwrap()), 300), Outcome::default())
    });
    let mut simulated = 0;
    while peers.each_mut().map(|(app, outcome)| outcome.follow(app)) != [true; 2] {
        simulated += peers[1].0.take::<TerrainEdited>().len();
    }
    let expected = Outcome::of(&mut game(headless(), sync_test(0), 300));
    assert!(peers[0].1 == expected && peers[1].1 == expected);
    assert!(simulated > 2 * expected.confirmed.len());

    let app = &mut peers[0].0;
    for terrain in app.all::<With<Terrain>>() {
        assert!((fill_area(app, terrain) - app.terrain(terrain).area()).abs() < 0.1);
    }
    let drawn = crate::fixture::drawn(app);
    assert!(drawn.iter().all(|mesh| app.world().get::<Terrain>(mesh.terrain).is_some()));
}

#[test]
fn children_that_are_attached_follow_their_pieces_or_are_lost_as_with_no_rollback() {
    #[derive(Resource, Default)]
    struct Ticks(BTreeMap<i32, [Option<(Option<Option<TerrainKey>>, Transform)>; 60]>);

    let [plain, rolled] = [0, 7].map(|check_distance| {
        let mut app = game(headless(), sync_test(check_distance), 150);
        let (ground, rng) = (app.all::<With<Terrain>>()[0], &mut Rng::with_seed(1));
        app.insert_resource(PieceBudget::new(1000));
        let flags = [(); 60].map(|()| {
            let at = point(rng, 65.0) * Vec2::new(1.6, 1.0);
            app.spawn((
                Attachment::new(ground, at),
                ChildOf(ground),
                Transform::from_translation(at.extend(1.0)),
            ))
        });
        // A tick that is simulated again replaces its record.
        let record = move |world: &mut World| {
            let state = |flag: Entity| {
                let flag = world.get_entity(flag).ok()?;
                let holder = flag.get::<ChildOf>().map(|it| world.get(it.parent()).copied());
                // The children of a piece that the game despawns go with it.
                (!flag.contains::<RollbackDespawned>()).then_some((holder, *flag.get()?))
            };
            let (tick, states) = (world.resource::<RollbackFrameCount>().0, flags.map(state));
            world.resource_mut::<Ticks>().0.insert(tick, states);
        };
        app.init_resource::<Ticks>()
            .add_systems(AdvanceWorld, record.after(AdvanceWorldSystems::Last));
        Outcome::of(&mut app);
        let Ticks(ticks) = app.world_mut().remove_resource().unwrap();
        ticks.into_values().take(150).flatten().collect::<Vec<_>>()
    });
    assert!(rolled == plain);
    let holders: BTreeSet<_> = plain.iter().flatten().map(|it| it.0).collect();
    assert!(holders.len() > 2 && holders.contains(&None), "{holders:?}");
}

#[cfg(feature = "levels")]
#[test]
fn level_and_sprite_that_fill_a_tick_after_they_are_spawned_fill_again_after_a_rollback() {
    let [plain, rolled] = [0, 7].map(|check_distance| {
        let mut app = game(app_with_meshes(), sync_test(check_distance), 40);
        let picture = crate::fixture::png(90, 50, |_, _| [255; 4]);
        let level = Level::from_bytes(&picture, None, &default()).unwrap();
        let level = app.world_mut().resource_mut::<Assets<Level>>().add(level);
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(Image::default());
        // A sync test never rolls back its first tick, so they come later.
        let spawn = move |frame: Res<RollbackFrameCount>, mut commands: Commands| {
            if frame.0 == 12 {
                commands.spawn((TerrainLevel(level.clone()), Transform::from_xyz(0.0, 110.0, 0.0)));
                let sprite = Sprite {
                    custom_size: Some(Vec2::splat(30.0)),
                    ..Sprite::from_image(image.clone())
                };
                commands.spawn((Prop::default(), sprite, Transform::from_xyz(900.0, 0.0, 0.0)));
            }
        };
        app.add_systems(GgrsSchedule, spawn.after(play::<1>));
        let outcome = Outcome::of(&mut app);
        let prop = app.all::<With<Prop>>()[0];
        assert_eq!(app.terrain(prop).area(), 900.0);
        outcome
    });
    assert!(plain == rolled);
}

#[test]
fn terrain_that_replaces_another_can_undo_as_many_edits() {
    let mut app = game(headless(), sync_test(2), 0);
    let ground = app.spawn(Terrain::new());
    app.world_mut().entity_mut(ground).insert(Terrain::new());
    let mut terrain = app.terrain_mut(ground);
    let start = terrain.checkpoint();
    for at in 0..2000 {
        let speck = Brush::circle([f64::from(at) * 4.0, 0.0], 1.0);
        terrain.edit(&Edit::add(speck, MaterialId::GROUND)).unwrap();
    }
    assert_eq!(terrain.roll_back(start), Ok(()));
}
