//! The plugin, and the order in which its systems run.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::editing::{WaitingExplosions, apply_explosions};
use crate::piece::InheritedComponents;
use crate::{Explosion, ExplosionFailed, Terrain, TerrainEdited, TerrainPiece};

/// Applies [`Explosion`]s to [`Terrain`]s and, in an app that has a renderer, draws them.
///
/// It may be added before or after `DefaultPlugins` and bevy_prototype_lyon's `ShapePlugin`, and
/// adds the latter if the app does not.
#[derive(Clone, Debug)]
pub struct DestructiblePlugin {
    schedule: InternedScheduleLabel,
}

impl DestructiblePlugin {
    /// Applies explosions in `schedule`, such as `FixedUpdate`, instead of `PostUpdate`.
    ///
    /// Drawing stays in `PostUpdate`, so a tile is rebuilt once a frame however often `schedule`
    /// runs. Bevy drops messages after two frames or fixed steps: run `schedule` at least that often.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for DestructiblePlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The steps of [`DestructiblePlugin`], in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DestructibleSystems {
    /// Levels that have finished loading become terrain. In the plugin's schedule.
    Load,
    /// [`Explosion`]s are applied, pieces are spawned, and [`TerrainEdited`] and
    /// [`ExplosionFailed`] are written. In the plugin's schedule; in `PostUpdate`, before
    /// transforms are propagated.
    Edit,
    /// Tiles that changed get new meshes. In `PostUpdate`, after transforms are propagated.
    Draw,
}

impl Plugin for DestructiblePlugin {
    fn build(&self, app: &mut App) {
        use DestructibleSystems::{Draw, Edit, Load};

        app.register_type::<Terrain>()
            .register_type::<TerrainPiece>()
            .register_type::<Explosion>()
            .add_message::<Explosion>()
            .add_message::<TerrainEdited>()
            .add_message::<ExplosionFailed>()
            .init_resource::<WaitingExplosions>()
            .init_resource::<InheritedComponents>()
            .configure_sets(self.schedule, (Load, Edit).chain())
            .configure_sets(PostUpdate, (Edit, TransformSystems::Propagate, Draw).chain())
            .configure_sets(PostUpdate, Draw.after(Edit))
            .add_systems(self.schedule, apply_explosions.in_set(Edit));

        crate::query::build(app);
        #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
        crate::physics::build(app, self.schedule);
        #[cfg(feature = "render")]
        crate::render::build(app, self.schedule);
        #[cfg(feature = "gizmos")]
        crate::gizmos::build(app);
        #[cfg(feature = "levels")]
        crate::level::build(app, self.schedule);
    }

    #[cfg(any(feature = "render", feature = "levels"))]
    fn finish(&self, app: &mut App) {
        #[cfg(feature = "levels")]
        crate::level::build(app, self.schedule);
        #[cfg(feature = "render")]
        crate::render::finish(app);
    }
}
