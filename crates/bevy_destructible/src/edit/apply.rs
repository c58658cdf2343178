//! Applies each explosion to its terrains, and reports what became of it.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use terrain_core::{Edit, Limits};

use super::explosion::Explosion;
use super::outcome::{Detonated, ExplosionError, ExplosionFailed, Request, TerrainEdited};
use super::repair::Repaired;
use super::routing::is_for_one;
use super::targets::Targets;
use super::waiting::WaitingExplosions;
use crate::broad_phase::Placed;
use crate::schedule::Unread;
use crate::terrain::Loading;

pub(super) fn apply_explosions(
    explosions: Res<Messages<Explosion>>,
    mut unread: ResMut<Unread<Explosion>>,
    mut ready: Query<(Entity, &mut WaitingExplosions), Without<Loading>>,
    mut editor: Editor,
) {
    let cursor = &mut unread.0;
    if let missed @ 1.. = cursor.missed_messages(&explosions) {
        warn!(
            "{missed} explosions were dropped, as `DestructibleSystems::Edit` did not run in time"
        );
    }
    if cursor.is_empty(&explosions) && ready.is_empty() {
        cursor.clear(&explosions);
        return;
    }
    editor.resume(
        ready.iter_mut().map(|(entity, mut all)| (entity, std::mem::take(&mut *all))).collect(),
    );

    let Targets { loading, phase, .. } = &editor.targets;
    let mut loading: Vec<_> = (loading.iter())
        .filter_map(|entity| Some((phase.get(entity)?, WaitingExplosions::default())))
        .collect();
    loading.sort_unstable_by_key(|(placed, _)| placed.order());
    for (explosion, id) in cursor.read_with_id(&explosions) {
        editor.send(Request { explosion: explosion.clone(), id }, &mut loading);
    }
    for (placed, waiting) in loading.into_iter().filter(|(_, all)| all.iter().next().is_some()) {
        editor
            .targets
            .commands
            .queue(move |world: &mut World| waiting.hand_to(world, placed.entity));
    }
    editor.targets.finish();
}

#[derive(SystemParam)]
pub(super) struct Editor<'w, 's> {
    pub targets: Targets<'w, 's>,
    edited: MessageWriter<'w, TerrainEdited>,
    failed: MessageWriter<'w, ExplosionFailed>,
    detonated: MessageWriter<'w, Detonated>,
    repaired: MessageWriter<'w, Repaired>,
}

impl Editor<'_, '_> {
    /// Applies a new explosion, and leaves it with those of the `loading` terrains that it may reach.
    fn send(&mut self, request: Request, loading: &mut [(Placed, WaitingExplosions)]) {
        let terrains = match self.targets.route(&request.explosion) {
            Ok(terrains) => terrains,
            Err(error) => return self.fail(&request, request.explosion.target, error),
        };
        if !is_for_one(&request.explosion) {
            self.detonate(&request, &terrains);
            if !loading.is_empty() {
                let request = Arc::new(request);
                loading
                    .iter_mut()
                    .for_each(|(placed, all)| all.push(placed.placement, request.clone()));
            }
        } else if let [terrain] = terrains[..]
            && let Some((_, all)) = loading.iter_mut().find(|(it, _)| it.entity == terrain.entity)
        {
            all.push(terrain.placement, Arc::new(request));
        } else {
            self.detonate(&request, &terrains);
        }
    }

    /// Applies the explosions that waited for these terrains, in the order in which they were sent.
    fn resume(&mut self, ready: Vec<(Entity, WaitingExplosions)>) {
        let mut all = Vec::new();
        for (entity, waiting) in &ready {
            self.targets.commands.entity(*entity).try_remove::<WaitingExplosions>();
            let now = self.targets.phase.get(*entity);
            all.extend(waiting.iter().map(|(&then, request)| (request, *entity, now, then)));
        }
        // Those from a saved world have the last id, and come first.
        all.sort_by_key(|(request, _, now, _)| {
            (request.id.id.wrapping_add(1), now.map(|it| it.order()))
        });
        for (request, entity, now, then) in all {
            let Some(now) = now else {
                self.fail(request, Some(entity), ExplosionError::FlatTransform);
                continue;
            };
            let terrains = self.targets.route_late(&request.explosion, now, then);
            if is_for_one(&request.explosion) {
                self.detonate(request, &terrains);
            } else {
                _ = self.apply_to_all(request, &terrains);
            }
        }
    }

    fn detonate(&mut self, request: &Request, terrains: &[Placed]) {
        if self.apply_to_all(request, terrains) {
            self.detonated.write(Detonated(request.explosion.clone()));
        }
    }

    /// Returns whether it changed a terrain, or nothing refused it.
    fn apply_to_all(&mut self, request: &Request, terrains: &[Placed]) -> bool {
        let explosion = &request.explosion;
        let edit = match self.targets.shield(explosion, terrains) {
            Ok(edit) => edit,
            Err(error) => {
                self.fail(request, explosion.target, error.into());
                return false;
            }
        };
        let (mut has_changed, mut has_failed) = (false, false);
        for &terrain in terrains {
            let local = edit.clone().transformed(terrain.placement.affine_to_local());
            let outcome = if explosion.mode.is_repair {
                self.repair(request, terrain, local)
            } else {
                self.apply(request, terrain, local, self.targets.limits.0)
            };
            has_changed |= outcome == Some(true);
            has_failed |= outcome.is_none();
        }
        has_changed || !has_failed
    }

    /// As [`Self::apply`], but pastes what the terrain once had inside the edit's brush.
    fn repair(&mut self, request: &Request, placed: Placed, edit: Edit) -> Option<bool> {
        let (terrain, brush) = (placed.entity, edit.brush().clone());
        let untouched = self.targets.untouched(terrain).ok_or(ExplosionError::NothingToRepairFrom);
        let patch = untouched.and_then(|untouched| Ok(Edit::repair(&brush, untouched)?));
        let patch = patch.map_err(|error| self.fail(request, Some(terrain), error)).ok()?;
        let patch = edit.with_brush(patch.brush().clone());
        let has_changed = self.apply(request, placed, patch, self.targets.limits.0)?;
        self.repaired.write(Repaired { terrain, brush });
        Some(has_changed)
    }

    /// Makes an edit of the plugin's own, in the terrain's space and whatever the game's limits.
    /// Returns whether the terrain changed.
    pub fn apply_unsent(&mut self, terrain: Placed, edit: Edit) -> bool {
        let in_world = edit.clone().transformed(terrain.placement.affine_to_world());
        let request = Request::unsent(Explosion::from(in_world).on(terrain.entity));
        self.apply(&request, terrain, edit, Limits::default()) == Some(true)
    }

    /// Returns whether the terrain changed, or `None` if it refused the edit.
    fn apply(
        &mut self,
        request: &Request,
        Placed { entity, placement, .. }: Placed,
        edit: Edit,
        limits: Limits,
    ) -> Option<bool> {
        let result = self.targets.edit(entity, &edit, limits);
        let (change, pieces) =
            result.map_err(|error| self.fail(request, Some(entity), error.into())).ok()?;
        let edited = TerrainEdited::new(request, entity, placement, edit, change, pieces);
        Some(edited.map(|edited| self.edited.write(edited)).is_some())
    }

    fn fail(&mut self, request: &Request, terrain: Option<Entity>, error: ExplosionError) {
        self.failed.write(ExplosionFailed::new(request, terrain, error));
    }
}
