//! A server and a client on bevy_replicon. The client asks for blasts, and the server makes them. In two
//! terminals:
//!
//! `cargo run --example online_replicon -- host` and `cargo run --example online_replicon -- join`

mod shell;

use std::net::UdpSocket;
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_destructible::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::netcode::*;
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RenetClient, RenetServer, RepliconRenetPlugins};
use clap::Parser;
use serde::{Deserialize, Serialize};
use shell::{Flags, Role};

/// What a client may ask for. The server decides what comes of it.
#[derive(Message, Serialize, Deserialize)]
struct Fire(Vec2);

fn main() -> Result<AppExit> {
    run(Flags::parse())
}

fn run(flags: Flags) -> Result<AppExit> {
    let mut app = flags.app();
    app.add_plugins((RepliconPlugins, RepliconRenetPlugins))
        .add_plugins((DestructiblePlugin::default(), TerrainRepliconPlugin::default()))
        .add_client_message::<Fire>(Channel::Ordered);

    let channels = app.world().resource::<RepliconChannels>();
    let config = ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    };
    let (current_time, address, protocol_id) =
        (SystemTime::UNIX_EPOCH.elapsed()?, flags.address(), 1);
    if flags.role == Role::Host {
        let (public_addresses, authentication) = (vec![address], ServerAuthentication::Unsecure);
        let settings = ServerConfig {
            current_time,
            max_clients: 8,
            protocol_id,
            public_addresses,
            authentication,
        };
        app.insert_resource(NetcodeServerTransport::new(settings, UdpSocket::bind(address)?)?)
            .insert_resource(RenetServer::new(config))
            .add_systems(Update, blast);
        app.world_mut().spawn((shell::ground()?, Replicated));
        println!("listening on {address}");
    } else {
        let client_id = current_time.as_nanos() as u64;
        let proof = ClientAuthentication::Unsecure {
            protocol_id,
            client_id,
            server_addr: address,
            user_data: None,
        };
        let is_due = in_state(ClientState::Connected).and_then(on_timer(Duration::from_millis(80)));
        app.insert_resource(NetcodeClientTransport::new(
            current_time,
            proof,
            UdpSocket::bind("127.0.0.1:0")?,
        )?)
        .insert_resource(RenetClient::new(config))
        .add_systems(Update, fire.run_if(is_due))
        .add_systems(OnExit(ClientState::Connected), shell::finish);
    }
    Ok(app.run())
}

fn fire(mut count: Local<u32>, mut shots: MessageWriter<Fire>) {
    *count += 1;
    shots.write_batch((*count <= shell::BLASTS).then(|| Fire(shell::target(*count))));
}

/// Stops three seconds after the last shot.
fn blast(
    mut shots: MessageReader<FromClient<Fire>>,
    mut explosions: MessageWriter<Explosion>,
    mut stains: MessageWriter<Stain>,
    mut last: Local<Option<Duration>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for FromClient { message: Fire(at), .. } in shots.read() {
        explosions.write(Explosion::new(*at, 40.0));
        stains.write(Stain::new(*at, 70.0, Color::BLACK.with_alpha(0.6)).soft());
        *last = Some(time.elapsed());
    }
    if last.take_if(|last| (time.elapsed() - *last).as_secs() >= 3).is_some() {
        commands.run_system_cached(shell::finish);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "another test runs it as a process"]
    fn child() {
        shell::run_as_child(run);
    }

    #[test]
    fn two_processes_end_with_the_same_terrains_over_a_bad_connection() {
        shell::assert_both_agree(true);
    }
}
