//! The messages that say what became of an explosion.

use bevy::ecs::message::MessageId;
use bevy::prelude::*;
use terrain_core::{Change, MaterialId, Point};

use super::explosion::Explosion;
use crate::placement::Placement;

/// An explosion changed a terrain. There is one message for each terrain changed, and none for a
/// miss.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainEdited {
    /// The terrain that changed.
    pub terrain: Entity,
    /// The explosion that changed it.
    pub explosion: Explosion,
    /// What `MessageWriter::write` returned for that explosion.
    pub explosion_id: MessageId<Explosion>,
    /// A box around what the brush changed, in world space. Pieces may reach beyond it.
    pub bounds: Rect,
    /// The [`TerrainPiece`](crate::TerrainPiece) entities that were split off.
    pub pieces: Vec<Entity>,
    /// The whole result, in the terrain's own space. Pieces that became entities have been moved
    /// out of it.
    pub change: Change,
    pub(crate) placement: Placement,
}

impl TerrainEdited {
    /// The area of `material` that was removed, in world units.
    pub fn removed(&self, material: MaterialId) -> f32 {
        self.area_in_world(self.change.removed(material))
    }

    /// The area of `material` that was added, in world units.
    pub fn added(&self, material: MaterialId) -> f32 {
        self.area_in_world(self.change.added(material))
    }

    /// The area of all materials that was removed, in world units.
    pub fn total_removed(&self) -> f32 {
        self.area_in_world(self.change.total_removed())
    }

    /// The area of all materials that was added, in world units.
    pub fn total_added(&self) -> f32 {
        self.area_in_world(self.change.total_added())
    }

    /// Where a point of [`change`](Self::change) was in the world at the time of the edit.
    pub fn to_world(&self, local: impl Into<Point>) -> Vec2 {
        self.placement.point_to_world(local).into()
    }

    /// The point of the terrain that was at `world` at the time of the edit.
    pub fn to_local(&self, world: Vec2) -> Vec2 {
        self.placement.point_to_local(world).into()
    }

    fn area_in_world(&self, area: f64) -> f32 {
        (area * self.placement.area_scale()) as f32
    }
}

/// An explosion was skipped, altogether or for one terrain. That terrain is as it was.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplosionFailed {
    /// The explosion that was skipped.
    pub explosion: Explosion,
    /// What `MessageWriter::write` returned for that explosion.
    pub explosion_id: MessageId<Explosion>,
    /// The terrain that it was skipped for, or `None` if it was skipped for all.
    pub terrain: Option<Entity>,
    /// The cause.
    pub error: ExplosionError,
}

/// Why an explosion was skipped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplosionError {
    /// The edit is not valid, or is out of the terrain's range.
    #[error(transparent)]
    Edit(#[from] terrain_core::Error),
    /// The chosen entity does not exist or has no [`Terrain`](crate::Terrain).
    #[error("its target does not exist or has no `Terrain`")]
    NoSuchTerrain,
    /// The chosen terrain's transform cannot be inverted.
    #[error("the transform of its target is not finite or has a scale of zero")]
    FlatTransform,
    /// The edit adds solid, and no terrain can take it.
    #[error("there is no terrain to add to")]
    NothingToAddTo,
}
