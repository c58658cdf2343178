//! Keeps clients' terrains equal to a server's, over any reliable and ordered transport.
//!
//! Add [`TerrainNetPlugin`] at both ends. The server marks terrains as [`SharedTerrain`] and has a
//! [`TerrainPeer`] for each client; a client has a [`TerrainClient`]. The game carries packets between the
//! two. With the `replicon` feature, `TerrainRepliconPlugin` does all that.
//!
//! A client gets a snapshot once, and then each step as the server made it, in the terrain's own space,
//! with a check of the result. Replicating the component instead would resend the map for each blast, and
//! replaying explosions would need every transform to agree to the bit.

mod client;
mod desync;
mod extras;
mod plugin;
mod pose;
#[cfg(feature = "replicon")]
mod replicon;
mod server;

pub use client::{TerrainClient, TerrainReplica};
pub use desync::TerrainDesync;
pub use plugin::{TerrainNetPlugin, TerrainNetSystems};
#[cfg(feature = "replicon")]
pub use replicon::TerrainRepliconPlugin;
pub use server::{SharedTerrain, TerrainPeer};
pub use terrain_core::net::NetError;
