//! The order in which the plugin's systems run.

use bevy::ecs::message::MessageCursor;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

/// The steps of [`DestructiblePlugin`](crate::DestructiblePlugin), in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DestructibleSystems {
    /// Levels that have finished loading become terrain. In the plugin's schedule.
    Load,
    /// [`Explosion`](crate::Explosion)s are applied, pieces are spawned, and [`TerrainEdited`](crate::TerrainEdited)
    /// and [`ExplosionFailed`](crate::ExplosionFailed) are written. In the plugin's schedule; in
    /// `PostUpdate`, before transforms are propagated.
    Edit,
    /// Tiles that changed get new meshes. In `PostUpdate`, after transforms are propagated.
    Draw,
}

/// The parts of [`DestructibleSystems::Edit`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EditStep {
    /// For what has to see terrains as they are before this run's explosions.
    Before,
    Apply,
    After,
}

/// Where the plugin is in a queue of requests. Rollback moves it, which a `MessageReader` would not allow.
#[derive(Resource)]
pub(crate) struct Unread<M: Message>(pub MessageCursor<M>);

impl<M: Message> Default for Unread<M> {
    fn default() -> Self {
        Self(MessageCursor::default())
    }
}

pub(crate) struct SchedulePlugin(pub InternedScheduleLabel);

impl Plugin for SchedulePlugin {
    fn build(&self, app: &mut App) {
        use DestructibleSystems::{Draw, Edit, Load};

        let steps = (EditStep::Before, EditStep::Apply, EditStep::After);
        app.configure_sets(self.0, ((Load, Edit).chain(), steps.chain().in_set(Edit)))
            .configure_sets(PostUpdate, (Edit, TransformSystems::Propagate, Draw).chain())
            .configure_sets(PostUpdate, Draw.after(Edit));
    }
}

/// Logs what `plugin` lacks, ahead of Bevy's own panic about a missing resource.
#[cfg(any(feature = "serde", feature = "ggrs", feature = "avian2d", feature = "rapier2d"))]
pub(crate) fn require_core(app: &App, plugin: &str) {
    if !app.is_plugin_added::<SchedulePlugin>() {
        error!("`{plugin}` cannot work without `DestructiblePlugin`: add that too");
    }
}
