//! What the three examples share: the command line, a window or none, a map and the blasts.

#![allow(dead_code, reason = "each example uses a part of this")]

use std::net::SocketAddr;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_destructible::prelude::*;
use clap::Parser;

#[path = "../common/mod.rs"]
mod common;

/// How many blasts there are.
pub const BLASTS: u32 = 60;

/// Two processes on this machine blast one map, print its checksum and stop.
#[derive(Parser)]
pub struct Flags {
    /// Start the host first
    pub role: Role,
    /// The host's port on 127.0.0.1
    #[arg(long, default_value_t = 7777)]
    pub port: u16,
    /// Runs with no window
    #[arg(long)]
    pub headless: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Role {
    Host,
    Join,
}

impl Flags {
    pub fn address(&self) -> SocketAddr {
        ([127, 0, 0, 1], self.port).into()
    }

    /// An app that gives up after a minute.
    pub fn app(&self) -> App {
        let mut app = App::new();
        if self.headless {
            let runner = ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60);
            app.add_plugins((MinimalPlugins.set(runner), StatesPlugin));
        } else {
            let caption = if self.role == Role::Host { "Host" } else { "Guest" };
            app.add_plugins((DefaultPlugins, common::stage(caption)));
        }
        app.add_systems(Last, |time: Res<Time<Real>>, mut exit: MessageWriter<AppExit>| {
            if time.elapsed_secs() > 60.0 {
                eprintln!("error: the other process did not come, or did not stay");
                exit.write(AppExit::error());
            }
        });
        app
    }
}

pub fn ground() -> Result<impl Bundle> {
    let mut ground = Terrain::from_brush(common::hills(40.0, 50.0, 1.0))?;
    ground.set_piece_rules(PieceRules::new(LoosePieces::Split))?;
    Ok((ground, Backdrop::default()))
}

/// Where the blast of this number lands.
pub fn target(number: u32) -> Vec2 {
    let mut dice = fastrand::Rng::with_seed(number.into());
    Vec2::new(dice.i32(-400..400) as f32, dice.i32(-200..60) as f32)
}

/// Prints the number of terrains and the sum of their checksums, and exits.
pub fn finish(terrains: Query<&Terrain>, mut exit: MessageWriter<AppExit>) {
    let sum = terrains.iter().fold(0, |sum: u64, terrain| sum.wrapping_add(terrain.checksum()));
    let area: f64 = terrains.iter().map(|terrain| terrain.area().round()).sum();
    println!("result: {} terrains, area {area}, checksum {sum:016x}", terrains.count());
    exit.write(AppExit::Success);
}

#[cfg(test)]
#[path = "processes.rs"]
pub mod processes;

/// The body of the test that [`assert_both_agree`] starts as each process.
#[cfg(test)]
pub fn run_as_child(run: fn(Flags) -> Result<AppExit>) {
    if let Some(arguments) = processes::arguments() {
        assert!(run(Flags::parse_from(arguments)).unwrap().is_success());
    }
}

/// Runs a host and a guest, with a relay between them if they speak UDP, and compares their results.
#[cfg(test)]
pub fn assert_both_agree(has_relay: bool) {
    use processes::{Process, Relay, free_address};

    let address = free_address();
    let relay = has_relay.then(|| Relay::to(address));
    let start = |role, address: SocketAddr| {
        Process::start(&[role, "--headless", "--port", &address.port().to_string()])
    };
    let mut host = start("host", address);
    host.line_with("listening");
    let mut guest = start("join", relay.as_ref().map_or(address, |relay| relay.address));
    let result = host.line_with("checksum");
    assert_eq!(guest.line_with("checksum"), result);
    assert!(!result.contains(": 1 terrains"), "no piece came loose: {result}");
    assert!(host.succeeds() && guest.succeeds());
}
