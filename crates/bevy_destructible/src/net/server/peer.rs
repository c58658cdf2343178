//! The server's end of the connection to one client.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use terrain_core::net::{NetError, Request, Writer};

/// Troubles beyond this many in one frame are not reported.
const MOST_TROUBLES: usize = 16;

/// One client, on the server. Spawn one when a client connects, and despawn it when that leaves.
///
/// Give it each packet from that client, and send the client all that [`drain`](Self::drain) returns,
/// reliably and in order. No packet from a client can change a terrain.
#[derive(Component, Debug, Default)]
pub struct TerrainPeer {
    pub(super) writer: Writer,
    /// The terrains that the client has, and whether each is in step.
    pub(super) known: BTreeMap<u32, bool>,
    pub(super) hidden: EntityHashSet,
    pub(super) stage: Stage,
    /// Whether it may lack a terrain, or have one too many.
    pub(super) is_unsettled: bool,
    /// The backlog just after the last snapshot.
    pub(super) allowance: usize,
    /// What is yet to be reported, and for which terrain.
    pub(super) troubles: Vec<(Option<u32>, NetError)>,
    /// Whether the client is yet to be told that it is of another version, or has been.
    refusal: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stage {
    /// The client has said nothing yet.
    #[default]
    Silent,
    Starting,
    Streaming,
}

impl TerrainPeer {
    /// Takes a packet from the client.
    ///
    /// # Errors
    /// If it is damaged or of another version. After a damaged one, the client is sent everything anew.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        match Request::from_bytes(packet) {
            Ok(Request::Start) => self.start(),
            Ok(Request::Ack(number)) => self.writer.acknowledge(number),
            Ok(Request::Resync(id, is_mismatch)) => {
                let was_in_step = self.known.get_mut(&id).is_some_and(std::mem::take);
                self.is_unsettled |= was_in_step;
                if was_in_step && is_mismatch {
                    self.note(Some(id), NetError::Mismatch);
                }
            }
            Err(error) => {
                if matches!(error, NetError::Version { .. }) && self.stage == Stage::Silent {
                    self.refusal.get_or_insert(true);
                } else {
                    self.start();
                }
                self.note(None, error.clone());
                return Err(error);
            }
        }
        Ok(())
    }

    fn note(&mut self, terrain: Option<u32>, error: NetError) {
        self.troubles.extend((self.troubles.len() < MOST_TROUBLES).then_some((terrain, error)));
    }

    pub(in crate::net) fn start(&mut self) {
        self.stage = Stage::Starting;
        self.writer.restart();
    }

    /// The packets for the client, each of at most 16,005 bytes. No more than about 1 MiB is given out
    /// until the client has acknowledged it.
    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        let mut packets = self.writer.drain();
        if self.refusal.as_mut().is_some_and(std::mem::take) {
            packets.push(Writer::REFUSAL.into());
        }
        packets
    }

    /// Hides a terrain from this client, which despawns its copy, or shows it again. The pieces that it
    /// loses meanwhile are hidden too. With bevy_replicon, its own visibility decides instead.
    pub fn set_visible(&mut self, terrain: Entity, is_visible: bool) {
        self.is_unsettled |=
            if is_visible { self.hidden.remove(&terrain) } else { self.hidden.insert(terrain) };
    }
}
