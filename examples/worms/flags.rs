//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::Parser;

use crate::maps::Map;
use crate::rules::Difficulty;
use crate::setup::{Setup, fresh_seed};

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
    /// Plays on a PNG file, whose opaque pixels are the ground, an SVG file or a Tiled map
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
