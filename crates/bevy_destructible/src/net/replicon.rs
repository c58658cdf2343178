//! Carries the packets over bevy_replicon, which also spawns the entities and decides who sees them.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ctx::DespawnCtx;
use bevy_replicon::shared::replication::registry::{DespawnFn, ReplicationRegistry};
use bevy_replicon::shared::replication::rules::ReplicationRules;
use serde::{Deserialize, Serialize};

use super::client::{Replicas, TerrainClient};
use super::plugin::{TerrainNetPlugin, TerrainNetSystems};
use super::server::{self, SharedTerrain, Shares, TerrainPeer};
use crate::piece::InheritOnPieces;
use crate::terrain::Terrain;

/// Replicates each [`Terrain`] that is marked `Replicated`, with its pieces, backdrop and stains.
///
/// Add it at both ends, after `RepliconPlugins` and at the same place among the other calls that make up the
/// protocol. Do not also `replicate::<Terrain>()`.
#[derive(Clone, Debug, Default)]
pub struct TerrainRepliconPlugin {
    ignored: Vec<fn(&FilterRegistry) -> Option<FilterBit>>,
}

impl TerrainRepliconPlugin {
    /// Sends a terrain even to clients that `F` hides something from. Call it for each filter whose scope
    /// is some components and not the entity, as bevy_replicon does not tell the two kinds apart for others.
    #[must_use]
    pub fn ignoring<F: VisibilityFilter>(mut self) -> Self {
        self.ignored.push(FilterRegistry::get_bit::<F>);
        self
    }
}

/// The number that the packets know this entity's terrain by.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(immutable, clone_behavior = Ignore)]
struct Link(u32);

#[derive(Message, Serialize, Deserialize)]
struct Down(Vec<u8>);

#[derive(Message, Serialize, Deserialize)]
struct Up(Vec<u8>);

#[derive(Resource)]
struct Hooks {
    ignored: Vec<FilterBit>,
    despawn: DespawnFn,
}

impl Plugin for TerrainRepliconPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<RepliconSharedPlugin>() {
            return error!("`TerrainRepliconPlugin` does nothing: add it after `RepliconPlugins`");
        }
        let is_serving = || in_state(ServerState::Running);
        if !app.is_plugin_added::<TerrainNetPlugin>() {
            app.add_plugins(TerrainNetPlugin);
        }
        app.replicate::<Link>()
            .add_server_message::<Down>(Channel::Ordered)
            .add_client_message::<Up>(Channel::Ordered)
            .inherit_on_pieces::<Replicated>()
            .add_observer(share)
            .add_observer(|remove: On<Remove, Replicated>, mut commands: Commands| {
                commands.entity(remove.entity).try_remove::<SharedTerrain>();
            })
            .add_observer(|add: On<Add, AuthorizedClient>, mut commands: Commands| {
                let mut peer = TerrainPeer::default();
                peer.start();
                commands.entity(add.entity).try_insert(peer);
            })
            .add_observer(note_home)
            .add_observer(forget_home)
            .add_systems(OnEnter(ClientState::Connected), connect.before(ClientSystems::Receive))
            .add_systems(OnExit(ClientState::Connected), |mut commands: Commands| {
                commands.remove_resource::<TerrainClient>();
            })
            .configure_sets(PreUpdate, TerrainNetSystems::Receive.after(ClientSystems::Receive))
            .configure_sets(
                PostUpdate,
                TerrainNetSystems::Send
                    .after(ServerSystems::IncrementTick)
                    .before(ServerSystems::Send),
            )
            .add_systems(
                PreUpdate,
                (
                    hear_clients.after(ServerSystems::Receive).run_if(is_serving()),
                    hear_server.after(ClientSystems::Receive).before(TerrainNetSystems::Receive),
                    answer_server.after(TerrainNetSystems::Receive),
                )
                    .chain(),
            )
            .add_systems(
                PostUpdate,
                (
                    (link, follow_visibility).chain().after(server::gather).before(server::send),
                    answer_clients.after(server::send).run_if(resource_changed::<ServerTick>),
                )
                    .in_set(TerrainNetSystems::Send)
                    .run_if(is_serving()),
            );
    }

    fn finish(&self, app: &mut App) {
        let world = app.world_mut();
        if !world.contains_resource::<Messages<Up>>() {
            return;
        }
        let transform = world.register_component::<Transform>();
        let terrain = world.register_component::<Terrain>();
        let mut rules = world.resource::<ReplicationRules>().iter();
        if rules.any(|rule| rule.components.iter().any(|it| it.id == terrain)) {
            error!("remove `replicate::<Terrain>()`: it fights with `TerrainRepliconPlugin`");
        }
        // A rule with filters or other components may not be for terrains.
        let is_replicated = world.resource::<ReplicationRules>().iter().any(|rule| {
            rule.filters.is_empty()
                && matches!(rule.components[..], [it] if it.id == transform && it.mode != ReplicationMode::Once)
        });
        world.resource_mut::<Shares>().is_motion_replicated = is_replicated;
        world.resource_mut::<Replicas>().is_motion_replicated = is_replicated;

        let filters = world.get_resource::<FilterRegistry>();
        let ignored = self.ignored.iter().filter_map(|bit| bit(filters?)).collect();
        let mut registry = world.resource_mut::<ReplicationRegistry>();
        let despawn = std::mem::replace(&mut registry.despawn, despawn_in_turn);
        world.insert_resource(Hooks { ignored, despawn });

        let mut early = world.query_filtered::<Entity, (With<Terrain>, With<Replicated>)>();
        let early: Vec<_> = early.iter(world).map(|entity| (entity, SharedTerrain)).collect();
        world.insert_batch(early);
    }
}

