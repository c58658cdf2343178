//! The message that says that a client lost step.

use bevy::prelude::*;
use terrain_core::net::NetError;

/// A client lost step with the server, and is being brought back. The game need do nothing.
///
/// The client writes it for each bad packet and each terrain that differs. The server writes it for each
/// bad packet, and when a client asks for a terrain again because of a mismatch.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainDesync {
    /// The terrain, if only one was affected.
    pub terrain: Option<Entity>,
    /// On the server, the entity of the client's [`TerrainPeer`](super::TerrainPeer).
    pub peer: Option<Entity>,
    /// The cause.
    pub error: NetError,
}

/// Logs it too.
pub(super) fn report(
    world: &mut World,
    terrain: Option<Entity>,
    peer: Option<Entity>,
    error: NetError,
) {
    match peer {
        Some(peer) => warn!("the terrain of the client {peer} lost step: {error}"),
        None => warn!("terrain lost step with the server: {error}"),
    }
    world.write_message(TerrainDesync { terrain, peer, error });
}
