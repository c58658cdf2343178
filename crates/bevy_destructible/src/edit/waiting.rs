//! Explosions that wait for a level.

use bevy::ecs::message::MessageId;
use bevy::prelude::*;

use super::explosion::Explosion;
use crate::placement::Placement;

/// Explosions sent to terrains whose levels had not arrived, oldest first.
#[derive(Resource, Default)]
pub(super) struct WaitingExplosions(pub Vec<Waiting>);

pub(super) struct Waiting {
    pub terrain: Entity,
    /// Where the terrain was when the explosion was sent.
    pub placement: Placement,
    pub explosion: Explosion,
    pub id: MessageId<Explosion>,
}
