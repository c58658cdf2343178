//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;
use web_time::SystemTime;

use crate::maps::Map;
use crate::rules::{Difficulty, Player};

/// Two teams of worms take turns to blow up each other and the ground.
///
/// The game opens at its menu, unless --seed, --level, --map, --players, --host or --join is given.
#[derive(Parser, Debug, Default)]
#[command(name = "worms")]
#[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a browser has no files"))]
pub struct Flags {
    /// Decides the generated level, the starting places, the wind and the computer's errors
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Plays on a PNG file, whose opaque pixels are the ground, or on an SVG file
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
    /// A PNG file that is red where the level is indestructible
    #[arg(long, value_name = "FILE", requires = "level")]
    pub mask: Option<PathBuf>,
    /// Plays on a built-in level [default: islands]
    #[arg(long, conflicts_with = "level")]
    pub map: Option<Map>,
    /// How many teams people play; the computer plays the others [default: 1]
    #[arg(long, value_name = "0|1|2", value_parser = clap::value_parser!(u8).range(0..=2))]
    pub players: Option<u8>,
    /// How well the computer aims
    #[arg(long, default_value = "normal")]
    pub difficulty: Difficulty,
    /// Saves a PNG picture of the window after --frames frames, and exits
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Frames before the screenshot, each one step of the game [default: 90]
    #[arg(long, value_name = "N", requires = "screenshot")]
    pub frames: Option<u32>,
    /// Plays computer against computer with no window, and prints the result as a line of JSON
    #[arg(long, conflicts_with = "screenshot")]
    pub headless: bool,
    /// Plays Red against whoever joins at this address, and listens nowhere else
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub host: Option<SocketAddr>,
    /// Plays Blue at this host, on its level, or watches if someone else does
    #[arg(long, value_name = "ADDRESS:PORT", conflicts_with = "host")]
    pub join: Option<SocketAddr>,
}

impl Flags {
    pub fn skips_menu(&self) -> bool {
        self.seed.is_some()
            || self.level.is_some()
            || self.map.is_some()
            || self.players.is_some()
            || self.host.or(self.join).is_some()
    }

    pub fn setup(&self) -> Setup {
        Setup {
            map: if self.level.is_some() { Map::File } else { self.map.unwrap_or_default() },
            seed: self.seed.unwrap_or_else(fresh_seed),
            humans: self.players.unwrap_or(1),
            difficulty: self.difficulty,
        }
    }
}

/// What the flags or the menu chose.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub map: Map,
    pub seed: u64,
    pub humans: u8,
    pub difficulty: Difficulty,
}

impl Setup {
    pub fn players(&self) -> [Player; 2] {
        let computer = Player::Computer(self.difficulty);
        [0, 1].map(|team| if team < self.humans { Player::Human } else { computer })
    }
}

/// A short seed from the clock, which a browser has too.
pub fn fresh_seed() -> u64 {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    fastrand::Rng::with_seed(now.as_nanos() as u64).u64(..100_000)
}
