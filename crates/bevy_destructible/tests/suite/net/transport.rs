//! The two ends, with packets carried by hand.

use bevy::prelude::*;
use bevy_destructible::net::*;
use bevy_destructible::prelude::*;
use fastrand::Rng;

use super::{disturb, ground, picture, stains, tamper};
use crate::fixture::{TestApp, block, point, ready, seeds, splitting};

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DestructiblePlugin::default(), TerrainNetPlugin::default()));
    ready(app)
}

struct Client {
    app: App,
    peer: Entity,
}

impl Client {
    fn of(server: &mut App) -> Self {
        Self::with(app(), server)
    }

    fn with(mut app: App, server: &mut App) -> Self {
        app.insert_resource(TerrainClient::default());
        Self { app, peer: server.spawn(TerrainPeer::default()) }
    }

    fn peer<'a>(&self, server: &'a mut App) -> Mut<'a, TerrainPeer> {
        server.world_mut().get_mut(self.peer).unwrap()
    }

    fn end(&mut self) -> Mut<'_, TerrainClient> {
        self.app.world_mut().resource_mut()
    }

    /// Runs a frame of each, and returns the bytes that went to the client.
    fn frame(&mut self, server: &mut App) -> usize {
        for packet in self.end().drain() {
            self.peer(server).receive(&packet).unwrap();
        }
        server.update();
        let packets = self.peer(server).drain();
        packets.iter().for_each(|packet| self.end().receive(packet).unwrap());
        self.app.update();
        packets.iter().map(Vec::len).sum()
    }

    fn settle(&mut self, server: &mut App) {
        (0..4).for_each(|_| _ = self.frame(server));
        assert_eq!(picture::<()>(&mut self.app), picture::<()>(server));
    }
}

#[test]
fn client_follows_all_that_happens_with_no_second_snapshot_and_reports_the_same_edits() {
    let (mut pieces, mut stained) = (0, 0);
    for seed in seeds(4) {
        let (mut server, rng) = (app(), &mut Rng::with_seed(seed));
        let ground = server.spawn((ground(), SharedTerrain));
        let mut client = Client::of(&mut server);
        client.settle(&mut server);
        for frame in 0..150 {
            disturb(&mut server, ground, rng);
            client.frame(&mut server);
            let [sent, received] = [&mut server, &mut client.app].map(|app| {
                let told = |it: TerrainEdited| (it.edit, it.change, it.pieces.len());
                app.take::<TerrainEdited>().into_iter().map(told).collect::<Vec<_>>()
            });
            assert_eq!(received, sent, "seed {seed}, frame {frame}");
            assert_eq!(picture::<()>(&mut client.app), picture::<()>(&mut server), "seed {seed}");
            assert!(stains(&mut client.app) == stains(&mut server), "seed {seed}, frame {frame}");
            assert!(client.app.take::<TerrainDesync>().is_empty());
            let mut backdrop = client.app.world_mut().query::<Ref<Backdrop>>();
            let backdrop = backdrop.single(client.app.world()).unwrap();
            assert_eq!(backdrop.last_changed(), backdrop.added(), "seed {seed}, frame {frame}");
        }
        let mut late = Client::of(&mut server);
        late.settle(&mut server);
        assert!(stains(&mut late.app) == stains(&mut server));
        pieces += server.all::<With<TerrainPiece>>().len();
        stained += stains(&mut server).len();
    }
    assert!(pieces > 20 && stained > 2, "{pieces} {stained}");
}

