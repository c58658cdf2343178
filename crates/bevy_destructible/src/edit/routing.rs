//! Which terrains an explosion is meant for. Each is given where the explosion is to meet it.

use bevy::prelude::Entity;
use terrain_core::{Action, Bounds, Edit, Limits, MaterialId, Point, Polygon, TerrainGroup};

use super::explosion::Explosion;
use super::outcome::ExplosionError;
use super::targets::Targets;
use crate::broad_phase::Placed;
use crate::placement::Placement;
use crate::terrain::Terrain;

/// How well a terrain suits new solid, from best to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Touched,
    TouchedBody,
    Apart,
    Body,
    TouchedPiece,
    Piece,
}

impl Targets<'_, '_> {
    /// The terrains, in order, for a new explosion. Of those that are loading, it names only the one
    /// that it is meant for alone.
    pub fn route(&self, explosion: &Explosion) -> Result<Vec<Placed>, ExplosionError> {
        let edit = &explosion.edit;
        edit.check()?;
        let aim = explosion.aim.as_deref().filter(|(entity, _)| self.get(*entity).is_some());
        let chosen = explosion.target.or(aim.filter(|_| is_for_one(explosion)).map(|aim| aim.0));
        if let Some(entity) = chosen {
            self.get(entity).ok_or(ExplosionError::NoSuchTerrain)?;
            let now = self.phase.get(entity).ok_or(ExplosionError::FlatTransform)?;
            let placement = aim.filter(|aim| aim.0 == entity).map_or(now.placement, |aim| aim.1);
            return Ok(vec![now.at(placement)]);
        }
        let Some(brush) = edit.brush().bounds()? else { return Ok(Vec::new()) };
        if explosion.mode.is_repair {
            return self.repairable_within(brush);
        } else if edit.shatters_whole() {
            return Ok(self.nearest(brush).into_iter().collect());
        } else if adds_solid(edit) {
            return Ok(vec![
                self.best_for_adding(edit, brush).ok_or(ExplosionError::NothingToAddTo)?,
            ]);
        }
        let aimed: Vec<_> =
            aim.iter().flat_map(|aim| self.family(aim.0).map(|it| it.at(aim.1))).collect();
        let mut all = self.phase.find(|bounds| bounds.overlaps(brush)).into_vec();
        self.warn_of_replicas(&all);
        all.retain(|placed| aimed.iter().all(|other| other.entity != placed.entity));
        all.extend(aimed);
        Ok(self.reached(all, edit))
    }

    /// The terrains for an explosion that has waited for `terrain`, which was at `placement` then.
    pub fn route_late(
        &self,
        explosion: &Explosion,
        terrain: Placed,
        placement: Placement,
    ) -> Vec<Placed> {
        if is_for_one(explosion) || explosion.mode.is_repair {
            return vec![terrain.at(placement)];
        }
        // Had the level been there, the explosion would have met its pieces too.
        self.reached(
            self.family(terrain.entity).map(|it| it.at(placement)).collect(),
            &explosion.edit,
        )
    }

    fn reached(&self, mut terrains: Vec<Placed>, edit: &Edit) -> Vec<Placed> {
        let Ok(Some(brush)) = edit.brush().bounds() else { return Vec::new() };
        terrains.retain(|&Placed { entity, placement, .. }| {
            // Only for keeping is a near miss not harmless.
            let bounds = self.get(entity).and_then(|(terrain, _)| match edit.action() {
                Action::Keep => terrain.bounds(),
                _ => terrain.rough_bounds(),
            });
            bounds.filter(|_| !self.loading.contains(entity)).is_some_and(|solid| {
                solid.overlaps(placement.bounds_to_local(brush))
                    && brush.overlaps(placement.bounds_to_world(solid))
            })
        });
        terrains.sort_unstable_by_key(Placed::order);
        terrains
    }

    /// The terrains, in order, whose untouched shapes may reach into `brush`.
    fn repairable_within(&self, brush: Bounds) -> Result<Vec<Placed>, ExplosionError> {
        let is_ground = |&entity: &Entity| self.get(entity).is_some_and(|(_, is_piece)| !is_piece);
        let all = self.originals.iter().map(|it| it.0).filter(is_ground);
        let mut all: Vec<_> = all.filter_map(|entity| self.phase.get(entity)).collect();
        if all.is_empty() && self.loading.is_empty() {
            return Err(ExplosionError::NothingToRepairFrom);
        }
        all.retain(|&Placed { entity, placement, .. }| {
            let bounds = self.untouched(entity).and_then(|untouched| untouched.rough_bounds());
            !self.loading.contains(entity)
                && bounds.is_some_and(|solid| brush.overlaps(placement.bounds_to_world(solid)))
        });
        all.sort_unstable_by_key(Placed::order);
        Ok(all)
    }

