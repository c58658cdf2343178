//! The client's end of its connection.

use bevy::prelude::*;
use terrain_core::net::{NetError, Reader, Record, Request};

/// The server, on a client. Insert a new one for each connection.
///
/// Give it each packet from the server, and send the server all that [`drain`](Self::drain) returns,
/// reliably and in order. It spawns, edits, moves and despawns [`TerrainReplica`](super::TerrainReplica)s.
/// They outlast it, and the next connection brings them up to date.
#[derive(Resource, Debug, Default)]
pub struct TerrainClient {
    pub(super) reader: Reader,
    /// What is yet to be applied or reported.
    pub(super) inbox: Vec<Result<Record, NetError>>,
}

impl TerrainClient {
    /// Takes a packet from the server. It is applied in
    /// [`TerrainNetSystems::Receive`](crate::net::TerrainNetSystems::Receive).
    ///
    /// # Errors
    /// If it is damaged, out of order or of another version. One that is repeated is skipped; after any
    /// other, the client asks for everything anew.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        let records =
            self.reader.receive(packet).inspect_err(|it| self.inbox.push(Err(it.clone())))?;
        self.inbox.extend(records.into_iter().map(Ok));
        Ok(())
    }

    /// The packets for the server, each of a few bytes.
    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        self.reader.requests.drain(..).map(Request::to_bytes).collect()
    }
}
