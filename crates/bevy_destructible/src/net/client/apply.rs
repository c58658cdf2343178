//! Makes entities follow the server's records.
//!
//! Each insertion runs observers, which may despawn anything, so an entity is looked up anew after each.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use terrain_core::net::{NetError, Pose, Record, Request, Snapshot, Update};
use terrain_core::{Checkpoint, Error};

use super::connection::TerrainClient;
use super::replicas::{Held, Replicas, TerrainReplica};
use crate::attachment;
use crate::broad_phase::{self, BroadPhase};
use crate::edit::TerrainEdited;
use crate::entities::change;
use crate::key::TerrainKey;
use crate::net::desync::report;
use crate::net::extras;
use crate::net::pose::transform_of;
use crate::piece::{NewPiece, TerrainPiece, spawn_pieces};
use crate::placement::Placement;
use crate::rubble::{self, PieceRemoved};
use crate::terrain::{Replica, Terrain};

pub(in crate::net) fn receive(world: &mut World) {
    let Some(mut client) = world.get_resource_mut::<TerrainClient>() else { return };
    let inbox = std::mem::take(&mut client.inbox);
    let has_news = !inbox.is_empty();
    let mut follower = Follower { world, requests: Vec::new() };
    follower.inspect();
    for item in inbox {
        match item {
            Ok(record) => follower.apply(record),
            Err(error) => report(follower.world, None, None, error),
        }
    }
    follower.move_in();
    let Follower { world, mut requests } = follower;
    if let Some(mut client) = world.get_resource_mut::<TerrainClient>() {
        client.reader.requests.append(&mut requests);
    }
    if has_news {
        _ = world.run_system_cached(broad_phase::refresh);
    }
    let all: Vec<_> = world.resource::<Replicas>().held.values().map(|it| it.entity).collect();
    extras::dress_pieces(world, all.into_iter());
}

struct Follower<'a> {
    world: &'a mut World,
    requests: Vec<Request>,
}

