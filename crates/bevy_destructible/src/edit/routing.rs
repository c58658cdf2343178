//! Which terrains an explosion is meant for.

use bevy::prelude::*;
use terrain_core::{Action, Bounds, MaterialId, Point};

use super::explosion::Explosion;
use super::outcome::ExplosionError;
use crate::placement::Placement;
use crate::terrain::Terrain;

pub(super) struct Target<'a> {
    pub entity: Entity,
    pub placement: Option<Placement>,
    pub solid: Holder<'a>,
    pub is_piece: bool,
    pub is_loading: bool,
}

pub(super) enum Holder<'a> {
    Spawned(Mut<'a, Terrain>),
    /// A piece split off in this run. It is not in the world yet, but later explosions hit it.
    SplitOff {
        terrain: Box<Terrain>,
        parent: Entity,
    },
}

impl Holder<'_> {
    pub fn terrain(&self) -> &Terrain {
        match self {
            Self::Spawned(terrain) => terrain,
            Self::SplitOff { terrain, .. } => terrain,
        }
    }

    /// Edits the terrain, and marks the component as changed only if it did change.
    pub fn edit(
        &mut self,
        edit: &terrain_core::Edit,
    ) -> Result<terrain_core::Change, ExplosionError> {
        match self {
            Self::Spawned(terrain) => {
                let change = terrain.bypass_change_detection().edit(edit)?;
                if !change.is_miss() {
                    terrain.set_changed();
                }
                Ok(change)
            }
            Self::SplitOff { terrain, .. } => Ok(terrain.edit(edit)?),
        }
    }
}

impl Target<'_> {
    /// Whether an edit that does `action` in the box `brush` is meant for this terrain.
    pub fn is_reached(&self, placement: &Placement, brush: Bounds, action: Action) -> bool {
        let terrain = self.solid.terrain();
        // Exact bounds cost as much as the terrain. So does keeping, and only there is a near miss
        // not harmless.
        let bounds = if action == Action::Keep { terrain.bounds() } else { terrain.rough_bounds() };
        self.is_loading
            || bounds.is_some_and(|solid| {
                solid.overlaps(placement.bounds_to_local(brush))
                    && brush.overlaps(placement.bounds_to_world(solid))
            })
    }

    /// How well this terrain suits new solid in `brush`: the least is best.
    pub fn rank_for_adding(&self, placement: &Placement, brush: Bounds) -> (bool, bool, f64, f64) {
        let terrain = self.solid.terrain();
        let local = placement.bounds_to_local(brush);
        let touches = self.is_loading
            || terrain.material_at(local.center()) != MaterialId::AIR
            || terrain.edges_in(local).next().is_some();
        let solid = placement.bounds_to_world(terrain.rough_bounds().unwrap_or_default());
        let (below, above) = (solid.min - brush.max, brush.min - solid.max);
        let gap = Point::new(below.x.max(above.x).max(0.0), below.y.max(above.y).max(0.0));
        let distance = if touches { 0.0 } else { gap.length() };
        (self.is_piece, !touches, distance, -terrain.area() * placement.area_scale())
    }
}

pub(super) fn adds_solid(explosion: &Explosion) -> bool {
    matches!(explosion.edit.action(), Action::Add(_) | Action::Replace(_))
}