    /// The terrain whose solid is nearest to the middle of `area`, if that is about within it.
    fn nearest(&self, area: Bounds) -> Option<Placed> {
        let found = self.phase.find(|bounds| bounds.overlaps(area));
        let distances = found.into_iter().filter_map(|placed| {
            let terrain = &self.get(placed.entity)?.0.0;
            let group = TerrainGroup::new([(terrain, placed.placement.affine_to_world())]);
            let distance = match group.solid_at(area.center()) {
                Some(_) => 0.0,
                None => group.closest_point(area.center(), area.size().length() / 2.0)?.distance,
            };
            Some((distance, placed))
        });
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, placed)| placed)
    }

    /// Looks further and further around the brush, until nothing outside can be better.
    fn best_for_adding(&self, edit: &Edit, brush: Bounds) -> Option<Placed> {
        let mut margin = 0.0;
        loop {
            let near = brush.grown(margin);
            let found = self.phase.find(|bounds| bounds.overlaps(near));
            let ranked = found.into_iter().filter_map(|it| Some((self.rank(it, edit, brush)?, it)));
            let best = ranked.reduce(|best, next| if next.0 < best.0 { next } else { best });
            let is_settled =
                best.is_some_and(|((fit, gap, _), _)| fit <= Fit::Apart && gap <= margin);
            if is_settled || self.phase.is_within(near) || !near.size().is_finite() {
                return best.map(|(_, placed)| placed);
            }
            margin = near.size().length().max(1e-3);
        }
    }

    /// The least is best.
    fn rank(&self, placed: Placed, edit: &Edit, brush: Bounds) -> Option<(Fit, f64, f64)> {
        let Placed { entity, placement, .. } = placed;
        let (terrain, is_piece) = self.get(entity)?;
        let is_body = self.mobile.contains(entity);
        let local = placement.bounds_to_local(brush);
        let touches = (terrain.material_at(local.center()).is_solid()
            || terrain.edges_in(local).next().is_some())
            && (!is_body || is_piece || overlaps(terrain, &placement, edit, self.limits.0));
        let fit = match (is_piece, is_body, touches) {
            (false, false, true) => Fit::Touched,
            (false, true, true) => Fit::TouchedBody,
            (false, false, false) => Fit::Apart,
            (false, true, false) => Fit::Body,
            (true, _, true) => Fit::TouchedPiece,
            (true, _, false) => Fit::Piece,
        };
        let gap = || {
            let solid = placement.bounds_to_world(terrain.bounds().unwrap_or_default());
            let (below, above) = (solid.min - brush.max, brush.min - solid.max);
            Point::new(below.x.max(above.x).max(0.0), below.y.max(above.y).max(0.0)).length()
        };
        Some((fit, if touches { 0.0 } else { gap() }, -terrain.area() * placement.area_scale()))
    }
}

/// Whether the brush itself, and not just its box, meets solid.
fn overlaps(terrain: &Terrain, placement: &Placement, edit: &Edit, limits: Limits) -> bool {
    let brush = edit.brush().clone().transformed(placement.affine_to_local());
    let Ok(mut shape) = Terrain::with_step(terrain.step()) else { return false };
    shape.edit_within(&Edit::add(brush, MaterialId::GROUND), limits).is_ok()
        && shape.polygons().into_iter().any(|Polygon { outer, .. }| terrain.overlaps_polygon(outer))
}

fn adds_solid(edit: &Edit) -> bool {
    matches!(edit.action(), Action::Add(_) | Action::Replace(_) | Action::Paste)
}

/// Whether it goes to one terrain, and not to all that it reaches.
pub(super) fn is_for_one(explosion: &Explosion) -> bool {
    let Explosion { edit, target, mode, .. } = explosion;
    target.is_some() || edit.shatters_whole() || (adds_solid(edit) && !mode.is_repair)
}
