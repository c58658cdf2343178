//! The messages that say what became of an explosion.

use bevy::ecs::message::MessageId;
use bevy::prelude::*;
use terrain_core::{Action, Change, Edit, MaterialId, Point};

use super::explosion::Explosion;
use crate::placement::{Placement, rect_of};

/// An explosion changed a terrain. There is one message for each terrain changed, and none for a
/// miss.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainEdited {
    /// The terrain that changed.
    pub terrain: Entity,
    /// The explosion that changed it.
    pub explosion: Explosion,
    /// What `MessageWriter::write` returned for that explosion. One that was loaded from a saved
    /// world, that a server sent, or that [`RestsOn`](crate::RestsOn) made, has the id `usize::MAX`.
    pub explosion_id: MessageId<Explosion>,
    /// The edit as it was applied, in the terrain's own space. Making it to an equal terrain gives the
    /// same bits on any machine.
    pub edit: Edit,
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
    /// `None` for a miss.
    pub(super) fn new(
        Request { explosion, id }: &Request,
        terrain: Entity,
        placement: Placement,
        edit: Edit,
        change: Change,
        pieces: Vec<Entity>,
    ) -> Option<Self> {
        let bounds = placement.bounds_to_world(change.bounds?);
        let bounds = rect_of(bounds);
        // A changed edge may run far past the brush, but few edits have an effect out there.
        let is_boundless = edit.action() == Action::Keep || edit.shatters_whole();
        let brush = explosion.bounds().filter(|_| !is_boundless);
        let bounds = brush.map_or(bounds, |brush| bounds.intersect(brush));
        let (explosion, explosion_id) = (explosion.clone(), *id);
        Some(Self { terrain, explosion, explosion_id, edit, bounds, pieces, change, placement })
    }

    /// For an edit that a server made.
    #[cfg(feature = "serde")]
    pub(crate) fn received(
        terrain: Entity,
        placement: Placement,
        edit: Edit,
        change: Change,
        pieces: Vec<Entity>,
    ) -> Option<Self> {
        let request = Request::unsent(edit.clone().transformed(placement.affine_to_world()).into());
        Self::new(&request, terrain, placement, edit, change, pieces)
    }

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
    /// What `MessageWriter::write` returned for that explosion. One that was loaded from a saved
    /// world has the id `usize::MAX`.
    pub explosion_id: MessageId<Explosion>,
    /// The terrain that it was skipped for, or `None` if it was skipped for all.
    pub terrain: Option<Entity>,
    /// The cause.
    pub error: ExplosionError,
}

impl ExplosionFailed {
    /// Logs the failure too.
    pub(super) fn new(request: &Request, terrain: Option<Entity>, error: ExplosionError) -> Self {
        match terrain {
            Some(terrain) => warn!("an explosion was skipped for {terrain}: {error}"),
            None => warn!("an explosion was skipped: {error}"),
        }
        Self { explosion: request.explosion.clone(), explosion_id: request.id, terrain, error }
    }
}

/// An explosion with the id of its message.
#[derive(Clone)]
pub(super) struct Request {
    pub explosion: Explosion,
    pub id: MessageId<Explosion>,
}

impl Request {
    /// For one that no message of this app asked for.
    pub fn unsent(explosion: Explosion) -> Self {
        // Only writing a message makes an id.
        let mut id = Messages::default().write(explosion.clone());
        id.id = usize::MAX;
        Self { explosion, id }
    }
}

/// An explosion went off, though perhaps in thin air: it changed a terrain, or nothing refused it.
#[derive(Message)]
#[cfg_attr(
    not(any(feature = "avian2d", feature = "rapier2d")),
    expect(dead_code, reason = "only physics listens")
)]
pub(crate) struct Detonated(pub Explosion);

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
    /// The explosion repairs, and no terrain that it could go to has an untouched shape.
    #[error(
        "there is nothing to repair from: a terrain needs a level or `Repairable`, and a piece or prop must be chosen with `on`"
    )]
    NothingToRepairFrom,
}
