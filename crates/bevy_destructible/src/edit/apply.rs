//! Takes each explosion to the terrains that it reaches.

use bevy::ecs::message::MessageId;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrain_core::{Action, Bounds, LoosePieces};

use super::explosion::Explosion;
use super::outcome::{ExplosionError, ExplosionFailed, TerrainEdited};
use super::routing::{Holder, Target, adds_solid};
use super::waiting::{Waiting, WaitingExplosions};
use crate::piece::{TerrainPiece, fill_piece};
use crate::placement::{Placement, Placements};
use crate::terrain::{AwaitingLevel, Terrain};

#[derive(SystemParam)]
pub(super) struct Outcomes<'w, 's> {
    commands: Commands<'w, 's>,
    edited: MessageWriter<'w, TerrainEdited>,
    failed: MessageWriter<'w, ExplosionFailed>,
}

pub(super) fn apply_explosions(
    mut explosions: MessageReader<Explosion>,
    mut waiting: ResMut<WaitingExplosions>,
    mut terrains: Query<(Entity, &mut Terrain, Has<TerrainPiece>, Has<AwaitingLevel>)>,
    placements: Placements,
    outcomes: Outcomes,
) {
    if explosions.is_empty() && waiting.0.is_empty() {
        return;
    }
    let mut targets: Vec<Target> = terrains
        .iter_mut()
        .map(|(entity, terrain, is_piece, is_loading)| Target {
            entity,
            placement: placements.get(entity),
            solid: Holder::Spawned(terrain),
            is_piece,
            is_loading,
        })
        .collect();
    // The order of a query follows archetypes, which differ between a server and its clients.
    targets.sort_unstable_by_key(|target| target.entity.index_u32());

    let mut editor = Editor { targets, outcomes, waiting: Vec::new() };
    for explosion in std::mem::take(&mut waiting.0) {
        editor.resume(explosion);
    }
    for (explosion, id) in explosions.read_with_id() {
        if let Err(error) = editor.send(explosion, id) {
            editor.fail(explosion, id, explosion.target, error);
        }
    }
    waiting.0 = editor.finish();
}

/// One run of [`apply_explosions`].
struct Editor<'a, 'w, 's> {
    targets: Vec<Target<'a>>,
    outcomes: Outcomes<'w, 's>,
    waiting: Vec<Waiting>,
}

