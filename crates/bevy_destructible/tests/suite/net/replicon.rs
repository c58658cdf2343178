//! The real bevy_replicon, with its packets handed over in memory or through renet.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_destructible::net::{SharedTerrain, TerrainDesync, TerrainNetPlugin, TerrainReplica};
use bevy_destructible::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RenetClient, RenetServer, RepliconRenetPlugins};
use fastrand::Rng;

use super::{disturb, ground, picture, stains, tamper};
use crate::fixture::{TestApp, block, ready, seeds, splitting};
use crate::log::times_logged;

/// Hides an entity from clients that lack it.
#[derive(Component, Clone)]
#[component(immutable)]
struct Secret;

impl VisibilityFilter for Secret {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, _: Entity, component: Option<&Self>) -> bool {
        component.is_some()
    }
}

/// Hides only a name.
#[derive(Component)]
#[component(immutable)]
struct Nameless;

impl VisibilityFilter for Nameless {
    type ClientComponent = Self;
    type Scope = SingleComponent<Name>;

    fn is_visible(&self, _: Entity, component: Option<&Self>) -> bool {
        component.is_some()
    }
}

fn app(prepare: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        StatesPlugin,
        RepliconPlugins.set(ServerPlugin::new(PostUpdate)),
    ))
    .add_plugins((
        DestructiblePlugin::default(),
        TerrainRepliconPlugin::default().ignoring::<Nameless>(),
    ))
    .replicate::<Name>()
    .add_visibility_filter::<Secret>()
    .add_visibility_filter::<Nameless>()
    .inherit_on_pieces::<Secret>();
    prepare(&mut app);
    ready(app)
}

fn frame<'a>(server: &mut App, clients: impl IntoIterator<Item = &'a mut App>) {
    server.update();
    for client in
        clients.into_iter().filter(|it| it.world().contains_resource::<TestClientEntity>())
    {
        server.exchange_with_client(client);
        client.update();
        server.exchange_with_client(client);
    }
}

fn settle(server: &mut App, client: &mut App) {
    (0..4).for_each(|_| frame(server, [&mut *client]));
}

#[test]
fn three_clients_stay_in_step_through_ten_thousand_edits_with_joins_drops_and_mismatches() {
    for seed in seeds(1) {
        let (mut server, rng) = (app(|_| {}), &mut Rng::with_seed(seed));
        server.insert_resource(PieceBudget::new(30));
        let ground = server.spawn((ground(), Replicated));
        let mut clients = [(); 3].map(|()| app(|_| {}));
        let (mut edits, mut joins, mut mismatches, mut effects) = (0, 0, 0, 0);
        while edits < 10_000 {
            let client = &mut clients[rng.usize(..3)];
            let is_connected = client.world().contains_resource::<TestClientEntity>();
            let is_tampered = is_connected && rng.u8(..20) == 0;
            match rng.u8(..40) {
                _ if is_tampered => tamper(client, rng),
                0 if is_connected => server.disconnect_client(client),
                0..10 if !is_connected => {
                    server.connect_client(client);
                    joins += 1;
                }
                _ => {}
            }
            edits += (0..rng.u8(..20)).map(|_| disturb(&mut server, ground, rng)).sum::<usize>();
            frame(&mut server, &mut clients);
            let reports =
                clients.iter_mut().map(|it| it.take::<TerrainDesync>().len()).sum::<usize>();
            assert!(reports <= usize::from(is_tampered), "seed {seed}, after {edits} edits");
            mismatches += reports;
            effects += clients[0].take::<TerrainEdited>().len();
            if rng.u8(..20) == 0 || edits >= 10_000 {
                (0..4).for_each(|_| frame(&mut server, &mut clients));
                for client in clients
                    .iter_mut()
                    .filter(|it| it.world().contains_resource::<TestClientEntity>())
                {
                    assert_eq!(
                        picture::<()>(client),
                        picture::<()>(&mut server),
                        "seed {seed}, after {edits}"
                    );
                    assert_eq!(
                        client.all::<With<Remote>>().len(),
                        client.all::<With<TerrainReplica>>().len()
                    );
                }
            }
        }
        println!("{joins} joins, {mismatches} mismatches, {effects} edits reported to one client");
        assert!(joins > 10 && mismatches > 10 && effects > 3000);
    }
}

#[test]
fn late_joiner_gets_craters_stains_backdrop_and_pieces() {
    let (mut server, mut client, rng) = (app(|_| {}), app(|_| {}), &mut Rng::with_seed(1));
    let ground = server.spawn((ground(), Replicated, Name::new("ground"), Nameless));
    for _ in 0..200 {
        server.update();
        disturb(&mut server, ground, rng);
    }
    server.connect_client(&mut client);
    settle(&mut server, &mut client);
    assert_eq!(picture::<()>(&mut client), picture::<()>(&mut server));
    assert!(stains(&mut client) == stains(&mut server) && !stains(&mut client).is_empty());
    assert!(client.all::<With<TerrainPiece>>().len() > 3 && client.all::<With<Name>>().is_empty());
}