#[test]
fn round_blast_takes_at_most_64_bytes_and_a_quiet_terrain_none() {
    let turned = Transform::from_xyz(3.3, 7.1, 0.0).with_rotation(Quat::from_rotation_z(0.7));
    for place in [
        default(),
        Transform::from_xyz(0.1, 9.0, 0.0),
        turned,
        turned.with_scale(vec3(-1.7, 1.7, 1.0)),
    ] {
        let (mut server, rng) = (app(), &mut Rng::with_seed(1));
        let ground = server.spawn((block(-9e3, -9e3, 9e3, 9e3), place, SharedTerrain));
        let mut client = Client::of(&mut server);
        client.settle(&mut server);
        for _ in 0..20 {
            server.world_mut().write_message(Explosion::new(point(rng, 5e3), 33.3).with_power(2.5));
            assert!((1..=64).contains(&client.frame(&mut server)), "{place:?}");
            let direct = Edit::carve(Brush::circle([rng.f64() * 5e3, 0.1], 0.3 + rng.f64()));
            server.terrain_mut(ground).edit(&direct).unwrap();
            assert!((1..=64).contains(&client.frame(&mut server)));
            let picky = Edit::carve(Brush::circle(point(rng, 5e3), 9.0)).only([MaterialId::GROUND]);
            server.terrain_mut(ground).edit(&picky).unwrap();
            assert!((1..=64).contains(&client.frame(&mut server)));
            server.terrain_mut(ground).checkpoint();
            assert_eq!((client.frame(&mut server), client.end().drain().len()), (0, 0));
        }
        client.settle(&mut server);
    }
}

#[test]
fn any_damage_to_packets_is_reported_and_heals() {
    let mut reports = 0;
    for seed in seeds(12) {
        let (mut server, rng) = (app(), &mut Rng::with_seed(seed));
        let ground = server.spawn((ground(), SharedTerrain));
        let (mut client, mut old) = (Client::of(&mut server), Vec::<Vec<u8>>::new());
        for _ in 0..60 {
            for mut packet in client.end().drain() {
                let is_cut = rng.u8(..5) == 0;
                packet.truncate(packet.len() - usize::from(is_cut));
                assert_eq!(client.peer(&mut server).receive(&packet).is_err(), is_cut);
            }
            let mut packets = Vec::new();
            for _ in 0..2 {
                disturb(&mut server, ground, rng);
                server.update();
                packets.extend(client.peer(&mut server).drain());
            }
            old.extend(packets.iter().cloned());
            match (rng.u8(..14), &mut packets[..]) {
                (0, [.., last]) => last.truncate(rng.usize(..last.len())),
                (1, [.., last]) => last.extend(vec![0; rng.usize(1..70_000)]),
                (2, [.., last]) => last[0] += 1,
                (3, [first, _, ..]) => *first = Vec::new(),
                (4, [_, _, ..]) => packets.reverse(),
                (5, _) => packets.extend(rng.choice(&old).cloned()),
                _ => {}
            }
            let errors =
                packets.iter().filter(|packet| client.end().receive(packet).is_err()).count();
            client.app.update();
            assert!(client.app.take::<TerrainDesync>().len() >= errors);
            reports += errors;
        }
        client.settle(&mut server);
    }
    assert!(reports > 100, "{reports}");
}

#[test]
fn start_of_a_stream_that_is_lost_or_late_is_asked_for_again() {
    for is_lost in [true, false] {
        let mut server = app();
        server.spawn((ground(), SharedTerrain));
        let mut client = Client::of(&mut server);
        let request = client.end().drain().concat();
        client.peer(&mut server).receive(&request).unwrap();
        let [start, blast] = [0.0, 50.0].map(|x| {
            server.explode(Explosion::new(Vec2::X * x, 9.0));
            client.peer(&mut server).drain().concat()
        });
        assert_eq!(client.end().receive(&blast), Err(NetError::Missing));
        assert!(is_lost || client.end().receive(&start).is_err());
        client.settle(&mut server);
    }
}

#[test]
fn ground_that_is_filled_again_between_two_frames_of_a_client_is_clean() {
    let mut server = app();
    server.spawn((block(-50.0, -50.0, 50.0, 50.0), SharedTerrain));
    let mut client = Client::of(&mut server);
    server.world_mut().write_message(Stain::new(Vec2::ZERO, 30.0, Color::BLACK));
    client.settle(&mut server);
    server.explode(Explosion::new(Vec2::ZERO, 20.0));
    server.explode(Edit::add(Brush::circle(Vec2::ZERO, 25.0), MaterialId::GROUND).into());
    client.settle(&mut server);
    assert!(stains(&mut client.app) == stains(&mut server));
    assert_eq!(stains(&mut client.app)[0].1.color_at(Vec2::ZERO), Color::NONE);
}

