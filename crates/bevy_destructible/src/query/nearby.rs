//! Gathers the terrains that can matter to one question.

use std::sync::{Arc, OnceLock};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::{FilteredAccessSet, QueryFilter};
use bevy::ecs::system::{
    ReadOnlySystemParam, SystemChangeTick, SystemMeta, SystemParam, SystemParamValidationError,
};
use bevy::ecs::world::unsafe_world_cell::UnsafeWorldCell;
use bevy::prelude::*;
use smallvec::SmallVec;
use terrain_core::{Bounds, MaterialId, Point, TerrainGroup};

use crate::broad_phase::{BroadPhase, Placed};
use crate::terrain::Terrain;

/// Terrains in order, and the materials that are taken for air.
pub(super) struct Members<'a>(pub SmallVec<[(Placed, &'a Terrain); 4]>, pub &'a [MaterialId]);

impl<'a> Members<'a> {
    pub fn group(&self) -> TerrainGroup<'a> {
        TerrainGroup::new(
            self.0.iter().map(|&(it, terrain)| (&terrain.0, it.placement.affine_to_world())),
        )
        .skipping(self.1.iter().copied())
    }
}

#[derive(SystemParam)]
pub(super) struct Nearby<'w, 's, F: QueryFilter + 'static> {
    terrains: Query<'w, 's, (Entity, Ref<'static, Terrain>), F>,
    phase: Option<Res<'w, BroadPhase>>,
    tick: SystemChangeTick,
    own: Own,
}

impl<'s, F: QueryFilter> Nearby<'_, 's, F> {
    pub fn skipping(&self, materials: impl IntoIterator<Item = MaterialId>) -> Nearby<'_, 's, F> {
        // The copies share one search for edited terrains.
        self.phase.iter().for_each(|phase| _ = self.edited(phase));
        let mut own = self.own.clone();
        own.skipped.extend(materials);
        let phase = self.phase.as_ref().map(Res::clone);
        Nearby { terrains: self.terrains.as_readonly(), phase, tick: self.tick, own }
    }

    pub fn get(&self, entity: Entity) -> Option<(Placed, &Terrain)> {
        Some((self.phase.as_ref()?.get(entity)?, self.terrains.get(entity).ok()?.1.into_inner()))
    }

    /// The terrains whose boxes pass `meets`. It must pass any box around one that it does.
    pub fn find(&self, meets: impl Fn(Bounds) -> bool) -> Members<'_> {
        let Some(phase) = &self.phase else { return Members(default(), &[]) };
        let mut found = phase.find(&meets);
        let edited = self.edited(phase);
        if !edited.is_empty() {
            found.retain(|it| edited.binary_search_by_key(&it.order(), Placed::order).is_err());
            found.extend(edited.iter().copied().filter(|it| meets(it.bounds)));
            found.sort_unstable_by_key(Placed::order);
        }
        let member = |it: Placed| Some((it, self.terrains.get(it.entity).ok()?.1.into_inner()));
        Members(found.into_iter().filter_map(member).collect(), &self.own.skipped)
    }

    /// Asks the terrains within `reach` of `center`, and then those further off, until that covers
    /// the reach which `ask` returns with its answer.
    pub fn ask<T>(&self, center: Vec2, mut reach: f64, ask: impl Fn(&Members) -> (T, f64)) -> T {
        let square = |reach: f64| Bounds::new(center, center).grown(reach);
        let mut members = self.find(|bounds| bounds.overlaps(square(reach)));
        let (mut answer, mut needed) = ask(&members);
        while needed > reach && center.is_finite() && !self.is_within(square(reach)) {
            reach =
                if needed.is_finite() { needed.max(2.0 * reach) } else { (8.0 * reach).max(1.0) };
            let more = self.find(|bounds| bounds.overlaps(square(reach)));
            if more.0.len() > members.0.len() {
                members = more;
                (answer, needed) = ask(&members);
            }
        }
        answer
    }

    /// The terrains within `radius` of a ray.
    pub fn along(&self, origin: Vec2, direction: Vec2, distance: f32, radius: f32) -> Members<'_> {
        let (origin, heading) = (Point::from(origin), direction.as_dvec2().normalize_or_zero());
        self.find(|bounds| {
            let Bounds { min, max } = bounds.grown(radius.into());
            let (low, high) = (min - origin, max - origin);
            let (mut from, mut to) = (0.0, f64::from(distance));
            for (low, high, heading) in [(low.x, high.x, heading.x), (low.y, high.y, heading.y)] {
                if heading != 0.0 {
                    from = (low / heading).min(high / heading).max(from);
                    to = (low / heading).max(high / heading).min(to);
                } else if low > 0.0 || high < 0.0 {
                    return false;
                }
            }
            // Rounding must not lose a ray that grazes a corner from afar.
            from <= to * (1.0 + 1e-6)
        })
    }

    fn is_within(&self, bounds: Bounds) -> bool {
        let holds = |it: &Placed| bounds.contains(it.bounds.min) && bounds.contains(it.bounds.max);
        self.phase
            .as_ref()
            .is_none_or(|phase| phase.is_within(bounds) && self.edited(phase).iter().all(holds))
    }

    /// The terrains, in order, that were edited since the broad phase measured them.
    fn edited(&self, phase: &BroadPhase) -> &[Placed] {
        self.own.edited.get_or_init(|| {
            let is_new = |tick: Tick| tick.is_newer_than(phase.refreshed, self.tick.this_run());
            let edited = self.terrains.iter().filter(|(_, terrain)| is_new(terrain.last_changed()));
            let mut edited: Vec<_> = edited
                .filter_map(|(entity, terrain)| Some(phase.get(entity)?.measured(&terrain)))
                .collect();
            edited.sort_unstable_by_key(Placed::order);
            edited.into()
        })
    }
}

/// Starts empty each time that it is handed to a system. A `Local` would not: in a `ParamSet`, a
/// system can edit a terrain between two uses.
#[derive(Clone, Default)]
pub(super) struct Own {
    edited: OnceLock<Arc<[Placed]>>,
    skipped: SmallVec<[MaterialId; 16]>,
}

// SAFETY: It does not touch the world.
#[expect(unsafe_code, reason = "Bevy has no safe way to make such a parameter")]
unsafe impl SystemParam for Own {
    type State = ();
    type Item<'w, 's> = Self;

    fn init_state(_: &mut World) {}

    fn init_access((): &(), _: &mut SystemMeta, _: &mut FilteredAccessSet, _: &mut World) {}

    unsafe fn get_param<'w, 's>(
        (): &'s mut (),
        _: &SystemMeta,
        _: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<Self::Item<'w, 's>, SystemParamValidationError> {
        Ok(Self::default())
    }
}

// SAFETY: It does not touch the world.
#[expect(unsafe_code, reason = "as above")]
unsafe impl ReadOnlySystemParam for Own {}