fn share(
    add: On<Add, (Terrain, Replicated)>,
    both: Query<(), (With<Terrain>, With<Replicated>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if both.contains(add.entity) {
        commands.entity(add.entity).try_insert(SharedTerrain);
    }
}

fn link(shares: Res<Shares>, links: Query<Option<&Link>, Allow<Disabled>>, mut commands: Commands) {
    for (id, entity) in shares.iter() {
        if links.get(entity).is_ok_and(|link| link != Some(&Link(id))) {
            commands.entity(entity).try_insert(Link(id));
        }
    }
}

fn follow_visibility(
    mut clients: Query<(&mut TerrainPeer, &ClientVisibility)>,
    shares: Res<Shares>,
    hooks: Res<Hooks>,
) {
    for (mut peer, visibility) in &mut clients {
        for (_, entity) in shares.iter() {
            let is_visible = visibility.get(entity).iter().all(|bit| hooks.ignored.contains(&bit));
            peer.set_visible(entity, is_visible);
        }
    }
}

fn hear_clients(mut packets: MessageReader<FromClient<Up>>, mut peers: Query<&mut TerrainPeer>) {
    for FromClient { client_id, message } in packets.read() {
        if let Some(mut peer) = client_id.entity().and_then(|client| peers.get_mut(client).ok()) {
            // It is reported as a message.
            _ = peer.receive(&message.0);
        }
    }
}

fn answer_clients(
    mut peers: Query<(Entity, &mut TerrainPeer)>,
    mut out: MessageWriter<ToClients<Down>>,
) {
    for (client, mut peer) in &mut peers {
        let targets = SendTargets::Single(client.into());
        out.write_batch(
            peer.drain().into_iter().map(|it| ToClients { targets, message: Down(it) }),
        );
    }
}

/// The entities of an earlier connection stay in view until now. The new one spawns its own.
fn connect(world: &mut World) {
    let old = world.resource_mut::<Replicas>().clear();
    old.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    let mut client = TerrainClient::default();
    // The server starts by itself, once it has authorized this client.
    client.drain();
    world.insert_resource(client);
}

fn hear_server(mut packets: MessageReader<Down>, mut client: If<ResMut<TerrainClient>>) {
    packets.read().for_each(|packet| _ = client.receive(&packet.0));
}

fn answer_server(mut client: If<ResMut<TerrainClient>>, mut out: MessageWriter<Up>) {
    out.write_batch(client.drain().into_iter().map(Up));
}

fn note_home(
    insert: On<Insert, Link>,
    links: Query<&Link, Allow<Disabled>>,
    client: Option<Res<TerrainClient>>,
    mut replicas: ResMut<Replicas>,
) {
    if let Some(link) = links.get(insert.entity).ok().filter(|_| client.is_some()) {
        replicas.homes.insert(link.0, insert.entity);
    }
}

fn forget_home(
    discard: On<Discard, Link>,
    links: Query<&Link, Allow<Disabled>>,
    mut replicas: ResMut<Replicas>,
) {
    if let Ok(Link(id)) = links.get(discard.entity)
        && replicas.homes.get(id) == Some(&discard.entity)
    {
        replicas.homes.remove(id);
    }
}

/// A despawn arrives ahead of the packet with the terrain's last edit, whose pieces inherit from it. So
/// that packet despawns it.
fn despawn_in_turn(context: &DespawnCtx, mut entity: EntityWorldMut) {
    let link = entity.get::<Link>();
    if link.is_some_and(|link| entity.resource::<Replicas>().holds(link.0, entity.id())) {
        entity.remove::<Link>();
    } else {
        (entity.resource::<Hooks>().despawn)(context, entity);
    }
}