#[test]
fn replica_follows_a_new_key_and_can_be_made_local() {
    let mut server = app();
    let ground = server.spawn((block(-50.0, -50.0, 50.0, 50.0), SharedTerrain));
    let mut client = Client::of(&mut server);
    client.settle(&mut server);
    server.world_mut().entity_mut(ground).insert((TerrainKey::new(9), Prop::default()));
    client.settle(&mut server);
    let (replica, mut app) = (client.app.all::<With<Terrain>>()[0], client.app);
    app.world_mut().remove_resource::<TerrainClient>();
    app.world_mut().entity_mut(replica).remove::<TerrainReplica>();
    app.explode(Explosion::new(Vec2::ZERO, 9.0));
    assert!(app.terrain(replica).area() < 9900.0);

    let own = app.terrain(replica).clone();
    let mut client = Client::with(app, &mut server);
    (0..4).for_each(|_| _ = client.frame(&mut server));
    assert_eq!(client.app.world().get(replica), Some(&own));
    assert_eq!(client.app.all::<With<TerrainReplica>>().len(), 1);
}

#[test]
fn client_of_another_version_is_told_once_and_gets_no_terrain() {
    let mut server = app();
    server.spawn((ground(), SharedTerrain));
    let client = Client::of(&mut server);
    for expected in [vec![vec![1]], vec![]] {
        let error = client.peer(&mut server).receive(&[9, 0]).unwrap_err();
        assert!(error.to_string().contains("version 9"), "{error}");
        server.update();
        assert_eq!(client.peer(&mut server).drain(), expected);
    }
}

#[test]
fn client_can_change_neither_its_replicas_nor_the_servers_terrain() {
    let (mut server, rng) = (app(), &mut Rng::with_seed(1));
    server.spawn((ground(), SharedTerrain));
    let mut client = Client::of(&mut server);
    client.settle(&mut server);
    let before = picture::<()>(&mut server);
    client.app.explode(Explosion::new(Vec2::ZERO, 99.0));
    assert_eq!(picture::<()>(&mut client.app), before);
    for _ in 0..8 {
        tamper(&mut client.app, rng);
        client.frame(&mut server);
        assert_eq!(client.app.take::<TerrainDesync>()[0].error, NetError::Mismatch);
        client.settle(&mut server);
    }
    for _ in 0..2000 {
        let noise: Vec<u8> = [1].into_iter().chain((0..rng.u8(..6)).map(|_| rng.u8(..4))).collect();
        _ = client.peer(&mut server).receive(&noise);
    }
    client.settle(&mut server);
    assert_eq!(picture::<()>(&mut server), before);
}

#[test]
fn replaced_terrain_and_a_roll_back_to_before_the_client_came_arrive_as_snapshots() {
    let mut server = app();
    let ground = server.spawn((block(0.0, 0.0, 99.0, 99.0), SharedTerrain));
    let start = server.terrain_mut(ground).checkpoint();
    server.explode(Explosion::new(Vec2::ZERO, 20.0));
    let mut client = Client::of(&mut server);
    client.settle(&mut server);
    let replicas = client.app.all::<With<TerrainReplica>>();
    server.terrain_mut(ground).roll_back(start).unwrap();
    client.settle(&mut server);
    *server.terrain_mut(ground) = block(0.0, 0.0, 5.0, 5.0);
    server.world_mut().write_message(Stain::new(Vec2::ZERO, 4.0, Color::BLACK));
    client.settle(&mut server);
    assert_eq!(stains(&mut client.app).len(), 1);
    server.world_mut().entity_mut(ground).remove::<Stains>();
    client.settle(&mut server);
    assert!(stains(&mut client.app).is_empty() && client.app.take::<TerrainDesync>().is_empty());
    assert_eq!(client.app.all::<With<TerrainReplica>>(), replicas);
}

