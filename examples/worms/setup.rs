//! What the next match is to be.

use bevy::prelude::*;
use web_time::SystemTime;

use crate::maps::Map;
use crate::rules::{Difficulty, Player};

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
