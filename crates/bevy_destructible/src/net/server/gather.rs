//! Turns what has happened to shared terrains into records.

use std::collections::VecDeque;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use terrain_core::Logged;
use terrain_core::net::{MAX_FRAME, Record, Update};

use super::shares::{Event, Share, SharedTerrain, Shares};
use crate::key::TerrainKey;
use crate::net::extras::Extras;
use crate::net::pose::pose_of;
use crate::news::{Happening, News};
use crate::piece::TerrainPiece;
use crate::terrain::{Replica, Terrain};

type Shared = (With<SharedTerrain>, With<TerrainKey>, Without<Replica>, Allow<Disabled>);

pub(in crate::net) fn gather(
    world: &mut World,
    terrains: &mut QueryState<(Entity, &mut Terrain), Shared>,
) {
    let news = std::mem::take(&mut world.resource_mut::<News>().0);
    world.resource_scope(|world, mut shares: Mut<Shares>| {
        let mut scribe = Scribe { shares: &mut shares, early: default() };
        news.into_iter().for_each(|(terrain, happening)| scribe.hear(terrain, happening));

        let mut present = Vec::new();
        for (entity, mut terrain) in terrains.iter_mut(world) {
            let terrain = terrain.bypass_change_detection();
            terrain.take_log().into_iter().flatten().for_each(|it| scribe.step(entity, it, None));
            terrain.start_log();
            present.push((entity, terrain.checksum()));
        }
        for &(entity, checksum) in &present {
            scribe.compare(world.entity(entity), checksum);
        }
        if present.len() < shares.by_id.len() {
            let Shares { by_id, by_entity, has_come_or_gone, .. } = &mut *shares;
            by_entity.retain(|&entity, _| terrains.get(world, entity).is_ok());
            by_id.retain(|_, entity| by_entity.contains_key(entity));
            *has_come_or_gone = true;
        }
    });
}

struct Scribe<'a> {
    shares: &'a mut Shares,
    /// Records about stains, each for a checksum that a direct edit has yet to lead to.
    early: EntityHashMap<VecDeque<(u64, Record)>>,
}

impl Scribe<'_> {
    fn hear(&mut self, terrain: Entity, happening: Happening) {
        let Some(share) = self.shares.by_entity.get_mut(&terrain) else { return };
        let record = match happening {
            Happening::Exploded(mut steps, pieces) => {
                let last = steps.pop();
                steps.into_iter().for_each(|step| self.step(terrain, step, None));
                return last.into_iter().for_each(|last| self.step(terrain, last, Some(&pieces)));
            }
            Happening::Washed(checksum, brush) => {
                (checksum, Record::Washed(share.id, brush.map(Box::new)))
            }
            #[cfg(feature = "render")]
            Happening::Stained(checksum, stain) => {
                share.extras.stains += 1;
                (checksum, Record::Stained(share.id, stain.into()))
            }
        };
        self.early.entry(terrain).or_default().push_back(record);
        self.catch_up(terrain);
    }

    fn catch_up(&mut self, terrain: Entity) {
        let Some(&Share { id, checksum, .. }) = self.shares.by_entity.get(&terrain) else { return };
        while let Some((_, record)) =
            self.early.get_mut(&terrain).and_then(|all| all.pop_front_if(|it| it.0 == checksum))
        {
            self.write(terrain, id, &record, Vec::new());
        }
    }

    /// `pieces` are given for an explosion.
    fn step(
        &mut self,
        terrain: Entity,
        Logged(before, step, after): Logged,
        pieces: Option<&[(Entity, TerrainKey, u64)]>,
    ) {
        let Some(share) = self.shares.by_entity.get_mut(&terrain) else { return };
        share.is_stale |= std::mem::replace(&mut share.checksum, after) != before;
        let Share { id, pose, extras, is_stale: false, .. } = *share else { return };
        let (update, mut born) = (Update::new(step, after), Vec::new());
        let record = match pieces {
            None => Record::Direct(id, update),
            Some([]) => Record::Explosion(id, update),
            Some(pieces) => {
                let name = |&(piece, key, checksum): &(Entity, TerrainKey, u64)| {
                    let id = self.shares.add(
                        piece,
                        checksum,
                        pose,
                        (Some(key), true),
                        extras.for_piece(),
                    );
                    born.push((id, piece));
                    (id, key.to_array())
                };
                Record::Split(id, update, pieces.iter().map(name).collect())
            }
        };
        self.write(terrain, id, &record, born);
        self.catch_up(terrain);
    }

    fn write(&mut self, terrain: Entity, id: u32, record: &Record, born: Vec<(u32, Entity)>) {
        let bytes = record.to_bytes();
        let event = if bytes.len() > MAX_FRAME {
            Event::Stale(id)
        } else {
            Event::Record { id, bytes, born }
        };
        self.shares.events.push((terrain, event));
    }

    /// Finds what no record has told: that the terrain is new, was replaced or has moved.
    fn compare(&mut self, node: EntityRef, checksum: u64) {
        let (terrain, pose, extras) = (node.id(), pose_of(node), Extras::of(node));
        let role = (node.get().copied(), node.contains::<TerrainPiece>());
        let Some(share) = self.shares.by_entity.get_mut(&terrain) else {
            self.shares.add(terrain, checksum, pose, role, extras);
            return;
        };
        let old = std::mem::replace(
            share,
            Share { checksum, pose, role, extras, is_stale: false, ..*share },
        );
        let has_early = self.early.get(&terrain).is_some_and(|all| !all.is_empty());
        if old.is_stale
            || has_early
            || (old.checksum, old.role, old.extras) != (checksum, role, extras)
        {
            self.shares.events.push((terrain, Event::Stale(old.id)));
        } else if old.pose != pose && !self.shares.is_motion_replicated {
            self.write(terrain, old.id, &Record::Moved(old.id, pose), Vec::new());
        }
    }
}