impl Follower<'_> {
    fn replicas(&mut self) -> Mut<'_, Replicas> {
        self.world.resource_mut()
    }

    /// The entity, if it is in step.
    fn entity(&mut self, id: u32) -> Option<EntityWorldMut<'_>> {
        let held = self.replicas().held.get(&id).copied().filter(|held| held.state.is_some())?;
        self.world.get_entity_mut(held.entity).ok()
    }

    /// Undoes what the game has done to replicas.
    fn inspect(&mut self) {
        let all: Vec<_> = self.replicas().held.iter().map(|(&id, &held)| (id, held)).collect();
        for (id, Held { entity, state }) in all {
            let Some(state) = state else { continue };
            let Some(mut terrain) = self.world.get_mut::<Terrain>(entity) else {
                self.ask(id, None);
                continue;
            };
            if terrain.bypass_change_detection().checkpoint() != state {
                match terrain.roll_back(state) {
                    Ok(()) => report(self.world, Some(entity), None, NetError::Mismatch),
                    Err(_) => self.ask(id, Some(NetError::Mismatch)),
                }
            }
        }
    }

    /// Asks again for the terrains whose entities came after them.
    fn move_in(&mut self) {
        let Replicas { held, homes, .. } = self.world.resource();
        let is_elsewhere = |&(id, home): &(&u32, &Entity)| {
            held.get(id).is_some_and(|held| held.entity != *home && held.state.is_some())
        };
        let ids: Vec<_> = homes.iter().filter(is_elsewhere).map(|(&id, _)| id).collect();
        ids.into_iter().for_each(|id| self.ask(id, None));
    }

    /// Asks for a snapshot, and skips the terrain's records until that comes.
    fn ask(&mut self, id: u32, error: Option<NetError>) {
        self.requests.push(Request::Resync(id, error.is_some()));
        let entity = self.replicas().held.get_mut(&id).map(|held| {
            held.state = None;
            held.entity
        });
        error.into_iter().for_each(|error| report(self.world, entity, None, error));
    }

    fn apply(&mut self, record: Record) {
        match record {
            Record::Keep(mut ids) => {
                ids.sort_unstable();
                self.replicas().held.values_mut().for_each(|held| held.state = None);
                let known: Vec<_> = self.replicas().held.keys().copied().collect();
                let gone = known.into_iter().filter(|id| ids.binary_search(id).is_err());
                gone.for_each(|id| self.drop(id));
            }
            Record::Snapshot(id, snapshot) => {
                if let Err(error) = self.fill(id, &snapshot) {
                    self.ask(id, Some(error));
                }
            }
            Record::Gone(id) => self.drop(id),
            Record::Direct(id, update) => self.update(id, update, None),
            Record::Explosion(id, update) => self.update(id, update, Some(Vec::new())),
            Record::Split(id, update, pieces) => self.update(id, update, Some(pieces)),
            Record::Moved(id, pose) => {
                self.entity(id).into_iter().for_each(|mut entity| place(&mut entity, pose));
            }
            Record::Stained(id, stain) => _ = self.entity(id).map(|it| extras::stain(it, *stain)),
            Record::Washed(id, brush) => {
                _ = self.entity(id).map(|it| extras::wash(it, brush.as_deref()))
            }
        }
    }

    fn drop(&mut self, id: u32) {
        let Some(Held { entity, .. }) = self.replicas().held.remove(&id) else { return };
        if self.replicas().homes.get(&id) == Some(&entity) {
            // The rest of the entity is not ours.
            return change(self.world, entity, |it| {
                _ = it.remove::<(Terrain, TerrainKey, TerrainPiece, TerrainReplica)>()
            });
        }
        let is_piece = self.world.get::<TerrainPiece>(entity).is_some();
        let emptied = self.world.get::<Terrain>(entity).filter(|it| is_piece && it.is_empty());
        match self.world.resource::<BroadPhase>().get(entity).zip(emptied) {
            Some((placed, terrain)) => {
                let removed = PieceRemoved::new(placed, terrain);
                rubble::remove(self.world, vec![removed]);
            }
            None => {
                attachment::drop_all(self.world, &EntityHashSet::from_iter([entity]));
                _ = self.world.try_despawn(entity);
            }
        }
    }

    /// The entity for a terrain that is about to have this state, and whether this is to move it.
    fn house(&mut self, id: u32, state: Checkpoint) -> (Entity, bool) {
        let Replicas { held, homes, is_motion_replicated } = self.world.resource();
        let exists = |entity: &Entity| self.world.get_entity(*entity).is_ok();
        let (home, old) = (
            homes.get(&id).copied().filter(exists),
            held.get(&id).map(|it| it.entity).filter(exists),
        );
        let is_ours_to_move = !(*is_motion_replicated && home.is_some());
        let entity = home.or(old).unwrap_or_else(|| self.world.spawn_empty().id());
        old.filter(|&old| old != entity).map(|old| self.world.try_despawn(old));
        self.replicas().held.insert(id, Held { entity, state: Some(state) });
        change(self.world, entity, |entity| _ = entity.insert(Replica));
        (entity, is_ours_to_move)
    }

    fn fill(&mut self, id: u32, snapshot: &Snapshot) -> Result<(), NetError> {
        let mut terrain = Terrain::from_bytes(&snapshot.terrain)?;
        let add_extras = extras::read(snapshot, &terrain)?;
        let (entity, is_ours_to_move) = self.house(id, terrain.checkpoint());
        if is_ours_to_move {
            change(self.world, entity, |entity| place(entity, snapshot.pose));
        }
        change(self.world, entity, |it| {
            _ = it.insert((TerrainKey::from_array(snapshot.key), terrain))
        });
        change(self.world, entity, add_extras);
        let parent = snapshot.piece_of.map(|parent| {
            let parent = parent.and_then(|id| Some(self.replicas().held.get(&id)?.entity));
            parent.unwrap_or(entity)
        });
        change(self.world, entity, |entity| match parent {
            Some(parent) => _ = entity.insert_if_new(TerrainPiece::new(parent)),
            None => _ = entity.remove::<TerrainPiece>(),
        });
        change(self.world, entity, |entity| _ = entity.insert_if_new(TerrainReplica));
        Ok(())
    }

    /// `pieces` are given for an explosion.
    fn update(&mut self, id: u32, update: Update, pieces: Option<Vec<(u32, [u64; 2])>>) {
        let applied = self.entity(id).and_then(|mut entity| {
            let (parent, mut terrain) = (entity.id(), entity.get_mut::<Terrain>()?);
            Some((parent, update.apply(&mut terrain), terrain.checkpoint()))
        });
        let count = pieces.as_ref().map_or(0, Vec::len);
        let error = match applied {
            Some((parent, Ok(edited), state))
                if count == 0 || edited.as_ref().is_some_and(|it| it.1.pieces.len() == count) =>
            {
                self.replicas().held.insert(id, Held { entity: parent, state: Some(state) });
                let Some(((edit, mut change), pieces)) = edited.zip(pieces) else { return };
                let placement = Placement::of(self.world, parent);
                let pieces =
                    self.split(parent, pieces.into_iter().zip(change.pieces.drain(..count)));
                let edited = placement
                    .and_then(|it| TerrainEdited::received(parent, it, edit, change, pieces));
                self.world.write_message_batch(edited);
                return;
            }
            // It has been asked for already.
            None => None,
            // The server has rolled back to before this client's snapshot.
            Some((_, Err(NetError::Terrain(Error::UnknownCheckpoint)), _)) => Some(None),
            Some((_, result, _)) => Some(Some(result.err().unwrap_or(NetError::Mismatch))),
        };
        error.into_iter().for_each(|error| self.ask(id, error));
        pieces.into_iter().flatten().for_each(|(id, _)| self.ask(id, None));
    }

    fn split(
        &mut self,
        parent: Entity,
        pieces: impl Iterator<Item = ((u32, [u64; 2]), terrain_core::Terrain)>,
    ) -> Vec<Entity> {
        let (mut new, mut moved) = (Vec::new(), Vec::new());
        for ((id, key), mut terrain) in pieces {
            let (entity, is_ours_to_move) = self.house(id, terrain.checkpoint());
            let own = self.world.get::<Transform>(entity).filter(|_| !is_ours_to_move);
            moved.extend(own.map(|&own| (entity, own)));
            let (key, terrain) = (TerrainKey::from_array(key), Terrain(terrain));
            new.push(NewPiece { entity, key, terrain, parent, ancestor: parent });
        }
        let entities: Vec<_> = new.iter().map(|piece| piece.entity).collect();
        if !entities.is_empty() {
            spawn_pieces(self.world, new);
            attachment::follow(self.world, &EntityHashMap::from_iter([(parent, entities.clone())]));
        }
        moved
            .into_iter()
            .for_each(|(entity, own)| change(self.world, entity, |it| _ = it.insert(own)));
        for &entity in &entities {
            change(self.world, entity, |entity| _ = entity.insert(TerrainReplica));
        }
        entities
    }
}

fn place(entity: &mut EntityWorldMut, pose: Pose) {
    transform_of(pose).map(|transform| entity.insert(transform));
}
