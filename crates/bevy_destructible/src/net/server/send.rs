//! Gives each peer the records and snapshots that are for it.

use std::collections::BTreeMap;

use bevy::prelude::*;
use terrain_core::net::{MAX_FRAME, NetError, Record, Snapshot, WINDOW};

use super::peer::{Stage, TerrainPeer};
use super::shares::{Event, Shares};
use crate::key::TerrainKey;
use crate::net::desync::report;
use crate::net::extras;
use crate::net::pose::pose_of;
use crate::piece::TerrainPiece;
use crate::terrain::Terrain;

/// A client that falls this many bytes behind gets snapshots later, in place of more records.
const MOST_BEHIND: usize = 4 * WINDOW;

pub(in crate::net) fn send(world: &mut World, peers: &mut QueryState<(Entity, &mut TerrainPeer)>) {
    let mut all: Vec<_> =
        peers.iter_mut(world).map(|(entity, mut it)| (entity, std::mem::take(&mut *it))).collect();
    let mut troubles = Vec::new();
    let (shares, mut snapshots) = (world.resource::<Shares>(), BTreeMap::new());
    for (entity, peer) in &mut all {
        peer.is_unsettled |= shares.has_come_or_gone;
        shares.events.iter().for_each(|(terrain, event)| peer.hear(*terrain, event));
        peer.settle(shares, world, &mut snapshots);
        let name = |(id, error): (Option<u32>, _)| {
            (id.and_then(|id| shares.by_id.get(&id).copied()), *entity, error)
        };
        troubles.extend(peer.troubles.drain(..).map(name));
    }
    for (entity, peer) in all {
        _ = peers.get_mut(world, entity).map(|(_, mut place)| *place = peer);
    }
    let mut shares = world.resource_mut::<Shares>();
    (shares.events, shares.has_come_or_gone) = default();
    troubles
        .into_iter()
        .for_each(|(terrain, peer, error)| report(world, terrain, Some(peer), error));
}

impl TerrainPeer {
    fn hear(&mut self, terrain: Entity, event: &Event) {
        let (Event::Record { id, .. } | Event::Stale(id)) = event;
        let is_hidden = self.hidden.contains(&terrain);
        let is_wanted = self.stage == Stage::Streaming
            && !is_hidden
            && self.writer.backlog() <= self.allowance + MOST_BEHIND;
        match (event, self.known.get_mut(id)) {
            (Event::Record { bytes, born, .. }, Some(true)) if is_wanted => {
                self.writer.push(bytes);
                self.known.extend(born.iter().map(|&(id, _)| (id, true)));
            }
            (_, is_in_step) => {
                self.is_unsettled |= is_in_step.is_some_and(std::mem::take);
                if let Event::Record { born, .. } = event {
                    self.hidden.extend(born.iter().map(|it| it.1).filter(|_| is_hidden));
                }
            }
        }
    }

    /// Takes away what the client should not have, and sends what it lacks as there is room.
    fn settle(&mut self, shares: &Shares, world: &World, snapshots: &mut BTreeMap<u32, Vec<u8>>) {
        let Self { writer, known, hidden, stage, is_unsettled, allowance, troubles, .. } = self;
        if *stage == Stage::Silent || !(*is_unsettled || *stage == Stage::Starting) {
            return;
        }
        hidden.retain(|&entity| world.get_entity(entity).is_ok());
        let visible = || shares.by_id.iter().filter(|(_, entity)| !hidden.contains(*entity));
        if std::mem::replace(stage, Stage::Streaming) == Stage::Starting {
            *known = visible().map(|(&id, _)| (id, false)).collect();
            writer.push(&Record::Keep(known.keys().copied().collect()).to_bytes());
        }
        known.retain(|&id, _| {
            let stays = shares.by_id.get(&id).is_some_and(|entity| !hidden.contains(entity));
            if !stays {
                writer.push(&Record::Gone(id).to_bytes());
            }
            stays
        });
        for (&id, &entity) in visible() {
            if known.get(&id) == Some(&true) {
                continue;
            }
            *is_unsettled = writer.backlog() >= WINDOW;
            if *is_unsettled {
                return;
            }
            let bytes =
                snapshots.entry(id).or_insert_with(|| snapshot(id, world.entity(entity), shares));
            if bytes.len() > MAX_FRAME {
                troubles.push((Some(id), NetError::TooLarge));
            } else {
                writer.push(bytes);
                *allowance = writer.backlog();
            }
            known.insert(id, true);
        }
        *is_unsettled = false;
    }
}

fn snapshot(id: u32, node: EntityRef, shares: &Shares) -> Vec<u8> {
    let (terrain, key) = node.components::<(&Terrain, &TerrainKey)>();
    let id_of = |piece: &TerrainPiece| shares.by_entity.get(&piece.parent).map(|it| it.id);
    let mut snapshot = Snapshot {
        terrain: terrain.to_bytes(),
        key: key.to_array(),
        pose: pose_of(node),
        piece_of: node.get().map(id_of),
        backdrop: None,
        stains: None,
    };
    extras::write(node, &mut snapshot);
    Record::Snapshot(id, snapshot.into()).to_bytes()
}