#[test]
fn hidden_terrain_and_its_pieces_are_not_sent_and_a_new_connection_keeps_the_entities() {
    let mut server = app();
    let secret = server.spawn((splitting(block(0.0, 0.0, 99.0, 9.0)), SharedTerrain));
    let gone = server.spawn((block(0.0, 50.0, 9.0, 59.0), SharedTerrain));
    server.spawn((block(0.0, 90.0, 9.0, 99.0), SharedTerrain));
    let mut client = Client::of(&mut server);
    client.settle(&mut server);
    client.peer(&mut server).set_visible(secret, false);
    client.frame(&mut server);
    server.world_mut().write_message(Explosion::new(Vec2::new(30.0, 4.0), 9.0));
    assert_eq!((client.frame(&mut server), client.app.all::<With<Terrain>>().len()), (0, 2));

    let before = client.app.all::<With<Terrain>>();
    server.world_mut().despawn(gone);
    let mut client = Client::with(client.app, &mut server);
    client.settle(&mut server);
    let after = client.app.all::<With<Terrain>>();
    assert_eq!((after.len(), after.iter().filter(|it| before.contains(it)).count()), (3, 1));
}

#[test]
fn client_that_stops_reading_costs_bounded_memory_and_catches_up() {
    let (mut server, rng) = (app(), &mut Rng::with_seed(1));
    let ground = server.spawn((block(-9.0, -9.0, 9.0, 9.0), SharedTerrain));
    let mut client = Client::of(&mut server);
    client.settle(&mut server);
    // 80 edits of 160 kB each.
    for round in 0..80 {
        let ring = [Vec2::ZERO; 10_000].into_iter().chain([point(rng, 9.0), point(rng, 9.0)]);
        let edit = Edit::replace(Brush::polygon(ring), MaterialId(1 + round % 7));
        server.terrain_mut(ground).edit(&edit).unwrap();
        server.update();
    }
    let frames: Vec<_> = (0..12).map(|_| client.frame(&mut server)).collect();
    assert!(frames.iter().all(|&bytes| bytes < 1_100_000), "{frames:?}");
    assert!((1_000_000..5_000_000).contains(&frames.iter().sum::<usize>()), "{frames:?}");
    client.settle(&mut server);
}

#[cfg(feature = "levels")]
#[test]
fn level_gives_a_replica_and_its_pieces_their_look_and_never_their_shape() {
    let picture = crate::fixture::png(40, 10, |_, _| [200, 0, 0, 255]);
    let level = Level::from_bytes(&picture, None, &default()).unwrap();
    let mut server = app();
    server.spawn((splitting(level.terrain.clone()), SharedTerrain));
    server.explode(Explosion::new(Vec2::new(9.0, 0.0), 7.0));

    let mut app = crate::fixture::app_with_meshes();
    app.add_plugins((DestructiblePlugin::default(), TerrainNetPlugin::default()));
    let mut client = Client::with(ready(app), &mut server);
    client.settle(&mut server);
    let level = client.app.world_mut().resource_mut::<Assets<Level>>().add(level);
    let ground = client.app.all::<(With<Terrain>, Without<TerrainPiece>)>()[0];
    client.app.world_mut().entity_mut(ground).insert(TerrainLevel(level));
    for _ in 0..4 {
        client.frame(&mut server);
        assert!(client.app.take::<TerrainDesync>().is_empty());
    }
    client.settle(&mut server);
    let mut looks = client.app.world_mut().query::<&TerrainLook>();
    assert_eq!(looks.iter(client.app.world()).filter(|look| look.picture.is_some()).count(), 2);
}

#[test]
fn client_is_told_once_that_its_explosions_miss() {
    let mut server = app();
    server.spawn((block(-50.0, -50.0, 50.0, 50.0), SharedTerrain));
    let mut client = Client::of(&mut server);
    let one_thread = bevy::ecs::schedule::SingleThreadedExecutor::new;
    client.app.edit_schedule(PostUpdate, |it| _ = it.set_executor(one_thread()));
    client.settle(&mut server);
    let blast_twice = || (0..2).for_each(|_| client.app.explode(Explosion::new(Vec2::ZERO, 9.0)));
    assert_eq!(crate::log::times_logged("have the server write", blast_twice), 1);
}
