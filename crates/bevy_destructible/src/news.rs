//! All that has happened to shared terrains since it was last sent, in order.
#![cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only the network listens"))]

use bevy::prelude::*;
use terrain_core::{Brush, Logged};

use crate::key::TerrainKey;

/// It exists only in an app that can share terrains.
#[derive(Resource, Default)]
pub(crate) struct News(pub Vec<(Entity, Happening)>);

pub(crate) enum Happening {
    /// Steps of which the last was an explosion, and the pieces of that with their checksums.
    Exploded(Vec<Logged>, Vec<(Entity, TerrainKey, u64)>),
    /// Stains were washed off the terrain when it had this checksum: inside a brush, or off the air.
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "there are no stains"))]
    Washed(u64, Option<Brush>),
    /// The terrain was stained when it had this checksum.
    #[cfg(all(feature = "render", feature = "serde"))]
    Stained(u64, terrain_core::net::Stain),
}
