//! Two peers on bevy_ggrs, who both blast and send each other only their inputs. In two terminals:
//!
//! `cargo run --example online_ggrs -- host` and `cargo run --example online_ggrs -- join`

mod shell;

use std::net::{SocketAddr, UdpSocket};

use bevy::prelude::*;
use bevy_destructible::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, LocalInputs, LocalPlayers, RollbackFrameCount, ggrs};
use clap::Parser;
use shell::{Flags, Role};

/// An input is the place of a blast, if there is one.
type Config = GgrsConfig<Option<[i16; 2]>, ()>;

/// The socket to the one other peer. GGRS's own would listen on every interface.
struct Socket(UdpSocket, Option<SocketAddr>);

impl ggrs::NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, (): &()) {
        if let Some((bytes, peer)) = postcard::to_allocvec(message).ok().zip(self.1) {
            _ = self.0.send_to(&bytes, peer);
        }
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        let (mut buffer, mut all) = ([0; 4096], Vec::new());
        while let Ok((length, from)) = self.0.recv_from(&mut buffer) {
            if *self.1.get_or_insert(from) == from {
                all.extend(postcard::from_bytes(&buffer[..length]).map(|message| ((), message)));
            }
        }
        all
    }
}

fn main() -> Result<AppExit> {
    run(Flags::parse())
}

fn run(flags: Flags) -> Result<AppExit> {
    let (own, socket) = match flags.role {
        Role::Host => (0, Socket(UdpSocket::bind(flags.address())?, None)),
        Role::Join => (1, Socket(UdpSocket::bind("127.0.0.1:0")?, Some(flags.address()))),
    };
    socket.0.set_nonblocking(true)?;
    println!("listening on {}", socket.0.local_addr()?);
    // With no delay, bevy_ggrs can panic on a slow connection if the very first input is mispredicted.
    let session = SessionBuilder::<Config>::new()
        .with_input_delay(2)
        .add_player(PlayerType::Local, own)?
        .add_player(PlayerType::Remote(()), 1 - own)?
        .start_p2p_session(socket)?;

    let mut app = flags.app();
    app.add_plugins((GgrsPlugin::<Config>::default(), DestructiblePlugin::new(GgrsSchedule)))
        .add_plugins(TerrainGgrsPlugin::default())
        .insert_resource(Session::P2P(session))
        .add_systems(ReadInputs, aim)
        .add_systems(GgrsSchedule, blast.before(DestructibleSystems::Load))
        .add_systems(Update, (play_effects, stop));
    app.world_mut().spawn(shell::ground()?);
    Ok(app.run())
}

fn aim(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    let input = |&player: &usize| {
        let number = (frame.0 / 10 * 2) as u32 + player as u32;
        let is_due = frame.0 % 10 == 0 && number < shell::BLASTS;
        (player, is_due.then(|| shell::target(number + 1).as_i16vec2().into()))
    };
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
}

fn blast(inputs: Res<PlayerInputs<Config>>, mut explosions: MessageWriter<Explosion>) {
    for [x, y] in inputs.iter().filter_map(|(input, _)| *input) {
        explosions.write(Explosion::new(Vec2::new(x.into(), y.into()), 40.0));
    }
}

/// Once for each blast, however often its tick was simulated.
fn play_effects(mut edits: MessageReader<EditConfirmed>) {
    for edit in edits.read() {
        info!("boom at {}", edit.bounds.center());
    }
}

/// A second after the last blast is confirmed, when the other peer has it too.
fn stop(confirmed: Res<ConfirmedFrameCount>, mut commands: Commands) {
    if confirmed.0 > 5 * shell::BLASTS as i32 + 60 {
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
