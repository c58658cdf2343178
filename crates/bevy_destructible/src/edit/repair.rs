//! The untouched shapes that repairs restore.

use bevy::prelude::*;
use terrain_core::Brush;

use crate::terrain::{Loading, Terrain};

/// Keeps a copy of the untouched [`Terrain`], for [`Explosion::repair`](crate::Explosion::repair). One
/// that is filled from a level needs none.
///
/// By default the copy is taken before explosions are applied, as soon as the terrain holds any solid.
/// It is saved with the world, and pieces do not inherit it.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_destructible"]
pub struct Repairable(pub(super) Option<Terrain>);

impl Repairable {
    /// Restores `untouched` instead of a copy, for a terrain that has craters already.
    pub fn new(untouched: impl Into<Terrain>) -> Self {
        Self(Some(untouched.into()))
    }
}

/// The terrain of the entity's level. It is not saved, as the level arrives again.
#[derive(Component, Clone)]
pub(crate) struct LevelShape(pub Terrain);

/// A terrain was repaired, though perhaps nothing was missing.
#[derive(Message)]
#[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only stains listen"))]
pub(crate) struct Repaired {
    pub terrain: Entity,
    /// In the terrain's space.
    pub brush: Brush,
}

pub(super) fn take_copies(mut terrains: Query<(&Terrain, &mut Repairable), Without<Loading>>) {
    for (terrain, mut repairable) in &mut terrains {
        if repairable.0.is_none() && !terrain.is_empty() {
            repairable.0 = Some(terrain.clone());
        }
    }
}
