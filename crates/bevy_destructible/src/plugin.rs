//! The plugin that games add: a group of one small plugin for each concern.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

/// Applies [`Explosion`](crate::Explosion)s to [`Terrain`](crate::Terrain)s and, in an app that has a
/// renderer, draws them.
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

impl Plugin for DestructiblePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((
            crate::schedule::SchedulePlugin(self.schedule),
            crate::terrain::TerrainPlugin,
            // Before keys, as giving one to a terrain that was spawned earlier places it.
            crate::broad_phase::BroadPhasePlugin(self.schedule),
            crate::key::KeyPlugin,
            (
                crate::piece::PiecePlugin,
                crate::attachment::AttachmentPlugin(self.schedule),
                crate::prop::PropPlugin(self.schedule),
                crate::rubble::RubblePlugin(self.schedule),
            ),
            #[cfg(any(feature = "render", feature = "avian2d", feature = "rapier2d"))]
            crate::budget::BudgetPlugin,
            crate::edit::EditPlugin(self.schedule),
            #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
            crate::physics::BlastPlugin(self.schedule),
            #[cfg(feature = "render")]
            (crate::render::LookPlugin(self.schedule), crate::render::DrawPlugin),
            #[cfg(feature = "render")]
            crate::sprite::SpritePlugin(self.schedule),
            #[cfg(feature = "picking")]
            crate::picking::PickingPlugin,
            #[cfg(feature = "gizmos")]
            crate::gizmos::GizmosPlugin,
            #[cfg(feature = "levels")]
            crate::level::LevelPlugin(self.schedule),
        ));
    }

    #[cfg(any(feature = "avian2d", feature = "rapier2d"))]
    fn finish(&self, app: &mut App) {
        crate::physics::check_plugins(app.world());
    }
}
