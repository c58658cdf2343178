//! Terrain over a transport of your own, here TCP. In two terminals:
//!
//! `cargo run --example online_tcp -- host` and `cargo run --example online_tcp -- join`

mod shell;

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_destructible::net::*;
use bevy_destructible::prelude::*;
use clap::Parser;
use shell::{Flags, Role};

/// A stream of packets, each after two bytes of length, with what is yet to be read and written.
#[derive(Component)]
struct Socket(TcpStream, Vec<u8>, Vec<u8>);

impl Socket {
    fn new(stream: TcpStream) -> Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self(stream, Vec::new(), Vec::new()))
    }

    /// Sends these packets, and passes on those that have come. Returns whether it is still open.
    fn exchange(&mut self, packets: Vec<Vec<u8>>, mut receive: impl FnMut(&[u8])) -> bool {
        let Self(stream, unread, unsent) = self;
        for packet in packets {
            unsent.extend((packet.len() as u16).to_le_bytes().into_iter().chain(packet));
        }
        unsent.drain(..stream.write(unsent).unwrap_or(0));
        let is_open =
            stream.read_to_end(unread).is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
        while let [low, high, ref rest @ ..] = unread[..]
            && let Some(packet) = rest.get(..u16::from_le_bytes([low, high]).into())
        {
            receive(packet);
            unread.drain(..2 + packet.len());
        }
        is_open
    }
}

fn main() -> Result<AppExit> {
    run(Flags::parse())
}

fn run(flags: Flags) -> Result<AppExit> {
    let mut app = flags.app();
    app.add_plugins((DestructiblePlugin::default(), TerrainNetPlugin::default()));
    if flags.role == Role::Host {
        let listener = TcpListener::bind(flags.address())?;
        listener.set_nonblocking(true)?;
        println!("listening on {}", listener.local_addr()?);
        let accept = move |mut commands: Commands| -> Result {
            if let Ok((stream, _)) = listener.accept() {
                commands.spawn((Socket::new(stream)?, TerrainPeer::default()));
            }
            Ok(())
        };
        let has_guest = any_with_component::<TerrainPeer>;
        app.add_systems(
            Update,
            blast.run_if(has_guest.and_then(on_timer(Duration::from_millis(80)))),
        )
        .add_systems(PostUpdate, (accept, serve).after(TerrainNetSystems::Send));
        app.world_mut().spawn((shell::ground()?, SharedTerrain));
    } else {
        app.init_resource::<TerrainClient>()
            .add_systems(PreUpdate, follow.before(TerrainNetSystems::Receive));
        app.world_mut().spawn(Socket::new(TcpStream::connect(flags.address())?)?);
    }
    Ok(app.run())
}

fn blast(mut count: Local<u32>, mut explosions: MessageWriter<Explosion>, mut commands: Commands) {
    *count += 1;
    if *count <= shell::BLASTS {
        explosions.write(Explosion::new(shell::target(*count), 40.0));
    } else if *count == shell::BLASTS + 20 {
        commands.run_system_cached(shell::finish);
    }
}

// A bad packet is also logged and reported as `TerrainDesync`, and heals by itself.

fn serve(mut guests: Query<(Entity, &mut Socket, &mut TerrainPeer)>, mut commands: Commands) {
    for (guest, mut socket, mut peer) in &mut guests {
        if !socket.exchange(peer.drain(), |packet| _ = peer.receive(packet)) {
            commands.entity(guest).despawn();
        }
    }
}

fn follow(
    mut socket: Single<&mut Socket>,
    mut client: ResMut<TerrainClient>,
    mut commands: Commands,
) {
    if !socket.exchange(client.drain(), |packet| _ = client.receive(packet)) {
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
    fn two_processes_end_with_the_same_terrains() {
        shell::assert_both_agree(false);
    }
}