#[test]
fn terrain_comes_and_goes_with_its_visibility_and_nothing_of_it_is_sent_while_hidden() {
    let (mut server, mut client) = (app(|_| {}), app(|_| {}));
    let ground = server.spawn((splitting(block(0.0, 0.0, 400.0, 9.0)), Replicated, Secret));
    server.connect_client(&mut client);
    let peer = **client.world().resource::<TestClientEntity>();
    for (round, frames) in [4, 1, 4].into_iter().enumerate() {
        server
            .world_mut()
            .write_message(Explosion::new(Vec2::new(30.0 + 30.0 * round as f32, 4.0), 9.0));
        (0..frames).for_each(|_| frame(&mut server, [&mut client]));
        server
            .world_mut()
            .write_message(Explosion::new(Vec2::new(300.0 + round as f32, 9.0), 3.0).on(ground));
        server.update();
        assert!(client.all::<With<Terrain>>().is_empty());
        assert_eq!(server.world_mut().resource_mut::<ServerMessages>().drain_sent().count(), 0);

        server.world_mut().entity_mut(peer).insert(Secret);
        settle(&mut server, &mut client);
        assert_eq!(picture::<()>(&mut client), picture::<()>(&mut server));
        server.world_mut().entity_mut(peer).remove::<Secret>();
    }
}

#[test]
fn shards_inherit_from_a_crate_that_is_despawned_as_it_shatters() {
    let prepare = |app: &mut App| _ = app.replicate::<Transform>();
    let (mut server, mut client) = (app(prepare), app(prepare));
    let mut wood = block(-9.0, -9.0, 9.0, 9.0);
    wood.set_piece_rules(PieceRules::new(LoosePieces::SplitAll)).unwrap();
    let prop =
        server.spawn((Prop::default(), wood, Replicated, Transform::from_xyz(50.0, 0.0, 0.0)));
    server.connect_client(&mut client);
    settle(&mut server, &mut client);
    let (replica, look) = (client.all::<With<Terrain>>()[0], TerrainLook::bare());
    client.world_mut().entity_mut(replica).insert(look.clone());

    let shatter = Edit::shatter(Shatter::around([50.0, 0.0], 8.0, 5, 1));
    server.world_mut().write_message(Explosion::from(shatter).on(prop));
    frame(&mut server, [&mut client]);
    let [edited] = &client.take::<TerrainEdited>()[..] else { panic!("expected one edit") };
    assert_eq!((edited.terrain, edited.pieces.len()), (replica, 5));
    assert!(edited.pieces.iter().all(|&it| client.world().get(it) == Some(&look)));
    assert_eq!(client.take::<PieceRemoved>()[0].piece, replica);
    let shard = server.all::<With<Terrain>>()[0];
    server.world_mut().get_mut::<Transform>(shard).unwrap().translation.y = -40.0;
    settle(&mut server, &mut client);
    assert_eq!(picture::<()>(&mut client), picture::<()>(&mut server));
}

#[test]
fn terrain_is_placed_despite_a_rule_for_other_transforms_and_goes_when_it_is_removed() {
    let prepare = |app: &mut App| _ = app.replicate_filtered::<Transform, With<Nameless>>();
    let (mut server, mut client) = (app(prepare), app(prepare));
    let ground = server.spawn((ground(), Replicated, Name::new("ground")));
    server.connect_client(&mut client);
    settle(&mut server, &mut client);
    assert_eq!(picture::<()>(&mut client), picture::<()>(&mut server));
    server.world_mut().entity_mut(ground).remove::<Terrain>();
    settle(&mut server, &mut client);
    assert_eq!((client.all::<With<Terrain>>().len(), client.all::<With<Name>>().len()), (0, 1));
}

/// renet drops a client for which more than 5 MiB are waiting.
#[test]
fn map_of_a_million_vertices_arrives_through_renet_with_its_backdrop() {
    let [mut server, mut client] =
        [(); 2].map(|()| app(|app| _ = app.add_plugins(RepliconRenetPlugins)));
    let map = Terrain(Generator::caverns(1).with_size([32_000.0, 12_000.0]).generate().unwrap());
    assert!(map.vertex_count() > 1_000_000, "{}", map.vertex_count());
    let ground = server.spawn((map, Backdrop::default(), Replicated));
    let channels = server.world().resource::<RepliconChannels>();
    let config = ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    };
    let mut renet = RenetServer::new(config.clone());
    let mut end = RenetClient::new(config);
    renet.add_connection(1);
    end.set_connected();
    server.insert_resource(renet);
    client.insert_resource(end);
    for frame in 0..2000 {
        if frame < 20 {
            let at = server
                .terrain(ground)
                .closest_point([frame as f64 * 300.0, 0.0], 1e4)
                .unwrap()
                .point;
            server.world_mut().write_message(Explosion::new(at.into(), 30.0));
        }
        server.update();
        client.update();
        let mut end = client.world_mut().resource_mut::<RenetClient>();
        server.world_mut().resource_mut::<RenetServer>().process_local_client(1, &mut end).unwrap();
        assert!(!end.is_disconnected());
        if client
            .all::<With<Terrain>>()
            .first()
            .is_some_and(|&it| client.terrain(it).checksum() == server.terrain(ground).checksum())
        {
            return assert!(client.all::<With<Backdrop>>().len() == 1 && frame > 20);
        }
    }
    panic!("it never arrived");
}

#[test]
fn plugin_can_follow_the_one_for_any_transport() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins, DestructiblePlugin::default()));
    app.add_plugins((TerrainNetPlugin::default(), TerrainRepliconPlugin::default()));
    let mut app = ready(app);
    let ground = app.spawn((block(0.0, 0.0, 9.0, 9.0), Replicated));
    assert_eq!(app.all::<With<SharedTerrain>>(), [ground]);
}

#[test]
fn plugin_too_early_and_replicating_the_component_are_named() {
    let early = times_logged("after `RepliconPlugins`", || {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin, DestructiblePlugin::default()));
        app.add_plugins((TerrainRepliconPlugin::default(), RepliconPlugins));
        ready(app).update();
    });
    let twice =
        times_logged("replicate::<Terrain>", || _ = app(|app| _ = app.replicate::<Terrain>()));
    assert_eq!((early, twice), (1, 1));
}