impl Editor<'_, '_, '_> {
    fn send(
        &mut self,
        explosion: &Explosion,
        id: MessageId<Explosion>,
    ) -> Result<(), ExplosionError> {
        let brush = explosion.edit.brush().bounds()?;
        if let Some(entity) = explosion.target {
            let index = self.index_of(entity).ok_or(ExplosionError::NoSuchTerrain)?;
            let placement = self.targets[index].placement.ok_or(ExplosionError::FlatTransform)?;
            self.apply(index, placement, explosion, id);
        } else if let Some(brush) = brush {
            if adds_solid(explosion) {
                let (index, placement) =
                    self.best_for_adding(brush).ok_or(ExplosionError::NothingToAddTo)?;
                self.apply(index, placement, explosion, id);
            } else {
                for index in 0..self.targets.len() {
                    let target = &self.targets[index];
                    if let Some(placement) = target.placement
                        && target.is_reached(&placement, brush, explosion.edit.action())
                    {
                        self.apply(index, placement, explosion, id);
                    }
                }
            }
        }
        Ok(())
    }

    /// Applies an explosion that was waiting, or lets it wait on.
    fn resume(&mut self, waiting: Waiting) {
        let Some(index) = self.index_of(waiting.terrain) else { return };
        if self.targets[index].is_loading {
            self.waiting.push(waiting);
            return;
        }
        let Waiting { placement, explosion, id, .. } = waiting;
        if explosion.target.is_some() || adds_solid(&explosion) {
            self.apply(index, placement, &explosion, id);
        } else if let Ok(Some(brush)) = explosion.edit.brush().bounds() {
            // Had the level been there, the explosion would have met its pieces too.
            let mut family = vec![self.targets[index].entity];
            for index in index..self.targets.len() {
                let target = &self.targets[index];
                if matches!(target.solid, Holder::SplitOff { parent, .. } if family.contains(&parent))
                {
                    family.push(target.entity);
                }
                if family.contains(&target.entity)
                    && target.is_reached(&placement, brush, explosion.edit.action())
                {
                    self.apply(index, placement, &explosion, id);
                }
            }
        }
    }

    fn index_of(&self, entity: Entity) -> Option<usize> {
        self.targets.iter().position(|target| target.entity == entity)
    }

    fn best_for_adding(&self, brush: Bounds) -> Option<(usize, Placement)> {
        let ranked = self.targets.iter().enumerate().filter_map(|(index, target)| {
            let placement = target.placement?;
            Some((target.rank_for_adding(&placement, brush), index, placement))
        });
        let best = ranked.reduce(|best, next| if next.0 < best.0 { next } else { best })?;
        Some((best.1, best.2))
    }

    fn apply(
        &mut self,
        index: usize,
        placement: Placement,
        explosion: &Explosion,
        id: MessageId<Explosion>,
    ) {
        let target = &mut self.targets[index];
        let (terrain, placement_now) = (target.entity, target.placement);
        if target.is_loading {
            self.waiting.push(Waiting { terrain, placement, explosion: explosion.clone(), id });
            return;
        }
        let edit = explosion.edit.clone().transformed(placement.affine_to_local());
        let mut change = match target.solid.edit(&edit) {
            Ok(change) => change,
            Err(error) => return self.fail(explosion, id, Some(terrain), error),
        };
        let Some(bounds) = change.bounds.map(|bounds| placement.bounds_to_world(bounds)) else {
            return;
        };
        let bounds = Rect::from_corners(bounds.min.into(), bounds.max.into());
        // A changed edge may run far past the brush, but only keeping has an effect out there.
        let brush = explosion.bounds().filter(|_| explosion.edit.action() != Action::Keep);
        let bounds = brush.map_or(bounds, |brush| bounds.intersect(brush));

        let mut pieces = Vec::new();
        if target.solid.terrain().piece_rules().loose == LoosePieces::Split {
            for piece in change.pieces.drain(..) {
                let entity = self.outcomes.commands.spawn_empty().id();
                pieces.push(entity);
                self.targets.push(Target {
                    entity,
                    placement: placement_now,
                    solid: Holder::SplitOff { terrain: Box::new(Terrain(piece)), parent: terrain },
                    is_piece: true,
                    is_loading: false,
                });
            }
        }
        self.outcomes.edited.write(TerrainEdited {
            terrain,
            explosion: explosion.clone(),
            explosion_id: id,
            bounds,
            pieces,
            change,
            placement,
        });
    }

    fn fail(
        &mut self,
        explosion: &Explosion,
        explosion_id: MessageId<Explosion>,
        terrain: Option<Entity>,
        error: ExplosionError,
    ) {
        match terrain {
            Some(terrain) => warn!("an explosion was skipped for {terrain}: {error}"),
            None => warn!("an explosion was skipped: {error}"),
        }
        let explosion = explosion.clone();
        self.outcomes.failed.write(ExplosionFailed { explosion, explosion_id, terrain, error });
    }

    /// Spawns the new pieces, despawns those of which nothing is left, and returns the explosions
    /// that still wait.
    fn finish(mut self) -> Vec<Waiting> {
        let mut destroyed = Vec::new();
        for target in self.targets {
            if target.is_piece && target.solid.terrain().is_empty() {
                destroyed.push(target.entity);
            }
            if let Holder::SplitOff { terrain, parent } = target.solid {
                self.outcomes.commands.queue(fill_piece(target.entity, parent, *terrain));
            }
        }
        // Last, because a destroyed piece may still have had components to hand on.
        for entity in destroyed {
            self.outcomes.commands.entity(entity).try_despawn();
        }
        self.waiting
    }
}
