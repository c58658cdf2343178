//! The terrains that one run of explosions can edit: those in the world, and the pieces that it has
//! split off so far.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrain_core::{Change, Edit, Error, Limits, LoosePieces};

use super::explosion::Explosion;
use super::limits::ExplosionLimits;
use super::repair::{LevelShape, Repairable};
use crate::attachment;
use crate::broad_phase::{BroadPhase, Placed};
use crate::key::Keys;
use crate::news::{Happening, News};
use crate::piece::{NewPiece, TerrainPiece, spawn_pieces};
use crate::rubble::{self, LatestGeneration, PieceRemoved};
use crate::terrain::{Loading, Mobile, Replica, Terrain};

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    pub phase: ResMut<'w, BroadPhase>,
    pub loading: Query<'w, 's, Entity, (With<Terrain>, With<Loading>)>,
    pub mobile: Query<'w, 's, (), With<Mobile>>,
    pub originals: Query<'w, 's, (Entity, AnyOf<(&'static Repairable, &'static LevelShape)>)>,
    pub commands: Commands<'w, 's>,
    pub limits: Res<'w, ExplosionLimits>,
    spawned: Query<'w, 's, (&'static mut Terrain, Has<TerrainPiece>), Without<Replica>>,
    replicas: Query<'w, 's, (), With<Replica>>,
    has_missed_replica: Local<'s, AtomicBool>,
    news: Option<ResMut<'w, News>>,
    keys: Res<'w, Keys>,
    fresh: Local<'s, Fresh>,
}

/// What has happened to pieces in this run.
#[derive(Default)]
pub(super) struct Fresh {
    pieces: Vec<NewPiece>,
    positions: EntityHashMap<usize>,
    destroyed: Vec<PieceRemoved>,
}

impl Targets<'_, '_> {
    /// The terrain and whether it is a piece, or `None` if there is none, or it is disabled or a server's.
    pub fn get(&self, entity: Entity) -> Option<(&Terrain, bool)> {
        match self.fresh.positions.get(&entity) {
            Some(&at) => Some((&self.fresh.pieces[at].terrain, true)),
            None => self.spawned.get(entity).ok(),
        }
    }

    /// Says once why an explosion that is near nothing but a server's terrains does nothing.
    pub fn warn_of_replicas(&self, near: &[Placed]) {
        if !near.is_empty()
            && near.iter().all(|it| self.replicas.contains(it.entity))
            && !self.has_missed_replica.swap(true, Ordering::Relaxed)
        {
            warn!("explosions on a client miss the server's terrains: have the server write them");
        }
    }

    /// The terrain and all that has been split off it in this run.
    pub fn family(&self, ancestor: Entity) -> impl Iterator<Item = Placed> {
        let pieces = self.fresh.pieces.iter().filter(move |piece| piece.ancestor == ancestor);
        let all = [ancestor].into_iter().chain(pieces.map(|piece| piece.entity));
        all.filter_map(|entity| self.phase.get(entity))
    }

    pub fn untouched(&self, entity: Entity) -> Option<&Terrain> {
        let (_, (repairable, level)) = self.originals.get(entity).ok()?;
        repairable.and_then(|it| it.0.as_ref()).or(level.map(|level| &level.0))
    }

    /// The explosion's edit, cut down if it is shielded. It is to meet the `routed` terrains there.
    pub fn shield(&self, explosion: &Explosion, routed: &[Placed]) -> Result<Edit, Error> {
        let edit = explosion.edit.clone();
        if !explosion.mode.is_shielded {
            return Ok(edit);
        }
        let brush = edit.brush().bounds()?.unwrap_or_default();
        let mut near = self.phase.find(|bounds| bounds.overlaps(brush));
        near.retain(|it| routed.iter().all(|other| other.entity != it.entity));
        edit.shielded_within(
            self.limits.0,
            near.iter()
                .chain(routed)
                .filter_map(|it| Some((&self.get(it.entity)?.0.0, it.placement.affine_to_world()))),
        )
    }

    /// Makes the edit, and moves the pieces that are split off from the change to new entities.
    pub fn edit(
        &mut self,
        entity: Entity,
        edit: &Edit,
        limits: Limits,
    ) -> Result<(Change, Vec<Entity>), Error> {
        let Fresh { pieces, positions, destroyed } = &mut *self.fresh;
        let mut spawned = self.spawned.get_mut(entity).ok();
        let (terrain, is_piece, ancestor) = match (positions.get(&entity), &mut spawned) {
            (Some(&at), _) => {
                let NewPiece { terrain, ancestor, .. } = &mut pieces[at];
                (terrain, true, *ancestor)
            }
            (None, Some((terrain, is_piece))) => {
                (terrain.bypass_change_detection(), *is_piece, entity)
            }
            (None, None) => return Ok(default()),
        };
        let mut change = terrain.edit_within(edit, limits)?;
        let Some(placed @ Placed { key, placement, .. }) =
            self.phase.get(entity).filter(|_| !change.is_miss())
        else {
            return Ok((change, Vec::new()));
        };
        self.phase.set(entity, key, Some(placement), terrain);
        destroyed
            .extend((is_piece && terrain.is_empty()).then(|| PieceRemoved::new(placed, terrain)));

        let mut new = Vec::new();
        if !matches!(terrain.piece_rules().loose, LoosePieces::Report | LoosePieces::Remove) {
            for piece in change.pieces.drain(..).map(Terrain) {
                let (id, key) =
                    (self.commands.spawn_empty().id(), self.keys.for_piece(key, terrain, &piece));
                self.phase.set(id, key, Some(placement), &piece);
                new.push(NewPiece { entity: id, key, terrain: piece, parent: entity, ancestor });
            }
        }
        if let Some((news, steps)) =
            self.news.as_mut().and_then(|it| Some((it, terrain.take_log()?)))
        {
            new.iter_mut().for_each(|piece| piece.terrain.start_log());
            let born = new.iter().map(|it| (it.entity, it.key, it.terrain.checksum()));
            news.0.push((entity, Happening::Exploded(steps, born.collect())));
        }
        let entities: Vec<_> = new.iter().map(|piece| piece.entity).collect();
        positions.extend(entities.iter().copied().zip(pieces.len()..));
        pieces.append(&mut new);
        if let Some((mut terrain, _)) = spawned {
            terrain.set_changed();
        }
        Ok((change, entities))
    }

    /// Spawns the new pieces, and despawns those of which nothing is left.
    pub fn finish(&mut self) {
        let mut destroyed = std::mem::take(&mut self.fresh.destroyed);
        // A later explosion may have added to one.
        destroyed.retain(|it| self.get(it.piece).is_some_and(|(terrain, _)| terrain.is_empty()));
        let pieces = std::mem::take(&mut *self.fresh).pieces;
        if pieces.is_empty() && destroyed.is_empty() {
            return;
        }
        let mut heirs = EntityHashMap::<Vec<Entity>>::new();
        pieces.iter().for_each(|piece| heirs.entry(piece.ancestor).or_default().push(piece.entity));
        self.commands.queue(move |world: &mut World| {
            world.resource_mut::<LatestGeneration>().advance();
            spawn_pieces(world, pieces);
            attachment::follow(world, &heirs);
            // Last, because a destroyed piece may still have had components to hand on.
            rubble::remove(world, destroyed);
        });
    }
}
